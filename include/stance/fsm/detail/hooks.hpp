#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "stance/core/config.hpp"
#include "stance/core/detail/hook_names.hpp"
#include "stance/core/shared_context.hpp"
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

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Notes that a sealed state's hook is running, so that its base can tell a call from that hook.
/// Around a hook that is inlined and calls nothing, the optimiser removes it.
struct RunningHook {
  enum class Kind { CanEnter, CanExit, Enter, Exit, Stay };

  STANCE_DETAIL_INLINE RunningHook(const void* base, Kind hook) : state{base}, kind{hook} {
    thread.sealedHook = this;
  }
  RunningHook(const RunningHook&) = delete;
  RunningHook& operator=(const RunningHook&) = delete;
  STANCE_DETAIL_INLINE ~RunningHook() { thread.sealedHook = outer; }

  static bool Is(const void* base, Kind hook) {
    const RunningHook* const running = Thread().sealedHook;
    return running != nullptr && running->state == base && running->kind == hook;
  }

  const void* state;
  Kind kind;
  ThreadGlobals& thread = Thread();
  const RunningHook* outer = thread.sealedHook;
};

STANCE_DETAIL_END_STACK_POINTERS

/// Passes each hook on to the concrete type of a `SealedState`, if that has the hook.
template <class TBase>
struct SealedHooks {
  using Kind = RunningHook::Kind;

  /// Declared only. It matches a hook that the state left out, and so inherits from the base.
  template <class TFunction>
  static void Inherited(TFunction TBase::* hook);

  STANCE_DETAIL_INLINE bool CanEnterState() {
    return base.Visit([&]<class T>(T& state) STANCE_DETAIL_INLINE -> bool {
      if constexpr (requires { Inherited(&T::CanEnterState); }) {
        return true;
      } else {
        const RunningHook running{&base, Kind::CanEnter};
        return state.CanEnterState();
      }
    });
  }
  STANCE_DETAIL_INLINE bool CanExitState() {
    return base.Visit([&]<class T>(T& state) STANCE_DETAIL_INLINE -> bool {
      if constexpr (requires { Inherited(&T::CanExitState); }) {
        return true;
      } else {
        const RunningHook running{&base, Kind::CanExit};
        return state.CanExitState();
      }
    });
  }
  STANCE_DETAIL_INLINE void OnEnterState() {
    base.Visit([&]<class T>(T& state) STANCE_DETAIL_INLINE {
      if constexpr (!requires { Inherited(&T::OnEnterState); }) {
        const RunningHook running{&base, Kind::Enter};
        state.OnEnterState();
      }
    });
  }
  STANCE_DETAIL_INLINE void OnExitState() {
    // Unlike the other hooks, this is noted before `Visit`. Under g++ that makes a request five
    // instructions shorter, while the same move in `OnEnterState` makes it longer.
    const RunningHook running{&base, Kind::Exit};
    base.Visit([&]<class T>(T& state) STANCE_DETAIL_INLINE {
      if constexpr (!requires { Inherited(&T::OnExitState); }) {
        state.OnExitState();
      }
    });
  }
  void OnStayState(float dt) {
    base.Visit([&]<class T>(T& state) {
      if constexpr (!requires { Inherited(&T::OnStayState); }) {
        const RunningHook running{&base, Kind::Stay};
        detail::RunStayHook(state, dt);
      }
    });
  }

  TBase& base;
};

/// The object whose hooks a machine calls. That is the state itself, unless it is sealed.
template <class TState>
STANCE_DETAIL_INLINE inline decltype(auto) HooksOf(TState& state) {
  if constexpr (Sealed<TState>) {
    return SealedHooks<std::remove_reference_t<decltype(detail::SealedBaseOf(state))>>{state};
  } else if constexpr (kIsState<TState>) {
    return (state);
  } else {
    static_assert(kIsState<TState>,
                  "Not a state: derive it from stance::State, or give it public bool "
                  "CanEnterState(), bool CanExitState(), void OnEnterState() and void "
                  "OnExitState(). It must be defined before the machine is used.");
    static State standIn;  // So that the assertion is the only error.
    return (standIn);
  }
}

/// Returns `run()`. For a sealed state, the optimiser gets a copy of it for each concrete type, in
/// which that state's hooks need no search. That takes a seventh off a request.
template <class TState, class TRun>
STANCE_DETAIL_INLINE inline auto CompileForEachType(TState& state, TRun run) {
  // Each copy holds the hooks of every state that may be entered, so a large set is left alone.
  if constexpr (OneOfFewSealed<TState>) {
    return HooksOf(state).base.Visit([&](auto& /*concrete*/)
                                         STANCE_DETAIL_INLINE { return run(); });
  } else {
    return run();
  }
}

}  // namespace stance::detail
