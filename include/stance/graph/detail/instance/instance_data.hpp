#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "stance/graph/detail/short_time.hpp"
#include "stance/graph/limits.hpp"

namespace stance::detail {

/// States are numbered from 1, in the order of the file. 0 is the root: no state, or `[AnyState]`.
using StateIndex = std::uint16_t;

/// One bit for each event of a graph.
using EventSet = std::uint32_t;

/// Events are numbered from 1. Any other number gives the empty set.
constexpr EventSet EventBit(std::size_t number) {
  return number - 1 < kMaxEvents ? 1U << (number - 1) : 0;
}

/// What a `GraphInstance` holds. It is all zero while the agent is stopped.
struct InstanceData {
  /// Time in the state that is `level` deep, from 0, while the innermost is at `depth - 1`.
  [[nodiscard]] short_time::Duration TimeAt(std::size_t level, std::size_t depth) const {
    short_time::Duration total = time;
    for (; level + 1 < depth; ++level) total = short_time::AddTime(total, headStarts[level]);
    return total;
  }

  void DropBuffered() {
    buffered = 0;
    timeOut = 0;
  }

  bool operator==(const InstanceData&) const = default;

  StateIndex state = 0;              ///< The innermost active one.
  std::uint8_t tag = 0;              ///< Of the graph that the numbers here belong to.
  std::uint8_t buffered = 0;         ///< The buffered event's number, or 0.
  short_time::Duration time = 0;     ///< In the innermost state.
  EventSet events = 0;               ///< Sent, and not yet used.
  short_time::Duration timeOut = 0;  ///< What the buffered event has left.
  /// How long each parent had been active when its child was entered. So a tick advances one timer,
  /// however deep the agent is.
  std::array<short_time::Duration, kMaxDepth - 1> headStarts{};
  StateIndex defaultState = 0;
  StateIndex backState = 0;  ///< 0 while `Back` means `Default`.
};

using MemoryWord = std::uint32_t;

/// The size of an instance that has so many words of memory.
constexpr std::size_t InstanceBytes(std::size_t words) {
  return sizeof(InstanceData) + words * sizeof(MemoryWord);
}

/// The words that follow the data in a `SizedGraphInstance`. The loader has checked that there are
/// as many as the graph uses.
STANCE_DETAIL_ALWAYS_INLINE inline MemoryWord* MemoryOf(const InstanceData& instance) {
  return reinterpret_cast<MemoryWord*>(const_cast<InstanceData*>(&instance) + 1);
}

}  // namespace stance::detail
