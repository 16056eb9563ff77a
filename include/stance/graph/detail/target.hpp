#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "stance/graph/detail/text/names.hpp"

namespace stance::detail {

/// States are numbered from 1, in the order of the file. 0 is the root: no state, or `[AnyState]`.
using StateIndex = std::uint16_t;

/// Where a rule leads.
struct Target {
  enum class Kind : std::uint8_t { State, Default, Back, Resume, Stay };

  bool operator==(const Target&) const = default;

  /// For a `KeyMap`. It has 24 bits.
  [[nodiscard]] std::uint64_t ToWord() const {
    return static_cast<std::uint64_t>(kind) << 16 | state;
  }
  static Target FromWord(std::uint64_t word) {
    return {static_cast<Kind>(word >> 16), static_cast<StateIndex>(word)};
  }

  Kind kind = Kind::State;
  StateIndex state = 0;  ///< For `Kind::State` alone.
};

/// By `Target::Kind`. A section of the same name wins over one of these.
inline constexpr std::string_view kBuiltInTargets[] = {"", "Default", "Back", "Resume", "Stay"};

constexpr std::optional<Target> FindBuiltInTarget(std::string_view name) {
  for (std::size_t kind = 1; kind < std::size(kBuiltInTargets); ++kind) {
    if (NamesMatch(name, kBuiltInTargets[kind])) return Target{static_cast<Target::Kind>(kind)};
  }
  return std::nullopt;
}

constexpr std::string_view BuiltInName(Target::Kind kind) {
  return kBuiltInTargets[static_cast<std::size_t>(kind)];
}

}  // namespace stance::detail
