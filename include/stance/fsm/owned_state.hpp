#pragma once

#include "stance/fsm/detail/machine_base.hpp"

// The verbs from a state's side. Each takes an `IOwnedState`, or a pointer to one.

namespace stance {

namespace detail {

template <class T>
concept OwnedArgument = IOwnedState<std::remove_cv_t<std::remove_pointer_t<std::decay_t<T>>>> &&
                        (std::is_pointer_v<std::decay_t<T>> || std::is_lvalue_reference_v<T>);

/// Calls `use(owner, state)`.
template <class T, class TUse>
bool WithOwner(T& argument, TUse use) {
  auto* const state = PointerTo<std::remove_pointer_t<T>>(argument);
  auto* const owner = state != nullptr ? OwnerOf(*state) : nullptr;
  if (owner != nullptr) return use(*owner, state);
  return Misuse(
      "The state, or its OwnerStateMachine(), is null, so nothing changed. Give the state its "
      "machine first.");
}

template <Verb kVerb, class T>
bool AskOwner(T& argument) {
  return WithOwner(argument, [](auto& owner, auto* state) {
    return MachineAccess::Ask<kVerb>(&owner, state) == Outcome::Allowed;
  });
}

}  // namespace detail

template <detail::OwnedArgument T>
bool IsCurrentState(T&& state) {
  return detail::WithOwner(state,
                           [](auto& owner, auto* own) { return owner.CurrentState() == own; });
}

/// The owner's `TrySetState`.
template <detail::OwnedArgument T>
bool TryEnterState(T&& state) {
  return detail::AskOwner<detail::Verb::Try>(state);
}

/// The owner's `TryResetState`.
template <detail::OwnedArgument T>
bool TryReEnterState(T&& state) {
  return detail::AskOwner<detail::Verb::Reset>(state);
}

/// The owner's `ForceSetState`.
template <detail::OwnedArgument T>
bool ForceEnterState(T&& state) {
  return detail::AskOwner<detail::Verb::Force>(state);
}

}  // namespace stance
