#pragma once

#include <concepts>

#include "stance/core/change_result.hpp"
#include "stance/core/config.hpp"

namespace stance {

/// Any type with these four hooks is a state, virtual or not.
template <class T>
concept IState = requires(T& state) {
  { state.CanEnterState() } -> std::convertible_to<bool>;
  { state.CanExitState() } -> std::convertible_to<bool>;
  state.OnEnterState();
  state.OnExitState();
};

/// A state that knows its machine. `OwnerStateMachine()` returns a pointer or a reference.
template <class T>
concept IOwnedState = IState<T> && requires(T& state) { state.OwnerStateMachine(); };

template <class T>
concept IPrioritizable = requires(T& state) {
  { state.Priority() } -> std::convertible_to<float>;
};

/// The verbs over a `Target`, which is a state pointer or a key.
template <class T>
concept IStateMachine = requires(T& machine, const typename T::Target& target) {
  { machine.CanSetState(target) } -> std::same_as<bool>;
  { machine.CheckSetState(target) } -> std::same_as<ChangeResult>;
  { machine.TrySetState(target) } -> std::same_as<bool>;
  { machine.TryResetState(target) } -> std::same_as<bool>;
  machine.ForceSetState(target);
  machine.CurrentState();
};

}  // namespace stance
