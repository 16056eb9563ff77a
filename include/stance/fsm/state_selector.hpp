#pragma once

#include <cstddef>
#include <vector>

#include "stance/core/time.hpp"
#include "stance/fsm/concepts.hpp"
#include "stance/fsm/state_ref.hpp"

namespace stance {

/// A range of state pointers for any list call: highest priority first, and the first added among
/// equals. `Clear` keeps the memory, so refilling it every frame doesn't allocate.
template <class TState>
class StateSelector {
 public:
  /// A state may be added more than once.
  template <StateArgument<TState> T>
  bool Add(float priority, T&& state) {
    if (detail::IsNan(priority)) {
      return detail::Misuse("The priority is NaN, so the state was not added. Pass a number.");
    }
    auto at = priorities_.begin();
    while (at != priorities_.end() && *at >= priority) ++at;
    states_.insert(states_.begin() + (at - priorities_.begin()), detail::PointerTo<TState>(state));
    priorities_.insert(at, priority);
    return true;
  }

  /// Reads the state's `Priority()` once, now.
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
  template <StateArgument<TState> T>
  bool Remove(T&& state) {
    const TState* const removed = detail::PointerTo<TState>(state);
    const std::size_t before = size();
    for (auto i = std::ssize(states_); i-- > 0;) {
      if (states_.begin()[i] != removed) continue;
      states_.erase(states_.begin() + i);
      priorities_.erase(priorities_.begin() + i);
    }
    return size() != before;
  }

  void Clear() {
    states_.clear();
    priorities_.clear();
  }

  [[nodiscard]] auto begin() const { return states_.begin(); }
  [[nodiscard]] auto end() const { return states_.end(); }
  [[nodiscard]] std::size_t size() const { return states_.size(); }
  [[nodiscard]] bool empty() const { return states_.empty(); }

 private:
  std::vector<TState*> states_;
  std::vector<float> priorities_;
};

}  // namespace stance
