#pragma once

// What code asks of an agent, apart from a tick.

#include <vector>

#include "stance/graph/detail/run/host.hpp"
#include "stance/graph/detail/run/tick.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// The guards, and before them any final state.
inline GuardAnswer AskForGame(Call& call, const Change& change, bool onlyAsking) {
  const ProgramState& current = call.Current();
  if (current.isInFinal) return {ChangeResult::ExitRefused, &call.graph->Level(current, 1)};
  return change.Ask(onlyAsking);
}

/// For an agent that is not busy. A chain of forces through many agents has this call on the stack
/// for each, so it is kept apart from the work of finding the state.
STANCE_DETAIL_NOINLINE inline ChangeResult RequestOfIdle(const UntypedGraph& graph, void* agent,
                                                         Instance& instance, GraphVerb verb,
                                                         ResolvedTarget target) {
  Call call{graph, agent, &instance};
  Change change{call, target};
  const GuardAnswer answer =
      verb == GraphVerb::Force ? GuardAnswer{} : AskForGame(call, change, verb == GraphVerb::Check);
  if (verb != GraphVerb::Check && answer.Allows()) {
    change.Make(nullptr, verb == GraphVerb::Force);
    RunInstantStates(call, change);
  } else if (verb != GraphVerb::Check) {
    change.Report(answer);
  }
  RunWhatWaits(call);
  return answer.result;
}

STANCE_DETAIL_API ChangeResult Request(const UntypedGraph& graph, void* object, GraphVerb verb,
                                       const StateName& state) {
  const FoundAgent found{graph, object};
  if (!found) return ChangeResult::Invalid;
  // In a hook of `Adopt`, the call may have another graph than the one that the game holds.
  const LoadedGraph& loaded = found.busyIn != nullptr ? *found.busyIn->graph : *found.graph;
  const auto named =
      FindTarget(loaded, state, verb == GraphVerb::Force ? Absent::IsMisuse : Absent::IsFine);
  if (!named) return ChangeResult::Invalid;
  const ResolvedTarget target = Resolve(loaded, *found.instance, *named);
  const ProgramState& current = loaded.Current(*found.instance);
  if (found.busyIn == nullptr) {
    if (verb == GraphVerb::Try && loaded.IsIn(*found.instance, *target.state))
      return ChangeResult::Allowed;
    return RequestOfIdle(graph, object, *found.instance, verb, target);
  }
  if (verb == GraphVerb::Force) return found.busyIn->Postpone(*named), ChangeResult::Allowed;
  if (verb != GraphVerb::Check) {
    Change::Report(*found.busyIn, current, loaded.states[target.state->leaf], {ChangeResult::Busy},
                   nullptr, false);
  }
  return ChangeResult::Busy;
}

/// Asks the guards for an inspector. Looking changes nothing, so whatever a guard sends or forces
/// is undone. `state` is one of this graph's ids.
STANCE_DETAIL_API Explanation Explain(const UntypedGraph& graph, void* object, StateId state) {
  const FoundAgent found{graph, object};
  if (found.busyIn != nullptr) return {ChangeResult::Busy, ""};
  if (!found) return {ChangeResult::Invalid, ""};
  Call call{graph, object, found.instance};
  std::byte* const bytes = found.instance->Bytes();
  const std::vector<std::byte> before(bytes, bytes + found.graph->bindings.locator.size);
  const Change change{call, {FindSuccessor(*found.graph, IdAccess::Of(state))}};
  const GuardAnswer answer = AskForGame(call, change, true);
  std::ranges::copy(before, bytes);
  return {answer.result, std::string{answer.refusedBy->name}};
}

STANCE_DETAIL_API bool Start(const UntypedGraph& graph, void* object, const StateName* state) {
  const FoundAgent found{graph, object};
  if (found.busyIn != nullptr) return AlreadyBusy();
  if (!found) return false;
  const std::optional<Target> target =
      state != nullptr ? FindTarget(*found.graph, *state, Absent::IsMisuse)
                       : Target{Target::Kind::State, found.graph->states[0].firstChild};
  if (!target) return false;
  Call call{graph, object, found.instance};
  const ProgramState& first = *Resolve(*found.graph, *found.instance, *target).state;
  Lanes to{};
  Descend(*found.graph, nullptr, found.graph->states[0], {&first.index, 1}, to);
  const Change change{call, {}, to, call.Current(), found.graph->states[to[0]]};
  change.Exit();
  change.StartAfresh(first);
  change.Enter();
  change.Report({});
  RunInstantStates(call, change);
  RunWhatWaits(call);
  return true;
}

STANCE_DETAIL_API bool Stop(const UntypedGraph& graph, void* object) {
  const FoundAgent found{graph, object};
  if (found.busyIn != nullptr) return found.busyIn->Postpone({}), true;
  if (!found) return false;
  Call call{graph, object, found.instance};
  call.Postpone({});
  RunWhatWaits(call);
  return true;
}

STANCE_DETAIL_API bool SetVariable(const UntypedGraph& graph, void* object, std::string_view name,
                                   double value) {
  const FoundAgent found{graph, object};
  const auto index = found ? FindVariable(*found.graph, name) : std::nullopt;
  if (!index || found.instance->mark == 0) return false;
  if (!IsFinite(value))
    return Misuse("SetVariable was given infinity or NaN, so the variable is as it was.");
  SetVariable(*found.graph, *found.instance, *index, value, found.busyIn);
  return true;
}

/// Empty after misuse, and if the agent is stopped.
inline std::optional<Event> MakeEventFor(const FoundAgent& found, const EventName& name,
                                         const Payload& data) {
  const std::optional<Event> event = found ? MakeEvent(*found.graph, name, data) : std::nullopt;
  return event && found.instance->mark != 0 ? event : std::nullopt;
}

STANCE_DETAIL_API bool Send(const UntypedGraph& graph, void* object, const EventName& name,
                            const Payload& data) {
  const FoundAgent found{graph, object};
  const std::optional<Event> event = MakeEventFor(found, name, data);
  if (!event) return false;
  if (!IsWanted(&graph, *found.graph, object, *found.instance, event->number)) return true;
  if (Enqueue(*found.graph, *found.instance, found.busyIn, *event)) return true;
  Call call{graph, object, found.instance};
  Enqueue(*found.graph, *found.instance, &call, *event);
  RunWhatWaits(call);
  return true;
}

STANCE_DETAIL_API bool Buffer(const UntypedGraph& graph, void* object, const EventName& name,
                              const Payload& data, float timeOut) {
  const FoundAgent found{graph, object};
  const std::optional<Event> event = MakeEventFor(found, name, data);
  if ((found && !RequireTime(timeOut)) || !event) return false;
  if (!IsWanted(&graph, *found.graph, object, *found.instance, event->number)) return true;
  const Duration end = found.instance->Clock() + ToStep(timeOut);
  WaitingEvents{*found.graph, *found.instance}.Buffer(*event, {end, false});
  return true;
}

STANCE_DETAIL_API bool ClearBuffered(const UntypedGraph& graph, void* object,
                                     const EventName* name) {
  const FoundAgent found{graph, object};
  const std::optional<Event> only = name != nullptr ? MakeEventFor(found, *name, {}) : std::nullopt;
  if (!found || found.instance->mark == 0 || (name != nullptr && !only)) return false;
  WaitingEvents waiting{*found.graph, *found.instance,
                        found.busyIn != nullptr ? found.busyIn->events : nullptr};
  waiting.ForEachBuffered([&](EventNumber event, BufferedEvent) {
    if (!only || event == only->number) waiting.SetBuffered(event, std::nullopt);
  });
  return true;
}

STANCE_DETAIL_API DispatchResult Dispatch(const UntypedGraph& graph, void* object,
                                          const EventName& name, const Payload& data) {
  const FoundAgent found{graph, object};
  if (found.busyIn != nullptr) return AlreadyBusy(), DispatchResult::Invalid;
  const std::optional<Event> event = MakeEventFor(found, name, data);
  if (!event) return DispatchResult::Invalid;
  Call call{graph, object, found.instance};
  call.Frame().payload = &data;
  const DispatchResult result = RunDispatch(call, *event, false);
  RunWhatWaits(call);
  return result;
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
