#include "graph/random_actors.hpp"
#include "support/test.hpp"

using namespace test;

namespace {

struct Drawn {
  stance::GraphInstance brain;
  std::string log;
  int number = 0;
};

/// A crowd's loops don't know the type of a vector that has this.
template <class T>
struct OwnAllocator : std::allocator<T> {
  template <class TOther>
  struct rebind {  // NOLINT(readability-identifier-naming): the standard names it
    using other = OwnAllocator<TOther>;
  };
};

struct Phases {
  Phases() {
    bindings.AllowUnboundStates();
    bindings.AddEvent("Hit");
    bindings.AddPhase("Unused");
    bindings.AddPhase("Draw");
    for (const std::string name : {"Alive", "Stand", "Ready", "Dead"}) {
      bindings.AddState(name).On("Draw", [this, name](Drawn& agent, stance::HookContext& context) {
        agent.log += name + ' ';
        if (onDraw && name == "Stand") onDraw(agent, context);
      });
    }
    Load();
  }

  void Load() {
    graph = *stance::ParseGraph(bindings, R"(
[Alive] parallel
Hit or after 1s -> Dead
[Alive.Legs.Stand]
[Alive.Gun.Ready]
[Dead]
)");
  }

  template <class TVector = std::vector<Drawn>>
  TVector Crowd(int count) const {
    TVector agents;
    for (int i = 0; i < count; ++i) graph.Start(agents.emplace_back(Drawn{{}, "", i}));
    return agents;
  }

  Misuses misuse;
  stance::Bindings<Drawn> bindings{&Drawn::brain};
  stance::Graph<Drawn> graph;
  std::function<void(Drawn&, stance::HookContext&)> onDraw;
};

}  // namespace

TEST_CASE_METHOD(Phases, "A phase runs each active state's hook, and changes nothing") {
  Drawn agent;
  graph.Run(agent, "Draw", 1);
  CHECK(agent.log.empty());
  graph.Start(agent);
  graph.Update(agent, 0.25f);
  graph.Send(agent, "Hit");
  const auto before = agent.brain;
  onDraw = [](Drawn&, stance::HookContext& context) {
    CHECK(context.DeltaTime() == 5);
    CHECK(context.TimeInState() == 0.25f);
  };
  graph.Run(agent, "Draw", 5);
  graph.Run(std::span{&agent, 1}, graph.FindPhase("draw"), 5);
  graph.Run(agent, "Unused", 5);
  CHECK(agent.log == "Alive Stand Ready Alive Stand Ready ");
  CHECK(agent.brain == before);
}

TEST_CASE_METHOD(Phases, "An unknown phase is misuse, with a suggestion") {
  auto agents = Crowd(1);
  graph.Run(agents, "Drwa", 0);
  CHECK(misuse.Said("No phase is named 'Drwa', so the call was ignored. Did you mean 'Draw'?"));
  CHECK(!graph.FindPhase("Physics"));
  graph.Run(agents[0], graph.FindPhase("Physics"), 0);
  CHECK(misuse.Said("Test what FindPhase returns"));
  graph.Run(agents, "Draw", -1);
  CHECK(misuse.Said("negative"));
  CHECK(agents[0].log.empty());
  bindings.AddState("Dead").On("Physics", [](Drawn&) {});
  CHECK(misuse.Said("Declare it first, with bindings.AddPhase"));
  CHECK(!bindings.AddPhase("Draw"));
  CHECK(misuse.Said("is bound already"));
}

TEST_CASE_METHOD(Phases, "A phase's id suits bindings that declare it elsewhere") {
  const stance::PhaseId draw = graph.FindPhase("Draw");
  bindings = stance::Bindings<Drawn>{&Drawn::brain};
  bindings.AllowUnboundStates();
  bindings.AddEvent("Hit");
  for (const char* phase : {"Draw", "Other"}) {
    bindings.AddPhase(phase);
    bindings.AddState("Alive").On(phase, [phase](Drawn& agent) { agent.log += phase; });
  }
  Load();
  auto agents = Crowd(1);
  graph.Run(agents, draw, 0);
  CHECK(agents[0].log == "Draw");
}

TEST_CASE_METHOD(Phases, "A force from a phase's hook ends that agent's phase") {
  auto agents = Crowd(8);
  onDraw = [&](Drawn& agent, stance::HookContext& context) {
    if (agent.number == 2) context.ForceSetState("Dead");
    if (agent.number == 3) graph.ForceSetState(agents[5], "Dead");
    if (agent.number == 4) context.Send("Hit");
  };
  graph.Run(agents, "Draw", 0);
  CHECK(agents[2].log == "Alive Stand ");
  CHECK(agents[5].log == "Alive ");
  for (const std::size_t i : {0U, 1U, 3U, 4U, 6U, 7U}) CHECK(agents[i].log == "Alive Stand Ready ");
  graph.Update(agents, 0);
  for (const Drawn& agent : agents)
    CHECK(graph.IsIn(agent, "Dead") == (agent.number == 2 || agent.number / 2 == 2));
}

TEST_CASE_METHOD(Phases, "A phase is as safe against spawning as an update") {
  const auto check = [&](auto agents) {
    onDraw = [&](Drawn&, stance::HookContext& context) {
      context.Defer([&] { agents.emplace_back(); });
    };
    graph.Run(agents, "Draw", 0);
    CHECK(agents.size() == 600);

    onDraw = [&](Drawn&, stance::HookContext&) { agents = decltype(agents)(1); };
    graph.Run(agents, "Draw", 0);
    CHECK(misuse.Said("Spawn and erase agents in context.Defer"));
    CHECK(agents[0].log.empty());
  };
  check(Crowd(300));
  check(Crowd<std::vector<Drawn, OwnAllocator<Drawn>>>(300));
}

TEST_CASE_METHOD(Phases, "A phase of a busy agent is misuse") {
  auto agents = Crowd(1);
  onDraw = [&](Drawn& agent, stance::HookContext&) { graph.Run(agent, "Draw", 0); };
  graph.Run(agents, "Draw", 0);
  CHECK(misuse.Said("is being ticked or changed"));
}

TEST_CASE_METHOD(Phases, "A phase may be a job") {
  auto agents = Crowd(4);
  onDraw = [&](Drawn&, stance::HookContext&) { graph.ForceSetState(agents[3], "Dead"); };
  stance::Deferred later;
  graph.Run(std::span{agents}.first(2), "Draw", 0, later);
  CHECK(graph.IsIn(agents[3], "Alive"));
  later.Run();
  CHECK(graph.IsIn(agents[3], "Dead"));
}

TEST_CASE_METHOD(Phases, "A phase takes over an agent of an earlier version") {
  std::string text = "[Stand]";
  bindings.SetFileReader([&text](const std::string&) { return std::optional{text}; });
  stance::GraphFile file{bindings, "a.fsm"};
  std::vector<Drawn> agents(2);
  for (Drawn& agent : agents) file.Current().Start(agent);
  text = "[Alive.Stand]";
  file.Poll();
  REQUIRE(file.Poll() == stance::PollResult::Reloaded);
  file.Current().Run(agents[0], "Draw", 0);
  file.Current().Run(agents, "Draw", 0);
  CHECK(agents[0].log == "Alive Stand Alive Stand ");
  CHECK(agents[1].log == "Alive Stand ");
}

TEST_CASE("A crowd's phase is that of each agent alone") {
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Dice dice{seed};
    RandomGraph random{dice};
    if (seed % 2 == 0) random.UseRegions(dice, false);
    INFO(random.Text());
    const auto graph = BuildPlain<Actor>(random);
    auto crowd = Populate(graph, random.count, 300);
    auto singles = crowd;
    for (int frame = 0; frame < 4; ++frame) {
      graph.Update(crowd, kStep);
      for (Actor& actor : singles) graph.Update(actor, kStep);
      const auto before = crowd[0].mind.trace;
      graph.Run(crowd, "Late", kStep);
      for (Actor& actor : singles) graph.Run(actor, "Late", kStep);
      REQUIRE(crowd[0].mind.trace != before);
      REQUIRE(std::ranges::equal(crowd, singles, Same<Actor>));
    }
  }
}
