#pragma once

#include <string>
#include <string_view>

#include "stance/core/config.hpp"

namespace stance {

/// Gives a state or a `StateTimer` a name of your choice, in `AnyStateMachine`'s constructor.
template <class TState>
struct Named {
  /// The text need only live until that constructor returns.
  Named(std::string_view text, TState& named) : name{text}, state{named} {}

  std::string_view name;  ///< What tools show.
  TState& state;          ///< The state, or the timer.
};

/// A press, a remembered state or a timer, as `AnyStateMachine` lists them.
struct NamedTime {
  /// Whether both have the same name and time.
  bool operator==(const NamedTime&) const = default;

  std::string name;   ///< Of the state, or the timer.
  float seconds = 0;  ///< The call that returns it says what they are.
};

}  // namespace stance
