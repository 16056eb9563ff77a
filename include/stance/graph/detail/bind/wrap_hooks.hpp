#pragma once

#include <type_traits>
#include <utility>

#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/detail/bind/invoke.hpp"

// Wraps the game's hooks, guards and values for binding_table.hpp.

namespace stance::detail {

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

template <class TAgent, class TValue, class TPointer>
std::optional<MemberWord> WordOf([[maybe_unused]] TPointer member) {
  constexpr bool kIsWord =
      sizeof(TValue) == 4 && (std::is_integral_v<TValue> || std::is_same_v<TValue, float>);
  if constexpr (kIsWord && FixedMemberOf<TPointer, TAgent, const TValue>) {
    const WordType type = std::is_same_v<TValue, float> ? WordType::Float
                          : std::is_signed_v<TValue>    ? WordType::Signed
                                                        : WordType::Unsigned;
    return MemberWord{static_cast<std::uint32_t>(OffsetOf<TAgent, const TValue>(member)), type};
  } else {
    return std::nullopt;
  }
}

template <class T>
concept Is64BitInteger = std::is_integral_v<T> && sizeof(T) == 8;

template <class TAgent, class TCallable>
void SetValue(BoundValue& bound, TCallable callable) {
  if constexpr (Takes<TCallable, TAgent&>) {
    using Value = std::decay_t<ResultOf<TCallable, TAgent&>>;
    bound.isFloat = std::is_same_v<Value, float>;
    if constexpr (std::is_member_object_pointer_v<TCallable>)
      bound.word = WordOf<TAgent, Value>(callable);
    if constexpr (Is64BitInteger<Value>) {
      using Whole = std::conditional_t<std::is_signed_v<Value>, std::int64_t, std::uint64_t>;
      bound.readExactly = [](void* erased, HookContext& context) {
        return ExactNumber::Of(Whole{
            Invoke(*static_cast<TCallable*>(erased), Existing(context), AgentOf<TAgent>(context))});
      };
    }
  }
  SetHook<TAgent>(bound.read, std::move(callable));
}

template <class TAgent, class TCallable, class TContext>
STANCE_DETAIL_ALWAYS_INLINE inline void InvokeStay(TCallable& callable, TContext context,
                                                   TAgent& agent, [[maybe_unused]] float dt) {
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
    bound.callThenTest = [](const QuickTick& tick, void* agent,
                            const GraphCall& call) -> std::size_t {
      bool hadContext = false;
      const auto context = [&] {
        hadContext = true;
        return tick.stayOwner.ContextFor(agent, call);
      };
      InvokeStay(*static_cast<TCallable*>(tick.stayCallable), context, *static_cast<TAgent*>(agent),
                 call.dt);
      return hadContext && call.stopNow ? QuickTick::kNoRuleHolds
                                        : RunQuickTests(tick, agent, call);
    };
    bound.callAll = [](void* erased, const Batch& batch, const BatchIndex* members,
                       std::size_t count) {
      TCallable& own = *static_cast<TCallable*>(erased);
      const float dt = batch.call->dt;
      ForEachMember<TAgent>(batch, members, count,
                            [&](TAgent& agent, auto context) STANCE_DETAIL_ALWAYS_INLINE {
                              InvokeStay(own, context, agent, dt);
                            });
    };
  }
}

}  // namespace stance::detail
