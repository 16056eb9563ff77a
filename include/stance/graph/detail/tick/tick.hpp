#pragma once

// One agent's tick, and a dispatch: which passes they make, and at which moments.

#include <algorithm>
#include <utility>

#include "stance/graph/detail/tick/pass.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// The passes of a tick that began at `start`, and whose end the clock shows.
class Tick {
 public:
  STANCE_DETAIL_INLINE Tick(Call& call, Duration start)
      : call_{call}, graph_{*call.graph}, passes_{call}, done_{start} {}

  /// All of a tick that isn't quiet, or whose states have no plan.
  STANCE_DETAIL_INLINE void RunWhole() {
    passes_.stayed = {};
    Stay();
    if (graph_.hasCounts) SampleCounts(kNoEvent);
    const Pass first{.wait = NextWait()};
    if (call_.IsEnded()) return;
    if (call_.events != nullptr && call_.events->dueBytes != 0) {
      RunTurns(first);
    } else {
      RunAtWait(first);
    }
    RunWaitPasses();
  }

  /// The rest of a quiet tick, whose steps have come to that end.
  STANCE_DETAIL_INLINE void RunRest(const StateSet& set, const Step& end, std::uint32_t kept) {
    if (end.kind == Step::Kind::WaitIsDue || call_.recording != nullptr) {
      const Pass first{.wait = NextWait()};
      if (!call_.IsEnded()) RunAtWait(first);
    } else {
      passes_.RunRest(set, end, kept);
    }
    RunWaitPasses();
  }

  /// Handles one event now. Unless it is the oldest in the queue, those are left alone.
  DispatchResult Dispatch(const Event& event, bool isOldest) {
    TickEvents& events = *call_.events;
    events.turn = event.number;
    events.turnIsQueued = isOldest;
    events.turnWasHeard = event.isHeard;
    if (isOldest) events.dueBytes = call_.instance->sentBytes;
    if (event.number < graph_.namedEventCount) events.data.Put(event);
    if (graph_.hasCounts) SampleCounts(event.number);
    passes_.Run({Pass::Kind::Event});
    if (events.turnIsQueued) {
      DropTurn(true);
    } else if (events.result != DispatchResult::Fired) {
      ReportDropped(call_, event.number, WhyUnused(events.result != DispatchResult::NoRule));
    }
    return events.result;
  }

 private:
  /// The hook and then the actions of each state that hasn't stayed in this tick.
  STANCE_DETAIL_NOINLINE void Stay() {
    ActiveStates states;
    states.Read(graph_, *call_.instance);
    if (states.Set() == nullptr || states.Set()->hasStays) {
      graph_.ForEachState(states.All(), [this](const ProgramState& state) {
        if (state.depth <= passes_.stayed[state.lane]) return;
        call_.SetContextFor(state);
        if (state.bound->onStay && !call_.IsEnded()) call_.Run(state.bound->onStay);
        for (const Invocation& action : state.onStay.Of(graph_.invocations)) {
          if (!call_.IsEnded()) RunAction(call_, action);
        }
      });
    }
    passes_.stayed.fill(kMaxDepth);
  }

  /// Tries the terms before each `for`, whether or not its rule will be reached.
  ///
  /// An event that is handled at once is never waiting as a tick samples `!Hit for 4s`. So a
  /// dispatch passes its event, which may break the counts that it stands before, and begins none.
  STANCE_DETAIL_NOINLINE void SampleCounts(EventNumber dispatched) {
    ActiveStates states;
    states.Read(graph_, *call_.instance);
    states.ForEachWait(graph_, [&](const Wait& wait) {
      if (wait.kind != Wait::Kind::For || call_.IsEnded()) return;
      if (dispatched == kNoEvent) {
        Sample(call_, states.All(), wait);
      } else if (StandsBefore(dispatched, wait) && !SampleHolds(call_, wait)) {
        NoteSample(call_, wait, false);
      }
    });
  }

  [[nodiscard]] STANCE_DETAIL_NOINLINE bool StandsBefore(EventNumber event,
                                                         const Wait& wait) const {
    const std::uint32_t first = graph_.rules[wait.rule].ops.first;
    return std::ranges::any_of(
        Range{first, wait.sampled.End() - first}.Of(graph_.ops),
        [event](const Op& op) { return op.kind == Op::Kind::Event && op.index == event; });
  }

  // ---- Waits

  /// The first wait that ends inside the tick and has had no pass. Empty if there is none.
  STANCE_DETAIL_INLINE WaitEnd NextWait() {
    return graph_.waits.empty() || call_.IsEnded() ? WaitEnd{} : FindNextWait();
  }

  STANCE_DETAIL_NOINLINE WaitEnd FindNextWait() {
    WaitEnd next;
    ActiveStates states;
    states.Read(graph_, *call_.instance);
    states.ForEachWait(graph_, [&](const Wait& wait) STANCE_DETAIL_INLINE {
      const auto clock = static_cast<std::uint64_t>(call_.instance->Clock());
      if (clock < wait.ending.In(call_.instance)) return;
      if (wait.isInverted || wait.fired.IsSet(call_.instance)) return;
      if (!IsTried(graph_, states.All(), *wait.section)) return;
      const Period period = FindPeriod(call_, wait);
      if (period.end > call_.instance->Clock()) return;
      // A wait of no length would let a loop of states run for ever at one moment.
      const bool takesTime = period.end > period.start || wait.kind == Wait::Kind::For;
      const WaitEnd end{period.end, wait.order};
      if (takesTime && end > done_ && end < next) next = end;
    });
    return next;
  }

  STANCE_DETAIL_INLINE const Rule* RunAtWait(const Pass& pass) {
    const Rule* const fired = passes_.Run(pass);
    // Waits that end at the same moment share a pass, unless it ends before their rules.
    if (pass.wait.order != kNone) {
      done_ = {pass.wait.moment,
               fired != nullptr ? (std::max<std::uint64_t>)(fired->order, pass.wait.order) : kNone};
    }
    return fired;
  }

  /// One for each wait that has ended inside the tick, after the first pass's.
  STANCE_DETAIL_INLINE void RunWaitPasses() {
    for (int count = 0; count < kMaxWaitPasses; ++count) {
      const WaitEnd wait = NextWait();
      if (wait.order == kNone) return;
      RunWaitPass(wait);
    }
  }

  /// The states that have been entered since the tick began stay first, for no time.
  STANCE_DETAIL_NOINLINE void RunWaitPass(WaitEnd wait) {
    if (call_.events != nullptr) DropExpired(call_, done_.moment);
    {
      const AtMoment atMoment{call_, wait.moment};
      const float dt = std::exchange(call_.Frame().dt, 0.0f);
      Stay();
      call_.Frame().dt = dt;
    }
    if (call_.events != nullptr) ForgetActs();
    RunAtWait({Pass::Kind::Wait, wait});
  }

  // ---- The turns of sent events

  /// The first pass, and one for each further event.
  STANCE_DETAIL_NOINLINE void RunTurns(const Pass& first) {
    BeginTurn();
    const Rule* const fired = RunAtWait(first);
    // If that pass changed the state without using the event, it gets another turn.
    if (fired == nullptr || call_.IsEnded()) {
      EndTurn();
    } else if (!call_.events->turnIsQueued && graph_.LaneCount() != 1) {
      RepeatTurnInRegions(first.wait.moment);
    }
    while (!call_.IsEnded() && BeginTurn()) {
      passes_.Run({Pass::Kind::Event, {first.wait.moment}});
      EndTurn();
    }
  }

  /// Gives the turn to the oldest event that a rule names, and drops those before it. False if
  /// there is none.
  STANCE_DETAIL_NOINLINE bool BeginTurn() {
    TickEvents& events = *call_.events;
    if (!events.turnIsQueued) ForgetActs();
    while (events.dueBytes != 0 && call_.instance->sentBytes != 0) {
      const EventQueue queue{call_};
      events.turn = queue.NumberAt(0);
      events.turnIsQueued = true;
      events.turnWasHeard = queue.IsHeardAt(0);
      if (!IsNamed(graph_, *call_.instance, events.turn)) {
        DropTurn(false);
        continue;
      }
      if (graph_.events[events.turn].dataBytes != 0) events.data.Put(queue.At(0));
      return true;
    }
    return false;
  }

  /// If a force has ended the tick, the event keeps for the next, unless a rule has acted on it.
  void EndTurn() {
    const TickEvents& events = *call_.events;
    if (events.turnIsQueued && (!call_.IsEnded() || events.hasActedOnTurn)) DropTurn(true);
  }

  STANCE_DETAIL_NOINLINE void DropTurn(bool wasNamed) {
    const TickEvents& events = *call_.events;
    if (!events.hasActedOnTurn) ReportDropped(call_, events.turn, WhyUnused(wasNamed));
    EventQueue{call_}.Erase(0);
    ForgetActs();
  }

  /// For before the next event's turn, or the next wait's pass.
  void ForgetActs() {
    call_.events->acted.Clear();
    call_.events->hasActedOnTurn = false;
    call_.events->turnRoll = 0;
  }

  /// For after the first pass, if one region has used the event whose turn it was. Any that changed
  /// without it haven't seen it yet, and get a turn of their own.
  STANCE_DETAIL_NOINLINE void RepeatTurnInRegions(Duration moment) {
    TickEvents& events = *call_.events;
    const EventNumber event = events.passTurn;
    const auto isUsedAround = [&](StateIndex region) {
      return std::ranges::any_of(events.uses, [&](TickEvents::Use use) {
        return use.event == event && graph_.states[use.region].Overlaps(graph_.states[region]);
      });
    };
    if (events.changedInTurn.Has(0) || !isUsedAround(0)) return;
    if (graph_.stateEvents[event]) return;  // It was about the states before.
    ShortList<StateIndex> missed;
    for (const StateIndex region : events.changedInTurn) {
      if (!isUsedAround(region)) missed.Add(region);
    }
    if (missed.empty()) return;
    events.turn = event;
    passes_.Run({Pass::Kind::Event, {moment}}, &missed);
    events.turn = kNoEvent;
  }

  static const char* WhyUnused(bool wasNamed) {
    return wasNamed ? "no rule that names it fired" : "no active rule names it";
  }

  Call& call_;
  const LoadedGraph& graph_;
  Passes passes_;
  WaitEnd done_;  ///< The waits up to this have had their passes.
};

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
