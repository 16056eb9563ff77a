#pragma once

#include <algorithm>
#include <map>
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
  /// `earlier` is the graph that the names are from, or null for a stored save.
  Restorer(Call& call, const Save& save, const Program* earlier)
      : call_{call},
        graph_{*call.graph},
        instance_{*call.instance},
        save_{save},
        earlier_{earlier} {}

  /// The agent is then in those states, which in the middle of a reload aren't whole.
  void Run(const Lanes& lanes, const ProgramState& defaultState) {
    Clear(graph_, instance_);
    instance_.mark = graph_.mark;
    instance_.defaultState = defaultState.index;
    instance_.SetClock(save_.clock);
    for (std::size_t lane = 0; lane < graph_.LaneCount(); ++lane)
      Store(&instance_, graph_.layout.lanes.Of(lane), lanes[lane]);
    GiveFirstValues(graph_, instance_);
    for (const auto& [name, value] : save_.variables) {
      const NameIndex::Match match = graph_.variableNames.Find(name);
      if (match.IsUnique()) SetVariable(graph_, instance_, match.value, value, nullptr);
    }
    WriteVisits(save_.current, graph_.states[0], lanes, instance_.Bytes());
    for (const SavedScope& scope : save_.scopes) WriteScope(scope);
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

  /// The states of that region which succeed the saved ones. A region with none has its first
  /// child. They are all 0 if no saved state is left.
  [[nodiscard]] Lanes Locate(const std::vector<std::string>& names,
                             const ProgramState& region) const {
    std::vector<StateIndex> wanted;
    for (const std::string& name : names) {
      const ProgramState* const state = Find(name);
      if (state != nullptr && (region.depth == 0 || state->IsWithin(region)))
        wanted.push_back(state->index);
    }
    Lanes lanes{};
    if (!wanted.empty()) Descend(graph_, nullptr, region, wanted, lanes);
    return lanes;
  }

  [[nodiscard]] Lanes Locate(const SavedPlace& place, const ProgramState& region) const {
    std::vector<std::string> names(place.states.size());
    std::ranges::transform(place.states, names.begin(), &SavedPlace::State::name);
    return Locate(names, region);
  }

 private:
  /// By state. The root has the time of the agent's clock.
  using Times = std::map<StateIndex, Duration>;

  /// The root for an empty name. Null if the state is gone.
  [[nodiscard]] const ProgramState* Find(const std::string& name) const {
    if (name.empty()) return graph_.states.data();
    if (earlier_ == nullptr) return FindSuccessor(graph_, name);
    const ProgramState* const old = earlier_->At(earlier_->fullNames.Find(name));
    return old != nullptr ? FindSuccessor(graph_, IdAccess::Of(old->id), earlier_) : nullptr;
  }

  /// A parent that was added since takes its child's time. A child that was added has none.
  [[nodiscard]] Times FindTimes(const SavedPlace& place) const {
    Times times;
    for (const SavedPlace::State& saved : place.states) {
      const ProgramState* const state = Find(saved.name);
      std::string_view oldName = saved.name;
      std::size_t oldLevel = 0;
      for (const StateIndex level :
           state != nullptr ? state->Path() : std::span<const StateIndex>{}) {
        times.emplace(level, level == state->index ? saved.times.back() : saved.times[oldLevel]);
        std::string_view rest = oldName;
        const bool isSame = NamesMatch(TakePart(rest), ShortName(graph_.states[level].name));
        if (isSame && oldLevel + 1 < saved.times.size()) oldName = rest, ++oldLevel;
      }
    }
    times[0] = save_.clock;
    return times;
  }

  void WriteScope(const SavedScope& saved) {
    const ProgramState* const region = Find(saved.region);
    if (region == nullptr || region->region != region->index) return;
    const Scope& scope = graph_.scopes[region->scope];
    Places places{graph_, instance_, scope};
    places.SetBack(Locate(saved.back, *region));
    // Format 1 kept a place in a state that had been entered again since.
    std::vector<Lanes> seen{call_.Active()};
    std::size_t index = 0;
    for (const SavedPlace& place : saved.places) {
      const Lanes lanes = index < scope.placeCount ? Locate(place, *region) : Lanes{};
      if (lanes == Lanes{} || (save_.version == 1 && std::ranges::count(seen, lanes) != 0))
        continue;
      seen.push_back(lanes);
      places.Set(index, lanes);
      WriteVisits(place, *region, lanes, places.Visits(index++));
    }
  }

  /// `base` is the instance, or a place's copy of the region's visits.
  void WriteVisits(const SavedPlace& place, const ProgramState& region, const Lanes& lanes,
                   std::byte* base) {
    const bool isCurrent = &place == &save_.current;
    Times times = FindTimes(place);
    graph_.ForEachState(lanes, [&](const ProgramState& state) {
      Duration& time = times[state.index];
      if (state.depth > 1) time = (std::min)(time, times[state.parent]);
      if (state.depth >= region.depth)
        Store(base, state.visit.first, isCurrent ? save_.clock - time : time);
    });
    for (const SavedSlot& saved : place.slots) {
      const ProgramState* const owner = Find(saved.owner);
      const Slot* const slot = owner != nullptr ? FindSlot(*owner, saved) : nullptr;
      if (slot == nullptr) continue;
      // A state that isn't active shares its bytes with others, and a place has no slot that lasts.
      const bool isActive = owner->depth >= region.depth &&
                            (owner->depth == 0 || graph_.Has(lanes, *owner)) &&
                            (region.depth == 0 || owner->IsWithin(region));
      if (slot->lasts ? isCurrent : isActive)
        slot->Set(base, ValueOf(saved, *owner, times[owner->index]));
    }
    if (save_.version != 1 || lanes[0] == 0 || region.depth != 0) return;
    MarkEndedWaits(graph_.states[0], times[lanes[0]], base);
    graph_.ForEachState(
        lanes, [&](const ProgramState& state) { MarkEndedWaits(state, times[state.index], base); });
  }

  [[nodiscard]] const Slot* FindSlot(const ProgramState& owner, const SavedSlot& saved) const {
    std::uint32_t index = saved.kind == Slot::Kind::Cooldown  ? owner.cooldownSlot
                          : saved.kind == Slot::Kind::Streak  ? owner.streakSlot
                          : saved.kind == Slot::Kind::History ? owner.historySlot
                          : saved.kind == Slot::Kind::Random  ? graph_.randomSlot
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
      case Slot::Kind::History: {
        const ProgramState* child = Find(saved.subject);
        while (child != nullptr && child->parent != owner.index) child = graph_.At(child->parent);
        return child != nullptr ? child->index : 0;
      }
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
  void MarkEndedWaits(const ProgramState& section, Duration time, std::byte* base) {
    for (const Wait& wait : section.waits.Of(graph_.waits)) {
      const Rule& rule = graph_.rules[wait.rule];
      if (!rule.isLoneWait || rule.firedSlot == kNone) continue;
      call_.ContextFor(section);
      const Duration length = wait.isRange ? graph_.slots[wait.slot].Get(base) - 1
                                           : ReadLength(call_, wait.least, true);
      // A wait of no length ends on the state's first tick.
      if (length >= 0 && time >= length && time > 0) graph_.slots[rule.firedSlot].Set(base, 1);
    }
  }

  Call& call_;
  const LoadedGraph& graph_;
  Instance& instance_;
  const Save& save_;
  const Program* earlier_;
};

}  // namespace stance::detail
