#pragma once

// The lines above the first section.
//
//   setting = ['var'] name '=' condition | 'rate' number | ('extends' | 'include') text |
//             ('event' | 'state' 'event' | 'press' | 'value') declared {',' declared}
//   declared = name ['=' sum]

#include <string>

#include "stance/graph/detail/syntax/rule_parser.hpp"

namespace stance::detail {

class SettingParser : public RuleParser {
 public:
  using RuleParser::RuleParser;

  [[nodiscard]] bool AtSetting() const {
    return AtConstant() || AtDeclaration() || (AtWord("rate") && SkipNumber(1) > 1) ||
           AtKeyword("extends") || (AtWord("extends") && AtPath(1)) || AtInclude();
  }

  void ReadSetting() {
    const Span span = Here();
    if (AtDeclaration()) {
      ReadDeclarations();
      return;
    }
    if (AtInclude()) {
      // Without that file, every use of its names would be an error too.
      if (!ReadInclude()) document.isPartial = true;
      return;
    }
    if (!document.sections.empty()) {
      Fail(span,
           std::string{AtVariable() ? "variables" : "constants, 'rate' and 'extends'"} +
               " go above the first section" +
               (AtConstant() && !AtVariable() ? "; to set a variable here, begin with 'on enter'"
                                              : ""));
      if (!AtConstant()) return;
    }
    Expression operand;
    if (AtConstant()) {
      WrittenConstant& constant = document.constants.emplace_back();
      if (!ReadConstant(constant)) constant.value = {.kind = Kind::Broken};
    } else if (TakeWord("rate")) {
      if (document.rate) {
        Fail(span, "the rate is set already, on " + document.LineOf(document.rate->span, span));
        return;
      }
      if (!ReadRate(operand)) operand.kind = Kind::Broken;
      document.rate = operand;
    } else if (document.base) {
      Fail(span, "a file extends only one other, though that one may extend another");
    } else if (TakeWord("extends") &&
               ReadText(operand, "a path in double quotes, as in extends \"boss.fsm\"") &&
               ReadEnd()) {
      document.base = operand;
    } else {
      document.isPartial = true;
    }
  }

 private:
  [[nodiscard]] bool AtVariable() const { return AtKeyword("var"); }

  /// `Health = 5 -> Flee` is not one, but a comparison with a mistake.
  [[nodiscard]] bool AtConstant() const {
    if (AtVariable()) return true;
    if (SkipName() == 0 || !At("=", SkipName())) return false;
    const bool mayBeRule = !document.sections.empty();
    for (std::size_t ahead = 0; !AtEnd(ahead); ++ahead) {
      if (At("->", ahead) || AtActions(ahead) || (mayBeRule && At(">", ahead))) return false;
    }
    return true;
  }

  [[nodiscard]] bool AtPath(std::size_t ahead) const {
    return Peek(ahead).kind == Token::Kind::Text || At("\"", ahead) || At("'", ahead);
  }

  /// Or another language's word for it.
  [[nodiscard]] bool AtInclude() const {
    const bool hasWord = AtWord("include") || AtWord("use") || AtWord("using") ||
                         AtWord("import") || AtWord("require");
    return hasWord && (AtPath(1) || (AtName(1) && AtEnd(SkipPath(1))));
  }

  bool ReadInclude() {
    const std::string usage = "include \"moves.fsm\"";
    if (!AtWord("include"))
      return Fail(Here(), "to bring in another file's templates, write " + usage);
    if (!document.sections.empty()) return Fail(Here(), "'include' goes above the first section");
    Skip();
    Expression path;
    if (!ReadText(path, ("a path in double quotes, as in " + usage).c_str())) return false;
    if (At(",")) return Fail(Here(), "each file has an 'include' line of its own");
    document.includes.push_back(path);
    return ReadEnd();
  }

  /// `value frames > 3 -> Flee` is a rule.
  [[nodiscard]] bool AtDeclaration() const {
    const std::size_t name = AtWord("state") && AtWord("event", 1) ? 2 : 1;
    const bool hasWord = name == 2 || AtWord("event") || AtWord("press") || AtWord("value") ||
                         AtWord("trigger") || AtWord("action");
    if (!hasWord || !AtName(name)) return false;
    for (std::size_t ahead = 0; !AtEnd(ahead); ++ahead) {
      if (AtArrow(ahead) || AtActions(ahead)) return false;
    }
    return true;
  }

  bool ReadDeclarations() {
    using Declared = Declaration::Kind;
    if (AtWord("trigger") || AtWord("action"))
      return Fail(Here(), "only events, presses and values are declared; take this line out");
    if (!document.sections.empty()) return Fail(Here(), "declarations go above the first section");
    const Declared kind = AtWord("event")   ? Declared::Event
                          : AtWord("press") ? Declared::Press
                          : AtWord("value") ? Declared::Value
                                            : Declared::StateEvent;
    Skip(kind == Declared::StateEvent ? 2 : 1);
    do {
      Declaration declaration{kind, {}, {}};
      if (!ReadName(declaration.name, "a name after ','")) return false;
      if (At("(") || At(".")) {
        return Fail(Here(),
                    "a declaration has only the name; rules read an event's data as 'Hit.Damage'");
      }
      if (kind != Declared::Value && At("="))
        return Fail(Here(), "only a value has a number, as in 'value Health = 100'");
      if (Take("=") && !ReadSum(declaration.first.emplace_back(), "a number after '='"))
        return false;
      const bool isFraction = Peek(1).kind == Token::Kind::Number && Peek(1).isJoined;
      if (!declaration.first.empty() && isFraction && !RefuseDecimalComma()) return false;
      document.declarations.push_back(std::move(declaration));
    } while (Take(","));
    return AtEnd() ||
           Fail(Here(),
                "expected ',' and another name, or the end of the line, but found " + Describe());
  }

  bool ReadEnd() { return AtEnd() || Expected("the end of the line"); }

  bool ReadConstant(WrittenConstant& constant) {
    constant.isVariable = AtVariable() && TakeWord("var");
    if (!ReadName(constant.name, "a name") || !document.sections.empty()) return false;
    if (!Take("="))
      return Expected("'=' and a first value, as in " + Quoted(std::string{Since(0)} + " = 0"));
    if (!ReadCondition(constant.value, "a number, a time, a text or a condition after '='"))
      return false;
    constant.text = Since(0);
    // A number that a word follows was most likely meant for a time.
    if (constant.value.kind == Kind::Number && AtName()) return RefuseUnit();
    return RefuseDecimalComma() && ReadEnd();
  }

  bool ReadRate(Expression& rate) {
    if (!ReadNumber(rate) || !RefuseDecimalComma()) return false;
    if (rate.kind == Kind::Number && !rate.countsFrames && rate.number.nearest >= 1 &&
        rate.number.nearest <= 1000)
      return ReadEnd();
    return Fail(rate.span, "the rate is frames a second, from 1 to 1000");
  }
};

}  // namespace stance::detail
