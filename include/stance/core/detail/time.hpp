#pragma once

#include <bit>
#include <cstdint>

#include "stance/core/misuse.hpp"

// Clocks count whole units, so sums are exact and every platform agrees. No rounding below depends
// on whether the compiler fuses a multiplication with an addition: each product is exact.

namespace stance::detail {

using Duration = std::int64_t;

/// A tick at 24, 30, 50, 60, 72, 90, 120, 128, 144 or 240 Hz is a whole number of these, which are
/// 1/144000 s. The units between them are for slow motion and for other rates.
inline constexpr Duration kGrid = 1 << 14;
inline constexpr double kUnitsPerSecond = 144000.0 * kGrid;
/// 61 years. Two of them still add up without overflow.
inline constexpr Duration kLongestDuration = (Duration{1} << 62) - 1;

/// These two read bits, because -ffast-math removes comparisons with NaN.
constexpr bool IsNan(float value) {
  return (std::bit_cast<std::uint32_t>(value) & 0x7FFFFFFFU) > 0x7F800000U;
}
constexpr bool IsTime(float seconds) {
  const auto bits = std::bit_cast<std::uint32_t>(seconds);
  return bits <= 0x7F800000U || bits == 0x80000000U;
}

/// Always false.
inline bool NotATime() {
  return Misuse(
      "A time (dt, a time-out or a wait) is negative or NaN, so it was not used. Pass seconds, "
      "zero or more.");
}

inline bool RequireTime(float seconds) { return IsTime(seconds) || NotATime(); }

/// Rounds down, and stops at the longest duration. `seconds` is zero or more.
STANCE_DETAIL_ALWAYS_INLINE constexpr Duration ToUnits(float seconds) {
  const double units = static_cast<double>(seconds) * kUnitsPerSecond;
  return units < 0x1p62 ? static_cast<Duration>(units) : kLongestDuration;
}

/// How far `N * dt`, computed in floats, can lie from N ticks. It stays under a tick at 240 Hz, so
/// that a wait of a week is still right to the frame.
STANCE_DETAIL_ALWAYS_INLINE constexpr Duration FloatError(Duration time) {
  constexpr auto kMost = static_cast<Duration>(kUnitsPerSecond / 256);
  return time >> 23 < kMost ? (time >> 23) + 1 : kMost;
}

STANCE_DETAIL_ALWAYS_INLINE constexpr Duration NearestOnGrid(Duration time) {
  return (time + kGrid / 2) & -kGrid;
}

/// Whether float error alone could have moved `time` off the grid.
STANCE_DETAIL_ALWAYS_INLINE constexpr bool IsNearGrid(Duration time) {
  const Duration off = NearestOnGrid(time) - time;
  return off >= -FloatError(time) && off <= FloatError(time);
}

/// A tick's length. `1.0f / 60` is taken for exactly a sixtieth. A length that is off the grid is
/// made longer by twice the float error, so that N ticks of it never fall short of `N * dt`. Once
/// is for the error in that product, and once for rounding the product up to the grid.
STANCE_DETAIL_ALWAYS_INLINE constexpr Duration ToStep(float dt) {
  const Duration units = ToUnits(dt);
  if (units == kLongestDuration) return units;
  return IsNearGrid(units) ? NearestOnGrid(units) : units + 2 * FloatError(units);
}

/// A wait errs short, so that float error never makes it a tick longer.
constexpr Duration ToWait(float seconds) {
  const Duration units = ToUnits(seconds);
  if (units == kLongestDuration) return units;
  const Duration least = units - FloatError(units);
  const Duration onGrid = (least + kGrid - 1) & -kGrid;
  return onGrid <= units + FloatError(units) ? onGrid : least;
}

/// Stops at the longest duration.
STANCE_DETAIL_ALWAYS_INLINE constexpr Duration AddTime(Duration time, Duration step) {
  return time + step < kLongestDuration ? time + step : kLongestDuration;
}

constexpr float ToSeconds(Duration time) {
  return static_cast<float>(static_cast<double>(time) / kUnitsPerSecond);
}

/// Whether a wait of `seconds` is over, on a clock that shows `time`. It is false, after misuse, if
/// `seconds` is not a time. A wait that is longer than the clock can show never ends.
inline bool HasElapsed(Duration time, float seconds) {
  if (!RequireTime(seconds)) return false;
  const Duration wait = ToWait(seconds);
  return time >= wait && wait != kLongestDuration;
}

/// What is left of a time-out. Its margin for float error is kept apart, so that the game reads
/// back the seconds that it gave.
class TimeOut {
 public:
  constexpr TimeOut() = default;
  constexpr explicit TimeOut(float seconds) : left_{ToUnits(seconds)} {
    if (left_ == 0 || left_ == kLongestDuration) return;
    if (IsNearGrid(left_)) left_ = NearestOnGrid(left_);
    // Steps that are off the grid err long, so this allows for several times the error.
    margin_ = FloatError(left_ < kLongestDuration / 16 ? left_ * 16 : left_);
  }

  /// Takes a step off. False once it would be below zero. One that is too long for the clock never
  /// ends.
  constexpr bool CountDown(Duration step) {
    if (left_ == kLongestDuration) return true;
    if (step > left_ + margin_) return false;
    left_ -= step;
    return true;
  }

  [[nodiscard]] constexpr float Seconds() const { return ToSeconds(left_ > 0 ? left_ : 0); }

  bool operator==(const TimeOut&) const = default;

 private:
  Duration left_ = 0;    ///< Never further below zero than the margin.
  Duration margin_ = 0;  ///< From the time-out as it was given, and not from what is left.
};

}  // namespace stance::detail
