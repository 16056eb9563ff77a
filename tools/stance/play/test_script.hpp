#pragma once

// A run as a script for `stance run`, with `expect` lines.

#include "player.hpp"

namespace tool::play {

/// Plays the run's inputs again on the latest version, and expects what happens then. So the script
/// passes even if the file was edited on the way.
class TestScript {
 public:
  /// `usage` is the command that runs it.
  TestScript(const Player& player, const std::string& usage)
      : version_{*player.Latest()},
        stepper_{{.read = [this] { return version_.script; },
                  .print = [](std::string_view /*text*/) {},
                  .onChange =
                      [this](const stance::GraphChangeReport& /*report*/) { hasChanged_ = true; },
                  .onAction =
                      [this](const std::string& action, std::string_view /*state*/) {
                        ++runs_[action.substr(0, action.find('('))];
                      }}} {
    text = "# " + Printable(usage) + "\n\n";
    stepper_.Begin("");
    for (const std::string& line : version_.declarations) Try(line);
    const std::optional<double> rate = player.FirstRate();
    Try("rate " + NumberText(static_cast<float>(rate.value_or(stepper_.Rate()))));
    runs_.clear();
    Try("seed " + std::to_string(player.Seed()));
    ExpectStates();

    for (const Step& step : player.Steps()) {
      if (!step.isTick || *step.switches != switches_) WriteTicks();
      switches_ = *step.switches;
      if (step.isTick) {
        stepper_.Step(version_.Ticks(1, switches_), 1);
        ++ticks_;
      } else if (*step.line != ":reload") {
        Try(step.line->substr(step.line->starts_with(':') ? 1 : 0));
      }
      if (hasChanged_) ExpectStates();
    }
    if (ticks_ != 0) ExpectStates();
    ExpectTotals();
  }

  std::string text;

 private:
  /// A line is left out if it fails, as when an edit has taken its name away.
  void Try(const std::string& line) {
    if (stepper_.Step(version_.Command(line), 1)) text += version_.Command(line) + '\n';
  }

  void WriteTicks() {
    // Safely under the nine hours that one `wait` may last.
    const auto most = static_cast<long long>(8 * 3600 * stepper_.Rate());
    for (; ticks_ > 0; ticks_ -= std::min(ticks_, most))
      text += version_.Ticks(std::min(ticks_, most), switches_) + '\n';
  }

  void ExpectStates() {
    WriteTicks();
    hasChanged_ = false;
    for (const std::string& state : stepper_.ActiveNames()) Try("expect " + state);
  }

  void ExpectTotals() {
    Stepper::Snapshot& now = stepper_.Now();
    for (const auto& [name, value] : SummaryOf(now.graph, now.puppet).variables) {
      const double whole = std::floor(value);
      const auto spell = [](double number) { return std::to_string(std::llround(number)); };
      if (std::abs(value) > 1e15) continue;
      Try(whole == value
              ? "expect " + name + " == " + spell(whole)
              : "expect " + name + " >= " + spell(whole) + " & " + name + " < " + spell(whole + 1));
    }
    for (const auto& [action, count] : runs_)
      Try("expect " + action + ' ' + std::to_string(count) + (count == 1 ? " time" : " times"));
  }

  const Version& version_;
  Switches switches_;
  long long ticks_ = 0;  ///< Played with `switches_`, but not yet written.
  bool hasChanged_ = false;
  std::map<std::string, long long> runs_;
  Stepper stepper_;
};

}  // namespace tool::play
