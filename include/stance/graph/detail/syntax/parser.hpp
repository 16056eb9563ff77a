#pragma once

// From lines of text to a document. A line has at most one error, and the next line starts afresh.
//
//   file = {setting} {header {rule | ['once'] 'on' moment actions | '...'}}

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "stance/graph/detail/syntax/header_parser.hpp"

namespace stance::detail {

/// Adds one line to a document.
class LineParser : public HeaderParser {
 public:
  using HeaderParser::HeaderParser;

  /// With a `section`, the line belongs to that one.
  void ReadLine(WrittenSection* section) {
    if (AtEnd()) return;
    if (CommentHas("nowarn")) document.diagnostics.Silence(Here());
    if (section != nullptr) return ReadLineOfSection(*section);
    if (AtHeader()) return document.sections.push_back(ReadHeader());
    if (AtSetting()) return ReadSetting();
    if (!document.sections.empty()) return ReadLineOfSection(document.sections.back());

    const std::size_t errors = document.diagnostics.ErrorCount();
    WrittenSection none;
    ReadLineOfSection(none);
    if (document.diagnostics.ErrorCount() != errors) return;
    Fail(SpanSince(0), "this rule is in no section; put a header such as [Idle] above it");
    document.brokenLines.push_back(SpanSince(0));
  }

  /// `...`, or the one character that an editor may have made of it.
  [[nodiscard]] bool AtEllipsis() const {
    std::size_t dots = 0;
    std::size_t ahead = 0;
    for (; At(".", ahead) || At("..", ahead) || At("...", ahead); ++ahead) {
      dots += Peek(ahead).meaning.size();
    }
    return dots == 3 && AtEnd(ahead);
  }

 private:
  void ReadLineOfSection(WrittenSection& section) {
    const Span start = Here();
    if (AtKeyword("on") || (AtWord("once") && AtKeyword("on", 1))) return ReadStateAction(section);
    if (AtEllipsis()) {
      if (section.baseLines) Fail(start, "a section has room for the base's lines only once");
      section.baseLines = {start, section.rules.size(), section.stateActions.size()};
    } else if (++document.ruleCount > kMaxRules) {
      Fail(start, "there are more rules than the limit of " + std::to_string(kMaxRules));
      document.isPartial = true;
    } else if (WrittenRule rule; ReadRule(rule)) {
      section.rules.push_back(std::move(rule));
    } else {
      document.brokenLines.push_back(start);
    }
  }

  void ReadStateAction(WrittenSection& section) {
    using Moment = WrittenStateAction::Moment;
    WrittenStateAction line;
    line.once = TakeWord("once");
    Skip();
    if (line.once && AtWord("stay")) {
      Fail(Here(), "'once' goes with 'on enter' or 'on exit'; to act once, write 'on enter'");
      return;
    }
    if (TakeWord("stay")) {
      line.moment = Moment::Stay;
    } else if (TakeWord("exit")) {
      line.moment = Moment::Exit;
    } else if (!TakeWord("enter")) {
      Fail(Here(), "expected 'enter', 'stay' or 'exit' after 'on', but found " + Describe() +
                       "; a rule needs no 'on', as in 'Hit do Flash'");
      return;
    }
    if (AtActions()) Skip();
    if (!ReadActions(line.actions)) return;
    line.span = SpanSince(0);
    line.text = Since(0);
    if (section.IsAnyState()) {
      Fail(line.span, "[AnyState] is never entered or left, so put this in a state's section");
    } else {
      section.stateActions.push_back(std::move(line));
    }
  }
};

/// The document must keep the line's text. With a `section`, the line belongs to that one.
inline void ParseLine(Document& document, std::string_view line, Span start,
                      WrittenSection* section = nullptr) {
  if (line.size() <= kMaxLineBytes)
    return LineParser{LineReader{line, start}, document}.ReadLine(section);
  document.diagnostics.Error(
      start, "the line is longer than the limit of " + std::to_string(kMaxLineBytes) + " bytes");
}

/// Parses the last of the document's files.
inline void ParseLines(Document& document) {
  // One section more than the limit is [AnyState], and the next is enough to report the limit.
  constexpr std::size_t kEnoughSections = kMaxStates + 2;
  const DiagnosticList before = document.diagnostics;
  const auto file = static_cast<std::uint32_t>(document.files.size() - 1);
  std::string_view rest = document.Keep(document.files.back().text);
  const auto isTemplate = [](const WrittenSection& section) {
    return section.words.isTemplate.has_value();
  };
  for (Span start{.file = file}; !rest.empty(); ++start.line) {
    if (document.diagnostics.IsFull() || document.ruleCount > kMaxRules) break;
    if (document.sections.size() >= kEnoughSections) {
      // A template's sections may be no states, and then nothing else would report this.
      if (std::ranges::none_of(document.sections, isTemplate)) break;
      document.diagnostics.Error(
          start, "there are more sections than the limit of " + std::to_string(kMaxStates));
      document.isPartial = true;
      break;
    }
    ParseLine(document, TakeLine(rest), start);
  }

  // Several faults and no named section are a file of another kind, whose lines nobody will mend.
  const auto isNamed = [](const WrittenSection& section) { return !section.name.text.empty(); };
  if (document.diagnostics.ErrorCount() > before.ErrorCount() + 1 && !document.base &&
      document.includes.empty() && document.declarations.empty() &&
      !document.files.back().isIncluded && std::ranges::none_of(document.sections, isNamed)) {
    (document.diagnostics = before)
        .FileError(
            "this isn't a graph file, as it has no section; a graph file has headers such "
            "as [Idle], each with rules such as 'SeesHero -> Chase' below it",
            file);
    document.isPartial = true;
  }
}

}  // namespace stance::detail
