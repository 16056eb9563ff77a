#include <stdexcept>

#include "support/probe.hpp"

using namespace test;

namespace {

using Remembering = stance::WithHistory<Machine, 3>;
using KeyedRemembering = stance::WithHistory<Keyed>;

/// Resumes until the history is empty, and returns the states on the way.
template <class TMachine>
std::string Unwind(TMachine& machine) {
  Recorder states;
  while (machine.ForceResumeLastState()) states.Add(machine.CurrentState()->name);
  return states.Take();
}

}  // namespace

static_assert(stance::IStateMachine<Remembering>);
static_assert(std::has_unique_object_representations_v<KeyedRemembering::Snapshot>);

TEST_CASE_METHOD(Probes, "A history unwinds a level at a time, and keeps the newest states") {
  Remembering machine{a};
  CHECK(machine.LastState() == nullptr);
  CHECK_FALSE(machine.TryResumeLastState());
  for (Probe* state : {&b, &c, &c, &d, &b}) machine.TryResetState(state);
  CHECK(machine.LastState() == &d);
  CHECK(Unwind(machine) == "D C B");
}

TEST_CASE_METHOD(Probes, "A resumed state has its time back when it is entered") {
  Remembering machine{a};
  machine.Update(1.5f);
  a.onEnter = b.onEnter = [&] {
    log.Add(Change::IsResuming() ? "resumed" : "fresh");
    log.Add(machine.TimeInState() == 1.5f ? "at-1.5" : "at-0");
  };
  machine.TrySetState(b);
  machine.Update(7);
  CHECK(machine.TryResumeLastState());
  CHECK(log.Take() == "+A -A +B fresh at-0 -B +A resumed at-1.5");
  CHECK(machine.LastState() == nullptr);
}

TEST_CASE_METHOD(Probes, "A resume that is refused, or whose exit throws, keeps the history") {
  Remembering machine{a};
  machine.TrySetState(b);
  SECTION("exit guard") { b.canExit = No; }
  SECTION("enter guard") { a.canEnter = No; }
  CHECK_FALSE(machine.TryResumeLastState());
  b.onExit = [] { throw std::runtime_error{"hook"}; };
  CHECK_THROWS(machine.ForceResumeLastState());
  b.onExit = nullptr;
  CHECK(Unwind(machine) == "A");
}

TEST_CASE_METHOD(Probes, "A history sees every change, whoever asks for it") {
  a.onEnter = [&] { Change::Machine()->TrySetState(b); };
  Remembering machine{a};
  a.onEnter = nullptr;
  stance::InputBuffer<Machine> buffer{machine};
  buffer.Buffer(c, 0);
  buffer.Update(0);
  machine.SetObserver([](const auto&) {});
  machine.SetObserver(nullptr);
  static_cast<Machine&>(machine).ForceSetState(d);
  CHECK(Unwind(machine) == "C B A");
}

TEST_CASE_METHOD(Probes, "A resume from OnExitState waits, and goes where LastState pointed") {
  Remembering machine{a};
  machine.TrySetState(b);
  machine.TrySetState(c);
  log.Take();
  c.onExit = [&] {
    CHECK_FALSE(machine.TryResumeLastState());
    CHECK(machine.ForceResumeLastState());
  };
  machine.TrySetState(d);
  CHECK(log.Take() == "-C +D -D +B");
  CHECK(Unwind(machine) == "A");
}

TEST_CASE_METHOD(Probes, "ClearHistory and Stop forget everything") {
  Remembering machine{a};
  machine.TrySetState(b);
  SECTION("ClearHistory") { machine.ClearHistory(); }
  SECTION("Stop") { machine.Stop(); }
  SECTION("Stop, in the null state") {
    machine.SetAllowNullStates(true);
    machine.ForceSetState(nullptr);
    CHECK(machine.LastState() == &b);
    machine.Stop();
  }
  CHECK(machine.LastState() == nullptr);
}

TEST_CASE_METHOD(Probes, "A keyed history holds keys, and forgets one that is removed") {
  KeyedRemembering machine{Key::A, a};
  CHECK_FALSE(machine.LastState());
  machine.TrySetState(Key::B, a);
  machine.TrySetState(Key::C, c);
  machine.TrySetState(Key::B);
  machine.TrySetState(Key::D, d);
  CHECK(machine.LastState() == Key::B);
  CHECK(static_cast<Keyed&>(machine).Remove(Key::B));
  CHECK(machine.LastState() == Key::C);
  CHECK(Unwind(machine) == "C A");
  CHECK(machine.CurrentKey() == Key::A);
}

TEMPLATE_TEST_CASE("History and default combine in either order, and roll back together", "",
                   stance::WithDefault<KeyedRemembering>,
                   stance::WithHistory<stance::WithDefault<Keyed>>) {
  Probes p;
  TestType machine{Key::A, p.a};
  machine.Update(2);
  machine.TrySetState(Key::B, p.b);
  const auto saved = machine.Save();

  machine.SetDefaultState(Key::C, p.c);
  machine.ForceSetDefaultState();
  CHECK(machine.LastState() == Key::B);
  CHECK_FALSE(machine.Save() == saved);

  CHECK(machine.Restore(saved));
  CHECK(machine.Save() == saved);
  CHECK(machine.DefaultState() == Key::A);
  CHECK(machine.Restore(Key::C, 1));
  CHECK(Unwind(machine) == "A");
  CHECK(machine.TimeInState() == 2);
}

TEST_CASE_METHOD(Probes, "A snapshot whose history has a removed key changes nothing") {
  KeyedRemembering machine{Key::A, a};
  machine.TrySetState(Key::B, b);
  const auto saved = machine.Save();
  machine.TrySetState(Key::C, c);
  machine.Remove(Key::A);
  const auto before = machine.Save();
  CHECK_FALSE(machine.Restore(saved));
  CHECK(misuse.Said("not in this machine"));
  CHECK(machine.Save() == before);
}
