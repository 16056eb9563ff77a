#pragma once

// A run that can be wound back. It is a list of steps, each a line of `stance run`, so any earlier
// moment is found by playing them again from a snapshot.

#include "timeline.hpp"
#include "version.hpp"

namespace tool::play {

/// How a run begins.
struct Setup {
  std::uint64_t seed = 1;
  std::optional<double> rate;  ///< Ticks a second. With none, the file's.
  std::map<std::string, float> values;
};

struct Step {
  enum class Kind : std::uint8_t { Start, Tick, Command, Reload };

  Kind kind;
  std::shared_ptr<const std::string> line;  ///< Of a command.
  std::shared_ptr<const Version> version;   ///< The one that is running after this step.
  std::shared_ptr<const Switches> switches;
  long long tick = 0;  ///< After it.
  double time = 0;     ///< The same, in seconds.
};

class Player {
 public:
  static constexpr std::size_t kMostSteps = 250'000, kMostItems = 2'000'000;

  /// The version must load.
  Player(std::shared_ptr<const Version> version, Setup setup)
      : latest_{std::move(version)},
        setup_{std::move(setup)},
        stepper_{{.read = [this] { return steps_[cursor_].version->script; },
                  .print = [this](std::string_view text) { printed_ += text; },
                  .rate = setup_.rate,
                  .seed = setup_.seed,
                  .values = setup_.values,
                  .onChange = [this](const stance::GraphChangeReport& report) { Hear(report); },
                  .onAction = [this](const std::string& action,
                                     std::string_view state) { Hear(action, state); }}} {
    steps_.push_back({Step::Kind::Start, nullptr, latest_, switches_});
    stepper_.Begin("");
    snapshots_.push_back(stepper_.Now());
  }

  /// It takes effect at once, or if the run is wound back, when that plays on.
  void Reload(std::shared_ptr<const Version> version) {
    latest_ = std::move(version);
    if (IsWoundBack()) return;
    // Of several edits between two ticks only the last counts, so a half-typed name loses nothing.
    if (cursor_ != 0 && steps_[cursor_].version != steps_[cursor_ - 1].version) GoTo(cursor_ - 1);
    PlayOnFromHere();
  }

  /// A run that is wound back is replayed, with its inputs, until one differs. This and `Command`
  /// return why they couldn't, or nothing.
  std::string Tick(long long count) {
    TakeUpEdit();
    while (count > 0 && ReplayTick()) --count;
    std::string error;
    for (; count > 0 && error.empty(); --count) error = Add(Step::Kind::Tick);
    return error;
  }

  std::string Command(const std::string& line) {
    TakeUpEdit();
    const Step* const next = IsWoundBack() ? &steps_[cursor_ + 1] : nullptr;
    if (next == nullptr || next->kind != Step::Kind::Command || *next->line != line)
      return Add(Step::Kind::Command, std::make_shared<const std::string>(line));
    GoTo(cursor_ + 1);
    return "";
  }

  void SetSwitches(Switches on) {
    switches_ = std::make_shared<const Switches>(std::move(on));
    hasSwitched_ = true;
  }

  /// Forgets what came later, and takes up the latest version.
  void PlayOnFromHere() {
    steps_.resize(cursor_ + 1);
    snapshots_.resize(cursor_ / kStepsPerSnapshot + 1);
    timeline_.KeepSteps(cursor_);
    if (steps_.back().version == latest_) return;
    Run(Step::Kind::Reload, nullptr);
    timeline_.SetActive(Now(), latest_->chart, stepper_.ActiveNames());
  }

  /// Goes to just after that tick, or for the last one, to the end.
  void Seek(long long tick) {
    const auto first = std::ranges::lower_bound(steps_, tick, {}, &Step::tick);
    auto step =
        tick < End().tick ? static_cast<std::size_t>(first - steps_.begin()) : steps_.size() - 1;
    // What was set before the first tick is part of the start.
    while (tick <= 0 && step + 1 < steps_.size() && steps_[step + 1].tick == 0) ++step;
    GoWithSwitchesTo(step);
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
  [[nodiscard]] const Setup& FirstSetup() const { return setup_; }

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
    while (step != 0 && steps_[step].kind != Step::Kind::Tick) --step;
    return step;
  }

  [[nodiscard]] bool IsWoundBack() const { return cursor_ + 1 != steps_.size(); }

  /// If the file has been edited since this moment, it plays the later inputs on the new text.
  void TakeUpEdit() {
    if (steps_[cursor_].version == latest_) return;
    const std::vector<Step> later(steps_.begin() + static_cast<std::ptrdiff_t>(cursor_) + 1,
                                  steps_.end());
    const std::shared_ptr<const Switches> switches = switches_;
    switches_ = steps_[cursor_].switches;
    PlayOnFromHere();
    const std::size_t here = cursor_;
    for (const Step& step : later) {
      switches_ = step.switches;
      if (step.kind != Step::Kind::Reload) Add(step.kind, step.line);
    }
    GoTo(here);
    switches_ = switches;
  }

  /// False if no tick is left, or the switches have been set otherwise than they were for it.
  bool ReplayTick() {
    if (!IsWoundBack()) return false;
    std::size_t next = cursor_ + 1;
    while (next + 1 < steps_.size() && steps_[next].kind != Step::Kind::Tick) ++next;
    if (hasSwitched_ && *switches_ != *steps_[next].switches) return false;
    GoWithSwitchesTo(next);
    return steps_[next].kind == Step::Kind::Tick;
  }

  std::string Add(Step::Kind kind, std::shared_ptr<const std::string> line = nullptr) {
    PlayOnFromHere();
    if (steps_.size() > kMostSteps || timeline_.ItemCount() > kMostItems) {
      return "A run holds up to " + std::to_string(kMostSteps) + " ticks, and " +
             std::to_string(kMostItems) + " changes and actions. Restart it.";
    }
    return Run(kind, std::move(line)) ? "" : printed_.substr(printed_.find(' ') + 1);
  }

  bool Run(Step::Kind kind, std::shared_ptr<const std::string> line) {
    const Moment last = End();
    const bool isTick = kind == Step::Kind::Tick;
    steps_.push_back({kind, std::move(line), latest_, switches_, last.tick + (isTick ? 1 : 0),
                      last.time + (isTick ? 1 / stepper_.Rate() : 0)});
    if (!RunNext()) return steps_.pop_back(), --cursor_, false;
    if (cursor_ % kStepsPerSnapshot == 0) snapshots_.push_back(stepper_.Now());
    return true;
  }

  bool RunNext() {
    printed_.clear();
    const Step& step = steps_[++cursor_];
    if (step.kind == Step::Kind::Tick)
      return stepper_.Step(step.version->Ticks(1, *step.switches), 1);
    return stepper_.Step(step.line != nullptr ? ':' + *step.line : ":reload", 1);
  }

  void GoWithSwitchesTo(std::size_t step) {
    GoTo(step);
    switches_ = steps_[cursor_].switches;
    hasSwitched_ = false;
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
  Setup setup_;
  std::shared_ptr<const Switches> switches_ = std::make_shared<const Switches>();
  bool hasSwitched_ = false;  ///< Since the switches were last taken from a step.
  std::vector<Step> steps_;   ///< The first is the start.
  std::size_t cursor_ = 0;    ///< The last step that the agent has made.
  std::vector<Stepper::Snapshot> snapshots_;
  Timeline timeline_;
  std::string printed_;  ///< By the last step.
  bool isReplaying_ = false;
  Stepper stepper_;
};

}  // namespace tool::play
