#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "stance/graph/detail/names/name_index.hpp"
#include "stance/graph/detail/syntax/token_parser.hpp"

// Puts each constant's value in place of its name, and turns frames into time. After that, the
// later stages know nothing of either.

namespace stance::detail {

class Constants {
 public:
  Constants() = default;

  /// Works out the document's constants, of which one may name another.
  explicit Constants(Document& document) : isUsed_(document.constants.size()) {
    for (std::size_t i = 0; i < document.constants.size(); ++i) {
      names_.Add(document.constants[i].name.text, i);
    }
    List<Progress> progress(document.constants.size());
    for (std::size_t i = 0; i < document.constants.size(); ++i) Settle(document, i, progress);
  }

  void FillIn(Document& document, WrittenSection& section) {
    if (section.words.cooldown) FillIn(document, *section.words.cooldown);
    for (WrittenStateAction& line : section.stateActions) FillIn(document, line.actions);
    for (WrittenRule& rule : section.rules) FillIn(document, rule);
  }

  void FillIn(Document& document, WrittenRule& rule) {
    FillIn(document, rule.terms);
    for (WrittenTarget& target : rule.targets) {
      if (target.weight) FillIn(document, *target.weight);
      if (target.mostInARow && FillIn(document, *target.mostInARow)) {
        CheckMostInARow(document, *target.mostInARow);
      }
    }
    FillIn(document, rule.actions);
  }

  template <class TCall>
  void FillIn(Document& document, List<TCall>& calls) {
    for (WrittenCall& call : calls) {
      bool previousIsSound = false;
      for (Operand& operand : call.operands) {
        const bool isSound = FillIn(document, operand);
        if (operand.endsRange && isSound && previousIsSound) {
          CheckRange(document, *(&operand - 1), operand);
        }
        previousIsSound = isSound;
      }
    }
  }

  /// In a variant, such a constant was most likely meant to replace one of the base's.
  void WarnOfUnusedInVariants(Document& document) const {
    for (std::size_t i = 0; i < document.constants.size(); ++i) {
      const Token& name = document.constants[i].name;
      if (isUsed_[i] || name.span.file + 1 == document.files.size()) continue;
      const std::string meant = document.diagnostics.Suggest(name.text, [&](NearestName& nearest) {
        for (std::size_t used = 0; used < isUsed_.size(); ++used) {
          if (isUsed_[used]) nearest.Offer(document.constants[used].name.text);
        }
        nearest.Spend(isUsed_.size());
      });
      document.diagnostics.Warning(
          name.span, "nothing uses the constant " + Quoted(name.text) +
                         (meant.empty() ? "" : ", though it is like " + Quoted(meant)));
    }
  }

 private:
  enum class Progress : std::uint8_t { Untouched, Begun, Settled };

  /// Follows a chain of names to its end, and fills it in from there. It may be very long.
  void Settle(Document& document, std::size_t index, List<Progress>& progress) {
    List<std::size_t> chain;
    while (index != NameIndex::kNone && progress[index] == Progress::Untouched) {
      progress[index] = Progress::Begun;
      chain.push_back(index);
      const std::optional<Operand>& value = document.constants[index].value;
      index = value ? names_.Find(value->name).value : NameIndex::kNone;
    }
    if (index != NameIndex::kNone && progress[index] == Progress::Begun) {
      WrittenConstant& looped = document.constants[index];
      document.diagnostics.Error(looped.name.span,
                                 Quoted(looped.name.text) + " is defined by way of itself");
      for (const std::size_t link : chain) document.constants[link].value.reset();
    }
    for (; !chain.empty(); chain.pop_back()) {
      std::optional<Operand>& value = document.constants[chain.back()].value;
      if (value && !FillIn(document, *value)) value.reset();
      progress[chain.back()] = Progress::Settled;
    }
  }

  /// False after an error, here or in the constant. The operand is then marked as broken.
  bool FillIn(Document& document, Operand& operand) {
    const bool isSound = (operand.kind != Operand::Kind::Name || ReplaceName(document, operand)) &&
                         (!operand.countsFrames || ConvertFrames(document, operand));
    if (!isSound) operand.kind = Operand::Kind::Broken;
    return isSound;
  }

  bool ReplaceName(Document& document, Operand& operand) {
    const NameIndex::Match match = names_.Find(operand.name);
    const auto fail = [&](const std::string& message) {
      document.diagnostics.Error(operand.span, Quoted(operand.name) + message);
      return false;
    };
    if (!match.Exists()) {
      if (operand.countsFrames) return fail(" is not a constant, so it can't count frames");
      return operand.use != Operand::Use::Constant ||
             fail(" is not a constant; a text is in double quotes");
    }
    if (!match.IsUnique()) return fail(" could mean either of two constants; spell one exactly");
    isUsed_[match.value] = true;
    const std::optional<Operand>& value = document.constants[match.value].value;
    if (!value) return false;
    if (const char* const wanted = WantedInstead(operand, value->kind)) {
      const char* const kind = value->kind == Operand::Kind::Time   ? "a time"
                               : value->kind == Operand::Kind::Text ? "a text"
                                                                    : "a number with no unit";
      return fail(std::string{" is "} + kind + ", but this place takes " + wanted);
    }
    operand.kind = value->kind;
    operand.number = value->number;
    operand.exact = value->exact;
    operand.frameLength = value->frameLength;
    operand.text = value->text;
    return true;
  }

  /// Null if a constant of that kind may stand there.
  static const char* WantedInstead(const Operand& place, Operand::Kind kind) {
    switch (place.countsFrames ? Operand::Use::Number : place.use) {
      case Operand::Use::Number:
        return kind == Operand::Kind::Number ? nullptr : "a number with no unit";
      case Operand::Use::Time:
        return kind == Operand::Kind::Time ? nullptr : "a time, such as 2s";
      case Operand::Use::NumberOrText:
        return kind != Operand::Kind::Time ? nullptr : "a number with no unit, or a text";
      case Operand::Use::Constant:
        break;
    }
    return nullptr;
  }

  /// A frame is as long as a tick of `1.0f / rate`, rounding included, so that N are N ticks.
  static bool ConvertFrames(Document& document, Operand& operand) {
    const auto fail = [&](const char* message) {
      document.diagnostics.Error(operand.span, message);
      return false;
    };
    if (!document.rate) return fail("frames need a line such as 'rate 60' above the first section");
    if (document.rate->number == 0) return false;
    if (operand.number < 0) return fail("a time can't be negative");
    if (std::floor(operand.number) < operand.number) {
      return fail("there is no fraction of a frame; write a whole number, or a time in 'ms'");
    }
    operand.frameLength = short_time::ToStep(1.0f / static_cast<float>(document.rate->number));
    const double length = operand.number * operand.frameLength;
    if (length > short_time::kLongestDuration) return fail(kTimeIsTooLong);
    operand.kind = Operand::Kind::Time;
    operand.number = length / short_time::kUnitsPerSecond;
    operand.countsFrames = false;
    return true;
  }

  static void CheckRange(Document& document, const Operand& least, const Operand& most) {
    if (least.kind == Operand::Kind::Time && most.kind == Operand::Kind::Time &&
        short_time::ToDuration(least.number) > short_time::ToDuration(most.number)) {
      document.diagnostics.Error(least.span, "the range is reversed; put the shorter time first");
    }
  }

  static void CheckMostInARow(Document& document, Operand& most) {
    if (most.kind == Operand::Kind::Number && std::floor(most.number) >= most.number &&
        most.number >= 1 && most.number <= kMaxInARow) {
      return;
    }
    document.diagnostics.Error(
        most.span, "'max' takes a whole number from 1 to " + std::to_string(kMaxInARow));
    most.kind = Operand::Kind::Broken;
  }

  NameIndex names_;
  List<bool> isUsed_;
};

}  // namespace stance::detail
