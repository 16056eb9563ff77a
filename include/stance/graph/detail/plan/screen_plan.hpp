#pragma once

#include <vector>

#include "stance/graph/detail/tick/active_rules.hpp"
#include "stance/graph/detail/tick/loaded_graph.hpp"

namespace stance::detail {

/// Plans the screen of one set of active states, and appends its steps.
class ScreenPlanner {
 public:
  ScreenPlanner(LoadedGraph& graph, const Lanes& lanes)
      : graph_{graph}, lanes_{lanes}, leaf_{graph.states[lanes[0]]}, steps_{graph.screens.steps} {}

  Screen::Left Plan(std::uint32_t& firstUnscreened) {
    std::vector<const ProgramState*> sections{graph_.states.data()};
    std::size_t count = sections[0]->waits.count;
    graph_.ForEachState(lanes_, [&](const ProgramState& state) {
      sections.push_back(&state);
      count += state.onStay.count + state.waits.count;
      isShielded_ = isShielded_ || state.uninterruptibleDepth != 0;
    });
    if (leaf_.firstChild != 0 || count > kMostSteps * graph_.LaneCount()) return Screen::Left::All;
    for (const ProgramState* const section : sections) AddStays(*section);
    const std::size_t stayEnd = steps_.size();
    for (const ProgramState* const section : sections) {
      for (const Wait& wait : section->waits.Of(graph_.waits)) {
        if (!AddWait(wait, *section)) return steps_.resize(stayEnd), Screen::Left::AllButStays;
      }
    }
    ActiveRules rules{graph_, lanes_};
    const Rule* rule = rules.Next();
    for (count = 0; rule != nullptr && count < kMostSteps * graph_.LaneCount() && AddRule(*rule);
         ++count)
      rule = rules.Next();
    JoinWords(stayEnd);
    if (rule == nullptr) return Screen::Left::Nothing;
    firstUnscreened = rule->order;
    return Screen::Left::SomeRules;
  }

 private:
  /// Of stay actions and waits, and of rules, for each lane. A limit keeps the plans linear in the
  /// number of states.
  static constexpr std::size_t kMostSteps = 12;
  static constexpr std::size_t kMostSides = 3;

  /// For those of whole numbers that are all of a condition.
  void JoinWords(std::size_t first) {
    const auto joins = [](const ScreenStep& step) {
      return step.kind == ScreenStep::Kind::Word && step.word.flip == 0 && step.fired.mask == 0 &&
             step.rest == step.rule->ops.End();
    };
    for (std::size_t i = steps_.size(); i-- > first + 1;) {
      if (joins(steps_[i - 1]) && joins(steps_[i]) && steps_[i].together < 3)
        steps_[i - 1].together = static_cast<std::uint8_t>(steps_[i].together + 1);
    }
  }

  void AddStays(const ProgramState& state) {
    if (const Hook& hook = state.bound->onStay) steps_.push_back({.state = &state, .hook = &hook});
    for (std::uint32_t i = state.onStay.first; i < state.onStay.End(); ++i) {
      const Invocation& action = graph_.invocations[i];
      ScreenStep& step = steps_.emplace_back(
          ScreenStep{.kind = ScreenStep::Kind::Action, .index = i, .state = &state});
      if (!action.readsNumbers) SetHook(step, *action.hook, action);
    }
  }

  void SetHook(ScreenStep& step, const Hook& hook, const Invocation& site) const {
    step.kind = ScreenStep::Kind::Hook;
    step.hook = &hook;
    step.arguments = graph_.arguments.data() + site.firstArgument;
  }

  [[nodiscard]] FiredMark MarkOf(const Rule& rule) const {
    if (rule.firedSlot == kNone) return {};
    const Slot& slot = graph_.slots[rule.firedSlot];
    return {static_cast<std::uint16_t>(slot.offset), static_cast<std::uint8_t>(1 << slot.bit)};
  }

  /// False if only a tick can tell when it ends: it samples each `for`, reads each value, and finds
  /// the youngest state. A range that hasn't been drawn counts as ended, as only a tick draws.
  bool AddWait(const Wait& wait, const ProgramState& section) {
    if (wait.kind == Wait::Kind::For) return false;
    if (wait.isInverted || (section.depth == 0 && leaf_.isInFinal)) return true;
    const bool isBeat = wait.kind == Wait::Kind::Every;
    const ProgramState& timed = section.depth != 0 || isBeat ? section : leaf_;
    if ((!wait.isRange && wait.least.number != kNone) || (&timed != &section && leaf_.region != 0))
      return false;
    const Rule& rule = graph_.rules[wait.rule];
    const Op& first = graph_.ops[rule.ops.first];
    const bool isFirst = first.kind == Op::Kind::Wait && &graph_.waits[first.index] == &wait;
    steps_.push_back(
        {.kind = ScreenStep::Kind::Wait,
         .fired = MarkOf(rule),
         .index = rule.order,
         .wait = {
             static_cast<std::uint64_t>(wait.isRange ? 0 : wait.least.fixed),
             static_cast<std::uint16_t>(timed.depth != 0 ? timed.visit.first : 0),
             static_cast<std::uint16_t>(wait.slot != kNone ? graph_.slots[wait.slot].offset : 0),
             isBeat ? std::uint8_t{0} : std::uint8_t{1}, isBeat || wait.isRange || isFirst}});
    return true;
  }

  /// False if only a pass can tell whether the rule is tried.
  bool AddRule(const Rule& rule) {
    const ProgramState& section = graph_.states[rule.owner];
    const bool mayBeShielded = rule.changesState && !rule.forces && isShielded_;
    if (mayBeShielded && leaf_.region == 0 && section.depth < leaf_.uninterruptibleDepth)
      return !rule.MayKeep();
    if (rule.ops.count == 0 || (rule.isTriedEarly && section.mayKeep)) return false;
    const Op& op = graph_.ops[rule.ops.first];
    if (op.kind == Op::Kind::Event) return !op.negated;
    if (op.kind == Op::Kind::Wait && !op.negated) return true;
    if (mayBeShielded && leaf_.region != 0) return false;

    std::vector<std::uint32_t> sides;
    if (op.kind == Op::Kind::Any && !op.negated && op.end == rule.ops.End()) {
      for (std::uint32_t side = op.index; side < op.end; side = graph_.ops[side].end)
        sides.push_back(side);
    }
    if (sides.empty() || sides.size() > kMostSides) sides = {rule.ops.first};
    for (const std::uint32_t side : sides)
      AddTerm(rule, side, op.end).isLaterSide = side != sides[0];
    return true;
  }

  ScreenStep& AddTerm(const Rule& rule, std::uint32_t index, std::uint32_t rest) {
    const Op& op = graph_.ops[index];
    ScreenStep& step =
        steps_.emplace_back(ScreenStep{ScreenStep::Kind::Term, op.negated, 1, false, MarkOf(rule),
                                       index, rest, &rule, &graph_.states[rule.owner]});
    if (op.kind == Op::Kind::InRange && graph_.wordTests[op.index].count != 0) {
      step.kind = ScreenStep::Kind::Word;
      step.word = op.negated ? graph_.wordTests[op.index].Negated() : graph_.wordTests[op.index];
    } else if (const Number* const sides =
                   op.kind == Op::Kind::Compare ? &graph_.numbers[op.index] : nullptr;
               sides != nullptr && sides[0].kind == Number::Kind::Variable &&
               sides[1].kind == Number::Kind::Fixed && sides[1].fixed.rest == 0) {
      step.kind = ScreenStep::Kind::Variable;
      step.variable = {sides[1].fixed.nearest,
                       graph_.slots[graph_.variables[sides[0].index].slot].offset, op.relation};
    } else if (op.kind == Op::Kind::Trigger && rule.firedSlot == kNone &&
               !graph_.invocations[op.index].readsNumbers) {
      const Invocation& site = graph_.invocations[op.index];
      SetHook(step, *site.hook, site);
    }
    return step;
  }

  const LoadedGraph& graph_;
  const Lanes& lanes_;
  const ProgramState& leaf_;  ///< The first lane's.
  std::vector<ScreenStep>& steps_;
  bool isShielded_ = false;
};

/// Adds each set of states that can be active together, while there is room. `lanes` holds what has
/// been picked, and `open` the states that are active and have yet to pick their children.
inline void ListSets(const Program& program, std::vector<StateIndex> open, Lanes lanes,
                     std::vector<Lanes>& sets) {
  if (open.empty()) return sets.push_back(lanes);
  const ProgramState& state = program.states[open.back()];
  open.pop_back();
  lanes[state.lane] = state.index;
  for (StateIndex child = state.firstChild; child != 0 && sets.size() <= Screens::kMostSets;
       child = program.states[child].nextSibling) {
    open.push_back(child);
    if (state.isParallel) continue;
    ListSets(program, open, lanes, sets);
    open.pop_back();
  }
  if (state.isParallel || state.firstChild == 0) ListSets(program, open, lanes, sets);
}

inline void PlanScreens(LoadedGraph& graph) {
  Screens& screens = graph.screens;
  const bool hasRegions = graph.LaneCount() != 1;
  if (hasRegions) {
    screens.sets.resize(1);
    screens.numbers.resize(2 * (Screens::kMostSets + 1));
    ListSets(graph, {0}, {}, screens.sets);
  }
  screens.all.resize(hasRegions ? screens.sets.size() : graph.states.size());
  std::vector<std::size_t> ends(screens.all.size());
  for (std::size_t index = 1; index < screens.all.size(); ++index) {
    const auto number = static_cast<StateIndex>(index);
    const Lanes lanes = hasRegions ? screens.sets[number] : Lanes{number};
    if (hasRegions)
      screens.numbers[screens.FindPlace(lanes.data(), {0, 2}, graph.LaneCount())] = number;
    Screen& screen = screens.all[number];
    screen.state = lanes[0];
    screen.left = ScreenPlanner{graph, lanes}.Plan(screen.firstUnscreened);
    ends[number] = screens.steps.size();
  }
  screens.steps.shrink_to_fit();
  for (std::size_t number = 1; number < screens.all.size(); ++number) {
    screens.all[number].first = screens.steps.data() + ends[number - 1];
    screens.all[number].end = screens.steps.data() + ends[number];
  }
}

}  // namespace stance::detail
