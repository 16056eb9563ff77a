#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stance/core/config.hpp"

// What a `TickRecorder` tells of one tick. inspect/tick_recorder.hpp puts each part into words.

namespace stance {

/// One part of a rule's condition.
struct TermRecord {
  /// The two sides of a comparison.
  struct Comparison {
    double left;   ///< As it was read.
    double right;  ///< As it was read.
  };
  /// How far an `after` or a `for` has got.
  struct Wait {
    float elapsed;  ///< Seconds.
    float length;   ///< Seconds.
  };

  std::string text;                      ///< As written, with any `!`.
  std::optional<bool> holds;             ///< After any `!`. Empty if it wasn't evaluated.
  std::optional<Comparison> comparison;  ///< If it is one, and was evaluated.
  std::optional<Wait> wait;              ///< If it is one, and its length is known.
  std::size_t innerCount =
      0;  ///< Of a group, such as an `or`: so many of the next terms are inside it.
};

/// What a tick did with a rule.
enum class RuleStatus : std::uint8_t {
  Fired,           ///< With or without a target.
  ConditionFalse,  ///< One of its terms was false.
  Refused,         ///< It held, but a guard or a cooldown said no.
  HeldBack,        ///< It held, but its target is active.
  Skipped,         ///< An earlier rule keeps its state, has changed its region or used its event.
  Shielded,        ///< The agent is in an uninterruptible state.
  FiredBefore,     ///< It begins with `once`, or is a lone wait.
  NotReached,      ///< No pass got to it.
};

/// One rule that was active in a tick.
struct RuleRecord {
  std::string section;                         ///< Its state's full name, or `AnyState`.
  int line = 0;                                ///< In the file that has it.
  std::string text;                            ///< As written.
  RuleStatus status = RuleStatus::NotReached;  ///< What became of it.
  std::string reason;                          ///< Such as "Slam is cooling down". It may be empty.
  std::vector<TermRecord> terms;               ///< In the order written.
  std::string file;  ///< The one that has it, as messages name it. Empty if the graph has only one.
};

/// A state that can't be entered yet.
struct CooldownRecord {
  std::string state;  ///< Its full name.
  float left = 0;     ///< Seconds.
  float length = 0;   ///< Seconds. For a cooldown that is a value, the same as `left`.
};

/// One agent's tick, or one `Dispatch`.
struct TickRecord {
  std::string state;       ///< The innermost one, as it began. With regions, the first's.
  std::string dispatched;  ///< The event, if it was a `Dispatch`.
  /// In the order of the file, and then those of each state that a later pass was made in.
  std::vector<RuleRecord> rules;
  std::vector<CooldownRecord> cooldowns;  ///< As it ended.
};

/// An event that no rule used.
struct DroppedEvent {
  std::string name;    ///< As the bindings spell it.
  std::string reason;  ///< Such as "no active rule names it".
  int ticksAgo = 0;    ///< 0 for the last tick, and for any call since.
};

namespace detail {

/// Such as "line 3", or "line 3 of grunt.fsm". `file` may be empty.
inline std::string LineText(int line, std::string_view file) {
  return "line " + std::to_string(line) + (file.empty() ? "" : " of ") + std::string{file};
}

}  // namespace detail
}  // namespace stance
