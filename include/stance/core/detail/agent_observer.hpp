#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "stance/core/graph_change_report.hpp"

// What graph/ and inspect/ share, so that neither has to include the other.

namespace stance {
struct TickRecord;
}

namespace stance::detail {

/// Hears what one agent does between its changes, for a trace. A view lasts only for the call.
class ActivityListener {
 public:
  /// Just before it runs. `text` has its arguments, and `state` is the one that it is written in.
  virtual void OnAction(std::string_view text, std::string_view state) = 0;
  /// As it is sent, buffered or dispatched. `how` is such as "is sent", and is a literal.
  virtual void OnEvent(std::string_view name, const char* how) = 0;
  /// For each variable in turn, whenever any may have changed.
  virtual void OnVariable(std::size_t index, std::string_view name, double value) = 0;

 protected:
  ~ActivityListener() = default;
};

/// Hears the changes and refusals of a graph's agents. It is the game's observer, a log or a
/// recorder.
class AgentObserver {
 public:
  virtual ~AgentObserver() = default;
  /// `agent` points at the graph's type of agent.
  virtual void OnReport(void* agent, const GraphChangeReport& report) = 0;

  /// For a `Restore` or an import that has changed the state.
  virtual void OnRestored(void* /*agent*/, const GraphChangeReport& /*report*/) {}

  /// In a graph with regions, after the report of either: each innermost state that is active.
  virtual void OnActive(void* /*agent*/, std::string_view /*state*/) {}

  /// For each state that a change enters, parents and regions too, just before its hook.
  virtual void OnEntered(void* /*agent*/, std::string_view /*state*/) {}

  /// Null unless it wants to hear that agent's actions, events and variables.
  virtual ActivityListener* ListenerOf(void* /*agent*/) { return nullptr; }

  /// For a recorder, before an update or an event changes any agent.
  virtual void OnTicksAhead() {}

  /// For an update or an event that came to nothing.
  virtual void OnNotStarted(void* /*agent*/) {}

  /// Returns whether it wants a record of that agent's tick.
  virtual bool OnTickBegun(void* /*agent*/) { return false; }
  virtual void OnTickEnded(void* /*agent*/, const TickRecord& /*record*/) {}
  virtual void OnEventDropped(void* /*agent*/, std::string_view /*event*/, const char* /*reason*/) {
  }
};

}  // namespace stance::detail
