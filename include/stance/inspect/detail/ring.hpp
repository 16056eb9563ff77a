#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace stance::detail {

/// The latest so many items. It allocates only in `Reserve`.
template <class T>
class Ring {
 public:
  /// Once, before any is added. It is at least 1.
  void Reserve(std::size_t capacity) {
    items_.reserve(capacity);
    capacity_ = capacity;
  }

  /// If it is full, the oldest goes.
  void Add(const T& item) {
    ++added_;
    if (!IsFull()) return items_.push_back(item);
    items_[oldest_] = item;
    oldest_ = (oldest_ + 1) % capacity_;
  }

  void Clear() {
    items_.clear();
    oldest_ = 0;
  }

  /// The oldest is 0.
  T& operator[](std::size_t index) { return items_[(oldest_ + index) % items_.size()]; }
  const T& operator[](std::size_t index) const { return items_[(oldest_ + index) % items_.size()]; }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool IsFull() const { return items_.size() == capacity_; }
  /// How many there have ever been.
  [[nodiscard]] std::uint64_t Added() const { return added_; }

 private:
  std::vector<T> items_;
  std::size_t capacity_ = 0;
  std::size_t oldest_ = 0;  ///< Its place in `items_`.
  std::uint64_t added_ = 0;
};

}  // namespace stance::detail
