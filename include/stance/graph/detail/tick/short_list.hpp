#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "stance/core/config.hpp"

namespace stance::detail {

/// What a pass notes as it goes. Up to `kRoom` items need no allocation, and nothing is cleared at
/// first. More are moved to the heap.
template <class T, std::size_t kRoom = 32>
class ShortList {
 public:
  void Add(const T& item) {
    if (count_ >= kRoom) [[unlikely]]
      MakeRoom();
    begin()[count_++] = item;
  }

  /// Drops all but the first `count`.
  void Keep(std::size_t count) { count_ = static_cast<std::uint32_t>(count); }

  /// The others keep their order.
  template <class TTest>
  void EraseIf(TTest test) {
    Keep(static_cast<std::size_t>(std::remove_if(begin(), end(), test) - begin()));
  }

  [[nodiscard]] bool Has(const T& item) const { return std::find(begin(), end(), item) != end(); }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] T* begin() { return heapRoom_ != 0 ? heap_.get() : inPlace_.data(); }
  [[nodiscard]] T* end() { return begin() + count_; }
  [[nodiscard]] const T* begin() const { return heapRoom_ != 0 ? heap_.get() : inPlace_.data(); }
  [[nodiscard]] const T* end() const { return begin() + count_; }

 private:
  STANCE_DETAIL_COLD void MakeRoom() {
    if (count_ < heapRoom_) return;
    auto larger = std::make_unique<T[]>(2 * std::size_t{count_});
    std::copy(begin(), end(), larger.get());
    heap_ = std::move(larger);
    heapRoom_ = 2 * count_;
  }

  std::uint32_t count_ = 0;
  std::uint32_t heapRoom_ = 0;  ///< 0 while the items are in place.
  std::unique_ptr<T[]> heap_;
  std::array<T, kRoom> inPlace_;
};

}  // namespace stance::detail
