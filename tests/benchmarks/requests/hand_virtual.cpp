#include "requests/state_objects.hpp"

namespace {

struct HandState {
  virtual ~HandState() = default;
  virtual bool CanEnterState() = 0;
  virtual bool CanExitState() = 0;
  virtual void OnEnterState() = 0;
  virtual void OnExitState() = 0;
};

struct HandVirtual : requests::VirtualStates<HandState> {
  void Ask(unsigned target) {
    HandState* const next = states[target];
    if (next == current || !current->CanExitState() || !next->CanEnterState()) return;
    current->OnExitState();
    current = next;
    next->OnEnterState();
  }

  HandState* current = &s0;
};

const bool kRegistered = requests::Register<HandVirtual>("virtual pattern", "switch");

}  // namespace
