#pragma once

#include "stance/core/detail/time.hpp"

namespace stance {

/// A machine's clock as a value of its own, for a state's steps, cooldowns and coyote time:
///
///     sinceDash.Update(dt);
///     if (sinceDash.HasElapsed(0.5f)) { sinceDash.Reset(); Dash(); }
///
/// It starts at zero, and stops at 61 years. It is eight bytes, and a copy is a snapshot.
class StateTimer {
 public:
  /// A timer that has already run for ever, for a cooldown that starts ready.
  [[nodiscard]] static constexpr StateTimer Expired() {
    StateTimer timer;
    timer.time_ = detail::kLongestDuration;
    return timer;
  }

  /// Adds `dt` seconds. A negative or NaN time is misuse.
  void Update(float dt) {
    if (detail::RequireTime(dt)) time_ = detail::AddTime(time_, detail::ToStep(dt));
  }

  /// Whether the time has reached `seconds`. A wait of N ticks holds after exactly N updates.
  [[nodiscard]] bool HasElapsed(float seconds) const { return detail::HasElapsed(time_, seconds); }

  /// If `seconds` have elapsed, takes them off and returns true. What is left counts toward the
  /// next time, so `while (timer.Consume(0.1f)) Fire();` keeps its rate at any frame rate. A timer
  /// that has run for ever gives one, and starts from zero. A length of zero is misuse.
  bool Consume(float seconds) {
    if (!HasElapsed(seconds)) return false;
    const detail::Duration length = detail::ToStep(seconds);
    if (length == 0) {
      return detail::Misuse("Consume(0) would be true for ever. Pass a time above zero.");
    }
    time_ = time_ > length && time_ != detail::kLongestDuration ? time_ - length : 0;
    return true;
  }

  /// The time since the last `Reset`. To wait for a time, use `HasElapsed`.
  [[nodiscard]] float Seconds() const { return detail::ToSeconds(time_); }

  /// Goes back to zero.
  void Reset() { time_ = 0; }

  /// Whether both show exactly the same time.
  bool operator==(const StateTimer&) const = default;

 private:
  detail::Duration time_ = 0;
};

}  // namespace stance
