#pragma once

// The calls that change nothing and run no hook.

#include <string>
#include <vector>

#include "stance/graph/detail/calls/found_agent.hpp"
#include "stance/graph/detail/calls/lookup.hpp"
#include "stance/graph/detail/tick/event_queue.hpp"
#include "stance/graph/detail/tick/places.hpp"

namespace stance::detail {

/// Null after misuse, and for a state that the file leaves out.
inline const ProgramState* FindState(const std::optional<FoundAgent>& found,
                                     const StateName& state) {
  // An agent of an earlier version isn't in a state that has been added since.
  const bool isNew = found && found->IsStale() && !state.IsId() &&
                     !MatchState(*found->graph, state.Name()).Exists();
  if (const ProgramState* const added =
          isNew ? found->Latest().At(MatchState(found->Latest(), state.Name())) : nullptr) {
    const ProgramState* const old =
        found->graph->At(found->graph->shortNames.Find(ShortName(added->name)));
    return old != nullptr &&
                   FindSuccessor(found->Latest(), IdAccess::Of(old->id), found->graph) == added
               ? old
               : nullptr;
  }
  const auto target = found ? FindTarget(*found->graph, state, Absent::IsFine) : std::nullopt;
  return target ? Resolve(*found->graph, *found->instance, *target).state : nullptr;
}

STANCE_DETAIL_API const StateLabel& CurrentState(const UntypedGraph& graph, void* object) {
  const auto found = FindToRead(graph, object);
  return found ? found->graph->Current(*found->instance) : kNoState;
}

STANCE_DETAIL_API std::vector<std::string_view> ActiveNames(const UntypedGraph& graph,
                                                            void* object) {
  const auto found = FindToRead(graph, object);
  std::vector<std::string_view> names;
  for (const StateIndex leaf : found ? found->graph->Active(*found->instance) : Lanes{}) {
    if (leaf != 0) names.push_back(found->graph->states[leaf].name);
  }
  return names;
}

STANCE_DETAIL_API bool IsIn(const UntypedGraph& graph, void* object, const StateName& name) {
  const auto found = FindToRead(graph, object);
  const ProgramState* const state = FindState(found, name);
  return state != nullptr && found->graph->IsIn(*found->instance, *state);
}

/// So that the caller needn't make the name.
STANCE_DETAIL_NOINLINE inline bool IsInAnyId(const UntypedGraph& graph, void* object,
                                             const StateId& id) {
  return IsIn(graph, object, id);
}

/// If the id and the agent are both of this very graph, there is nothing to look up.
STANCE_DETAIL_API bool IsInId(const UntypedGraph& graph, void* object, const StateId& id) {
  const LoadedGraph* const loaded = graph.loaded.get();
  const StatePlace& place = IdAccess::Of(id).place;
  if (loaded == nullptr || loaded->mark != place.mark) return IsInAnyId(graph, object, id);
  const Instance* const instance = loaded->bindings.locator(object);
  if (instance == nullptr || instance->mark != place.mark) return IsInAnyId(graph, object, id);
  const auto leaf = Load<StateIndex>(instance, loaded->layout.lanes.Of(place.lane));
  if (leaf > loaded->stateCount) return IsInAnyId(graph, object, id);
  return loaded->states[leaf].path[place.level] == place.index;
}

STANCE_DETAIL_API float TimeInState(const UntypedGraph& graph, void* object,
                                    const StateName* name) {
  const auto found = FindToRead(graph, object);
  if (!found) return 0;
  const ProgramState* const state =
      name != nullptr ? FindState(found, *name) : &found->graph->Current(*found->instance);
  return state != nullptr ? ToSeconds(TimeIn(*found->graph, *found->instance, *state, found->Now()))
                          : 0;
}

STANCE_DETAIL_API float CooldownLeft(const UntypedGraph& graph, void* object,
                                     const StateName& name) {
  const auto found = FindToRead(graph, object);
  const ProgramState* const state = FindState(found, name);
  return state != nullptr
             ? ToSeconds(CooldownLeft(*found->graph, *found->instance, *state, found->Now()))
             : 0;
}

STANCE_DETAIL_API double Variable(const UntypedGraph& graph, void* object, std::string_view name) {
  const auto found = FindToRead(graph, object);
  if (!found) return 0;
  // One that has been added since the agent's version will have its first value.
  const bool isNew = found->IsStale() && !found->graph->variableNames.Find(name).Exists();
  const auto index = FindVariable(isNew ? found->Latest() : *found->graph, name);
  return !index  ? 0
         : isNew ? found->Latest().variables[*index].first
                 : GetVariable(*found->graph, *found->instance, *index);
}

STANCE_DETAIL_API double Constant(const UntypedGraph& graph, std::string_view name) {
  if (!RequireLoaded(graph)) return 0;
  const std::vector<ProgramConstant>& constants = graph.loaded->constants;
  const NameIndex::Match match = graph.loaded->constantNames.Find(name);
  if (match.IsUnique() && constants[match.value].isNumber) return constants[match.value].value;
  if (match.IsUnique()) {
    Misuse((Quoted(name) + " is no fixed number or time, so Constant gave 0. To read a variable, "
                           "call Variable.")
               .c_str());
    return 0;
  }
  NearestName nearest{name};
  for (const ProgramConstant& constant : constants) {
    if (constant.isNumber) nearest.Offer(constant.name);
  }
  NoSuchName("constant", name, nearest.Name(), "Define it in the file, above the first section.");
  return 0;
}

STANCE_DETAIL_API StateId FindStateId(const UntypedGraph& graph, std::string_view name) {
  if (!RequireLoaded(graph)) return {};
  const ProgramState* const state = graph.loaded->At(MatchState(*graph.loaded, name));
  return state != nullptr ? state->id : StateId{};
}

STANCE_DETAIL_API EventId FindEventId(const UntypedGraph& graph, std::string_view name) {
  const EventNumber event = RequireLoaded(graph) ? MatchEvent(*graph.loaded, name) : kNoEvent;
  if (event == kNoEvent) return {};
  const std::uint32_t bound = graph.loaded->events[event].bound;
  EventId id;
  IdAccess::Of(id) = {graph.loaded->conditionKeys[bound], bound};
  return id;
}

STANCE_DETAIL_API PhaseId FindPhaseId(const UntypedGraph& graph, std::string_view name) {
  if (!RequireLoaded(graph)) return {};
  const BoundList<BoundPhase>& phases = graph.loaded->bindings.phases;
  const NameIndex::Match match = phases.index.Find(name);
  PhaseId id;
  if (match.IsUnique())
    IdAccess::Of(id) = {phases.items[match.value].key, static_cast<std::uint32_t>(match.value)};
  return id;
}

STANCE_DETAIL_API std::vector<std::string> StateNames(const UntypedGraph& graph) {
  std::vector<std::string> names;
  for (std::size_t i = 1; graph.loaded != nullptr && i <= graph.loaded->stateCount; ++i) {
    names.emplace_back(graph.loaded->states[i].name);
  }
  return names;
}

STANCE_DETAIL_API AgentSummary Summarise(const UntypedGraph& holder, void* object) {
  const auto found = FindToRead(holder, object);
  if (!found) return {};
  const LoadedGraph& graph = *found->graph;
  Instance& instance = *found->instance;
  const auto timed = [](std::string_view name, Duration time) {
    return AgentSummary::TimedState{std::string{name}, ToSeconds((std::max)(time, Duration{0}))};
  };
  AgentSummary summary{};
  const ProgramState& current = graph.Current(instance);
  summary.current = timed(current.name, TimeIn(graph, instance, current, found->Now()));
  if (const ProgramState* const state = graph.At(instance.defaultState))
    summary.defaultState = state->name;
  if (const ProgramState* const state = graph.At(instance.backState))
    summary.backState = state->name;
  const EventQueue queue{graph, instance};
  for (const Event& event : queue.ListSent())
    summary.events.emplace_back(graph.NameOf(event.number));
  queue.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
    summary.presses.push_back(timed(graph.NameOf(event), press.end - instance.Clock()));
  });
  for (const Scope& scope : graph.scopes) {
    const Places places{graph, instance, scope};
    for (std::size_t i = 0; const ProgramState* const place = places.Innermost(places.At(i)); ++i) {
      summary.places.push_back(timed(place->name, Places::TimeSpent(places.Visits(i), *place)));
    }
  }
  for (const std::uint32_t slot : graph.lastingSlots) {
    const ProgramState& state = graph.states[graph.slots[slot].owner];
    if (slot != state.cooldownSlot) continue;
    summary.cooldowns.push_back(
        timed(state.name, CooldownLeft(graph, instance, state, found->Now())));
  }
  for (std::size_t i = 0; i < graph.variables.size(); ++i)
    summary.variables.emplace_back(graph.variables[i].name, GetVariable(graph, instance, i));
  return summary;
}

}  // namespace stance::detail
