#pragma once

#include <string>
#include <vector>

#include "stance/graph/detail/model/tables.hpp"

// An agent's memory by name, which is how saves and reloads carry it. Nothing here knows what a
// slot holds.

namespace stance::detail {

struct SlotValue {
  bool operator==(const SlotValue&) const = default;

  StateIndex owner = 0;
  std::string name;
  MemoryWord value = 0;
};

/// Whether the slot's word is its own, for an agent in `current`. Else another state may be using
/// it.
inline bool IsLive(const Tables& tables, const MemorySlot& slot, const StateRow& current) {
  const bool lasts = slot.kind == SlotKind::Lasting || slot.kind == SlotKind::Countdown;
  return lasts || slot.owner == 0 || current.IsWithin(tables.states[slot.owner]);
}

/// The slots that aren't zero.
inline std::vector<SlotValue> ReadSlots(const Tables& tables, const StateRow& current,
                                        const MemoryWord* words) {
  std::vector<SlotValue> values;
  for (const MemorySlot& slot : tables.memory.Slots()) {
    if (!IsLive(tables, slot, current) || slot.Get(words) == 0) continue;
    values.push_back({slot.owner, slot.name, slot.Get(words)});
  }
  return values;
}

/// Drops a value whose slot is gone, or isn't live.
inline void WriteSlots(const Tables& tables, const StateRow& current,
                       const std::vector<SlotValue>& values, MemoryWord* words) {
  for (const SlotValue& value : values) {
    const MemorySlot* const slot = tables.memory.Find(value.owner, value.name);
    if (slot != nullptr && IsLive(tables, *slot, current)) slot->Set(words, value.value);
  }
}

}  // namespace stance::detail
