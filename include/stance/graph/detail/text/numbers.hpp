#pragma once

// Numbers as text, whatever the locale.

#include <array>
#include <charconv>
#include <locale>
#include <optional>
#include <sstream>
#include <string>

namespace stance::detail {

/// The fewest digits that give the very same number back.
template <class TNumber>
std::string NumberText(TNumber number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

/// Empty unless all of it is a number. One that is too large is the largest.
inline std::optional<double> ReadDouble(const std::string& text) {
  // libc++ has `from_chars` for a double only from version 20.
  std::istringstream stream{text};
  stream.imbue(std::locale::classic());
  double number = 0;
  stream >> number;
  return stream.eof() && (stream || number != 0) ? std::optional{number} : std::nullopt;
}

}  // namespace stance::detail
