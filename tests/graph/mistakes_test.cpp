// What people type by mistake in the richer constructs, and what they are told.

#include "support/boss.hpp"

using namespace test;

namespace {

std::string Times(int count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE_METHOD(Fight, "Each mistake gets one located message that says what to write") {
  bindings.AddState("Stagger");
  CheckFaults({
      {"[A]\nafter 45f > A", "2:9: error: 'f' is no unit; write 'frames'"},
      {"[A]\nafter 4 frames > A", "2:7: error: frames need a line such as 'rate 60'"},
      {"rate 60\n[A]\nafter 1.5 frames > A", "3:7: error: there is no fraction of a frame"},
      {"rate 60\n[A]\nafter 1e12 frames > A", "3:7: error: the time is longer than the limit"},
      {"[A]\nafter Windup frames > A", "2:7: error: frames need a line such as 'rate 60'"},
      {"rate 0\n[A]\nafter 4 frames > A", "1:6: error: the rate is frames a second"},
      {"rate 60\nrate 60\n[A]", "2:1: error: the rate is set already, on line 1"},
      {"Rest = 1,5s\n[A]\nafter Rest > A", "1:9: error: a fraction takes a decimal point"},
      {"Rest = 2\n[A]\nafter Rest > A",
       "3:7: error: 'Rest' is a number with no unit, but this place takes a time"},
      {"Rest = \"a\"\n[A]\nHealth < Rest -> A", "3:10: error: 'Rest' is a text"},
      {"Rest = 2s\nrest = 3s\n[A]", "2:1: error: 'rest' is defined already, on line 1"},
      {"Rest = 2s\n[A]\nafter Rset > A",
       "3:7: error: the game binds no value named 'Rset'; did you mean 'Rest'?"},
      {"P = Q\nQ = P\n[A]\nafter P > A", "1:1: error: 'P' is defined by way of itself"},
      {"Clip = slam\n[A]\non enter Say(Clip)",
       "3:14: error: 'Say' takes a text here, in double quotes"},
      {"Health = 5\n[A]", "1:1: error: the game binds 'Health' as a value"},
      {"[A]\nRest = 2s\nafter Rest > A", "2:1: error: constants, 'rate' and 'extends' go above"},
      {"[A]\nHealth < 25 A", "2:13: error: expected '->' and a target"},
      {"[A]\nHealth > 25 A", "2:13: error: expected '->' and a target"},
      {"[A]\nHealth = 5 > A", "2:8: error: write '==' to compare"},
      {"[A]\nHealth => 5 > A", "2:8: error: write '>=' to compare"},
      {"[A]\nHealth < 25% > A", "2:12: error: a number takes no '%'"},
      {"[A]\nHealth < 2,5 > A", "2:11: error: a fraction takes a decimal point"},
      {"[A]\n2 < Health < 5 > A", "2:12: error: compare two things at a time"},
      {"[A]\nHealth > A",
       "2:1: error: the game binds no trigger or event named 'Health'; it is a value"},
      {"[A]\nX > 25", "2:5: error: no section named '25'; a comparison needs an arrow too"},
      {"[A]\nin Nowhere > A", "2:4: error: no section named 'Nowhere'"},
      {"[A]\nafter 7s..3s > A", "2:7: error: the range is reversed"},
      {"[A]\nafter 3..7s > A", "2:7: error: the time needs a unit"},
      {"[A]\nafter 3s-7s > A", "2:9: error: a range takes two dots"},
      {"[A]\nHit for 2s > A", "2:5: error: an event lasts a moment"},
      {"[A]\nX for 1s..2s > A", "2:9: error: 'for' takes one time"},
      {"[A]\nX" + Times(10, " for 1s") + " > A",
       "2:59: error: the rule has more ranges, beats and 'for's than the limit of 8"},
      {"[A]\nonce > A",
       "2:1: error: the game binds no trigger or event named 'once'; 'once' needs a condition"},
      {"[A]\n> A: 30% | A: 70%", "2:8: error: a weight takes no '%'"},
      {"[A]\n> A: 30, A: 70", "2:8: error: targets are separated by '|'"},
      {"[A]\n> A： 30 ｜ A", "2:11: error: give every target a weight"},
      {"[A]\n> A | force A", "2:7: error: 'force' goes before the first target"},
      {"[A]\n> A max 0 | A", "2:9: error: 'max' takes a whole number from 1 to 1000"},
      {"[A]\n> A" + Times(32, "|A"),
       "2:67: error: the choice has more targets than the limit of 32"},
      {"[A] uninteruptible",
       "1:5: error: 'uninteruptible' can't follow a header; did you mean 'uninterruptible'?"},
      {"[A]\n[A.B] final", "2:7: error: only a top-level state can be final"},
      {"[AnyState] final\n[A]", "1:2: error: [AnyState] is never entered"},
      {"[A]\nevery 0s do Run", "2:7: error: a beat needs some time; write 'every tick'"},
      {"[A]\nevery 5 do Run", "2:7: error: the time needs a unit"},
      {"[A]\nevery frame do Run",
       "2:7: error: the game binds no value named 'frame'; for each frame, write 'every tick'"},
      {"[A]\nevery do Run", "'every' needs a time"},
      {"[A]\n!every 1s do Run", "'every' can't be turned around"},
      {"[A]\nonce on stay Run", "2:9: error: 'once' goes with 'on enter' or 'on exit'"},
      {"[A]\nin Stay -> A", "2:4: error: 'Stay' is no state to be in"},
      {"[Air]\nX > Ari do Run", "2:5: error: no section named 'Ari'; did you mean 'Air'?"},
      {"[A]\nHealth > Maxx do Run", "2:10: error: the game binds no value named 'Maxx'"},
      {"[Caf\u00E9]\nX -> Cafe\u0301", "One has its accent as a separate character"},
      {"[Cafe\u0301]\nX -> Caf\u00E9", "One has its accent as a separate character"},
      {"stateDiagram-v2\n  [*] --> Idle\n  Idle --> Run : go\n",
       "1:1: error: this isn't a graph file"},
      {"@startuml\n[*] --> Idle\nIdle -> Run\n@enduml", "1:1: error: this isn't a graph file"},
      {"%YAML 1.1\n--- !u!91 &9100000\n" + Times(500, "  m_Name: Idle\n"),
       "1:1: error: this isn't a graph file"},
      {"[A] cooldown", "1:13: error: expected a time after 'cooldown'"},
      {"[A] instant instant", "1:13: error: 'instant' is here twice"},
      {"[A] instant\n[A.B]", "1:5: error: an instant state can't have children"},
      {"[AnyState] cooldown 1s\n[A]", "1:2: error: [AnyState] is never entered"},
      {"[AnyState]\non enter Run\n[A]", "2:1: error: [AnyState] is never entered or left"},
      {"[A]\non Hit > A", "2:4: error: expected 'enter', 'stay' or 'exit' after 'on'"},
      {"[A]\nX do Run > A", "2:10: error: actions come last"},
      {"[A]\nX do Sya(\"a\")",
       "2:6: error: the game binds no action named 'Sya'; did you mean 'Say'?"},
      {"[A]\nX do Say", "2:6: error: 'Say' needs an argument, as in 'Say(\"text\")'"},
      {"[A]\nX do Say(hi)", "2:10: error: 'Say' takes a text here, in double quotes"},
      {"[A]\nX do Say('hi')", "2:10: error: expected a number, a text or a value's name"},
      {"[A]\nX do Say(\"hi)", "2:10: error: this text has no closing"},
      {"[A]\nX do Count(1.5)", "2:12: error: 'Count' takes a whole number"},
      {"[A]\nBetween(\"a\", 2) > A", "2:9: error: 'Between' takes a number here"},
      {"[A]\nBetween(1, 2, 3, 4, 5) > A",
       "2:19: error: there are more arguments than the limit of 4"},
      {"[A]\n" + Times(200, "after 1s..2s > A\n"),
       "it must use a stance::SizedGraphInstance<1640>"},
      {"[A]\n" + Times(17000, "X for 1s > A\n"), "more than the limit of 65536"},
      {"[Staggr]",
       "1:2: warning: the game binds no state named 'Staggr', so it has no hooks, but it does bind "
       "'Stagger'"},
      {"[AnyState]\nX > A\n[A] instant", "2:1: warning: this rule fires on every tick"},
      {"[A]\n> A\nX > A", "3:1: warning: this rule can never fire"},
  });
}

TEST_CASE_METHOD(Fight, "A rule that can fire gets no warning") {
  const std::string text = GENERATE(
      "[A]\nX do Run\nX > A", "[A]\nonce X > B\nX > A\n[B]", "[A]\n> B\n> A\n[B] cooldown 1s",
      "[A]\n> A: Ammo\n> A", "[A]\nX for 1s > A\nX > A", "[A]\nX > A\nX & Hit > A",
      "[AnyState]\nX > B\n[A] uninterruptible\nX > B\n[B]",
      "[AnyState]\nX > B\n[A] instant\nX > B\n[B]", "[A]\n!Hit > A\nHit -> Stay\n!Hit > A",
      "[AnyState]\nHit -> B\n[A]\nHit -> A\n[B]", "[AnyState]\nX -> B\nX -> C\n[B]\n[C] final");
  CAPTURE(text);
  CHECK(Load(text).Diagnostics().empty());
}

TEST_CASE("A file that needs memory or a seed says what the game lacks") {
  struct Small {
    stance::SizedGraphInstance<32> brain;
  };
  stance::Bindings<Small> bindings{&Small::brain};
  bindings.AllowUnboundStates();
  CHECK(Has(stance::ParseGraph(bindings, "[A] cooldown 1s").Report(), "SizedGraphInstance<40>"));
  CHECK(Has(stance::ParseGraph(bindings, "[A]\n> A | A").Report(),
            "2:3: error: this draws at random"));
  CHECK(stance::ParseGraph(
            bindings, "rate 60\n[A] instant uninterruptible\n1 < 2 & in B > force reset A\n[B]")
            .Report()
            .empty());
}
