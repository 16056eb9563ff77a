#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/link/outline.hpp"
#include "stance/graph/detail/link/state_identities.hpp"
#include "stance/graph/detail/link/tick_plan.hpp"
#include "stance/graph/detail/terms/term_kinds.hpp"

namespace stance::detail {

/// From an outline and the bindings to tables. They are fit to run only if there was no error.
class Linker {
 public:
  /// `tables` has the bindings, and nothing else yet.
  Linker(const Outline& outline, Tables& tables, DiagnosticList& diagnostics)
      : outline_{outline}, nodes_{outline.Nodes()}, tables_{tables}, diagnostics_{diagnostics} {}

  void Link() {
    tables_.states.resize(nodes_.size());
    tables_.stateCount = nodes_.size() - 1;
    // Parents first, wherever they stand in the file.
    for (std::size_t depth = 1; depth <= kMaxDepth; ++depth) {
      for (std::size_t i = 1; i < nodes_.size(); ++i) {
        if (nodes_[i].depth == depth) LinkState(i);
      }
    }
    LinkRules();
    if (diagnostics_.HasErrors()) return;
    FindLeaves();
    DescribeIdentities(tables_);
    for (StateRow& state : tables_.states) PlanTick(tables_, state);
    LayOutMemory();
    MakeTag();
  }

  /// One for each of the tables' rules.
  [[nodiscard]] const std::vector<const WrittenRule*>& WrittenRules() const { return written_; }

 private:
  void LinkState(std::size_t index) {
    const Outline::Node& node = nodes_[index];
    const Token& written = node.section->name;
    const StateRow& parent = tables_.states[node.parent];
    StateRow& state = tables_.states[index];
    state.depth = static_cast<std::uint8_t>(parent.depth + 1);
    state.path = parent.path;
    state.path[parent.depth] = &state;

    const bool byFullName = tables_.bindings.states.index.Find(written.text).Exists();
    const std::string_view name = byFullName ? written.text : ShortName(written.text);
    state.hooks = names_.State(name, written.span);
    const std::string_view spelled = state.hooks != nullptr ? state.hooks->name : name;
    state.ownName =
        (parent.depth != 0 ? parent.ownName + '.' : "") + std::string{ShortName(spelled)};
    state.name = state.ownName;
    IdAccess::Of(state.id) = {.key = HashName(state.name), .index = static_cast<StateIndex>(index)};

    const NameIndex::Match twin = tables_.fullNames.FindHash(HashName(state.name));
    if (twin.Exists() && parent.depth + 1U == node.depth) {
      diagnostics_.Error(written.span,
                         DuplicateMessage(*node.section, *nodes_[twin.value].section) +
                             ", and both mean " + Quoted(state.name));
    }
    tables_.fullNames.Add(state.name, index);
    tables_.shortNames.Add(ShortName(state.name), index);
  }

  void LinkRules() {
    std::size_t count = 0;
    for (const StateIndex owner : outline_.SectionOrder()) count += nodes_[owner].targets.size();
    tables_.rules.reserve(count);  // The states' spans point into it.

    for (const StateIndex owner : outline_.SectionOrder()) {
      const std::vector<WrittenRule>& rules = nodes_[owner].section->rules;
      for (std::size_t i = 0; i < rules.size(); ++i) {
        LinkRule(rules[i], owner, nodes_[owner].targets[i].value_or(Target{}));
      }
      tables_.states[owner].ownRules = std::span{tables_.rules}.last(rules.size());
    }
  }

  void LinkRule(const WrittenRule& written, StateIndex owner, Target target) {
    Rule rule{{}, target, owner, 0, tables_.rules.size(), written.span.line, written.text};
    for (const WrittenTerm& writtenTerm : written.terms) {
      std::unique_ptr<Term> term = kTermKinds[writtenTerm.kind].link(writtenTerm, names_);
      if (term == nullptr) continue;
      term->negated = writtenTerm.negated;
      if (!term->negated) rule.events |= term->Facts().event;
      rule.terms.push_back(std::move(term));
    }
    tables_.rules.push_back(std::move(rule));
    written_.push_back(&written);
    if (target.kind != Target::Kind::Back) return;
    tables_.hasBackRule = true;
    tables_.states[owner].hasBackRule = owner != 0;
  }

  void FindLeaves() {
    std::vector<std::size_t> firstChild(nodes_.size());
    for (std::size_t i = nodes_.size(); i-- > 1;) firstChild[nodes_[i].parent] = i;
    tables_.first = &tables_.states[firstChild[0]];
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      std::size_t leaf = i;
      while (leaf != 0 && firstChild[leaf] != 0) leaf = firstChild[leaf];
      tables_.states[i].leaf = &tables_.states[leaf];
    }
  }

  void LayOutMemory() {
    std::vector<StateIndex> parents;
    parents.reserve(nodes_.size());
    for (const Outline::Node& node : nodes_) parents.push_back(node.parent);
    tables_.memory.LayOut(parents);
  }

  /// The tag covers all that gives an instance's numbers their meaning.
  void MakeTag() {
    std::uint64_t hash = 0;
    for (const StateRow& state : tables_.states) hash = MixHash(hash, state.Identity().key);
    for (const std::size_t event : tables_.events)
      hash = MixHash(hash, tables_.conditionKeys[event]);
    tables_.tag = static_cast<std::uint8_t>(hash % 255 + 1);
  }

  const Outline& outline_;
  const std::vector<Outline::Node>& nodes_;
  Tables& tables_;
  DiagnosticList& diagnostics_;
  NameBinder names_{tables_, diagnostics_};
  std::vector<const WrittenRule*> written_;
};

}  // namespace stance::detail
