#pragma once

// A game's `Deferred`, which holds what a job can't do while other threads run.

#include <iterator>
#include <memory>

#include "stance/graph/detail/calls/orders.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Holds one for a job or for its run, as long as it lives. It is false, after misuse, if another
/// has it.
class InUse {
 public:
  /// `work` may be null.
  explicit InUse(DeferredWork* work)
      : work_{work}, isOwn_{work == nullptr || !work->isInUse.exchange(true)} {
    if (!isOwn_)
      Misuse(
          "A Deferred is in use by a job, or is running, so the call was ignored. Give each job "
          "its own, and run them once all have ended.");
  }
  InUse(const InUse&) = delete;
  InUse& operator=(const InUse&) = delete;
  ~InUse() {
    if (work_ != nullptr && isOwn_) work_->isInUse = false;
  }
  explicit operator bool() const { return isOwn_; }

 private:
  DeferredWork* work_;
  bool isOwn_;
};

STANCE_DETAIL_API std::shared_ptr<DeferredWork> MakeDeferredWork() {
  return std::make_shared<DeferredWork>();
}

STANCE_DETAIL_API bool IsEmpty(const DeferredWork& work) {
  return work.ordersRun == work.orders.size() && work.callablesRun == work.callables.size();
}

STANCE_DETAIL_API void MoveDeferredWork(DeferredWork& from, DeferredWork& to) {
  const auto move = [](auto& items, std::size_t& run, auto& onto) {
    std::move(items.begin() + static_cast<std::ptrdiff_t>(std::exchange(run, 0)), items.end(),
              std::back_inserter(onto));
    items.clear();
  };
  for (DeferredWork::QueuedOrder& queued : from.orders)
    queued.deepOn = nullptr;  // Only after a throw.
  move(from.orders, from.ordersRun, to.orders);
  move(from.callables, from.callablesRun, to.callables);
  from.ForgetDeep();
  from.graph = nullptr;
}

STANCE_DETAIL_API void RunLater(DeferredWork& work) {
  const InUse inUse{&work};
  if (!inUse) return;
  const std::shared_ptr<const UntypedGraph> holder = work.graph;
  {
    Call call{*holder, *holder->loaded, nullptr, nullptr};
    call.later = &work;
    RunDeferredWork(call);
  }
  work.graph = nullptr;
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
