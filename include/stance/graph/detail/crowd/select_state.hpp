#pragma once

#include <cstddef>
#include <cstdint>

#include "stance/graph/detail/bind/batch.hpp"

// Finds the agents of a batch that are in one state, with SSE2. For a batch that is in only a few
// states, a scan for each takes half the time of counting.

#ifdef STANCE_DETAIL_SSE2
#include <emmintrin.h>

namespace stance::detail {

struct Selection {
  std::size_t count;
  StateIndex nextState;  ///< The lowest in the batch above the selected one, or 0.
};

/// For each byte: the positions of its set bits, and how many there are.
struct BitPositions {
  constexpr BitPositions() {
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (std::uint16_t bit = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) != 0) positions[byte][counts[byte]++] = bit;
      }
    }
  }
  std::uint16_t positions[256][8]{};
  std::uint8_t counts[256]{};
};

/// Lists, in order, the indices that are in `state`. `states` is 0 from `size` up to a multiple of
/// 16, and `indices` has room for eight more than are found.
inline Selection SelectState(const StateIndex* states, std::size_t size, StateIndex state,
                             BatchIndex* indices) {
  static_assert(kMaxStates < 0x8000, "SSE2 has only a signed minimum.");
  static constexpr BitPositions kBits;
  BatchIndex* out = indices;
  __m128i firsts = _mm_setzero_si128();
  const auto append = [&](unsigned matches) STANCE_DETAIL_ALWAYS_INLINE {
    const __m128i positions =
        _mm_loadu_si128(reinterpret_cast<const __m128i*>(kBits.positions[matches]));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out), _mm_add_epi16(positions, firsts));
    out += kBits.counts[matches];
    firsts = _mm_add_epi16(firsts, _mm_set1_epi16(8));
  };

  // With this added, `state` is the highest number, and those above it wrap round to the lowest.
  const __m128i bias = _mm_set1_epi16(static_cast<short>(0x7FFF - state));
  const __m128i highest = _mm_set1_epi16(0x7FFF);
  __m128i least = highest;
  STANCE_DETAIL_UNROLL
  for (std::size_t i = 0; i < size; i += 16) {
    const auto* const sixteen = reinterpret_cast<const __m128i*>(&states[i]);
    const __m128i low = _mm_add_epi16(_mm_loadu_si128(sixteen), bias);
    const __m128i high = _mm_add_epi16(_mm_loadu_si128(sixteen + 1), bias);
    least = _mm_min_epi16(least, _mm_min_epi16(low, high));
    const auto matches = static_cast<unsigned>(_mm_movemask_epi8(
        _mm_packs_epi16(_mm_cmpeq_epi16(low, highest), _mm_cmpeq_epi16(high, highest))));
    append(matches & 0xFF);
    append(matches >> 8);
  }
  least = _mm_min_epi16(least, _mm_srli_si128(least, 8));
  least = _mm_min_epi16(least, _mm_srli_si128(least, 4));
  least = _mm_min_epi16(least, _mm_srli_si128(least, 2));
  const int biased = _mm_cvtsi128_si32(least) & 0xFFFF;
  return {static_cast<std::size_t>(out - indices),
          static_cast<StateIndex>(biased >= 0x8000 ? biased - 0x7FFF + state : 0)};
}

}  // namespace stance::detail

#endif
