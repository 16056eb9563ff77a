#pragma once

#include <stance/fsm.hpp>
#include <stance/graph/graph.hpp>

struct Pawn {
  stance::GraphInstance brain;
};
struct Blow {
  int damage;
};
using Keyed = stance::KeyedStateMachine<int, stance::State>;

/// What the test asks the library to do with its own copy of Stance.
struct Plugin {
  void (*join)(stance::SharedContext);
  stance::State* (*machineNext)(const Keyed&);
  stance::State* (*stateChangeNext)();  ///< Null if it is inactive, as is the key -1.
  int (*keyChangeNext)();
  bool (*force)(Keyed&, int key);
  stance::ChangeResult (*checkAgent)(const stance::Graph<Pawn>&, Pawn&);
  int (*readDamage)(const stance::HookContext&);  ///< -1 if the payload is no `Blow`.
};
