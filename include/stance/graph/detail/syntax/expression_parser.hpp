#pragma once

// Conditions and formulas. No word but `after` is reserved: each is a keyword only where a name
// could not stand.
//
//   condition = chain {'or' chain}
//   chain     = term {'&' term | 'for' sum}
//   term      = ['!'] (wait | 'chance' sum '%' | 'in' path | sum [relation sum])
//   wait      = ('after' | 'before' | 'every') sum ['..' sum]
//   sum       = product {('+' | '-') product}
//   product   = factor {('*' | '/') factor}
//   factor    = ['-'] (number | text | call | name '.' name | '(' condition ')') ['frames']
//   call      = name ['(' [sum {',' sum}] ')']

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/functions.hpp"
#include "stance/graph/detail/syntax/operand_parser.hpp"

namespace stance::detail {

class ExpressionParser : public OperandParser {
 public:
  using OperandParser::OperandParser;

  /// A lone term is itself, and no group.
  bool ReadCondition(Expression& condition, const char* what) {
    return ReadList(condition, Kind::Any, [&](Expression& chain, bool isFirst) {
      return ReadChain(chain, isFirst ? what : "a condition after 'or'");
    });
  }

  bool ReadSum(Expression& sum, const char* what) {
    return ReadList(
        sum, Kind::Formula,
        [&](Expression& product, bool isFirst) {
          return ReadProduct(product, isFirst ? what : kOperand);
        },
        Operation::Add);
  }

  bool ReadTime(Expression& time, const char* what) {
    if (!ReadSum(time, what)) return false;
    if (time.IsFixed() && time.number.nearest < 0)
      return Fail(time.span, "a time can't be negative");
    if (time.kind != Kind::Number || time.countsFrames) return true;
    if (At(",")) return Fail(Here(), "a time takes a decimal point, not a comma, as in 1.5s");
    if (!AtName() || AtWord("do") || AtWord("or"))
      return Fail(time.span, "the time needs a unit: 's' or 'ms', as in 'after 2s'");
    if (AtWord("f")) {
      return Fail(Here(), "'f' is no unit; write 'frames', as in '45 frames', or 's' for seconds");
    }
    return RefuseUnit();
  }

  /// For after its name.
  bool ReadArguments(Expression& call) {
    call.kind = Kind::Call;
    if (!Take("(") || Take(")")) return true;
    if (!GoDeeper()) return false;
    while (ReadSum(call.operands.emplace_back(),
                   "a number, a text or a value's name as an argument")) {
      if (!At(",")) return --depth_, Take(")") || Expected("')' after the argument");
      if (call.operands.size() == kMaxArguments) {
        return Fail(Here(),
                    "there are more arguments than the limit of " + std::to_string(kMaxArguments));
      }
      Skip();
    }
    return false;
  }

  [[nodiscard]] bool AtActions(std::size_t ahead = 0) const {
    return AtWord("do", ahead) && AtName(ahead + 1);
  }

  /// Whether that word is next as a keyword, which a name then follows. Before `do`, `for` or `or`,
  /// it is a trigger of the same name.
  [[nodiscard]] bool AtKeyword(std::string_view word, std::size_t ahead = 0) const {
    return AtWord(word, ahead) && AtName(ahead + 1) && !AtActions(ahead + 1) &&
           !AtWord("for", ahead + 1) && !(AtWord("or", ahead + 1) && AtName(ahead + 2));
  }

  /// Whether that word is next, and then a number or a name that no trigger could have after it.
  [[nodiscard]] bool AtWordAndOperand(std::string_view word) const {
    return AtWord(word) && (Peek(1).kind == Token::Kind::Number ||
                            (AtKeyword(word) && !AtWord("or", 1) && !AtFrames(1)));
  }

  /// Where the parentheses that open there end. `ahead` itself if none do.
  [[nodiscard]] std::size_t SkipParentheses(std::size_t ahead) const {
    std::size_t open = 0;
    for (std::size_t at = ahead; At("(", ahead) && !AtEnd(at); ++at) {
      if (At("(", at)) ++open;
      if (At(")", at) && --open == 0) return at + 1;
    }
    return ahead;
  }

  /// Whether a number, or a `(` that no call's name touches, is there.
  [[nodiscard]] bool AtFormula(std::size_t ahead) const {
    return SkipNumber(ahead) > ahead || (At("(", ahead) && !Peek(ahead).isJoined);
  }

  bool takesPlainArrow = false;  ///< A `>` may be the line's arrow.

 private:
  static constexpr const char* kOperand = "a number or a name";

  /// Reads items for as long as their sign or word joins them. For a formula, `first` is the first
  /// of the two operations that may.
  template <class TRead>
  bool ReadList(Expression& list, Kind kind, TRead read, Operation first = {}) {
    const std::size_t start = Position();
    const auto atJoint = [&] {
      if (kind == Kind::Any) return AtWord("or");
      if (kind == Kind::All) return At("&") || AtWord("for");
      return first == Operation::Add ? At("+") || At("-") : At("*") || At("/");
    };
    if (!read(list, true)) return false;
    if (!atJoint()) return true;
    Expression whole{.kind = kind};
    whole.operands.push_back(std::move(list));
    while (atJoint()) {
      const Operation operation = At("-")   ? Operation::Subtract
                                  : At("/") ? Operation::Divide
                                            : first;
      Expression& item = whole.operands.emplace_back();
      if (!(AtWord("for") ? ReadFor(item) : (Skip(), read(item, false)))) return false;
      if (kind == Kind::Formula) item.operation = operation;
    }
    Close(list = std::move(whole), start);
    return true;
  }

  bool GoDeeper() {
    return ++depth_ <= kMaxParentheses ||
           Fail(Here(), "this is nested deeper than the limit of " +
                            std::to_string(kMaxParentheses) +
                            " parentheses; give a part of it a name, as a constant");
  }

  // ---- Conditions

  bool ReadChain(Expression& chain, const char* what) {
    return ReadList(chain, Kind::All, [&](Expression& term, bool isFirst) {
      return ReadTerm(term, isFirst ? what : "a trigger, an event or 'after'");
    });
  }

  bool ReadTerm(Expression& term, const char* what) {
    const std::size_t start = Position();
    if (AtKeyword("not") || (AtWord("not") && AtFormula(1)))
      return Fail(Here(), "for \"not\", write '!', as in '!SeesHero'");
    const bool isInverted = Take("!");
    const std::size_t afterNot = Position();
    if (!ReadPlainTerm(term, what)) return false;
    if (isInverted && term.negated) term = {.kind = Kind::All, .operands = {term}};
    term.negated = term.negated || isInverted;
    Close(term, start);
    term.span = SpanSince(afterNot);
    return true;
  }

  bool ReadPlainTerm(Expression& term, const char* what) {
    if (At("&")) {
      return Fail(Here(), "'&' needs a condition on each side; write one '&' for \"and\"");
    }
    if (TakeWord("after")) {
      term.kind = Kind::After;
      return ReadWait(term, "a time after 'after', such as 2s, 500ms or a value's name");
    }
    if (AtBefore()) return ReadBefore(term);
    if (AtChance()) return ReadChance(term);
    if (AtWordAndOperand("during"))
      return Fail(Here(), "there is no 'during'; write 'after 1s & before 2s'");
    if (AtKeyword("every") || (AtWord("every") && AtFormula(1))) {
      Skip();
      term.kind = Kind::Every;
      return ReadWait(term, "a time or 'tick' after 'every'");
    }
    if (AtName(1) && TakeWord("in")) {
      term.kind = Kind::In;
      return ReadPath(term.name, "a state after 'in'");
    }
    // A trigger's name may begin with a digit. Whether `10min` is one shows only where it is used.
    const bool hasUnit = AtWord("s", 1) || AtWord("ms", 1) || AtFrames(1) ||
                         (AtWord("min", 1) && (AtOperator(2) || RelationAt(2)));
    if (Peek().kind == Token::Kind::Number &&
        (At("(", SkipName()) || (SkipName() == 2 && !hasUnit)))
      return ReadName(term.name, what) && ReadArguments(term);
    return ReadSum(term, what) && ReadAnyComparison(term);
  }

  /// `before (2)` is a trigger's call, but no call has `frames` or an operator after it.
  [[nodiscard]] bool AtBefore() const {
    if (!AtWord("before")) return false;
    const std::size_t end = SkipParentheses(1);
    return end != 1 ? AtFrames(end) || AtOperator(end) || At("..", end)
                    : AtWordAndOperand("before");
  }

  /// It is `!after`.
  bool ReadBefore(Expression& term) {
    const std::size_t start = Position();
    Skip();
    term.kind = Kind::After;
    term.negated = true;
    if (!ReadWait(term, "a time after 'before'")) return false;
    Close(term, start);
    return true;
  }

  /// `Chance(0.5)` is a trigger's call.
  [[nodiscard]] bool AtChance() const {
    if (!AtWord("chance")) return false;
    const std::size_t end = SkipParentheses(1);
    return end != 1 ? At("%", end) || At("%", end - 2) || AtOperator(end)
                    : AtWordAndOperand("chance");
  }

  bool ReadChance(Expression& term) {
    const char* const usage = "a chance is in percent, as in 'chance 25%' or 'chance (Luck * 2)%'";
    Skip();
    if (At("(") && At("%", SkipParentheses(0) - 2)) return Fail(Here(), usage);
    term.kind = Kind::Chance;
    takesPercent = true;
    if (!ReadSum(term.operands.emplace_back(), "a percentage after 'chance'")) return false;
    takesPercent = false;
    return RefuseDecimalComma() && (Take("%") || Fail(Here(), usage));
  }

  bool ReadWait(Expression& term, const char* what) {
    Expression& least = term.operands.emplace_back();
    if (!ReadTime(least, what)) return false;
    if (At("~") || IsRangeWithDash(least)) {
      Span dash = Here();
      if (!At("~")) dash.endColumn = (dash.column = least.operands[0].span.endColumn) + 1;
      return Fail(dash, "a range takes two dots, as in 'after 3s..7s'");
    }
    return !Take("..") || ReadTime(term.operands.emplace_back(), "the longest time after '..'");
  }

  /// Nobody means `3s-7s` as a difference.
  static bool IsRangeWithDash(const Expression& time) {
    if (time.kind != Kind::Formula || time.operands.size() != 2) return false;
    const Expression& left = time.operands[0];
    const Expression& right = time.operands[1];
    if (!left.IsFixed() || !right.IsFixed() || right.operation != Operation::Subtract) return false;
    return (left.kind == Kind::Number && !left.countsFrames) ||
           (left.kind == right.kind && left.number < right.number);
  }

  bool ReadFor(Expression& term) {
    const std::size_t start = Position();
    Skip();
    term.kind = Kind::For;
    if (!ReadTime(term.operands.emplace_back(), "a time after 'for', such as 5s")) return false;
    Close(term, start);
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

  /// For a `>` that follows `left`. After a bare name, the rest of the line has to show that it is
  /// no arrow.
  [[nodiscard]] bool ComparesByGreater(const Expression& left) const {
    if (!At(">") || (left.IsCondition() && FunctionOf(left) == nullptr)) return false;
    if (!takesPlainArrow || depth_ != 0 || left.kind == Kind::Field) return true;
    std::size_t ahead = 1;
    for (; !AtEnd(ahead) && !AtActions(ahead); ++ahead) {
      if (AtArrow(ahead) || At("&", ahead)) return true;
    }
    const std::size_t end =
        Peek(1).kind == Token::Kind::Word ? SkipPath(1) : (std::max)(SkipNumber(1), SkipName(1));
    if (AtEnd(SkipPath(1))) return false;  // A state may be named 5, or 5.Idle.
    if (left.kind == Kind::Formula || At("(", end)) return true;
    if (end != 1 && end == SkipNumber(1)) {
      if (!AtName(1) || At(",", end)) return true;
      if (AtName(end)) return !AtWord("max", end) && !Peek(end).isJoined;
    }
    const bool goesOn = AtOperator(end) || AtWord("or", end);
    return (goesOn && !AtEnd(ahead)) || (AtWord("for", end) && !AtEnd(end + 1));
  }

  /// For after what may be its left side.
  bool ReadAnyComparison(Expression& term) {
    if (At("=")) {
      return Fail(Here(), At(">", 1)   ? "write '>=' to compare, or '->' as the arrow"
                          : At("<", 1) ? "write '<=' to compare"
                                       : "write '==' to compare");
    }
    if (!RelationAt(0) && !ComparesByGreater(term)) return true;
    Expression comparison{.kind = Kind::Compare,
                          .relation = RelationAt(0).value_or(Relation::Greater)};
    Skip();
    comparison.operands.resize(2);
    comparison.operands[0] = std::move(term);
    term = std::move(comparison);
    if (!ReadSum(term.operands[1], "a number, a constant or a value to compare with")) return false;
    if (RelationAt(0)) return Fail(Here(), "compare two things at a time, as in '2 < X & X < 5'");
    return RefuseDecimalComma();
  }

  // ---- Formulas

  bool ReadProduct(Expression& product, const char* what) {
    return ReadList(
        product, Kind::Formula,
        [&](Expression& factor, bool isFirst) {
          return ReadFactor(factor, isFirst ? what : kOperand);
        },
        Operation::Multiply);
  }

  bool ReadFactor(Expression& factor, const char* what) {
    if (SkipNumber() != 0) return ReadNumber(factor);
    if (AtText() || At("\"")) return ReadText(factor, what);
    const std::size_t start = Position();
    if (!At("-", 1) && Take("-")) {
      factor.kind = Kind::Formula;
      factor.operands.resize(2);
      if (!ReadFactor(factor.operands[1], kOperand)) return false;
      factor.operands[1].operation = Operation::Subtract;
      return Close(factor, start), true;
    }
    if (Take("(")) {
      if (!GoDeeper() || !ReadCondition(factor, "a condition or a number after '('")) return false;
      if (!Take(")")) return Expected("')'");
      --depth_;
    } else if (AtName() && At(".", 1) && AtName(2)) {
      factor.kind = Kind::Field;
      if (!ReadPath(factor.name, what)) return false;
    } else {
      factor.kind = Kind::Name;
      if (!ReadName(factor.name, what) || (At("(") && !ReadArguments(factor))) return false;
    }
    factor.countsFrames = factor.countsFrames || TakeFrames();
    Close(factor, start);
    return RefusePercent();
  }

  std::size_t depth_ = 0;  ///< Of the parentheses that are open.
};

}  // namespace stance::detail
