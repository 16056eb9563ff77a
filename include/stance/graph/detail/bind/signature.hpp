#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "stance/graph/detail/bind/binding_table.hpp"

// Works out how to call one of the game's callables: with a `HookContext` last or without, and with
// which arguments from the file.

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

template <class TCallable, class... TArguments>
STANCE_DETAIL_ALWAYS_INLINE inline decltype(auto) Invoke(TCallable& callable,
                                                         [[maybe_unused]] HookContext& context,
                                                         TArguments&&... arguments) {
  if constexpr (NeedsContext<TCallable, TArguments...>) {
    return std::invoke(callable, std::forward<TArguments>(arguments)..., context);
  } else if constexpr (std::is_member_pointer_v<TCallable>) {
    return std::invoke(callable, std::forward<TArguments>(arguments)...);
  } else {
    return callable(static_cast<TArguments&&>(arguments)...);  // A debug build then makes one call.
  }
}

template <class... T>
struct TypeList {};

// Declared only. Each gives the parameters that follow the agent.
template <class TResult, class TAgent, class... T>
TypeList<T...> AfterAgent(std::function<TResult(TAgent, T...)>);
template <class TResult, class TClass, class... T>
TypeList<T...> AfterAgent(TResult (TClass::*)(T...));
template <class TResult, class TClass, class... T>
TypeList<T...> AfterAgent(TResult (TClass::*)(T...) const);
template <class TResult, class TLambda, class TAgent, class... T>
TypeList<T...> AfterAutoAgent(TResult (TLambda::*)(TAgent, T...) const);

template <class TCallable>
concept HasOneSignature =
    requires(TCallable callable) { detail::AfterAgent(std::function{callable}); };

/// The parameters after the agent, as they are declared. If that can't be told, one `float`.
template <class TCallable, class TAgent>
auto DeclaredParameters() {
  if constexpr (HasOneSignature<TCallable>) {
    return decltype(detail::AfterAgent(std::function{std::declval<TCallable>()})){};
  } else if constexpr (requires(TCallable member) { detail::AfterAgent(member); }) {
    return decltype(detail::AfterAgent(std::declval<TCallable>())){};
  } else if constexpr (requires {
                         detail::AfterAutoAgent(&TCallable::template operator()<TAgent>);
                       }) {
    return decltype(detail::AfterAutoAgent(&TCallable::template operator()<TAgent>)) {};
  } else {
    return TypeList<float>{};
  }
}

/// Without any `HookContext&` at the end, and without references.
template <class... T>
auto WithoutContext(TypeList<T...> /*declared*/) {
  constexpr std::size_t kCount = ((std::is_same_v<std::decay_t<T>, HookContext> ? 0 : 1) + ... + 0);
  return []<std::size_t... kIndices>(std::index_sequence<kIndices...>) {
    return TypeList<std::decay_t<std::tuple_element_t<kIndices, std::tuple<T...>>>...>{};
  }(std::make_index_sequence<kCount>{});
}

/// Declared only. The first parameter if that is a number, else `float`.
template <class TFirst, class... TRest>
std::conditional_t<std::is_arithmetic_v<std::decay_t<TFirst>>, std::decay_t<TFirst>, float>
    FirstNumber(TypeList<TFirst, TRest...>);
float FirstNumber(TypeList<>);

/// What a callable that takes one number is given. Only a plain function or lambda can say.
template <class TCallable, class TAgent>
auto OneNumberFor() {
  if constexpr (HasOneSignature<TCallable>) {
    return decltype(FirstNumber(DeclaredParameters<TCallable, TAgent>())){};
  } else {
    return 0.0f;
  }
}

/// The fewest parameters that it can be called with, if that is none or one number. So a default
/// argument keeps its default, and a generic lambda never meets what it doesn't expect.
template <class TCallable, class TAgent>
auto ParametersOf() {
  using OneNumber = decltype(OneNumberFor<TCallable, TAgent>());
  if constexpr (std::is_invocable_v<TCallable&, TAgent&>) {
    return TypeList<>{};
  } else if constexpr (std::is_invocable_v<TCallable&, TAgent&, OneNumber>) {
    return TypeList<OneNumber>{};
  } else if constexpr (Takes<TCallable, TAgent&>) {
    return TypeList<>{};
  } else if constexpr (Takes<TCallable, TAgent&, OneNumber>) {
    return TypeList<OneNumber>{};
  } else {
    return WithoutContext(DeclaredParameters<TCallable, TAgent>());
  }
}

template <class T>
concept FileParameter = std::is_arithmetic_v<T> || std::is_same_v<T, std::string_view>;

template <FileParameter T>
Parameter DescribeParameter() {
  if constexpr (std::is_integral_v<T>) {
    // A wider range is cut to what a double holds exactly.
    constexpr auto kLeast = static_cast<double>(std::numeric_limits<T>::lowest());
    constexpr auto kMost = static_cast<double>((std::numeric_limits<T>::max)());
    return {Parameter::Kind::Whole, kLeast < -0x1p53 ? -0x1p53 : kLeast,
            kMost > 0x1p53 ? 0x1p53 : kMost};
  } else {
    return {std::is_arithmetic_v<T> ? Parameter::Kind::Number : Parameter::Kind::Text};
  }
}

template <FileParameter T>
STANCE_DETAIL_ALWAYS_INLINE inline T ToParameter(const Argument& argument) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(argument.whole);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(argument.real);
  } else {
    return argument.text;
  }
}

}  // namespace stance::detail
