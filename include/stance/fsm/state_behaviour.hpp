#pragma once

#include "stance/fsm/detail/tether.hpp"
#include "stance/fsm/state.hpp"

namespace stance {

namespace detail {
template <class TTargets>
class Protocol;
}

/// A state that knows whether it is current, for games that update their objects themselves.
class StateBehaviour : public State {
 public:
  StateBehaviour() { isBehaviour_ = true; }

  /// True exactly while a machine has this as its current state. It depends on no hook, so it also
  /// follows `Restore` and the machine's destruction. A copy starts disabled.
  [[nodiscard]] bool IsEnabled() const { return machines_.IsTethered(); }

 private:
  template <class TTargets>
  friend class detail::Protocol;

  static void Follow(detail::Tether& machine, State* current) {
    machine.Release();
    if (current != nullptr && current->isBehaviour_) [[unlikely]] {
      Enable(machine, *current);
    }
  }

  STANCE_DETAIL_NOINLINE static void Enable(detail::Tether& machine, State& behaviour) {
    machine.Tie(static_cast<StateBehaviour&>(behaviour).machines_);
  }

  detail::Anchor machines_;
};

}  // namespace stance
