#pragma once

#include <string_view>

#include "stance/core/change_result.hpp"
#include "stance/core/ids.hpp"

namespace stance {

/// What a graph's observer hears: a change if `result` is `Allowed`, else a refusal. Its text lives
/// as long as the graph.
struct GraphChangeReport {
  StateId previous;                             ///< The innermost state before. Empty at a start.
  StateId next;                                 ///< The innermost state after. Empty at a stop.
  std::string_view previousName;                ///< Its full name.
  std::string_view nextName;                    ///< Its full name.
  ChangeResult result = ChangeResult::Allowed;  ///< Why not, for a refusal.
  std::string_view refusedBy;  ///< The state whose guard said no, which may be a parent.
  std::string_view rule;       ///< As written. Empty if code asked for the change.
  int line = 0;                ///< Of the rule.
  bool forced = false;         ///< The guards weren't asked.
};

}  // namespace stance
