#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/detail/bind/signature.hpp"

// Wraps the game's triggers and actions, which take arguments from the file, for binding_table.hpp.

namespace stance::detail {

template <class TAgent, class TCallable, class TResult, class... T>
constexpr bool FitsFile(TypeList<T...> /*parameters*/) {
  if constexpr (sizeof...(T) <= kMaxArguments && (FileParameter<T> && ...)) {
    return Gives<TCallable, TResult, TAgent&, T...>;
  } else {
    return false;
  }
}

template <class... T>
constexpr auto IndicesOf(TypeList<T...> /*parameters*/) {
  return std::index_sequence_for<T...>{};
}

/// The arguments have been converted once, for all the agents.
template <class TAgent, class TCallable, class... T>
STANCE_DETAIL_ALWAYS_INLINE inline std::size_t SplitByTrigger(TCallable& trigger,
                                                              const Batch& batch, BatchIndex* open,
                                                              std::size_t count, BatchIndex* passed,
                                                              T... arguments) {
  auto* const agents = static_cast<TAgent*>(batch.AgentAt(0));
  const auto holds = [&](BatchIndex member) STANCE_DETAIL_ALWAYS_INLINE {
    batch.MarkRunning(member);
    const auto context = [&] { return batch.ContextAt(member); };
    return static_cast<bool>(
        Invoke(trigger, context, agents[static_cast<std::size_t>(member)], T{arguments}...));
  };
  const std::size_t passedCount = SplitBy(holds, open, count, passed);
  batch.MarkNoneRunning();
  return passedCount;
}

template <class TAgent, class TCallable, class... T, std::size_t... kIndices>
void WrapTrigger(BoundTrigger& bound, TCallable callable, TypeList<T...> /*parameters*/,
                 std::index_sequence<kIndices...> /*indices*/) {
  bound.parameters = {DescribeParameter<T>()...};
  const auto call = [](TCallable& own, void* agent, HookContext& context,
                       [[maybe_unused]] const Argument* arguments) {
    return static_cast<bool>(Invoke(own, Existing(context), *static_cast<TAgent*>(agent),
                                    ToParameter<T>(arguments[kIndices])...));
  };
  SetCallable(bound, std::move(callable), call);

  bound.quickCall = [](const QuickTest& test, void* agent, const GraphCall& running) {
    const auto context = [&] { return test.owner.ContextFor(agent, running); };
    return static_cast<bool>(Invoke(*static_cast<TCallable*>(test.callable), context,
                                    *static_cast<TAgent*>(agent),
                                    ToParameter<T>(test.arguments[kIndices])...)) ||
           (NeedsContext<TCallable, TAgent&, T...> && running.stopNow);
  };

  bound.split = [](void* erased, const Batch& batch, [[maybe_unused]] const Argument* arguments,
                   BatchIndex* open, std::size_t count, BatchIndex* passed) {
    return SplitByTrigger<TAgent>(*static_cast<TCallable*>(erased), batch, open, count, passed,
                                  ToParameter<T>(arguments[kIndices])...);
  };
}

// NOLINTBEGIN(performance-unnecessary-value-param): it is moved, unless it fails the assertion
template <class TAgent, class TCallable>
void SetTrigger(BoundTrigger& bound, TCallable callable) {
  constexpr decltype(ParametersOf<TCallable, TAgent>()) kParameters;
  constexpr bool kFits = FitsFile<TAgent, TCallable, bool>(kParameters);
  static_assert(
      kFits,
      "A trigger takes (Agent&), then up to four float, int or std::string_view, and then "
      "optionally a stance::HookContext&. It returns bool.");
  if constexpr (kFits) {
    WrapTrigger<TAgent>(bound, std::move(callable), kParameters, IndicesOf(kParameters));
  }
}

template <class TAgent, class TCallable, class... T, std::size_t... kIndices>
void WrapAction(BoundAction& bound, TCallable callable, TypeList<T...> /*parameters*/,
                std::index_sequence<kIndices...> /*indices*/) {
  bound.parameters = {DescribeParameter<T>()...};
  SetCallable(bound.run, std::move(callable),
              [](TCallable& own, HookContext& context, [[maybe_unused]] const Argument* arguments) {
                static_cast<void>(Invoke(own, Existing(context), AgentOf<TAgent>(context),
                                         ToParameter<T>(arguments[kIndices])...));
              });
  bound.runAll = [](void* erased, const Batch& batch, [[maybe_unused]] const Argument* arguments,
                    const BatchIndex* members, std::size_t count) {
    ForEachMember<TAgent>(
        batch, members, count, [&](TAgent& agent, auto context) STANCE_DETAIL_ALWAYS_INLINE {
          static_cast<void>(Invoke(*static_cast<TCallable*>(erased), context, agent,
                                   ToParameter<T>(arguments[kIndices])...));
        });
  };
}

/// A member function that takes an `int` is a trigger of any number, but an action of whole ones.
template <class TCallable, class TAgent>
auto ActionParametersOf() {
  if constexpr (std::is_member_function_pointer_v<TCallable>) {
    return WithoutContext(DeclaredParameters<TCallable, TAgent>());
  } else {
    return ParametersOf<TCallable, TAgent>();
  }
}

template <class TAgent, class TCallable>
void SetAction(BoundAction& bound, TCallable callable) {
  constexpr decltype(ActionParametersOf<TCallable, TAgent>()) kParameters;
  constexpr bool kFits = FitsFile<TAgent, TCallable, void>(kParameters);
  static_assert(
      kFits,
      "An action takes (Agent&), then up to four float, int or std::string_view, and then "
      "optionally a stance::HookContext&.");
  if constexpr (kFits) {
    WrapAction<TAgent>(bound, std::move(callable), kParameters, IndicesOf(kParameters));
  }
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace stance::detail
