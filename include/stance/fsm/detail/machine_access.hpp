#pragma once

#include <type_traits>
#include <utility>

#include "stance/fsm/detail/request.hpp"
#include "stance/fsm/state_machine.hpp"

namespace stance::detail {

/// The machine that a class such as `WithDefault<...>` derives from.
template <class TState>
StateMachine<TState>& BaseMachineOf(StateMachine<TState>& machine) {
  return machine;
}
template <class TKey, class TState>
KeyedStateMachine<TKey, TState>& BaseMachineOf(KeyedStateMachine<TKey, TState>& machine) {
  return machine;
}

/// One of Stance's machines, and not a game's own `IStateMachine`.
template <class T>
concept BuiltInMachine = requires(T& machine) { detail::BaseMachineOf(machine); };

template <class T>
concept KeyedMachine = requires { typename T::Key; };

template <class TMachine>
using StateTypeOf = std::remove_pointer_t<decltype(std::declval<TMachine&>().CurrentState())>;

/// What the helpers need of a machine beyond its public calls. For a game's own `IStateMachine`,
/// the public calls have to do.
struct MachineAccess {
  template <class TMachine>
  static auto& ListenersOf(TMachine& machine) {
    return BaseMachineOf(machine).Core().listeners_;
  }

  /// What the machine's listeners are told of: its states, or a keyed machine's entries.
  template <class TMachine>
  using CoreStateOf =
      typename std::remove_reference_t<decltype(ListenersOf(std::declval<TMachine&>()))>::StateType;

  template <class TMachine, std::size_t kDepth>
  static const auto& HistoryOf(const WithHistory<TMachine, kDepth>& machine) {
    return machine.history_;
  }

  /// A verb with its whole outcome, so that the caller can tell a refusal from misuse.
  template <Verb kVerb, class TMachine, class T>
  static Outcome Request(TMachine& machine, T& target) {
    if constexpr (BuiltInMachine<TMachine>) {
      return BaseMachineOf(machine).template Request<kVerb>(target);
    } else if constexpr (kVerb == Verb::Force) {
      machine.ForceSetState(target);
      return Outcome::Allowed;
    } else {
      const bool allowed =
          kVerb == Verb::Try ? machine.TrySetState(target) : machine.TryResetState(target);
      return allowed ? Outcome::Allowed : Outcome::EnterRefused;
    }
  }

  /// False, after misuse, for a state that the machine could never enter. Any key is fit, as it may
  /// be added later.
  template <class TMachine, class T>
  static bool RequireFit([[maybe_unused]] TMachine& machine, [[maybe_unused]] const T& target) {
    if constexpr (BuiltInMachine<TMachine> && !KeyedMachine<TMachine>) {
      return BaseMachineOf(machine).RequireEnterable(target);
    } else {
      return true;
    }
  }
};

}  // namespace stance::detail
