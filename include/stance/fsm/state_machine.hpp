#pragma once

#include "stance/fsm/detail/machine_base.hpp"
#include "stance/fsm/state.hpp"
#include "stance/fsm/state_change.hpp"

namespace stance {

/// Points at one of the user's states, and changes it when both states agree. It can't be copied
/// or moved, and its destructor runs no hook. Its calls are in detail/machine_base.hpp.
template <class TState>
class StateMachine : public detail::MachineBase<detail::StateTargets<TState>> {
 public:
  StateMachine() = default;

  /// Enters `state` at once, without asking. A member machine should start in its owner's
  /// constructor body instead, when all that the hook touches has been constructed.
  template <detail::StateArgument<TState> T>
  explicit StateMachine(T&& state) {  // NOLINT(*-forwarding-reference-overload): constrained
    this->ForceSetState(state);
  }
};

}  // namespace stance
