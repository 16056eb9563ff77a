#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include "stance/graph/hook_context.hpp"

// Calls one of the game's callables, with a `HookContext` last if it takes one.

namespace stance::detail {

template <class TCallable, class... TArguments>
concept Takes = std::is_invocable_v<TCallable&, TArguments...> ||
                std::is_invocable_v<TCallable&, TArguments..., HookContext&>;

template <class TCallable, class... TArguments>
concept NeedsContext = !std::is_invocable_v<TCallable&, TArguments...>;

/// What the callable returns when `Invoke` calls it.
template <class TCallable, class... TArguments>
using ResultOf =
    typename std::conditional_t<NeedsContext<TCallable, TArguments...>,
                                std::invoke_result<TCallable&, TArguments..., HookContext&>,
                                std::invoke_result<TCallable&, TArguments...>>::type;

/// As `Takes`, and its result can be made a `TResult`.
template <class TCallable, class TResult, class... TArguments>
concept Gives = Takes<TCallable, TArguments...> && requires {
  static_cast<TResult>(std::declval<ResultOf<TCallable, TArguments...>>());
};

/// `context()` is called only if it is needed, so that a crowd's loops make none for nothing.
template <class TCallable, class TContext, class... TArguments>
STANCE_DETAIL_ALWAYS_INLINE inline decltype(auto) Invoke(TCallable& callable,
                                                         [[maybe_unused]] TContext context,
                                                         TArguments&&... arguments) {
  if constexpr (NeedsContext<TCallable, TArguments...>) {
    auto&& made = context();
    return std::invoke(callable, std::forward<TArguments>(arguments)..., made);
  } else if constexpr (std::is_member_pointer_v<TCallable>) {
    return std::invoke(callable, std::forward<TArguments>(arguments)...);
  } else {
    return callable(static_cast<TArguments&&>(arguments)...);  // A debug build then makes one call.
  }
}

/// For `Invoke`, where there is a context already.
STANCE_DETAIL_ALWAYS_INLINE inline auto Existing(HookContext& context) {
  return [&context]() -> HookContext& { return context; };
}

template <class TAgent>
STANCE_DETAIL_ALWAYS_INLINE inline TAgent& AgentOf(HookContext& context) {
  return *static_cast<TAgent*>(ContextAccess::Of(context).agent);
}

}  // namespace stance::detail
