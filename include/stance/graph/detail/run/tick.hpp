#pragma once

#include "stance/graph/detail/run/change.hpp"

// The rules of a tick, and one agent's tick. crowd.hpp runs the same steps over many agents.

namespace stance::detail {

/// A value that is not a time is misuse, and the wait is then not over.
inline bool HasWaited(const Term& term, HookContext& context) {
  const HookFrame& frame = ContextAccess::Of(context);
  Duration wait = term.wait;
  if (term.value != nullptr) {
    const auto seconds = static_cast<float>((*term.value)(context));
    if (!RequireTime(seconds)) return false;
    wait = ToWait(seconds);
  }
  return TimeIn(*frame.tables, *frame.instance, *frame.state) >= wait;
}

/// Before any `!`.
STANCE_DETAIL_INLINE inline bool Holds(const Term& term, HookContext& context,
                                       std::uint32_t heldEvents) {
  if (term.kind == Term::Kind::Trigger) [[likely]] {
    const BoundTrigger& trigger = *term.trigger;
    const Argument argument =
        term.value != nullptr ? trigger.parameter.Convert((*term.value)(context)) : term.argument;
    return trigger(ContextAccess::Of(context).agent, context, argument);
  }
  return term.kind == Term::Kind::Event ? (heldEvents & term.event) != 0 : HasWaited(term, context);
}

enum class RuleOutcome : std::uint8_t { TryNextRule, SkipSection, EndTick };

/// For a rule whose condition holds. Returns what is to be tried next.
STANCE_DETAIL_NOINLINE inline RuleOutcome Fire(const AgentInGraph& agent, const StateRow& current,
                                               const Rule& rule, TickEvents& tickEvents) {
  const Tables& tables = agent.Graph();
  // A hook has overwritten the instance, or the agent is in a crowd twice.
  if (&CurrentRow(tables, *agent.instance) != &current) return RuleOutcome::EndTick;

  const StateRow& target = tables.Target(rule.target, *agent.instance);
  if (target.depth > tables.states[rule.owner].depth && current.IsWithin(target)) {
    tickEvents.Use(rule.events, false);
    return RuleOutcome::SkipSection;
  }
  const Change change{agent, target};
  if (const GuardAnswer answer = change.Ask(); answer.result != ChangeResult::Allowed) {
    change.NotifyObservers(answer, &rule);
    return RuleOutcome::TryNextRule;
  }
  tickEvents.Use(rule.events, true);
  change.Make(&rule);
  return RuleOutcome::EndTick;
}

/// Enters the first child of a parent that a throwing hook left without one.
STANCE_DETAIL_COLD inline void EnterMissingChild(const AgentInGraph& agent,
                                                 const StateRow& parent) {
  const Change change{agent, parent, parent, parent.depth};
  change.Enter();
  change.NotifyObservers({});
}

/// The rules that the quick tests haven't ruled out. `failed` of those have run and failed, and the
/// next, if there is one, has held.
STANCE_DETAIL_NOINLINE inline void TryRules(const AgentInGraph& agent, const StateRow& current,
                                            HookContext& context, std::size_t failed,
                                            TickEvents& tickEvents) {
  bool firstHeld = failed < current.quickCount;
  for (const std::span<const Rule> section : current.Sections()) {
    const std::size_t done = (std::min)(failed, section.size());
    failed -= done;
    ContextAccess::Of(context).state = &agent.Graph().TimedBy(section[0], current);
    for (const Rule& rule : section.subspan(done)) {
      auto term = rule.terms.begin() + (std::exchange(firstHeld, false) ? 1 : 0);
      while (term != rule.terms.end() && Holds(*term, context, tickEvents.held) != term->negated)
        ++term;
      if (term != rule.terms.end()) continue;
      const RuleOutcome next = Fire(agent, current, rule, tickEvents);
      if (next == RuleOutcome::EndTick) return;
      if (next == RuleOutcome::SkipSection) break;
    }
  }
}

/// The stay hooks, and then the rules. Time has been advanced. Null is an empty tickEvents.
STANCE_DETAIL_INLINE inline void StayAndTryRules(const AgentInGraph& agent, const Tables& tables,
                                                 InstanceData& instance, float dt,
                                                 TickEvents* tickEvents) {
  const StateRow* row = &tables.states[instance.state];
  if (row->leaf != row) [[unlikely]] {
    EnterMissingChild(agent, *row);
    row = row->leaf;
  }
  const StateRow& current = *row;
  HookContext context = ContextAccess::Make(tables, agent.object, instance, current);
  for (std::size_t i = 1; i < current.stayCount; ++i) {
    ContextAccess::Of(context).state = current.stays[i - 1];
    current.stays[i - 1]->hooks->onStay(context, dt);
  }
  const std::size_t failed =
      current.lastStay(current.lastStayCallable, agent.object, context, current, dt);
  if (failed != current.quickCount || !current.allQuick) [[unlikely]] {
    TickEvents empty{};
    TryRules(agent, current, context, failed, tickEvents != nullptr ? *tickEvents : empty);
  }
}

STANCE_DETAIL_NOINLINE inline void StayAndTryRulesWithEvents(const AgentInGraph& agent, float dt) {
  struct OpenEvents {
    InstanceData& instance;
    Duration step;
    TickEvents tickEvents = TickEvents::Open(instance);
    bool finished = false;
    ~OpenEvents() { tickEvents.Close(instance, step, finished); }
  } open{*agent.instance, ToStep(dt)};
  StayAndTryRules(agent, agent.Graph(), open.instance, dt, &open.tickEvents);
  open.finished = true;
}

STANCE_DETAIL_INLINE inline void Tick(const AgentInGraph& agent, float dt) {
  const Tables& tables = agent.Graph();
  InstanceData& instance = *agent.instance;
  if (!RequireTime(dt)) return;
  if (!tables.Runs(instance)) [[unlikely]] {
    TablesFor(tables, instance);
    return;
  }
  BusyScope scope{tables, instance};
  if (scope.OverlapsOuter()) [[unlikely]] {
    AlreadyBusy();
    return;
  }
  instance.time = AddTime(instance.time, ToStep(dt));
  if (TickEvents::IsNeeded(instance)) [[unlikely]] {
    StayAndTryRulesWithEvents(agent, dt);
  } else {
    StayAndTryRules(agent, tables, instance, dt, nullptr);
  }
  RunWaitingRequests(agent, scope);
}

}  // namespace stance::detail
