#pragma once

// The faults that show in an outline, with no bindings.

#include <string>
#include <vector>

#include "stance/graph/detail/compile/near_misses.hpp"

namespace stance::detail {

/// The instant state that the target enters, or 0.
inline std::size_t InstantStateAt(const Outline& outline, const WrittenTarget& written) {
  const std::size_t state = outline.TargetOf(written.name).value_or(Target{}).state;
  const std::size_t leaf = outline.Nodes()[state].leaf;
  return leaf != 0 && outline.Nodes()[leaf].section->words.instant ? leaf : 0;
}

/// The instant state to which an instant state's first rule always leads, or 0.
inline std::size_t NextInstantState(const Outline& outline, std::size_t state) {
  const WrittenSection& section = *outline.Nodes()[state].section;
  if (!section.words.instant || section.rules.empty()) return 0;
  const WrittenRule& rule = section.rules[0];
  if (!rule.terms.empty() || rule.targets.size() != 1) return 0;
  const bool mayFindItActive =
      outline.MayBeActive(outline.TargetOf(rule.targets[0].name).value_or(Target{}), state);
  return mayFindItActive ? 0 : InstantStateAt(outline, rule.targets[0]);
}

/// `parallel` and `history`.
inline void CheckParent(const Outline& outline, std::size_t index, DiagnosticList& diagnostics) {
  const std::vector<Outline::Node>& nodes = outline.Nodes();
  const Outline::Node& node = nodes[index];
  const HeaderWords& words = node.section->words;
  const std::string name{node.section->name.text};
  if (words.history && (node.firstChild == 0 || words.parallel)) {
    diagnostics.Error(
        *words.history,
        words.parallel ? "all the regions of a parallel state are active at once; put 'history' on "
                         "each that should remember its child"
                       : "'history' remembers a child, and this state has none; add one, as in [" +
                             name + ".First]");
  }
  if (!words.parallel) return;
  if (node.firstChild == 0) {
    diagnostics.Error(*words.parallel, "a parallel state needs regions; add them, as in [" + name +
                                           ".Legs.Stand] and [" + name + ".Arms.Rest]");
  }
  std::size_t widest = 0;
  for (std::size_t child = node.firstChild; child != 0; child = nodes[child].nextSibling)
    widest = (std::max)(widest, nodes[child].width);
  if (node.width > kMaxRegions && widest <= kMaxRegions) {
    diagnostics.Error(*words.parallel, "more regions would be active at once than the limit of " +
                                           std::to_string(kMaxRegions));
  }
}

inline void CheckHeaders(const Outline& outline, DiagnosticList& diagnostics) {
  const std::vector<Outline::Node>& nodes = outline.Nodes();
  std::vector<std::size_t> reachedFrom(nodes.size());
  for (std::size_t start = 1; start < nodes.size(); ++start) {
    const WrittenSection& section = *nodes[start].section;
    if (section.words.instant && nodes[start].leaf != start) {
      diagnostics.Error(*section.words.instant,
                        "an instant state can't have children; make its first child instant");
    }
    if (section.words.final && nodes[start].depth > 1) {
      diagnostics.Error(*section.words.final,
                        "only a top-level state can be final; take it out of its parent, as in [" +
                            std::string{ShortName(section.name.text)} + "] final");
    }
    CheckParent(outline, start, diagnostics);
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

/// A condition or a wait is asked again and again, and would draw each time.
inline void RefuseRandom(const Expression& expression, DiagnosticList& diagnostics) {
  if (expression.kind == Expression::Kind::Random) {
    return diagnostics.Error(expression.span,
                             "'random' stands only in actions; in a condition, write 'chance 25%', "
                             "and for a wait, a range such as 'after 1s..3s'");
  }
  for (const Expression& operand : expression.operands) RefuseRandom(operand, diagnostics);
}

inline void CheckRandomNumbers(const Outline& outline, DiagnosticList& diagnostics) {
  for (const StateIndex owner : outline.SectionOrder()) {
    const WrittenSection& section = *outline.Nodes()[owner].section;
    for (const Expression& cooldown : section.words.cooldown) RefuseRandom(cooldown, diagnostics);
    for (const WrittenRule& rule : section.rules) {
      for (const Expression& term : rule.terms) RefuseRandom(term, diagnostics);
      for (const WrittenTarget& target : rule.targets) {
        for (const Expression& weight : target.weight) RefuseRandom(weight, diagnostics);
      }
    }
  }
}

inline void CheckOutline(const Outline& outline, DiagnosticList& diagnostics) {
  CheckHeaders(outline, diagnostics);
  CheckRandomNumbers(outline, diagnostics);
  NearMisses{outline, diagnostics}.Warn();
}

/// For an `A > B do X` that can't be a comparison after all.
inline void ReportAsTarget(const Outline& outline, const Expression& comparison,
                           DiagnosticList& diagnostics) {
  const WrittenName& name = comparison.operands[1].name;
  if (diagnostics.WouldDrop(Severity::Error, name.span)) return;
  diagnostics.Error(name.span, "no section named " + Quoted(name.text), outline.Suggest(name.text));
}

/// Where nothing says what is a value, `Jump > Ari do Hop` is taken for a misspelt target if a
/// state's name is near. Each name is looked up once, and only so many are.
inline void CheckGuessedComparisons(const Outline& outline, DiagnosticList& diagnostics) {
  KeyMap isNear;
  for (const StateIndex owner : outline.SectionOrder()) {
    for (const WrittenRule& rule : outline.Nodes()[owner].section->rules) {
      ForEachTerm(rule.terms, [&](const Expression& term, bool /*isInverted*/) {
        if (!term.mayBeArrow || term.operands[0].kind != Expression::Kind::Name) return;
        const std::string_view name = term.operands[1].name.text;
        const std::uint64_t key = HashName(name);
        if (!isNear.Has(key))
          isNear.Add(key,
                     isNear.size() < kMaxDiagnostics && !outline.Suggest(name).empty() ? 1 : 0);
        if (*isNear.Find(key) != 0) ReportAsTarget(outline, term, diagnostics);
      });
    }
  }
}

}  // namespace stance::detail
