// Variables, formulas, `or`, and constants that are conditions.

#include <limits>
#include <stance/inspect/tick_recorder.hpp>

#include "support/agent.hpp"
#include "support/boss.hpp"

using namespace test;

namespace {

double WorkOut(const std::string& formula) {
  Scene scene;
  scene.Begin("rate 60\nvar Two = 2\nvar Result = -1\nHalf = 1 / 2\n[A]\non enter Result = " +
              formula);
  return scene.graph.Variable(scene.agent, "Result");
}

std::string ReportOn(const std::string& text) {
  return stance::ParseGraph(MakeBindings(), text).Report();
}

}  // namespace

TEST_CASE("A formula is worked out as in arithmetic, from the left") {
  CHECK(WorkOut("1 + Two * 3") == 7);
  CHECK(WorkOut("(1 + Two) * 3") == 9);
  CHECK(WorkOut("8 / Two / 2 - 1 -1") == 0);
  CHECK(WorkOut("-Two * -(1 + 1)") == 4);
  CHECK(WorkOut("min(Two, 1) + max(Two, 5, 3) + abs(1 - Two)") == 7);
  CHECK(WorkOut("Windup * Half") == 0.5);
  CHECK(WorkOut("250ms + 30 frames + Two frames * 60") == 2.75);
  CHECK(WorkOut("dt") == 0);
}

TEST_CASE("An operation whose result isn't finite gives 0, and none is fused with the next") {
  CHECK(WorkOut("Two / 0 + 1") == 1);
  CHECK(WorkOut("0 / 0") == 0);
  CHECK(WorkOut("Two * 1e38 * 1e38 * 1e38 * 1e38 * 1e38 * 1e38 * 1e38 * 1e38 * 1e38 + 3") == 3);
  CHECK(WorkOut("Two / 20 * 10 - 1") == 0);  // Fused, it would be 5.55e-17.
}

TEST_CASE_METHOD(Scene, "Each agent has its own variables, from when it is started") {
  Begin("var Ammo = 8\n[A]\nX do Ammo -= 1, Ammo *= 4, Ammo /= 2\nAmmo == 0 -> B\n[B]");
  Agent other;
  CHECK(graph.Variable(other, "Ammo") == 0);
  CHECK_FALSE(graph.SetVariable(other, "Ammo", 1));
  graph.Start(other);
  Tick({"X"});
  CHECK(graph.Variable(agent, "ammo") == 14);
  CHECK(graph.Variable(other, "Ammo") == 8);
  CHECK(graph.SetVariable(agent, "Ammo", 0));
  CHECK(Tick() == "B");
  graph.Start(agent);
  CHECK(graph.Variable(agent, "Ammo") == 8);

  CHECK_FALSE(graph.SetVariable(agent, "Amo", 1));
  CHECK(misuse.Said("Did you mean 'Ammo'?"));
  CHECK_FALSE(graph.SetVariable(agent, "Ammo", std::numeric_limits<double>::infinity()));
  CHECK(misuse.Said("infinity or NaN"));
  CHECK(graph.Variable(agent, "Ammo") == 8);
}

TEST_CASE_METHOD(Scene, "Variables follow a save and a reload by name") {
  Begin("var Gone = 1\nvar Kept = 2\n[A]\non enter Kept = 0.1 + 0.2");
  const std::string saved = graph.ExportText(agent);
  const Graph next = Parse("var New = 5\nvar Kept = 3\n[A]");
  Agent loaded;
  REQUIRE(next.ImportText(loaded, saved));
  REQUIRE(next.Adopt(agent, graph));
  CHECK(loaded.brain == agent.brain);
  CHECK(next.Variable(agent, "Kept") == 0.1 + 0.2);
  CHECK(next.Variable(agent, "New") == 5);
}

TEST_CASE("A variant gives a variable another first value") {
  auto bindings = MakeBindings();
  bindings.SetFileReader([](const std::string&) {
    return std::optional<std::string>{"var Ammo = 8\n[A]\nX do Ammo -= 1"};
  });
  for (const std::string line : {"var Ammo = 30", "Ammo = 30"}) {
    const auto loaded = stance::ParseGraph(bindings, "extends \"base\"\n" + line);
    REQUIRE(loaded.Report().empty());
    Agent agent;
    loaded->Start(agent);
    CHECK(loaded->Variable(agent, "Ammo") == 30);
  }
}

TEST_CASE_METHOD(Scene, "'&' binds tighter than 'or', and both stop as soon as they know") {
  agent.verbose = true;
  Begin("[A]\nX & Y or Z -> B\n[B]\nX & (Y or Z) -> C\n[C]\n!(X or Y) -> A");
  CHECK(Tick({"Y"}) == "A");
  CHECK(agent.log.Take() == "~A X Z");
  CHECK(Tick({"Z"}) == "B");
  agent.log.Take();
  CHECK(Tick({"Z"}) == "B");
  CHECK(Tick({"X", "Y"}) == "C");
  CHECK(agent.log.Take() == "~B X ~B X Y ?-B ?+C -B +C");
  CHECK(Tick({"Y"}) == "C");
  CHECK(Tick() == "A");
}

TEST_CASE_METHOD(Scene, "'for' takes the chain before it, and no more") {
  Begin("rate 60\n[A]\nX or Y for 5 frames -> B\n[B]\n(X or Y) for 5 frames -> C\n[C]");
  CHECK(Tick({"Y"}, 5) == "A");
  CHECK(Tick({"X"}) == "B");
  CHECK(Tick({"Y"}, 3) == "B");
  CHECK(Tick({"X"}, 3) == "C");
}

TEST_CASE_METHOD(Scene, "Events on the two sides of an 'or' each take their own turn") {
  Begin("var Count = 0\n[A]\nPress or Hit -> Stay do Count += 1");
  for (const char* const event : {"Hit", "Press", "Hit"}) graph.Send(agent, event);
  Tick();
  CHECK(graph.Variable(agent, "Count") == 3);
}

TEST_CASE_METHOD(Scene, "A variable alone holds if it isn't 0, and a negative wait is 0") {
  Begin(
      "var Flag = 0\n[A]\nFlag -> C\n!Flag & after Flag - 5 -> B do Flag = -2\n[B]\nafter Flag -> "
      "A\n[C]");
  CHECK(Tick() == "B");
  CHECK(Tick() == "A");
  CHECK(Tick() == "C");
}

TEST_CASE_METHOD(Scene, "A Resume assigns again only what the pause has assigned") {
  Begin(
      "var Kits = 2\nvar Busy = 0\n[A]\non enter Kits -= 1, Busy = 1\non exit Busy = 0\nX -> push "
      "B\n[B]\n-> Resume");
  Tick({"X"});
  CHECK(Tick() == "A");
  CHECK(graph.Variable(agent, "Kits") == 1);
  CHECK(graph.Variable(agent, "Busy") == 1);
}

TEST_CASE_METHOD(Scene, "A plain '>' compares formulas, and is still an arrow") {
  for (const std::string condition :
       {"V > 1 + 1", "V + 1 > W", "V > W", "(V) > (W)", "V > min(W, 9)", "X or V > W", "V > W or X",
        "abs(V) > W", "V > 2s", "V > -W"}) {
    CAPTURE(condition);
    Begin("var V = 3\nvar W = 1\nvar Done = 0\n[A]\n" + condition + " do Done = 1\n" + condition +
          " > B\n[B]");
    CHECK(Tick() == "B");
    CHECK(graph.Variable(agent, "Done") == 1);
  }
}

TEST_CASE("The game's own names win over the new words") {
  auto bindings = MakeBindings();
  for (const char* const name : {"or", "var", "not", "and", "parallel"})
    bindings.AddTrigger(name, [](Agent&) { return true; });
  bindings.AddTrigger("max", [](Agent&, int, int) { return true; });
  bindings.AddValue("dt", [](Agent&) { return 7; });
  const auto loaded = stance::ParseGraph(
      bindings, "[A]\nvar & or & not & and & parallel & dt == 7 & max(1, 2) > B\n[B]");
  REQUIRE(loaded.Report().empty());
  Agent agent;
  loaded->Start(agent);
  loaded->Update(agent, kDt);
  CHECK(loaded->CurrentName(agent) == "B");
}

TEST_CASE_METHOD(Scene, "The recorder says which part of a group or a constant is false") {
  Begin(
      "var Ammo = 0\nCanFire = X & Ammo > 0\n[A]\nCanFire -> B\n(Y or X) & (Z or Ammo > 1) -> "
      "B\n[B]");
  stance::TickRecorder recorder;
  recorder.Follow({graph, agent});
  Tick({"X"});
  CHECK(ToString(recorder.LastTick().rules[0]) == "Ammo > 0 is false (0 against 0)");
  CHECK(ToString(recorder.LastTick().rules[1]) ==
        "(Z or Ammo > 1) is false: Z is false, and Ammo > 1 is false (0 against 1)");
}

TEST_CASE("A mistake in an expression gets one error, which says what to write") {
  const auto [line, says] = GENERATE(table<std::string, std::string>({
      {"X | Y -> A",
       ":4:3: error: expected '->' and a target, or '&', after the condition, but found '|'; for "
       "\"or\", write 'or'"},
      {"X || Y -> A", "write 'or'"},
      {"X && Y -> A", "write one '&'"},
      {"X and Y -> A", "for \"and\", write '&'"},
      {"not X -> A", "for \"not\", write '!'"},
      {"X or -> A", "expected a condition after 'or'"},
      {"(X or Y -> A", "expected ')'"},
      {"Ammo = 0 -> A", "write '==' to compare"},
      {"X do Ammo == 0", "write one '=' to assign"},
      {"X do Ammo++", "write 'Ammo += 1'"},
      {"X do Ammo--", "write 'Ammo -= 1'"},
      {"X do Ammo = 1,5", "decimal point"},
      {"Ammo -= 1", "it follows 'do' or 'on enter'"},
      {"Ammo = 1", "begin with 'on enter'"},
      {"var Late = 1", "go above the first section"},
      {"Ammo < 66% -> A", "takes no '%'"},
      {"X do Ammo = 66%", "takes no '%'"},
      {"X do Most = 1", "'Most' is a constant; to change it, write 'var' before it on line 2"},
      {"X do Windup = 1", "'Windup' is the game's value"},
      {"X do Amo = 1", "did you mean 'Ammo'?"},
      {"X do Ammo = Y", "it is a condition, and no number"},
      {"X do Ammo = (Ammo > 1)", "is a condition, but this place takes a number"},
      {"X do Ammo = \"a\"", "is a text"},
      {"X do Ammo = sqrt(2)", "a formula has only min, max, abs, floor"},
      {"X do Ammo = min(2)", "takes two numbers"},
      {"Ammo - 1 -> A", "is no condition; compare it"},
      {"Most -> A", "it is a constant, so compare it"},
      {"after 2 * 3 -> A", "a number with no unit"},
      {"after 3s - 7s -> A", "a range takes two dots"},
      {"!(X & every 1s) -> A", "can't be turned around"},
      {"(X or Hit) for 1s -> A", "an event lasts a moment"},
  }));
  const auto loaded = stance::ParseGraph(MakeBindings(), "var Ammo = 8\nMost = 8\n[A]\n" + line);
  CAPTURE(line, loaded.Report());
  CHECK(loaded.Diagnostics().size() == 1);
  CHECK(Has(loaded.Report(), says));
}

TEST_CASE("A mistake above the first section gets one error too") {
  const auto [lines, says] = GENERATE(table<std::string, std::string>({
      {"Ready = X & Ready", "'Ready' is defined by way of itself"},
      {"Ready = Other or X\nOther = !Ready", "is defined by way of itself"},
      {"Ready = X & Typo", ":1:13: error: the game binds no trigger or event named 'Typo'"},
      {"var Ready", "as in 'var Ready = 0'"},
      {"var Ready = Windup", "a variable begins as a number"},
      {"Ready = X & Y\nvar Windup = 1", "give the variable another name"},
      {"Ready = X & Y\nvar Hit = 1", "give the variable another name"},
  }));
  const auto loaded =
      stance::ParseGraph(MakeBindings(), lines + "\n[A]\nReady -> B\n[B]\nReady -> A");
  CAPTURE(lines, loaded.Report());
  CHECK(loaded.Diagnostics().size() == 1);
  CHECK(Has(loaded.Report(), says));
}

TEST_CASE("Expressions are refused past their limits, and load up to them") {
  const auto nested = [](std::size_t depth) {
    return "[A]\n" + std::string(depth, '(') + 'X' + std::string(depth, ')') + " -> A";
  };
  CHECK(ReportOn(nested(stance::kMaxParentheses)).empty());
  CHECK(Has(ReportOn(nested(2000)), "the limit of 32 parentheses"));
  CHECK(Has(ReportOn("[A]\nWindup > " + std::string(2000, '-') + "1 -> A"), "error"));

  const auto chain = [](int count, bool doubles, int uses) {
    std::string text = "C0 = Windup\n";
    for (int i = 1; i <= count; ++i) {
      const std::string last = 'C' + std::to_string(i - 1);
      text += 'C' + std::to_string(i) + " = " + last + " + " + (doubles ? last : "1") + '\n';
    }
    text += "[A]\n";
    for (; uses > 0; --uses)
      text += 'C' + std::to_string(count) + " == " + std::to_string(uses) + " -> A\n";
    return text;
  };
  CHECK(ReportOn(chain(9, true, 2)).empty());
  CHECK(ReportOn(chain(127, false, 2)).empty());
  CHECK(Has(ReportOn(chain(200, true, 1)), "the limit of 1024 parts"));
  CHECK(Has(ReportOn(chain(200, false, 1)), "the limit of 128 levels"));
  CHECK(Has(ReportOn(chain(9, true, 300)), "the limit of 250000 parts"));
}

TEST_CASE_METHOD(Fight,
                 "A later hit runs a rule with no target that reads its variable, once in a tick") {
  Begin(R"(
var Life = 40
[Alive]
Hit do Life -= 10
Life <= 20 do Say("bleeds")
Life <= 20 & after 0s do Say("waits")
)");
  const auto [hits, said] =
      GENERATE(table<int, std::string>({{1, ""}, {2, "bleeds"}, {4, "bleeds"}}));
  for (int hit = 0; hit < hits; ++hit) graph.Send(boss, "Hit");
  Tick();
  CHECK(boss.log.Take() == said);
}

TEST_CASE_METHOD(Fight, "A totem saves the character from a hit that is dispatched") {
  Begin(R"(
var Life = 10
[Alive]
Hit do Life -= 10
Life <= 0 do Life = 1
Life <= 0 -> Dead
[Dead] final
)");
  graph.Dispatch(boss, "Hit");
  CHECK(Name() == "Alive");
  CHECK(graph.Variable(boss, "Life") == 1);
}

TEST_CASE_METHOD(Fight, "The game reads the file's constants") {
  files["ai/tuning.fsm"] = "Lean = 2 * Reach\nWait = 30 frames\nOdd = Lean + \"text\"\nAmmo = 1";
  files["ai/base.fsm"] = "Glow = 1\n[Idle]";
  Begin(R"(extends "base.fsm"
include "tuning.fsm"
rate 60
value Ammo
Glow = 250ms
Reach = -1.5
Clip = "jab"
Near = Health < Reach
var Poise = 5
[Other]
Near do Say(Clip)
)");
  CHECK(graph.Constant("Glow") == 0.25);
  CHECK(graph.Constant("reach") == -1.5);
  CHECK(graph.Constant("Lean") == -3);
  CHECK(graph.Constant("Wait") == 0.5);
  for (const char* name : {"Clip", "Near", "Poise", "Odd"}) {
    CHECK(graph.Constant(name) == 0);
    CHECK(misuse.Said("is no fixed number or time"));
  }
  CHECK(graph.Constant("Raech") == 0);
  CHECK(
      misuse.Said("No constant is named 'Raech', so the call was ignored. Did you mean 'Reach'?"));
  CHECK(graph.Constant("Ammo") == 0);
  CHECK(misuse.Said("No constant is named 'Ammo'"));
}
