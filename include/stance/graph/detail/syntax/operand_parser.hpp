#pragma once

// The smallest pieces of a line, and its errors.
//
//   path   = name {'.' name}
//   number = digits ['s' | 'ms' | 'min' | 'frames']

#include <string>
#include <utility>

#include "stance/graph/detail/syntax/document.hpp"
#include "stance/graph/detail/syntax/line_reader.hpp"

namespace stance::detail {

inline std::string TimeIsTooLong() {
  return "the time is longer than the limit of " + std::to_string(kMaxWaitYears) + " years";
}

inline constexpr double kMaxWaitSeconds = kMaxWaitYears * 365.25 * 24 * 3600;

/// Each `Read` returns false after reporting an error, and `what` tells that error what was
/// expected.
class OperandParser : public LineReader {
 public:
  using Kind = Expression::Kind;

  OperandParser(LineReader line, Document& into) : LineReader{std::move(line)}, document{into} {}

  bool ReadName(WrittenName& name, const char* what) {
    const std::size_t start = Position();
    name = {TakeName(), SpanSince(start)};
    return name.text.empty() ? Expected(what) : CheckLength(name.text, name.span);
  }

  bool ReadPath(WrittenName& name, const char* what) {
    const std::size_t start = Position();
    std::string path = TakePath();
    if (path.empty()) return Expected(what);
    if (path.ends_with('.')) return Expected("a child's name after '.'");
    name = {path == Since(start) ? Since(start) : document.Keep(std::move(path)), SpanSince(start)};
    for (std::string_view rest = name.text; !rest.empty();) {
      if (!CheckLength(TakePart(rest), name.span)) return false;
    }
    return IsName(name.text, true) || Fail(name.span, "a name is letters, digits and '_'");
  }

  /// For where a number is next. It takes any unit too.
  bool ReadNumber(Expression& operand) {
    const std::size_t start = Position();
    operand.number = *TakeNumber();
    if (AtWord("ms")) operand.number = {operand.number.nearest / 1000};
    if (AtWord("min")) operand.number = {operand.number.nearest * 60};
    if (TakeWord("ms") || TakeWord("s") || TakeWord("min")) operand.kind = Kind::Time;
    operand.countsFrames = operand.kind != Kind::Time && TakeFrames();
    Close(operand, start);
    if (!RefusePercent()) return false;
    return std::abs(operand.number.nearest) <= 3.4e38 ||
           Fail(operand.span, "the number is too large");
  }

  [[nodiscard]] bool AtOperator(std::size_t ahead = 0) const {
    return At("+", ahead) || At("-", ahead) || At("*", ahead) || At("/", ahead);
  }

  [[nodiscard]] bool AtFrames(std::size_t ahead = 0) const {
    return AtWord("frames", ahead) || AtWord("frame", ahead);
  }

  bool TakeFrames() { return TakeWord("frames") || TakeWord("frame"); }

  /// Gives it the place and the text of all that was taken from `start` on.
  void Close(Expression& expression, std::size_t start) const {
    expression.span = SpanSince(start);
    if (expression.kind != Kind::Text) expression.text = Since(start);
  }

  bool ReadText(Expression& operand, const char* what) {
    operand.kind = Kind::Text;
    operand.span = Here();
    if (At("\"")) return Fail(operand.span, "this text has no closing '\"'");
    if (!AtText()) return Expected(what);
    operand.text = Skip().meaning;
    return IsUtf8(operand.text) ||
           Fail(operand.span, "this text is not UTF-8; save the file as UTF-8");
  }

  /// For after an operand.
  bool RefusePercent() {
    if (!At("%") || takesPercent) return true;
    if (AtWord("chance", 1)) return Fail(Here(), "'chance' comes first, as in 'chance 25%'");
    if (At("(", 1) || (AtName(1) && !AtWord("do", 1) && !AtWord("or", 1) && !AtWord("for", 1) &&
                       !AtWord("max", 1)))
      return Fail(Here(), "'%' is no operator; for a remainder, write 'mod(a, b)'");
    return Fail(Here(), takesWeight
                            ? "a weight takes no '%': it counts against the sum of the others"
                            : "a number takes no '%'; write 25 or 0.25");
  }

  /// For after a number, where no comma belongs.
  bool RefuseDecimalComma() {
    return !At(",") || Fail(Here(), "a fraction takes a decimal point, not a comma, as in 1.5");
  }

  /// For a word that follows a number. Always false.
  STANCE_DETAIL_COLD bool RefuseUnit() {
    return Fail(Here(), "unknown unit " + Describe() + "; use 's', 'ms', 'min' or 'frames'");
  }

  /// Reports what stands here instead. Always false.
  STANCE_DETAIL_COLD bool Expected(const std::string& what) {
    std::string hint;
    if (At("|")) hint = "; for \"or\", write 'or', as in 'Hit or Burnt -> Hurt'";
    if (At(";")) hint = "; a comment starts with '#' or '//'";
    if (At("'")) hint = "; a text is in double quotes";
    if (At("-") || AtName()) hint = "; a name is one word of letters, digits and '_'";
    if (AtWord("and")) hint = "; for \"and\", write '&'";
    return Fail(Here(), "expected " + what + ", but found " + Describe() + hint);
  }

  /// Always false.
  STANCE_DETAIL_COLD bool Fail(Span span, const std::string& message,
                               const std::string& suggestion = {}) {
    document.diagnostics.Error(span, message, suggestion);
    return false;
  }

  Document& document;
  bool takesWeight = false;   ///< For the wording of an error.
  bool takesPercent = false;  ///< A `%` may end the operand.

 private:
  bool CheckLength(std::string_view word, Span span) {
    return word.size() <= kMaxNameBytes || Fail(span, "the name is longer than the limit of " +
                                                          std::to_string(kMaxNameBytes) + " bytes");
  }
};

}  // namespace stance::detail
