#pragma once

// A file's bytes as text from which the playground can make the very same bytes again.
// tools/playground/src/page/bytes.ts goes the other way.

#include "../lsp/json.hpp"

namespace tool::play {

struct ExactText {
  std::string text;      ///< With any byte-order mark, and its own line ends.
  std::string encoding;  ///< "utf-16le", "utf-16be", "stray bytes", or empty for UTF-8.
  std::string error;
};

/// A game accepts a byte that isn't UTF-8 only in a comment. 0 if no line has one elsewhere.
inline int FindLineWithStrayByte(std::string_view text) {
  for (int number = 1; !text.empty(); ++number) {
    for (LineReader in{TakeLine(text)}; !in.AtEnd();) {
      if (!IsUtf8(in.Skip().written)) return number;
    }
  }
  return 0;
}

/// Each stray byte becomes a character for private use, from U+F780 to U+F7FF. So do the bytes of
/// any such character that is there already.
inline std::string HideStrayBytes(std::string_view text) {
  constexpr char32_t kFirst = 0xF700;
  std::string hidden;
  while (!text.empty()) {
    const std::string_view from = text;
    const char32_t character = TakeCharacter(text);
    const bool hides = character == kBadByte || character - kFirst - 0x80 < 0x80;
    for (const char byte : from.substr(0, from.size() - text.size())) {
      if (hides) AppendCharacter(hidden, kFirst + static_cast<unsigned char>(byte));
      if (!hides) hidden += byte;
    }
  }
  return hidden;
}

inline ExactText DecodeExactly(std::string_view bytes) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  const DecodedText decoded = DecodeText(bytes);
  if (!decoded.error.empty()) return {"", "", decoded.error};
  if (IsUtf16(bytes)) {
    if (!IsUtf8(decoded.text)) return {"", "", "the file has half of a UTF-16 character"};
    return {std::string{kMark} + decoded.text, bytes[0] == '\xFE' ? "utf-16be" : "utf-16le", ""};
  }
  if (IsUtf8(bytes)) return {std::string{bytes}, "", ""};
  if (const int line = FindLineWithStrayByte(decoded.text); line != 0) {
    return {"", "",
            "line " + std::to_string(line) +
                " has a byte that is not UTF-8, so a game would refuse it; save the file as UTF-8"};
  }
  return {HideStrayBytes(bytes), "stray bytes", ""};
}

}  // namespace tool::play
