#pragma once

// What code asks of an agent, apart from a tick.

#include <vector>

#include "stance/graph/detail/calls/orders.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// The guards, and before them any final state.
inline GuardAnswer AskForGame(Call& call, const Change& change, bool onlyAsking) {
  const ProgramState& current = call.Current();
  if (current.isInFinal) return {ChangeResult::ExitRefused, &call.graph->Level(current, 1)};
  return change.Ask(onlyAsking);
}

/// A `Check`, a `Try` or a `Reset`.
inline ChangeResult RequestInCall(Call& call, GraphVerb verb, Target named) {
  const ResolvedTarget target = Resolve(*call.graph, *call.instance, named);
  if (verb == GraphVerb::Try && call.graph->IsIn(*call.instance, *target.state))
    return ChangeResult::Allowed;
  Change change = Change::To(call, target);
  const GuardAnswer answer = AskForGame(call, change, verb == GraphVerb::Check);
  if (verb != GraphVerb::Check && answer.Allows()) {
    change.Make();
    RunInstantStates(call, change);
  } else if (verb != GraphVerb::Check) {
    change.Report(answer);
  }
  return answer.result;
}

STANCE_DETAIL_API ChangeResult Request(const UntypedGraph& graph, void* object, GraphVerb verb,
                                       const StateName& state) {
  const auto found = FindToChange(graph, object);
  const Absent absent = verb == GraphVerb::Force ? Absent::IsMisuse : Absent::IsFine;
  const std::optional<Target> named =
      found ? FindTarget(found->Latest(), state, absent) : std::nullopt;
  if (!named) return ChangeResult::Invalid;
  if (verb == GraphVerb::Force) {
    const DispatchResult result = CarryOut(*found, {.target = *named, .kind = Order::Kind::Force});
    return result != DispatchResult::Invalid ? ChangeResult::Allowed : ChangeResult::Invalid;
  }
  if (found->job != nullptr) {
    RefuseCall(true);
    return ChangeResult::Invalid;
  }
  if (found->IsFree()) {
    ChangeResult result = ChangeResult::Invalid;
    RunCall(*found, Call::Role::Plain,
            [&](Call& call) { result = RequestInCall(call, verb, *named); });
    return result;
  }
  if (verb != GraphVerb::Check && found->busyIn != nullptr) {
    const LoadedGraph& loaded = *found->graph;
    const ProgramState& next = loaded.states[Resolve(loaded, *found->instance, *named).state->leaf];
    ReportChange(*found->busyIn, loaded.Current(*found->instance), next, {ChangeResult::Busy},
                 nullptr, false);
  }
  return ChangeResult::Busy;
}

/// Asks the guards for an inspector. Looking changes nothing, so whatever a guard sends or forces
/// is undone. `state` is one of this graph's ids.
STANCE_DETAIL_API Explanation Explain(const UntypedGraph& graph, void* object, StateId state) {
  const auto found = FindToChange(graph, object);
  if (found && !found->IsFree()) return {ChangeResult::Busy, ""};
  const ProgramState* const target =
      found ? FindSuccessor(*found->graph, IdAccess::Of(state)) : nullptr;
  if (target == nullptr) return {ChangeResult::Invalid, ""};
  Call call{graph, *found->graph, object, found->instance};
  const std::byte* const bytes = found->instance->Bytes();
  const std::vector<std::byte> before(bytes, bytes + found->graph->bindings.locator.size);
  const GuardAnswer answer = AskForGame(call, Change::To(call, {target}), true);
  std::ranges::copy(before, call.instance->Bytes());
  return {answer.result, std::string{answer.refusedBy->name}};
}

STANCE_DETAIL_API bool Start(const UntypedGraph& graph, void* object, const StateName* state) {
  if (graph.loaded != nullptr && graph.loaded->bindings.locator(object) == nullptr)
    return Misuse(
        "Start was called on an agent that has no instance, and was ignored. Give it a "
        "GraphInstance first.");
  const auto found = FindToChange(graph, object);
  if (!found) return false;
  const std::optional<Target> target =
      state != nullptr ? FindTarget(found->Latest(), *state, Absent::IsMisuse)
                       : Target{Target::Kind::State, found->Latest().states[0].firstChild};
  return target && CarryOut(*found, {.target = *target, .kind = Order::Kind::Start}) !=
                       DispatchResult::Invalid;
}

STANCE_DETAIL_API bool Stop(const UntypedGraph& graph, void* object) {
  const auto found = FindToChange(graph, object);
  return found && CarryOut(*found, {.kind = Order::Kind::Force}) != DispatchResult::Invalid;
}

STANCE_DETAIL_NOINLINE inline DispatchResult OrderEvent(const UntypedGraph& graph, void* object,
                                                        Order::Kind kind, const EventName& name,
                                                        const Payload& data, float timeOut = 0) {
  const auto found = FindToChange(graph, object);
  Order order{.timeOut = timeOut, .kind = kind};
  if (!found || !MakeEvent(found->Latest(), name, data, order.event) || !RequireTime(timeOut))
    return DispatchResult::Invalid;
  return CarryOut(*found, order);
}

/// A `Send` or a `Buffer`.
STANCE_DETAIL_INLINE inline bool LeaveEvent(const UntypedGraph& graph, void* object,
                                            Order::Kind kind, const EventName& name,
                                            const Payload& data, float timeOut) {
  if (Instance* const instance = FindIdle(graph, object)) {
    Order order{.timeOut = timeOut, .kind = kind};
    if (!MakeEvent(*graph.loaded, name, data, order.event) || !RequireTime(timeOut)) return false;
    if (PutEvent(graph, *graph.loaded, object, *instance, nullptr, order)) return true;
  }
  return OrderEvent(graph, object, kind, name, data, timeOut) != DispatchResult::Invalid;
}

STANCE_DETAIL_API bool Send(const UntypedGraph& graph, void* object, const EventName& name,
                            const Payload& data) {
  return LeaveEvent(graph, object, Order::Kind::Send, name, data, 0);
}

STANCE_DETAIL_API bool Buffer(const UntypedGraph& graph, void* object, const EventName& name,
                              const Payload& data, float timeOut) {
  return LeaveEvent(graph, object, Order::Kind::Buffer, name, data, timeOut);
}

STANCE_DETAIL_API DispatchResult Dispatch(const UntypedGraph& graph, void* object,
                                          const EventName& name, const Payload& data) {
  return OrderEvent(graph, object, Order::Kind::Dispatch, name, data);
}

/// For what runs no hook, and so never waits. `edit` takes the graph, the instance and any call in
/// which it is busy, and returns whether it succeeded.
template <class TEdit>
bool EditInstance(const UntypedGraph& graph, void* object, TEdit edit) {
  const auto found = FindToChange(graph, object);
  if (!found || found->job != nullptr) return found && RefuseCall(true);
  if (!RequireNoRestore(found->busyIn)) return false;
  if (!found->IsStale() || found->isDeep)
    return edit(*found->graph, *found->instance, found->busyIn);
  bool result = false;
  RunCall(*found, Call::Role::Parking,
          [&](Call& call) { result = edit(*call.graph, *call.instance, &call); });
  return result;
}

STANCE_DETAIL_API bool SetVariable(const UntypedGraph& graph, void* object, std::string_view name,
                                   double value) {
  return EditInstance(
      graph, object, [&](const LoadedGraph& loaded, Instance& instance, Call* busyIn) {
        const auto index = FindVariable(loaded, name);
        if (!index || instance.mark == 0) return false;
        if (!IsFinite(value))
          return Misuse("SetVariable was given infinity or NaN, so the variable is as it was.");
        SetVariable(loaded, instance, *index, value, busyIn);
        if (graph.followers) ReportVariables(graph, loaded, object, instance);
        return true;
      });
}

STANCE_DETAIL_API bool ClearBuffered(const UntypedGraph& graph, void* object,
                                     const EventName* name) {
  return EditInstance(
      graph, object, [name](const LoadedGraph& loaded, Instance& instance, Call* busyIn) {
        Event only{};
        if ((name != nullptr && !MakeEvent(loaded, *name, {}, only)) || instance.mark == 0)
          return false;
        EventQueue queue{loaded, instance, busyIn != nullptr ? busyIn->events : nullptr};
        queue.ForEachBuffered([&](EventNumber event, BufferedEvent) {
          if (name == nullptr || event == only.number) queue.SetBuffered(event, std::nullopt);
        });
        return true;
      });
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
