#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "stance/graph/detail/instance/invariant.hpp"
#include "stance/graph/detail/model/tables.hpp"
#include "stance/graph/detail/run/busy_list.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// A force or a stop that waits until its agent's tick or change is over.
struct WaitingRequest {
  enum class From : std::uint8_t { Nobody, OwnHook, AnotherAgent };

  StateIndex target;  ///< The root is a stop.
  Target::Kind kind;  ///< How it was named.
  From from;
  bool stopsTick;             ///< `ForceSetStateNow` was called.
  std::uint8_t earlierCount;  ///< How many of the agent's requests this scope has carried out.
};

/// Marks agents as being ticked or changed on this thread, and holds what lasts for that time. It
/// is on the stack and not in the instance, so a copy made in a hook isn't busy for ever.
class BusyScope : public BusyEntry, public GraphCall {
 public:
  STANCE_DETAIL_ALWAYS_INLINE BusyScope(BusyEntry*& innermost, const Tables& graph,
                                        const InstanceData& instance)
      : BusyEntry{innermost, &instance, nullptr}, tables{&graph} {
    solo = const_cast<InstanceData*>(&instance);
  }

  /// `requests` has room for each agent, and needs no initial values.
  BusyScope(BusyEntry*& innermost, const Tables& graph, const Batch& batch,
            WaitingRequest* requests)
      : BusyEntry{innermost, nullptr, &batch.instances},
        tables{&graph},
        running_{&batch.running},
        batchRequests_{requests} {}

  STANCE_DETAIL_INLINE ~BusyScope() = default;

  STANCE_DETAIL_ALWAYS_INLINE static BusyEntry*& Innermost() {
    static STANCE_DETAIL_THREAD_LOCAL BusyEntry* innermost = nullptr;
    return innermost;
  }

  /// The last request wins, except that an agent's own never replaces another agent's.
  void Postpone(const InstanceData& instance, StateIndex target,
                Target::Kind kind = Target::Kind::State) {
    using From = WaitingRequest::From;
    const std::size_t index = IndexOf(instance);
    STANCE_DETAIL_INVARIANT(index < Count());
    if (!std::exchange(hasRequests_, true)) std::fill_n(&RequestAt(0), Count(), WaitingRequest{});
    const bool isOwn = IsInnermost() && (!IsBatch() || running_->index == index);
    WaitingRequest& request = RequestAt(index);
    if (isOwn && request.from == From::AnotherAgent) return;
    request.target = target;
    request.kind = kind;
    request.from = isOwn ? From::OwnHook : From::AnotherAgent;
  }

  /// For after `Postpone`: no later stay hook or rule is to run for the agent. Its events wait for
  /// the next tick, as they would if a rule had fired.
  void StopTick(const InstanceData& instance) {
    stopNow = RequestAt(IndexOf(instance)).stopsTick = true;
    if (TickEvents* const tick = EventsOf(instance)) tick->keepUnused = true;
  }

  [[nodiscard]] bool IsTickStopped(const InstanceData& instance) {
    return stopNow && RequestAt(IndexOf(instance)).stopsTick;
  }

  [[nodiscard]] bool HasRequestFor(const InstanceData& instance) {
    return hasRequests_ && RequestAt(IndexOf(instance)).from != WaitingRequest::From::Nobody;
  }

  /// Whether any was ever made. `RequestAt` may be used only then.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool HasRequests() const { return hasRequests_; }
  WaitingRequest& RequestAt(std::size_t index) {
    return IsBatch() ? batchRequests_[index] : soloRequest_;
  }

  /// The events of the agent's tick, or null if it has none.
  [[nodiscard]] TickEvents* EventsOf(const InstanceData& instance) const {
    return events != nullptr ? &events[IndexOf(instance)] : nullptr;
  }

  const Tables* tables;          ///< Whose numbers the instances hold. `Adopt` changes it midway.
  TickEvents* events = nullptr;  ///< One for each agent.
  std::shared_ptr<const Tables> share;  ///< Null unless a hook has let go of the graph.
  bool observing = false;  ///< An observer is running, and must not hear its own attempts.

 private:
  bool hasRequests_ = false;
  WaitingRequest soloRequest_;
  const RunningAgent* running_;    ///< For a batch alone.
  WaitingRequest* batchRequests_;  ///< For a batch alone.
};

STANCE_DETAIL_COLD inline bool AlreadyBusy() {
  return Misuse(
      "Start, Update, Adopt or Import was called on an agent that is being ticked or changed, and "
      "was ignored. From a hook, use Send or ForceSetState.");
}

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
