#include <cstdio>
#include <stance/fsm.hpp>

struct Attack : stance::State {
  void OnEnterState() override { timeLeft = 0.5f; }
  void OnStayState(float dt) override { timeLeft -= dt; }
  bool CanExitState() override { return timeLeft <= 0; }  // The state decides. There is no table.
  float timeLeft = 0;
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
