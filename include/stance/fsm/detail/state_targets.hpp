#pragma once

#include <concepts>
#include <type_traits>

#include "stance/fsm/change_report.hpp"

namespace stance::detail {

/// A state, or a pointer to one. A temporary state is neither, and an array is a list.
template <class T, class TState>
concept StateArgument = !std::is_array_v<std::remove_reference_t<T>> &&
                        (std::is_convertible_v<T, TState*> || std::is_convertible_v<T, TState&>);

/// The state that an argument means, keeping its own type where it has one.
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

/// What `StateMachine` adds to the protocol: a target is the state itself. `KeyTargets` is its
/// keyed counterpart.
template <class TState>
struct StateTargets {
  using StateType = TState;
  using Node = TState;
  using Target = TState*;
  using OptionalTarget = TState*;
  using ListItem = TState*;
  using ListAnswer = TState*;
  using Report = ChangeReport<TState>;
  struct KeyGuard {
    KeyGuard(void* const* /*machine*/, TState* /*previous*/, TState* /*next*/) {}
  };

  static constexpr bool kKeyed = false;
  template <class T>
  static constexpr bool kIsTarget = StateArgument<T, TState>;

  template <class T>
  static auto* Find(T& target) {
    return PointerTo<TState>(target);
  }
  static TState* StateOf(Node* node) { return node; }
  static TState* TargetOf(Node* node) { return node; }
  static Report MakeReport(Node* from, Node* to, ChangeResult result) { return {from, to, result}; }
};

}  // namespace stance::detail
