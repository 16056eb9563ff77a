#pragma once

#include "stance/core/misuse.hpp"
#include "stance/fsm/detail/change_in_flight.hpp"
#include "stance/fwd.hpp"

namespace stance {

/// Tells a hook about the change that it is part of:
///
///     bool CanExitState() override { return StateChange<HeroState>::NextState()->IsUrgent(); }
///
/// It shows the innermost change that a machine of exactly `TState` is asking about, or making, on
/// this thread. Reading it while there is none is misuse.
template <class TState>
class StateChange {
 public:
  StateChange() = delete;

  /// True in `CanExitState`, `CanEnterState`, `OnExitState` and `OnEnterState`.
  static bool IsActive() { return Published::Current() != nullptr; }

  /// The machine that is changing. Null for a keyed machine, and once the machine is destroyed.
  static StateMachine<TState>* Machine() { return Read().machine; }

  /// The state being left. Null if the machine was empty.
  static TState* PreviousState() { return Read().previous; }

  /// The state being entered. Null if the machine will be empty.
  static TState* NextState() { return Read().next; }

  /// True in a guard that was asked by `CanSetState`, `CheckSetState` or an inspector, so no change
  /// will follow. A state that needs time to wind down should start only when this is false.
  static bool IsOnlyAsking() { return Read().verb == detail::Verb::Check; }

  /// True if a `WithHistory` machine is returning to its last state, which then keeps its time.
  static bool IsResuming() { return detail::Resumes(Read().verb); }

 private:
  using Record = detail::ChangeRecord<TState>;
  using Published = detail::Published<Record>;

  static const Record& Read() {
    if (const Record* record = Published::Current()) return *record;
    detail::Misuse(
        "StateChange<TState> was read while no StateMachine of exactly that TState is changing. In "
        "a state that a graph runs, take a stance::HookContext& and read context.NextState() "
        "instead. Otherwise read it in CanEnterState, CanExitState, OnEnterState or OnExitState. A "
        "Windows DLL must opt in, with stance::UseSharedContext.");
    static constexpr Record kNoChange{nullptr, nullptr, nullptr, detail::Verb::Force};
    return kNoChange;
  }
};

}  // namespace stance
