#include <stance/fsm/state_machine.hpp>
#include <stance/fsm/with_default.hpp>

#include "requests/state_objects.hpp"

namespace {

using Machine = stance::StateMachine<stance::State>;
static_assert(sizeof(Machine) <= 40 && sizeof(stance::WithDefault<Machine>) <= 48);

struct StanceVirtual : requests::VirtualStates<stance::State> {
  void Ask(unsigned target) { machine.TrySetState(states[target]); }

  Machine machine{s0};
};

const bool kRegistered =
    requests::Register<StanceVirtual>("Stance, virtual states", "virtual pattern", 1.10);

}  // namespace
