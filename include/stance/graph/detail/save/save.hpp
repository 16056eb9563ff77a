#pragma once

// An agent by name, which is how saves and reloads carry it.

#include <algorithm>
#include <string>
#include <vector>

#include "stance/graph/detail/run/choice.hpp"
#include "stance/graph/detail/run/events.hpp"
#include "stance/graph/detail/run/memory.hpp"

namespace stance::detail {

struct SavedSlot {
  std::string owner;  ///< A state's full name. Empty for `[AnyState]`.
  Slot::Kind kind = Slot::Kind::Fired;
  /// A drawn wait's length; the time left until a beat or the end of a cooldown; the time that a
  /// `for` has counted; the picks in a streak; or the random stream.
  std::int64_t value = 0;
  std::string subject{};  ///< Its rule, or the target of a streak. In format 1, a streak's rule.
  std::uint32_t repeat = 1;
};

/// Where the agent is, or a place that it remembers.
struct SavedPlace {
  std::string state;            ///< The innermost one's full name.
  std::vector<Duration> times;  ///< One for each part of the name.
  std::vector<SavedSlot> slots;
};

struct SavedEvent {
  std::string name;
  std::vector<std::byte> data{};
};

inline SavedEvent SaveEvent(const LoadedGraph& graph, const Event& event) {
  return {std::string{graph.NameOf(event.number)},
          {event.data.begin(), event.data.begin() + event.size}};
}

struct SavedPress {
  SavedEvent event;
  Duration left = 0;
  bool isHeard = false;
};

/// The default is a stopped agent.
struct Save {
  int version = 2;
  Duration clock = 0;
  SavedPlace current;  ///< It has the slots that last, too.
  std::string defaultState, backState;
  std::vector<SavedEvent> events;  ///< The oldest first.
  std::vector<SavedPress> presses;
  std::vector<SavedPlace> places;  ///< The newest first.
  std::vector<std::pair<std::string, double>> variables{};
};

/// `base` is where the place's slots are, and `time` is on the clock of the slot's section.
inline void SaveSlot(const Program& program, const Slot& slot, const void* base, Duration time,
                     Duration clock, SavedPlace& place) {
  const std::int64_t held = slot.Get(base);
  if (held == 0) return;
  SavedSlot saved{std::string{program.states[slot.owner].name}, slot.kind, held, {}, slot.repeat};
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
  place.slots.push_back(std::move(saved));
}

/// With the slots of its visits. `timeAt` takes a level.
template <class TTimeAt>
SavedPlace SavePlace(const Program& program, const ProgramState& leaf, const void* base,
                     TTimeAt timeAt) {
  SavedPlace place{std::string{leaf.name}, {}, {}};
  for (std::size_t depth = 0; depth <= leaf.depth; ++depth) {
    if (depth != 0) place.times.push_back(timeAt(depth - 1));
    for (const Slot& slot : program.Level(leaf, depth).slots.Of(program.slots)) {
      if (!slot.lasts) SaveSlot(program, slot, base, depth != 0 ? place.times.back() : 0, 0, place);
    }
  }
  return place;
}

/// The instance has the graph's mark, but may be in no state.
inline Save MakeSave(const LoadedGraph& graph, Instance& instance) {
  Save save;
  const Duration clock = save.clock = instance.Clock();
  save.current = SavePlace(graph, graph.Current(instance), &instance,
                           [&](std::size_t level) { return clock - instance.Entered(level); });
  for (const std::uint32_t slot : graph.lastingSlots) {
    SaveSlot(graph, graph.slots[slot], &instance, clock, clock, save.current);
  }
  for (std::size_t i = 0; i < graph.variables.size(); ++i)
    save.variables.emplace_back(graph.variables[i].name, GetVariable(graph, instance, i));
  save.defaultState = Resolve(graph, instance, {Target::Kind::Default}).state->name;
  if (const ProgramState* const back = graph.At(instance.backState)) save.backState = back->name;
  const WaitingEvents waiting{graph, instance};
  for (const Event& event : waiting.ListSent()) save.events.push_back(SaveEvent(graph, event));
  waiting.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
    save.presses.push_back(
        {SaveEvent(graph, waiting.Pressed(event)), press.end - clock, press.isHeard});
  });
  const Places places{graph, instance};
  for (std::size_t i = 0; const ProgramState* const place = places.At(i); ++i) {
    save.places.push_back(SavePlace(graph, *place, graph.layout.PlaceSlots(instance.Bytes(), i),
                                    [&](std::size_t level) { return places.TimeAt(i, level); }));
  }
  return save;
}

}  // namespace stance::detail
