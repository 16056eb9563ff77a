#pragma once

#include <compare>
#include <cstdint>

#include "stance/core/config.hpp"

namespace stance::detail {

/// Any `double`, or any 64-bit integer. A `double` alone would make neighbouring ids equal.
struct ExactNumber {
  static ExactNumber Of(std::uint64_t whole) {
    constexpr std::uint64_t kLowBits = 0xFFFFFFFF;
    const auto high = static_cast<double>(whole & ~kLowBits);
    const auto low = static_cast<double>(whole & kLowBits);
    const double sum = high + low;  // The only step that rounds.
    return {sum, low - (sum - high)};
  }

  static ExactNumber Of(std::int64_t whole) {
    const auto bits = static_cast<std::uint64_t>(whole);
    return whole < 0 ? Of(0 - bits).Negated() : Of(bits);
  }

  [[nodiscard]] ExactNumber Negated() const { return {-nearest, -rest}; }

  auto operator<=>(const ExactNumber&) const = default;

  double nearest = 0;
  double rest = 0;  ///< The number less `nearest`.
};

}  // namespace stance::detail
