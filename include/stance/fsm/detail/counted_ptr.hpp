#pragma once

#include <utility>

#include "stance/core/config.hpp"

namespace stance::detail {

/// Shares an object that has an `int owners`, and deletes it with the last owner. It is one
/// pointer, for one thread, and needs no <memory>, which takes too long to compile.
template <class T>
class CountedPtr {
 public:
  CountedPtr() = default;
  /// `object` may be null.
  explicit CountedPtr(T* object) : object_{object} {
    if (object != nullptr) ++object->owners;
  }
  CountedPtr(const CountedPtr& other) : CountedPtr{other.object_} {}
  CountedPtr& operator=(CountedPtr other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~CountedPtr() {
    if (object_ != nullptr) Release(object_);
  }

  [[nodiscard]] T* Get() const { return object_; }
  T* operator->() const { return object_; }

 private:
  STANCE_DETAIL_NOINLINE static void Release(T* object) {
    if (--object->owners == 0) delete object;
  }

  T* object_ = nullptr;
};

}  // namespace stance::detail
