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
      bytes.count += slot.kind == Slot::Kind::Streak ? 4 : 8;
      continue;
    }
    if (nextBit == 8) byteOfBits = first + bytes.count++, nextBit = 0;
    slot.offset = byteOfBits;
    slot.bit = nextBit++;
  }
  return bytes;
}

/// Returns how many bytes the program needs, which may be more than `given`. `placeCount` is how
/// many places it must remember.
inline std::uint64_t LayOut(Program& program, std::uint32_t placeCount, std::size_t given) {
  Layout& layout = program.layout;
  for (const ProgramState& state : program.states) {
    layout.depth = (std::max<std::uint32_t>)(layout.depth, state.depth);
  }
  auto end = static_cast<std::uint32_t>(Instance::EnteredOffset(layout.depth));
  if (program.randomSlot != kNone)
    program.slots[program.randomSlot].offset = std::exchange(end, end + 8);
  for (const ProgramVariable& variable : program.variables)
    program.slots[variable.slot].offset = std::exchange(end, end + 8);
  for (const ProgramState& state : program.states) end = PackSlots(program, state, true, end).End();

  // Each state's follow its parent's, wherever that stands in the file.
  layout.visits.first = end;
  for (std::size_t depth = 0; depth <= layout.depth; ++depth) {
    for (ProgramState& state : program.states) {
      if (state.depth != depth) continue;
      const std::uint32_t first =
          depth != 0 ? program.Level(state, depth - 1).visitBytes.End() : end;
      state.visitBytes = PackSlots(program, state, false, first);
      end = (std::max)(end, state.visitBytes.End());
    }
  }
  layout.visits.count = end - layout.visits.first;

  std::uint64_t used = end + std::uint64_t{placeCount} * layout.PlaceBytes();
  std::uint32_t largestSent = 0;
  const auto addPress = [&](ProgramEvent& event) {
    event.press = static_cast<std::uint32_t>(std::exchange(used, used + event.PressBytes()));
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
  layout.placeCount = placeCount;
  layout.sent = {static_cast<std::uint32_t>(used),
                 static_cast<std::uint32_t>((room - used) / 2 * 2)};
  return least;
}

}  // namespace stance::detail
