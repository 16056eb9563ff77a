#pragma once

#include <cstddef>
#include <utility>

#include "stance/graph/detail/run/instant_states.hpp"

// Carries out the forces and stops that hooks asked for while their agents were busy.

namespace stance::detail {

/// The limit is for each agent, as a chain through many agents is no loop.
inline void RunWaitingRequest(const AgentInGraph& agent, WaitingRequest& request) {
  request.from = WaitingRequest::From::Nobody;
  request.stopsTick = false;
  if (request.earlierCount + 1 >= kMaxChainedChanges) {
    ChainTooLong();
    return;
  }
  ++request.earlierCount;
  if (request.target != 0) {
    Change{agent, agent.graph->states[request.target], request.kind}.Make(nullptr, true);
    RunInstantStates(agent);
  } else if (agent.graph->Runs(*agent.instance)) {
    Change{agent, agent.graph->Root()}.Make();
    request.from = WaitingRequest::From::Nobody;  // Whatever the exits asked for.
  }
}

/// Goes through the scope's agents in order, again and again, until none has a request. `agentAt`
/// takes an index.
template <class TAgentAt>
STANCE_DETAIL_NOINLINE void RunWaitingRequestsOfAll(BusyScope& scope, TAgentAt agentAt) {
  WaitingRequest* const requests = &scope.RequestAt(0);
  const std::size_t count = scope.Count();
  for (bool any = true; std::exchange(any, false);) {
    for (std::size_t i = 0; i < count; ++i) {
      if (requests[i].from == WaitingRequest::From::Nobody) continue;
      RunWaitingRequest(agentAt(i), requests[i]);
      any = true;
    }
  }
}

/// For a scope of one agent.
inline void RunWaitingRequests(const AgentInGraph& agent) {
  if (agent.scope->HasRequests()) [[unlikely]] {
    RunWaitingRequestsOfAll(*agent.scope, [&agent](std::size_t /*index*/) { return agent; });
  }
}

}  // namespace stance::detail
