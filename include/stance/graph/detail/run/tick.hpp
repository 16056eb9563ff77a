#pragma once

#include "stance/graph/detail/run/change.hpp"

// The rules of a tick, and one agent's tick. crowd.hpp runs the same steps over many agents.

namespace stance::detail {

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
STANCE_DETAIL_INLINE inline bool Holds(const Term& term, HookContext& context,
                                       std::uint32_t heldEvents) {
  if (term.kind == Term::Kind::Trigger) [[likely]] {
    const TriggerThunk& trigger = *term.trigger;
    const Argument argument =
        term.value != nullptr ? trigger.parameter.Convert((*term.value)(context)) : term.argument;
    return trigger(ContextAccess::Of(context).agent, context, argument);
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

/// The rules that the quick tests haven't ruled out. `failed` of those have run and failed, and the
/// next, if there is one, has held.
STANCE_DETAIL_NOINLINE inline void TryRules(const Subject& subject, const StateRow& current,
                                            HookContext& context, std::size_t failed,
                                            Inbox& inbox) {
  bool firstHeld = failed < current.quickCount;
  for (const std::span<const Rule> section : current.Sections()) {
    const std::size_t done = (std::min)(failed, section.size());
    failed -= done;
    ContextAccess::Of(context).state = &subject.Graph().TimedBy(section[0], current);
    for (const Rule& rule : section.subspan(done)) {
      auto term = rule.terms.begin() + (std::exchange(firstHeld, false) ? 1 : 0);
      while (term != rule.terms.end() && Holds(*term, context, inbox.held) != term->negated) ++term;
      if (term != rule.terms.end()) continue;
      const Next next = Fire(subject, current, rule, inbox);
      if (next == Next::Tick) return;
      if (next == Next::Section) break;
    }
  }
}

/// The stay hooks, and then the rules. Time has been advanced. Null is an empty inbox.
STANCE_DETAIL_INLINE inline void StayAndTryRules(const Subject& subject, const Tables& tables,
                                                 InstanceData& instance, float dt, Inbox* inbox) {
  const StateRow* row = &tables.states[instance.state];
  if (row->leaf != row) [[unlikely]] {
    EnterMissingChild(subject, *row);
    row = row->leaf;
  }
  const StateRow& current = *row;
  HookContext context = ContextAccess::Make(tables, subject.agent, instance, current);
  for (std::size_t i = 1; i < current.stayCount; ++i) {
    ContextAccess::Of(context).state = current.stays[i - 1];
    current.stays[i - 1]->hooks->onStay(context, dt);
  }
  const std::size_t failed =
      current.lastStay(current.lastStayCallable, subject.agent, context, current, dt);
  if (failed != current.quickCount || !current.allQuick) [[unlikely]] {
    Inbox empty{};
    TryRules(subject, current, context, failed, inbox != nullptr ? *inbox : empty);
  }
}

STANCE_DETAIL_NOINLINE inline void StayAndTryRulesWithEvents(const Subject& subject, float dt) {
  struct OpenInbox {
    InstanceData& instance;
    Duration step;
    Inbox inbox = Inbox::Open(instance);
    bool finished = false;
    ~OpenInbox() { inbox.Close(instance, step, finished); }
  } open{*subject.instance, ToStep(dt)};
  StayAndTryRules(subject, subject.Graph(), open.instance, dt, &open.inbox);
  open.finished = true;
}

STANCE_DETAIL_INLINE inline void Tick(const Subject& subject, float dt) {
  const Tables& tables = subject.Graph();
  InstanceData& instance = *subject.instance;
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
  if (Inbox::IsNeeded(instance)) [[unlikely]] {
    StayAndTryRulesWithEvents(subject, dt);
  } else {
    StayAndTryRules(subject, tables, instance, dt, nullptr);
  }
  Settle(subject, scope);
}

}  // namespace stance::detail
