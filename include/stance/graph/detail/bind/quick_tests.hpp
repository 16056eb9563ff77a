#pragma once

#include <cstddef>

#include "stance/graph/hook_context.hpp"

// The common part of one agent's tick: plain triggers that turn out false.
//
// One shared loop would call every state's triggers from one place, and the processor would
// mispredict most of those calls. So this is unrolled, and inlined after each stay hook. Each call
// then has one target, and only the jump to the stay hook is hard to predict.

namespace stance::detail {

/// Returns the number of the first test that holds, else how many there are.
STANCE_DETAIL_INLINE inline std::size_t RunQuickTests(void* agent, HookContext& context,
                                                      const StateRow& state) {
  const auto stopsAt = [&](std::size_t index) STANCE_DETAIL_INLINE {
    if (index == state.quickCount) return true;
    const QuickTest& test = state.quickTests[index];
    ContextAccess::Of(context).state = test.timedBy;
    return test.call(test.callable, agent, context, test.argument);
  };
  static_assert(sizeof state.quickTests == 4 * sizeof(QuickTest));
  return stopsAt(0) ? 0 : stopsAt(1) ? 1 : stopsAt(2) ? 2 : stopsAt(3) ? 3 : 4;
}

/// For a state with no stay hook.
inline std::size_t RunQuickTestsAlone(void* /*callable*/, void* agent, HookContext& context,
                                      const StateRow& state, float /*dt*/) {
  return RunQuickTests(agent, context, state);
}

}  // namespace stance::detail
