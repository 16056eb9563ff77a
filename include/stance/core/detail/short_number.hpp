#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace stance::detail {

/// A number for a person to read, which allocates nothing.
class ShortNumber {
 public:
  /// To so many digits, which hides a float's noise, but to at least two after the point.
  explicit ShortNumber(double number, int digits = 7) {
    int whole = 0;
    for (double rest = std::fabs(number); rest >= 1 && whole < 15; rest /= 10) ++whole;
    std::snprintf(text_.data(), text_.size(), "%.*g", (std::max)(digits, whole + 2), number);
  }

  /// It lives as long as this does.
  [[nodiscard]] const char* Text() const { return text_.data(); }

 private:
  std::array<char, 32> text_{};
};

}  // namespace stance::detail
