#pragma once

// A document's tree of states, with every target found. It needs no bindings.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "stance/graph/detail/syntax/state_tree.hpp"

namespace stance::detail {

/// Points into the document.
class Outline : public StateTree {
 public:
  Outline(const Document& document, DiagnosticList& faults)
      : StateTree{document, document.sections, faults} {
    for (const StateIndex index : SectionOrder()) FindTargets(index);
  }

  [[nodiscard]] const Document& Source() const { return document_; }

  /// What a rule's target means, or the state of one of its terms. Empty if it wasn't found.
  [[nodiscard]] std::optional<Target> TargetOf(const WrittenName& name) const {
    const std::uint64_t* const word = targets_.Find(KeyMap::WordOf(&name));
    if (word == nullptr) return std::nullopt;
    return Target::FromWord(*word);
  }

  /// Whether the target may be inside the section or in another region, and so be active as its
  /// rule is tried.
  [[nodiscard]] bool MayBeActive(Target target, std::size_t section) const {
    if (target.kind == Target::Kind::Stay) return false;
    if (target.kind != Target::Kind::State) return section == 0 || nodes_[section].leaf != section;
    std::size_t shared = section;
    while (!IsWithin(target.state, shared)) shared = nodes_[shared].parent;
    return shared != target.state && (shared == section || IsParallel(shared));
  }

  /// Whether each of the rule's targets is in a final state that its section is outside of.
  [[nodiscard]] bool LeadsToFinal(const WrittenRule& rule, std::size_t section) const {
    return !rule.targets.empty() &&
           std::ranges::all_of(rule.targets, [&](const WrittenTarget& target) {
             std::size_t top = TargetOf(target.name).value_or(Target{}).state;
             while (nodes_[top].parent != 0) top = nodes_[top].parent;
             return top != 0 && nodes_[top].section->words.final && !IsWithin(section, top);
           });
  }

  /// Whether the rule has a target other than `Stay`.
  [[nodiscard]] bool ChangesState(const WrittenRule& rule) const {
    return std::ranges::any_of(rule.targets, [this](const WrittenTarget& target) {
      return TargetOf(target.name) != Target{Target::Kind::Stay};
    });
  }

 private:
  void FindTargets(std::size_t owner) {
    const auto find = [&](const WrittenName& name) {
      if (name.text.empty()) return;
      if (const std::optional<Target> target = FindTarget(name, owner))
        targets_.Add(KeyMap::WordOf(&name)) = target->ToWord();
    };
    for (const WrittenRule& rule : nodes_[owner].section->rules) {
      ForEachTerm(rule.terms, [&](const Expression& term, bool /*isInverted*/) {
        if (term.kind != Expression::Kind::In) return;
        find(term.name);
        if (TargetOf(term.name) != Target{Target::Kind::Stay}) return;
        diagnostics_.Error(term.name.span, "'Stay' is no state to be in");
      });
      for (const WrittenTarget& target : rule.targets) find(target.name);
    }
  }

  std::optional<Target> FindTarget(const WrittenName& written, std::size_t owner) {
    const std::string_view name = written.text;
    const NameIndex::Match match = Find(name, owner);
    if (match.IsUnique()) return Target{Target::Kind::State, static_cast<StateIndex>(match.value)};
    if (!match.Exists() && FindBuiltInTarget(name)) return FindBuiltInTarget(name);

    if (SameLetters(name, "AnyState")) {
      diagnostics_.Error(written.span,
                         "'AnyState' holds rules for every state, and can't be a target");
    } else if (IsTemplate(written)) {
      diagnostics_.Error(written.span, Quoted(name) +
                                           " is a template, and no state; make a copy, as in " +
                                           Quoted("[Jab] is " + std::string{FirstParts(name, 1)}) +
                                           ", and name that");
    } else {
      const bool isNumber = name.find_first_not_of("0123456789.") == std::string::npos;
      Unresolved(written.span, name, match,
                 isNumber ? "; a comparison needs an arrow too, as in 'Health > 25 -> Fight'" : "");
    }
    return std::nullopt;
  }

  [[nodiscard]] bool IsTemplate(const WrittenName& name) const {
    return !diagnostics_.WouldDrop(Severity::Error, name.span) &&
           std::ranges::any_of(document_.templates, [&name](const WrittenSection& section) {
             return NamesMatch(section.name.text, name.text);
           });
  }

  KeyMap targets_;  ///< By the address of the name.
};

}  // namespace stance::detail
