#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <stance/graph.hpp>

#include "plugin.hpp"
#include "support/test.hpp"

// One case, because opting in lasts for the process.
TEST_CASE(
    "A library sees machines as it is, and shares changes and misuse (a DLL once it opts in)") {
#ifdef _WIN32
  const void* symbol = reinterpret_cast<void*>(GetProcAddress(LoadLibraryA(PLUGIN), "kPlugin"));
#else
  const void* symbol = dlsym(dlopen(PLUGIN, RTLD_NOW | RTLD_LOCAL), "kPlugin");
#endif
  REQUIRE(symbol != nullptr);
  const Plugin& plugin = *static_cast<const Plugin*>(symbol);
  test::Misuses misuse;

  stance::Graph<Pawn> graph;
  auto heard = stance::ChangeResult::Allowed;
  stance::Bindings<Pawn> bindings{&Pawn::brain};
  bindings.AddState("A").OnEnter([&](Pawn& own) { heard = plugin.checkAgent(graph, own); });
  std::vector<int> damages;
  bindings.AddEvent<Blow>("Hit");
  bindings.AddAction("Hurt", [&](Pawn&, stance::HookContext& context) {
    damages.push_back(plugin.readDamage(context));
  });
  graph = *stance::ParseGraph(bindings, "[A]\nHit do Hurt");
  Pawn pawn;
  graph.Start(pawn);
  CHECK(heard == stance::ChangeResult::Busy);
  graph.Dispatch(pawn, "Hit", Blow{12});
  graph.Dispatch(pawn, "Hit");
  CHECK(damages == std::vector{12, -1});

  stance::DelegateState state;
  Keyed machine{7, state};
#ifdef _WIN32
  bool shared = false;
#else
  bool shared = true;
#endif
  int enters = 0;
  state.onEnter = [&] {
    ++enters;
    CHECK(plugin.machineNext(machine) == &state);
    CHECK(plugin.stateChangeNext() == (shared ? &state : nullptr));
    CHECK(plugin.keyChangeNext() == (shared ? 7 : -1));
    CHECK(stance::StateChange<stance::State>::NextState() == &state);
    CHECK(stance::KeyChange<int>::NextKey() == 7);
  };
  machine.ForceSetState(7);

  plugin.join(stance::GetSharedContext());
  shared = true;
  machine.ForceSetState(7);
  plugin.force(machine, 7);
  CHECK(enters == 3);
  CHECK(plugin.stateChangeNext() == nullptr);
  CHECK_FALSE(plugin.force(machine, 8));
  CHECK(misuse.Said("not in this machine"));
}
