#pragma once

// What `stats` prints: where the agent has spent its time, and which rules it has never used.

#include <array>
#include <cstdio>
#include <map>
#include <set>
#include <stance/inspect/tick_recorder.hpp>
#include <string>
#include <utility>

#include "puppet.hpp"

namespace tool {

class Stats {
 public:
  /// A parent counts as entered when the agent comes from outside it.
  void CountChange(const stance::GraphChangeReport& report) {
    const std::string previous = std::string{report.previousName} + '.';
    for (const std::string& level : LevelsOf(report.nextName)) {
      if (level == report.nextName || !previous.starts_with(level + '.'))
        ++states_[MatchKey(level)].entries;
    }
    fired_.emplace(report.line, report.rule);
  }

  /// For after each tick and each dispatch.
  void CountRecord(const stance::TickRecord& record) {
    for (const stance::RuleRecord& rule : record.rules) {
      if (rule.status == stance::RuleStatus::Fired) fired_.emplace(rule.line, rule.text);
    }
    if (!record.dispatched.empty()) return;
    ++ticks_;
    for (const std::string& level : LevelsOf(record.state)) ++states_[MatchKey(level)].ticks;
  }

  [[nodiscard]] std::string Text(const Document& document) {
    std::string text = "entries    time  state\n";
    std::string unused;
    for (const WrittenSection& section : document.sections) {
      for (const WrittenRule& rule : section.rules) {
        if (fired_.contains({rule.span.line, std::string{rule.text}})) continue;
        unused += "  " + document.LineOf(rule.span, {}) + ": " + std::string{rule.text} + '\n';
      }
      if (section.IsAnyState()) continue;
      const Counts counts = states_[MatchKey(section.name.text)];
      std::array<char, 48> row{};
      std::snprintf(
          row.data(), row.size(), "%7lld  %5.1f%%  ", counts.entries,
          ticks_ != 0 ? 100 * static_cast<double>(counts.ticks) / static_cast<double>(ticks_) : 0);
      text += row.data() + std::string{section.name.text} + '\n';
    }
    return text +
           (unused.empty() ? "Every rule has fired.\n" : "These rules never fired:\n" + unused);
  }

 private:
  struct Counts {
    long long entries = 0;
    long long ticks = 0;
  };

  /// The full names of its parents, and its own.
  static std::vector<std::string> LevelsOf(std::string_view state) {
    std::vector<std::string> levels;
    for (std::size_t end = 1; end <= state.size(); ++end) {
      if (end == state.size() || state[end] == '.') levels.emplace_back(state.substr(0, end));
    }
    return levels;
  }

  std::map<std::uint64_t, Counts> states_;
  std::set<std::pair<int, std::string>> fired_;  ///< By line and text.
  long long ticks_ = 0;
};

}  // namespace tool
