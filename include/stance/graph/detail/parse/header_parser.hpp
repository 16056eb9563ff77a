#pragma once

#include <optional>

#include "stance/graph/detail/syntax/token_parser.hpp"

//   header = '[' path ']' {'uninterruptible' | 'instant' | 'cooldown' time | 'replace'}
//   path   = name {'.' name}

namespace stance::detail {

inline constexpr const char* kHeaderWords[] = {"uninterruptible", "instant", "cooldown", "replace"};

/// A header that lacks its `[` counts too, so that its rules and targets raise no more errors.
inline bool HeaderStartsAt(const LineReader& line) {
  LineReader ahead = line;
  while (!ahead.TakeWord().empty() && ahead.Take('.')) continue;
  return line.Peek() == '[' || (line.AtName() && ahead.Peek() == ']');
}

inline bool ReadHeaderWord(TokenParser& in, HeaderWords& words) {
  const LineReader start = in;
  const std::string_view word = LineReader{in}.TakeWord();
  const auto isNew = [&](const auto& earlier) {
    return !earlier || in.Fail(in.SpanFrom(start.Here()), Quoted(word) + " is here twice");
  };
  const auto mark = [&](std::optional<Span>& span) {
    if (!isNew(span)) return false;
    span = in.SpanFrom(start.Here());
    return true;
  };
  if (in.TakeKeyword("uninterruptible")) return mark(words.uninterruptible);
  if (in.TakeKeyword("instant")) return mark(words.instant);
  if (in.TakeKeyword("replace")) return mark(words.replace);
  if (in.TakeKeyword("cooldown")) {
    Operand time;
    if (!isNew(words.cooldown) || !in.ReadTime(time, "a time after 'cooldown', such as 6s")) {
      return false;
    }
    words.cooldown = time;
    words.cooldownText = in.Since(start);
    return true;
  }
  NearestName nearest{word};
  for (const char* const known : kHeaderWords) nearest.Offer(known);
  if (nearest.Name().empty()) return in.Expected("the end of the line after ']'");
  return in.Fail(in.Here(), Quoted(word) + " can't follow a header", nearest.Name());
}

inline WrittenSection ReadHeader(TokenParser& in) {
  WrittenSection section;
  const bool opened = in.Take('[') || in.Expected("'[' before the section's name");
  if (!in.ReadPath(section.name, "a section's name after '['")) {
    section.name.text.clear();
  } else if (opened && !in.Take(']')) {
    in.Expected("']' after the section's name");
  } else if (opened) {
    while (!in.AtEnd() && ReadHeaderWord(in, section.words)) in.Take(',');
  }

  HeaderWords& words = section.words;
  if (section.IsAnyState() && (words.uninterruptible || words.instant || words.cooldown)) {
    in.Fail(section.name.span,
            "[AnyState] is never entered, so it can't be uninterruptible or instant, or have a "
            "cooldown");
    words = {{}, {}, {}, words.replace, ""};
  }
  return section;
}

}  // namespace stance::detail
