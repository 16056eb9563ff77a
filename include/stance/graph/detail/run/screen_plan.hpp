#pragma once

// About 96% of ticks fire no rule. A screen finds most of those without a pass, and never gives a
// rule a second meaning: it runs the stays and tries each rule's first term, in the order of a
// pass, and hands over to the pass at the first that holds.
//
// It is for a quiet tick: one in which no event is waiting, no wait ends, and none that begins a
// rule holds. A rule that begins with an event or a wait is false then, and needs no test.

#include "stance/graph/detail/run/active_rules.hpp"
#include "stance/graph/detail/run/loaded_graph.hpp"

namespace stance::detail {

/// Plans one state's screen.
class ScreenPlanner {
 public:
  ScreenPlanner(LoadedGraph& graph, const ProgramState& leaf)
      : graph_{graph}, leaf_{leaf}, screen_{graph.screens[leaf.index]} {}

  void Plan() {
    screen_.steps.first = static_cast<std::uint32_t>(graph_.screenSteps.size());
    screen_.waits.first = static_cast<std::uint32_t>(graph_.screenWaits.size());
    std::size_t count = 0;
    for (std::size_t depth = 0; depth <= leaf_.depth; ++depth) {
      const ProgramState& section = graph_.Level(leaf_, depth);
      count += section.onStay.count + section.waits.count;
      if (count > kMostSteps) return;
      for (const Wait& wait : section.waits.Of(graph_.waits)) {
        // A whole tick samples each `for`, and reads each value.
        if (wait.kind == Wait::Kind::For ||
            (!wait.isRange && !wait.isTurned && wait.least.number != kNone))
          return;
        if (!wait.isTurned && (depth != 0 || !leaf_.isInFinal)) AddWait(wait, section);
      }
    }
    for (const StateIndex level : leaf_.Path()) AddStays(graph_.states[level]);
    ActiveRules rules{graph_, {leaf_.index}};
    const Rule* rule = rules.Next();
    for (count = 0; rule != nullptr && count < kMostSteps && AddRule(*rule); ++count)
      rule = rules.Next();
    screen_.firstUnscreened = rule != nullptr ? rule->order : kNone;
    screen_.isUsable = true;
  }

 private:
  /// Of stay actions and waits, and of rules. A limit keeps the plans linear in the number of
  /// states.
  static constexpr std::size_t kMostSteps = 12;

  void AddStays(const ProgramState& state) {
    if (const Hook& hook = graph_.HooksOf(state).onStay) Add({.state = &state, .hook = &hook});
    for (std::uint32_t i = state.onStay.first; i < state.onStay.End(); ++i) {
      const GameCall& action = graph_.calls[i];
      Add({.kind = action.readsNumbers ? ScreenStep::Kind::Other : ScreenStep::Kind::Hook,
           .index = i,
           .state = &state,
           .hook = action.assigns ? nullptr : &graph_.bindings.actions.items[action.bound].run,
           .arguments = action.assigns ? nullptr : graph_.arguments.data() + action.firstArgument});
    }
  }

  [[nodiscard]] FiredMark MarkOf(const Rule& rule) const {
    if (rule.firedSlot == kNone) return {};
    const Slot& slot = graph_.slots[rule.firedSlot];
    return {static_cast<std::uint16_t>(slot.offset), static_cast<std::uint8_t>(1 << slot.bit)};
  }

  /// A range that hasn't been drawn counts as ended, as only a whole tick draws.
  void AddWait(const Wait& wait, const ProgramState& section) {
    const Rule& rule = graph_.rules[wait.rule];
    const Op& first = graph_.ops[rule.ops.first];
    const bool isBeat = wait.kind == Wait::Kind::Every;
    const std::size_t depth = section.depth != 0 || isBeat ? section.depth : leaf_.depth;
    graph_.screenWaits.push_back(
        {wait.isRange ? 0 : wait.least.fixed,
         depth != 0 ? graph_.Level(leaf_, depth).visit.first : 0,
         wait.slot != kNone ? graph_.slots[wait.slot].offset : 0,
         isBeat ? std::uint8_t{0} : std::uint8_t{1},
         isBeat || wait.isRange ||
             (first.kind == Op::Kind::Wait && &graph_.waits[first.index] == &wait),
         MarkOf(rule)});
    ++screen_.waits.count;
  }

  /// False if only a pass can tell whether the rule is tried.
  bool AddRule(const Rule& rule) {
    const ProgramState& section = graph_.states[rule.owner];
    if (rule.changesState && !rule.forces && section.depth < leaf_.uninterruptibleDepth)
      return !rule.MayKeep();
    if (rule.ops.count == 0 || (rule.isTriedEarly && section.mayKeep)) return false;
    const Op& op = graph_.ops[rule.ops.first];
    if (op.kind == Op::Kind::Event) return !op.negated;
    if (op.kind == Op::Kind::Wait && !op.negated) return true;

    const auto index = static_cast<std::uint32_t>(&rule - graph_.rules.data());
    ScreenStep step{ScreenStep::Kind::Other, op.negated, index, rule.order,
                    section.depth != 0 ? &section : &leaf_};
    step.fired = MarkOf(rule);
    if (op.kind == Op::Kind::InRange) {
      step.kind = ScreenStep::Kind::Word;
      step.word = graph_.wordTests[op.index];
    } else if (op.kind == Op::Kind::Trigger && rule.firedSlot == kNone &&
               !graph_.calls[op.index].readsNumbers) {
      const GameCall& site = graph_.calls[op.index];
      step.kind = ScreenStep::Kind::Hook;
      step.hook = &graph_.bindings.conditions.items[site.bound].trigger;
      step.arguments = graph_.arguments.data() + site.firstArgument;
    }
    Add(step);
    return true;
  }

  void Add(const ScreenStep& step) {
    graph_.screenSteps.push_back(step);
    ++screen_.steps.count;
  }

  LoadedGraph& graph_;
  const ProgramState& leaf_;
  Screen& screen_;
};

inline void PlanScreens(LoadedGraph& graph) {
  graph.screens.resize(graph.states.size());
  for (const ProgramState& state : graph.states) {
    if (state.depth != 0 && state.leaf == state.index && state.region == 0)
      ScreenPlanner{graph, state}.Plan();
  }
}

}  // namespace stance::detail
