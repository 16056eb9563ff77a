#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "stance/core/config.hpp"

namespace stance::detail {

/// What a pass notes as it goes. Up to `kRoom` items need no allocation, and nothing is cleared at
/// first. More are moved to the heap. `T` is trivial.
template <class T, std::size_t kRoom = 32>
class ShortList {
 public:
  ShortList() = default;
  ShortList(const ShortList&) = delete;
  ShortList& operator=(const ShortList&) = delete;
  STANCE_DETAIL_ALWAYS_INLINE ~ShortList() {
    if (room_ != kRoom) delete[] items_;
  }

  STANCE_DETAIL_INLINE void Add(const T& item) {
    if (count_ == room_) [[unlikely]]
      MakeRoom();
    items_[count_++] = item;
  }

  /// Drops all but the first `count`.
  STANCE_DETAIL_ALWAYS_INLINE void Keep(std::size_t count) {
    count_ = static_cast<std::uint32_t>(count);
  }

  /// The others keep their order.
  template <class TTest>
  void EraseIf(TTest test) {
    std::size_t kept = 0;
    for (const T& item : *this) {
      if (!test(item)) items_[kept++] = item;
    }
    Keep(kept);
  }

  [[nodiscard]] bool Has(const T& wanted) const {
    const T* item = begin();
    while (item != end() && *item != wanted) ++item;
    return item != end();
  }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool empty() const { return count_ == 0; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::size_t size() const { return count_; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE T* begin() const { return items_; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE T* end() const { return items_ + count_; }

 private:
  STANCE_DETAIL_COLD void MakeRoom() {
    T* const larger = new T[2 * std::size_t{room_}];
    std::memcpy(larger, items_, count_ * sizeof(T));
    if (room_ != kRoom) delete[] items_;
    items_ = larger;
    room_ *= 2;
  }

  T* items_ = inPlace_;
  std::uint32_t count_ = 0;
  std::uint32_t room_ = kRoom;
  T inPlace_[kRoom];
};

}  // namespace stance::detail
