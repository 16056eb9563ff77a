#pragma once

// What code asks of an agent, apart from a tick.

#include <iterator>
#include <vector>

#include "stance/graph/detail/run/orders.hpp"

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
  Change change{call, target};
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
  if (verb == GraphVerb::Force)
    return Give(*found, {.target = *named, .kind = Order::Kind::Force}), ChangeResult::Allowed;
  if (found->job != nullptr) return CantWait(true), ChangeResult::Invalid;
  if (found->IsFree()) {
    ChangeResult result = ChangeResult::Invalid;
    RunCall(*found, Call::Role::Plain,
            [&](Call& call) { result = RequestInCall(call, verb, *named); });
    return result;
  }
  if (verb != GraphVerb::Check && found->busyIn != nullptr) {
    const LoadedGraph& loaded = *found->graph;
    const ProgramState& next = loaded.states[Resolve(loaded, *found->instance, *named).state->leaf];
    Change::Report(*found->busyIn, loaded.Current(*found->instance), next, {ChangeResult::Busy},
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
  const GuardAnswer answer = AskForGame(call, Change{call, {target}}, true);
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
  return target &&
         Give(*found, {.target = *target, .kind = Order::Kind::Start}) != DispatchResult::Invalid;
}

STANCE_DETAIL_API bool Stop(const UntypedGraph& graph, void* object) {
  const auto found = FindToChange(graph, object);
  return found && Give(*found, {.kind = Order::Kind::Force}) != DispatchResult::Invalid;
}

inline DispatchResult GiveNamedEvent(const UntypedGraph& graph, void* object, Order::Kind kind,
                                     const EventName& name, const Payload& data,
                                     float timeOut = 0) {
  const auto found = FindToChange(graph, object);
  const std::optional<Event> event = found ? MakeEvent(found->Latest(), name, data) : std::nullopt;
  if (!event || !RequireTime(timeOut)) return DispatchResult::Invalid;
  return Give(*found, {*event, {}, timeOut, kind});
}

STANCE_DETAIL_API bool Send(const UntypedGraph& graph, void* object, const EventName& name,
                            const Payload& data) {
  return GiveNamedEvent(graph, object, Order::Kind::Send, name, data) != DispatchResult::Invalid;
}

STANCE_DETAIL_API bool Buffer(const UntypedGraph& graph, void* object, const EventName& name,
                              const Payload& data, float timeOut) {
  return GiveNamedEvent(graph, object, Order::Kind::Buffer, name, data, timeOut) !=
         DispatchResult::Invalid;
}

STANCE_DETAIL_API DispatchResult Dispatch(const UntypedGraph& graph, void* object,
                                          const EventName& name, const Payload& data) {
  return GiveNamedEvent(graph, object, Order::Kind::Dispatch, name, data);
}

/// For what runs no hook, and so never waits. `edit` takes the graph, the instance and any call in
/// which it is busy, and returns whether it succeeded.
template <class TEdit>
bool EditInstance(const UntypedGraph& graph, void* object, TEdit edit) {
  const auto found = FindToChange(graph, object);
  if (!found || found->job != nullptr) return found && CantWait(true);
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
        return SetVariable(loaded, instance, *index, value, busyIn), true;
      });
}

STANCE_DETAIL_API bool ClearBuffered(const UntypedGraph& graph, void* object,
                                     const EventName* name) {
  return EditInstance(
      graph, object, [name](const LoadedGraph& loaded, Instance& instance, Call* busyIn) {
        const std::optional<Event> only =
            name != nullptr ? MakeEvent(loaded, *name, {}) : std::nullopt;
        if (instance.mark == 0 || (name != nullptr && !only)) return false;
        WaitingEvents waiting{loaded, instance, busyIn != nullptr ? busyIn->events : nullptr};
        waiting.ForEachBuffered([&](EventNumber event, BufferedEvent) {
          if (!only || event == only->number) waiting.SetBuffered(event, std::nullopt);
        });
        return true;
      });
}

// ---- A game's `Deferred`

/// Holds one for a job or for its run, as long as it lives. It is false, after misuse, if another
/// has it.
class InUse {
 public:
  /// `work` may be null.
  explicit InUse(WaitingWork* work)
      : work_{work}, isOwn_{work == nullptr || !work->isInUse.exchange(true)} {
    if (!isOwn_)
      Misuse(
          "A Deferred is in use by a job, or is running, so the call was ignored. Give each job "
          "its own, and run them once all have ended.");
  }
  InUse(const InUse&) = delete;
  InUse& operator=(const InUse&) = delete;
  ~InUse() {
    if (work_ != nullptr && isOwn_) work_->isInUse = false;
  }
  explicit operator bool() const { return isOwn_; }

 private:
  WaitingWork* work_;
  bool isOwn_;
};

STANCE_DETAIL_API std::shared_ptr<WaitingWork> MakeWaitingWork() {
  return std::make_shared<WaitingWork>();
}

STANCE_DETAIL_API bool IsEmpty(const WaitingWork& work) {
  return work.callsRun == work.calls.size() && work.callablesRun == work.callables.size();
}

STANCE_DETAIL_API void MoveWaitingWork(WaitingWork& from, WaitingWork& to) {
  const auto move = [](auto& items, std::size_t& run, auto& onto) {
    std::move(items.begin() + static_cast<std::ptrdiff_t>(std::exchange(run, 0)), items.end(),
              std::back_inserter(onto));
    items.clear();
  };
  for (WaitingWork::WaitingCall& waiting : from.calls)
    waiting.deepOn = nullptr;  // Only after a throw.
  move(from.calls, from.callsRun, to.calls);
  move(from.callables, from.callablesRun, to.callables);
  from.deep.clear();
  from.graph = nullptr;
}

STANCE_DETAIL_API void RunLater(WaitingWork& work) {
  const InUse inUse{&work};
  if (!inUse) return;
  const std::shared_ptr<const UntypedGraph> variable = work.graph;
  {
    Call call{*variable, *variable->loaded, nullptr, nullptr};
    call.later = &work;
    RunWaitingWork(call);
  }
  work.graph = nullptr;
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
