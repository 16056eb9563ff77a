#include <stance/graph.hpp>

struct Guard {
  stance::GraphInstance brain;
};

int main() {
  stance::Bindings<Guard> bindings{&Guard::brain};
  bindings.AddState("Idle");
  const auto graph = *stance::ParseGraph(bindings, "[Idle]");
  Guard guard;
  graph.Start(guard);
  graph.Update(guard, 0.1f);
}
