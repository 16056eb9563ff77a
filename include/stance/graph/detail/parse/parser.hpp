#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/parse/header_parser.hpp"
#include "stance/graph/detail/parse/rule_parser.hpp"

// From lines of text to a document. A line has at most one error, and the next line starts afresh.
//
//   file    = {setting} {header {rule | 'on' moment actions | '...'}}
//   setting = name '=' operand | 'rate' number | 'extends' text

namespace stance::detail {

/// `Health = 5 > Flee` is not one, but a comparison with a mistake.
inline bool ConstantStartsAt(LineReader ahead) {
  if (ahead.TakeWord().empty() || !ahead.Take('=')) return false;
  if (ahead.Peek() == '=' || ahead.Peek() == '<' || ahead.AtArrow()) return false;
  if (!ahead.TakeNumber()) ahead.TakeWord();
  return !ahead.AtArrow() && ahead.Peek() != '&';
}

inline bool SettingStartsAt(const LineReader& line) {
  LineReader ahead = line;
  if (ahead.TakeKeyword("rate")) return ahead.TakeNumber() || ConstantStartsAt(line);
  if (ahead.TakeKeyword("extends") && (ahead.AtText() || ahead.AtName() || ahead.Peek() == '\'')) {
    return !ahead.TakeKeyword("for") && !ActionsStartAt(ahead);
  }
  return ConstantStartsAt(line);
}

inline bool ReadRate(TokenParser& in, Operand& rate) {
  if (!in.ReadNumber(rate, "a number after 'rate'") || !in.RefuseDecimalComma()) return false;
  return (rate.number >= 1 && rate.number <= 1000) ||
         in.Fail(rate.span, "the rate is frames a second, from 1 to 1000");
}

inline void ReadSetting(Document& document, TokenParser& in) {
  const Span span = in.Here();
  if (!document.sections.empty()) {
    in.Fail(span, "constants, 'rate' and 'extends' go above the first section");
    if (!ConstantStartsAt(in)) return;
  }
  const auto atEnd = [&in] { return in.AtEnd() || in.Expected("the end of the line"); };
  Operand operand;
  if (ConstantStartsAt(in)) {
    WrittenConstant& constant = document.constants.emplace_back();
    const bool read = in.ReadName(constant.name, "a name") && in.Take('=') &&
                      document.sections.empty() && in.ReadConstant(operand) && atEnd();
    if (read) constant.value = operand;
  } else if (in.TakeKeyword("rate")) {
    if (document.rate) {
      in.Fail(span, "the rate is set already, on " + document.LineOf(document.rate->span, span));
    } else {
      if (!ReadRate(in, operand) || !atEnd()) operand.number = 0;
      document.rate = operand;
    }
  } else if (document.base) {
    in.Fail(span, "a file extends only one other, though that one may extend another");
  } else if (in.TakeKeyword("extends") &&
             in.ReadText(operand, "a path in double quotes, as in extends \"boss.fsm\"") &&
             atEnd()) {
    document.base = operand;
  } else {
    document.lacksBase = true;
  }
}

inline bool StateActionStartsAt(LineReader ahead) {
  return ahead.TakeKeyword("on") && ahead.AtName() && !ActionsStartAt(ahead) &&
         !ahead.TakeKeyword("for");
}

inline void ReadStateAction(WrittenSection& section, TokenParser& in) {
  using Moment = WrittenStateAction::Moment;
  const LineReader start = in;
  WrittenStateAction line;
  in.TakeWord();
  if (in.TakeKeyword("stay")) {
    line.moment = Moment::Stay;
  } else if (in.TakeKeyword("exit")) {
    line.moment = Moment::Exit;
  } else if (!in.TakeKeyword("enter")) {
    in.Fail(in.Here(), "expected 'enter', 'stay' or 'exit' after 'on', but found " + in.Describe() +
                           "; a rule needs no 'on', as in 'Hit do Flash'");
    return;
  }
  if (ActionsStartAt(in)) in.TakeWord();
  if (!ReadActions(in, line.actions)) return;
  line.span = in.SpanFrom(start.Here());
  line.text = in.Since(start);
  if (section.IsAnyState()) {
    in.Fail(line.span, "[AnyState] is never entered or left, so put this in a state's section");
  } else {
    section.stateActions.push_back(std::move(line));
  }
}

/// Takes `...`, or the one character that an editor may have made of it.
inline bool TakeEllipsis(LineReader& in) {
  LineReader ahead = in;
  const bool dots =
      ahead.Take(U'\u2026') || (ahead.Take('.') && ahead.Take('.') && ahead.Take('.'));
  if (!dots || !ahead.AtEnd()) return false;
  in = ahead;
  return true;
}

inline void ReadLineOfSection(Document& document, WrittenSection& section, TokenParser& in) {
  const Span start = in.Here();
  if (StateActionStartsAt(in)) return ReadStateAction(section, in);
  if (TakeEllipsis(in)) {
    if (section.baseLines) in.Fail(start, "a section has room for the base's lines only once");
    section.baseLines = {in.SpanFrom(start), section.rules.size(), section.stateActions.size()};
  } else if (WrittenRule rule; ReadRule(in, rule)) {
    section.rules.push_back(std::move(rule));
  } else {
    document.brokenRules.push_back({section.name, std::move(rule)});
  }
}

inline void ReadLine(Document& document, TokenParser& in, std::optional<std::size_t> section) {
  if (section) return ReadLineOfSection(document, document.sections[*section], in);
  if (HeaderStartsAt(in)) return document.sections.push_back(ReadHeader(in));
  if (SettingStartsAt(in)) return ReadSetting(document, in);
  if (!document.sections.empty()) return ReadLineOfSection(document, document.sections.back(), in);

  const Span start = in.Here();
  const std::size_t errors = document.diagnostics.ErrorCount();
  WrittenSection none;
  ReadLineOfSection(document, none, in);
  if (document.diagnostics.ErrorCount() != errors) return;
  in.Fail(in.SpanFrom(start), "this rule is in no section; put a header such as [Idle] above it");
  for (WrittenRule& rule : none.rules) document.brokenRules.push_back({{}, std::move(rule)});
}

/// Adds a line to the document. With a `section`, the line belongs to that one.
inline void ParseLine(Document& document, std::string_view line, Span start,
                      std::optional<std::size_t> section = std::nullopt) {
  TokenParser in{{line, start}, document.diagnostics};
  if (line.size() > kMaxLineBytes) {
    in.Fail(in.Here(),
            "the line is longer than the limit of " + std::to_string(kMaxLineBytes) + " bytes");
    return;
  }
  if (in.AtEnd()) return;
  ReadLine(document, in, section);
  if (in.AtEnd() && in.CommentHas("nowarn")) document.diagnostics.Silence(start);
}

/// Parses the last of the document's files.
inline void ParseLines(Document& document) {
  // One section more than the limit is [AnyState], and the next is enough to report the limit.
  constexpr std::size_t kEnoughSections = kMaxStates + 2;
  std::string_view rest = document.files.back().text;
  for (Span start{.file = document.files.size() - 1}; !rest.empty(); ++start.line) {
    if (document.diagnostics.IsFull() || document.sections.size() >= kEnoughSections) return;
    ParseLine(document, TakeLine(rest), start);
  }
}

}  // namespace stance::detail
