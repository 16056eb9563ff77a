#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stance/core/detail/hash.hpp"
#include "stance/core/detail/time.hpp"
#include "stance/inspect/detail/activity_store.hpp"
#include "stance/inspect/logged_change.hpp"

namespace stance::detail {

/// A log's entries. It is shared with what writes to it, as that may outlive the `ChangeLog`.
class LogStore {
 public:
  /// All the memory is taken here.
  explicit LogStore(std::size_t capacity) : capacity_{capacity > 0 ? capacity : 1} {
    ring_.Reserve(capacity_);
    transitions_.reserve(kMaxTransitions);
  }

  /// For a log that begins to follow one machine, which is in those innermost states.
  void BeginIn(const std::vector<std::string>& active) {
    if (size() != 0) return;
    GraphChangeReport report;
    if (!active.empty()) report.nextName = active[0];
    lastDropped_ = LoggedChange{report, {}, 0};
    for (const std::string& state : active) AddActive(*lastDropped_, state);
    since_ = Now();
  }

  void Add(const GraphChangeReport& report, const LogNote& note = {}) {
    const double now = Now();
    if (report.result == ChangeResult::Allowed && !note.restored) {
      GraphChangeReport plain = report;
      plain.forced = false;
      CountTransition({plain, LogNote{}, now});
    }
    const LoggedChange entry{report, note, now};
    if (LoggedChange* const earlier = FindSinceLastChange(entry)) {
      ++earlier->count_;
      return;
    }
    if (ring_.IsFull()) NoteDropped(At(0));
    ring_.Add(entry);
  }

  /// For the change that was added last.
  void AddActive(std::string_view state) { AddActive(At(size() - 1), state); }

  /// The `HashOf` each state that `AddActive` was given for the change, and then zeros.
  static const auto& ActiveAfter(const LoggedChange& change) { return change.active_; }

  /// Never 0.
  static std::uint32_t HashOf(std::string_view state) {
    std::uint64_t hash = kHashSeed;
    for (const char letter : state) hash = MixHash(hash, static_cast<unsigned char>(letter));
    return static_cast<std::uint32_t>(Avalanche(hash)) | 1U << 31;
  }

  /// Seconds.
  [[nodiscard]] double Now() const { return static_cast<double>(clock_) / kUnitsPerSecond; }

  void AdvanceClock(Duration step) {
    clock_ = AddTime(clock_, step);
    ++ticks_;
  }

  void Clear() {
    for (std::size_t i = 0; i < size(); ++i) NoteDropped(At(i));
    since_ = Now();
    ring_.Clear();
    transitions_.clear();
    activity.Clear();
  }

  /// Where the log has come to.
  [[nodiscard]] LogMoment Moment() const { return {Now(), ticks_, ring_.Added()}; }
  /// Seconds on the clock, from which it has every entry.
  [[nodiscard]] double Since() const { return since_; }
  /// The change that led to where the machine was then. Empty if that isn't known.
  [[nodiscard]] const std::optional<LoggedChange>& LastDropped() const { return lastDropped_; }
  [[nodiscard]] std::size_t Capacity() const { return capacity_; }

  /// The oldest is 0.
  LoggedChange& At(std::size_t index) { return ring_[index]; }
  [[nodiscard]] std::size_t size() const { return ring_.size(); }
  [[nodiscard]] const std::vector<LoggedChange>& Transitions() const { return transitions_; }

  ActivityStore activity;

 private:
  static constexpr std::size_t kMaxTransitions = 256;

  static void AddActive(LoggedChange& change, std::string_view state) {
    for (std::uint32_t& hash : change.active_) {
      if (hash == 0) return static_cast<void>(hash = HashOf(state));
    }
  }

  void NoteDropped(const LoggedChange& entry) {
    since_ = entry.Time();
    if (entry.Result() == ChangeResult::Allowed) lastDropped_ = entry;
  }

  void CountTransition(const LoggedChange& change) {
    for (LoggedChange& seen : transitions_) {
      if (!seen.IsLike(change)) continue;
      ++seen.count_;
      return;
    }
    if (transitions_.size() < kMaxTransitions) transitions_.push_back(change);
  }

  /// An entry that this one repeats, or null.
  LoggedChange* FindSinceLastChange(const LoggedChange& entry) {
    for (std::size_t i = ring_.size(); i-- > 0 && At(i).Result() != ChangeResult::Allowed;) {
      if (At(i).IsLike(entry)) return &At(i);
    }
    return nullptr;
  }

  Ring<LoggedChange> ring_;
  std::vector<LoggedChange> transitions_;
  std::size_t capacity_;
  Duration clock_ = 0;
  std::uint64_t ticks_ = 0;  ///< How often the clock has been advanced.
  double since_ = 0;
  std::optional<LoggedChange> lastDropped_;
};

/// How one machine writes to a log.
struct LogWriter {
  void Add(const GraphChangeReport& report, LogNote note = {}) const {
    note.machine = machine;
    store->Add(report, note);
  }

  std::shared_ptr<LogStore> store;
  std::optional<std::size_t> machine;  ///< Its index, if the log follows several.
};

}  // namespace stance::detail
