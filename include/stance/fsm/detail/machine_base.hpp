#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "stance/fsm/detail/protocol.hpp"
#include "stance/fsm/detail/state_targets.hpp"
#include "stance/fsm/detail/timed_target.hpp"

namespace stance::detail {

template <class T, class TTargets>
concept TargetFor = TTargets::template kIsTarget<T>;

template <class T, class TTargets>
concept ItemFor = TargetFor<T, TTargets> || StateArgument<T, typename TTargets::StateType>;

template <class T>
auto FirstOf(T& range) -> decltype(*range.begin());
template <class T, std::size_t kCount>
T& FirstOf(T (&array)[kCount]);

/// A range of targets. What is itself a target, such as a string, is never a list.
template <class T, class TTargets>
concept ListFor = !TargetFor<T, TTargets> && requires(T& list) {
  { detail::FirstOf(list) } -> ItemFor<TTargets>;
};

/// An owned state's machine as a pointer, however the state returns it.
template <class TState>
auto* OwnerOf(TState& state) {
  if constexpr (std::is_pointer_v<std::remove_reference_t<decltype(state.OwnerStateMachine())>>) {
    return state.OwnerStateMachine();
  } else {
    return &state.OwnerStateMachine();
  }
}

/// The calls that `StateMachine` and `KeyedStateMachine` share. Each turns its argument into a
/// node, and hands that to the protocol.
template <class TTargets>
class MachineBase : public Protocol<TTargets>, protected TTargets {
  using TState = typename TTargets::StateType;
  using Node = typename TTargets::Node;
  using BracedList = std::initializer_list<typename TTargets::ListItem>;
  using ListAnswer = typename TTargets::ListAnswer;

 public:
  using Target = typename TTargets::Target;

  /// The current state and the time in it. The states' own data is the game's to save.
  class Snapshot {
   public:
    bool operator==(const Snapshot&) const = default;

   private:
    friend MachineBase;
    TimedTarget<Target> current_;
  };

  MachineBase(const MachineBase&) = delete;
  MachineBase& operator=(const MachineBase&) = delete;

  /// Asks the current state, then the target. Changes nothing.
  template <TargetFor<TTargets> T>
  ChangeResult CheckSetState(T&& target) {
    return ToResult(Ask<Verb::Can>(target));
  }
  template <TargetFor<TTargets> T>
  bool CanSetState(T&& target) {
    return Ask<Verb::Can>(target) == Outcome::Allowed;
  }
  /// True with no hook if the target is current, else `TryResetState`.
  template <TargetFor<TTargets> T>
  bool TrySetState(T&& target) {
    return Ask<Verb::Try>(target) == Outcome::Allowed;
  }
  /// Changes if both states agree. Re-enters the current state.
  template <TargetFor<TTargets> T>
  bool TryResetState(T&& target) {
    return Ask<Verb::Reset>(target) == Outcome::Allowed;
  }
  /// Changes without asking. From `OnExitState` or an observer, it waits for the change in flight.
  template <TargetFor<TTargets> T>
  bool ForceSetState(T&& target) {
    return Ask<Verb::Force>(target) == Outcome::Allowed;
  }

  // A list is tried in order, until one target passes.
  template <ListFor<TTargets> T>
  ListAnswer CanSetState(T&& list) {
    Node* passed = nullptr;
    AskEach<Verb::Can>(list, passed);
    return static_cast<ListAnswer>(passed);
  }
  template <ListFor<TTargets> T>
  bool TrySetState(T&& list) {
    Node* passed = nullptr;
    return AskEach<Verb::Try>(list, passed);
  }
  template <ListFor<TTargets> T>
  bool TryResetState(T&& list) {
    Node* passed = nullptr;
    return AskEach<Verb::Reset>(list, passed);
  }
  ListAnswer CanSetState(BracedList list) { return CanSetState<BracedList&>(list); }
  bool TrySetState(BracedList list) { return TrySetState<BracedList&>(list); }
  bool TryResetState(BracedList list) { return TryResetState<BracedList&>(list); }

  /// Exits the current state and leaves the machine empty, whatever that exit asks for.
  bool Stop() { return this->RequestWithCare(Verb::Stop, nullptr) == Outcome::Allowed; }

  /// Null while the machine is empty.
  [[nodiscard]] TState* CurrentState() const { return TTargets::StateOf(this->current_); }
  /// Of this machine's change in flight, else null.
  [[nodiscard]] TState* PreviousState() const {
    return this->change_ != nullptr ? this->change_->previous : nullptr;
  }
  [[nodiscard]] TState* NextState() const {
    return this->change_ != nullptr ? this->change_->next : nullptr;
  }

  /// Advances the time by `dt` seconds, then calls `OnStayState(dt)` if the state type has it.
  void Update(float dt) {
    if (!RequireTime(dt) || !this->RequireSettled() || this->current_ == nullptr) return;
    this->time_ = AddTime(this->time_, ToStep(dt));
    Call<Hook::Stay>(CurrentState(), dt);
  }
  /// Seconds of `Update` since the current state was entered.
  [[nodiscard]] float TimeInState() const { return ToSeconds(this->time_); }

  void SetAllowNullStates(bool allow) { this->allowNull_ = allow; }
  [[nodiscard]] bool AllowNullStates() const { return this->allowNull_; }

  /// The observer takes a `ChangeReport`. It hears each change, before `OnEnterState`, and each
  /// refused attempt. The machine keeps a copy of it; null removes it.
  template <class TObserver>
  void SetObserver(TObserver observer) {
    this->observer_.Set(std::move(observer));
  }

  [[nodiscard]] Snapshot Save() const {
    Snapshot snapshot;
    if (this->current_ == nullptr) return snapshot;
    if constexpr (TTargets::kKeyed) {
      snapshot.current_.Set(*this->current_->key, this->time_);
    } else {
      snapshot.current_.Set(this->current_, this->time_);
    }
    return snapshot;
  }
  /// Runs no hook.
  bool Restore(const Snapshot& snapshot) {
    if (snapshot.current_.present != 0) {
      const Target& target = snapshot.current_.Get();
      return Place(target, snapshot.current_.time);
    }
    if (!this->RequireSettled()) return false;
    this->Switch(nullptr, 0);
    return true;
  }
  /// For a loaded game: sets the state with no hook. Follow it with `InitializeAfterDeserialize`.
  template <TargetFor<TTargets> T>
  bool Restore(T&& target) {
    return Place(target, 0);
  }
  /// Runs the restored state's `OnEnterState`, with no previous state. The time in it is kept.
  bool InitializeAfterDeserialize() {
    return this->RequireSettled() &&
           (this->current_ == nullptr ||
            this->RequestWithCare(Verb::Initialize, this->current_) == Outcome::Allowed);
  }

 protected:
  friend struct MachineAccess;
  using Targets = TTargets;

  MachineBase() = default;
  ~MachineBase() = default;

  template <Verb kVerb, class T>
  Outcome Ask(T& target) {
    auto* const node = this->Find(target);
    if constexpr (TTargets::kKeyed) {
      if (node == nullptr && kVerb != Verb::Force) return this->RequestUnknown(kVerb);
    }
    return RequireEnterable(node) ? this->template Request<kVerb>(node) : Outcome::Misused;
  }

  template <class TFound>
  bool RequireEnterable(TFound* node) const {
    if constexpr (TTargets::kKeyed) {
      if (node != nullptr) return RequireOwn(node->state);
      return Misuse("The key is not in this machine, so nothing changed. Add(key, state) first.");
    } else {
      return RequireOwn(node);
    }
  }

  template <class TConcrete>
  bool RequireOwn(TConcrete* state) const {
    if (state == nullptr) {
      return this->allowNull_ ||
             Misuse(
                 "The state is null, so nothing changed. Call Stop() to empty the machine, or "
                 "SetAllowNullStates(true) to make null a state.");
    }
    if constexpr (IOwnedState<TConcrete>) {
      auto* const owner = OwnerOf(*state);
      if constexpr (std::is_convertible_v<decltype(owner), const MachineBase*>) {
        if (owner == this) return true;
      }
      return owner == nullptr ||
             Misuse(
                 "The state's OwnerStateMachine() is another machine, so nothing changed. Enter "
                 "it with TryEnterState(state), or give each machine its own states.");
    } else {
      return true;
    }
  }

 private:
  template <Verb kVerb, class TList>
  bool AskEach(TList& list, Node*& passed) {
    for (auto&& target : list) {
      const Outcome outcome = Ask<kVerb>(target);
      if (IsRefusal(outcome)) continue;
      if (outcome == Outcome::Allowed && kVerb == Verb::Can) passed = this->Find(target);
      return outcome == Outcome::Allowed;
    }
    return false;
  }

  template <class T>
  bool Place(T& target, Duration time) {
    auto* const node = this->Find(target);
    if (!this->RequireSettled() || !RequireEnterable(node)) return false;
    this->Switch(node, time);
    return true;
  }
};

/// What the helpers need of a machine beyond its public calls. For a user's own `IStateMachine`,
/// the public calls have to do.
struct MachineAccess {
  template <Verb kVerb, class TMachine, class T>
  static Outcome Ask(TMachine* machine, T& target) {
    if constexpr (requires { BaseOf(machine); }) {
      return BaseOf(machine).template Ask<kVerb>(target);
    } else if constexpr (kVerb == Verb::Force) {
      machine->ForceSetState(target);
      return Outcome::Allowed;
    } else {
      const bool allowed =
          kVerb == Verb::Try ? machine->TrySetState(target) : machine->TryResetState(target);
      return allowed ? Outcome::Allowed : Outcome::EnterRefused;
    }
  }

  template <class TMachine, class TState>
  static bool RequireOwn([[maybe_unused]] TMachine* machine, [[maybe_unused]] TState* state) {
    if constexpr (requires { BaseOf(machine); }) {
      return BaseOf(machine).RequireOwn(state);
    } else {
      return true;
    }
  }

 private:
  template <class TTargets>
  static MachineBase<TTargets>& BaseOf(MachineBase<TTargets>* machine) {
    return *machine;
  }
};

}  // namespace stance::detail
