#pragma once

// `chance 25%`. A rule may be tried many times for one event, press or beat, and must get the same
// answer each time. So each of those has one *roll*: a number that is drawn when it is first
// needed, and kept for as long as it waits. Each `chance` scrambles the roll in its own way.

#include "stance/graph/detail/tick/numbers.hpp"

namespace stance::detail {

/// It is never 0, which stands for none.
inline std::uint32_t NewRoll(Call& call) {
  return static_cast<std::uint32_t>(Draw(*call.graph, *call.instance, 0xFFFFFFFF) + 1);
}

/// That of the event whose turn it is, if the rule holds by it so far. Else that of a press by
/// which it does, or of its beat or its visit.
inline std::uint32_t FindRoll(Call& call, const Op& chance) {
  const LoadedGraph& graph = *call.graph;
  const Rule& rule = graph.rules[chance.rule];
  std::uint32_t slot = rule.rollSlot;
  if (TickEvents* const events = call.events) {
    for (const TickEvents::Held held : events->held) {
      if (graph.ops[held.op].rule != chance.rule) continue;
      slot = graph.events[held.event].rollSlot;
      if (held.event != events->passTurn) continue;
      if (events->turnRoll == 0) events->turnRoll = NewRoll(call);
      return events->turnRoll;
    }
  }
  // The `stance` command may have taken the rule's event for a trigger.
  if (slot == kNone) return NewRoll(call);
  if (graph.slots[slot].Get(call.instance) == 0)
    graph.slots[slot].Set(call.instance, NewRoll(call));
  return static_cast<std::uint32_t>(graph.slots[slot].Get(call.instance));
}

STANCE_DETAIL_NOINLINE inline bool ChanceHolds(Call& call, const Op& chance) {
  const double percent = Tidy(ReadNumber(call, call.graph->numbers[chance.index]));
  const std::uint64_t which =
      std::uint64_t{chance.sides} << 32 | call.graph->rules[chance.rule].order;
  const std::uint64_t point = Scramble(Avalanche(FindRoll(call, chance)), which) >> 32;
  return static_cast<double>(point * 100) < percent * 0x1p32;
}

}  // namespace stance::detail
