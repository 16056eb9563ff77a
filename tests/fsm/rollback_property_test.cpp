// Random play of a character that uses every part which keeps state. Its clocks are checked against
// whole ticks, and a replay from any snapshot must repeat the first run.

#include <array>
#include <random>
#include <vector>

#include "support/probe.hpp"

namespace {

class Fighter {
 public:
  using Machine =
      stance::WithDefault<stance::WithHistory<stance::KeyedStateMachine<int, stance::State>>>;
  static constexpr float kDt = 1.0f / 60;

  /// The test's own count of what the machine and the timer should show.
  struct Ticks {
    bool operator==(const Ticks&) const = default;
    int inState = 0;
    int onTimer = 0;
    std::vector<std::pair<int, int>> history;  ///< Keys and their ticks, the newest last.
  };

  struct Snapshot {
    bool operator==(const Snapshot&) const = default;
    Machine::Snapshot machine;
    stance::PriorityInputBuffer<Machine>::Snapshot presses;
    stance::StateTimer timer;
    Ticks ticks;
  };

  Fighter() {
    for (int key = 0; key < 6; ++key) {
      stance::DelegateState& state = states_.at(static_cast<std::size_t>(key));
      state.canExit = [this, key] { return machine_.HasElapsed(static_cast<float>(key) * kDt); };
      state.onEnter = [this] { CountChange(); };
      machine_.Add(key, state);
    }
    machine_.SetDefaultState(0);
  }

  void Play(unsigned input) {
    const auto key = static_cast<int>(input / 10 % 6);
    const auto number = static_cast<int>(input / 60 % 5);
    // clang-format off
    switch (input % 10) {
      case 0: case 1: presses_.Buffer(key, 4 * kDt, static_cast<float>(number % 2)); break;
      case 2: machine_.TryResumeLastState(); break;
      case 3: machine_.ForceSetState(key); break;
      case 4: timer_.Reset(), ticks_.onTimer = 0; break;
      case 5: machine_.Restore(key, static_cast<float>(number) * kDt), ticks_.inState = number; break;
      default: break;
    }
    // clang-format on
    presses_.Update(kDt);
    machine_.Update(kDt);
    timer_.Update(kDt);
    ++ticks_.inState;
    ++ticks_.onTimer;
  }

  void CheckAgainstTicks() const {
    REQUIRE(Shows(machine_, ticks_.inState));
    REQUIRE(Shows(timer_, ticks_.onTimer));
    REQUIRE(machine_.LastState().value_or(-1) ==
            (ticks_.history.empty() ? -1 : ticks_.history.back().first));
  }

  [[nodiscard]] Snapshot Save() const { return {machine_.Save(), presses_.Save(), timer_, ticks_}; }
  void Restore(const Snapshot& snapshot) {
    machine_.Restore(snapshot.machine);
    presses_.Restore(snapshot.presses);
    timer_ = snapshot.timer;
    ticks_ = snapshot.ticks;
  }

 private:
  template <class TClock>
  static bool Shows(const TClock& clock, int ticks) {
    return clock.HasElapsed(static_cast<float>(ticks) * kDt) &&
           !clock.HasElapsed(static_cast<float>(ticks + 1) * kDt);
  }

  void CountChange() {
    if (stance::StateChange<stance::State>::IsResuming()) {
      ticks_.inState = ticks_.history.back().second;
      return ticks_.history.pop_back();
    }
    const auto& previous = stance::KeyChange<int>::PreviousKey();
    if (previous && previous != machine_.CurrentKey()) {
      if (ticks_.history.size() == 4) ticks_.history.erase(ticks_.history.begin());
      ticks_.history.emplace_back(*previous, ticks_.inState);
    }
    ticks_.inState = 0;
  }

  std::array<stance::DelegateState, 6> states_;
  Machine machine_;
  stance::PriorityInputBuffer<Machine> presses_{machine_};
  stance::StateTimer timer_;
  Ticks ticks_;
};

}  // namespace

TEST_CASE("Clocks and the history count whole ticks, and any snapshot replays exactly") {
  const test::Misuses misuse;
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    std::mt19937 random{seed};
    std::vector<unsigned> inputs;
    std::vector<Fighter::Snapshot> before;
    Fighter fighter;
    for (int tick = 0; tick < 80; ++tick) {
      before.push_back(fighter.Save());
      fighter.Play(inputs.emplace_back(static_cast<unsigned>(random())));
      fighter.CheckAgainstTicks();
    }

    Fighter replay;
    for (int round = 0; round < 4; ++round) {
      const std::size_t from = random() % inputs.size();
      replay.Restore(before[from]);
      for (std::size_t tick = from; tick < inputs.size(); ++tick) replay.Play(inputs[tick]);
      REQUIRE((replay.Save() == fighter.Save()));
    }
  }
}
