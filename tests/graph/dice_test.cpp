// `random` and `chance`.

#include <set>

#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight, "'random' gives each whole number between its ends, evenly") {
  const std::string ends = GENERATE("-1, 2", "2, -1", "-0.6, 2.4", "Ammo - 1, 2 - Ammo");
  CAPTURE(ends);
  Begin("var N = 0\nDie = random(" + ends + ")\n[A]\non stay N = Die");
  std::map<double, int> counts;
  for (int tick = 0; tick < 4000; ++tick) {
    Tick();
    ++counts[graph.Variable(boss, "N")];
  }
  CHECK(counts.size() == 4);
  for (const double number : {-1, 0, 1, 2}) CHECK(std::abs(counts[number] - 1000) < 100);
}

TEST_CASE_METHOD(Fight, "'random' follows the seed, and is rolled back with the instance") {
  const auto play = [this] {
    Tick({}, 8);
    return boss.log.Take();
  };
  Begin("[A]\non stay Count(random(1, 1000))");
  const auto before = boss.brain;
  const std::string first = play();
  CHECK(play() != first);
  boss.brain = before;
  CHECK(play() == first);
  boss.seed = 2;
  Begin("[A]\non stay Count(random(1, 1000))");
  CHECK(play() != first);
}

TEST_CASE_METHOD(Fight, "'random' outside an action points to 'chance'") {
  const std::string advice =
      "error: 'random' stands only in actions; in a condition, write 'chance";
  CheckFaults({
      {"[A]\nrandom(1, 4) == 1 -> A", "2:1: " + advice},
      {"[A]\nrandom(1, 4) > 1 -> A", "2:1: " + advice},
      {"[A]\nafter random(1, 4) -> A", "2:7: " + advice},
      {"[A]\nBetween(0, random(1, 4)) -> A", "2:12: " + advice},
      {"[A]\nX -> A: random(1, 4) | A: 1", "2:9: " + advice},
      {"[A] cooldown random(1, 4)", "1:14: " + advice},
      {"Die = random(1, 6)\n[A]\nDie == 6 -> A", "3:1: " + advice},
      {"var N = random(1, 6)\n[A]", "1:9: error: a variable begins as a number"},
      {"[A]\nX do Count(random(6))", "2:12: error: 'random' takes the least and the most"},
  });
}
