#pragma once

#include <cstddef>
#include <type_traits>

#include "stance/fsm/concepts.hpp"
#include "stance/fwd.hpp"

// What an argument means: which state, which owner, and what kind of list.

namespace stance::detail {

/// A state of any type, or a pointer to one, whether or not it suits the machine.
template <class T>
concept AnyStateArgument = IState<std::remove_cv_t<std::remove_pointer_t<std::remove_cvref_t<T>>>>;

/// The state that an argument means. The pointer keeps the argument's own type where it has one.
template <class TState, class T>
auto* PointerTo(T& argument) {
  if constexpr (std::is_pointer_v<T>) {
    return argument;
  } else if constexpr (std::is_convertible_v<T*, TState*>) {
    return __builtin_addressof(argument);
  } else if constexpr (std::is_convertible_v<T&, TState*>) {
    return static_cast<TState*>(argument);
  } else {
    return __builtin_addressof(static_cast<TState&>(argument));
  }
}

/// An owned state's machine as a pointer, however the state returns it.
template <class TState>
auto* OwnerOf(TState& state) {
  if constexpr (std::is_pointer_v<std::remove_reference_t<decltype(state.OwnerStateMachine())>>) {
    return state.OwnerStateMachine();
  } else {
    return &state.OwnerStateMachine();
  }
}

/// A machine's `this`, from a pointer to a class that derives from it, such as `WithDefault`.
template <class TState>
const void* MachineAddress(const StateMachine<TState>* machine) {
  return machine;
}
template <class TKey, class TState>
const void* MachineAddress(const KeyedStateMachine<TKey, TState>* machine) {
  return machine;
}
inline const void* MachineAddress(const void* otherMachine) { return otherMachine; }

/// Declared only, for the type of a range's elements. <ranges> takes too long to compile.
template <class TRange>
auto FirstOf(TRange& range) -> decltype(*range.begin());
template <class T, std::size_t kCount>
T& FirstOf(T (&array)[kCount]);

}  // namespace stance::detail
