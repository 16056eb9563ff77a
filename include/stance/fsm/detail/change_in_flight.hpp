#pragma once

#include <cstdint>

#include "stance/core/config.hpp"
#include "stance/core/misuse.hpp"
#include "stance/fsm/detail/published.hpp"
#include "stance/fsm/detail/request.hpp"
#include "stance/fwd.hpp"

// The record of one change. It lives on the stack, so a machine at rest spends one pointer on it,
// and it can still be read after a hook has destroyed the machine.

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// The part of a change that `StateChange<TState>` shows.
template <class TState>
struct ChangeRecord {
  StateMachine<TState>* machine;  ///< Null for a keyed machine, and once it is destroyed.
  TState* previous;
  TState* next;
  Verb verb;
};

enum class ChangePhase : std::uint8_t {
  Asking,     ///< The guards are running.
  Exiting,    ///< `OnExitState` is running. The old state is still current.
  Reporting,  ///< The observer is hearing how the change turned out.
  Settled,    ///< `OnEnterState` is running, or has run. The machine takes requests again.
};

/// What a change keeps alive until it ends. Only keyed_entry.hpp has a use for it.
template <class TState>
struct RemovedStates {};

template <class TState>
struct ChangeInFlight : LinkedRecord<ChangeRecord<TState>>, RemovedStates<TState> {
  STANCE_DETAIL_INLINE ChangeInFlight(const ChangeRecord<TState>& record,
                                      ChangeInFlight* outerChange, bool hasObserver)
      : LinkedRecord<ChangeRecord<TState>>{record}, outer{outerChange}, isObserved{hasObserver} {}

  /// Once this is true, nothing of the machine may be touched.
  [[nodiscard]] STANCE_DETAIL_INLINE bool IsMachineDestroyed() const {
    return STANCE_DETAIL_CHANCE(machineDestroyed, 0.001);
  }

  /// Counts this change against the limit for one outer call. False, after misuse, if it is over.
  /// The count is of changes, and not of depth, or a hook that makes two requests would double the
  /// work at each level.
  bool CountInChain() {
    ChangeInFlight* outermost = outer;
    if (outermost == nullptr) return true;
    while (outermost->outer != nullptr) outermost = outermost->outer;
    if (outermost->chainedChanges + 1 >= kMaxChainedChanges) return ChainTooLong();
    ++outermost->chainedChanges;
    return true;
  }

  ChangeInFlight* outer;  ///< The same machine's change whose hook made this request, or null.
  bool isObserved;        ///< The machine had an observer when the change began.
  ChangePhase phase = ChangePhase::Asking;
  bool inObserver = false;  ///< The observer is running, and must not hear its own attempts.
  bool machineDestroyed = false;
  std::uint8_t chainedChanges = 0;  ///< In the outermost change: how many followed it.
  bool hasWaitingRequest = false;
  ChangeRequest<TState> waitingRequest;  ///< A force or a stop, to run once this change is over.
};

/// Shows a change to `StateChange<TState>` while it lives. keyed_entry.hpp has the keyed version.
template <class TState>
class PublishedChange {
 public:
  // Inlined on the path of an exception too, or this could not be kept in registers.
  STANCE_DETAIL_INLINE explicit PublishedChange(ChangeInFlight<TState>& change) : states_{change} {}
  STANCE_DETAIL_INLINE ~PublishedChange() = default;

 private:
  Published<ChangeRecord<TState>> states_;
};

/// Makes a change the innermost one, of its machine and of the thread, until it ends or throws.
template <class TState>
class ChangeScope {
 public:
  STANCE_DETAIL_INLINE ChangeScope(ChangeInFlight<TState>*& innermost,
                                   ChangeInFlight<TState>& change)
      : innermost_{innermost}, change_{change}, outer_{change.outer}, published_{change} {
    innermost = &change;
  }
  STANCE_DETAIL_INLINE ~ChangeScope() {
    if (!change_.IsMachineDestroyed()) innermost_ = outer_;
  }

 private:
  ChangeInFlight<TState>*& innermost_;
  ChangeInFlight<TState>& change_;
  ChangeInFlight<TState>* outer_;
  PublishedChange<TState> published_;
};

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
