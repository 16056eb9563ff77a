#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "stance/core/detail/agent_observer.hpp"

namespace stance::detail {

class Call;
class TickRecording;

/// The logs and recorders that follow a `Graph` variable. Each is dropped when its log lets go of
/// it.
///
/// A copy has the same followers. But they belong to the variable: moving from it or assigning to
/// it takes none away, which is how a log survives `std::exchange(graph, reloaded)`.
class Followers {
 public:
  Followers() = default;
  Followers(const Followers&) = default;
  Followers& operator=(const Followers& other) noexcept {
    if (this != &other && !AnyIsAlive()) {
      list_ = other.list_;
      beginRecording = other.beginRecording;
    }
    return *this;
  }

  /// Whether there may be any.
  STANCE_DETAIL_ALWAYS_INLINE explicit operator bool() const { return list_ != nullptr; }

  bool operator==(const Followers&) const = default;

  /// Makes a new list, as a copy of the graph may be reading the old one on another thread.
  void Add(const std::shared_ptr<AgentObserver>& follower) {
    auto list = std::make_shared<FollowerList>();
    if (list_ != nullptr) *list = *list_;
    std::erase_if(*list, [](const auto& other) { return other.expired(); });
    list->push_back(follower);
    list_ = std::move(list);
  }

  /// Whether a log or a recorder still holds one.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool AreAny() const {
    return list_ != nullptr && AnyIsAlive();
  }

  /// A tick asks this before anything else of recording.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool HasRecorder() const {
    return beginRecording != nullptr && AnyIsAlive();
  }

  template <class TCall>
  void ForEach(TCall call) const {
    if (list_ == nullptr) return;
    for (const std::weak_ptr<AgentObserver>& follower : *list_) {
      if (const auto alive = follower.lock()) call(*alive);
    }
  }

  /// Null until a recorder is added. The caller owns the result, which is null if no recorder wants
  /// the tick of the call's agent.
  TickRecording* (*beginRecording)(Call& call, std::uint16_t event) = nullptr;

 private:
  using FollowerList = std::vector<std::weak_ptr<AgentObserver>>;

  [[nodiscard]] STANCE_DETAIL_NOINLINE bool AnyIsAlive() const {
    if (list_ == nullptr) return false;
    for (const std::weak_ptr<AgentObserver>& follower : *list_) {
      if (!follower.expired()) return true;
    }
    return false;
  }

  std::shared_ptr<const FollowerList> list_;
};

}  // namespace stance::detail
