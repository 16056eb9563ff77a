#pragma once

#include <array>

#include "requests/workload.hpp"

namespace requests {

/// A character with one object for each state, and a table from a request's number to that object.
template <class TBase, template <int> class TState>
struct EightStates : Character {
  TState<0> s0{*this};
  TState<1> s1{*this};
  TState<2> s2{*this};
  TState<3> s3{*this};
  TState<4> s4{*this};
  TState<5> s5{*this};
  TState<6> s6{*this};
  TState<7> s7{*this};
  std::array<TBase*, 8> states{&s0, &s1, &s2, &s3, &s4, &s5, &s6, &s7};
};

/// The same state classes serve the hand-written pattern and Stance, over either's base.
template <class TBase>
struct Virtual {
  template <int kIndex>
  struct Numbered final : TBase {
    explicit Numbered(Character& owner) : character{owner} {}
    bool CanEnterState() override { return character.CanEnter(kIndex); }
    bool CanExitState() override { return character.CanExit(kIndex); }
    void OnEnterState() override { character.Enter(kIndex); }
    void OnExitState() override { character.Exit(kIndex); }
    Character& character;
  };
};

template <class TBase>
using VirtualStates = EightStates<TBase, Virtual<TBase>::template Numbered>;

}  // namespace requests
