// One agent and a crowd each have short cuts around the plain walk through the rules. Every test
// here runs both ways.

#include <limits>
#include <stdexcept>

#include <bit>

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

TEST_CASE_METHOD(BothWays, "An event that a hook buffers has all its time from the next tick on") {
  Begin(R"(
[A]
Die > B
[B]
)");
  graph.Buffer(agent, "Press", 9);
  agent.hooks["~A"] = [&](Context&) { graph.Buffer(agent, "Hit", 5); };
  Step();
  CHECK(Has(graph.ExportText(agent), "buffered Hit 5\nbuffered Press 8\n"));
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

TEST_CASE_METHOD(BothWays, "A copy made in a hook has the events that are waiting") {
  Begin(R"(
[A]
Die > B
[B]
Hit > C
[C]
)");
  graph.Buffer(agent, "Press", 5);
  graph.Send(agent, "Die");
  graph.Send(agent, "Hit");
  Agent copy;
  agent.hooks["+B"] = [&](Context&) { copy.brain = agent.brain; };
  Step();
  CHECK(Has(graph.ExportText(copy), "back A\nevent Hit\nbuffered Press"));
  graph.Update(copy, 1);
  CHECK(graph.CurrentName(copy) == "C");
}

TEST_CASE_METHOD(BothWays, "A wait or a time-out that is too long for the clock never ends") {
  Begin(R"(
[A]
after Windup > B
[B]
)");
  agent.windup = GENERATE(std::numeric_limits<float>::infinity(), 1e30f);
  graph.Buffer(agent, "Press", agent.windup);
  for (int i = 0; i < 5; ++i) graph.Update(agent, 20000);
  Step();
  CHECK(Name() == "A");
  CHECK(Has(graph.ExportText(agent), "buffered Press"));
}

TEST_CASE("A word test agrees with a plain comparison") {
  using namespace stance::detail;
  const std::uint32_t words[] = {0,          1,          2,          25,         26,
                                 0x3DCCCCCC, 0x3DCCCCCD, 0x7F7FFFFF, 0x7F800000, 0x7FC00000,
                                 0x7FFFFFFF, 0x80000000, 0x80000001, 0xBDCCCCCD, 0xBDCCCCCE,
                                 0xFF800000, 0xFFC00000, 0xFFFFFFFE, 0xFFFFFFFF};
  int faults = 0;
  int tests = 0;
  for (const WordType type : {WordType::Signed, WordType::Unsigned, WordType::Float}) {
    for (int number = 0; number < 6; ++number) {
      const auto relation = static_cast<Relation>(number);
      for (const float bound :
           {0.0f, -0.0f, 0.1f, -0.1f, 25.0f, 25.5f, -1.0f, 0x1p31f, -0x1p31f, 0x1p32f, 3e38f}) {
        const std::optional<WordTest> test = MakeWordTest({0, type}, relation, bound);
        for (const std::uint32_t word : words) {
          const double value =
              type == WordType::Float    ? static_cast<double>(std::bit_cast<float>(word))
              : type == WordType::Signed ? static_cast<double>(static_cast<std::int32_t>(word))
                                         : static_cast<double>(word);
          const bool expected = Compare<double>(value, relation, bound);
          faults += (!test || test->HoldsFor(&word)) != expected;
          tests += test.has_value();
        }
      }
    }
  }
  CHECK(faults == 0);
  CHECK(tests > 3000);
}

TEST_CASE("A crowd matches single agents past the limits of its batches and its groups") {
  struct Walker {
    stance::GraphInstance brain;
    std::uint32_t dice = 0;
    int stays = 0;
  };
  stance::Bindings<Walker> bindings{&Walker::brain};
  bindings.AllowUnboundStates();
  bindings.AddAction("Count", [](Walker& self) { ++self.stays; });
  bindings.AddTrigger("Lucky", [](Walker& self) {
    return (self.dice = self.dice * 1664525 + 1013904223) >> 30 == 0;
  });
  // One ring of 700 states, or three regions that can be in 343 sets of them.
  const bool hasRegions = GENERATE(false, true);
  const int length = hasRegions ? 7 : 700;
  std::string text = hasRegions ? "[All] parallel\n" : "";
  for (const std::string& ring : hasRegions ? std::vector<std::string>{"All.A.", "All.B.", "All.C."}
                                            : std::vector<std::string>{""}) {
    if (hasRegions) text.append("[").append(ring, 0, 5).append("]\n");
    for (int i = 0; i < length; ++i) {
      text.append("[")
          .append(ring)
          .append("S")
          .append(std::to_string(i))
          .append("]\non stay Count\nLucky -> ");
      text.append(ring).append("S").append(std::to_string((i + 1) % length)).append("\n");
    }
  }
  const auto graph = stance::ParseGraph(bindings, text);
  REQUIRE(graph);
  std::vector<Walker> crowd(2500);
  for (std::uint32_t i = 0; i < crowd.size(); ++i) {
    crowd[i].dice = i * 2654435761U;
    graph->Start(crowd[i], hasRegions ? "All" : std::string{"S"}.append(std::to_string(i % 700)));
  }
  std::vector<Walker> singles = crowd;
  for (int tick = 0; tick < 20; ++tick) {
    graph->Update(crowd, kDt);
    for (Walker& walker : singles) graph->Update(walker, kDt);
  }
  CHECK(crowd.back().stays == (hasRegions ? 60 : 20));
  CHECK(std::ranges::equal(crowd, singles, [](const Walker& a, const Walker& b) {
    return a.brain == b.brain && a.dice == b.dice && a.stays == b.stays;
  }));
}
