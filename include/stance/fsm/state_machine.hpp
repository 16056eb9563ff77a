#pragma once

#include <initializer_list>
#include <utility>

#include "stance/core/change_result.hpp"
#include "stance/core/detail/keep_callable.hpp"
#include "stance/core/detail/scoped_flag.hpp"
#include "stance/core/detail/time.hpp"
#include "stance/fsm/change_report.hpp"
#include "stance/fsm/detail/candidates.hpp"
#include "stance/fsm/detail/change_in_flight.hpp"
#include "stance/fsm/detail/hooks.hpp"
#include "stance/fsm/detail/machine_listeners.hpp"
#include "stance/fsm/detail/timed_target.hpp"
#include "stance/fsm/state.hpp"
#include "stance/fsm/state_behaviour.hpp"
#include "stance/fsm/state_change.hpp"
#include "stance/fsm/state_ref.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance {

namespace detail {
struct MachineAccess;
}

/// Points at one of your states, and changes to another when both agree:
///
///     StateMachine<State> machine{idle};
///     if (machine.TrySetState(attack)) { ... }
///
/// You own the states, and they must stay in place while it uses them. A machine can't be copied or
/// moved. The change comes first here, then the public calls, and then the rules for requests that
/// hooks make.
template <class TState>
class StateMachine {
  using Verb = detail::Verb;  ///< Which public call was made: `Check`, `Try`, `Reset`, `Force`...
  using Outcome =
      detail::Outcome;  ///< `ChangeResult`, and two more: misuse, and a destroyed machine.
  using Phase = detail::ChangePhase;
  using Change = detail::ChangeInFlight<TState>;
  using Event = detail::MachineEvent;

  /// The change itself, which every request comes to: ask both states, and then commit. Any hook
  /// may destroy the machine, so that is checked after each.
  ///
  /// `kCommonCase` changes no behaviour. It says that no other change is in flight and that nobody
  /// is listening, so the steps for those can be left out.
  template <bool kCommonCase>
  STANCE_DETAIL_INLINE Outcome MakeChange(detail::ChangeRequest<TState> request) {
    const auto [next, time, verb] = request;
    if (verb == Verb::Try && STANCE_DETAIL_CHANCE(next == current_, 0.1)) return Outcome::Allowed;

    // While `scope` lives, `change` is what `StateChange`, `PreviousState` and `NextState` show.
    TState* const previous = verb == Verb::Initialize ? nullptr : current_;
    Change change{{this, previous, next, verb}, change_, !kCommonCase && listeners_.HasObserver()};
    const detail::ChangeScope scope{change_, change};

    // Ask the state being left, and then the state being entered. A force skips this.
    // `HooksOf(state)` is the state itself, or for a sealed state its concrete type.
    if (detail::AsksGuards(verb)) {
      const bool canExit = previous == nullptr || detail::HooksOf(*previous).CanExitState();
      if (change.IsMachineDestroyed()) return Outcome::MachineDestroyed;
      if (STANCE_DETAIL_CHANCE(!canExit, 0.2)) return Refuse<kCommonCase>(Outcome::ExitRefused);

      const bool canEnter = next == nullptr || detail::HooksOf(*next).CanEnterState();
      if (change.IsMachineDestroyed()) return Outcome::MachineDestroyed;
      if (STANCE_DETAIL_CHANCE(!canEnter, 0.2)) return Refuse<kCommonCase>(Outcome::EnterRefused);

      if (verb == Verb::Check) return Outcome::Allowed;
    }
    // Hooks that keep requesting each other's states are cut off, at 128 changes.
    if (!kCommonCase && verb != Verb::Stop && !change.CountInChain()) return Outcome::Misused;

    // Commit: exit, switch, report, enter.
    change.phase = Phase::Exiting;
    if (previous != nullptr) detail::HooksOf(*previous).OnExitState();
    if (change.IsMachineDestroyed()) return Outcome::MachineDestroyed;

    const detail::Duration timeInPrevious = Time();
    SetCurrent(next, time);
    if (!kCommonCase) {
      ReportChange(request, timeInPrevious);
      if (change.IsMachineDestroyed()) return Outcome::MachineDestroyed;
    }

    change.phase = Phase::Settled;
    if (next != nullptr) detail::HooksOf(*next).OnEnterState();

    // A force that `OnExitState` or the observer asked for has waited until now.
    if (verb != Verb::Stop) RunWaitingRequest(change);
    return Outcome::Allowed;
  }

 public:
  /// What a request names. The helpers use these, to serve keyed machines with the same code.
  using Target = TState*;
  /// A target as a parameter.
  using TargetRef = StateRef<TState>;
  /// A target, or none.
  using OptionalTarget = TState*;

  /// Starts empty, with no current state.
  StateMachine() = default;

  /// Enters `state` at once, without asking. A member machine should start in its owner's
  /// constructor body instead, when all that the hook touches has been constructed.
  /// It is a template so that a state which is itself a machine isn't taken for one to copy.
  template <StateArgument<TState> T>
  explicit StateMachine(T&& state) {  // NOLINT(*-forwarding-reference-overload): constrained
    // Does what `ForceSetState` does. That call would also compile `RequestInCommonCase`, a fast
    // path that a machine with no state can't take.
    const StateRef<TState> first{state};
    if (RequireEnterable(first)) RequestInAnyCase(first.Get(), Verb::Force);
  }

  // clang-format off
  template <detail::UnfitState<TState> T>
  explicit StateMachine(T&&) STANCE_DETAIL_MISTAKE("Pass a state that derives from the state type of the machine, and not a temporary or a const one.");
  // clang-format on

  // clang-format off
  StateMachine(const StateMachine&) = delete;  // A machine can't move: keep its owner in a std::deque or a std::unique_ptr.
  // clang-format on
  StateMachine& operator=(const StateMachine&) = delete;

  /// Runs no hook. A hook may destroy its own machine, and the change then ends there.
  ~StateMachine() {
    for (Change* change = change_; change != nullptr; change = change->outer) {
      change->machine = nullptr;
      change->machineDestroyed = true;
    }
  }

  // ---- The verbs

  /// Asks the current state's `CanExitState`, and then `state`'s `CanEnterState`. Changes nothing.
  bool CanSetState(StateRef<TState> state) {
    return Request<Verb::Check>(state) == Outcome::Allowed;
  }

  /// As `CanSetState`, but says why not.
  ChangeResult CheckSetState(StateRef<TState> state) {
    return detail::ToResult(Request<Verb::Check>(state));
  }

  /// Changes to `state` if both guards agree. If it is current already, this is true with no hook.
  bool TrySetState(StateRef<TState> state) { return Request<Verb::Try>(state) == Outcome::Allowed; }

  /// As `TrySetState`, but a state that is current already is asked, exited and entered again.
  bool TryResetState(StateRef<TState> state) {
    return Request<Verb::Reset>(state) == Outcome::Allowed;
  }

  /// Changes to `state` without asking. From `OnExitState` or an observer, it waits for the change
  /// in flight. False only after misuse, or if a hook destroyed the machine before the enter.
  bool ForceSetState(StateRef<TState> state) {
    return Request<Verb::Force>(state) == Outcome::Allowed;
  }

  /// Exits the current state and leaves the machine empty, whatever that exit asks for. It waits as
  /// `ForceSetState` does.
  bool Stop() { return RequestInAnyCase(nullptr, Verb::Stop) == Outcome::Allowed; }

  // ---- The verbs for a list: a range, a `StateSelector`, or `{&jump, &idle}`

  /// The first of the states that could be entered, or null. The current state is asked too.
  template <StateRange<TState> TRange>
  TState* CanSetState(TRange&& states) {
    TState* candidate = nullptr;
    const bool found = detail::RequestEach(states, [&](StateRef<TState> state) {
      candidate = state.Get();
      return Request<Verb::Check>(state);
    });
    return found ? candidate : nullptr;
  }

  /// Calls `TrySetState` with each, until one is true. So it stops at the current state, unasked.
  template <StateRange<TState> TRange>
  bool TrySetState(TRange&& states) {
    return detail::RequestEach(
        states, [this](StateRef<TState> state) { return Request<Verb::Try>(state); });
  }

  /// Calls `TryResetState` with each, until one is true.
  template <StateRange<TState> TRange>
  bool TryResetState(TRange&& states) {
    return detail::RequestEach(
        states, [this](StateRef<TState> state) { return Request<Verb::Reset>(state); });
  }

  /// `CanSetState` for a braced list.
  TState* CanSetState(std::initializer_list<TState*> states) { return CanSetState<>(states); }
  /// `TrySetState` for a braced list.
  bool TrySetState(std::initializer_list<TState*> states) { return TrySetState<>(states); }
  /// `TryResetState` for a braced list.
  bool TryResetState(std::initializer_list<TState*> states) { return TryResetState<>(states); }

  // ---- Where it is

  /// Null while the machine is empty.
  [[nodiscard]] TState* CurrentState() const { return current_; }

  /// The state that this machine's change in flight is leaving. Null outside a change.
  [[nodiscard]] TState* PreviousState() const {
    return change_ != nullptr ? change_->previous : nullptr;
  }

  /// The state that this machine's change in flight is entering. Null outside a change.
  [[nodiscard]] TState* NextState() const { return change_ != nullptr ? change_->next : nullptr; }

  // ---- Time

  /// Adds `dt` seconds to the time in the state, and then calls its `OnStayState(dt)` if `TState`
  /// has one. A machine that needs neither needs no updates.
  void Update(float dt) {
    if (!detail::RequireTime(dt) || !RequireSettled() || current_ == nullptr) return;
    SetTime(detail::AddTime(Time(), detail::ToStep(dt)));
    auto&& hooks = detail::HooksOf(*current_);
    detail::RunStayHook(hooks, dt);
  }

  /// Seconds of `Update` since the current state was entered.
  [[nodiscard]] float TimeInState() const { return detail::ToSeconds(Time()); }

  /// Whether the time in the state has reached `seconds`. A wait of N ticks holds after exactly N
  /// updates, which a comparison with `TimeInState()` can miss by one.
  [[nodiscard]] bool HasElapsed(float seconds) const { return detail::HasElapsed(Time(), seconds); }

  // ---- Settings

  /// Makes null a state like any other, with no hooks. At first, a null state is misuse.
  void SetAllowNullStates(bool allow) { allowNull_ = allow; }

  /// Whether null is a state.
  [[nodiscard]] bool AllowNullStates() const { return allowNull_ != 0; }

  /// `observer` takes a `const ChangeReport<TState>&`. It hears each change, before `OnEnterState`,
  /// and each refused attempt. The machine keeps a copy, in place of any other. Null removes it.
  template <class TObserver>
  void SetObserver(TObserver observer) {
    listeners_.SetObserver(
        detail::KeepCallable<void, const ChangeReport<TState>&>(std::move(observer)));
  }

  // ---- Rollback and save games

  /// The current state and the time in it. The states' own data is the game's to save.
  class Snapshot {
   public:
    /// Whether both have the same state and time.
    bool operator==(const Snapshot&) const = default;

   private:
    friend StateMachine;
    detail::TimedTarget<TState*> current_;
  };

  /// A snapshot holds the state's address, so it is valid only in this process.
  [[nodiscard]] Snapshot Save() const {
    Snapshot snapshot;
    if (current_ != nullptr) snapshot.current_.Set(current_, Time());
    return snapshot;
  }

  /// Puts the state and its time back, with no hook. False after misuse.
  bool Restore(const Snapshot& snapshot) {
    TState* const state = snapshot.current_.target.Get();
    return (state == nullptr || RequireEnterable(state)) &&
           SetWithoutHooks(state, snapshot.current_.time);
  }

  /// For a loaded game: sets the state and the seconds in it, with no hook.
  /// `InitializeAfterDeserialize` may follow.
  bool Restore(StateRef<TState> state, float seconds = 0) {
    if (!RequireEnterable(state) || !detail::RequireTime(seconds)) return false;
    // A machine that is empty has no time, as after `Stop`.
    return SetWithoutHooks(state.Get(), state.Get() != nullptr ? detail::ToStep(seconds) : 0);
  }

  /// Runs the restored state's `OnEnterState`, with no previous state. The time in it is kept.
  bool InitializeAfterDeserialize() {
    if (!RequireSettled()) return false;
    return current_ == nullptr ||
           RequestInAnyCase(current_, Verb::Initialize, Time()) == Outcome::Allowed;
  }

 private:
  template <class, class>
  friend class KeyedStateMachine;
  template <class>
  friend class WithDefault;
  template <class, std::size_t>
  friend class WithHistory;
  friend detail::MachineAccess;

  // ---- The current state

  STANCE_DETAIL_INLINE void SetCurrent(TState* state, detail::Duration time) {
    current_ = state;
    SetTime(time);
    EnableBehaviour(behaviour_, state);
  }

  [[nodiscard]] detail::Duration Time() const { return static_cast<detail::Duration>(time_); }
  void SetTime(detail::Duration time) { time_ = static_cast<std::uint64_t>(time) & ~0ULL >> 1; }

  bool SetWithoutHooks(TState* state, detail::Duration time) {
    if (!RequireSettled()) return false;
    listeners_.Tell({Event::Restoring, current_, {state, time, Verb::Force}});
    SetCurrent(state, time);
    return true;
  }

  // ---- Requests, and the rules for those that a hook makes

  template <Verb kVerb>
  Outcome Request(StateRef<TState> state) {
    return RequireEnterable(state) ? RequestInCommonCase<kVerb>(state.Get()) : Outcome::Misused;
  }

  /// Most requests come from outside any hook, between two states, with nobody listening. This
  /// copy of the change lets the optimiser drop all else, which makes sealed states a fifth faster.
  /// It is not inlined, as in a caller its paths would look too rare to inline hooks into.
  template <Verb kVerb>
  STANCE_DETAIL_NOINLINE Outcome RequestInCommonCase(TState* next) {
    if (change_ != nullptr || listeners_.IsHeard() || detail::sharedGlobals != nullptr ||
        current_ == nullptr || next == nullptr) [[unlikely]] {
      return RequestInAnyCase(next, kVerb);
    }
    return detail::CompileForEachType(
        *current_, [&]() STANCE_DETAIL_INLINE { return MakeChange<true>({next, 0, kVerb}); });
  }

  /// `time` is what the time in `next` starts from. The arguments are separate because a
  /// `ChangeRequest` is too large to be passed in registers.
  STANCE_DETAIL_NOINLINE Outcome RequestInAnyCase(TState* next, Verb verb,
                                                  detail::Duration time = 0) {
    const detail::ChangeRequest<TState> request{next, time, verb};
    if (!RequireNotAsking()) return Outcome::Misused;
    if (IsBusy()) {
      if (detail::AsksGuards(verb)) return RefuseAsBusy(verb, next);
      DropWaitingRequests();  // The last one wins.
      change_->waitingRequest = request;
      change_->hasWaitingRequest = true;
      return Outcome::Allowed;
    }
    if (verb == Verb::Stop) {
      DropWaitingRequests();
      if (current_ == nullptr) {
        listeners_.Tell({Event::StoppedWhileEmpty});
        return Outcome::Allowed;
      }
    }
    return MakeChange<false>(request);
  }

  /// True in a guard, in `OnExitState` and in the observer.
  [[nodiscard]] bool IsBusy() const {
    return change_ != nullptr && change_->phase != Phase::Settled;
  }

  STANCE_DETAIL_INLINE static void RunWaitingRequest(Change& change) {
    if (STANCE_DETAIL_CHANCE(change.hasWaitingRequest, 0.001) && !change.IsMachineDestroyed()) {
      change.hasWaitingRequest = false;
      const auto [next, time, verb] = change.waitingRequest;
      change.machine->RequestInAnyCase(next, verb, time);
    }
  }

  void DropWaitingRequests() {
    for (Change* change = change_; change != nullptr; change = change->outer) {
      change->hasWaitingRequest = false;
    }
  }

  // ---- Reports

  /// Tells of the change in flight, once the new state is current.
  void ReportChange(const detail::ChangeRequest<TState>& request, detail::Duration timeInPrevious) {
    Change& change = *change_;
    listeners_.Tell(
        {Event::Changed, change.previous, request, ChangeResult::Allowed, timeInPrevious});
    change.phase = Phase::Reporting;
    if (change.isObserved) NotifyObserver({change.previous, change.next, ChangeResult::Allowed});
  }

  /// Ends the change in flight with a no. The observer may answer that with a force.
  template <bool kCommonCase = false>
  STANCE_DETAIL_INLINE Outcome Refuse(Outcome reason) {
    Change& change = *change_;
    if (kCommonCase || change.verb == Verb::Check) return reason;
    listeners_.Tell(
        {Event::Refused, current_, {change.next, 0, change.verb}, detail::ToResult(reason)});
    if (!change.isObserved) return reason;
    change.phase = Phase::Reporting;
    NotifyObserver({current_, change.next, detail::ToResult(reason)});
    change.phase = Phase::Settled;
    RunWaitingRequest(change);
    return change.IsMachineDestroyed() ? Outcome::MachineDestroyed : reason;
  }

  /// Turns down an attempt that was made while another change is in flight.
  Outcome RefuseAsBusy(Verb verb, TState* next) {
    const Change& change = *change_;
    if (verb == Verb::Check) return Outcome::Busy;
    listeners_.Tell({Event::Refused, current_, {next, 0, verb}, ChangeResult::Busy});
    if (change.inObserver) return Outcome::Busy;
    NotifyObserver({current_, next, ChangeResult::Busy});
    return change.IsMachineDestroyed() ? Outcome::MachineDestroyed : Outcome::Busy;
  }

  STANCE_DETAIL_NOINLINE void NotifyObserver(const ChangeReport<TState>& report) {
    const detail::ScopedFlag inObserver{change_->inObserver};
    listeners_.CallObserver(report);
  }

  // ---- Misuse. Each of these is false after telling the misuse handler.

  [[nodiscard]] bool RequireEnterable(StateRef<TState> state) const {
    return state.RequireFitFor(this, AllowNullStates());
  }

  [[nodiscard]] bool RequireNotAsking() const {
    return change_ == nullptr || change_->phase != Phase::Asking ||
           detail::Misuse(
               "CanEnterState or CanExitState made a request of its own machine, which was "
               "ignored. A guard only answers: make the request from OnEnterState or OnStayState.");
  }

  /// For the calls that can't wait for a change to finish.
  [[nodiscard]] bool RequireSettled() const {
    return !IsBusy() ||
           detail::Misuse(
               "Update, Restore or InitializeAfterDeserialize was called from a guard, OnExitState "
               "or an observer of the same machine, and was ignored. Call it after the change.");
  }

  // ---- For the helpers, which use the same names in a keyed machine

  using CoreState = TState;
  StateMachine& Core() { return *this; }
  static TState* Find(StateRef<TState> state) { return state.Get(); }
  static TState* TargetOf(TState& state) { return __builtin_addressof(state); }
  static TState* OptionalTargetOf(TState* state) { return state; }

  TState* current_ = nullptr;
  Change* change_ = nullptr;                    ///< The innermost change in flight, or null.
  detail::MachineListeners<TState> listeners_;  ///< The observer, a history, logs and buffers.
  detail::BehaviourLink behaviour_;
  std::uint64_t allowNull_ : 1 = 0;  ///< The low bit, so one instruction resets the time.
  std::uint64_t time_ : 63 = 0;      ///< In the current state. It shares a word, to keep 40 bytes.
};

}  // namespace stance

STANCE_DETAIL_END_STACK_POINTERS
