#pragma once

// Carries out a game's call on an agent: now, when its hooks have returned, or later.

#include <memory>
#include <utility>

#include "stance/graph/detail/run/host.hpp"
#include "stance/graph/detail/run/tick.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

inline DispatchResult Give(const FoundAgent& found, const Order& order, bool hasWaited = false);

/// Whether that call has waited so often that it must be part of an endless loop.
inline bool IsEndless(WaitingWork& work, const WaitingWork::WaitingCall& waiting) {
  if (waiting.deepOn == nullptr) return false;
  WaitingWork::Deep& deep = work.deep[waiting.deepOn];
  --deep.count;
  if (deep.force == work.callsRun - 1) deep.force = kNone;
  if (waiting.order.kind == Order::Kind::Cancelled) return false;
  const bool isForce = waiting.order.kind >= Order::Kind::Force;
  return (isForce ? ++deep.forcesRun >= kMaxChainedChanges : ++deep.othersRun >= 1'000'000) &&
         !ChainTooLong();
}

/// The call stays in place, with no agent, so that what these ask for in turn joins its lists. A
/// chain of any length thus needs no more stack.
STANCE_DETAIL_NOINLINE inline void RunWaitingWork(Call& call) {
  WaitingWork& work = call.Work();
  call.Frame().agent = nullptr;
  call.instance = nullptr;
  call.crowd = nullptr;
  while (work.callsRun < work.calls.size()) {
    const WaitingWork::WaitingCall waiting = std::move(work.calls[work.callsRun++]);
    if (IsEndless(work, waiting) || waiting.order.kind == Order::Kind::Cancelled) continue;
    if (const auto found = FindToChange(*waiting.graph, waiting.agent))
      Give(*found, waiting.order, true);
  }
  work.calls.clear();
  work.deep.clear();
  work.callsRun = 0;
  if (call.role == Call::Role::Parking && call.Outer() == nullptr)
    return call.graph->parked.Add(std::exchange(work.callables, {}));
  call.role = Call::Role::Callables;
  while (work.callablesRun < work.callables.size()) {
    BoundCallable<void> callable = std::move(work.callables[work.callablesRun++]);
    call.Outer() != nullptr ? call.Outer()->Defer(std::move(callable)) : callable();
  }
  work.callables.clear();
  work.callablesRun = 0;
}

/// Ends every call that has run hooks. The game's agents may then be anywhere.
STANCE_DETAIL_ALWAYS_INLINE inline void EndCall(Call& call) {
  RunWhatWaits(call);
  if (call.extras != nullptr && call.role != Call::Role::Job) [[unlikely]]
    RunWaitingWork(call);
}

/// Runs `work` in a call on an agent that is free, once that has been taken over from any earlier
/// version.
template <class TWork>
void RunCall(const FoundAgent& found, Call::Role role, TWork work) {
  const UntypedGraph& variable = *found.variable;
  Call call{variable, *variable.loaded, found.agent, found.instance};
  call.role = role;
  if (found.IsStale())
    variable.earlier->takeOver(call, FindEarlierVersion(variable, *found.instance));
  if (!call.IsLost()) work(call);
  EndCall(call);
}

STANCE_DETAIL_NOINLINE inline DispatchResult MakeWait(WaitingWork& work, const FoundAgent& found,
                                                      const Order& order) {
  const auto copy = found.Latest().bindings.locator.copyHandle;
  std::shared_ptr<void> handle = copy != nullptr ? copy(found.agent) : nullptr;
  void* const agent = handle != nullptr ? handle.get() : found.agent;
  work.calls.push_back({order, work.Keep(*found.variable), agent, std::move(handle),
                        found.job == nullptr ? found.instance : nullptr});
  if (found.job != nullptr) return DispatchResult::Queued;
  WaitingWork::Deep& deep = work.deep[found.instance];
  ++deep.count;
  if (order.kind == Order::Kind::Force) deep.force = work.calls.size() - 1;
  if (order.kind != Order::Kind::Dispatch) return DispatchResult::Queued;
  for (Call* call = found.graph->InnermostCall(); call != nullptr; call = call->Outer())
    work.deep[call->Attended()].wasInChain = true;
  return DispatchResult::Queued;
}

/// What the outermost call has noted of the agent, because a chain of calls was too deep. Or null.
inline WaitingWork::Deep* FindDeepNote(const FoundAgent& found) {
  Call* const outermost = found.outermost;
  if (outermost == nullptr || !outermost->HasWork()) return nullptr;
  const auto deep = outermost->Work().deep.find(found.instance);
  return deep != outermost->Work().deep.end() ? &deep->second : nullptr;
}

/// Whether a chain that has had to wait is going on, and has come back to an agent that it passed.
/// That one still counts as busy for a `Dispatch`, or a ring of agents would never end.
inline bool WasInChain(const FoundAgent& found) {
  const WaitingWork::Deep* const deep = FindDeepNote(found);
  return deep != nullptr && deep->wasInChain && found.outermost->Work().callsRun != 0;
}

/// What waits for the agent because a chain of calls was too deep. Null if nothing does.
inline WaitingWork::Deep* FindDeep(const FoundAgent& found) {
  WaitingWork::Deep* const deep = FindDeepNote(found);
  return deep != nullptr && deep->count != 0 ? deep : nullptr;
}

/// The last force wins, so one that waits is dropped.
inline void CancelWaitingForce(const FoundAgent& found) {
  WaitingWork::Deep* const deep = FindDeep(found);
  if (deep == nullptr || deep->force == kNone) return;
  WaitingWork::WaitingCall& waiting =
      found.outermost->Work().calls[std::exchange(deep->force, kNone)];
  // An ECS may have moved another agent's instance to that address.
  if (waiting.graph->loaded->bindings.locator(waiting.agent) == found.instance)
    waiting.order.kind = Order::Kind::Cancelled;
}

/// A `Send`, or a `Buffer`. False if the instance is full, and `busyIn` is null.
inline bool PutEvent(const UntypedGraph& variable, const LoadedGraph& graph, void* agent,
                     Instance& instance, Call* busyIn, const Order& order) {
  if (!IsWanted(&variable, graph, agent, instance, order.event.number)) return true;
  if (order.kind != Order::Kind::Buffer) return Enqueue(graph, instance, busyIn, order.event);
  WaitingEvents{graph, instance}.Buffer(order.event,
                                        {instance.Clock() + ToStep(order.timeOut), false});
  return true;
}

inline DispatchResult GiveEvent(const FoundAgent& found, const Order& order, bool hasWaited) {
  if (found.busyIn == nullptr && !hasWaited && FindDeep(found) != nullptr)
    return MakeWait(found.outermost->Work(), found, order);
  ReportTicksAhead(*found.variable);
  if (found.instance->mark == 0) {
    ReportNotStarted(*found.variable, found.agent);
    return DispatchResult::Invalid;
  }
  const bool isNow =
      order.kind == Order::Kind::Dispatch && found.busyIn == nullptr && !WasInChain(found);
  if (!isNow && !found.IsStale() &&
      PutEvent(*found.variable, *found.graph, found.agent, *found.instance, found.busyIn, order))
    return DispatchResult::Queued;
  if (found.isLong) return MakeWait(found.outermost->Work(), found, order);

  DispatchResult result = DispatchResult::Invalid;
  RunCall(found, isNow ? Call::Role::Plain : Call::Role::Parking, [&](Call& call) {
    if (call.instance->mark == 0) return;
    if (!isNow) {
      PutEvent(*call.variable, *call.graph, found.agent, *call.instance, &call, order);
      result = DispatchResult::Queued;
      return;
    }
    call.DeferParked();
    Payload data = call.graph->BoundOf(order.event.number).dataType;
    data.data = order.event.size != 0 ? order.event.data.data() : nullptr;
    call.Frame().payload = &data;
    result = RunDispatch(call, order.event, false);
    RunWhatWaits(call);
    call.Frame().payload = nullptr;
  });
  return result;
}

/// It gives `Invalid` if it came to nothing.
inline DispatchResult Give(const FoundAgent& found, const Order& order, bool hasWaited) {
  const bool isStart = order.kind == Order::Kind::Start;
  if (isStart && (found.job != nullptr || found.busyIn != nullptr))
    return CantWait(found.job != nullptr), DispatchResult::Invalid;
  if (found.job != nullptr) return MakeWait(*found.job->later, found, order);
  if (order.kind < Order::Kind::Force) return GiveEvent(found, order, hasWaited);
  if (!hasWaited) CancelWaitingForce(found);
  if (found.busyIn != nullptr) return found.busyIn->Postpone(order.target), DispatchResult::Queued;
  if (isStart ? found.isDeep : found.isLong) return MakeWait(found.outermost->Work(), found, order);
  RunCall(found, Call::Role::Plain, [&](Call& call) {
    if (!isStart) return RunRequest(call, order.target);
    Change change = Change::Start(call, *Resolve(*call.graph, *call.instance, order.target).state);
    change.Make();
    RunInstantStates(call, change);
  });
  return DispatchResult::Fired;
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
