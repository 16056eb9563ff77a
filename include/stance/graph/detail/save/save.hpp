#pragma once

// An agent by name, which is how saves and reloads carry it.

#include <algorithm>
#include <string>
#include <vector>

#include "stance/graph/detail/calls/lookup.hpp"
#include "stance/graph/detail/tick/choice.hpp"
#include "stance/graph/detail/tick/event_queue.hpp"
#include "stance/graph/detail/tick/places.hpp"

namespace stance::detail {

struct SavedSlot {
  std::string owner;  ///< A state's full name. Empty for `[AnyState]`.
  Slot::Kind kind = Slot::Kind::Fired;
  /// A drawn wait's length; the time left until a beat or the end of a cooldown; the time that a
  /// `for` has counted; the picks in a streak; a roll; or the random stream.
  std::int64_t value = 0;
  /// Its rule, the target of a streak, the child of a history, or the event of a press. In format
  /// 1, a streak's rule.
  std::string subject{};
  /// It holds nothing, and is listed so that no other rule's memory can be taken for its own.
  bool isUnused = false;
};

/// The subject of a place's `Fired` slot, which says that its state is neither active nor paused.
inline constexpr std::string_view kOnceOnExitInSave = "once on exit";

/// Where the agent is, or a place that it remembers.
struct SavedPlace {
  struct State {
    std::string name;             ///< An innermost one's, in full.
    std::vector<Duration> times;  ///< One for each part of the name.
  };

  std::vector<State> states;  ///< One for each lane.
  std::vector<SavedSlot> slots;
};

struct SavedScope {
  std::string region;  ///< Empty for the whole machine.
  std::vector<std::string> back;
  std::vector<SavedPlace> places;  ///< The newest first.
};

struct SavedEvent {
  std::string name;
  std::vector<std::byte> data{};
  bool isHeard = false;
};

inline SavedEvent SaveEvent(const LoadedGraph& graph, const Event& event) {
  return {std::string{graph.NameOf(event.number)},
          {event.data.begin(), event.data.begin() + event.size},
          event.isHeard};
}

struct SavedPress {
  SavedEvent event;
  Duration left = 0;
};

/// The default is a stopped agent.
struct Save {
  int version = 2;
  Duration clock = 0;
  SavedPlace current;  ///< It has the slots that last, too.
  std::string defaultState;
  std::vector<SavedEvent> events;  ///< The oldest first.
  std::vector<SavedPress> presses;
  std::vector<SavedScope> scopes{1};  ///< The whole machine's is first.
  std::vector<std::pair<std::string, double>> variables{};
};

/// `base` is where the place's slots are, and `time` is on the clock of the slot's section.
inline void SaveSlot(const Program& program, const Slot& slot, const void* base, Duration time,
                     Duration clock, SavedPlace& place) {
  const std::int64_t held = slot.Get(base);
  if (held == 0 && slot.rule == kNone) return;
  SavedSlot saved{std::string{program.states[slot.owner].name}, slot.kind, held, {}, held == 0};
  if (slot.rule != kNone)
    saved.subject = WithSingleSpaces(program.Text(program.rules[slot.rule].text));
  if (slot.kind == Slot::Kind::Drawn) saved.value = held - 1;
  if (slot.kind == Slot::Kind::Beat) saved.value = held - time;
  if (slot.kind == Slot::Kind::Count) saved.value = time - (held - 1);
  if (slot.kind == Slot::Kind::Cooldown) saved.value = held - clock;
  if (slot.kind == Slot::Kind::Streak) {
    const Streak streak = Streak::From(held);
    const ProgramState* const state = program.At(streak.target.state);
    saved.value = static_cast<std::int64_t>(streak.count);
    saved.subject = state != nullptr ? state->name : BuiltInName(streak.target.kind);
  }
  if (slot.kind == Slot::Kind::History) {
    const ProgramState* const child = program.At(static_cast<std::size_t>(held));
    saved.value = 1;
    saved.subject = child != nullptr ? child->name : "";
  }
  place.slots.push_back(std::move(saved));
}

/// The slots of a section's rules, of each kind of which any holds something.
inline void SaveRuleSlots(const Program& program, const ProgramState& section, const void* base,
                          Duration time, bool withLasting, SavedPlace& place) {
  const auto counts = [withLasting](const Slot& slot) {
    return slot.rule != kNone && (withLasting || !slot.lasts);
  };
  unsigned kinds = 0;
  for (const Slot& slot : section.slots.Of(program.slots))
    kinds |= counts(slot) && slot.Get(base) != 0 ? 1U << static_cast<int>(slot.kind) : 0;
  for (const Slot& slot : section.slots.Of(program.slots)) {
    if (counts(slot) && (kinds >> static_cast<int>(slot.kind) & 1) != 0)
      SaveSlot(program, slot, base, time, 0, place);
  }
}

/// The region's states among `lanes`, with the slots of their visits. `timeIn` takes a state.
template <class TTimeIn>
SavedPlace SavePlace(const Program& program, const ProgramState& region, const Lanes& lanes,
                     const void* base, TTimeIn timeIn, bool isCurrent = false) {
  SavedPlace place;
  const auto saveSlots = [&](const ProgramState& section) {
    if (section.depth >= region.depth)
      SaveRuleSlots(program, section, base, section.depth != 0 || isCurrent ? timeIn(section) : 0,
                    isCurrent, place);
  };
  saveSlots(program.states[0]);
  program.ForEachState(lanes, saveSlots);
  for (const StateIndex leaf : lanes) {
    if (leaf == 0) continue;
    SavedPlace::State& saved = place.states.emplace_back();
    saved.name = program.states[leaf].name;
    // A region's place doesn't have the times of the states around it, so they take its own.
    for (const StateIndex level : program.states[leaf].Path())
      saved.times.push_back(
          timeIn(program.states[level].depth > region.depth ? program.states[level] : region));
  }
  return place;
}

inline SavedScope SaveScope(const Program& program, Instance& instance, const Scope& scope) {
  const Places places{program, instance, scope};
  const ProgramState& region = program.states[scope.region];
  SavedScope saved{std::string{region.name}, {}, {}};
  for (const StateIndex leaf : places.Back()) {
    if (leaf != 0) saved.back.emplace_back(program.states[leaf].name);
  }
  for (std::size_t i = 0; places.Innermost(places.At(i)) != nullptr; ++i) {
    const auto timeIn = [&](const ProgramState& state) {
      return Places::TimeSpent(places.Visits(i), state);
    };
    saved.places.push_back(SavePlace(program, region, places.At(i), places.Visits(i), timeIn));
    program.ForEachState(places.At(i), [&](const ProgramState& state) {
      if (!state.hasOnceOnExit || state.depth < region.depth || places.IsPaused(i, state) ||
          program.IsIn(instance, state))
        return;
      saved.places.back().slots.push_back(
          {std::string{state.name}, Slot::Kind::Fired, 1, std::string{kOnceOnExitInSave}});
    });
  }
  return saved;
}

/// The instance has the graph's mark, but may be in no state.
inline Save MakeSave(const LoadedGraph& graph, Instance& instance) {
  Save save;
  const Duration clock = save.clock = instance.Clock();
  save.current = SavePlace(
      graph, graph.states[0], graph.Active(instance), &instance,
      [&](const ProgramState& state) { return clock - state.Entered(instance); }, true);
  for (const std::uint32_t slot : graph.lastingSlots) {
    if (graph.slots[slot].rule == kNone)
      SaveSlot(graph, graph.slots[slot], &instance, clock, clock, save.current);
  }
  for (std::size_t event = 0; event < graph.namedEventCount; ++event) {
    const std::uint32_t slot = graph.events[event].rollSlot;
    if (slot == kNone || graph.slots[slot].Get(&instance) == 0) continue;
    save.current.slots.push_back({"", Slot::Kind::PressRoll, graph.slots[slot].Get(&instance),
                                  std::string{graph.NameOf(static_cast<EventNumber>(event))}});
  }
  for (std::size_t i = 0; i < graph.variables.size(); ++i)
    save.variables.emplace_back(graph.variables[i].name, GetVariable(graph, instance, i));
  save.defaultState = Resolve(graph, instance, {Target::Kind::Default}).state->name;
  const EventQueue queue{graph, instance};
  for (const Event& event : queue.ListSent()) save.events.push_back(SaveEvent(graph, event));
  queue.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
    save.presses.push_back({SaveEvent(graph, queue.Pressed(event)), press.end - clock});
    save.presses.back().event.isHeard = press.isHeard;
  });
  save.scopes.clear();
  for (const Scope& scope : graph.scopes) {
    if (scope.back.first == 0 && scope.placeCount == 0) continue;
    SavedScope saved = SaveScope(graph, instance, scope);
    if (scope.region == 0 || !saved.back.empty() || !saved.places.empty())
      save.scopes.push_back(std::move(saved));
  }
  return save;
}

/// With the events that wait in its call, for want of room.
inline Save MakeSave(Call& call) {
  Save save = MakeSave(*call.graph, *call.instance);
  for (std::size_t i = 0;
       call.HasOverflow() && call.extras->overflowHandled + i < call.extras->overflow.size(); ++i) {
    save.events.push_back(
        SaveEvent(*call.graph, call.extras->overflow[call.extras->overflowHandled + i]));
  }
  return save;
}

}  // namespace stance::detail
