#pragma once

// Writes out each line that copied_sections.hpp has put in a copy, and reads it as any other line.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/comparisons.hpp"
#include "stance/graph/detail/syntax/copied_sections.hpp"
#include "stance/graph/detail/syntax/line_writer.hpp"
#include "stance/graph/detail/syntax/parser.hpp"

namespace stance::detail {

class CopiedLines {
 public:
  CopiedLines(Document& document, const Templates& templates)
      : document_{document}, scopes_{document, templates, tree_} {}

  /// False after an error that leaves the copies unread.
  bool Read() {
    // `Outline` reports a tree that is past its limit.
    if (tree_.SectionOrder().empty()) return true;
    if (!FitInLimit()) return false;
    for (const StateIndex state : tree_.SectionOrder()) {
      if (WrittenSection* const section = SectionOf(state)) ReadSection(*section, state);
    }
    document_.ruleCount = 0;
    for (const WrittenSection& section : document_.sections)
      document_.ruleCount += section.rules.size();
    return true;
  }

 private:
  /// Null for a parent that has no header.
  WrittenSection* SectionOf(std::size_t state) {
    const WrittenSection* const section = tree_.Nodes()[state].section;
    if (!section->hasHeader) return nullptr;
    return &document_.sections[static_cast<std::size_t>(section - document_.sections.data())];
  }

  /// Arguments may multiply each other, so all the lines are measured before any is kept.
  bool FitInLimit() {
    std::size_t bytes = 0;
    for (const StateIndex state : tree_.SectionOrder()) {
      const WrittenSection& section = *tree_.Nodes()[state].section;
      std::uint32_t copy = 0;
      const auto measure = [&](std::string_view text, Span span) {
        if (span.origin == 0 || text.empty() || bytes > kMaxGraphBytes) return;
        copy = span.origin;
        bytes += writer_.Measure(patterns_.Of(text), {copy, state});
      };
      measure(section.words.cooldownText.text, section.words.cooldownText.span);
      for (const WrittenStateAction& line : section.stateActions) measure(line.text, line.span);
      for (const WrittenRule& rule : section.rules) measure(rule.text, rule.span);
      if (bytes <= kMaxGraphBytes) continue;
      while (document_.copies[copy - 1].outer != 0) copy = document_.copies[copy - 1].outer;
      document_.diagnostics.Error(
          document_.copies[copy - 1].clause->name.span,
          "with this copy's arguments, there would be more bytes in copies than the limit of " +
              std::to_string(kMaxGraphBytes));
      return false;
    }
    return true;
  }

  void ReadSection(WrittenSection& section, std::size_t state) {
    HeaderWords& words = section.words;
    if (!words.cooldown.empty() && words.cooldownText.span.origin != 0) {
      words.cooldown.clear();
      if (std::optional<LineReader> line = Write(words.cooldownText, state))
        HeaderParser{std::move(*line), document_}.ReadHeaderWord(words);
    }
    for (WrittenStateAction& action : std::exchange(section.stateActions, {})) {
      if (action.span.origin == 0) {
        section.stateActions.push_back(std::move(action));
      } else if (std::optional<LineReader> line = Write({action.text, action.span}, state)) {
        LineParser{std::move(*line), document_}.ReadLine(&section);
      }
    }
    for (WrittenRule& rule : std::exchange(section.rules, {})) {
      if (rule.span.origin == 0 || ReadRule(rule, state)) section.rules.push_back(std::move(rule));
    }
  }

  /// False after an error.
  bool ReadRule(WrittenRule& rule, std::size_t state) {
    const Span span = rule.span;
    const std::optional<LineReader> line = Write({rule.text, span}, state);
    if (!line || !RuleParser{*line, document_}.ReadRule(rule)) return false;
    if (comparisons_.MayCompare(rule)) comparisons_.ReadAgain(rule, *line);
    rule.span = span;
    return true;
  }

  std::optional<LineReader> Write(const WrittenName& line, std::size_t state) {
    if (document_.diagnostics.IsFull()) return std::nullopt;
    return writer_.Write(patterns_.Of(line.text), {line.span.origin, state});
  }

  Document& document_;
  DiagnosticList ignored_;  ///< `Outline` finds the same faults.
  const StateTree tree_{document_, document_.sections, ignored_};
  const CopyScopes scopes_;
  const Patterns patterns_{document_};
  const Comparisons comparisons_{document_};
  LineWriter writer_{document_, scopes_, tree_, patterns_};
};

/// The document then reads as if each copy had been written out. After an error it may be partial.
inline void MakeCopies(Document& document) {
  Templates templates{document};
  document.isPartial = !templates.Check();
  if (document.isPartial) return;
  CopiedSections{document, templates}.Make();
  if (!document.copies.empty()) document.isPartial = !CopiedLines{document, templates}.Read();
}

}  // namespace stance::detail
