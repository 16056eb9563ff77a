#pragma once

// An instance is plain bytes, which the game may have copied from anywhere.

#include <optional>
#include <string>

#include "stance/graph/detail/tick/loaded_graph.hpp"

namespace stance::detail {

/// Whether the instance is one of that graph's, and its numbers are all safe to compute with.
inline bool IsSound(const Program& program, const Instance& instance) {
  const auto clock = static_cast<std::uint64_t>(instance.Clock());
  return instance.mark == program.mark && clock <= kLatestClock + kLongestTick &&
         instance.state <= program.stateCount && instance.sentBytes <= program.layout.sent.count &&
         instance.sentBytes % 2 == 0 && Load<std::uint64_t>(&instance, sizeof instance) <= clock;
}

/// And is in a state, or on its way to one.
inline bool IsRunning(const Program& program, const Instance& instance) {
  return IsSound(program, instance) &&
         (instance.state != 0 || program.At(instance.heading) != nullptr);
}

/// Always false. `Adopt` would move an agent into any graph, so the message offers it only for a
/// file of the same name.
STANCE_DETAIL_COLD inline bool WrongGraph(const LoadedGraph& graph, const Instance& instance) {
  const std::optional<std::string> own =
      instance.mark != graph.mark ? LoadedGraph::FindFileByMark(instance.mark) : std::nullopt;
  std::string message = "The agent's GraphInstance belongs to another graph";
  message += own ? ", from " + Quoted(*own) : ", which is no longer loaded, or it is corrupt";
  message += ". So this call on the graph from " + Quoted(graph.files[0]) + " was ignored. ";
  message += own ? "Make the call on the agent's own graph. " : "";
  if (own == graph.files[0])
    message += "If this is a newer version of that file, call Adopt(agent, oldGraph) first. ";
  message += "To begin afresh on this one, assign {} to the instance, and then Start the agent.";
  return Misuse(message.c_str());
}

/// For a quiet tick, which begins without checking the instance. False after misuse.
STANCE_DETAIL_INLINE inline bool RequireSound(const LoadedGraph& graph, const Instance& instance) {
  return IsSound(graph, instance) || (instance.mark != 0 && WrongGraph(graph, instance));
}

}  // namespace stance::detail
