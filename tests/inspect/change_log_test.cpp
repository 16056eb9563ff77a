#include <memory>
#include <stance/inspect.hpp>
#include <stdexcept>

#include "support/agent.hpp"
#include "support/log_lines.hpp"
#include "support/probe.hpp"

using namespace test;
using stance::AnyStateMachine;
using stance::ChangeLog;

namespace {

/// A keyed machine in A, which also has B and C, with a log that follows it and its buffer.
struct Followed : Probes {
  Followed() {
    machine.Add(Key::B, b);
    machine.Add(Key::C, c);
    changes.Follow(AnyStateMachine{machine, presses});
  }

  stance::WithHistory<Keyed> machine{Key::A, a};
  stance::PriorityInputBuffer<Keyed, 2> presses{machine};
  ChangeLog changes;
};

constexpr const char* kToggle = R"(
[A]
X > B
[B]
X > A
)";

}  // namespace

TEST_CASE_METHOD(Probes, "Follow logs beside the game's observer and other logs") {
  Machine machine{a};
  Observe(machine);
  ChangeLog first;
  ChangeLog second;
  first.Follow(AnyStateMachine{machine});
  second.Follow(AnyStateMachine{machine});
  log.Take();

  machine.TrySetState(b);
  machine.SetObserver(nullptr);
  machine.TrySetState(c);
  CHECK(log.Take() == "-A A>B:Allowed +B -B +C");
  CHECK(Lines(first) == Texts{"A -> B", "B -> C"});
  CHECK(Lines(second) == Lines(first));
}

TEST_CASE_METHOD(Probes, "Follow lasts until the log follows something else, or either is gone") {
  auto first = std::make_unique<Machine>(a);
  auto second = std::make_unique<Machine>(c);
  stance::InputBuffer press{*second};
  auto changes = std::make_unique<ChangeLog>();
  changes->Follow(AnyStateMachine{*first});
  changes->Follow(AnyStateMachine{*second, press});
  changes->Follow(AnyStateMachine{*second, press});
  first->TrySetState(b);
  second->TrySetState(d);
  press.Buffer(c, 1);
  second.reset();
  press.Clear();
  CHECK(Lines(*changes) == Texts{"C -> D"});

  changes->Follow(AnyStateMachine{*first});
  b.onExit = [&] { changes.reset(); };
  CHECK(first->TrySetState(a));
}

TEST_CASE_METHOD(Followed, "A log tells forced, tried, resumed and restored apart") {
  machine.TrySetState(Key::B);
  const auto inB = machine.Save();
  machine.Restore(inB);
  machine.ForceSetState(Key::C);
  machine.TryResumeLastState();
  machine.ForceResumeLastState();
  machine.Restore(inB);
  CHECK(Lines(changes) == Texts{"A -> B", "B -> C (forced)", "C -> B (resumed)",
                                "B -> A (resumed, forced)", "A -> B (restored)"});
  CHECK((!changes[0].IsForced() && changes[1].IsForced() && changes[4].IsRestore()));

  machine.TrySetState(Key::C);
  CHECK(ToString(changes.Transitions().at(0)) == "A -> B");
  CHECK(ToString(changes.Transitions().at(1)) == "B -> C (2 times)");
}

TEST_CASE_METHOD(Followed, "A log names a key that was never added") {
  presses.Buffer(Key::D, 0.1f);
  for (int i = 0; i < 3; ++i) presses.Update(0.1f);
  machine.CanSetState(Key::D);
  CHECK(Lines(changes) ==
        Texts{"A -> D refused: no such state (2 times)", "A -> D: the press expired"});
}

TEST_CASE_METHOD(Followed, "A log says why a press was eaten") {
  SECTION("A guard refused it until it expired") {
    a.canExit = No;
    presses.Buffer(Key::B, 0);
    presses.Update(0.1f);
    CHECK(Lines(changes) == Texts{"A -> B refused: A can't exit", "A -> B: the press expired"});
    CHECK((!changes[0].IsAboutPress() && changes[1].IsAboutPress()));
  }
  SECTION("The condition held it back") {
    presses.SetCondition([](Key) { return false; });
    presses.Buffer(Key::B, 0.1f);
    for (int i = 0; i < 3; ++i) presses.Update(0.1f);
    CHECK(Lines(changes) == Texts{"A -> B: the press waits for its buffer's condition (2 times)",
                                  "A -> B: the press expired"});
  }
  SECTION("Another went first") {
    presses.Buffer(Key::B, 0, 1);
    presses.Buffer(Key::C, 0);
    presses.Update(0.1f);
    CHECK(Lines(changes) == Texts{"A -> B", "B -> C: the press waits, as another went first",
                                  "B -> C: the press expired"});
  }
  SECTION("The buffer was full") {
    presses.Buffer(Key::A, 1, 1);
    presses.Buffer(Key::B, 1, 1);
    presses.Buffer(Key::B, 1, 1);
    presses.Buffer(Key::C, 1, 0);
    presses.Buffer(Key::D, 1, 1);
    CHECK(Lines(changes) == Texts{"A -> C: the press was dropped, as the buffer is full",
                                  "A -> A: the press was replaced by another"});
  }
  SECTION("The state that another press entered cleared it") {
    b.onEnter = [&] { presses.Clear(); };
    presses.Buffer(Key::C, 1);
    presses.Buffer(Key::B, 1);
    presses.Update(0.1f);
    CHECK(Lines(changes) == Texts{"A -> B", "B -> C: the press was cleared"});
  }
  SECTION("A hook threw") {
    a.onExit = [] { throw std::runtime_error{"hook"}; };
    presses.Buffer(Key::B, 1);
    CHECK_THROWS(presses.Update(0.1f));
    CHECK(Lines(changes) == Texts{"A -> B: the press was dropped, as a hook threw"});
  }
}

TEST_CASE_METHOD(Scene, "Follow logs each agent beside the graph's observer") {
  Begin(kToggle);
  Agent other;
  graph.Start(other, "B");
  int heard = 0;
  graph.SetObserver([&](Agent&, const stance::GraphChangeReport&) { ++heard; });
  ChangeLog first;
  ChangeLog second;
  first.Follow({std::as_const(graph), agent});
  second.Follow({graph, other});

  Tick({"X"});
  graph.ForceSetState(other, "A");
  agent.hooks["~B"] = [](Context& context) { context.ForceSetState("A"); };
  Tick();
  CHECK(heard == 3);
  CHECK(Lines(first) == Texts{"A -> B, by line 3: X > B", "B -> A (forced)"});
  CHECK(Lines(second) == Texts{"B -> A (forced)"});
}

TEST_CASE_METHOD(Scene, "Follow survives a reload, and ends with the log") {
  Begin(kToggle);
  auto changes = std::make_unique<ChangeLog>();
  changes->Follow({graph, agent});
  const Graph old = std::exchange(graph, Parse(kToggle));
  graph.Adopt(agent, old);
  Tick({"X"});
  graph = Parse(kToggle);
  Tick({"X"});
  CHECK(Lines(*changes) == Texts{"A -> B, by line 3: X > B", "B -> A, by line 5: X > A"});
  changes.reset();
  CHECK(Tick({"X"}) == "B");
}

TEST_CASE_METHOD(Probes, "A game's own machine can be watched, but not followed") {
  struct Own {
    using Target = Probe*;
    bool CanSetState(Probe* state) { return inner.CanSetState(state); }
    stance::ChangeResult CheckSetState(Probe* state) { return inner.CheckSetState(state); }
    bool TrySetState(Probe* state) { return inner.TrySetState(state); }
    bool TryResetState(Probe* state) { return inner.TryResetState(state); }
    void ForceSetState(Probe* state) { inner.ForceSetState(state); }
    Probe* CurrentState() const { return inner.CurrentState(); }
    float TimeInState() const { return inner.TimeInState(); }
    void SetObserver(const std::function<void(const stance::ChangeReport<Probe>&)>& observer) {
      inner.SetObserver(observer);
    }
    Machine inner;
  } own;
  const AnyStateMachine any{own, a};
  ChangeLog changes;
  changes.Follow(any);
  CHECK(any.TrySetState("A"));
  CHECK(Lines(changes) == Texts{"(none) -> A"});
}
