#pragma once

// Takes one agent through the steps of its set. About 19 ticks in 20 end there. In the others a
// rule holds or a wait has ended, and the passes do the rest.

#include "stance/graph/detail/tick/instance_checks.hpp"
#include "stance/graph/detail/tick/repairs.hpp"
#include "stance/graph/detail/tick/tick.hpp"

namespace stance::detail {

/// All of a tick whose clock has been advanced by `length`, with no steps.
STANCE_DETAIL_NOINLINE inline void RunPassesOnly(Call& call, Duration length) {
  Tick{call, call.instance->Clock() - length}.RunWhole();
}

/// Whether a hook has overwritten the instance with one that isn't in those states.
STANCE_DETAIL_INLINE inline bool IsElsewhere(const Call& call, const StateSet& set) {
  const LoadedGraph& graph = *call.graph;
  if (graph.LaneCount() == 1) return call.instance->state != set.lanes[0];
  return &graph.plan.sets[graph.plan.finder.Find(*call.instance)] != &set;
}

/// For the step of a wait that ends then: whether a pass has to see to it, after a tick of that
/// length.
STANCE_DETAIL_ALWAYS_INLINE inline bool IsDue(const Step& step, std::uint64_t end,
                                              const void* instance, Duration length) {
  const auto clock = Load<std::uint64_t>(instance, offsetof(Instance, clock));
  if (clock < end) [[likely]]
    return false;
  return (step.as.timer.staysDue || clock - end < static_cast<std::uint64_t>(length)) &&
         !step.fired.IsSet(instance);
}

STANCE_DETAIL_ALWAYS_INLINE inline bool IsAfterDue(const Step& step, const void* instance,
                                                   Duration length) {
  const auto entered = Load<std::uint64_t>(instance, step.as.timer.originOffset);
  return IsDue(step, entered + step.as.timer.length, instance, length);
}

STANCE_DETAIL_ALWAYS_INLINE inline bool IsExactWaitDue(const Step& step, const void* instance,
                                                       Duration length) {
  return IsDue(step, step.as.timer.wait->ending.In(instance), instance, length);
}

/// A tick whose clock has been advanced by `length`, from some step of its set on.
struct QuietTick {
  /// The rest of it.
  STANCE_DETAIL_ALWAYS_INLINE void Run(const Step* step) {
    do {
      // The commonest comes first, as a jump through a table is harder to predict.
      while (step->CallsHook()) step = TakeHookCall(call, *step);
    } while (TakeOther(*step, step));
    if (step->kind != Step::Kind::Fails) RunPasses(call, *set, *step, length, kept);
  }

  /// The same, for a call that may have a log or a recorder.
  STANCE_DETAIL_NOINLINE void RunAny(const Step* step) const {
    QuietTick copy = *this;  // So that it can live in registers.
    while (step->IsStay() && call.holder->followers) step = copy.Take(*step);
    if (call.recording == nullptr) return copy.Run(step);
    while (!step->IsEnd()) step = copy.TakeRecorded(*step);
    RunPasses(call, *set, *step, length, copy.kept);
  }

  /// For a step that calls no hook directly. False for an end. Else it sets `next`, which is
  /// `Fails` if the tick has ended.
  STANCE_DETAIL_INLINE bool TakeOther(const Step& step, const Step*& next) {
    switch (step.kind) {
      case Step::Kind::Word:
        next = step.as.word.HoldsFor(call.Frame().agent) ? step.ifTrue : step.ifFalse;
        return true;
      case Step::Kind::Variable:
        next = step.as.variable.HoldsFor(call.instance) ? step.ifTrue : step.ifFalse;
        return true;
      case Step::Kind::Compare:
      case Step::Kind::Term:
        next = TakeOtherTest(call, step);
        return true;
      case Step::Kind::Action:
        next = TakeAction(step);
        return true;
      case Step::Kind::Sample:
        next = TakeSample(step);
        return true;
      case Step::Kind::After:
        next = IsAfterDue(step, call.instance, length) ? step.ifTrue : step.ifFalse;
        return true;
      case Step::Kind::ExactWait:
        next = IsExactWaitDue(step, call.instance, length) ? step.ifTrue : step.ifFalse;
        return true;
      case Step::Kind::Wait:
        next = TakeWait(step);
        return true;
      case Step::Kind::HasFired:
        next = step.fired.IsSet(call.instance) ? step.ifTrue : step.ifFalse;
        return true;
      case Step::Kind::Keep:
        kept |= step.as.keepers;
        next = step.ifFalse;
        return true;
      case Step::Kind::IsKept:
        next = (kept & step.as.keepers) != 0 ? step.ifTrue : step.ifFalse;
        return true;
      case Step::Kind::IsCoolingDown:
        next = IsCoolingDown(*step.as.target) ? step.ifTrue : step.ifFalse;
        return true;
      case Step::Kind::Do:
        call.SetContextFor(*step.section);
        RunActions(call, step.as.rule->actions);
        next = UnlessEnded(call, IsElsewhere(call, *set) ? &kFails : step.ifTrue);
        return true;
      default:
        return false;
    }
  }

  /// As `Take`, for a call that has a recorder.
  STANCE_DETAIL_COLD const Step* TakeRecorded(const Step& step) {
    if (step.kind == Step::Kind::Sample) {
      Sample(call, set->lanes, *step.as.sample.wait);
      return UnlessEnded(call, step.ifFalse);
    }
    if (step.IsAfterConditions()) return step.ifFalse;
    if (!step.IsTest() || call.graph->rules[step.op->rule].fired.IsSet(call.instance))
      return Take(step);
    const bool holds = AskAndRecord(call, step);
    call.recording->Remember(*step.op, holds);
    return UnlessEnded(call, holds ? step.ifTrue : step.ifFalse);
  }

  /// For any step but an end. Returns the next.
  STANCE_DETAIL_NOINLINE const Step* Take(const Step& step) {
    if (step.kind == Step::Kind::Stay && call.holder->followers) [[unlikely]] {
      call.SetContextFor(*step.section);
      ReportAction(call, *step.as.call.hook, step.as.call.arguments);
    }
    if (step.CallsHook()) return TakeHookCall(call, step);
    const Step* next = &step;
    TakeOther(step, next);
    return next;
  }

  [[nodiscard]] STANCE_DETAIL_INLINE bool IsCoolingDown(const ProgramState& target) const {
    return !IsObserved(call) &&
           CooldownLeft(*call.graph, *call.instance, target, call.instance->Clock()) != 0;
  }

  STANCE_DETAIL_INLINE const Step* TakeAction(const Step& step) {
    call.SetContextFor(*step.section);
    WorkOutAndRun(call, *step.as.action);
    return UnlessEnded(call, step.ifFalse);
  }

  STANCE_DETAIL_INLINE const Step* TakeSample(const Step& step) {
    const Step* test = step.as.sample.condition;
    while (!test->IsEnd()) test = TakeTest(call, *test);
    if (call.IsEnded()) return &kFails;
    const Wait& wait = *step.as.sample.wait;
    const bool holds = test->kind == Step::Kind::Holds;
    if (holds == IsCounting(call, wait)) [[likely]]
      return step.ifFalse;
    if (IsElsewhere(call, *set)) return &kFails;  // Other states have those bytes.
    NoteSample(call, wait, holds);
    return step.ifFalse;
  }

  STANCE_DETAIL_INLINE const Step* TakeWait(const Step& step) {
    const Wait& wait = *step.as.timer.wait;
    const Duration clock = call.instance->Clock();
    const Duration latest = wait.kind == Wait::Kind::For ? kLongestDuration - 1 : clock;
    if (wait.ending.In(call.instance) > static_cast<std::uint64_t>(latest)) return step.ifFalse;
    if (step.fired.IsSet(call.instance)) return step.ifFalse;  // So it draws no range.
    if (IsElsewhere(call, *set)) return &kFails;
    const Period period = WorkOutPeriod(call, wait);
    const bool isDue = period.end == Period::kBroken ||
                       (step.as.timer.staysDue && period.HasEnded(clock)) ||
                       IsDue(step, static_cast<std::uint64_t>(period.end), call.instance, length);
    return UnlessEnded(call, isDue ? step.ifTrue : step.ifFalse);
  }

  /// From the end that the steps have come to. Only this has a `Tick` in its frame, as hooks may
  /// run inside each other.
  STANCE_DETAIL_NOINLINE static void RunPasses(Call& call, const StateSet& set, const Step& end,
                                               Duration length, std::uint32_t kept) {
    if (call.IsEnded() || IsElsewhere(call, set) || !RequireSound(*call.graph, *call.instance))
      return;
    if (end.kind == Step::Kind::Unplanned) {
      EnterMissingStates(call);
      return RunPassesOnly(call, length);
    }
    Tick{call, call.instance->Clock() - length}.RunRest(set, end, kept);
  }

  Call& call;
  const StateSet* set;
  Duration length;
  std::uint32_t kept = 0;  ///< A bit for each of the set's keepers that holds.
};

}  // namespace stance::detail
