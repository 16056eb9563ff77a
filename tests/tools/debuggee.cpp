#include <stance/fsm.hpp>
#include <stance/graph.hpp>

struct Idle : stance::State {};
struct Walk : stance::State {
  void OnEnterState() override { steps = 0; }
  int steps = 1;
};
struct Guard {
  stance::GraphInstance brain;
};
enum class Stride { Slow, Fast };

void Pause() {}

int main() {
  Idle idle;
  Walk walk;
  stance::WithDefault<stance::StateMachine<stance::State>> machine{idle};
  stance::KeyedStateMachine<Stride, stance::State> keyed{Stride::Fast, walk};
  stance::InputBuffer<decltype(keyed)> buffer{keyed};
  buffer.Buffer(Stride::Slow, 0.25f);
  machine.Update(1.5f);
  stance::Bindings<Guard> bindings{&Guard::brain};
  bindings.AllowUnboundStates();
  const auto graph =
      *stance::ParseGraph(bindings, "var Ammo = 8\n[Patrol] parallel\n[Patrol.Legs]\n[Patrol.Gun]");
  Guard guard;
  graph.Start(guard);
  graph.Update(guard, 0.5f);
  Pause();
  machine.TrySetState(walk);
  Pause();
  return machine.CurrentState() == &walk ? 0 : 1;
}
