#pragma once

#include "stance/graph/detail/run/waiting_requests.hpp"

// What code asks of an agent, apart from a tick.

namespace stance::detail {

STANCE_DETAIL_API ChangeResult Request(const UntypedGraph& graph, void* object, GraphVerb verb,
                                       const StateName& state) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  if (tables == nullptr) return ChangeResult::Invalid;
  const Absent absent = verb == GraphVerb::Force ? Absent::IsMisuse : Absent::IsFine;
  const StateRow* const target = FindState(*tables, *agent.instance, state, absent);
  if (target == nullptr) return ChangeResult::Invalid;
  const StateRow& current = tables->Current(*agent.instance);

  if (BusyScope* const busy = agent.Scope()) {
    if (verb == GraphVerb::Force) {
      return PostponeForce(*busy, *agent.instance, *target) ? ChangeResult::Allowed
                                                            : ChangeResult::Invalid;
    }
    if (verb != GraphVerb::Check) {
      Change{agent, current, *target, 0}.NotifyObservers({ChangeResult::Busy});
    }
    return ChangeResult::Busy;
  }
  if (verb == GraphVerb::Try && current.IsWithin(*target)) return ChangeResult::Allowed;

  BusyScope scope = agent.MarkBusy();
  const Change change{agent, *target};
  GuardAnswer answer;
  switch (verb) {
    case GraphVerb::Check:
      answer = change.Ask(true);
      break;
    case GraphVerb::Try:
    case GraphVerb::Reset:
      answer = change.Ask();
      answer.result == ChangeResult::Allowed ? change.Make() : change.NotifyObservers(answer);
      break;
    case GraphVerb::Force:
      change.Make(nullptr, Forced::Yes);
      break;
  }
  RunWaitingRequests(agent, scope);
  return answer.result;
}

/// Asks the guards for an inspector. Looking changes nothing, so whatever a guard sends or forces
/// is undone. `state` is one of this graph's ids.
STANCE_DETAIL_API Explanation Explain(const UntypedGraph& graph, void* object, StateId state) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  if (agent && agent.Scope() != nullptr) return {ChangeResult::Busy, ""};
  if (agent.OwnTables() == nullptr) return {ChangeResult::Invalid, ""};
  const InstanceData before = *agent.instance;
  const BusyScope scope = agent.MarkBusy();
  const GuardAnswer answer =
      Change{agent, agent.graph->states[IdAccess::Of(state).index]}.Ask(true);
  *agent.instance = before;
  return {answer.result, std::string{answer.refusedBy->name}};
}

STANCE_DETAIL_API bool Start(const UntypedGraph& graph, void* object, const StateName* state) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  if (agent && agent.Scope() != nullptr) return AlreadyBusy();
  const Tables* const tables = agent.OwnTables();
  if (tables == nullptr) return false;
  const StateRow* const target = state != nullptr
                                     ? FindState(*tables, *agent.instance, *state, Absent::IsMisuse)
                                     : tables->first;
  if (target == nullptr) return false;

  BusyScope scope = agent.MarkBusy();
  const Change change{agent, agent.Current(), *target, 0};
  change.Exit();
  change.StartAfresh();
  change.Enter();
  change.NotifyObservers({});
  RunWaitingRequests(agent, scope);
  return true;
}

STANCE_DETAIL_API bool Stop(const UntypedGraph& graph, void* object) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  if (!agent) return false;
  if (BusyScope* const busy = agent.Scope()) {
    busy->Postpone(*agent.instance, 0);
    return true;
  }
  if (agent.OwnTables() == nullptr) return false;
  BusyScope scope = agent.MarkBusy();
  scope.Postpone(*agent.instance, 0);
  RunWaitingRequests(agent, scope);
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
  instance.buffered = tables->eventNumbers[index];
  instance.timeOut = instance.buffered != 0 ? ToTimeOut(timeOut) : 0;
  if (TickEvents* const tick = agent.graph->TickEventsOf(instance)) tick->bufferedAgain = true;
  return true;
}

}  // namespace stance::detail
