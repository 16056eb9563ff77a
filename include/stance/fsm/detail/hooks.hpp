#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "stance/core/config.hpp"
#include "stance/core/detail/hook_names.hpp"
#include "stance/fsm/concepts.hpp"
#include "stance/fsm/state.hpp"
#include "stance/fwd.hpp"

// Finds the hooks of a state, and says so at compile time if they are wrong.

namespace stance::detail {

/// A plain bool, so that a failed assertion prints one line and no essay on concepts.
template <class T>
inline constexpr bool kIsState = IState<T>;

/// Declared only, to tell whether a state derives from some `SealedState`.
template <class... TStates>
SealedState<TStates...>& SealedBaseOf(SealedState<TStates...>& state);

template <class T>
concept Sealed = requires(T& state) { detail::SealedBaseOf(state); };

template <class... TStates>
constexpr std::size_t CountStates(const SealedState<TStates...>* /*state*/) {
  return sizeof...(TStates);
}

template <class T>
concept OneOfFewSealed = Sealed<T> && (detail::CountStates(static_cast<T*>(nullptr)) <= 12);

/// The object whose hooks a machine calls. That is the state itself, or for a sealed state its
/// `SealedState` base, which passes each call on to the concrete type.
template <class TState>
STANCE_DETAIL_INLINE inline auto& HooksOf(TState& state) {
  if constexpr (Sealed<TState>) {
    return static_cast<decltype(detail::SealedBaseOf(state))>(state);
  } else if constexpr (kIsState<TState>) {
    return state;
  } else {
    static_assert(kIsState<TState>,
                  "Not a state: derive it from stance::State, or give it public bool "
                  "CanEnterState(), bool CanExitState(), void OnEnterState() and void "
                  "OnExitState(). It must be defined before the machine is used.");
    static State standIn;  // So that the assertion is the only error.
    return standIn;
  }
}

/// Returns `run()`. For a sealed state, the optimiser gets a copy of it for each concrete type, in
/// which that state's hooks need no search. That takes a seventh off a request.
template <class TState, class TRun>
STANCE_DETAIL_INLINE inline auto CompileForEachType(TState& state, TRun run) {
  // Each copy holds the hooks of every state that may be entered, so a large set is left alone.
  if constexpr (OneOfFewSealed<TState>) {
    return HooksOf(state).Visit([&](auto& /*concrete*/) STANCE_DETAIL_INLINE { return run(); });
  } else {
    return run();
  }
}

template <class T>
concept HasStayHook = STANCE_DETAIL_HAS_HOOK(T, OnStayState);

/// Calls `OnStayState`, which is the one hook that a state may lack.
template <class TState>
STANCE_DETAIL_INLINE inline void RunStayHook(TState& state, [[maybe_unused]] float dt) {
  if constexpr (requires { state.OnStayState(dt); }) {
    state.OnStayState(dt);
  } else if constexpr (std::derived_from<TState, State> && !requires { &TState::OnStayState; }) {
    static_cast<State&>(state).OnStayState(dt);  // The override is private.
  } else {
    // A sealed state inherits the hook, so only one of its own can be in the way.
    static_assert(!Sealed<TState> && !HasStayHook<TState>,
                  "OnStayState would never be called: declare it public, as void OnStayState(float "
                  "dt).");
  }
}

}  // namespace stance::detail
