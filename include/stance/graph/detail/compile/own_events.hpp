#pragma once

// `send Perfect`. It is bound as a game would bind it: as an action that sends the event to its own
// agent. So the tick knows nothing of it.

#include <string>

#include "stance/graph/detail/bind/bound_names.hpp"
#include "stance/graph/detail/program.hpp"
#include "stance/graph/detail/syntax/document.hpp"

namespace stance::detail {

/// No game can bind this name.
inline std::string SendActionName(const BoundCondition& event) { return "send " + event.name; }

/// Binds each event that the file sends, unless the game has, and the action that sends it.
inline void BindOwnEvents(const Document& document, BindingTable& bindings) {
  const auto bind = [&](const Expression& action) {
    if (action.kind != Expression::Kind::Send) return;
    BoundList<BoundCondition>& conditions = bindings.conditions;
    if (!conditions.index.Find(action.name.text).Exists()) {
      const Declaration* const declared = document.FindDeclaration(action.name.text);
      Append(conditions, action.name.text)->isStateEvent =
          declared != nullptr && declared->kind == Declaration::Kind::StateEvent;
    }
    const std::size_t index = conditions.index.Find(action.name.text).value;
    const std::string name = SendActionName(conditions.items[index]);
    if (FindExact(bindings.actions, name) != nullptr) return;
    EventId id;
    IdAccess::Of(id) = {HashName(conditions.items[index].name), static_cast<std::uint32_t>(index)};
    SetCallable(Append(bindings.actions, name)->run, id,
                [](EventId& event, HookContext& context, const Argument* /*none*/) {
                  context.Send(event);
                  return false;
                });
  };
  for (const WrittenSection& section : document.sections) ForEachExpressionIn(section, bind);
}

/// For a program that has compiled.
inline void WarnOfUnheardEvents(const Document& document, const BindingTable& bindings,
                                const Program& program, DiagnosticList& diagnostics) {
  const auto warn = [&](const Expression& action) {
    if (action.kind != Expression::Kind::Send ||
        diagnostics.WouldDrop(Severity::Warning, action.name.span))
      return;
    const std::size_t bound = bindings.conditions.index.Find(action.name.text).value;
    if (program.eventNumbers[bound] < program.namedEventCount) return;
    NearestName nearest{action.name.text};
    for (std::size_t event = 0; event < program.namedEventCount; ++event)
      nearest.Offer(bindings.conditions.items[program.events[event].bound].name);
    const std::string& meant = nearest.Name();
    diagnostics.Warning(action.name.span,
                        "no rule names the event " + Quoted(action.name.text) +
                            (meant.empty() ? "" : ", though one names " + Quoted(meant)),
                        meant);
  };
  for (const WrittenSection& section : document.sections) ForEachExpressionIn(section, warn);
}

}  // namespace stance::detail
