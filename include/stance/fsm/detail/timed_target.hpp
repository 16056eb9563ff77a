#pragma once

#include <cstdint>
#include <type_traits>

#include "stance/core/time.hpp"

namespace stance::detail {

/// A target or none, with a time: the content of every snapshot. With a pointer, an enum or an
/// integer it has no padding, so a game may hash its bytes.
template <class TTarget>
struct TimedTarget {
  static constexpr bool kWidened = std::is_enum_v<TTarget> || std::is_integral_v<TTarget>;
  using Stored = std::conditional_t<kWidened, std::uint64_t, TTarget>;

  template <class T>
  void Set(const T& target, Duration newTime) {
    if constexpr (kWidened) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): Get narrows it back
      stored = static_cast<Stored>(static_cast<TTarget>(target));
    } else if constexpr (std::is_assignable_v<Stored&, const T&>) {
      stored = target;  // A string keeps its capacity.
    } else {
      stored = Stored(target);
    }
    time = newTime;
    present = 1;
  }

  void Clear() {
    if constexpr (requires { stored.clear(); }) {
      stored.clear();
    } else {
      stored = Stored{};
    }
    time = present = 0;
  }

  [[nodiscard]] std::conditional_t<kWidened, TTarget, const TTarget&> Get() const {
    if constexpr (kWidened) {
      return static_cast<TTarget>(stored);
    } else {
      return stored;
    }
  }

  bool operator==(const TimedTarget&) const = default;

  Stored stored{};
  Duration time = 0;
  std::uint32_t present = 0;
};

}  // namespace stance::detail
