#pragma once

#include <memory>
#include <utility>

#include "stance/graph/detail/link/outline.hpp"
#include "stance/graph/detail/terms/once.hpp"
#include "stance/graph/detail/terms/term_kinds.hpp"

// From one written rule to one that runs.

namespace stance::detail {

inline void LinkActions(const List<WrittenCall>& written, List<ActionCall>& linked,
                        NameBinder& names) {
  for (const WrittenCall& call : written) {
    const BoundAction* const action = names.Action(call.name);
    linked.push_back(
        {action, LinkArguments(call, action != nullptr ? &action->parameters : nullptr, names)});
  }
}

inline void LinkCondition(TermSite& site, const Outline& outline) {
  Rule& rule = site.rule;
  if (site.written.once) {
    // The root is never entered again, so its marks must outlast every change.
    const SlotKind kind = rule.owner != 0 ? SlotKind::Visit : SlotKind::Lasting;
    rule.onceMark = &site.AddSlot(site.written.span, "fired", kind, SlotSize::Bit);
  }
  for (const WrittenTerm& written : site.written.terms) {
    site.namedState = outline.TargetOf(written.state).value_or(Target{});
    std::unique_ptr<Term> term = kTermKinds[written.kind].link(written, site);
    if (term == nullptr) continue;
    term->negated = written.negated;
    if (!term->negated) rule.events |= term->Facts().event;
    rule.parts.push_back({term.get(), written.text});
    rule.terms.push_back(std::move(term));
  }
  const Term* const first = rule.terms.empty() ? nullptr : rule.terms[0].get();
  if (rule.onceMark != nullptr) {
    rule.onceTerm = MakeTerm<OnceTerm>(*rule.onceMark, first);
    rule.firstTest = rule.onceTerm.get();
  } else if (first != nullptr && !first->negated) {
    rule.firstTest = first;
  }
}

inline void LinkTargets(TermSite& site, const Outline& outline) {
  Rule& rule = site.rule;
  for (const WrittenTarget& written : site.written.targets) {
    RuleTarget& option = rule.targets.emplace_back();
    option.target = outline.TargetOf(written.name).value_or(Target{});
    if (written.weight) {
      option.weight = written.weight->number;
      if (const BoundValue* value = site.names.Value(*written.weight))
        option.weightValue = &value->read;
    }
    if (written.mostInARow && written.mostInARow->kind == Operand::Kind::Number) {
      option.mostInARow = static_cast<MemoryWord>(written.mostInARow->number);
      if (rule.streak == nullptr) {
        rule.streak = &site.AddSlot(written.mostInARow->span, "streak", SlotKind::Lasting);
      }
    }
  }
  if (rule.isChoice) site.memory.Random(site.written.targets[0].name.span);
  if (rule.pushes) site.memory.AddPlaces(site.written.span);
}

/// The rule has its owner and its order already.
inline void LinkRule(TermSite site, const Outline& outline) {
  const WrittenRule& written = site.written;
  Rule& rule = site.rule;
  rule.line = written.span.line;
  rule.text = written.text;
  rule.isChoice = written.IsChoice();
  rule.forces = written.forces;
  rule.resets = written.resets;
  rule.pushes = written.pushes;
  LinkCondition(site, outline);
  LinkTargets(site, outline);
  LinkActions(written.actions, rule.actions, site.names);
}

}  // namespace stance::detail
