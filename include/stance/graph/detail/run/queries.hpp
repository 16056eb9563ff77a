#pragma once

#include <string>
#include <vector>

#include "stance/graph/detail/run/agent_in_graph.hpp"

// The calls that change nothing and run no hook.

namespace stance::detail {

STANCE_DETAIL_API const StateLabel& CurrentState(const UntypedGraph& graph, void* object) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  return tables != nullptr ? tables->Current(*agent.instance) : kNoState;
}

STANCE_DETAIL_API bool IsIn(const UntypedGraph& graph, void* object, const StateName& state) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  if (tables == nullptr) return false;
  const StateRow* const row = FindState(*tables, *agent.instance, state, Absent::IsFine);
  return row != nullptr && tables->Current(*agent.instance).IsWithin(*row);
}

STANCE_DETAIL_API float TimeInState(const UntypedGraph& graph, void* object,
                                    const StateName* state) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  if (tables == nullptr) return 0;
  if (state == nullptr) return short_time::ToSeconds(agent.instance->time);
  const StateRow* const row = FindState(*tables, *agent.instance, *state, Absent::IsFine);
  return row != nullptr ? short_time::ToSeconds(tables->TimeInState(*agent.instance, *row)) : 0;
}

STANCE_DETAIL_API float CooldownLeft(const UntypedGraph& graph, void* object,
                                     const StateName& state) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  if (tables == nullptr) return 0;
  const StateRow* const row = FindState(*tables, *agent.instance, state, Absent::IsFine);
  const MemorySlot* const left = row != nullptr ? row->CooldownLeft() : nullptr;
  return left != nullptr ? short_time::ToSeconds(left->Get(agent.Memory())) : 0;
}

STANCE_DETAIL_API StateId FindStateId(const UntypedGraph& graph, std::string_view name) {
  if (!RequireLoaded(graph)) return {};
  const StateRow* const row = graph.loaded->At(MatchState(*graph.loaded, name));
  return row != nullptr ? row->id : StateId{};
}

STANCE_DETAIL_API EventId FindEventId(const UntypedGraph& graph, std::string_view name) {
  if (!RequireLoaded(graph)) return {};
  const std::size_t index = MatchEvent(*graph.loaded, name);
  if (index == NameIndex::kNone) return {};
  EventId id;
  IdAccess::Of(id) = {graph.loaded->conditionKeys[index], static_cast<std::uint32_t>(index)};
  return id;
}

STANCE_DETAIL_API std::vector<std::string> StateNames(const UntypedGraph& graph) {
  std::vector<std::string> names;
  for (std::size_t i = 1; graph.loaded != nullptr && i <= graph.loaded->stateCount; ++i) {
    names.emplace_back(graph.loaded->states[i].name);
  }
  return names;
}

}  // namespace stance::detail
