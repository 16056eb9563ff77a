#pragma once

#include <algorithm>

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
  [[nodiscard]] BusyScope* FindScope() const { return graph->ScopeOf(*instance); }
  /// For a hook or a rule of that state. The agent is busy.
  [[nodiscard]] HookContext ContextFor(const StateRow& state) const {
    // By reference, as turning a pointer into one to its base would test it for null.
    const HookHost& host = *graph;
    const GraphCall& call = *scope;
    return ContextAccess::Make({&host, &call, object, instance, &state});
  }

  [[nodiscard]] MemoryWord* Memory() const { return MemoryOf(*instance); }

  /// Zeroes all the room that the game gave, so that equal agents have equal bytes.
  void ClearMemory() const { std::fill_n(Memory(), graph->bindings.locator.memoryWords, 0); }

  /// Makes it a stopped agent.
  void Clear() const {
    *instance = {};
    ClearMemory();
  }

  void SeedIfNew() const {
    const RandomStream& random = graph->random;
    if (random && !random.IsSeeded(Memory())) random.Seed(Memory(), graph->bindings.seed(object));
  }

  const UntypedGraph* variable = nullptr;  ///< It has the observer and the logs.
  const LoadedGraph* graph = nullptr;
  void* object = nullptr;  ///< The game's agent.
  InstanceData* instance = nullptr;
  BusyScope* scope = nullptr;  ///< Set by whoever runs the agent's hooks.
};

/// Keeps an agent busy for as long as it lives.
class BusyAgent : public AgentInGraph {
 public:
  /// `dt` is for a tick.
  explicit BusyAgent(const AgentInGraph& agent, float dt = 0)
      : AgentInGraph{agent}, ownScope_{graph->InnermostScope(), *graph, *instance} {
    scope = &ownScope_;
    scope->dt = dt;
  }

 private:
  mutable BusyScope ownScope_;
};

}  // namespace stance::detail
