#pragma once

#include <algorithm>

#include "stance/graph/detail/calls/update.hpp"

namespace stance::detail {

/// Some neighbours in a crowd, few enough to stay in the cache, in groups by their sets of states.
/// The arrays are plain ones, as a debug build would make a call for each element of a
/// `std::array`.
class Batch {
 public:
  /// `stride` is in bytes, from one agent to the next.
  Batch(const LoadedGraph& graph, std::size_t stride) : graph_{graph}, stride_{stride} {}

  /// In agents. With many sets, a small batch would make groups that are too small.
  [[nodiscard]] std::size_t Size() const { return setCount_ <= 12 ? kSmallBatch : kLargeBatch; }
  /// How many sets have a group.
  [[nodiscard]] std::size_t SetCount() const { return setCount_; }

  /// Takes `count` of the `available` agents, begins each tick that is quiet, and sorts them by
  /// counting. `length` is from `QuietLength`. It has a frame of its own, so that its arrays are
  /// off the stack before any hook runs.
  STANCE_DETAIL_NOINLINE void Begin(std::byte* agents, std::size_t count, std::size_t available,
                                    Duration length) {
    agents_ = agents;
    toFetch_ = agents + count * stride_;
    const std::size_t next = (std::min)(available - count, count);
    fetchEnd_ = next >= 12 ? toFetch_ + (next - 11) * stride_ : toFetch_;

    std::uint32_t sets[kLargeBatch];
    std::uint32_t counts[kMostSets];
    std::fill_n(counts, setCount_, 0);
    const QuietStart start{graph_, length >= 0 ? setCount_ : 1, length};
    if (graph_.LaneCount() != 1) {
      BeginQuietTicks<true>(start, sets, sets + count, counts);
    } else {
      BeginQuietTicks<false>(start, sets, sets + count, counts);
    }
    // Each count becomes the place in `order_` of its set's next agent.
    starts_[0] = 0;
    for (std::size_t set = 0; set < setCount_; ++set) {
      starts_[set + 1] = static_cast<std::uint16_t>(starts_[set] + counts[set]);
      counts[set] = starts_[set];
    }
    const std::size_t stride = stride_;
    for (const std::uint32_t* set = sets; set != sets + count; ++set, agents += stride)
      order_[counts[*set]++] = agents;
  }

  /// The first agent of that set. Each group ends where the next begins. That of set 0 has those
  /// whose ticks haven't begun.
  [[nodiscard]] std::byte** Group(std::size_t set) { return order_ + starts_[set]; }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE Instance* InstanceOf(std::byte* agent) const {
    return reinterpret_cast<Instance*>(agent + offset_);
  }
  [[nodiscard]] std::size_t IndexOf(const std::byte* agent) const {
    return static_cast<std::size_t>(agent - agents_) / stride_;
  }

  /// Fetches a dozen lines or so of the next batch into the cache. It is spread over this batch, as
  /// more at once would stall. Of a large agent, it takes the start, the outermost visit and any
  /// lanes.
  STANCE_DETAIL_INLINE void FetchAhead() {
    if (toFetch_ >= fetchEnd_) return;
    const std::byte* const first = toFetch_;
    const std::size_t stride = stride_;
    FetchSix(first, stride);
    if (stride <= 64) {
      FetchSix(first + 6 * stride, stride);
      toFetch_ += 12 * stride;
      return;
    }
    FetchSix(first + offset_ + sizeof(Instance) + sizeof(Duration) - 1, stride);
    if (graph_.LaneCount() != 1) FetchSix(first + offset_ + graph_.layout.lanes.rest, stride);
    toFetch_ += 6 * stride;
  }

 private:
  /// Agents in a later set are ticked one by one, as few would share it.
  static constexpr std::size_t kMostSets = 512;

  STANCE_DETAIL_ALWAYS_INLINE static void FetchSix(const std::byte* first, std::size_t stride) {
    const std::byte* const fourth = first + 3 * stride;
    STANCE_DETAIL_PREFETCH(first);
    STANCE_DETAIL_PREFETCH(first + stride);
    STANCE_DETAIL_PREFETCH(first + 2 * stride);
    STANCE_DETAIL_PREFETCH(fourth);
    STANCE_DETAIL_PREFETCH(fourth + stride);
    STANCE_DETAIL_PREFETCH(fourth + 2 * stride);
  }

  /// Notes the set of each agent whose tick is quiet, and 0 for any other, and counts each set's.
  template <bool kHasRegions>
  STANCE_DETAIL_NOINLINE void BeginQuietTicks(const QuietStart start, std::uint32_t* set,
                                              const std::uint32_t* end,
                                              std::uint32_t* counts) const {
    const SetFinder finder = graph_.plan.finder;
    const std::size_t stride = stride_, offset = offset_;
    for (std::byte* agent = agents_; set != end; ++set, agent += stride) {
      Instance& instance = *reinterpret_cast<Instance*>(agent + offset);
      const std::size_t number = start.Begin(instance, kHasRegions ? &finder : nullptr);
      ++counts[number];
      *set = static_cast<std::uint32_t>(number);
    }
  }

  const LoadedGraph& graph_;
  std::size_t stride_;
  std::size_t offset_ = graph_.bindings.locator.offset;
  std::size_t setCount_ = (std::min)(graph_.plan.setCount, kMostSets);
  std::byte* agents_ = nullptr;
  const std::byte* toFetch_ = nullptr;   ///< The first agent of the next batch that isn't fetched.
  const std::byte* fetchEnd_ = nullptr;  ///< From here on, fewer than a dozen are left.
  std::uint16_t starts_[kMostSets + 1];  ///< Of each set's group in `order_`.
  std::byte* order_[kLargeBatch];
};

}  // namespace stance::detail
