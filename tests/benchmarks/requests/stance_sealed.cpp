#include <stance/fsm/sealed_state.hpp>
#include <stance/fsm/state_machine.hpp>

#include "requests/state_objects.hpp"

namespace {

template <int kIndex>
struct Numbered;
using Sealed = stance::SealedState<Numbered<0>, Numbered<1>, Numbered<2>, Numbered<3>, Numbered<4>,
                                   Numbered<5>, Numbered<6>, Numbered<7>>;

template <int kIndex>
struct Numbered : Sealed {
  explicit Numbered(requests::Character& owner) : Sealed{this}, character{owner} {}
  bool CanEnterState() { return character.CanEnter(kIndex); }
  bool CanExitState() { return character.CanExit(kIndex); }
  void OnEnterState() { character.Enter(kIndex); }
  void OnExitState() { character.Exit(kIndex); }
  requests::Character& character;
};

struct StanceSealed : requests::EightStates<Sealed, Numbered> {
  void Ask(unsigned target) { machine.TrySetState(states[target]); }

  stance::StateMachine<Sealed> machine{s0};
};

const bool kRegistered = requests::Register<StanceSealed>("Stance, SealedState", "switch");

}  // namespace
