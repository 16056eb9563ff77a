#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "stance/core/detail/hash.hpp"
#include "stance/core/detail/time.hpp"
#include "stance/inspect/logged_change.hpp"

namespace stance::detail {

/// A log's entries. It is shared with what writes to it, as that may outlive the `ChangeLog`.
class LogStore {
 public:
  /// All the memory is taken here.
  explicit LogStore(std::size_t capacity) : capacity_{capacity > 0 ? capacity : 1} {
    ring_.reserve(capacity_);
    transitions_.reserve(kMaxTransitions);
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
    } else if (ring_.size() < capacity_) {
      ring_.push_back(entry);
    } else {
      At(0) = entry;
      oldest_ = (oldest_ + 1) % capacity_;
    }
  }

  /// For the change that was added last.
  void AddActive(std::string_view state) {
    for (std::uint32_t& hash : At(size() - 1).active_) {
      if (hash == 0) return static_cast<void>(hash = HashOf(state));
    }
  }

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

  void AdvanceClock(Duration step) { clock_ = AddTime(clock_, step); }

  void Clear() {
    ring_.clear();
    transitions_.clear();
    oldest_ = 0;
  }

  /// The oldest is 0.
  LoggedChange& At(std::size_t index) { return ring_[(oldest_ + index) % ring_.size()]; }
  [[nodiscard]] std::size_t size() const { return ring_.size(); }
  [[nodiscard]] const std::vector<LoggedChange>& Transitions() const { return transitions_; }

 private:
  static constexpr std::size_t kMaxTransitions = 256;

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

  std::vector<LoggedChange> ring_;
  std::vector<LoggedChange> transitions_;
  std::size_t capacity_;
  std::size_t oldest_ = 0;  ///< Its place in `ring_`.
  Duration clock_ = 0;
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
