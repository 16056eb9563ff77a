#pragma once

#include <memory>
#include <optional>

#include "stance/core/tick_record.hpp"
#include "stance/graph/detail/tick/obstacles.hpp"
#include "stance/graph/detail/tick/reports.hpp"

namespace stance::detail {

/// What a term has found, as `TermRecord` has it.
struct TermNumbers {
  std::optional<TermRecord::Comparison> comparison;
  std::optional<TermRecord::Wait> wait;
};

/// What a tick tells a `TickRecorder`. calls/recorded_tick.hpp takes the notes, and only a game
/// that has a recorder compiles that.
class TickRecording {
 public:
  /// Null unless a recorder follows the agent. The call then has it, until `Finish`. In a
  /// `Dispatch`, only the rules that name `event` are listed, and any other that fires.
  STANCE_DETAIL_INLINE static std::unique_ptr<TickRecording> Begin(Call& call,
                                                                   EventNumber event = kNoEvent) {
    const Followers& followers = call.holder->followers;
    if (!followers.HasRecorder() || call.IsLost()) return nullptr;
    return std::unique_ptr<TickRecording>{followers.beginRecording(call, event)};
  }

  virtual ~TickRecording() = default;

  /// For before a pass. Unless `only` is null, it is through that section alone. Unless `event` is
  /// `kNoEvent`, it is that event's.
  virtual void ListRules(const ProgramState* only, EventNumber event) = 0;
  /// `holds` is after every `!` around the term, and `noted` has the numbers that it found.
  virtual void OnTerm(const Op& op, bool holds, const TermNumbers& noted) = 0;
  /// For after each test. It settles the groups around it, from `firstOp` on, that `next` isn't in.
  /// That is null at the end. A side that is passed over for lacking an event is left as it was.
  virtual void OnGroupsDone(const Op& op, bool holds, const Op* next, std::uint32_t firstOp,
                            EventNumber lacked) = 0;
  virtual void OnFired(const Rule& rule) = 0;
  virtual void OnNotFired(const Rule& rule, const Obstacle& obstacle, bool holds) = 0;
  virtual void OnRefusal(const Rule& rule, GuardAnswer answer) = 0;

  /// The steps of a quiet tick don't say why a rule can't fire. So a recorded tick's first pass
  /// goes through every rule again, and recalls the answers that the steps got.
  virtual void Remember(const Op& op, bool holds) = 0;
  [[nodiscard]] virtual std::optional<bool> Recall(const Op& op) const = 0;
  virtual void ForgetAnswers() = 0;

  virtual void Finish() = 0;
};

}  // namespace stance::detail
