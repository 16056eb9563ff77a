#pragma once

// The half of bind/agent_copies.hpp that needs no agent's type.

#include <algorithm>
#include <optional>
#include <string>

#include "stance/graph/detail/bind/binding_table.hpp"

namespace stance::detail {

/// A hook or an action that takes its agent by value.
struct CopyingHook {
  [[nodiscard]] std::string Fault() const {
    return name +
           " takes its agent by value, and so would change a copy; the game must take an "
           "Agent&, or a const Agent&";
  }

  std::string name;  ///< Such as "the action 'Kill'".
  std::size_t agentBytes;
};

/// The first, if there is any.
inline std::optional<CopyingHook> FindCopyingHook(const BindingTable& bindings) {
  for (const BoundAction& action : bindings.actions.items) {
    if (action.run.copiedBytes != 0)
      return CopyingHook{"the action " + Quoted(action.name), action.run.copiedBytes};
  }
  for (const BoundState& state : bindings.states.items) {
    std::size_t bytes = 0;
    for (const Hook* const hook :
         {&state.canEnter, &state.canExit, &state.onEnter, &state.onExit, &state.onStay})
      bytes = (std::max)(bytes, hook->copiedBytes);
    for (const Hook& hook : state.onPhases) bytes = (std::max)(bytes, hook.copiedBytes);
    if (bytes != 0) return CopyingHook{"a hook of " + Quoted(state.name), bytes};
  }
  return std::nullopt;
}

}  // namespace stance::detail
