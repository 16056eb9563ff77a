#pragma once

#include <cstddef>
#include <cstdint>

#include "stance/graph/detail/instance/instance_data.hpp"

namespace stance::detail {

/// The instances of a batch: evenly spaced if they are members of the agents, else listed.
struct InstanceList {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE InstanceData& operator[](std::size_t index) const {
    return listed != nullptr ? *listed[index]
                             : *reinterpret_cast<InstanceData*>(first + index * stride);
  }

  /// `count` if the instance isn't one of the running ones here.
  [[nodiscard]] std::size_t IndexOf(const InstanceData& instance) const {
    std::size_t index = count;
    if (listed != nullptr) {
      for (index = 0; index < count && listed[index] != &instance;) ++index;
    } else {
      const std::size_t offset =
          reinterpret_cast<std::uintptr_t>(&instance) - reinterpret_cast<std::uintptr_t>(first);
      if (offset < count * stride && offset % stride == 0) index = offset / stride;
    }
    return index < count && states[index] != 0 ? index : count;
  }

  std::byte* first;
  std::size_t stride;
  InstanceData* const* listed;
  std::size_t count;
  /// 0 where the agent was stopped. It is not busy, so a hook may spawn it from a pool.
  const StateIndex* states;
};

}  // namespace stance::detail
