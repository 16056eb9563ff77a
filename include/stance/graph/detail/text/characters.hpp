#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "stance/core/config.hpp"

// UTF-8, and what each character means in a graph file.

namespace stance::detail {

inline constexpr char32_t kBadByte = 0x110000;

/// For `TakeCharacter`, which has removed the first byte.
constexpr char32_t TakeRestOfCharacter(unsigned char lead, std::string_view& text) {
  const std::size_t more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < more) return kBadByte;
  char32_t character = lead & (0x3FU >> more);
  for (std::size_t i = 0; i < more; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0) != 0x80) return kBadByte;
    character = character << 6 | (byte & 0x3FU);
  }
  const char32_t least = more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80;
  const bool surrogate = character >= 0xD800 && character <= 0xDFFF;
  if (character < least || character > 0x10FFFF || surrogate) return kBadByte;
  text.remove_prefix(more);
  return character;
}

/// Removes the first character of a text that isn't empty. Invalid UTF-8 gives `kBadByte`.
constexpr char32_t TakeCharacter(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  return lead < 0x80 ? lead : TakeRestOfCharacter(lead, text);
}

inline void AppendCharacter(std::string& text, char32_t character) {
  const int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
  const char32_t lead = more == 0 ? 0 : 0xFF80U >> more;
  text += static_cast<char>((lead | character >> (6 * more)) & 0xFF);
  for (int i = more; i-- > 0;) text += static_cast<char>(0x80 | (character >> (6 * i) & 0x3F));
}

constexpr bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    if (TakeCharacter(text) == kBadByte) return false;
  }
  return true;
}

struct CharacterRange {
  char32_t first, last;
};

constexpr bool IsAmong(char32_t character, std::initializer_list<CharacterRange> ranges) {
  for (const CharacterRange range : ranges) {
    if (character >= range.first && character <= range.last) return true;
  }
  return false;
}

/// Includes invisible marks, and the Ctrl-Z with which DOS editors end a file.
constexpr bool IsSpace(char32_t character) {
  if (character > ' ' && character < 0x80) return false;
  return IsAmong(character, {{' ', ' '},
                             {9, 9},
                             {11, 12},
                             {0x1A, 0x1A},
                             {0xA0, 0xA0},
                             {0x1680, 0x1680},
                             {0x180E, 0x180E},
                             {0x2000, 0x200B},
                             {0x200E, 0x200F},
                             {0x202A, 0x202F},
                             {0x205F, 0x2060},
                             {0x2066, 0x2069},
                             {0x3000, 0x3000},
                             {0xFEFF, 0xFEFF}});
}

constexpr bool IsDigit(char32_t character) { return character >= '0' && character <= '9'; }

/// Beyond ASCII, all but the blocks of punctuation and symbols. So there is no table of letters to
/// go stale, and a script that Unicode adds later works.
constexpr bool IsNameCharacter(char32_t character) {
  if (character < 0x80) {
    const char32_t lower = character | 0x20;
    return (lower >= 'a' && lower <= 'z') || IsDigit(character) || character == '_';
  }
  if (IsAmong(character, {{0xAA, 0xAA},
                          {0xB5, 0xB5},
                          {0xBA, 0xBA},
                          {0x200C, 0x200D},
                          {0x2160, 0x2188},  // Roman numerals
                          {0x3005, 0x3007},
                          {0x3021, 0x3029},  // Hangzhou numerals
                          {0x3031, 0x3035},  // Kana repeat marks
                          {0xFF3F, 0xFF3F},  // Full-width low line
                          {0xFF10, 0xFF19},
                          {0xFF21, 0xFF3A},
                          {0xFF41, 0xFF5A}})) {
    return true;
  }
  return !IsSpace(character) && !IsAmong(character, {{0x80, 0xBF},
                                                     {0xD7, 0xD7},
                                                     {0xF7, 0xF7},
                                                     {0x37E, 0x37E},
                                                     {0x589, 0x58A},
                                                     {0x60C, 0x60C},
                                                     {0x61B, 0x61F},
                                                     {0x6D4, 0x6D4},
                                                     {0x964, 0x965},
                                                     {0x2000, 0x2BFF},
                                                     {0x2E00, 0x2E7F},
                                                     {0x3000, 0x303F},
                                                     {0x30FB, 0x30FB},
                                                     {0xE000, 0xF8FF},
                                                     {0xFE00, 0xFE6F},
                                                     {0xFF00, 0xFF65},
                                                     {0xFFE0, 0xFFFF},
                                                     {0x1F000, 0x1FBFF},
                                                     {0xE0000, kBadByte}});
}

/// The ASCII punctuation that a Chinese or Japanese keyboard means by a character.
constexpr char32_t AsPunctuation(char32_t character) {
  if (character >= 0xFF01 && character <= 0xFF5E) return character - 0xFEE0;
  switch (character) {
    case 0x3010:  // Lenticular brackets
    case 0x300C:  // Corner brackets
      return '[';
    case 0x3011:
    case 0x300D:
      return ']';
    case 0x300B:  // Double and single angle brackets
    case 0x3009:
      return '>';
    case 0x300A:
    case 0x3008:
      return '<';
    case 0x3002:  // Ideographic full stop
      return '.';
    default:
      return character;
  }
}

/// Whether it has an accent, a voicing mark or a part of a Hangul syllable as a separate character.
constexpr bool IsDecomposed(std::string_view text) {
  while (!text.empty()) {
    if (IsAmong(TakeCharacter(text), {{0x300, 0x36F}, {0x1100, 0x11FF}, {0x3099, 0x309A}})) {
      return true;
    }
  }
  return false;
}

/// Each run of spaces becomes one plain space.
inline std::string WithSingleSpaces(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char32_t character = TakeCharacter(text);
    if (!IsSpace(character) && character >= ' ') {
      AppendCharacter(result, character);
    } else if (!result.ends_with(' ')) {
      result += ' ';
    }
  }
  return result;
}

/// Takes two cells of a terminal.
constexpr bool IsWide(char32_t character) {
  return IsAmong(character, {{0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xFF00, 0xFF60}});
}

/// Valid UTF-8 with no control character, and one character for each of the original.
inline std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const char32_t character = TakeCharacter(text);
    const bool control = IsAmong(character, {{0, 8}, {10, 31}, {0x7F, 0x9F}, {kBadByte, kBadByte}});
    AppendCharacter(printable, control ? 0xFFFD : character);
  }
  return printable;
}

}  // namespace stance::detail
