#pragma once

#include <span>

#include "stance/graph/detail/run/fire_rule.hpp"

// The walk through a state's rules. One agent and a crowd both take it, so they can't disagree.
//
// It moves agents between groups, which for one agent are just flags. `TAgents` has:
//
//   Group                       with IsEmpty, Members, Add, TakeAll and SwapWith
//   UseClockOf(state)           for the terms that follow
//   Split(term, open, passed)   moves those for which the term holds to `passed`, which is empty
//   Fire(member, rule)          `FireRule` for that agent

namespace stance::detail {

template <class TAgents, class TGroup>
STANCE_DETAIL_INLINE inline void SplitByTerm(TAgents& agents, const Term& term, TGroup& open,
                                             TGroup& passed) {
  agents.Split(term, open, passed);
  if (term.negated) open.SwapWith(passed);
}

/// Moves the agents for which every term holds from `open` to `passed`. An agent is asked no
/// further than its first false term.
template <class TAgents, class TGroup>
STANCE_DETAIL_INLINE inline void SplitByCondition(TAgents& agents, const Rule& rule, TGroup& open,
                                                  TGroup& passed) {
  SplitByTerm(agents, *rule.terms[0], open, passed);
  for (std::size_t i = 1; !passed.IsEmpty() && i < rule.terms.size(); ++i) {
    TGroup failed;
    failed.TakeAll(passed);
    SplitByTerm(agents, *rule.terms[i], failed, passed);
    open.TakeAll(failed);
  }
}

/// Tries the rules for the agents of `open`, which are all in `current`.
template <class TAgents>
STANCE_DETAIL_INLINE inline void WalkRules(TAgents& agents, const StateRow& current,
                                           typename TAgents::Group& open) {
  typename TAgents::Group skipping;  // They have left this section, and rejoin at the next.
  for (const StateRow* section : current.Sections()) {
    agents.UseClockOf(current.ClockFor(*section));
    for (const Rule& rule : section->ownRules) {
      if (open.IsEmpty()) break;
      typename TAgents::Group passed;
      SplitByCondition(agents, rule, open, passed);
      for (const BatchIndex member : passed.Members()) {
        switch (agents.Fire(member, rule)) {
          case RuleOutcome::TryNextRule:
            open.Add(member);
            break;
          case RuleOutcome::SkipSection:
            skipping.Add(member);
            break;
          case RuleOutcome::EndTick:
            break;
        }
      }
    }
    open.TakeAll(skipping);
  }
}

}  // namespace stance::detail
