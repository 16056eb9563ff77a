#pragma once

#include <bit>
#include <cstdint>

#include "stance/core/detail/time.hpp"
#include "stance/fsm/detail/timed_target.hpp"
#include "stance/fsm/key_ref.hpp"

namespace stance::detail {

/// A priority as an integer that sorts the same way, and is never 0. Unlike a float, equal ranks
/// have equal bytes, so a snapshot can be hashed. `priority` is not NaN.
constexpr std::uint32_t ToRank(float priority) {
  constexpr std::uint32_t kSign = 0x80000000U;
  const auto bits = std::bit_cast<std::uint32_t>(priority);
  return bits > kSign ? ~bits : bits | kSign;
}

/// Takes any argument that `Buffer` doesn't, to give one compile error that says what to write.
struct UnfitTarget {
  // clang-format off
  template <class T>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it is never called
  UnfitTarget(T&&) STANCE_DETAIL_MISTAKE("Buffer takes what TrySetState does: a key if the machine is keyed, else a state that is not a temporary.");
  // clang-format on
};

/// What can happen to a press without its machine hearing of it.
enum class PressEvent : std::uint8_t {
  HeldBack,   ///< The buffer's condition said no. The press waits.
  Outranked,  ///< Another press entered first. This one waits.
  Expired,
  Replaced,  ///< The buffer was full, and a new press took its slot.
  NoRoom,    ///< The buffer was full of presses of a higher priority.
  Cleared,
  HookThrew,
};

/// What a buffer's listeners hear.
template <class TTarget>
struct PressNews {
  const KeyView<TTarget>& target;
  PressEvent event;
};

/// One slot of an input buffer.
template <class TTarget>
struct Press {
  [[nodiscard]] bool IsWaiting() const { return rank != 0; }

  void Clear() {
    target.Clear();
    timeOut = {};
    rank = 0;
  }

  bool operator==(const Press&) const = default;

  StoredTarget<TTarget> target;
  TimeOut timeOut;
  std::uint64_t rank = 0;  ///< 0 while the slot is empty.
};

}  // namespace stance::detail
