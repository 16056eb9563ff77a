#pragma once

// Which state of a graph continues a state of an earlier version. Ids, `Adopt` and saves all ask
// here. Among the states of the same short name, it is the first of these that exists:
//
//   1. The one of the same full name.
//   2. The only one that wasn't there before, wherever it has moved. A save can't know that.
//   3. The one that has only gained parents: `Alive.Water.Move` for `Water.Move`. If several fit,
//      it is the one whose parents the others all have.

#include <algorithm>
#include <string_view>
#include <vector>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// Case and suffixes don't count. Bit N of `leftOut` leaves out the part at level N.
inline std::uint32_t HashPath(std::string_view name, unsigned leftOut = 0) {
  std::uint64_t hash = 0;
  for (; !name.empty(); leftOut >>= 1) {
    const std::string_view part = TakePart(name);
    if ((leftOut & 1) == 0) hash = Scramble(hash, HashName(part, Likeness::AnySuffix));
  }
  return static_cast<std::uint32_t>(hash) | 1;
}

/// Whether leaving out some of the state's parents, or none, gives the name of that hash.
inline bool HasOnlyGainedParents(const ProgramState& state, std::uint32_t oldName) {
  for (unsigned leftOut = 0; leftOut < 1U << (state.depth - 1); ++leftOut) {
    if (HashPath(state.name, leftOut) == oldName) return true;
  }
  return false;
}

/// Completes each state's id, and the indices that `FindSuccessor` searches.
inline void IdentifyStates(Program& program) {
  for (const ProgramState& state : program.states) {
    if (state.depth != 0) program.namesakes[HashPath(ShortName(state.name))].push_back(state.index);
  }
  for (const auto& [shortName, indices] : program.namesakes) {
    const ProgramState& first = program.states[indices[0]];
    std::size_t sharedParents = first.depth - 1U;
    std::uint32_t sum = 0;
    for (const StateIndex index : indices) {
      const ProgramState& state = program.states[index];
      sum += HashPath(state.name);
      std::size_t same = 0;
      while (same < sharedParents && same + 1 < state.depth && state.path[same] == first.path[same])
        ++same;
      sharedParents = same;
    }
    for (const StateIndex index : indices) {
      ProgramState& state = program.states[index];
      std::string_view telling = state.name;
      for (std::size_t level = 0; level < sharedParents; ++level) TakePart(telling);
      const auto low = static_cast<std::uint32_t>(Avalanche(HashName(telling)));
      const std::uint64_t key = std::uint64_t{shortName} << 32 | low;
      IdAccess::Of(state.id) = {key, HashPath(state.name), sum - HashPath(state.name)};
      program.statesByKey[key] = index;
    }
  }
}

/// Null if there is none. `earlier` is the graph that `old` is from, where the caller has it.
inline const ProgramState* FindSuccessor(const Program& program, const StateIdentity& old,
                                         const Program* earlier = nullptr) {
  const auto identity = [&](StateIndex index) { return IdAccess::Of(program.states[index].id); };
  const auto same = program.statesByKey.find(old.key);
  if (same != program.statesByKey.end() && identity(same->second).fullName == old.fullName) {
    return &program.states[same->second];
  }
  const auto found = program.namesakes.find(static_cast<std::uint32_t>(old.key >> 32));
  if (found == program.namesakes.end()) return nullptr;
  const std::vector<StateIndex>& namesakes = found->second;
  for (const StateIndex index : namesakes) {
    if (identity(index).fullName == old.fullName) return &program.states[index];
  }
  const StateIdentity any = identity(namesakes[0]);
  if (any.fullName + any.namesakes == old.namesakes) return nullptr;  // Only it is gone.

  std::vector<const ProgramState*> fitting;
  for (const StateIndex index : namesakes) {
    const ProgramState& state = program.states[index];
    if (identity(index).namesakes == old.namesakes) return &state;
    const bool isNew =
        earlier == nullptr || !earlier->fullNames.FindHash(HashName(state.name)).Exists();
    if (isNew && HasOnlyGainedParents(state, old.fullName)) fitting.push_back(&state);
  }
  if (fitting.empty()) return nullptr;
  const ProgramState* const best = *std::ranges::min_element(fitting, {}, &ProgramState::depth);
  const auto hasItsParents = [best](const ProgramState* state) {
    return HasOnlyGainedParents(*state, IdAccess::Of(best->id).fullName);
  };
  return std::ranges::all_of(fitting, hasItsParents) ? best : nullptr;
}

/// The same for a state of which a save has only the name.
inline const ProgramState* FindSuccessor(const Program& program, std::string_view name) {
  if (!IsName(name, true)) return nullptr;
  if (const ProgramState* const same = program.At(program.fullNames.Find(name))) return same;
  constexpr std::uint32_t kUnknownNamesakes = 2;  // No sum is likely to be this.
  return FindSuccessor(
      program, {std::uint64_t{HashPath(ShortName(name))} << 32, HashPath(name), kUnknownNamesakes});
}

}  // namespace stance::detail
