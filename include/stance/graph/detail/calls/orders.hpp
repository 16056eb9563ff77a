#pragma once

// Carries out a game's call on an agent: now, when its hooks have returned, or later.

#include <memory>
#include <utility>

#include "stance/graph/detail/calls/host.hpp"
#include "stance/graph/detail/calls/pending.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

inline DispatchResult CarryOut(const FoundAgent& found, const Order& order, bool hasWaited = false);

/// Whether that call has waited so often that it must be part of an endless loop.
inline bool IsEndless(DeferredWork& work, const DeferredWork::QueuedOrder& queued) {
  if (queued.deepOn == nullptr) return false;
  DeferredWork::Deep& deep = work.DeepOf(queued.deepOn);
  --deep.count;
  if (deep.force == work.ordersRun - 1) deep.force = kNone;
  if (queued.order.kind == Order::Kind::Cancelled) return false;
  const bool isForce = queued.order.kind >= Order::Kind::Force;
  return (isForce ? ++deep.forcesRun >= kMaxChainedChanges : ++deep.othersRun >= 1'000'000) &&
         !ChainTooLong();
}

/// The call stays in place, with no agent, so that what these ask for in turn joins its lists. A
/// chain of any length thus needs no more stack.
STANCE_DETAIL_NOINLINE inline void RunDeferredWork(Call& call) {
  DeferredWork& work = call.Work();
  call.Frame().agent = nullptr;
  call.instance = nullptr;
  call.crowd = nullptr;
  while (work.ordersRun < work.orders.size()) {
    const DeferredWork::QueuedOrder queued = std::move(work.orders[work.ordersRun++]);
    if (IsEndless(work, queued) || queued.order.kind == Order::Kind::Cancelled) continue;
    if (const auto found = FindToChange(*queued.graph, queued.agent))
      CarryOut(*found, queued.order, true);
  }
  work.orders.clear();
  work.ForgetDeep();
  work.ordersRun = 0;
  if (call.role == Call::Role::Parking && call.Outer() == nullptr)
    return call.graph->parked.Add(std::exchange(work.callables, {}));
  call.role = Call::Role::Callables;
  while (work.callablesRun < work.callables.size()) {
    BoundCallable<void> callable = std::move(work.callables[work.callablesRun++]);
    if (call.Outer() != nullptr) {
      call.Outer()->Defer(std::move(callable));
    } else {
      callable();
    }
  }
  work.callables.clear();
  work.callablesRun = 0;
}

/// Ends every call that has run hooks. The game's agents may then be anywhere.
STANCE_DETAIL_ALWAYS_INLINE inline void EndCall(Call& call) {
  RunPending(call);
  if (call.extras != nullptr && call.role != Call::Role::Job) [[unlikely]]
    RunDeferredWork(call);
}

/// Runs `work` in a call on an agent that is free, once that has been taken over from any earlier
/// version.
template <class TWork>
void RunCall(const FoundAgent& found, Call::Role role, TWork work) {
  const UntypedGraph& holder = *found.holder;
  Call call{holder, *holder.loaded, found.agent, found.instance};
  call.role = role;
  if (found.IsStale()) holder.earlier->takeOver(call, FindEarlierVersion(holder, *found.instance));
  if (!call.IsLost()) work(call);
  EndCall(call);
}

STANCE_DETAIL_NOINLINE inline DispatchResult QueueOrder(DeferredWork& work, const FoundAgent& found,
                                                        const Order& order) {
  const auto copy = found.Latest().bindings.locator.copyHandle;
  std::shared_ptr<void> handle = copy != nullptr ? copy(found.agent) : nullptr;
  void* const agent = handle != nullptr ? handle.get() : found.agent;
  work.orders.push_back({order, work.Keep(*found.holder), agent, std::move(handle),
                         found.job == nullptr ? found.instance : nullptr});
  if (found.job != nullptr) return DispatchResult::Queued;
  DeferredWork::Deep& deep = work.DeepOf(found.instance);
  ++deep.count;
  if (order.kind == Order::Kind::Force) deep.force = work.orders.size() - 1;
  if (order.kind != Order::Kind::Dispatch) return DispatchResult::Queued;
  for (Call* call = found.graph->InnermostCall(); call != nullptr; call = call->Outer())
    work.DeepOf(call->Attended()).wasInChain = true;
  return DispatchResult::Queued;
}

/// What the outermost call has noted of the agent, because a chain of calls was too deep. Or null.
inline DeferredWork::Deep* FindDeepNote(const FoundAgent& found) {
  Call* const outermost = found.outermost;
  if (outermost == nullptr || !outermost->HasWork()) return nullptr;
  DeferredWork& work = outermost->Work();
  return work.deepIndices.Has(KeyMap::WordOf(found.instance)) ? &work.DeepOf(found.instance)
                                                              : nullptr;
}

/// Whether a chain that has had to wait is going on, and has come back to an agent that it passed.
/// That one still counts as busy for a `Dispatch`, or a ring of agents would never end.
inline bool WasInChain(const FoundAgent& found) {
  const DeferredWork::Deep* const deep = FindDeepNote(found);
  return deep != nullptr && deep->wasInChain && found.outermost->Work().ordersRun != 0;
}

/// What waits for the agent because a chain of calls was too deep. Null if nothing does.
inline DeferredWork::Deep* FindDeep(const FoundAgent& found) {
  DeferredWork::Deep* const deep = FindDeepNote(found);
  return deep != nullptr && deep->count != 0 ? deep : nullptr;
}

/// The last force wins, so one that waits is dropped.
inline void CancelQueuedForce(const FoundAgent& found) {
  DeferredWork::Deep* const deep = FindDeep(found);
  if (deep == nullptr || deep->force == kNone) return;
  DeferredWork::QueuedOrder& queued =
      found.outermost->Work().orders[std::exchange(deep->force, kNone)];
  // An ECS may have moved another agent's instance to that address.
  if (queued.graph->loaded->bindings.locator(queued.agent) == found.instance)
    queued.order.kind = Order::Kind::Cancelled;
}

/// A `Send`, or a `Buffer`. False if the instance is full, and `busyIn` is null.
STANCE_DETAIL_INLINE inline bool PutEvent(const UntypedGraph& holder, const LoadedGraph& graph,
                                          void* agent, Instance& instance, Call* busyIn,
                                          const Order& order) {
  if (!IsWanted(holder, graph, agent, instance, order.event.number)) return true;
  if (order.kind != Order::Kind::Buffer) return Enqueue(graph, instance, busyIn, order.event);
  EventQueue{graph, instance}.Buffer(order.event,
                                     {instance.Clock() + ToStep(order.timeOut), false});
  const std::uint32_t roll = graph.events[order.event.number].rollSlot;
  if (roll != kNone) graph.slots[roll].Set(&instance, 0);
  return true;
}

inline DispatchResult CarryOutEvent(const FoundAgent& found, const Order& order, bool hasWaited) {
  if (found.busyIn == nullptr && !hasWaited && FindDeep(found) != nullptr)
    return QueueOrder(found.outermost->Work(), found, order);
  ReportTicksAhead(*found.holder);
  if (found.instance->mark == 0) {
    ReportNotStarted(*found.holder, found.agent);
    return DispatchResult::Invalid;
  }
  const bool isNow =
      order.kind == Order::Kind::Dispatch && found.busyIn == nullptr && !WasInChain(found);
  const bool isPut =
      !isNow && !found.IsStale() &&
      PutEvent(*found.holder, *found.graph, found.agent, *found.instance, found.busyIn, order);
  if (!isPut && found.isLong) return QueueOrder(found.outermost->Work(), found, order);
  if (found.holder->followers) [[unlikely]] {
    const char* const how = order.kind == Order::Kind::Buffer ? "is buffered" : "is sent";
    ReportEvent(*found.holder, found.agent, found.Latest().NameOf(order.event.number),
                isNow ? "is dispatched" : how);
  }
  if (isPut) return DispatchResult::Queued;

  DispatchResult result = DispatchResult::Invalid;
  RunCall(found, isNow ? Call::Role::Plain : Call::Role::Parking, [&](Call& call) {
    if (call.instance->mark == 0) return;
    if (!isNow) {
      PutEvent(*call.holder, *call.graph, found.agent, *call.instance, &call, order);
      result = DispatchResult::Queued;
      return;
    }
    call.DeferParked();
    Payload data = call.graph->BoundOf(order.event.number).dataType;
    data.data = order.event.size != 0 ? order.event.data.data() : nullptr;
    call.Frame().payload = &data;
    result = RunDispatch(call, order.event, false);
    RunPending(call);
    call.Frame().payload = nullptr;
  });
  return result;
}

/// It gives `Invalid` if it came to nothing.
inline DispatchResult CarryOut(const FoundAgent& found, const Order& order, bool hasWaited) {
  const bool isStart = order.kind == Order::Kind::Start;
  if (isStart && (found.job != nullptr || found.busyIn != nullptr)) {
    RefuseCall(found.job != nullptr);
    return DispatchResult::Invalid;
  }
  if (!isStart &&
      !(RequireNoRestore(found.Latest().InnermostCall()) && RequireNoRestore(found.busyIn)))
    return DispatchResult::Invalid;
  if (found.job != nullptr) return QueueOrder(*found.job->later, found, order);
  if (order.kind < Order::Kind::Force) return CarryOutEvent(found, order, hasWaited);
  if (!hasWaited) CancelQueuedForce(found);
  if (found.busyIn != nullptr) {
    found.busyIn->Postpone(order.target);
    return DispatchResult::Queued;
  }
  if (isStart ? found.isDeep : found.isLong)
    return QueueOrder(found.outermost->Work(), found, order);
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
