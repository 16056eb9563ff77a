#pragma once

// Gives each slot, place and event its room in an instance.

#include <algorithm>
#include <span>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// Places the owner's slots that last, or else those that don't, from that byte. Bits share bytes.
inline Range PackSlots(Program& program, const ProgramState& owner, bool lasting,
                       std::uint32_t first) {
  Range bytes{first, 0};
  std::uint32_t byteOfBits = 0;
  std::uint8_t nextBit = 8;
  for (Slot& slot : owner.slots.Of(program.slots)) {
    if (slot.lasts != lasting) continue;
    slot.offset = bytes.End();
    if (slot.kind != Slot::Kind::Fired) {
      bytes.count += slot.IsSmall() ? 4 : 8;
      continue;
    }
    if (nextBit == 8) byteOfBits = first + bytes.count++, nextBit = 0;
    slot.offset = byteOfBits;
    slot.bit = nextBit++;
  }
  return bytes;
}

/// Places the visits of a state and of all inside it from that byte, and returns their end.
inline std::uint32_t PackVisits(Program& program, ProgramState& state, std::uint32_t first) {
  std::uint32_t end = first;
  if (state.depth != 0) {
    end = PackSlots(program, state, false, first + sizeof(Duration)).End();
    state.visit = {first, end - first};
  }
  const std::uint32_t inner = end;
  for (StateIndex child = state.firstChild; child != 0; child = program.states[child].nextSibling) {
    end =
        (std::max)(end, PackVisits(program, program.states[child], state.isParallel ? end : inner));
  }
  if (state.depth == 0) end = (state.visit = PackSlots(program, state, false, end)).End();
  if (state.region == state.index) program.scopes[state.scope].visits = {first, end - first};
  return end;
}

/// Returns how many bytes the program needs, which may be more than `given`.
inline std::uint64_t LayOut(Program& program, std::size_t given) {
  Layout& layout = program.layout;
  std::uint64_t used = PackVisits(program, program.states[0], sizeof(Instance));
  const auto take = [&used](std::uint64_t bytes) {
    return static_cast<std::uint32_t>(std::exchange(used, used + bytes));
  };
  layout.lanes = {offsetof(Instance, state), take(2 * (program.LaneCount() - 1))};
  if (program.randomSlot != kNone) program.slots[program.randomSlot].offset = take(8);
  for (const ProgramVariable& variable : program.variables)
    program.slots[variable.slot].offset = take(8);
  for (const ProgramEvent& event : program.events) {
    if (event.rollSlot != kNone) program.slots[event.rollSlot].offset = take(4);
  }
  for (const ProgramState& state : program.states)
    take(PackSlots(program, state, true, take(0)).count);
  for (Scope& scope : program.scopes) {
    const std::uint64_t laneBytes = 2 * std::uint64_t{program.states[scope.region].width};
    if (scope.region == 0) scope.back = {offsetof(Instance, backState), take(laneBytes - 2)};
    if (scope.region != 0 && scope.goesBack) scope.back = LaneBytes::From(take(laneBytes));
    scope.places.first = take(scope.placeCount * (laneBytes + scope.visits.count));
    scope.places.count = take(0) - scope.places.first;
  }

  std::uint32_t largestSent = 0;
  const auto addPress = [&](ProgramEvent& event) {
    event.press = take(event.PressBytes());
    ++layout.pressCount;
  };
  for (ProgramEvent& event : std::span{program.events}.first(program.namedEventCount)) {
    addPress(event);
    largestSent = (std::max)(largestSent, event.SentBytes());
  }
  const std::uint64_t least = (used + largestSent + 3) / 4 * 4;
  const std::size_t room = (std::min)(given, kMaxInstanceBytes);
  if (least > room) return least;

  // An event that no rule names may be named after a reload, so half of any spare room buffers
  // those.
  const std::uint64_t half = (used + room - largestSent) / 2;
  while (layout.pressCount < (std::min)(program.events.size(), kMaxEvents) &&
         used + program.events[layout.pressCount].PressBytes() <= half)
    addPress(program.events[layout.pressCount]);
  layout.leastBytes = static_cast<std::uint32_t>(least);
  layout.sent = {static_cast<std::uint32_t>(used),
                 static_cast<std::uint32_t>((room - used) / 2 * 2)};
  return least;
}

}  // namespace stance::detail
