// The ready-made kinds of state, and the selector.

#include <limits>
#include <memory>

#include "support/probe.hpp"

using namespace test;
using Base = stance::StateMachine<stance::State>;

TEST_CASE("A behaviour is enabled exactly while it is current") {
  struct Forgetful : stance::StateBehaviour {
    void OnEnterState() override { enabledInHooks += IsEnabled(); }
    void OnExitState() override { enabledInHooks += IsEnabled(); }
    int enabledInHooks = 0;
  } behaviour;
  stance::State plain;
  Base machine{behaviour};
  CHECK(behaviour.IsEnabled());
  CHECK_FALSE(Forgetful{behaviour}.IsEnabled());
  const auto saved = machine.Save();
  machine.TrySetState(plain);
  CHECK_FALSE(behaviour.IsEnabled());
  CHECK(behaviour.enabledInHooks == 2);
  machine.Restore(saved);
  CHECK(behaviour.IsEnabled());
  {
    const Base second{behaviour};
    machine.Stop();
    CHECK(behaviour.IsEnabled());
  }
  CHECK_FALSE(behaviour.IsEnabled());
}

TEST_CASE("A current behaviour may be destroyed before its machine") {
  auto behaviour = std::make_unique<stance::StateBehaviour>();
  stance::StateBehaviour other;
  Base machine{*behaviour};
  const Base second{*behaviour};
  behaviour.reset();
  machine.Restore(other);
  CHECK(other.IsEnabled());
}

namespace {

template <class TMachine>
struct Owned : stance::State {
  explicit Owned(TMachine* machine) : owner{machine} {}
  TMachine* OwnerStateMachine() const { return owner; }
  void OnEnterState() override { ++enters; }
  bool CanEnterState() override { return open; }
  TMachine* owner;
  int enters = 0;
  bool open = true;
};

}  // namespace

TEMPLATE_TEST_CASE("An owned state enters its own machine", "", stance::WithDefault<Base>,
                   (stance::KeyedStateMachine<int, stance::State>)) {
  TestType machine;
  Owned state{&machine};
  if constexpr (requires { machine.Add(1, state); }) machine.Add(1, state);
  CHECK_FALSE(stance::IsCurrentState(state));
  CHECK(stance::TryEnterState(state));
  CHECK(stance::TryEnterState(&state));
  CHECK(stance::TryReEnterState(state));
  state.open = false;
  CHECK_FALSE(stance::TryReEnterState(state));
  CHECK(stance::ForceEnterState(state));
  CHECK(stance::IsCurrentState(state));
  CHECK(state.enters == 3);
}

TEST_CASE("An owned state is refused by other machines") {
  Misuses misuse;
  Base own;
  Base other;
  Owned state{&own};
  CHECK_FALSE(other.ForceSetState(state));
  CHECK(misuse.Said("another machine"));
  state.owner = nullptr;
  CHECK_FALSE(stance::TryEnterState(state));
  CHECK(misuse.Said("is null"));
  CHECK(state.enters == 0);
}

TEST_CASE("A selector sorts by priority") {
  struct Ranked : stance::State {
    explicit Ranked(float value) : rank{value} {}
    float Priority() const { return rank; }
    float rank;
  } low{1}, high{9};
  Misuses misuse;
  stance::StateSelector<stance::State> selector;
  const auto order = [&] { return std::vector(selector.begin(), selector.end()); };
  selector.Add(low);
  selector.Add(&high);
  selector.Add(10, low);
  CHECK_FALSE(selector.Add(std::numeric_limits<float>::quiet_NaN(), low));
  CHECK(misuse.Said("NaN"));
  CHECK_FALSE(selector.Add(static_cast<Ranked*>(nullptr)));
  CHECK(misuse.Said("null"));
  CHECK(order() == std::vector<stance::State*>{&low, &high, &low});
  CHECK(selector.Remove(low));
  CHECK_FALSE(selector.Remove(low));
  CHECK(order() == std::vector<stance::State*>{&high});
  selector.Clear();
  CHECK(selector.empty());
}

TEST_CASE("A private override of OnStayState runs, and a state may have no stay hook") {
  class Quiet : public stance::State {
   public:
    int stays = 0;

   private:
    void OnStayState(float /*dt*/) override { ++stays; }
  } quiet;
  stance::StateMachine<Quiet>{quiet}.Update(1);
  CHECK(quiet.stays == 1);

  struct Bare {
    virtual ~Bare() = default;
    bool CanEnterState() { return true; }
    bool CanExitState() { return true; }
    void OnEnterState() {}
    void OnExitState() {}
  } bare;
  stance::StateMachine<Bare> machine{bare};
  machine.Update(1);
  CHECK(machine.TimeInState() == 1);
}

TEST_CASE_METHOD(Probes, "A guard may edit the selector that is being tried") {
  Machine machine;
  stance::StateSelector<Probe> selector;
  const auto fill = [&] {
    selector.Clear();
    selector.Add(3, a);
    selector.Add(2, b);
    selector.Add(1, c);
  };
  std::function<void()> edit;
  std::string expected;
  for (Probe* state : {&a, &b, &c, &d}) {
    state->canEnter = [&, state] {
      log.Add(state->name);
      if (state == &a) edit();
      return false;
    };
  }
  SECTION("removes itself") {
    edit = [&] { selector.Remove(a); }, expected = "A B C";
  }
  SECTION("removes the next") {
    edit = [&] { selector.Remove(b); }, expected = "A C";
  }
  SECTION("adds a fallback") {
    edit = [&] { selector.Add(0, d); }, expected = "A B C D";
  }
  SECTION("adds one before itself") {
    edit = [&] { selector.Add(9, d); }, expected = "A B C";
  }
  SECTION("adds itself again") {
    edit = [&] { selector.Add(3, a); }, expected = "A B C";
  }
  SECTION("clears it") {
    edit = [&] { selector.Clear(); }, expected = "A";
  }
  SECTION("fills it again") { edit = fill, expected = "A B C"; }
  fill();
  CHECK_FALSE(machine.TrySetState(selector));
  CHECK(log.Take() == expected);
}

TEST_CASE_METHOD(Probes, "Guards that add to a selector for ever are cut off") {
  Keyed machine;
  machine.Add(Key::A, a);
  machine.Add(Key::B, b);
  stance::StateSelector<Probe> selector;
  a.canEnter = [&] { return selector.Add(0, b) && false; };
  b.canEnter = [&] { return selector.Add(0, a) && false; };
  selector.Add(0, a);
  CHECK_FALSE(machine.CanSetState(selector));
  CHECK(misuse.Said("cut off"));
}
