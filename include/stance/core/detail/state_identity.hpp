#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "stance/core/config.hpp"
#include "stance/core/detail/hash.hpp"

namespace stance::detail {

/// A state's full name, as a hash for each of its parts. Case and suffixes don't count.
struct StatePath {
  [[nodiscard]] constexpr std::size_t Depth() const {
    std::size_t depth = 0;
    while (depth < parts.size() && parts[depth] != 0) ++depth;
    return depth;
  }

  [[nodiscard]] constexpr std::uint32_t ShortPart() const {
    return parts[0] != 0 ? parts[Depth() - 1] : 0;
  }

  /// How many sets of its parents there are, the empty set and the whole one included.
  [[nodiscard]] constexpr unsigned ParentSetCount() const { return (1U << Depth()) / 2; }

  /// A hash of the name with only some of its parents: bit N of `parentSet` keeps the one at level
  /// N.
  [[nodiscard]] constexpr std::uint64_t KeyWith(unsigned parentSet) const {
    std::uint64_t key = 0;
    for (std::size_t level = 0; level < Depth(); ++level) {
      if (level + 1 == Depth() || (parentSet >> level & 1) != 0) key = Scramble(key, parts[level]);
    }
    return key;
  }
  [[nodiscard]] constexpr std::uint64_t Key() const { return KeyWith(~0U); }
  [[nodiscard]] constexpr std::uint64_t ShortKey() const { return KeyWith(0); }

  std::array<std::uint32_t, 4> parts{};  ///< Outermost first. 0 where there is none.
};

/// What a `StateId` holds: enough to find its state in a graph that has been edited since.
/// graph/detail/model/successor.hpp has the rule.
struct StateIdentity {
  /// Whether that rule takes `older`, of another graph, for this state, as far as two ids can tell.
  [[nodiscard]] constexpr bool Succeeds(const StateIdentity& older) const {
    if (path.ShortPart() != older.path.ShortPart()) return false;
    if (hasUniqueShortName && older.hasUniqueShortName) return true;
    if (older.rivals == static_cast<std::uint32_t>(key)) return false;
    for (unsigned parentSet = 0; parentSet < path.ParentSetCount(); ++parentSet) {
      if ((formerNames >> parentSet & 1) != 0 && path.KeyWith(parentSet) == older.path.Key())
        return true;
    }
    return false;
  }

  std::uint64_t key = 0;  ///< The hash of its exact full name. 0 for no state.
  StatePath path{};
  /// The sum of the keys of its graph's other states that this name would fit, if it were gone.
  std::uint32_t rivals = 0;
  std::uint16_t index = 0;       ///< Where its graph keeps it.
  std::uint8_t formerNames = 0;  ///< A bit for each set of parents with which its name leads here.
  bool hasUniqueShortName = false;
};

}  // namespace stance::detail
