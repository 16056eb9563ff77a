#pragma once

// One rule. No word but `after` is reserved: each is a keyword only where a name could not stand.
//
//   rule      = ['once'] [condition] ['->' targets] ['do' actions]
//   condition = term {'&' term | 'for' time}
//   term      = ['!'] (('after' | 'every') time ['..' time] | 'in' path | comparison | call)
//   targets   = {'force' | 'reset' | 'push'} target {'|' target}
//   target    = path [':' weight] ['max' count]
//   actions   = call {',' call}

#include <optional>
#include <string>
#include <vector>

#include "stance/graph/detail/syntax/operand_parser.hpp"

namespace stance::detail {

class RuleParser : public OperandParser {
 public:
  using OperandParser::OperandParser;

  bool ReadRule(WrittenRule& rule) {
    const std::size_t start = Position();
    // `once -> Roar` is a rule on a trigger of that name.
    rule.once = (AtName(1) || At("!", 1) || SkipNumber(1) > 1) && TakeWord("once");
    if (!AtArrow() && !AtActions() && !ReadCondition(rule.terms)) return false;
    rule.condition = Since(start);
    rule.hasPlainArrow = Take(">");
    const bool hasTarget = rule.hasPlainArrow || Take("->");
    if (hasTarget && !ReadTargets(rule)) return false;
    if (TakeWord("do")) {
      if (!ReadActions(rule.actions)) return false;
    } else if (!hasTarget) {
      return Expected("'->' and a target, or '&', after the condition");
    }
    rule.text = Since(start);
    rule.span = SpanSince(start);
    return true;
  }

  bool ReadActions(std::vector<Expression>& actions) {
    do {
      if (!ReadCall(actions.emplace_back(), "an action's name")) return false;
    } while (Take(","));
    if (AtArrow()) return Fail(Here(), "actions come last, as in 'Jump -> Air do Impulse'");
    return AtEnd() || Expected("the end of the line, or ',' and another action");
  }

  [[nodiscard]] bool AtActions(std::size_t ahead = 0) const {
    return AtWord("do", ahead) && AtName(ahead + 1);
  }

  /// Whether that word is next as a keyword, which a name then follows. Before `do` or `for`, it is
  /// a trigger of the same name.
  [[nodiscard]] bool AtKeyword(std::string_view word, std::size_t ahead = 0) const {
    return AtWord(word, ahead) && AtName(ahead + 1) && !AtActions(ahead + 1) &&
           !AtWord("for", ahead + 1);
  }

 private:
  bool ReadCondition(std::vector<Expression>& terms) {
    do {
      if (!ReadTerm(terms.emplace_back(), false)) return false;
      while (AtWord("for")) {
        if (!ReadTerm(terms.emplace_back(), true)) return false;
      }
    } while (Take("&"));
    return true;
  }

  bool ReadTerm(Expression& term, bool isFor) {
    const std::size_t start = Position();
    term.negated = Take("!");
    const std::size_t afterNot = Position();
    if (!(isFor ? ReadFor(term) : ReadPlainTerm(term))) return false;
    term.span = SpanSince(afterNot);
    term.text = Since(start);
    return true;
  }

  bool ReadPlainTerm(Expression& term) {
    if (At("&")) {
      return Fail(Here(), "'&' needs a condition on each side; write one '&' for \"and\"");
    }
    if (TakeWord("after")) {
      term.kind = Kind::After;
      return ReadWait(term, "a time after 'after', such as 2s, 500ms or a value's name");
    }
    if (AtKeyword("every") || (AtWord("every") && SkipNumber(1) > 1)) {
      Skip();
      term.kind = Kind::Every;
      if (term.negated) return Fail(Here(), "'every' can't be turned around with '!'");
      return ReadWait(term, "a time or 'tick' after 'every'");
    }
    if (AtName(1) && TakeWord("in")) {
      term.kind = Kind::In;
      return ReadPath(term.name, "a state after 'in'");
    }
    return AtComparison() ? ReadComparison(term) : ReadCall(term, "a trigger, an event or 'after'");
  }

  bool ReadWait(Expression& term, const char* what) {
    if (!ReadTime(term.operands.emplace_back(), what)) return false;
    if (At("-") || At("~")) return Fail(Here(), "a range takes two dots, as in 'after 3s..7s'");
    return !Take("..") || ReadTime(term.operands.emplace_back(), "the longest time after '..'");
  }

  bool ReadFor(Expression& term) {
    Skip();
    term.kind = Kind::For;
    if (!ReadTime(term.operands.emplace_back(), "a time after 'for', such as 5s")) return false;
    return !At("..") || Fail(Here(), "'for' takes one time; only 'after' and 'every' take a range");
  }

  [[nodiscard]] std::optional<Relation> RelationAt(std::size_t ahead) const {
    if (At("<", ahead)) return Relation::Less;
    if (At("<=", ahead)) return Relation::AtMost;
    if (At(">=", ahead)) return Relation::AtLeast;
    if (At("==", ahead)) return Relation::Equal;
    if (At("!=", ahead)) return Relation::Unequal;
    return std::nullopt;  // `>` may be an arrow.
  }

  [[nodiscard]] std::size_t SkipOperand(std::size_t ahead) const {
    return (std::max)(SkipNumber(ahead), SkipName(ahead));
  }

  /// After a `>`, the rest of the line has to show that it is no arrow.
  [[nodiscard]] bool AtComparison() const {
    const std::size_t sign = SkipOperand(0);
    if (sign == 0) return false;
    if (!At(">", sign)) return RelationAt(sign) || At("=", sign);
    const std::size_t right = sign + 1;
    const std::size_t end = SkipOperand(right);
    if (end == right || AtEnd(SkipPath(right))) return false;  // A state may be named 5, or 5.Idle.
    if (end == SkipNumber(right)) {
      if (!AtName(right) || At(",", end)) return true;
      if (AtName(end)) return !AtWord("max", end) && !Peek(end).isJoined;
    }
    return AtArrow(end) || At("&", end) || (AtWord("for", end) && !AtEnd(end + 1));
  }

  bool ReadComparison(Expression& term) {
    constexpr const char* kWhat = "a number, a constant or a value to compare with";
    term.kind = Kind::Compare;
    term.operands.resize(2);
    if (!ReadNumber(term.operands[0], kWhat)) return false;
    if (At("=")) {
      return Fail(Here(), At(">", 1)   ? "write '>=' to compare, or '->' as the arrow"
                          : At("<", 1) ? "write '<=' to compare"
                                       : "write '==' to compare");
    }
    if (!RelationAt(0) && !At(">")) return Expected("'<', '<=', '>', '>=', '==' or '!='");
    term.relation = RelationAt(0).value_or(Relation::Greater);
    Skip();
    if (!ReadNumber(term.operands[1], kWhat)) return false;
    if (At("%")) return Fail(Here(), "a number takes no '%'; write 25 or 0.25");
    if (RelationAt(0)) return Fail(Here(), "compare two things at a time, as in '2 < X & X < 5'");
    return RefuseDecimalComma();
  }

  bool ReadTargets(WrittenRule& rule) {
    // Such a word with no name after it is the target itself.
    const auto take = [this](const char* word, bool& isSet) {
      if (isSet || !AtName(1) || AtActions(1) || !TakeWord(word)) return false;
      return isSet = true;
    };
    while (take("force", rule.forces) || take("reset", rule.resets) || take("push", rule.pushes)) {
    }
    do {
      if (rule.targets.size() == kMaxChoiceTargets) {
        return Fail(Here(), "the choice has more targets than the limit of " +
                                std::to_string(kMaxChoiceTargets));
      }
      if (!ReadTarget(rule.targets.emplace_back())) return false;
      if (rule.targets.back().weight.size() != rule.targets[0].weight.size()) {
        return Fail(rule.targets.back().name.span,
                    "give every target a weight, as in 'Slam: 30 | Swipe: 70', or give none");
      }
    } while (Take("|"));
    if (AtEnd() || AtWord("do")) return true;
    const WrittenName& last = rule.targets.back().name;
    for (const char* const word : {"force", "reset", "push"}) {
      if (rule.targets.size() == 1 || !SameLetters(last.text, word)) continue;
      return Fail(last.span,
                  Quoted(last.text) + " goes before the first target, and applies to all of them");
    }
    return Expected("the end of the line after the target");
  }

  bool ReadTarget(WrittenTarget& target) {
    if (!ReadPath(target.name, "a target state after '->'")) return false;
    const bool hasWeight = Take(":");
    const std::size_t odds = Position();
    if (hasWeight) {
      if (!ReadNumber(target.weight.emplace_back(), "a weight after ':'")) return false;
      if (At("%")) {
        return Fail(Here(), "a weight takes no '%': it counts against the sum of the others");
      }
      if (At(",")) {
        return Fail(Here(), "targets are separated by '|', and a fraction takes a point");
      }
    }
    if (TakeWord("max") && !ReadNumber(target.mostInARow.emplace_back(), "a number after 'max'")) {
      return false;
    }
    target.odds = Since(odds);
    return true;
  }
};

}  // namespace stance::detail
