#pragma once

#include <cstdint>

#include "stance/graph/detail/model/memory_layout.hpp"

namespace stance::detail {

/// An agent's random numbers: SplitMix64, in two slots of its memory. Only integers are involved,
/// so every platform draws the same.
struct RandomStream {
  /// False if the graph draws nothing.
  explicit operator bool() const { return low != nullptr; }

  [[nodiscard]] bool IsSeeded(const MemoryWord* words) const { return State(words) != 0; }

  /// The seed is scrambled, or its neighbours' streams would be shifted copies.
  void Seed(MemoryWord* words, std::uint64_t seed) const { SetState(words, Scramble(seed, 0)); }

  /// Evenly from 0 up to but not including `count`, which is from 1 to 2^32.
  std::uint64_t UpTo(MemoryWord* words, std::uint64_t count) const {
    const std::uint64_t state = State(words) + 0x9E3779B97F4A7C15;
    SetState(words, state);
    return Avalanche(state) % count;
  }

  [[nodiscard]] std::uint64_t State(const MemoryWord* words) const {
    return std::uint64_t{high->Get(words)} << 32 | low->Get(words);
  }
  void SetState(MemoryWord* words, std::uint64_t state) const {
    low->Set(words, static_cast<MemoryWord>(state));
    high->Set(words, static_cast<MemoryWord>(state >> 32));
  }

  const MemorySlot* low = nullptr;
  const MemorySlot* high = nullptr;
};

}  // namespace stance::detail
