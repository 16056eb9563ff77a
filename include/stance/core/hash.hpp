#pragma once

#include <cstdint>

namespace stance::detail {

inline constexpr std::uint64_t kHashSeed = 0xCBF29CE484222325;

/// One step of FNV-1a, which is the same on every platform.
constexpr std::uint64_t MixHash(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ value) * 0x100000001B3;
}

}  // namespace stance::detail
