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

namespace {

struct Luck : Fight {
  /// How often the rule's `N += 1` has run.
  [[nodiscard]] double Wins() const { return graph.Variable(boss, "N"); }
};

}  // namespace

TEST_CASE_METHOD(Luck, "A chance on an event holds that often, wherever it stands in its chain") {
  const std::string condition =
      GENERATE("Hit & chance 25%", "chance 25% & Hit", "Hit & !chance 75%", "Hit & chance Odds%",
               "Hit & chance (Health / 4)%", "Hit & chance 50% & chance 50%",
               "(X or chance 25%) & (Hit or Open)");
  CAPTURE(condition);
  Begin("var N = 0\nOdds = 25\n[A]\n" + condition + " do N += 1");
  for (int hit = 0; hit < 1000; ++hit) {
    graph.Send(boss, "Hit");
    graph.Send(boss, "Hit");
    graph.Dispatch(boss, "Hit");
    Tick();
  }
  CHECK(std::abs(Wins() - 750) < 75);
}

TEST_CASE_METHOD(Luck, "A chance of 0% never holds, and one of 100% always does") {
  Begin("var N = 0\n[A]\nHit & chance 0% do N += 1000\nHit & chance 100% do N += 1");
  for (int hit = 0; hit < 500; ++hit) After("Hit");
  CHECK(Wins() == 500);
}

TEST_CASE_METHOD(Luck, "A chance gives the very same draws at any frame rate") {
  const std::string condition = GENERATE("every 100ms & chance 30%", "chance 30% & every 100ms",
                                         "Open & chance 30%", "chance 30% & Open & after 0s");
  CAPTURE(condition);
  std::set<double> results;
  for (const int rate : {10, 50, 120}) {
    Begin("var N = 0\n[A]\n" + condition + " -> Stay do N += 1");
    for (int tick = 0; tick < 300 * rate; ++tick) {
      if (tick % (rate / 2) == 0) graph.Buffer(boss, "Open", 0.2f);
      graph.Update(boss, 1.0f / static_cast<float>(rate));
    }
    results.insert(Wins());
  }
  CHECK(results.size() == 1);
  const double occasions = Has(condition, "Open") ? 600 : 3000;
  CHECK(std::abs(Wins() / occasions - 0.3) < 0.06);
}

TEST_CASE_METHOD(Luck, "A beat or a press that is refused keeps its draw, also through a save") {
  const std::string occasion = GENERATE("every 1s", "Open");
  CAPTURE(occasion);
  bindings.AddState("B").CanEnter([](const Boss& own) { return own.facts.contains("Free"); });
  Begin("var N = 0\n[A]\n" + occasion + " & chance 50% -> B\n[B] instant\n-> A do N += 1");
  for (int round = 0; round < 200; ++round) {
    graph.ForceSetState(boss, "A");
    Tick({}, 55);
    graph.Buffer(boss, "Open", 0.4f);
    Tick({}, 15);
    const auto before = boss.brain;
    REQUIRE(graph.ImportText(boss, graph.ExportText(boss)).Report().empty());
    REQUIRE(boss.brain == before);
    Tick({"Free"});
  }
  CHECK(std::abs(Wins() - 100) < 25);
}

TEST_CASE_METHOD(Luck, "An event that gets a second turn is not drawn again") {
  Begin(R"(var N = 0
[AnyState]
Hit & chance 50% -> Stay do N += 1
[A]
X -> A
)");
  for (int hit = 0; hit < 1000; ++hit) {
    graph.Send(boss, "Hit");
    Tick({"X"});
  }
  CHECK(std::abs(Wins() - 500) < 60);
}

TEST_CASE_METHOD(Luck, "In an instant state, a chance is drawn once in each visit") {
  Begin("var N = 0\n[A] instant\nchance 25% -> B do N += 1\n[B]");
  for (int visit = 0; visit < 400; ++visit) {
    graph.ForceSetState(boss, "A");
    Tick({}, 10);
  }
  CHECK(std::abs(Wins() - 100) < 30);
}

TEST_CASE_METHOD(Luck, "A chance with no occasion is refused, and the error says what to add") {
  const std::string advice = "error: this chance would be drawn on every tick";
  CheckFaults({
      {"[A]\nchance 25% -> A", "2:1: " + advice},
      {"[A]\nX & chance 25% -> A", "2:5: " + advice},
      {"[A]\nHit or chance 25% -> A", "2:8: " + advice},
      {"[A]\n(Hit or X) & chance 25% -> A", "2:14: " + advice},
      {"[A]\n!Hit & chance 25% -> A", "2:8: " + advice},
      {"[A]\nevery tick & chance 25% -> A", "2:14: " + advice},
      {"[A]\nafter 1s & chance 25% -> A", "2:12: " + advice},
      {"[A]\nchance 25% for 1s & Hit -> A", "2:1: error: 'for' asks the terms before it"},
      {"[A]\nHti & chance 25% -> A", "2:1: error: the game binds no trigger or event named 'Hti'"},
      {"[A]\nHit & chance 0.25 -> A", "2:19: error: a chance is in percent"},
      {"[A]\nHit & chance(25%) -> A", "2:13: error: a chance is in percent"},
      {"[A]\nHit & 25% chance -> A", "2:9: error: 'chance' comes first"},
      {"[A]\nHit & chance 250% -> A", "2:14: error: a chance is from 0% to 100%"},
  });
}

TEST_CASE_METHOD(Luck, "A rule below a chance can fire, and gets no warning") {
  CHECK(Load("[A]\nHit & chance 50% -> B\nHit & chance 50% -> A\n[B]").Report().empty());
}
