#pragma once

// From a name or an id that the game passes to a place in the program.

#include <optional>
#include <string>

#include "stance/core/misuse.hpp"
#include "stance/graph/detail/bind/unknown_names.hpp"
#include "stance/graph/detail/successor.hpp"
#include "stance/graph/detail/text/nearest_name.hpp"
#include "stance/graph/detail/tick/event.hpp"
#include "stance/graph/detail/tick/loaded_graph.hpp"

namespace stance::detail {

inline NameIndex::Match MatchState(const LoadedGraph& graph, std::string_view name) {
  const NameIndex::Match match = graph.fullNames.Find(name);
  return match.Exists() ? match : graph.shortNames.Find(name);
}

STANCE_DETAIL_COLD inline void NoSuchState(const LoadedGraph& graph, const StateName& state) {
  if (state.IsId()) {
    Misuse(
        "The StateId is empty, or names a state that this graph lacks, so the call was ignored. "
        "Test what FindState returns.");
  } else if (MatchState(graph, state.Name()).Exists()) {
    Misuse((Quoted(state.Name()) +
            " could mean several states, so the call was ignored. Use the full, exact name.")
               .c_str());
  } else {
    NearestName nearest{state.Name()};
    for (const ProgramState& row : graph.states) {
      if (row.depth != 0) nearest.Offer(row.name);
    }
    NoSuchName("state", state.Name(), nearest.Name(), "Give it a section in the graph.");
  }
}

/// A designer may remove a state that the game still binds. Asking about that one is no misuse.
enum class Absent : bool { IsMisuse, IsFine };

/// A state, or `Default`, `Back` or `Resume`.
inline std::optional<Target> FindTarget(const LoadedGraph& graph, const StateName& state,
                                        Absent absent) {
  bool isKnown = false;
  if (state.IsId()) {
    if (const ProgramState* const found = FindSuccessor(graph, IdAccess::Of(state.Id()))) {
      return Target{Target::Kind::State, found->index};
    }
    isKnown = static_cast<bool>(state.Id());
  } else if (const NameIndex::Match match = MatchState(graph, state.Name()); match.IsUnique()) {
    return Target{Target::Kind::State, static_cast<StateIndex>(match.value)};
  } else if (!match.Exists()) {
    const std::optional<Target> builtIn = FindBuiltInTarget(state.Name());
    if (builtIn && builtIn->kind != Target::Kind::Stay) return builtIn;
    isKnown = graph.bindings.states.index.Find(state.Name()).Exists() ||
              graph.bindings.states.index.Find(ShortName(state.Name())).Exists();
  }
  if (!isKnown || absent == Absent::IsMisuse) NoSuchState(graph, state);
  return std::nullopt;
}

/// Empty after misuse.
inline std::optional<std::size_t> FindVariable(const LoadedGraph& graph, std::string_view name) {
  const NameIndex::Match match = graph.variableNames.Find(name);
  if (match.IsUnique()) return match.value;
  NearestName nearest{name};
  for (const ProgramVariable& variable : graph.variables) nearest.Offer(variable.name);
  NoSuchName("variable", name, nearest.Name(), "Declare it in the file, with 'var'.");
  return std::nullopt;
}

/// Among the bound phases. Empty after misuse.
inline std::optional<std::size_t> FindPhase(const LoadedGraph& graph, const PhaseName& phase) {
  const BoundList<BoundPhase>& phases = graph.bindings.phases;
  const auto [key, index] = IdAccess::Of(phase.Id());
  if (phase.IsId() && index < phases.items.size() && phases.items[index].key == key) return index;
  const NameIndex::Match match =
      phase.IsId() ? phases.index.FindHash(key) : phases.index.Find(phase.Name());
  if (match.IsUnique()) return match.value;
  if (phase.IsId()) {
    Misuse(
        "The PhaseId is empty, or names a phase that these bindings lack, so the call was "
        "ignored. Test what FindPhase returns.");
  } else {
    NoSuchPhase(graph.bindings, phase.Name());
  }
  return std::nullopt;
}

/// `kNoEvent` if the game has bound none of that name.
STANCE_DETAIL_INLINE inline EventNumber MatchEvent(const LoadedGraph& graph,
                                                   const EventName& event) {
  const auto [key, index] = IdAccess::Of(event.Id());
  if (event.IsId() && index < graph.conditionKeys.size() && graph.conditionKeys[index] == key) {
    return graph.eventNumbers[index];
  }
  const NameIndex& names = graph.bindings.conditions.index;
  const NameIndex::Match match = event.IsId() ? names.FindHash(key) : names.Find(event.Name());
  return match.IsUnique() ? graph.eventNumbers[match.value] : kNoEvent;
}

STANCE_DETAIL_COLD inline bool NoSuchEvent(const LoadedGraph& graph, const EventName& event) {
  if (event.IsId()) {
    return Misuse(
        "The EventId is empty, or names an event that these bindings lack, so the call was "
        "ignored. Test what FindEvent returns.");
  }
  NearestName nearest{event.Name()};
  for (const BoundCondition& condition : graph.bindings.conditions.items) {
    if (!condition.trigger) nearest.Offer(condition.name);
  }
  NoSuchName("event", event.Name(), nearest.Name(), "Declare it with bindings.AddEvent.");
  return false;
}

STANCE_DETAIL_COLD inline bool WrongData(const BoundCondition& event, const Payload& data) {
  const std::string given{data.typeName};
  return Misuse(
      (Quoted(event.name) + " was given data of the type " + given + ", so the call was ignored. " +
       (event.dataType.size != 0 ? "It takes " + std::string{event.dataType.typeName} + '.'
                                 : "Declare it with bindings.AddEvent<" + given + ">."))
          .c_str());
}

/// False after misuse.
STANCE_DETAIL_NOINLINE inline bool CopyData(const BoundCondition& bound, const Payload& data,
                                            Event& event) {
  if (!bound.dataType.HasTypeOf(data)) return WrongData(bound, data);
  event = Event::Of(event.number, data.data, bound.dataType.size);
  if (bound.clearPadding != nullptr) bound.clearPadding(event.data.data());
  return true;
}

/// Fills in an empty event, with a copy of any data. False after misuse.
STANCE_DETAIL_INLINE inline bool MakeEvent(const LoadedGraph& graph, const EventName& name,
                                           const Payload& data, Event& event) {
  event.number = MatchEvent(graph, name);
  if (event.number == kNoEvent) return NoSuchEvent(graph, name);
  return data.size == 0 || CopyData(graph.BoundOf(event.number), data, event);
}

}  // namespace stance::detail
