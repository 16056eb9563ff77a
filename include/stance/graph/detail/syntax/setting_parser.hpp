#pragma once

// The lines above the first section.
//
//   setting = ['var'] name '=' condition | 'rate' number | 'extends' text

#include <string>

#include "stance/graph/detail/syntax/rule_parser.hpp"

namespace stance::detail {

class SettingParser : public RuleParser {
 public:
  using RuleParser::RuleParser;

  [[nodiscard]] bool AtSetting() const {
    const bool atPath = Peek(1).kind == Token::Kind::Text || At("\"", 1) || At("'", 1);
    return AtConstant() || (AtWord("rate") && SkipNumber(1) > 1) || AtKeyword("extends") ||
           (AtWord("extends") && atPath);
  }

  void ReadSetting() {
    const Span span = Here();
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
