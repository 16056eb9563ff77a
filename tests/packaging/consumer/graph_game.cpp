#include <stance/graph.hpp>

struct Guard {
  stance::GraphInstance brain;
};

int main() {
  stance::Bindings<Guard> bindings{&Guard::brain};
  bindings.AddState("Idle");
  bindings.AddState("Alert");
  const auto graph = *stance::ParseGraph(bindings, "[Idle]\nafter 1s > Alert\n[Alert]");
  Guard guard;
  graph.Start(guard);
  graph.Update(guard, 1);
  return graph.IsIn(guard, "Alert") ? 0 : 1;
}
