#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "stance/graph/detail/run/host.hpp"
#include "stance/graph/detail/run/waits.hpp"
#include "stance/graph/detail/save/save.hpp"
#include "stance/graph/detail/save/slot_names.hpp"

namespace stance::detail {

/// Its number is `kNoEvent` if it is gone. Data of another size than the event's is dropped.
inline Event RestoreEvent(const LoadedGraph& graph, const SavedEvent& saved) {
  const EventNumber event = MatchEvent(graph, saved.name);
  const bool fits = event != kNoEvent && graph.events[event].dataBytes == saved.data.size();
  return Event::Of(event, saved.data.data(), fits ? saved.data.size() : 0);
}

/// The room that the save's sent events need, of those whose numbers are below `end`.
inline std::size_t BytesOfEvents(const LoadedGraph& graph, const Save& save, std::size_t end) {
  std::size_t bytes = 0;
  for (const SavedEvent& saved : save.events) {
    const Event event = RestoreEvent(graph, saved);
    if (event.number < end) bytes += event.size != 0 ? graph.events[event.number].SentBytes() : 2;
  }
  return bytes;
}

/// Puts a save into an instance. It drops what no longer exists.
class Restorer {
 public:
  using Times = std::array<Duration, kMaxDepth>;

  /// `earlier` is the graph that the names are from, or null for a stored save.
  Restorer(Call& call, const Save& save, const Program* earlier)
      : call_{call},
        graph_{*call.graph},
        instance_{*call.instance},
        save_{save},
        earlier_{earlier} {}

  /// The agent is then in `current`, which is the root in the middle of a reload.
  void Run(const ProgramState& current, const Times& times, const ProgramState& defaultState,
           const ProgramState* back) {
    Clear(graph_, instance_);
    instance_.mark = graph_.mark;
    instance_.state = current.index;
    instance_.defaultState = defaultState.index;
    if (back != nullptr && !graph_.states[back->leaf].isPassedOverByBack)
      instance_.backState = back->leaf;
    instance_.SetClock(save_.clock);
    for (std::size_t level = 0; level < current.depth; ++level)
      instance_.SetEntered(level, save_.clock - times[level]);
    WriteSlots(save_.current, current, times, instance_.Bytes());
    WritePlaces();
    GiveFirstValues(graph_, instance_);
    for (const auto& [name, value] : save_.variables) {
      const NameIndex::Match match = graph_.variableNames.Find(name);
      if (match.IsUnique()) SetVariable(graph_, instance_, match.value, value, nullptr);
    }
    // One that no rule names gives way to those that may be used.
    const bool isCrowded =
        BytesOfEvents(graph_, save_, graph_.events.size()) > graph_.layout.sent.count;
    for (const SavedEvent& saved : save_.events) {
      const Event event = RestoreEvent(graph_, saved);
      if (event.number < (isCrowded ? graph_.namedEventCount : graph_.events.size()))
        Enqueue(graph_, instance_, &call_, event);
    }
    for (const SavedPress& press : save_.presses) {
      WaitingEvents{call_}.Buffer(RestoreEvent(graph_, press.event),
                                  {save_.clock + press.left, press.isHeard});
    }
    SeedIfNew(graph_, call_.Frame().agent, instance_);
  }

  /// The time at each level of `state`, from those of the place that it succeeds. A parent that was
  /// added since takes its child's time. A child that was added starts at 0.
  static Times TimesFor(const Program& program, const ProgramState& state,
                        const SavedPlace& place) {
    Times times{};
    std::string_view oldName = place.state;
    for (std::size_t level = 0, oldLevel = 0; level < state.depth; ++level) {
      times[level] = level + 1 == state.depth ? place.times.back() : place.times[oldLevel];
      std::string_view rest = oldName;
      const bool isSame =
          NamesMatch(TakePart(rest), ShortName(program.Level(state, level + 1).name));
      if (isSame && oldLevel + 1 < place.times.size()) oldName = rest, ++oldLevel;
    }
    return times;
  }

 private:
  /// The root for an empty name. Null if the state is gone.
  [[nodiscard]] const ProgramState* Find(const std::string& name) const {
    if (name.empty()) return graph_.states.data();
    if (earlier_ == nullptr) return FindSuccessor(graph_, name);
    const ProgramState* const old = earlier_->At(earlier_->fullNames.Find(name));
    return old != nullptr ? FindSuccessor(graph_, IdAccess::Of(old->id), earlier_) : nullptr;
  }

  void WritePlaces() {
    const Layout& layout = graph_.layout;
    std::vector<StateIndex> seen;
    // Format 1 kept a place in a state that had been entered again since.
    if (save_.version == 1) seen.push_back(instance_.state);
    std::size_t index = 0;
    for (const SavedPlace& place : save_.places) {
      const ProgramState* const state = index < layout.placeCount ? Find(place.state) : nullptr;
      if (state == nullptr || std::ranges::count(seen, state->leaf) != 0) continue;
      if (save_.version == 1) seen.push_back(state->leaf);
      const Times times = TimesFor(graph_, *state, place);
      Store(&instance_, layout.Place(index), state->leaf);
      for (std::size_t level = 0; level < layout.depth; ++level)
        Store(&instance_, layout.PlaceTime(index, level), times[level]);
      WriteSlots(place, graph_.states[state->leaf], times,
                 layout.PlaceSlots(instance_.Bytes(), index++));
    }
  }

  void WriteSlots(const SavedPlace& place, const ProgramState& leaf, const Times& times,
                  std::byte* base) {
    for (const SavedSlot& saved : place.slots) {
      const ProgramState* const owner = Find(saved.owner);
      const Slot* const slot = owner != nullptr ? FindSlot(*owner, saved) : nullptr;
      if (slot == nullptr) continue;
      // A state that isn't active shares its bytes with others, and a place has no slot that lasts.
      const bool isActive = owner->depth == 0 || leaf.IsWithin(*owner);
      if (slot->lasts ? &place != &save_.current : !isActive) continue;
      const Duration time = owner->depth != 0 ? times[owner->depth - 1U] : save_.clock;
      slot->Set(base, ValueOf(saved, *owner, time));
    }
    if (save_.version == 1) MarkEndedWaits(leaf, times, base);
  }

  [[nodiscard]] const Slot* FindSlot(const ProgramState& owner, const SavedSlot& saved) const {
    std::uint32_t index = saved.kind == Slot::Kind::Cooldown ? owner.cooldownSlot
                          : saved.kind == Slot::Kind::Streak ? owner.streakSlot
                          : saved.kind == Slot::Kind::Random ? graph_.randomSlot
                                                             : kNone;
    const auto found = graph_.slotsByName.find(
        SlotName(owner.index, saved.kind, HashRule(saved.subject), saved.repeat));
    if (found != graph_.slotsByName.end()) index = found->second;
    return index != kNone ? &graph_.slots[index] : nullptr;
  }

  /// `time` is on the clock of the slot's section.
  [[nodiscard]] std::int64_t ValueOf(const SavedSlot& saved, const ProgramState& owner,
                                     Duration time) const {
    switch (saved.kind) {
      case Slot::Kind::Drawn:
        return std::clamp(saved.value, Duration{0}, kForEver) + 1;
      case Slot::Kind::Beat:
        return std::clamp(time + saved.value, Duration{1}, kForEver);
      case Slot::Kind::Count:
        return std::clamp(time - saved.value, Duration{0}, kForEver) + 1;
      case Slot::Kind::Cooldown:
        return std::clamp(save_.clock + saved.value, Duration{0}, kLongestDuration);
      case Slot::Kind::Streak:
        return ToStreak(saved, owner).ToSlot();
      case Slot::Kind::Fired:
      case Slot::Kind::Random:
      case Slot::Kind::Variable:
        break;
    }
    return saved.value;
  }

  /// Empty if its target is gone.
  [[nodiscard]] Streak ToStreak(const SavedSlot& saved, const ProgramState& owner) const {
    const auto value = static_cast<std::size_t>(saved.value);
    if (save_.version != 1) {
      const ProgramState* const state = Find(saved.subject);
      const auto target = state != nullptr ? Target{Target::Kind::State, state->index}
                                           : FindBuiltInTarget(saved.subject);
      return target ? Streak{*target, value} : Streak{};
    }
    // Format 1 had one for each rule, as the count times 32 and the option's number.
    const std::uint64_t hash = HashRule(saved.subject);
    for (const Rule& rule : owner.rules.Of(graph_.rules)) {
      if (value % 32 >= rule.options.count || HashRule(graph_.Text(rule.text)) != hash) continue;
      return {graph_.options[rule.options.first + value % 32].target, value / 32};
    }
    return {};
  }

  /// Format 1 had no mark for a lone wait, so one that has ended counts as fired.
  void MarkEndedWaits(const ProgramState& leaf, const Times& times, std::byte* base) {
    for (std::size_t depth = 0; leaf.depth != 0 && depth <= leaf.depth; ++depth) {
      const ProgramState& section = graph_.Level(leaf, depth);
      for (const Wait& wait : section.waits.Of(graph_.waits)) {
        const Rule& rule = graph_.rules[wait.rule];
        if (!rule.isLoneWait || rule.firedSlot == kNone) continue;
        call_.ContextFor(section);
        const Duration length = wait.isRange ? graph_.slots[wait.slot].Get(base) - 1
                                             : ReadLength(call_, wait.least, true);
        const Duration time = times[(depth != 0 ? depth : leaf.depth) - 1U];
        // A wait of no length ends on the state's first tick.
        if (length >= 0 && time >= length && time > 0) graph_.slots[rule.firedSlot].Set(base, 1);
      }
    }
  }

  Call& call_;
  const LoadedGraph& graph_;
  Instance& instance_;
  const Save& save_;
  const Program* earlier_;
};

}  // namespace stance::detail
