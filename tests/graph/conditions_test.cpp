// Constants, frames, comparisons, `in`, `for`, `once`, ranges and arguments.

#include <cmath>

#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight, "A constant stands wherever a time, a number or a text does") {
  Begin(R"(
rate 60
Rest = Short
Short = 100ms
Startup = 4
Reach = 99.5
Clip = “slam # one”
[A]
after rest > B do Say(Clip), Count(Startup)
[B] cooldown Rest
after Startup frames & Health > Reach > C: Startup max Startup
[C]
)");
  CHECK(TicksUntil("B") == 6);
  CHECK(boss.log.Take() == "slam # one 4");
  CHECK(TicksUntil("C") == 4);
}

TEST_CASE_METHOD(Fight, "N frames are N ticks at any rate") {
  for (const float rate : {35.0f, 60.0f, 59.94f, 77.0f, 144.0f}) {
    for (const int frames : {1, 4, 45, 1000}) {
      Begin("rate " + std::to_string(rate) + "\n[A]\nafter " + std::to_string(frames) +
            " frames > B\n[B]");
      int ticks = 0;
      for (; Name() == "A"; ++ticks) graph.Update(boss, 1.0f / rate);
      CHECK(ticks == frames);
    }
  }
}

TEST_CASE_METHOD(Fight, "Comparisons, however they are typed") {
  boss.health = 0.1f;
  const std::pair<std::string, bool> cases[] = {
      {"Health <= 0.1 ->", true},      {"Health < 0.1 ->", false},    {"0.1 == Health >", true},
      {"Health != 0.1 >", false},      {"Health > 0 >", true},        {"Health>-1->", true},
      {"Ammo >= 3 ->", true},          {"Ammo > 2.5 & !X >", true},   {"!Ammo < 3 ->", true},
      {"Depth == 0.1 ->", true},       {"Depth == Health ->", false}, {"Ammo > Health > ", true},
      {"Ammo ＜ 4 》", true},          {"Ammo ≥ 4 ->", false},        {"-1 < Ammo ->", true},
      {"Ammo > Health for 0s >", true}};
  for (const auto& [condition, holds] : cases) {
    CAPTURE(condition);
    Begin("[A]\n" + condition + " B\n[B]");
    CHECK(Tick() == (holds ? "B" : "A"));
  }
}

TEST_CASE_METHOD(Fight, "With one '>', a line compares only if a number and 'do' follow") {
  Begin(R"(
[A]
Health > 50 do Say("healthy")
X > B do Say("going")
[B]
)");
  CHECK(Tick({"X"}) == "B");
  CHECK(boss.log.Take() == "healthy going");
}

TEST_CASE_METHOD(Fight, "No new word is reserved") {
  for (const std::string word :
       {"force", "in", "once", "on", "do", "for", "push", "reset", "rate", "extends", "every",
        "final", "tick", "max", "instant", "frames", "25"}) {
    CAPTURE(word);
    bindings.AddTrigger(word, [](const Boss&) { return true; });
    std::string text = "[A]\nW > W\n[W]\nW & W -> Resume\n[Resume]";
    for (std::size_t at = 0; (at = text.find('W', at)) != std::string::npos;)
      text.replace(at, 1, word);
    Begin(text);
    CHECK(Tick() == word);
    CHECK(Tick() == "Resume");
  }
  Begin("[A]\nX > 5.B\n[5]\n[5.B]");
  CHECK(Tick({"X"}) == "5.B");
}

TEST_CASE_METHOD(Fight, "'in' holds in a state and in its children") {
  Begin(R"(
[AnyState]
X & in Combat > Flee
[Idle]
Y > Combat
[Combat]
[Combat.Chase]
[Flee]
)");
  CHECK(Tick({"X", "Y"}) == "Combat.Chase");
  CHECK(Tick({"X"}) == "Flee");
}

TEST_CASE_METHOD(Fight,
                 "'for' counts from when its terms first hold, and restarts when they don't") {
  Begin("[A]\nX & !Y for 1s > B\n[B]\n> A");
  Tick({}, 9);
  CHECK(9 + TicksUntil("B", {"X"}) == 70);
  Tick({"X"}, 50);
  Tick({"X", "Y"});
  CHECK(TicksUntil("B", {"X"}) == 61);
}

TEST_CASE_METHOD(Fight, "'once' fires once for each visit, and in AnyState once for each start") {
  Begin(R"(
[AnyState]
once X do Say("any")
[A]
once X do Say("a")
Y > A
)");
  Tick({"X"}, 3);
  CHECK(boss.log.Take() == "any a");
  Tick({"Y"});
  Tick({"X"}, 3);
  CHECK(boss.log.Take() == "a");
  graph.Start(boss);
  Tick({"X"});
  CHECK(boss.log.Take() == "any a");
}

TEST_CASE_METHOD(Fight, "A range is drawn evenly, once for each visit") {
  const std::string range = GENERATE("11 frames..20 frames", "166.667ms..333.333ms");
  Begin("rate 60\n[A]\nafter " + range + " > B\n[B]\n> A");
  std::map<int, int> counts;
  for (boss.seed = 0; boss.seed < 200; ++boss.seed) {
    graph.Start(boss);
    for (int visit = 0; visit < 10; ++visit) ++counts[TicksUntil("B")], Tick();
  }
  REQUIRE(counts.size() == 10);
  CHECK(counts.begin()->first == 11);
  double chiSquared = 0;
  for (const auto& [ticks, count] : counts) chiSquared += std::pow(count - 200, 2) / 200;
  CHECK(chiSquared < 27.9);  // Chance passes that once in a thousand.
}

TEST_CASE_METHOD(Fight, "Triggers take several numbers and texts") {
  Begin(R"fsm(
[A]
Between(Ammo, 100) & Is("a // “b”") > B  # Not a text.
[B]
)fsm");
  CHECK(Tick() == "A");
  CHECK(Tick({"a // “b”"}) == "B");
}

TEST_CASE_METHOD(Fight, "Code can add every kind of line") {
  auto definition = *stance::ParseDefinition("Rest = 50ms\n[A]");
  definition.AddState("B instant cooldown Rest")
      .AddRule("A", "once after Rest", "force B do Say(\"#1\")")
      .AddRule("B", "on enter Say(\"in\")", "")
      .AddRule("B", "X do Say(\"x\")", "")
      .AddRule("B", "", "C | C")
      .AddState("C");
  graph = *stance::BuildGraph(bindings, definition);
  definition = {};
  graph.Start(boss);
  CHECK(TicksUntil("C", {"X"}) == 3);
  CHECK(boss.log.Take() == "#1 in x");
}

TEST_CASE("Comparisons on members, which need no call, do what those on callables do") {
  struct Unit {
    stance::GraphInstance brain;
    float speed = 0;
    int ammo = 0;
    unsigned score = 0;
  };
  const auto build = [](bool members) {
    stance::Bindings<Unit> bindings{&Unit::brain};
    bindings.AllowUnboundStates();
    bindings.AddEvent("Hit");
    const auto add = [&](const char* name, auto member) {
      members ? bindings.AddValue(name, member)
              : bindings.AddValue(name, [member](Unit& unit) { return unit.*member; });
    };
    add("Speed", &Unit::speed);
    add("Ammo", &Unit::ammo);
    add("Score", &Unit::score);
    return *stance::ParseGraph(bindings, R"(
[AnyState]
Hit > A
0.3 < Speed & Ammo != 0 -> C
[A]
Ammo <= -2 -> B
after 50ms > C
Score == 3 -> B
[B]
Speed >= -0.1 -> A
[C]
!Score > 1 -> A
)");
  };
  const stance::Graph<Unit> graphs[] = {build(false), build(true), build(true)};
  std::vector<Unit> crowds[] = {std::vector<Unit>(40), std::vector<Unit>(40),
                                std::vector<Unit>(40)};
  std::set<std::string_view> reached;
  for (int tick = 0; tick < 60; ++tick) {
    for (std::size_t side = 0; side < 3; ++side) {
      int mix = tick;
      for (Unit& unit : crowds[side]) {
        mix = (mix * 31 + 17) % 1009;
        unit = {unit.brain, static_cast<float>(mix % 11 - 6) / 10, mix % 7 - 2,
                static_cast<unsigned>(mix % 5)};
        if (tick == 0) graphs[side].Start(unit);
        if (mix % 13 == 0) graphs[side].Send(unit, "Hit");
        if (side < 2) graphs[side].Update(unit, 1.0f / 60);
      }
    }
    graphs[2].Update(std::span{crowds[2]}, 1.0f / 60);
    REQUIRE(std::ranges::equal(crowds[0], crowds[1], {}, &Unit::brain, &Unit::brain));
    REQUIRE(std::ranges::equal(crowds[0], crowds[2], {}, &Unit::brain, &Unit::brain));
    reached.insert(graphs[0].CurrentName(crowds[0][0]));
  }
  CHECK(reached.size() == 3);
}

TEST_CASE("64-bit integers compare exactly, with each other and with numbers") {
  struct Unit {
    stance::GraphInstance brain;
    std::uint64_t id = UINT64_MAX - 1;
    std::int64_t debt = INT64_MIN + 1;
    double power = 0x1p64;
  };
  stance::Bindings<Unit> bindings{&Unit::brain};
  bindings.AllowUnboundStates();
  bindings.AddValue("Id", &Unit::id);
  bindings.AddValue("Next", [](const Unit& unit) { return unit.id + 1; });
  bindings.AddValue("Debt", &Unit::debt);
  bindings.AddValue("Power", &Unit::power);
  const std::pair<std::string, bool> cases[] = {{"Id == Next", false},
                                                {"Id < Next", true},
                                                {"Next < Power", true},
                                                {"Id == Boss", true},
                                                {"Next == Boss", false},
                                                {"Next == 18446744073709551615", true},
                                                {"Next < 20000000000000000000", true},
                                                {"Debt == -9223372036854775807", true},
                                                {"Debt > -9223372036854775808", true},
                                                {"Debt >= -9223372036854775806", false}};
  for (const auto& [condition, holds] : cases) {
    CAPTURE(condition);
    const auto graph = *stance::ParseGraph(
        bindings, "Boss = 18446744073709551614\n[A]\n" + condition + " -> B\n[B]");
    Unit unit;
    graph.Start(unit);
    graph.Update(unit, 0);
    CHECK(graph.IsIn(unit, "B") == holds);
  }
}

TEST_CASE_METHOD(Fight, "A number is read to the nearest double") {
  const auto [text, value] =
      GENERATE(std::pair{"0.9999999999999999", 0.9999999999999999}, std::pair{"1e-23", 1e-23},
               std::pair{"123456789.123456789e-30", 123456789.123456789e-30});
  boss.depth = value;
  Begin("[A]\nDepth == " + std::string{text} + " -> B\n[B]");
  CHECK(Tick() == "B");
}

TEST_CASE_METHOD(Fight, "'Health > Max do Flash' compares, unless a section is named Max") {
  Begin(
      "Max = 99\n[A]\nHealth > Ammo do Say(\"value\")\nX & Health > Max do Say(\"constant\")\nAmmo "
      "> Health do Run");
  Tick({"X"});
  CHECK(boss.log.Take() == "value constant");
  CHECK(stance::ParseDefinition("[A]\nHealth > Max do Flash").Report().empty());
  CHECK(Has(stance::ParseDefinition("[Air]\nJump > Ari do Hop").Report(), "did you mean 'Air'?"));
}
