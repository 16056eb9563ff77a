#pragma once

// docs/playground.md has the format.

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "stance/graph/detail/text/characters.hpp"
#include "stance/graph/detail/text/numbers.hpp"
#include "stance/inspect/change_log.hpp"

namespace stance::detail {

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

class TraceWriter {
 public:
  /// The names are those that the graph has now.
  TraceWriter(const ChangeLog& log, const std::vector<std::string>& stateNames,
              std::vector<std::string> variableNames)
      : log_{log}, store_{*log.store_}, variableNames_{std::move(variableNames)} {
    for (const std::string& name : stateNames) states_[LogStore::HashOf(name)] = name;
  }

  [[nodiscard]] std::string Write(int version, std::string_view graph) const {
    std::string spaced;
    for (const char letter : graph)
      spaced += letter == '[' && spaced.ends_with('\n') ? "\n[" : std::string{letter};
    const double activitySince = (std::max)(store_.Since(), store_.activity.LostUntil());
    return R"({"format": "stance trace", "version": )" + std::to_string(version) +
           ", \"startMs\": " + Milliseconds(store_.Since()) +
           ", \"activityMs\": " + Milliseconds(activitySince) +
           ", \"endMs\": " + Milliseconds(log_.Time()) + ",\n\"graph\": " + JsonText(spaced) +
           ",\n\"active\": " + (store_.LastDropped() ? ActiveAfter(*store_.LastDropped()) : "[]") +
           ",\n\"entries\": " + Entries() + ",\n\"activity\": " + Activities() +
           ",\n\"variables\": " + Variables() + "}\n";
  }

 private:
  static std::string Milliseconds(double seconds) {
    return std::to_string(std::llround(seconds * 1000));
  }

  static std::string Array(const std::vector<std::string>& items, const char* between) {
    std::string json = "[";
    for (const std::string& item : items) json.append(json.size() > 1 ? between : "").append(item);
    return json + ']';
  }

  [[nodiscard]] std::string ActiveAfter(const LoggedChange& entry) const {
    std::vector<std::string> active;
    for (const std::uint32_t hash : LogStore::ActiveAfter(entry)) {
      if (states_.contains(hash)) active.push_back(JsonText(states_.at(hash)));
    }
    if (active.empty() && entry.Result() == ChangeResult::Allowed && !entry.NextName().empty())
      active.push_back(JsonText(entry.NextName()));
    return Array(active, ", ");
  }

  [[nodiscard]] std::string Entries() const {
    std::vector<std::string> entries;
    for (std::size_t i = 0; i < log_.size(); ++i) {
      const LoggedChange& entry = log_[i];
      entries.push_back(
          "{\"ms\": " + Milliseconds(entry.Time()) +
          ", \"changed\": " + (entry.Result() == ChangeResult::Allowed ? "true" : "false") +
          ", \"from\": " + JsonText(entry.PreviousName()) +
          ", \"to\": " + JsonText(entry.NextName()) + ", \"active\": " + ActiveAfter(entry) +
          ", \"rule\": " + JsonText(entry.Rule()) + ", \"text\": " + JsonText(ToString(entry)) +
          '}');
    }
    return Array(entries, ",\n");
  }

  [[nodiscard]] std::string Activities() const {
    const std::uint64_t dropped = store_.Moment().entries - log_.size();
    std::vector<std::string> activities;
    for (std::size_t i = 0; i < store_.activity.Activities().size(); ++i) {
      const ActivityStore::Activity& done = store_.activity.Activities()[i];
      if (done.first.entries < dropped) continue;
      const auto state = states_.find(done.state);
      activities.push_back(
          "{\"ms\": " + Milliseconds(done.first.time) + ", \"lastMs\": " +
          Milliseconds(done.last.time) + ", \"count\": " + std::to_string(done.count) +
          ", \"after\": " + std::to_string(done.first.entries - dropped) +
          ", \"name\": " + JsonText(done.text.View()) +
          (done.how != nullptr
               ? ", \"event\": " + JsonText(done.how)
               : ", \"state\": " + JsonText(state != states_.end() ? state->second : "")) +
          '}');
    }
    return Array(activities, ",\n");
  }

  [[nodiscard]] std::string Variables() const {
    const ActivityStore& activity = store_.activity;
    std::vector<std::vector<std::string>> values(activity.Variables().size());
    const auto add = [&values](const ActivityStore::Sample& sample) {
      values[sample.variable].push_back('[' + Milliseconds(sample.time) + ", " +
                                        NumberText(sample.value) + ']');
    };
    for (const ActivityStore::Variable& variable : activity.Variables()) add(variable.first);
    for (std::size_t i = 0; i < activity.Samples().size(); ++i) add(activity.Samples()[i]);
    std::vector<std::string> variables;
    for (const std::string& name : variableNames_) {
      for (const ActivityStore::Variable& variable : activity.Variables()) {
        if (variable.name != ShortText{name}) continue;
        variables.push_back("{\"name\": " + JsonText(name) +
                            ", \"values\": " + Array(values[variable.first.variable], ", ") + '}');
      }
    }
    return Array(variables, ",\n");
  }

  const ChangeLog& log_;
  const LogStore& store_;
  std::map<std::uint32_t, std::string> states_;  ///< By `LogStore::HashOf`.
  std::vector<std::string> variableNames_;
};

}  // namespace stance::detail
