#pragma once

#include <cstddef>

#include "stance/graph/hook_context.hpp"

// What the loops that hold the user's callables see of a crowd.

namespace stance::detail {

/// Agents in a batch. It is not sized in bytes, because an agent's size differs between platforms
/// and the order of a crowd must not.
inline constexpr std::size_t kBatchSize = 256;

struct Batch {
  [[nodiscard]] void* AgentAt(std::size_t index) const { return agents + index * stride; }

  [[nodiscard]] HookContext ContextAt(Slot slot) const {
    const auto index = static_cast<std::size_t>(slot);
    return ContextAccess::Make(*tables, AgentAt(index), instances[index], *state);
  }

  const Tables* tables;
  std::byte* agents;
  std::size_t stride;
  InstanceList instances;
  const StateRow* state;  ///< That the hook or the rule belongs to.
  float dt;
};

/// Moves the slots that pass to `passed`, and returns how many. The rest fill the gaps in `slots`.
/// Few pass, so the loop branches and usually stores nothing.
template <class TTest>
STANCE_DETAIL_INLINE inline std::size_t Split(Slot* slots, std::size_t count, Slot* passed,
                                              TTest test) {
  Slot* end = slots + count;
  Slot* out = passed;
  while (slots != end) {
    if (test(*slots)) [[unlikely]] {
      *out++ = *slots;
      *slots = *--end;
    } else {
      ++slots;
    }
  }
  return static_cast<std::size_t>(out - passed);
}

}  // namespace stance::detail
