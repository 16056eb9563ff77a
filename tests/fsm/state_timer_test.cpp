#include <stance/fsm.hpp>

#include "support/test.hpp"

TEST_CASE("Consume keeps its rate at any frame rate") {
  const int rate = GENERATE(4, 24, 60, 72, 144, 165);
  stance::StateTimer timer;
  int shots = 0;
  for (int frame = 0; frame < 60 * rate; ++frame) {
    timer.Update(1.0f / static_cast<float>(rate));
    while (timer.Consume(0.1f)) ++shots;
  }
  CHECK(shots == 600);
}

TEST_CASE("An expired timer is ready at once, and only once") {
  stance::StateTimer cooldown = stance::StateTimer::Expired();
  cooldown.Update(1);
  CHECK(cooldown.HasElapsed(1e6f));
  CHECK(cooldown.Consume(2));
  CHECK_FALSE(cooldown.Consume(2));
}

TEST_CASE("Consume refuses a length that would never use the timer up") {
  test::Misuses misuse;
  stance::StateTimer timer;
  CHECK_FALSE(timer.Consume(0));
  CHECK(misuse.Said("above zero"));
}
