#pragma once

// A run as a script for `stance run`, with `expect` lines.

#include "../count.hpp"
#include "player.hpp"

namespace tool::play {

/// Plays the run's inputs again on the latest version, and expects what happens then. So the script
/// passes even if the file was edited on the way.
///
/// Ticks that do the same share a `wait`, and after each `wait` it expects all there is to know. So
/// whatever happens is pinned from both sides: in the tick before, and in its own.
class TestScript {
 public:
  /// `usage` is the command that runs it.
  TestScript(const Player& player, const std::string& usage)
      : version_{*player.Latest()},
        stepper_{{.read = [this] { return version_.script; },
                  .print = [](std::string_view /*text*/) {},
                  .onChange = [this](const stance::GraphChangeReport& report) { Hear(report); },
                  .onAction = [this](const std::string& action,
                                     std::string_view /*state*/) { Hear(action); }}} {
    text = "# " + Printable(usage) + '\n';
    const Setup& setup = player.FirstSetup();
    stepper_.Begin("");
    for (const std::string& line : version_.declarations) Try(line);
    Try("rate " + NumberText(static_cast<float>(setup.rate.value_or(stepper_.Rate()))));
    for (const Word& value : version_.values) {
      if (setup.values.contains(value.name))
        Try("set " + value.name + ' ' + NumberText(setup.values.at(value.name)));
    }
    now_ = {};
    runs_.clear();
    Try("seed " + std::to_string(setup.seed));
    Expect(Observe());

    for (const Step& step : player.Steps()) {
      if (text.size() > stance::kMaxGraphBytes) return;
      if (step.kind == Step::Kind::Tick) Tick(*step.switches);
      if (step.kind != Step::Kind::Command) continue;
      WriteWait();
      Try(*step.line);
      Observe();
    }
    WriteWait();
  }

  /// If it is larger than a script may be, it is not whole.
  std::string text;

 private:
  using Variables = std::vector<std::pair<std::string, double>>;

  /// The agent after a tick.
  struct Outcome {
    std::vector<std::string> states;
    Variables variables;
    long long changes = 0, actions = 0;  ///< Since the start.
    /// What the tick did: its changes and actions in order, and the variables that it changed.
    std::string deeds;
    std::map<std::string, long long> runs;  ///< Since the start, of each of the tick's actions.
  };

  void Hear(const stance::GraphChangeReport& report) {
    if (!report.previousName.empty()) ++now_.changes;
    now_.deeds.append("-> ").append(report.nextName).append("\n");
  }

  void Hear(const std::string& action) {
    ++now_.actions;
    now_.runs[action] = ++runs_[action];
    now_.deeds.append(action).append("\n");
  }

  /// Ends the notes of one tick, and begins the next's.
  Outcome Observe() {
    Outcome outcome = now_;
    outcome.states = stepper_.ActiveNames();
    outcome.variables = SummaryOf(stepper_.Now().graph, stepper_.Now().puppet).variables;
    for (std::size_t i = 0; i < now_.variables.size(); ++i) {
      if (outcome.variables[i] != now_.variables[i])
        outcome.deeds.append(now_.variables[i].first).append(" =\n");
    }
    now_ = {{}, outcome.variables, outcome.changes, outcome.actions, {}, {}};
    return outcome;
  }

  void Tick(const Switches& switches) {
    // Safely under the nine hours that one `wait` may last.
    const auto most = static_cast<long long>(8 * 3600 * stepper_.Rate());
    stepper_.Step(version_.Ticks(1, switches), 1);
    Outcome outcome = Observe();
    if (switches != switches_ || outcome.deeds != last_.deeds || ticks_ == most) WriteWait();
    switches_ = switches;
    last_ = std::move(outcome);
    ++ticks_;
  }

  /// A line is left out if it fails, as when an edit has taken its name away.
  void Try(const std::string& line) {
    if (stepper_.Step(version_.Command(line), 1)) Write(line);
  }

  void Write(const std::string& line) { text += version_.Command(line) + '\n'; }

  void WriteWait() {
    if (ticks_ == 0) return;
    written_ += ticks_;
    text += "# Up to tick " + std::to_string(written_) + '\n';
    text += version_.Ticks(std::exchange(ticks_, 0), switches_) + '\n';
    Expect(last_);
  }

  void Expect(const Outcome& outcome) {
    for (const std::string& state : outcome.states) Write("expect " + state);
    Write("expect " + Count(outcome.changes, "change"));
    Write("expect " + Count(outcome.actions, "action"));
    for (const auto& [action, count] : outcome.runs)
      Write("expect " + action + ' ' + Count(count, "time"));
    constexpr std::size_t kLongLine = 80;
    std::string line;
    for (const auto& [name, value] : outcome.variables) {
      line += (line.empty() ? "expect " : " & ") + name + " == " + NumberText(value);
      if (line.size() > kLongLine) Write(std::exchange(line, {}));
    }
    if (!line.empty()) Write(line);
  }

  const Version& version_;
  Outcome now_;  ///< Of the tick that is running, with the variables as it began.
  std::map<std::string, long long> runs_;
  long long written_ = 0;  ///< Ticks.
  // The `wait` that is not written yet.
  long long ticks_ = 0;
  Switches switches_;
  Outcome last_;
  Stepper stepper_;
};

}  // namespace tool::play
