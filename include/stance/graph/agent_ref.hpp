#pragma once

#include "stance/graph/graph_instance.hpp"

namespace stance {

/// A parameter that takes an agent which the call may change. Just pass the agent. A handle, such
/// as an entity number, may also be const, since its instance lives elsewhere.
template <class TAgent>
class AgentRef {
 public:
  /// An agent that is too small to hold its own instance is a handle.
  static constexpr bool kIsHandle = sizeof(TAgent) < sizeof(GraphInstance);

  /// Refers to the agent.
  AgentRef(TAgent& agent) : agent_{agent} {}
  /// Refers to a temporary, which lives until the call is over.
  AgentRef(TAgent&& agent) : agent_{agent} {}
  /// Refers to a copy of the handle, which lives until the call is over.
  template <class T = TAgent>
    requires kIsHandle
  AgentRef(const TAgent& handle, T&& copy = T{}) : agent_{copy = handle} {}

  /// The agent.
  [[nodiscard]] TAgent& Get() const { return agent_; }

 private:
  TAgent& agent_;
};

}  // namespace stance
