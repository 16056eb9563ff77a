#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/core/detail/short_number.hpp"
#include "stance/core/tick_record.hpp"
#include "stance/inspect/any_state_machine.hpp"

namespace stance {

/// Answers "why didn't that rule fire?" for one agent of a graph:
///
///     TickRecorder recorder;
///     recorder.Follow({graph, boss});
///     graph.Update(bosses, dt);
///     std::fputs(ToString(recorder).c_str(), stdout);
///
/// Recording calls nothing that the tick wouldn't, and changes nothing in the game. It allocates,
/// and slows that agent's batch, so it is for debugging. It and the graph may be destroyed in
/// either order.
class TickRecorder {
 public:
  /// Follows nothing yet.
  TickRecorder() = default;
  TickRecorder(const TickRecorder&) = delete;
  TickRecorder& operator=(const TickRecorder&) = delete;

  /// Records that agent from its next tick on, in place of any other. It survives a reload. A
  /// machine of fsm/ has no rules, so for one of those the record stays empty.
  void Follow(const AnyStateMachine& machine) {
    Stop();
    follower_ = machine.inspected_->Record(store_);
  }

  /// Stops recording, and forgets the record.
  void Stop() {
    follower_ = nullptr;
    *store_ = {};
  }

  /// The agent's last tick, or its last `Dispatch` if that came later.
  [[nodiscard]] const TickRecord& LastTick() const { return store_->last; }

  /// The last 16 events that were dropped unused, oldest first.
  [[nodiscard]] const std::vector<DroppedEvent>& DroppedEvents() const { return store_->dropped; }

  /// A sentence that says why the record is not what you may expect. Empty if all is well.
  [[nodiscard]] std::string_view Warning() const {
    if (store_->mayBeAnother)
      return "The vector has shrunk, so this may be another agent than before. Call Follow again.";
    if (!store_->isNotStarted) return "";
    return store_->last.state.empty()
               ? "The agent is not started, so no rule was tried. Call Start first."
               : "The agent was stopped after this tick, and is not started again.";
  }

 private:
  std::shared_ptr<detail::RecordStore> store_ = std::make_shared<detail::RecordStore>();
  std::shared_ptr<void> follower_;  ///< It records for as long as it is held.
};

namespace detail {

/// Two sides that differ get as many digits as show it.
inline std::string ComparisonText(TermRecord::Comparison sides) {
  for (int digits = 7;; ++digits) {
    std::string left = ShortNumber{sides.left, digits}.Text();
    const std::string right = ShortNumber{sides.right, digits}.Text();
    if (left != right || sides.left == sides.right || digits == 17)
      return left.append(" against ").append(right);
  }
}

}  // namespace detail

/// Such as `Health < 25 is false (40 against 25)`.
inline std::string ToString(const TermRecord& term) {
  std::string text = term.text + (!term.holds   ? " was not tried"
                                  : *term.holds ? " is true"
                                                : " is false");
  if (term.comparison) text += " (" + detail::ComparisonText(*term.comparison) + ')';
  if (term.wait) {
    const detail::ShortNumber elapsed{static_cast<double>(term.wait->elapsed), 4};
    const detail::ShortNumber length{static_cast<double>(term.wait->length), 4};
    text.append(" (").append(elapsed.Text()).append("s of ").append(length.Text()).append("s)");
  }
  return text;
}

/// What became of the rule, such as `refused: Slam is cooling down`.
inline std::string ToString(const RuleRecord& rule) {
  switch (rule.status) {
    case RuleStatus::Fired:
      return "fired";
    case RuleStatus::ConditionFalse:
      for (std::size_t i = 0; i < rule.terms.size(); i += 1 + rule.terms[i].innerCount) {
        if (rule.terms[i].holds.value_or(true)) continue;
        std::string text = ToString(rule.terms[i]);
        const char* joint = ": ";
        for (const TermRecord& inner :
             std::span{rule.terms}.subspan(i + 1, rule.terms[i].innerCount)) {
          if (inner.innerCount == 0 && inner.holds)
            text += std::exchange(joint, ", and ") + ToString(inner);
        }
        return text;
      }
      break;
    case RuleStatus::Refused:
      return "refused: " + rule.reason;
    case RuleStatus::HeldBack:
      return "held back: its target is active";
    case RuleStatus::Skipped:
      return "skipped: " + rule.reason;
    case RuleStatus::Shielded:
      return "shielded: " + rule.reason;
    case RuleStatus::FiredBefore:
      return "has fired once already";
    case RuleStatus::NotReached:
      break;
  }
  return "not reached";
}

/// Such as `Hit was dropped: no active rule names it`.
inline std::string ToString(const DroppedEvent& event) {
  return event.name + " was dropped: " + event.reason;
}

/// The last tick, in lines: any warning, each section, each of its rules, and then the events that
/// it dropped.
inline std::string ToString(const TickRecorder& recorder) {
  std::string text{recorder.Warning()};
  if (!text.empty()) text += '\n';
  const RuleRecord* previous = nullptr;
  for (const RuleRecord& rule : recorder.LastTick().rules) {
    if (previous == nullptr || previous->section != rule.section)
      text += '[' + rule.section + "]\n";
    text += "  " + detail::LineText(rule.line, rule.file) + ": " + rule.text + "\n    " +
            ToString(rule) + '\n';
    previous = &rule;
  }
  for (const DroppedEvent& event : recorder.DroppedEvents()) {
    if (event.ticksAgo == 0) text += ToString(event) + '\n';
  }
  return text;
}

}  // namespace stance
