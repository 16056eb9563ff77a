#pragma once

#include <type_traits>
#include <utility>

#include "stance/core/config.hpp"

namespace stance::detail {

/// Owns a callable, in one pointer and without <functional>. The callable stays alive while it
/// runs, even if it replaces itself or destroys its owner.
template <class TResult, class TArgument>
class Callback {
 public:
  Callback() = default;
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback() { Release(holder_); }

  /// Null, or an empty function object, clears it.
  template <class TCallable>
  void Set(TCallable callable) {
    Holder* fresh = nullptr;
    if constexpr (!std::is_null_pointer_v<TCallable>) {
      bool empty = false;
      // A lambda converts to bool through its function pointer, but can't be made from null.
      if constexpr (std::is_constructible_v<TCallable, decltype(nullptr)>) empty = !callable;
      if (!empty) fresh = new HolderOf<TCallable>{std::move(callable)};
    }
    Release(std::exchange(holder_, fresh));
  }

  explicit operator bool() const { return holder_ != nullptr; }
  /// Null while it is empty.
  [[nodiscard]] const void* Address() const { return holder_; }

  TResult operator()(TArgument argument) const {
    const Callback running{holder_};
    return running.holder_->Call(argument);
  }

 private:
  struct Holder {
    virtual ~Holder() = default;
    virtual TResult Call(TArgument argument) = 0;
    int users = 1;
  };

  template <class TCallable>
  struct HolderOf final : Holder {
    explicit HolderOf(TCallable&& held) : callable{std::move(held)} {}
    TResult Call(TArgument argument) override { return static_cast<TResult>(callable(argument)); }
    TCallable callable;
  };

  explicit Callback(Holder* holder) : holder_{holder} { ++holder_->users; }

  STANCE_DETAIL_NOINLINE static void Release(Holder* holder) {
    if (holder != nullptr && --holder->users == 0) delete holder;
  }

  Holder* holder_ = nullptr;
};

}  // namespace stance::detail
