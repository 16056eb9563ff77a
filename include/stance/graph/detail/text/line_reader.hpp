#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stance/core/detail/exact_number.hpp"
#include "stance/graph/detail/text/diagnostic_list.hpp"

namespace stance::detail {

/// A cursor over one line. It skips the spaces after whatever it takes, and ends at a comment.
class LineReader {
 public:
  static constexpr char32_t kEnd = kBadByte + 1;

  explicit LineReader(std::string_view line) : LineReader{line, {}} {}
  /// `start` gives the file and the line's number.
  LineReader(std::string_view line, Span start) : rest_{line}, span_{start} {
    DecodeNext();
    SkipSpaces();
  }

  /// The next character.
  [[nodiscard]] Span Here() const {
    return {span_.file, span_.line, span_.column, span_.column + 1};
  }
  /// From `start` to the end of what was last taken.
  [[nodiscard]] Span SpanFrom(Span start) const {
    start.endColumn = (std::max)(start.column + 1, span_.endColumn);
    return start;
  }

  [[nodiscard]] bool AtEnd() const { return Peek() == kEnd; }
  [[nodiscard]] bool AtComment() const { return AtEnd() && next_ != kEnd; }
  [[nodiscard]] bool AtName() const { return next_ != kEnd && IsNameCharacter(next_); }

  [[nodiscard]] char32_t Peek() const {
    const char32_t next = AsPunctuation(next_);
    return next == '#' || (next == '/' && AsPunctuation(Raw(1)) == '/') ? kEnd : next;
  }

  bool Take(char32_t punctuation) {
    if (Peek() != punctuation) return false;
    Advance();
    SkipSpaces();
    return true;
  }

  /// Takes two characters with no space between them, or else nothing.
  STANCE_DETAIL_NOINLINE bool TakePair(char32_t first, char32_t second) {
    if (Peek() != first || AsPunctuation(Raw(1)) != second) return false;
    Advance();
    return Take(second);
  }

  /// `>` or `->`.
  bool TakeArrow() { return TakePair('-', '>') || Take('>'); }
  [[nodiscard]] bool AtArrow() const { return LineReader{*this}.TakeArrow(); }

  [[nodiscard]] bool AtText() const { return IsQuote(next_); }

  /// For when `AtText`. It gives what is between the quotes, or takes nothing if they don't close.
  /// Straight and curly quotes may stand inside each other, as there are no escapes.
  std::optional<std::string_view> TakeText() {
    std::optional<LineReader> close;
    for (LineReader ahead = *this; ahead.next_ != kEnd;) {
      ahead.Advance();
      if (!ahead.AtText()) continue;
      const bool isAlike = (ahead.next_ == '"') == (next_ == '"');
      if (isAlike || !close) close = ahead;
      if (isAlike) break;
    }
    if (!close) return std::nullopt;
    const std::string_view text{afterNext_.data(), close->rest_.data()};
    *this = *close;
    Advance();
    SkipSpaces();
    return text;
  }

  /// Empty if no name is next.
  STANCE_DETAIL_NOINLINE std::string_view TakeWord() {
    const char* const begin = rest_.data();
    while (AtName()) Advance();
    const std::string_view word{begin, rest_.data()};
    SkipSpaces();
    return word;
  }

  /// Takes that word, whatever its case, or else nothing.
  STANCE_DETAIL_NOINLINE bool TakeKeyword(std::string_view keyword) {
    if (!SameLetters(rest_.substr(0, keyword.size()), keyword)) return false;
    LineReader ahead = *this;
    if (!SameLetters(ahead.TakeWord(), keyword)) return false;
    *this = ahead;
    return true;
  }

  /// At the end of a line: whether its comment has that word, whatever its case.
  [[nodiscard]] bool CommentHas(std::string_view keyword) const {
    for (LineReader ahead = *this; ahead.next_ != kEnd;) {
      if (!ahead.AtName()) {
        ahead.Advance();
      } else if (SameLetters(ahead.TakeWord(), keyword)) {
        return true;
      }
    }
    return false;
  }

  /// A decimal number, whatever the locale. Takes nothing if none is next.
  std::optional<double> TakeNumber() {
    const LineReader start = *this;
    const double sign = TakeSign();
    double digits = 0;
    int exponent = 0;
    int count = TakeDigits(digits);
    if (Peek() == '.') {
      Advance();
      exponent = -TakeDigits(digits);
      count -= exponent;
    }
    if (count == 0) {
      *this = start;
      return std::nullopt;
    }
    if ((Peek() == 'e' || Peek() == 'E') && IsDigit(Raw(Raw(1) == '-' || Raw(1) == '+' ? 2 : 1))) {
      Advance();
      const double direction = TakeSign();
      double power = 0;
      TakeDigits(power);
      exponent += static_cast<int>(direction * (std::min)(power, 999.0));
    }
    SkipSpaces();
    double scale = 1;
    for (int i = 0; i < (exponent < 0 ? -exponent : exponent) && i < 300; ++i) scale *= 10;
    return sign * (exponent < 0 ? digits / scale : digits * scale);
  }

  /// The number that comes next, if it is whole and its digits fit in 64 bits.
  [[nodiscard]] std::optional<ExactNumber> PeekWholeNumber() const {
    LineReader ahead = *this;
    const bool isNegative = ahead.TakeSign() < 0;
    std::uint64_t whole = 0;
    for (; IsDigit(ahead.Peek()); ahead.Advance()) {
      const std::uint64_t digit = ahead.Peek() - '0';
      if (whole > (UINT64_MAX - digit) / 10) return std::nullopt;
      whole = whole * 10 + digit;
    }
    if (ahead.Peek() == '.' || ahead.Peek() == 'e' || ahead.Peek() == 'E') return std::nullopt;
    return isNegative ? ExactNumber::Of(whole).Negated() : ExactNumber::Of(whole);
  }

  /// What was taken since `start`, without the spaces after it.
  [[nodiscard]] std::string_view Since(const LineReader& start) const {
    return {start.rest_.data(), lastEnd_};
  }

  /// For a message: what comes next.
  [[nodiscard]] std::string Describe() const {
    if (AtEnd()) return "the end of the line";
    if (next_ == kBadByte) return "a byte that is not UTF-8 (save the file as UTF-8)";
    if (AtName()) return Quoted(LineReader{*this}.TakeWord());
    std::string character;
    AppendCharacter(character, next_);
    return Quoted(character);
  }

 private:
  static bool IsQuote(char32_t character) {
    return AsPunctuation(character) == '"' || IsAmong(character, {{0x201C, 0x201E}});
  }

  [[nodiscard]] char32_t Raw(int ahead) const {
    std::string_view rest = rest_;
    char32_t character = kEnd;
    for (; ahead >= 0; --ahead) character = rest.empty() ? kEnd : TakeCharacter(rest);
    return character;
  }

  STANCE_DETAIL_NOINLINE void Advance() {
    rest_ = afterNext_;
    ++span_.column;
    if (!IsSpace(next_)) {
      lastEnd_ = rest_.data();
      span_.endColumn = span_.column;
    }
    DecodeNext();
  }

  void DecodeNext() {
    afterNext_ = rest_;
    next_ = rest_.empty() ? kEnd : TakeCharacter(afterNext_);
  }

  void SkipSpaces() {
    while (IsSpace(next_)) Advance();
  }

  double TakeSign() {
    const char32_t sign = Peek();
    if (sign == '-' || sign == '+') Advance();
    return sign == '-' ? -1 : 1;
  }

  int TakeDigits(double& number) {
    int count = 0;
    for (; IsDigit(Peek()); Advance(), ++count) number = number * 10 + (Peek() - '0');
    return count;
  }

  std::string_view rest_;
  char32_t next_ = kEnd;        ///< The first character of `rest_`,
  std::string_view afterNext_;  ///< and what follows it.
  const char* lastEnd_ = rest_.data();
  Span span_;  ///< Its column is the next character's, and its end is that of the last one taken.
};

}  // namespace stance::detail
