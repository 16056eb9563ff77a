#include <bit>
#include <filesystem>
#include <fstream>
#include <random>

#include "support/agent.hpp"
#include "support/boss.hpp"

using namespace test;
using stance::PollResult;

namespace {

struct Reloading : Scene {
  /// Returns the hooks that ran.
  std::string Reload(std::string_view text) {
    const Graph old = std::exchange(graph, Parse(text));
    agent.log.Take();
    CHECK(graph.Adopt(agent, old));
    return agent.log.Take();
  }
};

}  // namespace

TEST_CASE_METHOD(Reloading, "States that haven't moved keep their timers, events and ids") {
  Begin("[A]\nafter 1s > C\n[A.B]\n[C]");
  const stance::StateId c = graph.FindState("C");
  const stance::EventId hit = graph.FindEvent("Hit");
  Tick({}, 20);
  graph.Buffer(agent, "Press", 5);

  auto bindings = stance::Bindings<Agent>{&Agent::brain};
  for (const char* name : {"A", "B", "C", "D"}) bindings.AddState(name);
  for (const char* name : {"Press", "Hit"}) bindings.AddEvent(name);
  const Graph old = std::exchange(
      graph, *stance::ParseGraph(
                 bindings, "[D]\nHit > Default\n[C]\nPress > D\n[A]\nafter 1s > C\n[A.D]\n[A.B]"));
  CHECK(graph.Adopt(agent, old));
  CHECK(graph.Adopt(agent, old));  // A second time does no harm.
  CHECK(agent.log.Take().empty());
  CHECK(Tick({}, 39) == "A.B");
  Tick();
  CHECK(graph.IsIn(agent, c));
  CHECK(Tick() == "D");
  graph.Send(agent, hit);
  CHECK(Tick() == "A.D");
}

TEST_CASE_METHOD(Reloading, "A reload keeps where Back leads") {
  Begin("[A]\n[B]\n[C]\nX > Back");
  graph.ForceSetState(agent, "B");
  graph.ForceSetState(agent, "C");
  Reload("[D]\n[C]\nX > Back\n[A]\n[B]");
  CHECK(Tick({"X"}) == "B");
}

TEST_CASE_METHOD(Reloading, "A reload keeps waiting events, though their numbers change") {
  Begin("[A]");
  graph.Send(agent, "Hit");
  graph.Buffer(agent, "Die", 5);
  stance::Bindings<Agent> bindings{&Agent::brain};
  bindings.AddState("A");
  for (const char* name : {"Die", "Press", "Hit"}) bindings.AddEvent(name);
  const Graph old = std::exchange(graph, *stance::ParseGraph(bindings, "[A]"));
  CHECK(graph.Adopt(agent, old));
  CHECK(Has(graph.ExportText(agent), "event Hit\nbuffered Die 5\n"));
}

TEST_CASE_METHOD(Reloading, "Moved and removed states exit and enter unasked") {
  Begin("[A]\n[A.B]\n[A.C]\n[D]\n[E]", "E");
  graph.ForceSetState(agent, "C");
  agent.facts = {"?-C", "?-A", "?+B", "?+E"};
  SECTION("moved") { CHECK(Reload("[A]\n[D]\n[D.C]") == "-C -A +D +C"); }
  SECTION("given a child") { CHECK(Reload("[A]\n[A.C]\n[A.C.F]") == "+F"); }
  SECTION("to its parent") { CHECK(Reload("[A]\n[A.B]\n[E]") == "-C +B"); }
  SECTION("to its parent, if the short name is not unique") {
    CHECK(Reload("[A]\n[D]\n[D.C]\n[E]\n[E.C]") == "-C");
  }
  SECTION("to Default") { CHECK(Reload("[D]\n[E]") == "-C -A +E"); }
  SECTION("to the first state") { CHECK(Reload("[F]\n[D]") == "-C -A +F"); }
}

TEST_CASE_METHOD(Reloading, "An exit hook may use the new graph during a reload") {
  Begin("[A]\n[B]");
  agent.hooks["-A"] = [&](Context&) {
    CHECK(Name() == "A");
    graph.Send(agent, "Hit");
    graph.ForceSetState(agent, "B");
  };
  CHECK(Reload("[C]\n[B]\nHit > C") == "-A +C -C +B");
  CHECK(Tick() == "C");
}

TEST_CASE_METHOD(Scene, "An instance of another graph is misuse, and never read out of bounds") {
  Begin("[A]\n[B]\n[C]", "C");
  const Graph other =
      Parse("[AnyState]\nX > Back\nY > Default\n[A]\nHit > B\n[A.B]\nafter 1s > A\n[C]");
  const stance::GraphInstance before = agent.brain;
  other.Update(agent, kDt);
  CHECK(misuse.Said("Adopt"));
  CHECK(agent.brain == before);

  Agent model;
  other.Start(model);
  std::mt19937 random{1};
  for (int i = 0; i < 2000; ++i) {
    auto bytes = std::bit_cast<std::array<std::uint8_t, 256>>(model.brain);
    for (int flips = 0; flips < 6; ++flips) {
      std::uint8_t& byte = bytes[random() % 64];
      byte = static_cast<std::uint8_t>(random());
    }
    agent.brain = std::bit_cast<stance::GraphInstance>(bytes);
    agent.facts = {i % 2 == 0 ? "X" : "Y"};
    (void)other.ExportText(agent);
    other.Update(std::span{&agent, 1}, kDt);
    other.Update(agent, kDt);
    other.TryResetState(agent, "Back");
    graph.Adopt(agent, other);
    graph.Stop(agent);
  }
  CHECK_FALSE(misuse.TakeAll().empty());
}

TEST_CASE("A watched file keeps the old graph through bad saves, and reports each once") {
  const std::string path = "watched.fsm";
  const auto write = [&](const char* text) { std::ofstream{path} << text; };
  std::filesystem::remove(path);
  stance::GraphFile file{MakeBindings(), path};
  const auto settle = [&] {
    CHECK(file.Poll() == PollResult::Unchanged);
    const PollResult result = file.Poll();
    CHECK(file.Poll() == PollResult::Unchanged);
    return result;
  };
  CHECK_FALSE(static_cast<bool>(file));
  CHECK(Has(file.Report(), "no such file"));
  int heard = 0;
  file.Current().SetObserver([&](Agent&, const stance::GraphChangeReport&) { ++heard; });
  write("[A]\n[B]");
  CHECK(settle() == PollResult::Reloaded);
  Agent agent;
  CHECK(file.Current().Adopt(agent, file.Previous()));
  file.Current().Start(agent, "B");

  SECTION("half written, though valid") {
    write("[A]\n");
    CHECK(file.Poll() == PollResult::Unchanged);
    write("[A]\n[B]");
    CHECK(settle() == PollResult::Unchanged);
  }
  SECTION("briefly missing") {
    std::filesystem::remove(path);
    CHECK(file.Poll() == PollResult::Unchanged);
  }
  SECTION("broken") {
    write("[A]\nX > Nowhere");
    CHECK(settle() == PollResult::Failed);
    CHECK(file.Diagnostics().size() == 1);
  }
  CHECK(file.Current().IsIn(agent, "B"));

  write("[A]\n[C]");  // The same size, and maybe the same time stamp.
  CHECK(settle() == PollResult::Reloaded);
  CHECK(file.Report().empty());
  CHECK(file.Current().Adopt(agent, file.Previous()));
  CHECK(agent.log.Take() == "+B -B +A");
  CHECK(heard == 2);
  std::filesystem::remove(path);
}

TEST_CASE_METHOD(Scene, "The advice for an agent whose graph is gone works") {
  Begin("[A]");
  graph = Parse("[A]\n[B]");
  CHECK_FALSE(graph.Start(agent));
  CHECK(misuse.Said("assign {} to the instance, and then Start"));
  agent.brain = {};
  CHECK(graph.Start(agent));
}

TEST_CASE_METHOD(Fight, "A reload that moves an agent drops its state events") {
  Begin("[Attack]\nDone -> Idle\n[Idle]");
  graph.Send(boss, "Done");
  graph.Buffer(boss, "Done", 1);
  Reload("[Stagger]\nDone -> Idle\n[Idle]");
  CHECK(Tick() == "Stagger");
}

TEST_CASE_METHOD(Fight, "The mark covers the whole graph: its memory, rules and constants") {
  const std::string base = "Rest = 1s\n[A]\nX -> B\nafter Rest -> B\n[B]";
  Begin(base);
  const std::string other = GENERATE("Rest = 1s\n[A]\nX for 1s -> B\nafter Rest -> B\n[B]",
                                     "Rest = 1s\n[A]\nX -> B\nafter Rest -> B\n[B] cooldown 1s",
                                     "Rest = 1s\n[A]\nY -> B\nafter Rest -> B\n[B]",
                                     "Rest = 2s\n[A]\nX -> B\nafter Rest -> B\n[B]");
  const auto before = boss.brain;
  Load(other)->Update(boss, 1);
  CHECK(misuse.Said("belongs to another graph"));
  CHECK(boss.brain == before);
  Load("# A comment is no change.\n" + base)->Update(boss, 1);
  CHECK(Name() == "B");
}

TEST_CASE_METHOD(Fight,
                 "The wrong graph's message names both files, and offers Adopt only for one") {
  auto archer = *stance::ParseGraph(bindings, "[Aim]", "archer.fsm");
  archer.Start(boss);
  const auto messageFrom = [&](const char* file) {
    stance::ParseGraph(bindings, "[Punch]", file)->Send(boss, "Hit");
    return misuse.TakeAll().at(0);
  };
  CHECK(
      messageFrom("grunt.fsm") ==
      "The agent's GraphInstance belongs to another graph, from 'archer.fsm'. So this call on the "
      "graph from 'grunt.fsm' was ignored. Make the call on the agent's own graph. To begin afresh "
      "on this one, assign {} to the instance, and then Start the agent.");
  CHECK(Has(messageFrom("archer.fsm"), "newer version of that file, call Adopt"));
  archer = {};
  CHECK(Has(messageFrom("archer.fsm"), "no longer loaded"));
}
