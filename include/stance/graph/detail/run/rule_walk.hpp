#pragma once

#include "stance/graph/detail/run/fire_rule.hpp"

// The walk through a state's rules. One agent and a crowd both take it, so they can't disagree.
//
// It moves agents between groups, which for one agent are just flags. `TAgents` has:
//
//   Group                         a range, with IsEmpty, Add, TakeAll and SwapWith
//   NewGroup                      the same, which starts empty
//   UseClockOf(state)             for the terms that follow
//   Split(term, open, passed)     moves those for which the term holds to `passed`, which is empty
//   SplitIf(test, open, passed)   the same for a test of an `InstanceData`
//   DropStopped(group)            removes those for which a hook has called `ForceSetStateNow`
//   MayFire(rule)                 false if this walk lets the rule only skip its section
//   Fire(member, rule)            `FireRule` for that agent

namespace stance::detail {

template <class TAgents>
class RuleWalk {
  using Group = typename TAgents::Group;
  using NewGroup = typename TAgents::NewGroup;

 public:
  /// The agents of `open` are all in `current`.
  STANCE_DETAIL_ALWAYS_INLINE RuleWalk(TAgents& agents, const Tables& tables,
                                       const StateRow& current, Group& open)
      : agents_{agents}, tables_{tables}, current_{current}, open_{open} {}

  void TryAllSections() { TryAllAfter(0); }

  /// For when the first `tried` rules have been.
  STANCE_DETAIL_NOINLINE void TryAllAfter(std::size_t tried) {
    for (const StateRow* const section : current_.Sections()) {
      const std::size_t size = section->ownRules.size();
      if (tried <= size) {
        agents_.UseClockOf(current_.ClockFor(*section));
        TryRulesFrom(tried, *section);
      }
      tried -= (std::min)(tried, size);
    }
  }

  /// For when `passed` have passed the first test of that step of the state's `CrowdPlan`, and are
  /// no longer open. Returns false if some now skip a section, so that only `TryAllAfter` can go
  /// on.
  STANCE_DETAIL_ALWAYS_INLINE bool FinishStep(std::size_t step, Group passed) {
    agents_.UseClockOf(*current_.crowd.steps[step].timedBy);
    static_cast<Group&>(passed_) = passed;
    FinishRule(*current_.crowd.rules[step]);
    return skipping_.IsEmpty();
  }

  void TrySection(const StateRow& section) {
    agents_.UseClockOf(current_.ClockFor(section));
    TryRulesFrom(0, section);
  }

 private:
  STANCE_DETAIL_ALWAYS_INLINE void TryRulesFrom(std::size_t first, const StateRow& section) {
    TAgents& agents = agents_;
    Group& open = open_;
    const bool shielded = current_.IsShieldedFrom(section);
    for (const Rule& rule : section.ownRules.subspan(first)) {
      agents.DropStopped(open);
      if (open.IsEmpty()) break;
      const bool mayNotFire = (shielded && rule.Interrupts()) || !agents.MayFire(rule);
      if (rule.firstTest == nullptr || mayNotFire) [[unlikely]] {
        TryAnyRule(rule, mayNotFire);
        continue;
      }
      agents.Split(*rule.firstTest, open, passed_);
      if (!passed_.IsEmpty()) FinishRule(rule);
    }
    open.TakeAll(skipping_);
  }

  /// For a rule that may only skip its section, or whose first term is negated or missing.
  STANCE_DETAIL_NOINLINE void TryAnyRule(const Rule& rule, bool mayNotFire) {
    NewGroup passingOver;
    if (mayNotFire) {
      agents_.SplitIf(
          [&](const InstanceData& instance) {
            return rule.HasFiredOnce(instance) || !IsHeldBack(tables_, instance, current_, rule);
          },
          open_, passingOver);
    }
    if (rule.terms.empty()) {
      passed_.TakeAll(open_);
    } else if (!open_.IsEmpty()) {
      SplitByTerm(*rule.terms[0], open_);
    }
    if (!passed_.IsEmpty()) FinishRule(rule);
    open_.TakeAll(passingOver);
  }

  STANCE_DETAIL_ALWAYS_INLINE void SplitByTerm(const Term& term, Group& from) {
    agents_.Split(term, from, passed_);
    if (term.negated) from.SwapWith(passed_);
  }

  /// For the agents that have passed the rule's first term. Each is asked no further than its first
  /// false term, and then is open again, skips the section, or is done.
  STANCE_DETAIL_NOINLINE void FinishRule(const Rule& rule) {
    agents_.DropStopped(passed_);
    for (std::size_t i = 1; !passed_.IsEmpty() && i < rule.terms.size(); ++i) {
      NewGroup failed;
      failed.TakeAll(passed_);
      SplitByTerm(*rule.terms[i], failed);
      agents_.DropStopped(passed_);
      open_.TakeAll(failed);
    }
    for (const BatchIndex member : passed_) {
      switch (agents_.Fire(member, rule)) {
        case RuleOutcome::Acted:
        case RuleOutcome::Refused:
          open_.Add(member);
          break;
        case RuleOutcome::HeldBack:
          skipping_.Add(member);
          break;
        case RuleOutcome::Changed:
        case RuleOutcome::Displaced:
          break;
      }
    }
    passed_.count = 0;
  }

  TAgents& agents_;
  const Tables& tables_;
  const StateRow& current_;
  Group& open_;
  NewGroup passed_;    ///< Empty between rules.
  NewGroup skipping_;  ///< They have left this section, and rejoin at the next.
};

}  // namespace stance::detail
