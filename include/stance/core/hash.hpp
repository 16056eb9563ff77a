#pragma once

#include <cstdint>

namespace stance::detail {

inline constexpr std::uint64_t kHashSeed = 0xCBF29CE484222325;

/// One step of FNV-1a, which is the same on every platform.
constexpr std::uint64_t MixHash(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ value) * 0x100000001B3;
}

/// Mixes two words so that every bit of each matters.
constexpr std::uint64_t Scramble(std::uint64_t a, std::uint64_t b) {
  const std::uint64_t hash = MixHash(MixHash(kHashSeed, a), b ^ b >> 32);
  return hash ^ hash >> 31;
}

}  // namespace stance::detail
