// One agent and a crowd each have short cuts around the plain walk through the rules. Every test
// here runs both ways.

#include <limits>
#include <stdexcept>

#include <bit>
#include <stance/graph/detail/crowd/sort_by_state.hpp>

#include "graph/random_graph.hpp"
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

TEST_CASE("Scanning and counting group a batch by state alike, whatever the graph's size") {
  using namespace stance::detail;
  using Groups = std::vector<std::pair<StateIndex, BatchIndex>>;
  Dice dice{1};
  for (std::size_t count = 1; count <= kBatchSize; ++count) {
    const int stateCount = std::array{3, 255, 256, 32000}[count % 4];
    StateIndex states[kBatchSize];
    Groups expected;
    for (std::size_t i = 0; i < count; ++i) {
      states[i] =
          static_cast<StateIndex>(dice.OneIn(20) ? stateCount + 257 : dice.Roll(stateCount + 1));
      if (states[i] != 0 && states[i] <= stateCount)
        expected.emplace_back(states[i], static_cast<BatchIndex>(i));
    }
    std::ranges::sort(expected);
    Groups found;
    const auto visit = [&found](StateIndex state, AgentGroup group) {
      for (const BatchIndex member : group) found.emplace_back(state, member);
    };
    StateSorter sorter{static_cast<std::size_t>(stateCount)};
#ifdef STANCE_DETAIL_SSE2
    sorter.VisitByScanning(states, count, visit);
    REQUIRE(std::exchange(found, {}) == expected);
#endif
    sorter.VisitByCounting(states, count, visit);
    REQUIRE(found == expected);
  }
}

TEST_CASE("A word test agrees with a plain comparison, in its vector form too") {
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
          const unsigned expected = Compare<double>(value, relation, bound) ? 4 : 0;
          WordTests four;
          for (std::size_t lane = 0; lane < 4; ++lane)
            four.Set(lane, lane == 2 && test ? *test : WordTest{});
          faults += test ? four.Run(&word) != expected || four.RunPortably(&word) != expected
                         : expected == 0;
          tests += test.has_value();
        }
      }
    }
  }
  CHECK(faults == 0);
  CHECK(tests > 3000);
}

#ifdef __linux__
TEST_CASE("A crowd's tick fits the 64 KB stack of a job") {
  Scene scene;
  scene.Begin("[AnyState]\n!Y & !Z & X > B\n[A]\n[B] instant\n!Y > C\n[C]");
  std::vector<Agent> crowd(300, scene.agent);
  const char* deepest = nullptr;
  for (Agent& agent : crowd) {
    agent.facts = {"X"};
    agent.hooks["+C"] = [&](Context&) {
      deepest = static_cast<const char*>(__builtin_frame_address(0));
    };
  }
  scene.graph.Update(std::span{crowd}, kDt);
  REQUIRE(deepest != nullptr);
  CHECK(static_cast<const char*>(__builtin_frame_address(0)) - deepest < 32 * 1024);
}
#endif
