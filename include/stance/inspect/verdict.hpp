#pragma once

#include <string>

#include "stance/core/change_result.hpp"

namespace stance {

/// Whether a state can be entered now, and which state says no.
struct Verdict {
  ChangeResult result = ChangeResult::Invalid;  ///< What `CheckSetState` gives.
  std::string refusedBy;                        ///< Empty unless a guard refused.
};

}  // namespace stance
