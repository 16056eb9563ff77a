// Random calls, with hooks that make requests, throw, or destroy the owner.

#include <array>
#include <memory>
#include <random>
#include <stdexcept>

#include "support/probe.hpp"

namespace {

template <class TMachine>
class Chaos {
 public:
  explicit Chaos(unsigned seed) : random_{seed} {
    for (stance::DelegateState& state : states_) {
      state.canEnter = state.canExit = [this] { return Meddle(), Roll(4) != 0; };
      state.onStay = [this, &state](float) { faults_ += entered_ != &state, Meddle(); };
      state.onEnter = [this, &state] {
        faults_ += std::exchange(entered_, &state) != nullptr;
        Meddle();
      };
      state.onExit = [this, &state] {
        faults_ += entered_ != &state;
        Meddle();
        entered_ = nullptr;
      };
    }
  }

  /// Returns how many promises were broken.
  int Play() {
    for (int step = 0; step < 150; ++step) {
      if (!owner_) Rebuild();
      try {
        Request();
      } catch (const std::runtime_error&) {
        ++throws;
      }
      faults_ +=
          stance::StateChange<stance::State>::IsActive() || stance::KeyChange<unsigned>::IsActive();
      if (!owner_) continue;
      faults_ +=
          owner_->machine.CurrentState() != entered_ || owner_->machine.NextState() != nullptr;
      CheckKey();
    }
    return faults_;
  }

  int throws = 0;
  int rebuilds = 0;

 private:
  static constexpr bool kKeyed = requires { typename TMachine::Key; };
  struct Owner {
    stance::WithDefault<TMachine> machine;
    stance::InputBuffer<stance::WithDefault<TMachine>> buffer{machine};
  };

  unsigned Roll(unsigned sides) { return static_cast<unsigned>(random_() % sides); }

  auto AnyTarget() {
    if constexpr (kKeyed) {
      return Roll(5);  // One is unknown.
    } else {
      return static_cast<stance::State*>(&states_[Roll(4)]);
    }
  }

  void Rebuild() {
    ++rebuilds;
    entered_ = nullptr;
    owner_ = std::make_unique<Owner>();
    if constexpr (kKeyed) {
      for (unsigned key = 0; key < 4; ++key) owner_->machine.Add(key, states_[key]);
    }
    // It doesn't throw: the new state would then be current with no enter.
    if (Roll(2) == 0) owner_->machine.SetObserver([this](const auto&) { Meddle(false); });
  }

  void CheckKey() {
    if constexpr (kKeyed) {
      const auto& key = owner_->machine.CurrentKey();
      faults_ += (key ? &states_[*key] : nullptr) != owner_->machine.CurrentState();
    }
  }

  void Meddle(bool mayThrow = true) {
    faults_ += !owner_;  // No hook runs once the owner is gone.
    if (owner_) CheckKey();
    while (owner_ && Roll(6) == 0) Request();
    if (Roll(80) == 0) owner_.reset();
    if (mayThrow && Roll(40) == 0) throw std::runtime_error{"hook"};
  }

  void Request() {
    auto& [machine, buffer] = *owner_;
    const auto target = AnyTarget();
    // clang-format off
    switch (Roll(12)) {
      case 0: machine.CanSetState({target, AnyTarget()}); break;
      case 1: machine.TrySetState(target); break;
      case 2: machine.TryResetState({target, AnyTarget()}); break;
      case 3: machine.ForceSetState(target); break;
      case 4: machine.Stop(); break;
      case 5: machine.Update(0.1f); break;
      case 6: machine.SetDefaultState(target); break;
      case 7: machine.TrySetDefaultState(); break;
      case 8: machine.Restore(machine.Save()); break;
      case 9: buffer.Buffer(target, 0.2f); break;
      case 10: buffer.Update(0.1f); break;
      default: buffer.TryEnterStateOrForceDefault(); break;
    }
    // clang-format on
  }

  std::mt19937 random_;
  std::array<stance::DelegateState, 4> states_;
  std::unique_ptr<Owner> owner_;
  const stance::State* entered_ = nullptr;  ///< Has had an enter and no completed exit.
  int faults_ = 0;
};

}  // namespace

TEMPLATE_TEST_CASE("Enters and exits balance, key and state agree, and no record is left", "",
                   stance::StateMachine<stance::State>,
                   (stance::KeyedStateMachine<unsigned, stance::State>)) {
  test::Misuses misuse;
  int throws = 0;
  int rebuilds = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Chaos<TestType> chaos{seed};
    CAPTURE(seed);
    REQUIRE(chaos.Play() == 0);
    misuse.TakeAll();
    throws += chaos.throws;
    rebuilds += chaos.rebuilds;
  }
  CHECK(throws > 300);
  CHECK(rebuilds > 600);
}
