#pragma once

// Whether a rule's condition holds. The context is set for the rule.

#include <algorithm>
#include <optional>

#include "stance/graph/detail/run/events.hpp"
#include "stance/graph/detail/run/recording.hpp"
#include "stance/graph/detail/run/waits.hpp"

namespace stance::detail {

/// Which events a pass sees, besides the one whose turn it is.
struct SeenEvents {
  bool buffered = false;
  EventSet used;  ///< Those that led to the change that has just been made.
};

class Conditions {
 public:
  explicit Conditions(Call& call) : call_{call}, graph_{*call.graph} {}

  /// Tries those of the rule's ops from the left, up to the first that is false.
  bool AllHold(const Rule& rule, std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t op = first; op < end; ++op) {
      const bool holds = call_.recording != nullptr ? HoldsAndRecord(rule, op)
                                                    : Holds(rule, graph_.ops[op], nullptr);
      if (!holds || call_.IsEnded()) return false;
    }
    return true;
  }

  /// Whether the rule has that event among its terms, with no `!`.
  [[nodiscard]] bool Needs(const Rule& rule, EventNumber event) const {
    return rule.needsEvent && std::ranges::any_of(rule.ops.Of(graph_.ops), [event](const Op& op) {
             return op.kind == Op::Kind::Event && op.index == event && !op.negated;
           });
  }

  SeenEvents seen;

 private:
  /// After any `!`. `noted` may be null.
  bool Holds(const Rule& rule, const Op& op, TermRecord* noted) {
    switch (op.kind) {
      case Op::Kind::Trigger: {
        const GameCall& site = graph_.calls[op.index];
        return CallGame(call_, graph_.bindings.conditions.items[site.bound].trigger, site) !=
               op.negated;
      }
      case Op::Kind::Event: {
        const auto event = static_cast<EventNumber>(op.index);
        return op.negated ? !IsWaiting(event) : Sees(rule, event);
      }
      case Op::Kind::InRange:
        if (noted != nullptr) Compares(op.sides, op.relation, noted);
        return graph_.wordTests[op.index].HoldsFor(call_.Frame().agent) != op.negated;
      case Op::Kind::Compare:
        return Compares(op.index, op.relation, noted) != op.negated;
      case Op::Kind::In:
        return call_.Current().IsWithin(
                   *Resolve(graph_, *call_.instance, graph_.options[op.index].target).state) !=
               op.negated;
      case Op::Kind::Wait: {
        Waits waits{call_};
        const Waits::Period period = waits.Of(graph_.waits[op.index], false);
        if (noted != nullptr && period.end < kForEver) {
          noted->wait = {ToSeconds((std::max)(call_.Now() - period.start, Duration{0})),
                         ToSeconds(period.end - period.start)};
        }
        return waits.HasEnded(period) != op.negated;
      }
      case Op::Kind::EveryTick:
        break;
    }
    return true;
  }

  bool Compares(std::uint32_t sides, Relation relation, TermRecord* noted) {
    const ExactNumber left = ReadNumber(call_, graph_.numbers[sides]);
    const ExactNumber right = ReadNumber(call_, graph_.numbers[sides + 1]);
    if (noted != nullptr) noted->comparison = {left.nearest, right.nearest};
    return Compare(left, relation, right);
  }

  STANCE_DETAIL_COLD bool HoldsAndRecord(const Rule& rule, std::uint32_t op) {
    TermRecord noted;
    const bool holds = Holds(rule, graph_.ops[op], &noted);
    noted.holds = holds;
    call_.recording->OnTerm(rule, op, std::move(noted));
    return holds;
  }

  [[nodiscard]] bool IsWaiting(EventNumber event) const {
    const TickEvents& events = *call_.events;
    return event == events.turn || seen.used[event] || events.pressed[event] ||
           WaitingEvents{call_}.FindDue(event) != kNone;
  }

  [[nodiscard]] bool Sees(const Rule& rule, EventNumber event) const {
    const TickEvents& events = *call_.events;
    if (event == events.turn || seen.used[event]) return true;
    const WaitingEvents waiting{call_};
    // `Left & Punch` holds on the turn of one if the other is waiting.
    if (events.dueCount > 1 && Needs(rule, events.turn) && waiting.FindDue(event) != kNone)
      return true;
    if (!seen.buffered || !events.pressed[event]) return false;
    const std::optional<BufferedEvent> press = waiting.Buffered(event);
    return press && (rule.options.count != 0 || !press->isHeard);
  }

  Call& call_;
  const LoadedGraph& graph_;
};

}  // namespace stance::detail
