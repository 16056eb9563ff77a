#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/core/detail/exact_number.hpp"
#include "stance/graph/detail/syntax/tokens.hpp"
#include "stance/graph/detail/text/diagnostic_list.hpp"
#include "stance/graph/detail/text/numbers.hpp"

namespace stance::detail {

/// A cursor over the tokens of one line. `ahead` counts tokens from the cursor, and each `Skip`
/// gives how far ahead such a thing ends, which is `ahead` itself if there is none.
class LineReader {
 public:
  /// `start` is where the text stands.
  explicit LineReader(std::string_view line, Span start = {})
      : tokens_{Lexer::Split(line, start.column)}, start_{start} {}

  /// For a template's line with its arguments filled in. The tokens' columns are in that line,
  /// which stands at `start`, and `places` says where each but the `End` was really written.
  LineReader(std::vector<Token> tokens, std::vector<Span> places, Span start)
      : tokens_{std::move(tokens)}, places_{std::move(places)}, start_{start} {}

  [[nodiscard]] const Token& Peek(std::size_t ahead = 0) const {
    return tokens_[(std::min)(next_ + ahead, tokens_.size() - 1)];
  }

  [[nodiscard]] bool AtEnd(std::size_t ahead = 0) const {
    return Peek(ahead).kind == Token::Kind::End;
  }
  [[nodiscard]] bool At(std::string_view sign, std::size_t ahead = 0) const {
    return Peek(ahead).kind == Token::Kind::Sign && Peek(ahead).meaning == sign;
  }
  [[nodiscard]] bool AtArrow(std::size_t ahead = 0) const {
    return At("->", ahead) || At(">", ahead);
  }
  /// Whatever its case.
  [[nodiscard]] bool AtWord(std::string_view word, std::size_t ahead = 0) const {
    return Peek(ahead).kind == Token::Kind::Word && SameLetters(Peek(ahead).written, word);
  }
  [[nodiscard]] bool AtText() const { return Peek().kind == Token::Kind::Text; }
  /// A name may begin with a digit.
  [[nodiscard]] bool AtName(std::size_t ahead = 0) const {
    std::string_view written = Peek(ahead).written;
    return !AtEnd(ahead) && IsNameCharacter(TakeCharacter(written));
  }

  /// With any sign.
  [[nodiscard]] std::size_t SkipNumber(std::size_t ahead = 0) const {
    const bool hasSign = (At("-", ahead) || At("+", ahead)) && Peek(ahead + 1).isJoined;
    const std::size_t digits = ahead + (hasSign ? 1 : 0);
    return Peek(digits).kind == Token::Kind::Number ? digits + 1 : ahead;
  }

  /// `2Hands` is one name of two tokens.
  [[nodiscard]] std::size_t SkipName(std::size_t ahead = 0) const {
    if (!AtName(ahead) || !IsName(Peek(ahead).written, false)) return ahead;
    return ahead + (Peek(ahead + 1).isJoined && AtName(ahead + 1) ? 2 : 1);
  }

  /// Names with dots between them. A dot beside a digit is part of a number's token.
  [[nodiscard]] std::size_t SkipPath(std::size_t ahead = 0) const {
    if (!AtName(ahead)) return ahead;
    const auto goesOn = [this](std::size_t at) {
      const bool isPart = AtName(at) || Peek(at).kind == Token::Kind::Number;
      if (At(".", at)) return !At(".", at - 1);
      return isPart &&
             (Peek(at).isJoined || At(".", at - 1) || Peek(at - 1).written.ends_with('.'));
    };
    while (goesOn(++ahead)) continue;
    return ahead;
  }

  /// Returns the last token taken.
  const Token& Skip(std::size_t count = 1) {
    const Token& last = Peek(count - 1);
    next_ = (std::min)(next_ + count, tokens_.size() - 1);
    return last;
  }

  bool Take(std::string_view sign) { return At(sign) && (Skip(), true); }
  bool TakeWord(std::string_view word) { return AtWord(word) && (Skip(), true); }

  /// Empty if no name is next.
  std::string_view TakeName() {
    const std::size_t start = next_;
    next_ += SkipName();
    return Since(start);
  }

  /// With plain dots and no spaces. It may end in a dot, and is empty if no name is next.
  std::string TakePath() {
    std::string path;
    for (std::size_t count = SkipPath(); count > 0; --count) {
      for (std::string_view rest = Skip().written; !rest.empty();) {
        const char32_t character = TakeCharacter(rest);
        AppendCharacter(path, AsPunctuation(character) == '.' ? '.' : character);
      }
    }
    return path;
  }

  /// A decimal number, whatever the locale. Takes nothing if none is next.
  std::optional<ExactNumber> TakeNumber() {
    if (SkipNumber() == 0) return std::nullopt;
    const bool isNegative = At("-");
    std::string digits;
    for (std::string_view rest = Skip(SkipNumber()).written; !rest.empty();) {
      digits += static_cast<char>(AsPunctuation(TakeCharacter(rest)));
    }
    std::uint64_t whole = 0;
    const char* const end = digits.data() + digits.size();
    const auto [stop, failure] = std::from_chars(digits.data(), end, whole);
    ExactNumber number = ExactNumber::Of(whole);
    if (stop != end || failure != std::errc{}) number = {ReadDouble(digits).value_or(0)};
    return isNegative ? number.Negated() : number;
  }

  /// Where the cursor is, for `Since` and `SpanSince`.
  [[nodiscard]] std::size_t Position() const { return next_; }

  /// What was taken from that position on, as written.
  [[nodiscard]] std::string_view Since(std::size_t position) const {
    if (position == next_) return {};
    const std::string_view last = tokens_[next_ - 1].written;
    return {tokens_[position].written.data(), last.data() + last.size()};
  }

  [[nodiscard]] Span SpanSince(std::size_t position) const {
    const std::size_t last = position == next_ ? next_ : next_ - 1;
    if (last < places_.size()) {
      Span span = places_[position];
      const Span end = places_[last];
      span.endColumn = end.endColumn;
      if (end.origin == span.origin && end.file == span.file && end.line == span.line &&
          span.column < span.endColumn)
        return span;
    }
    return {start_.file, start_.line, tokens_[position].column, tokens_[last].endColumn,
            start_.origin};
  }

  /// The next token.
  [[nodiscard]] Span Here() const { return SpanSince(next_); }

  /// With its `#` or `//`. Empty if there is none.
  [[nodiscard]] std::string_view Comment() const { return tokens_.back().written; }

  /// Whether the comment has that word, whatever its case.
  [[nodiscard]] bool CommentHas(std::string_view word) const {
    std::string letters;
    for (std::string_view rest = Comment(); !rest.empty();) {
      const char32_t character = TakeCharacter(rest);
      if (IsNameCharacter(character)) {
        AppendCharacter(letters, character);
      } else if (SameLetters(std::exchange(letters, {}), word)) {
        return true;
      }
    }
    return SameLetters(letters, word);
  }

  /// For a message: what comes next.
  [[nodiscard]] std::string Describe() const {
    if (AtEnd()) return "the end of the line";
    return IsUtf8(Peek().written) ? Quoted(Peek().written)
                                  : "a byte that is not UTF-8 (save the file as UTF-8)";
  }

 private:
  std::vector<Token> tokens_;
  std::vector<Span> places_;  ///< Empty unless the line is a copy.
  std::size_t next_ = 0;
  Span start_;
};

}  // namespace stance::detail
