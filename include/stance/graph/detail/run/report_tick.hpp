#pragma once

#include "stance/graph/detail/run/agent_in_graph.hpp"
#include "stance/graph/detail/run/tick_recording.hpp"

// Tells the recorders that follow an agent what its tick did.

namespace stance::detail {

STANCE_DETAIL_COLD inline void ReportDropped(const UntypedGraph& variable, const Tables& tables,
                                             void* object, EventSet events, const char* reason) {
  for (std::size_t number = 1; number <= tables.events.size(); ++number) {
    if ((events & EventBit(number)) == 0) continue;
    variable.followers.ForEach([&](AgentObserver& follower) {
      follower.OnEventDropped(object, tables.NameOfEvent(number), reason);
    });
  }
}

/// Null unless a recorder follows the agent. Its time has been advanced.
STANCE_DETAIL_COLD inline std::unique_ptr<TickRecording> BeginRecording(const AgentInGraph& agent,
                                                                        EventSet dispatched = 0) {
  bool isWanted = false;
  agent.variable->followers.ForEach(
      [&](AgentObserver& follower) { isWanted = follower.OnTickBegun(agent.object) || isWanted; });
  if (!isWanted) return nullptr;
  auto recording = std::make_unique<TickRecording>(*agent.graph, *agent.instance);
  recording->ListRules(agent.Current().leaf->Sections(), dispatched);
  return recording;
}

inline void ReportRecord(const AgentInGraph& agent, const TickRecord& record) {
  agent.variable->followers.ForEach(
      [&](AgentObserver& follower) { follower.OnTickEnded(agent.object, record); });
}

/// For just before `events.End`, whose drops it foresees on a copy.
STANCE_DETAIL_COLD inline void EndRecording(const AgentInGraph& agent, const TickEvents& events,
                                            short_time::Duration step) {
  const InstanceData& before = *agent.instance;
  InstanceData after = before;
  events.End(after, step);
  for (std::size_t number = 1; number <= kMaxEvents; ++number) {
    const EventSet event = EventBit(number) & before.events & ~after.events;
    if (event != 0)
      ReportDropped(*agent.variable, *agent.graph, agent.object, event,
                    events.recording->WhyUnused(event));
  }
  if (after.buffered == 0) {
    ReportDropped(*agent.variable, *agent.graph, agent.object, EventBit(before.buffered),
                  "its time in the buffer ran out");
  }
  ReportRecord(agent, events.recording->Finish());
}

}  // namespace stance::detail
