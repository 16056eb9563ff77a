#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stance/graph/detail/model/successor.hpp"

// An agent's memory by name, which is how saves and reloads carry it. Nothing here knows what a
// slot holds.

namespace stance::detail {

struct NamedSlot {
  std::string owner;  ///< A state's full name. Empty for the root.
  std::string name;
  MemoryWord value = 0;
};

struct NamedPlace {
  std::string state;
  std::vector<short_time::Duration> times;  ///< One for each part of the name.
  std::vector<NamedSlot> slots;
};

struct NamedMemory {
  std::vector<NamedSlot> slots;    ///< Those that aren't zero.
  std::vector<NamedPlace> places;  ///< The newest first.
};

/// The time at each level of `state`, from those of the state that it succeeds. A parent that was
/// added since takes its child's time. A child that was added starts at 0.
inline std::array<short_time::Duration, kMaxDepth> TimesForSuccessor(
    const StateRow& state, std::string_view oldName,
    std::span<const short_time::Duration> oldTimes) {
  std::array<short_time::Duration, kMaxDepth> times{};
  for (std::size_t level = 0, oldLevel = 0; level < state.depth; ++level) {
    const bool isLast = level + 1 == state.depth;
    times[level] = isLast ? oldTimes.back() : oldTimes[oldLevel];
    std::string_view rest = oldName;
    const std::string_view part = TakePart(rest);
    if (oldLevel + 1 < oldTimes.size() && NamesMatch(part, ShortName(state.path[level]->name))) {
      oldName = rest;
      ++oldLevel;
    }
  }
  return times;
}

/// Whether the slot's word is its own, for an agent in `current`. Else another state may be using
/// it. A remembered place has only the visit slots.
inline bool IsLive(const Tables& tables, const MemorySlot& slot, const StateRow& current,
                   bool inPlace) {
  if (inPlace && slot.kind != SlotKind::Visit) return false;
  const bool lasts = slot.kind == SlotKind::Lasting || slot.kind == SlotKind::Countdown;
  return lasts || slot.owner == 0 || current.IsWithin(tables.states[slot.owner]);
}

inline std::vector<NamedSlot> ReadSlots(const Tables& tables, const StateRow& current,
                                        const MemoryWord* words, bool inPlace) {
  std::vector<NamedSlot> slots;
  for (const MemorySlot& slot : tables.memory.Slots()) {
    if (!IsLive(tables, slot, current, inPlace) || slot.Get(words) == 0) continue;
    slots.push_back({tables.states[slot.owner].ownName, slot.name, slot.Get(words)});
  }
  return slots;
}

inline NamedMemory ReadMemory(const Tables& tables, const InstanceData& instance) {
  MemoryWord* const words = MemoryOf(instance);
  NamedMemory memory{ReadSlots(tables, tables.Current(instance), words, false), {}};
  for (std::size_t i = 0; tables.places && i < kMaxRememberedPlaces; ++i) {
    const StateRow* const state = tables.At(tables.places.StateAt(words, i));
    if (state == nullptr) break;
    const auto times = tables.places.TimesAt(words, i).first(state->depth);
    memory.places.push_back({state->ownName,
                             {times.begin(), times.end()},
                             ReadSlots(tables, *state, tables.places.SlotsAt(words, i), true)});
  }
  return memory;
}

/// Puts named memory into an agent's words, which are all zero. It drops what no longer exists.
class MemoryWriter {
 public:
  /// `earlier` is the graph that the names are from, or null for a save.
  MemoryWriter(const Tables& tables, const Tables* earlier) : tables_{tables}, earlier_{earlier} {}

  void Write(const NamedMemory& memory, const InstanceData& instance) const {
    MemoryWord* const words = MemoryOf(instance);
    WriteSlots(memory.slots, tables_.Current(instance), words, false);
    const Places& places = tables_.places;
    std::size_t index = 0;
    for (const NamedPlace& place : memory.places) {
      const StateRow* const state = Find(place.state);
      if (!places || state == nullptr) continue;
      places.StateAt(words, index) = state->leaf->Index();
      const auto times = TimesForSuccessor(*state, place.state, place.times);
      std::copy_n(times.begin(), places.depth, places.TimesAt(words, index).begin());
      WriteSlots(place.slots, *state->leaf, places.SlotsAt(words, index), true);
      ++index;
    }
  }

 private:
  [[nodiscard]] const StateRow* Find(const std::string& name) const {
    if (earlier_ == nullptr) return FindSuccessor(tables_, name);
    const StateRow* const old = earlier_->At(earlier_->fullNames.Find(name));
    return FindSuccessor(tables_, old->Identity(), earlier_);
  }

  void WriteSlots(const std::vector<NamedSlot>& slots, const StateRow& current, MemoryWord* words,
                  bool inPlace) const {
    for (const NamedSlot& named : slots) {
      const StateRow* const owner = named.owner.empty() ? &tables_.Root() : Find(named.owner);
      const MemorySlot* const slot =
          owner != nullptr ? tables_.memory.Find(owner->Index(), named.name) : nullptr;
      if (slot != nullptr && IsLive(tables_, *slot, current, inPlace))
        slot->Set(words, named.value);
    }
  }

  const Tables& tables_;
  const Tables* earlier_;
};

}  // namespace stance::detail
