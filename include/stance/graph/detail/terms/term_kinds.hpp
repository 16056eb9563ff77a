#pragma once

#include "stance/graph/detail/terms/comparison.hpp"
#include "stance/graph/detail/terms/held_for.hpp"
#include "stance/graph/detail/terms/in_state.hpp"
#include "stance/graph/detail/terms/trigger_or_event.hpp"
#include "stance/graph/detail/terms/wait.hpp"

namespace stance::detail {

/// Every kind of term. The parser takes the first whose `startsAt` agrees.
inline constexpr TermKind kTermKinds[] = {kWaitKind, kInStateKind, kComparisonKind, kHeldForKind,
                                          kTriggerOrEventKind};

}  // namespace stance::detail
