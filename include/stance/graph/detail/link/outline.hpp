#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "stance/graph/detail/model/target.hpp"
#include "stance/graph/detail/names/name_index.hpp"
#include "stance/graph/detail/names/nearest_name.hpp"
#include "stance/graph/detail/syntax/document.hpp"

// From a document to its tree of states, with every target found. It needs no bindings.

namespace stance::detail {

inline std::string DuplicateMessage(const WrittenSection& section, const WrittenSection& first) {
  return "duplicate section " + Quoted(section.name.text) + "; the first is on line " +
         std::to_string(first.name.span.line);
}

/// Points into the document. After errors, a parent that wasn't found is 0.
class Outline {
 public:
  struct Node {
    const WrittenSection* section = nullptr;
    StateIndex parent = 0;
    std::size_t depth = 0;
    std::vector<std::optional<Target>> targets;  ///< One for each rule. Empty if it wasn't found.
  };

  Outline(const Document& document, DiagnosticList& faults) : diagnostics_{faults} {
    if (!ListStates(document)) {
      nodes_.assign(1, Node{});
      order_.clear();
      return;
    }
    // Parents first, wherever they stand in the file.
    for (std::size_t depth = 1; depth <= kMaxDepth; ++depth) {
      for (std::size_t i = 1; i < nodes_.size(); ++i) {
        if (nodes_[i].depth == depth) Attach(i);
      }
    }
    for (Node& node : nodes_) {
      if (node.section == nullptr) continue;
      for (const WrittenRule& rule : node.section->rules)
        node.targets.push_back(FindTarget(rule, node));
    }
  }

  /// By `StateIndex`. The root's section is `[AnyState]`, or null.
  [[nodiscard]] const std::vector<Node>& Nodes() const { return nodes_; }

  /// The nodes that have a section, in the order in which their rules are tried.
  [[nodiscard]] const std::vector<StateIndex>& SectionOrder() const { return order_; }

 private:
  bool ListStates(const Document& document) {
    for (const WrittenSection& section : document.sections) {
      if (section.IsAnyState()) {
        if (nodes_[0].section != nullptr) {
          Duplicate(section, *nodes_[0].section);
        } else {
          order_.push_back(0);
        }
        nodes_[0].section = &section;
        continue;
      }
      if (nodes_.size() > kMaxStates) {
        diagnostics_.Error(section.name.span,
                           "there are more states than the limit of " + std::to_string(kMaxStates));
        return false;
      }
      const auto dots = static_cast<std::size_t>(std::ranges::count(section.name.text, '.'));
      if (dots >= kMaxDepth) {
        diagnostics_.Error(section.name.span, "this is nested deeper than the limit of " +
                                                  std::to_string(kMaxDepth) + " levels");
      }
      order_.push_back(static_cast<StateIndex>(nodes_.size()));
      // Depth 0 keeps a broken section out of the tree. Its rules are still checked.
      nodes_.push_back(
          {&section, 0, section.name.text.empty() || dots >= kMaxDepth ? 0 : dots + 1, {}});
    }
    if (nodes_.size() == 1 && !diagnostics_.HasErrors()) {
      diagnostics_.FileError("the graph is empty: it needs at least one state, such as [Idle]");
    }
    return true;
  }

  void Attach(std::size_t index) {
    Node& node = nodes_[index];
    const WrittenSection& section = *node.section;
    const std::string_view name = ShortName(section.name.text);
    if (node.depth > 1) {
      const std::string parentName = section.name.text.substr(0, section.name.text.rfind('.'));
      const NameIndex::Match parent = FindPath(parentName);
      if (!parent.IsUnique()) {
        Unresolved(section.name.span, parentName, parent, ", which this child needs as its parent");
        shortNames_.Add(name, index);
        orphans_.Add(section.name.text, index);
        return;
      }
      node.parent = static_cast<StateIndex>(parent.value);
    }
    if (const NameIndex::Match twin = children_.Find(name, node.parent); twin.Exists()) {
      const WrittenSection& other = *nodes_[twin.value].section;
      if (ShortName(other.name.text) == name) {
        node.depth = 0;
        return Duplicate(section, other);
      }
      diagnostics_.Warning(section.name.span, Quoted(section.name.text) + " differs from " +
                                                  Quoted(other.name.text) + " on line " +
                                                  std::to_string(other.name.span.line) +
                                                  " only in case or suffix");
    }
    children_.Add(name, index, node.parent);
    shortNames_.Add(name, index);
  }

  [[nodiscard]] NameIndex::Match FindPath(std::string_view path) const {
    NameIndex::Match match{0};
    while (!path.empty() && match.IsUnique()) match = children_.Find(TakePart(path), match.value);
    return match;
  }

  std::optional<Target> FindTarget(const WrittenRule& rule, const Node& owner) {
    const std::string& name = rule.target.text;
    const bool isShort = ShortName(name) == name;
    NameIndex::Match match = isShort ? children_.Find(name, owner.parent) : orphans_.Find(name);
    if (!match.Exists()) match = FindPath(name);
    if (!match.Exists() && isShort) match = shortNames_.Find(name);
    if (match.IsUnique()) return Target{Target::Kind::State, static_cast<StateIndex>(match.value)};
    if (!match.Exists() && FindBuiltInTarget(name)) return FindBuiltInTarget(name);

    if (SameLetters(name, "AnyState")) {
      diagnostics_.Error(rule.target.span,
                         "'AnyState' holds rules for every state, and can't be a target");
    } else {
      Unresolved(rule.target.span, name, match, "");
    }
    return std::nullopt;
  }

  void Unresolved(Span span, std::string_view name, NameIndex::Match match, const char* purpose) {
    if (diagnostics_.IsFull()) return;
    if (match.Exists()) {
      return diagnostics_.Error(span, Quoted(name) + " is ambiguous: it could mean " +
                                          Quoted(nodes_[match.value].section->name.text) + " or " +
                                          Quoted(nodes_[match.rival].section->name.text) +
                                          "; write the full, exact name");
    }
    const std::string suggestion = diagnostics_.Suggest(name, [this](NearestName& nearest) {
      for (const Node& node : nodes_) {
        if (node.depth != 0) nearest.Offer(node.section->name.text);
      }
      for (const BuiltInTarget& builtIn : kBuiltInTargets) nearest.Offer(builtIn.name);
    });
    diagnostics_.Error(span, "no section named " + Quoted(name) + purpose, suggestion);
  }

  void Duplicate(const WrittenSection& section, const WrittenSection& first) {
    diagnostics_.Error(section.name.span, DuplicateMessage(section, first));
  }

  DiagnosticList& diagnostics_;
  std::vector<Node> nodes_{1};
  std::vector<StateIndex> order_;
  NameIndex children_;  ///< Scoped by parent.
  NameIndex shortNames_;
  NameIndex orphans_;  ///< Their parent is missing, which is one error and not one for each rule.
};

}  // namespace stance::detail
