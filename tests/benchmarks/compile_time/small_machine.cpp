#include <stance/fsm/state_machine.hpp>

struct Idle : stance::State {};
struct Walk : stance::State {
  void OnStayState(float dt) override { distance += dt; }
  float distance = 0;
};
struct Attack : stance::State {
  bool CanExitState() override { return done; }
  void OnEnterState() override { done = false; }
  bool done = false;
};

int main() {
  Idle idle;
  Walk walk;
  Attack attack;
  stance::StateMachine<stance::State> machine{idle};
  machine.TrySetState(walk);
  machine.Update(0.1f);
  machine.TrySetState(attack);
  return machine.TrySetState(idle) ? 1 : 0;
}
