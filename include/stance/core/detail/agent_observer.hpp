#pragma once

#include <cstdint>

#include "stance/core/named_change_report.hpp"

// What graph/ and inspect/ share, so that neither has to include the other.

namespace stance::detail {

/// Whether a change went past the guards.
enum class Forced : std::uint8_t { No, Yes };

/// Hears the changes and refusals of a graph's agents. It is the game's observer, or a log.
class AgentObserver {
 public:
  virtual ~AgentObserver() = default;
  /// `agent` points at the graph's type of agent.
  virtual void OnReport(void* agent, const GraphChangeReport& report, Forced forced) = 0;
};

}  // namespace stance::detail
