#pragma once

// What an agent remembers besides its events: its times, its variables, its random stream and its
// places.

#include <algorithm>
#include <bit>
#include <cstring>

#include "stance/graph/detail/run/call.hpp"

namespace stance::detail {

/// 0 if the agent isn't in that state, or entered it later in the tick than `now`.
inline Duration TimeIn(const Program& program, const Instance& instance, const ProgramState& state,
                       Duration now) {
  if (!program.Current(instance).IsWithin(state)) return 0;
  return (std::max)(now - instance.Entered(state.depth - 1U), Duration{0});
}

/// The moment from which a section's beats and counts are measured. For `[AnyState]` it is the
/// start.
inline Duration SectionStart(const Instance& instance, const ProgramState& section) {
  return section.depth != 0 ? instance.Entered(section.depth - 1U) : 0;
}

inline Duration CooldownLeft(const Program& program, const Instance& instance,
                             const ProgramState& state, Duration now) {
  if (state.cooldownSlot == kNone) return 0;
  return (std::max)(program.slots[state.cooldownSlot].Get(&instance) - now, Duration{0});
}

inline double GetVariable(const Program& program, const Instance& instance, std::size_t index) {
  const auto value = Load<double>(&instance, program.slots[program.variables[index].slot].offset);
  return IsFinite(value) ? value : 0;  // Even if it is corrupt.
}

/// What isn't finite becomes 0. `busyIn` may be null.
inline void SetVariable(const Program& program, Instance& instance, std::size_t index, double value,
                        Call* busyIn) {
  value = Apply(value, Operation::Add, 0);
  if (value == GetVariable(program, instance, index)) return;
  Store(&instance, program.slots[program.variables[index].slot].offset, value);
  if (busyIn == nullptr || busyIn->changed == nullptr) return;
  ChangedVariables& changed = *busyIn->changed;
  (changed ? *changed : changed.emplace()).set(index);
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

/// The places that `push` remembers, the newest first.
class Places {
 public:
  Places(const Program& program, Instance& instance)
      : program_{program}, layout_{program.layout}, instance_{instance} {}

  /// Its innermost state. Null if there are fewer places.
  [[nodiscard]] const ProgramState* At(std::size_t index) const {
    if (index >= layout_.placeCount) return nullptr;
    return program_.At(Load<StateIndex>(&instance_, layout_.Place(index)));
  }

  [[nodiscard]] Duration TimeAt(std::size_t index, std::size_t level) const {
    return Load<Duration>(&instance_, layout_.PlaceTime(index, level)) & (kLongestDuration >> 1);
  }

  /// Remembers where the agent is. The oldest place may fall off.
  void Push(const ProgramState& current, Duration now) {
    std::memmove(Bytes(1), Bytes(0), (layout_.placeCount - 1) * std::size_t{layout_.PlaceBytes()});
    Store(Bytes(0), 0, current.index);
    for (std::size_t level = 0; level < layout_.depth; ++level) {
      const Duration time = level < current.depth ? TimeIn(program_, instance_,
                                                           program_.Level(current, level + 1), now)
                                                  : 0;
      Store(&instance_, layout_.PlaceTime(0, level), time);
    }
    CopySlots(layout_.visits, instance_.Bytes(), layout_.PlaceSlots(instance_.Bytes(), 0));
  }

  /// Puts a section's slots back as they were in that place.
  void RestoreSlots(std::size_t index, const ProgramState& section) {
    CopySlots(section.visitBytes, layout_.PlaceSlots(instance_.Bytes(), index), instance_.Bytes());
  }

  void Erase(std::size_t index) {
    const std::size_t last = layout_.placeCount - 1;
    std::memmove(Bytes(index), Bytes(index + 1), (last - index) * layout_.PlaceBytes());
    std::memset(Bytes(last), 0, layout_.PlaceBytes());
  }

  /// Forgets each place that is in that state.
  void EraseWithin(const ProgramState& state) {
    for (std::size_t index = 0; const ProgramState* const place = At(index);) {
      place->IsWithin(state) ? Erase(index) : static_cast<void>(++index);
    }
  }

 private:
  [[nodiscard]] std::byte* Bytes(std::size_t index) const {
    return instance_.Bytes() + layout_.Place(index);
  }

  static void CopySlots(Range bytes, const std::byte* from, std::byte* to) {
    std::memcpy(to + bytes.first, from + bytes.first, bytes.count);
  }

  const Program& program_;
  const Layout& layout_;
  Instance& instance_;
};

/// A target, as it stands for one agent.
struct ResolvedTarget {
  const ProgramState* state;
  Target::Kind kind;  ///< A `Resume` with no place to go to is `Back`.
};

/// It is not `Stay`.
inline ResolvedTarget Resolve(const Program& program, Instance& instance, Target target) {
  using Kind = Target::Kind;
  if (target.kind == Kind::State) return {&program.states[target.state], Kind::State};
  if (target.kind == Kind::Resume) {
    if (const ProgramState* const place = Places{program, instance}.At(0))
      return {place, Kind::Resume};
    target.kind = Kind::Back;
  }
  const ProgramState* state = target.kind == Kind::Back ? program.At(instance.backState) : nullptr;
  if (state == nullptr) state = program.At(instance.defaultState);
  return {state != nullptr ? state : &program.states[program.first], target.kind};
}

}  // namespace stance::detail
