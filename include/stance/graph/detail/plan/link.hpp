#pragma once

// Fills in the fields that program.hpp marks "Linked", so that a tick follows one pointer where it
// would follow several indices.

#include "stance/graph/detail/tick/loaded_graph.hpp"

namespace stance::detail {

inline void LinkRule(const Program& program, Rule& rule) {
  rule.section = &program.states[rule.owner];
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
  if (rule.owner != 0) wait.entryOffset = static_cast<std::uint16_t>(rule.section->visit.first);
  if (wait.slot != kNone)
    wait.slotOffset = static_cast<std::uint16_t>(program.slots[wait.slot].offset);
  wait.isPlain = wait.kind == Wait::Kind::After && wait.IsFixed() && rule.owner != 0;
}

inline void Link(LoadedGraph& graph) {
  for (ProgramState& state : graph.states)
    state.bound = state.hooks != kNone ? &graph.bindings.states.items[state.hooks] : &graph.noHooks;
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
}

}  // namespace stance::detail
