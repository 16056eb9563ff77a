#pragma once

// From the written rules and actions of a section to those of a program.

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stance/graph/detail/compile/checks.hpp"
#include "stance/graph/detail/compile/occasions.hpp"
#include "stance/graph/detail/compile/operand_compiler.hpp"

namespace stance::detail {

/// What it makes is fit to run only if there was no error.
class RuleCompiler : public OperandCompiler {
 public:
  RuleCompiler(const Outline& outline, const BindingTable& bindings, Program& program,
               DiagnosticList& diagnostics)
      : OperandCompiler{bindings, outline.Source(), program, diagnostics}, outline_{outline} {
    program.eventNumbers.assign(bindings.conditions.items.size(), kNoEvent);
  }

  /// `text` is where the program has the rule's.
  void AddRule(ProgramState& owner, const WrittenRule& written, RuleOrder order, Range text) {
    Rule rule{.ops = {SizeOf(program_.ops)},
              .options = {},
              .actions = {},
              .waits = {SizeOf(program_.waits)},
              .text = text,
              .numbers = {SizeOf(program_.numbers)},
              .order = order.order,
              .line = written.span.line,
              .file = static_cast<std::uint16_t>(written.span.file),
              .owner = owner.index,
              .changesState = outline_.ChangesState(written),
              .isChoice = written.IsChoice(),
              .picksBest = written.picksBest,
              .pushes = written.pushes,
              .leadsToFinal = outline_.LeadsToFinal(written, owner.index),
              .once = written.once || written.IsLoneWait(),
              .isLoneWait = !written.once && written.IsLoneWait(),
              .isTriedEarly = order.isTriedEarly,
              .goesBeforeFinal = order.goesBeforeFinal};
    rule.forces = written.forces || rule.leadsToFinal;
    BeginRule(&written);
    dataEvents_.reset();
    timerCount_ = 0;
    chanceCount_ = 0;
    CheckChances(written.terms, Kind::All, owner.isInstant, {outline_, bindings_}, diagnostics_);
    rule.firstTried = AddChain(written.terms, false, rule, owner);
    rule.ops.count = SizeOf(program_.ops) - rule.ops.first;
    rule.numbers.count = SizeOf(program_.numbers) - rule.numbers.first;
    rule.needsEvent = NeedsEvent(rule.firstTried, rule.ops.End(), true);
    rule.waits.count = SizeOf(program_.waits) - rule.waits.first;
    const Op* const first = rule.ops.count != 0 ? &program_.ops[rule.ops.first] : nullptr;
    rule.beginsWithEvent = first != nullptr && first->kind == Op::Kind::Event && !first->negated &&
                           rule.waits.count == 0;
    if (chanceCount_ != 0 && (rule.hasBeat || (owner.isInstant && !rule.needsEvent)))
      rule.rollSlot = AddRuleSlot(owner, Slot::Kind::Roll, owner.index == 0, written.span);
    AddOptions(written, rule, owner);
    rule.actions = AddActions(written.actions);
    rule.wantsData = dataEvents_.any();
    program_.hasEventData = program_.hasEventData || rule.wantsData;
    owner.mayKeep = owner.mayKeep || rule.MayKeep();
    program_.rules.push_back(rule);
    BeginRule(nullptr);
  }

  /// Adds a constant's line to the program's text, so that the terms in it can be shown.
  void AddConstantText(std::string_view line) {
    constantTexts_[line.data()] = SizeOf(program_.text);
    program_.text.append(line) += '\n';
  }

  /// For the section whose rules are being added.
  std::uint32_t AddSlot(ProgramState& owner, Slot::Kind kind, bool lasts, Span span) {
    NeedRoom(span);
    ++owner.slots.count;
    if (lasts) program_.lastingSlots.push_back(SizeOf(program_.slots));
    program_.slots.push_back({kind, lasts, owner.index});
    return SizeOf(program_.slots) - 1;
  }

 private:
  using Kind = Expression::Kind;

  /// Returns the op at which to begin trying it.
  std::uint32_t AddChain(const std::vector<Expression>& terms, bool isInverted, Rule& rule,
                         ProgramState& owner) {
    std::uint32_t firstTried = SizeOf(program_.ops);
    const Expression* lastFor = terms.data();
    for (const Expression& term : terms) lastFor = term.kind == Kind::For ? &term : lastFor;
    for (const Expression* const next : OrderChain(terms, {outline_, bindings_})) {
      const Expression& term = *next;
      const std::uint32_t index = SizeOf(program_.ops);
      // What is sampled stands by itself, whatever `!` is around its `for`.
      AddTerm(term, isInverted && &term >= lastFor, rule, owner);
      if (term.kind != Kind::For) continue;
      const Range sampled{firstTried, index - firstTried};
      program_.waits.back().sampled = sampled;
      firstTried = index;
      if (std::ranges::none_of(sampled.Of(program_.ops), &Op::IsWantedEvent)) continue;
      diagnostics_.Error(term.span,
                         "an event lasts a moment, so it can't stand before 'for'; put it after, "
                         "as in 'Calm for 2s & Hit', or turn it around, as in '!Hit for 2s'");
    }
    return firstTried;
  }

  void AddTerm(const Expression& term, bool isInInverted, Rule& rule, ProgramState& owner) {
    const bool isInverted = isInInverted != term.negated;
    const std::size_t index = program_.ops.size();
    program_.ops.emplace_back();
    Op op = MakeOp(term, isInverted, rule, owner);
    op.negated = term.negated;
    op.isInverted = isInverted;
    op.end = SizeOf(program_.ops);
    op.text = TextOf(term, rule);
    rule.wantsEvent = rule.wantsEvent || op.IsWantedEvent();
    program_.ops[index] = op;
  }

  /// It is in the rule's line, or else in a constant's.
  [[nodiscard]] Range TextOf(const Expression& term, const Rule& rule) const {
    const char* line = written_->text.data();
    std::uint32_t first = rule.text.first;
    if (std::less{}(term.text.data(), line) ||
        std::less{}(line + written_->text.size(), term.text.data())) {
      const auto next = constantTexts_.upper_bound(term.text.data());
      if (next == constantTexts_.begin() || term.kind == Kind::Broken) return {};
      std::tie(line, first) = *std::prev(next);
    }
    return {first + static_cast<std::uint32_t>(term.text.data() - line), SizeOf(term.text)};
  }

  /// Whether those ops can't hold without an event, if all must hold, or else if any may.
  [[nodiscard]] bool NeedsEvent(std::uint32_t first, std::uint32_t end, bool allMust) const {
    for (std::uint32_t index = first; index < end; index = program_.ops[index].end) {
      const Op& op = program_.ops[index];
      const bool needs =
          op.kind < Op::Kind::All
              ? op.IsWantedEvent()
              : NeedsEvent(op.index, op.end, (op.kind == Op::Kind::All) != op.isInverted);
      if (needs == allMust) return needs;
    }
    return !allMust;
  }

  Op MakeOp(const Expression& term, bool isInverted, Rule& rule, ProgramState& owner) {
    switch (term.kind) {
      case Kind::All:
        return {.kind = Op::Kind::All, .index = AddChain(term.operands, isInverted, rule, owner)};
      case Kind::Any: {
        const Op any{.kind = Op::Kind::Any, .index = SizeOf(program_.ops)};
        for (const Expression& operand : term.operands) AddTerm(operand, isInverted, rule, owner);
        return any;
      }
      case Kind::Broken:
        return {};
      case Kind::Call:
        return MakeTriggerOrEvent(term, owner);
      case Kind::Compare:
        return MakeComparison(term);
      case Kind::Chance:
        NeedSeed(term.span);
        return {
            .kind = Op::Kind::Chance, .index = AddNumbers(term.operands), .sides = chanceCount_++};
      case Kind::In:
        program_.options.push_back({outline_.TargetOf(term.name).value_or(Target{})});
        return {.kind = Op::Kind::In, .index = SizeOf(program_.options) - 1};
      case Kind::Every:
      case Kind::EveryTick:
        if (isInverted) diagnostics_.Error(term.span, "'every' can't be turned around with '!'");
        if (term.kind == Kind::Every || bindings_.values.index.Find("tick").Exists())
          break;  // The game's own name wins.
        rule.hasEveryTick = true;
        return {};
      default:
        break;
    }
    program_.waits.push_back(MakeWait(term, rule, owner));
    program_.waits.back().isInverted = isInverted;
    return {.kind = Op::Kind::Wait, .index = SizeOf(program_.waits) - 1};
  }

  Op MakeTriggerOrEvent(const Expression& term, ProgramState& owner) {
    const std::uint32_t bound = names.Condition(term.name);
    const Hook* const trigger =
        bound != kNone ? &bindings_.conditions.items[bound].trigger : nullptr;
    if (trigger == nullptr || *trigger) {
      AddCall(term, trigger);
      return {.kind = Op::Kind::Trigger, .index = SizeOf(program_.invocations) - 1};
    }
    names.CheckCount(term, {});
    NeedRoom(term.span);
    EventNumber& number = program_.eventNumbers[bound];
    if (number == kNoEvent && program_.events.size() == kMaxEvents) {
      diagnostics_.Error(
          term.span, "the rules use more events than the limit of " + std::to_string(kMaxEvents));
      return {};
    }
    if (number == kNoEvent) {
      number = static_cast<EventNumber>(program_.events.size());
      program_.events.push_back({bound});
    }
    const bool hasData = bindings_.conditions.items[bound].dataType.size != 0;
    const bool isNew = hasData && !dataEvents_[number];
    dataEvents_[number] = hasData;
    if (isNew && dataEvents_.count() == kMaxDataInRule + 1) {
      diagnostics_.Error(term.span, "the rule names more events with data than the limit of " +
                                        std::to_string(kMaxDataInRule));
    }
    owner.namedEvents[number] = true;
    return {.kind = Op::Kind::Event, .index = number};
  }

  Op MakeComparison(const Expression& term) {
    const Expression& written = term.operands[0];
    if (term.mayBeArrow && written.kind == Kind::Name &&
        !bindings_.values.index.Find(written.name.text).Exists() &&
        bindings_.conditions.index.Find(written.name.text).Exists()) {
      ReportAsTarget(outline_, term, diagnostics_);
      return {};
    }
    Op op{.kind = Op::Kind::Compare, .relation = term.relation, .index = AddNumbers(term.operands)};
    Number& left = program_.numbers[op.index];
    Number& right = program_.numbers[op.index + 1];
    std::optional<WordTest> word;
    const auto fit = [&](const Number& value, Number& number, Relation relation) {
      if (number.kind != Number::Kind::Fixed || value.index == kNone) return;
      const BoundValue* const bound =
          value.kind == Number::Kind::Value ? &bindings_.values.items[value.index] : nullptr;
      const bool isFloat =
          bound != nullptr
              ? bound->isFloat
              : value.kind == Number::Kind::Field &&
                    bindings_.conditions.items[value.index].fields.items[value.count].isFloat;
      // Beside a float, 0.1 means the float that the game would write as 0.1f.
      if (isFloat)
        number.fixed = {static_cast<double>(
            static_cast<float>(std::clamp(number.fixed.nearest, -3.4e38, 3.4e38)))};
      if (bound != nullptr && bound->word)
        word = MakeWordTest(*bound->word, relation, number.fixed.nearest);
    };
    fit(left, right, term.relation);
    fit(right, left, Mirrored(term.relation));
    if (word) {
      op.kind = Op::Kind::InRange;
      op.sides = std::exchange(op.index, SizeOf(program_.wordTests));
      program_.wordTests.push_back(*word);
    }
    return op;
  }

  Wait MakeWait(const Expression& term, Rule& rule, ProgramState& owner) {
    const Expression& least = term.operands.front();
    const Expression& most = term.operands.back();
    Wait wait{
        .isRange = &least != &most, .rule = SizeOf(program_.rules), .least = MakeLength(least)};
    if (wait.isRange) {
      wait.most = MakeLength(most);
      // In frames, each whole number is as likely as the next, the ends included.
      if (least.frameLength != 0 && most.frameLength != 0) wait.step = least.frameLength;
      NeedSeed(term.span);
    }
    if (term.kind == Kind::After && !wait.isRange) return wait;

    if (++timerCount_ == kMaxTimersInRule + 1) {
      diagnostics_.Error(term.span,
                         "the rule has more ranges, beats and 'for's than the limit of " +
                             std::to_string(kMaxTimersInRule));
    }
    if (term.kind == Kind::After) {
      wait.slot = AddRuleSlot(owner, Slot::Kind::Drawn, false, term.span);
    } else if (term.kind == Kind::For) {
      wait.kind = Wait::Kind::For;
      program_.hasCounts = true;
      wait.slot = AddRuleSlot(owner, Slot::Kind::Count, owner.index == 0, term.span);
    } else {
      wait.kind = Wait::Kind::Every;
      wait.slot = AddRuleSlot(owner, Slot::Kind::Beat, owner.index == 0, term.span);
      rule.hasBeat = true;
    }
    return wait;
  }

  void AddOptions(const WrittenRule& written, Rule& rule, ProgramState& owner) {
    rule.options = {SizeOf(program_.options), SizeOf(written.targets)};
    // A rule that surely leaves its state can't fire twice in a visit, and so needs no mark.
    bool endsVisit =
        !written.targets.empty() && !written.pushes && !(owner.index == 0 && written.once);
    for (const WrittenTarget& target : written.targets) {
      Option option{outline_.TargetOf(target.name).value_or(Target{})};
      if (!target.weight.empty()) option.weight = AddNumbers(target.weight);
      for (const Expression& most : target.mostInARow) {
        if (most.kind == Kind::Number)
          option.mostInARow = static_cast<std::uint16_t>(most.number.nearest);
        if (owner.streakSlot == kNone)
          owner.streakSlot = AddSlot(owner, Slot::Kind::Streak, true, most.span);
      }
      program_.options.push_back(option);

      const Target::Kind kind = option.target.kind;
      const bool mayBeActive = outline_.MayBeActive(option.target, owner.index);
      rule.mayFindTargetActive = rule.mayFindTargetActive || (mayBeActive && !written.resets);
      endsVisit = endsVisit && kind != Target::Kind::Stay && (!mayBeActive || owner.index == 0);
      const StateIndex scope =
          kind == Target::Kind::State ? program_.states[option.target.state].scope : owner.scope;
      const std::uint64_t key = std::uint64_t{scope} << 32 | option.target.ToWord();
      if (written.pushes && kind != Target::Kind::Stay && !pushed_.Has(key)) {
        pushed_.Add(key);
        std::uint32_t& count = program_.scopes[scope].placeCount;
        count = (std::max)(count, 1U) + 1;
      }
      // A state that returns is an interruption, and no place to return to.
      if (kind == Target::Kind::Back || kind == Target::Kind::Resume) {
        owner.isPassedOverByBack = owner.index != owner.region;
        program_.scopes[scope].goesBack = true;
      }
    }
    if (rule.isChoice && !rule.picksBest) NeedSeed(written.targets[0].name.span);
    if (rule.pushes) NeedRoom(written.span);
    if (rule.once && !endsVisit) {
      rule.firedSlot =
          AddRuleSlot(owner, Slot::Kind::Fired, owner.index == 0 && written.once, written.span);
    }
  }

  std::uint32_t AddRuleSlot(ProgramState& owner, Slot::Kind kind, bool lasts, Span span) {
    const std::uint32_t index = AddSlot(owner, kind, lasts, span);
    program_.slots[index].rule = SizeOf(program_.rules);
    return index;
  }

  const Outline& outline_;
  std::map<const char*, std::uint32_t>
      constantTexts_;  ///< From a line to its place in the program's text.
  KeyMap pushed_;      ///< The targets of `push`, each with its scope.
  // Of the rule that is being added.
  EventSet dataEvents_;
  std::size_t timerCount_ = 0;
  std::uint32_t chanceCount_ = 0;
};

}  // namespace stance::detail
