#pragma once

#include <concepts>

#include "stance/fsm/detail/tether.hpp"
#include "stance/fsm/state.hpp"

namespace stance {

/// A state that knows whether it is current, for games that update their objects themselves.
class StateBehaviour : public State {
 public:
  /// Starts disabled.
  StateBehaviour() { isBehaviour_ = true; }

  /// True exactly while a machine has this as its current state. It depends on no hook, so it also
  /// follows `Restore` and the machine's destruction. A copy starts disabled.
  [[nodiscard]] bool IsEnabled() const { return machines_.IsTethered(); }

 private:
  friend detail::BehaviourLink;

  detail::Anchor machines_;
};

namespace detail {

/// A machine's hold on its current state, if that is a `StateBehaviour`.
class BehaviourLink {
 public:
  STANCE_DETAIL_INLINE void SetCurrent(State* current) {
    const bool isBehaviour = current != nullptr && current->isBehaviour_;
    if (tether_.IsTied() || isBehaviour) [[unlikely]] {
      Retie(isBehaviour ? current : nullptr);
    }
  }

 private:
  STANCE_DETAIL_NOINLINE void Retie(State* behaviour) {
    tether_.Release();
    if (behaviour != nullptr) tether_.Tie(static_cast<StateBehaviour*>(behaviour)->machines_);
  }

  Tether tether_;
};

/// Enables the new current state if it is a behaviour, and disables the old one.
/// keyed_entry.hpp has the keyed version.
template <class TState>
STANCE_DETAIL_INLINE inline void EnableBehaviour(BehaviourLink& link, TState* current) {
  if constexpr (std::derived_from<TState, State>) link.SetCurrent(current);
}

}  // namespace detail
}  // namespace stance
