#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "stance/graph/detail/instance/instance_data.hpp"
#include "stance/graph/detail/names/names.hpp"

namespace stance::detail {

/// Where a rule leads. `Tables::Resolve` turns it into a state.
struct Target {
  enum class Kind : std::uint8_t { State, Default, Back, Resume };

  bool operator==(const Target&) const = default;

  Kind kind = Kind::State;
  StateIndex state = 0;  ///< For `Kind::State` alone.
};

struct BuiltInTarget {
  std::string_view name;
  Target::Kind kind;
};

/// A section of the same name wins over one of these.
inline constexpr BuiltInTarget kBuiltInTargets[] = {{"Default", Target::Kind::Default},
                                                    {"Back", Target::Kind::Back},
                                                    {"Resume", Target::Kind::Resume}};

constexpr std::optional<Target> FindBuiltInTarget(std::string_view name) {
  for (const BuiltInTarget& builtIn : kBuiltInTargets) {
    if (NamesMatch(name, builtIn.name)) return Target{builtIn.kind};
  }
  return std::nullopt;
}

/// Empty for `Kind::State`.
constexpr std::string_view BuiltInName(Target::Kind kind) {
  for (const BuiltInTarget& builtIn : kBuiltInTargets) {
    if (builtIn.kind == kind) return builtIn.name;
  }
  return {};
}

}  // namespace stance::detail
