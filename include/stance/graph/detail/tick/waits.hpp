#pragma once

// `after`, `every` and `for`. Each has a moment at which it ends, and holds from then on. A beat is
// one ending of an `every`, and a count is the time for which the terms before a `for` have held.
// The context is set for the wait's rule.

#include <algorithm>
#include <limits>

#include "stance/graph/detail/tick/memory.hpp"
#include "stance/graph/detail/tick/numbers.hpp"

namespace stance::detail {

/// From when, and until when, a wait runs.
struct Period {
  /// The end of one whose length is `kNotATime`.
  static constexpr Duration kBroken = std::numeric_limits<Duration>::max();

  /// A state that was entered later than `now` has just begun.
  [[nodiscard]] bool HasEnded(Duration now) const { return (std::max)(now, start) >= end; }

  Duration start;
  Duration end;  ///< Past any clock if it isn't running.
};

/// A time in the instance. Any two can be added, even if they are corrupt.
STANCE_DETAIL_ALWAYS_INLINE inline Duration LoadTime(const void* instance, std::size_t offset) {
  return Load<Duration>(instance, offset) & kLongestDuration;
}

/// The moment from which the times in a wait's slot count.
STANCE_DETAIL_ALWAYS_INLINE inline Duration OriginOf(const Call& call, const Wait& wait) {
  return wait.entryOffset != 0 ? LoadTime(call.instance, wait.entryOffset) : 0;
}

/// For a wait that `isPlain`, by its `entryOffset` and its length.
STANCE_DETAIL_ALWAYS_INLINE inline Period PlainPeriod(const void* instance, std::size_t entryOffset,
                                                      Duration length) {
  const Duration start = LoadTime(instance, entryOffset);
  return {start, start + length};
}

/// The two values of a range may come in either order.
STANCE_DETAIL_NOINLINE inline Duration NewLength(Call& call, const Wait& wait) {
  const Duration first = RequireLength(call, wait.least);
  if (!wait.isRange) return first;
  const Duration second = RequireLength(call, wait.most);
  const Duration least = (std::min)(first, second);
  const Duration most = (std::max)(first, second);
  if (most == kForEver) return most;
  const auto count = static_cast<std::uint64_t>((most - least) / wait.step + 1);
  return least + wait.step * static_cast<Duration>(Draw(*call.graph, *call.instance, count));
}

/// Works out or draws a wait's first length, and puts it in its slot. Returns what that then holds.
STANCE_DETAIL_NOINLINE inline Duration FillSlot(Call& call, const Wait& wait) {
  const Duration length = NewLength(call, wait);
  const Duration held =
      wait.kind == Wait::Kind::After ? length + 1 : (std::max)(length, Duration{1});
  Store(call.instance, wait.slotOffset, held);
  return held;
}

/// A range is drawn when it is first asked for. `Slot::Kind` says what each slot holds.
STANCE_DETAIL_INLINE inline Period PeriodOf(Call& call, const Wait& wait) {
  if (wait.isPlain) return PlainPeriod(call.instance, wait.entryOffset, wait.least.fixed);
  Duration start = OriginOf(call, wait);
  const Duration held = wait.slotOffset != 0 ? LoadTime(call.instance, wait.slotOffset) : 0;
  if (wait.kind == Wait::Kind::Every) {
    if (held != 0) return {start, start + held};
    // The first of a fixed beat needs no memory, so a quiet tick has nothing to write.
    return {start, start + (wait.IsFixed() ? wait.least.fixed : FillSlot(call, wait))};
  }
  if (wait.kind == Wait::Kind::For) {
    if (held == 0) return {0, kLongestDuration};
    start = (std::min)(start + held - 1, kLongestDuration);
  } else {
    if (wait.entryOffset == 0) start = call.Youngest().Entered(*call.instance);
    if (wait.isRange) return {start, start + (held != 0 ? held : FillSlot(call, wait)) - 1};
  }
  const Duration length = ReadLength(call, wait.least);
  return {start, length != kNotATime ? start + length : Period::kBroken};
}

/// The same, for where speed matters less than the size of the code.
STANCE_DETAIL_NOINLINE inline Period FindPeriod(Call& call, const Wait& wait) {
  return PeriodOf(call, wait);
}

/// Makes a `for` count from `now`.
STANCE_DETAIL_ALWAYS_INLINE inline void RestartCount(Call& call, const Wait& wait, Duration now) {
  const Duration time = now - OriginOf(call, wait);
  Store(call.instance, wait.slotOffset, time > 0 ? time + 1 : 1);
}

/// Notes whether the terms before a `for` hold, at the end of a tick.
STANCE_DETAIL_ALWAYS_INLINE inline void NoteSample(Call& call, const Wait& wait, bool holds) {
  if (!holds) {
    Store(call.instance, wait.slotOffset, Duration{0});
  } else if (Load<Duration>(call.instance, wait.slotOffset) == 0) {
    RestartCount(call, wait, call.instance->Clock());
  }
}

/// For a rule that fires at that moment.
inline void RestartCounts(Call& call, const Rule& rule, Duration now) {
  for (const Wait& wait : rule.waits.Of(call.graph->waits)) {
    if (wait.kind == Wait::Kind::For && !rule.hasEveryTick) RestartCount(call, wait, now);
  }
}

/// For a rule that has been tried at that moment. Beats that it has missed don't pile up.
STANCE_DETAIL_NOINLINE inline void SpendBeats(Call& call, const Rule& rule, Duration now) {
  for (const Wait& wait : rule.waits.Of(call.graph->waits)) {
    if (wait.kind != Wait::Kind::Every) continue;
    const Period period = FindPeriod(call, wait);
    if (!period.HasEnded(now)) continue;
    const Duration length = NewLength(call, wait);
    const Duration next = length == 0 ? call.instance->Clock() + 1  // Once in each tick.
                                      : now + length - (now - period.end) % length;
    Store(call.instance, wait.slotOffset, (std::min)(next - period.start, kForEver));
  }
}

}  // namespace stance::detail
