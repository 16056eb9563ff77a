#pragma once

#include "stance/graph/detail/run/change.hpp"

// The changes that code asks for.

namespace stance::detail {

enum class GraphVerb : std::uint8_t { Can, Try, Reset, Force };

inline GuardAnswer Request(const AgentInGraph& agent, GraphVerb verb, const StateName& state) {
  InstanceData& instance = *agent.instance;
  const Tables* tables = TablesFor(agent.Graph(), instance);
  const Absent absent = verb == GraphVerb::Force ? Absent::IsMisuse : Absent::IsFine;
  const StateRow* target =
      tables != nullptr ? FindState(*tables, instance, state, absent) : nullptr;
  if (target == nullptr) return {ChangeResult::Invalid};
  const StateRow& current = CurrentRow(*tables, instance);

  if (BusyScope* busy = BusyScope::Of(*tables, instance)) {
    if (verb == GraphVerb::Force) {
      busy->Postpone(instance, IdAccess::Key(target->id));
      return {};
    }
    if (verb != GraphVerb::Can)
      Change{agent, current, *target, 0}.NotifyObservers({ChangeResult::Busy});
    return {ChangeResult::Busy};
  }
  if (verb == GraphVerb::Try && current.IsWithin(*target)) return {};

  BusyScope scope{*tables, instance};
  const Change change{agent, *target};
  const GuardAnswer answer =
      verb == GraphVerb::Force ? GuardAnswer{} : change.Ask(verb == GraphVerb::Can);
  if (verb != GraphVerb::Can) {
    const Forced forced = verb == GraphVerb::Force ? Forced::Yes : Forced::No;
    answer.result == ChangeResult::Allowed ? change.Make(nullptr, forced)
                                           : change.NotifyObservers(answer);
  }
  RunWaitingRequests(agent, scope);
  return answer;
}

/// Asks the guards for an inspector. Looking changes nothing, so whatever a guard sends or forces
/// is undone. `state` is one of this graph's ids.
inline GuardAnswer Explain(const AgentInGraph& agent, StateId state) {
  const Tables& tables = agent.Graph();
  InstanceData& instance = *agent.instance;
  if (BusyScope::Of(tables, instance) != nullptr) return {ChangeResult::Busy};
  if (TablesFor(tables, instance) == nullptr) return {ChangeResult::Invalid};
  const InstanceData before = instance;
  const BusyScope scope{tables, instance};
  const GuardAnswer answer = Change{agent, tables.states[IdAccess::Index(state)]}.Ask(true);
  instance = before;
  return answer;
}

/// An agent that is running exits its states first.
inline bool Start(const AgentInGraph& agent, const StateName& state) {
  InstanceData& instance = *agent.instance;
  const Tables& tables = agent.Graph();
  if (BusyScope::Of(tables, instance) != nullptr) return AlreadyBusy();
  if (TablesFor(tables, instance) == nullptr) return false;
  const StateRow* target = FindState(tables, instance, state, Absent::IsMisuse);
  if (target == nullptr) return false;

  BusyScope scope{tables, instance};
  const Change change{agent, CurrentRow(tables, instance), *target, 0};
  change.Exit();
  change.Begin();
  change.Enter();
  change.NotifyObservers({});
  RunWaitingRequests(agent, scope);
  return true;
}

inline bool Stop(const AgentInGraph& agent) {
  InstanceData& instance = *agent.instance;
  if (BusyScope* busy = BusyScope::Of(agent.Graph(), instance)) {
    busy->Postpone(instance, kStopRequest);
    return true;
  }
  if (TablesFor(agent.Graph(), instance) == nullptr) return false;
  BusyScope scope{agent.Graph(), instance};
  scope.Postpone(instance, kStopRequest);
  RunWaitingRequests(agent, scope);
  return true;
}

}  // namespace stance::detail
