#pragma once

// A reader's place in a trace, which a running game may write again at any time.

#include <memory>

#include "trace.hpp"

namespace tool::play {

class TraceReader {
 public:
  /// It is at the start, until it is moved or the trace is written again.
  explicit TraceReader(std::shared_ptr<const Trace> trace)
      : trace_{std::move(trace)}, time_{trace_->entries[0].at.time} {}

  /// A reader who hasn't wound back goes to its end. One who has keeps their place. If the newer
  /// trace no longer has that place, it waits until they come to the end of the older.
  void TakeNewer(std::shared_ptr<const Trace> newer) {
    newer_ = std::move(newer);
    if (!isWoundBack_) return GoToEnd();
    const Trace::Entry& now = trace_->entries[entry_];
    const std::size_t entry =
        newer_->FirstEntryFrom(now.at.time) + (entry_ - trace_->FirstEntryFrom(now.at.time));
    if (entry + 1 >= newer_->entries.size() || newer_->entries.back().at.time < time_) return;
    const Trace::Entry& same = newer_->entries[entry];
    // A count at the end of its text may have grown.
    const auto words = [](std::string_view text) {
      return text.substr(0, text.find_first_of(",("));
    };
    if (same.at.time != now.at.time || same.active != now.active ||
        !words(same.text).starts_with(words(now.text)))
      return;
    trace_ = std::exchange(newer_, nullptr);
    entry_ = entry;
  }

  void GoToEntry(std::size_t entry) {
    if (entry + 1 >= trace_->entries.size()) return GoToEnd();
    entry_ = entry;
    time_ = trace_->entries[entry].at.time;
    isWoundBack_ = true;
  }

  /// It may lie between two entries.
  void GoToTime(double time) {
    GoToEntry(trace_->EntryAt(time));
    if (isWoundBack_) time_ = std::max(time_, time);
  }

  [[nodiscard]] const std::shared_ptr<const Trace>& Shown() const { return trace_; }
  [[nodiscard]] Moment Now() const { return {entry_, static_cast<long long>(entry_), time_}; }

 private:
  void GoToEnd() {
    if (newer_ != nullptr) trace_ = std::exchange(newer_, nullptr);
    entry_ = trace_->entries.size() - 1;
    time_ = trace_->entries.back().at.time;
    isWoundBack_ = false;
  }

  std::shared_ptr<const Trace> trace_;
  std::shared_ptr<const Trace> newer_;  ///< Null unless one waits.
  std::size_t entry_ = 0;
  double time_;  ///< Seconds, from that entry up to the next.
  bool isWoundBack_ = false;
};

}  // namespace tool::play
