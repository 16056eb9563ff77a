#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "stance/core/detail/time.hpp"
#include "stance/fsm/concepts.hpp"
#include "stance/fsm/detail/candidates.hpp"
#include "stance/fsm/state_ref.hpp"

namespace stance {

/// A list of states for a machine to try: highest priority first, and the first added among equals.
///
///     selector.Add(2, fall);
///     selector.Add(1, run);
///     machine.TrySetState(selector);
///
/// A guard may edit the selector while the machine goes through it. A state that it removes is not
/// tried, and one that it adds is tried if it sorts after the state being asked.
template <class TState>
class StateSelector {
 public:
  /// Adds a state, which may be null, or may be there already. A NaN priority is misuse.
  bool Add(float priority, TState* state) {
    if (detail::IsNan(priority)) {
      return detail::Misuse("The priority is NaN, so the state was not added. Pass a number.");
    }
    const Place place{priority, additions_++};
    const auto index = static_cast<std::ptrdiff_t>(FirstAfter(place));
    states_.insert(states_.begin() + index, state);
    places_.insert(places_.begin() + index, place);
    return true;
  }
  /// The same, by reference.
  bool Add(float priority, TState& state) { return Add(priority, __builtin_addressof(state)); }

  /// Adds an `IPrioritizable` state. Its `Priority()` is read once, now.
  template <StateArgument<TState> T>
  bool Add(T&& state) {
    auto* const pointer = detail::PointerTo<TState>(state);
    constexpr bool kHasPriority = IPrioritizable<decltype(*pointer)>;
    static_assert(kHasPriority, "Give the state a float Priority(), or call Add(priority, state).");
    if constexpr (kHasPriority) {
      if (pointer != nullptr) return Add(static_cast<float>(pointer->Priority()), pointer);
    }
    return detail::Misuse("A null state has no Priority(). Call Add(priority, nullptr).");
  }

  /// Removes every entry of the state, and returns whether there was one.
  bool Remove(TState* state) {
    const std::size_t before = size();
    for (auto i = std::ssize(states_); i-- > 0;) {
      if (states_.begin()[i] != state) continue;
      states_.erase(states_.begin() + i);
      places_.erase(places_.begin() + i);
    }
    return size() != before;
  }
  /// The same, by reference.
  bool Remove(TState& state) { return Remove(__builtin_addressof(state)); }

  /// Removes every state. It keeps the memory, so refilling it every frame doesn't allocate.
  void Clear() {
    states_.clear();
    places_.clear();
    additions_ = 0;
  }

  /// Iterates over `TState*`, in the order in which they are tried.
  [[nodiscard]] auto begin() const { return states_.begin(); }
  /// The end of the states.
  [[nodiscard]] auto end() const { return states_.end(); }
  /// How many entries there are.
  [[nodiscard]] std::size_t size() const { return states_.size(); }
  /// Whether there are none.
  [[nodiscard]] bool empty() const { return states_.empty(); }

 private:
  friend detail::SelectorAccess;

  /// Where an entry sorts. Unlike an index, it stays the same when other entries come and go.
  struct Place {
    [[nodiscard]] bool IsAfter(Place other) const {
      return priority < other.priority || (priority <= other.priority && addition > other.addition);
    }

    float priority;
    std::uint64_t addition;  ///< How many were added before it, since the last `Clear`.
  };

  /// The index of the first entry that sorts after `place`, or `size()`.
  [[nodiscard]] std::size_t FirstAfter(Place place) const {
    std::size_t index = 0;
    while (index < size() && !places_[index].IsAfter(place)) ++index;
    return index;
  }

  /// As `detail::RequestEach`, but it looks for the next entry afresh after each refusal.
  template <class TRequest>
  bool RequestEach(TRequest request) const {
    const std::uint64_t additionsAtFirst = additions_;
    const std::size_t mostRequests = size() + kMaxChainedChanges;
    for (std::size_t index = 0, requests = 0; index < size(); ++requests) {
      if (requests == mostRequests) {
        return detail::Misuse(
            "Guards kept adding states to the StateSelector that was being tried, so the search "
            "was cut off. Add a fallback once, and not on every refusal.");
      }
      TState* const state = states_[index];
      const Place place = places_[index];
      const detail::Outcome outcome = request(state);
      if (!detail::IsRefusal(outcome)) return outcome == detail::Outcome::Allowed;

      const bool isInPlace =
          index < size() && places_[index].addition == place.addition && states_[index] == state;
      index = isInPlace ? index + 1 : FirstAfter(place);
      // A state that has just refused, and added itself again, is not asked twice in a row.
      while (index < size() && states_[index] == state &&
             places_[index].addition >= additionsAtFirst) {
        ++index;
      }
    }
    return false;
  }

  std::vector<TState*> states_;
  std::vector<Place> places_;  ///< One for each state.
  std::uint64_t additions_ = 0;
};

}  // namespace stance
