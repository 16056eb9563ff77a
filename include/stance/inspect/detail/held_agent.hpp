#pragma once

#include <algorithm>
#include <concepts>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "stance/core/detail/handle.hpp"
#include "stance/core/detail/spin_lock.hpp"
#include "stance/core/misuse.hpp"

namespace stance::detail {

/// How the tools hold an agent. `Get` is null if there is none, and `Is` takes one that the graph
/// runs.
template <class TAgent>
struct HeldInPlace {
  [[nodiscard]] TAgent* Get() const { return agent; }
  /// By address alone, so that the agent may be gone while the graph runs others.
  [[nodiscard]] bool Is(const void* other) const { return other == agent; }

  TAgent* agent;
};

template <class TAgent>
struct HeldHandle {
  [[nodiscard]] TAgent* Get() const { return std::addressof(handle); }
  [[nodiscard]] bool Is([[maybe_unused]] const void* other) const {
    if constexpr (std::equality_comparable<TAgent>) {
      return *static_cast<const TAgent*>(other) == handle;
    } else {
      return Misuse(
          "To be logged by a ChangeLog or a TickRecorder, an agent that is a handle needs an "
          "operator==.");
    }
  }

  mutable TAgent handle;
};

template <class TVector>
struct HeldInVector {
  [[nodiscard]] auto* Get() const {
    return index < vector->size() ? vector->data() + index : nullptr;
  }
  [[nodiscard]] bool Is(const void* other) const {
    using Agent = typename TVector::value_type;
    if constexpr (Handle<Agent> && std::equality_comparable<Agent>) {
      return Get() != nullptr && *Get() == *static_cast<const Agent*>(other);
    } else {
      return other == Get();
    }
  }

  TVector* vector;
  std::size_t index;
};

/// Finds an agent again after an erase has moved it. Only one in a vector can need that.
template <class THeld>
class AgentTracker {
 public:
  void Remember(const THeld& /*held*/) {}
  template <class TOnLost>
  void FindAgain(THeld& /*held*/, TOnLost /*onLost*/) {}
};

/// An agent has no name, so it goes by the agent's bytes. Several jobs may call it at once.
template <class TVector>
class AgentTracker<HeldInVector<TVector>> {
 public:
  void Remember(const HeldInVector<TVector>& held) {
    const SpinLock::Held locked{lock_};
    size_ = held.vector->size();
    if (const void* const agent = held.Get())
      bytes_.assign(static_cast<const char*>(agent), sizeof(typename TVector::value_type));
  }

  /// Calls `onLost` if the vector has shrunk, and no agent in it is as this one was remembered.
  template <class TOnLost>
  void FindAgain(HeldInVector<TVector>& held, TOnLost onLost) {
    const SpinLock::Held locked{lock_};
    const std::size_t before = std::exchange(size_, held.vector->size());
    if (size_ >= before || bytes_.empty()) return;
    // An erase moves an agent towards the front, and most often not far.
    for (std::size_t index = (std::min)(held.index + 1, size_); index-- > 0;) {
      const void* const agent = held.vector->data() + index;
      if (std::memcmp(agent, bytes_.data(), bytes_.size()) != 0) continue;
      held.index = index;
      return;
    }
    onLost();
  }

 private:
  SpinLock lock_;
  std::size_t size_ = 0;  ///< Of the vector.
  std::string bytes_;
};

}  // namespace stance::detail
