#pragma once

// Works out what the file alone decides: times in frames, and formulas of numbers.

#include <algorithm>
#include <cmath>
#include <optional>

#include "stance/graph/detail/syntax/functions.hpp"
#include "stance/graph/detail/syntax/operand_parser.hpp"

namespace stance::detail {

/// The seconds of a term such as `10min`, which was read as a trigger's name. Else empty.
inline std::optional<double> AsMinutes(const Expression& term) {
  if (term.kind != Expression::Kind::Call || !term.operands.empty()) return std::nullopt;
  LineReader name{term.name.text};
  if (!name.AtWord("min", 1)) return std::nullopt;
  return name.TakeNumber()->nearest * 60;
}

/// Each call marks the expression as broken if it reports an error.
class Folding {
 public:
  using Kind = Expression::Kind;

  explicit Folding(Document& document) : document_{document} {}

  STANCE_DETAIL_COLD void Fail(Expression& expression, const std::string& message,
                               const std::string& suggestion = {}) const {
    document_.diagnostics.Error(expression.span, message, suggestion);
    expression.kind = Kind::Broken;
  }

  /// For what `frames` follows.
  void CountFrames(Expression& count) const {
    count.countsFrames = false;
    if (!document_.rate)
      return Fail(count, "frames need a line such as 'rate 60' above the first section");
    if (document_.rate->kind == Kind::Broken) {
      count.kind = Kind::Broken;
    } else if (count.kind == Kind::Time) {
      Fail(count, Quoted(count.text) + " is a time, but this place takes a number with no unit");
    } else if (count.kind != Kind::Number) {
      const Expression rate{.operation = Operation::Divide, .number = {Rate()}};
      count = {.kind = Kind::Formula,
               .operation = count.operation,
               .span = count.span,
               .text = count.text,
               .operands = {count, rate}};
    } else if (std::floor(count.number.nearest) < count.number.nearest) {
      Fail(count, "there is no fraction of a frame; write a whole number, or a time in 'ms'");
    } else {
      SetFrames(count, count.number.nearest);
    }
  }

  /// For a call of a function. False after an error.
  bool TurnIntoFormula(Expression& call) const {
    const Function& function = *FunctionOf(call);
    if (!function.Fits(call)) {
      Fail(call, Quoted(call.name.text) + " takes " + function.usage);
      return false;
    }
    if (function.mostArguments == 1) call.operands.emplace(call.operands.begin());
    for (Expression& operand : call.operands) operand.operation = function.operation;
    call.kind = function.operation ? Kind::Formula : Kind::Random;
    call.name = {};
    return true;
  }

  /// A formula of numbers becomes a number, which is a time if any of them is.
  void Fold(Expression& formula) const {
    std::vector<Expression>& operands = formula.operands;
    if (std::ranges::count(operands, Kind::Broken, &Expression::kind) != 0)
      formula.kind = Kind::Broken;
    const bool isTime = std::ranges::count(operands, Kind::Time, &Expression::kind) != 0;
    const bool hasFrames = std::ranges::any_of(operands, &Expression::frameLength);
    for (Expression& operand : operands) TurnIntoSeconds(operand);
    if (formula.kind == Kind::Random || !std::ranges::all_of(operands, &Expression::IsFixed))
      return;

    double result = operands[0].number.nearest;
    for (const Expression& operand : std::span{operands}.subspan(1))
      result = Apply(result, *operand.operation, operand.number.nearest);
    operands = {};
    formula.kind = isTime ? Kind::Time : Kind::Number;
    formula.number = {result};
    const double frames = hasFrames ? Apply(result, Operation::Multiply, Rate()) : 0.5;
    if (std::abs(frames - std::round(frames)) < 1e-6) SetFrames(formula, std::round(frames));
  }

  /// Where a number stands, a time is its seconds.
  void TurnIntoSeconds(Expression& operand) const {
    if (operand.kind != Kind::Time) return;
    operand.number = {Seconds(operand)};
    operand.kind = Kind::Number;
    operand.frameLength = 0;
  }

  /// For a time that is a wait or a cooldown.
  void CheckLength(Expression& time) const {
    if (Seconds(time) > kMaxWaitSeconds) return Fail(time, TimeIsTooLong());
    if (time.number.nearest < 0) time.number = {};
  }

 private:
  [[nodiscard]] double Rate() const { return document_.rate->number.nearest; }

  [[nodiscard]] double Seconds(const Expression& time) const {
    return time.frameLength != 0 ? time.number.nearest / Rate() : time.number.nearest;
  }

  /// A frame is as long as a tick of `1.0f / rate`, rounding included, so that N are N ticks.
  void SetFrames(Expression& time, double frames) const {
    time.kind = Kind::Time;
    time.number = {frames};
    time.frameLength = ToStep(1.0f / static_cast<float>(Rate()));
  }

  Document& document_;
};

}  // namespace stance::detail
