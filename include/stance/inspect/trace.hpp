#pragma once

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "stance/graph/detail/syntax/definition.hpp"
#include "stance/graph/load_graph.hpp"
#include "stance/inspect/change_log.hpp"

namespace stance {

/// Of the format that `ToTrace` writes. docs/playground.md describes it.
inline constexpr int kTraceVersion = 1;

namespace detail {

/// A byte that isn't UTF-8 becomes U+FFFD.
inline std::string JsonText(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const char32_t character = TakeCharacter(text);
    if (character == '\n') {
      json += "\\n";
    } else if (character < 32) {
      json.append("\\u00").append({"01"[character / 16], "0123456789abcdef"[character % 16]});
    } else {
      if (character == '"' || character == '\\') json += '\\';
      AppendCharacter(json, character == kBadByte ? 0xFFFD : character);
    }
  }
  return json + '"';
}

inline std::string JsonMilliseconds(double seconds) {
  return std::to_string(std::llround(seconds * 1000));
}

inline std::string TraceEntry(const LoggedChange& entry,
                              const std::map<std::uint32_t, std::string>& states) {
  std::string active;
  for (const std::uint32_t hash : LogStore::ActiveAfter(entry)) {
    if (states.contains(hash))
      active.append(active.empty() ? "" : ", ").append(JsonText(states.at(hash)));
  }
  const bool changed = entry.Result() == ChangeResult::Allowed;
  if (active.empty() && changed && !entry.NextName().empty()) active = JsonText(entry.NextName());
  return "{\"ms\": " + JsonMilliseconds(entry.Time()) +
         ", \"changed\": " + (changed ? "true" : "false") +
         ", \"from\": " + JsonText(entry.PreviousName()) +
         ", \"to\": " + JsonText(entry.NextName()) + ", \"active\": [" + active +
         "], \"rule\": " + JsonText(entry.Rule()) + ", \"text\": " + JsonText(ToString(entry)) +
         '}';
}

inline std::string WriteTrace(const ChangeLog& log, std::string_view graph,
                              const std::vector<std::string>& stateNames) {
  std::string spaced;
  for (const char letter : graph)
    spaced += letter == '[' && spaced.ends_with('\n') ? "\n[" : std::string{letter};
  std::string json = R"({"format": "stance trace", "version": )" + std::to_string(kTraceVersion) +
                     ", \"endMs\": " + JsonMilliseconds(log.Time()) +
                     ",\n\"graph\": " + JsonText(spaced);
  std::map<std::uint32_t, std::string> states;
  for (const std::string& name : stateNames) states[LogStore::HashOf(name)] = name;
  json += ",\n\"entries\": [";
  for (std::size_t i = 0; i < log.size(); ++i)
    json.append(i == 0 ? "\n" : ",\n").append(TraceEntry(log[i], states));
  return json + "]}\n";
}

}  // namespace detail

/// The log of one agent, with its graph as it is now, as a file that the playground and the VS Code
/// extension open:
///
///     std::ofstream{"boss.trace"} << stance::ToTrace(log, graph);
///
/// The times are the log's, so call its `Update` in each tick.
template <class TAgent>
std::string ToTrace(const ChangeLog& log, const Graph<TAgent>& graph) {
  const auto& untyped = detail::GraphAccess::UntypedOf(graph);
  if (untyped.loaded == nullptr) return detail::WriteTrace(log, {}, {});
  return detail::WriteTrace(log, detail::DefinitionOf(*untyped.loaded)->Get().files[0].text,
                            detail::StateNames(untyped));
}

/// The same for a machine of fsm/. Its diagram has the changes that are in the log.
inline std::string ToTrace(const ChangeLog& log) { return detail::WriteTrace(log, {}, {}); }

}  // namespace stance
