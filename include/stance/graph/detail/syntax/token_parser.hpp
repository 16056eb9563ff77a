#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "stance/core/time.hpp"
#include "stance/graph/detail/syntax/document.hpp"
#include "stance/graph/detail/text/line_reader.hpp"

namespace stance::detail {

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
    time.span = Here();
    const auto number = TakeNumber();
    if (!number) return ReadOperandName(time, what);
    if (Peek() == ',') return Fail(Here(), "a time takes a decimal point, not a comma, as in 1.5s");
    const Span unitSpan = Here();
    const std::string_view unit = TakeWord();
    time.span = SpanFrom(time.span);
    if (unit.empty())
      return Fail(time.span, "the time needs a unit: 's' or 'ms', as in 'after 2s'");
    if (!SameLetters(unit, "s") && !SameLetters(unit, "ms")) {
      return Fail(SpanFrom(unitSpan), "unknown unit " + Quoted(unit) + "; use 's' or 'ms'");
    }
    time.number = unit.size() == 1 ? *number : *number / 1000;
    if (time.number < 0) return Fail(time.span, "a time can't be negative");
    return time.number * kUnitsPerSecond <= kLongestDuration ||
           Fail(time.span, "the time is longer than the limit of 8 hours 17 minutes");
  }

  /// A number with no unit, or a name.
  bool ReadNumber(Operand& operand, const char* what) {
    operand.span = Here();
    const auto number = TakeNumber();
    if (!number) return ReadOperandName(operand, what);
    operand.span = SpanFrom(operand.span);
    operand.number = *number;
    return (*number <= 3.4e38 && *number >= -3.4e38) ||
           Fail(operand.span, "the number is too large");
  }

  /// Reports what stands here instead. Always false.
  bool Expected(const std::string& what) {
    std::string hint;
    if (Peek() == '|') hint = "; for \"or\", write two rules";
    if (Peek() == ';') hint = "; a comment starts with '#' or '//'";
    if (Peek() == '-' || AtName()) hint = "; a name is one word of letters, digits and '_'";
    return Fail(Here(), "expected " + what + ", but found " + Describe() + hint);
  }

  /// Always false.
  bool Fail(Span span, std::string message) {
    diagnostics_.Error(span, std::move(message));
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
    operand.name = std::move(name.text);
    operand.span = name.span;
    return read;
  }

  DiagnosticList& diagnostics_;
};

}  // namespace stance::detail
