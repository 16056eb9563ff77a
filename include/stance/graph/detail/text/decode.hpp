#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/names/characters.hpp"
#include "stance/graph/limits.hpp"

// From bytes, as an editor saved them, to text.

namespace stance::detail {

/// Some text, or else why there is none.
struct DecodedText {
  std::string text;
  std::string error;
};

inline std::string FromUtf16(std::string_view bytes, bool bigEndian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const char32_t first = static_cast<unsigned char>(bytes[at]);
    const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return bigEndian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t character = unit(at);
    if (character >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      character = 0x10000 + ((character & 0x3FF) << 10) + (unit(at) & 0x3FF);
    }
    AppendCharacter(text, character);
  }
  return text;
}

/// UTF-8 with `\n` line ends. Bytes that aren't UTF-8 are kept, since a comment may hold them.
inline DecodedText DecodeText(std::string_view bytes) {
  if (bytes.size() > kMaxGraphBytes) {
    return {"", "the file is larger than the limit of " + std::to_string(kMaxGraphBytes >> 20) +
                    " MiB"};
  }
  std::string converted;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    if (bytes.size() % 2 != 0) return {"", "the file ends in the middle of a UTF-16 character"};
    converted = FromUtf16(bytes, bytes[0] == '\xFE');
    bytes = converted;
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.find('\0') != std::string_view::npos) {
    return {"",
            "the file is binary, UTF-32, or UTF-16 with no byte-order mark; save it as UTF-8 text"};
  }

  // In another encoding, a comment could hold the bytes of a Unicode line end by chance.
  const bool unicode = IsUtf8(bytes);
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    std::size_t plain = 0;  // ASCII that needs no look.
    while (plain < bytes.size() && static_cast<signed char>(bytes[plain]) > '\r') ++plain;
    text += bytes.substr(0, plain);
    bytes.remove_prefix(plain);
    if (bytes.empty()) break;

    const std::string_view before = bytes;
    const char32_t character = TakeCharacter(bytes);
    if (character == '\r' && bytes.starts_with('\n')) continue;
    if (character == '\r' || (unicode && IsAmong(character, {{0x85, 0x85}, {0x2028, 0x2029}}))) {
      text += '\n';
    } else {
      text += before.substr(0, before.size() - bytes.size());
    }
  }
  return {std::move(text), ""};
}

/// Removes the first line of decoded text, and returns it without its end.
inline std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() < text.size() ? line.size() + 1 : line.size());
  return line;
}

}  // namespace stance::detail
