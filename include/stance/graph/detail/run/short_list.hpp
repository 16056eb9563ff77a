#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace stance::detail {

/// What a pass notes as it goes, with no allocation and nothing to clear at first. It has far more
/// room than a sensible file needs, and keeps the first items if that runs out.
template <class T, std::size_t kRoom = 32>
class ShortList {
 public:
  void Add(const T& item) {
    if (!IsFull()) items_[count_++] = item;
  }
  void Keep(std::size_t count) { count_ = count; }

  [[nodiscard]] bool IsFull() const { return count_ == kRoom; }
  [[nodiscard]] bool Has(const T& item) const { return std::find(begin(), end(), item) != end(); }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + count_; }

 private:
  std::array<T, kRoom> items_;
  std::size_t count_ = 0;
};

}  // namespace stance::detail
