#include <array>
#include <span>
#include <thread>

#include "support/probe.hpp"

using namespace test;
using stance::ChangeResult;

static_assert(stance::IStateMachine<Machine> && stance::IStateMachine<Keyed> &&
              stance::IStateMachine<stance::WithDefault<Keyed>> && !stance::IStateMachine<Probe>);
static_assert(!std::is_move_constructible_v<Machine> && !std::is_move_assignable_v<Keyed>);
static_assert(sizeof(stance::WithDefault<Machine>) <= 48);

namespace {

struct Late;
struct DeclaredEarly {
  stance::WithDefault<stance::StateMachine<Late>> machine;
  stance::InputBuffer<decltype(machine)> buffer{machine};
  stance::KeyedStateMachine<int, Late> keyed;
  stance::StateSelector<Late> selector;
};
struct Late : stance::State {};

}  // namespace

TEST_CASE("Machines and helpers can be declared before their state type") {
  Late late;
  DeclaredEarly owner;
  owner.buffer.Buffer(late, 0);
  CHECK(owner.buffer.Update(0));
}

TEST_CASE_METHOD(Probes, "CheckSetState gives the reason") {
  Machine machine{a};
  CHECK(machine.CheckSetState(b) == ChangeResult::Allowed);
  b.canEnter = No;
  CHECK(machine.CheckSetState(&b) == ChangeResult::EnterRefused);
  a.canExit = No;
  CHECK(machine.CheckSetState(b) == ChangeResult::ExitRefused);
  CHECK(machine.CheckSetState(nullptr) == ChangeResult::Invalid);
  CHECK(misuse.Said("SetAllowNullStates"));
  CHECK(log.Take() == "+A");
}

TEST_CASE_METHOD(Probes, "A list is a braced list, an array or any range") {
  Machine machine{a};
  b.canEnter = No;
  Probe* array[] = {&b, &c};
  CHECK(machine.CanSetState({&b, &d}) == &d);
  CHECK(machine.CanSetState({&b}) == nullptr);
  CHECK(machine.CanSetState(array) == &c);
  CHECK(machine.CanSetState(std::span{array}) == &c);
  CHECK(machine.TrySetState({&b, &a, &c}));
  CHECK(machine.TrySetState({&c, &a}));
  CHECK(machine.TryResetState(std::vector{&b, &c}));
  CHECK(log.Take() == "+A -A +C -C +C");
  CHECK_FALSE(machine.TrySetState({nullptr, &d}));
  CHECK(misuse.Said("null"));
}

TEST_CASE_METHOD(Probes, "The destructor runs no hook, and Stop runs one") {
  {
    const Machine machine{a};
  }
  Machine machine{b};
  b.canExit = No;
  machine.Stop();
  machine.Stop();
  CHECK(log.Take() == "+A +B -B");
  CHECK(machine.CurrentState() == nullptr);
}

TEST_CASE_METHOD(Probes, "Update advances the time, then calls OnStayState") {
  Machine machine{a};
  float seen = 0;
  a.onStay = [&](float) { seen = machine.TimeInState(); };
  for (int i = 0; i < 60; ++i) machine.Update(1.0f / 60);
  CHECK(seen == 1.0f);
  machine.Update(-1);
  CHECK(misuse.Said("negative"));
  CHECK(machine.TimeInState() == 1.0f);
  machine.TryResetState(a);
  CHECK(machine.TimeInState() == 0);
}

TEST_CASE_METHOD(Probes, "The observer hears changes and refused attempts, in order") {
  Machine machine{a};
  Observe(machine);
  c.canEnter = No;
  a.onExit = [&] { machine.TrySetState(d); };
  machine.CanSetState(c);
  machine.TrySetState(a);
  machine.TrySetState({&c, &b});
  machine.Stop();
  CHECK(log.Take() == "+A A>C:EnterRefused -A A>D:Busy A>B:Allowed +B -B B>-:Allowed");
  machine.SetObserver(nullptr);
  machine.ForceSetState(d);
  CHECK(log.Take() == "+D");
}

TEST_CASE_METHOD(Probes, "An observer may replace itself while it runs") {
  Machine machine;
  machine.SetObserver([&, word = std::string(40, 'x')](const auto&) {
    machine.SetObserver(std::function<void(const stance::ChangeReport<Probe>&)>{});
    log.Add(word.substr(39));
  });
  machine.ForceSetState(a);
  machine.ForceSetState(b);
  CHECK(log.Take() == "x +A -A +B");
}

TEST_CASE_METHOD(Probes, "A hook may give the machine its first observer, or remove it") {
  Machine machine{a};
  a.onExit = [&] { Observe(machine); };
  c.onExit = [&] { machine.SetObserver(nullptr); };
  for (Probe* state : {&b, &c, &d}) machine.TrySetState(state);
  CHECK(log.Take() == "+A -A +B -B B>C:Allowed +C -C +D");
}

TEST_CASE_METHOD(Probes, "Restore brings back the state, its time and the default, with no hook") {
  stance::WithDefault<Machine> machine;
  const auto empty = machine.Save();
  machine.SetDefaultState(a);
  machine.Update(0.5f);
  const auto saved = machine.Save();
  machine.SetDefaultState(b);
  machine.ForceSetDefaultState();
  log.Take();
  CHECK(machine.Restore(saved));
  CHECK(machine.CurrentState() == &a);
  CHECK(machine.DefaultState() == &a);
  CHECK(machine.TimeInState() == 0.5f);
  CHECK(machine.Save() == saved);
  machine.Restore(empty);
  CHECK(machine.CurrentState() == nullptr);
  CHECK(log.Take().empty());
  CHECK_FALSE(machine.TrySetDefaultState());
  CHECK(misuse.Said("SetDefaultState first"));
}

TEST_CASE_METHOD(Probes, "A loaded state is entered with no previous state") {
  Machine machine{a};
  b.onEnter = [&] { log.Add(NameOf(Change::PreviousState()) + NameOf(machine.NextState())); };
  machine.Restore(b);
  machine.Update(2);
  CHECK(log.Take() == "+A");
  CHECK(machine.InitializeAfterDeserialize());
  CHECK(log.Take() == "+B -B");
  CHECK(machine.TimeInState() == 2);
}

TEST_CASE_METHOD(Probes, "StateChange follows the innermost change, and is misuse outside one") {
  Machine outer;
  Machine inner;
  a.onEnter = [&] {
    inner.ForceSetState(b);
    CHECK(Change::Machine() == &outer);
    CHECK(Change::NextState() == &a);
  };
  b.onEnter = [&] {
    CHECK(Change::Machine() == &inner);
    CHECK(outer.NextState() == &a);
  };
  outer.ForceSetState(a);
  CHECK(log.Take() == "+A +B");
  CHECK_FALSE(Change::IsActive());
  CHECK(Change::NextState() == nullptr);
  CHECK(misuse.Said("of exactly that TState"));
}

#ifndef __EMSCRIPTEN__
TEST_CASE("Threads each see their own StateChange") {
  using Seen = stance::StateChange<stance::State>;
  std::array<int, 4> right{};
  std::vector<std::thread> threads;
  stance::DelegateState spawner;
  spawner.onEnter = [&] {
    for (int& count : right) {
      threads.emplace_back([&count] {
        stance::DelegateState own;
        stance::StateMachine<stance::State> machine;
        own.onEnter = [&] {
          std::this_thread::yield();
          count += Seen::NextState() == &own && Seen::Machine() == &machine;
        };
        for (int i = 0; i < 500 && !Seen::IsActive(); ++i) machine.ForceSetState(own);
      });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(Seen::NextState() == &spawner);
  };
  const stance::StateMachine<stance::State> machine{spawner};
  CHECK(right == std::array{500, 500, 500, 500});
}
#endif

TEST_CASE("A state is passed by reference, by pointer or in a wrapper, and may be a machine") {
  using Inner = stance::StateMachine<stance::State>;
  struct Nested : stance::State, Inner {};
  Nested nested;
  stance::State other;
  Inner machine{nested};
  CHECK(machine.CurrentState() == &nested);
  CHECK(machine.TrySetState(std::ref(other)));
  CHECK(machine.CurrentState() == &other);
  CHECK(machine.TrySetState(&nested));
  CHECK(machine.CurrentState() == &nested);
}
