#pragma once

// Fills in the fields that program.hpp marks "Linked", so that a tick follows one pointer where it
// would follow several indices.

#include <algorithm>

#include "stance/graph/detail/plan/flatten.hpp"

namespace stance::detail {

/// `[AnyState]` is linked first.
inline void LinkState(LoadedGraph& graph, ProgramState& state) {
  const ProgramState& root = graph.states[0];
  if (state.depth != 0) {
    IdAccess::Of(state.id).place = {graph.mark, state.index, state.lane,
                                    static_cast<std::uint8_t>(state.depth - 1)};
  }
  state.bound = state.hooks != kNone ? &graph.bindings.states.items[state.hooks] : &graph.noHooks;
  for (std::size_t phase = 0; phase < state.bound->onPhases.size(); ++phase) {
    if (state.bound->HookOf(phase) != nullptr) graph.bindings.phases.items[phase].isUsed = true;
  }
  state.laneOffset = static_cast<std::uint32_t>(graph.layout.lanes.Of(state.lane));
  state.lanesUsed = ((LaneSet{1} << state.width) - 1) << state.lane;
  state.hasFixedLeaf = state.depth != 0 && (state.firstChild == 0 || !graph.hasHistory);
  state.namesStateEvent = (state.namedEvents & graph.stateEvents).any();
  const bool stays = state.bound->onStay || state.onStay.count != 0;
  if (state.isInstant || (stays && !graph.waits.empty())) graph.notesEntries = true;
  const bool hasSlots = state.visit.count != sizeof(Duration) || root.visit.count != 0 ||
                        state.cooldownSlot != kNone ||
                        graph.states[state.parent].historySlot != kNone;
  const bool endsPauses = graph.hasPauses && (state.firstChild != 0 || state.hasOnceOnExit);
  state.isPlain = !hasSlots && !endsPauses && state.region != state.index &&
                  !state.namesStateEvent && !root.namesStateEvent;
}

inline void LinkRule(const Program& program, Rule& rule) {
  rule.section = &program.states[rule.owner];
  rule.hasUnknownTarget = rule.picksBest && rule.mayFindTargetActive;
  for (const Option& option : rule.options.Of(program.options)) {
    if (option.target.kind == Target::Kind::Stay) continue;
    if (option.target.kind != Target::Kind::State) {
      rule.hasUnknownTarget = true;
    } else if (!rule.isChoice) {
      rule.onlyTarget = &program.states[option.target.state];
    }
  }
  const auto hasSlot = [](const Wait& wait) { return wait.slot != kNone; };
  rule.hasSlots =
      rule.firedSlot != kNone || std::ranges::any_of(rule.waits.Of(program.waits), hasSlot);
  if (rule.firedSlot == kNone) return;
  const Slot& slot = program.slots[rule.firedSlot];
  rule.fired = {static_cast<std::uint16_t>(slot.offset), static_cast<std::uint8_t>(1 << slot.bit)};
}

/// Its rule has been linked.
inline void LinkWait(const Program& program, Wait& wait) {
  const Rule& rule = program.rules[wait.rule];
  wait.section = rule.section;
  wait.order = rule.order;
  wait.fired = rule.fired;
  wait.isExact = wait.IsFixed();
  if (wait.kind == Wait::Kind::After && rule.owner == 0) wait.isExact = false;
  if (wait.kind == Wait::Kind::For && wait.least.fixed == 0) wait.isExact = false;

  Ending& ending = wait.ending;
  if (rule.owner != 0) {
    ending.originOffset = rule.section->visit.first;
    ending.originMask = kLongestDuration;
  }
  if (wait.slot != kNone) {
    ending.slotOffset = program.slots[wait.slot].offset;
    ending.slotMask = kLongestDuration;
  }
  // `Slot::Kind` says what each slot holds. The first of a fixed beat needs no memory.
  const auto length = static_cast<std::uint64_t>(wait.IsFixed() ? wait.least.fixed : 0);
  ending.ifSlotUnused = wait.kind == Wait::Kind::For ? kLongestDuration : length;
  ending.ifSlotUsed = (wait.kind == Wait::Kind::Every ? 0 : length - 1) - ending.ifSlotUnused;
}

/// Notes when a pass can leave the rule out. Its condition is flat.
inline void LinkShortCuts(Program& program, Rule& rule) {
  EventBits bits = 0;
  for (const Op& op : rule.ops.Of(program.ops)) {
    if (!op.IsWantedEvent()) continue;
    rule.wanted[op.index] = true;
    bits |= BitOf(static_cast<EventNumber>(op.index));
  }
  const bool hasEffects = rule.hasBeat || rule.AsksRulesAbove();
  rule.isSimple = !hasEffects && !rule.wantsEvent;
  if (!hasEffects && rule.needsEvent && (rule.isPure || rule.beginsWithEvent)) rule.wakers = bits;
  if (!rule.IsAlwaysReached()) return;
  program.alwaysReachedEnd = (std::max)(program.alwaysReachedEnd, rule.order + 1);
  for (const Number& number : rule.numbers.Of(program.numbers)) {
    if (number.kind == Number::Kind::Variable) program.rereadsVariables = true;
  }
}

inline void Link(LoadedGraph& graph) {
  for (ProgramState& state : graph.states) LinkState(graph, state);
  for (Rule& rule : graph.rules) LinkRule(graph, rule);
  for (Wait& wait : graph.waits) LinkWait(graph, wait);
  for (Number& number : graph.numbers) {
    if (number.kind == Number::Kind::Variable) number.offset = graph.OffsetOfVariable(number.index);
  }
  for (Invocation& invocation : graph.invocations) {
    if (invocation.hook != nullptr) {
      invocation.arguments = graph.arguments.data() + invocation.firstArgument;
    } else {
      invocation.offset = graph.OffsetOfVariable(invocation.variable);
    }
  }
  graph.plan.tests = std::vector<Step>(graph.ops.size());
  graph.plan.otherSides.push_back({});
  for (Rule& rule : graph.rules) {
    Flattener{graph, rule}.Run();
    LinkShortCuts(graph, rule);
  }
}

}  // namespace stance::detail
