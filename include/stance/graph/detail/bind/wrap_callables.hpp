#pragma once

#include <concepts>
#include <functional>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include "stance/graph/detail/bind/binding_table.hpp"

// Wraps the game's callables, in each of their forms, for binding_table.hpp.

namespace stance::detail {

template <class TAgent>
TAgent& AgentOf(HookContext& context) {
  return *static_cast<TAgent*>(ContextAccess::Of(context).agent);
}

/// Calls it with a context if it takes one. `context()` is called only then, so that a crowd's
/// loops make none for the callables that don't.
template <class TCallable, class TContext, class... TArguments>
STANCE_DETAIL_INLINE inline decltype(auto) Invoke(TCallable& callable,
                                                  [[maybe_unused]] TContext context,
                                                  TArguments&&... arguments) {
  if constexpr (std::is_invocable_v<TCallable&, TArguments...>) {
    return std::invoke(callable, std::forward<TArguments>(arguments)...);
  } else {
    auto&& made = context();
    return std::invoke(callable, std::forward<TArguments>(arguments)..., made);
  }
}

template <class TCallable, class... TArguments>
concept Takes = std::is_invocable_v<TCallable&, TArguments...> ||
                std::is_invocable_v<TCallable&, TArguments..., HookContext&>;

/// What the callable returns when `Invoke` calls it.
template <class TCallable, class... TArguments>
using ResultOf =
    typename std::conditional_t<std::is_invocable_v<TCallable&, TArguments...>,
                                std::invoke_result<TCallable&, TArguments...>,
                                std::invoke_result<TCallable&, TArguments..., HookContext&>>::type;

/// As `Takes`, and its result can be made a `TResult`.
template <class TCallable, class TResult, class... TArguments>
concept Gives = Takes<TCallable, TArguments...> && requires {
  static_cast<TResult>(std::declval<ResultOf<TCallable, TArguments...>>());
};

inline auto Existing(HookContext& context) {
  return [&context]() -> HookContext& { return context; };
}

/// For guards, enter and exit hooks, and values.
template <class TAgent, class TResult, class TCallable>
void SetHook(BoundCallable<TResult, HookContext&>& bound, TCallable callable) {
  constexpr bool kFits = Gives<TCallable, TResult, TAgent&>;
  static_assert(kFits,
                "A hook, a guard or a value takes (Agent&) or (Agent&, stance::HookContext&). A "
                "guard returns bool, and a value returns a number.");
  if constexpr (kFits) {
    SetCallable(bound, std::move(callable), [](TCallable& own, HookContext& context) {
      return Invoke(own, Existing(context), AgentOf<TAgent>(context));
    });
  }
}

template <class TAgent, class TCallable, class TContext>
STANCE_DETAIL_INLINE inline void InvokeStay(TCallable& callable, TContext context, TAgent& agent,
                                            [[maybe_unused]] float dt) {
  if constexpr (Takes<TCallable, TAgent&, float>) {
    Invoke(callable, context, agent, float{dt});
  } else {
    Invoke(callable, context, agent);
  }
}

template <class TCallable, class TAgent>
concept StayFor = Takes<TCallable, TAgent&, float> || Takes<TCallable, TAgent&>;

template <class TAgent, class TCallable>
void SetStay(BoundStay& bound, TCallable callable) {
  constexpr bool kFits = StayFor<TCallable, TAgent>;
  static_assert(
      kFits,
      "OnStay takes (Agent&) or (Agent&, float dt), and then optionally a stance::HookContext&.");
  if constexpr (kFits) {
    SetCallable(bound, std::move(callable), [](TCallable& own, HookContext& context, float dt) {
      InvokeStay(own, Existing(context), AgentOf<TAgent>(context), dt);
    });
    bound.callThenTest = [](void* erased, void* agent, HookContext& context,
                            const QuickTests& tests, float dt) {
      const auto ownContext = [&]() -> HookContext& {
        ContextAccess::Of(context).state = tests.stayOwner;
        return context;
      };
      InvokeStay(*static_cast<TCallable*>(erased), ownContext, *static_cast<TAgent*>(agent), dt);
      return tests.Run(agent, context);
    };
    bound.callAll = [](void* erased, const Batch& batch, const BatchIndex* indices,
                       std::size_t count) {
      TCallable& own = *static_cast<TCallable*>(erased);
      auto* const agents = static_cast<TAgent*>(batch.AgentAt(0));
      const float dt = batch.dt;
      for (const BatchIndex member : std::span{indices, count}) {
        batch.MarkRunning(member);
        InvokeStay(
            own, [&] { return batch.ContextAt(member); }, agents[static_cast<std::size_t>(member)],
            dt);
      }
    };
  }
}

template <class TResult, class TAgent, class TNumber, class... TRest>
TNumber SecondParameter(std::function<TResult(TAgent, TNumber, TRest...)>);

/// The type of a trigger's argument, so that it is converted once and not for each agent.
template <class TCallable>
struct NumberFor {
  using Type = float;
};
template <class TCallable>
  requires requires(TCallable callable) { SecondParameter(std::function{callable}); }
struct NumberFor<TCallable> {
  using Declared =
      std::decay_t<decltype(SecondParameter(std::function{std::declval<TCallable>()}))>;
  using Type = std::conditional_t<std::is_arithmetic_v<Declared>, Declared, float>;
};

/// A whole-number parameter's range. Wider ones are cut to what a double holds exactly.
template <class TNumber>
inline constexpr double kLeast =
    (std::max)(static_cast<double>(std::numeric_limits<TNumber>::lowest()), -0x1p53);
template <class TNumber>
inline constexpr double kMost =
    (std::min)(static_cast<double>((std::numeric_limits<TNumber>::max)()), 0x1p53);

template <class TNumber>
TNumber ToNumber(Argument argument) {
  return std::is_integral_v<TNumber> ? static_cast<TNumber>(argument.whole)
                                     : static_cast<TNumber>(argument.real);
}

/// Tried in this order, so that a generic lambda never meets an argument that it doesn't expect.
template <class TCallable, class TAgent, class TNumber>
concept TakesNoNumber =
    std::is_invocable_v<TCallable&, TAgent&> ||
    (!std::is_invocable_v<TCallable&, TAgent&, TNumber> && Takes<TCallable, TAgent&>);
template <class TCallable, class TAgent, class TNumber>
concept TriggerFor =
    (TakesNoNumber<TCallable, TAgent, TNumber> && Gives<TCallable, bool, TAgent&>) ||
    (!TakesNoNumber<TCallable, TAgent, TNumber> && Gives<TCallable, bool, TAgent&, TNumber>);

template <class TCallable, class TContext, class TAgent, class TNumber>
STANCE_DETAIL_INLINE inline bool InvokeTrigger(TCallable& callable, TContext context, TAgent& agent,
                                               [[maybe_unused]] TNumber number) {
  if constexpr (TakesNoNumber<TCallable, TAgent, TNumber>) {
    return static_cast<bool>(Invoke(callable, context, agent));
  } else {
    return static_cast<bool>(Invoke(callable, context, agent, TNumber{number}));
  }
}

// NOLINTBEGIN(performance-unnecessary-value-param): it is moved, unless it fails the assertion
template <class TAgent, class TCallable>
void SetTrigger(BoundCondition& bound, TCallable callable) {
  using Number = typename NumberFor<TCallable>::Type;
  constexpr bool kFits = TriggerFor<TCallable, TAgent, Number>;
  static_assert(
      kFits,
      "A trigger takes (Agent&) or (Agent&, float), and then optionally a stance::HookContext&. "
      "It returns bool.");
  if constexpr (kFits) {
    bound.trigger.parameter = {!TakesNoNumber<TCallable, TAgent, Number>,
                               std::is_integral_v<Number>, kLeast<Number>, kMost<Number>};
    SetCallable(bound.trigger, std::move(callable),
                [](TCallable& own, void* agent, HookContext& context, Argument argument) {
                  return InvokeTrigger(own, Existing(context), *static_cast<TAgent*>(agent),
                                       ToNumber<Number>(argument));
                });
    bound.trigger.split = [](void* erased, const Batch& batch, Argument argument,
                             BatchIndex* indices, std::size_t count, BatchIndex* passed) {
      TCallable& own = *static_cast<TCallable*>(erased);
      auto* const agents = static_cast<TAgent*>(batch.AgentAt(0));
      const auto number = ToNumber<Number>(argument);
      const auto holds = [&](BatchIndex member) {
        batch.MarkRunning(member);
        const auto context = [&] { return batch.ContextAt(member); };
        return InvokeTrigger(own, context, agents[static_cast<std::size_t>(member)], number);
      };
      return SplitBy(holds, indices, count, passed);
    };
  }
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace stance::detail
