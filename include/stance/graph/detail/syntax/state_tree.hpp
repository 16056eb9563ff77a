#pragma once

// From the headers of a document to its tree of states, and which of them a name means.

#include <algorithm>
#include <cstdint>
#include <forward_list>
#include <string>
#include <vector>

#include "stance/graph/detail/syntax/document.hpp"
#include "stance/graph/detail/target.hpp"
#include "stance/graph/detail/text/nearest_name.hpp"

namespace stance::detail {

/// Points into the sections. After errors, a parent that wasn't found is 0.
class StateTree {
 public:
  struct Node {
    const WrittenSection* section = nullptr;
    StateIndex parent = 0;
    std::size_t depth = 0;
    std::size_t leaf = 0;  ///< Itself, or down through first children.
    StateIndex firstChild = 0, nextSibling = 0;
    StateIndex region = 0;  ///< The innermost that it is in, which may be itself. 0 for none.
    std::size_t width = 1;  ///< The most innermost states that can be active in it at once.
  };

  StateTree(const Document& document, const std::vector<WrittenSection>& sections,
            DiagnosticList& faults)
      : document_{document}, diagnostics_{faults} {
    if (document.isPartial || !ListStates(sections)) {
      nodes_ = std::vector<Node>(1);
      order_.clear();
      return;
    }
    // Parents first, wherever they stand in the file.
    for (std::size_t depth = 1; depth <= kMaxDepth; ++depth) {
      for (std::size_t i = 1; i < nodes_.size(); ++i) {
        if (nodes_[i].depth == depth) Attach(i);
      }
    }
    LinkChildren();
  }

  StateTree(const StateTree&) = delete;
  StateTree& operator=(const StateTree&) = delete;

  /// The state that a rule in the section of `owner` means by that name.
  [[nodiscard]] NameIndex::Match Find(std::string_view name, std::size_t owner) const {
    const bool isShort = ShortName(name) == name;
    NameIndex::Match match =
        isShort ? children_.Find(name, nodes_[owner].parent) : orphans_.Find(name);
    if (!match.Exists()) match = FindPath(name);
    if (!match.Exists() && isShort) match = children_.Find(name, owner);
    if (!match.Exists()) match = shortNames_.Find(name);
    // A sibling hides a top-level state of its name, but `AnyState.Recover` still means that one.
    std::string_view rest = name;
    if (!match.Exists() && !isShort && SameLetters(TakePart(rest), "AnyState"))
      match = FindPath(rest);
    return match;
  }

  /// Goes down from that state, by each part of the path in turn.
  [[nodiscard]] NameIndex::Match FindPath(std::string_view path, std::size_t from = 0) const {
    NameIndex::Match match{from};
    while (!path.empty() && match.IsUnique()) match = children_.Find(TakePart(path), match.value);
    return match;
  }

  [[nodiscard]] std::string DuplicateMessage(const WrittenSection& section,
                                             const WrittenSection& first) const {
    return "duplicate section " + Quoted(section.name.text) + "; the first is on " +
           document_.LineOf(first.name.span, section.name.span);
  }

  [[nodiscard]] std::string AmbiguityMessage(std::string_view name, NameIndex::Match match) const {
    return Quoted(name) + " is ambiguous: it could mean " +
           Quoted(nodes_[match.value].section->name.text) + " or " +
           Quoted(nodes_[match.rival].section->name.text) + "; write the full, exact name";
  }

  /// The state or the built-in target that a name most likely meant, or none.
  [[nodiscard]] std::string Suggest(std::string_view name) const {
    NearestName nearest{name};
    for (const Node& node : nodes_) {
      if (node.depth != 0) nearest.Offer(node.section->name.text);
    }
    for (const std::string_view builtIn : kBuiltInTargets) {
      if (!builtIn.empty()) nearest.Offer(builtIn);
    }
    return nearest.Name();
  }

  /// Whether an agent in the first state is in the second too. Every state is within the root.
  [[nodiscard]] bool IsWithin(std::size_t state, std::size_t outer) const {
    while (state != outer && state != 0) state = nodes_[state].parent;
    return state == outer;
  }

  [[nodiscard]] bool IsParallel(std::size_t state) const {
    return state != 0 && nodes_[state].section->words.parallel;
  }

  /// By `StateIndex`. The root's section is `[AnyState]`, or null.
  [[nodiscard]] const std::vector<Node>& Nodes() const { return nodes_; }

  /// The nodes that have a section, in the order of the file.
  [[nodiscard]] const std::vector<StateIndex>& SectionOrder() const { return order_; }

 protected:
  void Unresolved(Span span, std::string_view name, NameIndex::Match match, const char* purpose) {
    if (diagnostics_.WouldDrop(Severity::Error, span)) return;
    if (match.Exists()) return diagnostics_.Error(span, AmbiguityMessage(name, match));
    diagnostics_.Error(span, "no section named " + Quoted(name) + purpose, Suggest(name));
  }

  const Document& document_;
  DiagnosticList& diagnostics_;
  std::vector<Node> nodes_ = std::vector<Node>(1);

 private:
  /// Those that are written, and before the first state of a parent that has no header, one for it.
  std::vector<const WrittenSection*> ListSections(const std::vector<WrittenSection>& written) {
    NameIndex known;
    const bool hasChildren = std::ranges::any_of(
        written, [](const WrittenSection& section) { return CountParts(section.name.text) > 1; });
    for (const WrittenSection& section : written) {
      if (hasChildren && !section.IsAnyState()) known.Add(section.name.text, 0);
    }
    std::vector<const WrittenSection*> sections;
    for (const WrittenSection& section : written) {
      const std::string_view name = section.name.text;
      const std::size_t depth = CountParts(name);
      const bool mayHaveParents =
          depth <= kMaxDepth && !SameLetters(FirstParts(name, 1), "AnyState");
      for (std::size_t level = 1; level < depth && mayHaveParents; ++level) {
        if (known.Find(FirstParts(name, level)).Exists()) continue;
        known.Add(FirstParts(name, level), 0);
        WrittenSection& parent = implied_.emplace_front();
        parent.name = {FirstParts(name, level), section.name.span};
        parent.hasHeader = false;
        sections.push_back(&parent);
      }
      sections.push_back(&section);
      if (sections.size() > kMaxStates + 1) break;  // It is enough to report the limit.
    }
    return sections;
  }

  bool ListStates(const std::vector<WrittenSection>& written) {
    for (const WrittenSection* const listed : ListSections(written)) {
      const WrittenSection& section = *listed;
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
          {&section, 0, section.name.text.empty() || dots >= kMaxDepth ? 0 : dots + 1});
    }
    if (nodes_.size() == 1 && !diagnostics_.HasErrors()) {
      diagnostics_.FileError(document_.templates.empty()
                                 ? "the graph is empty: it needs at least one state, such as [Idle]"
                                 : "this file has only templates; include it in another, or add a "
                                   "state, such as [Idle]");
    }
    return true;
  }

  void Attach(std::size_t index) {
    Node& node = nodes_[index];
    const WrittenSection& section = *node.section;
    const std::string_view name = ShortName(section.name.text);
    if (node.depth > 1) {
      const std::string_view parentName = section.name.text.substr(0, section.name.text.rfind('.'));
      const NameIndex::Match parent = FindPath(parentName);
      if (!parent.IsUnique()) {
        if (SameLetters(FirstParts(parentName, 1), "AnyState")) {
          diagnostics_.Error(section.name.span, "[AnyState] has no children; write " +
                                                    Quoted('[' + std::string{name} + ']'));
        } else {
          Unresolved(section.name.span, parentName, parent,
                     ", which this child needs as its parent");
        }
        shortNames_.Add(name, index);
        orphans_.Add(section.name.text, index);
        return;
      }
      node.parent = static_cast<StateIndex>(parent.value);
      node.region =
          IsParallel(node.parent) ? static_cast<StateIndex>(index) : nodes_[node.parent].region;
    }
    if (const NameIndex::Match twin = children_.Find(name, node.parent); twin.Exists()) {
      const WrittenSection& other = *nodes_[twin.value].section;
      if (ShortName(other.name.text) == name) {
        node.depth = 0;
        return Duplicate(section, other);
      }
      diagnostics_.Warning(section.name.span,
                           Quoted(section.name.text) + " differs from " + Quoted(other.name.text) +
                               " on " + document_.LineOf(other.name.span, section.name.span) +
                               " only in case or suffix");
    }
    children_.Add(name, index, node.parent);
    shortNames_.AddEnds(section.name.text, index);
  }

  void LinkChildren() {
    for (std::size_t i = nodes_.size(); i-- > 1;) {
      nodes_[i].nextSibling =
          std::exchange(nodes_[nodes_[i].parent].firstChild, static_cast<StateIndex>(i));
    }
    Measure(0);
    nodes_[0].leaf = 0;
  }

  void Measure(std::size_t index) {
    Node& node = nodes_[index];
    std::size_t width = 0;
    for (std::size_t child = node.firstChild; child != 0; child = nodes_[child].nextSibling) {
      Measure(child);
      width =
          IsParallel(index) ? width + nodes_[child].width : (std::max)(width, nodes_[child].width);
    }
    node.leaf = node.firstChild != 0 ? nodes_[node.firstChild].leaf : index;
    node.width = (std::max)(width, std::size_t{1});
  }

  void Duplicate(const WrittenSection& section, const WrittenSection& first) {
    diagnostics_.Error(section.name.span, DuplicateMessage(section, first));
  }

  std::vector<StateIndex> order_;
  NameIndex children_;    ///< Scoped by parent.
  NameIndex shortNames_;  ///< And the other ends of the full names.
  std::forward_list<WrittenSection> implied_;
  NameIndex
      orphans_;  ///< They can't have that parent, which is one error and not one for each rule.
};

}  // namespace stance::detail
