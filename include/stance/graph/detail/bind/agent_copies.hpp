#pragma once

// Finds the hooks and actions that take their agent by value, and so would change a copy. A handle,
// whose instance lies outside it, may be taken so. The compiler can rule that out only by size, so
// a smaller agent is refused at the load, or if a callable locates its instance, at the start.

#include <type_traits>

#include "stance/graph/detail/bind/signature.hpp"
#include "stance/graph/graph_instance.hpp"

namespace stance::detail {

// Declared only. Each says whether the first parameter is a copy of the agent, or of part of it.
template <class TAgent, class TFirst>
using IsCopyOf =
    std::bool_constant<std::is_same_v<TFirst, TAgent> || std::is_base_of_v<TFirst, TAgent>>;
template <class TAgent, class TResult, class TFirst, class... T>
IsCopyOf<TAgent, TFirst> FirstIsCopy(TResult (*)(TFirst, T...));
template <class TAgent, class TResult, class TClass, class TFirst, class... T>
IsCopyOf<TAgent, TFirst> FirstIsCopy(TResult (TClass::*)(TFirst, T...));
template <class TAgent, class TResult, class TClass, class TFirst, class... T>
IsCopyOf<TAgent, TFirst> FirstIsCopy(TResult (TClass::*)(TFirst, T...) const);

/// For a pointer to a function, or to a member function.
template <class TFunction, class TAgent>
concept FunctionCopies = decltype(detail::FirstIsCopy<TAgent>(std::declval<TFunction>()))::value;

/// For a lambda with `auto` parameters. The cast fails without compiling its body for other types.
template <class TLambda, class TAgent, class... T>
concept GenericLambdaCopies =
    std::is_invocable_v<TLambda&, TAgent&, T...> &&
    (requires {
      static_cast<std::invoke_result_t<TLambda&, TAgent&, T...> (TLambda::*)(TAgent, T...) const>(
          &TLambda::operator());
    } || requires {
      static_cast<std::invoke_result_t<TLambda&, TAgent&, T...> (TLambda::*)(TAgent, T...)>(
          &TLambda::operator());
    });

/// `T` are what it is given after the agent, but for any context.
template <class TCallable, class TAgent, class... T>
constexpr bool TakesCopy() {
  if constexpr (!std::is_class_v<TCallable>) {
    return std::is_pointer_v<TCallable> && FunctionCopies<TCallable, TAgent>;
  } else if constexpr (requires { &TCallable::operator(); }) {
    return FunctionCopies<decltype(&TCallable::operator()), TAgent>;
  } else if constexpr (NeedsContext<TCallable, TAgent&, T...>) {
    return GenericLambdaCopies<TCallable, TAgent, T..., HookContext&>;
  } else {
    return GenericLambdaCopies<TCallable, TAgent, T...>;
  }
}

/// `TCallable` gives each mistake an error of its own.
template <class TAgent, bool kTakesCopy, class TCallable>
void NoteCopy(Hook& hook) {
  if constexpr (kTakesCopy) {
    static_assert(sizeof(TAgent) < sizeof(GraphInstance),
                  "This hook or action takes its agent by value, and so would change a copy. Take "
                  "an Agent&, or a const Agent&.");
    hook.copiedBytes = sizeof(TAgent);
  } else {
    hook.copiedBytes = 0;
  }
}

}  // namespace stance::detail
