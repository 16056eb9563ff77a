#pragma once

// Saving, loading and adopting.

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <string>

#include "stance/graph/detail/run/tick.hpp"
#include "stance/graph/detail/save/restore.hpp"
#include "stance/graph/detail/save/save_text.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

STANCE_DETAIL_API std::string ExportText(const UntypedGraph& graph, void* object) {
  const FoundAgent found{graph, object};
  if (!found) return {};
  return WriteSaveText(found.instance->mark != 0 ? MakeSave(*found.graph, *found.instance)
                                                 : Save{});
}

/// The first thing that keeps a save of a running agent from opening, to follow "The save". Or
/// nothing.
inline std::string FindFault(const LoadedGraph& graph, const Save& save) {
  const auto lacks = [&](const std::string& role, const std::string& name) {
    return FindSuccessor(graph, name) == nullptr
               ? "has the " + role + ' ' + Quoted(name) + ", which this graph lacks"
               : "";
  };
  std::string fault;
  const auto note = [&fault](const std::string& found) { fault = fault.empty() ? found : fault; };
  const auto checkTimes = [&](const SavedPlace& place) {
    for (const auto& [name, times] : place.states) {
      if (times.size() != CountParts(name)) {
        return note("has " + std::to_string(times.size()) + " times for the " +
                    std::to_string(CountParts(name)) + " levels of " + Quoted(name));
      }
      if (!std::is_sorted(times.rbegin(), times.rend()))
        note("has a child that is older than its parent");
      const bool isOnClock = &place != &save.current || times[0] <= save.clock;
      if (!isOnClock || (std::max)(save.clock, times[0]) > kLatestClock + kLongestTick)
        note("has a time that its clock can't show");
    }
  };
  // With regions, one state that is left will do.
  const auto isGone = [&](const SavedPlace::State& state) {
    return FindSuccessor(graph, state.name) == nullptr;
  };
  if (std::ranges::all_of(save.current.states, isGone))
    note(lacks("state", save.current.states[0].name));
  checkTimes(save.current);
  for (const SavedScope& scope : save.scopes) std::ranges::for_each(scope.places, checkTimes);
  note(lacks("default state", save.defaultState));
  // With no `Back` rule, a state that the agent merely came from doesn't have to exist.
  if (graph.hasBackRule && save.scopes[0].back.size() == 1)
    note(lacks("'Back' state", save.scopes[0].back[0]));

  const auto checkEvent = [&](const SavedEvent& event) {
    if (MatchEvent(graph, event.name) == kNoEvent)
      note("has the event " + Quoted(event.name) + ", which these bindings lack");
  };
  for (const SavedPress& press : save.presses) checkEvent(press.event);
  for (const SavedEvent& event : save.events) checkEvent(event);
  const std::size_t bytes = BytesOfEvents(graph, save, graph.namedEventCount);
  if (bytes > graph.layout.sent.count) {
    note("has " + std::to_string(bytes) +
         " bytes of waiting events, and the instance has room for " +
         std::to_string(graph.layout.sent.count) + "; use a larger SizedGraphInstance");
  }
  return fault;
}

inline ImportResult ImportSave(const UntypedGraph& variable, void* object, const Save& save) {
  if (!RequireLoaded(variable)) return ImportResult{"The graph is empty."};
  const LoadedGraph& graph = *variable.loaded;
  Instance& instance = graph.bindings.locator(object);
  if (Call::Running(graph, instance) != nullptr)
    return AlreadyBusy(), ImportResult{"The agent is being ticked or changed."};
  const std::string fault = save.current.states.empty() ? "" : FindFault(graph, save);
  if (!fault.empty()) return ImportResult{"The save " + fault + '.'};

  Call call{variable, object, &instance};
  call.EndTickInCrowds();
  Restorer restorer{call, save, nullptr};
  save.current.states.empty() ? Clear(graph, instance)
                              : restorer.Run(restorer.Locate(save.current, graph.states[0]),
                                             *FindSuccessor(graph, save.defaultState));
  return ImportResult{""};
}

STANCE_DETAIL_API ImportResult ImportText(const UntypedGraph& graph, void* object,
                                          std::string_view text) {
  const SaveTextReader reader{text};
  return reader.error.empty() ? ImportSave(graph, object, reader.save) : ImportResult{reader.error};
}

STANCE_DETAIL_API ImportResult Import(const UntypedGraph& graph, void* object,
                                      const SavedAgent& saved) {
  const auto refuse = [](const std::string& fault) {
    return ImportResult{"The save " + fault + '.'};
  };
  if (saved.version != 1)
    return refuse("is of version " + std::to_string(saved.version) +
                  ", and this release reads version 1");
  if (saved.state.empty() && saved != SavedAgent{})
    return refuse("has no state, yet has other values");
  bool areTimes = true;
  const auto toTime = [&areTimes](double seconds) {
    // As bits, negative numbers and NaN are above the longest time too, even under -ffast-math.
    const auto bits = std::bit_cast<std::uint64_t>(seconds);
    const bool isTime = bits <= std::bit_cast<std::uint64_t>(4e8) || bits == 1ULL << 63;
    areTimes = areTimes && isTime;
    return isTime ? std::llround(seconds * (kUnitsPerSecond / kGrid)) * kGrid : 0;
  };
  Save save{1, 0, {}, saved.defaultState, {}, {}};
  if (!saved.state.empty()) save.current.states.push_back({saved.state, {}});
  if (!saved.backState.empty()) save.scopes[0].back = {saved.backState};
  for (const std::string& event : saved.events) save.events.push_back({event});
  for (const double seconds : saved.times) save.current.states[0].times.push_back(toTime(seconds));
  const Duration timeOut = toTime(saved.bufferedTimeOut);
  if (!areTimes) return refuse("has a time that is negative, NaN or too long for the clock");
  if (saved.bufferedEvent.empty() && timeOut != 0)
    return refuse("has a time-out, but no buffered event");
  if (!saved.bufferedEvent.empty()) save.presses.push_back({{saved.bufferedEvent}, timeOut});
  GiveClock(save);
  return ImportSave(graph, object, save);
}

/// Moves a running agent from one graph to another.
class Adoption {
 public:
  Adoption(Call& call, const UntypedGraph& oldVariable)
      : call_{call},
        instance_{*call.instance},
        variable_{*call.variable},
        oldVariable_{oldVariable},
        shares_{variable_.loaded, oldVariable.loaded},
        fresh_{*shares_[0]},
        old_{*shares_[1]} {}

  void Run() {
    const Lanes from = old_.Active(instance_);
    const ProgramState* defaultState = Survivor(instance_.defaultState);
    if (defaultState == nullptr) defaultState = &fresh_.states[fresh_.states[0].firstChild];
    std::vector<StateIndex> wanted;
    for (const StateIndex leaf : from) {
      if (const ProgramState* const survivor = Survivor(leaf)) wanted.push_back(survivor->index);
    }
    if (wanted.empty()) wanted = {defaultState->index};
    Lanes to{};
    Descend(fresh_, nullptr, fresh_.states[0], wanted, to);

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
    const auto firstChanged = [](const Program& program, const Lanes& lanes,
                                 const Lanes& kept) -> const ProgramState& {
      return program.states[lanes == kept ? lanes[0] : *std::ranges::mismatch(lanes, kept).in1];
    };
    const ProgramState& previous = firstChanged(old_, from, keptOld);
    const ProgramState& next = firstChanged(fresh_, to, keptNew);

    // The old graph's hooks see the exits, and the new graph's the enters.
    Use(oldVariable_, old_);
    Change{call_, keptOld, {}, previous, next}.Exit();
    Save save = MakeSave(old_, instance_);
    for (; call_.HasOverflow(); ++call_.extras->overflowHandled) {
      save.events.push_back(SaveEvent(old_, call_.extras->overflow[call_.extras->overflowHandled]));
    }
    for (std::string& back : save.scopes[0].back) back = NameOfSurvivor(back);
    Use(variable_, fresh_);
    RenumberRequest();
    Restorer{call_, save, &old_}.Run(keptNew, *defaultState);

    if (keptOld != from || keptNew != to) {
      const Change change{call_, keptNew, to, previous, next};
      fresh_.ForEachState(to, [&](const ProgramState& state) {
        if (!fresh_.Has(keptNew, state)) DropStateEvents(call_, state);
      });
      Places places{fresh_, instance_, fresh_.scopes[0]};
      places.EraseWithin(*places.Innermost(to));
      change.Enter();
      change.Report({});
      RunInstantStates(call_, change);
    }
    RunWhatWaits(call_);
  }

 private:
  void Use(const UntypedGraph& variable, const LoadedGraph& graph) {
    call_.variable = &variable;
    call_.Frame().host = call_.graph = &graph;
    call_.Frame().state = &kNoState;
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

  /// For a force that an exit hook made.
  void RenumberRequest() {
    if (!call_.IsEnded() || call_.request.state == 0) return;
    if (const ProgramState* const target = Counterpart(call_.request.state)) {
      call_.request.state = target->index;
    } else {
      call_.requester = Call::Requester::Nobody;
      Misuse("A hook forced a state that the reloaded graph lacks, so the request was dropped.");
    }
  }

  Call& call_;
  Instance& instance_;
  const UntypedGraph& variable_;
  const UntypedGraph& oldVariable_;
  std::shared_ptr<const LoadedGraph> shares_[2];  ///< A hook may assign either variable.
  const LoadedGraph& fresh_;
  const LoadedGraph& old_;
};

STANCE_DETAIL_API bool Adopt(const UntypedGraph& graph, void* object,
                             const UntypedGraph& oldGraph) {
  if (!RequireLoaded(graph) || !RequireLoaded(oldGraph)) return false;
  const LoadedGraph& fresh = *graph.loaded;
  const LoadedGraph& old = *oldGraph.loaded;
  Instance& instance = fresh.bindings.locator(object);
  if (Call::Running(fresh, instance) != nullptr) return AlreadyBusy();
  // Stopped, or up to date.
  if (!old.Runs(instance) || fresh.Runs(instance)) return GraphOf(fresh, instance) != nullptr;
  if (old.bindings.locator.size > fresh.bindings.locator.size) {
    return Misuse(
        "Adopt was ignored, as the old graph was bound to a larger instance. Bind both graphs to "
        "the same one.");
  }
  if (GraphOf(old, instance) == nullptr) return false;
  Call call{graph, object, &instance};
  Adoption{call, oldGraph}.Run();
  return true;
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
