#pragma once

#include "stance/graph/detail/api/graph_calls.hpp"
#include "stance/graph/detail/run/loaded_graph.hpp"

namespace stance::detail {

inline bool RequireLoaded(const UntypedGraph& graph) {
  return graph.loaded != nullptr ||
         Misuse(
             "The Graph is empty, so the call was ignored. Assign it the result of a load that "
             "succeeded.");
}

/// An agent, and the graph that a call was made on.
struct AgentInGraph {
  /// The result is false, after misuse, if the graph is empty.
  static AgentInGraph Of(const UntypedGraph& variable, void* object) {
    if (!RequireLoaded(variable)) return {};
    const LoadedGraph& graph = *variable.loaded;
    return {&variable, &graph, object, &graph.bindings.locator(object)};
  }

  explicit operator bool() const { return graph != nullptr; }

  /// The innermost state, or the root if the agent is stopped.
  [[nodiscard]] const StateRow& Current() const { return graph->Current(*instance); }
  /// Null, after misuse, if the graph is empty or the agent belongs to another.
  [[nodiscard]] const Tables* OwnTables() const {
    return graph != nullptr ? graph->TablesFor(*instance) : nullptr;
  }
  /// Null unless the agent is being ticked or changed.
  [[nodiscard]] BusyScope* Scope() const { return graph->ScopeOf(*instance); }
  /// Makes the agent busy for as long as the result lives.
  [[nodiscard]] BusyScope MarkBusy() const { return {graph->InnermostScope(), *graph, *instance}; }
  /// For a hook or a rule of that state.
  [[nodiscard]] HookContext ContextFor(const StateRow& state) const {
    return ContextAccess::Make({graph, object, instance, &state});
  }

  const UntypedGraph* variable = nullptr;  ///< It has the observer and the logs.
  const LoadedGraph* graph = nullptr;
  void* object = nullptr;  ///< The game's agent.
  InstanceData* instance = nullptr;
};

}  // namespace stance::detail
