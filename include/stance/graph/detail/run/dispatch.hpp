#pragma once

#include "stance/graph/detail/run/tick.hpp"

// Handles one event now, with no tick.

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// One agent, in a walk in which only the rules that name the event can fire.
class DispatchWalk : public OneAgent {
 public:
  DispatchWalk(const AgentInGraph& agent, const StateRow& current, TickEvents& events)
      : OneAgent{agent, current, events}, event_{events.held} {}

  [[nodiscard]] bool MayFire(const Rule& rule) const { return (rule.events & event_) != 0; }

  RuleOutcome Fire(BatchIndex member, const Rule& rule) {
    const RuleOutcome outcome = OneAgent::Fire(member, rule);
    fired_ = fired_ || outcome == RuleOutcome::Changed || outcome == RuleOutcome::Acted;
    refused_ = refused_ || outcome == RuleOutcome::Refused;
    if (outcome != RuleOutcome::HeldBack) return outcome;
    for (const Rule& skipped : agent_.graph->states[rule.owner].ownRules) {
      refused_ = refused_ || (skipped.order >= rule.order && CouldFire(skipped));
    }
    return outcome;
  }

  /// For after the walk.
  [[nodiscard]] DispatchResult Result() const {
    if (fired_) return DispatchResult::Fired;
    if (refused_) return DispatchResult::Refused;
    DispatchResult result = DispatchResult::NoRule;
    for (const StateRow* section : current_.Sections()) {
      for (const Rule& rule : section->ownRules) {
        if (!MayFire(rule)) continue;
        const bool shielded = current_.IsShieldedFrom(*section) && rule.Interrupts();
        if (shielded && CouldFire(rule) &&
            !IsHeldBack(*agent_.graph, *agent_.instance, current_, rule)) {
          return DispatchResult::Refused;
        }
        result = DispatchResult::ConditionFalse;
      }
    }
    return result;
  }

 private:
  /// It names the event, and isn't a `once` that has fired.
  [[nodiscard]] bool CouldFire(const Rule& rule) const {
    return MayFire(rule) && !rule.HasFiredOnce(*agent_.instance);
  }

  EventSet event_;
  bool fired_ = false;
  bool refused_ = false;
};

inline bool IsUpdatingCrowd(const LoadedGraph& graph) {
  for (BusyEntry* entry = graph.InnermostScope(); entry != nullptr;
       entry = entry->OuterOutsideTree()) {
    if (entry->IsBatch() && static_cast<BusyScope*>(entry)->tables == &graph) return true;
  }
  return false;
}

STANCE_DETAIL_API DispatchResult Dispatch(const UntypedGraph& graph, void* object,
                                          const EventName& event, const Payload* payload) {
  const AgentInGraph found = AgentInGraph::Of(graph, object);
  if (!found) return DispatchResult::Invalid;
  const LoadedGraph& tables = *found.graph;
  if (found.FindScope() != nullptr || IsUpdatingCrowd(tables)) {
    Misuse(
        "Dispatch was called on an agent that is being ticked or changed, or during a crowd's "
        "update, and was ignored. From a hook, use Send.");
    return DispatchResult::Invalid;
  }
  const std::size_t index = MatchEvent(tables, event);
  if (index == NameIndex::kNone) NoSuchEvent(tables, event);
  if (index == NameIndex::kNone || found.OwnTables() == nullptr || !tables.Runs(*found.instance)) {
    return DispatchResult::Invalid;
  }

  const BusyAgent agent{found};
  agent.scope->payload = payload;
  const StateRow& current = *agent.Current().leaf;
  if (&current != &agent.Current()) EnterMissingChild(agent, agent.Current());

  // The events that wait in the instance count as sent for later, so nothing here uses them up.
  TickEvents events{EventBit(tables.eventNumbers[index]), ~EventSet{0}, true};
  const auto recording =
      graph.followers.HasRecorder() ? BeginRecording(agent, events.held) : nullptr;
  events.recording = recording.get();
  DispatchWalk walk{agent, current, events};
  OneAgent::Group open{1};
  RuleWalk{walk, tables, current, open}.TryAllSections();
  const DispatchResult result = walk.Result();
  const EventSet unused = std::exchange(events.held, 0);
  if (walk.HasChanged()) RunInstantStates(agent, &events);
  if (recording) {
    ReportDropped(graph, tables, object, unused, recording->WhyUnused(unused));
    TickRecord& record = recording->Finish();
    record.dispatched = tables.bindings.conditions.items[index].name;
    ReportRecord(agent, record);
  }
  RunWaitingRequests(agent);
  return result;
}

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
