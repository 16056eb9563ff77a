// Parents that have no header.

#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight, "A parent with no header stands just before its first child") {
  Begin(R"([Fight.Jab.Windup]
X -> Kick
[Rest]
X > Fight do Say("again")
[Fight.Kick.Windup]
X & in Fight -> Rest
)");
  CHECK(Name() == "Fight.Jab.Windup");
  CHECK(Tick({"X"}) == "Fight.Kick.Windup");
  CHECK(Tick({"X"}) == "Rest");
  CHECK(Tick({"X"}) == "Fight.Jab.Windup");
}

TEST_CASE("A parent with no header needs no binding, and has its hooks if it has one") {
  stance::Bindings<Boss> bindings{&Boss::brain};
  bindings.AddState("Windup");
  bindings.AddState("Jab").OnEnter([](Boss& boss) { boss.log.Add("jab"); });
  const auto loaded = stance::ParseGraph(bindings, "[Fight.Jab.Windup]");
  REQUIRE(loaded.Report().empty());
  Boss boss;
  loaded->Start(boss);
  CHECK(boss.log.Take() == "jab");
  CHECK(Has(stance::ParseGraph(bindings, "[Fight]\n[Fight.Jab.Windup]").Report(),
            "1:2: error: the game binds no state named 'Fight'"));
  CHECK(Has(stance::ParseGraph(bindings, "[Fight.Jap.Windup]").Report(),
            "warning: the game binds no state named 'Jap'"));
}

TEST_CASE_METHOD(Fight, "A variant that gives a parent its header doesn't move it") {
  files["ai/base.fsm"] = "[Fight.Stalk]\n[Dead]";
  Begin("extends \"base.fsm\"\n[Fight]\nKilled -> Dead\n...");
  CHECK(Name() == "Fight.Stalk");
  CHECK(After("Killed") == "Dead");
}

TEST_CASE_METHOD(Fight, "A slip in a parent's name gets a warning, and a numbered parent none") {
  CheckFaults({
      {"[Fight.Jab]\n[Fight.Kick]\n[Fihgt.Slam]",
       "3:2: warning: this makes a parent 'Fihgt' of one state, though there is a state 'Fight'"},
      {"[Fight.Combo]\n[Fight.Cambo.First]", "2:2: warning: this makes a parent 'Cambo'"},
      {"[Idle]\nX -> Idel.A\n[Idel.A]", "3:2: warning: this makes a parent 'Idel'"},
      {"[A]\n[AnyState.Hurt]", "2:2: error: [AnyState] has no children; write '[Hurt]'"},
  });
  CHECK(Load("[Phase1.Wait]\n[Phase2.Wait]").Report().empty());
}
