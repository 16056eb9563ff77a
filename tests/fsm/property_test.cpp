// Random calls, with hooks that make requests, throw, or destroy the owner.

#include <array>
#include <memory>
#include <random>
#include <stance/inspect/change_log.hpp>
#include <stdexcept>

#include "support/probe.hpp"

namespace {

template <class TMachine>
class Chaos {
 public:
  explicit Chaos(unsigned seed) : random_{seed} {
    for (stance::DelegateState& state : states_) {
      state.canEnter = state.canExit = [this] {
        faults_ += Change::IsOnlyAsking() != onlyAsking_;
        Meddle();
        return Roll(4) != 0;
      };
      state.onStay = [this, &state](float) { faults_ += entered_ != &state, Meddle(); };
      state.onEnter = [this, &state] {
        faults_ += std::exchange(entered_, &state) != nullptr;
        faults_ += Change::IsOnlyAsking();
        resumes += Change::IsResuming();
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
      CheckLog();
    }
    return faults_;
  }

  int throws = 0;
  int rebuilds = 0;
  int resumes = 0;

 private:
  using Change = stance::StateChange<stance::State>;
  using Machine = stance::WithHistory<stance::WithDefault<TMachine>, 2>;
  static constexpr bool kKeyed = requires { typename TMachine::Key; };
  struct Owner {
    Machine machine;
    stance::InputBuffer<Machine> buffer{machine};
    stance::PriorityInputBuffer<Machine, 3> presses{machine};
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
    log_.Clear();
    log_.Follow(Inspect());
    // It doesn't throw: the new state would then be current with no enter.
    if (Roll(2) == 0) owner_->machine.SetObserver([this](const auto&) { Meddle(false); });
  }

  stance::AnyStateMachine Inspect() {
    return stance::AnyStateMachine{owner_->machine, states_, owner_->buffer, owner_->presses};
  }

  /// The last change in the log leads to the current state.
  void CheckLog() {
    for (std::size_t i = log_.size(); i-- > 0;) {
      if (log_[i].Result() != stance::ChangeResult::Allowed) continue;
      faults_ += log_[i].NextName() != Inspect().CurrentName();
      return;
    }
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
    auto& [machine, buffer, presses] = *owner_;
    const auto target = AnyTarget();
    const unsigned call = Roll(20);
    const struct Asking {
      bool& flag;
      bool outer;
      ~Asking() { flag = outer; }
    } asking{onlyAsking_, std::exchange(onlyAsking_, call == 0)};
    // clang-format off
    switch (call) {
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
      case 11: presses.Buffer(target, 0.2f, static_cast<float>(Roll(2))); break;
      case 12: presses.Update(0.1f); break;
      case 13: presses.Clear(target); break;
      case 14: presses.TryEnterStateOrForceDefault(); break;
      case 15: presses.Restore(presses.Save()); break;
      case 16: machine.TryResumeLastState(); break;
      case 17: machine.ForceResumeLastState(); break;
      case 18: machine.ClearHistory(); break;
      default: buffer.TryEnterStateOrForceDefault(); break;
    }
    // clang-format on
  }

  std::mt19937 random_;
  std::array<stance::DelegateState, 4> states_;
  std::unique_ptr<Owner> owner_;
  const stance::State* entered_ = nullptr;  ///< Has had an enter and no completed exit.
  bool onlyAsking_ = false;                 ///< The innermost call is `CanSetState`.
  stance::ChangeLog log_{16};
  int faults_ = 0;
};

}  // namespace

TEMPLATE_TEST_CASE("Enters and exits balance, key and state agree, and no record is left", "",
                   stance::StateMachine<stance::State>,
                   (stance::KeyedStateMachine<unsigned, stance::State>)) {
  test::Misuses misuse;
  int throws = 0;
  int rebuilds = 0;
  int resumes = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Chaos<TestType> chaos{seed};
    CAPTURE(seed);
    REQUIRE(chaos.Play() == 0);
    misuse.TakeAll();
    throws += chaos.throws;
    rebuilds += chaos.rebuilds;
    resumes += chaos.resumes;
  }
  CHECK(throws > 300);
  CHECK(rebuilds > 600);
  CHECK(resumes > 300);
}
