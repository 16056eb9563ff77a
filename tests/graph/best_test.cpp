#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight,
                 "'best' takes the highest number, even below zero, and the first in a tie") {
  Begin("[A]\nX -> best B: Health - 60 | C: -20 | D: 0 - Health\n[B]\n[C]\n[D]");
  for (const auto& [health, winner] :
       {std::pair{50, "B"}, {40, "B"}, {30, "C"}, {20, "C"}, {10, "D"}}) {
    boss.health = static_cast<float>(health);
    graph.Start(boss);
    CHECK(Tick({"X"}) == winner);
  }
}

TEST_CASE_METHOD(Fight, "'best' leaves out a target that is cooling down, or has had its 'max'") {
  Begin(R"([A]
X -> best B: 3 | C: 2 max 2 | D: 1
[B] cooldown 1s
on enter Say("B")
-> A
[C]
on enter Say("C")
-> A
[D]
on enter Say("D")
-> A
)");
  Tick({"X"}, 10);
  CHECK(boss.log.Take() == "B C C D C");
}

TEST_CASE_METHOD(Fight, "From outside, 'best' is held back only while its winner is active") {
  Begin(R"([AnyState]
X -> best Fight: Health | Flee: 50 do Say("picked")
Y -> Rest
[Rest]
[Fight] cooldown 1s
[Flee]
)");
  CHECK(Tick({"X"}, 5) == "Fight");
  CHECK(Tick({"X", "Y"}, 5) == "Fight");
  CHECK(boss.log.Take() == "picked");
  boss.health = 10;
  CHECK(Tick({"X", "Y"}) == "Flee");
  boss.health = 100;
  CHECK(Tick({"X", "Y"}, 59) == "Flee");
  CHECK(Tick({"X", "Y"}) == "Fight");
  CHECK(Tick({"Y"}) == "Rest");
}

TEST_CASE_METHOD(Fight, "'best' may go by an event's data") {
  Begin("[AnyState]\nHit -> best Flinch: 20 | Fall: Hit.Damage\n[A]\n[Flinch]\n[Fall]");
  for (const auto& [damage, winner] : {std::pair{5, "Flinch"}, {30, "Fall"}, {5, "Flinch"}}) {
    graph.Send(boss, "Hit", Blow{damage});
    CHECK(Tick() == winner);
  }
}

TEST_CASE("'best' needs no seed") {
  stance::Bindings<Boss> bindings{&Boss::brain};
  bindings.AllowUnboundStates();
  CHECK(stance::ParseGraph(bindings, "[A]\n-> best A: 1 | B: 2\n[B]").Report().empty());
}

TEST_CASE_METHOD(Fight, "A mistake with 'best' says what to write") {
  CheckFaults({
      {"[A]\nX -> best A | B\n[B]", "2:11: error: with 'best', every target needs a number"},
      {"[A]\nX -> best A: 1 | B\n[B]", "2:18: error: with 'best', every target needs a number"},
      {"[A]\nX -> A | best B\n[B]", "2:10: error: 'best' goes before the first target"},
  });
}
