#include <stance/inspect.hpp>

#include "support/agent.hpp"
#include "support/log_lines.hpp"
#include "support/probe.hpp"

using namespace test;
using stance::AnyStateMachine;
using stance::ChangeResult;
using Names = std::vector<std::string>;

namespace {

struct Idle : stance::State {};
template <class T>
struct Boxed : stance::State {};
struct Labelled : stance::State {
  const char* Name() const { return "From Name()"; }
};
struct Shut;
struct Ajar;
using Door = stance::SealedState<Shut, Ajar>;
struct Shut : Door {
  Shut() : Door{this} {}
};
struct Ajar : Door {
  Ajar() : Door{this} {}
};
enum Loose { First, Second };

template <class TKey>
std::string NameOfKey(const TKey& key) {
  Idle idle;
  stance::KeyedStateMachine<TKey, stance::State> machine{key, idle};
  return AnyStateMachine{machine}.StateNames().at(0);
}

}  // namespace

TEST_CASE("States and keys have readable names") {
  Idle idles[2];
  Boxed<int> boxed;
  Labelled labelled;
  stance::State bare;
  stance::State unlisted;
  stance::StateMachine<stance::State> machine{unlisted};
  const AnyStateMachine any{machine, idles, &boxed, labelled, stance::Named{"Mine", bare}};
  CHECK(any.StateNames() == Names{"Idle", "Idle 2", "Boxed<int>", "From Name()", "Mine"});
  CHECK(any.CurrentName() == "(unnamed)");
  CHECK(any.TrySetState("Idle 2"));
  CHECK(machine.CurrentState() == &idles[1]);

  Ajar ajar;
  stance::StateMachine<Door> door{ajar};
  CHECK(AnyStateMachine{door}.CurrentName() == "Ajar");

  CHECK(NameOfKey(Key::C) == "C");
  CHECK(NameOfKey(static_cast<Key>(9)) == "9");
  CHECK(NameOfKey(Second) == "Second");
  CHECK(NameOfKey(-7) == "-7");
  CHECK(NameOfKey(std::string{"walk"}) == "walk");
}

TEST_CASE_METHOD(Probes, "A handle and a log show a machine, and say who refused") {
  stance::WithDefault<Keyed> machine{Key::A, a};
  stance::InputBuffer<decltype(machine)> buffer{machine};
  machine.Add(Key::B, b);
  const AnyStateMachine any{machine, buffer};
  stance::ChangeLog changes{3};
  changes.Follow(any);

  CHECK(any.TryResetState("A"));
  a.canExit = No;
  buffer.Buffer(Key::B, 1);
  for (int i = 0; i < 3; ++i) {
    changes.Update(0.25f);
    buffer.Update(0.25f);
    machine.Update(0.25f);
  }
  CHECK(any.DefaultName() == "A");
  CHECK(any.Presses() == std::vector<stance::NamedTime>{{"B", 0.25f}});
  CHECK(any.TimeInState() == 0.75f);
  CHECK(any.Explain("B").refusedBy == "A");
  CHECK(any.CheckSetState("Z") == ChangeResult::Invalid);
  CHECK_FALSE(any.ForceSetState("Z"));
  CHECK(misuse.Said("StateNames()"));
  CHECK(any.ForceSetState("B"));
  CHECK(any.IsIn("B"));
  machine.Stop();
  CHECK(Lines(changes) ==
        Names{"A -> B refused: A can't exit (3 times)", "A -> B (forced)", "B -> (none)"});
  CHECK(changes[0].Time() == 0.25);
  CHECK(Has(ToDot(changes),
            "n1 -> n1 [label=\"1x\"]"));  // It has left the ring, but not the diagram.
  changes.Clear();
  CHECK(ToMermaid(changes) == "flowchart LR\n");
}

TEST_CASE_METHOD(Scene, "Looking at an agent evaluates no trigger and changes nothing") {
  Begin("[A]\nX > C\n[A.B]\n[C]");
  const AnyStateMachine any{graph, agent};
  agent.verbose = true;
  agent.facts = {"?-A"};
  agent.hooks["?-B"] = [](Context& context) { context.Send("Hit"), context.ForceSetState("C"); };
  const stance::GraphInstance before = agent.brain;
  CHECK(any.StateNames() == Names{"A", "A.B", "C"});
  CHECK(any.IsIn("A"));
  CHECK(any.DefaultName() == "A");
  CHECK(any.Explain("C").refusedBy == "A");
  CHECK(any.CanSetState("A.B"));
  CHECK(agent.log.Take() == "?-B ?-A ?-B ?+B");
  CHECK(agent.brain == before);
}

TEST_CASE_METHOD(Scene, "A log hears only its own agent, and outlives the graph") {
  Begin("[A]\nX > B\n[B]");
  stance::ChangeLog log;
  const AnyStateMachine any{graph, agent};
  log.Follow(any);
  Agent other;
  graph.Start(other);
  Tick({"X", "?+B"});
  Tick({"X"});
  CHECK(any.TrySetState("A"));
  graph = {};
  CHECK(any.StateNames().empty());
  CHECK(Lines(log) == Names{"A -> B refused: B can't enter, by line 2: X > B",
                            "A -> B, by line 2: X > B", "B -> A"});
}

TEST_CASE("A log follows a handle by its value") {
  std::vector<stance::GraphInstance> pool(2);
  stance::Bindings<std::size_t> bindings{[&](std::size_t id) -> auto& { return pool[id]; }};
  bindings.AddState("A");
  auto graph = *stance::ParseGraph(bindings, "[A]");
  stance::ChangeLog log;
  log.Follow({graph, std::size_t{1}});
  for (const std::size_t id : {0U, 1U}) graph.Start(id);
  CHECK(Lines(log) == Names{"(none) -> A"});
}

TEST_CASE("A diagram nests states, and keeps names as text") {
  const auto definition = stance::ParseDefinition(
      "[AnyState]\nX > end\n[end]\n!X & Y > Back\nZ > graph\n[end.a_b]\n[end.graph]");
  CHECK(ToMermaid(*definition) == R"(flowchart LR
  subgraph c1 ["end"]
    n1((" "))
    n2("a#95;b")
    n3("graph")
  end
  n4{{"AnyState"}}
  n5{{"Back"}}
  n1 --> n2
  n1 -->|"#40;3#41; Z"| n3
  c1 -->|"#40;2#41; #33;X #38; Y"| n5
  n4 -->|"#40;1#41; X"| c1
)");
  CHECK(Has(ToDot(*definition), "x1 -> n5 [label=\"(2) !X &amp; Y\", ltail=cluster1]"));

  stance::ChangeLog log;
  stance::GraphChangeReport report;
  const std::string longName = std::string(126, 'x') + "é";
  report.previousName = "\"]\\N<b>\n";
  report.nextName = longName;
  report.rule = "Says(direction LR)";
  log.Add(report);
  CHECK(Has(ToMermaid(log), "direction#32;LR"));
  CHECK(log[0].NextName().size() == 126);
  CHECK(Has(ToDot(log), "label=\"\\\"]\\\\N<b>\uFFFD\""));
  CHECK(Has(ToMermaid(log), "(\"#34;#93;#92;N#60;b#62;\uFFFD\")"));
}

TEST_CASE_METHOD(Probes, "A log explains a busy machine and an unknown key") {
  Machine machine;
  Keyed keyed;
  stance::ChangeLog changes;
  const std::vector both{AnyStateMachine{machine}, AnyStateMachine{keyed}};
  changes.Follow(both);
  CHECK(changes.empty());
  a.onExit = [&] { machine.TrySetState(b); };
  machine.Restore(a);
  machine.Stop();
  keyed.TrySetState(Key::A);
  CHECK(Lines(changes) == Names{"#0: A -> B refused: another change is in flight",
                                "#0: A -> (none)", "#1: (none) -> A refused: no such state"});
}

TEST_CASE("A log that follows several agents says which each entry is about") {
  struct Guard {
    stance::GraphInstance brain;
  };
  stance::Bindings<Guard> bindings{&Guard::brain};
  bindings.AllowUnboundStates();
  bindings.AddState("Locked").CanEnter([](Guard&) { return false; });
  const auto graph = *stance::ParseGraph(bindings, "[Idle]\n[Locked]");
  std::vector<Guard> guards(2);
  const std::vector both{AnyStateMachine{graph, guards, 0}, AnyStateMachine{graph, guards, 1}};
  stance::ChangeLog changes;
  changes.Follow(both);
  for (Guard& guard : guards) graph.Start(guard);
  for (const std::size_t i : {1U, 0U, 1U}) graph.TrySetState(guards[i], "Locked");
  CHECK(Lines(changes) == Names{"#0: (none) -> Idle", "#1: (none) -> Idle",
                                "#1: Idle -> Locked refused: Locked can't enter (2 times)",
                                "#0: Idle -> Locked refused: Locked can't enter"});
  CHECK(changes[2].MachineIndex() == 1);
  CHECK(changes.Transitions().size() == 1);
}

TEST_CASE_METHOD(Probes, "A machine's guard knows whether it is only being asked") {
  Machine plain{a};
  Keyed keyed{Key::A, a};
  keyed.Add(Key::B, b);
  b.canEnter = No;
  a.canExit = [&] {
    log.Add(Change::IsOnlyAsking() ? "asking" : "trying");
    return true;
  };
  log.Take();

  plain.CanSetState(b);
  plain.CheckSetState(b);
  plain.CanSetState({&b});
  keyed.CanSetState(Key::B);
  CHECK_FALSE(AnyStateMachine{keyed}.CanSetState("B"));
  CHECK(log.Take() == "asking asking asking asking asking");

  plain.TrySetState(b);
  plain.TryResetState({&b});
  keyed.TrySetState(Key::B);
  AnyStateMachine{keyed}.TrySetState("B");
  CHECK(log.Take() == "trying trying trying trying");
}

TEST_CASE_METHOD(Scene, "A graph's guard knows whether it is only being asked") {
  Begin("[A]\nX > B\n[B]");
  agent.facts = {"?+B"};
  agent.hooks["?+B"] = [&](Context& context) {
    agent.log.Add(context.IsOnlyAsking() ? "asking" : "trying");
  };
  graph.CanSetState(agent, "B");
  graph.CheckSetState(agent, "B");
  CHECK_FALSE(AnyStateMachine{graph, agent}.CanSetState("B"));
  graph.TrySetState(agent, "B");
  Tick({"X", "?+B"});
  CHECK(agent.log.Take() == "asking asking asking trying trying");
}

TEST_CASE("A null name falls back to the next kind of name") {
  struct Unset : stance::State {
    const char* name = nullptr;
  } unset;
  struct NullFunction : stance::State {
    const char* Name() const { return nullptr; }
    const char* name = "Member";
  } function;
  stance::StateMachine<stance::State> machine{unset};
  CHECK(AnyStateMachine{machine, unset, function}.StateNames() == Names{"Unset", "Member"});
  CHECK(NameOfKey<const char*>(nullptr) == "(unnamed)");
}

TEST_CASE_METHOD(Probes, "A handle shows the presses of every buffer, the history and timers") {
  using Times = std::vector<stance::NamedTime>;
  stance::WithDefault<stance::WithHistory<Machine>> machine{a};
  stance::InputBuffer<Machine> idleBuffer{machine};
  stance::PriorityInputBuffer<Machine> presses{machine};
  stance::InputBuffer<Machine> lastBuffer{machine};
  stance::StateTimer coyote;
  stance::StateTimer cooldown;
  const AnyStateMachine any{
      machine, idleBuffer, presses, lastBuffer, stance::Named{"Coyote", coyote}, cooldown};
  machine.Update(2);
  machine.TrySetState(b);
  machine.TrySetState(c);
  presses.Buffer(a, 0.25f);
  presses.Buffer(b, 0.5f, 1);
  lastBuffer.Buffer(d, 1);
  coyote.Update(0.125f);

  CHECK(any.Presses() == Times{{"B", 0.5f}, {"A", 0.25f}, {"D", 1}});
  CHECK(any.History() == Times{{"B", 0}, {"A", 2}});
  CHECK(any.Timers() == Times{{"Coyote", 0.125f}, {"Timer", 0}});
}

namespace {
struct VirtualBase {
  virtual ~VirtualBase() = default;
};
struct PlainBase {
  int id = 0;
};
}  // namespace

TEMPLATE_TEST_CASE("A small base class is not taken for a handle", "", VirtualBase, PlainBase) {
  struct Orc : TestType {
    stance::GraphInstance brain;
  } orc;
  stance::Bindings<TestType> bindings{
      [](TestType& base) -> auto& { return static_cast<Orc&>(base).brain; }};
  bindings.AddState("A");
  auto graph = *stance::ParseGraph(bindings, "[A]");
  const AnyStateMachine any{graph, orc};
  graph.Start(orc);
  CHECK(any.CurrentName() == "A");
  STATIC_REQUIRE_FALSE(std::is_convertible_v<const Orc&, stance::AgentRef<TestType>>);
  STATIC_REQUIRE_FALSE(std::is_convertible_v<const VirtualBase&, stance::AgentRef<VirtualBase>>);
}
