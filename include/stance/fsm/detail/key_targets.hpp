#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/fsm/detail/state_targets.hpp"
#include "stance/fsm/key_change.hpp"

namespace stance {

/// The keys live until the observer returns.
template <class TKey, class TState>
struct KeyedChangeReport : ChangeReport<TState> {
  const std::optional<TKey>& previousKey;
  const std::optional<TKey>& nextKey;
};

namespace detail {

/// What `KeyedStateMachine` adds to the protocol: a target is a key in this table.
template <class TKey, class TState>
class KeyTargets {
 public:
  /// Has a fixed address, so a hook may add and remove other keys.
  struct Node {
    std::optional<TKey> key;
    TState* state;
  };

  using StateType = TState;
  using Target = TKey;
  using OptionalTarget = std::optional<TKey>;
  /// Strings are compared as views, so that asking for one allocates nothing.
  using ListItem = std::conditional_t<std::is_convertible_v<const TKey&, std::string_view>,
                                      std::string_view, TKey>;
  using ListAnswer = bool;
  using Report = KeyedChangeReport<TKey, TState>;
  using KeyGuard = KeyChange<TKey>;
  using Entries = std::vector<std::pair<TKey, TState*>>;

  static constexpr bool kKeyed = true;
  template <class T>
  static constexpr bool kIsTarget =
      std::is_convertible_v<T, ListItem> && !std::is_null_pointer_v<std::remove_cvref_t<T>> &&
      !(std::is_same_v<TKey, bool> && std::is_pointer_v<std::remove_cvref_t<T>>);

  /// Null if unknown. A state, as a selector or an owned state gives it, means its first key.
  template <class T>
  [[nodiscard]] Node* Find(T& target) const {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if constexpr (kIsTarget<T&>) {
        if (static_cast<const ListItem&>(entries_[i].first) == static_cast<ListItem>(target)) {
          return nodes_[i].get();
        }
      } else if (entries_[i].second == PointerTo<TState>(target)) {
        return nodes_[i].get();
      }
    }
    return nullptr;
  }

  static TState* StateOf(Node* node) { return node != nullptr ? node->state : nullptr; }
  static const OptionalTarget& TargetOf(Node* node) {
    return node != nullptr ? node->key : kNoKey<TKey>;
  }
  static Report MakeReport(Node* from, Node* to, ChangeResult result) {
    return {{StateOf(from), StateOf(to), result}, TargetOf(from), TargetOf(to)};
  }

  [[nodiscard]] const Entries& AllEntries() const { return entries_; }

  void Insert(TKey key, TState* state) {
    // The node goes first: if the second step throws, it is only a spare one.
    nodes_.insert(nodes_.begin() + std::ssize(entries_), std::make_unique<Node>(Node{key, state}));
    entries_.emplace_back(std::move(key), state);
  }

  /// A change in flight may still name the node, so it is then kept until a later call.
  void Erase(const Node* node, bool changeInFlight) {
    auto at = nodes_.begin();
    while (at->get() != node) ++at;
    entries_.erase(entries_.begin() + (at - nodes_.begin()));
    for (; at + 1 != nodes_.end(); ++at) at->swap(at[1]);
    if (!changeInFlight) nodes_.resize(entries_.size());
  }

 private:
  Entries entries_;
  std::vector<std::unique_ptr<Node>> nodes_;  ///< One for each entry, then the removed ones.
};

}  // namespace detail
}  // namespace stance
