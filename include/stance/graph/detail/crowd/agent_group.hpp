#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "stance/graph/detail/bind/batch.hpp"
#include "stance/graph/detail/instance/invariant.hpp"

namespace stance::detail {

/// Some of a batch's agents, in the order in which their hooks will run. It doesn't own its list,
/// which has room for all those that the walk began with.
struct AgentGroup {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsEmpty() const { return count == 0; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE const BatchIndex* begin() const { return members; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE const BatchIndex* end() const {
    return members + count;
  }

  STANCE_DETAIL_ALWAYS_INLINE void Add(BatchIndex member) {
    STANCE_DETAIL_INVARIANT(count < kBatchSize);
    members[count++] = member;
  }

  STANCE_DETAIL_ALWAYS_INLINE void TakeAll(AgentGroup& other) {
    if (other.count == 0) return;
    STANCE_DETAIL_INVARIANT(count + other.count <= kBatchSize);
    std::memcpy(members + count, other.members, other.count * sizeof(BatchIndex));
    count += other.count;
    other.count = 0;
  }

  void SwapWith(AgentGroup& other) {
    std::swap_ranges(members, members + (std::max)(count, other.count), other.members);
    std::swap(count, other.count);
  }

  BatchIndex* members;
  std::size_t count;
};

/// An empty group, with a list of its own.
struct NewAgentGroup : AgentGroup {
  STANCE_DETAIL_ALWAYS_INLINE NewAgentGroup() : AgentGroup{room, 0} {}
  NewAgentGroup(const NewAgentGroup&) = delete;
  NewAgentGroup& operator=(const NewAgentGroup&) = delete;

  BatchIndex room[kBatchSize];
};

}  // namespace stance::detail
