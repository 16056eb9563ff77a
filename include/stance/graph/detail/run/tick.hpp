#pragma once

#include <bit>
#include <cstdint>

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

/// The first `count` of a state's stays: each one's hook, and then its actions. False if one has
/// stopped the tick.
STANCE_DETAIL_NOINLINE inline bool RunStays(const AgentInGraph& agent, const StateRow& current,
                                            std::size_t count) {
  const GraphCall& call = *agent.scope;
  for (const StateRow* state : current.Stays().first(count)) {
    HookContext context = agent.ContextFor(*state);
    if (state->hooks->onStay && !call.stopNow) state->hooks->onStay(context, call.dt);
    for (const ActionCall& action : state->StayActions()) {
      if (!call.stopNow) action(context);
    }
  }
  return !call.stopNow;
}

/// The first terms of the first `failed` rules are known to be false, and the next one's true if
/// `nextHolds`.
STANCE_DETAIL_NOINLINE inline void TryRules(const AgentInGraph& agent, const StateRow& current,
                                            TickEvents& events, std::size_t failed,
                                            bool nextHolds) {
  OneAgent one{agent, current, events};
  OneAgent::Group open{1};
  RuleWalk walk{one, *agent.graph, current, open};
  if (nextHolds) walk.FinishStep(failed++, std::exchange(open, {}));
  if (!one.HasChanged()) walk.TryAllAfter(failed);
  if (one.HasChanged()) RunInstantStates(agent, &events);
}

/// Any agent's tick, with every check.
STANCE_DETAIL_NOINLINE inline void TickInFull(const UntypedGraph& graph, void* object,
                                              InstanceData& instance, float dt) {
  const LoadedGraph& tables = *graph.loaded;
  if (!RequireTime(dt)) return;
  if (!tables.Runs(instance)) return tables.RequireOwn(instance);
  const BusyAgent agent{{&graph, &tables, object, &instance}, dt};
  if (agent.scope->OverlapsOuter()) {
    AlreadyBusy();
    return;
  }
  const short_time::Duration step = short_time::ToStep(dt);
  instance.time = short_time::AddTime(instance.time, step);
  if (tables.hasTimers) tables.memory.AdvanceTimers(instance, step);
  TickEvents events = TickEvents::Begin(instance);
  const auto recording = graph.followers.HasRecorder() ? BeginRecording(agent) : nullptr;
  events.recording = recording.get();
  agent.scope->events = &events;
  const StateRow& current = *agent.Current().leaf;
  if (&current != &agent.Current()) EnterMissingChild(agent, agent.Current());
  if (RunStays(agent, current, current.stayCount)) TryRules(agent, current, events, 0, false);
  agent.scope->events = nullptr;
  if (recording) EndRecording(agent, events, step);
  events.End(instance, step);
  RunWaitingRequests(agent);
}

/// The rest of a quick tick, if a rule may hold or a hook has made a request.
STANCE_DETAIL_NOINLINE inline void FinishQuickTick(const UntypedGraph& graph, void* object,
                                                   BusyScope& scope, const StateRow& current,
                                                   std::size_t failed) {
  const AgentInGraph agent{&graph, static_cast<const LoadedGraph*>(scope.tables), object,
                           scope.solo, &scope};
  TickEvents none;
  if (failed != QuickTick::kNoRuleHolds)
    TryRules(agent, current, none, failed, failed < current.quick.count);
  RunWaitingRequests(agent);
}

/// Whether `dt` is from 0 to 1024 seconds.
STANCE_DETAIL_ALWAYS_INLINE inline bool IsOrdinaryStep(float dt) {
  return LoadWord(&dt, 0) <= 0x44800000;
}

/// Most ticks have no event, aren't recorded and aren't inside another call. They take this shorter
/// way, which is about twice as fast.
STANCE_DETAIL_API void Update(const UntypedGraph& graph, void* object, float dt) {
  const LoadedGraph* const loaded = graph.loaded.get();
  if (loaded == nullptr) [[unlikely]] {
    RequireLoaded(graph);
    return;
  }
  const LoadedGraph& tables = *loaded;
  InstanceData& instance = tables.bindings.locator(object);
  BusyEntry*& innermost = BusyScope::Innermost();
  if (!IsOrdinaryStep(dt) || !tables.Runs(instance) || TickEvents::AnyWaitIn(instance) ||
      !tables.IsOfThisModule() || graph.followers.HasRecorder() || innermost != nullptr)
      [[unlikely]] {
    return TickInFull(graph, object, instance, dt);
  }
  const StateRow& current = tables.states[instance.state];
  if (current.leaf != &current) [[unlikely]]
    return TickInFull(graph, object, instance, dt);

  BusyScope scope{innermost, tables, instance};
  scope.dt = dt;
  const short_time::Duration step = short_time::ToOrdinaryStep(dt);
  instance.time = short_time::AddTime(instance.time, step);
  if (current.hasEarlyWork) [[unlikely]] {
    tables.memory.AdvanceTimers(instance, step);
    if (!RunStays({&graph, loaded, object, &instance, &scope}, current, current.earlyStayCount)) {
      return FinishQuickTick(graph, object, scope, current, QuickTick::kNoRuleHolds);
    }
  }
  const std::size_t failed = current.quick.run(current.quick, object, scope);
  if (failed != QuickTick::kNoRuleHolds || scope.HasRequests()) [[unlikely]]
    FinishQuickTick(graph, object, scope, current, failed);
}

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
