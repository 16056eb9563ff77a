#pragma once

#include <functional>

#include "stance/fsm/state.hpp"

namespace stance {

/// A state made of callables. One that is left empty takes the default.
class DelegateState : public State {
 public:
  std::function<bool()> canEnter;        ///< Stands for `CanEnterState`.
  std::function<bool()> canExit;         ///< Stands for `CanExitState`.
  std::function<void()> onEnter;         ///< Stands for `OnEnterState`.
  std::function<void()> onExit;          ///< Stands for `OnExitState`.
  std::function<void(float dt)> onStay;  ///< Stands for `OnStayState`.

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
