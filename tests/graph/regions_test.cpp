#include <stance/inspect.hpp>
#include <stdexcept>

#include "support/agent.hpp"

using namespace test;

namespace {

/// `Idle` is parallel, with the regions `L`, of A and B, and `R`, of C and D.
struct RegionScene : Scene {
  /// Each is the lines of that section.
  struct Lines {
    std::string any{}, idle{}, a{}, b{}, c{}, d{}, rest{};
  };

  static std::string TextOf(const Lines& lines) {
    return "var V = 0\n[AnyState]\n" + lines.any + "\n[Idle] parallel\n" + lines.idle +
           "\n[Idle.L.A]" + lines.a + "\n[Idle.L.B]" + lines.b + "\n[Idle.R.C]" + lines.c +
           "\n[Idle.R.D]" + lines.d + "\n[E]\n" + lines.rest;
  }
  void Begin(const Lines& lines) { Scene::Begin(TextOf(lines), "Idle"); }

  /// The short names of the innermost states.
  [[nodiscard]] std::string Where() const {
    std::string text;
    for (const std::string_view name : graph.ActiveNames(agent))
      text += name.substr(name.rfind('.') + 1);
    return text;
  }
  std::string Step(std::set<std::string> facts = {}, int ticks = 1) {
    return Tick(std::move(facts), ticks), Where();
  }
  std::string On(const char* event, std::set<std::string> facts = {}) {
    return graph.Send(agent, event), Step(std::move(facts));
  }
};

}  // namespace

TEST_CASE_METHOD(RegionScene, "Regions are entered and stay in order, and are left in reverse") {
  Begin({.idle = "X -> E", .rest = "Y -> R.D"});
  agent.verbose = true;
  CHECK(Step({"X"}) == "E");
  CHECK(agent.log.Take() == "~Idle ~A ~C X ?-C ?-A ?-Idle ?+E -C -A -Idle +E");
  agent.verbose = false;
  CHECK(Step({"Y"}) == "AD");
  CHECK(agent.log.Take() == "-E +Idle +A +D");
  CHECK(graph.CurrentName(agent) == "Idle.L.A");
  CHECK((graph.IsIn(agent, "R.D") && graph.IsIn(agent, "R") && !graph.IsIn(agent, "C")));
  CHECK(graph.TrySetState(agent, "B"));
  CHECK(agent.log.Take() == "-A +B");
  graph.Stop(agent);
  CHECK(graph.ActiveNames(agent).empty());
}

TEST_CASE_METHOD(RegionScene, "Each region changes once in a pass, and 'in' sees how it began") {
  Begin({.a = "\nX -> B", .b = "\nX -> A", .c = "\nin B -> D\nX -> E", .d = "\nin A -> A"});
  CHECK(Step({"X"}) == "BC");  // The rule that would leave the changed region is skipped.
  CHECK(Step({"X"}) == "AD");
}

TEST_CASE_METHOD(RegionScene, "Every region sees each event") {
  Begin({.any = "Hit -> E",
         .a = "\nX -> B\nHit -> Stay",
         .b = "\nHit -> A",
         .c = "\nHit -> D",
         .d = "\nHit -> C"});
  CHECK(On("Hit") == "AD");  // `Stay` hides it from [AnyState] alone.
  CHECK(Step({"X"}) == "BD");
  CHECK(On("Hit") == "AC");

  Begin({.a = "\nX -> B", .b = "\nHit -> A do V += 1", .c = "\nHit -> D", .d = "\nHit -> C"});
  CHECK(On("Hit", {"X"}) == "AD");  // Also one that changed for another reason first.
  CHECK(graph.Variable(agent, "V") == 1);
}

TEST_CASE_METHOD(RegionScene, "Each region keeps its own rate through a long frame") {
  Begin({.a = "\nafter 100ms -> A do V += 1", .c = "\nafter 250ms -> C do V += 100"});
  graph.Update(agent, 1.0f);
  CHECK(graph.Variable(agent, "V") == 410);
}

TEST_CASE_METHOD(RegionScene, "Back, Resume and Default mean the region that their rule is in") {
  Begin({.any = "Die -> push E",
         .a = "\nX -> push B",
         .b = "\nY -> Resume",
         .c = "\nHit -> D",
         .d = "\nPress -> Default",
         .rest = "Hit -> Resume\nPress -> Back"});
  Step({}, 9);
  CHECK(On("Hit", {"X"}) == "BD");
  CHECK(On("Die") == "E");
  CHECK(On("Hit") == "BD");
  CHECK(Step({"Y"}) == "AD");
  CHECK(graph.TimeInState(agent, "A") == 10 * kDt);
  CHECK(On("Die") == "E");
  CHECK(On("Press") == "AD");
  CHECK(graph.TimeInState(agent, "A") == 0);
  CHECK(On("Press") == "AC");
}

TEST_CASE_METHOD(RegionScene, "An uninterruptible state stops only what would leave it") {
  Begin({.any = "X -> E\nY -> D\nZ -> B", .a = " uninterruptible", .d = "\n-> B"});
  CHECK(Step({"X", "Z"}) == "AC");
  CHECK(Step({"X", "Y"}, 2) == "AD");
}

TEST_CASE_METHOD(RegionScene, "A rule of another region doesn't enter an active target") {
  Begin({.a = "\nX -> D\nY -> reset D"});
  CHECK(Step({"X"}, 3) == "AD");
  CHECK(agent.log.Take() == "-C +D");
  Step({"Y"});
  CHECK(agent.log.Take() == "-D +D");
}

TEST_CASE_METHOD(RegionScene, "Each region is matched by itself, in a save and a reload") {
  Begin({.a = "\nX -> B", .c = "\nX -> D"});
  Step({"X"}, 4);
  const std::string saved = graph.ExportText(agent);
  CHECK(Has(saved, "state Idle.L.B 0.0666666667 0.0666666667 0.05\nalso Idle.R.D "));
  agent.log.Take();
  const Graph next =
      Parse("[Idle] parallel\n[Idle.N.E]\n[Idle.N.F]\n[Idle.R.C]\n[Idle.R.D]\n[Idle.L.A]");
  Agent loaded;
  REQUIRE(next.ImportText(loaded, saved));
  REQUIRE(next.Adopt(agent, std::exchange(graph, next)));
  CHECK(agent.log.Take() == "-B +E +A");
  CHECK(Where() == "EDA");
  CHECK(graph.TimeInState(agent, "D") == 0.05f);
  CHECK(graph.ActiveNames(loaded) == graph.ActiveNames(agent));
  CHECK(graph.TimeInState(loaded, "D") == 0.05f);
}

TEST_CASE_METHOD(RegionScene, "The next tick enters the regions that a throw left out") {
  Begin({.idle = "X -> E", .rest = "-> Idle"});
  Step({"X"});
  agent.hooks["+A"] = [](Context&) { throw std::runtime_error{"hook"}; };
  CHECK_THROWS(Step());
  agent.log.Take();
  CHECK(Step() == "AC");
  CHECK(agent.log.Take() == "+C");
}

TEST_CASE_METHOD(Scene, "History enters the last child afresh, through a save too, until a start") {
  Begin("[A] history\nX -> D\n[A.B]\nY -> C\n[A.C]\n[D]\n-> A");
  Tick({"Y"}, 5);
  Tick({"X"});
  const std::string saved = graph.ExportText(agent);
  graph.Start(agent);
  CHECK(Name() == "A.B");
  REQUIRE(graph.ImportText(agent, saved));
  CHECK(Tick() == "A.C");
  CHECK(graph.TimeInState(agent) == 0);
}

TEST_CASE_METHOD(RegionScene, "The tools show every region") {
  Begin({.a = "\nX -> B", .c = "\nX -> E"});
  stance::TickRecorder recorder;
  recorder.Follow({graph, agent});
  Step({"X"});
  CHECK(ToString(recorder.LastTick().rules.at(1)) == "skipped: Idle.L has changed in this pass");
  CHECK(stance::AnyStateMachine{graph, agent}.ActiveNames() ==
        std::vector<std::string>{"Idle.L.B", "Idle.R.C"});
  CHECK(Has(ToMermaid(graph), "style c2 stroke-dasharray"));
  CHECK(Has(ToDot(graph), "label=\"R\"; style=\"rounded,dashed\""));
}

TEST_CASE("A mistake with regions says what to write") {
  std::string many = "[A] parallel\n";
  for (std::size_t i = 0; i < stance::kMaxRegions; ++i) many += "[A.R" + std::to_string(i) + "]\n";
  CHECK(stance::ParseGraph(MakeBindings(), many).Report().empty());
  const auto [text, says] = GENERATE_COPY(table<std::string, std::string>({
      {"[A] parallel",
       ":1:5: error: a parallel state needs regions; add them, as in [A.Legs.Stand]"},
      {"[A] history", "this state has none"},
      {"[A] parallel history\n[A.B]", "put 'history' on each"},
      {"[A] parallel\n[A.L.B] final", "only a top-level state can be final"},
      {"[A] paralel\n[A.B]", "did you mean 'parallel'?"},
      {"[A] parallel\n[A.Legs.B]\n[A.Legs.C]\n[A.Leg.D]",
       "warning: this makes a region 'Leg' of one state"},
      {many + "[A.B]", "the limit of 16"},
  }));
  const auto loaded = stance::ParseGraph(MakeBindings(), text);
  CAPTURE(text, loaded.Report());
  CHECK(loaded.Diagnostics().size() == 1);
  CHECK(Has(loaded.Report(), says));
}
