#pragma once

#include <string>

#include "stance/graph/detail/model/tables.hpp"
#include "stance/graph/detail/run/busy_scope.hpp"

// From what the game passes (a name, an id, an instance) to a place in the tables.

namespace stance::detail {

/// The tables to read an instance with, or null after misuse. They are `tables`, except in a hook
/// that `Adopt` runs, where the game may be holding either graph.
inline const Tables* TablesFor(const Tables& tables, const InstanceData& instance) {
  if (tables.Runs(instance) || instance == InstanceData{}) return &tables;
  const BusyScope* scope = BusyScope::Of(tables, instance);
  if (scope != nullptr && scope->tables->Runs(instance)) return scope->tables;
  Misuse(
      "The agent's GraphInstance belongs to another graph, or is corrupt, so the call was ignored. "
      "After a reload, call newGraph.Adopt(agent, oldGraph). To change graphs, Stop the agent "
      "first.");
  return nullptr;
}

/// The root if the agent is stopped.
inline const StateRow& CurrentRow(const Tables& tables, const InstanceData& instance) {
  return tables.Runs(instance) ? tables.states[instance.state] : tables.Root();
}

inline Duration TimeIn(const Tables& tables, const InstanceData& instance, const StateRow& state) {
  const StateRow& current = CurrentRow(tables, instance);
  return current.IsWithin(state) ? instance.TimeAt(state.depth - 1U, current.depth) : 0;
}

inline NameIndex::Match MatchState(const Tables& tables, std::string_view name) {
  const NameIndex::Match match = tables.fullNames.Find(name);
  return match.Exists() ? match : tables.shortNames.Find(name);
}

STANCE_DETAIL_COLD inline void NoSuchName(const char* kind, std::string_view name,
                                          const std::string& nearest, const char* fix) {
  Misuse((std::string{"No "} + kind + " is named " + Quoted(name) + ", so the call was ignored. " +
          (nearest.empty() ? fix : "Did you mean " + Quoted(nearest) + '?'))
             .c_str());
}

STANCE_DETAIL_COLD inline void NoSuchState(const Tables& tables, const StateName& state) {
  if (!state.byName) {
    Misuse(
        "The StateId is empty, or names a state that this graph lacks, so the call was ignored. "
        "Test what FindState returns.");
  } else if (MatchState(tables, state.name).Exists()) {
    Misuse((Quoted(state.name) +
            " could mean several states, so the call was ignored. Use the full, exact name.")
               .c_str());
  } else {
    NearestName nearest{state.name};
    for (const StateRow& row : tables.states) {
      if (row.depth != 0) nearest.Offer(row.name);
    }
    NoSuchName("state", state.name, nearest.Name(), "Give it a section in the graph.");
  }
}

/// A designer may remove a state that the game still binds. Asking about that one is no misuse.
enum class Absent : bool { IsMisuse, IsFine };

inline const StateRow* FindState(const Tables& tables, const InstanceData& instance,
                                 const StateName& state, Absent absent) {
  bool known = false;
  if (state.byName) {
    const NameIndex::Match match = MatchState(tables, state.name);
    if (match.IsUnique()) return tables.At(match);
    if (!match.Exists()) {
      if (const StateIndex target = BuiltInTarget(state.name))
        return &tables.Target(target, instance);
      known = tables.bindings.states.index.Find(state.name).Exists() ||
              tables.bindings.states.index.Find(ShortName(state.name)).Exists();
    }
  } else {
    const StateRow* row = tables.At(IdAccess::Index(state.id));
    if (row == nullptr || row->id != state.id)
      row = tables.At(tables.fullNames.FindHash(IdAccess::Key(state.id)));
    if (row != nullptr) return row;
    known = static_cast<bool>(state.id);
  }
  if (!known || absent == Absent::IsMisuse) NoSuchState(tables, state);
  return nullptr;
}

/// The event's place among the bound conditions, or `NameIndex::kNone`.
inline std::size_t MatchEvent(const Tables& tables, const EventName& event) {
  const auto& conditions = tables.bindings.conditions;
  std::size_t index = IdAccess::Index(event.id);
  const std::uint64_t key = IdAccess::Key(event.id);
  if (event.byName || index >= tables.conditionKeys.size() || tables.conditionKeys[index] != key) {
    const auto match =
        event.byName ? conditions.index.Find(event.name) : conditions.index.FindHash(key);
    if (!match.IsUnique()) return NameIndex::kNone;
    index = match.value;
  }
  return conditions.items[index].trigger ? NameIndex::kNone : index;
}

STANCE_DETAIL_COLD inline bool NoSuchEvent(const Tables& tables, const EventName& event) {
  if (!event.byName) {
    return Misuse(
        "The EventId is empty, or names an event that these bindings lack, so the call was "
        "ignored. Test what FindEvent returns.");
  }
  NearestName nearest{event.name};
  for (const BoundCondition& condition : tables.bindings.conditions.items) {
    if (!condition.trigger) nearest.Offer(condition.name);
  }
  NoSuchName("event", event.name, nearest.Name(), "Declare it with bindings.AddEvent.");
  return false;
}

}  // namespace stance::detail
