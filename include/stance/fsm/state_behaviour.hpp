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

  STANCE_DETAIL_INLINE static void Follow(detail::Tether& machine, State* current) {
    const bool enable = current != nullptr && current->isBehaviour_;
    if (machine.IsTied() || enable) [[unlikely]]
      Retie(machine, enable ? current : nullptr);
  }

  STANCE_DETAIL_NOINLINE static void Retie(detail::Tether& machine, State* behaviour) {
    machine.Release();
    if (behaviour != nullptr) machine.Tie(static_cast<StateBehaviour*>(behaviour)->machines_);
  }

  detail::Anchor machines_;
};

}  // namespace stance
