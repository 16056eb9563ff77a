// The smaller words of a file, and that each is still free as a name.

#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight, "A time may be in minutes") {
  const std::string time =
      GENERATE("1min", "1 min", "0.5min * 2", "Round", "Again", "(1min)", "Sum");
  CAPTURE(time);
  Begin("Round = 1min\nAgain = Round\nSum = 2min - 60s\n[A]\nafter " + time + " -> B\n[B]");
  CHECK(TicksUntil("B") == 3600);
}

TEST_CASE_METHOD(Fight, "Where a condition stands, '10min' is a trigger") {
  bindings.AddTrigger("10min", [](const Boss& own) { return own.facts.contains("Late"); });
  const std::string condition = GENERATE("10min", "!(!10min)", "Late", "Later");
  CAPTURE(condition);
  Begin("Late = 10min\nLater = Late\n[A]\n" + condition + " -> B\n[B]");
  CHECK(Tick() == "A");
  CHECK(Tick({"Late"}) == "B");
}

TEST_CASE_METHOD(Fight, "'before' holds until its time") {
  const std::string window = GENERATE("before 6 frames", "before Six", "before (2 + 4) frames",
                                      "before (25ms + 25ms) * 2", "!(!before 100ms)");
  CAPTURE(window);
  Begin("rate 60\nSix = 6 frames\n[A]\n" + window + " do Count(1)");
  Tick({}, 20);
  CHECK(boss.log.Take() == "1 1 1 1 1");
}

TEST_CASE_METHOD(Fight, "'before' with no time is a trigger") {
  bindings.AddTrigger("before", [](const Boss& own, int ammo) { return own.ammo == ammo; });
  Begin("[A]\nbefore (2) -> B\nbefore(3) -> C\n[B]\n[C]");
  CHECK(Tick() == "C");
}
