#pragma once

// The misuse of a name that the game passes, and that means nothing.

#include <string>
#include <string_view>

#include "stance/core/misuse.hpp"
#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/detail/text/nearest_name.hpp"

namespace stance::detail {

/// `fix` is said if there is no `nearest` name.
STANCE_DETAIL_COLD inline void NoSuchName(const char* kind, std::string_view name,
                                          const std::string& nearest, const char* fix) {
  Misuse((std::string{"No "} + kind + " is named " + Quoted(name) + ", so the call was ignored. " +
          (nearest.empty() ? fix : "Did you mean " + Quoted(nearest) + '?'))
             .c_str());
}

STANCE_DETAIL_COLD inline void NoSuchPhase(const BindingTable& table, std::string_view name) {
  NearestName nearest{name};
  for (const BoundPhase& phase : table.phases.items) nearest.Offer(phase.name);
  NoSuchName("phase", name, nearest.Name(), "Declare it first, with bindings.AddPhase.");
}

}  // namespace stance::detail
