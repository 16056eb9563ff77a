#pragma once

// Settles what each of the file's own names means, and whether it fits its place. A constant's
// value is put in place of its name, so the later stages know nothing of constants.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "stance/graph/detail/syntax/expression_parser.hpp"
#include "stance/graph/detail/syntax/folding.hpp"

namespace stance::detail {

/// What is known of a document's constants and variables. Each has its place among them.
struct ConstantTable {
  enum class Progress : std::uint8_t { Untouched, Begun, Settled };

  struct Entry {
    Progress progress = Progress::Untouched;
    bool isUsed = false;
    std::uint16_t variable = 0;
    std::size_t parts = 1;  ///< Of its value.
    /// One or none. `10min` and `floor(2)` are numbers, but where a condition stands, triggers.
    std::vector<Expression> asTrigger{};
  };

  NameIndex names;
  std::vector<Entry> entries;
  std::size_t filledInParts = 0;
};

/// After an error, here or in a constant, an expression is marked as broken.
class Constants : Folding {
 public:
  Constants(Document& document, ConstantTable& table)
      : Folding{document}, document_{document}, table_{table} {}

  /// Works out the constants, of which one may name another. It comes before any other call.
  void Settle() {
    std::size_t variables = 0;
    for (WrittenConstant& constant : document_.constants) {
      table_.names.Add(constant.name.text, table_.entries.size());
      table_.entries.push_back({.variable = static_cast<std::uint16_t>(variables % kMaxVariables)});
      if (constant.isVariable && variables++ == kMaxVariables) {
        document_.diagnostics.Error(
            constant.name.span,
            "there are more variables than the limit of " + std::to_string(kMaxVariables));
      }
    }
    for (std::size_t i = 0; i < document_.constants.size(); ++i) SettleFrom(i);
    for (Declaration& declaration : document_.declarations) {
      for (Expression& first : declaration.first) SettleFirstValue(first);
    }
  }

  void FillIn(WrittenSection& section) {
    for (Expression& cooldown : section.words.cooldown) FillIn(cooldown, Use::Time);
    for (WrittenStateAction& line : section.stateActions) FillInActions(line.actions);
    for (WrittenRule& rule : section.rules) FillIn(rule);
  }

  void FillIn(WrittenRule& rule) {
    FillInChain(rule.terms);
    for (WrittenTarget& target : rule.targets) {
      for (Expression& weight : target.weight) FillIn(weight, Use::Number);
      for (Expression& most : target.mostInARow) FillInMostInARow(most);
    }
    FillInActions(rule.actions);
  }

  void FillInActions(std::vector<Expression>& actions) {
    for (Expression& action : actions) {
      if (action.kind == Kind::Assign) {
        FillInAssignment(action);
      } else if (action.kind == Kind::Send) {
        CheckSend(action);
      } else {
        FillInOperands(action, Use::Argument);
      }
    }
  }

  /// In a variant, such a constant was most likely meant to replace one of the base's.
  void WarnOfUnusedInVariants() const {
    const std::vector<WrittenConstant>& constants = document_.constants;
    std::size_t count = 0;
    for (std::size_t i = 0; i < constants.size() && count < kMaxDiagnostics; ++i) {
      const WrittenName& name = constants[i].name;
      const std::size_t next = name.span.file + 1;
      const bool hasBase = next != document_.files.size() && !document_.files[next].isIncluded;
      if (table_.entries[i].isUsed || constants[i].isVariable || !hasBase) continue;
      if (!constants[i].replaced.empty()) continue;  // The game may read it.
      ++count;
      NearestName nearest{name.text};
      for (std::size_t used = 0; used < constants.size(); ++used) {
        if (table_.entries[used].isUsed) nearest.Offer(constants[used].name.text);
      }
      const std::string& meant = nearest.Name();
      document_.diagnostics.Warning(
          name.span, "nothing uses the constant " + Quoted(name.text) +
                         (meant.empty() ? "" : ", though it is like " + Quoted(meant)));
    }
  }

 private:
  using Progress = ConstantTable::Progress;

  /// What a place in a line takes. An operand of a formula may still be a time.
  enum class Use : std::uint8_t { Constant, Condition, Number, Operand, Time, Argument };

  // ---- The constants themselves

  /// Each is settled after those that it names. A chain may be very long, so this doesn't recurse.
  void SettleFrom(std::size_t first) {
    struct Visit {
      std::size_t index;
      bool isOver;
    };
    for (std::vector<Visit> visits{{first, false}}; !visits.empty();) {
      const Visit visit = visits.back();
      visits.pop_back();
      Progress& progress = table_.entries[visit.index].progress;
      WrittenConstant& constant = document_.constants[visit.index];
      if (visit.isOver) SettleOne(visit.index), progress = Progress::Settled;
      if (progress != Progress::Untouched) continue;
      progress = Progress::Begun;
      visits.push_back({visit.index, true});
      std::vector<std::size_t> named;
      ListNamed(constant.value, named);
      for (const std::size_t other : named) {
        visits.push_back({other, false});
        if (table_.entries[other].progress != Progress::Begun) continue;
        const WrittenName& looped = document_.constants[other].name;
        document_.diagnostics.Error(looped.span,
                                    Quoted(looped.text) + " is defined by way of itself");
        constant.value = {.kind = Kind::Broken};
      }
    }
  }

  void ListNamed(const Expression& value, std::vector<std::size_t>& named) const {
    const NameIndex::Match match =
        value.kind == Kind::Name ? table_.names.Find(value.name.text) : NameIndex::Match{};
    if (match.IsUnique() && !document_.constants[match.value].isVariable)
      named.push_back(match.value);
    for (const Expression& operand : value.operands) ListNamed(operand, named);
  }

  void SettleOne(std::size_t index) {
    WrittenConstant& constant = document_.constants[index];
    Expression& value = constant.value;
    std::vector<Expression>& asTrigger = table_.entries[index].asTrigger;
    if (!constant.isVariable && MayBeTrigger(value))
      FillIn(asTrigger.emplace_back(value), Use::Condition);
    const Function* const function = asTrigger.empty() ? nullptr : FunctionOf(asTrigger[0]);
    if (function != nullptr && !function->Fits(asTrigger[0])) {
      value = asTrigger[0];
    } else {
      FillIn(value, Use::Constant);
    }
    if (constant.isVariable) TurnIntoSeconds(value);
    std::size_t parts = 0;
    const std::size_t depth = Measure(value, parts);
    if (constant.isVariable && value.kind == Kind::Text) {
      Fail(value,
           "a variable holds a number; for a text, leave out 'var', which makes it a constant");
    } else if (constant.isVariable && value.kind != Kind::Number && value.kind != Kind::Broken) {
      Fail(
          value,
          "a variable begins as a number, such as 0 or 1; to work it out, assign it in 'on enter'");
    } else if (parts > kMaxConstantParts || depth > kMaxConstantDepth) {
      Fail(value, "with its constants filled in, this has more than the limit of " +
                      (depth > kMaxConstantDepth ? std::to_string(kMaxConstantDepth) + " levels"
                                                 : std::to_string(kMaxConstantParts) + " parts") +
                      "; keep a step of it in a variable");
    }
    if (value.kind == Kind::Broken) {
      value.operands = {};
      asTrigger = {};
    }
    table_.entries[index].parts = parts;
  }

  void SettleFirstValue(Expression& first) {
    FillIn(first, Use::Number);
    if (first.kind != Kind::Number && first.kind != Kind::Broken)
      Fail(first, "the tools start a value at a number, such as 100; the game gives the real one");
  }

  /// Whether a constant's value reads both as a number and as a trigger.
  [[nodiscard]] bool MayBeTrigger(const Expression& value) const {
    if (value.negated || value.countsFrames) return false;
    if (value.kind == Kind::Call) return AsMinutes(value) || FunctionOf(value) != nullptr;
    if (value.kind != Kind::Name) return false;
    const NameIndex::Match match = table_.names.Find(value.name.text);
    return match.IsUnique() && !table_.entries[match.value].asTrigger.empty();
  }

  /// Counts its parts, and returns its depth.
  static std::size_t Measure(const Expression& value, std::size_t& parts) {
    std::size_t depth = 0;
    ++parts;
    for (const Expression& operand : value.operands)
      depth = (std::max)(depth, Measure(operand, parts));
    return depth + 1;
  }

  // ---- Their uses

  void FillInOperands(Expression& expression, Use use) {
    for (Expression& operand : expression.operands) FillIn(operand, use);
  }

  /// A chain that stands in a chain joins it, unless its `for` would then take more terms.
  void FillInChain(std::vector<Expression>& terms) {
    for (Expression& term : terms) FillIn(term, Use::Condition);
    if (std::ranges::count(terms, Kind::All, &Expression::kind) == 0) return;
    for (Expression& term : std::exchange(terms, {})) {
      const bool joins =
          term.kind == Kind::All && !term.negated &&
          (terms.empty() || std::ranges::count(term.operands, Kind::For, &Expression::kind) == 0);
      for (Expression& part : joins ? std::span{term.operands} : std::span{&term, 1})
        terms.push_back(std::move(part));
    }
  }

  void FillIn(Expression& expression, Use use) {
    const std::string_view written = expression.text;
    const Use own = expression.negated ? Use::Condition : use;
    // A trigger's name may be a number.
    if (own == Use::Condition && expression.IsFixed() && IsName(written, false))
      expression = {.kind = Kind::Call,
                    .span = expression.span,
                    .name = {written, expression.span},
                    .text = written};
    if (const std::optional<double> seconds =
            own != Use::Condition ? AsMinutes(expression) : std::nullopt) {
      expression.kind = Kind::Time;
      expression.number = {*seconds};
      expression.name = {};
    }
    switch (expression.kind) {
      case Kind::Name:
        ReplaceName(expression, own);
        break;
      case Kind::Call:
        if (own == Use::Condition || FunctionOf(expression) == nullptr) {
          FillInOperands(expression, Use::Argument);
          break;
        }
        if (!TurnIntoFormula(expression)) break;
        [[fallthrough]];
      case Kind::Formula:
        FillInOperands(expression, Use::Operand);
        Fold(expression);
        break;
      case Kind::Compare:
        FillInOperands(expression, Use::Number);
        expression.mayBeArrow = expression.mayBeArrow && expression.operands[1].kind == Kind::Name;
        break;
      case Kind::Chance:
        FillInChance(expression);
        break;
      case Kind::After:
      case Kind::Every:
      case Kind::For:
        FillInWait(expression);
        break;
      case Kind::All:
        FillInChain(expression.operands);
        break;
      case Kind::Any:
        FillInOperands(expression, Use::Condition);
        break;
      default:
        break;
    }
    if (expression.countsFrames) Fit(expression, Use::Operand, written), CountFrames(expression);
    if (own != use) Fit(expression, own, written);
    Fit(expression, use, written);
  }

  /// The constant or the variable of that name. None if it is neither, or after an error.
  std::optional<std::size_t> Find(Expression& use) {
    const NameIndex::Match match = table_.names.Find(use.name.text);
    if (match.Exists() && !match.IsUnique())
      Fail(use, Quoted(use.name.text) + " could mean either of two constants; spell one exactly");
    return match.IsUnique() ? std::optional{match.value} : std::nullopt;
  }

  void NoteUse(const WrittenName& name, std::size_t index) {
    table_.entries[index].isUsed = true;
    document_.constantUses.push_back(name);
  }

  void ReplaceName(Expression& name, Use use) {
    const std::optional<std::size_t> index = Find(name);
    if (!index) return;
    const std::vector<Expression>& asTrigger = table_.entries[*index].asTrigger;
    const Expression& value = use == Use::Condition && !asTrigger.empty()
                                  ? asTrigger[0]
                                  : document_.constants[*index].value;
    const bool isVariable = document_.constants[*index].isVariable;
    // A plain constant may share its name with one of the game's triggers.
    if (use == Use::Condition && !isVariable && (value.IsFixed() || value.kind == Kind::Text))
      return;
    NoteUse(name.name, *index);
    if (isVariable) {
      name.kind = Kind::Variable;
      name.variable = table_.entries[*index].variable;
      return;
    }
    const bool wasOver = table_.filledInParts > kMaxFilledInParts;
    if (!value.operands.empty()) table_.filledInParts += table_.entries[*index].parts;
    if (!value.operands.empty() && table_.filledInParts > kMaxFilledInParts) {
      name.kind = Kind::Broken;
      if (wasOver) return;
      return Fail(name, "the uses of constants add more than the limit of " +
                            std::to_string(kMaxFilledInParts) +
                            " parts to the file; keep a long formula in a variable");
    }
    Expression filled =
        name.negated && value.negated ? Expression{.kind = Kind::All, .operands = {value}} : value;
    filled.negated = filled.negated || name.negated;
    filled.operation = name.operation;
    filled.countsFrames = name.countsFrames;
    filled.span = name.span;
    if (name.negated || filled.IsGroup()) filled.text = name.text;
    name = std::move(filled);
  }

  /// `written` is what stood there before it was filled in.
  void Fit(Expression& expression, Use use, std::string_view written) const {
    if (use == Use::Constant || expression.kind == Kind::Broken) return;
    if (use == Use::Condition) return FitAsCondition(expression, written);
    const char* const is = expression.kind == Kind::Call ? "a call of a trigger"
                           : expression.IsCondition()    ? "a condition"
                           : expression.kind == Kind::Text && use != Use::Argument ? "a text"
                           : expression.kind == Kind::Number && use == Use::Time
                               ? "a number with no unit"
                               : nullptr;
    if (is != nullptr) {
      Fail(expression, Quoted(written) + " is " + is + ", but this place takes " +
                           (use == Use::Time ? "a time, such as 2s" : "a number") +
                           (expression.kind == Kind::Call
                                ? "; a formula has only min, max, abs, floor, mod and random"
                                : ""));
    } else if (use == Use::Time && expression.kind == Kind::Time) {
      CheckLength(expression);
    } else if (use != Use::Operand) {
      TurnIntoSeconds(expression);
    }
  }

  void FitAsCondition(Expression& term, std::string_view written) const {
    if (term.kind == Kind::Name) {
      term.kind = Kind::Call;
    } else if (term.kind == Kind::Variable || term.kind == Kind::Field) {
      const bool negated = std::exchange(term.negated, false);
      term = {.kind = Kind::Compare,
              .relation = Relation::Unequal,
              .negated = negated,
              .span = term.span,
              .text = term.text,
              .operands = {term, Expression{}}};
    } else if (term.kind < Kind::Call) {
      const bool hasDash = written.find('-') != std::string_view::npos &&
                           written.find(' ') == std::string_view::npos;
      Fail(term, Quoted(written) + " is no condition; " +
                     (hasDash ? "a name is one word of letters, digits and '_'"
                              : "compare it, as in 'Ammo - 1 > 0 -> Target'"));
    }
  }

  void FillInWait(Expression& wait) {
    FillInOperands(wait, Use::Time);
    const Expression& least = wait.operands.front();
    const Expression& most = wait.operands.back();
    const bool isEvery = wait.kind == Kind::Every;
    if (isEvery && &least == &most && least.kind == Kind::Name &&
        SameLetters(least.name.text, "tick")) {
      wait.kind = Kind::EveryTick;
    }
    if (least.kind != Kind::Time || most.kind != Kind::Time) return;
    if (least.Length() > most.Length()) {
      document_.diagnostics.Error(least.span, "the range is reversed; put the shorter time first");
    } else if (isEvery && most.Length() == 0) {
      document_.diagnostics.Error(least.span, "a beat needs some time; write 'every tick'");
    }
  }

  void FillInChance(Expression& chance) {
    Expression& percent = chance.operands[0];
    FillIn(percent, Use::Number);
    if (percent.kind == Kind::Number &&
        (percent.number.nearest < 0 || percent.number.nearest > 100))
      Fail(percent, "a chance is from 0% to 100%");
  }

  void FillInMostInARow(Expression& most) {
    FillIn(most, Use::Operand);
    const double count = most.number.nearest;
    const bool fits = std::floor(count) >= count && count >= 1 && count <= kMaxInARow;
    if (most.kind == Kind::Broken || (most.kind == Kind::Number && fits)) return;
    Fail(most, "'max' takes a whole number from 1 to " + std::to_string(kMaxInARow));
  }

  /// No rule could name the event, if its name is a variable's or a condition's.
  void CheckSend(Expression& action) {
    const std::optional<std::size_t> index = Find(action);
    if (!index) return;
    const WrittenConstant& constant = document_.constants[*index];
    if (!constant.isVariable && (constant.value.IsFixed() || constant.value.kind == Kind::Text))
      return;
    Fail(action, Quoted(action.name.text) + " is a " +
                     (constant.isVariable ? "variable" : "constant") +
                     ", and 'send' takes an event; give that another name");
  }

  /// `Ammo -= 1` becomes `Ammo = Ammo - 1`. One that is of no variable is left for the compiler,
  /// which knows what else its name may be.
  void FillInAssignment(Expression& action) {
    Expression& value = action.operands[0];
    FillIn(value, Use::Number);
    const std::optional<std::size_t> index = Find(action);
    action.variable = kMaxVariables;
    if (!index) return;
    NoteUse(action.name, *index);
    const WrittenConstant& constant = document_.constants[*index];
    if (!constant.isVariable) {
      return Fail(action, Quoted(action.name.text) +
                              " is a constant; to change it, write 'var' before it on " +
                              document_.LineOf(constant.name.span, action.span));
    }
    action.variable = table_.entries[*index].variable;
    if (!action.operation) return;
    value.operation = action.operation;
    value = {.kind = Kind::Formula,
             .operands = {{.kind = Kind::Variable, .variable = action.variable}, value}};
  }

  Document& document_;
  ConstantTable& table_;
};

}  // namespace stance::detail
