#pragma once

// What the observer, the logs and the recorders are told.

#include "stance/graph/detail/tick/call.hpp"

namespace stance::detail {

/// Tells the recorders that follow an agent. `holder` may be null.
inline void ReportDropped(const UntypedGraph* holder, const LoadedGraph& graph, void* agent,
                          EventNumber event, const char* reason) {
  if (holder == nullptr || !holder->followers.HasRecorder()) return;
  holder->followers.ForEach([&](AgentObserver& follower) {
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
  if (!call.IsLost()) ReportDropped(call.holder, *call.graph, call.Frame().agent, event, reason);
}

}  // namespace stance::detail
