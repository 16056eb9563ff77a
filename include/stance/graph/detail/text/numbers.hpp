#pragma once

// Numbers as text, whatever the locale.

#include <limits>
#include <locale>
#include <optional>
#include <sstream>
#include <string>

namespace stance::detail {

/// Empty unless all of it is a number. One that is too large is the largest.
inline std::optional<double> ReadDouble(const std::string& text) {
  // libc++ has `from_chars` for a double only from version 20.
  std::istringstream stream{text};
  stream.imbue(std::locale::classic());
  double number = 0;
  stream >> number;
  return stream.eof() && (stream || number != 0) ? std::optional{number} : std::nullopt;
}

/// With enough digits to give the very same number back, and no more than it was likely written
/// with.
template <class TNumber>
std::string NumberText(TNumber number) {
  // macOS has `to_chars` for a double only from version 13.3.
  using Limits = std::numeric_limits<TNumber>;
  std::stringstream stream;
  stream.imbue(std::locale::classic());
  for (int digits = Limits::digits10;; ++digits) {
    stream.str("");
    stream.clear();
    stream.precision(digits);
    stream << number;
    if (digits == Limits::max_digits10) return stream.str();
    TNumber read = 0;
    if (stream >> read && read == number) return stream.str();
  }
}

}  // namespace stance::detail
