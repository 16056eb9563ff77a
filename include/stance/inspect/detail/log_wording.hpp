#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "stance/core/change_result.hpp"
#include "stance/fsm/detail/press.hpp"

// The words that a log and the panel use.

namespace stance::detail {

/// What a log knows of an entry, beyond what an observer's report has.
struct LogNote {
  bool operator==(const LogNote&) const = default;

  bool resumed = false;
  bool restored = false;
  std::optional<PressEvent> press{};
  std::optional<std::size_t> machine{};  ///< Its index, if the log follows several.
};

constexpr const char* Describe(PressEvent event) {
  switch (event) {
    case PressEvent::HeldBack:
      return ": the press waits for its buffer's condition";
    case PressEvent::Outranked:
      return ": the press waits, as another went first";
    case PressEvent::Expired:
      return ": the press expired";
    case PressEvent::Replaced:
      return ": the press was replaced by another";
    case PressEvent::NoRoom:
      return ": the press was dropped, as the buffer is full";
    case PressEvent::Cleared:
      return ": the press was cleared";
    case PressEvent::HookThrew:
      break;
  }
  return ": the press was dropped, as a hook threw";
}

/// What follows `A -> B`. Empty for a plain change or refusal.
constexpr const char* Describe(const LogNote& note, bool forced) {
  if (note.press) return Describe(*note.press);
  if (note.restored) return " (restored)";
  if (note.resumed) return forced ? " (resumed, forced)" : " (resumed)";
  return forced ? " (forced)" : "";
}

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

}  // namespace stance::detail
