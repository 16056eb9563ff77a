#pragma once

// The functions of a formula. Where a condition stands, a call of the same name is a trigger's.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "stance/graph/detail/syntax/document.hpp"

namespace stance::detail {

struct Function {
  /// Whether the call has as many arguments as it takes, and no text.
  [[nodiscard]] bool Fits(const Expression& call) const {
    return call.operands.size() >= leastArguments && call.operands.size() <= mostArguments &&
           std::ranges::count(call.operands, Expression::Kind::Text, &Expression::kind) == 0;
  }

  std::string_view name;
  std::optional<Operation> operation;  ///< Empty for `random`.
  std::size_t leastArguments, mostArguments;
  const char* usage;
};

inline constexpr Function kFunctions[] = {
    {"min", Operation::Min, 2, kMaxArguments, "two numbers, as in 'min(Ammo + 1, 8)'"},
    {"max", Operation::Max, 2, kMaxArguments, "two numbers, as in 'max(Ammo - 1, 0)'"},
    {"abs", Operation::Abs, 1, 1, "one number, as in 'abs(Speed)'"},
    {"floor", Operation::Floor, 1, 1, "one number, as in 'floor(Health / 10)'"},
    {"mod", Operation::Mod, 2, 2, "two numbers, as in 'mod(Turn, 3)'"},
    {"random", std::nullopt, 2, 2, "the least and the most, as in 'random(1, 6)'"},
};

/// Null unless the call has the name of one.
inline const Function* FunctionOf(const Expression& call) {
  for (const Function& function : kFunctions) {
    if (SameLetters(call.name.text, function.name)) return &function;
  }
  return nullptr;
}

}  // namespace stance::detail
