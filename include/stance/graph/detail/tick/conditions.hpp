#pragma once

// Whether a condition holds. step.hpp says how it is laid out.

#include <algorithm>
#include <optional>

#include "stance/graph/detail/tick/chance.hpp"
#include "stance/graph/detail/tick/event_uses.hpp"
#include "stance/graph/detail/tick/invocations.hpp"
#include "stance/graph/detail/tick/recording.hpp"
#include "stance/graph/detail/tick/waits.hpp"

namespace stance::detail {

/// `sides` is in `numbers`. `noted` may be null.
STANCE_DETAIL_NOINLINE inline bool Compares(Call& call, std::uint32_t sides, Relation relation,
                                            TermNumbers* noted) {
  const Number* const numbers = &call.graph->numbers[sides];
  const ExactNumber left = ReadExact(call, numbers[0]);
  const ExactNumber right = ReadExact(call, numbers[1]);
  if (noted != nullptr) noted->comparison = {left.nearest, right.nearest};
  const bool isClose = left.nearest == right.nearest;
  return Compare(isClose ? left.rest : left.nearest, relation,
                 isClose ? right.rest : right.nearest);
}

/// `noted` may be null.
inline bool HasEnded(Call& call, const Wait& wait, TermNumbers* noted) {
  const Period period = FindPeriod(call, wait);
  if (period.end == Period::kBroken) return NotATime();
  const Duration now = call.Now();
  if (noted != nullptr && period.end < kForEver) {
    noted->wait = {ToSeconds((std::max)(now - period.start, Duration{0})),
                   ToSeconds(period.end - period.start)};
  }
  return period.HasEnded(now);
}

/// Any test's answer, before any `!`. An event that has no `!` is false here, as only
/// `HoldsInFull` looks for those. The context is set. `noted` is for a recorder, and may be null.
STANCE_DETAIL_NOINLINE inline bool AskTerm(Call& call, const Step& test, TermNumbers* noted) {
  const LoadedGraph& graph = *call.graph;
  const Op& op = *test.op;
  switch (op.kind) {
    case Op::Kind::Trigger:
      return RunInvocation(call, graph.invocations[op.index]);
    case Op::Kind::Event:
      return op.isInverted && call.events != nullptr &&
             EventUses{call}.IsWaiting(*test.section, static_cast<EventNumber>(op.index));
    case Op::Kind::InRange:
      if (noted != nullptr) Compares(call, op.sides, op.relation, noted);
      return graph.wordTests[op.index].HoldsFor(call.Frame().agent);
    case Op::Kind::Compare:
      return Compares(call, op.index, op.relation, noted);
    case Op::Kind::In: {
      const Target target = graph.options[op.index].target;
      const ProgramState& state =
          *Resolve(graph, *call.instance, target, test.section->scope).state;
      return call.pass != nullptr ? graph.Has(*call.pass->began, state)
                                  : graph.IsIn(*call.instance, state);
    }
    case Op::Kind::Wait:
      return HasEnded(call, graph.waits[op.index], noted);
    case Op::Kind::Chance:
      return ChanceHolds(call, op);
    default:
      return true;  // `every tick`
  }
}

/// For a step that may have run a hook. It gives `next`, unless that hook has ended the tick.
STANCE_DETAIL_ALWAYS_INLINE inline const Step* UnlessEnded(const Call& call, const Step* next) {
  return call.IsEnded() ? &kFails : next;
}

/// For a `Trigger` or a `Stay`, in a tick that hasn't ended. Returns the next step.
STANCE_DETAIL_ALWAYS_INLINE inline const Step* TakeHookCall(Call& call, const Step& step) {
  call.Frame().state = step.section;
  const bool answer = (*step.as.call.hook)(call.context, step.as.call.arguments);
  if (call.NeedsLook()) [[unlikely]] {
    call.Relocate();
    if (call.IsEnded()) return &kFails;
  }
  return answer != step.isInverted ? step.ifTrue : step.ifFalse;
}

/// For a `Compare` or a `Term`.
STANCE_DETAIL_INLINE inline const Step* TakeOtherTest(Call& call, const Step& test) {
  call.SetContextFor(*test.section);
  const bool answer = test.kind == Step::Kind::Compare
                          ? Compares(call, test.op->index, test.op->relation, nullptr)
                          : AskTerm(call, test, nullptr);
  return UnlessEnded(call, answer != test.isInverted ? test.ifTrue : test.ifFalse);
}

/// Returns the next step.
STANCE_DETAIL_ALWAYS_INLINE inline const Step* TakeTest(Call& call, const Step& test) {
  if (test.kind == Step::Kind::Trigger) return TakeHookCall(call, test);
  if (test.kind == Step::Kind::Word)
    return test.as.word.HoldsFor(call.Frame().agent) ? test.ifTrue : test.ifFalse;
  if (test.kind == Step::Kind::Variable)
    return test.as.variable.HoldsFor(call.instance) ? test.ifTrue : test.ifFalse;
  return TakeOtherTest(call, test);
}

/// From that test on, with no event and no recorder. It is false if a hook ends the tick.
STANCE_DETAIL_NOINLINE inline bool Holds(Call& call, const Step* test) {
  while (!test->IsEnd()) test = TakeTest(call, *test);
  return test->kind == Step::Kind::Holds;
}

/// Whether the test is true, after any `!`. The call's recorder is told what it found.
STANCE_DETAIL_COLD inline bool AskAndRecord(Call& call, const Step& test) {
  TermNumbers noted;
  call.SetContextFor(*test.section);
  const bool holds = AskTerm(call, test, &noted) != test.op->isInverted;
  call.recording->OnTerm(*test.op, holds, noted);
  return holds;
}

/// Which sides of an `or` may make a rule hold.
enum class Sides : std::uint8_t { Any, WithTurn, WithNoEvent };

/// Notes one more event by which the rule holds so far.
inline void AddHeld(TickEvents& events, std::uint32_t op, EventNumber event) {
  for (const TickEvents::Held held : events.held) {
    if (held.event == event) return;
  }
  events.held.Add({op, event});
}

/// As `Holds`, but it sees events, and tells any recorder. `firstOp` is where the condition begins.
/// Unless `sides` is `WithNoEvent`, the call has events, and their `held` then has those by which
/// the condition holds.
STANCE_DETAIL_NOINLINE inline bool HoldsInFull(Call& call, const Rule& rule, const Step* test,
                                               std::uint32_t firstOp, Sides sides) {
  const LoadedGraph& graph = *call.graph;
  TickEvents* const events = sides != Sides::WithNoEvent ? call.events : nullptr;
  const bool isOnTurn = events != nullptr && EventUses{call}.IsOnTurn(rule);
  if (events != nullptr) events->held.Keep(0);
  while (!test->IsEnd() && !call.IsEnded()) {
    const Op& op = *test->op;
    // In `Left or Punch`, the one is no partner of the other.
    const bool lacksTurn = isOnTurn && graph.plan.otherSides[op.otherSides][events->passTurn];
    const bool isPassedOver = lacksTurn && sides == Sides::WithTurn;
    bool holds = false;
    if (isPassedOver) {
      // No term of that side is tried.
    } else if (events != nullptr && op.IsWantedEvent()) {
      const auto event = static_cast<EventNumber>(op.index);
      holds = EventUses{call}.Sees(rule, event, isOnTurn && !lacksTurn);
      if (holds) AddHeld(*events, static_cast<std::uint32_t>(&op - graph.ops.data()), event);
      if (call.recording != nullptr) call.recording->OnTerm(op, holds, {});
    } else if (call.recording != nullptr) {
      const std::optional<bool> known = call.recording->Recall(op);
      holds = known ? *known : AskAndRecord(call, *test);
    } else {
      holds = TakeTest(call, *test) == test->ifTrue;
    }
    // A side that is false uses no event.
    if (!holds && events != nullptr)
      events->held.EraseIf([&op](TickEvents::Held held) { return held.op >= op.side; });
    test = holds ? test->ifTrue : test->ifFalse;
    if (call.recording != nullptr) {
      call.recording->OnGroupsDone(op, holds, test->op, firstOp,
                                   isPassedOver ? events->passTurn : kNoEvent);
    }
  }
  return test->kind == Step::Kind::Holds && !call.IsEnded();
}

/// Whether the terms before a `for` hold.
STANCE_DETAIL_NOINLINE inline bool SampleHolds(Call& call, const Wait& wait) {
  if (call.recording == nullptr) return Holds(call, wait.condition);
  return HoldsInFull(call, call.graph->rules[wait.rule], wait.condition, wait.sampled.first,
                     Sides::WithNoEvent);
}

/// Tries them, and notes the answer, for an agent in those states.
inline void Sample(Call& call, const Lanes& lanes, const Wait& wait) {
  const bool holds = IsTried(*call.graph, lanes, *wait.section) && SampleHolds(call, wait);
  if (!call.IsEnded()) NoteSample(call, wait, holds);
}

}  // namespace stance::detail
