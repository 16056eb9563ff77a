// Uses each part of Stance through the single header.

#include <stance.hpp>

struct Guard {
  stance::GraphInstance brain;
};

int main() {
  stance::State idle, run;
  stance::StateMachine<stance::State> machine{idle};

  stance::Bindings<Guard> bindings{&Guard::brain};
  bindings.AllowUnboundStates();
  const auto graph = *stance::ParseGraph(bindings, "[Idle]\nafter 1s -> Alert\n[Alert]");
  Guard guard;
  graph.Start(guard);
  graph.Update(guard, 1);
  const bool isDrawn = stance::ToDot(graph).find("Alert") != std::string::npos;
  return machine.TrySetState(run) && graph.IsIn(guard, "Alert") && isDrawn ? 0 : 1;
}
