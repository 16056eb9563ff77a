#pragma once

#include <type_traits>

#include "stance/fsm/concepts.hpp"
#include "stance/fsm/detail/machine_access.hpp"

// The verbs from a state's side: `TryEnterState(jump)` for `jump.OwnerStateMachine()`'s
// `TrySetState(jump)`. A null state or a null owner is misuse.

namespace stance {

/// An `IOwnedState` that is not a temporary, or a pointer to one.
template <class T>
concept OwnedStateArgument =
    IOwnedState<std::remove_cv_t<std::remove_pointer_t<std::decay_t<T>>>> &&
    (std::is_pointer_v<std::decay_t<T>> || std::is_lvalue_reference_v<T>);

namespace detail {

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
bool RequestFromOwner(T& argument) {
  return WithOwner(argument, [](auto& owner, auto* state) {
    return MachineAccess::Request<kVerb>(owner, state) == Outcome::Allowed;
  });
}

}  // namespace detail

/// Whether the state is its owner's current one.
template <OwnedStateArgument T>
bool IsCurrentState(T&& state) {
  return detail::WithOwner(state,
                           [](auto& owner, auto* own) { return owner.CurrentState() == own; });
}

/// The owner's `TrySetState`. In a keyed machine, a state stands for its first key.
template <OwnedStateArgument T>
bool TryEnterState(T&& state) {
  return detail::RequestFromOwner<detail::Verb::Try>(state);
}

/// The owner's `TryResetState`.
template <OwnedStateArgument T>
bool TryReEnterState(T&& state) {
  return detail::RequestFromOwner<detail::Verb::Reset>(state);
}

/// The owner's `ForceSetState`.
template <OwnedStateArgument T>
bool ForceEnterState(T&& state) {
  return detail::RequestFromOwner<detail::Verb::Force>(state);
}

}  // namespace stance
