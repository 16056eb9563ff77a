#pragma once

// What may come next in a line. The line is half typed, so this goes by the words before the
// cursor.

#include "navigation.hpp"

namespace tool::lsp {

class Completion {
 public:
  /// `lines` are those of the file as it is. The analysis may lack the cursor's.
  Completion(const Analysis& analysis, const Lines& lines, Span cursor)
      : analysis_{analysis}, lines_{lines}, line_{cursor.line} {
    FindSection();
    const std::string_view whole = lines.Text(cursor.line);
    const std::string_view before =
        whole.substr(0, whole.size() - lines.From(cursor.line, cursor.column).size());
    replaced_ = {0, cursor.line, CountCharacters(before) + 1, CountCharacters(before) + 1};
    const bool isEllipsis =
        before.ends_with('.') && before.find_first_not_of(" \t.") == std::string_view::npos;
    if (!isEllipsis && ReadWords(before)) Offer();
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
    if (LastIs({"is"}) && Has("]")) return AddTemplates();
    if (inBrackets && Has("]") && Has("is")) return AddArguments();
    if (inBrackets && Has("[") && !Has("]") && !LastIs({"="})) return;  // A new parameter.
    if (IsDeclaration() && words_[0] == "value") return AddOfGame({Kind::Value});
    if (IsDeclaration() || LastIs({"send"})) return AddEvents();
    if (LastIs({"every"})) AddKeywords({"tick"});
    if (inBrackets && !Has("do") && LastIs({"(", "&", "!", "or"})) AddConditions();
    if (words_.size() == 2 && LastIs({"="})) AddConditions();  // A constant may be one.
    if ((inBrackets && !LastIs({"in"})) ||
        LastIs({"after", "before", "chance", "every", "for", "cooldown", "max", ":", "=", "<", "..",
                "+", "-", "*", "/"}))
      return AddNumbers();
    if (Has("]"))
      return AddKeywords({"final", "parallel", "history", "uninterruptible", "instant", "cooldown",
                          "replace", "template", "is"});
    if (Has("[")) return AddHeaders();
    if (IsOnLine() && LastIs({"on"})) return AddKeywords({"enter", "stay", "exit"});
    if (Has("do") || IsOnLine()) return AddActions();
    if (LastIs({"in"})) return AddStates();
    if (LastIs({">", "->", "|", "force", "reset", "push", "best"})) {
      AddStates();
      AddKeywords({"Default", "Back", "Resume", "Stay"});
      if (!LastIs({"|"})) AddKeywords({"force", "reset", "push", "best"});
      if (LastIs({">"}) && words_.size() > 1 && IsValue(words_[words_.size() - 2])) AddNumbers();
    } else if (words_.empty() || LastIs({"&", "!", "once", "or"})) {
      AddConditions();
      if (LastIs({"once"})) AddKeywords({"on enter", "on exit"});
      if (words_.empty()) AddKeywords({"once", "on enter", "on stay", "on exit"});
      if (words_.empty() && section_.empty())
        AddKeywords(
            {"rate", "extends", "include", "var", "event", "state event", "press", "value"});
    } else {
      AddKeywords({"or", "for", "do", "frames", "max"});
    }
  }

  [[nodiscard]] bool IsValue(const std::string& name) const {
    return WordFor({Symbol::Kind::Value, "", name, {}}, analysis_) != nullptr;
  }

  [[nodiscard]] bool IsOnLine() const {
    return !words_.empty() &&
           (words_[0] == "on" || (words_.size() > 1 && words_[0] == "once" && words_[1] == "on"));
  }

  [[nodiscard]] bool IsDeclaration() const {
    if (words_.empty() || !section_.empty() || LastIs({"="})) return false;
    return LastIs({"event", "press", "value", ","}) &&
           (words_[0] == "event" || words_[0] == "state" || words_[0] == "press" ||
            words_[0] == "value");
  }

  /// The one whose header is above the cursor or on its line, and any template that it is in.
  void FindSection() {
    const Document alone = ParseAlone(analysis_.Source().files[0]);
    for (const WrittenSection& section : alone.sections) {
      if (section.name.span.line <= line_) section_ = section.name.text;
    }
    template_ = FindTemplate(FirstParts(section_, 1));
  }

  /// Null if there is none.
  [[nodiscard]] const WrittenSection* FindTemplate(std::string_view name) const {
    for (const WrittenSection& section : analysis_.Source().templates) {
      if (MatchKey(section.name.text) == MatchKey(name)) return &section;
    }
    return nullptr;
  }

  /// By its full name, and by its short one if that is sure to mean it.
  void AddStates() {
    AddParameters();
    const Document& document = analysis_.Source();
    for (const WrittenSection& own : document.templates) {
      if (template_ != nullptr &&
          MatchKey(FirstParts(own.name.text, 1)) == MatchKey(template_->name.text))
        Add(ShortName(own.name.text), kClass, std::string{own.name.text});
    }
    const auto parentOf = [](std::string_view name) {
      return Lowered(name.substr(0, name.rfind('.') + 1));
    };
    const std::vector<std::string> names = StateNames();
    std::map<std::uint64_t, int> counts;
    for (const std::string& name : names) ++counts[MatchKey(ShortName(name))];
    for (const std::string& name : names) {
      if (parentOf(name) == parentOf(section_) || counts[MatchKey(ShortName(name))] == 1)
        Add(std::string{ShortName(name)}, kClass, name);
      Add(name, kClass, "state");
    }
  }

  /// With the parents that have no header.
  [[nodiscard]] std::vector<std::string> StateNames() const {
    std::vector<std::string> names;
    std::set<std::uint64_t> seen;
    for (const std::string& name : analysis_.script.definition.StateNames()) {
      for (std::size_t level = 1; level <= stance::kMaxDepth; ++level) {
        if (seen.insert(CaseKey(FirstParts(name, level))).second)
          names.emplace_back(FirstParts(name, level));
      }
    }
    return names;
  }

  void AddTemplates() {
    for (const WrittenSection& section : analysis_.Source().templates) {
      if (ShortName(section.name.text) != section.name.text || &section == template_) continue;
      std::string parameters;
      for (const WrittenArgument& parameter : section.parameters)
        parameters.append(parameters.empty() ? "" : ", ").append(parameter.name.text);
      Add(section.name.text, kClass, "template (" + parameters + ')');
    }
  }

  /// Those of the template that the cursor is in.
  void AddParameters() {
    if (template_ == nullptr) return;
    for (const WrittenArgument& parameter : template_->parameters)
      Add(parameter.name.text, kVariable, "parameter");
  }

  void AddArguments() {
    const auto is = std::ranges::find(words_, "is");
    const WrittenSection* const used = is + 1 != words_.end() ? FindTemplate(is[1]) : nullptr;
    if (used != nullptr && LastIs({"(", ","})) {
      for (const WrittenArgument& parameter : used->parameters)
        Add(std::string{parameter.name.text} + " =", kVariable, "parameter");
    }
    AddNumbers();
    AddConditions();
    AddStates();
    AddOfGame({Kind::Action});
  }

  void AddEvents() {
    AddParameters();
    AddOfGame({Kind::Event});
    if (analysis_.script.vocabulary.isGuessed) AddOfGame({Kind::Trigger});
  }

  void AddActions() {
    AddOfGame({Kind::Action});
    AddConstants(&WrittenConstant::isVariable);
    AddKeywords({"send"});
  }

  void AddHeaders() {
    AddKeywords({"AnyState"});
    for (const WrittenSection& section : analysis_.Source().sections) {
      if (section.name.span.file != 0 || section.name.span.line != line_)
        Add(section.name.text, kClass, "state");
    }
    for (const WrittenSection& section : analysis_.Source().templates) {
      if (section.name.span.file != 0 || section.name.span.line != line_)
        Add(section.name.text, kClass, "template");
    }
    if (analysis_.namesPath.empty()) return;
    for (const Word& word : analysis_.script.vocabulary.words) {
      if (word.kind == Kind::State) Add(word.name, kClass, "a state that the game binds");
    }
  }

  void AddNumbers() {
    AddConstants([](const WrittenConstant& constant) { return !constant.value.IsCondition(); });
    AddOfGame({Kind::Value, Kind::Field});
    AddKeywords({"dt", "min", "max", "abs", "floor", "mod"});
    if (Has("do") || IsOnLine()) AddKeywords({"random"});
  }

  void AddConditions() {
    AddOfGame({Kind::Trigger, Kind::Event, Kind::Value, Kind::Field});
    AddConstants([](const WrittenConstant& constant) {
      return constant.isVariable || !constant.value.IsFixed();
    });
    AddKeywords({"after", "before", "every", "chance", "in"});
  }

  template <class TTest>
  void AddConstants(TTest fits) {
    AddParameters();
    for (const auto* const list : {&analysis_.Source().constants, &analysis_.Source().passedOver}) {
      for (const WrittenConstant& constant : *list) {
        if (!std::invoke(fits, constant)) continue;
        Add(constant.name.text, constant.isVariable ? kVariable : kConstant,
            constant.isVariable ? "variable" : "constant");
      }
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
    // Those that no rule uses yet.
    for (const Declaration& declared : analysis_.Source().declarations) {
      const Kind kind = declared.kind == Declaration::Kind::Value ? Kind::Value : Kind::Event;
      if (std::ranges::count(kinds, kind) == 0 ||
          (declared.name.span.file == 0 && declared.name.span.line == line_))
        continue;
      Add(declared.name.text, kind == Kind::Value ? kVariable : kEvent, declared.Words());
    }
  }

  void AddKeywords(std::initializer_list<const char*> words) {
    for (const char* const word : words) Add(word, kKeyword, "");
  }

  void Add(std::string_view label, int kind, const std::string& detail) {
    if (label.empty() || !labels_.emplace(label).second) return;
    items.push_back({{"label", label},
                     {"kind", kind},
                     {"detail", detail},
                     {"textEdit", {{"range", lines_.Range(replaced_)}, {"newText", label}}}});
  }

  const Analysis& analysis_;
  const Lines& lines_;
  int line_;
  std::string section_;  ///< The name of the one that the cursor is in. Empty above the first.
  const WrittenSection* template_ = nullptr;  ///< Null unless that is a template's.
  Span replaced_;                             ///< The word being typed.
  std::vector<std::string> words_;
  std::set<std::string> labels_;
};

/// A half-typed `is` leaves a file without its includes and templates. It is then read without the
/// cursor's line, but for any header's name.
inline Json Complete(const Workspace& workspace, const Analysis& analysis, Span cursor) {
  const Lines& lines = analysis.LinesOf(0);
  if (!analysis.Source().isPartial) return Completion{analysis, lines, cursor}.items;
  const std::string& path = analysis.Source().files[0].name;
  std::string text;
  for (int line = 1; line <= lines.Count(); ++line) {
    const std::string_view whole = lines.Text(line);
    text.append(line == cursor.line ? whole.substr(0, whole.find(']') + 1) : whole) += '\n';
  }
  Workspace without = workspace;
  without.open[path].text = std::make_shared<const std::string>(std::move(text));
  return Completion{without.Analyse(path), lines, cursor}.items;
}

}  // namespace tool::lsp
