#pragma once

// From one line of text to its words, numbers, texts and signs.

#include <cstdint>
#include <string_view>
#include <vector>

#include "stance/graph/detail/text/characters.hpp"

namespace stance::detail {

struct Token {
  /// `End` is the last of each line, and holds any comment.
  enum class Kind : std::uint8_t { Word, Number, Text, Sign, End };

  Kind kind = Kind::End;
  bool isJoined = false;  ///< No space comes before it.
  int column = 1;         ///< From 1, in code points.
  int endColumn = 1;
  std::string_view written;
  /// A text without its quotes, or a sign in ASCII, such as "<=" for a full-width one.
  std::string_view meaning;
};

class Lexer {
 public:
  /// The tokens point into the line, which begins at that column.
  static std::vector<Token> Split(std::string_view line, int column = 1) {
    std::vector<Token> tokens;
    Lexer lexer{line, column};
    do {
      tokens.push_back(lexer.Next());
    } while (tokens.back().kind != Token::Kind::End);
    return tokens;
  }

  static bool IsQuote(char32_t character) {
    return AsPunctuation(character) == '"' || IsAmong(character, {{0x201C, 0x201E}});
  }

 private:
  static constexpr char32_t kEnd = kBadByte + 1;

  Lexer(std::string_view line, int column) : rest_{line}, column_{column} {}

  Token Next() {
    const int before = column_;
    while (IsSpace(Raw())) Advance();
    Token token{Token::Kind::End, column_ == before, column_, column_ + 1, rest_, {}};
    if (Peek() == kEnd || Peek() == '#' || (Peek() == '/' && Peek(1) == '/')) return token;

    if (IsDigit(Peek()) || (Peek() == '.' && IsDigit(Peek(1)))) {
      token.kind = Token::Kind::Number;
      TakeNumber();
    } else if (IsNameCharacter(Raw())) {
      token.kind = Token::Kind::Word;
      while (Raw() != kEnd && IsNameCharacter(Raw())) Advance();
    } else if (IsQuote(Raw()) && TakeText(token.meaning)) {
      token.kind = Token::Kind::Text;
    } else {
      token.kind = Token::Kind::Sign;
      token.meaning = TakeSign();
    }
    token.written.remove_suffix(rest_.size());
    token.endColumn = column_;
    return token;
  }

  /// Its sign and its unit are tokens of their own.
  void TakeNumber() {
    const auto takeDigits = [this] {
      while (IsDigit(Peek())) Advance();
    };
    takeDigits();
    if (Peek() == '.' && Peek(1) != '.') Advance(), takeDigits();
    if ((Peek() == 'e' || Peek() == 'E') &&
        IsDigit(Peek(Peek(1) == '-' || Peek(1) == '+' ? 2 : 1))) {
      Advance(), Advance(), takeDigits();
    }
  }

  /// Takes nothing if the quotes don't close. Straight and curly quotes may stand inside each
  /// other, as there are no escapes.
  bool TakeText(std::string_view& text) {
    Lexer ahead = *this;
    Lexer close = *this;
    ahead.Advance();
    const std::string_view inside = ahead.rest_;
    for (; ahead.Raw() != kEnd; ahead.Advance()) {
      if (!IsQuote(ahead.Raw())) continue;
      const bool isAlike = (ahead.Raw() == '"') == (Raw() == '"');
      if (isAlike || close.column_ == column_) close = ahead;
      if (isAlike) break;
    }
    if (close.column_ == column_) return false;
    text = inside.substr(0, inside.size() - close.rest_.size());
    *this = close;
    Advance();
    return true;
  }

  /// Empty for a sign that means nothing in any file.
  std::string_view TakeSign() {
    static constexpr std::string_view kSigns[] = {
        "->", "<=", ">=", "==", "!=", "..", "+=", "-=", "*=", "/=", "*", "/", "[", "]", "(", ")",
        "<",  ">",  "=",  "!",  "&",  "|",  ",",  ".",  ":",  ";",  "+", "-", "~", "%", "'", "\""};
    const char32_t first = IsQuote(Raw()) ? '"' : Peek();
    Advance();
    if (first == U'\u2264') return "<=";
    if (first == U'\u2265') return ">=";
    if (first == U'\u2260') return "!=";
    if (first == U'\u2026') return "...";
    for (const std::string_view sign : kSigns) {
      if (first != static_cast<char32_t>(sign[0])) continue;
      if (sign.size() == 1) return sign;
      if (Peek() == static_cast<char32_t>(sign[1])) return Advance(), sign;
    }
    return {};
  }

  [[nodiscard]] char32_t Raw(int ahead = 0) const {
    std::string_view rest = rest_;
    char32_t character = kEnd;
    for (; ahead >= 0; --ahead) character = rest.empty() ? kEnd : TakeCharacter(rest);
    return character;
  }

  [[nodiscard]] char32_t Peek(int ahead = 0) const { return AsPunctuation(Raw(ahead)); }

  void Advance() {
    TakeCharacter(rest_);
    ++column_;
  }

  std::string_view rest_;
  int column_;
};

}  // namespace stance::detail
