#include <limits>

#include "support/probe.hpp"

using namespace test;

namespace {

/// The first update after which the wait is over. `TClock` is a machine or a timer.
template <class TClock>
int UpdatesUntil(TClock& clock, float seconds, float dt) {
  int updates = 0;
  for (; !clock.HasElapsed(seconds) && updates < 100'000; ++updates) clock.Update(dt);
  return updates;
}

}  // namespace

TEST_CASE_METHOD(Probes,
                 "A machine's wait of N ticks ends after N updates, however it is written") {
  Machine plain{a};
  Keyed keyed{Key::A, a};
  for (const int rate : kTickRates) {
    const float dt = 1.0f / static_cast<float>(rate);
    for (int n = 0; n <= 150; ++n) {
      const auto ticks = static_cast<float>(n);
      for (const float seconds : {ticks * dt, ticks / static_cast<float>(rate)}) {
        CAPTURE(rate, n);
        plain.Restore(a);
        keyed.Restore(Key::A);
        REQUIRE(UpdatesUntil(plain, seconds, dt) == n);
        REQUIRE(UpdatesUntil(keyed, seconds, dt) == n);
      }
    }
  }
}

TEST_CASE_METHOD(Probes, "A wait that is written as a decimal ends on its tick") {
  Machine machine;
  for (const int rate : kTickRates) {
    for (int milliseconds = 0; milliseconds <= 3000; ++milliseconds) {
      if (milliseconds * rate % 1000 != 0) continue;
      CAPTURE(rate, milliseconds);
      machine.Restore(a);
      const auto seconds = static_cast<float>(milliseconds / 1000.0);
      REQUIRE(UpdatesUntil(machine, seconds, 1.0f / static_cast<float>(rate)) ==
              milliseconds * rate / 1000);
    }
  }
}

TEST_CASE_METHOD(Probes, "A wait beyond the clock never ends, and one that is no time is misuse") {
  Machine machine{a};
  constexpr float kYear = 365.25f * 24 * 3600;
  machine.Update(100 * kYear);
  CHECK(machine.HasElapsed(61 * kYear));
  CHECK_FALSE(machine.HasElapsed(62 * kYear));
  CHECK_FALSE(machine.HasElapsed(std::numeric_limits<float>::infinity()));
  CHECK_FALSE(machine.HasElapsed(-1));
  CHECK(misuse.Said("negative"));
}

static_assert(sizeof(stance::StateTimer) == 8 && std::is_trivially_copyable_v<stance::StateTimer>);

TEST_CASE("Each step of a sequence ends on its tick, with a timer") {
  stance::StateTimer timer;
  for (const int rate : kTickRates) {
    const float dt = 1.0f / static_cast<float>(rate);
    for (int n = 1; n <= 60; ++n) {
      timer.Reset();
      REQUIRE(UpdatesUntil(timer, static_cast<float>(n) * dt, dt) == n);
    }
  }
}

TEST_CASE("A timer is a value") {
  Misuses misuse;
  stance::StateTimer timer;
  timer.Update(0.25f);
  const stance::StateTimer saved = timer;
  timer.Update(0.5f);
  CHECK(timer.Seconds() == 0.75f);
  CHECK(timer != saved);
  timer = saved;
  timer.Update(-1);
  CHECK(misuse.Said("negative"));
  CHECK(timer == saved);
}

TEST_CASE_METHOD(Probes, "Restore sets a state and its time, so a loaded wait ends on its tick") {
  constexpr float kTick = 1.0f / 60;
  stance::WithDefault<Keyed> saved{Key::A, a};
  stance::WithDefault<Machine> loaded;
  for (int n = 1; n < 600; ++n) {
    saved.Update(kTick);
    REQUIRE(loaded.Restore(b, saved.TimeInState()));
    REQUIRE(UpdatesUntil(loaded, 10, kTick) == 600 - n);
  }
  saved.Add(Key::B, b);
  CHECK(saved.Restore(Key::B, 1.5f));
  CHECK_FALSE(saved.Restore(Key::A, -1));
  CHECK(misuse.Said("negative"));
  CHECK(saved.CurrentKey() == Key::B);
  CHECK(saved.TimeInState() == 1.5f);
  CHECK(log.Take() == "+A");
}
