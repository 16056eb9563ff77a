#pragma once

#include <cstdint>

#include "stance/core/detail/time.hpp"

namespace stance::detail::short_time {

/// Whole units of 1/144000 s. A tick at 30, 50, 60, 120, 128 or 144 Hz is a whole number of them,
/// so sums are exact.
using Duration = std::uint32_t;

inline constexpr double kUnitsPerSecond = 144000;
inline constexpr Duration kLongestDuration = 0xFFFFFFFF;  // 8 hours 17 minutes

/// How far `N * dt`, computed in floats, can lie from N ticks. It exceeds half a unit from 29 s on.
inline constexpr double kFloatError = 0x1p-23;

/// Rounds to the nearest unit, and stops at the longest duration. `seconds` is zero or more.
constexpr Duration ToDuration(double seconds) {
  const double units = seconds * kUnitsPerSecond + 0.5;
  return units < kLongestDuration ? static_cast<Duration>(units) : kLongestDuration;
}

/// A wait errs short and a time-out errs long, so that float error never moves either by a tick.
constexpr Duration ToWait(float seconds) {
  return ToDuration(static_cast<double>(seconds) * (1 - kFloatError));
}
constexpr Duration ToTimeOut(float seconds) {
  return ToDuration(static_cast<double>(seconds) * (1 + kFloatError));
}
constexpr Duration ToStep(float dt) { return ToDuration(static_cast<double>(dt)); }
/// The same for a `dt` that is known to fit.
STANCE_DETAIL_ALWAYS_INLINE constexpr Duration ToOrdinaryStep(float dt) {
  const double units = static_cast<double>(dt) * kUnitsPerSecond + 0.5;
  return static_cast<Duration>(units);
}

constexpr float ToSeconds(Duration time) { return static_cast<float>(time / kUnitsPerSecond); }

/// Whether a wait of `seconds` is over, on a clock that shows `time`. It is false, after misuse, if
/// `seconds` is not a time. A wait that is longer than the clock can show never ends.
inline bool HasElapsed(Duration time, float seconds) {
  return RequireTime(seconds) && seconds <= ToSeconds(kLongestDuration) && time >= ToWait(seconds);
}

/// Stops at the longest duration rather than wrap.
STANCE_DETAIL_ALWAYS_INLINE constexpr Duration AddTime(Duration time, Duration step) {
  const Duration sum = time + step;
  return sum < step ? kLongestDuration : sum;
}

/// Takes a step off a time-out. False once it would be below zero. One that is too long for the
/// clock never ends.
constexpr bool CountDown(Duration& timeOut, Duration step) {
  if (timeOut == kLongestDuration) return true;
  if (step > timeOut) return false;
  timeOut -= step;
  return true;
}

}  // namespace stance::detail::short_time
