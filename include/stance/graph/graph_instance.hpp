#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "stance/fwd.hpp"
#include "stance/graph/detail/instance.hpp"

namespace stance {

/// All that a graph keeps for one agent, in `kBytes`. `GraphInstance` is the one of 256 bytes,
/// which fits ordinary files. A game that counts bytes picks another size:
///
///     struct Crow {
///       stance::SizedGraphInstance<32> brain;  // sizeof is 32
///     };
///
/// If a file needs more, loading it fails and names the size to use. Any room that a file leaves
/// holds sent events.
///
/// It has no address or padding, so a copy is a snapshot. Its bytes are the same on every
/// little-endian platform, but may change between releases: save games use `ExportText`.
template <std::size_t kBytes>
class SizedGraphInstance {
  static_assert(kBytes >= 32 && kBytes % 4 == 0,
                "The size of a SizedGraphInstance is a multiple of 4, and at least 32.");

 public:
  /// Whether both are in the same states, with the same clock, events and memory.
  bool operator==(const SizedGraphInstance&) const = default;

 private:
  detail::Instance header_;
  std::array<std::uint32_t, (kBytes - sizeof(detail::Instance)) / 4> rest_{};
};

}  // namespace stance
