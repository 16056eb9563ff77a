#pragma once

// The pieces that lines are made of.
//
//   path = name {'.' name}
//   time = number ('s' | 'ms' | 'frames') | name ['frames']
//   call = name ['(' [operand {',' operand}] ')']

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

  /// A number with no unit, or a name.
  bool ReadNumber(Expression& operand, const char* what) {
    const std::size_t start = Position();
    const std::optional<ExactNumber> number = TakeNumber();
    if (!number) {
      operand.kind = Kind::Name;
      operand.span = Here();
      return ReadName(operand.name, what);
    }
    operand.number = *number;
    operand.span = SpanSince(start);
    return std::abs(number->nearest) <= 3.4e38 || Fail(operand.span, "the number is too large");
  }

  /// A number with a unit, or a name.
  bool ReadTime(Expression& time, const char* what) {
    time.use = Expression::Use::Time;
    if (!ReadNumber(time, what)) return false;
    if (time.kind == Kind::Name) return time.countsFrames = TakeFrames(), true;
    if (At(",")) return Fail(Here(), "a time takes a decimal point, not a comma, as in 1.5s");
    return ReadUnit(time);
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

  /// What follows the `=` of a constant.
  bool ReadConstant(Expression& value) {
    constexpr const char* kWhat = "a time, a number or a text after '='";
    value.use = Expression::Use::Constant;
    if (AtText() || At("\"")) return ReadText(value, kWhat);
    if (!ReadNumber(value, kWhat)) return false;
    if (value.kind == Kind::Name) return value.countsFrames = TakeFrames(), true;
    return RefuseDecimalComma() && (!AtName() || ReadUnit(value));
  }

  bool ReadCall(Expression& call, const char* what) {
    call.kind = Kind::Call;
    if (!ReadName(call.name, what)) return false;
    if (!Take("(") || Take(")")) return true;
    while (ReadArgument(call.operands.emplace_back())) {
      if (!At(",")) return Take(")") || Expected("')' after the argument");
      if (call.operands.size() == kMaxArguments) {
        return Fail(Here(),
                    "there are more arguments than the limit of " + std::to_string(kMaxArguments));
      }
      Skip();
    }
    return false;
  }

  /// For after a number, where no comma belongs.
  bool RefuseDecimalComma() {
    return !At(",") || Fail(Here(), "a fraction takes a decimal point, not a comma, as in 1.5");
  }

  /// Reports what stands here instead. Always false.
  STANCE_DETAIL_COLD bool Expected(const std::string& what) {
    std::string hint;
    if (At("|")) hint = "; for \"or\", write two rules";
    if (At(";")) hint = "; a comment starts with '#' or '//'";
    if (At("'")) hint = "; a text is in double quotes";
    if (At("-") || AtName()) hint = "; a name is one word of letters, digits and '_'";
    return Fail(Here(), "expected " + what + ", but found " + Describe() + hint);
  }

  /// Always false.
  STANCE_DETAIL_COLD bool Fail(Span span, const std::string& message,
                               const std::string& suggestion = {}) {
    document.diagnostics.Error(span, message, suggestion);
    return false;
  }

  Document& document;

 private:
  bool CheckLength(std::string_view word, Span span) {
    return word.size() <= kMaxNameBytes || Fail(span, "the name is longer than the limit of " +
                                                          std::to_string(kMaxNameBytes) + " bytes");
  }

  bool TakeFrames() { return TakeWord("frames") || TakeWord("frame"); }

  /// For after the number of a time.
  bool ReadUnit(Expression& time) {
    if (!AtName() || AtWord("do"))
      return Fail(time.span, "the time needs a unit: 's' or 'ms', as in 'after 2s'");
    if (AtWord("f")) {
      return Fail(Here(), "'f' is no unit; write 'frames', as in '45 frames', or 's' for seconds");
    }
    time.span.endColumn = Peek().endColumn;
    time.countsFrames = TakeFrames();
    if (!time.countsFrames && !AtWord("s") && !AtWord("ms")) {
      return Fail(Here(), "unknown unit " + Describe() + "; use 's', 'ms' or 'frames'");
    }
    if (time.number.nearest < 0) return Fail(time.span, "a time can't be negative");
    if (time.countsFrames) return true;
    time.kind = Kind::Time;
    if (AtWord("ms")) time.number = {time.number.nearest / 1000};
    Skip();
    return time.number.nearest <= kMaxWaitSeconds || Fail(time.span, TimeIsTooLong());
  }

  bool ReadArgument(Expression& argument) {
    constexpr const char* kWhat = "a number, a text or a value's name as an argument";
    argument.use = Expression::Use::NumberOrText;
    if (AtText() || At("\"")) return ReadText(argument, kWhat);
    if (!ReadNumber(argument, kWhat)) return false;
    return argument.kind == Kind::Name || !AtName() ||
           Expected("')', as an argument is a plain number with no unit");
  }
};

}  // namespace stance::detail
