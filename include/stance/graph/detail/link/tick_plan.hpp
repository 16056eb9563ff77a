#pragma once

#include <cstddef>
#include <optional>

#include "stance/graph/detail/model/tables.hpp"

// Works out once, for each state, what a tick in that state has to run.

namespace stance::detail {

/// Puts a section among those that apply in `state`, by the order of its rules.
inline void PlanSection(StateRow& state, const StateRow& section) {
  if (section.ownRules.empty()) return;
  std::size_t at = state.sectionCount++;
  for (; at > 0 && state.sections[at - 1]->ownRules[0].order > section.ownRules[0].order; --at) {
    state.sections[at] = state.sections[at - 1];
  }
  state.sections[at] = &section;
}

inline void PlanLastStay(StateRow& state) {
  // A state's stay actions come after its hook, so then the tests can't follow the hook at once.
  const bool endsWithHook = state.stayCount != 0 && state.Stays().back()->StayActions().empty();
  state.earlyStayCount = static_cast<std::uint8_t>(state.stayCount - (endsWithHook ? 1 : 0));
  if (!endsWithHook) {
    state.lastStay = [](void* /*callable*/, void* agent, HookContext& context,
                        const QuickTests& tests,
                        float /*dt*/) { return tests.Run(agent, context); };
    return;
  }
  const StateRow& owner = *state.Stays().back();
  state.quickTests.stayOwner = &owner;
  state.lastStay = owner.hooks->onStay.callThenTest;
  state.lastStayCallable = owner.hooks->onStay.callable.get();
}

inline void PlanQuickTests(StateRow& state) {
  QuickTests& quick = state.quickTests;
  for (const StateRow* section : state.Sections()) {
    for (const Rule& rule : section->ownRules) {
      const bool mayBePassedOver =
          rule.onceMark != nullptr || (state.IsShieldedFrom(*section) && rule.Interrupts());
      if (mayBePassedOver || rule.terms.empty()) return;
      std::optional<QuickTest> test = rule.terms[0]->AsQuickTest();
      if (!test || rule.terms[0]->negated || quick.count == quick.tests.size()) return;
      test->timedBy = &state.ClockFor(*section);
      quick.tests[quick.count++] = *test;
    }
  }
  quick.coverEveryRule = true;
}

inline void PlanTick(Tables& tables, StateRow& state) {
  PlanSection(state, tables.Root());
  for (const StateRow* level : state.Path()) {
    PlanSection(state, *level);
    tables.hasGuards = tables.hasGuards || level->hooks->canEnter || level->hooks->canExit;
    if (level->hooks->onStay || !level->StayActions().empty())
      state.stays[state.stayCount++] = level;
    state.eventsNamedOnPath |= level->eventsNamedOnPath;
    state.isPassedOverByBack = state.isPassedOverByBack || level->isPassedOverByBack;
  }
  PlanLastStay(state);
  PlanQuickTests(state);
}

}  // namespace stance::detail
