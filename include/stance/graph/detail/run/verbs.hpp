#pragma once

#include "stance/graph/detail/run/waiting_requests.hpp"

// What code asks of an agent, apart from a tick.

namespace stance::detail {

/// For an agent that is being ticked or changed, by `agent.scope`.
inline ChangeResult RequestOfBusy(const AgentInGraph& agent, GraphVerb verb,
                                  const StateRow& current, const StateRow& target,
                                  Target::Kind kind) {
  if (verb == GraphVerb::Force) {
    return PostponeForce(*agent.scope, *agent.instance, target, kind) ? ChangeResult::Allowed
                                                                      : ChangeResult::Invalid;
  }
  if (verb != GraphVerb::Check)
    Change{agent, current, target, 0}.NotifyObservers({ChangeResult::Busy});
  return ChangeResult::Busy;
}

/// For an agent that is not busy. A chain of forces through thousands of agents has this call on
/// the stack for each, so it is kept apart from the work of finding the state.
STANCE_DETAIL_NOINLINE inline ChangeResult RequestOfIdle(const UntypedGraph& graph, void* object,
                                                         InstanceData& instance, GraphVerb verb,
                                                         const StateRow& target,
                                                         Target::Kind kind) {
  const BusyAgent agent{{&graph, graph.loaded.get(), object, &instance}};
  Change change{agent, target, kind};
  const GuardAnswer answer =
      verb == GraphVerb::Force ? GuardAnswer{} : change.Ask(verb == GraphVerb::Check);
  if (verb != GraphVerb::Check && answer.Allows()) {
    change.Make(nullptr, verb == GraphVerb::Force);
    RunInstantStates(agent);
  } else if (verb != GraphVerb::Check) {
    change.NotifyObservers(answer);
  }
  RunWaitingRequests(agent);
  return answer.result;
}

STANCE_DETAIL_API ChangeResult Request(const UntypedGraph& graph, void* object, GraphVerb verb,
                                       const StateName& state) {
  const AgentInGraph found = AgentInGraph::Of(graph, object);
  const Tables* const tables = found.OwnTables();
  if (tables == nullptr) return ChangeResult::Invalid;
  const Absent absent = verb == GraphVerb::Force ? Absent::IsMisuse : Absent::IsFine;
  const StateRow* const target = FindState(*tables, *found.instance, state, absent);
  if (target == nullptr) return ChangeResult::Invalid;
  const Target::Kind kind = KindOfTarget(*tables, state);
  const StateRow& current = tables->Current(*found.instance);

  if (BusyScope* const scope = found.FindScope()) {
    return RequestOfBusy({&graph, found.graph, object, found.instance, scope}, verb, current,
                         *target, kind);
  }
  if (verb == GraphVerb::Try && current.IsWithin(*target)) return ChangeResult::Allowed;
  return RequestOfIdle(graph, object, *found.instance, verb, *target, kind);
}

/// Asks the guards for an inspector. Looking changes nothing, so whatever a guard sends or forces
/// is undone. `state` is one of this graph's ids.
STANCE_DETAIL_API Explanation Explain(const UntypedGraph& graph, void* object, StateId state) {
  const AgentInGraph found = AgentInGraph::Of(graph, object);
  if (found && found.FindScope() != nullptr) return {ChangeResult::Busy, ""};
  if (found.OwnTables() == nullptr) return {ChangeResult::Invalid, ""};
  const BusyAgent agent{found};
  const InstanceData before = *agent.instance;
  const GuardAnswer answer =
      Change{agent, agent.graph->states[IdAccess::Of(state).index]}.Ask(true);
  *agent.instance = before;
  return {answer.result, std::string{answer.refusedBy->name}};
}

STANCE_DETAIL_API bool Start(const UntypedGraph& graph, void* object, const StateName* state) {
  const AgentInGraph found = AgentInGraph::Of(graph, object);
  if (found && found.FindScope() != nullptr) return AlreadyBusy();
  const Tables* const tables = found.OwnTables();
  if (tables == nullptr) return false;
  const StateRow* const target = state != nullptr
                                     ? FindState(*tables, *found.instance, *state, Absent::IsMisuse)
                                     : tables->first;
  if (target == nullptr) return false;

  const BusyAgent agent{found};
  const Change change{agent, agent.Current(), *target, 0};
  change.Exit();
  change.StartAfresh();
  change.Enter();
  change.NotifyObservers({});
  RunInstantStates(agent);
  RunWaitingRequests(agent);
  return true;
}

STANCE_DETAIL_API bool Stop(const UntypedGraph& graph, void* object) {
  const AgentInGraph found = AgentInGraph::Of(graph, object);
  if (!found) return false;
  if (BusyScope* const busy = found.FindScope()) {
    busy->Postpone(*found.instance, 0);
    return true;
  }
  if (found.OwnTables() == nullptr) return false;
  const BusyAgent agent{found};
  agent.scope->Postpone(*agent.instance, 0);
  RunWaitingRequests(agent);
  return true;
}

STANCE_DETAIL_API void ShareWithRunningCalls(const std::shared_ptr<const LoadedGraph>& graph) {
  for (BusyEntry* entry = graph->InnermostScope(); entry != nullptr; entry = entry->Outer()) {
    auto& scope = static_cast<BusyScope&>(*entry);
    if (scope.tables != graph.get()) continue;
    if (scope.share != nullptr) return;  // Then the outer ones have theirs too.
    scope.share = graph;
  }
}

STANCE_DETAIL_API bool Send(const UntypedGraph& graph, void* object, const EventName& event) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  return tables != nullptr && agent.graph->SendEvent(*tables, *agent.instance, event);
}

STANCE_DETAIL_API bool Buffer(const UntypedGraph& graph, void* object, const EventName& event,
                              float timeOut) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  if (tables == nullptr) return false;
  const std::size_t index = MatchEvent(*tables, event);
  if (index == NameIndex::kNone) return NoSuchEvent(*tables, event);
  InstanceData& instance = *agent.instance;
  if (!RequireTime(timeOut) || instance.tag == 0) return false;
  if (graph.followers.HasRecorder() && instance.buffered != tables->eventNumbers[index]) {
    ReportDropped(graph, *tables, object, EventBit(instance.buffered),
                  "another event took its place in the buffer");
  }
  instance.buffered = tables->eventNumbers[index];
  instance.timeOut = instance.buffered != 0 ? short_time::ToTimeOut(timeOut) : 0;
  if (TickEvents* const tick = agent.graph->TickEventsOf(instance)) tick->bufferedAgain = true;
  return true;
}

}  // namespace stance::detail
