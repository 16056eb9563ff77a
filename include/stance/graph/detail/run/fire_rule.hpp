#pragma once

#include <cstdint>

#include "stance/graph/detail/run/change.hpp"

namespace stance::detail {

/// What an agent does after a rule whose condition held.
enum class RuleOutcome : std::uint8_t { TryNextRule, SkipSection, EndTick };

/// Acts on a rule whose condition holds. `current` is the state in which the tick began.
STANCE_DETAIL_NOINLINE inline RuleOutcome FireRule(const AgentInGraph& agent,
                                                   const StateRow& current, const Rule& rule,
                                                   TickEvents& events) {
  const Tables& tables = *agent.graph;
  STANCE_DETAIL_INVARIANT(rule.owner == 0 || current.IsWithin(tables.states[rule.owner]));
  // A hook has overwritten the instance, or the agent is in a crowd twice.
  if (&agent.Current() != &current) return RuleOutcome::EndTick;

  const StateRow& target = tables.Resolve(rule.target, *agent.instance);
  if (target.depth > tables.states[rule.owner].depth && current.IsWithin(target)) {
    events.Use(*agent.instance, rule.events, false);
    return RuleOutcome::SkipSection;
  }
  const Change change{agent, target};
  if (const GuardAnswer answer = change.Ask(); answer.result != ChangeResult::Allowed) {
    change.NotifyObservers(answer, &rule);
    return RuleOutcome::TryNextRule;
  }
  events.Use(*agent.instance, rule.events, true);
  change.Make(&rule);
  return RuleOutcome::EndTick;
}

}  // namespace stance::detail
