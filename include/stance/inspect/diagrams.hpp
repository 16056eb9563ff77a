#pragma once

#include <map>
#include <string>

#include "stance/graph/detail/link/outline.hpp"
#include "stance/graph/detail/parse/definition.hpp"
#include "stance/graph/load_graph.hpp"
#include "stance/inspect/change_log.hpp"
#include "stance/inspect/detail/diagram.hpp"

namespace stance {

namespace detail {

/// Leaves out any rule whose target doesn't exist.
inline Diagram Draw(const GraphDefinition& definition) {
  const auto held = DefinitionAccess::Read(definition);
  DiagnosticList ignored;
  const Outline outline{held->Get(), ignored};
  const std::vector<Outline::Node>& states = outline.Nodes();
  Diagram diagram;
  for (std::size_t i = 1; i < states.size(); ++i) {
    diagram.nodes[diagram.AddNode(ShortName(states[i].section->name.text))].parent =
        states[i].parent;
  }

  std::map<std::string_view, std::size_t> builtIn;
  const auto nodeOf = [&](std::string_view label) {
    return builtIn.contains(label) ? builtIn[label]
                                   : builtIn[label] = diagram.AddNode(label, false);
  };
  for (std::size_t i = 0; i < states.size(); ++i) {
    for (std::size_t rule = 0; rule < states[i].targets.size(); ++rule) {
      const std::optional<Target>& target = states[i].targets[rule];
      if (!target) continue;
      const std::size_t from = i != 0 ? i : nodeOf("AnyState");
      const bool isState = target->kind == Target::Kind::State;
      diagram.AddArrow(from, isState ? target->state : nodeOf(BuiltInName(target->kind)),
                       states[i].section->rules[rule].condition);
    }
  }
  diagram.Nest();
  for (std::size_t i = 1; i < states.size(); ++i) {
    const std::vector<std::size_t>& children = diagram.nodes[i].children;
    if (!children.empty()) diagram.AddArrow(i, children.front(), "");
  }
  return diagram;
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

/// Every state and rule. A parent is a cluster, with a dot that headStarts to its first child.
inline std::string ToMermaid(const GraphDefinition& definition) {
  return detail::WriteMermaid(detail::Draw(definition));
}
inline std::string ToDot(const GraphDefinition& definition) {
  return detail::WriteDot(detail::Draw(definition));
}

/// The changes that the log has seen, each with its count.
inline std::string ToMermaid(const ChangeLog& log) {
  return detail::WriteMermaid(detail::Draw(log));
}
inline std::string ToDot(const ChangeLog& log) { return detail::WriteDot(detail::Draw(log)); }

}  // namespace stance
