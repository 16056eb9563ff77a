#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "stance/core/graph_change_report.hpp"
#include "stance/inspect/detail/log_wording.hpp"
#include "stance/inspect/detail/short_text.hpp"

namespace stance {

namespace detail {
class LogStore;
}

/// One entry of a `ChangeLog`: a change, a refusal, or news of a buffered press. It holds its own
/// text, so it outlives a reloaded graph. A longer name or rule is cut at 127 bytes.
class LoggedChange {
 public:
  /// The state that the machine was in. Empty if there was none.
  [[nodiscard]] std::string_view PreviousName() const { return previous_.View(); }
  /// The state that was entered, asked for or pressed. Empty for a stop.
  [[nodiscard]] std::string_view NextName() const { return next_.View(); }
  /// The state whose guard said no. Empty if none did.
  [[nodiscard]] std::string_view RefusedBy() const { return refusedBy_.View(); }
  /// The graph's rule that was the cause, as written. Empty if it was code.
  [[nodiscard]] std::string_view Rule() const { return rule_.View(); }
  /// That rule's line, from 1. It is 0 if there is no rule.
  [[nodiscard]] int Line() const { return line_; }
  /// `Allowed` if the state changed. For news of a press, it is `AboutPress`.
  [[nodiscard]] ChangeResult Result() const { return result_; }
  /// Which machine or agent it is about, as an index into what `Follow` was given. It is 0 if the
  /// log follows only one.
  [[nodiscard]] std::size_t MachineIndex() const { return note_.machine.value_or(0); }
  /// Seconds on the log's clock, when it first happened.
  [[nodiscard]] double Time() const { return time_; }
  /// How often it happened. What repeats before the next change is counted, and not logged again.
  [[nodiscard]] std::uint64_t Count() const { return count_; }

  /// Whether the change was made without asking the guards.
  [[nodiscard]] bool IsForced() const { return forced_; }
  /// Whether the state was set by `Restore`, with no hook.
  [[nodiscard]] bool IsRestore() const { return note_.restored; }
  /// Whether it tells of a press that its buffer held back or dropped. `ToString` says which.
  [[nodiscard]] bool IsAboutPress() const { return result_ == ChangeResult::AboutPress; }

 private:
  friend detail::LogStore;
  friend std::string ToString(const LoggedChange& change);

  LoggedChange(const GraphChangeReport& report, const detail::LogNote& note, double time)
      : previous_{report.previousName},
        next_{report.nextName},
        refusedBy_{report.refusedBy},
        rule_{report.rule},
        time_{time},
        line_{report.line},
        result_{report.result},
        forced_{report.forced},
        note_{note} {}

  [[nodiscard]] bool IsLike(const LoggedChange& other) const {
    return result_ == other.result_ && forced_ == other.forced_ && note_ == other.note_ &&
           previous_ == other.previous_ && next_ == other.next_ && refusedBy_ == other.refusedBy_ &&
           rule_ == other.rule_;
  }

  detail::ShortText previous_, next_, refusedBy_, rule_;
  double time_;
  std::uint64_t count_ = 1;
  int line_;
  ChangeResult result_;
  bool forced_;
  detail::LogNote note_;
  std::array<std::uint32_t, 16>
      active_{};  ///< With regions: a hash of each innermost state after it.
};

/// Such as `Attack -> Jump refused: Attack can't exit (3 times)`, without the time. If its log
/// follows several machines, it begins with the index of its own, as in `#2: `.
inline std::string ToString(const LoggedChange& change) {
  std::string text = change.note_.machine ? '#' + std::to_string(change.MachineIndex()) + ": " : "";
  text +=
      detail::NameOrNone(change.PreviousName()) + " -> " + detail::NameOrNone(change.NextName());
  if (change.Result() != ChangeResult::Allowed && !change.IsAboutPress()) {
    text += " refused: " + detail::WhyNot(change.Result(), change.RefusedBy());
  }
  text += detail::Describe(change.note_, change.IsForced());
  if (!change.Rule().empty()) {
    text += ", by line " + std::to_string(change.Line()) + ": " + std::string{change.Rule()};
  }
  return change.Count() > 1 ? text + " (" + std::to_string(change.Count()) + " times)" : text;
}

}  // namespace stance
