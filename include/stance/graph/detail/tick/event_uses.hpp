#pragma once

// What the rules that fire do with their events.

#include "stance/graph/detail/tick/conditions.hpp"
#include "stance/graph/detail/tick/rule_set.hpp"

namespace stance::detail {

class EventUses {
 public:
  EventUses(Call& call, TickEvents& events, Conditions& conditions)
      : call_{call}, events_{events}, conditions_{conditions} {}

  /// No rule acts twice in one turn.
  [[nodiscard]] bool HasActed(const Rule& rule) const {
    return rule.wantsEvent && acted_.Has(rule);
  }

  /// Whether a rule with no target has acted on the event whose turn it is.
  [[nodiscard]] bool HasActedOnTurn() const { return hasActedOnTurn_; }

  /// For before the next event's turn, or the next wait's pass.
  void ForgetActs() {
    acted_.Clear();
    hasActedOnTurn_ = false;
  }

  /// For a rule that fires. One with a target uses its events up, and one with none leaves them.
  /// `changed` is the region that it changes, or null.
  void Take(const Rule& rule, const ProgramState* changed) {
    const Program& program = *call_.graph;
    SeenEvents& seen = conditions_.seen;
    acted_.Add(rule);
    hasActedOnTurn_ = hasActedOnTurn_ || conditions_.Wants(rule, events_.turn);
    EventQueue queue{call_};
    const bool isOnTurn = conditions_.Wants(rule, seen.turn);
    for (const Op& op : rule.ops.Of(program.ops)) {
      const auto event = static_cast<EventNumber>(op.index);
      if (op.kind != Op::Kind::Event || !conditions_.held[event]) continue;
      conditions_.held[event] = false;
      if (event == events_.turn) {
        if (rule.options.count != 0)
          events_.turnIsQueued ? queue.Erase(0) : static_cast<void>(events_.turn = kNoEvent);
      } else if (!conditions_.SeesUsed(rule, event)) {
        const std::size_t due = isOnTurn && event != seen.turn ? queue.FindDue(event) : kNone;
        if (rule.options.count == 0 && due == kNone) events_.heard[event] = true;
        if (rule.options.count != 0)
          due != kNone ? queue.Erase(due) : queue.SetBuffered(event, std::nullopt);
      }
      if (changed != nullptr) seen.used[event] = true;
      if (rule.options.count == 0) continue;
      seen.uses.Add({event, changed != nullptr,
                     changed != nullptr ? changed->index : program.states[rule.owner].region});
    }
  }

  /// For after a pass. A buffered event goes on waiting, but the rules with no target have had it.
  void MarkHeard() {
    if (events_.heard.none()) return;
    EventQueue queue{call_};
    queue.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
      if (events_.heard[event] && events_.pressed[event])
        queue.SetBuffered(event, BufferedEvent{press.end, true});
    });
    events_.heard.reset();
  }

 private:
  Call& call_;
  TickEvents& events_;
  Conditions& conditions_;
  RuleSet acted_;
  bool hasActedOnTurn_ = false;
};

}  // namespace stance::detail
