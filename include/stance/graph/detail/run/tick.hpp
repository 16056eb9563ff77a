#pragma once

#include "stance/graph/detail/run/one_agent.hpp"
#include "stance/graph/detail/run/waiting_requests.hpp"

// One agent's tick. crowd/crowd_tick.hpp takes the same steps for many.

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// Enters the first child of a parent that a throwing hook left without one.
STANCE_DETAIL_COLD inline void EnterMissingChild(const AgentInGraph& agent,
                                                 const StateRow& parent) {
  const Change change{agent, parent, parent, parent.depth};
  change.Enter();
  change.NotifyObservers({});
}

/// `failed` is how many quick tests did. Null `events` are none.
STANCE_DETAIL_NOINLINE inline void TryRules(const AgentInGraph& agent, const StateRow& current,
                                            HookContext& context, std::size_t failed,
                                            TickEvents* events) {
  TickEvents none{};
  OneAgent one{agent, current, context, events != nullptr ? *events : none};
  one.SkipQuickTests(failed);
  OneAgent::Group open{true};
  WalkRules(one, current, open);
}

/// The stay hooks, and then the rules. Time has been advanced.
STANCE_DETAIL_INLINE inline void StayAndTryRules(const AgentInGraph& agent, float dt,
                                                 TickEvents* events) {
  STANCE_DETAIL_INVARIANT(agent.graph->Runs(*agent.instance));
  const StateRow* row = &agent.graph->states[agent.instance->state];
  if (row->leaf != row) [[unlikely]] {
    EnterMissingChild(agent, *row);
    row = row->leaf;
  }
  const StateRow& current = *row;
  HookContext context = agent.ContextFor(current);
  for (std::size_t i = 1; i < current.stayCount; ++i) {
    ContextAccess::Of(context).state = current.stays[i - 1];
    current.stays[i - 1]->hooks->onStay(context, dt);
  }
  const QuickTests& tests = current.quickTests;
  const std::size_t failed =
      current.lastStay(current.lastStayCallable, agent.object, context, tests, dt);
  if (failed != tests.count || !tests.coverEveryRule) [[unlikely]]
    TryRules(agent, current, context, failed, events);
}

STANCE_DETAIL_NOINLINE inline void StayAndTryRulesWithEvents(const AgentInGraph& agent,
                                                             BusyScope& scope, float dt) {
  TickEvents events = TickEvents::Begin(*agent.instance);
  scope.events = &events;
  StayAndTryRules(agent, dt, &events);
  scope.events = nullptr;
  events.End(*agent.instance, ToStep(dt));
}

STANCE_DETAIL_API void Update(const UntypedGraph& graph, void* object, float dt) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  if (!agent || !RequireTime(dt)) return;
  InstanceData& instance = *agent.instance;
  if (!agent.graph->Runs(instance)) [[unlikely]] {
    agent.graph->RequireOwn(instance);
    return;
  }
  BusyScope scope = agent.MarkBusy();
  if (scope.OverlapsOuter()) [[unlikely]] {
    AlreadyBusy();
    return;
  }
  instance.time = AddTime(instance.time, ToStep(dt));
  if (TickEvents::AnyWaitIn(instance)) [[unlikely]] {
    StayAndTryRulesWithEvents(agent, scope, dt);
  } else {
    StayAndTryRules(agent, dt, nullptr);
  }
  RunWaitingRequests(agent, scope);
}

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
