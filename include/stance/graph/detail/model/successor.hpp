#pragma once

#include <cstdint>
#include <string_view>

#include "stance/core/detail/state_identity.hpp"
#include "stance/graph/detail/containers/list.hpp"
#include "stance/graph/detail/model/tables.hpp"

// Which state of a graph continues a state of an earlier version. Ids, `Adopt` and `Import` all ask
// here. It is the first of these that exists:
//
//   1. The state of the same full name.
//   2. The state that has only gained parents: `Alive.Water.Move` for `Water.Move`. If several fit,
//      it is the one that didn't exist before, or else the one whose parents the others all have.
//   3. The state of the same short name, if that is unique in both graphs. A save can't know that.

namespace stance::detail {

static_assert(StatePath{}.parts.size() == kMaxDepth);

/// `name` is valid, and at most `kMaxDepth` deep.
inline StatePath PathOf(std::string_view name) {
  StatePath path;
  for (std::size_t level = 0; !name.empty(); ++level) {
    const std::uint64_t hash = HashName(TakePart(name), Likeness::AnySuffix);
    path.parts[level] = static_cast<std::uint32_t>(hash ^ hash >> 32) | 1;
  }
  return path;
}

/// The states whose names give that key, once none or some of their parents are left out.
inline std::span<const StateRow* const> StatesThatFit(const Tables& tables, std::uint64_t key) {
  const List<const StateRow*>* const found = tables.byPartialPath.Find(key);
  if (found == nullptr) return {};
  return *found;
}

inline std::uint32_t SumOfKeys(std::span<const StateRow* const> states) {
  std::uint32_t sum = 0;
  for (const StateRow* state : states) sum += static_cast<std::uint32_t>(state->Identity().key);
  return sum;
}

/// Whether `longer` is `shorter` with at least one more parent.
inline bool HasOnlyMoreParents(const StatePath& longer, const StatePath& shorter) {
  for (unsigned parentSet = 0; parentSet + 1 < longer.ParentSetCount(); ++parentSet) {
    if (longer.KeyWith(parentSet) == shorter.Key()) return true;
  }
  return false;
}

/// Of those states, the one whose parents the others all have, or null. It passes over any that
/// `earlier` has too, if that isn't null.
inline const StateRow* FewestParents(std::span<const StateRow* const> states,
                                     const Tables* earlier) {
  const auto isNew = [earlier](const StateRow* state) {
    return earlier == nullptr || !earlier->fullNames.FindHash(state->Identity().key).Exists();
  };
  const StateRow* best = nullptr;
  for (const StateRow* state : states) {
    if (isNew(state) && (best == nullptr || state->depth < best->depth)) best = state;
  }
  for (const StateRow* state : states) {
    if (state == best || !isNew(state)) continue;
    if (!HasOnlyMoreParents(state->Identity().path, best->Identity().path)) return nullptr;
  }
  return best;
}

/// Null if there is none. `earlier` is the graph that `old` is from, where the caller has it.
inline const StateRow* FindSuccessor(const Tables& tables, const StateIdentity& old,
                                     const Tables* earlier = nullptr) {
  if (const StateRow* same = tables.At(tables.fullNames.FindHash(old.key))) return same;

  const auto fitting = StatesThatFit(tables, old.path.Key());
  const std::uint32_t sum = SumOfKeys(fitting);
  if (sum != old.rivals) {  // Else they are just those that stood beside it before.
    for (const StateRow* state : fitting) {
      if (sum - static_cast<std::uint32_t>(state->Identity().key) == old.rivals) return state;
    }
    if (const StateRow* state = FewestParents(fitting, earlier)) return state;
  }

  const auto namesakes = StatesThatFit(tables, old.path.ShortKey());
  return old.hasUniqueShortName && namesakes.size() == 1 ? namesakes[0] : nullptr;
}

/// The same for a state of which a save has only the name.
inline const StateRow* FindSuccessor(const Tables& tables, std::string_view name) {
  if (!IsName(name, true) || CountParts(name) > kMaxDepth) return nullptr;
  if (const StateRow* same = tables.At(tables.fullNames.Find(name))) return same;
  return FindSuccessor(tables, StateIdentity{HashName(name), PathOf(name)});
}

}  // namespace stance::detail
