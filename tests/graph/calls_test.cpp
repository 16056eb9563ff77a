// The verbs, hooks that make requests, the observer, and the forms of binding.

#include <stance/fsm/state.hpp>
#include <stdexcept>

#include "support/agent.hpp"

using namespace test;
using stance::ChangeResult;

TEST_CASE_METHOD(Scene, "The verbs ask the guards, by name or by id") {
  Begin("[A]\n[A.B]\n[C]");
  agent.facts = {"?+C"};
  const stance::StateId c = graph.FindState("cState");
  CHECK(graph.CheckSetState(agent, c) == ChangeResult::EnterRefused);
  CHECK(graph.TrySetState(agent, "A"));
  CHECK(graph.TryResetState(agent, std::string{"B"}));
  agent.facts = {"?-A"};
  CHECK(graph.CheckSetState(agent, "C") == ChangeResult::ExitRefused);
  CHECK(graph.CanSetState(agent, "A.B"));
  CHECK(graph.ForceSetState(agent, c));
  CHECK(graph.CurrentState(agent) == c);
  CHECK(graph.TrySetState(agent, "Default"));
  CHECK(graph.IsIn(agent, "A"));
  CHECK(graph.Stop(agent));
  CHECK(agent.log.Take() == "-B +B -B -A +C -C +A +B -B -A");
  CHECK(agent.brain == stance::GraphInstance{});
  CHECK(Tick().empty());
  CHECK_FALSE(graph.Send(agent, "Hit"));
}

TEST_CASE_METHOD(Scene,
                 "A misspelt name is misuse, but a state that the file leaves out is just absent") {
  Begin("[A]\n[A.C]\n[Idle]\n[Idle.C]");
  CHECK_FALSE(graph.IsIn(agent, "Dead"));
  CHECK_FALSE(graph.TrySetState(agent, "Dead"));
  CHECK_FALSE(static_cast<bool>(graph.FindState("Idel")));
  CHECK_FALSE(static_cast<bool>(graph.FindEvent("X")));
  CHECK_FALSE(graph.ForceSetState(agent, "Dead"));
  CHECK(misuse.Said("No state is named 'Dead'"));
  CHECK_FALSE(graph.Start(agent, "Idel"));
  CHECK(misuse.Said("Did you mean 'Idle'?"));
  CHECK_FALSE(graph.IsIn(agent, "C"));
  CHECK(misuse.Said("several states"));
  CHECK_FALSE(graph.TrySetState(agent, stance::StateId{}));
  CHECK(misuse.Said("StateId is empty"));
  CHECK_FALSE(graph.Send(agent, "Hti"));
  CHECK(misuse.Said("Did you mean 'Hit'?"));
  CHECK_FALSE(graph.Buffer(agent, stance::EventId{}, 1));
  CHECK(misuse.Said("EventId is empty"));
  CHECK_FALSE(Graph{}.Start(agent));
  CHECK(misuse.Said("Graph is empty"));
  CHECK(agent.log.Take().empty());
}

TEST_CASE_METHOD(Scene, "In a hook, Try is busy, and the last force ends the tick") {
  Begin("[A]\nX > B\n[B]\n[C]\n[D]");
  const std::string hook = GENERATE("~A", "X", "?-A", "?+B", "-A", "+B");
  agent.hooks[hook] = [&](Context& context) {
    CHECK(graph.CheckSetState(agent, "C") == ChangeResult::Busy);
    CHECK_FALSE(graph.TrySetState(agent, "A"));
    graph.Stop(agent);
    graph.ForceSetState(agent, "C");
    context.ForceSetState("D");
    graph.Update(agent, kDt);
    graph.Update(std::span{&agent, 1}, kDt);
    CHECK_FALSE(graph.Start(agent));
    CHECK_FALSE(graph.Adopt(agent, graph));
    CHECK_FALSE(static_cast<bool>(graph.Import(agent, {})));
    CHECK(misuse.TakeAll().size() == 5);
  };
  Tick({"X"});
  CHECK(agent.log.Take() == (hook == "~A" || hook == "X" ? "-A +D" : "-A +B -B +D"));
}

TEST_CASE_METHOD(Scene, "Stop wins over its own exits, and an endless chain is cut") {
  Begin("[A]");
  agent.hooks["-A"] = [](Context& context) { context.ForceSetState("A"); };
  graph.ForceSetState(agent, "A");
  CHECK(misuse.Said("in a loop"));
  CHECK(std::ranges::count(agent.log.Take(), '+') == stance::kMaxChainedChanges);
  graph.Stop(agent);
  CHECK(agent.log.Take() == "-A");
}

TEST_CASE_METHOD(Scene, "A copy made in a hook is not busy") {
  Begin("[A]\n[B]");
  Agent clone;
  agent.hooks["~A"] = [&](Context&) { clone.brain = agent.brain; };
  Tick();
  CHECK(graph.TrySetState(clone, "B"));
}

TEST_CASE_METHOD(Scene, "The context tells the change, and the time in the hook's own state") {
  Begin("[A]\nY > D\n[A.B]\nX > C\n[A.C]\n[D]");
  std::vector<float> times;
  agent.hooks["-C"] = agent.hooks["-A"] = agent.hooks["+D"] = [&](Context& context) {
    CHECK(std::string{context.PreviousName()} + '>' + std::string{context.NextName()} == "A.C>D");
    CHECK(context.NextState() == graph.FindState("D"));
    CHECK(context.PreviousState() == graph.FindState("C"));
    times.push_back(context.TimeInState());
  };
  Tick({"X"}, 30);
  Tick({"Y"});
  CHECK(times == std::vector{0.5f, 31.0f / 60, 0.0f});
}

TEST_CASE_METHOD(Scene,
                 "After a throw, the agent is in the states that it has entered and not left") {
  Begin("[A]\nHit > C\n[A.B]\n[C]\n[C.D]");
  const auto fail = [](Context&) { throw std::runtime_error{"hook"}; };
  graph.Send(agent, "Hit");
  std::string expected;
  SECTION("a stay, which loses no event") { agent.hooks["~A"] = fail, expected = "-B -A +C +D"; }
  SECTION("a parent's exit") { agent.hooks["-A"] = fail, expected = "-B -A +B"; }
  SECTION("a parent's enter") { agent.hooks["+C"] = fail, expected = "-B -A +C +D"; }
  CHECK_THROWS(Tick());
  agent.hooks.clear();
  Tick();
  CHECK(agent.log.Take() == expected);
}

TEST_CASE_METHOD(Scene, "The observer hears changes and refusals, with their rule") {
  Begin("[A]\nX>C # no\nY > D\n[A.B]\n[C]\n[D]");
  Recorder heard;
  graph.SetObserver([&](Agent& who, const stance::GraphChangeReport& report) {
    graph.TrySetState(who, "C");  // It doesn't hear this.
    for (const auto part : {report.previousName, report.nextName, report.refusedBy, report.rule}) {
      if (!part.empty()) heard.Add(part);
    }
    heard.Add(std::to_string(report.line) + ToString(report.result) + ';');
  });
  agent.hooks["+D"] = [&](Context&) { graph.TrySetState(agent, "A"); };
  Tick({"X", "?-A"});
  graph.CanSetState(agent, "C");
  graph.TrySetState(agent, "C");
  Tick({"Y"});
  CHECK(heard.Take() ==
        "A.B C A X>C 2ExitRefused; A.B C A 0ExitRefused; A.B D Y > D 3Allowed; D A.B 0Busy;");
  graph.SetObserver(nullptr);
  graph.Stop(agent);
  CHECK(heard.Take().empty());
}

namespace {

struct Soldier;
struct Aim {
  void OnEnterState(Soldier& soldier);
  void OnStayState(Soldier& soldier, float dt, const Context& context);
  bool CanExitState() const { return aimed >= 2; }
  float aimed = 0;
};
struct Rest : stance::State {
  void OnStayState(float dt) override { rested += dt; }
  float rested = 0;
};
struct Soldier {
  bool IsReady() const { return ammo > 0; }
  int ammo = 0;
  Aim aim;
  Rest rest;
  stance::GraphInstance brain;
};
void Aim::OnEnterState(Soldier& soldier) { soldier.ammo = 3; }
void Aim::OnStayState(Soldier& /*soldier*/, float /*dt*/, const Context& context) {
  aimed = context.TimeInState();
}

}  // namespace

TEST_CASE("A state may be a class, and a nested one binds by its full name first") {
  stance::Graph<Soldier> graph;
  {
    stance::Bindings<Soldier> bindings{&Soldier::brain};
    bindings.AddState("Duty");
    bindings.AddState("Aim").OnEnter([](Soldier&) { FAIL("The short name was bound."); });
    bindings.AddState("Duty.AIM", &Soldier::aim);
    bindings.AddState("Rest", [](Soldier& soldier) -> Rest& { return soldier.rest; });
    bindings.AddTrigger("Ready", &Soldier::IsReady);
    bindings.AddTrigger(
        "Ammo", [](const Soldier& soldier, std::uint8_t count) { return soldier.ammo == count; });
    bindings.AddTrigger(
        "Slow", [](auto&, float limit, auto& context) { return context.TimeInState() > limit; });
    bindings.AddTrigger("Generic", [](const auto& soldier, auto& context) {
      return soldier.ammo > 0 && !context.NextState();
    });
    for (const char* number : {"2.5", "256", "-1"}) {
      CHECK(Has(
          stance::ParseGraph(bindings, std::string{"[Rest]\nAmmo("} + number + ")>Rest").Report(),
          "takes a whole number from 0 to 255"));
    }
    graph = *stance::ParseGraph(
        bindings, "[duty]\n[duty.aim]\nReady & Ammo(3) & Slow(0) & Generic > Rest\n[Rest]");
  }
  Soldier soldier;
  graph.Start(soldier);
  graph.Update(soldier, 1);
  CHECK(std::string{graph.CurrentName(soldier)} == "Duty.AIM");
  graph.Update(std::span{&soldier, 1}, 1);
  graph.Update(soldier, 0.5f);
  CHECK(soldier.rest.rested == 0.5f);
}

TEST_CASE("An agent may be a handle") {
  std::vector<stance::GraphInstance> pool(3);
  stance::Bindings<std::size_t> bindings{[&](std::size_t id) -> auto& { return pool[id]; }};
  bindings.AddState("A");
  bindings.AddState("B");
  bindings.AddTrigger("Odd", [](std::size_t id) { return id % 2 == 1; });
  const auto graph = *stance::ParseGraph(bindings, "[A]\nOdd > B\n[B]");
  std::vector<std::size_t> ids{2, 1};
  for (const std::size_t id : ids) graph.Start(id);
  graph.Update(ids, kDt);
  CHECK(graph.IsIn(1, "B"));
  CHECK(graph.IsIn(2, "A"));
  CHECK(graph.TrySetState(std::size_t{2}, "B"));
}

TEST_CASE("Bad and repeated names are not bound") {
  Misuses misuse;
  stance::Bindings<Agent> bindings{&Agent::brain};
  bindings.AddState("Low Health").OnEnter([](Agent&) {});
  CHECK(misuse.Said("no graph file could spell it"));
  bindings.AddState("A.B");
  bindings.AddEvent("Hit");
  CHECK_FALSE(bindings.AddTrigger("Hit", [](Agent&) { return true; }));
  CHECK(misuse.Said("bound already"));
  bindings.AddTrigger("hit", [](Agent&, float) { return true; });
  bindings.AddValue("Hit", &Agent::health);
  CHECK(bindings.ListNames() == "state A.B\nevent Hit\ntrigger hit(number)\nvalue Hit\n");
  CHECK(Has(stance::ParseGraph(bindings, "[A]\nHIT > A").Report(),
            "the game binds both 'Hit' and 'hit'"));
}

TEST_CASE("A hook may force its agent in a crowd of handles") {
  enum class Entity : std::uint8_t {};
  std::array<stance::GraphInstance, 2> pool;
  stance::Bindings<Entity> bindings{
      [&](Entity id) -> auto& { return pool[static_cast<std::size_t>(id)]; }};
  bindings.AddState("A").OnStay([](Entity, Context& context) { context.ForceSetState("B"); });
  bindings.AddState("B");
  const auto graph = *stance::ParseGraph(bindings, "[A]\n[B]");
  std::array ids{Entity{1}, Entity{0}};
  for (const Entity id : ids) graph.Start(id);
  for (int i = 0; i < 3; ++i) graph.Update(std::span{ids}, 20000);
  CHECK(graph.TimeInState(ids[1], "B") == 40000);
}

TEST_CASE_METHOD(Scene, "A context that outlives its hook can't force a change") {
  Begin("[A]\n[B]");
  std::vector<Context> kept;
  agent.hooks["~A"] = [&](Context& context) { kept.push_back(context); };
  Tick();
  CHECK_FALSE(kept.at(0).ForceSetState("B"));
  CHECK(misuse.Said("after its hook"));
  CHECK(graph.FindEvent("hit") == graph.FindEvent("Hit"));
  CHECK(graph.FindEvent("Die") != graph.FindEvent("Hit"));
}

TEST_CASE_METHOD(Scene, "A hook's wait of N ticks ends on tick N") {
  for (int n = 1; n <= 60; ++n) {
    Begin("[A]");
    int early = 0;
    agent.hooks["~A"] = [&](Context& context) {
      early += context.HasElapsed(static_cast<float>(n) * kDt) ? 0 : 1;
    };
    Tick({}, 70);
    REQUIRE(early == n - 1);
  }
}
