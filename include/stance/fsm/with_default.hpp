#pragma once

#include "stance/fsm/detail/machine_base.hpp"

namespace stance {

/// `TMachine`, plus a target to fall back to.
template <class TMachine>
class WithDefault : public TMachine {
  using Table = typename TMachine::Targets;
  using OptionalTarget = typename Table::OptionalTarget;

 public:
  /// Also holds the default, so that rollback undoes a change to it.
  class Snapshot : public TMachine::Snapshot {
   public:
    bool operator==(const Snapshot&) const = default;

   private:
    friend WithDefault;
    detail::TimedTarget<typename TMachine::Target> default_;
  };

  WithDefault() = default;

  template <detail::TargetFor<Table> T>
    requires(!Table::kKeyed)
  explicit WithDefault(T&& state) {  // NOLINT(*-forwarding-reference-overload): constrained
    SetDefaultState(state);
  }

  template <detail::TargetFor<Table> K, detail::StateArgument<typename Table::StateType> S>
    requires Table::kKeyed
  WithDefault(const K& key, S&& state) {
    SetDefaultState(key, state);
  }

  /// Also enters the target, without asking, if the machine is empty.
  template <detail::TargetFor<Table> T>
  bool SetDefaultState(T&& target) {
    auto* const node = this->Find(target);
    const bool enter = this->current_ == nullptr && node != nullptr;
    if (!this->RequireEnterable(node) || (enter && !this->RequireNotAsking())) return false;
    default_ = Table::TargetOf(node);
    return !enter || this->ForceSetState(target);
  }

  /// First adds the pair, if the key is new.
  template <detail::TargetFor<Table> K, detail::StateArgument<typename Table::StateType> S>
    requires Table::kKeyed
  bool SetDefaultState(const K& key, S&& state) {
    return this->AddIfNew(key, state) && SetDefaultState(key);
  }

  /// A state pointer, or an optional key.
  [[nodiscard]] const OptionalTarget& DefaultState() const { return default_; }

  bool TrySetDefaultState() { return AskDefault<detail::Verb::Try>(); }
  bool TryResetDefaultState() { return AskDefault<detail::Verb::Reset>(); }
  bool ForceSetDefaultState() { return AskDefault<detail::Verb::Force>(); }

  [[nodiscard]] Snapshot Save() const {
    Snapshot snapshot;
    static_cast<typename TMachine::Snapshot&>(snapshot) = TMachine::Save();
    if (default_) snapshot.default_.Set(DefaultTarget(), 0);
    return snapshot;
  }

  using TMachine::Restore;
  bool Restore(const Snapshot& snapshot) {
    if (!TMachine::Restore(snapshot)) return false;
    if (snapshot.default_.present != 0) {
      default_ = snapshot.default_.Get();
    } else {
      default_ = OptionalTarget{};
    }
    return true;
  }

 private:
  [[nodiscard]] const typename TMachine::Target& DefaultTarget() const {
    if constexpr (Table::kKeyed) {
      return *default_;
    } else {
      return default_;
    }
  }

  template <detail::Verb kVerb>
  bool AskDefault() {
    if (!default_ && (Table::kKeyed || !this->AllowNullStates())) {
      return detail::Misuse(
          "The machine has no default state, so nothing changed. Call SetDefaultState first.");
    }
    return this->template Ask<kVerb>(DefaultTarget()) == detail::Outcome::Allowed;
  }

  OptionalTarget default_{};
};

}  // namespace stance
