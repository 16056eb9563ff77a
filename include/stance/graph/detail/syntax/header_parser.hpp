#pragma once

// The line that begins a section.
//
//   header    = '[' path ['(' parameters ')'] ']' {mark | 'cooldown' sum | 'template' | is}
//   is        = 'is' name ['(' arguments ')']
//   parameter = name ['=' value]
//   argument  = [name '='] value
//   value     = condition | 'send' name

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/setting_parser.hpp"

namespace stance::detail {

class HeaderParser : public SettingParser {
 public:
  using SettingParser::SettingParser;

  /// A header that lacks its `[` counts too, so that its rules and targets raise no more errors.
  [[nodiscard]] bool AtHeader() const {
    return At("[") || (AtName() && At("]", SkipPath())) || AtTemplateWord();
  }

  WrittenSection ReadHeader() {
    const std::size_t errors = document.diagnostics.ErrorCount();
    bool concernsTemplate = false;
    for (std::size_t ahead = 0; !AtEnd(ahead); ++ahead) {
      concernsTemplate =
          concernsTemplate || AtWord("template", ahead) || AtWord("is", ahead) || At("(", ahead);
    }
    WrittenSection section;
    HeaderWords& words = section.words;
    section.name.span = Here();
    if (ReadBrackets(section)) {
      while (!AtEnd() && ReadHeaderWord(words)) Take(",");
      if (document.diagnostics.ErrorCount() == errors) CheckTemplateWords(section);
    }
    // Nobody knows which states the file has, so every use of one would be an error too.
    if (concernsTemplate && document.diagnostics.ErrorCount() != errors) document.isPartial = true;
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
    if (AtWord("template")) mark = &words.isTemplate;
    if ((mark != nullptr && *mark) || (AtWord("cooldown") && !words.cooldown.empty()) ||
        (AtWord("is") && words.is)) {
      return Fail(Here(), Describe() + " is here twice");
    }
    if (mark != nullptr) {
      *mark = Here();
      Skip();
      return true;
    }
    if (AtWord("is")) return ReadIs(words);
    if (const std::size_t start = Position(); TakeWord("cooldown")) {
      Expression time;
      if (!ReadTime(time, "a time after 'cooldown', such as 6s")) return false;
      words.cooldown = {time};
      words.cooldownText = {Since(start), SpanSince(start)};
      return true;
    }
    NearestName nearest{Peek().written};
    for (const auto& known : kHeaderMarks) nearest.Offer(known.first);
    nearest.Offer("cooldown");
    nearest.Offer("template");
    if (At("(") && words.isTemplate)
      return Fail(Here(),
                  "parameters go inside the brackets, as in '[Strike(Startup, Damage)] template'");
    if (At(":") || At("=") || AtWord("extends") || AtWord("uses") || AtWord("use") ||
        (AtName() && At("(", SkipName())))
      return Fail(
          Here(),
          "to make a section a copy of a template, write 'is', as in '[Jab] is Strike(30)'");
    if (nearest.Name().empty()) return Expected("the end of the line after ']'");
    return Fail(Here(), Describe() + " can't follow a header", nearest.Name());
  }

 private:
  /// `template Attack(Damage)`, and no rule on a trigger of that name.
  [[nodiscard]] bool AtTemplateWord() const {
    return AtWord("template") && (At("[", 1) || AtWordAndOperand("template"));
  }

  /// False unless the words after them can be read.
  bool ReadBrackets(WrittenSection& section) {
    if (AtTemplateWord() || (At("[") && AtWord("template", 1) && AtName(2))) {
      return Fail(Here(),
                  "a template begins with a header, as in '[Attack(Startup, Damage)] template'");
    }
    const bool opened = Take("[") || Expected("'[' before the section's name");
    if (At(".") && AtName(1)) return RefuseShortHeader(section);
    if (!ReadPath(section.name, "a section's name after '['")) {
      section.name.text = {};
      return false;
    }
    if (!opened || (Take("(") && !ReadArgumentList(section.parameters, true))) return false;
    if (AtWord("is") || AtWord("template")) return Fail(Here(), Describe() + " goes after the ']'");
    return Take("]") || Expected("']' after the section's name");
  }

  /// For `[.Windup]`. It is then read as it was most likely meant. Always false.
  bool RefuseShortHeader(WrittenSection& section) {
    Skip();
    std::string_view parent = "Parent";
    if (!document.sections.empty() && !document.sections.back().name.text.empty()) {
      const WrittenSection& above = document.sections.back();
      parent = above.name.text;
      if (above.hasShortHeader) parent.remove_suffix(ShortName(parent).size() + 1);
    }
    section.name.text = document.Keep(std::string{parent} + '.' + std::string{TakeName()});
    section.hasShortHeader = true;
    return Fail(section.name.span, "a child's header has its parent's name too, as in " +
                                       Quoted('[' + std::string{section.name.text} + ']'));
  }

  bool ReadIs(HeaderWords& words) {
    Skip();
    IsClause clause;
    if (!ReadName(clause.name, "a template's name after 'is'")) return false;
    if (Take("(") && !ReadArgumentList(clause.arguments, false)) return false;
    words.is = std::make_shared<const IsClause>(std::move(clause));
    return true;
  }

  /// For after its `(`.
  bool ReadArgumentList(std::vector<WrittenArgument>& list, bool areParameters) {
    if (Take(")")) return true;
    do {
      WrittenArgument& argument = list.emplace_back();
      if (areParameters && (Peek().kind == Token::Kind::Number || AtText()))
        return Fail(Here(),
                    "a parameter is a name; arguments follow 'is', as in '[Jab] is Strike(30)'");
      const bool isNamed = areParameters || (SkipName() != 0 && At("=", SkipName()));
      if (isNamed && !ReadName(argument.name, "a parameter's name")) return false;
      if ((!isNamed || Take("=")) && !ReadValue(argument)) return false;
    } while (Take(","));
    if (At(":")) return Fail(Here(), "write '=' between a name and its value, as in 'Damage = 30'");
    if (At("..")) return Fail(Here(), "a range is two arguments; put the '..' in the template");
    return Take(")") || Expected("',' or ')'");
  }

  bool ReadValue(WrittenArgument& argument) {
    const std::size_t start = Position();
    Expression& value = argument.value.emplace_back();
    if (!(AtSend() ? ReadSend(value) : ReadCondition(value, "an argument"))) return false;
    argument.written = {Since(start), SpanSince(start)};
    return value.kind != Kind::Number || !AtName() || RefuseUnit();
  }

  void CheckTemplateWords(const WrittenSection& section) {
    const HeaderWords& words = section.words;
    const Span span = section.name.span;
    if (section.IsAnyState() && (words.isTemplate || words.is)) {
      Fail(span,
           "[AnyState] is no state, so it can't be a template or a copy; give the states a parent");
    } else if (words.isTemplate && CountParts(section.name.text) > 1) {
      Fail(span, "a template is a top-level section; write " +
                     Quoted('[' + std::string{ShortName(section.name.text)} + "] template"));
    } else if (!words.isTemplate && !section.parameters.empty()) {
      Fail(span,
           "only a template has parameters; write 'template' after the header, or make a copy "
           "of one, as in '[Jab] is Strike(30)'");
    }
  }
};

}  // namespace stance::detail
