#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "stance/graph/detail/bind/batch.hpp"
#include "stance/graph/detail/instance/invariant.hpp"

namespace stance::detail {

/// The vector version of `SelectState` writes eight at a time, so it needs room to spare.
using BatchIndexList = std::array<BatchIndex, kBatchSize + 8>;

/// Some of a batch's agents, in the order in which their hooks will run.
struct AgentGroup {
  [[nodiscard]] bool IsEmpty() const { return count == 0; }
  [[nodiscard]] std::span<const BatchIndex> Members() const { return {members.data(), count}; }

  void Add(BatchIndex member) {
    STANCE_DETAIL_INVARIANT(count < kBatchSize);
    members[count++] = member;
  }

  void TakeAll(AgentGroup& other) {
    for (const BatchIndex member : other.Members()) Add(member);
    other.count = 0;
  }

  void SwapWith(AgentGroup& other) {
    const auto used = static_cast<std::ptrdiff_t>((std::max)(count, other.count));
    std::swap_ranges(members.begin(), members.begin() + used, other.members.begin());
    std::swap(count, other.count);
  }

  std::size_t count = 0;
  BatchIndexList members;
};

}  // namespace stance::detail
