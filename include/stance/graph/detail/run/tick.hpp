#pragma once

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

/// The stay hooks and actions that `lastStay` doesn't run. False if one has stopped the tick.
STANCE_DETAIL_NOINLINE inline bool RunEarlyStays(const StateRow& current, HookContext& context) {
  HookFrame& frame = ContextAccess::Of(context);
  for (const StateRow* state : current.Stays().first(current.earlyStayCount)) {
    frame.state = state;
    if (state->hooks->onStay && !frame.call->stopNow) state->hooks->onStay(context, frame.call->dt);
    for (const ActionCall& action : state->StayActions()) {
      if (!frame.call->stopNow) action(context);
    }
  }
  return !frame.call->stopNow;
}

/// `failed` is how many quick tests did.
STANCE_DETAIL_NOINLINE inline void TryRules(const AgentInGraph& agent, const StateRow& current,
                                            HookContext& context, std::size_t failed) {
  TickEvents none;
  TickEvents* const events = agent.scope->events != nullptr ? agent.scope->events : &none;
  OneAgent one{agent, current, context, *events};
  one.SkipQuickTests(failed);
  OneAgent::Group open{true};
  WalkRules(one, current, current.Sections(), open);
  if (one.HasChanged()) RunInstantStates(agent, events);
}

/// The stay hooks, and then the rules. Time has been advanced.
STANCE_DETAIL_INLINE inline void StayAndTryRules(const AgentInGraph& agent, float dt) {
  STANCE_DETAIL_INVARIANT(agent.graph->Runs(*agent.instance));
  const StateRow* row = &agent.graph->states[agent.instance->state];
  if (row->leaf != row) [[unlikely]] {
    EnterMissingChild(agent, *row);
    if (agent.scope->stopNow) return;
    row = row->leaf;
  }
  const StateRow& current = *row;
  HookContext context = agent.ContextFor(current);
  if (current.earlyStayCount != 0 && !RunEarlyStays(current, context)) return;
  const QuickTests& tests = current.quickTests;
  const std::size_t failed =
      current.lastStay(current.lastStayCallable, agent.object, context, tests, dt);
  if (failed != tests.count || !tests.coverEveryRule) [[unlikely]]
    TryRules(agent, current, context, failed);
}

STANCE_DETAIL_NOINLINE inline void TickWithEventsAndTimers(const AgentInGraph& agent, float dt) {
  agent.graph->memory.AdvanceTimers(agent.Memory(), ToStep(dt));
  TickEvents events = TickEvents::Begin(*agent.instance);
  agent.scope->events = &events;
  StayAndTryRules(agent, dt);
  agent.scope->events = nullptr;
  events.End(*agent.instance, ToStep(dt));
}

STANCE_DETAIL_API void Update(const UntypedGraph& graph, void* object, float dt) {
  const AgentInGraph found = AgentInGraph::Of(graph, object);
  if (!found || !RequireTime(dt)) return;
  InstanceData& instance = *found.instance;
  if (!found.graph->Runs(instance)) [[unlikely]] {
    found.graph->RequireOwn(instance);
    return;
  }
  const BusyAgent agent{found, dt};
  if (agent.scope->OverlapsOuter()) [[unlikely]] {
    AlreadyBusy();
    return;
  }
  instance.time = AddTime(instance.time, ToStep(dt));
  if (TickEvents::AnyWaitIn(instance) || agent.graph->hasTimers) [[unlikely]] {
    TickWithEventsAndTimers(agent, dt);
  } else {
    StayAndTryRules(agent, dt);
  }
  RunWaitingRequests(agent);
}

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
