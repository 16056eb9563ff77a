// One test for each row of the table of differences in docs/porting.md.

#include <limits>

#include "support/probe.hpp"

using namespace test;
using Fallback = stance::WithDefault<Machine>;

TEST_CASE_METHOD(Probes, "A new keyed machine enters the enum's zero value") {
  Keyed machine;
  machine.Add(Key::A, a);
  CHECK(machine.TrySetState(Key::A));
  CHECK(log.Take() == "+A");
}

TEST_CASE_METHOD(Probes, "Forcing an unknown key changes nothing") {
  Keyed machine{Key::A, a};
  CHECK_FALSE(machine.ForceSetState(Key::B));
  CHECK(misuse.Said("Add(key, state) first"));
  CHECK(machine.CurrentKey() == Key::A);
  CHECK(machine.CurrentState() == &a);
}

template <class TMachine>
constexpr bool kChangesByState =
    requires(TMachine& machine, Probe& state) { machine.ForceSetState(state); };

TEST_CASE_METHOD(Probes, "A keyed machine can't be changed by state alone") {
  STATIC_REQUIRE(kChangesByState<Machine>);
  STATIC_REQUIRE_FALSE(kChangesByState<Keyed>);
  a.onEnter = [] { CHECK(Change::Machine() == nullptr); };
  const Keyed machine{Key::A, a};
  CHECK(log.Take() == "+A");
}

TEST_CASE_METHOD(Probes, "A keyed WithDefault is constructed from a key and its state") {
  const stance::WithDefault<Keyed> machine{Key::B, b};
  CHECK(log.Take() == "+B");
  CHECK(machine.CurrentKey() == Key::B);
  CHECK(machine.DefaultState() == Key::B);
}

TEST_CASE_METHOD(Probes, "A press enters once when a finished state falls back") {
  Fallback machine{a};
  stance::InputBuffer<Fallback> buffer{machine};
  buffer.Buffer(b, 1);
  CHECK(buffer.TryEnterStateOrForceDefault());
  CHECK_FALSE(buffer.Update(0));
  CHECK(log.Take() == "+A -A +B");
}

TEST_CASE_METHOD(Probes, "A request buffered by the state being entered survives") {
  Machine machine{a};
  stance::InputBuffer<Machine> buffer{machine};
  b.onEnter = [&] { buffer.Buffer(c, 0.5f); };
  buffer.Buffer(b, 1);
  CHECK(buffer.Update(0.25f));
  CHECK(buffer.State() == &c);
  CHECK(buffer.TimeOut() == 0.5f);
}

TEST_CASE_METHOD(Probes, "ForceSetState from OnExitState runs after the change in flight") {
  Machine machine{a};
  a.onExit = [&] { machine.ForceSetState(c); };
  CHECK(machine.TrySetState(b));
  CHECK(log.Take() == "+A -A +B -B +C");
}

TEST_CASE_METHOD(Probes, "Among equal priorities, the first added goes first") {
  stance::StateSelector<Probe> selector;
  selector.Add(1, c);
  selector.Add(1, b);
  CHECK(Machine{}.CanSetState(selector) == &c);
}

TEST_CASE_METHOD(Probes, "An idle machine never reports another machine's change") {
  const Machine idle;
  a.onEnter = [&] { log.Add(NameOf(idle.NextState())); };
  const Machine busy{a};
  CHECK(log.Take() == "+A -");
}

TEST_CASE_METHOD(Probes, "A NaN time-out is misuse, and keeps the earlier press") {
  Machine machine;
  stance::InputBuffer<Machine> buffer{machine};
  buffer.Buffer(a, 1);
  CHECK_FALSE(buffer.Buffer(b, std::numeric_limits<float>::quiet_NaN()));
  CHECK(misuse.Said("NaN"));
  CHECK(buffer.State() == &a);
}

TEST_CASE_METHOD(Probes, "ForceSetDefaultState ignores the buffer") {
  Fallback machine{a};
  stance::InputBuffer<Fallback> buffer{machine};
  buffer.Buffer(b, 1);
  machine.ForceSetDefaultState();
  CHECK(log.Take() == "+A -A +A");
  CHECK(buffer.IsActive());
}
