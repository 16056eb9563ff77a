#pragma once

// What the observer, the logs and the recorders are told.

#include <memory>

#include "stance/core/detail/scoped_flag.hpp"
#include "stance/graph/detail/tick/activity.hpp"

namespace stance::detail {

/// Whether a change may be made, and which state says no.
struct GuardAnswer {
  [[nodiscard]] bool Allows() const { return result == ChangeResult::Allowed; }

  ChangeResult result = ChangeResult::Allowed;
  const StateLabel* refusedBy = &kNoState;
  bool isCoolingDown = false;
};

/// Whether any observer or log hears of changes.
STANCE_DETAIL_INLINE inline bool IsObserved(const Call& call) {
  return call.holder->observer || call.holder->followers;
}

/// For after the report of a change.
inline void ReportActive(const Call& call, void* agent, AgentObserver& follower) {
  if (call.graph->LaneCount() == 1) return;
  for (const StateIndex leaf : call.Active()) {
    if (leaf != 0) follower.OnActive(agent, call.graph->states[leaf].name);
  }
}

/// For a change, or a refusal. `rule` is null if code asked for it.
STANCE_DETAIL_NOINLINE inline void ReportChange(Call& call, const StateLabel& from,
                                                const StateLabel& to, GuardAnswer answer,
                                                const Rule* rule, bool forced) {
  if (call.IsLost()) return;
  GraphChangeReport report{
      from.id, to.id, from.name, to.name, answer.result, answer.refusedBy->name, {}, 0, forced};
  if (rule != nullptr) {
    report.rule = call.graph->Text(rule->text);
    report.line = rule->line;
  }
  void* const agent = call.Frame().agent;
  call.holder->followers.ForEach([&](AgentObserver& follower) {
    follower.OnReport(agent, report);
    if (answer.Allows() && !to.name.empty()) ReportActive(call, agent, follower);
  });
  if (call.holder->followers) ReportVariables(call);
  // A copy, as the observer may replace itself.
  const std::shared_ptr<AgentObserver> observer = call.holder->observer;
  if (observer == nullptr || call.observing) return;
  const ScopedFlag observing{call.observing};
  observer->OnReport(agent, report);
  call.Relocate();
}

/// Tells the logs, and not the observer. Rollback restores on every frame, so only a different
/// state is worth an entry.
inline void ReportRestore(Call& call, const StateLabel& from, const StateLabel& to) {
  if (call.holder->followers) ReportVariables(call);
  if (call.IsLost() || from.name == to.name) return;
  const GraphChangeReport report{from.id, to.id, from.name, to.name, ChangeResult::Allowed,
                                 {},      {},    0};
  call.holder->followers.ForEach([&](AgentObserver& follower) {
    follower.OnRestored(call.Frame().agent, report);
    ReportActive(call, call.Frame().agent, follower);
  });
}

STANCE_DETAIL_NOINLINE inline void ReportEntry(Call& call, const ProgramState& state) {
  if (call.IsLost()) return;
  call.holder->followers.ForEach(
      [&](AgentObserver& follower) { follower.OnEntered(call.Frame().agent, state.name); });
}

/// Tells the recorders that follow an agent.
inline void ReportDropped(const UntypedGraph& holder, const LoadedGraph& graph, void* agent,
                          EventNumber event, const char* reason) {
  if (!holder.followers.HasRecorder()) return;
  holder.followers.ForEach([&](AgentObserver& follower) {
    follower.OnEventDropped(agent, graph.NameOf(event), reason);
  });
}

inline void ReportTicksAhead(const UntypedGraph& holder) {
  if (!holder.followers.HasRecorder()) return;
  holder.followers.ForEach([](AgentObserver& follower) { follower.OnTicksAhead(); });
}

inline void ReportNotStarted(const UntypedGraph& holder, void* agent) {
  if (!holder.followers.HasRecorder()) return;
  holder.followers.ForEach([agent](AgentObserver& follower) { follower.OnNotStarted(agent); });
}

inline void ReportDropped(Call& call, EventNumber event, const char* reason) {
  if (!call.IsLost()) ReportDropped(*call.holder, *call.graph, call.Frame().agent, event, reason);
}

}  // namespace stance::detail
