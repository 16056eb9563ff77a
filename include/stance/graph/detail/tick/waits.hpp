#pragma once

// `after`, `every` and `for`. Each has a moment at which it ends, and holds from then on. A beat is
// one ending of an `every`, and a count is the time for which the terms before a `for` have held.

#include <algorithm>
#include <limits>

#include "stance/graph/detail/tick/memory.hpp"
#include "stance/graph/detail/tick/numbers.hpp"

namespace stance::detail {

/// From when, and until when, a wait runs.
struct Period {
  /// The end of one whose length is `kNotATime`.
  static constexpr Duration kBroken = (std::numeric_limits<Duration>::max)();

  /// A state that was entered later than `now` has just begun.
  [[nodiscard]] bool HasEnded(Duration now) const { return (std::max)(now, start) >= end; }

  Duration start;
  Duration end;  ///< Past any clock if it isn't running.
};

/// As far as its `ending` says.
STANCE_DETAIL_INLINE inline Period ReadPeriod(const void* instance, const Wait& wait) {
  const auto end =
      static_cast<Duration>((std::min<std::uint64_t>)(wait.ending.In(instance), kLongestDuration));
  if (wait.kind == Wait::Kind::For && end != kLongestDuration) return {end - wait.least.fixed, end};
  return {static_cast<Duration>(wait.ending.OriginIn(instance)), end};
}

/// The two values of a range may come in either order.
STANCE_DETAIL_NOINLINE inline Duration NewLength(Call& call, const Wait& wait) {
  call.SetContextFor(*wait.section);
  const Duration first = RequireLength(call, wait.least);
  if (!wait.isRange) return first;
  const Duration second = RequireLength(call, wait.most);
  const Duration least = (std::min)(first, second);
  const Duration most = (std::max)(first, second);
  if (most == kForEver) return most;
  const auto count = static_cast<std::uint64_t>((most - least) / wait.step + 1);
  return least + wait.step * static_cast<Duration>(Draw(*call.graph, *call.instance, count));
}

/// For a wait that isn't exact. A range is drawn when it is first asked for.
STANCE_DETAIL_NOINLINE inline Period WorkOutPeriod(Call& call, const Wait& wait) {
  const Ending& ending = wait.ending;
  const bool keepsLength = wait.isRange || wait.kind == Wait::Kind::Every;
  if (keepsLength && Load<Duration>(call.instance, ending.slotOffset) == 0) {
    const Duration length = NewLength(call, wait);
    const bool isBeat = wait.kind == Wait::Kind::Every;
    Store(call.instance, ending.slotOffset, isBeat ? (std::max)(length, Duration{1}) : length + 1);
  }
  Period period = ReadPeriod(call.instance, wait);
  if (wait.kind == Wait::Kind::After && wait.section->depth == 0) {
    period.start = call.Youngest().Entered(*call.instance);
    period.end += period.start;
  }
  if (keepsLength || wait.least.number == kNone || period.end == kLongestDuration) return period;
  call.SetContextFor(*wait.section);
  const Duration length = ReadLength(call, wait.least);
  return {period.start, length != kNotATime ? period.end + length : Period::kBroken};
}

STANCE_DETAIL_INLINE inline Period FindPeriod(Call& call, const Wait& wait) {
  return wait.isExact ? ReadPeriod(call.instance, wait) : WorkOutPeriod(call, wait);
}

/// Makes a `for` count from `now`.
STANCE_DETAIL_ALWAYS_INLINE inline void RestartCount(Call& call, const Wait& wait, Duration now) {
  const Duration time = now - static_cast<Duration>(wait.ending.OriginIn(call.instance));
  Store(call.instance, wait.ending.slotOffset, time > 0 ? time + 1 : 1);
}

STANCE_DETAIL_ALWAYS_INLINE inline bool IsCounting(const Call& call, const Wait& wait) {
  return Load<Duration>(call.instance, wait.ending.slotOffset) != 0;
}

/// Notes whether the terms before a `for` hold, at the end of a tick.
STANCE_DETAIL_NOINLINE inline void NoteSample(Call& call, const Wait& wait, bool holds) {
  if (!holds) {
    Store(call.instance, wait.ending.slotOffset, Duration{0});
  } else if (!IsCounting(call, wait)) {
    RestartCount(call, wait, call.instance->Clock());
  }
}

/// For a rule that fires at that moment.
inline void RestartCounts(Call& call, const Rule& rule, Duration now) {
  for (const Wait& wait : rule.waits.Of(call.graph->waits)) {
    if (wait.kind == Wait::Kind::For && !rule.hasEveryTick) RestartCount(call, wait, now);
  }
}

/// For a section whose time has been cut by so much, which may be negative. Its beats and counts
/// are on that time, and must still end when they would have.
STANCE_DETAIL_COLD inline void KeepBeatsAndCounts(Call& call, const ProgramState& state,
                                                  Duration cut) {
  for (const Wait& wait : state.waits.Of(call.graph->waits)) {
    if (wait.kind == Wait::Kind::After) continue;
    Duration held = call.graph->slots[wait.slot].Get(call.instance);
    if (held == 0 && wait.kind == Wait::Kind::Every && wait.IsFixed()) held = wait.least.fixed;
    if (held == 0) continue;
    // What would lie before the state's start begins again from there.
    const Duration least = wait.kind == Wait::Kind::For ? 1 : 0;
    Store(call.instance, wait.ending.slotOffset, (std::max)(held - cut, least));
  }
}

/// For a rule that has been tried at that moment. Beats that it has missed don't pile up.
STANCE_DETAIL_NOINLINE inline void SpendBeats(Call& call, const Rule& rule, Duration now) {
  for (const Wait& wait : rule.waits.Of(call.graph->waits)) {
    if (wait.kind != Wait::Kind::Every) continue;
    const Period period = FindPeriod(call, wait);
    if (!period.HasEnded(now)) continue;
    if (rule.rollSlot != kNone) call.graph->slots[rule.rollSlot].Set(call.instance, 0);
    const Duration length = NewLength(call, wait);
    const Duration next = length == 0 ? call.instance->Clock() + 1  // Once in each tick.
                                      : now + length - (now - period.end) % length;
    Store(call.instance, wait.ending.slotOffset, (std::min)(next - period.start, kForEver));
  }
}

}  // namespace stance::detail
