#pragma once

// Saving and loading.

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "stance/graph/detail/calls/orders.hpp"
#include "stance/graph/detail/save/replacement.hpp"
#include "stance/graph/detail/save/save_loader.hpp"
#include "stance/graph/detail/save/save_text.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

STANCE_DETAIL_API std::string ExportText(const UntypedGraph& graph, void* object) {
  const auto found = FindToRead(graph, object);
  if (!found) return {};
  if (found->busyIn != nullptr) {
    Misuse(
        "ExportText was called on an agent that is being ticked or changed, and gave no save, as "
        "that would lack the rest of the tick. From a hook, save in context.Defer.");
    return {};
  }
  if (found->instance->mark == 0) return WriteSaveText({});
  Save save = MakeSave(*found->graph, *found->instance);
  if (save.current.states.empty()) {  // A throw has left it on its way to a state.
    const ProgramState& target = found->graph->states[found->instance->heading];
    save.current.states.push_back({std::string{target.name}, std::vector<Duration>(target.depth)});
  }
  return WriteSaveText(save);
}

/// The first thing that keeps a save of a running agent from opening, to follow "The save". Or
/// nothing.
inline std::string FindFault(const LoadedGraph& graph, const Save& save) {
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
    note("has the state " + Quoted(save.current.states[0].name) + ", which this graph lacks");
  checkTimes(save.current);
  for (const SavedScope& scope : save.scopes) std::ranges::for_each(scope.places, checkTimes);
  if (save.defaultState.empty()) note("has no default state");
  if (CountParts(save.defaultState) > kMaxDepth)
    note("has a default state that is nested too deep");

  const auto checkEvent = [&](const SavedEvent& event) {
    if (MatchEvent(graph, event.name) == kNoEvent)
      note("has the event " + Quoted(event.name) + ", which these bindings lack");
  };
  for (const SavedPress& press : save.presses) checkEvent(press.event);
  for (const SavedEvent& event : save.events) checkEvent(event);
  return fault;
}

inline ImportResult ImportSave(const UntypedGraph& holder, void* object, const Save& save) {
  if (!RequireLoaded(holder)) return ImportResult{"The graph is empty."};
  const LoadedGraph& graph = *holder.loaded;
  Instance* const instance = graph.bindings.locator(object);
  if (instance == nullptr) return ImportResult{"The agent has no instance."};
  if (!MayReplace(graph, *instance)) return ImportResult{"The agent is being ticked or changed."};
  const std::string fault = save.current.states.empty() ? "" : FindFault(graph, save);
  if (!fault.empty()) return ImportResult{"The save " + fault + '.'};

  Call call{holder, graph, object, instance};
  call.role = Call::Role::Parking;
  // An instance of any other graph shows nothing that this one could end.
  const bool isCurrent = IsRunning(graph, *instance);
  const auto old = isCurrent ? nullptr : FindEarlierVersion(holder, *instance);
  if (!isCurrent && old == nullptr) Clear(graph, *instance);

  // The save is loaded in place, as that may read the game's values. The effects of the states
  // that are left then need the old instance back.
  std::vector<std::uint32_t> other(graph.bindings.locator.size / 4);
  auto& loaded = *reinterpret_cast<Instance*>(other.data());
  const auto swapWithOther = [&] {
    std::swap_ranges(loaded.Bytes(), loaded.Bytes() + 4 * other.size(), call.instance->Bytes());
  };
  swapWithOther();
  SaveLoader loader{call, *instance, save, nullptr};
  const Lanes lanes = loader.Locate(save.current, graph.states[0]);
  if (lanes[0] != 0) loader.Run(lanes, lanes, loader.FindDefault());
  swapWithOther();
  Replacement{call, old != nullptr ? *old : graph, loaded}.Run();
  EndCall(call);  // Events that the instance has no room for are handled now, as by `Send`.
  return ImportResult{loader.report, true};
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

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
