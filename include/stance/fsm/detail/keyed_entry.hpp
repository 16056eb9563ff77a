#pragma once

#include <memory>
#include <optional>

#include "stance/fsm/detail/change_in_flight.hpp"
#include "stance/fsm/detail/hooks.hpp"
#include "stance/fsm/key_change.hpp"
#include "stance/fsm/state_behaviour.hpp"

// A keyed machine is a `StateMachine` whose states are these entries. So two keys of one state are
// different targets, and the key changes at the very moment that the state does.

namespace stance::detail {

/// A key and its state, which may be null. It passes each hook on to that state.
template <class TKey, class TState>
struct KeyedEntry {
  bool CanEnterState() { return state == nullptr || HooksOf(*state).CanEnterState(); }
  bool CanExitState() { return state == nullptr || HooksOf(*state).CanExitState(); }
  void OnEnterState() {
    if (state != nullptr) HooksOf(*state).OnEnterState();
  }
  void OnExitState() {
    if (state != nullptr) HooksOf(*state).OnExitState();
  }
  void OnStayState(float dt) {
    if (state == nullptr) return;
    auto&& hooks = HooksOf(*state);
    RunStayHook(hooks, dt);
  }

  std::optional<TKey> key;  ///< Never empty. `CurrentKey` returns a reference to it.
  TState* state;
  std::unique_ptr<KeyedEntry> nextRemoved{};
};

/// A hook may remove a key, or destroy the machine, while the game holds a reference to that key.
/// The outermost change then owns the entry.
template <class TKey, class TState>
struct RemovedStates<KeyedEntry<TKey, TState>> {
  ~RemovedStates() {
    while (firstRemoved != nullptr) firstRemoved = std::move(firstRemoved->nextRemoved);
  }

  std::unique_ptr<KeyedEntry<TKey, TState>> firstRemoved;
};

template <class TKey, class TState>
TState* StateOf(const KeyedEntry<TKey, TState>* entry) {
  return entry != nullptr ? entry->state : nullptr;
}

template <class TKey, class TState>
const std::optional<TKey>& KeyOf(const KeyedEntry<TKey, TState>* entry) {
  return entry != nullptr ? entry->key : kNoKey<TKey>;
}

template <class TKey, class TState>
void EnableBehaviour(BehaviourLink& link, KeyedEntry<TKey, TState>* current) {
  EnableBehaviour(link, StateOf(current));
}

/// Shows a change of entries as a `StateChange` and a `KeyChange`.
template <class TKey, class TState>
class PublishedChange<KeyedEntry<TKey, TState>> {
  using Entry = KeyedEntry<TKey, TState>;

 public:
  explicit PublishedChange(const ChangeInFlight<Entry>& change)
      : states_{{nullptr, StateOf(change.previous), StateOf(change.next), change.verb}},
        keys_{{&change.machineDestroyed, &KeyOf(change.previous), &KeyOf(change.next)}} {}

 private:
  LinkedRecord<ChangeRecord<TState>> states_;
  LinkedRecord<KeyRecord<TKey>> keys_;
  Published<ChangeRecord<TState>> publishedStates_{states_};
  Published<KeyRecord<TKey>> publishedKeys_{keys_};
};

}  // namespace stance::detail
