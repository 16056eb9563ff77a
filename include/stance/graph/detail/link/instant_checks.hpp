#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "stance/graph/detail/link/outline.hpp"
#include "stance/graph/detail/model/tables.hpp"

// What can go wrong with instant states, and can be seen at load.

namespace stance::detail {

/// The instant state that the target enters, or 0.
inline std::size_t InstantStateAt(const Outline& outline, const WrittenTarget& written) {
  const std::optional<Target> target = outline.TargetOf(written.name);
  if (!target || target->kind != Target::Kind::State) return 0;
  const std::size_t leaf = outline.Nodes()[target->state].leaf;
  return outline.Nodes()[leaf].section->words.instant ? leaf : 0;
}

/// The instant state to which an instant state's first rule always leads, or 0.
inline std::size_t NextInstantState(const Outline& outline, std::size_t state) {
  const WrittenSection& section = *outline.Nodes()[state].section;
  if (!section.words.instant || section.rules.empty()) return 0;
  const WrittenRule& rule = section.rules[0];
  return rule.terms.empty() && rule.targets.size() == 1 ? InstantStateAt(outline, rule.targets[0])
                                                        : 0;
}

inline void CheckInstantStates(const Outline& outline, DiagnosticList& diagnostics) {
  const List<Outline::Node>& nodes = outline.Nodes();
  List<std::size_t> reachedFrom(nodes.size());
  for (std::size_t start = 1; start < nodes.size(); ++start) {
    const WrittenSection& section = *nodes[start].section;
    if (section.words.instant && nodes[start].leaf != start) {
      diagnostics.Error(*section.words.instant,
                        "an instant state can't have children; make its first child instant");
    }
    std::size_t state = start;
    for (; state != 0 && reachedFrom[state] == 0; state = NextInstantState(outline, state)) {
      reachedFrom[state] = start;
    }
    if (state == 0 || reachedFrom[state] != start) continue;
    const WrittenSection& looped = *nodes[state].section;
    diagnostics.Error(looped.rules[0].span,
                      "this starts an endless loop of instant states, back to " +
                          Quoted(looped.name.text) + "; give one of their first rules a condition");
  }
}

/// A rule of `[AnyState]` is held back while its target is active, which an instant one never is.
inline void WarnOfRulesThatFireOnEveryTick(const Outline& outline, const Tables& tables,
                                           DiagnosticList& diagnostics) {
  const auto couldBeEvent = [&](const WrittenTerm& term) {
    return tables.bindings.mayLackEvents && !term.negated && !term.name.text.empty() &&
           term.operands.empty();
  };
  const std::span<const Rule> rules = tables.Root().ownRules;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const WrittenRule& written = outline.Nodes()[0].section->rules[i];
    if (written.once || rules[i].events != 0 || std::ranges::any_of(written.terms, couldBeEvent)) {
      continue;
    }
    for (const WrittenTarget& target : written.targets) {
      if (InstantStateAt(outline, target) == 0) continue;
      diagnostics.Warning(written.span,
                          "this rule fires on every tick in which it holds, as it leads to an "
                          "instant state; begin it with 'once', or use an event");
      break;
    }
  }
}

}  // namespace stance::detail
