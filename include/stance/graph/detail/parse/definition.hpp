#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/containers/key_map.hpp"
#include "stance/graph/detail/parse/constants.hpp"
#include "stance/graph/detail/parse/parser.hpp"
#include "stance/graph/detail/parse/variants.hpp"

namespace stance::detail {

/// What a `GraphDefinition` holds: a document that code can add to. Each addition is parsed as one
/// more line of the first file, so it gets the same checks and a line to show in an error.
class Definition {
 public:
  Definition() { document_.files.push_back({"<code>", ""}); }

  explicit Definition(Document parsed) : document_{std::move(parsed)} {
    if (!Text().ends_with('\n')) Text() += '\n';
    lineCount_ = static_cast<int>(std::ranges::count(Text(), '\n'));
    for (std::size_t i = 0; i < document_.sections.size(); ++i) {
      NoteSection(document_.sections[i].name.text, i);
    }
    if (document_.lacksBase) return;
    constants_ = Constants{document_};
    for (WrittenSection& section : document_.sections) constants_.FillIn(document_, section);
    if (!document_.diagnostics.HasErrors()) constants_.WarnOfUnusedInVariants(document_);
  }

  /// `header` is a name, and then any of the words that follow a header.
  void AddSection(std::string_view header) {
    const std::string name{header.substr(0, header.find(' '))};
    const std::string words{header.substr(name.size())};
    const auto startsWith = [&](const char* word) { return LineReader{words}.TakeKeyword(word); };
    const bool areWords =
        std::ranges::any_of(kHeaderWords, startsWith) && IsOneLineWithNoComment(words);
    if (!IsName(name, true) || (!words.empty() && !areWords)) {
      return Reject(header, "this is not a state's name");
    }
    const std::size_t index = document_.sections.size();
    AddLine('[' + name + ']' + words, std::nullopt);
    if (index == document_.sections.size()) return;
    NoteSection(name, index);
    constants_.FillIn(document_, document_.sections[index]);
    RefuseTalkOfBase(document_.sections[index], document_.diagnostics);
  }

  void AddRule(const std::string& state, const std::string& line) {
    if (!sections_.Contains(HashName(state))) AddSection(state);
    if (!IsOneLineWithNoComment(line)) {
      return Reject(line, "a rule can't hold a line break or a comment");
    }
    if (!sections_.Contains(HashName(state))) return;
    WrittenSection& section = document_.sections[sections_[HashName(state)]];
    const std::size_t rules = section.rules.size();
    const std::size_t stateActions = section.stateActions.size();
    if (LineReader ahead{line}; ahead.AtEnd() || TakeEllipsis(ahead)) {
      return Reject(line, "a rule needs a condition or a target");
    }
    AddLine(line, sections_[HashName(state)]);
    if (section.rules.size() > rules) constants_.FillIn(document_, section.rules.back());
    if (section.stateActions.size() > stateActions) {
      constants_.FillIn(document_, section.stateActions.back().actions);
    }
  }

  [[nodiscard]] const Document& Get() const { return document_; }

 private:
  std::string& Text() { return document_.files[0].text; }

  static bool IsOneLineWithNoComment(std::string_view line) {
    if (line.find_first_of("\r\n") != std::string_view::npos) return false;
    LineReader in{line};
    while (!in.AtEnd()) {
      if (!in.AtText() || !in.TakeText()) in.Take(in.Peek());
    }
    return !in.AtComment();
  }

  void NoteSection(std::string_view name, std::size_t index) {
    if (!sections_.Contains(HashName(name))) sections_[HashName(name)] = index;
  }

  void AddLine(const std::string& line, std::optional<std::size_t> section) {
    Text() += line + '\n';
    ParseLine(document_, line, {.line = ++lineCount_}, section);
  }

  void Reject(std::string_view line, const char* message) {
    Text() += Printable(line) + '\n';
    document_.diagnostics.Error({.line = ++lineCount_}, message);
  }

  Document document_;
  Constants constants_;
  KeyMap<std::size_t> sections_;  ///< By their exact names.
  int lineCount_ = 0;
};

}  // namespace stance::detail
