#include <cstring>
#include <memory>
#include <stance/fsm.hpp>
#include <vector>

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

namespace {

template <class TMachine>
struct BufferAbove {
  stance::InputBuffer<TMachine> press{machine};
  stance::PriorityInputBuffer<TMachine> unused{&machine};
  TMachine machine;
};

}  // namespace

TEMPLATE_TEST_CASE("A buffer may be declared above its machine", "",
                   stance::StateMachine<stance::State>,
                   stance::WithHistory<stance::WithDefault<stance::StateMachine<stance::State>>>) {
  using Hero = BufferAbove<TestType>;
  const test::Misuses none;
  stance::State jump;
  alignas(Hero) std::byte used[sizeof(Hero)];
  std::memset(used, 0x78, sizeof used);
  Hero* const hero = new (used) Hero;
  CHECK(hero->press.Buffer(jump, 1));
  CHECK(hero->press.Update(0.1f));
  CHECK(hero->machine.CurrentState() == &jump);
  hero->~Hero();
}

TEST_CASE(
    "A buffer that has had no press learns that its machine is destroyed, and no other does") {
  using Numbered = stance::KeyedStateMachine<int, stance::State>;
  const test::Misuses none;
  stance::State jump;
  std::vector<std::unique_ptr<Numbered>> machines(100);
  for (auto& machine : machines) machine = std::make_unique<Numbered>(0, jump);
  // The first machine has more buffers than a key has bits.
  const auto machineOf = [](std::size_t buffer) { return buffer < 300 ? buffer % 100 : 0; };
  std::vector<std::unique_ptr<stance::InputBuffer<Numbered>>> buffers(500);
  for (std::size_t i = 0; i < buffers.size(); ++i)
    buffers[i] = std::make_unique<stance::InputBuffer<Numbered>>(*machines[machineOf(i)]);
  for (std::size_t i = 0; i < buffers.size(); i += 7) buffers[i].reset();
  for (std::size_t i = 0; i < machines.size(); i += 3) machines[i].reset();
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i] != nullptr) CHECK(buffers[i]->Buffer(0, 1) == (machineOf(i) % 3 != 0));
  }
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
