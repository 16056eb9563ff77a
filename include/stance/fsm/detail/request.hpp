#pragma once

#include <cstdint>

#include "stance/core/change_result.hpp"
#include "stance/core/detail/time.hpp"

// What can be asked of a machine, and how it can turn out.

namespace stance::detail {

enum class Verb : std::uint8_t {
  Check,        ///< `CanSetState` and `CheckSetState`.
  Try,          ///< `TrySetState`.
  Reset,        ///< `TryResetState`.
  Force,        ///< `ForceSetState`.
  TryResume,    ///< `TryResumeLastState`.
  ForceResume,  ///< `ForceResumeLastState`.
  Stop,         ///< `Stop`.
  Initialize,   ///< `InitializeAfterDeserialize`.
};

constexpr bool AsksGuards(Verb verb) {
  return verb == Verb::Check || verb == Verb::Try || verb == Verb::Reset || verb == Verb::TryResume;
}

constexpr bool Resumes(Verb verb) { return verb == Verb::TryResume || verb == Verb::ForceResume; }

template <class TState>
struct ChangeRequest {
  TState* next;
  Duration time;  ///< What the time in `next` starts from.
  Verb verb;
};

/// `ChangeResult`, plus two results after which the caller must make no further request.
enum class Outcome : std::uint8_t {
  Allowed,
  ExitRefused,
  EnterRefused,
  Busy,
  UnknownKey,
  Misused,
  MachineDestroyed,
};

/// Whether the machine said no, so that another target may be tried.
constexpr bool IsRefusal(Outcome outcome) {
  return outcome != Outcome::Allowed && outcome != Outcome::Misused &&
         outcome != Outcome::MachineDestroyed;
}

constexpr ChangeResult ToResult(Outcome outcome) {
  switch (outcome) {
    case Outcome::Allowed:
      return ChangeResult::Allowed;
    case Outcome::ExitRefused:
      return ChangeResult::ExitRefused;
    case Outcome::EnterRefused:
      return ChangeResult::EnterRefused;
    case Outcome::Busy:
      return ChangeResult::Busy;
    case Outcome::UnknownKey:
    case Outcome::Misused:
    case Outcome::MachineDestroyed:
      break;
  }
  return ChangeResult::Invalid;
}

}  // namespace stance::detail
