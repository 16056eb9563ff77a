// What the loader settles about a set of states must never change what a tick does.

#include <bit>
#include <limits>
#include <stance/graph/detail/plan/flatten.hpp>
#include <stance/inspect/tick_recorder.hpp>
#include <unordered_map>

#include "graph/random_actors.hpp"
#include "support/agent.hpp"

using namespace test;

namespace {

template <class TAgent>
stance::detail::Plan& PlanOf(const stance::Graph<TAgent>& graph) {
  return const_cast<stance::detail::Plan&>(
      stance::detail::GraphAccess::UntypedOf(graph).loaded->plan);
}

std::size_t CountSteps(const Graph& graph) {
  std::size_t count = 0;
  for (const auto& block : PlanOf(graph).steps) count += block.size();
  return count;
}

/// The states need no binding.
Graph ParseUnbound(const std::string& text) {
  stance::Bindings<Agent> bindings = MakeBindings();
  bindings.AllowUnboundStates();
  const auto loaded = stance::ParseGraph(bindings, text);
  if (!loaded) FAIL(loaded.Report());
  return *loaded;
}

/// So many states in a ring, under as many rules of [AnyState] that don't hold.
std::string RingUnderManyRules(int count) {
  std::string text = "[AnyState]\n";
  for (int i = 0; i < count; ++i) text += "Below(" + std::to_string(-i) + ") -> S0\n";
  for (int i = 0; i < count; ++i)
    text +=
        "[S" + std::to_string(i) + "]\nX for 50ms -> S" + std::to_string((i + 1) % count) + '\n';
  return text;
}

}  // namespace

TEST_CASE("A set of states with no plan ticks as one with a plan does") {
  using Roomy = ActorWith<stance::SizedGraphInstance<4096>>;
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Dice dice{seed};
    RandomGraph random{dice};
    if (dice.OneIn(2)) random.UseRegions(dice, dice.OneIn(4));
    random.UseEveryConstruct(dice);
    if (dice.OneIn(2)) random.UseExpressions(dice);
    if (random.hasExpressions && seed % 2 == 0) random.UseDiceAndSend(dice);
    random.VaryBindings(dice);
    const auto planned = BuildPlain<Roomy>(random);
    const auto unplanned = BuildPlain<Roomy>(random);
    for (auto& set : PlanOf(unplanned).sets) {
      if (seed % 2 == 0 || dice.OneIn(2)) set.firstStep = &stance::detail::kUnplanned;
    }
    std::vector<Roomy> expected = Populate(planned, random.count, 8);
    std::vector<Roomy> actual = expected;
    for (int tick = 0; tick < 40; ++tick) {
      const float dt = InSeconds(RollTickLength(dice));
      planned.Update(expected, dt);
      unplanned.Update(actual, dt);
    }
    CAPTURE(seed, random.Text());
    REQUIRE(std::ranges::equal(expected, actual, Same<Roomy>));
  }
}

TEST_CASE_METHOD(Scene, "Plans are linear in the file, and the states past them still run") {
  const std::size_t steps = CountSteps(ParseUnbound(RingUnderManyRules(300)));
  graph = ParseUnbound(RingUnderManyRules(600));
  CHECK(CountSteps(graph) < 2 * steps);
  CHECK(PlanOf(graph).sets[1].IsPlanned());
  CHECK_FALSE(PlanOf(graph).sets[599].IsPlanned());
  graph.Start(agent, "S598");
  CHECK(Tick({"X"}, 3) == "S598");
  CHECK(Tick({"X"}) == "S599");
  CHECK(Tick({"X"}, 4) == "S0");
}

TEST_CASE_METHOD(Scene, "Regions that can be in millions of sets load, and run in any of them") {
  std::string text = "[All] parallel\n";
  for (int region = 0; region < 10; ++region) {
    const std::string name = "All.R" + std::to_string(region) + ".S";
    for (int i = 0; i < 5; ++i)
      text +=
          '[' + name + std::to_string(i) + "]\nX -> " + name + std::to_string((i + 1) % 5) + '\n';
  }
  graph = ParseUnbound(text);
  CHECK(CountSteps(graph) < 40'000);
  graph.Start(agent);
  Tick({"X"}, 4);
  CHECK(graph.ActiveNames(agent).back() == "All.R9.S4");
  CHECK(Tick({"X"}) == "All.R0.S0");
}

TEST_CASE_METHOD(Scene, "Any of many rules keeps the character where it is") {
  std::string text = "[A]\n[B]\n[AnyState]\n";
  for (int i = 1; i <= 40; ++i) text += "Below(" + std::to_string(i) + ") -> A\n";
  Begin(text + "X -> B\n");
  agent.health = GENERATE(0.5f, 31.5f, 39.5f);
  CHECK(Tick({"X"}) == "A");
  agent.health = 40;
  CHECK(Tick({"X"}) == "B");
}

TEST_CASE_METHOD(Scene,
                 "An observer hears each refusal by a cooldown, and a later rule still fires") {
  stance::Bindings<Agent> bindings{&Agent::brain};
  bindings.AllowUnboundStates();
  bindings.AddTrigger("X", [](Agent&) { return true; });
  bindings.AddTrigger("Y", [](Agent& own) { return own.facts.contains("Y"); });
  graph = *stance::ParseGraph(bindings, R"(
[A]
X -> B
Y -> C
[B] cooldown 1s
X -> A
[C]
)");
  graph.Start(agent, "B");
  CHECK(Tick({}, 3) == "A");
  int refusals = 0;
  graph.SetObserver([&refusals](Agent&, const stance::GraphChangeReport& report) {
    refusals += report.result == stance::ChangeResult::EnterRefused ? 1 : 0;
  });
  Tick({}, 2);
  CHECK(refusals == 2);
  graph.SetObserver(nullptr);
  CHECK(Tick({"Y"}) == "C");
}

TEST_CASE_METHOD(Scene, "No count is written into an instance that a stay hook has overwritten") {
  Begin(R"(
[A]
!X for 1s -> B
[B]
[B.C]
)",
        "B");
  Tick({}, 5);
  const stance::GraphInstance inB = agent.brain;
  graph.ForceSetState(agent, "A");
  agent.hooks["~A"] = [&](Context&) { agent.brain = inB; };
  Tick();
  CHECK(agent.brain == inB);
}

TEST_CASE_METHOD(Scene, "An event under two negations is used up") {
  Begin(R"(
[A]
!(!X & !Hit) -> B
[B]
Hit -> C
[C]
)");
  graph.Send(agent, "Hit");
  CHECK(Tick() == "B");
}

TEST_CASE_METHOD(Scene, "A recorder asks no trigger of a rule above an event's rule") {
  Begin(R"(
[AnyState]
Hit -> D
[A]
X -> B
Hit -> C
[A.B]
[A.C]
[D]
)");
  stance::TickRecorder recorder;
  if (GENERATE(false, true)) recorder.Follow({graph, agent});
  int asked = 0;
  agent.hooks["X"] = [&asked](Context&) { ++asked; };
  Tick();
  CHECK(asked == 1);
}

TEST_CASE_METHOD(Scene, "IsIn by id agrees with IsIn by name, in this graph and in the next") {
  const std::string text = "[A] parallel\n[A.B.C]\nX -> D\n[A.B.D]\n[A.E.F]\nY -> Idle\n[Idle]\n";
  graph = Parse(text);
  const char* const names[] = {"A", "B", "C", "D", "E", "F", "Idle"};
  std::vector<stance::StateId> ids;
  for (const char* const name : names) ids.push_back(graph.FindState(name));
  const auto listActive = [&] {
    std::string active;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      CHECK(graph.IsIn(agent, ids[i]) == graph.IsIn(agent, names[i]));
      if (graph.IsIn(agent, ids[i])) active += names[i];
    }
    return active;
  };
  CHECK(listActive().empty());
  graph.Start(agent);
  CHECK(listActive() == "ABCEF");
  const Graph old = std::exchange(graph, Parse("[Dead]\n" + text));
  CHECK_FALSE(graph.IsIn(agent, graph.FindState("A")));
  CHECK(misuse.Said("another graph"));
  graph.Adopt(agent, old);
  Tick({"X"});
  CHECK(listActive() == "ABDEF");
  Tick({"Y"});
  CHECK(listActive() == "Idle");
}

TEST_CASE("A variable's test agrees with a plain comparison") {
  using namespace stance::detail;
  constexpr double kMost = std::numeric_limits<double>::max();
  const double values[] = {-kMost, -2.5, -1e-300, 0, 1e-300, 0.1, 2.5, kMost};
  int faults = 0;
  for (int number = 0; number < 12; ++number) {
    const auto relation = static_cast<Relation>(number / 2);
    const bool isInverted = number % 2 != 0;
    for (const double bound : {-kMost, -2.5, -0.0, 0.0, 0.1, 2.5, kMost}) {
      const VariableTest test = MakeVariableTest(0, relation, bound, isInverted);
      for (const double value : values)
        faults += test.HoldsFor(&value) != (Compare(value, relation, bound) != isInverted) ? 1 : 0;
    }
  }
  CHECK(faults == 0);
}

TEST_CASE("A KeyMap holds what a std::unordered_map does") {
  Dice dice{1};
  stance::detail::KeyMap map;
  std::unordered_map<std::uint64_t, std::uint64_t> expected;
  int faults = 0;
  for (std::uint64_t value = 0; value < 5000; ++value) {
    const std::uint64_t key = static_cast<std::uint64_t>(dice.Roll(100)) << dice.Roll(58);
    faults += map.Has(key) != expected.contains(key) ? 1 : 0;
    faults += map.Add(key, value) != expected.emplace(key, value).first->second ? 1 : 0;
  }
  CHECK(faults == 0);
  CHECK(map.size() == expected.size());
}
