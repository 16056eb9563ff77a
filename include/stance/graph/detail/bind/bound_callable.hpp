#pragma once

#include <cstdint>
#include <memory>
#include <utility>

namespace stance::detail {

/// A game's callable, and the function that knows its type.
template <class TResult, class... TArguments>
struct BoundCallable {
  explicit operator bool() const { return call != nullptr; }
  TResult operator()(TArguments... arguments) const { return call(callable.get(), arguments...); }

  TResult (*call)(void* callable, TArguments...) = nullptr;
  std::shared_ptr<void> callable;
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
  bound.callable = ShareCopyOf(std::move(callable));
  bound.call = [](void* erased, TArguments... arguments) -> TResult {
    return static_cast<TResult>(TCall{}(*static_cast<TCallable*>(erased), arguments...));
  };
}

/// A trigger's number in both forms, so that a call has nothing to convert.
struct Argument {
  double real = 0;
  std::int64_t whole = 0;
};

/// What a trigger takes in brackets.
struct Parameter {
  /// A number in the file has been checked, but a value can be anything.
  [[nodiscard]] Argument Convert(double number) const {
    if (!whole) return {number, 0};
    if (!(number > least)) return {0, static_cast<std::int64_t>(least)};
    return {0, static_cast<std::int64_t>(number < most ? number : most)};
  }

  bool exists = false;
  bool whole = false;
  double least = 0, most = 0;  ///< If it is whole.
};

}  // namespace stance::detail
