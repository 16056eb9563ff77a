#include <cstdio>
#include <stance/fsm.hpp>

struct Attack : stance::State {
  void OnEnterState() override { swing.Reset(); }
  void OnStayState(float dt) override { swing.Update(dt); }
  bool CanExitState() override { return swing.HasElapsed(0.5f); }  // No table: the state decides.
  stance::StateTimer swing;
};

int main() {
  stance::State idle;
  Attack attack;
  stance::StateMachine<stance::State> machine{idle};
  machine.TrySetState(attack);
  if (!machine.TrySetState(idle)) std::puts("still swinging");
  machine.Update(0.5f);
  if (machine.TrySetState(idle)) std::puts("idle again");
}
