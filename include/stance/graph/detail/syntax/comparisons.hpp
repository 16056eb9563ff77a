#pragma once

// Older files write the arrow as `>`, so `Health > Max do Flash` is read as a rule that leads to
// `Max`. It compares if there is no such state, which shows only once all the files are read.

#include <algorithm>
#include <string_view>
#include <utility>

#include "stance/graph/detail/syntax/rule_parser.hpp"
#include "stance/graph/detail/target.hpp"

namespace stance::detail {

class Comparisons {
 public:
  /// The document has all its sections.
  explicit Comparisons(Document& document) : document_{document} {
    NameIndex parallel;
    for (const WrittenSection& section : document.sections) {
      if (section.words.parallel) parallel.Add(section.name.text, 0);
    }
    for (const WrittenSection& section : document.sections) {
      const std::string_view name = section.name.text;
      states_.Add(ShortName(name), 0);
      // A region counts only if it has a header.
      for (std::size_t level = 1; level < (std::min)(CountParts(name), kMaxDepth); ++level) {
        if (level == 1 || !parallel.Find(FirstParts(name, level - 1)).Exists())
          states_.Add(ShortName(FirstParts(name, level)), 0);
      }
    }
  }

  [[nodiscard]] bool MayCompare(const WrittenRule& rule) const {
    if (!rule.hasPlainArrow || rule.actions.empty() || rule.terms.empty()) return false;
    if (rule.IsChoice() || rule.forces || rule.resets || rule.pushes) return false;
    const std::string_view right = rule.targets[0].name.text;
    if (states_.Find(ShortName(right)).Exists() || FindBuiltInTarget(right)) return false;
    // With a dot, it can only be the data of an event that the rule names.
    const std::string_view event = FirstParts(right, 1);
    return event == right || rule.condition.find(event) != std::string_view::npos;
  }

  /// `line` is at the rule's start. The rule is left alone unless it can be a comparison.
  void ReadAgain(WrittenRule& rule, LineReader line) const {
    Document scratch;
    WrittenRule again;
    if (!RuleParser{std::move(line), scratch}.ReadRule(again, false) || !again.targets.empty())
      return;
    Expression* last = &again.terms.back();
    while (last->IsGroup()) last = &last->operands.back();
    last->mayBeArrow = true;
    document_.texts.insert(document_.texts.end(), scratch.texts.begin(), scratch.texts.end());
    rule = std::move(again);
  }

 private:
  Document& document_;
  NameIndex states_;  ///< By their short names.
};

}  // namespace stance::detail
