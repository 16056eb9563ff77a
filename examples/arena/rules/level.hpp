#pragma once

// Lengths are in pixels, y grows downward, and a character's position is that of its feet.

#include <array>

namespace arena {

inline constexpr float kDt = 1.0f / 60;
inline constexpr float kWidth = 880;
inline constexpr float kFloor = 600;

/// It can be jumped through from below.
struct Platform {
  float left, right, y;
};

inline constexpr std::array<Platform, 4> kPlatforms{
    {{0, kWidth, kFloor}, {60, 230, 500}, {350, 560, 420}, {660, 840, 490}}};

}  // namespace arena
