#pragma once

#include <cstddef>
#include <cstdint>

#include "stance/graph/detail/run/change.hpp"

// Carries out the forces and stops that hooks asked for while their agents were busy.

namespace stance::detail {

/// For the agent at `index` in the scope. False if it had no request.
inline bool RunWaitingRequest(const AgentInGraph& agent, BusyScope& scope, std::size_t index) {
  const std::uint64_t request = scope.TakeRequest(index);
  const Tables& tables = *agent.graph;
  if (request == kNoRequest) return false;
  if (request == kStopRequest) {
    if (tables.Runs(*agent.instance)) Change{agent, tables.Root()}.Make();
    scope.TakeRequest(index);  // Whatever the exits asked for.
  } else if (const StateRow* target = tables.At(tables.fullNames.FindHash(request))) {
    Change{agent, *target}.Make(nullptr, Forced::Yes);
  } else {
    Misuse("A hook forced a state that the reloaded graph lacks, so the request was dropped.");
  }
  return true;
}

/// Runs the requests of all the scope's agents, and those that they cause. `agentAt` takes an
/// index.
template <class TAgentAt>
STANCE_DETAIL_NOINLINE void RunWaitingRequestsOfAll(BusyScope& scope, TAgentAt agentAt) {
  const std::size_t count = scope.Count();
  for (int round = 1; round < kMaxChainedChanges; ++round) {
    bool any = false;
    for (std::size_t i = 0; i < count; ++i) any = RunWaitingRequest(agentAt(i), scope, i) || any;
    if (!any) return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (scope.TakeRequest(i) != kNoRequest) ChainTooLong();
  }
}

/// For a scope of one agent.
inline void RunWaitingRequests(const AgentInGraph& agent, BusyScope& scope) {
  if (scope.HasRequests()) [[unlikely]] {
    RunWaitingRequestsOfAll(scope, [&agent](std::size_t /*index*/) { return agent; });
  }
}

}  // namespace stance::detail
