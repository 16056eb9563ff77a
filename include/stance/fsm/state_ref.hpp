#pragma once

#include <type_traits>

#include "stance/core/misuse.hpp"
#include "stance/fsm/concepts.hpp"
#include "stance/fsm/detail/arguments.hpp"

namespace stance {

/// A state or a pointer to one, or a wrapper that converts to either. A temporary state is not one,
/// as the machine would be left pointing at nothing. Nor is an array, which is a list of states.
template <class T, class TState>
concept StateArgument = !std::is_array_v<std::remove_reference_t<T>> &&
                        (std::is_convertible_v<T, TState*> || std::is_convertible_v<T, TState&>);

/// An array or any other range of states, or of pointers to them.
template <class T, class TState>
concept StateRange = !StateArgument<T, TState> && requires(T& range) {
  { detail::FirstOf(range) } -> StateArgument<TState>;
};

namespace detail {
/// A state that a machine of `TState` can't take.
template <class T, class TState>
concept UnfitState = !StateArgument<T, TState> && AnyStateArgument<T>;
}  // namespace detail

/// A parameter that takes a state by reference or by pointer, so `TrySetState(jump)` and
/// `TrySetState(&jump)` are the same call. You need not name it, except to pass a state on.
template <class TState>
class StateRef {
 public:
  /// A template, because the argument's own type may show that it is an `IOwnedState`.
  template <StateArgument<TState> T>
  StateRef(T&& state) {  // NOLINT(*-forwarding-reference-overload): constrained
    auto* const pointer = detail::PointerTo<TState>(state);
    state_ = pointer;
    if constexpr (IOwnedState<std::remove_pointer_t<decltype(pointer)>>) {
      if (pointer != nullptr) owner_ = detail::MachineAddress(detail::OwnerOf(*pointer));
    }
  }

  // Mistakes, each of which gets one compile error that says what to write.
  // clang-format off
  template <class T>
    requires(!StateArgument<T, TState> && StateArgument<T&, TState>)
  StateRef(T&&) STANCE_DETAIL_MISTAKE("A machine only points at its states: keep this one in a variable or a member, and pass that.");
  template <class T>
    requires(!StateArgument<T&, TState> && detail::AnyStateArgument<T>)
  StateRef(T&&) STANCE_DETAIL_MISTAKE("Pass a state that derives from the state type of the machine, and is not const.");
  template <StateArgument<TState> T1, StateArgument<TState> T2, StateArgument<TState>... TRest>
  StateRef(T1&&, T2&&, TRest&&...) STANCE_DETAIL_MISTAKE("A braced list takes pointers: write {&first, &second}.");
  // clang-format on

  /// The state, which may be null.
  [[nodiscard]] TState* Get() const { return state_; }

 private:
  template <class>
  friend class StateMachine;
  template <class, class>
  friend class KeyedStateMachine;

  /// False, after misuse, if that machine may not enter this state.
  [[nodiscard]] bool RequireFitFor(const void* machine, bool allowNull) const {
    if (state_ == nullptr && !allowNull) {
      return detail::Misuse(
          "The state is null, so nothing changed. Call Stop() to empty the machine, or "
          "SetAllowNullStates(true) to make null a state.");
    }
    return owner_ == nullptr || owner_ == machine ||
           detail::Misuse(
               "The state's OwnerStateMachine() is another machine, so nothing changed. Enter it "
               "with TryEnterState(state), or give each machine its own states.");
  }

  TState* state_;
  const void* owner_ = nullptr;  ///< The machine that an owned state says it belongs to.
};

}  // namespace stance
