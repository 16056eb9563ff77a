#pragma once

#include <algorithm>
#include <atomic>
#include <iterator>
#include <utility>
#include <vector>

#include "stance/core/detail/spin_lock.hpp"
#include "stance/graph/detail/bind/callable.hpp"

namespace stance::detail {

/// What hooks deferred inside a call such as `Send`, whose caller may be looping over the agents.
/// It waits here, with the graph, for an update. Any thread may add or take.
class ParkedCallables {
 public:
  using List = std::vector<BoundCallable<void>>;

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool empty() const {
    return !hasAny_.load(std::memory_order_relaxed);
  }

  /// After those that wait already.
  void Add(List callables) {
    if (callables.empty()) return;
    const SpinLock::Held held{lock_};
    std::ranges::move(callables, std::back_inserter(callables_));
    hasAny_ = true;
  }

  /// All of them, the oldest first.
  [[nodiscard]] List Take() {
    const SpinLock::Held held{lock_};
    hasAny_ = false;
    return std::exchange(callables_, {});
  }

 private:
  std::atomic<bool> hasAny_ = false;
  SpinLock lock_;
  List callables_;
};

}  // namespace stance::detail
