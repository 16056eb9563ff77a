#pragma once

// The arithmetic of formulas. The loader and the tick share it, so a constant is worked out as a
// variable would be.

#include <bit>
#include <cmath>
#include <cstdint>

#include "stance/core/config.hpp"

namespace stance::detail {

/// How an operand joins the result so far. `Abs` and `Floor` replace it.
enum class Operation : std::uint8_t { Add, Subtract, Multiply, Divide, Min, Max, Abs, Floor, Mod };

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

/// It has the sign of `right`, and is nearer to 0 than that.
STANCE_DETAIL_NOINLINE inline double Modulo(double left, double right) {
  if (right == 0) return 0;
  const double rest = Tidy(std::fmod(left, right));  // It is exact.
  if (rest == 0 || (rest < 0) == (right < 0)) return rest;
  const double sum = Tidy(rest + right);
  return sum != right ? sum : 0;
}

/// Each result is rounded before its bits are read, so no processor can fuse two operations.
STANCE_DETAIL_INLINE inline double Apply(double left, Operation operation, double right) {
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
    case Operation::Floor:
      return Tidy(std::floor(right));
    case Operation::Mod:
      return Modulo(left, right);
    case Operation::Abs:
      break;
  }
  return Tidy(right < 0 ? -right : right);
}

}  // namespace stance::detail
