#pragma once

#include <cstdint>

namespace stance::detail {

inline constexpr std::uint64_t kHashSeed = 0xCBF29CE484222325;

/// One step of FNV-1a, which is the same on every platform.
constexpr std::uint64_t MixHash(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ value) * 0x100000001B3;
}

/// Each bit of the word flips about half the bits of the result. The constants are SplitMix64's.
constexpr std::uint64_t Avalanche(std::uint64_t word) {
  word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
  word = (word ^ word >> 27) * 0x94D049BB133111EB;
  return word ^ word >> 31;
}

/// A hash of two words. Unlike `MixHash`, small changes to both don't cancel out.
constexpr std::uint64_t Scramble(std::uint64_t a, std::uint64_t b) {
  return Avalanche(Avalanche(a + kHashSeed) + b);
}

}  // namespace stance::detail
