#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/short_time.hpp"
#include "stance/graph/detail/syntax/document.hpp"
#include "stance/graph/detail/text/line_reader.hpp"

namespace stance::detail {

inline constexpr const char* kTimeIsTooLong =
    "the time is longer than the limit of 8 hours 17 minutes";

/// Reads the pieces that lines are made of. Each call returns false after reporting an error, and
/// `what` tells that error what was expected.
class TokenParser : public LineReader {
 public:
  TokenParser(const LineReader& line, DiagnosticList& diagnostics)
      : LineReader{line}, diagnostics_{diagnostics} {}

  /// One word.
  bool ReadName(Token& name, const char* what) {
    name.span = Here();
    return AppendName(name, what);
  }

  /// Words with dots between them.
  bool ReadPath(Token& path, const char* what) {
    if (!ReadName(path, what)) return false;
    while (Take('.')) {
      path.text += '.';
      if (!AppendName(path, "a child's name after '.'")) return false;
    }
    return true;
  }

  /// A number with a unit, or a name.
  bool ReadTime(Operand& time, const char* what) {
    time.use = Operand::Use::Time;
    time.span = Here();
    const auto number = TakeNumber();
    if (!number) return ReadNameOrFrames(time, what);
    time.number = *number;
    if (Peek() == ',') return Fail(Here(), "a time takes a decimal point, not a comma, as in 1.5s");
    return ReadUnit(time);
  }

  /// A number with no unit, or a name.
  bool ReadNumber(Operand& operand, const char* what) {
    operand.span = Here();
    const std::optional<ExactNumber> whole = PeekWholeNumber();
    const auto number = TakeNumber();
    if (!number) return ReadOperandName(operand, what);
    operand.exact = whole.value_or(ExactNumber{*number});
    operand.span = SpanFrom(operand.span);
    operand.number = *number;
    return (*number <= 3.4e38 && *number >= -3.4e38) ||
           Fail(operand.span, "the number is too large");
  }

  bool ReadText(Operand& operand, const char* what) {
    if (!AtText()) return Expected(what);
    operand.kind = Operand::Kind::Text;
    operand.span = Here();
    const std::optional<std::string_view> text = TakeText();
    if (!text) return Fail(operand.span, "this text has no closing '\"'");
    operand.span = SpanFrom(operand.span);
    operand.text = std::make_shared<const std::string>(*text);
    return IsUtf8(*text) || Fail(operand.span, "this text is not UTF-8; save the file as UTF-8");
  }

  /// What follows the `=` of a constant.
  bool ReadConstant(Operand& value) {
    constexpr const char* kWhat = "a time, a number or a text after '='";
    value.use = Operand::Use::Constant;
    if (AtText()) return ReadText(value, kWhat);
    if (!LineReader{*this}.TakeNumber()) return ReadNameOrFrames(value, kWhat);
    return ReadNumber(value, kWhat) && RefuseDecimalComma() && (!AtName() || ReadUnit(value));
  }

  /// A name, and then any arguments in brackets.
  bool ReadCall(WrittenCall& call, const char* what) {
    if (!ReadName(call.name, what)) return false;
    if (!Take('(') || Take(')')) return true;
    while (ReadArgument(call.operands.emplace_back())) {
      if (Peek() != ',') return Take(')') || Expected("')' after the argument");
      if (call.operands.size() == kMaxArguments) {
        return Fail(Here(),
                    "there are more arguments than the limit of " + std::to_string(kMaxArguments));
      }
      call.commas.push_back(Here());
      Take(',');
    }
    return false;
  }

  /// For after a number, where no comma belongs.
  bool RefuseDecimalComma() {
    return Peek() != ',' ||
           Fail(Here(), "a fraction takes a decimal point, not a comma, as in 1.5");
  }

  /// Reports what stands here instead. Always false.
  STANCE_DETAIL_COLD bool Expected(const std::string& what) {
    std::string hint;
    if (Peek() == '|') hint = "; for \"or\", write two rules";
    if (Peek() == ';') hint = "; a comment starts with '#' or '//'";
    if (Peek() == '\'') hint = "; a text is in double quotes";
    if (Peek() == '-' || AtName()) hint = "; a name is one word of letters, digits and '_'";
    return Fail(Here(), "expected " + what + ", but found " + Describe() + hint);
  }

  /// Always false.
  STANCE_DETAIL_COLD bool Fail(Span span, std::string message, const std::string& suggestion = {}) {
    diagnostics_.Error(span, std::move(message), suggestion);
    return false;
  }

 private:
  bool AppendName(Token& name, const char* what) {
    const Span start = Here();
    const std::string_view word = TakeWord();
    if (word.empty()) return Expected(what);
    name.text += word;
    name.span = SpanFrom(name.span);
    return word.size() <= kMaxNameBytes ||
           Fail(SpanFrom(start),
                "the name is longer than the limit of " + std::to_string(kMaxNameBytes) + " bytes");
  }

  bool ReadOperandName(Operand& operand, const char* what) {
    Token name;
    const bool read = ReadName(name, what);
    operand.kind = Operand::Kind::Name;
    operand.name = std::move(name.text);
    operand.span = name.span;
    return read;
  }

  bool TakeFrames() { return TakeKeyword("frames") || TakeKeyword("frame"); }

  bool ReadNameOrFrames(Operand& operand, const char* what) {
    const bool read = ReadOperandName(operand, what);
    operand.countsFrames = read && TakeFrames();
    return read;
  }

  /// For after the number of a time.
  bool ReadUnit(Operand& time) {
    const Span unitSpan = Here();
    time.countsFrames = TakeFrames();
    const std::string_view unit = time.countsFrames ? "frames" : TakeWord();
    time.span = SpanFrom(time.span);
    if (unit.empty()) {
      return Fail(time.span, "the time needs a unit: 's' or 'ms', as in 'after 2s'");
    }
    if (SameLetters(unit, "f")) {
      return Fail(SpanFrom(unitSpan),
                  "'f' is no unit; write 'frames', as in '45 frames', or 's' for seconds");
    }
    if (!time.countsFrames && !SameLetters(unit, "s") && !SameLetters(unit, "ms")) {
      return Fail(SpanFrom(unitSpan),
                  "unknown unit " + Quoted(unit) + "; use 's', 'ms' or 'frames'");
    }
    if (time.number < 0) return Fail(time.span, "a time can't be negative");
    if (time.countsFrames) return true;
    time.kind = Operand::Kind::Time;
    if (SameLetters(unit, "ms")) time.number /= 1000;
    return time.number * short_time::kUnitsPerSecond <= short_time::kLongestDuration ||
           Fail(time.span, kTimeIsTooLong);
  }

  bool ReadArgument(Operand& argument) {
    constexpr const char* kWhat = "a number, a text or a value's name as an argument";
    argument.use = Operand::Use::NumberOrText;
    if (AtText()) return ReadText(argument, kWhat);
    if (!ReadNumber(argument, kWhat)) return false;
    return argument.kind == Operand::Kind::Name || !AtName() ||
           Expected("')', as an argument is a plain number with no unit");
  }

  DiagnosticList& diagnostics_;
};

}  // namespace stance::detail
