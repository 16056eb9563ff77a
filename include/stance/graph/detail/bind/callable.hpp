#pragma once

#include <memory>
#include <utility>

#include "stance/core/config.hpp"

namespace stance::detail {

/// A game's callable, and the function that knows its type.
template <class TResult, class... TArguments>
struct BoundCallable {
  STANCE_DETAIL_ALWAYS_INLINE explicit operator bool() const { return call != nullptr; }
  STANCE_DETAIL_ALWAYS_INLINE TResult operator()(TArguments... arguments) const {
    return call(callable, arguments...);
  }

  void Own(std::shared_ptr<void> shared) {
    callable = shared.get();
    owner = std::move(shared);
  }

  TResult (*call)(void* callable, TArguments...) = nullptr;
  void* callable = nullptr;  ///< Apart from its owner, which a debug build would have to ask.
  std::shared_ptr<void> owner;
};

/// A copy on the heap. Unlike `std::make_shared`, it makes no new class for each type, which would
/// be most of the time that binding takes to compile.
template <class T>
std::shared_ptr<void> ShareCopyOf(T object) {
  void (*const destroy)(void*) = [](void* erased) { delete static_cast<T*>(erased); };
  return {static_cast<void*>(new T(std::move(object))), destroy};
}

/// `call` is a lambda with no captures, whose first parameter is the callable.
template <class TCallable, class TCall, class TResult, class... TArguments>
void SetCallable(BoundCallable<TResult, TArguments...>& bound, TCallable callable, TCall /*call*/) {
  bound.Own(ShareCopyOf(std::move(callable)));
  bound.call = [](void* erased, TArguments... arguments) -> TResult {
    return static_cast<TResult>(TCall{}(*static_cast<TCallable*>(erased), arguments...));
  };
}

}  // namespace stance::detail
