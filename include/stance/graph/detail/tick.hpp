#pragma once

#include "stance/graph/detail/change.hpp"

// The rules of a tick, and one agent's tick. crowd.hpp runs the same steps over many agents.

namespace stance::detail {

/// The state whose time a rule's `after` and its triggers see.
inline const StateRow& TimedBy(const Tables& tables, const Rule& rule, const StateRow& current) {
  return rule.owner != 0 ? tables.states[rule.owner] : current;
}

/// A value that is not a time is misuse, and the wait is then not over.
inline bool HasWaited(const Term& term, HookContext& context) {
  const Site& site = ContextAccess::Of(context);
  Duration wait = term.wait;
  if (term.value != nullptr) {
    const auto seconds = static_cast<float>((*term.value)(context));
    if (!RequireTime(seconds)) return false;
    wait = ToWait(seconds);
  }
  return TimeIn(*site.tables, *site.instance, *site.state) >= wait;
}

/// Before any `!`.
inline bool Holds(const Term& term, HookContext& context, std::uint32_t heldEvents) {
  if (term.kind == Term::Kind::Trigger) [[likely]] {
    return (*term.trigger)(context, term.value != nullptr ? (*term.value)(context) : term.argument);
  }
  return term.kind == Term::Kind::Event ? (heldEvents & term.event) != 0 : HasWaited(term, context);
}

enum class Next : std::uint8_t { Rule, Section, Tick };

/// For a rule whose condition holds. Returns what is to be tried next.
STANCE_DETAIL_NOINLINE inline Next Fire(const Subject& subject, const StateRow& current,
                                        const Rule& rule, Inbox& inbox) {
  const Tables& tables = subject.Graph();
  // A hook has overwritten the instance, or the agent is in a crowd twice.
  if (&CurrentRow(tables, *subject.instance) != &current) return Next::Tick;

  const StateRow& target = tables.Target(rule.target, *subject.instance);
  if (target.depth > tables.states[rule.owner].depth && current.IsWithin(target)) {
    inbox.Use(rule.events, false);
    return Next::Section;
  }
  const Change change{subject, target};
  if (const Answer answer = change.Ask(); answer.result != ChangeResult::Allowed) {
    change.Tell(answer, &rule);
    return Next::Rule;
  }
  inbox.Use(rule.events, true);
  change.Make(&rule);
  return Next::Tick;
}

/// Enters the first child of a parent that a throwing hook left without one.
STANCE_DETAIL_COLD inline void EnterMissingChild(const Subject& subject, const StateRow& parent) {
  const Change change{subject, parent, parent, parent.depth};
  change.Enter();
  change.Tell({});
}

/// The stay hooks, and then the rules. Time has been advanced.
STANCE_DETAIL_INLINE inline void StayAndTryRules(const Subject& subject, float dt, Inbox& inbox) {
  const Tables& tables = subject.Graph();
  const StateRow* row = &tables.states[subject.instance->state];
  if (row->leaf != row) [[unlikely]] {
    EnterMissingChild(subject, *row);
    row = row->leaf;
  }
  const StateRow& current = *row;
  HookContext context = ContextAccess::Make(tables, subject.agent, *subject.instance, current);
  const StateRow*& contextState = ContextAccess::Of(context).state;

  for (const StateRow* state : std::span{current.stays.data(), current.stayCount}) {
    contextState = state;
    state->hooks->onStay(context, dt);
  }
  for (const std::span<const Rule> section :
       std::span{current.sections.data(), current.sectionCount}) {
    contextState = &TimedBy(tables, section[0], current);
    for (const Rule& rule : section) {
      auto term = rule.terms.begin();
      while (Holds(*term, context, inbox.held) != term->negated && ++term != rule.terms.end())
        continue;
      if (term != rule.terms.end()) [[likely]]
        continue;
      const Next next = Fire(subject, current, rule, inbox);
      if (next == Next::Tick) return;
      if (next == Next::Section) break;
    }
  }
}

inline void Tick(const Subject& subject, float dt) {
  const Tables& tables = subject.Graph();
  InstanceData& instance = *subject.instance;
  if (!RequireTime(dt)) return;
  if (!tables.Runs(instance)) [[unlikely]] {
    TablesFor(tables, instance);
    return;
  }
  SoloScope scope{tables, instance};
  if (scope->OverlapsOuter()) [[unlikely]] {
    AlreadyBusy();
    return;
  }

  const Duration step = ToStep(dt);
  instance.time = AddTime(instance.time, step);
  {
    struct OpenInbox {
      InstanceData& instance;
      Duration step;
      Inbox inbox{};
      bool finished = false;
      ~OpenInbox() {
        if (inbox.held != 0) inbox.Close(instance, step, finished);
      }
    } open{instance, step};
    if (Inbox::IsNeeded(instance)) open.inbox = Inbox::Open(instance);
    StayAndTryRules(subject, dt, open.inbox);
    open.finished = true;
  }
  Settle(subject, scope);
}

}  // namespace stance::detail
