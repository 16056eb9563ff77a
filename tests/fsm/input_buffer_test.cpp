#include <memory>
#include <stdexcept>

#include "support/probe.hpp"

using namespace test;
using Fallback = stance::WithDefault<Machine>;

namespace {

struct Buffered : Probes {
  Fallback machine{a};
  stance::InputBuffer<Fallback> buffer{machine};
};

}  // namespace

TEST_CASE_METHOD(Buffered, "A buffer N ticks long makes N + 1 attempts") {
  int attempts = 0;
  b.canEnter = [&] { return ++attempts < 0; };
  for (const int rate : kTickRates) {
    const float dt = 1.0f / static_cast<float>(rate);
    for (int ticks = 0; ticks < 50; ++ticks) {
      attempts = 0;
      buffer.Buffer(b, static_cast<float>(ticks) * dt);
      while (buffer.IsActive()) buffer.Update(dt);
      REQUIRE(attempts == ticks + 1);
    }
  }
}

TEST_CASE_METHOD(Buffered, "The user's condition holds a press back while its time runs") {
  bool ready = false;
  buffer.SetCondition([&](Probe* target) { return ready && target == &b; });
  buffer.Buffer(b, 1);
  CHECK_FALSE(buffer.Update(0.25f));
  CHECK_FALSE(buffer.TryEnterStateOrForceDefault());
  CHECK(buffer.TimeOut() == 0.75f);
  ready = true;
  CHECK(buffer.Update(0.25f));
  CHECK(log.Take() == "+A -A +A -A +B");
}

TEST_CASE_METHOD(Buffered, "One press enters once, whatever its OnEnterState does") {
  std::string expected = "+A -A +B";
  SECTION("updates") {
    b.onEnter = [&] { buffer.Update(0); };
  }
  SECTION("finishes") {
    b.onEnter = [&] { buffer.TryEnterStateOrForceDefault(); };
    expected += " -B +A";
  }
  buffer.Buffer(b, 1);
  CHECK(buffer.Update(0));
  CHECK_FALSE(buffer.IsActive());
  CHECK(log.Take() == expected);
}

TEST_CASE_METHOD(Buffered, "A press whose OnEnterState throws is used up") {
  b.onEnter = [] { throw std::runtime_error{"hook"}; };
  buffer.Buffer(b, 1);
  CHECK_THROWS(buffer.Update(0));
  CHECK_FALSE(buffer.IsActive());
}

TEST_CASE_METHOD(Buffered, "A buffer is saved and restored") {
  buffer.Buffer(b, 0.5f);
  const auto saved = buffer.Save();
  buffer.Update(0);
  CHECK(buffer.Restore(saved));
  CHECK(buffer.State() == &b);
  CHECK(buffer.TimeOut() == 0.5f);
}

TEST_CASE_METHOD(Buffered, "Misuse of a buffer changes nothing") {
  stance::InputBuffer<Fallback> loose;
  CHECK_FALSE(loose.Buffer(b, 1));
  CHECK(misuse.Said("SetStateMachine"));
  CHECK_FALSE(loose.Update(1));

  buffer.Buffer(b, 1);
  CHECK_FALSE(buffer.Buffer(nullptr, 1));
  CHECK(misuse.Said("null"));
  CHECK_FALSE(buffer.Update(-1));
  CHECK(misuse.Said("negative"));
  c.canEnter = [&] { return buffer.Update(5); };
  machine.TrySetState(c);
  CHECK(misuse.Said("guard"));
  CHECK(buffer.TimeOut() == 1);
  buffer.SetStateMachine(machine);
  CHECK_FALSE(buffer.IsActive());
}

TEST_CASE("A buffer drives any IStateMachine") {
  struct Gear {
    using Target = int;
    bool CanSetState(int gear) const { return gear == current + 1; }
    stance::ChangeResult CheckSetState(int) { return stance::ChangeResult::Allowed; }
    bool TrySetState(int gear) { return TryResetState(gear); }
    bool TryResetState(int gear) { return CanSetState(gear) && (current = gear) != 0; }
    void ForceSetState(int gear) { current = gear; }
    int CurrentState() const { return current; }
    int current = 0;
  } gear;
  STATIC_REQUIRE(stance::IStateMachine<Gear>);
  stance::InputBuffer<Gear> buffer{gear};
  buffer.Buffer(2, 1);
  CHECK_FALSE(buffer.Update(0));
  gear.ForceSetState(1);
  CHECK(buffer.Update(0));
}

TEST_CASE_METHOD(Buffered, "A condition that clears the buffer ends the attempt") {
  buffer.SetCondition([&](Probe*) {
    buffer.Clear();
    return true;
  });
  buffer.Buffer(b, 1);
  CHECK_FALSE(buffer.Update(0));
  CHECK_FALSE(buffer.IsActive());
  CHECK(log.Take() == "+A");
}

TEST_CASE_METHOD(Buffered, "A condition may destroy the buffer") {
  auto owned = std::make_unique<stance::InputBuffer<Fallback>>(machine);
  owned->SetCondition([&](Probe*) {
    owned.reset();
    return true;
  });
  owned->Buffer(b, 1);
  SECTION("Update") { CHECK_FALSE(owned->Update(0)); }
  SECTION("TryEnterStateOrForceDefault") { CHECK_FALSE(owned->TryEnterStateOrForceDefault()); }
  CHECK(owned == nullptr);
  CHECK(log.Take() == "+A");
}

TEST_CASE("With the machine updated first, a move has the same frames however it was entered") {
  constexpr float kDt = 1.0f / 60;
  stance::DelegateState idle;
  stance::DelegateState roll;
  stance::DelegateState jab;
  stance::WithDefault<stance::StateMachine<stance::State>> machine{idle};
  stance::PriorityInputBuffer presses{machine};
  int frame = 0;
  int entered = -1;
  roll.canExit = [&] { return machine.HasElapsed(10 * kDt); };
  roll.onStay = [&](float) {
    if (machine.HasElapsed(10 * kDt)) presses.TryEnterStateOrForceDefault();
  };
  jab.onEnter = [&] { entered = frame; };
  if (GENERATE(false, true)) machine.ForceSetState(roll);
  presses.Buffer(jab, 1);
  while (entered < 0 || !machine.HasElapsed(6 * kDt)) {
    ++frame;
    machine.Update(kDt);
    presses.Update(kDt);
  }
  CHECK(frame - entered == 6);
}
