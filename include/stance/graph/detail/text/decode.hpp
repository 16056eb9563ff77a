#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/text/characters.hpp"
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

/// Whether the bytes begin with a byte-order mark of UTF-16.
inline bool IsUtf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// Graph files, name lists, scripts and saves are all read through this. The text is UTF-8, with no
/// byte-order mark. Bytes that aren't UTF-8 are kept, since a comment may hold them.
inline DecodedText DecodeText(std::string_view bytes) {
  if (bytes.size() > kMaxGraphBytes) {
    return {"", "the file is larger than the limit of " + std::to_string(kMaxGraphBytes >> 20) +
                    " MiB"};
  }
  if (IsUtf16(bytes) && bytes.size() % 2 != 0) {
    return {"", "the file ends in the middle of a UTF-16 character"};
  }
  std::string text = IsUtf16(bytes) ? FromUtf16(bytes, bytes[0] == '\xFE') : std::string{bytes};
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\0') != std::string::npos) {
    return {"",
            "the file is binary, UTF-32, or UTF-16 with no byte-order mark; save it as UTF-8 text"};
  }
  return {std::move(text), ""};
}

/// Removes the first line of a text, and returns it without its end, which may be of any kind.
inline std::string_view TakeLine(std::string_view& text) {
  const std::string_view whole = text;
  // After a byte that isn't UTF-8, the bytes of a Unicode line end would be there by chance.
  for (bool isUtf8 = true; !text.empty();) {
    const std::string_view line = whole.substr(0, whole.size() - text.size());
    const char32_t character = TakeCharacter(text);
    if (character == '\r' && text.starts_with('\n')) text.remove_prefix(1);
    if (character == '\r' || character == '\n') return line;
    if (isUtf8 && (character == 0x85 || character == 0x2028 || character == 0x2029)) return line;
    isUtf8 = isUtf8 && character != kBadByte;
  }
  return whole;
}

}  // namespace stance::detail
