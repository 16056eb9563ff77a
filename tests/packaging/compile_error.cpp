#include <stance/fsm/state_machine.hpp>

struct Idle {
  bool CanEnterState() { return true; }
  bool CanExitState() { return true; }
  void OnEnterState() {}
#ifndef NOT_A_STATE
  void OnExitState() {}
#endif
#ifdef STAY_WITHOUT_DT
  void OnStayState() {}
#endif
};

int main() {
  Idle idle;
  stance::StateMachine<Idle> machine;
  machine.TrySetState(idle);
  machine.ForceSetState(idle);
  machine.Update(1);
}
