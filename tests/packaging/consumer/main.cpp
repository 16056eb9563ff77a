#include <stance/fsm.hpp>

int main() {
  stance::StateBehaviour idle;
  stance::StateBehaviour run;
  stance::StateMachine<stance::State> machine{idle};
  return machine.TrySetState(run) && run.IsEnabled() && !idle.IsEnabled() ? 0 : 1;
}
