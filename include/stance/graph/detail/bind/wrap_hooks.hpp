#pragma once

#include <span>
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

template <class TAgent, class TCallable>
void SetValue(BoundValue& bound, TCallable callable) {
  if constexpr (Takes<TCallable, TAgent&>) {
    bound.isFloat = std::is_same_v<std::decay_t<ResultOf<TCallable, TAgent&>>, float>;
  }
  SetHook<TAgent>(bound.read, std::move(callable));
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
                            const QuickTests& tests, float dt) -> std::size_t {
      bool hadContext = false;
      const auto ownContext = [&]() -> HookContext& {
        hadContext = true;
        ContextAccess::Of(context).state = tests.stayOwner;
        return context;
      };
      InvokeStay(*static_cast<TCallable*>(erased), ownContext, *static_cast<TAgent*>(agent), dt);
      return hadContext && ContextAccess::Of(context).call->stopNow ? 0 : tests.Run(agent, context);
    };
    bound.callAll = [](void* erased, const Batch& batch, const BatchIndex* members,
                       std::size_t count) {
      TCallable& own = *static_cast<TCallable*>(erased);
      auto* const agents = static_cast<TAgent*>(batch.AgentAt(0));
      const float dt = batch.call->dt;
      for (const BatchIndex member : std::span{members, count}) {
        batch.MarkRunning(member);
        const auto context = [&] { return batch.ContextAt(member); };
        InvokeStay(own, context, agents[static_cast<std::size_t>(member)], dt);
      }
    };
  }
}

}  // namespace stance::detail
