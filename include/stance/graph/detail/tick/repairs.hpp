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

/// Keeps a clock that has run for decades from overflowing. Beats and counts start again.
STANCE_DETAIL_COLD inline void TurnClockBack(const Program& program, Instance& instance) {
  const auto earlier = [](Duration moment) {
    return (std::max)(moment - kLongestTick, Duration{0});
  };
  instance.SetClock(earlier(instance.Clock()));
  program.ForEachState(program.Active(instance), [&](const ProgramState& state) {
    Store(&instance, state.visit.first, earlier(state.Entered(instance)));
  });
  for (const Slot& slot : program.slots) {
    const bool isLive = slot.lasts || program.IsIn(instance, program.states[slot.owner]);
    if (isLive && (slot.kind == Slot::Kind::Beat || slot.kind == Slot::Kind::Count))
      slot.Set(&instance, 0);
    if (slot.kind == Slot::Kind::Cooldown && slot.Get(&instance) != kLongestDuration) {
      slot.Set(&instance, earlier(slot.Get(&instance)));
    }
  }
  EventQueue queue{program, instance};
  queue.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
    if (press.end != BufferedEvent::kLatestEnd)
      queue.SetBuffered(event, BufferedEvent{earlier(press.end), press.isHeard});
  });
}

}  // namespace stance::detail
