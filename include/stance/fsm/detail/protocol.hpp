#pragma once

#include <concepts>
#include <cstdint>

#include "stance/core/change_result.hpp"
#include "stance/core/time.hpp"
#include "stance/fsm/detail/callback.hpp"
#include "stance/fsm/detail/hooks.hpp"
#include "stance/fsm/state_behaviour.hpp"
#include "stance/fsm/state_change.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// `ChangeResult`, plus two results after which the caller must make no further request.
enum class Outcome : std::uint8_t {
  Allowed,
  ExitRefused,
  EnterRefused,
  Busy,
  Invalid,
  Misused,
  Destroyed,
};

constexpr bool IsRefusal(Outcome outcome) {
  return outcome != Outcome::Allowed && outcome < Outcome::Misused;
}

constexpr ChangeResult ToResult(Outcome outcome) {
  return outcome < Outcome::Misused ? static_cast<ChangeResult>(outcome) : ChangeResult::Invalid;
}

enum class Verb : std::uint8_t { Can, Try, Reset, Force, Stop, Initialize };

/// Whether any is not null, in one branch.
template <class... T>
STANCE_DETAIL_INLINE inline bool AnyOf(const T*... pointers) {
  return (reinterpret_cast<std::uintptr_t>(pointers) | ...) != 0;
}

/// The change protocol of every machine in fsm/. It works on nodes: `TTargets` says whether a node
/// is a state or a key with its state. Null is the empty machine.
///
/// Any hook may destroy the machine, so after each one only the stack is read until
/// `change.IsOrphaned()` has shown that the machine is still there.
template <class TTargets>
class Protocol {
 protected:
  using TState = typename TTargets::StateType;
  using Node = typename TTargets::Node;

  enum class Phase : std::uint8_t { Asking, Exiting, Observing, Entering };

  /// Lives on the stack for the length of one request.
  struct Change : ChangeRecord<TState> {
    /// A hook has destroyed the machine.
    [[nodiscard]] STANCE_DETAIL_INLINE bool IsOrphaned() const {
      return STANCE_DETAIL_CHANCE(this->machine == nullptr, 0.001);
    }

    Phase phase = Phase::Asking;
    Verb waitingVerb = Verb::Can;  ///< `Force` or `Stop` if a request waits for this change.
    std::uint8_t chained = 0;      ///< In the outermost change: how many followed it.
    Change* outer = nullptr;       ///< Of the same machine.
    Node* target;                  ///< Set in keyed machines only.
    Node* waitingTarget;           ///< Set while a request waits.
  };

  Protocol() = default;
  ~Protocol() {
    for (Change* change = change_; change != nullptr; change = change->outer) {
      change->machine = nullptr;
    }
  }

  template <Verb kVerb>
  STANCE_DETAIL_INLINE Outcome Request(Node* target) {
    return TTargets::StateOf(target) != nullptr ? RequestState<kVerb>(target)
                                                : RequestWithCare(kVerb, target);
  }

  /// The common request is compiled on its own, where the optimiser can drop what it doesn't need.
  /// Inlined in a caller, its paths would look too rare to be worth inlining sealed hooks into.
  template <Verb kVerb>
  STANCE_DETAIL_NOINLINE Outcome RequestState(Node* target) {
    STANCE_DETAIL_ASSUME(TTargets::StateOf(target) != nullptr);
    if (AnyOf(change_, observer_.Address(), sharedGlobals) ||
        TTargets::StateOf(current_) == nullptr) [[unlikely]] {
      return RequestWithCare(kVerb, target);
    }
    STANCE_DETAIL_ASSUME(change_ == nullptr);
    STANCE_DETAIL_ASSUME(sharedGlobals == nullptr);
    return Run<true>(kVerb, target);
  }

  /// Any request, under the rules for those made from inside a hook.
  STANCE_DETAIL_NOINLINE Outcome RequestWithCare(Verb verb, Node* target) {
    if (!RequireNotAsking()) return Outcome::Misused;
    const bool busy = IsBusy();
    if (busy && verb <= Verb::Reset) return RefuseAsBusy(verb, target);
    if (busy || verb == Verb::Stop) {
      for (Change* change = change_; change != nullptr; change = change->outer) {
        change->waitingVerb = Verb::Can;  // The last one wins.
      }
    }
    if (busy) {
      change_->waitingVerb = verb;
      change_->waitingTarget = target;
      return Outcome::Allowed;
    }
    if (verb == Verb::Stop && current_ == nullptr) return Outcome::Allowed;
    return Run<false>(verb, target);
  }

  /// Turns down a request for a target that doesn't exist.
  Outcome RequestUnknown(Verb verb) {
    if (!RequireNotAsking()) return Outcome::Misused;
    if (IsBusy()) return RefuseAsBusy(verb, nullptr);
    if (verb == Verb::Can) return Outcome::Invalid;
    Change change = Begin(current_, nullptr);
    const Scope scope{*this, change, current_, nullptr};
    return Refuse(true, change, nullptr, Outcome::Invalid);
  }

  STANCE_DETAIL_INLINE void Switch(Node* target, Duration time) {
    current_ = target;
    time_ = time;
    if constexpr (std::derived_from<TState, State>) {
      StateBehaviour::Follow(behaviour_, TTargets::StateOf(target));
    }
  }

  [[nodiscard]] bool RequireNotAsking() const {
    return change_ == nullptr || change_->phase != Phase::Asking ||
           Misuse(
               "CanEnterState or CanExitState made a request of its own machine, which was "
               "ignored. A guard only answers: make the request from OnEnterState or OnStayState.");
  }

  /// For the calls that can't wait for a change to finish.
  [[nodiscard]] bool RequireSettled() const {
    return change_ == nullptr || change_->phase == Phase::Entering ||
           Misuse(
               "Update, Restore or InitializeAfterDeserialize was called from a guard, OnExitState "
               "or an observer of the same machine, and was ignored. Call it after the change.");
  }

  /// Whether the node is current, or about to be.
  [[nodiscard]] bool IsInUse(const Node* node) const {
    for (const Change* change = change_; change != nullptr; change = change->outer) {
      if (change->phase <= Phase::Exiting && change->target == node) return true;
      if (change->waitingVerb == Verb::Force && change->waitingTarget == node) return true;
    }
    return node == current_;
  }

  Node* current_ = nullptr;
  Change* change_ = nullptr;  ///< The innermost one in flight.
  Callback<void, const typename TTargets::Report&> observer_;
  Tether behaviour_;
  Duration time_ = 0;
  bool allowNull_ = false;

 private:
  /// Publishes a change, to the machine and to the thread, until it ends or a hook throws.
  class Scope {
   public:
    STANCE_DETAIL_INLINE Scope(Protocol& machine, Change& change, Node* left, Node* target)
        : machine_{machine},
          change_{change},
          states_{change},
          keys_{&change.machine, TTargets::TargetOf(left), TTargets::TargetOf(target)} {
      machine.change_ = &change;
    }
    STANCE_DETAIL_INLINE ~Scope() {
      if (!change_.IsOrphaned()) machine_.change_ = outer_;
    }

   private:
    Protocol& machine_;
    Change& change_;
    Change* outer_ = change_.outer;
    StateChange<TState> states_;
    typename TTargets::KeyGuard keys_;
  };

  STANCE_DETAIL_INLINE Change Begin(Node* left, Node* target) {
    Change change;
    change.machine = this;
    change.previous = TTargets::StateOf(left);
    change.next = TTargets::StateOf(target);
    change.outer = change_;
    if constexpr (TTargets::kKeyed) {
      change.keyed = true;
      change.target = target;
    }
    return change;
  }

  /// `kPlain`: the request comes from outside any hook, with no observer and no null state.
  template <bool kPlain>
  STANCE_DETAIL_INLINE Outcome Run(Verb verb, Node* target) {
    if (verb == Verb::Try && STANCE_DETAIL_CHANCE(target == current_, 0.1)) return Outcome::Allowed;
    Node* const left = verb == Verb::Initialize ? nullptr : current_;
    Change change = Begin(left, target);
    const Scope scope{*this, change, left, target};
    TState* const next = change.next;
    const bool ask = verb <= Verb::Reset;
    const bool observed = !kPlain && observer_;

    // Ask the state being left, ask the state being entered, exit, switch, enter.
    const Outcome outcome = Resolve<kPlain>(change.previous, [&](auto* from) STANCE_DETAIL_INLINE {
      if (ask && STANCE_DETAIL_CHANCE(!Call<Hook::CanExit>(from), 0.2)) return Outcome::ExitRefused;
      if (change.IsOrphaned()) return Outcome::Destroyed;

      return Resolve<kPlain>(next, [&](auto* to) STANCE_DETAIL_INLINE {
        if (ask && STANCE_DETAIL_CHANCE(!Call<Hook::CanEnter>(to), 0.2))
          return Outcome::EnterRefused;
        if (change.IsOrphaned()) return Outcome::Destroyed;
        if (verb == Verb::Can) return Outcome::Allowed;
        if (!kPlain && verb != Verb::Stop && !CountChained(change)) return Outcome::Misused;

        change.phase = Phase::Exiting;
        Call<Hook::Exit>(from);
        if (change.IsOrphaned()) return Outcome::Destroyed;

        Switch(target, verb == Verb::Initialize ? time_ : 0);
        if (observed && !Notify(change, left, target, Outcome::Allowed)) return Outcome::Destroyed;

        change.phase = Phase::Entering;
        Call<Hook::Enter>(to);
        return Outcome::Allowed;
      });
    });

    if (outcome != Outcome::Allowed)
      return Refuse(observed && verb != Verb::Can, change, target, outcome);
    if (verb != Verb::Stop) RunWaiting(change);
    return outcome;
  }

  [[nodiscard]] bool IsBusy() const {
    return change_ != nullptr && change_->phase != Phase::Entering;
  }

  STANCE_DETAIL_INLINE Outcome Refuse(bool heard, Change& change, Node* target, Outcome reason) {
    if (heard && !change.IsOrphaned() && IsRefusal(reason) &&
        Notify(change, current_, target, reason)) {
      change.phase = Phase::Entering;
      RunWaiting(change);
    }
    return change.IsOrphaned() ? Outcome::Destroyed : reason;
  }

  Outcome RefuseAsBusy(Verb verb, Node* target) {
    const bool heard = verb != Verb::Can && change_->phase != Phase::Observing;
    return !heard || Notify(*change_, current_, target, Outcome::Busy) ? Outcome::Busy
                                                                       : Outcome::Destroyed;
  }

  /// False if the observer destroyed the machine.
  STANCE_DETAIL_NOINLINE bool Notify(Change& change, Node* from, Node* to, Outcome outcome) {
    struct RestorePhase {
      Change& change;
      Phase phase;
      ~RestorePhase() { change.phase = phase; }
    } const restore{change, change.phase};
    change.phase = Phase::Observing;
    if (observer_) observer_(TTargets::MakeReport(from, to, ToResult(outcome)));
    return !change.IsOrphaned();
  }

  STANCE_DETAIL_INLINE void RunWaiting(Change& change) {
    if (STANCE_DETAIL_CHANCE(change.waitingVerb != Verb::Can, 0.001) && !change.IsOrphaned()) {
      RequestWithCare(std::exchange(change.waitingVerb, Verb::Can), change.waitingTarget);
    }
  }

  /// Counts every change, not the depth: a hook that makes two requests would double the work at
  /// each level.
  static bool CountChained(const Change& change) {
    Change* outermost = change.outer;
    if (outermost == nullptr) return true;
    while (outermost->outer != nullptr) outermost = outermost->outer;
    if (outermost->chained + 1 >= kMaxChainedChanges) return ChainTooLong();
    ++outermost->chained;
    return true;
  }
};

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
