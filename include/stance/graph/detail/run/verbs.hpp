#pragma once

#include "stance/graph/detail/run/change.hpp"

// The changes that code asks for.

namespace stance::detail {

enum class GraphVerb : std::uint8_t { Can, Try, Reset, Force };

inline Answer Request(const Subject& subject, GraphVerb verb, const StateName& state) {
  InstanceData& instance = *subject.instance;
  const Tables* tables = TablesFor(subject.Graph(), instance);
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
    if (verb != GraphVerb::Can) Change{subject, current, *target, 0}.Tell({ChangeResult::Busy});
    return {ChangeResult::Busy};
  }
  if (verb == GraphVerb::Try && current.IsWithin(*target)) return {};

  BusyScope scope{*tables, instance};
  const Change change{subject, *target};
  const Answer answer = verb == GraphVerb::Force ? Answer{} : change.Ask(verb == GraphVerb::Can);
  if (verb != GraphVerb::Can) {
    const Forced forced = verb == GraphVerb::Force ? Forced::Yes : Forced::No;
    answer.result == ChangeResult::Allowed ? change.Make(nullptr, forced) : change.Tell(answer);
  }
  Settle(subject, scope);
  return answer;
}

/// Asks the guards for an inspector. Looking changes nothing, so whatever a guard sends or forces
/// is undone. `state` is one of this graph's ids.
inline Answer Explain(const Subject& subject, StateId state) {
  const Tables& tables = subject.Graph();
  InstanceData& instance = *subject.instance;
  if (BusyScope::Of(tables, instance) != nullptr) return {ChangeResult::Busy};
  if (TablesFor(tables, instance) == nullptr) return {ChangeResult::Invalid};
  const InstanceData before = instance;
  const BusyScope scope{tables, instance};
  const Answer answer = Change{subject, tables.states[IdAccess::Index(state)]}.Ask(true);
  instance = before;
  return answer;
}

/// An agent that is running exits its states first.
inline bool Start(const Subject& subject, const StateName& state) {
  InstanceData& instance = *subject.instance;
  const Tables& tables = subject.Graph();
  if (BusyScope::Of(tables, instance) != nullptr) return AlreadyBusy();
  if (TablesFor(tables, instance) == nullptr) return false;
  const StateRow* target = FindState(tables, instance, state, Absent::IsMisuse);
  if (target == nullptr) return false;

  BusyScope scope{tables, instance};
  const Change change{subject, CurrentRow(tables, instance), *target, 0};
  change.Exit();
  change.Begin();
  change.Enter();
  change.Tell({});
  Settle(subject, scope);
  return true;
}

inline bool Stop(const Subject& subject) {
  InstanceData& instance = *subject.instance;
  if (BusyScope* busy = BusyScope::Of(subject.Graph(), instance)) {
    busy->Postpone(instance, kStopRequest);
    return true;
  }
  if (TablesFor(subject.Graph(), instance) == nullptr) return false;
  BusyScope scope{subject.Graph(), instance};
  scope.Postpone(instance, kStopRequest);
  Settle(subject, scope);
  return true;
}

}  // namespace stance::detail
