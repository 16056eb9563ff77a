#pragma once

// One agent's tick, and a dispatch: which passes they make, and at which moments.

#include <algorithm>
#include <memory>

#include "stance/graph/detail/tick/instance_checks.hpp"
#include "stance/graph/detail/tick/pass.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// The passes of a tick that began at `start`, and whose end the clock shows.
class Tick {
 public:
  Tick(Call& call, Duration start)
      : call_{call}, graph_{*call.graph}, passes_{call}, done_{start} {}

  void RunWhole() {
    EventQueue queue{call_};
    passes_.events.dueBytes = call_.instance->sentBytes;
    queue.ForEachBuffered(
        [this](EventNumber event, BufferedEvent) { passes_.events.pressed[event] = true; });
    passes_.stayed = {};
    Stay();
    RunAfterStays();
    if (!call_.IsEnded()) DropExpired(call_.instance->Clock());
  }

  void RunAfterStays() {
    if (!call_.IsEnded() && graph_.hasCounts) SampleCounts();
    RunPasses({.wait = NextWait()});
  }

  /// From the first pass on.
  STANCE_DETAIL_INLINE void RunPasses(const Pass& first) {
    if (call_.IsEnded()) return;
    passes_.events.dueBytes != 0 ? RunTurns(first) : static_cast<void>(RunAtWait(first));
    if (!graph_.waits.empty()) RunWaitPasses();
  }

  /// Handles one event now. Unless it is the oldest that waits, those are left alone.
  DispatchResult Dispatch(const Event& given, bool isOldest) {
    TickEvents& events = passes_.events;
    const EventNumber event = events.turn = given.number;
    events.turnIsQueued = isOldest;
    events.turnWasHeard = given.isHeard;
    if (isOldest) events.dueBytes = call_.instance->sentBytes;
    if (event < graph_.namedEventCount) events.data.Put(given);
    BreakCounts(event);
    passes_.Run({Pass::Kind::Event});
    if (passes_.result != DispatchResult::Fired && !events.turnIsQueued) {
      ReportDropped(call_, event, WhyUnused(passes_.result != DispatchResult::NoRule));
    }
    if (events.turnIsQueued) DropTurn();
    return passes_.result;
  }

  /// The first wait that ends inside the tick and has had no pass. Empty if there is none.
  WaitEnd NextWait() {
    WaitEnd next;
    if (call_.IsEnded()) return next;
    ForEachWait([&](const Wait& wait, const Rule& rule, bool isActive) {
      if (!isActive || wait.isInverted) return;
      if (rule.firedSlot != kNone && graph_.slots[rule.firedSlot].Get(call_.instance) != 0) return;
      const Period period = PeriodOf(call_, wait);
      const WaitEnd end{period.end, rule.order};
      // A wait of no length would let a loop of states run for ever at one moment.
      const bool takesTime = period.end > period.start || wait.kind == Wait::Kind::For;
      if (takesTime && end > done_ && end < next && period.end <= call_.instance->Clock())
        next = end;
    });
    return next;
  }

 private:
  /// The first pass, and one for each further event.
  STANCE_DETAIL_NOINLINE void RunTurns(const Pass& first) {
    BeginTurn();
    const Rule* const fired = RunAtWait(first);
    // If that pass changed the state without using the event, it gets another turn.
    if (fired == nullptr || call_.IsEnded()) {
      EndTurn();
    } else if (!passes_.events.turnIsQueued) {
      passes_.RepeatTurnInRegions(first.wait.moment);
    }
    while (!call_.IsEnded() && BeginTurn()) {
      passes_.Run({Pass::Kind::Event, {first.wait.moment}});
      EndTurn();
    }
  }

  STANCE_DETAIL_NOINLINE void RunWaitPasses() {
    for (int count = 0; count < kMaxWaitPasses && !call_.IsEnded(); ++count) {
      const WaitEnd wait = NextWait();
      if (wait == WaitEnd{}) return;
      DropExpired(done_.moment);
      call_.Frame().moment = wait.moment;
      const float dt = std::exchange(call_.Frame().dt, 0.0f);
      Stay();
      call_.Frame().dt = dt;
      passes_.uses.ForgetActs();
      RunAtWait({Pass::Kind::Wait, wait});
    }
  }

  /// The hook and then the actions of each state that hasn't stayed in this tick.
  void Stay() {
    graph_.ForEachState(call_.Active(), [this](const ProgramState& state) {
      if (state.depth <= passes_.stayed[state.lane]) return;
      call_.SetContextFor(state);
      const Hook& hook = state.bound->onStay;
      if (hook && !call_.IsEnded()) call_.Run(hook);
      for (const Invocation& action : state.onStay.Of(graph_.invocations)) {
        if (!call_.IsEnded()) RunInvocation(call_, action);
      }
    });
    passes_.stayed.fill(kMaxDepth);
  }

  /// Calls `visit` with each wait of `[AnyState]` and of the active states, its rule, and whether
  /// that is active. The context is set for the rule.
  template <class TVisit>
  void ForEachWait(TVisit visit) {
    const auto visitSection = [&](const ProgramState& section) {
      for (const Wait& wait : section.waits.Of(graph_.waits)) {
        call_.SetContextFor(section);
        visit(wait, graph_.rules[wait.rule], section.depth != 0 || !call_.Current().isInFinal);
      }
    };
    if (graph_.waits.empty() || !graph_.Runs(*call_.instance)) return;
    visitSection(graph_.states[0]);
    graph_.ForEachState(call_.Active(), visitSection);
  }

  /// The part before each `for`, whether or not its rule will be reached.
  void SampleCounts() {
    ForEachWait([this](const Wait& wait, const Rule& rule, bool isActive) {
      if (wait.kind != Wait::Kind::For || call_.IsEnded()) return;
      const bool holds =
          isActive && passes_.conditions.AllHold(rule, wait.sampled.first, wait.sampled.End());
      if (!call_.IsEnded()) NoteSample(call_, wait, holds);
    });
  }

  /// An event that is handled at once is never waiting as a tick samples `!Hit for 4s`, so it is
  /// sampled now.
  void BreakCounts(EventNumber event) {
    const auto isEvent = [event](const Op& op) {
      return op.kind == Op::Kind::Event && op.index == event;
    };
    if (!graph_.hasCounts) return;
    ForEachWait([&](const Wait& wait, const Rule& rule, bool /*isActive*/) {
      const Range before{rule.ops.first, wait.sampled.End() - rule.ops.first};
      if (wait.kind != Wait::Kind::For || call_.IsEnded() ||
          std::ranges::none_of(before.Of(graph_.ops), isEvent))
        return;
      if (!passes_.conditions.AllHold(rule, wait.sampled.first, wait.sampled.End()))
        NoteSample(call_, wait, false);
    });
  }

  STANCE_DETAIL_INLINE const Rule* RunAtWait(const Pass& pass) {
    const Rule* const fired =
        pass.holds != nullptr ? passes_.RunFromScreen(pass) : passes_.Run(pass);
    // Waits that end at the same moment share a pass, unless it ends before their rules.
    if (pass.wait != WaitEnd{}) {
      done_ = {pass.wait.moment,
               fired != nullptr ? (std::max)(fired->order, pass.wait.order) : kNone};
    }
    return fired;
  }

  /// Gives the turn to the oldest event that a rule names, and drops those before it. False if
  /// there is none.
  bool BeginTurn() {
    TickEvents& events = passes_.events;
    if (!events.turnIsQueued) passes_.uses.ForgetActs();
    while (events.dueBytes != 0 && call_.instance->sentBytes != 0) {
      const EventQueue queue{call_};
      events.turn = queue.NumberAt(0);
      events.turnIsQueued = true;
      events.turnWasHeard = queue.IsHeardAt(0);
      if (!IsNamed(graph_, *call_.instance, events.turn)) {
        DropTurn(false);
        continue;
      }
      if (graph_.hasEventData) events.data.Put(queue.At(0));
      return true;
    }
    return false;
  }

  /// If a force has ended the tick, the event keeps for the next, unless a rule has acted on it.
  void EndTurn() {
    if (passes_.events.turnIsQueued && (!call_.IsEnded() || passes_.uses.HasActedOnTurn()))
      DropTurn();
  }

  void DropTurn(bool wasNamed = true) {
    if (!passes_.uses.HasActedOnTurn())
      ReportDropped(call_, passes_.events.turn, WhyUnused(wasNamed));
    EventQueue{call_}.Erase(0);
    passes_.uses.ForgetActs();
  }

  static const char* WhyUnused(bool wasNamed) {
    return wasNamed ? "no rule that names it fired" : "no active rule names it";
  }

  /// Drops the buffered events whose time had run out by a pass at that moment.
  void DropExpired(Duration moment) {
    EventQueue queue{call_};
    queue.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
      if (moment / kGrid * kGrid <= press.end) return;
      if (!press.isHeard) ReportDropped(call_, event, "its time in the buffer ran out");
      queue.SetBuffered(event, std::nullopt);
    });
  }

  Call& call_;
  const LoadedGraph& graph_;
  Passes passes_;
  WaitEnd done_;  ///< The waits up to this have had their passes.
};

/// Enters what a change that was cut short has left out: its target, a child or a region.
inline void EnterMissingStates(Call& call) {
  const LoadedGraph& graph = *call.graph;
  const StateIndex heading =
      graph.At(call.instance->heading) != nullptr ? call.instance->heading : StateIndex{0};
  call.instance->heading = 0;
  if (graph.LaneCount() == 1 && call.Current().firstChild == 0) return;
  const Lanes active = call.Active();
  Lanes whole{};
  std::array<StateIndex, kMaxRegions + 1> wanted{};
  *std::copy_n(active.begin(), graph.LaneCount(), wanted.begin()) = heading;
  Descend(graph, call.instance, graph.states[0], std::span{wanted}.first(graph.LaneCount() + 1),
          whole);
  if (whole == active) return;
  const auto [from, to] = std::ranges::mismatch(active, whole);
  Change{call, active, whole, graph.states[*from], graph.states[*to]}.Make();
}

/// Keeps a clock that has run for decades from overflowing. Beats and counts start again.
STANCE_DETAIL_COLD inline void TurnClockBack(const Program& program, Instance& instance) {
  const auto earlier = [](Duration moment) {
    return (std::max)(moment - kLongestTick, Duration{0});
  };
  instance.SetClock(earlier(instance.Clock()));
  program.ForEachState(program.Active(instance), [&](const ProgramState& state) {
    Store(&instance, state.visit.first, earlier(state.Entered(instance)));
  });
  for (const Slot& slot : program.slots) {
    const bool isLive = slot.lasts || program.IsIn(instance, program.states[slot.owner]);
    if (isLive && (slot.kind == Slot::Kind::Beat || slot.kind == Slot::Kind::Count))
      slot.Set(&instance, 0);
    if (slot.kind == Slot::Kind::Cooldown && slot.Get(&instance) != kLongestDuration) {
      slot.Set(&instance, earlier(slot.Get(&instance)));
    }
  }
  EventQueue queue{program, instance};
  queue.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
    if (press.end != BufferedEvent::kLatestEnd)
      queue.SetBuffered(event, BufferedEvent{earlier(press.end), press.isHeard});
  });
}

/// Any running agent's tick. The call's frame has `dt`.
STANCE_DETAIL_NOINLINE inline void RunWholeTick(Call& call) {
  Instance& instance = *call.instance;
  if (instance.Clock() > kLatestClock) TurnClockBack(*call.graph, instance);
  const Duration start = instance.Clock();
  instance.SetClock(start + (std::min)(ToStep(call.Frame().dt), kLongestTick));
  const std::unique_ptr<TickRecording> recording = TickRecording::Begin(call);
  EnterMissingStates(call);
  Tick{call, start}.RunWhole();
  if (recording != nullptr) recording->Finish();
}

STANCE_DETAIL_NOINLINE inline DispatchResult RunDispatch(Call& call, const Event& event,
                                                         bool isOldest) {
  const auto recording = TickRecording::Begin(call, event.number);
  EnterMissingStates(call);
  const DispatchResult result = Tick{call, call.instance->Clock()}.Dispatch(event, isOldest);
  if (recording != nullptr) recording->Finish();
  return result;
}

/// For after a change that code has made.
inline void RunInstantStates(Call& call, const Change& change) {
  if (!call.graph->hasInstant) return;
  [&]() STANCE_DETAIL_NOINLINE {
    Passes passes{call};
    passes.NoteChange(change, kEndOfTick);
    passes.RunInstantStates();
  }();
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
