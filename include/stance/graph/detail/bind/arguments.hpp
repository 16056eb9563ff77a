#pragma once

#include <cstdint>
#include <string_view>

// What a file passes to a trigger or an action.

namespace stance::detail {

/// One argument, in the form that its parameter takes, so that a call has nothing to convert.
struct Argument {
  double real = 0;
  std::int64_t whole = 0;
  std::string_view text{};
};

struct Parameter {
  enum class Kind : std::uint8_t { Number, Whole, Text };

  /// A number in the file has been checked, but a value can be anything.
  [[nodiscard]] Argument Convert(double number) const {
    if (kind != Kind::Whole) return {number};
    if (!(number > least)) return {0, static_cast<std::int64_t>(least)};
    return {0, static_cast<std::int64_t>(number < most ? number : most)};
  }

  Kind kind = Kind::Number;
  double least = 0, most = 0;  ///< For `Kind::Whole`.
};

}  // namespace stance::detail
