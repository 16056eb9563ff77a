#pragma once

#include <cstdint>

namespace stance {

/// How a request for a change turned out, or would.
enum class ChangeResult : std::uint8_t {
  Allowed,       ///< The guards agreed, or weren't asked.
  ExitRefused,   ///< A state that would be left said no.
  EnterRefused,  ///< A state that would be entered said no.
  Busy,          ///< Another change is in flight.
  Invalid,       ///< The target is unknown, or the call was misuse.
  AboutPress,    ///< Only in a `ChangeLog`: a buffer held a press back, or dropped it.
};

/// The enumerator's name, such as "ExitRefused".
constexpr const char* ToString(ChangeResult result) {
  switch (result) {
    case ChangeResult::Allowed:
      return "Allowed";
    case ChangeResult::ExitRefused:
      return "ExitRefused";
    case ChangeResult::EnterRefused:
      return "EnterRefused";
    case ChangeResult::Busy:
      return "Busy";
    case ChangeResult::AboutPress:
      return "AboutPress";
    case ChangeResult::Invalid:
      break;
  }
  return "Invalid";
}

}  // namespace stance
