#pragma once

// A run that can be wound back. It is a list of steps, each a line of `stance run`, so any earlier
// moment is found by playing them again from a snapshot.

#include "timeline.hpp"
#include "version.hpp"

namespace tool::play {

/// A tick, a command, or a reload.
struct Step {
  std::shared_ptr<const std::string> line;
  std::shared_ptr<const Version> version;  ///< The one that is running after this step.
  std::shared_ptr<const Switches> switches;
  bool isTick = false;
  long long tick = 0;  ///< After it.
  double time = 0;     ///< The same, in seconds.
};

class Player {
 public:
  static constexpr std::size_t kMostSteps = 250'000, kMostItems = 2'000'000;

  /// The version must load.
  Player(std::shared_ptr<const Version> version, std::uint64_t seed, std::optional<double> rate)
      : latest_{std::move(version)},
        seed_{seed},
        rate_{rate},
        stepper_{{.read = [this] { return steps_[cursor_].version->script; },
                  .print = [this](std::string_view text) { printed_ += text; },
                  .rate = rate,
                  .seed = seed,
                  .onChange = [this](const stance::GraphChangeReport& report) { Hear(report); },
                  .onAction = [this](const std::string& action,
                                     std::string_view state) { Hear(action, state); }}} {
    steps_.push_back({nullptr, latest_, switches_});
    stepper_.Begin("");
    snapshots_.push_back(stepper_.Now());
  }

  /// It takes effect at once, or if the run is wound back, when that plays on.
  void Reload(std::shared_ptr<const Version> version) {
    latest_ = std::move(version);
    if (cursor_ + 1 != steps_.size()) return;
    // Of several edits between two ticks only the last counts, so a half-typed name loses nothing.
    if (cursor_ != 0 && steps_[cursor_].version != steps_[cursor_ - 1].version) GoTo(cursor_ - 1);
    PlayOnFromHere();
  }

  /// Each of these returns why it couldn't, or nothing.
  std::string Tick(long long count) {
    const auto line = std::make_shared<const std::string>(latest_->Ticks(1, *switches_));
    std::string error;
    for (; count > 0 && error.empty(); --count) error = Add(line, true);
    return error;
  }
  std::string Command(const std::string& line) {
    return Add(std::make_shared<const std::string>(latest_->Command(line)), false);
  }

  void SetSwitches(Switches on) { switches_ = std::make_shared<const Switches>(std::move(on)); }

  /// Goes to just after that tick, or for the last one, to the end.
  void Seek(long long tick) {
    const auto first = std::ranges::lower_bound(steps_, tick, {}, &Step::tick);
    auto step =
        tick < End().tick ? static_cast<std::size_t>(first - steps_.begin()) : steps_.size() - 1;
    // What was set before the first tick is part of the start.
    while (tick <= 0 && step + 1 < steps_.size() && !steps_[step + 1].isTick) ++step;
    GoTo(step);
    switches_ = steps_[cursor_].switches;
  }

  [[nodiscard]] long long TickNearest(double time) const {
    const auto next = std::ranges::lower_bound(steps_, time, {}, &Step::time);
    if (next == steps_.end() || next == steps_.begin()) return time > 0 ? End().tick : 0;
    return next->time - time < time - (next - 1)->time ? next->tick : (next - 1)->tick;
  }

  [[nodiscard]] Moment Now() const { return MomentOf(cursor_); }
  [[nodiscard]] Moment End() const { return MomentOf(steps_.size() - 1); }
  [[nodiscard]] const std::shared_ptr<const Version>& Latest() const { return latest_; }
  [[nodiscard]] const Switches& SwitchesOn() const { return *switches_; }
  [[nodiscard]] const Timeline& Past() const { return timeline_; }
  [[nodiscard]] Stepper& Agent() { return stepper_; }
  [[nodiscard]] std::uint64_t Seed() const { return seed_; }
  [[nodiscard]] std::optional<double> FirstRate() const { return rate_; }

  /// Up to the present moment, without the start.
  [[nodiscard]] std::span<const Step> Steps() const {
    return std::span{steps_}.subspan(1, cursor_);
  }

  /// The step of the tick that `Agent().Recorder()` tells of. 0 before the first.
  [[nodiscard]] std::size_t LastTickStep() const { return TickUpTo(cursor_); }

 private:
  static constexpr std::size_t kStepsPerSnapshot = 500;

  [[nodiscard]] Moment MomentOf(std::size_t step) const {
    return {step, steps_[step].tick, steps_[step].time};
  }

  [[nodiscard]] std::size_t TickUpTo(std::size_t step) const {
    while (step != 0 && !steps_[step].isTick) --step;
    return step;
  }

  /// Forgets what came later, and takes up the latest version.
  void PlayOnFromHere() {
    steps_.resize(cursor_ + 1);
    snapshots_.resize(cursor_ / kStepsPerSnapshot + 1);
    timeline_.KeepSteps(cursor_);
    if (steps_.back().version == latest_) return;
    Run(std::make_shared<const std::string>(":reload"), false);
    timeline_.SetActive(Now(), latest_->chart, stepper_.ActiveNames());
  }

  std::string Add(std::shared_ptr<const std::string> line, bool isTick) {
    PlayOnFromHere();
    if (steps_.size() > kMostSteps || timeline_.ItemCount() > kMostItems) {
      return "A run holds up to " + std::to_string(kMostSteps) + " ticks, and " +
             std::to_string(kMostItems) + " changes and actions. Restart it, or drag back.";
    }
    return Run(std::move(line), isTick) ? "" : printed_.substr(printed_.find(' ') + 1);
  }

  bool Run(std::shared_ptr<const std::string> line, bool isTick) {
    const Moment last = End();
    steps_.push_back({std::move(line), latest_, switches_, isTick, last.tick + (isTick ? 1 : 0),
                      last.time + (isTick ? 1 / stepper_.Rate() : 0)});
    if (!RunNext()) return steps_.pop_back(), --cursor_, false;
    if (cursor_ % kStepsPerSnapshot == 0) snapshots_.push_back(stepper_.Now());
    return true;
  }

  bool RunNext() {
    printed_.clear();
    return stepper_.Step(*steps_[++cursor_].line, 1);
  }

  void GoTo(std::size_t step) {
    // The last tick before it must be played, for the recorder to hear.
    const std::size_t snapshot = (std::max<std::size_t>(TickUpTo(step), 1) - 1) / kStepsPerSnapshot;
    if (step < cursor_ || snapshot * kStepsPerSnapshot > cursor_) {
      stepper_.Restore(snapshots_[snapshot]);
      cursor_ = snapshot * kStepsPerSnapshot;
    }
    isReplaying_ = true;
    while (cursor_ < step) RunNext();
    isReplaying_ = false;
  }

  void Hear(const stance::GraphChangeReport& report) {
    if (isReplaying_) return;
    timeline_.SetActive(Now(), latest_->chart, stepper_.ActiveNames(), report.nextName);
    timeline_.AddChange(Now(), report);
  }

  void Hear(const std::string& action, std::string_view state) {
    if (!isReplaying_) timeline_.AddMark(Now(), latest_->chart.RegionOf(state), action);
  }

  std::shared_ptr<const Version> latest_;
  std::uint64_t seed_;
  std::optional<double> rate_;
  std::shared_ptr<const Switches> switches_ = std::make_shared<const Switches>();
  std::vector<Step> steps_;  ///< The first is the start.
  std::size_t cursor_ = 0;   ///< The last step that the agent has made.
  std::vector<Stepper::Snapshot> snapshots_;
  Timeline timeline_;
  std::string printed_;  ///< By the last step.
  bool isReplaying_ = false;
  Stepper stepper_;
};

}  // namespace tool::play
