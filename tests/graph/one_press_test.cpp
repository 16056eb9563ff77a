// One press makes one change, however many waits end in its tick.

#include "graph/random_actors.hpp"
#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(
    Fight, "After a change that no wait made, a later wait of the tick fires only its own rule") {
  Begin(R"(
[AnyState]
every 100ms do Say("beat")
every 150ms do Say("beat")
[Body] parallel
after 180ms & Y -> Done
[Body.Legs.Stand]
X -> Crouch
[Body.Legs.Crouch]
X -> Stand
[Body.Gun.Ready]
in Crouch -> Aim
[Body.Gun.Aim]
[Done]
)");
  SECTION("though another region still looks") {
    boss.facts = {"X"};
    graph.Update(boss, 0.2f);
    CHECK(graph.ActiveNames(boss) ==
          std::vector<std::string_view>{"Body.Legs.Crouch", "Body.Gun.Aim"});
  }
  SECTION("which may leave the region") {
    boss.facts = {"X", "Y"};
    graph.Update(boss, 0.2f);
    CHECK(Name() == "Done");
  }
}

TEST_CASE_METHOD(Fight, "A later wait of the tick still leads to a final state") {
  Begin(R"(
var Life = 2
[AnyState]
every 100ms do Life -= 1
Life <= 0 -> Dead
[Stand]
X -> Crouch
[Crouch]
[Dead] final
)");
  boss.facts = {"X"};
  graph.Update(boss, 0.2f);
  CHECK(Name() == "Dead");
}

TEST_CASE_METHOD(Fight,
                 "A choice that has picked Stay isn't drawn again at a later wait of the tick") {
  Begin("[Idle]\nevery 10ms do Count(1)\nX -> Stay: 1 | Hurt: 0 do Say(\"drawn\")\n[Hurt]");
  boss.facts = {"X"};
  graph.Update(boss, 0.03f);
  CHECK(boss.log.Take() == "1 drawn 1 1");
}

namespace {

/// Nested states whose every condition is of triggers, with any kind of target.
std::string RandomGraphOfTriggers(Dice& dice, bool hasBeats) {
  const std::string sections[] = {"AnyState", "A", "A.B", "A.C", "D", "D.E", "D.E.F", "D.E.G", "H"};
  const std::string conditions[] = {"X", "Y", "Sees", "!X", "X & Y", "Y or !Sees", "once X"};
  const std::string words[] = {"", "", "", "reset ", "push ", "force "};
  const auto target = [&] {
    const std::string builtIn[] = {"Back", "Resume", "Default", "Stay"};
    return dice.OneIn(4) ? builtIn[dice.Roll(4)] : sections[1 + dice.Roll(8)];
  };
  std::string text;
  for (const std::string& section : sections) {
    text +=
        '[' + section + (section != "AnyState" && dice.OneIn(8) ? "] uninterruptible\n" : "]\n");
    for (int rules = dice.Roll(4); rules >= 0; --rules) {
      const int beat = 5 + dice.Roll(30);
      if (dice.OneIn(2) && hasBeats) text += "every " + std::to_string(beat) + "ms do Run\n";
      if (rules == 0) break;
      text += conditions[dice.Roll(7)] + " -> ";
      text += words[dice.Roll(6)];
      text += target();
      text += dice.OneIn(4) ? " | " + target() : "";
      text += " do Count(" + std::to_string(dice.Roll(100)) + ")\n";
    }
  }
  return text;
}

struct Presser {
  stance::SizedGraphInstance<4096> brain;
  int keys = 0;  ///< One bit for each trigger.
  std::vector<int> counted{};
};

stance::Graph<Presser> LoadForPresser(const std::string& text) {
  stance::Bindings<Presser> bindings{&Presser::brain};
  bindings.AllowUnboundStates();
  bindings.SetSeed([](const Presser&) { return 1U; });
  bindings.AddTrigger("X", [](const Presser& presser) { return (presser.keys & 1) != 0; });
  bindings.AddTrigger("Y", [](const Presser& presser) { return (presser.keys & 2) != 0; });
  bindings.AddTrigger("Sees", [](const Presser& presser) { return (presser.keys & 4) != 0; });
  bindings.AddAction("Run", [](Presser&) {});
  bindings.AddAction("Count", [](Presser& presser, int rule) { presser.counted.push_back(rule); });
  const auto loaded = stance::ParseGraph(bindings, text);
  if (!loaded) FAIL(loaded.Report());
  return *loaded;
}

}  // namespace

TEST_CASE("In a graph of triggers, beats that do nothing change no tick's state") {
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Dice dice{seed};
    Dice sameDice = dice;
    const std::string text = RandomGraphOfTriggers(dice, true);
    CAPTURE(seed, text);
    const auto withBeats = LoadForPresser(text);
    const auto withoutBeats = LoadForPresser(RandomGraphOfTriggers(sameDice, false));
    Presser beating;
    Presser plain;
    withBeats.Start(beating);
    withoutBeats.Start(plain);
    for (int tick = 0; tick < 40; ++tick) {
      beating.keys = plain.keys = dice.Roll(8);
      const float dt = InSeconds(RollTickLength(dice));
      withBeats.Update(beating, dt);
      withoutBeats.Update(plain, dt);
      CAPTURE(tick);
      REQUIRE(withBeats.CurrentName(beating) == withoutBeats.CurrentName(plain));
      REQUIRE(beating.counted == plain.counted);
    }
  }
}
