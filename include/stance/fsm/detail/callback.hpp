#pragma once

#include <type_traits>
#include <utility>

#include "stance/fsm/detail/counted_ptr.hpp"

namespace stance::detail {

/// Whether a callable is null, or an empty function object.
template <class TCallable>
bool IsEmptyCallable([[maybe_unused]] const TCallable& callable) {
  // A lambda converts to bool through its function pointer, but can't be made from null.
  if constexpr (std::is_constructible_v<TCallable, decltype(nullptr)>) {
    return !callable;
  } else {
    return false;
  }
}

/// Owns a callable, in one pointer and without <functional>. The callable stays alive while it
/// runs, even if it replaces itself or destroys its owner.
template <class TResult, class TArgument>
class Callback {
 public:
  /// Null, or an empty function object, clears it.
  template <class TCallable>
  void Set(TCallable callable) {
    Holder* fresh = nullptr;
    constexpr bool kFits = std::is_invocable_v<TCallable&, TArgument&>;
    static_assert(kFits || std::is_null_pointer_v<TCallable>,
                  "An observer takes one argument, the report: [](const auto& report) {...}. A "
                  "buffer's condition takes one too, the press's target, and returns bool.");
    if constexpr (kFits) {
      if (!IsEmptyCallable(callable)) fresh = new HolderOf<TCallable>{std::move(callable)};
    }
    holder_ = CountedPtr{fresh};
  }

  explicit operator bool() const { return holder_.Get() != nullptr; }

  TResult operator()(TArgument argument) const {
    const CountedPtr running = holder_;
    return running->Call(argument);
  }

 private:
  struct Holder {
    virtual ~Holder() = default;
    virtual TResult Call(TArgument argument) = 0;
    int owners = 0;
  };

  template <class TCallable>
  struct HolderOf final : Holder {
    explicit HolderOf(TCallable&& held) : callable{std::move(held)} {}
    TResult Call(TArgument argument) override { return static_cast<TResult>(callable(argument)); }
    TCallable callable;
  };

  CountedPtr<Holder> holder_;
};

}  // namespace stance::detail
