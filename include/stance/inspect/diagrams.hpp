#pragma once

#include <map>
#include <string>

#include "stance/graph/detail/compile/outline.hpp"
#include "stance/graph/detail/syntax/definition.hpp"
#include "stance/graph/load_graph.hpp"
#include "stance/inspect/change_log.hpp"
#include "stance/inspect/detail/diagram.hpp"

namespace stance {

namespace detail {

/// Such as `(2) Hit [push] do Flash`.
inline std::string RuleLabel(const std::string& number, const WrittenRule& rule,
                             const WrittenTarget& target) {
  std::string label = number + std::string{rule.condition.empty() ? "always" : rule.condition};
  std::string how;
  if (rule.forces) how += ", force";
  if (rule.resets) how += ", reset";
  if (rule.pushes) how += ", push";
  if (!target.weight.empty()) {
    how += (rule.picksBest ? ", best by " : ", weight ") + std::string{target.odds};
  } else if (rule.IsChoice()) {
    how += ", at random" + (target.odds.empty() ? "" : ' ' + std::string{target.odds});
  }
  if (!how.empty()) label += " [" + how.substr(2) + ']';
  for (const Expression& action : rule.actions) {
    label += (&action == rule.actions.data() ? " do " : ", ") +
             std::string{action.kind == Expression::Kind::Call ? action.name.text : action.text};
  }
  return label;
}

/// The header's words and the state's actions.
inline std::vector<std::string> StateNotes(const WrittenSection& section) {
  std::vector<std::string> notes = section.words.Texts();
  for (const WrittenStateAction& line : section.stateActions) notes.emplace_back(line.text);
  return notes;
}

/// Leaves out any target that doesn't exist. A rule that changes no state is a line in its state's
/// box.
inline Diagram Draw(const Definition& definition) {
  DiagnosticList ignored;
  const Outline outline{definition.Get(), ignored};
  const std::vector<Outline::Node>& states = outline.Nodes();
  Diagram diagram;
  for (std::size_t i = 1; i < states.size(); ++i) {
    Diagram::Node& node = diagram.nodes[diagram.AddNode(ShortName(states[i].section->name.text))];
    node.parent = states[i].parent;
    node.isRegion = states[i].region == i;
    for (std::string& note : StateNotes(*states[i].section)) node.lines.push_back(std::move(note));
  }

  std::map<std::string_view, std::size_t> builtIn;
  const auto nodeOf = [&](std::string_view label) {
    return builtIn.contains(label) ? builtIn[label]
                                   : builtIn[label] = diagram.AddNode(label, false);
  };
  std::size_t order = 0;
  for (const StateIndex owner : outline.SectionOrder()) {
    for (const WrittenRule& rule : states[owner].section->rules) {
      const std::size_t from = owner != 0 ? owner : nodeOf("AnyState");
      const std::string number = '(' + std::to_string(++order) + ") ";
      const bool changesState = outline.ChangesState(rule);
      if (!changesState) diagram.nodes[from].lines.push_back(number + std::string{rule.text});
      for (const WrittenTarget& written : rule.targets) {
        const std::optional<Target> target = outline.TargetOf(written.name);
        if (!target || !changesState) continue;
        const bool isState = target->kind == Target::Kind::State;
        diagram.AddArrow(from, isState ? target->state : nodeOf(BuiltInName(target->kind)),
                         RuleLabel(number, rule, written));
      }
    }
  }
  diagram.Nest();
  for (std::size_t i = 1; i < states.size(); ++i) {
    const std::vector<std::size_t>& children = diagram.nodes[i].children;
    for (const std::size_t child : children) {
      if (child == children.front() || diagram.nodes[child].isRegion)
        diagram.AddArrow(i, child, "");
    }
  }
  return diagram;
}

/// An empty graph gives an empty diagram.
inline Diagram Draw(const UntypedGraph& graph) {
  return graph.loaded != nullptr ? Draw(*DefinitionOf(*graph.loaded)) : Diagram{};
}

inline Diagram Draw(const ChangeLog& log) {
  Diagram diagram;
  std::map<std::string_view, std::size_t> nodes;
  const auto nodeOf = [&](std::string_view name) {
    return nodes.contains(name) ? nodes[name]
                                : nodes[name] = diagram.AddNode(NameOrNone(name), !name.empty());
  };
  for (const LoggedChange& change : log.Transitions()) {
    const std::size_t from = nodeOf(change.PreviousName());
    const std::string count = std::to_string(change.Count()) + 'x';
    diagram.AddArrow(from, nodeOf(change.NextName()),
                     change.Rule().empty() ? count : count + ' ' + std::string{change.Rule()});
  }
  diagram.Nest();
  return diagram;
}

}  // namespace detail

/// Every state and rule, as Mermaid text. The rules are numbered in the order of the
/// file. A parent is a cluster, with a dot that leads to its first child, or to each of
/// its regions, whose borders are dashed.
inline std::string ToMermaid(const GraphDefinition& definition) {
  return detail::WriteMermaid(detail::Draw(*detail::DefinitionAccess::Read(definition)));
}
/// The same as Graphviz text.
inline std::string ToDot(const GraphDefinition& definition) {
  return detail::WriteDot(detail::Draw(*detail::DefinitionAccess::Read(definition)));
}

/// A loaded graph, as Mermaid text.
template <class TAgent>
std::string ToMermaid(const Graph<TAgent>& graph) {
  return detail::WriteMermaid(detail::Draw(detail::GraphAccess::UntypedOf(graph)));
}
/// A loaded graph, as Graphviz text.
template <class TAgent>
std::string ToDot(const Graph<TAgent>& graph) {
  return detail::WriteDot(detail::Draw(detail::GraphAccess::UntypedOf(graph)));
}

/// The changes that the log has seen, each with its count, as Mermaid text.
inline std::string ToMermaid(const ChangeLog& log) {
  return detail::WriteMermaid(detail::Draw(log));
}
/// The same as Graphviz text.
inline std::string ToDot(const ChangeLog& log) { return detail::WriteDot(detail::Draw(log)); }

}  // namespace stance
