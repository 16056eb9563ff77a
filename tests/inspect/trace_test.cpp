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
      return "Rest = 1s\n[AnyState]\nZ -> Dead\n[Alive] "
             "parallel\n[Alive.Legs]\n[Alive.Legs.Stand]\nX -> Run\n"
             "[Alive.Legs.Run]\n[Alive.Gun]\n[Alive.Gun.Ready]\nY -> Fire\n"
             "[Alive.Gun.Fire] cooldown 5s\nafter Rest -> Ready\n";
    });
    graph = *stance::LoadGraph(bindings, "game/enemies/knight.fsm");
  }

  void Play(stance::ChangeLog& log) {
    log.Follow(stance::AnyStateMachine{graph, agent});
    graph.Start(agent);
    for (const char* const fact : {"", "X", "Y", "", "Y", "Z"}) {
      for (int i = 0; i < 15; ++i) log.Update(kDt), Tick({fact});
    }
  }

  stance::Bindings<Agent> bindings = MakeBindings();
};

}  // namespace

TEST_CASE_METHOD(Traced,
                 "A trace has the graph with its base, and each region's state after a change") {
  stance::ChangeLog log;
  Play(log);
  CHECK(ToTrace(log, graph) == DataFile("frozen_2.trace"));
}

TEST_CASE_METHOD(Traced, "A trace knows every region's state when its log has dropped the start") {
  stance::ChangeLog log{4};
  Play(log);
  CHECK_THAT(ToTrace(log, graph),
             Catch::Contains(R"("active": ["Alive.Legs.Run", "Alive.Gun.Ready"], "rule": "after)"));
  CHECK_THAT(ToTrace(log, graph), !Catch::Contains(R"("from": "",)"));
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
