#include "plugin.hpp"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

using Change = stance::StateChange<stance::State>;
using Keys = stance::KeyChange<int>;

static int ReadDamage(const stance::HookContext& context) {
  const Blow* const blow = context.Payload<Blow>();
  return blow != nullptr ? blow->damage : -1;
}

extern "C" EXPORTED const Plugin kPlugin{
    [](stance::SharedContext context) { stance::UseSharedContext(context); },
    [](const Keyed& machine) { return machine.NextState(); },
    [] { return Change::IsActive() ? Change::NextState() : nullptr; },
    [] { return Keys::IsActive() ? *Keys::NextKey() : -1; },
    [](Keyed& machine, int key) { return machine.ForceSetState(key); },
    [](const stance::Graph<Pawn>& graph, Pawn& pawn) { return graph.CheckSetState(pawn, "A"); },
    ReadDamage,
};
