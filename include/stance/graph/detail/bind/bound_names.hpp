#pragma once

#include <string>
#include <string_view>

#include "stance/graph/detail/api/load_calls.hpp"
#include "stance/graph/detail/bind/unknown_names.hpp"
#include "stance/graph/graph_instance.hpp"

// Adds names to a binding table, and lists them.

namespace stance::detail {

inline bool RequireName(std::string_view name, bool dots) {
  return IsName(name, dots) ||
         Misuse((Quoted(name) +
                 " was not bound, as no graph file could spell it. Use letters, digits and '_'.")
                    .c_str());
}

/// Null unless the name is spelled exactly so.
template <class TBound>
TBound* FindExact(BoundList<TBound>& list, std::string_view name) {
  const NameIndex::Match match = list.index.FindHash(HashName(name));
  return match.Exists() ? &list.items[match.value] : nullptr;
}

template <class TBound>
TBound* Append(BoundList<TBound>& list, std::string_view name) {
  list.items.emplace_back().name = name;
  list.index.Add(name, list.items.size() - 1);
  return &list.items.back();
}

/// Null, after misuse, unless the name is valid and new.
template <class TBound>
TBound* AppendIfNew(BoundList<TBound>& list, std::string_view name) {
  if (!RequireName(name, false)) return nullptr;
  if (FindExact(list, name) == nullptr) return Append(list, name);
  Misuse(
      (Quoted(name) + " is bound already, and keeps its first meaning. Use another name.").c_str());
  return nullptr;
}

STANCE_DETAIL_API BoundState* AddBoundState(BindingTable& table, std::string_view name) {
  if (!RequireName(name, true)) return nullptr;
  BoundState* const state = FindExact(table.states, name);
  return state != nullptr ? state : Append(table.states, name);
}

STANCE_DETAIL_API BoundCondition* AddBoundCondition(BindingTable& table, std::string_view name) {
  return AppendIfNew(table.conditions, name);
}

STANCE_DETAIL_API BoundField* AddBoundField(BoundCondition& event, std::string_view name) {
  return AppendIfNew(event.fields, name);
}

STANCE_DETAIL_API BoundValue* AddBoundValue(BindingTable& table, std::string_view name) {
  return AppendIfNew(table.values, name);
}

STANCE_DETAIL_API BoundAction* AddBoundAction(BindingTable& table, std::string_view name) {
  return AppendIfNew(table.actions, name);
}

STANCE_DETAIL_API bool AddBoundPhase(BindingTable& table, std::string_view name) {
  BoundPhase* const phase = AppendIfNew(table.phases, name);
  if (phase != nullptr) phase->key = HashName(name);
  return phase != nullptr;
}

STANCE_DETAIL_API Hook* AddPhaseHook(BindingTable& table, BoundState& state,
                                     std::string_view phase) {
  const NameIndex::Match match = table.phases.index.Find(phase);
  if (!match.IsUnique()) {
    NoSuchPhase(table, phase);
    return nullptr;
  }
  while (state.onPhases.size() <= match.value) state.onPhases.emplace_back();
  return &state.onPhases[match.value];
}

/// Such as `(number, text)`. Empty if there are none.
inline std::string ParametersText(const std::vector<Parameter>& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    text += text.empty() ? "(" : ", ";
    text += parameter.kind == Parameter::Kind::Number  ? "number"
            : parameter.kind == Parameter::Kind::Whole ? "integer"
                                                       : "text";
  }
  return text.empty() ? text : text + ')';
}

STANCE_DETAIL_API std::string ListBoundNames(const BindingTable& table) {
  std::string text;
  for (const BoundState& state : table.states.items) text += "state " + state.name + '\n';
  for (const BoundCondition& condition : table.conditions.items) {
    text += condition.trigger ? "trigger " : condition.isStateEvent ? "state event " : "event ";
    text += condition.name + ParametersText(condition.trigger.parameters);
    if (condition.dataType.size != 0)
      text += " with " + std::to_string(condition.dataType.size) + " bytes";
    text += '\n';
    for (const BoundField& field : condition.fields.items)
      text += "field " + condition.name + '.' + field.name + '\n';
  }
  for (const BoundAction& action : table.actions.items) {
    text += (action.run.isEffect ? "effect " : "action ") + action.name +
            ParametersText(action.run.parameters) + '\n';
  }
  for (const BoundValue& value : table.values.items) text += "value " + value.name + '\n';
  for (const BoundState& state : table.states.items) {
    if (state.canEnter) text += "guard enter " + state.name + '\n';
    if (state.canExit) text += "guard exit " + state.name + '\n';
  }
  if (table.allowsUnboundStates) text += "allow unbound states\n";
  if (table.seed) text += "has seed\n";
  if (table.locator.size != sizeof(GraphInstance))
    text += "instance " + std::to_string(table.locator.size) + " bytes\n";
  return text;
}

}  // namespace stance::detail
