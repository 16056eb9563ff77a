#include <stance/fsm.hpp>
#include <stance/inspect/trace.hpp>

#include "support/agent.hpp"

using namespace test;

namespace {

struct Traced : Scene {
  Traced() {
    bindings.AllowUnboundStates();
    bindings.SetFileReader([](const std::string& path) -> std::optional<std::string> {
      if (path.ends_with("knight.fsm"))
        return "extends \"../base.fsm\"\nrate 60\nRest = 6 frames\n[Dead] final\n";
      return "Rest = 1s\nvar Ammo = 3\n[AnyState]\nDie -> Dead\n[Alive] parallel\n"
             "[Alive.Legs.Stand]\nX -> Run\n[Alive.Legs.Run]\non stay Move(2.5)\n"
             "[Alive.Gun.Ready]\nY -> Fire do Ammo -= 1\n"
             "[Alive.Gun.Fire] cooldown 5s\non enter Say(\"bang\", Ammo)\nafter Rest -> Ready\n";
    });
    bindings.AddAction("Move", [](Agent&, float) {});
    bindings.AddAction("Say", [](Agent&, std::string_view, int) {});
    graph = *stance::LoadGraph(bindings, "game/enemies/knight.fsm");
  }

  void Play(stance::ChangeLog& log) {
    log.Follow(stance::AnyStateMachine{graph, agent});
    graph.Start(agent);
    for (const char* const fact : {"", "X", "Y", "", "Y"}) Pass(log, fact, 15);
    graph.Send(agent, "Die");
    Pass(log, "", 15);
  }

  void Pass(stance::ChangeLog& log, const char* fact, int ticks) {
    for (int i = 0; i < ticks; ++i) log.Update(kDt), Tick({fact});
  }

  void Load(std::string_view text) { graph = *stance::ParseGraph(bindings, text); }

  stance::Bindings<Agent> bindings = MakeBindings();
};

}  // namespace

TEST_CASE_METHOD(Traced,
                 "A trace has the graph, each region's states, the actions, events and variables") {
  stance::ChangeLog log;
  Play(log);
  CHECK(ToTrace(log, graph) == DataFile("frozen_2_1.trace"));
}

TEST_CASE_METHOD(Traced, "A trace knows every region's state when its log has dropped the start") {
  stance::ChangeLog log{4};
  Play(log);
  CHECK_THAT(ToTrace(log, graph),
             Catch::Contains(R"("active": ["Alive.Legs.Run", "Alive.Gun.Ready"], "rule": "after)"));
  CHECK_THAT(ToTrace(log, graph), !Catch::Contains(R"("from": "",)"));
  CHECK_THAT(ToTrace(log, graph), Catch::Contains(R"("startMs": 267,)"));
  CHECK_THAT(ToTrace(log, graph),
             Catch::Contains("\n\"active\": [\"Alive.Legs.Run\", \"Alive.Gun.Ready\"]"));
}

TEST_CASE_METHOD(Traced, "A trace of an agent that was running begins where that was") {
  graph.Start(agent);
  Tick({"Y"});
  stance::ChangeLog log;
  log.Update(2);
  log.Follow({graph, agent});
  graph.SetVariable(agent, "Ammo", 1234567.5);
  const std::string trace = ToTrace(log, graph);
  CHECK_THAT(trace, Catch::Contains(R"("startMs": 2000,)"));
  CHECK_THAT(trace, Catch::Contains(R"("active": ["Alive.Legs.Stand", "Alive.Gun.Fire"])"));
  CHECK_THAT(trace, Catch::Contains(R"("values": [[2000, 2], [2000, 1234567.5]])"));
}

TEST_CASE_METHOD(Traced, "A trace has each action and event once, whichever way it came") {
  bindings.AddAction("Poke", [](Agent&, Context& context) { context.Send("Press"); });
  Load("[A]\non stay Move(1), Move(dt * 0)\nHit do Poke\nPress do Move(3)\nX do Move(4)\n");
  const std::size_t crowd = GENERATE(1U, 40U);
  std::vector<Agent> agents(crowd);
  for (Agent& other : agents) graph.Start(other), other.facts = {"X"};
  stance::ChangeLog log;
  log.Follow({graph, agents, 0});
  const auto tick = [&] {
    log.Update(0.5f);
    crowd == 1 ? graph.Update(agents[0], 0.5f) : graph.Update(agents, 0.5f);
  };
  tick();
  for (Agent& other : agents) graph.Dispatch(other, "Hit");
  tick();
  tick();
  for (Agent& other : agents) graph.Buffer(other, "Hit", 1);
  CHECK_THAT(
      ToTrace(log, graph),
      Catch::Contains(
          R"x("activity": [{"ms": 500, "lastMs": 1500, "count": 3, "after": 0, "name": "Move(1)", "state": "A"},
{"ms": 500, "lastMs": 1500, "count": 3, "after": 0, "name": "Move(0)", "state": "A"},
{"ms": 500, "lastMs": 1500, "count": 3, "after": 0, "name": "Move(4)", "state": "A"},
{"ms": 500, "lastMs": 500, "count": 1, "after": 0, "name": "Hit", "event": "is dispatched"},
{"ms": 500, "lastMs": 500, "count": 1, "after": 0, "name": "Poke", "state": "A"},
{"ms": 500, "lastMs": 500, "count": 1, "after": 0, "name": "Press", "event": "is sent"},
{"ms": 1000, "lastMs": 1000, "count": 1, "after": 0, "name": "Move(3)", "state": "A"},
{"ms": 1500, "lastMs": 1500, "count": 1, "after": 0, "name": "Hit", "event": "is buffered"}])x"));
}

TEST_CASE_METHOD(Traced, "What happens on every tick crowds no change out of a trace") {
  Load("var Steps = 0\n[A]\n-> B\n[B]\non stay Steps += 1, Move(Steps)\n");
  stance::ChangeLog log{2};
  log.Follow({graph, agent});
  graph.Start(agent);
  Pass(log, "", 120);
  const std::string trace = ToTrace(log, graph);
  CHECK_THAT(trace, Catch::Contains(R"("startMs": 0, "activityMs": 1867, "endMs": 2000)"));
  CHECK_THAT(trace, Catch::Contains(R"("from": "A", "to": "B")"));
  CHECK_THAT(trace, Catch::Contains(R"("values": [[1467, 87], [1483, 88],)"));
}

TEST_CASE("A machine of fsm/ has a trace with no file") {
  stance::State idle, run;
  stance::StateMachine<stance::State> machine{idle};
  stance::ChangeLog log;
  log.Follow(stance::AnyStateMachine{machine, stance::Named{"Idle", idle},
                                     stance::Named{"\"Run\"\t\\\xE9", run}});
  log.Update(0.25f);
  machine.TrySetState(run);
  CHECK_THAT(ToTrace(log), Catch::Contains(R"("graph": "",)"));
  CHECK_THAT(
      ToTrace(log),
      Catch::Contains(R"({"ms": 250, "changed": true, "from": "Idle", "to": "\"Run\"\u0009\\)"
                      "\xEF\xBF\xBD"));
}
