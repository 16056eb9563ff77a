#pragma once

#include <concepts>

#include "stance/fsm/detail/machine_access.hpp"
#include "stance/fsm/state_machine.hpp"

namespace stance {

/// A plain or a keyed machine, plus a default: the state that a finished action goes back to.
///
///     WithDefault<StateMachine<State>> machine{idle};
///     machine.TrySetState(attack);
///     machine.ForceSetDefaultState();
template <class TMachine>
class WithDefault : public TMachine {
  static constexpr bool kKeyed = detail::KeyedMachine<TMachine>;
  using StateType = detail::StateTypeOf<TMachine>;

 public:
  /// Starts empty, with no default.
  WithDefault() = default;

  /// For a plain machine: makes `state` the default, and enters it without asking.
  template <StateArgument<StateType> T>
    requires(!kKeyed)
  explicit WithDefault(T&& state) {  // NOLINT(*-forwarding-reference-overload): constrained
    SetDefaultState(state);
  }

  // clang-format off
  template <detail::UnfitState<StateType> T>
  explicit WithDefault(T&&) STANCE_DETAIL_MISTAKE("Pass a state that derives from the state type of the machine, and not a temporary or a const one.");
  // clang-format on

  /// For a keyed machine: adds the pair, makes it the default, and enters it without asking.
  template <std::convertible_to<typename TMachine::TargetRef> K>
    requires kKeyed
  WithDefault(const K& key, StateRef<StateType> state) {
    SetDefaultState(key, state);
  }

  /// Sets the default, to a state or a key. If the machine is empty, it also enters it, unasked.
  bool SetDefaultState(typename TMachine::TargetRef target) {
    auto& machine = detail::BaseMachineOf(*this);
    if (!machine.RequireEnterable(target)) return false;
    const bool enter = machine.Core().CurrentState() == nullptr && machine.Find(target) != nullptr;
    if (enter && !machine.Core().RequireNotAsking()) return false;
    default_ = machine.OptionalTargetOf(machine.Find(target));
    return !enter || machine.ForceSetState(target);
  }

  /// For a keyed machine: adds the pair if the key is new, and then calls `SetDefaultState(key)`.
  template <std::convertible_to<typename TMachine::TargetRef> K>
    requires kKeyed
  bool SetDefaultState(const K& key, StateRef<StateType> state) {
    return detail::BaseMachineOf(*this).AddIfNew(key, state) && SetDefaultState(key);
  }

  /// A state pointer, or an optional key. It is empty until a default is set.
  [[nodiscard]] const typename TMachine::OptionalTarget& DefaultState() const { return default_; }

  /// `TrySetState` with the default. With no default, this and the next two are misuse.
  bool TrySetDefaultState() { return RequestDefault<detail::Verb::Try>(); }
  /// `TryResetState` with the default.
  bool TryResetDefaultState() { return RequestDefault<detail::Verb::Reset>(); }
  /// `ForceSetState` with the default.
  bool ForceSetDefaultState() { return RequestDefault<detail::Verb::Force>(); }

  /// The machine's snapshot, plus the default, so that rollback undoes a change to that too.
  class Snapshot : public TMachine::Snapshot {
   public:
    /// Whether both have the same machine and default.
    bool operator==(const Snapshot&) const = default;

   private:
    friend WithDefault;
    detail::TimedTarget<typename TMachine::Target> default_;
  };

  /// Saves the machine and its default.
  [[nodiscard]] Snapshot Save() const {
    Snapshot snapshot;
    static_cast<typename TMachine::Snapshot&>(snapshot) = TMachine::Save();
    if (default_) snapshot.default_.Set(DefaultTarget(), 0);
    return snapshot;
  }

  using TMachine::Restore;

  /// Puts the machine and its default back, with no hook. False after misuse.
  bool Restore(const Snapshot& snapshot) {
    if (!TMachine::Restore(static_cast<const typename TMachine::Snapshot&>(snapshot))) return false;
    if (snapshot.default_.present != 0) {
      default_ = snapshot.default_.target.Get();
    } else {
      default_ = typename TMachine::OptionalTarget{};
    }
    return true;
  }

 private:
  [[nodiscard]] const typename TMachine::Target& DefaultTarget() const {
    if constexpr (kKeyed) {
      return *default_;
    } else {
      return default_;
    }
  }

  template <detail::Verb kVerb>
  bool RequestDefault() {
    const bool nullIsTheDefault = !kKeyed && this->AllowNullStates();
    if (!default_ && !nullIsTheDefault) {
      return detail::Misuse(
          "The machine has no default state, so nothing changed. Call SetDefaultState first.");
    }
    return detail::MachineAccess::Request<kVerb>(*this, DefaultTarget()) ==
           detail::Outcome::Allowed;
  }

  typename TMachine::OptionalTarget default_{};
};

}  // namespace stance
