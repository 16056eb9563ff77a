#pragma once

// Which state of a graph continues a state of an earlier version. Ids, `Adopt` and saves all ask
// here. Among the states of the same short name, it is the first of these that exists:
//
//   1. The one of the same full name.
//   2. The only one that wasn't there before, wherever it has moved. A save can't know that.
//   3. The one that has only gained parents: `Alive.Water.Move` for `Water.Move`. If several fit,
//      it is the one whose parents the others all have.

#include <string_view>
#include <vector>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// Case and suffixes don't count. Bit N of `leftOut` leaves out the part at level N.
STANCE_DETAIL_NOINLINE inline std::uint32_t HashPath(std::string_view name, unsigned leftOut = 0) {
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

/// Completes the ids of a state and of its namesakes, of which it is the first.
inline void IdentifyNamesakes(Program& program, const ProgramState& first,
                              std::uint32_t shortName) {
  std::size_t sharedParents = first.depth - 1U;
  std::uint32_t sum = 0;
  for (StateIndex index = first.index; index != 0; index = program.states[index].nextNamesake) {
    const ProgramState& state = program.states[index];
    sum += HashPath(state.name);
    std::size_t same = 0;
    while (same < sharedParents && same + 1 < state.depth && state.path[same] == first.path[same])
      ++same;
    sharedParents = same;
  }
  for (StateIndex index = first.index; index != 0; index = program.states[index].nextNamesake) {
    ProgramState& state = program.states[index];
    std::string_view telling = state.name;
    for (std::size_t level = 0; level < sharedParents; ++level) TakePart(telling);
    const auto low = static_cast<std::uint32_t>(Avalanche(HashName(telling)));
    const std::uint64_t key = std::uint64_t{shortName} << 32 | low;
    const std::uint32_t fullName = HashPath(state.name);
    IdAccess::Of(state.id) = {key, fullName, sum - fullName};
    program.statesByKey.Add(key) = index;
  }
}

/// Completes each state's id, and the indices that `FindSuccessor` searches.
inline void IdentifyStates(Program& program) {
  std::vector<std::uint32_t> shortNames(program.states.size());
  for (std::size_t index = program.stateCount; index != 0; --index) {
    ProgramState& state = program.states[index];
    shortNames[index] = HashPath(ShortName(state.name));
    std::uint64_t& first = program.firstNamesakes.Add(shortNames[index]);
    state.nextNamesake = static_cast<StateIndex>(first);
    first = index;
  }
  for (std::size_t index = 1; index <= program.stateCount; ++index) {
    if (*program.firstNamesakes.Find(shortNames[index]) == index)
      IdentifyNamesakes(program, program.states[index], shortNames[index]);
  }
}

/// Null if there is none. `earlier` is the graph that `old` is from, where the caller has it.
inline const ProgramState* FindSuccessor(const Program& program, const StateIdentity& old,
                                         const Program* earlier = nullptr) {
  if (old.place.mark == program.mark) return program.At(old.place.index);
  if (const std::uint64_t* const index = program.statesByKey.Find(old.key)) {
    const ProgramState& same = program.states[static_cast<std::size_t>(*index)];
    if (IdAccess::Of(same.id).fullName == old.fullName) return &same;
  }
  const std::uint64_t* const firstIndex = program.firstNamesakes.Find(old.key >> 32);
  if (firstIndex == nullptr) return nullptr;
  const ProgramState* const first = program.At(static_cast<std::size_t>(*firstIndex));
  for (const ProgramState* state = first; state != nullptr;
       state = program.At(state->nextNamesake)) {
    if (IdAccess::Of(state->id).fullName == old.fullName) return state;
  }
  const StateIdentity any = IdAccess::Of(first->id);
  if (any.fullName + any.namesakes == old.namesakes) return nullptr;  // Only it is gone.

  const auto fits = [&](const ProgramState& state) {
    const bool isNew =
        earlier == nullptr || !earlier->fullNames.FindHash(HashName(state.name)).Exists();
    return isNew && HasOnlyGainedParents(state, old.fullName);
  };
  const ProgramState* best = nullptr;
  for (const ProgramState* state = first; state != nullptr;
       state = program.At(state->nextNamesake)) {
    if (IdAccess::Of(state->id).namesakes == old.namesakes) return state;
    if ((best == nullptr || state->depth < best->depth) && fits(*state)) best = state;
  }
  if (best == nullptr) return nullptr;
  for (const ProgramState* state = first; state != nullptr;
       state = program.At(state->nextNamesake)) {
    if (fits(*state) && !HasOnlyGainedParents(*state, IdAccess::Of(best->id).fullName))
      return nullptr;
  }
  return best;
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
