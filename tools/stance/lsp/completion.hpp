#pragma once

// What may come next in a line. The line is half typed, so this goes by the words before the
// cursor.

#include "navigation.hpp"

namespace tool::lsp {

class Completion {
 public:
  Completion(const Analysis& analysis, Span cursor) : analysis_{analysis}, line_{cursor.line} {
    const std::string_view whole = analysis.LinesOf(0).Text(cursor.line);
    const std::string_view before =
        whole.substr(0, whole.size() - analysis.LinesOf(0).From(cursor.line, cursor.column).size());
    replaced_ = {0, cursor.line, CountCharacters(before) + 1, CountCharacters(before) + 1};
    if (ReadWords(before)) Offer();
  }

  Json items = Json::array();

 private:
  // The protocol's numbers for kinds of item.
  static constexpr int kFunction = 3, kVariable = 6, kClass = 7, kKeyword = 14, kConstant = 21,
                       kEvent = 23;

  /// Splits it into lower-case words and signs, without the word being typed. False in a comment or
  /// a text.
  bool ReadWords(std::string_view before) {
    LineReader in{before};
    while (!in.AtEnd()) {
      const std::size_t start = in.Position();
      if (in.At("\"")) return false;
      if (in.SkipPath() == 0) {
        const Token& token = in.Skip();
        const bool compares = token.meaning.size() == 2 && token.meaning.ends_with('=');
        words_.emplace_back(token.kind != Token::Kind::Sign ? "\""
                            : compares                      ? "="
                                                            : token.meaning);
      } else if (in.TakePath(); in.SpanSince(start).endColumn == replaced_.endColumn) {
        replaced_.column = in.SpanSince(start).column;
      } else {
        words_.push_back(Lowered(in.Since(start)));
      }
    }
    return in.Comment().empty();
  }

  [[nodiscard]] bool Has(const char* word) const { return std::ranges::count(words_, word) != 0; }
  [[nodiscard]] bool LastIs(std::initializer_list<const char*> words) const {
    return !words_.empty() && std::ranges::count(words, words_.back()) != 0;
  }

  void Offer() {
    const bool inBrackets = std::ranges::count(words_, "(") > std::ranges::count(words_, ")");
    if (LastIs({"every"})) AddKeywords({"tick"});
    if (inBrackets && !Has("do") && LastIs({"(", "&", "!", "or"})) AddConditions();
    if (words_.size() == 2 && LastIs({"="})) AddConditions();  // A constant may be one.
    if ((inBrackets && !LastIs({"in"})) || LastIs({"after", "every", "for", "cooldown", "max", ":",
                                                   "=", "<", "..", "+", "-", "*", "/"}))
      return AddNumbers();
    if (Has("]"))
      return AddKeywords(
          {"final", "parallel", "history", "uninterruptible", "instant", "cooldown", "replace"});
    if (Has("[")) return AddHeaders();
    const bool isOnLine =
        !words_.empty() &&
        (words_[0] == "on" || (words_.size() > 1 && words_[0] == "once" && words_[1] == "on"));
    if (isOnLine && LastIs({"on"})) return AddKeywords({"enter", "stay", "exit"});
    if (Has("do") || isOnLine)
      return AddOfGame({Kind::Action}), AddConstants(&WrittenConstant::isVariable);
    if (LastIs({"in"})) return AddStates();
    if (LastIs({">", "->", "|", "force", "reset", "push"})) {
      AddStates();
      AddKeywords({"Default", "Back", "Resume", "Stay"});
      if (!LastIs({"|"})) AddKeywords({"force", "reset", "push"});
      if (LastIs({">"}) && words_.size() > 1 && IsValue(words_[words_.size() - 2])) AddNumbers();
    } else if (words_.empty() || LastIs({"&", "!", "once", "or"})) {
      AddConditions();
      if (LastIs({"once"})) AddKeywords({"on enter", "on exit"});
      if (words_.empty()) AddKeywords({"once", "on enter", "on stay", "on exit"});
      if (words_.empty() && CurrentSection() == nullptr) AddKeywords({"rate", "extends", "var"});
    } else {
      AddKeywords({"or", "for", "do", "frames", "max"});
    }
  }

  [[nodiscard]] bool IsValue(const std::string& name) const {
    return WordFor({Symbol::Kind::Value, "", name, {}}, analysis_) != nullptr;
  }

  /// The header above the cursor, or null.
  [[nodiscard]] const WrittenName* CurrentSection() const {
    const WrittenName* nearest = nullptr;
    for (const WrittenSection& section : analysis_.Source().sections) {
      const WrittenName& header =
          section.headersInVariants.empty() ? section.name : section.headersInVariants.back();
      if (header.span.file != 0 || header.span.line > line_) continue;
      if (nearest == nullptr || header.span.line > nearest->span.line) nearest = &header;
    }
    return nearest;
  }

  /// By its full name, and by its short one if that is sure to mean it.
  void AddStates() {
    const auto parentOf = [](std::string_view name) {
      return Lowered(name.substr(0, name.rfind('.') + 1));
    };
    const std::vector<std::string> names = analysis_.script.definition.StateNames();
    const WrittenName* const current = CurrentSection();
    std::map<std::uint64_t, int> counts;
    for (const std::string& name : names) ++counts[MatchKey(ShortName(name))];
    for (const std::string& name : names) {
      const bool isSibling = current != nullptr && parentOf(name) == parentOf(current->text);
      if (isSibling || counts[MatchKey(ShortName(name))] == 1)
        Add(std::string{ShortName(name)}, kClass, name);
      Add(name, kClass, "state");
    }
  }

  void AddHeaders() {
    AddKeywords({"AnyState"});
    for (const WrittenSection& section : analysis_.Source().sections) {
      if (section.name.span.file != 0 || section.name.span.line != line_)
        Add(section.name.text, kClass, "state");
    }
    if (analysis_.namesPath.empty()) return;
    for (const Word& word : analysis_.script.vocabulary.words) {
      if (word.kind == Kind::State) Add(word.name, kClass, "a state that the game binds");
    }
  }

  void AddNumbers() {
    AddConstants([](const WrittenConstant& constant) { return !constant.value.IsCondition(); });
    AddOfGame({Kind::Value, Kind::Field});
    AddKeywords({"dt", "min", "max", "abs"});
  }

  void AddConditions() {
    AddOfGame({Kind::Trigger, Kind::Event, Kind::Value, Kind::Field});
    AddConstants([](const WrittenConstant& constant) {
      return constant.isVariable || !constant.value.IsFixed();
    });
    AddKeywords({"after", "every", "in"});
  }

  template <class TTest>
  void AddConstants(TTest fits) {
    for (const WrittenConstant& constant : analysis_.Source().constants) {
      if (!std::invoke(fits, constant)) continue;
      Add(constant.name.text, constant.isVariable ? kVariable : kConstant,
          constant.isVariable ? "variable" : "constant");
    }
  }

  void AddOfGame(std::initializer_list<Kind> kinds) {
    for (const Word& word : analysis_.script.vocabulary.words) {
      if (std::ranges::count(kinds, word.kind) == 0) continue;
      Add(word.name,
          word.kind == Kind::Value || word.kind == Kind::Field ? kVariable
          : word.kind == Kind::Event                           ? kEvent
                                                               : kFunction,
          Signature(word));
    }
  }

  void AddKeywords(std::initializer_list<const char*> words) {
    for (const char* const word : words) Add(word, kKeyword, "");
  }

  void Add(std::string_view label, int kind, const std::string& detail) {
    if (label.empty() || !labels_.emplace(label).second) return;
    items.push_back(
        {{"label", label},
         {"kind", kind},
         {"detail", detail},
         {"textEdit", {{"range", analysis_.LinesOf(0).Range(replaced_)}, {"newText", label}}}});
  }

  const Analysis& analysis_;
  int line_;
  Span replaced_;  ///< The word being typed.
  std::vector<std::string> words_;
  std::set<std::string> labels_;
};

}  // namespace tool::lsp
