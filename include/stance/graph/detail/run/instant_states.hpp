#pragma once

#include "stance/graph/detail/run/one_agent.hpp"

namespace stance::detail {

STANCE_DETAIL_NOINLINE inline void RunInstantChain(const AgentInGraph& agent, TickEvents* events) {
  TickEvents none;
  for (int changes = 1; agent.Current().isInstant; ++changes) {
    if (agent.scope->HasRequestFor(*agent.instance)) return;
    if (changes == kMaxChainedChanges) {
      Misuse(
          "Instant states led to each other 128 times, so the agent stays in the last. Give one of "
          "their rules a condition that ends the loop.");
      return;
    }
    const StateRow* const current = &agent.Current();
    if (events != nullptr && events->recording != nullptr)
      events->recording->ListRules({&current, 1});
    OneAgent one{agent, *current, events != nullptr ? *events : none};
    OneAgent::Group open{1};
    RuleWalk{one, *agent.graph, *current, open}.TrySection(*current);
    if (!one.HasChanged()) return;
  }
}

/// For after a change. If it has entered an instant state, this tries that state's own rules, and
/// so on for any that they lead to. Null `events` are none.
inline void RunInstantStates(const AgentInGraph& agent, TickEvents* events = nullptr) {
  if (agent.graph->hasInstantStates) [[unlikely]]
    RunInstantChain(agent, events);
}

}  // namespace stance::detail
