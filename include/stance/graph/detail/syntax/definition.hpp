#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "stance/graph/detail/syntax/comparisons.hpp"
#include "stance/graph/detail/syntax/constants.hpp"
#include "stance/graph/detail/syntax/copied_lines.hpp"
#include "stance/graph/detail/syntax/unused_includes.hpp"

namespace stance::detail {

/// What a `GraphDefinition` holds: a document that code can add to. Each addition is parsed as one
/// more line of the first file, so it gets the same checks and a line to show in an error.
class Definition {
 public:
  Definition() { document_.files.push_back({"<code>", ""}); }

  explicit Definition(Document parsed) : document_{std::move(parsed)} {
    if (!Text().ends_with('\n')) Text() += '\n';
    for (std::string_view rest = Text(); !rest.empty(); ++lineCount_) TakeLine(rest);
    if (!document_.isPartial) MakeCopies(document_);
    for (std::size_t i = 0; i < document_.sections.size(); ++i) {
      sections_.Add(HashName(document_.sections[i].name.text), i);
    }
    if (document_.isPartial) return;
    for (const WrittenSection& section : document_.sections) {
      if (section.lacksBase) RefuseTalkOfBase(section, document_);
    }
    FindComparisons();
    if (document_.files.back().isIncluded) UnusedIncludes{document_}.Drop();
    // The file that includes this one may give the rate.
    if (document_.IsOnlyToInclude() && !document_.rate) document_.rate = Expression{.number = {60}};
    Constants constants{document_, constants_};
    constants.Settle();
    for (WrittenSection& section : document_.sections) constants.FillIn(section);
    if (!document_.diagnostics.HasErrors()) constants.WarnOfUnusedInVariants();
  }

  /// `header` is a name, and then any of the words that follow a header.
  void AddSection(std::string_view header) {
    const std::string name{header.substr(0, header.find(' '))};
    const std::string words{header.substr(name.size())};
    const LineReader in{words};
    const auto isNext = [&in](const auto& mark) { return in.AtWord(mark.first); };
    const bool areWords = (in.AtWord("cooldown") || std::ranges::any_of(kHeaderMarks, isNext)) &&
                          IsOneLineWithNoComment(words);
    if (!IsName(name, true) || (!words.empty() && !areWords)) {
      return Reject(header, "this is not a state's name");
    }
    const std::size_t index = document_.sections.size();
    AddLine('[' + name + ']' + words, nullptr);
    if (index == document_.sections.size()) return;
    sections_.Add(HashName(name), index);
    Constants{document_, constants_}.FillIn(document_.sections[index]);
    RefuseTalkOfBase(document_.sections[index], document_);
    const HeaderWords& read = document_.sections[index].words;
    if (read.isTemplate || read.is)
      document_.diagnostics.Error(
          {.line = lineCount_},
          "templates and their copies are for files; in code, write a function");
  }

  void AddRule(const std::string& state, const std::string& line) {
    if (!sections_.Has(HashName(state))) AddSection(state);
    if (!IsOneLineWithNoComment(line)) {
      return Reject(line, "a rule can't hold a line break or a comment");
    }
    if (!sections_.Has(HashName(state))) return;
    if (const LineParser in{LineReader{line}, document_}; in.AtEnd() || in.AtEllipsis()) {
      return Reject(line, "a rule needs a condition or a target");
    }
    WrittenSection& section =
        document_.sections[static_cast<std::size_t>(*sections_.Find(HashName(state)))];
    const std::size_t rules = section.rules.size();
    const std::size_t stateActions = section.stateActions.size();
    AddLine(line, &section);
    Constants constants{document_, constants_};
    if (section.rules.size() > rules) constants.FillIn(section.rules.back());
    if (section.stateActions.size() > stateActions) {
      constants.FillInActions(section.stateActions.back().actions);
    }
  }

  [[nodiscard]] const Document& Get() const { return document_; }

 private:
  std::string& Text() { return document_.files[0].text; }

  void FindComparisons() {
    const Comparisons comparisons{document_};
    for (WrittenSection& section : document_.sections) {
      for (WrittenRule& rule : section.rules) {
        if (rule.span.origin == 0 && comparisons.MayCompare(rule))
          comparisons.ReadAgain(rule, LineReader{rule.text, rule.span});
      }
    }
  }

  static bool IsOneLineWithNoComment(std::string_view line) {
    std::string_view rest = line;
    return TakeLine(rest) == line && LineReader{line}.Comment().empty();
  }

  void AddLine(const std::string& line, WrittenSection* section) {
    Text() += line + '\n';
    ParseLine(document_, document_.Keep(line), {.line = ++lineCount_}, section);
  }

  void Reject(std::string_view line, const char* message) {
    Text() += WithSingleSpaces(Printable(line)) + '\n';
    document_.diagnostics.Error({.line = ++lineCount_}, message);
  }

  Document document_;
  ConstantTable constants_;
  KeyMap sections_;  ///< By their exact names.
  int lineCount_ = 0;
};

}  // namespace stance::detail
