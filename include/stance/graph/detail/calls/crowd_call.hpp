#pragma once

#include <algorithm>
#include <utility>

#include "stance/graph/detail/calls/batch.hpp"
#include "stance/graph/detail/calls/jobs.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// What `Update` and `Run` share for a crowd: one call that attends to each agent in turn, a batch
/// at a time, and that ends if a hook changes the vector.
class CrowdCall {
 protected:
  /// `later` is null unless it is a job.
  CrowdCall(const UntypedGraph& holder, AgentArray agents, float dt, AgentVector vector,
            DeferredWork* later)
      : call_{holder, *holder.loaded, nullptr, nullptr},
        graph_{*call_.graph},
        progress_{agents, vector},
        batch_{graph_, agents.stride} {
    call_.Frame().dt = dt;
    call_.Frame().vector = vector.isPlain ? vector.vector : nullptr;
    call_.crowd = &progress_;
    call_.isOfCrowd = true;
    if (vector.read != nullptr && !vector.isPlain) call_.Frame().mayMove = true;
    call_.later = later;
    if (later != nullptr) call_.role = Call::Role::Job;
  }

  /// Calls `runBatch` as each batch is sorted, or else `runAlone` with each agent. Then it ends the
  /// call. `length` is for `Batch::Begin`.
  template <class TRunBatch, class TRunAlone>
  STANCE_DETAIL_ALWAYS_INLINE void RunAll(Duration length, TRunBatch runBatch, TRunAlone runAlone) {
    const AgentArray agents = progress_.agents;
    // Where a callable locates the instances, any hook may move or destroy any of them.
    const std::size_t size = graph_.bindings.locator.call ? 1 : batch_.Size();
    for (std::size_t done = 0; done < agents.count && !hasMoved_; done += size) {
      std::byte* const first = agents.first + done * agents.stride;
      if (size == 1) {
        runAlone(first);
        continue;
      }
      progress_.count = (std::min)(size, agents.count - done);
      batch_.Begin(first, progress_.count, agents.count - done, length);
      progress_.firstInstance = batch_.InstanceOf(first)->Bytes();
      if (std::exchange(progress_.anyEnded, false)) progress_.ended.reset();
      runBatch();
    }
    if (hasMoved_) ReportMove();
    EndCall(call_);
  }

  /// Whether another agent's hook has changed this one's state, since its batch was sorted.
  [[nodiscard]] bool HasEnded(const std::byte* agent) const {
    return progress_.anyEnded && progress_.ended[batch_.IndexOf(agent)];
  }

  /// Returns the new end.
  STANCE_DETAIL_NOINLINE std::byte** DropEnded(std::byte** first, std::byte** end) const {
    return std::remove_if(first, end, [this](const std::byte* agent) { return HasEnded(agent); });
  }

  STANCE_DETAIL_ALWAYS_INLINE void AttendNobody() {
    call_.Frame().agent = nullptr;
    call_.instance = nullptr;
    call_.recording = nullptr;
  }

  /// Carries out what the agent's hooks have asked for, and leaves it.
  STANCE_DETAIL_INLINE void FinishAgent() {
    if (call_.Frame().interrupted) [[unlikely]]
      FinishInterrupted();
    AttendNobody();
  }

  Call call_;
  const LoadedGraph& graph_;
  CrowdInProgress progress_;
  bool hasMoved_ = false;  ///< A hook has changed the vector.
  Batch batch_;

 private:
  STANCE_DETAIL_NOINLINE void FinishInterrupted() {
    RunPending(call_);
    call_.Frame().interrupted = false;
    if (!call_.IsLost()) return;
    call_.ender = Call::Ender::Nobody;
    hasMoved_ = progress_.HasMoved();
  }

  STANCE_DETAIL_COLD void ReportMove() const {
    for (DeferredWork::QueuedOrder& queued : Nesting{graph_}.outermost->Work().orders) {
      if (progress_.Holds(queued.agent)) queued.order.kind = Order::Kind::Cancelled;
    }
    Misuse(
        "A hook changed the size or the storage of the vector that was being updated, so the "
        "update ended there. Spawn and erase agents in context.Defer.");
  }
};

/// False after misuse.
inline bool MayRunCrowd(const LoadedGraph& graph, AgentArray agents, const DeferredWork* later) {
  return graph.InnermostCall() == nullptr ||
         MayUpdateFromHook(graph, agents, later != nullptr ? Updated::Job : Updated::Crowd);
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
