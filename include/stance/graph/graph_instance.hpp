#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "stance/core/time.hpp"
#include "stance/graph/limits.hpp"

namespace stance {

namespace detail {

/// All zero while the agent is stopped.
struct InstanceData {
  /// Time in the state that is `level` deep, from 0, while the innermost is at `depth - 1`.
  [[nodiscard]] Duration TimeAt(std::size_t level, std::size_t depth) const {
    Duration total = time;
    for (; level + 1 < depth; ++level) total = AddTime(total, headStarts[level]);
    return total;
  }

  bool operator==(const InstanceData&) const = default;

  std::uint16_t state = 0;    ///< The innermost active one.
  std::uint8_t tag = 0;       ///< Of the graph that the numbers here belong to.
  std::uint8_t buffered = 0;  ///< An event's number, from 1.
  Duration time = 0;          ///< In the innermost state.
  std::uint32_t events = 0;   ///< Sent, one bit each.
  Duration timeOut = 0;       ///< Of the buffered event.
  /// How long each ancestor had been active when its child was entered. So a tick advances one
  /// timer, however deep the agent is.
  std::array<Duration, kMaxDepth - 1> headStarts{};
  std::uint16_t defaultState = 0;
  std::uint16_t backState = 0;
};

struct InstanceAccess;

}  // namespace detail

/// All that a graph keeps for one agent. Copy it to take a snapshot. Its bytes are the same on
/// every little-endian platform, but may change between releases: save games use `Export`.
class GraphInstance {
 public:
  bool operator==(const GraphInstance&) const = default;

 private:
  friend detail::InstanceAccess;
  detail::InstanceData data_;
};

static_assert(sizeof(GraphInstance) == 32 && std::is_trivially_copyable_v<GraphInstance> &&
              std::has_unique_object_representations_v<GraphInstance>);

namespace detail {
struct InstanceAccess {
  static InstanceData& Of(GraphInstance& instance) { return instance.data_; }
};
}  // namespace detail

}  // namespace stance
