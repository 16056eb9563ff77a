#pragma once

// `after`, `every` and `for`. Each has a moment at which it ends, and holds from then on. The
// context is set for the wait's rule.

#include <algorithm>

#include "stance/graph/detail/tick/invocations.hpp"
#include "stance/graph/detail/tick/memory.hpp"

namespace stance::detail {

class Waits {
 public:
  explicit Waits(Call& call) : call_{call}, graph_{*call.graph} {}

  /// From when, and until when, a wait runs.
  struct Period {
    Duration start;
    Duration end;  ///< Past any clock if it isn't running.
  };

  /// A range is drawn when it is first asked for.
  Period Of(const Wait& wait, bool isSilent) {
    const ProgramState& section = graph_.states[graph_.rules[wait.rule].owner];
    const Duration start = section.Entered(*call_.instance);
    if (wait.kind == Wait::Kind::For) {
      const Duration count = Get(wait);
      const Duration length = ReadLength(call_, wait.least, isSilent);
      if (count == 0) return {call_.Now(), kLongestDuration};
      const Duration began = (std::min)(start + count - 1, kForEver);
      return {began, began + length};
    }
    if (wait.kind == Wait::Kind::Every) {
      // The first of a fixed beat needs no memory, so a quiet tick has nothing to write.
      if (Get(wait) == 0 && IsFixed(wait)) return {start, start + wait.least.fixed};
      if (Get(wait) == 0) Set(wait, (std::max)(NewLength(wait), Duration{1}));
      return {start, start + Get(wait)};
    }
    const Duration entered = section.depth != 0 ? start : call_.Youngest().Entered(*call_.instance);
    if (!wait.isRange) return {entered, entered + ReadLength(call_, wait.least, isSilent)};
    if (Get(wait) == 0) Set(wait, NewLength(wait) + 1);
    return {entered, entered + Get(wait) - 1};
  }

  /// Whether it has ended, by the pass's moment. A state that was entered later has just begun.
  [[nodiscard]] bool HasEnded(Period period) const {
    return (std::max)(call_.Now(), period.start) >= period.end;
  }

  /// For a `for`, at the end of a tick.
  void Sample(const Wait& wait, bool holds) {
    if (!holds) return Set(wait, 0);
    if (Get(wait) == 0) Restart(wait);
  }

  /// For a rule that has been tried. Beats that it has missed don't pile up.
  void SpendBeats(const Rule& rule) {
    for (const Wait& wait : rule.waits.Of(graph_.waits)) {
      if (wait.kind != Wait::Kind::Every) continue;
      const Period period = Of(wait, false);
      if (!HasEnded(period)) continue;
      const Duration length = NewLength(wait);
      const Duration next = length == 0
                                ? call_.instance->Clock() + 1  // Once in each tick.
                                : call_.Now() + length - (call_.Now() - period.end) % length;
      Set(wait, (std::min)(next - period.start, kForEver));
    }
  }

  /// For a rule that fires.
  void RestartCounts(const Rule& rule) {
    for (const Wait& wait : rule.waits.Of(graph_.waits)) {
      if (wait.kind == Wait::Kind::For && !rule.hasEveryTick) Restart(wait);
    }
  }

  /// Whether the file alone says how long it is.
  static bool IsFixed(const Wait& wait) { return !wait.isRange && wait.least.number == kNone; }

 private:
  [[nodiscard]] Duration Get(const Wait& wait) const {
    return graph_.slots[wait.slot].Get(call_.instance);
  }
  void Set(const Wait& wait, Duration value) { graph_.slots[wait.slot].Set(call_.instance, value); }

  void Restart(const Wait& wait) {
    const ProgramState& section = graph_.states[graph_.rules[wait.rule].owner];
    Set(wait, (std::max)(call_.Now() - section.Entered(*call_.instance), Duration{0}) + 1);
  }

  /// The two values of a range may come in either order.
  Duration NewLength(const Wait& wait) {
    const Duration first = ReadLength(call_, wait.least);
    if (!wait.isRange) return first;
    const Duration second = ReadLength(call_, wait.most);
    const Duration least = (std::min)(first, second);
    const Duration most = (std::max)(first, second);
    if (most == kForEver) return most;
    const auto count = static_cast<std::uint64_t>((most - least) / wait.step + 1);
    return least + wait.step * static_cast<Duration>(Draw(graph_, *call_.instance, count));
  }

  Call& call_;
  const LoadedGraph& graph_;
};

}  // namespace stance::detail
