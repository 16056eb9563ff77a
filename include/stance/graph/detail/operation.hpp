#pragma once

// The arithmetic of formulas. The loader and the tick share it, so a constant is worked out as a
// variable would be.

#include <bit>
#include <cstdint>

#include "stance/core/config.hpp"

namespace stance::detail {

/// How an operand joins the result so far. `Abs` replaces it.
enum class Operation : std::uint8_t { Add, Subtract, Multiply, Divide, Min, Max, Abs };

/// It reads bits, because -ffast-math removes comparisons with NaN.
constexpr bool IsFinite(double number) {
  return (std::bit_cast<std::uint64_t>(number) >> 52 & 0x7FF) != 0x7FF;
}

/// What isn't finite becomes 0, and no zero is negative.
STANCE_DETAIL_ALWAYS_INLINE constexpr double Tidy(double number) {
  constexpr std::uint64_t kInfinity = std::uint64_t{0x7FF} << 53;  // With the sign shifted out.
  const std::uint64_t size = std::bit_cast<std::uint64_t>(number) << 1;
  return size - 1 < kInfinity - 1 ? number : 0;
}

/// Each result is rounded before its bits are read, so no processor can fuse two operations.
STANCE_DETAIL_INLINE constexpr double Apply(double left, Operation operation, double right) {
  switch (operation) {
    case Operation::Add:
      return Tidy(left + right);
    case Operation::Subtract:
      return Tidy(left - right);
    case Operation::Multiply:
      return Tidy(left * right);
    case Operation::Divide:
      return right != 0 ? Tidy(left / right) : 0;
    case Operation::Min:
      return Tidy(right < left ? right : left);
    case Operation::Max:
      return Tidy(right > left ? right : left);
    case Operation::Abs:
      break;
  }
  return Tidy(right < 0 ? -right : right);
}

}  // namespace stance::detail
