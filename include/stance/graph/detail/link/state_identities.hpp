#pragma once

#include <cstdint>

#include "stance/graph/detail/model/successor.hpp"

namespace stance::detail {

/// Completes each state's id, and the index that `FindSuccessor` searches.
inline void DescribeIdentities(Tables& tables) {
  const auto states = std::span{tables.states}.subspan(1);
  for (StateRow& state : states) {
    const StatePath path = IdAccess::Of(state.id).path = PathOf(state.name);
    for (unsigned parentSet = 0; parentSet < path.ParentSetCount(); ++parentSet) {
      List<const StateRow*>& fitting = tables.byPartialPath[path.KeyWith(parentSet)];
      if (fitting.empty() || fitting.back() != &state) fitting.push_back(&state);
    }
  }

  // One pass over each list, as thousands of states may be called Idle.
  for (const auto& [key, fitting] : tables.byPartialPath.Entries()) {
    const std::uint32_t sum = SumOfKeys(fitting);
    bool isTaken = false;  // Some state has this very name.
    for (const StateRow* state : fitting) {
      StateIdentity& identity = IdAccess::Of(tables.states[state->Index()].id);
      if (identity.path.ShortKey() == key) identity.hasUniqueShortName = fitting.size() == 1;
      if (identity.path.Key() != key) continue;
      identity.rivals = sum - static_cast<std::uint32_t>(identity.key);
      isTaken = true;
    }
    const StateRow* const heir = isTaken ? nullptr : FewestParents(fitting, nullptr);
    if (heir == nullptr) continue;
    StateIdentity& identity = IdAccess::Of(tables.states[heir->Index()].id);
    for (unsigned parentSet = 0; parentSet < identity.path.ParentSetCount(); ++parentSet) {
      if (identity.path.KeyWith(parentSet) != key) continue;
      identity.formerNames = static_cast<std::uint8_t>(identity.formerNames | 1U << parentSet);
    }
  }
}

}  // namespace stance::detail
