#pragma once

#include <span>

#include "stance/graph/detail/run/fire_rule.hpp"

// The walk through a state's rules. One agent and a crowd both take it, so they can't disagree.
//
// It moves agents between groups, which for one agent are just flags. `TAgents` has:
//
//   Group                         with IsEmpty, Members, Add, TakeAll and SwapWith
//   UseClockOf(state)             for the terms that follow
//   Split(term, open, passed)     moves those for which the term holds to `passed`, which is empty
//   SplitIf(test, open, passed)   the same for a test of an `AgentInGraph`
//   DropStopped(group)            removes those for which a hook has called `ForceSetStateNow`
//   MayFire(rule)                 false if this walk lets the rule only skip its section
//   Fire(member, rule)            `FireRule` for that agent

namespace stance::detail {

template <class TAgents, class TGroup>
STANCE_DETAIL_INLINE inline void SplitByTerm(TAgents& agents, const Term& term, TGroup& open,
                                             TGroup& passed) {
  agents.Split(term, open, passed);
  if (term.negated) open.SwapWith(passed);
  agents.DropStopped(passed);
}

/// Moves the agents for which every term holds from `open` to `passed`. An agent is asked no
/// further than its first false term.
template <class TAgents, class TGroup>
STANCE_DETAIL_INLINE inline void SplitByCondition(TAgents& agents, const Rule& rule, TGroup& open,
                                                  TGroup& passed) {
  if (rule.terms.empty()) return passed.TakeAll(open);
  SplitByTerm(agents, *rule.terms[0], open, passed);
  for (std::size_t i = 1; !passed.IsEmpty() && i < rule.terms.size(); ++i) {
    TGroup failed;
    failed.TakeAll(passed);
    SplitByTerm(agents, *rule.terms[i], failed, passed);
    open.TakeAll(failed);
  }
}

/// Tries one rule for the agents of `open`. Each stays there, moves to `skipping`, or is done.
template <class TAgents, class TGroup>
STANCE_DETAIL_INLINE inline void TryRule(TAgents& agents, const Rule& rule, TGroup& open,
                                         TGroup& skipping) {
  TGroup passed;
  SplitByCondition(agents, rule, open, passed);
  for (const BatchIndex member : passed.Members()) {
    switch (agents.Fire(member, rule)) {
      case RuleOutcome::Acted:
      case RuleOutcome::Refused:
        open.Add(member);
        break;
      case RuleOutcome::HeldBack:
        skipping.Add(member);
        break;
      case RuleOutcome::Changed:
      case RuleOutcome::Displaced:
        break;
    }
  }
}

/// The same for a rule that some of them pass over.
template <class TAgents, class TGroup>
STANCE_DETAIL_NOINLINE void TryRuleForSome(TAgents& agents, const StateRow& current,
                                           const Rule& rule, bool mayNotFire, TGroup& open,
                                           TGroup& skipping) {
  const auto isPassedOver = [&](const AgentInGraph& agent) {
    return IsPassedOver(agent, current, rule, mayNotFire);
  };
  TGroup passingOver;
  agents.SplitIf(isPassedOver, open, passingOver);
  if (!open.IsEmpty()) TryRule(agents, rule, open, skipping);
  open.TakeAll(passingOver);
}

/// Tries the rules of those sections for the agents of `open`, which are all in `current`.
template <class TAgents>
STANCE_DETAIL_INLINE inline void WalkRules(TAgents& agents, const StateRow& current,
                                           std::span<const StateRow* const> sections,
                                           typename TAgents::Group& open) {
  typename TAgents::Group skipping;  // They have left this section, and rejoin at the next.
  for (const StateRow* section : sections) {
    agents.UseClockOf(current.ClockFor(*section));
    const bool shielded = current.IsShieldedFrom(*section);
    for (const Rule& rule : section->ownRules) {
      agents.DropStopped(open);
      if (open.IsEmpty()) break;
      const bool mayNotFire = (shielded && rule.Interrupts()) || !agents.MayFire(rule);
      if (mayNotFire || rule.onceMark != nullptr) [[unlikely]] {
        TryRuleForSome(agents, current, rule, mayNotFire, open, skipping);
      } else {
        TryRule(agents, rule, open, skipping);
      }
    }
    open.TakeAll(skipping);
  }
}

}  // namespace stance::detail
