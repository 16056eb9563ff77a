// One agent and a crowd each have short cuts around the plain walk through the rules. Every test
// here runs both ways.

#include <limits>
#include <stdexcept>

#include "support/agent.hpp"

using namespace test;

namespace {

struct BothWays : Scene {
  void Step(int ticks = 1) {
    for (int i = 0; i < ticks; ++i) {
      inCrowd ? graph.Update(std::span{&agent, 1}, 1) : graph.Update(agent, 1);
    }
  }

  /// Makes each of those hooks and triggers log the time that its context shows.
  void LogTimes(std::initializer_list<std::string> words) {
    for (const std::string& word : words) {
      agent.hooks[word] = [this, word](Context& context) {
        agent.log.Add(word + '=' + std::to_string(static_cast<int>(context.TimeInState())));
      };
    }
  }

  bool inCrowd = GENERATE(false, true);
};

}  // namespace

TEST_CASE_METHOD(BothWays, "Each stay hook and trigger reads the clock of its own state") {
  Begin(R"(
[A]
X > D
[A.B]
Y > D
[A.B.C]
!Below(0) & Z > D
[AnyState]
X > D
[D]
)");
  Step(4);
  graph.ForceSetState(agent, "B");
  Step(2);
  graph.ForceSetState(agent, "C");
  agent.log.Take();

  LogTimes({"~A", "~B", "~C", "X", "Y", "Z"});
  Step();
  CHECK(agent.log.Take() == "~A=7 ~B=3 ~C=1 X=7 Y=3 Z=1 X=1");
}

TEST_CASE_METHOD(BothWays, "The innermost stay hook may be a parent's, and reads that clock") {
  stance::Bindings<Agent> bindings{&Agent::brain};
  bindings.AddState("A").OnStay([](Agent& own, Context& context) { own.Hear("~A", context); });
  bindings.AddState("B");
  graph = *stance::ParseGraph(bindings, "[A]\n[A.B]");
  graph.Start(agent);
  Step(4);
  graph.ForceSetState(agent, "B");
  LogTimes({"~A"});
  Step();
  CHECK(agent.log.Take() == "~A=5");
}

TEST_CASE_METHOD(BothWays, "An event that a hook buffers replaces the one that was waiting") {
  Begin(R"(
[A]
Die > B
[B]
)");
  graph.Buffer(agent, "Press", 9);
  agent.hooks["~A"] = [&](Context&) { graph.Buffer(agent, "Hit", 5); };
  Step();
  CHECK(graph.Export(agent).bufferedEvent == "Hit");
  CHECK(graph.Export(agent).bufferedTimeOut == 5);
}

TEST_CASE_METHOD(BothWays, "A parent that a throw left with no child gets its first") {
  Begin(R"(
[A]
[B]
[B.C]
)");
  agent.hooks["+B"] = [](Context&) { throw std::runtime_error{"hook"}; };
  CHECK_THROWS(graph.ForceSetState(agent, "B"));
  CHECK(Name() == "B");
  agent.log.Take();
  agent.verbose = true;
  Step();
  CHECK(agent.log.Take() == "+C ~B ~C");
}

TEST_CASE_METHOD(BothWays,
                 "No rule of the old state fires once a hook has overwritten the instance") {
  Begin(R"(
[A]
X > C
[B]
[C]
)",
        "B");
  const stance::GraphInstance inB = agent.brain;
  graph.ForceSetState(agent, "A");
  agent.log.Take();
  agent.hooks["~A"] = [&](Context&) { agent.brain = inB; };
  agent.facts = {"X"};
  Step();
  CHECK(Name() == "B");
  CHECK(agent.log.Take().empty());
}

TEST_CASE_METHOD(BothWays, "A save or a copy made in a hook has the events that are waiting") {
  Begin(R"(
[A]
Die > B
[B]
Hit > C
[C]
)");
  graph.Buffer(agent, "Press", 5);
  graph.Send(agent, "Hit");
  graph.Send(agent, "Die");
  stance::SavedAgent saved;
  Agent copy;
  agent.hooks["+B"] = [&](Context&) {
    saved = graph.Export(agent);
    copy.brain = agent.brain;
  };
  Step();
  CHECK(saved.events == std::vector<std::string>{"Hit"});
  CHECK(saved.bufferedEvent == "Press");
  graph.Update(copy, 1);
  CHECK(graph.CurrentName(copy) == "C");
}

TEST_CASE_METHOD(BothWays, "A wait or a time-out that is too long for the clock never ends") {
  Begin(R"(
[A]
after Windup > B
[B]
)");
  agent.windup = GENERATE(std::numeric_limits<float>::infinity(), 86400.0f);
  graph.Buffer(agent, "Press", agent.windup);
  for (int i = 0; i < 5; ++i) graph.Update(agent, 20000);
  Step();
  CHECK(Name() == "A");
  CHECK(graph.Export(agent).bufferedEvent == "Press");
}
