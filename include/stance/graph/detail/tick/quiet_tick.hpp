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
  return &graph.plan.sets[graph.plan.NumberWithRegions(graph, *call.instance)] != &set;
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
    while (!step->IsEnd()) step = Take(*step);
    if (step->kind != Step::Kind::Fails) RunPasses(call, *set, *step, length, kept);
  }

  /// The same, for a call that may have a recorder.
  STANCE_DETAIL_NOINLINE void RunAny(const Step* step) const {
    QuietTick copy = *this;  // So that it can live in registers.
    if (call.recording == nullptr) return copy.Run(step);
    while (!step->IsEnd()) step = copy.TakeRecorded(*step);
    RunPasses(call, *set, *step, length, copy.kept);
  }

  /// Returns the next step. That is `Fails` if a hook has ended the tick.
  STANCE_DETAIL_INLINE const Step* Take(const Step& step) {
    switch (step.kind) {
      case Step::Kind::Trigger:
        return TakeHookCall(call, step, true);
      case Step::Kind::Word:
        return step.as.word.HoldsFor(call.Frame().agent) ? step.ifTrue : step.ifFalse;
      case Step::Kind::Variable:
        return step.as.variable.HoldsFor(call.instance) ? step.ifTrue : step.ifFalse;
      case Step::Kind::Compare:
      case Step::Kind::Term:
        return TakeOtherTest(call, step);
      case Step::Kind::Stay:
        return TakeHookCall(call, step, false);
      case Step::Kind::Action:
        return TakeAction(step);
      case Step::Kind::IsElsewhere:
        return IsElsewhere(call, *set) ? step.ifTrue : step.ifFalse;
      case Step::Kind::Sample:
        return TakeSample(step);
      case Step::Kind::After:
        return IsAfterDue(step, call.instance, length) ? step.ifTrue : step.ifFalse;
      case Step::Kind::ExactWait:
        return IsExactWaitDue(step, call.instance, length) ? step.ifTrue : step.ifFalse;
      case Step::Kind::Wait:
        return TakeWait(step);
      case Step::Kind::HasFired:
        return step.fired.IsSet(call.instance) ? step.ifTrue : step.ifFalse;
      case Step::Kind::Keep:
        kept |= step.as.keepers;
        return step.ifFalse;
      case Step::Kind::IsKept:
        return (kept & step.as.keepers) != 0 ? step.ifTrue : step.ifFalse;
      case Step::Kind::IsCoolingDown:
        return IsCoolingDown(*step.as.target) ? step.ifTrue : step.ifFalse;
      case Step::Kind::Do:
        call.SetContextFor(*step.section);
        RunActions(call, step.as.rule->actions);
        return UnlessEnded(call, IsElsewhere(call, *set) ? &kFails : step.ifTrue);
      default:
        return &step;
    }
  }

  /// The same, for a call that has a recorder.
  STANCE_DETAIL_COLD const Step* TakeRecorded(const Step& step) {
    if (step.kind == Step::Kind::Sample) {
      Sample(call, set->lanes, *step.as.sample.wait);
      return UnlessEnded(call, step.ifFalse);
    }
    if (step.IsAfterConditions()) return step.ifFalse;
    if (!step.IsTest() || call.graph->rules[step.op->rule].fired.IsSet(call.instance))
      return TakeOutOfLine(step);
    const bool holds = AskAndRecord(call, step);
    call.recording->Remember(*step.op, holds);
    return UnlessEnded(call, holds ? step.ifTrue : step.ifFalse);
  }

  STANCE_DETAIL_NOINLINE const Step* TakeOutOfLine(const Step& step) { return Take(step); }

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
    NoteSample(call, *step.as.sample.wait, test->kind == Step::Kind::Holds);
    return step.ifFalse;
  }

  STANCE_DETAIL_INLINE const Step* TakeWait(const Step& step) {
    const Wait& wait = *step.as.timer.wait;
    const Duration clock = call.instance->Clock();
    const Duration latest = wait.kind == Wait::Kind::For ? kLongestDuration - 1 : clock;
    if (wait.ending.In(call.instance) > static_cast<std::uint64_t>(latest)) return step.ifFalse;
    if (step.fired.IsSet(call.instance)) return step.ifFalse;  // So it draws no range.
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
