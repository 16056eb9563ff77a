#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "stance/inspect/detail/ring.hpp"
#include "stance/inspect/detail/short_text.hpp"

namespace stance::detail {

/// A place in a log.
struct LogMoment {
  double time;            ///< Seconds on its clock.
  std::uint64_t tick;     ///< Calls of its `Update`.
  std::uint64_t entries;  ///< That it has ever had.
};

/// The latest actions, events and variables of a log's agent, for a trace. They are apart from the
/// log's entries and from each other, so that what happens on every tick crowds out nothing else.
class ActivityStore {
 public:
  /// An action or an event.
  struct Activity {
    ShortText text;
    const char* how;      ///< Of an event, such as "is sent". Null for an action.
    std::uint32_t state;  ///< A hash of the one that the action is written in.
    LogMoment first, last;
    std::uint64_t count = 1;
  };

  /// A variable has this value from then on.
  struct Sample {
    std::size_t variable;
    double time, value;
  };

  struct Variable {
    ShortText name;
    Sample first;  ///< The last that is no longer among the samples.
    double latest;
  };

  /// For a log of that capacity, which begins to follow an agent. All the memory is taken here.
  void Begin(std::size_t capacity) {
    constexpr std::size_t kMostCapacity = 4096;
    activities_.Reserve(4 * (std::min)(capacity, kMostCapacity));
    samples_.Reserve(16 * (std::min)(capacity, kMostCapacity));
    variables_.reserve(kMostVariables);
    Clear();
    variables_.clear();
  }

  /// What happens again in the same tick or the next, with no entry between, is counted.
  void Add(std::string_view text, const char* how, std::uint32_t state, LogMoment now) {
    constexpr std::size_t kMostLookedAt = 16;
    const Activity added{ShortText{text}, how, state, now, now};
    const std::size_t count = activities_.size();
    for (std::size_t i = count - (std::min)(count, kMostLookedAt); i < count; ++i) {
      Activity& earlier = activities_[i];
      if (earlier.last.entries != now.entries || earlier.last.tick + 1 < now.tick) continue;
      if (earlier.text != added.text || earlier.how != how || earlier.state != state) continue;
      earlier.last = now;
      ++earlier.count;
      return;
    }
    if (activities_.IsFull()) lostUntil_ = (std::max)(lostUntil_, activities_[0].last.time);
    activities_.Add(added);
  }

  /// `index` is the variable's place in its file. A reload may change that, so it goes by name.
  void SetVariable(std::size_t index, std::string_view name, double value, double time) {
    if (index >= kMostVariables) return;
    const ShortText kept{name};
    if (index >= variables_.size() || variables_[index].name != kept) {
      const auto found = std::ranges::find(variables_, kept, &Variable::name);
      index = static_cast<std::size_t>(found - variables_.begin());
    }
    const Sample sample{index, time, value};
    if (index == variables_.size()) {
      if (index < kMostVariables) variables_.push_back({kept, sample, value});
    } else if (variables_[index].latest != value) {
      variables_[index].latest = value;
      if (samples_.IsFull()) KeepAsFirst(samples_[0]);
      samples_.Add(sample);
    }
  }

  /// The variables keep their latest values.
  void Clear() {
    for (std::size_t i = 0; i < samples_.size(); ++i) KeepAsFirst(samples_[i]);
    samples_.Clear();
    activities_.Clear();
    lostUntil_ = 0;
  }

  [[nodiscard]] const Ring<Activity>& Activities() const { return activities_; }
  [[nodiscard]] const Ring<Sample>& Samples() const { return samples_; }
  [[nodiscard]] const std::vector<Variable>& Variables() const { return variables_; }
  /// Seconds on the log's clock, up to which some actions or events have been dropped.
  [[nodiscard]] double LostUntil() const { return lostUntil_; }

 private:
  static constexpr std::size_t kMostVariables = 64;

  void KeepAsFirst(const Sample& sample) { variables_[sample.variable].first = sample; }

  Ring<Activity> activities_;
  Ring<Sample> samples_;
  std::vector<Variable> variables_;
  double lostUntil_ = 0;
};

}  // namespace stance::detail
