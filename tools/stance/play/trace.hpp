#pragma once

// Reads what `stance::ToTrace` writes. docs/playground.md has the format.

#include "timeline.hpp"
#include "trace_check.hpp"

namespace tool::play {

/// Its times are seconds on the game's clock, and each entry counts as a tick.
class Trace {
 public:
  /// The name of the graph's text, which the chart's places have for a URI.
  static constexpr const char* kGraphName = "traced.fsm";

  /// Where the agent is after an entry.
  struct Entry {
    Moment at;
    std::vector<std::string> active;
    std::string text;
  };

  /// Check `error` before anything else.
  explicit Trace(const std::string& bytes) {
    const DecodedText decoded = DecodeText(bytes);
    Json trace = lsp::ParseMessage(decoded.text);
    UpgradeTrace(trace);
    mayBeHalfWritten = trace.is_discarded() && bytes.size() <= stance::kMaxGraphBytes;
    error = !decoded.error.empty()                         ? decoded.error
            : mayBeHalfWritten && IsCutShort(decoded.text) ? kDamagedTrace
                                                           : TraceCheck::FaultOf(trace);
    if (!error.empty()) return;
    graph = lsp::TextOf(trace["graph"]);
    error = graph.empty() ? DrawChanges(trace) : DrawGraph();
    if (!error.empty()) return;
    ReadEntries(trace);
    variables_ = std::move(trace["variables"]);
  }

  /// The last one up to that time, or else the first.
  [[nodiscard]] std::size_t EntryAt(double time) const {
    const auto next = std::ranges::upper_bound(entries, time, {}, TimeOf);
    return next != entries.begin() ? (next - 1)->at.step : 0;
  }

  /// The first one at that time or later. There may be none, past the end.
  [[nodiscard]] std::size_t FirstEntryFrom(double time) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(entries, time, {}, TimeOf) -
                                    entries.begin());
  }

  /// The name and the value of each whose value then is known.
  [[nodiscard]] Json VariablesAt(double time) const {
    Json known = Json::array();
    for (const Json& variable : variables_) {
      const auto& values = variable["values"].get_ref<const Json::array_t&>();
      const auto next = std::ranges::upper_bound(values, time, {},
                                                 [](const Json& pair) { return Seconds(pair[0]); });
      if (next != values.begin())
        known.push_back({{"name", variable["name"]}, {"value", (*(next - 1))[1]}});
    }
    return known;
  }

  std::string error;
  bool mayBeHalfWritten = false;
  std::string graph;  ///< Its text. Empty for a machine of fsm/.
  std::optional<Chart> chart;
  Timeline timeline;
  std::vector<Entry> entries;  ///< The first and the last are the two ends of the log.

 private:
  static double Seconds(const Json& milliseconds) { return milliseconds.get<double>() / 1000; }
  static double TimeOf(const Entry& entry) { return entry.at.time; }

  /// For text that is no JSON: whether it begins as a trace does.
  static bool IsCutShort(std::string_view text) {
    return text.substr(0, 100).find("\"stance trace\"") != std::string::npos ||
           std::string_view{R"({"format": "stance trace")"}.starts_with(text);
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

  std::string DrawChanges(const Json& trace) {
    stance::ChangeLog log;
    for (const Json& state : trace["active"]) {
      stance::GraphChangeReport start;
      start.nextName = state.get_ref<const std::string&>();
      log.Add(start);
    }
    for (const Json& entry : trace["entries"]) {
      if (entry["changed"] == true) log.Add(ReportOf(entry));
    }
    chart.emplace(log);
    return "";
  }

  std::string DrawGraph() {
    const auto definition = stance::ParseDefinition(graph, kGraphName);
    if (!definition) return "the graph in the trace is damaged";
    chart.emplace(*definition, std::identity{});
    return "";
  }

  void ReadEntries(const Json& trace) {
    const Json &logged = trace["entries"], &activity = trace["activity"];
    auto active = trace["active"].get<std::vector<std::string>>();
    if (active.empty()) active = {lsp::TextOf(logged[0]["from"])};
    const Moment start = Add(Seconds(trace["startMs"]), std::move(active), "The log begins.");
    timeline.SetActive(start, *chart, entries[0].active);
    if (trace["activityMs"] > trace["startMs"]) activitySince_ = Seconds(trace["activityMs"]);
    auto done = activity.begin();
    for (std::size_t i = 0; i <= logged.size(); ++i) {
      for (; done != activity.end() && (*done)["after"] <= i; ++done) AddActivity(*done);
      if (i < logged.size()) AddLogged(logged[i]);
    }
    Add(Seconds(trace["endMs"]), entries.back().active, "The log ends.");
  }

  Moment Add(double time, std::vector<std::string> active, std::string text) {
    if (activitySince_ && time > *activitySince_) {
      Add(*std::exchange(activitySince_, std::nullopt), entries.back().active,
          "The log has dropped the actions and events up to here.");
    }
    const Moment at{entries.size(), static_cast<long long>(entries.size()),
                    entries.empty() ? time : std::max(time, entries.back().at.time)};
    std::erase(active, "");
    entries.push_back({at, std::move(active), std::move(text)});
    return at;
  }

  void AddLogged(const Json& entry) {
    const stance::GraphChangeReport report = ReportOf(entry);
    const bool hasChanged = entry["changed"] == true;
    const Moment at =
        Add(Seconds(entry["ms"]),
            hasChanged ? entry["active"].get<std::vector<std::string>>() : entries.back().active,
            WithoutLine(lsp::TextOf(entry["text"])));
    if (hasChanged) {
      timeline.SetActive(at, *chart, entries.back().active, report.nextName);
      timeline.AddChange(at, report);
    } else {
      timeline.AddMark(at, chart->RegionOf(report.previousName),
                       "not " + std::string{ShortName(report.nextName)}, 0);
    }
  }

  void AddActivity(const Json& done) {
    const std::string name = lsp::TextOf(done["name"]), how = lsp::TextOf(lsp::At(done, "event"));
    std::string text = how.empty() ? "Did " + name : name + ' ' + how;
    if (done["count"] != 1) text += ", " + done["count"].dump() + " times";
    const Moment at = Add(Seconds(done["ms"]), entries.back().active, std::move(text));
    timeline.AddMark(at, chart->RegionOf(lsp::TextOf(lsp::At(done, "state"))),
                     how.empty() ? name : name + '!',
                     Seconds(done["lastMs"]) - Seconds(done["ms"]));
  }

  Json variables_;
  std::optional<double> activitySince_;  ///< Until an entry has said so.
};

}  // namespace tool::play
