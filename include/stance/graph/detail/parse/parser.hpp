#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/terms/term_kinds.hpp"

// From lines of text to a document. A line has at most one error, and the next line starts afresh.
//
//   header = '[' path ']'            path = name {'.' name}
//   rule   = term {'&' term} '>' path
//   term   = ['!'] one of the kinds in terms/

namespace stance::detail {

/// A header that lacks its `[` counts too, so that its rules and targets raise no more errors.
inline bool HeaderStartsAt(const LineReader& line) {
  LineReader ahead = line;
  while (!ahead.TakeWord().empty() && ahead.Take('.')) continue;
  return line.Peek() == '[' || (line.AtName() && ahead.Peek() == ']');
}

inline WrittenSection ReadHeader(TokenParser& in) {
  WrittenSection section;
  const bool opened = in.Take('[') || in.Expected("'[' before the section's name");
  if (!in.ReadPath(section.name, "a section's name after '['")) {
    section.name.text.clear();
  } else if (opened && !in.Take(']')) {
    in.Expected("']' after the section's name");
  } else if (opened && !in.AtEnd()) {
    in.Expected("the end of the line after ']'");
  }
  return section;
}

inline bool ReadTerm(TokenParser& in, WrittenTerm& term) {
  term.negated = in.Take('!');
  term.span = in.Here();
  if (in.Peek() == '&') {
    return in.Fail(term.span, "'&' needs a condition on each side; write one '&' for \"and\"");
  }
  while (!kTermKinds[term.kind].startsAt(in)) ++term.kind;
  const bool read = kTermKinds[term.kind].read(in, term);
  term.span = in.SpanFrom(term.span);
  return read;
}

inline bool ReadRule(TokenParser& in, WrittenRule& rule) {
  const LineReader start = in;
  rule.span = in.Here();
  do {
    if (!ReadTerm(in, rule.terms.emplace_back())) return false;
  } while (in.Take('&'));
  rule.condition = in.Since(start);
  if (!in.TakeArrow()) return in.Expected("'>' and a target, or '&', after the condition");
  if (!in.ReadPath(rule.target, "a target state after '>'")) return false;
  rule.text = in.Since(start);
  rule.span = in.SpanFrom(rule.span);
  return in.AtEnd() || in.Expected("the end of the line after the target");
}

inline void ReadLine(Document& document, TokenParser& in, std::optional<std::size_t> section) {
  if (!section && HeaderStartsAt(in)) return document.sections.push_back(ReadHeader(in));
  if (!section && !document.sections.empty()) section = document.sections.size() - 1;

  WrittenRule rule;
  const bool read =
      ReadRule(in, rule) &&
      (section ||
       in.Fail(rule.span, "this rule is in no section; put a header such as [Idle] above it"));
  if (read) {
    document.sections[*section].rules.push_back(std::move(rule));
  } else {
    document.brokenRules.push_back({section, std::move(rule)});
  }
}

/// Adds a line's header or rule to the document. With a `section`, the line is a rule of that one.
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
