#pragma once

#include "stance/core/misuse.hpp"
#include "stance/fsm/detail/published.hpp"
#include "stance/fwd.hpp"

namespace stance {

namespace detail {

template <class TTargets>
class Protocol;
template <class TState>
struct StateTargets;

template <class TState>
struct ChangeRecord {
  void* machine;  ///< A `Protocol`. Null once a hook has destroyed it.
  TState* previous;
  TState* next;
  bool keyed = false;
};

}  // namespace detail

/// The innermost change that a machine of `TState` is asking about or making on this thread.
/// Active in all four hooks. Only machines construct it.
template <class TState>
class StateChange {
 public:
  static bool IsActive() { return Published::Current() != nullptr; }

  /// Null in a keyed machine, which can't be changed by state, and once the machine is destroyed.
  static StateMachine<TState>* Machine() {
    const Record& record = Read();
    if (record.keyed) return nullptr;
    using Protocol = detail::Protocol<detail::StateTargets<TState>>;
    return static_cast<StateMachine<TState>*>(static_cast<Protocol*>(record.machine));
  }

  /// Null if the machine was empty.
  static TState* PreviousState() { return Read().previous; }

  /// Null if the machine will be empty.
  static TState* NextState() { return Read().next; }

 private:
  template <class TTargets>
  friend class detail::Protocol;

  using Record = detail::ChangeRecord<TState>;
  using Published = detail::Published<Record>;

  // Inlined on the path of an exception too, or the guard could not be kept in registers.
  STANCE_DETAIL_INLINE explicit StateChange(const Record& record) : published_{record} {}
  STANCE_DETAIL_INLINE ~StateChange() = default;

  static const Record& Read() {
    if (const Record* record = Published::Current()) return *record;
    detail::Misuse(
        "StateChange<TState> was read while no change of that type is active. Read it in "
        "CanEnterState, CanExitState, OnEnterState or OnExitState. If you did, TState must be the "
        "machine's own state type, not a derived one; and across a shared-library boundary, use "
        "machine.NextState(), or opt in with stance::UseSharedContext.");
    static constexpr Record kInactive{};
    return kInactive;
  }

  Published published_;
};

}  // namespace stance
