#pragma once

#include <cstdint>
#include <type_traits>

#include "stance/core/detail/time.hpp"

// What snapshots are made of. With a pointer, an enum or an integer as the target they have no
// padding, so a game may hash their bytes.

namespace stance::detail {

/// A state pointer or a key. A small key is widened, which is what leaves no padding.
template <class TTarget>
struct StoredTarget {
  static constexpr bool kWidened = std::is_enum_v<TTarget> || std::is_integral_v<TTarget>;
  using Stored = std::conditional_t<kWidened, std::uint64_t, TTarget>;

  template <class T>
  void Set(const T& target) {
    if constexpr (kWidened) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): Get narrows it back
      stored = static_cast<Stored>(static_cast<TTarget>(target));
    } else if constexpr (std::is_assignable_v<Stored&, const T&>) {
      stored = target;  // A string keeps its capacity.
    } else {
      stored = Stored(target);
    }
  }

  void Clear() {
    if constexpr (requires { stored.clear(); }) {
      stored.clear();
    } else {
      stored = Stored{};
    }
  }

  [[nodiscard]] std::conditional_t<kWidened, TTarget, const TTarget&> Get() const {
    if constexpr (kWidened) {
      return static_cast<TTarget>(stored);
    } else {
      return stored;
    }
  }

  bool operator==(const StoredTarget&) const = default;

  Stored stored{};
};

/// A target with the time in it, or none.
template <class TTarget>
struct TimedTarget {
  void Set(const TTarget& newTarget, Duration newTime) {
    target.Set(newTarget);
    time = newTime;
    present = 1;
  }

  bool operator==(const TimedTarget&) const = default;

  StoredTarget<TTarget> target;
  Duration time = 0;
  std::uint64_t present = 0;
};

}  // namespace stance::detail
