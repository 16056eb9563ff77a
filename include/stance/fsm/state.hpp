#pragma once

#include "stance/fwd.hpp"

namespace stance {

namespace detail {
class BehaviourLink;
}

/// A base for states with virtual hooks. By default a state may always be entered and left.
///
/// A change calls `CanExitState` and `CanEnterState`, and if both agree, `OnExitState` and then
/// `OnEnterState`. In all four, `StateChange` tells which states are involved.
class State {
 public:
  State() = default;
  /// A state may be copied. No machine follows the copy.
  State(const State&) = default;
  /// Assigning a state changes no machine.
  State& operator=(const State&) = default;
  virtual ~State() = default;

  /// A guard: may this state be entered now? It should only answer, as no change need follow.
  virtual bool CanEnterState() { return true; }
  /// A guard: may this state be left now? It should only answer, as no change need follow.
  virtual bool CanExitState() { return true; }
  /// Runs once this state has become the current one.
  virtual void OnEnterState() {}
  /// Runs while this state is still the current one.
  virtual void OnExitState() {}
  /// Runs in the machine's `Update`, with seconds. If it changes the state, it should then return:
  /// the change has happened, and this state has had its `OnExitState`.
  virtual void OnStayState(float /*dt*/) {}

 private:
  friend StateBehaviour;
  friend detail::BehaviourLink;

  // Lets a machine of plain `State`s find the behaviours among them with no virtual call or RTTI.
  bool isBehaviour_ = false;
};

}  // namespace stance
