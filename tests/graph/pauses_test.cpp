#include <set>
#include <stance/graph.hpp>
#include <stdexcept>

#include "graph/random_actors.hpp"
#include "support/agent.hpp"
#include "support/boss.hpp"

using namespace test;

namespace {

/// A section whose pair of lines say "+Name" and "-Name".
std::string Paired(const std::string& header, const std::string& rules = "") {
  const std::string name = header.substr(1, header.find(']') - 1);
  return header + "\nonce on enter Say(\"+" + name + "\")\nonce on exit Say(\"-" + name + "\")\n" +
         rules + '\n';
}

struct PausedFight : Fight {
  /// What the event makes the actions say.
  std::string Says(const char* event) {
    boss.log.Take();
    After(event);
    return boss.log.Take();
  }
};

}  // namespace

TEST_CASE_METHOD(PausedFight, "A pause ends when its place is forgotten") {
  const std::string rest = Paired("[Menu]", "Close -> Resume\nHit -> Play do Say(\"does\")") +
                           Paired("[Dead] final") + "[AnyState]\nKilled -> Dead\n";
  Begin(Paired("[Play]", "Open -> push Menu") + Paired("[Play.Run]") + rest);
  CHECK(Says("Open") == "+Menu");

  SECTION("but not by a Resume") { CHECK(Says("Close") == "-Menu"); }
  SECTION("by another way in") {
    CHECK(Says("Hit") == "-Menu -Play.Run -Play does +Play +Play.Run");
  }
  SECTION("by a final state") {
    CHECK(Says("Killed") == "-Menu -Play.Run -Play +Dead");
    CHECK_FALSE(Has(graph.ExportText(boss), "place"));
  }
  SECTION("by a stop") {
    graph.Stop(boss);
    CHECK(boss.log.Take() == "-Menu -Play.Run -Play");
  }
  SECTION("by a start") {
    graph.Start(boss, "Menu");
    CHECK(boss.log.Take() == "-Menu -Play.Run -Play +Menu");
  }
  SECTION("by a reload that drops a state") {
    Reload(Paired("[Play]", "Open -> push Menu") + rest);
    CHECK(boss.log.Take() == "-Play.Run");
    CHECK(Says("Close") == "-Menu");
  }
  SECTION("by a reload that drops the push") {
    Reload(Paired("[Play]", "Open -> Menu") + Paired("[Play.Run]") + rest);
    CHECK(boss.log.Take() == "-Play.Run -Play");
  }
  SECTION("after a save") {
    const std::string save = graph.ExportText(boss);
    boss.brain = {};
    CHECK(graph.ImportText(boss, save).Report().empty());
    CHECK(Says("Killed") == "-Menu -Play.Run -Play +Dead");
  }
}

TEST_CASE_METHOD(PausedFight, "A final state with a Resume rule keeps its places") {
  Begin(Paired("[Play]", "Killed -> push Down") + "[Down] final\nOpen -> Resume");
  CHECK(Says("Killed").empty());
  CHECK(Says("Open").empty());
  CHECK(Name() == "Play");
}

TEST_CASE_METHOD(PausedFight, "A region's pauses end when it is left") {
  Begin("[Alive] parallel\nClose -> Away\nOpen -> push Away\n" + Paired("[Alive.Arms]") +
        Paired("[Alive.Arms.Aim]", "Hit -> push Flinch") +
        "[Alive.Arms.Flinch]\n[Alive.Legs.Walk]\n[Away]\nKilled -> Dead\n[Dead] final");
  CHECK(Says("Hit").empty());
  SECTION("for good") { CHECK(Says("Close") == "-Alive.Arms.Aim -Alive.Arms"); }
  SECTION("by a push whose own place is forgotten") {
    CHECK(Says("Open").empty());
    CHECK(Says("Killed") == "-Alive.Arms.Aim -Alive.Arms");
  }
}

TEST_CASE_METHOD(PausedFight, "A Resume enters anew a parent that has been left for good") {
  Begin(Paired("[Fight]", "Open -> Flee") + Paired("[Fight.Swing]", "Hit -> push Reel") +
        "[Fight.Reel]\n[Flee]\nClose -> Resume");
  CHECK(Says("Hit").empty());
  CHECK(Says("Open") == "-Fight");
  const std::string save = graph.ExportText(boss);
  CHECK(Has(save, "with Fight 1 fired of once on exit\n"));
  CHECK(graph.ImportText(boss, save).Report().empty());
  CHECK(Says("Close") == "+Fight");
}

TEST_CASE_METHOD(PausedFight, "A throw from the end of a pause doesn't stop the agent") {
  Begin("[Play]\nonce on exit Run\nOpen -> push Menu\n[Menu]\nKilled -> Dead\n[Dead] final");
  After("Open");
  boss.onRun = [](stance::HookContext&) { throw std::runtime_error{"action"}; };
  SECTION("which goes on to its target") {
    CHECK_THROWS(After("Killed"));
    CHECK(Tick() == "Dead");
  }
  SECTION("unless it was being stopped") {
    CHECK_THROWS(graph.Stop(boss));
    CHECK(boss.brain == decltype(boss.brain){});
  }
}

namespace {

struct Borrower {
  Mind mind;
  stance::SizedGraphInstance<8192> brain{};
};

/// Every state takes a token of its own number, and gives it back. Half the rules push.
RandomGraph RandomGraphOfPairs(Dice& dice) {
  RandomGraph random{dice};
  if (dice.OneIn(2)) random.UseRegions(dice, dice.OneIn(4));
  random.UseEveryConstruct(dice);
  for (RandomGraph::Section& section : random.sections) {
    for (RandomGraph::Rule& rule : section.rules) rule.pushes = dice.OneIn(2);
    if (section.owner == kNone) continue;
    section.pausesActions = true;
    section.actions = {{Call::Enter, 100 + section.owner}, {Call::Exit, 200 + section.owner}};
  }
  return random;
}

}  // namespace

TEST_CASE("In random graphs, once on enter and once on exit alternate, and are level after Stop") {
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Dice dice{seed};
    std::set<int> taken;
    int faults = 0;
    const auto build = [&](const RandomGraph& random) {
      const auto hook = [](Borrower& agent, Call call, int state, Context& context) {
        // S0 and S1 are in every graph.
        return agent.mind.Hook(
            call, state, 2, [&](int event) { context.Send(EventName(event)); },
            [&](int target) { context.ForceSetState(StateName(target)); });
      };
      return Build<Borrower>(random, hook, [&](int action) {
        if (action >= 200) faults += taken.erase(action - 200) == 0;
        if (action / 100 == 1) faults += !taken.insert(action - 100).second;
      });
    };
    RandomGraph random = RandomGraphOfPairs(dice);
    CAPTURE(seed, random.Text());
    auto graph = build(random);
    Borrower agent{Mind{{seed}}};
    graph.Start(agent);
    for (int tick = 0; tick < 90; ++tick) {
      if (dice.OneIn(2)) graph.Send(agent, EventName(dice.Roll(kEvents)));
      if (dice.OneIn(10)) graph.ForceSetState(agent, StateName(dice.Roll(random.count)));
      if (dice.OneIn(20)) graph.TryResetState(agent, "Resume");
      if (dice.OneIn(60)) graph.Start(agent, StateName(dice.Roll(random.count)));
      if (dice.OneIn(10)) faults += !graph.ImportText(agent, graph.ExportText(agent));
      if (tick == 60) {
        random = RandomGraphOfPairs(dice);
        graph.Adopt(agent, std::exchange(graph, build(random)));
      }
      graph.Update(agent, InSeconds(RollTickLength(dice)));
      CAPTURE(tick);
      REQUIRE(faults == 0);
    }
    graph.Stop(agent);
    REQUIRE(faults == 0);
    REQUIRE(taken.empty());
  }
}

TEST_CASE_METHOD(Scene, "A count carries on after a Resume under a parent that is younger") {
  Begin(R"(
[AnyState]
Hit -> push D
[A]
[A.B]
X for 2s -> C
[A.C]
[A.E]
Y -> Resume
[D]
Z -> E
)");
  Tick({}, 240);
  Tick({"X"}, 60);
  graph.Dispatch(agent, "Hit");
  Tick({"Z"});
  Tick({}, 90);
  CHECK(Tick({"Y"}) == "A.B");
  CHECK(Tick({"X"}, 60) == "A.B");
  CHECK(Tick({"X"}) == "A.C");
}
