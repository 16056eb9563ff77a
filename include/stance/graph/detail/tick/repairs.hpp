#pragma once

// What a tick puts right before it begins.

#include <algorithm>
#include <array>

#include "stance/graph/detail/tick/change.hpp"

namespace stance::detail {

/// Enters what a change that was cut short has left out: its target, a child or a region.
STANCE_DETAIL_NOINLINE inline void EnterMissingStates(Call& call) {
  const LoadedGraph& graph = *call.graph;
  const StateIndex heading =
      graph.At(call.instance->heading) != nullptr ? call.instance->heading : StateIndex{0};
  call.instance->heading = 0;
  if (graph.LaneCount() == 1 && call.Current().firstChild == 0) return;
  const Lanes active = call.Active();
  Lanes whole{};
  std::array<StateIndex, kMaxRegions + 1> wanted{};
  *std::copy_n(active.begin(), graph.LaneCount(), wanted.begin()) = heading;
  Descend(graph, call.instance, graph.states[0], std::span{wanted}.first(graph.LaneCount() + 1),
          whole);
  if (whole == active) return;
  const auto [from, to] = std::ranges::mismatch(active, whole);
  Change{call, active, whole, graph.states[*from], graph.states[*to]}.Make();
}

/// Sets the clock later or earlier, with the moments of entries, cooldowns and presses.
STANCE_DETAIL_COLD inline void MoveClock(const Program& program, Instance& instance, Duration by) {
  const auto moved = [by](Duration moment) { return (std::max)(moment + by, Duration{0}); };
  instance.SetClock(moved(instance.Clock()));
  program.ForEachState(program.Active(instance), [&](const ProgramState& state) {
    Store(&instance, state.visit.first, moved(state.Entered(instance)));
  });
  for (const std::uint32_t index : program.lastingSlots) {
    const Slot& slot = program.slots[index];
    const Duration end = slot.kind == Slot::Kind::Cooldown ? slot.Get(&instance) : 0;
    if (end != 0 && end != kLongestDuration)
      slot.Set(&instance, (std::min)(moved(end), kLongestDuration));
  }
  EventQueue queue{program, instance};
  queue.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
    if (press.end != BufferedEvent::kLatestEnd)
      queue.SetBuffered(event, BufferedEvent{moved(press.end), press.isHeard});
  });
}

/// Keeps a clock that has run for decades from overflowing. Beats and counts start again.
STANCE_DETAIL_COLD inline void TurnClockBack(const Program& program, Instance& instance) {
  MoveClock(program, instance, -kLongestTick);
  for (const Slot& slot : program.slots) {
    const bool isLive = slot.lasts || program.IsIn(instance, program.states[slot.owner]);
    if (isLive && (slot.kind == Slot::Kind::Beat || slot.kind == Slot::Kind::Count))
      slot.Set(&instance, 0);
  }
}

}  // namespace stance::detail
