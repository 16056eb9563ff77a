#include <algorithm>
#include <memory>
#include <stdexcept>

#include "support/probe.hpp"

using namespace test;
using stance::ChangeResult;

TEST_CASE_METHOD(Probes, "Requests from OnEnterState and OnStayState run at once") {
  Machine machine{a};
  a.onStay = [&](float) { log.Add(machine.TrySetState(b) ? "stayed" : "refused"); };
  b.onEnter = [&] { log.Add(machine.TrySetState(c) ? "entered" : "refused"); };
  machine.Update(0);
  CHECK(log.Take() == "+A -A +B -B +C entered stayed");
}

TEST_CASE_METHOD(Probes,
                 "OnExitState and observers find the machine busy, and the last force wins") {
  Machine machine{a};
  int runs = 0;
  const auto request = [&] {
    if (runs++ > 0) return;
    CHECK(machine.CheckSetState(c) == ChangeResult::Busy);
    CHECK_FALSE(machine.TrySetState(machine.CurrentState()));
    CHECK_FALSE(machine.Restore(c));
    CHECK(misuse.Said("after the change"));
    machine.Stop();
    machine.ForceSetState(c);
    machine.ForceSetState(d);
  };
  SECTION("exit") { a.onExit = request; }
  SECTION("observer") {
    machine.SetObserver([&](const auto& report) {
      CHECK(report.result == ChangeResult::Allowed);  // It doesn't hear its own attempts.
      request();
    });
  }
  machine.TrySetState(b);
  CHECK(log.Take() == "+A -A +B -B +D");
}

TEST_CASE_METHOD(Probes, "A waiting force runs after the whole change, unless a later one waits") {
  Machine machine{a};
  a.onExit = [&] { machine.ForceSetState(d); };
  b.onEnter = [&] { machine.TrySetState(c); };
  std::string expected = "+A -A +B -B +C -C +D";
  SECTION("alone") {}
  SECTION("overtaken") {
    b.onExit = [&] { machine.Stop(); };
    expected = "+A -A +B -B +C -C";
  }
  machine.TrySetState(b);
  CHECK(log.Take() == expected);
}

TEST_CASE_METHOD(Probes, "An observer may answer a refusal with a force") {
  Machine machine{a};
  b.canEnter = No;
  machine.SetObserver([&](const auto& report) {
    if (report.result != ChangeResult::Allowed) machine.ForceSetState(c);
  });
  CHECK_FALSE(machine.TrySetState(b));
  CHECK(log.Take() == "+A -A +C");
}

TEST_CASE_METHOD(Probes, "Stop leaves the machine empty, whatever the exit asks for") {
  Machine machine{a};
  a.onExit = [&] { machine.ForceSetState(b); };
  machine.Stop();
  CHECK(log.Take() == "+A -A");
}

TEST_CASE_METHOD(Probes, "Any request from a guard is misuse") {
  Machine machine{a};
  b.canEnter = [&] {
    CHECK_FALSE(machine.CanSetState(c));
    CHECK_FALSE(machine.TrySetState(a));
    CHECK_FALSE(machine.ForceSetState(c));
    CHECK_FALSE(machine.Stop());
    machine.Update(1);
    CHECK(misuse.TakeAll().size() == 5);
    return true;
  };
  CHECK(machine.TrySetState(b));
  CHECK(log.Take() == "+A -A +B");
}

TEST_CASE_METHOD(Probes, "An endless chain is cut at the limit") {
  Machine machine;
  const auto again = [&] { machine.ForceSetState(a); };
  SECTION("from enter") { a.onEnter = again; }
  SECTION("from exit") { a.onExit = again; }
  SECTION("twice from enter") {
    a.onEnter = [&] { again(), again(); };
  }
  machine.Restore(a);
  for (int call = 0; call < 2; ++call) {
    machine.ForceSetState(a);
    const std::string calls = log.Take();
    CHECK(std::ranges::count(calls, '+') == stance::kMaxChainedChanges);
    CHECK(std::ranges::count(calls, '-') == stance::kMaxChainedChanges);
    CHECK(Has(misuse.TakeAll().at(0), "in a loop"));
  }
}

TEST_CASE_METHOD(Probes, "Any hook may destroy the machine and its buffer") {
  struct Owner {
    stance::WithDefault<Keyed> machine;
    stance::InputBuffer<stance::WithDefault<Keyed>> buffer{machine};
  };
  const int call = GENERATE(0, 1, 2);
  auto owner = std::make_unique<Owner>();
  owner->machine.SetDefaultState(Key::A, a);
  owner->machine.Add(Key::B, b);
  owner->machine.Add(Key::C, c);
  owner->buffer.Buffer(Key::B, 1);
  const auto destroy = [&] {
    owner.reset();
    CHECK_FALSE(stance::KeyChange<Key>::NextKey());
    return false;
  };
  std::string expected = "+A";
  SECTION("CanExitState") { a.canExit = destroy; }
  SECTION("CanEnterState") { b.canEnter = destroy; }
  SECTION("OnExitState") { a.onExit = destroy, expected = "+A -A"; }
  SECTION("observer") {
    owner->machine.SetObserver([&](const auto&) { destroy(); });
    expected = "+A -A";
  }
  SECTION("OnEnterState, with a force waiting") {
    a.onExit = [&] { owner->machine.ForceSetState(Key::C); };
    b.onEnter = destroy;
    expected = "+A -A +B";
  }
  if (call == 0) owner->buffer.Update(0);
  if (call == 1) owner->buffer.TryEnterStateOrForceDefault();
  if (call == 2) owner->machine.TrySetState({Key::B, Key::C});
  CHECK(owner == nullptr);
  CHECK(log.Take() == expected);
  CHECK_FALSE(Change::IsActive());
}

TEST_CASE_METHOD(Probes, "The machine stays usable after a hook throws") {
  Machine machine{a};
  const auto fail = []() -> bool { throw std::runtime_error{"hook"}; };
  const Probe* current = &a;
  SECTION("guard") { b.canEnter = fail; }
  SECTION("exit") {
    a.onExit = [&] { machine.ForceSetState(d), fail(); };
  }
  SECTION("enter") { b.onEnter = fail, current = &b; }
  CHECK_THROWS(machine.TrySetState(b));
  CHECK(machine.CurrentState() == current);
  CHECK_FALSE(Change::IsActive());
  a.onExit = nullptr;
  CHECK(machine.TrySetState(c));
  CHECK(machine.CurrentState() == &c);
}
