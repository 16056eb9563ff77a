#pragma once

// Sets the time in a state, for a `Restore` that has no more than that.

#include <algorithm>

#include "stance/graph/detail/tick/repairs.hpp"

namespace stance::detail {

/// A rule that changes no state doesn't fire for a wait or a beat that has ended by now.
inline void SpendEndedWaits(Call& call, const ProgramState& section) {
  for (const Wait& wait : section.waits.Of(call.graph->waits)) {
    const Rule& rule = call.graph->rules[wait.rule];
    if (rule.changesState || wait.isInverted || call.IsLost()) continue;
    const Duration now = call.instance->Clock();
    // The beats of `[AnyState]` don't go by any state's time.
    if (wait.kind == Wait::Kind::Every && section.depth != 0) SpendBeats(call, rule, now);
    if (wait.kind != Wait::Kind::After || rule.ops.count != 1 || rule.fired.mask == 0) continue;
    const Period period = FindPeriod(call, wait);
    // A wait of no length ends on the state's first tick.
    if (period.end <= now && period.start < now) rule.fired.Set(call.instance);
  }
}

/// For an active state. A `for` has then held for as long as it had.
inline void SetEntered(Call& call, const ProgramState& state, Duration moment) {
  const Duration later = moment - state.Entered(*call.instance);
  Store(call.instance, state.visit.first, moment);
  for (const Wait& wait : state.waits.Of(call.graph->waits)) {
    if (wait.kind != Wait::Kind::For || !IsCounting(call, wait)) continue;
    const Slot& count = call.graph->slots[wait.slot];
    count.Set(call.instance, std::clamp(count.Get(call.instance) - later, Duration{1}, kForEver));
  }
  SpendEndedWaits(call, state);
}

/// Gives `time` to the target, which is active, and to each active state that isn't `kept`. No
/// child is older than its parent, so the target's parents and children may have to follow.
inline void SetTimeInState(Call& call, const ProgramState& target, const Lanes& kept,
                           Duration time) {
  const Program& program = *call.graph;
  if (const Duration lacking = time - call.instance->Clock(); lacking > 0) {
    MoveClock(program, *call.instance, lacking);
    KeepBeatsAndCounts(call, program.states[0], -lacking);
  }
  const Duration moment = call.instance->Clock() - time;
  program.ForEachState(call.Active(), [&](const ProgramState& state) {
    const Duration entered = state.Entered(*call.instance);
    const bool follows = (target.IsWithin(state) && entered > moment) ||
                         (state.IsWithin(target) && entered < moment);
    if (&state == &target || !program.Has(kept, state) || follows) SetEntered(call, state, moment);
  });
  SpendEndedWaits(call, program.states[0]);
}

}  // namespace stance::detail
