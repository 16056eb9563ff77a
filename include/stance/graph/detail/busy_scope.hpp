#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "stance/graph/detail/tables.hpp"

namespace stance::detail {

/// A waiting request is a state's key, or one of these.
inline constexpr std::uint64_t kNoRequest = 0;
inline constexpr std::uint64_t kStopRequest = 1;

/// Marks agents as being ticked or changed on this thread, and holds the requests that wait for
/// them. It is on the stack and not in the instance, so a copy made in a hook isn't busy for ever.
class BusyScope {
 public:
  /// `requests` has room for each instance, and needs no initial values.
  BusyScope(const Tables& graph, std::span<InstanceData* const> instances, std::uint64_t* requests)
      : tables{&graph},
        instances_{instances},
        requests_{requests},
        innermost_{graph.innermostScope()} {
    innermost_ = this;
  }
  BusyScope(const BusyScope&) = delete;
  BusyScope& operator=(const BusyScope&) = delete;
  ~BusyScope() { innermost_ = outer_; }

  static BusyScope*& Innermost() {
    static constinit thread_local BusyScope* innermost = nullptr;
    return innermost;
  }

  /// The scope that holds the instance, or null.
  static BusyScope* Of(const Tables& graph, const InstanceData& instance) {
    return Search(graph.innermostScope(), instance);
  }

  [[nodiscard]] bool OverlapsOuter() const {
    return outer_ != nullptr && std::ranges::any_of(instances_, [this](const InstanceData* own) {
             return Search(outer_, *own) != nullptr;
           });
  }

  /// The last one wins.
  void Postpone(const InstanceData& instance, std::uint64_t request) {
    if (!hasRequests_) std::fill_n(requests_, instances_.size(), kNoRequest);
    hasRequests_ = true;
    requests_[IndexOf(instance)] = request;
  }

  [[nodiscard]] bool HasRequests() const { return hasRequests_; }

  std::uint64_t TakeRequest(std::size_t index) {
    return hasRequests_ ? std::exchange(requests_[index], kNoRequest) : kNoRequest;
  }

  const Tables* tables;    ///< Whose numbers the instances hold. `Adopt` changes it midway.
  bool observing = false;  ///< An observer is running, and must not hear its own attempts.

 private:
  static BusyScope* Search(BusyScope* scope, const InstanceData& instance) {
    while (scope != nullptr && scope->IndexOf(instance) == scope->instances_.size())
      scope = scope->outer_;
    return scope;
  }

  [[nodiscard]] std::size_t IndexOf(const InstanceData& instance) const {
    return static_cast<std::size_t>(std::ranges::find(instances_, &instance) - instances_.begin());
  }

  bool hasRequests_ = false;
  std::span<InstanceData* const> instances_;
  std::uint64_t* requests_;
  BusyScope*& innermost_;
  BusyScope* outer_ = innermost_;
};

/// A scope for one agent.
class SoloScope {
 public:
  SoloScope(const Tables& tables, InstanceData& instance)
      : instance_{&instance}, scope_{tables, {&instance_, 1}, &request_} {}
  BusyScope& operator*() { return scope_; }
  BusyScope* operator->() { return &scope_; }

 private:
  InstanceData* instance_;
  std::uint64_t request_ = kNoRequest;
  BusyScope scope_;
};

STANCE_DETAIL_COLD inline bool AlreadyBusy() {
  return Misuse(
      "Start, Update, Adopt or Import was called on an agent that is being ticked or changed, and "
      "was ignored. From a hook, use Send or ForceSetState.");
}

}  // namespace stance::detail
