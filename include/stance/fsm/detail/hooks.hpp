#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "stance/core/config.hpp"
#include "stance/fsm/concepts.hpp"
#include "stance/fwd.hpp"

// The one place that calls a state's hooks. No state (null) allows everything and does nothing.

namespace stance::detail {

/// A plain bool, so that a failed assertion prints one line and no essay on concepts.
template <class T>
inline constexpr bool kIsState = IState<T>;

/// A function, because a class that fails makes clang add an error for each hook.
template <class TState>
void NotAState() {
  static_assert(kIsState<TState>,
                "Not a state: derive it from stance::State, or give it public bool "
                "CanEnterState(), bool CanExitState(), void OnEnterState() and void OnExitState(). "
                "It must be defined before the machine is used.");
}

template <class T, class... TStates>
constexpr std::size_t CountBelow(const SealedState<TStates...>* /*state*/) {
  return (std::is_same_v<T, TStates> || ...) ? 0 : sizeof...(TStates);
}
template <class T>
constexpr std::size_t CountBelow(const void* /*state*/) {
  return 0;
}

/// How many concrete types may hide behind a `T*`, or 0 if its hooks can be called as they are.
template <class T>
inline constexpr std::size_t kSealedCount = CountBelow<T>(static_cast<T*>(nullptr));

/// Matches a hook that a sealed state left out. What it inherits would only dispatch again.
template <class TFunction, class... TStates>
void Inherited(TFunction SealedState<TStates...>::* hook);

/// Calls `use` with the state: as its concrete type if it is sealed, `kWanted` and the set is
/// small. Nesting two of these compiles a path for every pair of states, hence the bound.
template <bool kWanted, class TState, class TUse>
STANCE_DETAIL_INLINE inline auto Resolve(TState* state, TUse use) {
  if constexpr (kWanted && kSealedCount<TState> != 0 && kSealedCount<TState> <= 12) {
    return state->Visit([&](auto& concrete) STANCE_DETAIL_INLINE { return use(&concrete); });
  } else {
    return use(state);
  }
}

enum class Hook { CanEnter, CanExit, Enter, Exit, Stay };

/// A guard's answer, else true.
template <Hook kHook, class T>
STANCE_DETAIL_INLINE inline bool Call(T* state, [[maybe_unused]] float dt = 0) {
  if (state == nullptr) return true;
  if constexpr (kSealedCount<T> != 0) {
    return state->Visit([dt](auto& concrete) { return Call<kHook>(&concrete, dt); });
  } else {
    if constexpr (!kIsState<T>) {
      NotAState<T>();
    } else if constexpr (kHook == Hook::CanEnter) {
      if constexpr (!requires { Inherited(&T::CanEnterState); }) return state->CanEnterState();
    } else if constexpr (kHook == Hook::CanExit) {
      if constexpr (!requires { Inherited(&T::CanExitState); }) return state->CanExitState();
    } else if constexpr (kHook == Hook::Enter) {
      if constexpr (!requires { Inherited(&T::OnEnterState); }) state->OnEnterState();
    } else if constexpr (kHook == Hook::Exit) {
      if constexpr (!requires { Inherited(&T::OnExitState); }) state->OnExitState();
    } else if constexpr (requires { state->OnStayState(dt); }) {
      if constexpr (!requires { Inherited(&T::OnStayState); }) state->OnStayState(dt);
    } else {
      static_assert(
          !requires { &T::OnStayState; },
          "OnStayState would never be called: declare it as void OnStayState(float dt).");
    }
    return true;
  }
}

}  // namespace stance::detail
