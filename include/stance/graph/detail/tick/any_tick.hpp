#pragma once

// Begins the tick of any running agent, whatever events it has, and a dispatch.

#include <algorithm>
#include <memory>

#include "stance/graph/detail/tick/quiet_tick.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Gives a call its events, for as long as it lives.
class WithEvents : public TickEvents {
 public:
  STANCE_DETAIL_INLINE explicit WithEvents(Call& call) : call_{call} { call.events = this; }
  STANCE_DETAIL_INLINE ~WithEvents() { call_.events = nullptr; }

 private:
  Call& call_;
};

/// The agent's states, once any that a throw has left out are entered. Null if they have no plan.
STANCE_DETAIL_INLINE inline const StateSet* CompleteStates(Call& call) {
  const LoadedGraph& graph = *call.graph;
  const StateSet& set = graph.plan.sets[graph.plan.NumberOf(graph, *call.instance)];
  if (set.IsPlanned() && call.instance->heading == 0) return &set;
  EnterMissingStates(call);
  return nullptr;
}

/// `set` may be null. A press that no active rule names leaves the tick quiet.
STANCE_DETAIL_NOINLINE inline void RunTickWithEvents(Call& call, const StateSet* set,
                                                     Duration length) {
  WithEvents events{call};
  events.dueBytes = call.instance->sentBytes;
  bool isQuiet = set != nullptr && events.dueBytes == 0;
  EventQueue{call}.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
    events.pressed[event] = true;
    events.pressBits |= BitOf(event);
    events.firstPressEnd = (std::min)(events.firstPressEnd, press.end);
    isQuiet = isQuiet && !set->namedEvents[event];
  });
  if (isQuiet) {
    QuietTick{call, set, length}.RunAny(set->firstStep);
  } else {
    RunPassesOnly(call, length);
  }
  if (!call.IsEnded()) DropExpired(call, call.instance->Clock());
}

/// The call's frame has `dt`, which is `length` on the clock.
STANCE_DETAIL_INLINE inline void RunTickOfRunning(Call& call, Duration length) {
  Instance& instance = *call.instance;
  if (instance.Clock() > kLatestClock) TurnClockBack(*call.graph, instance);
  instance.SetClock(instance.Clock() + length);
  const std::unique_ptr<TickRecording> recording = TickRecording::Begin(call);
  const StateSet* const set = CompleteStates(call);
  if (call.instance->HasEvents()) {
    RunTickWithEvents(call, set, length);
  } else if (set != nullptr) {
    QuietTick{call, set, length}.RunAny(set->firstStep);
  } else {
    RunPassesOnly(call, length);
  }
  if (recording != nullptr) recording->Finish();
}

/// `isOldest` says that the event is the oldest in the instance's queue.
STANCE_DETAIL_NOINLINE inline DispatchResult RunDispatch(Call& call, const Event& event,
                                                         bool isOldest) {
  const auto recording = TickRecording::Begin(call, event.number);
  CompleteStates(call);
  WithEvents events{call};
  const DispatchResult result = Tick{call, call.instance->Clock()}.Dispatch(event, isOldest);
  if (recording != nullptr) recording->Finish();
  return result;
}

/// For after a change that code has made.
STANCE_DETAIL_NOINLINE inline void RunInstantStates(Call& call, const Change& change) {
  if (!call.graph->hasInstant) return;
  Passes passes{call};
  passes.NoteEntries(change, kEndOfTick);
  passes.RunInstantStates();
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
