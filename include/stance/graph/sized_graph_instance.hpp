#pragma once

#include <array>
#include <cstddef>

#include "stance/graph/graph_instance.hpp"

namespace stance {

/// A `GraphInstance` with room to remember: cooldowns, random draws, `for`, `once` and `push`.
///
///     struct Boss {
///       stance::SizedGraphInstance<192> brain;  // sizeof is 192
///     };
///
/// If a file needs more than `kBytes`, loading it fails and names the size to use. It is as plain
/// as a `GraphInstance`: it has no address or padding, and a copy is a snapshot. Save games use
/// `ExportText`.
template <std::size_t kBytes>
class SizedGraphInstance {
  static_assert(kBytes >= sizeof(GraphInstance) && kBytes % sizeof(detail::MemoryWord) == 0,
                "The size of a SizedGraphInstance is a multiple of 4, and at least 32.");

 public:
  /// Whether both are in the same states, and remember the same.
  bool operator==(const SizedGraphInstance&) const = default;

 private:
  friend detail::InstanceAccess;
  detail::InstanceData data_;
  std::array<detail::MemoryWord, (kBytes - sizeof(GraphInstance)) / sizeof(detail::MemoryWord)>
      memory_{};
};

/// With no room to spare, it has no array: an empty one would still take a byte.
template <>
class SizedGraphInstance<sizeof(GraphInstance)> {
 public:
  /// Whether both are in the same states.
  bool operator==(const SizedGraphInstance&) const = default;

 private:
  friend detail::InstanceAccess;
  detail::InstanceData data_;
};

}  // namespace stance
