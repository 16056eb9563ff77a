#pragma once

// What an agent remembers besides its events and places: its times, variables and random stream.

#include <algorithm>
#include <bit>
#include <cstring>

#include "stance/graph/detail/tick/call.hpp"

namespace stance::detail {

/// 0 if the agent isn't in that state, or entered it later in the tick than `now`.
inline Duration TimeIn(const Program& program, const Instance& instance, const ProgramState& state,
                       Duration now) {
  return program.IsIn(instance, state) ? (std::max)(now - state.Entered(instance), Duration{0}) : 0;
}

inline Duration CooldownLeft(const Program& program, const Instance& instance,
                             const ProgramState& state, Duration now) {
  if (state.cooldownSlot == kNone) return 0;
  return (std::max)(program.slots[state.cooldownSlot].Get(&instance) - now, Duration{0});
}

inline double GetVariable(const Program& program, const Instance& instance, std::size_t index) {
  return Tidy(Load<double>(&instance, program.OffsetOfVariable(index)));  // Even if it is corrupt.
}

/// The variable is at `offset`, and `value` is tidy. `busyIn` may be null.
STANCE_DETAIL_INLINE inline void StoreVariable(Instance& instance, std::size_t index,
                                               std::size_t offset, double value, Call* busyIn) {
  if (busyIn != nullptr && busyIn->pass != nullptr && value != Load<double>(&instance, offset)) {
    auto& changed = busyIn->pass->changedVariables;
    if (!changed) changed.emplace();
    (*changed)[index] = true;
  }
  Store(&instance, offset, value);
}

/// What isn't finite becomes 0. `busyIn` may be null.
inline void SetVariable(const Program& program, Instance& instance, std::size_t index, double value,
                        Call* busyIn) {
  StoreVariable(instance, index, program.OffsetOfVariable(index), Tidy(value), busyIn);
}

/// For an agent that is being started, or restored.
inline void GiveFirstValues(const Program& program, Instance& instance) {
  for (std::size_t i = 0; i < program.variables.size(); ++i)
    SetVariable(program, instance, i, program.variables[i].first, nullptr);
}

/// Makes it a stopped agent.
inline void Clear(const LoadedGraph& graph, Instance& instance) {
  std::memset(instance.Bytes(), 0, graph.bindings.locator.size);
}

/// The seed is scrambled, or its neighbours' streams would be shifted copies.
inline void SeedIfNew(const LoadedGraph& graph, void* agent, Instance& instance) {
  if (graph.randomSlot == kNone || graph.slots[graph.randomSlot].Get(&instance) != 0) return;
  const std::uint64_t seed = Scramble(graph.bindings.seed(agent), 0);
  graph.slots[graph.randomSlot].Set(&instance, static_cast<std::int64_t>(seed));
}

/// SplitMix64, evenly from 0 up to but not including `count`. Only integers are involved, so every
/// platform draws the same.
inline std::uint64_t Draw(const Program& program, Instance& instance, std::uint64_t count) {
  const Slot& slot = program.slots[program.randomSlot];
  const std::uint64_t state = static_cast<std::uint64_t>(slot.Get(&instance)) + 0x9E3779B97F4A7C15;
  slot.Set(&instance, static_cast<std::int64_t>(state));
  return Avalanche(state) % count;
}

}  // namespace stance::detail
