#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "stance/graph/detail/syntax/constants.hpp"
#include "stance/graph/detail/syntax/parser.hpp"
#include "stance/graph/detail/syntax/variants.hpp"
#include "stance/graph/detail/target.hpp"

namespace stance::detail {

/// What a `GraphDefinition` holds: a document that code can add to. Each addition is parsed as one
/// more line of the first file, so it gets the same checks and a line to show in an error.
class Definition {
 public:
  Definition() { document_.files.push_back({"<code>", ""}); }

  explicit Definition(Document parsed) : document_{std::move(parsed)} {
    if (!Text().ends_with('\n')) Text() += '\n';
    for (std::string_view rest = Text(); !rest.empty(); ++lineCount_) TakeLine(rest);
    for (std::size_t i = 0; i < document_.sections.size(); ++i) {
      sections_.Add(HashName(document_.sections[i].name.text), i);
    }
    if (document_.isPartial) return;
    FindComparisons();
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
    RefuseTalkOfBase(document_.sections[index], document_.diagnostics);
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

  /// `Health > Max do Flash` was read as a rule that leads to `Max`. It compares if there is no
  /// such state, which shows only once all the files are read.
  void FindComparisons() {
    NameIndex states;
    for (const WrittenSection& section : document_.sections) {
      states.Add(ShortName(section.name.text), 0);
    }
    for (WrittenSection& section : document_.sections) {
      for (WrittenRule& rule : section.rules) {
        if (!rule.hasPlainArrow || rule.actions.empty() || rule.terms.empty()) continue;
        if (rule.IsChoice() || rule.forces || rule.resets || rule.pushes) continue;
        const std::string_view right = rule.targets[0].name.text;
        if (states.Find(ShortName(right)).Exists() || FindBuiltInTarget(right)) continue;
        // With a dot, it can only be the data of an event that the rule names.
        const std::string_view event = right.substr(0, right.find('.'));
        if (event == right || rule.condition.find(event) != std::string_view::npos)
          ReadAsComparison(rule);
      }
    }
  }

  /// It is left alone unless it can be one.
  void ReadAsComparison(WrittenRule& rule) {
    Document scratch;
    WrittenRule again;
    if (!RuleParser{LineReader{rule.text, rule.span}, scratch}.ReadRule(again, false) ||
        !again.targets.empty())
      return;
    Expression* last = &again.terms.back();
    while (last->IsGroup()) last = &last->operands.back();
    last->mayBeArrow = true;
    document_.texts.insert(document_.texts.end(), scratch.texts.begin(), scratch.texts.end());
    rule = std::move(again);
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
