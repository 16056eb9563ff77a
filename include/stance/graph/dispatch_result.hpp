#pragma once

#include <cstdint>

namespace stance {

/// What came of `Graph::Dispatch`.
enum class DispatchResult : std::uint8_t {
  Fired,           ///< A rule fired, with or without a target.
  Refused,         ///< A rule that names the event was refused, skipped or held back.
  ConditionFalse,  ///< A rule names it, but the rest of its condition was false, or its `once`
                   ///< spent.
  NoRule,          ///< No rule of the active states names it.
  Invalid,         ///< The agent is stopped, or the call was misuse.
  Queued,  ///< The agent is busy, so the event was sent. In a job, it waits in the `Deferred`.
};

/// The enumerator's name.
constexpr const char* ToString(DispatchResult result) {
  switch (result) {
    case DispatchResult::Fired:
      return "Fired";
    case DispatchResult::Refused:
      return "Refused";
    case DispatchResult::ConditionFalse:
      return "ConditionFalse";
    case DispatchResult::NoRule:
      return "NoRule";
    case DispatchResult::Queued:
      return "Queued";
    case DispatchResult::Invalid:
      break;
  }
  return "Invalid";
}

}  // namespace stance
