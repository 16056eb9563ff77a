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

class Stats final : public AgentObserver {
 public:
  void OnEntered(void* /*agent*/, std::string_view state) override {
    ++states_[MatchKey(state)].entries;
  }

  void OnReport(void* /*agent*/, const stance::GraphChangeReport& report) override {
    if (report.result == stance::ChangeResult::Allowed) fired_.emplace(report.line, report.rule);
  }

  /// For after each tick and each dispatch.
  void CountRules(const stance::TickRecord& record) {
    for (const stance::RuleRecord& rule : record.rules) {
      if (rule.status == stance::RuleStatus::Fired) fired_.emplace(rule.line, rule.text);
    }
  }

  /// For before each tick, with the innermost states.
  void CountTick(const std::vector<std::string_view>& states) {
    ++ticks_;
    for (const std::string_view state : states) {
      for (const std::string& level : LevelsOf(state)) {
        Counts& counts = states_[MatchKey(level)];
        if (std::exchange(counts.lastTick, ticks_) != ticks_) ++counts.ticks;
      }
    }
  }

  [[nodiscard]] std::string Text(const Document& document) {
    std::string text = "entries    time  state\n";
    std::string unused;
    std::set<std::pair<int, std::string>> listed;  // Several copies may have the same rule.
    for (const WrittenSection& section : document.sections) {
      for (const WrittenRule& rule : section.rules) {
        const std::pair key{rule.span.line, std::string{rule.text}};
        if (fired_.contains(key) || !listed.insert(key).second) continue;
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
    long long lastTick = 0;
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
