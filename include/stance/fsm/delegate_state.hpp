#pragma once

#include <functional>

#include "stance/fsm/state.hpp"

namespace stance {

/// A state made of callables. One that is left empty takes the default.
class DelegateState : public State {
 public:
  std::function<bool()> canEnter;
  std::function<bool()> canExit;
  std::function<void()> onEnter;
  std::function<void()> onExit;
  std::function<void(float dt)> onStay;

  bool CanEnterState() override { return !canEnter || canEnter(); }
  bool CanExitState() override { return !canExit || canExit(); }
  void OnEnterState() override {
    if (onEnter) onEnter();
  }
  void OnExitState() override {
    if (onExit) onExit();
  }
  void OnStayState(float dt) override {
    if (onStay) onStay(dt);
  }
};

}  // namespace stance
