#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "stance/graph/detail/batch.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define STANCE_DETAIL_SSE2
#endif

// Finds the agents of a batch that are in one state. Both versions give the same list.

namespace stance::detail {

/// Stands for an agent that is already listed, or isn't there.
inline constexpr StateIndex kListed = 0xFFFF;

struct alignas(16) BatchStates : std::array<StateIndex, kBatchSize> {};

/// The vector version writes eight slots at a time, so it needs room to spare.
using SlotList = std::array<Slot, kBatchSize + 8>;

/// Lists, in order, the slots in `state`, and marks them as listed. None is before `begin` or
/// from `end` on, and `states` has values up to the next multiple of 16.
inline std::size_t SelectStatePortably(BatchStates& states, std::size_t begin, std::size_t end,
                                       StateIndex state, SlotList& slots) {
  std::size_t count = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const bool match = states[i] == state;
    slots[count] = static_cast<Slot>(i);
    count += match;
    states[i] = match ? kListed : states[i];
  }
  return count;
}

#ifdef STANCE_DETAIL_SSE2

/// For each byte: the positions of its set bits, one in each byte, and how many there are.
struct BitPositions {
  constexpr BitPositions() {
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (std::uint64_t bit = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) != 0) positions[byte] |= bit << (8 * counts[byte]++);
      }
    }
  }
  std::uint64_t positions[256]{};
  std::uint8_t counts[256]{};
};

inline std::size_t SelectState(BatchStates& states, std::size_t begin, std::size_t end,
                               StateIndex state, SlotList& slots) {
  static constexpr BitPositions kBits;
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  const __m128i wanted = _mm_set1_epi16(static_cast<short>(state));
  Slot* out = slots.data();
  const auto append = [&out](unsigned matches, std::uint64_t firsts) {
    const std::uint64_t eight = kBits.positions[matches] + firsts;
    std::memcpy(out, &eight, 8);
    out += kBits.counts[matches];
  };
  for (std::size_t i = begin / 16 * 16; i < end; i += 16) {
    auto* const sixteen = reinterpret_cast<__m128i*>(&states[i]);
    const __m128i low = _mm_cmpeq_epi16(sixteen[0], wanted);
    const __m128i high = _mm_cmpeq_epi16(sixteen[1], wanted);
    sixteen[0] = _mm_or_si128(sixteen[0], low);
    sixteen[1] = _mm_or_si128(sixteen[1], high);
    const auto matches = static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(low, high)));
    append(matches & 0xFF, i * kEachByte);
    append(matches >> 8, (i + 8) * kEachByte);
  }
  return static_cast<std::size_t>(out - slots.data());
}

#else

inline std::size_t SelectState(BatchStates& states, std::size_t begin, std::size_t end,
                               StateIndex state, SlotList& slots) {
  return SelectStatePortably(states, begin, end, state, slots);
}

#endif

}  // namespace stance::detail
