#pragma once

// Reads what `stance::ToTrace` writes. docs/playground.md has the format.

#include <stance/inspect/trace.hpp>

#include "timeline.hpp"

namespace tool::play {

class Trace {
 public:
  static constexpr std::size_t kMostEntries = 100'000;

  /// Where the agent is after an entry.
  struct Entry {
    Moment at;
    std::vector<std::string> active;
    std::string text;
  };

  /// Check `error` before anything else. The chart's places have `graphName` for a URI.
  Trace(const std::string& bytes, const std::string& graphName) {
    const DecodedText decoded = DecodeText(bytes);
    const Json trace = lsp::ParseMessage(decoded.text);
    error = !decoded.error.empty() ? decoded.error : Check(trace, decoded.text);
    if (!error.empty()) return;
    graph = lsp::TextOf(trace["graph"]);
    error = graph.empty() ? DrawChanges(trace["entries"]) : DrawGraph(graphName);
    if (error.empty()) ReadEntries(trace["entries"], Seconds(trace["endMs"]));
  }

  [[nodiscard]] long long TickNearest(double time) const {
    const auto next = std::ranges::upper_bound(entries, time, {},
                                               [](const Entry& entry) { return entry.at.time; });
    return next != entries.begin() ? (next - 1)->at.tick : 0;
  }

  std::string error;
  std::string graph;  ///< Its text. Empty for a machine of fsm/.
  std::optional<Chart> chart;
  Timeline timeline;
  std::vector<Entry> entries;  ///< The first and the last are the two ends of the log.

 private:
  static double Seconds(const Json& milliseconds) { return milliseconds.get<double>() / 1000; }
  static bool IsTime(const Json& time) { return time.is_number_unsigned() && time <= 1e15; }
  static bool AreTexts(const Json& object, std::initializer_list<const char*> keys) {
    return std::ranges::all_of(keys,
                               [&](const char* key) { return lsp::At(object, key).is_string(); });
  }

  static std::string Check(const Json& trace, std::string_view text) {
    using lsp::At;
    if (trace.is_discarded() && text.substr(0, 100).find("\"stance trace\"") != std::string::npos)
      return "the trace is cut short or damaged";
    if (At(trace, "format") != "stance trace")
      return "this is not a trace; a game writes one with stance::ToTrace";
    if (At(trace, "version").is_number() && trace["version"] > stance::kTraceVersion)
      return "the trace is from a later release of Stance";
    const Json& entries = At(trace, "entries");
    if (entries.size() > kMostEntries)
      return "the trace has more than the limit of " + std::to_string(kMostEntries) + " entries";
    const auto isText = [](const Json& name) { return name.is_string(); };
    Json last = 0;
    const auto isEntry = [&](const Json& entry) {
      const Json &active = At(entry, "active"), &time = At(entry, "ms");
      return AreTexts(entry, {"from", "to", "rule", "text"}) && At(entry, "changed").is_boolean() &&
             IsTime(time) && std::exchange(last, time) <= time && active.is_array() &&
             active.size() <= stance::kMaxRegions &&
             std::all_of(active.begin(), active.end(), isText);
    };

    const bool isSound = At(trace, "version") == stance::kTraceVersion &&
                         At(trace, "graph").is_string() && entries.is_array() &&
                         std::all_of(entries.begin(), entries.end(), isEntry) &&
                         IsTime(At(trace, "endMs")) && last <= trace["endMs"];
    if (!isSound) return "the trace is cut short or damaged";
    return entries.empty() ? "the trace is empty, as nothing had changed since its log began" : "";
  }

  static stance::GraphChangeReport ReportOf(const Json& entry) {
    stance::GraphChangeReport report;
    report.previousName = entry["from"].get_ref<const std::string&>();
    report.nextName = entry["to"].get_ref<const std::string&>();
    report.rule = entry["rule"].get_ref<const std::string&>();

    return report;
  }

  /// The line is that of the game's own file, and not of the text in the trace.
  static std::string WithoutLine(std::string text) {
    const std::size_t line = text.find(", by line "), end = text.find(':', line);
    return end != std::string::npos ? text.erase(line + 4, end - line - 4) : text;
  }

  std::string DrawChanges(const Json& logged) {
    stance::ChangeLog log;
    for (const Json& entry : logged) {
      if (entry["changed"] == true) log.Add(ReportOf(entry));
    }
    chart.emplace(log);
    return "";
  }

  std::string DrawGraph(const std::string& name) {
    const auto definition = stance::ParseDefinition(graph, name);
    if (!definition) return "the graph in the trace is damaged";
    chart.emplace(*definition, std::identity{});
    return "";
  }

  /// Times count from the first entry, as the log may have dropped earlier ones.
  void ReadEntries(const Json& logged, double end) {
    const double start = Seconds(logged[0]["ms"]);
    const auto add = [&](double time, std::vector<std::string> active, std::string text) {
      const Moment at{entries.size(), static_cast<long long>(entries.size()), time - start};
      std::erase(active, "");
      entries.push_back({at, std::move(active), std::move(text)});
      return at;
    };
    add(start, {lsp::TextOf(logged[0]["from"])}, "The log begins.");
    timeline.SetActive({}, *chart, entries[0].active);
    for (const Json& entry : logged) {
      const stance::GraphChangeReport report = ReportOf(entry);
      const bool hasChanged = entry["changed"] == true;
      const Moment at =
          add(Seconds(entry["ms"]),
              hasChanged ? entry["active"].get<std::vector<std::string>>() : entries.back().active,
              WithoutLine(lsp::TextOf(entry["text"])));
      if (hasChanged) {
        timeline.SetActive(at, *chart, entries.back().active, report.nextName);
        timeline.AddChange(at, report);
      } else {
        timeline.AddMark(at, chart->RegionOf(report.previousName),
                         "not " + std::string{ShortName(report.nextName)});
      }
    }
    add(end, entries.back().active, "The log ends.");
  }
};

}  // namespace tool::play
