#pragma once

#include <string>
#include <vector>

#include "stance/graph/detail/syntax/definition.hpp"
#include "stance/graph/load_graph.hpp"
#include "stance/inspect/detail/trace_writer.hpp"

namespace stance {

/// Of the format that `ToTrace` writes. docs/playground.md describes it.
inline constexpr int kTraceVersion = 2;

/// The log of a machine of fsm/, as a file that the playground and the VS Code extension open. Its
/// diagram has the changes that are in the log.
inline std::string ToTrace(const ChangeLog& log) {
  return detail::TraceWriter{log, {}, {}}.Write(kTraceVersion, {});
}

/// The same for one agent, with its actions, events and variables, and its graph as it is now:
///
///     std::ofstream{"boss.trace"} << stance::ToTrace(log, graph);
///
/// The times are the log's, so call its `Update` in each tick.
template <class TAgent>
std::string ToTrace(const ChangeLog& log, const Graph<TAgent>& graph) {
  const auto& untyped = detail::GraphAccess::UntypedOf(graph);
  if (untyped.loaded == nullptr) return ToTrace(log);
  const auto definition = detail::DefinitionOf(*untyped.loaded);
  std::vector<std::string> variables;
  for (const detail::WrittenConstant& constant : definition->Get().constants) {
    if (constant.isVariable) variables.emplace_back(constant.name.text);
  }
  return detail::TraceWriter{log, detail::StateNames(untyped), variables}.Write(
      kTraceVersion, definition->Get().files[0].text);
}

}  // namespace stance
