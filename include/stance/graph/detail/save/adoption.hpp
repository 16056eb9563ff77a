#pragma once

// Hot reload: an agent goes from one graph to another, by way of a save.

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/calls/orders.hpp"
#include "stance/graph/detail/save/save_loader.hpp"
#include "stance/graph/detail/tick/pauses.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Moves a running agent from one graph to another.
class Adoption {
 public:
  Adoption(Call& call, std::shared_ptr<const LoadedGraph> old)
      : call_{call}, share_{std::move(old)}, fresh_{*call.graph}, old_{*share_} {}

  void Run() {
    const Lanes from = old_.Active(*call_.instance);
    const ProgramState& defaultState = FindDefault(*call_.instance);
    const Lanes to = FindLanes(*call_.instance);

    // A state is kept if its parent is, and it is still that one's active child.
    Lanes keptOld{}, keptNew{};
    old_.ForEachState(from, [&](const ProgramState& state) {
      const ProgramState* const same = Counterpart(state.index);
      if (same == nullptr || !fresh_.Has(to, *same) || same->depth != state.depth ||
          fresh_.Has(keptNew, *same))
        return;
      if (state.depth > 1 && (!old_.Has(keptOld, old_.states[state.parent]) ||
                              Counterpart(state.parent)->index != same->parent))
        return;
      keptOld[state.lane] = state.index;
      keptNew[same->lane] = same->index;
    });
    const ProgramState& previous = FirstChanged(old_, from, keptOld);
    const ProgramState& next = FirstChanged(fresh_, to, keptNew);

    // A state that has moved is exited and entered, but its rules keep their memory.
    Save save = MakeSave(old_, *call_.instance);
    const bool moves = keptOld != from || keptNew != to;
    if (call_.Outer() != nullptr) call_.EndTickInCrowds();
    const std::set<StateIndex> dropped = FindDroppedPauses(save);
    if (moves || !dropped.empty()) {
      // The old graph's hooks see the exits, and the new graph's the enters.
      call_.SetGraph(old_);
      EndPauses(call_, old_.states[0], [&dropped](PlaceId, const ProgramState& state) {
        return dropped.contains(state.index);
      });
      Change{call_, keptOld, from, previous, next}.Exit();
      const std::vector<SavedSlot> before = std::exchange(save, MakeSave(call_)).current.slots;
      const auto isOfRule = [](const SavedSlot& slot) { return slot.kind < Slot::Kind::Cooldown; };
      std::erase_if(save.current.slots, isOfRule);
      std::ranges::copy_if(before, std::back_inserter(save.current.slots), isOfRule);
      if (call_.extras != nullptr) call_.extras->overflowHandled = call_.extras->overflow.size();
      call_.SetGraph(fresh_);
      if (call_.IsLost()) return;
      RenumberRequest();
    }
    CutToSurvivors(save);
    SaveLoader{call_, *call_.instance, save, &old_}.Run(keptNew, to, defaultState);

    if (moves) {
      fresh_.ForEachState(to, [&](const ProgramState& state) {
        if (!fresh_.Has(keptNew, state)) DropStateEvents(call_, state);
      });
      Change change{call_, keptNew, to, previous, next, true};
      change.Make();
      RunInstantStates(call_, change);
    }
    RunPending(call_);
  }

  /// For a `Restore`: it takes over an instance that is not the agent's, and runs no hook.
  void Convert(Instance& instance) {
    const ProgramState& defaultState = FindDefault(instance);
    const Lanes to = FindLanes(instance);
    Save save = MakeSave(old_, instance);
    CutToSurvivors(save);
    SaveLoader{call_, instance, save, &old_}.Run(to, to, defaultState);
  }

 private:
  /// In the new graph, for an instance of the old.
  [[nodiscard]] const ProgramState& FindDefault(const Instance& instance) const {
    const ProgramState* const state = Survivor(instance.defaultState);
    return state != nullptr ? *state : fresh_.states[fresh_.states[0].firstChild];
  }

  /// The same for the states that it will be in.
  [[nodiscard]] Lanes FindLanes(const Instance& instance) const {
    std::vector<StateIndex> wanted;
    for (const StateIndex leaf : old_.Active(instance)) {
      if (const ProgramState* const survivor = Survivor(leaf)) wanted.push_back(survivor->index);
    }
    if (const ProgramState* const heading = Survivor(instance.heading))
      wanted.push_back(heading->index);
    if (wanted.empty()) wanted = {FindDefault(instance).index};
    Lanes lanes{};
    Descend(fresh_, nullptr, fresh_.states[0], wanted, lanes);
    return lanes;
  }

  /// The same state in the new graph, or null.
  [[nodiscard]] const ProgramState* Counterpart(StateIndex state) const {
    return FindSuccessor(fresh_, IdAccess::Of(old_.states[state].id), &old_);
  }

  /// The counterpart of the state or of its nearest parent that has one, or null.
  [[nodiscard]] const ProgramState* Survivor(StateIndex index) const {
    const ProgramState* const state = old_.At(index);
    for (std::size_t level = state != nullptr ? state->depth : 0; level-- > 0;) {
      if (const ProgramState* const found = Counterpart(state->path[level])) return found;
    }
    return nullptr;
  }

  /// From an old state's name to that of itself, or of its nearest parent that has a counterpart.
  [[nodiscard]] std::string NameOfSurvivor(const std::string& name) const {
    const ProgramState* state = old_.At(old_.fullNames.Find(name));
    while (state != nullptr && Counterpart(state->index) == nullptr) state = old_.At(state->parent);
    return state != nullptr ? std::string{state->name} : name;
  }

  void CutToSurvivors(Save& save) const {
    for (SavedScope& scope : save.scopes) {
      for (std::string& back : scope.back) back = NameOfSurvivor(back);
      for (SavedPlace& place : scope.places) {
        for (auto& [name, times] : place.states)
          times.resize(CountParts(name = NameOfSurvivor(name)));
      }
    }
  }

  /// The old graph's paused states for which the new one has no place, or no `once on exit`.
  [[nodiscard]] std::set<StateIndex> FindDroppedPauses(Save save) const {
    if (!old_.hasPauses) return {};
    CutToSurvivors(save);
    std::vector<std::uint32_t> trial(fresh_.bindings.locator.size / 4);
    const std::set<StateIndex> carried =
        SaveLoader{call_, *reinterpret_cast<Instance*>(trial.data()), save, &old_}.FindPauses();
    std::set<StateIndex> dropped;
    ForEachPause(old_, call_.instance, [&](PlaceId, const ProgramState& state) {
      const ProgramState* const same = Counterpart(state.index);
      if (same == nullptr || !carried.contains(same->index)) dropped.insert(state.index);
    });
    return dropped;
  }

  /// For a force that an exit hook made.
  void RenumberRequest() {
    if (!call_.IsEnded() || call_.request.state == 0) return;
    if (const ProgramState* const target = Counterpart(call_.request.state)) {
      call_.request.state = target->index;
    } else {
      call_.ender = Call::Ender::Nobody;
      Misuse("A hook forced a state that the reloaded graph lacks, so the request was dropped.");
    }
  }

  Call& call_;
  std::shared_ptr<const LoadedGraph> share_;  ///< A hook may let go of the old graph.
  const LoadedGraph& fresh_;
  const LoadedGraph& old_;
};

inline void TakeOver(Call& call, std::shared_ptr<const LoadedGraph> old) {
  Adoption{call, std::move(old)}.Run();
}

STANCE_DETAIL_API void InheritVersions(UntypedGraph& graph, const UntypedGraph& previous) {
  if (previous.loaded == nullptr) return;
  graph.loaded->parked.Add(previous.loaded->parked.Take());
  auto earlier = std::make_shared<EarlierVersions>(
      previous.earlier != nullptr ? *previous.earlier : EarlierVersions{{}, &TakeOver});
  const auto place = std::ranges::lower_bound(earlier->graphs, previous.loaded->mark, {},
                                              [](const auto& other) { return other->mark; });
  earlier->graphs.insert(place, previous.loaded);
  graph.earlier = std::move(earlier);
}

STANCE_DETAIL_API bool Adopt(const UntypedGraph& graph, void* object,
                             const UntypedGraph& oldGraph) {
  if (!RequireLoaded(graph) || !RequireLoaded(oldGraph)) return false;
  const LoadedGraph& fresh = *graph.loaded;
  Instance* const instance = fresh.bindings.locator(object);
  if (instance == nullptr || !MayReplace(fresh, *instance)) return false;
  fresh.parked.Add(oldGraph.loaded->parked.Take());
  if (*instance == Instance{} || IsRunning(fresh, *instance)) return true;
  if (oldGraph.loaded->bindings.locator.size > fresh.bindings.locator.size) {
    return Misuse(
        "Adopt was ignored, as the old graph was bound to a larger instance. Bind both graphs to "
        "the same one.");
  }
  std::shared_ptr<const LoadedGraph> old = oldGraph.loaded;
  if (!IsRunning(*old, *instance)) old = FindEarlierVersion(graph, *instance);
  if (old == nullptr) return WrongGraph(fresh, *instance);
  Call call{graph, fresh, object, instance};
  TakeOver(call, std::move(old));
  EndCall(call);
  return true;
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
