#pragma once

#include <array>
#include <concepts>
#include <cstddef>

#include "stance/fsm/detail/history.hpp"
#include "stance/fsm/detail/machine_access.hpp"
#include "stance/fsm/state_machine.hpp"

namespace stance {

/// A plain or a keyed machine, plus the last `kDepth` states that it left, each with its time. That
/// is 16 unless you say otherwise. It serves "what was I doing before?", pause screens and menus:
///
///     WithHistory<StateMachine<State>> screens{playing};
///     screens.TrySetState(paused);
///     screens.TryResumeLastState();  // Playing again, with the time that it had.
///
/// It sees every change, whoever asks for it. Re-entering the current state adds nothing, and nor
/// does `Restore`. It combines with `WithDefault`, in either order.
template <class TMachine, std::size_t kDepth>
class WithHistory : public TMachine {
  static_assert(kDepth >= 1, "A WithHistory remembers at least one state.");

  static constexpr bool kKeyed = detail::KeyedMachine<TMachine>;
  using StateType = detail::StateTypeOf<TMachine>;
  using History = detail::History<typename TMachine::CoreState, kDepth>;

 public:
  /// Starts empty, with no history.
  WithHistory() = default;

  /// For a plain machine: enters `state` without asking. It is also the default, if there is one.
  template <StateArgument<StateType> T>
    requires(!kKeyed)
  explicit WithHistory(T&& state) {  // NOLINT(*-forwarding-reference-overload): constrained
    EnterFirst(state);
  }

  // clang-format off
  template <detail::UnfitState<StateType> T>
  explicit WithHistory(T&&) STANCE_DETAIL_MISTAKE("Pass a state that derives from the state type of the machine, and not a temporary or a const one.");
  // clang-format on

  /// For a keyed machine: adds the pair, and enters it without asking. It is also the default, if
  /// there is one.
  template <std::convertible_to<typename TMachine::TargetRef> K>
    requires kKeyed
  WithHistory(const K& key, StateRef<StateType> state) {
    EnterFirst(key, state);
  }

  /// The state that was left last: a state pointer, or an optional key. Empty if there is none. A
  /// key's reference lives until that key is removed.
  [[nodiscard]] decltype(auto) LastState() const {
    return TMachine::OptionalTargetOf(history_.Visits()[0].state);
  }

  /// Returns to the last state if both guards agree, and takes it off the history. The state being
  /// left is not added, so menus unwind a level at a time. The last state's time is back before its
  /// `OnEnterState` runs, where `StateChange::IsResuming()` is true. False if there is no history.
  bool TryResumeLastState() { return Resume(detail::Verb::TryResume); }

  /// As `TryResumeLastState`, without asking. It waits where `ForceSetState` would, and then goes
  /// to the state that was last when it was called.
  bool ForceResumeLastState() { return Resume(detail::Verb::ForceResume); }

  /// Forgets every state. So does `Stop()`. Removing a key forgets that one.
  void ClearHistory() { history_.Clear(); }

  /// The machine's snapshot, plus the history.
  class Snapshot : public TMachine::Snapshot {
   public:
    /// Whether both have the same machine and history.
    bool operator==(const Snapshot&) const = default;

   private:
    friend WithHistory;
    std::array<detail::TimedTarget<typename TMachine::Target>, kDepth> history_;
  };

  /// Saves the machine and its history.
  [[nodiscard]] Snapshot Save() const {
    Snapshot snapshot;
    static_cast<typename TMachine::Snapshot&>(snapshot) = TMachine::Save();
    for (std::size_t i = 0; i < kDepth; ++i) {
      const auto [state, time] = history_.Visits()[i];
      if (state != nullptr) snapshot.history_[i].Set(TMachine::TargetOf(*state), time);
    }
    return snapshot;
  }

  using TMachine::Restore;

  /// Puts the machine and its history back, with no hook. If the snapshot names a key that the
  /// machine lacks, that is misuse and nothing changes.
  bool Restore(const Snapshot& snapshot) {
    auto& machine = detail::BaseMachineOf(*this);
    std::array<typename History::Visit, kDepth> visits{};
    for (std::size_t i = 0; i < kDepth && snapshot.history_[i].present != 0; ++i) {
      const auto& target = snapshot.history_[i].target.Get();
      if (!machine.RequireEnterable(target)) return false;
      visits[i] = {machine.Find(target), snapshot.history_[i].time};
    }
    if (!TMachine::Restore(static_cast<const typename TMachine::Snapshot&>(snapshot))) return false;
    history_.SetVisits(visits);
    return true;
  }

 private:
  friend detail::MachineAccess;

  /// Not left to the base's constructor, because the history must see what the first hook does.
  template <class... TArguments>
  void EnterFirst(TArguments&... arguments) {
    if constexpr (requires { this->DefaultState(); }) {
      this->SetDefaultState(arguments...);
    } else {
      this->ForceSetState(arguments...);
    }
  }

  bool Resume(detail::Verb verb) {
    const auto [state, time] = history_.Visits()[0];
    return state != nullptr && detail::BaseMachineOf(*this).Core().RequestInAnyCase(
                                   state, verb, time) == detail::Outcome::Allowed;
  }

  History history_{detail::BaseMachineOf(*this).Core().listeners_};
};

}  // namespace stance
