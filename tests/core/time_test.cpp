#include <limits>
#include <stance/core/detail/time.hpp>

#include "support/test.hpp"

using namespace stance::detail;

TEST_CASE("A wait or a time-out of N ticks ends on the exact tick") {
  // 165 and 7 are off the grid, where the error of each step adds up.
  for (const Duration rate : {24, 30, 50, 60, 72, 90, 120, 128, 144, 165, 7}) {
    const float dt = 1.0f / static_cast<float>(rate);
    const Duration step = ToStep(dt);
    const Duration seconds = 144000 % rate == 0 ? 8 * 3600 : 3600;
    int wrong = 0;
    for (Duration n = 1; n < seconds * rate; n += 1 + n / 2000) {
      const auto ticks = static_cast<float>(n);
      for (const float wait : {ticks * dt, ticks / static_cast<float>(rate)}) {
        wrong += (ToWait(wait) + step - 1) / step != n;
        TimeOut timeOut{wait};
        wrong += !timeOut.CountDown(n * step) || timeOut.CountDown(step);
      }
    }
    CAPTURE(rate);
    CHECK(wrong == 0);
  }
}

TEST_CASE("A time-out reads back as it was given, and so ends on its tick after a save") {
  for (int milliseconds = 0; milliseconds <= 3000; ++milliseconds) {
    const float seconds = static_cast<float>(milliseconds) / 1000;
    REQUIRE(TimeOut{seconds}.Seconds() == seconds);
  }
  const Duration step = ToStep(1.0f / 60);
  TimeOut saved{9.7f};
  for (Duration left = 581; left > 0; --left) {
    REQUIRE(saved.CountDown(step));
    TimeOut loaded{saved.Seconds()};
    REQUIRE(loaded.CountDown(left * step));
    REQUIRE_FALSE(loaded.CountDown(step));
  }
}

TEST_CASE("A wait of a week ends on its tick") {
  constexpr Duration kWeek = Duration{7} * 24 * 3600;
  for (const int rate : test::kTickRates) {
    const Duration step = ToStep(1.0f / static_cast<float>(rate));
    CHECK(HasElapsed(step * kWeek * rate, kWeek));
    CHECK_FALSE(HasElapsed(step * (kWeek * rate - 1), kWeek));
  }
}

TEST_CASE("At a thousandth of full speed, a clock is right to 0.1%") {
  for (const int rate : test::kTickRates) {
    const float seconds = ToSeconds(ToStep(0.001f / static_cast<float>(rate)) * rate * 1000);
    CHECK((seconds > 0.999f && seconds < 1.001f));
  }
}

TEST_CASE("A timer stops rather than wraps") {
  constexpr float kForEver = std::numeric_limits<float>::infinity();
  CHECK(AddTime(kLongestDuration - 1, kLongestDuration) == kLongestDuration);
  CHECK(ToStep(kForEver) == kLongestDuration);
  TimeOut endless{kForEver};
  CHECK((endless.CountDown(kLongestDuration) && endless.CountDown(kLongestDuration)));
  CHECK_FALSE(HasElapsed(kLongestDuration, kForEver));
  CHECK(ToStep(0) + ToWait(0) == 0);
  CHECK_FALSE(TimeOut{0}.CountDown(1));
}

TEST_CASE("Negative and NaN times are not times") {
  CHECK(IsTime(0.0f));
  CHECK(IsTime(-0.0f));
  CHECK_FALSE(IsTime(-1e-30f));
  CHECK_FALSE(IsTime(std::numeric_limits<float>::quiet_NaN()));
}
