#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "stance/graph/detail/crowd/agent_group.hpp"
#include "stance/graph/detail/crowd/select_state.hpp"

// Sorts a batch by state. Those in one state keep their order, on which the order of the hooks
// depends.
//
// The arrays are plain ones, as a debug build would make a call for each element of a std::array.

namespace stance::detail {

class StateSorter {
 public:
  /// For a graph of so many states.
  explicit StateSorter(std::size_t stateCount) : stateCount_{stateCount}, runCount_{stateCount} {}

  /// Calls `visit` with each state that any agent is in, from the lowest, and a group of those
  /// agents. `states` has one for each agent, and room for a whole batch. 0 is left out, and so is
  /// a number that is no state's.
  template <class TVisit>
  STANCE_DETAIL_INLINE void ForEachState(StateIndex* states, std::size_t count, TVisit visit) {
#ifdef STANCE_DETAIL_SSE2
    // A batch is likely to be in about as many states as the one before it.
    if (runCount_ <= kMostScans) return VisitByScanning(states, count, visit);
#endif
    VisitByCounting(states, count, visit);
  }

  /// It takes the same time however many states the agents are in.
  template <class TVisit>
  STANCE_DETAIL_NOINLINE void VisitByCounting(StateIndex* states, std::size_t count, TVisit visit) {
    const auto stateCount = static_cast<StateIndex>(stateCount_);
    std::fill(states + count, states + kBatchSize, StateIndex{0});
    for (std::size_t i = 0; i < kBatchSize; ++i)
      states[i] = states[i] <= stateCount ? states[i] : 0;
    stateCount < kDigits ? SortByOneDigit(states, count) : SortByTwoDigits(states, count);
    for (const Run *run = runs_, *const end = runs_ + runCount_; run != end; ++run) {
      if (run->state != 0) visit(run->state, AgentGroup{order_ + run->first, run->count});
    }
  }

#ifdef STANCE_DETAIL_SSE2
  /// Each scan comes just before its visit, which leaves the prefetcher time between its calls.
  template <class TVisit>
  STANCE_DETAIL_NOINLINE void VisitByScanning(StateIndex* states, std::size_t count, TVisit visit) {
    for (std::size_t i = count; i % 16 != 0; ++i) states[i] = 0;
    runCount_ = 0;
    for (StateIndex state = 1; state - 1U < stateCount_; ++runCount_) {
      const Selection selection = SelectState(states, count, state, order_);
      if (selection.count != 0) visit(state, AgentGroup{order_, selection.count});
      state = selection.nextState;
    }
  }
#endif

 private:
  static constexpr std::size_t kDigits = 256;
  static constexpr std::size_t kMostScans = 12;

  /// The part of `order_` that is in one state.
  struct Run {
    StateIndex state;
    std::uint16_t first;
    std::uint16_t count;
  };

  void SortByOneDigit(const StateIndex* states, std::size_t count) {
    SortByDigit(
        count, stateCount_ + 1, order_,
        [](std::size_t i) STANCE_DETAIL_ALWAYS_INLINE { return static_cast<BatchIndex>(i); },
        [states](BatchIndex member)
            STANCE_DETAIL_ALWAYS_INLINE { return states[static_cast<std::size_t>(member)]; });
  }

  /// Also lists a run for each digit that occurs.
  template <class TMemberAt, class TDigitOf>
  STANCE_DETAIL_ALWAYS_INLINE void SortByDigit(std::size_t count, std::size_t digits,
                                               BatchIndex* sorted, TMemberAt memberAt,
                                               TDigitOf digitOf) {
    std::uint32_t totals[kDigits];
    std::uint8_t ranks[kBatchSize];  // How many before it have the same digit.
    std::fill_n(totals, digits, 0U);
    STANCE_DETAIL_UNROLL
    for (std::size_t i = 0; i < count; ++i)
      ranks[i] = static_cast<std::uint8_t>(totals[digitOf(memberAt(i))]++);

    Run* run = runs_;
    std::uint32_t first = 0;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      const std::uint32_t total = totals[digit];
      *run = {static_cast<StateIndex>(digit), static_cast<std::uint16_t>(first),
              static_cast<std::uint16_t>(total)};
      run += total != 0 ? 1 : 0;
      totals[digit] = first;
      first += total;
    }
    runCount_ = static_cast<std::size_t>(run - runs_);

    STANCE_DETAIL_UNROLL
    for (std::size_t i = 0; i < count; ++i)
      sorted[totals[digitOf(memberAt(i))] + ranks[i]] = memberAt(i);
  }

  STANCE_DETAIL_NOINLINE void SortByTwoDigits(const StateIndex* states, std::size_t count) {
    const auto stateOf = [states](BatchIndex member) {
      return states[static_cast<std::size_t>(member)];
    };
    BatchIndex byLow[kBatchSize];
    SortByDigit(
        count, kDigits, byLow, [](std::size_t i) { return static_cast<BatchIndex>(i); },
        [&](BatchIndex member) { return stateOf(member) % kDigits; });
    SortByDigit(
        count, kDigits, order_, [&](std::size_t i) { return byLow[i]; },
        [&](BatchIndex member) { return stateOf(member) / kDigits; });
    runCount_ = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const StateIndex state = stateOf(order_[i]);
      if (i == 0 || state != runs_[runCount_ - 1].state)
        runs_[runCount_++] = {state, static_cast<std::uint16_t>(i), 0};
      ++runs_[runCount_ - 1].count;
    }
  }

  BatchIndex order_[kBatchSize + 8];
  Run runs_[kBatchSize + 1];
  std::size_t stateCount_;
  std::size_t runCount_;
};

}  // namespace stance::detail
