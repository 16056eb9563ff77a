#pragma once

// One rule.
//
//   rule    = ['once'] [condition] ['->' targets] ['do' actions]
//   targets = {'force' | 'reset' | 'push' | 'best'} target {'|' target}
//   target  = path [':' sum] ['max' sum]
//   actions = action {',' action}
//   action  = call | 'send' name | name ('=' | '+=' | '-=' | '*=' | '/=') sum

#include <optional>
#include <string>
#include <vector>

#include "stance/graph/detail/syntax/expression_parser.hpp"

namespace stance::detail {

class RuleParser : public ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

  /// Unless `mayHavePlainArrow`, a `>` compares wherever it can.
  bool ReadRule(WrittenRule& rule, bool mayHavePlainArrow = true) {
    takesPlainArrow = mayHavePlainArrow;
    const std::size_t start = Position();
    if (AtEnd(2) && AtName(1) && (AtSend() || AtWord("raise"))) {
      const std::string action = "send " + std::string{Peek(1).written};
      return Fail(Here(), "an event is sent by an action, as in " + Quoted("on enter " + action) +
                              " or " + Quoted("Hit do " + action));
    }
    // `once -> Roar` is a rule on a trigger of that name.
    rule.once = (AtName(1) || At("!", 1) || AtFormula(1)) && TakeWord("once");
    if (!AtArrow() && !AtActions()) {
      Expression condition;
      if (!ReadCondition(condition, "a trigger, an event or 'after'")) return false;
      if (condition.kind == Kind::All && !condition.negated) {
        rule.terms = std::move(condition.operands);
      } else {
        rule.terms.push_back(std::move(condition));
      }
    }
    rule.condition = Since(start);
    rule.hasPlainArrow = Take(">");
    const bool hasTarget = rule.hasPlainArrow || Take("->");
    if (hasTarget && !ReadTargets(rule)) return false;
    if (TakeWord("do")) {
      if (!ReadActions(rule.actions)) return false;
    } else if (AssignmentAt(0) || At("=")) {
      return Fail(Here(),
                  "an assignment is an action, so it follows 'do' or 'on enter', as in 'Fire do "
                  "Ammo -= 1'");
    } else if (!hasTarget) {
      return Expected("'->' and a target, or '&', after the condition");
    }
    rule.text = Since(start);
    rule.span = SpanSince(start);
    return true;
  }

  bool ReadActions(std::vector<Expression>& actions) {
    do {
      if (!ReadAction(actions.emplace_back())) return false;
    } while (Take(","));
    if (AtArrow()) return Fail(Here(), "actions come last, as in 'Jump -> Air do Impulse'");
    return AtEnd() || Expected("the end of the line, or ',' and another action");
  }

  /// With no name after it, `send` is one of the game's actions.
  [[nodiscard]] bool AtSend() const { return AtWord("send") && AtName(1); }

  bool ReadSend(Expression& action) {
    const std::size_t start = Position();
    Skip();
    action.kind = Kind::Send;
    if (!ReadName(action.name, "an event's name after 'send'")) return false;
    Close(action, start);
    return !At("(") ||
           Fail(Here(), "an event that the file sends has no data; keep a number in a variable");
  }

 private:
  [[nodiscard]] std::optional<Operation> AssignmentAt(std::size_t ahead) const {
    if (At("+=", ahead)) return Operation::Add;
    if (At("-=", ahead)) return Operation::Subtract;
    if (At("*=", ahead)) return Operation::Multiply;
    if (At("/=", ahead)) return Operation::Divide;
    return std::nullopt;
  }

  bool RefuseOtherWordForSend() {
    for (const char* const word : {"raise", "emit", "post", "signal"}) {
      if (!AtWord(word) || !AtName(1)) continue;
      return Fail(Here(), Describe() + " is no action; to give this character an event, write " +
                              Quoted("send " + std::string{Peek(1).written}));
    }
    return true;
  }

  bool ReadAction(Expression& action) {
    const std::size_t start = Position();
    if (AtSend()) return ReadSend(action);
    if (!RefuseOtherWordForSend() || !ReadName(action.name, "an action's name")) return false;
    const std::string name{action.name.text};
    if ((At("+") && At("+", 1)) || (At("-") && At("-", 1)))
      return Fail(Here(), "write " + Quoted(name + (At("+") ? " += 1" : " -= 1")));
    if (At("==")) return Fail(Here(), "write one '=' to assign, as in " + Quoted(name + " = 1"));
    if (At("=") || AssignmentAt(0)) {
      action.kind = Kind::Assign;
      action.operation = AssignmentAt(0);
      Skip();
      if (!ReadSum(action.operands.emplace_back(), "a number or a formula to assign")) return false;
      if (Peek(1).kind == Token::Kind::Number && Peek(1).isJoined && !RefuseDecimalComma())
        return false;
    } else if (!ReadArguments(action)) {
      return false;
    }
    Close(action, start);
    return true;
  }

  [[nodiscard]] bool AtMostInARow(std::size_t ahead) const {
    return AtWord("max", ahead) && !At(":", ahead + 1) && !At(".", ahead + 1);
  }

  bool ReadTargets(WrittenRule& rule) {
    // Such a word with no name after it is the target itself.
    const auto take = [this](const char* word, bool& isSet) {
      if (isSet || !AtName(1) || AtActions(1) || !TakeWord(word)) return false;
      return isSet = true;
    };
    while (take("force", rule.forces) || take("reset", rule.resets) || take("push", rule.pushes) ||
           (!AtMostInARow(1) && take("best", rule.picksBest))) {
    }
    do {
      if (rule.targets.size() == kMaxChoiceTargets) {
        return Fail(Here(), "the choice has more targets than the limit of " +
                                std::to_string(kMaxChoiceTargets));
      }
      if (!ReadTarget(rule.targets.emplace_back())) return false;
      if (rule.picksBest && rule.targets.back().weight.empty()) {
        return Fail(
            rule.targets.back().name.span,
            "with 'best', every target needs a number, as in 'best Snipe: Range | Kick: 5'");
      }
      if (rule.targets.back().weight.size() != rule.targets[0].weight.size()) {
        return Fail(rule.targets.back().name.span,
                    "give every target a weight, as in 'Slam: 30 | Swipe: 70', or give none");
      }
    } while (Take("|"));
    if (AtEnd() || AtWord("do")) return true;
    const WrittenName& last = rule.targets.back().name;
    for (const char* const word : {"force", "reset", "push", "best"}) {
      if (rule.targets.size() == 1 || !SameLetters(last.text, word)) continue;
      return Fail(last.span,
                  Quoted(last.text) + " goes before the first target, and applies to all of them");
    }
    return Expected("the end of the line after the target");
  }

  bool ReadTarget(WrittenTarget& target) {
    if (!ReadPath(target.name, "a target state after '->'")) return false;
    const bool hasWeight = takesWeight = Take(":");
    const std::size_t odds = Position();
    if (hasWeight) {
      if (!ReadSum(target.weight.emplace_back(), "a weight after ':'")) return false;
      takesWeight = false;
      if (At(",")) {
        return Fail(Here(), "targets are separated by '|', and a fraction takes a point");
      }
    }
    if (TakeWord("max") && !ReadSum(target.mostInARow.emplace_back(), "a number after 'max'")) {
      return false;
    }
    target.odds = Since(odds);
    return true;
  }
};

}  // namespace stance::detail
