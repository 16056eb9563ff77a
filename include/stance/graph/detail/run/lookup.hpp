#pragma once

#include <string>

#include "stance/graph/detail/model/successor.hpp"
#include "stance/graph/detail/names/nearest_name.hpp"

// From a name or an id that the game passes to a place in the tables.

namespace stance::detail {

inline NameIndex::Match MatchState(const Tables& tables, std::string_view name) {
  const NameIndex::Match match = tables.fullNames.Find(name);
  return match.Exists() ? match : tables.shortNames.Find(name);
}

STANCE_DETAIL_COLD inline void NoSuchName(const char* kind, std::string_view name,
                                          const std::string& nearest, const char* fix) {
  Misuse((std::string{"No "} + kind + " is named " + Quoted(name) + ", so the call was ignored. " +
          (nearest.empty() ? fix : "Did you mean " + Quoted(nearest) + '?'))
             .c_str());
}

STANCE_DETAIL_COLD inline void NoSuchState(const Tables& tables, const StateName& state) {
  if (state.IsId()) {
    Misuse(
        "The StateId is empty, or names a state that this graph lacks, so the call was ignored. "
        "Test what FindState returns.");
  } else if (MatchState(tables, state.Name()).Exists()) {
    Misuse((Quoted(state.Name()) +
            " could mean several states, so the call was ignored. Use the full, exact name.")
               .c_str());
  } else {
    NearestName nearest{state.Name()};
    for (const StateRow& row : tables.states) {
      if (row.depth != 0) nearest.Offer(row.name);
    }
    NoSuchName("state", state.Name(), nearest.Name(), "Give it a section in the graph.");
  }
}

/// A designer may remove a state that the game still binds. Asking about that one is no misuse.
enum class Absent : bool { IsMisuse, IsFine };

inline const StateRow* FindState(const Tables& tables, const InstanceData& instance,
                                 const StateName& state, Absent absent) {
  bool known = false;
  if (!state.IsId()) {
    const NameIndex::Match match = MatchState(tables, state.Name());
    if (match.IsUnique()) return tables.At(match);
    if (!match.Exists()) {
      if (const auto target = FindBuiltInTarget(state.Name()))
        return &tables.Resolve(*target, instance);
      known = tables.bindings.states.index.Find(state.Name()).Exists() ||
              tables.bindings.states.index.Find(ShortName(state.Name())).Exists();
    }
  } else {
    const StateIdentity& identity = IdAccess::Of(state.Id());
    const StateRow* row = tables.At(identity.index);
    if (row == nullptr || row->Identity().key != identity.key)
      row = FindSuccessor(tables, identity);
    if (row != nullptr) return row;
    known = static_cast<bool>(state.Id());
  }
  if (!known || absent == Absent::IsMisuse) NoSuchState(tables, state);
  return nullptr;
}

/// Whether the game named a state, or `Default`, `Back` or `Resume`.
inline Target::Kind KindOfTarget(const Tables& tables, const StateName& state) {
  if (state.IsId() || MatchState(tables, state.Name()).Exists()) return Target::Kind::State;
  return FindBuiltInTarget(state.Name()).value_or(Target{}).kind;
}

/// The event's place among the bound conditions, or `NameIndex::kNone`.
inline std::size_t MatchEvent(const Tables& tables, const EventName& event) {
  const auto& conditions = tables.bindings.conditions;
  std::size_t index = IdAccess::Of(event.Id()).index;
  const std::uint64_t key = IdAccess::Of(event.Id()).key;
  if (!event.IsId() || index >= tables.conditionKeys.size() || tables.conditionKeys[index] != key) {
    const auto match =
        !event.IsId() ? conditions.index.Find(event.Name()) : conditions.index.FindHash(key);
    if (!match.IsUnique()) return NameIndex::kNone;
    index = match.value;
  }
  return conditions.items[index].trigger ? NameIndex::kNone : index;
}

STANCE_DETAIL_COLD inline bool NoSuchEvent(const Tables& tables, const EventName& event) {
  if (event.IsId()) {
    return Misuse(
        "The EventId is empty, or names an event that these bindings lack, so the call was "
        "ignored. Test what FindEvent returns.");
  }
  NearestName nearest{event.Name()};
  for (const BoundCondition& condition : tables.bindings.conditions.items) {
    if (!condition.trigger) nearest.Offer(condition.name);
  }
  NoSuchName("event", event.Name(), nearest.Name(), "Declare it with bindings.AddEvent.");
  return false;
}

}  // namespace stance::detail
