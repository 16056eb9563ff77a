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

  [[nodiscard]] HookContext ContextAt(BatchIndex member) const {
    const auto index = static_cast<std::size_t>(member);
    return ContextAccess::Make(*tables, AgentAt(index), instances[index], *state);
  }

  const Tables* tables;
  std::byte* agents;
  std::size_t stride;
  InstanceList instances;
  const StateRow* state;  ///< That the hook or the rule belongs to.
  float dt;
};

/// Moves the indices that pass to `passed`, and returns how many. The rest fill the gaps in
/// `indices`. Few pass, so the loop branches and usually stores nothing.
template <class TTest>
STANCE_DETAIL_INLINE inline std::size_t Split(BatchIndex* indices, std::size_t count,
                                              BatchIndex* passed, TTest test) {
  BatchIndex* end = indices + count;
  BatchIndex* out = passed;
  while (indices != end) {
    if (test(*indices)) [[unlikely]] {
      *out++ = *indices;
      *indices = *--end;
    } else {
      ++indices;
    }
  }
  return static_cast<std::size_t>(out - passed);
}

}  // namespace stance::detail
