#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include "stance/core/config.hpp"

namespace stance::detail {

// NOLINTBEGIN(readability-identifier-naming): the standard container's names

/// A `std::vector` with only what the loader needs. It has lists of some forty types, and for each
/// the standard one makes a hundred functions, which was a third of the time that graph/ took to
/// compile. Moving a `T` must not throw.
template <class T>
class List {
 public:
  List() = default;
  explicit List(std::size_t count) : List{} { resize(count); }
  STANCE_DETAIL_NOINLINE List(const List& other) : List{} {
    reserve(other.size_);
    for (const T& item : other) emplace_back(item);
  }
  List(List&& other) noexcept { swap(other); }
  List& operator=(List other) noexcept {
    swap(other);
    return *this;
  }
  STANCE_DETAIL_NOINLINE ~List() {
    clear();
    ::operator delete(static_cast<void*>(items_));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  T& back() { return items_[size_ - 1]; }
  T& operator[](std::size_t index) { return items_[index]; }
  [[nodiscard]] const T* data() const { return items_; }
  [[nodiscard]] const T* begin() const { return items_; }
  [[nodiscard]] const T* end() const { return items_ + size_; }
  [[nodiscard]] const T& back() const { return items_[size_ - 1]; }
  const T& operator[](std::size_t index) const { return items_[index]; }

  /// Unlike the standard ones', these calls' arguments must not be items of this list.
  template <class... TArguments>
  STANCE_DETAIL_NOINLINE T& emplace_back(TArguments&&... arguments) {
    if (size_ == capacity_) reserve(size_ == 0 ? 1 : 2 * size_);
    new (static_cast<void*>(items_ + size_)) T(static_cast<TArguments&&>(arguments)...);
    return items_[size_++];
  }
  void push_back(const T& item) { emplace_back(item); }
  void push_back(T&& item) { emplace_back(static_cast<T&&>(item)); }
  void pop_back() { items_[--size_].~T(); }

  STANCE_DETAIL_NOINLINE void clear() {
    while (size_ != 0) pop_back();
  }

  /// It only grows.
  void resize(std::size_t count) {
    reserve(count);
    while (size_ < count) emplace_back();
  }

  STANCE_DETAIL_NOINLINE void reserve(std::size_t count) {
    if (count <= capacity_) return;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a T may be a pointer
    T* const moved = static_cast<T*>(::operator new(count * sizeof(T)));
    for (std::size_t i = 0; i < size_; ++i) {
      new (static_cast<void*>(moved + i)) T(static_cast<T&&>(items_[i]));
      items_[i].~T();
    }
    ::operator delete(static_cast<void*>(items_));
    items_ = moved;
    capacity_ = count;
  }

 private:
  void swap(List& other) noexcept {
    T* const items = items_;
    items_ = other.items_;
    other.items_ = items;
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace stance::detail
