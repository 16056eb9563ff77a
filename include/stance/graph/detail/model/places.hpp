#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "stance/graph/detail/model/memory_layout.hpp"

namespace stance::detail {

/// Where an agent keeps the places that `push` remembers, after its slots. The newest is first.
/// Each has its innermost state, the time at each level, and a copy of the visit area.
struct Places {
  /// False if no rule pushes.
  explicit operator bool() const { return depth != 0; }

  [[nodiscard]] std::size_t WordsInOne() const { return depth != 0 ? 1 + depth + visits.count : 0; }
  [[nodiscard]] std::size_t End() const {
    return visits.End() + kMaxRememberedPlaces * WordsInOne();
  }

  /// 0 if that place is unused.
  [[nodiscard]] MemoryWord& StateAt(MemoryWord* words, std::size_t index) const {
    return words[visits.End() + index * WordsInOne()];
  }
  [[nodiscard]] std::span<short_time::Duration> TimesAt(MemoryWord* words,
                                                        std::size_t index) const {
    return {&StateAt(words, index) + 1, depth};
  }
  /// Stands in for `words`, to get or set that place's copy of a visit slot.
  [[nodiscard]] MemoryWord* SlotsAt(MemoryWord* words, std::size_t index) const {
    return &StateAt(words, index) + 1 + depth - visits.first;
  }

  /// Remembers where the agent is, `levels` deep. The oldest place may fall off.
  void Push(const InstanceData& instance, std::size_t levels) const {
    MemoryWord* const words = MemoryOf(instance);
    std::copy_backward(&StateAt(words, 0), words + End() - WordsInOne(), words + End());
    StateAt(words, 0) = instance.state;
    for (std::size_t level = 0; level < depth; ++level) {
      TimesAt(words, 0)[level] = level < levels ? instance.TimeAt(level, levels) : 0;
    }
    std::copy_n(words + visits.first, visits.count, SlotsAt(words, 0) + visits.first);
  }

  void Erase(MemoryWord* words, std::size_t index) const {
    MemoryWord* const place = &StateAt(words, index);
    std::fill_n(std::copy(place + WordsInOne(), words + End(), place), WordsInOne(), 0);
  }

  WordRange visits;
  std::size_t depth = 0;  ///< Of the graph's deepest state.
};

}  // namespace stance::detail
