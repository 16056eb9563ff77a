#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "stance/graph/detail/instance/instance_list.hpp"
#include "stance/graph/detail/instance/invariant.hpp"
#include "stance/graph/detail/model/tables.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// A waiting request is a state's key, or one of these.
inline constexpr std::uint64_t kNoRequest = 0;
inline constexpr std::uint64_t kStopRequest = 1;

/// Marks agents as being ticked or changed on this thread, and holds the requests that wait for
/// them. It is on the stack and not in the instance, so a copy made in a hook isn't busy for ever.
class BusyScope {
 public:
  BusyScope(BusyScope*& innermost, const Tables& graph, const InstanceData& instance)
      : BusyScope{innermost, graph, &instance, nullptr, &soloRequest_} {}
  /// `requests` has room for each instance, and needs no initial values.
  BusyScope(BusyScope*& innermost, const Tables& graph, const InstanceList& batch,
            std::uint64_t* requests)
      : BusyScope{innermost, graph, nullptr, &batch, requests} {}
  BusyScope(const BusyScope&) = delete;
  BusyScope& operator=(const BusyScope&) = delete;
  ~BusyScope() { innermost_ = outer_; }

  static BusyScope*& Innermost() {
    static constinit thread_local BusyScope* innermost = nullptr;
    return innermost;
  }

  /// The scope that holds the instance, from that one outwards, or null.
  STANCE_DETAIL_NOINLINE static BusyScope* Search(BusyScope* scope, const InstanceData& instance) {
    while (scope != nullptr && scope->IndexOf(instance) == scope->Count()) scope = scope->outer_;
    return scope;
  }

  /// For a scope of one agent.
  [[nodiscard]] bool OverlapsOuter() const {
    return outer_ != nullptr && Search(outer_, *solo_) != nullptr;
  }

  /// The last one wins.
  void Postpone(const InstanceData& instance, std::uint64_t request) {
    STANCE_DETAIL_INVARIANT(IndexOf(instance) < Count());
    if (!hasRequests_) std::fill_n(requests_, Count(), kNoRequest);
    hasRequests_ = true;
    requests_[IndexOf(instance)] = request;
  }

  [[nodiscard]] std::size_t Count() const { return batch_ != nullptr ? batch_->count : 1; }
  [[nodiscard]] bool HasRequests() const { return hasRequests_; }

  std::uint64_t TakeRequest(std::size_t index) {
    return hasRequests_ ? std::exchange(requests_[index], kNoRequest) : kNoRequest;
  }

  const Tables* tables;    ///< Whose numbers the instances hold. `Adopt` changes it midway.
  bool observing = false;  ///< An observer is running, and must not hear its own attempts.

 private:
  BusyScope(BusyScope*& innermost, const Tables& graph, const InstanceData* solo,
            const InstanceList* batch, std::uint64_t* requests)
      : tables{&graph}, solo_{solo}, batch_{batch}, requests_{requests}, innermost_{innermost} {
    innermost_ = this;
  }

  [[nodiscard]] std::size_t IndexOf(const InstanceData& instance) const {
    return batch_ != nullptr ? batch_->IndexOf(instance) : &instance == solo_ ? 0 : 1;
  }

  bool hasRequests_ = false;
  const InstanceData* solo_;
  const InstanceList* batch_;
  std::uint64_t* requests_;
  std::uint64_t soloRequest_;
  BusyScope*& innermost_;
  BusyScope* outer_ = innermost_;
};

STANCE_DETAIL_COLD inline bool AlreadyBusy() {
  return Misuse(
      "Start, Update, Adopt or Import was called on an agent that is being ticked or changed, and "
      "was ignored. From a hook, use Send or ForceSetState.");
}

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
