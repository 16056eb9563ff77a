#pragma once

// Whether an instance that has come from outside is one that a graph could have made. An instance
// has no checksum, so a number that has been changed to another plausible one passes.

#include <cstring>

#include "stance/graph/detail/tick/event_queue.hpp"
#include "stance/graph/detail/tick/instance_checks.hpp"
#include "stance/graph/detail/tick/places.hpp"

namespace stance::detail {

inline bool IsWellFormed(const Program& program, const Instance& instance, const Slot& slot) {
  if (slot.kind == Slot::Kind::History) {
    const auto child = static_cast<std::size_t>(slot.Get(&instance));
    return child == 0 || (program.At(child) != nullptr && program.At(child)->parent == slot.owner);
  }
  const bool isTime = slot.kind >= Slot::Kind::Drawn && slot.kind <= Slot::Kind::Cooldown;
  return !isTime || Load<Duration>(&instance, slot.offset) == slot.Get(&instance);
}

/// Each active state is inside an active parent, and was entered after it. A copy that a hook has
/// made may lack some children.
inline bool AreStatesWellFormed(const Program& program, const Instance& instance) {
  const Lanes lanes = program.LoadLanes(&instance, program.layout.lanes, program.states[0]);
  bool isValid = program.AreLanes(&instance, program.layout.lanes, program.states[0]);
  program.ForEachState(lanes, [&](const ProgramState& state) {
    const ProgramState& parent = program.states[state.parent];
    const auto entered = Load<Duration>(&instance, state.visit.first);
    isValid = isValid && (state.depth == 1 || program.Has(lanes, parent)) &&
              entered >= parent.Entered(instance) && entered <= instance.Clock();
    for (const Slot& slot : state.slots.Of(program.slots))
      isValid = isValid && IsWellFormed(program, instance, slot);
  });
  return isValid;
}

inline bool IsMemoryWellFormed(const Program& program, Instance& instance) {
  bool isValid = true;
  for (const std::uint32_t slot : program.lastingSlots)
    isValid = isValid && IsWellFormed(program, instance, program.slots[slot]);
  for (const Slot& slot : program.states[0].slots.Of(program.slots))
    isValid = isValid && IsWellFormed(program, instance, slot);
  for (std::size_t i = 0; i < program.variables.size(); ++i)
    isValid = isValid && IsFinite(Load<double>(&instance, program.OffsetOfVariable(i)));
  for (const Scope& scope : program.scopes)
    isValid = isValid && Places{program, instance, scope}.IsWellFormed();
  return isValid;
}

/// Bytes are all zero if the first is, and each equals the next, which one `memcmp` tells.
inline bool AreZero(const Instance& instance, std::size_t first, std::size_t end) {
  const std::byte* const bytes = instance.Bytes() + first;
  return first == end ||
         (bytes[0] == std::byte{} && std::memcmp(bytes, bytes + 1, end - first - 1) == 0);
}

/// It is stopped, or running on that graph. It has the size that the graph is bound to.
inline bool IsWellFormed(const LoadedGraph& graph, Instance& instance) {
  const std::size_t size = graph.bindings.locator.size;
  if (instance.mark == 0) return AreZero(instance, 0, size);
  return IsRunning(graph, instance) && graph.At(instance.defaultState) != nullptr &&
         instance.heading <= graph.stateCount && AreStatesWellFormed(graph, instance) &&
         IsMemoryWellFormed(graph, instance) && EventQueue{graph, instance}.IsWellFormed() &&
         AreZero(instance, graph.layout.sent.first + instance.sentBytes, size);
}

}  // namespace stance::detail
