#pragma once

// The arithmetic of formulas. The loader and the tick share it, so a constant is worked out as a
// variable would be.

#include <bit>
#include <cstdint>

namespace stance::detail {

/// How an operand joins the result so far. `Abs` replaces it.
enum class Operation : std::uint8_t { Add, Subtract, Multiply, Divide, Min, Max, Abs };

/// It reads bits, because -ffast-math removes comparisons with NaN.
constexpr bool IsFinite(double number) {
  return (std::bit_cast<std::uint64_t>(number) >> 52 & 0x7FF) != 0x7FF;
}

/// Each result is rounded before its bits are read, so no processor can fuse two operations.
constexpr double Apply(double left, Operation operation, double right) {
  const double result = operation == Operation::Add        ? left + right
                        : operation == Operation::Subtract ? left - right
                        : operation == Operation::Multiply ? left * right
                        : operation == Operation::Divide   ? (right != 0 ? left / right : 0)
                        : operation == Operation::Min      ? (right < left ? right : left)
                        : operation == Operation::Max      ? (right > left ? right : left)
                                                           : (right < 0 ? -right : right);
  return IsFinite(result) && result != 0 ? result : 0;  // No zero is negative.
}

}  // namespace stance::detail
