#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "stance/core/time.hpp"
#include "stance/graph/detail/syntax/document.hpp"
#include "stance/graph/detail/text/line_reader.hpp"

// From text to a document. A line has at most one error, and the next line starts afresh.
//
//   header = '[' path ']'            path = name {'.' name}
//   rule   = term {'&' term} '>' path
//   term   = ['!'] ('after' (number unit | name) | name ['(' (number | name) ')'])

namespace stance::detail {

class LineParser {
 public:
  LineParser(std::string_view line, int number, DiagnosticList& faults)
      : in_{line, number}, diagnostics_{faults}, tooLong_{line.size() > kMaxLineBytes} {}

  /// False, after an error if need be, for a line with nothing to read.
  bool HasContent() {
    if (!tooLong_) return !in_.AtEnd();
    return Fail(in_.Here(),
                "the line is longer than the limit of " + std::to_string(kMaxLineBytes) + " bytes");
  }

  /// A header that lacks its `[` counts too, so that its rules and targets raise no more errors.
  [[nodiscard]] bool IsHeader() const {
    LineReader ahead = in_;
    while (!ahead.TakeWord().empty() && ahead.Take('.')) continue;
    return in_.Peek() == '[' || (in_.AtName() && ahead.Peek() == ']');
  }

  WrittenSection Header() {
    WrittenSection section;
    const bool opened = in_.Take('[') || Expected("'[' before the section's name");
    section.span = in_.Here();
    if (!Path(section.name, "a section's name after '['")) {
      section.name.clear();
    } else if (opened && !in_.Take(']')) {
      Expected("']' after the section's name");
    } else if (opened && !in_.AtEnd()) {
      Expected("the end of the line after ']'");
    }
    return section;
  }

  bool Rule(WrittenRule& rule) {
    const LineReader start = in_;
    rule.span = in_.Here();
    do {
      if (!Term(rule.terms.emplace_back())) return false;
    } while (in_.Take('&'));
    rule.condition = in_.Since(start);
    if (!in_.TakeArrow()) return Expected("'>' and a target, or '&', after the condition");
    rule.targetSpan = in_.Here();
    if (!Path(rule.target, "a target state after '>'")) return false;
    rule.text = in_.Since(start);
    return in_.AtEnd() || Expected("the end of the line after the target");
  }

 private:
  bool Term(WrittenTerm& term) {
    term.negated = in_.Take('!');
    term.span = in_.Here();
    if (in_.Peek() == '&')
      return Fail(term.span, "'&' needs a condition on each side; write one '&' for \"and\"");
    if (!Name(term.name, "a trigger, an event or 'after'")) return false;
    if (SameLetters(term.name, "after")) {
      term.name.clear();
      return Time(term.operand.emplace());
    }
    return !in_.Take('(') || in_.Take(')') || Argument(term.operand.emplace());
  }

  bool Time(Operand& time) {
    time.span = in_.Here();
    const auto number = in_.TakeNumber();
    if (!number)
      return Name(time.valueName, "a time after 'after', such as 2s, 500ms or a value's name");
    if (in_.Peek() == ',')
      return Fail(in_.Here(), "a time takes a decimal point, not a comma, as in 1.5s");
    const Span unitSpan = in_.Here();
    const std::string_view unit = in_.TakeWord();
    if (unit.empty())
      return Fail(time.span, "the time needs a unit: 's' or 'ms', as in 'after 2s'");
    if (!SameLetters(unit, "s") && !SameLetters(unit, "ms")) {
      return Fail(unitSpan, "unknown unit " + Quoted(unit) + "; use 's' or 'ms'");
    }
    time.number = unit.size() == 1 ? *number : *number / 1000;
    if (time.number < 0) return Fail(time.span, "a time can't be negative");
    return time.number * kUnitsPerSecond <= kLongestDuration ||
           Fail(time.span, "the time is longer than the limit of 8 hours 17 minutes");
  }

  bool Argument(Operand& argument) {
    argument.span = in_.Here();
    if (const auto number = in_.TakeNumber()) {
      argument.number = *number;
      if (*number > 3.4e38 || *number < -3.4e38)
        return Fail(argument.span, "the number is too large");
      if (in_.AtName()) return Expected("')', as an argument is a plain number with no unit");
    } else if (!Name(argument.valueName, "a number or a value's name after '('")) {
      return false;
    }
    if (in_.Peek() == ',') {
      return Fail(
          in_.Here(),
          "a trigger takes one argument, and a fraction takes a decimal point, not a comma");
    }
    return in_.Take(')') || Expected("')' after the argument");
  }

  bool Path(std::string& path, const char* what) {
    if (!Name(path, what)) return false;
    while (in_.Take('.')) {
      path += '.';
      if (!Name(path, "a child's name after '.'")) return false;
    }
    return true;
  }

  /// Appends to `name`.
  bool Name(std::string& name, const char* what) {
    const Span span = in_.Here();
    const std::string_view word = in_.TakeWord();
    if (word.empty()) return Expected(what);
    name += word;
    return word.size() <= kMaxNameBytes || Fail(span, "the name is longer than the limit of " +
                                                          std::to_string(kMaxNameBytes) + " bytes");
  }

  bool Expected(const std::string& what) {
    std::string hint;
    if (in_.Peek() == '|') hint = "; for \"or\", write two rules";
    if (in_.Peek() == ';') hint = "; a comment starts with '#' or '//'";
    if (in_.Peek() == '-' || in_.AtName()) hint = "; a name is one word of letters, digits and '_'";
    return Fail(in_.Here(), "expected " + what + ", but found " + in_.Describe() + hint);
  }

  bool Fail(Span span, std::string message) {
    diagnostics_.Error(span, std::move(message));
    return false;
  }

  LineReader in_;
  DiagnosticList& diagnostics_;
  bool tooLong_;
};

/// Adds a line's header or rule to the document. A rule joins `section`, else the last section.
inline void ParseLine(Document& document, std::string_view line, int number,
                      WrittenSection* section = nullptr) {
  LineParser parser{line, number, document.faults};
  if (!parser.HasContent()) return;
  if (section == nullptr && parser.IsHeader()) {
    document.sections.push_back(parser.Header());
    return;
  }
  WrittenRule rule;
  if (!parser.Rule(rule)) return;
  if (document.sections.empty()) {
    document.faults.Error(rule.span,
                          "this rule is in no section; put a header such as [Idle] above it");
  } else {
    (section != nullptr ? *section : document.sections.back()).rules.push_back(std::move(rule));
  }
}

inline Document ParseDocument(const TextOrFault& bytes, std::string_view file) {
  Document document;
  document.file = file;
  TextOrFault decoded = bytes.fault.empty() ? DecodeText(bytes.text) : bytes;
  if (!decoded.fault.empty()) document.faults.FileError(decoded.fault);
  document.text = std::move(decoded.text);

  std::string_view rest = document.text;
  // One section more than the limit is [AnyState], and the next is enough to report the limit.
  for (int number = 1;
       !rest.empty() && !document.faults.IsFull() && document.sections.size() < kMaxStates + 2;
       ++number) {
    ParseLine(document, TakeLine(rest), number);
  }
  return document;
}

}  // namespace stance::detail
