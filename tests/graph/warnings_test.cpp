#include <set>

#include "graph/random_graph.hpp"
#include "support/agent.hpp"

using namespace test;

namespace {

/// X is a trigger and Hit an event. Shy refuses to be entered, and Clingy to be left.
std::string WarningsOf(const std::string& text) {
  stance::Bindings<Agent> bindings{&Agent::brain};
  for (const char* name : {"A", "B", "C", "D"}) bindings.AddState(name);
  bindings.AddState("Shy").CanEnter([](Agent&) { return false; });
  bindings.AddState("Clingy").CanExit([](Agent&) { return false; });
  bindings.AddTrigger("X", [](Agent&) { return true; });
  bindings.AddEvent("Hit");
  const auto loaded = stance::ParseGraph(bindings, text + "\n[B]\n[C]");
  REQUIRE(static_cast<bool>(loaded));
  return loaded.Report();
}

}  // namespace

TEST_CASE("A fallback that a guard lets fire gets no warning") {
  CHECK(Has(WarningsOf("[A]\nX > Back\nX > C"), "never fire"));
  CHECK(WarningsOf("[A]\nX > Back\nX > C\n[Shy]").empty());
  CHECK(WarningsOf("[A]\nX > Default\nX > C\n[Shy]").empty());
  CHECK(WarningsOf("[A]\nX > B\nX > C\n[A.Clingy]").empty());
  CHECK(WarningsOf("[AnyState]\nX > B\nX > C\n[Clingy]").empty());
  CHECK(Has(WarningsOf("[A]\nX > B\nX > C\n[Clingy]"), "never fire"));
}

TEST_CASE("An event may be used up between two rules that need it to be absent") {
  CHECK(WarningsOf("[AnyState]\n!Hit > B\n[A]\nHit > D\n[A.D]\n!Hit > C").empty());
}

TEST_CASE("A comment on the line silences a warning") {
  CHECK(Has(WarningsOf("[A]\nX > B\nX > C # a second roll"), "'# nowarn'"));
  CHECK(Has(WarningsOf("[A]\nX > B # nowarn\nX > C # nowarning"), "never fire"));
  CHECK(WarningsOf("[A]\nX > B\nX > C # nowarn: a second roll").empty());
  CHECK(WarningsOf("[A]\nX > B\nX > C // A second roll, so NoWarn.").empty());
  CHECK_FALSE(stance::ParseDefinition("[A]\n[a]").Report().empty());
  CHECK(stance::ParseDefinition("[A]\n[a] # nowarn").Report().empty());
  CHECK_FALSE(static_cast<bool>(stance::ParseDefinition("[A]\nX > Gone # nowarn")));
}

TEST_CASE("In random graphs, no rule that is said never to fire does") {
  const Misuses misuse;
  std::size_t warnings = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Dice dice{seed};
    RandomGraph random{dice};
    random.VaryBindings(dice);
    std::uint64_t facts = 0;  // A trigger gives one answer throughout a tick.
    stance::Bindings<Agent> bindings{&Agent::brain};
    for (int state = 0; state < random.count; ++state) {
      const auto binder = bindings.AddState(StateName(state));
      const auto guard = [&](Agent&) { return dice.OneIn(2); };
      if (random.BindingOf(state, Call::CanEnter) == Binding::Plain) binder.CanEnter(guard);
      if (random.BindingOf(state, Call::CanExit) == Binding::Plain) binder.CanExit(guard);
    }
    for (int event = 0; event < kEvents; ++event) bindings.AddEvent(EventName(event));
    bindings.AddTrigger("OneIn", [&](Agent&, int bit) { return (facts >> bit & 1) != 0; });
    for (const char* name : {"Sides", "Delay"}) bindings.AddValue(name, [](Agent&) { return 0; });
    auto loaded = stance::ParseGraph(bindings, random.Text());
    std::set<int> deadLines;
    for (const stance::Diagnostic& warning : loaded.Diagnostics()) deadLines.insert(warning.line);
    warnings += deadLines.size();

    int firedLine = 0;
    loaded->SetObserver([&](Agent&, const stance::GraphChangeReport& report) {
      const bool fired = report.result == stance::ChangeResult::Allowed;
      if (fired && deadLines.contains(report.line)) firedLine = report.line;
    });
    Agent agent;
    for (int tick = 0; tick < 200 && !deadLines.empty(); ++tick) {
      if (tick % 4 == 0) loaded->Start(agent, StateName(dice.Roll(random.count)));
      if (dice.OneIn(2)) loaded->Send(agent, EventName(dice.Roll(kEvents)));
      facts = static_cast<std::uint64_t>(dice.Roll(128));
      loaded->Update(agent, 0.1f);
    }
    CAPTURE(seed, random.Text());
    REQUIRE(firedLine == 0);
  }
  CHECK(warnings > 100);
}

TEST_CASE("A list of names says which states have guards") {
  stance::Bindings<Agent> bindings{&Agent::brain};
  bindings.AddState("A").CanEnter([](Agent&) { return true; });
  bindings.AddState("B").CanExit([](Agent&) { return true; });
  CHECK(bindings.ListNames() == "state A\nstate B\nguard enter A\nguard exit B\n");
}
