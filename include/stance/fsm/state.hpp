#pragma once

#include "stance/fwd.hpp"

namespace stance {

/// A base for states with virtual hooks. By default a state may always be entered and left.
class State {
 public:
  State() = default;
  State(const State&) = default;
  State& operator=(const State&) = default;
  virtual ~State() = default;

  virtual bool CanEnterState() { return true; }
  virtual bool CanExitState() { return true; }
  virtual void OnEnterState() {}
  virtual void OnExitState() {}
  /// Called by the machine's `Update`, with seconds.
  virtual void OnStayState(float /*dt*/) {}

 private:
  friend class StateBehaviour;

  // Lets a machine of plain `State`s find the behaviours among them with no virtual call or RTTI.
  bool isBehaviour_ = false;
};

}  // namespace stance
