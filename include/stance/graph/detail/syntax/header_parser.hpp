#pragma once

// The line that begins a section.
//
//   header = '[' path ']' {mark | 'cooldown' sum}

#include <optional>
#include <string>
#include <utility>

#include "stance/graph/detail/syntax/setting_parser.hpp"

namespace stance::detail {

class HeaderParser : public SettingParser {
 public:
  using SettingParser::SettingParser;

  /// A header that lacks its `[` counts too, so that its rules and targets raise no more errors.
  [[nodiscard]] bool AtHeader() const { return At("[") || (AtName() && At("]", SkipPath())); }

  WrittenSection ReadHeader() {
    WrittenSection section;
    HeaderWords& words = section.words;
    section.name.span = Here();
    const bool opened = Take("[") || Expected("'[' before the section's name");
    if (!ReadPath(section.name, "a section's name after '['")) {
      section.name.text = {};
    } else if (opened && !Take("]")) {
      Expected("']' after the section's name");
    } else if (opened) {
      while (!AtEnd() && ReadHeaderWord(words)) Take(",");
    }
    if (section.IsAnyState() && !words.Texts().empty()) {
      Fail(section.name.span,
           "[AnyState] is never entered, so its header can't have " + Quoted(words.Texts()[0]));
      words.replace = std::exchange(words, {}).replace;
    }
    return section;
  }

  bool ReadHeaderWord(HeaderWords& words) {
    std::optional<Span>* mark = nullptr;
    for (const auto& [word, member] : kHeaderMarks) mark = AtWord(word) ? &(words.*member) : mark;
    if ((mark != nullptr && *mark) || (AtWord("cooldown") && !words.cooldown.empty())) {
      return Fail(Here(), Describe() + " is here twice");
    }
    if (mark != nullptr) return *mark = Here(), Skip(), true;
    if (const std::size_t start = Position(); TakeWord("cooldown")) {
      Expression time;
      if (!ReadTime(time, "a time after 'cooldown', such as 6s")) return false;
      words.cooldown = {time};
      words.cooldownText = Since(start);
      return true;
    }
    NearestName nearest{Peek().written};
    for (const auto& known : kHeaderMarks) nearest.Offer(known.first);
    nearest.Offer("cooldown");
    if (nearest.Name().empty()) return Expected("the end of the line after ']'");
    return Fail(Here(), Describe() + " can't follow a header", nearest.Name());
  }
};

}  // namespace stance::detail
