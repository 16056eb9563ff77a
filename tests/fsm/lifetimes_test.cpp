#include <memory>
#include <stance/fsm.hpp>

#include "support/test.hpp"

TEST_CASE("A buffer whose machine is destroyed is empty, and takes no press") {
  const test::Misuses none;
  stance::State idle;
  stance::State jump;
  auto machine = std::make_unique<stance::WithDefault<stance::StateMachine<stance::State>>>(idle);
  stance::InputBuffer press{*machine};
  stance::PriorityInputBuffer presses{*machine};
  press.Buffer(jump, 1);
  presses.Buffer(jump, 1);
  if (GENERATE(false, true)) {
    presses.SetCondition([&](stance::State*) { return machine.reset(), true; });
    CHECK_FALSE(presses.Update(0));
  }
  machine.reset();
  CHECK_FALSE(press.IsActive());
  CHECK(presses.size() == 0);
  CHECK_FALSE(press.Update(0.1f));
  CHECK_FALSE(press.Buffer(jump, 1));
  CHECK_FALSE(presses.TryEnterStateOrForceDefault());
}

TEST_CASE("An observer may be move-only, and may replace itself while it runs") {
  stance::State idle;
  stance::KeyedStateMachine<int, stance::State> machine{0, idle};
  int heard = 0;
  machine.SetObserver([&, own = std::make_unique<int>(1)](const auto&) {
    machine.SetObserver([&](const auto&) { heard += 10; });
    heard += *own;
  });
  machine.ForceSetState(0);
  machine.ForceSetState(0);
  CHECK(heard == 11);
}

TEST_CASE("Two local state types of one name have a StateChange each") {
  bool isSeen = true;
  std::function<void()> look;
  {
    struct Local : stance::DelegateState {};
    look = [&] { isSeen = stance::StateChange<Local>::IsActive(); };
  }
  {
    struct Local : stance::DelegateState {};
    Local other;
    other.onEnter = look;
    const stance::StateMachine<Local> machine{other};
  }
  CHECK_FALSE(isSeen);
}
