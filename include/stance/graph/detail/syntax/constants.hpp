#pragma once

// Puts each constant's value in place of its name, and turns frames into time. After that, the
// later stages know nothing of either.

#include <cmath>
#include <string>
#include <vector>

#include "stance/graph/detail/syntax/operand_parser.hpp"

namespace stance::detail {

class Constants {
 public:
  using Kind = Expression::Kind;

  Constants() = default;

  /// Works out the document's constants, of which one may name another.
  explicit Constants(Document& document) : isUsed_(document.constants.size()) {
    for (std::size_t i = 0; i < document.constants.size(); ++i) {
      names_.Add(document.constants[i].name.text, i);
    }
    std::vector<Progress> progress(document.constants.size());
    for (std::size_t i = 0; i < document.constants.size(); ++i) Settle(document, i, progress);
  }

  void FillIn(Document& document, WrittenSection& section) {
    FillIn(document, section.words.cooldown);
    for (WrittenStateAction& line : section.stateActions) FillIn(document, line.actions);
    for (WrittenRule& rule : section.rules) FillIn(document, rule);
  }

  void FillIn(Document& document, WrittenRule& rule) {
    ForEachExpression(rule, [&](Expression& expression) { FillIn(document, expression); });
    for (WrittenTarget& target : rule.targets) {
      for (Expression& most : target.mostInARow) CheckMostInARow(document, most);
    }
  }

  void FillIn(Document& document, std::vector<Expression>& expressions) {
    for (Expression& expression : expressions) FillIn(document, expression);
  }

  /// In a variant, such a constant was most likely meant to replace one of the base's.
  void WarnOfUnusedInVariants(Document& document) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < document.constants.size() && count < kMaxDiagnostics; ++i) {
      const WrittenName& name = document.constants[i].name;
      if (isUsed_[i] || name.span.file + 1 == document.files.size()) continue;
      ++count;
      NearestName nearest{name.text};
      for (std::size_t used = 0; used < isUsed_.size(); ++used) {
        if (isUsed_[used]) nearest.Offer(document.constants[used].name.text);
      }
      const std::string& meant = nearest.Name();
      document.diagnostics.Warning(
          name.span, "nothing uses the constant " + Quoted(name.text) +
                         (meant.empty() ? "" : ", though it is like " + Quoted(meant)));
    }
  }

 private:
  enum class Progress : std::uint8_t { Untouched, Begun, Settled };

  /// Follows a chain of names to its end, and fills it in from there. It may be very long.
  void Settle(Document& document, std::size_t index, std::vector<Progress>& progress) {
    std::vector<std::size_t> chain;
    while (index != NameIndex::kNone && progress[index] == Progress::Untouched) {
      progress[index] = Progress::Begun;
      chain.push_back(index);
      index = names_.Find(document.constants[index].value.name.text).value;
    }
    if (index != NameIndex::kNone && progress[index] == Progress::Begun) {
      const WrittenName& looped = document.constants[index].name;
      document.diagnostics.Error(looped.span, Quoted(looped.text) + " is defined by way of itself");
      for (const std::size_t link : chain) document.constants[link].value = {.kind = Kind::Broken};
    }
    for (; !chain.empty(); chain.pop_back()) {
      FillIn(document, document.constants[chain.back()].value);
      progress[chain.back()] = Progress::Settled;
    }
  }

  /// After an error, here or in a constant, an operand is marked as broken.
  void FillIn(Document& document, Expression& expression) {
    FillIn(document, expression.operands);
    if ((expression.kind == Kind::Name && !ReplaceName(document, expression)) ||
        (expression.countsFrames && !ConvertFrames(document, expression))) {
      expression.kind = Kind::Broken;
    }
    if (expression.kind == Kind::After || expression.kind == Kind::Every) {
      CheckWait(document, expression);
    }
  }

  bool ReplaceName(Document& document, Expression& operand) {
    const NameIndex::Match match = names_.Find(operand.name.text);
    const auto fail = [&](const std::string& message) {
      document.diagnostics.Error(operand.span, Quoted(operand.name.text) + message);
      return false;
    };
    if (!match.Exists()) {
      if (operand.countsFrames) return fail(" is not a constant, so it can't count frames");
      return operand.use != Expression::Use::Constant ||
             fail(" is not a constant; a text is in double quotes");
    }
    if (!match.IsUnique()) return fail(" could mean either of two constants; spell one exactly");

    isUsed_[match.value] = true;
    const Expression& value = document.constants[match.value].value;
    if (value.kind == Kind::Broken) return false;
    if (const char* const wanted = WantedInstead(operand, value.kind)) {
      const char* const kind = value.kind == Kind::Time   ? "a time"
                               : value.kind == Kind::Text ? "a text"
                                                          : "a number with no unit";
      return fail(std::string{" is "} + kind + ", but this place takes " + wanted);
    }
    operand.kind = value.kind;
    operand.number = value.number;
    operand.frameLength = value.frameLength;
    operand.text = value.text;
    return true;
  }

  /// Null if a constant of that kind may stand there.
  static const char* WantedInstead(const Expression& place, Kind kind) {
    switch (place.countsFrames ? Expression::Use::Number : place.use) {
      case Expression::Use::Number:
        return kind == Kind::Number ? nullptr : "a number with no unit";
      case Expression::Use::Time:
        return kind == Kind::Time ? nullptr : "a time, such as 2s";
      case Expression::Use::NumberOrText:
        return kind != Kind::Time ? nullptr : "a number with no unit, or a text";
      case Expression::Use::Constant:
        break;
    }
    return nullptr;
  }

  /// A frame is as long as a tick of `1.0f / rate`, rounding included, so that N are N ticks.
  static bool ConvertFrames(Document& document, Expression& operand) {
    const auto fail = [&](const std::string& message) {
      document.diagnostics.Error(operand.span, message);
      return false;
    };
    if (!document.rate) return fail("frames need a line such as 'rate 60' above the first section");
    if (document.rate->kind == Kind::Broken) return false;
    const double frames = operand.number.nearest;
    const double rate = document.rate->number.nearest;
    if (frames < 0) return fail("a time can't be negative");
    if (std::floor(frames) < frames) {
      return fail("there is no fraction of a frame; write a whole number, or a time in 'ms'");
    }
    if (frames / rate > kMaxWaitSeconds) return fail(TimeIsTooLong());
    operand.kind = Kind::Time;
    operand.frameLength = ToStep(1.0f / static_cast<float>(rate));
    operand.countsFrames = false;
    return true;
  }

  static void CheckWait(Document& document, Expression& wait) {
    const Expression& least = wait.operands.front();
    const Expression& most = wait.operands.back();
    const bool isEvery = wait.kind == Kind::Every;
    if (isEvery && &least == &most && least.kind == Kind::Name &&
        SameLetters(least.name.text, "tick")) {
      wait.kind = Kind::EveryTick;
    }
    if (least.kind != Kind::Time || most.kind != Kind::Time) return;
    if (least.Length() > most.Length()) {
      document.diagnostics.Error(least.span, "the range is reversed; put the shorter time first");
    } else if (isEvery && most.Length() == 0) {
      document.diagnostics.Error(least.span, "a beat needs some time; write 'every tick'");
    }
  }

  static void CheckMostInARow(Document& document, Expression& most) {
    const double count = most.number.nearest;
    const bool fits = std::floor(count) >= count && count >= 1 && count <= kMaxInARow;
    if (most.kind == Kind::Broken || (most.kind == Kind::Number && fits)) return;
    document.diagnostics.Error(
        most.span, "'max' takes a whole number from 1 to " + std::to_string(kMaxInARow));
    most.kind = Kind::Broken;
  }

  NameIndex names_;
  std::vector<bool> isUsed_;
};

}  // namespace stance::detail
