#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "stance/core/config.hpp"

namespace stance::detail {

/// Keeps the game's observer or condition. The callable may be move-only, and stays alive while it
/// runs, even if it replaces itself or destroys its owner. Null, or an empty function object, gives
/// an empty function.
template <class TResult, class... TArguments, class TCallable>
std::function<TResult(TArguments...)> KeepCallable([[maybe_unused]] TCallable callable) {
  constexpr bool kFits = std::is_invocable_v<TCallable&, TArguments...>;
  static_assert(kFits || std::is_null_pointer_v<TCallable>,
                "An observer takes one argument, the report: [](const auto& report) {...}. A "
                "graph's takes the agent first. A buffer's condition takes one too, the press's "
                "target, and returns bool.");
  if constexpr (kFits) {
    // A lambda converts to bool through its function pointer, but can't be made from null.
    if constexpr (std::is_constructible_v<TCallable, std::nullptr_t>) {
      if (!callable) return nullptr;
    }
    return [kept = std::make_shared<TCallable>(std::move(callable))](TArguments... arguments) {
      const std::shared_ptr<TCallable> running = kept;  // NOLINT(*-unnecessary-copy-*)
      return static_cast<TResult>((*running)(arguments...));
    };
  } else {
    return nullptr;
  }
}

}  // namespace stance::detail
