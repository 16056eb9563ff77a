// `event`, `state event`, `press` and `value`.

#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight, "Declarations that agree with the bindings change nothing") {
  const std::string rules = "[A]\nHit or Open or Done or Health < 5 -> B\n[B]";
  Begin(rules);
  const auto plain = boss.brain;
  Begin("event Hit\npress Open\nstate event Done\nvalue Health = 1, Ammo\n" + rules);
  CHECK(boss.brain == plain);
  CHECK(Tick() == "A");
}

TEST_CASE_METHOD(Fight, "A declaration that no rule uses is passed over") {
  CHECK(Load("event X, Unbound\nvalue Hit\n[A]\nY -> A").Report().empty());
}

TEST_CASE_METHOD(Fight, "A variant's declaration replaces its base's") {
  files["ai/base.fsm"] = "event Done\n[A]\nDone -> A";
  CHECK(
      Has(Load("extends \"base.fsm\"").Report(), "ai/base.fsm:1:7: error: this says 'event Done'"));
  CHECK(Load("extends \"base.fsm\"\nstate event Done").Report().empty());
}

TEST_CASE_METHOD(Fight, "An event of the file's own may be declared as a state event") {
  Begin("state event Ready\n[A]\nX do send Ready\nY -> B\nReady -> A\n[B]\nReady -> C\n[C]");
  CHECK(Tick({"X", "Y"}) == "B");
  CHECK(Tick() == "B");
}

TEST_CASE_METHOD(Fight, "A mistake in a declaration says what to write") {
  CheckFaults({
      {"event X\n[A]\nX -> A\n!X -> A",
       "1:7: error: this says 'event X', but the game binds it as a trigger"},
      {"press Done\n[A]\nDone -> A",
       "1:7: error: this says 'press Done', but the game binds it as a state event"},
      {"state event Hit\n[A]\nHit -> A",
       "1:13: error: this says 'state event Hit', but the game binds it as an event"},
      {"value Hit\n[A]\nHit -> A",
       "1:7: error: this says 'value Hit', but the game binds it as an event"},
      {"event Ammo\n[A]\nAmmo < 1 -> A",
       "1:7: error: this says 'event Ammo', but the game binds it as a value"},
      {"event Hit Open\n[A]", "1:11: error: expected ',' and another name"},
      {"event Hit,\n[A]", "1:11: error: expected a name after ','"},
      {"event Hit(Damage)\n[A]", "1:10: error: a declaration has only the name"},
      {"event Hit = 1\n[A]", "1:11: error: only a value has a number"},
      {"value Health = Ammo\n[A]", "1:16: error: the tools start a value at a number"},
      {"value Health = 2,5\n[A]", "1:17: error: a fraction takes a decimal point"},
      {"event Hit\npress Hit\n[A]", "2:7: error: 'Hit' is declared already, on line 1"},
      {"value N = 1\nvar N = 2\n[A]", "1:7: error: 'N' is the file's own, on line 2"},
      {"[A]\nevent Hit", "2:1: error: declarations go above the first section"},
      {"trigger X\n[A]", "1:1: error: only events, presses and values are declared"},
      {"var Clip = \"jab\"\n[A]",
       "1:12: error: a variable holds a number; for a text, leave out 'var'"},
  });
}
