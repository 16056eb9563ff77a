#include <limits>
#include <stance/core/detail/time.hpp>

#include "support/test.hpp"

using namespace stance::detail;

TEST_CASE("A wait or a time-out of N ticks ends on the exact tick, up to 8 hours") {
  for (const int rate : test::kTickRates) {
    const float dt = 1.0f / static_cast<float>(rate);
    const Duration step = ToStep(dt);
    REQUIRE(step * static_cast<Duration>(rate) == 144000);
    int wrong = 0;
    for (Duration n = 1; n < 8 * 3600 * static_cast<Duration>(rate); n += 1 + n / 2000) {
      const auto ticks = static_cast<float>(n);
      for (const float seconds : {ticks * dt, ticks / static_cast<float>(rate)}) {
        wrong += (ToWait(seconds) + step - 1) / step != n;
        wrong += ToTimeOut(seconds) / step != n;
      }
    }
    CAPTURE(rate);
    CHECK(wrong == 0);
  }
}

TEST_CASE("A timer stops rather than wraps") {
  CHECK(ToSeconds(kLongestDuration) > 8 * 3600);
  CHECK(AddTime(kLongestDuration - 1, 2400) == kLongestDuration);
  CHECK(ToStep(std::numeric_limits<float>::infinity()) == kLongestDuration);
}

TEST_CASE("Negative and NaN times are not times") {
  CHECK(IsTime(0.0f));
  CHECK(IsTime(-0.0f));
  CHECK_FALSE(IsTime(-1e-30f));
  CHECK_FALSE(IsTime(std::numeric_limits<float>::quiet_NaN()));
}
