#pragma once

#include "stance/graph/detail/migrate/named_memory.hpp"
#include "stance/graph/detail/run/waiting_requests.hpp"

// Moves a running agent from one graph to another.

namespace stance::detail {

/// The same state in the new graph, or null.
inline const StateRow* Counterpart(const StateRow& state, const Tables& old, const Tables& fresh) {
  return FindSuccessor(fresh, state.Identity(), &old);
}

/// The counterpart of the state or of its nearest parent that has one, or null.
inline const StateRow* Survivor(StateIndex index, const Tables& old, const Tables& fresh) {
  const StateRow* state = old.At(index);
  for (std::size_t level = state != nullptr ? state->depth : 0; level-- > 0;) {
    if (const StateRow* found = Counterpart(*state->path[level], old, fresh)) return found;
  }
  return nullptr;
}

/// 0 if the new graph has no use for the event.
inline std::uint8_t Renumber(std::size_t event, const Tables& old, const Tables& fresh) {
  if (event - 1 >= old.events.size()) return 0;
  const std::size_t index = MatchEvent(fresh, old.NameOfEvent(event));
  return index != NameIndex::kNone ? fresh.eventNumbers[index] : std::uint8_t{0};
}

inline void RenumberEvents(InstanceData& instance, const Tables& old, const Tables& fresh) {
  const std::uint32_t sent = std::exchange(instance.events, 0);
  for (std::size_t event = 1; event <= old.events.size(); ++event) {
    if ((sent & EventBit(event)) != 0) instance.events |= EventBit(Renumber(event, old, fresh));
  }
  instance.buffered = Renumber(instance.buffered, old, fresh);
  if (instance.buffered == 0) instance.timeOut = 0;
}

/// For a force that an exit hook made.
inline void RenumberRequest(WaitingRequest& request, const Tables& old, const Tables& fresh) {
  if (request.from == WaitingRequest::From::Nobody || request.target == 0) return;
  if (const StateRow* const target = Counterpart(old.states[request.target], old, fresh)) {
    request.target = target->Index();
  } else {
    request.from = WaitingRequest::From::Nobody;
    Misuse("A hook forced a state that the reloaded graph lacks, so the request was dropped.");
  }
}

STANCE_DETAIL_API bool Adopt(const UntypedGraph& graph, void* object,
                             const UntypedGraph& oldGraph) {
  const AgentInGraph found = AgentInGraph::Of(graph, object);
  if (!found || !RequireLoaded(oldGraph)) return false;
  // Shares of both, as a hook may assign either variable.
  const std::shared_ptr<const LoadedGraph> shares[] = {graph.loaded, oldGraph.loaded};
  const LoadedGraph& fresh = *shares[0];
  const LoadedGraph& old = *shares[1];
  InstanceData& instance = *found.instance;
  if (found.FindScope() != nullptr) return AlreadyBusy();
  // Stopped, or adopted already.
  if (!old.Runs(instance)) return found.OwnTables() != nullptr;
  if (old.places.End() > fresh.bindings.locator.memoryWords) {
    return Misuse(
        "Adopt was ignored, as the old graph was bound to a larger instance. Bind both graphs to "
        "the same one.");
  }

  const StateRow& from = old.states[instance.state];
  const StateRow* defaultState = Survivor(instance.defaultState, old, fresh);
  if (defaultState == nullptr) defaultState = fresh.first;
  const StateRow* target = Survivor(instance.state, old, fresh);
  const StateRow& to = *(target != nullptr ? target : defaultState)->leaf;
  std::size_t kept = 0;
  while (kept < from.depth && kept < to.depth &&
         Counterpart(*from.path[kept], old, fresh) == to.path[kept])
    ++kept;

  // The old graph's hooks see the exits, and the new graph's the enters.
  const BusyAgent agent{found};
  BusyScope& scope = *agent.scope;
  scope.tables = &old;
  const AgentInGraph leaving{&oldGraph, &old, agent.object, &instance, &scope};
  Change{leaving, from, to, kept}.Exit();
  const NamedMemory memory = ReadMemory(old, instance);

  const StateRow* back = Survivor(instance.backState, old, fresh);
  instance.backState =
      back != nullptr && !back->leaf->isPassedOverByBack ? back->leaf->Index() : StateIndex{0};
  instance.defaultState = defaultState->Index();
  instance.state = kept > 0 ? to.path[kept - 1]->Index() : StateIndex{0};
  instance.tag = fresh.tag;
  RenumberEvents(instance, old, fresh);
  agent.ClearMemory();
  MemoryWriter{fresh, &old}.Write(memory, instance);
  agent.SeedIfNew();
  scope.tables = &fresh;
  if (scope.HasRequests()) RenumberRequest(scope.RequestAt(0), old, fresh);

  const Change change{agent, from, to, kept};
  if (kept < from.depth || kept < to.depth) {
    change.DropStateEvents();
    change.Enter();
    change.NotifyObservers({});
    RunInstantStates(agent);
  }
  RunWaitingRequests(agent);
  return true;
}

}  // namespace stance::detail
