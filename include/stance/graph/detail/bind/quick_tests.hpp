#pragma once

#include <array>
#include <cstddef>

#include "stance/graph/detail/bind/arguments.hpp"
#include "stance/graph/hook_context.hpp"

// The common part of one agent's tick: plain triggers that turn out false. It makes that tick a
// sixth faster.
//
// One shared loop would call every state's triggers from one place, and the processor would
// mispredict most of those calls. So this is unrolled, and inlined after each stay hook. Each call
// then has one target, and only the jump to the stay hook is hard to predict.

namespace stance::detail {

/// Calls a trigger. It is also true if the trigger has called `ForceSetStateNow`, to end the tests.
using QuickCall = bool (*)(void* callable, void* agent, HookContext& context,
                           const Argument* arguments);

/// The first term of a rule, as a direct call of the game's trigger.
struct QuickTest {
  QuickCall call = nullptr;
  void* callable = nullptr;
  const Argument* arguments = nullptr;
  const StateLabel* timedBy = nullptr;
};

/// The quick tests of a state's first rules, up to one that has none.
struct QuickTests {
  /// Returns the number of the first test that holds, else `count`.
  STANCE_DETAIL_INLINE std::size_t Run(void* agent, HookContext& context) const {
    const auto stopsAt = [&](std::size_t index) STANCE_DETAIL_INLINE {
      if (index == count) return true;
      const QuickTest& test = tests[index];
      ContextAccess::Of(context).state = test.timedBy;
      return test.call(test.callable, agent, context, test.arguments);
    };
    static_assert(sizeof tests == 4 * sizeof(QuickTest));
    return stopsAt(0) ? 0 : stopsAt(1) ? 1 : stopsAt(2) ? 2 : stopsAt(3) ? 3 : 4;
  }

  std::uint8_t count = 0;
  bool coverEveryRule = false;
  const StateLabel* stayOwner = nullptr;  ///< The state of the stay hook that runs before them.
  std::array<QuickTest, 4> tests{};
};

/// Runs a state's innermost stay hook, and then returns `tests.Run`.
using StayThenTest = std::size_t (*)(void* callable, void* agent, HookContext& context,
                                     const QuickTests& tests, float dt);

}  // namespace stance::detail
