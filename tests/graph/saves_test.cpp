#include <fstream>
#include <limits>

#include "support/agent.hpp"

using namespace test;
using stance::SavedAgent;

TEST_CASE_METHOD(Scene, "A save made 20 ticks into a 60-tick wait fires 40 ticks after loading") {
  Begin("[A]\nafter 1s > B\n[B]");
  Tick({}, 20);
  const std::string saved = graph.ExportText(agent);
  graph = Parse(GENERATE("[A]\nafter 1s > B\n[B]", "[C]\n[B]\n[A]\nafter 1s > B",
                         "[B]\n[C]\n[C.D]\n[C.A]\nafter 1s > B", "[B]\n[A]\nafter 1s > B\n[A.C]"));
  REQUIRE(graph.ImportText(agent, saved).Report().empty());
  CHECK(Tick({}, 39) != "B");
  CHECK(agent.log.Take().empty());
  CHECK(Tick() == "B");
}

TEST_CASE_METHOD(Scene, "A bad save is refused, by name, and changes nothing") {
  Begin("[A]\nX > Back\n[A.B]\n[C]\n[C.D]");
  const SavedAgent good{1, "A.B", {2, 1}, "A", "C.D", {"Hit"}, "Press", 0.5};
  REQUIRE(static_cast<bool>(graph.Import(agent, good)));
  const stance::GraphInstance before = agent.brain;
  CHECK(graph.ExportText(agent) ==
        "stance agent 2\nstate A.B 2 1\nclock 2\ndefault A\nback C.D\nevent Hit\nbuffered Press "
        "0.5\nend\n");

  using Edit = std::pair<void (*)(SavedAgent&), const char*>;
  const Edit edits[] = {
      {[](SavedAgent& s) { s.state = "A.Gone"; }, "state 'A.Gone'"},
      {[](SavedAgent& s) { s.state = "A.D"; }, "state 'A.D'"},
      {[](SavedAgent& s) { s.state = "A."; }, "state 'A.'"},
      {[](SavedAgent& s) { s.state = ""; }, "no state"},
      {[](SavedAgent& s) { s.defaultState = ""; }, "no default state"},
      {[](SavedAgent& s) { s.defaultState = "A.A.A.A.A.A.A.A.A"; }, "nested too deep"},
      {[](SavedAgent& s) { s.events = {"X"}; }, "event 'X'"},
      {[](SavedAgent& s) { s.bufferedEvent = "Gone"; }, "event 'Gone'"},
      {[](SavedAgent& s) { s.bufferedEvent = ""; }, "no buffered event"},
      {[](SavedAgent& s) { s.bufferedTimeOut = -1; }, "negative"},
      {[](SavedAgent& s) { s.times[0] = 1e9; }, "too long"},
      {[](SavedAgent& s) { s.times[1] = std::numeric_limits<double>::quiet_NaN(); }, "NaN"},
      {[](SavedAgent& s) { s.times[1] = 3; }, "older than its parent"},
      {[](SavedAgent& s) { s.times.pop_back(); }, "1 times for the 2 levels"},
      {[](SavedAgent& s) { s.version = 2; }, "version 2"},
  };
  for (const auto& [edit, expected] : edits) {
    SavedAgent bad = good;
    edit(bad);
    const std::string report = graph.Import(agent, bad).Report();
    CAPTURE(report);
    CHECK(Has(report, expected));
    CHECK(agent.brain == before);
  }
  CHECK(static_cast<bool>(graph.Import(agent, {})));
  CHECK(Name().empty());
}

TEST_CASE_METHOD(Scene, "A save whose Default or Back state is gone opens, and says so") {
  Begin("var Gold = 0\n[A]\n[B]\n[C]\n[C.D]");
  const auto [lines, dropped, target, reached] =
      GENERATE(table<std::string, const char*, const char*, const char*>({
          {"default Gone", "the default state 'Gone'", "Default", "A"},
          {"default C.Gone", "'Default' now leads to 'C'", "Default", "C.D"},
          {"default C\nback Gone", "the 'Back' state 'Gone'", "Back", "C.D"},
      }));
  const auto result = graph.ImportText(
      agent, "stance agent 2\nstate B 1\nclock 1\nvariable Gold 500\n" + lines + "\nend\n");
  CHECK(static_cast<bool>(result));
  CHECK(Has(result.Report(), dropped));
  CHECK(Name() == "B");
  CHECK(graph.Variable(agent, "Gold") == 500);
  graph.ForceSetState(agent, target);
  CHECK(Name() == reached);
}

// The file and these values stand for what games have shipped. Never edit them.
TEST_CASE_METHOD(Scene, "The frozen graph file and the frozen save of version 1 still open") {
  const auto loaded = stance::LoadGraph(MakeBindings(), STANCE_TEST_DATA "frozen_1.fsm");
  REQUIRE(loaded.Report().empty());
  graph = *loaded;
  const SavedAgent frozen{.version = 1,
                          .state = "A.C",
                          .times = {0.75, 0.33333333333333331},
                          .defaultState = "Idle",
                          .backState = "A.B",
                          .events = {"Hit"},
                          .bufferedEvent = "Press",
                          .bufferedTimeOut = 0.5};
  REQUIRE(graph.Import(agent, frozen).Report().empty());
  CHECK(Tick() == "D");
  CHECK(Tick({}, 24) == "A.C");
  CHECK(Tick() == "A.B");
  CHECK(Tick({}, 60) == "A.C");
  agent.health = 20;
  CHECK(Tick({"X"}) == "A.C");
  CHECK(Tick() == "Idle");
  graph.Send(agent, "Die");
  CHECK(Tick() == "Dead");
}
