#pragma once

// From the written rules and actions of a section to those of a program.

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "stance/graph/detail/compile/checks.hpp"
#include "stance/graph/detail/compile/name_binder.hpp"
#include "stance/graph/detail/compile/rule_order.hpp"
#include "stance/graph/detail/save/slot_names.hpp"

namespace stance::detail {

/// What it makes is fit to run only if there was no error.
class RuleCompiler {
 public:
  RuleCompiler(const Outline& outline, const BindingTable& bindings, Program& program,
               DiagnosticList& diagnostics)
      : names{bindings, outline.Source(), diagnostics},
        outline_{outline},
        bindings_{bindings},
        program_{program},
        diagnostics_{diagnostics} {
    program.eventNumbers.assign(bindings.conditions.items.size(), kNoEvent);
  }

  /// `text` is where the program has the rule's.
  void AddRule(ProgramState& owner, const WrittenRule& written, RuleOrder order, Range text) {
    Rule rule{.ops = {Size(program_.ops)},
              .options = {},
              .actions = {},
              .waits = {Size(program_.waits)},
              .text = text,
              .firstTried = Size(program_.ops),
              .order = order.order,
              .line = written.span.line,
              .owner = owner.index,
              .changesState = outline_.ChangesState(written),
              .isChoice = written.IsChoice(),
              .pushes = written.pushes,
              .leadsToFinal = outline_.LeadsToFinal(written, owner.index),
              .once = written.once || written.IsLoneWait(),
              .isLoneWait = !written.once && written.IsLoneWait(),
              .isTriedEarly = order.isTriedEarly};
    rule.forces = written.forces || rule.leadsToFinal;
    written_ = &written;
    ruleHash_.reset();
    timerCount_ = 0;
    for (const Expression& term : written.terms) {
      Op op = MakeOp(term, rule, owner);
      op.negated = term.negated;
      op.text = {text.first + static_cast<std::uint32_t>(term.text.data() - written.text.data()),
                 Size(term.text)};
      program_.ops.push_back(op);
      ++rule.ops.count;
    }
    rule.waits.count = Size(program_.waits) - rule.waits.first;
    AddOptions(written, rule, owner);
    rule.actions = AddActions(written.actions, false);
    program_.rules.push_back(rule);
  }

  Range AddActions(const std::vector<Expression>& actions, bool once) {
    const Range range{Size(program_.calls), Size(actions)};
    for (const Expression& action : actions) {
      const std::uint32_t bound = names.Action(action.name);
      AddCall(action, bound, bound != kNone ? &bindings_.actions.items[bound].run : nullptr);
      program_.calls.back().once = once;
    }
    return range;
  }

  /// For the section whose rules are being added.
  std::uint32_t AddSlot(ProgramState& owner, Slot::Kind kind, bool lasts, Span span) {
    NeedRoom(span);
    ++owner.slots.count;
    if (lasts) program_.lastingSlots.push_back(Size(program_.slots));
    program_.slots.push_back({kind, lasts, owner.index});
    return Size(program_.slots) - 1;
  }

  /// Notes a line that makes the instance larger.
  void NeedRoom(Span span) {
    if (!firstNeed || span.Start() < firstNeed->Start()) firstNeed = span;
  }

  template <class TArray>
  static std::uint32_t Size(const TArray& array) {
    return static_cast<std::uint32_t>(array.size());
  }

  NameBinder names;
  std::optional<Span> firstNeed;
  bool draws = false;
  std::set<std::pair<Target::Kind, StateIndex>> pushed;

 private:
  using Kind = Expression::Kind;

  Op MakeOp(const Expression& term, Rule& rule, ProgramState& owner) {
    switch (term.kind) {
      case Kind::Call:
        return MakeTriggerOrEvent(term, rule, owner);
      case Kind::Compare:
        return MakeComparison(term);
      case Kind::In:
        program_.options.push_back({outline_.TargetOf(term.name).value_or(Target{})});
        return {.kind = Op::Kind::In, .index = Size(program_.options) - 1};
      case Kind::EveryTick:
        if (bindings_.values.index.Find("tick").Exists()) break;  // The game's own name wins.
        rule.hasEveryTick = true;
        return {};
      default:
        break;
    }
    program_.waits.push_back(MakeWait(term, rule, owner));
    return {.kind = Op::Kind::Wait, .index = Size(program_.waits) - 1};
  }

  Op MakeTriggerOrEvent(const Expression& term, Rule& rule, ProgramState& owner) {
    const std::uint32_t bound = names.Condition(term.name);
    const Hook* const trigger =
        bound != kNone ? &bindings_.conditions.items[bound].trigger : nullptr;
    if (trigger == nullptr || *trigger) {
      AddCall(term, bound, trigger);
      return {.kind = Op::Kind::Trigger, .index = Size(program_.calls) - 1};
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
      program_.events.push_back(bound);
    }
    owner.namedEvents[number] = true;
    rule.needsEvent = rule.needsEvent || !term.negated;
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
    Number left = MakeNumber(term.operands[0]);
    Number right = MakeNumber(term.operands[1]);
    Op op{.kind = Op::Kind::Compare, .relation = term.relation, .index = Size(program_.numbers)};
    std::optional<WordTest> word;
    const auto fit = [&](const Number& value, Number& number, Relation relation) {
      if (value.value == kNone || number.value != kNone) return;
      const BoundValue& bound = bindings_.values.items[value.value];
      // Beside a float, 0.1 means the float that the game would write as 0.1f.
      if (bound.isFloat)
        number.fixed = {static_cast<double>(static_cast<float>(number.fixed.nearest))};
      if (bound.word) word = MakeWordTest(*bound.word, relation, number.fixed.nearest);
    };
    fit(left, right, term.relation);
    fit(right, left, Mirrored(term.relation));
    program_.numbers.push_back(left);
    program_.numbers.push_back(right);
    if (word) {
      op.kind = Op::Kind::InRange;
      op.sides = std::exchange(op.index, Size(program_.wordTests));
      program_.wordTests.push_back(*word);
    }
    return op;
  }

  Number MakeNumber(const Expression& operand) { return {operand.number, names.Value(operand)}; }

  Wait MakeWait(const Expression& term, Rule& rule, ProgramState& owner) {
    const Expression& least = term.operands.front();
    const Expression& most = term.operands.back();
    Wait wait{.negated = term.negated,
              .isRange = &least != &most,
              .rule = Size(program_.rules),
              .least = names.Time(least)};
    if (wait.isRange) {
      wait.most = names.Time(most);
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
      wait.slot = AddRuleSlot(owner, Slot::Kind::Count, owner.index == 0, term.span);
      wait.sampled = {rule.firstTried, rule.ops.End() - rule.firstTried};
      rule.firstTried = rule.ops.End();
      if (rule.needsEvent) {
        diagnostics_.Error(term.span,
                           "an event lasts a moment, so it can't stand before 'for'; put it after, "
                           "as in 'Calm for 2s & Hit', or turn it around, as in '!Hit for 2s'");
      }
    } else {
      wait.kind = Wait::Kind::Every;
      wait.slot = AddRuleSlot(owner, Slot::Kind::Beat, owner.index == 0, term.span);
      rule.hasBeat = true;
    }
    return wait;
  }

  void AddOptions(const WrittenRule& written, Rule& rule, ProgramState& owner) {
    rule.options = {Size(program_.options), Size(written.targets)};
    // A rule that surely leaves its state can't fire twice in a visit, and so needs no mark.
    bool endsVisit =
        !written.targets.empty() && !written.pushes && !(owner.index == 0 && written.once);
    for (const WrittenTarget& target : written.targets) {
      Option option{outline_.TargetOf(target.name).value_or(Target{})};
      for (const Expression& weight : target.weight) {
        option.weight = Size(program_.numbers);
        program_.numbers.push_back(MakeNumber(weight));
      }
      for (const Expression& most : target.mostInARow) {
        if (most.kind == Kind::Number)
          option.mostInARow = static_cast<std::uint16_t>(most.number.nearest);
        if (owner.streakSlot == kNone)
          owner.streakSlot = AddSlot(owner, Slot::Kind::Streak, true, most.span);
      }
      program_.options.push_back(option);

      const Target::Kind kind = option.target.kind;
      const bool mayLieInside = outline_.MayLieInside(option.target, owner.index);
      rule.mayFindTargetActive = rule.mayFindTargetActive || (mayLieInside && !written.resets);
      endsVisit = endsVisit && kind != Target::Kind::Stay && (!mayLieInside || owner.index == 0);
      if (written.pushes && kind != Target::Kind::Stay) pushed.emplace(kind, option.target.state);
      program_.hasBackRule = program_.hasBackRule || kind == Target::Kind::Back;
      // A state that returns is an interruption, and no place to return to.
      if (kind == Target::Kind::Back || kind == Target::Kind::Resume) {
        owner.isPassedOverByBack = owner.index != 0;
      }
    }
    if (rule.isChoice) NeedSeed(written.targets[0].name.span);
    if (rule.pushes) NeedRoom(written.span);
    if (rule.once && !endsVisit) {
      rule.firedSlot =
          AddRuleSlot(owner, Slot::Kind::Fired, owner.index == 0 && written.once, written.span);
    }
  }

  /// `hook` is null if the name is unknown. The values are then still looked up.
  void AddCall(const Expression& written, std::uint32_t bound, const Hook* hook) {
    GameCall call{bound, Size(program_.arguments)};
    const bool counted = hook != nullptr && names.CheckCount(written, hook->parameters);
    for (std::size_t i = 0; i < written.operands.size(); ++i) {
      const Expression& operand = written.operands[i];
      if (counted && !names.CheckArgument(written, operand, hook->parameters[i])) continue;
      const std::uint32_t value = names.Value(operand);
      if (!counted) continue;
      call.readsValues = call.readsValues || value != kNone;
      program_.argumentValues.push_back(value);
      program_.arguments.push_back(operand.kind == Kind::Text
                                       ? Argument{.text = KeepText(operand.text)}
                                       : hook->parameters[i].Convert(operand.number.nearest));
    }
    program_.calls.push_back(call);
  }

  /// Every use of a constant shares one copy.
  std::string_view KeepText(std::string_view text) {
    const auto [kept, isNew] = keptTexts_.emplace(text.data(), std::string_view{});
    if (isNew) kept->second = program_.texts.emplace_back(text);
    return kept->second;
  }

  std::uint32_t AddRuleSlot(ProgramState& owner, Slot::Kind kind, bool lasts, Span span) {
    if (!ruleHash_) ruleHash_ = HashRule(written_->text);
    const std::uint32_t index = AddSlot(owner, kind, lasts, span);
    Slot& slot = program_.slots[index];
    slot.rule = Size(program_.rules);
    slot.repeat = ++repeats_[SlotName(owner.index, kind, *ruleHash_, 0)];
    program_.slotsByName[SlotName(owner.index, kind, *ruleHash_, slot.repeat)] = index;
    return index;
  }

  void NeedSeed(Span span) {
    NeedRoom(span);
    if (std::exchange(draws, true) || bindings_.seed) return;
    diagnostics_.Error(span,
                       "this draws at random, so the game must give each agent a seed, with "
                       "bindings.SetSeed");
  }

  const Outline& outline_;
  const BindingTable& bindings_;
  Program& program_;
  DiagnosticList& diagnostics_;
  std::unordered_map<const char*, std::string_view> keptTexts_;
  std::unordered_map<std::uint64_t, std::uint32_t> repeats_;
  // Of the rule that is being added.
  const WrittenRule* written_ = nullptr;
  std::optional<std::uint64_t> ruleHash_;
  std::size_t timerCount_ = 0;
};

}  // namespace stance::detail
