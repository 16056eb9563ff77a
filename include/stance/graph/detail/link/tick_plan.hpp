#pragma once

#include <algorithm>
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

inline void PlanLastStay(const HookHost& host, StateRow& state) {
  // A state's stay actions come after its hook, so then the tests can't follow the hook at once.
  const bool endsWithHook = state.stayCount != 0 && state.Stays().back()->StayActions().empty();
  state.earlyStayCount = static_cast<std::uint8_t>(state.stayCount - (endsWithHook ? 1 : 0));
  state.quick.run = RunQuickTests;
  if (!endsWithHook) return;
  const StateRow& owner = *state.Stays().back();
  state.quick.stayOwner = {&host, &owner};
  state.quick.run = owner.hooks->onStay.callThenTest;
  state.quick.stayCallable = owner.hooks->onStay.callable.get();
  if (state.stayCount > 1 || state.leaf != &state) return;
  state.crowd.stayAll = owner.hooks->onStay.callAll;
  state.crowd.stayCallable = state.quick.stayCallable;
  state.crowd.stayOwner = &owner;
}

/// Lists the first terms of a state's rules, up to one that is out of the ordinary.
inline void PlanFirstTerms(const HookHost& host, StateRow& state) {
  QuickTick& quick = state.quick;
  CrowdPlan& crowd = state.crowd;
  crowd.depth = state.depth;
  for (const StateRow* section : state.Sections()) {
    const StateRow& timedBy = state.ClockFor(*section);
    const RuleClock clock = state.ClockOf(timedBy);
    for (const Rule& rule : section->ownRules) {
      const bool mayBePassedOver = state.IsShieldedFrom(*section) && rule.Interrupts();
      const Term* const term = rule.firstTest;
      if (mayBePassedOver || term == nullptr || crowd.stepCount == CrowdPlan::kMostSteps) return;
      crowd.rules[crowd.stepCount] = &rule;
      const WordTest* const word = term->WordTestOn(clock);
      crowd.steps[crowd.stepCount++] = {word != nullptr ? SplitterOf(*word) : term->splitter,
                                        &timedBy};
      if (quick.count == kMostQuickTests) continue;
      QuickTest& test = quick.tests[quick.count++];
      test = word != nullptr ? QuickTestOf(*word) : term->AsQuickTest();
      test.owner = {&host, &timedBy};
      test.clock = clock;
    }
  }
  crowd.coversEveryRule = true;
}

inline void PlanQuickTests(const HookHost& host, StateRow& state) {
  PlanFirstTerms(host, state);
  QuickTick& quick = state.quick;
  const bool coverEveryRule = state.crowd.coversEveryRule && state.crowd.stepCount == quick.count;
  quick.whenAllFail = coverEveryRule ? std::uint8_t{QuickTick::kNoRuleHolds} : quick.count;
  // The word tests always read four words. A lane that is unused reads one that is known to be
  // there.
  const auto tests = std::span{quick.tests}.first(quick.count);
  const auto reading = std::ranges::find_if(
      tests, [](const QuickTest& test) { return test.word && test.word->count != 0; });
  quick.areAllWords =
      reading != tests.end() &&
      std::ranges::all_of(tests, [](const QuickTest& test) { return test.word.has_value(); });
  for (std::size_t i = 0; quick.areAllWords && i < kMostQuickTests; ++i) {
    const bool isUsed = i < quick.count && tests[i].word->count != 0;
    quick.words.Set(i, isUsed ? *tests[i].word : WordTest{reading->word->offset});
  }
}

inline void PlanTick(Tables& tables, const HookHost& host, StateRow& state) {
  PlanSection(state, tables.Root());
  for (const StateRow* level : state.Path()) {
    PlanSection(state, *level);
    tables.hasGuards = tables.hasGuards || level->hooks->canEnter || level->hooks->canExit;
    if (level->hooks->onStay || !level->StayActions().empty())
      state.stays[state.stayCount++] = level;
    state.eventsNamedOnPath |= level->eventsNamedOnPath;
    state.isPassedOverByBack = state.isPassedOverByBack || level->isPassedOverByBack;
  }
  PlanLastStay(host, state);
  PlanQuickTests(host, state);
  state.hasEarlyWork = state.earlyStayCount != 0 || tables.hasTimers;
}

}  // namespace stance::detail
