#pragma once

// What one agent holds. It is all zero while the agent is stopped, and so is whatever is unused.
//
//   header | visits | other lanes | slots that last | places | buffered events | sent events
//
// A visit is when an active state was entered, and then its slots. The top-level state's is first.
// Only the header has a fixed shape. `Layout`, in program.hpp, says where the rest is.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "stance/core/config.hpp"
#include "stance/core/detail/time.hpp"
#include "stance/graph/detail/target.hpp"

namespace stance::detail {

/// An instance is only 4-byte aligned, and its parts are packed.
template <class T>
STANCE_DETAIL_ALWAYS_INLINE inline T Load(const void* base, std::size_t offset) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(base) + offset, sizeof value);
  return value;
}

template <class T>
STANCE_DETAIL_ALWAYS_INLINE inline void Store(void* base, std::size_t offset, T value) {
  std::memcpy(static_cast<std::byte*>(base) + offset, &value, sizeof value);
}

/// A longer tick counts as this long, which is 7 years.
inline constexpr Duration kLongestTick = Duration{1} << 59;
/// A clock that has passed this, after 23 years, is turned back by `kLongestTick`.
inline constexpr Duration kLatestClock = 3 * kLongestTick;

/// The start of an instance. Moments are times on its clock, so a tick advances one number.
struct Instance {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE Duration Clock() const {
    return Load<Duration>(clock, 0);
  }
  STANCE_DETAIL_ALWAYS_INLINE void SetClock(Duration moment) { Store(clock, 0, moment); }

  /// Whether any is sent or buffered.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool HasEvents() const {
    return Load<std::uint32_t>(this, offsetof(Instance, sentBytes)) != 0;
  }

  /// `state`, or with any event a number that is past every state. So one test checks both.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::uint64_t StateUnlessEvents() const {
    if constexpr (std::endian::native == std::endian::little) {
      constexpr std::uint64_t kDefaultState = 0xFFFF0000;
      return Load<std::uint64_t>(this, offsetof(Instance, state)) & ~kDefaultState;
    } else {
      return HasEvents() ? ~std::uint64_t{0} : state;
    }
  }

  [[nodiscard]] std::byte* Bytes() { return reinterpret_cast<std::byte*>(this); }
  [[nodiscard]] const std::byte* Bytes() const { return reinterpret_cast<const std::byte*>(this); }

  bool operator==(const Instance&) const = default;

  std::uint32_t mark = 0;  ///< Of the graph that the numbers here belong to.
  StateIndex state = 0;    ///< The innermost active one. With regions, the first lane's.
  StateIndex defaultState = 0;
  std::uint16_t sentBytes = 0;
  std::uint16_t bufferedCount = 0;
  StateIndex backState = 0;  ///< 0 while `Back` means `Default`.
  /// The target of a change that has exited and not yet entered. So an instance that a hook has
  /// moved or copied can finish that change on its next tick.
  StateIndex heading = 0;
  std::uint32_t clock[2]{};  ///< Since the agent was started. In a tick, it shows the tick's end.
};

}  // namespace stance::detail
