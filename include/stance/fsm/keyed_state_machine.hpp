#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "stance/fsm/detail/keyed_entry.hpp"
#include "stance/fsm/key_change.hpp"
#include "stance/fsm/key_ref.hpp"
#include "stance/fsm/keyed_change_report.hpp"
#include "stance/fsm/state_machine.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance {

/// A list for a keyed machine: a range of keys, or of states, each of which stands for its first
/// key.
template <class T, class TKey, class TState>
concept KeyOrStateRange = !KeyArgument<T, TKey> && requires(T& range) {
  requires KeyArgument<decltype(detail::FirstOf(range)), TKey> ||
               StateArgument<decltype(detail::FirstOf(range)), TState>;
};

/// A machine whose states are named by keys: enums, integers, strings, or any type with `==`.
///
///     KeyedStateMachine<Move, State> machine{Move::Idle, idle};
///     machine.Add(Move::Jump, jump);
///     machine.TrySetState(Move::Jump);
///
/// It follows all the rules of `StateMachine`, which it is built on. A key is found by a linear
/// search, which suits tens of them. The calls that store a key are templates, so that a string key
/// can be made from whichever kind of string you pass.
template <class TKey, class TState>
class KeyedStateMachine {
 public:
  /// The type of the keys.
  using Key = TKey;
  /// What a request names. The helpers use these, to serve plain machines with the same code.
  using Target = TKey;
  /// A target as a parameter.
  using TargetRef = KeyRef<TKey>;
  /// A target, or none.
  using OptionalTarget = std::optional<TKey>;

  /// Starts empty, with no keys.
  KeyedStateMachine() = default;

  /// Adds the pair and enters it at once, without asking.
  template <KeyArgument<TKey> K>
  KeyedStateMachine(const K& key, StateRef<TState> state) {
    ForceSetState(key, state);
  }

  // clang-format off
  KeyedStateMachine(const KeyedStateMachine&) = delete;  // A machine can't move: keep its owner in a std::deque or a std::unique_ptr.
  // clang-format on
  KeyedStateMachine& operator=(const KeyedStateMachine&) = delete;

  /// Runs no hook.
  ~KeyedStateMachine() {
    for (std::unique_ptr<Entry>& entry : entries_) KeepUntilChangeEnds(entry);
  }

  // ---- The keys

  /// Adds a pair. A duplicate key is misuse. One state may have several keys.
  template <KeyArgument<TKey> K>
  bool Add(const K& key, StateRef<TState> state) {
    if (Contains(key)) {
      return detail::Misuse(
          "The key already has a state in this machine, so nothing changed. Remove(key) first, or "
          "use another key.");
    }
    if (!state.RequireFitFor(this, AllowNullStates())) return false;
    std::unique_ptr<Entry> entry{new Entry{static_cast<TKey>(key), state.Get()}};
    // With room made first, the two lists stay in step even if a step throws.
    if (entries_.size() == entries_.capacity()) entries_.reserve(2 * entries_.size() + 1);
    pairs_.emplace_back(*entry->key, entry->state);
    entries_.push_back(std::move(entry));
    return true;
  }

  /// False if the key is unknown. Removing one that is current, or about to be, is misuse.
  bool Remove(KeyRef<TKey> key) {
    const std::size_t index = IndexOf(key);
    if (index == size()) return false;
    if (IsInUse(entries_[index].get())) {
      return detail::Misuse(
          "The key is current, or about to be, so it was not removed. Change state or Stop() "
          "first.");
    }
    machine_.listeners_.Tell({detail::MachineEvent::Removing, entries_[index].get()});
    KeepUntilChangeEnds(entries_[index]);
    pairs_.erase(pairs_.begin() + static_cast<std::ptrdiff_t>(index));
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(index));
    return true;
  }

  /// The key's state. Null if the key is unknown.
  [[nodiscard]] TState* GetState(KeyRef<TKey> key) const { return detail::StateOf(Find(key)); }

  /// Whether the key has been added.
  [[nodiscard]] bool Contains(KeyRef<TKey> key) const { return Find(key) != nullptr; }

  /// Iterates over `std::pair<TKey, TState*>`, in the order added.
  [[nodiscard]] auto begin() const { return pairs_.begin(); }
  /// The end of the pairs.
  [[nodiscard]] auto end() const { return pairs_.end(); }
  /// How many keys there are.
  [[nodiscard]] std::size_t size() const { return pairs_.size(); }

  // ---- The verbs

  /// Asks the current state's `CanExitState`, and then the key's `CanEnterState`. Changes nothing.
  /// False for an unknown key.
  bool CanSetState(KeyRef<TKey> key) { return Request<Verb::Check>(key) == Outcome::Allowed; }

  /// As `CanSetState`, but says why not. An unknown key is `Invalid`.
  ChangeResult CheckSetState(KeyRef<TKey> key) {
    return detail::ToResult(Request<Verb::Check>(key));
  }

  /// Changes to `key` if both guards agree. If it is current already, this is true with no hook.
  bool TrySetState(KeyRef<TKey> key) { return Request<Verb::Try>(key) == Outcome::Allowed; }

  /// As `TrySetState`, but a key that is current already is asked, exited and entered again.
  bool TryResetState(KeyRef<TKey> key) { return Request<Verb::Reset>(key) == Outcome::Allowed; }

  /// Changes to `key` without asking. From `OnExitState` or an observer, it waits for the change in
  /// flight. An unknown key is misuse.
  bool ForceSetState(KeyRef<TKey> key) { return Request<Verb::Force>(key) == Outcome::Allowed; }

  /// Exits the current state and leaves the machine empty, whatever that exit asks for. The keys
  /// stay. It waits as `ForceSetState` does.
  bool Stop() { return machine_.Stop(); }

  // ---- The verbs for a pair. A key that has another state already is misuse.

  /// Adds the pair if the key is new, and then calls `TrySetState(key)`.
  template <KeyArgument<TKey> K>
  bool TrySetState(const K& key, StateRef<TState> state) {
    return AddIfNew(key, state) && TrySetState(key);
  }

  /// Adds the pair if the key is new, and then calls `TryResetState(key)`.
  template <KeyArgument<TKey> K>
  bool TryResetState(const K& key, StateRef<TState> state) {
    return AddIfNew(key, state) && TryResetState(key);
  }

  /// Adds the pair if the key is new, and then calls `ForceSetState(key)`.
  template <KeyArgument<TKey> K>
  bool ForceSetState(const K& key, StateRef<TState> state) {
    return AddIfNew(key, state) && ForceSetState(key);
  }

  // ---- The verbs for a list: a range, a `StateSelector`, or `{Move::Jump, Move::Idle}`

  /// Whether any of them could be entered. The current one is asked too.
  template <KeyOrStateRange<TKey, TState> TRange>
  bool CanSetState(TRange&& targets) {
    return RequestEach<Verb::Check>(targets);
  }

  /// Calls `TrySetState` with each, until one is true. So it stops at the current one, unasked.
  template <KeyOrStateRange<TKey, TState> TRange>
  bool TrySetState(TRange&& targets) {
    return RequestEach<Verb::Try>(targets);
  }

  /// Calls `TryResetState` with each, until one is true.
  template <KeyOrStateRange<TKey, TState> TRange>
  bool TryResetState(TRange&& targets) {
    return RequestEach<Verb::Reset>(targets);
  }

  /// `CanSetState` for a braced list.
  bool CanSetState(std::initializer_list<KeyView<TKey>> keys) { return CanSetState<>(keys); }
  /// `TrySetState` for a braced list.
  bool TrySetState(std::initializer_list<KeyView<TKey>> keys) { return TrySetState<>(keys); }
  /// `TryResetState` for a braced list.
  bool TryResetState(std::initializer_list<KeyView<TKey>> keys) { return TryResetState<>(keys); }

  // ---- Where it is

  /// Empty while the machine is. The reference lives until that key is removed.
  [[nodiscard]] const std::optional<TKey>& CurrentKey() const {
    return detail::KeyOf(machine_.CurrentState());
  }

  /// Null while the machine is empty.
  [[nodiscard]] TState* CurrentState() const { return detail::StateOf(machine_.CurrentState()); }

  /// The state that this machine's change in flight is leaving. Null outside a change.
  [[nodiscard]] TState* PreviousState() const { return detail::StateOf(machine_.PreviousState()); }

  /// The state that this machine's change in flight is entering. Null outside a change.
  [[nodiscard]] TState* NextState() const { return detail::StateOf(machine_.NextState()); }

  // ---- Time

  /// Adds `dt` seconds to the time in the state, and then calls its `OnStayState(dt)` if `TState`
  /// has one. A machine that needs neither needs no updates.
  void Update(float dt) { machine_.Update(dt); }

  /// Seconds of `Update` since the current key was entered.
  [[nodiscard]] float TimeInState() const { return machine_.TimeInState(); }

  /// Whether the time in the state has reached `seconds`. A wait of N ticks holds after exactly N
  /// updates, which a comparison with `TimeInState()` can miss by one.
  [[nodiscard]] bool HasElapsed(float seconds) const { return machine_.HasElapsed(seconds); }

  // ---- Settings

  /// Lets a key have a null state, which has no hooks. At first, that is misuse.
  void SetAllowNullStates(bool allow) { machine_.SetAllowNullStates(allow); }

  /// Whether a key may have a null state.
  [[nodiscard]] bool AllowNullStates() const { return machine_.AllowNullStates(); }

  /// `observer` takes a `const KeyedChangeReport<TKey, TState>&`. It hears each change, before
  /// `OnEnterState`, and each refused attempt. The machine keeps a copy, in place of any other.
  /// Null removes it.
  template <class TObserver>
  void SetObserver(TObserver observer) {
    auto callback =
        detail::KeepCallable<void, const KeyedChangeReport<TKey, TState>&>(std::move(observer));
    if (!callback) return machine_.SetObserver(nullptr);
    machine_.SetObserver([callback](const ChangeReport<Entry>& report) {
      callback({{detail::StateOf(report.previous), detail::StateOf(report.next), report.result},
                detail::KeyOf(report.previous),
                detail::KeyOf(report.next)});
    });
  }

  // ---- Rollback and save games

  /// The current key and the time in it. The states' own data is the game's to save.
  class Snapshot {
   public:
    /// Whether both have the same key and time.
    bool operator==(const Snapshot&) const = default;

   private:
    friend KeyedStateMachine;
    detail::TimedTarget<TKey> current_;
  };

  /// With enum or integer keys, a snapshot holds no address and no padding. So it can be hashed, or
  /// restored into another machine.
  [[nodiscard]] Snapshot Save() const {
    Snapshot snapshot;
    if (CurrentKey()) snapshot.current_.Set(*CurrentKey(), machine_.Time());
    return snapshot;
  }

  /// Puts the key and its time back, with no hook. An unknown key is misuse.
  bool Restore(const Snapshot& snapshot) {
    if (snapshot.current_.present == 0) return machine_.SetWithoutHooks(nullptr, 0);
    const TKey& key = snapshot.current_.target.Get();
    return RequireEnterable(key) && machine_.SetWithoutHooks(Find(key), snapshot.current_.time);
  }

  /// For a loaded game: sets the key and the seconds in it, with no hook.
  /// `InitializeAfterDeserialize` may follow.
  bool Restore(KeyRef<TKey> key, float seconds = 0) {
    return RequireEnterable(key) && machine_.Restore(Find(key), seconds);
  }

  /// Runs the restored state's `OnEnterState`, with no previous state. The time in it is kept.
  bool InitializeAfterDeserialize() { return machine_.InitializeAfterDeserialize(); }

 private:
  template <class>
  friend class WithDefault;
  template <class, std::size_t>
  friend class WithHistory;
  friend detail::MachineAccess;

  using Entry = detail::KeyedEntry<TKey, TState>;
  using Verb = detail::Verb;
  using Outcome = detail::Outcome;

  /// `target` is a key, or a state that stands for its first key.
  template <Verb kVerb, class T>
  Outcome Request(T& target) {
    Entry* const entry = FindKeyOrState(target);
    if (entry == nullptr && kVerb != Verb::Force) return RefuseUnknownKey(kVerb, target);
    return RequireEntry(entry) ? machine_.template Request<kVerb>(entry) : Outcome::Misused;
  }

  template <Verb kVerb, class TRange>
  bool RequestEach(TRange& targets) {
    return detail::RequestEach(
        targets, [this](auto& target) { return this->template Request<kVerb>(target); });
  }

  /// No guard is asked, but the observer hears of it as of any other refusal.
  template <class T>
  Outcome RefuseUnknownKey(Verb verb, T& target) {
    if (!machine_.RequireNotAsking()) return Outcome::Misused;
    if (verb != Verb::Check) ReportUnknownKey(target);
    if (machine_.IsBusy()) return machine_.RefuseAsBusy(verb, nullptr);
    detail::ChangeInFlight<Entry> change{{&machine_, machine_.current_, nullptr, verb},
                                         machine_.change_,
                                         machine_.listeners_.HasObserver()};
    const detail::ChangeScope scope{machine_.change_, change};
    return machine_.Refuse(Outcome::UnknownKey);
  }

  template <class T>
  void ReportUnknownKey([[maybe_unused]] T& target) const {
    detail::MachineNews<Entry> news{detail::MachineEvent::UnknownKey, machine_.current_};
    if constexpr (std::is_convertible_v<T&, KeyRef<TKey>>) {
      const KeyRef<TKey>& key = target;
      news.key = std::addressof(key.Get());
      machine_.listeners_.Tell(news);
    } else {
      machine_.listeners_.Tell(news);
    }
  }

  template <class K>
  bool AddIfNew(const K& key, StateRef<TState> state) {
    if (!machine_.RequireNotAsking()) return false;
    const Entry* const entry = Find(key);
    return (entry != nullptr && entry->state == state.Get()) || Add(key, state);
  }

  void KeepUntilChangeEnds(std::unique_ptr<Entry>& entry) {
    auto* outermost = machine_.change_;
    if (outermost == nullptr) return;
    while (outermost->outer != nullptr) outermost = outermost->outer;
    entry->nextRemoved = std::move(outermost->firstRemoved);
    outermost->firstRemoved = std::move(entry);
  }

  /// Whether the entry is current, or about to be.
  [[nodiscard]] bool IsInUse(const Entry* entry) const {
    for (const auto* change = machine_.change_; change != nullptr; change = change->outer) {
      const bool beforeSwitch = change->phase == detail::ChangePhase::Asking ||
                                change->phase == detail::ChangePhase::Exiting;
      if (beforeSwitch && change->next == entry) return true;
      if (change->hasWaitingRequest && change->waitingRequest.next == entry) return true;
    }
    return entry == machine_.CurrentState();
  }

  /// `size()` if the key is unknown.
  [[nodiscard]] std::size_t IndexOf(const KeyRef<TKey>& key) const {
    for (std::size_t i = 0; i < size(); ++i) {
      if (detail::ViewOf<TKey>(pairs_[i].first) == key.Get()) return i;
    }
    return size();
  }

  /// Null if the key is unknown.
  [[nodiscard]] Entry* Find(const KeyRef<TKey>& key) const {
    const std::size_t index = IndexOf(key);
    return index < size() ? entries_[index].get() : nullptr;
  }

  template <class T>
  [[nodiscard]] Entry* FindKeyOrState(T& target) const {
    if constexpr (std::is_convertible_v<T&, KeyRef<TKey>>) {
      return Find(target);
    } else {
      for (const std::unique_ptr<Entry>& entry : entries_) {
        if (entry->state == detail::PointerTo<TState>(target)) return entry.get();
      }
      return nullptr;
    }
  }

  [[nodiscard]] bool RequireEnterable(const KeyRef<TKey>& key) const {
    return RequireEntry(Find(key));
  }

  [[nodiscard]] bool RequireEntry(const Entry* entry) const {
    if (entry != nullptr) {
      return StateRef<TState>{entry->state}.RequireFitFor(this, AllowNullStates());
    }
    return detail::Misuse(
        "The key is not in this machine, so nothing changed. Add(key, state) first.");
  }

  // ---- For the helpers, which use the same names in a plain machine

  using CoreState = Entry;
  StateMachine<Entry>& Core() { return machine_; }
  static const TKey& TargetOf(const Entry& entry) { return *entry.key; }
  static const std::optional<TKey>& OptionalTargetOf(const Entry* entry) {
    return detail::KeyOf(entry);
  }

  std::vector<std::pair<TKey, TState*>> pairs_;  ///< What `begin` and `end` show.
  std::vector<std::unique_ptr<Entry>> entries_;  ///< The same pairs, each at a fixed address.
  StateMachine<Entry> machine_;
};

}  // namespace stance

STANCE_DETAIL_END_STACK_POINTERS
