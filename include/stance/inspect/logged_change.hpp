#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "stance/core/named_change_report.hpp"

namespace stance {

/// A change or a refusal in a `ChangeLog`. It holds its own text, so it outlives a reloaded graph.
/// A longer name or rule is cut at 127 bytes.
class LoggedChange {
 public:
  [[nodiscard]] std::string_view PreviousName() const { return texts_[0].View(); }
  [[nodiscard]] std::string_view NextName() const { return texts_[1].View(); }
  [[nodiscard]] std::string_view RefusedBy() const { return texts_[2].View(); }
  /// Empty, and 0, unless a graph's rule was the cause.
  [[nodiscard]] std::string_view Rule() const { return texts_[3].View(); }
  [[nodiscard]] int Line() const { return line_; }
  [[nodiscard]] ChangeResult Result() const { return result_; }
  /// Seconds on the log's clock, when it first happened.
  [[nodiscard]] double Time() const { return time_; }
  /// A refusal that repeats before the next change is counted, and not logged again.
  [[nodiscard]] std::uint64_t Count() const { return count_; }

 private:
  friend ChangeLog;

  LoggedChange(const GraphChangeReport& report, double time)
      : texts_{report.previousName, report.nextName, report.refusedBy, report.rule},
        time_{time},
        line_{report.line},
        result_{report.result} {}

  class Text {
   public:
    Text(std::string_view text) {
      std::size_t size = text.size() < bytes_.size() ? text.size() : bytes_.size();
      while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80)
        --size;  // Whole characters.
      size_ = static_cast<std::uint8_t>(text.copy(bytes_.data(), size));
    }
    [[nodiscard]] std::string_view View() const { return {bytes_.data(), size_}; }
    bool operator==(const Text& other) const { return View() == other.View(); }

   private:
    std::array<char, 127> bytes_{};
    std::uint8_t size_;
  };

  [[nodiscard]] bool IsLike(const LoggedChange& other) const {
    return result_ == other.result_ && texts_ == other.texts_;
  }

  std::array<Text, 4> texts_;
  double time_;
  std::uint64_t count_ = 1;
  int line_;
  ChangeResult result_;
};

namespace detail {

/// Empty if it is allowed.
inline std::string WhyNot(ChangeResult result, std::string_view refusedBy) {
  if (result == ChangeResult::ExitRefused) return std::string{refusedBy} + " can't exit";
  if (result == ChangeResult::EnterRefused) return std::string{refusedBy} + " can't enter";
  if (result == ChangeResult::Busy) return "another change is in flight";
  return result == ChangeResult::Invalid ? "no such state" : "";
}

inline std::string NameOrNone(std::string_view name) {
  return name.empty() ? "(none)" : std::string{name};
}

}  // namespace detail

/// Such as `Attack -> Jump refused: Attack can't exit (3 times)`, without the time.
inline std::string ToString(const LoggedChange& change) {
  std::string text =
      detail::NameOrNone(change.PreviousName()) + " -> " + detail::NameOrNone(change.NextName());
  if (change.Result() != ChangeResult::Allowed)
    text += " refused: " + detail::WhyNot(change.Result(), change.RefusedBy());
  if (!change.Rule().empty())
    text += ", by line " + std::to_string(change.Line()) + ": " + std::string{change.Rule()};
  return change.Count() > 1 ? text + " (" + std::to_string(change.Count()) + " times)" : text;
}

}  // namespace stance
