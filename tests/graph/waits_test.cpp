// No time is lost: waits that end inside a tick.

#include <limits>

#include "graph/random_actors.hpp"
#include "support/boss.hpp"

using namespace test;

namespace {

/// A graph whose every condition is a wait. Each action says a number of its own.
std::string RandomGraphOfWaits(Dice& dice) {
  const std::string states[] = {"A", "A.B", "A.C", "D", "D.E", "D.E.F", "D.E.G", "H"};
  const auto time = [&] { return std::to_string(50 * (1 + dice.Roll(12))) + "ms"; };
  int actions = 0;
  const auto action = [&] { return "Count(" + std::to_string(++actions) + ")\n"; };
  std::string text = "[AnyState]\nevery " + time() + " do " + action();
  for (const std::string& state : states) {
    text += '[' + state + "]\non enter " + action();
    for (int rules = dice.Roll(4); rules > 0; --rules) {
      text += dice.OneIn(3) ? "every " : "after ";
      text += dice.OneIn(4) ? time() + "..700ms" : time();
      if (!dice.OneIn(3)) text += " -> reset " + states[dice.Roll(8)];
      text += " do " + action();
    }
  }
  return text;
}

}  // namespace

TEST_CASE_METHOD(Fight, "A graph of waits does the same in one long frame as in many short ones") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Dice dice{seed};
    const std::string text = RandomGraphOfWaits(dice);
    CAPTURE(seed, text);
    graph = *Load(text);
    Boss jittered;
    boss = {};
    graph.Start(boss);
    graph.Start(jittered);
    constexpr int kLength = 1500;
    graph.Update(boss, InSeconds(kLength));
    for (int left = kLength, length = 0; left > 0; left -= length) {
      graph.Update(jittered, InSeconds(length = std::min(left, 1 + dice.Roll(50))));
    }
    REQUIRE(boss.log.Take() == jittered.log.Take());
    REQUIRE(graph.ExportText(boss) == graph.ExportText(jittered));
  }
}

TEST_CASE_METHOD(Fight, "A cycle of 100 ms fires 600 times a minute at any frame rate") {
  const int rate = GENERATE(4, 24, 25, 35, 60, 77, 144);
  Begin(GENERATE("[Fire]\nafter 100ms -> Fire do Run", "[Fire]\nevery 100ms do Run",
                 "[Shoot]\nafter 100ms -> Ready\n[Ready] instant\n-> Shoot do Run"));
  int shots = 0;
  boss.onRun = [&](stance::HookContext&) { ++shots; };
  for (int tick = 0; tick < 60 * rate; ++tick) graph.Update(boss, 1.0f / static_cast<float>(rate));
  CHECK(shots == 600);
}

TEST_CASE_METHOD(Fight, "Hooks see the moment of their change, and a late stay has no time") {
  boss.onRun = [this](stance::HookContext& context) {
    boss.log.Add(std::to_string(std::lround(context.TimeInState() * 1000)) + '/' +
                 std::to_string(std::lround(context.DeltaTime() * 1000)));
  };
  Begin(R"(
[Wind]
on exit Run
after 100ms -> Strike
[Strike]
on stay Run
after 50ms -> Rest
[Rest]
)");
  graph.Update(boss, 0.25f);
  CHECK(boss.log.Take() == "100/250 50/0");
  CHECK(graph.TimeInState(boss) == 0.1f);
}

TEST_CASE_METHOD(Fight, "Only so many waits get a pass in one tick, and none of no length") {
  int rounds = 0;
  boss.onRun = [&](stance::HookContext&) { ++rounds; };
  Begin("[A]\nafter 1ms -> A do Run");
  graph.Update(boss, 3600);
  CHECK(std::exchange(rounds, 0) == 1 + stance::kMaxWaitPasses);
  Begin("[A]\nafter 0s -> A do Run");
  Tick({}, 3);
  CHECK(rounds == 3);
}

TEST_CASE_METHOD(
    Fight, "A beat waits while its rule is shielded, and those that it missed don't pile up") {
  Begin(R"(
[Fight]
every 1s -> Taunt
[Fight.Roar] uninterruptible
after 3500ms -> Idle
[Fight.Idle]
[Fight.Taunt]
after 100ms -> Idle
)");
  CHECK(TicksUntil("Fight.Taunt") == 211);
  CHECK(TicksUntil("Fight.Idle") == 6);
  CHECK(TicksUntil("Fight.Taunt") == 240 - 217);
}

TEST_CASE_METHOD(Fight, "An event breaks '!Hit for', however it is given") {
  Begin("[A]\n!Hit for 1s -> B\n[B]");
  Tick({}, 50);
  if (GENERATE(false, true)) {
    After("Hit");
  } else {
    graph.Dispatch(boss, "Hit");
  }
  CHECK(TicksUntil("B") == 61);
}

TEST_CASE_METHOD(Fight, "A week's wait ends on time, and slow motion keeps time") {
  Begin("[Growing]\nafter 604800s -> Ripe\n[Ripe]");
  for (int hour = 0; hour < 7 * 24 - 1; ++hour) graph.Update(boss, 3600);
  graph.Update(boss, 3599);
  CHECK(TicksUntil("Ripe") == 60);
  for (int tick = 0; tick < 6000; ++tick) graph.Update(boss, 0.001f / 60);
  CHECK(std::abs(graph.TimeInState(boss) / 0.1f - 1) < 0.001f);
}

TEST_CASE_METHOD(Fight, "An agent still keeps time after endless ticks") {
  Begin("[A]\nX -> B\n[B] cooldown 1s\nevery 500ms do Say(\"beat\")\nafter 1s -> A");
  for (int tick = 0; tick < 20; ++tick) graph.Update(boss, std::numeric_limits<float>::infinity());
  Tick({"X"});
  CHECK(TicksUntil("A") == 60);
  CHECK(TicksUntil("B", {"X"}) == 60);
  CHECK(boss.log.Take() == "beat beat");
}

TEST_CASE_METHOD(Fight, "A constant or a value named Tick wins over 'every tick'") {
  std::string text = "[A]\nevery tick do Say(\"beat\")";
  if (GENERATE(false, true)) {
    text = "Tick = 1s\n" + text;
  } else {
    bindings.AddValue("Tick", &Boss::windup);
  }
  Begin(text);
  Tick({}, 60);
  CHECK(boss.log.Take() == "beat");
}
