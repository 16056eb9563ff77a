#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>

#include "stance/graph/detail/calls/host.hpp"
#include "stance/graph/detail/save/rule_matching.hpp"
#include "stance/graph/detail/save/save.hpp"
#include "stance/graph/detail/tick/waits.hpp"

namespace stance::detail {

/// Its number is `kNoEvent` if it is gone. Data of another size than the event's is dropped.
inline Event ToEvent(const LoadedGraph& graph, const SavedEvent& saved) {
  const EventNumber event = MatchEvent(graph, saved.name);
  const bool fits = event != kNoEvent && graph.events[event].dataBytes == saved.data.size();
  Event loaded = Event::Of(event, saved.data.data(), fits ? saved.data.size() : 0);
  loaded.isHeard = saved.isHeard;
  return loaded;
}

/// The room that the save's sent events need, of those whose numbers are below `end`.
inline std::size_t BytesOfEvents(const LoadedGraph& graph, const Save& save, std::size_t end) {
  std::size_t bytes = 0;
  for (const SavedEvent& saved : save.events) {
    const Event event = ToEvent(graph, saved);
    if (event.number < end) bytes += event.size != 0 ? graph.events[event.number].SentBytes() : 2;
  }
  return bytes;
}

/// Puts a save into an instance. It drops what no longer exists, and says so.
class SaveLoader {
 public:
  /// `earlier` is the graph that the names are from, or null for a stored save.
  SaveLoader(Call& call, Instance& instance, const Save& save, const Program* earlier)
      : call_{call}, graph_{*call.graph}, instance_{instance}, save_{save}, earlier_{earlier} {}

  /// The agent is then in the `active` states. A reload has yet to enter the rest of `lanes`, which
  /// get their rules' memory now.
  void Run(const Lanes& active, const Lanes& lanes, const ProgramState& defaultState) {
    Clear(graph_, instance_);
    instance_.mark = graph_.mark;
    instance_.defaultState = defaultState.index;
    instance_.SetClock(save_.clock);
    for (std::size_t lane = 0; lane < graph_.LaneCount(); ++lane)
      Store(&instance_, graph_.layout.lanes.Of(lane), active[lane]);
    GiveFirstValues(graph_, instance_);
    for (const auto& [name, value] : save_.variables) {
      const NameIndex::Match match = graph_.variableNames.Find(name);
      match.IsUnique() ? SetVariable(graph_, instance_, match.value, value, nullptr)
                       : Drop("the variable " + Quoted(name));
    }
    for (const SavedPlace::State& saved : save_.current.states) {
      const ProgramState* const state = Find(saved.name);
      if (state == nullptr || !graph_.Has(lanes, *state)) Drop("the state " + Quoted(saved.name));
    }
    WriteVisits(save_.current, graph_.states[0], lanes, instance_.Bytes());
    for (const SavedScope& scope : save_.scopes) WriteScope(scope);
    // One that no rule names gives way to those that may be used.
    const bool isCrowded =
        BytesOfEvents(graph_, save_, graph_.events.size()) > graph_.layout.sent.count;
    for (const SavedEvent& saved : save_.events) {
      const Event event =
          TakeEvent(saved, isCrowded ? graph_.namedEventCount : graph_.events.size());
      if (event.number != kNoEvent) Enqueue(graph_, instance_, &call_, event);
    }
    for (const SavedPress& press : save_.presses) {
      EventQueue{graph_, instance_}.Buffer(TakeEvent(press.event, graph_.layout.pressCount),
                                           {save_.clock + press.left, press.event.isHeard});
    }
    SeedIfNew(graph_, call_.Frame().agent, instance_);
  }

  /// The saved one. If that is gone, its nearest parent that is left, or else the first state.
  const ProgramState& FindDefault() {
    std::string name = save_.defaultState;
    if (const ProgramState* const state = Find(name)) return *state;
    while (Find(name) == nullptr) name = ParentName(name);
    const ProgramState& state =
        name.empty() ? graph_.states[graph_.states[0].firstChild] : *Find(name);
    report += "Dropped the default state " + Quoted(save_.defaultState) +
              ", which this graph lacks. 'Default' now leads to " + Quoted(state.name) + ".\n";
    return state;
  }

  /// Writes only the places, into an instance that is all zero. Gives the states that they pause.
  std::set<StateIndex> FindPauses() {
    for (const SavedScope& scope : save_.scopes) WriteScope(scope);
    return paused_;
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

  std::string report;  ///< A line for each thing that was dropped.

 private:
  void Drop(const std::string& what) {
    if (earlier_ != nullptr) return;
    if (dropCount_ < kMaxDiagnostics)
      report += "Dropped " + what + ", which this graph has no place for.\n";
    if (dropCount_ == kMaxDiagnostics) report += "Dropped more, which is not listed.\n";
    ++dropCount_;
  }

  /// Its number is `kNoEvent` unless it is below `end`.
  Event TakeEvent(const SavedEvent& saved, std::size_t end) {
    Event event = ToEvent(graph_, saved);
    if (event.number >= end)
      event.number = kNoEvent, Drop("the event " + Quoted(saved.name));
    else if (event.size != saved.data.size())
      Drop("the data of the event " + Quoted(saved.name));
    return event;
  }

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
  /// `added` gets the longest time of each such parent.
  [[nodiscard]] Times FindTimes(const SavedPlace& place, Times* added = nullptr) const {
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
        if (!isSame && added != nullptr && level != state->index)
          (*added)[level] = (std::max)((*added)[level], times[level]);
      }
    }
    times[0] = save_.clock;
    return times;
  }

  /// No child is older than its parent, so these must be as old as what may be resumed in them.
  [[nodiscard]] Times FindParentsAddedToPlaces() const {
    Times added;
    for (const SavedScope& scope : save_.scopes) {
      for (const SavedPlace& place : scope.places) static_cast<void>(FindTimes(place, &added));
    }
    return added;
  }

  void WriteScope(const SavedScope& saved) {
    const ProgramState* const region = Find(saved.region);
    if (region == nullptr || region->region != region->index)
      return Drop("what the region " + Quoted(saved.region) + " remembered");
    const Scope& scope = graph_.scopes[region->scope];
    Places places{graph_, instance_, scope};
    const Lanes back = Locate(saved.back, *region);
    // C++ may ask for the whole machine's `Back`, even if no rule does.
    if ((scope.goesBack || region->depth == 0) && !saved.back.empty() && back == Lanes{})
      Drop("the 'Back' state " + Quoted(saved.back[0]));
    places.SetBack(back);
    // Format 1 kept a place in a state that had been entered again since.
    std::vector<Lanes> seen{graph_.Active(instance_)};
    std::size_t index = 0;
    for (const SavedPlace& place : saved.places) {
      const Lanes lanes = index < scope.placeCount ? Locate(place, *region) : Lanes{};
      if (lanes == Lanes{}) Drop("the remembered place " + Quoted(place.states[0].name));
      if (lanes == Lanes{} || (save_.version == 1 && std::ranges::count(seen, lanes) != 0))
        continue;
      seen.push_back(lanes);
      places.Set(index, lanes);
      WriteVisits(place, *region, lanes, places.Visits(index));
      for (const ProgramState* const state : FindPaused(place)) {
        if (graph_.Has(lanes, *state) && state->depth >= region->depth &&
            !graph_.IsIn(instance_, *state) && paused_.insert(state->index).second)
          places.SetPaused(index, *state, true);
      }
      ++index;
    }
  }

  /// Empty for a top-level state.
  static std::string ParentName(const std::string& name) {
    const std::size_t dot = name.rfind('.');
    return dot != std::string::npos ? name.substr(0, dot) : "";
  }

  static bool IsOnceOnExit(const SavedSlot& slot) {
    return slot.kind == Slot::Kind::Fired && slot.subject == kOnceOnExitInSave;
  }

  /// The place's states that aren't active, and whose `once on exit` hasn't run.
  [[nodiscard]] std::vector<const ProgramState*> FindPaused(const SavedPlace& place) const {
    std::vector<const ProgramState*> paused;
    for (const SavedPlace::State& saved : place.states) {
      if (saved.times.size() > kMaxDepth) continue;  // No graph has such a state.
      for (std::string name = saved.name; !name.empty(); name = ParentName(name)) {
        const ProgramState* const state = Find(name);
        const auto hasRun = [&name](const SavedSlot& slot) {
          return IsOnceOnExit(slot) && slot.owner == name;
        };
        if (state != nullptr && state->hasOnceOnExit && !IsSavedAsActive(name) &&
            std::ranges::none_of(place.slots, hasRun))
          paused.push_back(state);
      }
    }
    return paused;
  }

  [[nodiscard]] bool IsSavedAsActive(const std::string& name) const {
    return std::ranges::any_of(save_.current.states, [&name](const SavedPlace::State& state) {
      return (state.name + '.').starts_with(name + '.');
    });
  }

  /// `base` is the instance, or a place's copy of the region's visits.
  void WriteVisits(const SavedPlace& place, const ProgramState& region, const Lanes& lanes,
                   std::byte* base) {
    const bool isCurrent = &place == &save_.current;
    Times times = FindTimes(place);
    Times added = isCurrent ? FindParentsAddedToPlaces() : Times{};
    graph_.ForEachState(lanes, [&](const ProgramState& state) {
      Duration& time = times[state.index];
      time = (std::max)(time, (std::min)(added[state.index], save_.clock));
      if (state.depth > 1) time = (std::min)(time, times[state.parent]);
      if (state.depth >= region.depth)
        Store(base, state.visit.first, isCurrent ? save_.clock - time : time);
    });
    // By owner and kind, each in the order saved.
    std::map<std::pair<const ProgramState*, Slot::Kind>, std::vector<const SavedSlot*>> groups;
    for (const SavedSlot& saved : place.slots) {
      if (!IsOnceOnExit(saved)) groups[{Find(saved.owner), saved.kind}].push_back(&saved);
    }
    for (const auto& [key, group] : groups) {
      const ProgramState* const owner = key.first;
      // A state that isn't active shares its bytes with others, and a place has no slot that lasts.
      const bool isActive = owner != nullptr && (owner->depth == 0 || graph_.Has(lanes, *owner)) &&
                            (region.depth == 0 || owner->IsWithin(region));
      const std::vector<const Slot*> slots = FindSlots(owner, group, isActive, isCurrent);
      for (std::size_t i = 0; i < group.size(); ++i) {
        if (group[i]->isUnused) continue;
        slots[i] != nullptr
            ? slots[i]->Set(base, ValueOf(*group[i], *slots[i], times[owner->index]))
            : DropSlot(*group[i]);
      }
    }
    if (save_.version != 1 || lanes[0] == 0 || region.depth != 0) return;
    MarkEndedWaits(graph_.states[0], times[lanes[0]], base);
    graph_.ForEachState(
        lanes, [&](const ProgramState& state) { MarkEndedWaits(state, times[state.index], base); });
  }

  /// One for each of the group, which may be null. So may `owner`.
  [[nodiscard]] std::vector<const Slot*> FindSlots(const ProgramState* owner,
                                                   const std::vector<const SavedSlot*>& group,
                                                   bool isActive, bool isCurrent) const {
    std::vector<const Slot*> slots(group.size());
    if (owner == nullptr) return slots;
    const Slot::Kind kind = group[0]->kind;
    if (kind == Slot::Kind::PressRoll) {
      for (std::size_t i = 0; i < group.size() && isCurrent; ++i) {
        const EventNumber event = MatchEvent(graph_, group[i]->subject);
        if (event != kNoEvent && graph_.events[event].rollSlot != kNone)
          slots[i] = &graph_.slots[graph_.events[event].rollSlot];
      }
      return slots;
    }
    if (kind >= Slot::Kind::Cooldown && kind != Slot::Kind::Roll) {
      const std::uint32_t index = kind == Slot::Kind::Cooldown  ? owner->cooldownSlot
                                  : kind == Slot::Kind::Streak  ? owner->streakSlot
                                  : kind == Slot::Kind::History ? owner->historySlot
                                                                : graph_.randomSlot;
      if (index != kNone && isCurrent) std::ranges::fill(slots, &graph_.slots[index]);
      return slots;
    }
    std::vector<const Slot*> candidates;
    std::vector<std::string_view> old, fresh;
    for (const SavedSlot* const saved : group) old.emplace_back(saved->subject);
    for (const Slot& slot : owner->slots.Of(graph_.slots)) {
      if (slot.kind != kind || !(slot.lasts ? isCurrent : isActive)) continue;
      candidates.push_back(&slot);
      fresh.push_back(graph_.Text(graph_.rules[slot.rule].text));
    }
    const std::vector<std::uint32_t> matches = MatchRules(old, fresh, save_.version != 1);
    for (std::size_t i = 0; i < group.size(); ++i)
      slots[i] = matches[i] != kNone ? candidates[matches[i]] : nullptr;
    return slots;
  }

  /// A cooldown that is over, and a stream or a roll that nothing draws from, are no loss.
  void DropSlot(const SavedSlot& saved) {
    if (saved.kind >= Slot::Kind::Roll || (saved.kind == Slot::Kind::Cooldown && saved.value <= 0))
      return;
    const std::string owner = Quoted(saved.owner.empty() ? "AnyState" : saved.owner);
    Drop(saved.kind == Slot::Kind::Cooldown ? "the cooldown of " + owner
         : saved.kind == Slot::Kind::Streak ? "the last picks of " + owner
         : saved.kind == Slot::Kind::History
             ? "the history of " + owner
             : "the memory of " + Quoted(saved.subject) + " in " + owner);
  }

  /// So that a beat which has been made quicker doesn't wait out its old length.
  [[nodiscard]] Duration LongestBeat(const Slot& slot) const {
    for (const Wait& wait : graph_.rules[slot.rule].waits.Of(graph_.waits)) {
      if (wait.slot != kNone && &graph_.slots[wait.slot] == &slot && wait.IsFixed())
        return wait.least.fixed;
    }
    return kForEver;
  }

  /// `time` is on the clock of the slot's section.
  [[nodiscard]] std::int64_t ValueOf(const SavedSlot& saved, const Slot& slot,
                                     Duration time) const {
    switch (saved.kind) {
      case Slot::Kind::Drawn:
        return std::clamp(saved.value, Duration{0}, kForEver) + 1;
      case Slot::Kind::Beat:
        return std::clamp(time + (std::min)(saved.value, LongestBeat(slot)), Duration{1}, kForEver);
      case Slot::Kind::Count:
        return std::clamp(time - saved.value, Duration{0}, kForEver) + 1;
      case Slot::Kind::Cooldown:
        return std::clamp(save_.clock + saved.value, Duration{0}, kLongestDuration);
      case Slot::Kind::Streak:
        return ToStreak(saved, graph_.states[slot.owner]).ToSlot();
      case Slot::Kind::History: {
        const ProgramState* child = Find(saved.subject);
        while (child != nullptr && child->parent != slot.owner) child = graph_.At(child->parent);
        return child != nullptr ? child->index : 0;
      }
      case Slot::Kind::Fired:
      case Slot::Kind::Roll:
      case Slot::Kind::PressRoll:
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
    const std::uint64_t hash = RuleKeys{saved.subject}.says;
    for (const Rule& rule : owner.rules.Of(graph_.rules)) {
      if (value % 32 >= rule.options.count || RuleKeys{graph_.Text(rule.text)}.says != hash)
        continue;
      return {graph_.options[rule.options.first + value % 32].target, value / 32};
    }
    return {};
  }

  /// Format 1 had no mark for a lone wait, so one that has ended counts as fired.
  void MarkEndedWaits(const ProgramState& section, Duration time, std::byte* base) {
    for (const Wait& wait : section.waits.Of(graph_.waits)) {
      const Rule& rule = graph_.rules[wait.rule];
      if (!rule.isLoneWait || rule.firedSlot == kNone) continue;
      call_.SetContextFor(section);
      const Duration length =
          wait.isRange ? graph_.slots[wait.slot].Get(base) - 1 : ReadLength(call_, wait.least);
      // A wait of no length ends on the state's first tick.
      if (length >= 0 && time >= length && time > 0) graph_.slots[rule.firedSlot].Set(base, 1);
    }
  }

  Call& call_;
  const LoadedGraph& graph_;
  Instance& instance_;
  const Save& save_;
  const Program* earlier_;
  std::size_t dropCount_ = 0;
  std::set<StateIndex> paused_;  ///< Each in the first place that could have it.
};

}  // namespace stance::detail
