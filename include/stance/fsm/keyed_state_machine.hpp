#pragma once

#include <cstddef>
#include <optional>

#include "stance/fsm/detail/key_targets.hpp"
#include "stance/fsm/detail/machine_base.hpp"

namespace stance {

/// A machine whose targets are keys: enums, integers, strings, or any type with `==`.
template <class TKey, class TState>
class KeyedStateMachine : public detail::MachineBase<detail::KeyTargets<TKey, TState>> {
  using Table = detail::KeyTargets<TKey, TState>;
  using Base = detail::MachineBase<Table>;

 public:
  using Key = TKey;

  KeyedStateMachine() = default;

  /// Adds the pair and enters it at once, without asking.
  template <detail::TargetFor<Table> K, detail::StateArgument<TState> S>
  KeyedStateMachine(const K& key, S&& state) {
    ForceSetState(key, state);
  }

  /// A duplicate key is misuse. One state may have several keys.
  template <detail::TargetFor<Table> K, detail::StateArgument<TState> S>
  bool Add(const K& key, S&& state) {
    if (Contains(key)) {
      return detail::Misuse(
          "The key already has a state in this machine, so nothing changed. Remove(key) first, or "
          "use another key.");
    }
    auto* const pointer = detail::PointerTo<TState>(state);
    if (!this->RequireOwn(pointer)) return false;
    this->Insert(static_cast<TKey>(key), pointer);
    return true;
  }

  /// False if the key is unknown. Removing the current key, or one being entered, is misuse.
  template <detail::TargetFor<Table> K>
  bool Remove(const K& key) {
    const auto* node = this->Find(key);
    if (node == nullptr) return false;
    if (this->IsInUse(node)) {
      return detail::Misuse(
          "The key is current, or about to be, so it was not removed. Change state or Stop() "
          "first.");
    }
    this->Erase(node, this->change_ != nullptr);
    return true;
  }

  /// Null if the key is unknown.
  template <detail::TargetFor<Table> K>
  [[nodiscard]] TState* GetState(const K& key) const {
    return Table::StateOf(this->Find(key));
  }
  template <detail::TargetFor<Table> K>
  [[nodiscard]] bool Contains(const K& key) const {
    return this->Find(key) != nullptr;
  }

  /// Empty while the machine is. The reference lives until that key is removed.
  [[nodiscard]] const std::optional<TKey>& CurrentKey() const {
    return Table::TargetOf(this->current_);
  }

  // Pairs of a key and a state pointer, in the order added.
  [[nodiscard]] auto begin() const { return this->AllEntries().begin(); }
  [[nodiscard]] auto end() const { return this->AllEntries().end(); }
  [[nodiscard]] std::size_t size() const { return this->AllEntries().size(); }

  // These forms first add the pair, if the key is new.
  using Base::ForceSetState;
  using Base::TryResetState;
  using Base::TrySetState;
  template <detail::TargetFor<Table> K, detail::StateArgument<TState> S>
  bool TrySetState(const K& key, S&& state) {
    return AddIfNew(key, state) && TrySetState(key);
  }
  template <detail::TargetFor<Table> K, detail::StateArgument<TState> S>
  bool TryResetState(const K& key, S&& state) {
    return AddIfNew(key, state) && TryResetState(key);
  }
  template <detail::TargetFor<Table> K, detail::StateArgument<TState> S>
  bool ForceSetState(const K& key, S&& state) {
    return AddIfNew(key, state) && ForceSetState(key);
  }

 protected:
  template <class K, class S>
  bool AddIfNew(const K& key, S& state) {
    if (!this->RequireNotAsking()) return false;
    const auto* node = this->Find(key);
    return (node != nullptr && node->state == detail::PointerTo<TState>(state)) || Add(key, state);
  }
};

}  // namespace stance
