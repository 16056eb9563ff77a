#pragma once

#include <cstdint>

#include "stance/graph/detail/run/choice.hpp"

namespace stance::detail {

/// What came of a rule whose condition held.
enum class RuleOutcome : std::uint8_t {
  Changed,    ///< The tick is over.
  Acted,      ///< It has no target. The next rule is tried.
  Refused,    ///< The next rule is tried.
  HeldBack,   ///< Its target is active, so the rest of its section is skipped.
  Displaced,  ///< A hook has overwritten the instance, or the agent is in a crowd twice.
};

/// Whether a target is active, and lies inside the rule's own section. So the dead stay dead.
STANCE_DETAIL_INLINE inline bool IsHeldBack(const Tables& tables, const InstanceData& instance,
                                            const StateRow& current, const Rule& rule) {
  if (!rule.mayBeHeldBack) return false;
  for (const RuleTarget& option : rule.targets) {
    const StateRow& target = tables.Resolve(option.target, instance);
    if (target.depth > tables.states[rule.owner].depth && current.IsWithin(target)) return true;
  }
  return false;
}

STANCE_DETAIL_INLINE inline void RememberFiring(const AgentInGraph& agent, const Rule& rule) {
  if (rule.onceMark != nullptr) rule.onceMark->Set(agent.Memory(), 1);
  for (const MemorySlot* slot : rule.clearedOnFiring) slot->Set(agent.Memory(), 0);
}

STANCE_DETAIL_NOINLINE inline RuleOutcome FireRuleWithNoTarget(const AgentInGraph& agent,
                                                               const StateRow& current,
                                                               const Rule& rule,
                                                               TickEvents& events) {
  events.Use(*agent.instance, rule.events, false);
  RememberFiring(agent, rule);
  HookContext context = agent.ContextFor(current.ClockFor(agent.graph->states[rule.owner]));
  for (const ActionCall& action : rule.actions) action(context);
  return RuleOutcome::Acted;
}

/// Acts on a rule whose condition holds. `current` is the state in which the walk began.
STANCE_DETAIL_NOINLINE inline RuleOutcome FireRule(const AgentInGraph& agent,
                                                   const StateRow& current, const Rule& rule,
                                                   TickEvents& events) {
  const Tables& tables = *agent.graph;
  STANCE_DETAIL_INVARIANT(rule.owner == 0 || current.IsWithin(tables.states[rule.owner]));
  if (!tables.IsIn(*agent.instance, current)) return RuleOutcome::Displaced;
  if (rule.targets.empty()) return FireRuleWithNoTarget(agent, current, rule, events);
  if (IsHeldBack(tables, *agent.instance, current, rule)) {
    events.Use(*agent.instance, rule.events, false);
    return RuleOutcome::HeldBack;
  }

  const RuleTarget* const option =
      rule.isChoice ? Choose(agent, rule, events.recording) : rule.targets.data();
  if (option == nullptr) return RuleOutcome::Refused;
  Change change{agent, current, tables.Resolve(option->target, *agent.instance),
                option->target.kind};
  if (const GuardAnswer answer = rule.isChoice || rule.forces ? GuardAnswer{} : change.Ask();
      !answer.Allows()) {
    change.ReportRefusal(answer, rule, events.recording);
    return RuleOutcome::Refused;
  }
  events.Use(*agent.instance, rule.events, true);
  RememberFiring(agent, rule);
  change.Make(&rule, rule.forces);
  return RuleOutcome::Changed;
}

/// `FireRule`, which any recording of the tick hears of.
STANCE_DETAIL_INLINE inline RuleOutcome FireAndRecord(const AgentInGraph& agent,
                                                      const StateRow& current, const Rule& rule,
                                                      TickEvents& events) {
  const RuleOutcome outcome = FireRule(agent, current, rule, events);
  if (events.recording != nullptr && outcome != RuleOutcome::Displaced) [[unlikely]] {
    events.recording->OnOutcome(rule, outcome == RuleOutcome::Refused    ? RuleStatus::Refused
                                      : outcome == RuleOutcome::HeldBack ? RuleStatus::HeldBack
                                                                         : RuleStatus::Fired);
  }
  return outcome;
}

}  // namespace stance::detail
