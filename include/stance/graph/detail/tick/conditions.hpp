#pragma once

// Whether a rule's condition holds. The context is set for the rule.

#include <algorithm>
#include <optional>

#include "stance/graph/detail/tick/event_queue.hpp"
#include "stance/graph/detail/tick/invocations.hpp"
#include "stance/graph/detail/tick/recording.hpp"
#include "stance/graph/detail/tick/short_list.hpp"
#include "stance/graph/detail/tick/waits.hpp"

namespace stance::detail {

/// Which events a pass sees.
struct SeenEvents {
  bool buffered = false;
  EventNumber turn = kNoEvent;  ///< As the pass began, though a rule may have used it since.
  EventSet used;                ///< Those that led to the changes that have just been made.

  /// With regions, each sees an event that another has used.
  struct Use {
    EventNumber event;
    bool changedState;
    StateIndex region;
  };
  ShortList<Use> uses;
};

class Conditions {
 public:
  explicit Conditions(Call& call) : call_{call}, graph_{*call.graph} {}

  /// Which side of an `or` may make a rule hold.
  enum class Sides : std::uint8_t { Any, WithTurn, WithNoEvent };

  /// Tries the rule from that op on, and notes in `held` the events by which it holds.
  bool Holds(const Rule& rule, std::uint32_t first, Sides sides) {
    if (rule.wantsEvent) held.reset();
    sides_ = sides;
    seesPartners_ = rule.wantsEvent && Wants(rule, seen.turn);
    if (graph_.hasEventData) rule.wantsData ? ShowData(rule) : ShowData(EventSet{});
    return AllHold(rule, first, rule.ops.End());
  }

  /// Those events' data is then what rules and hooks see. An instant state's also see that of the
  /// events which led to it.
  void ShowData(EventSet events) {
    call_.events->data.shown = isInstant ? events | seen.used : events;
  }

  /// Tries those of the rule's ops from the left, up to the first that is false.
  bool AllHold(const Rule& rule, std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t op = first; op < end; op = graph_.ops[op].end) {
      if (call_.IsEnded() || !TryOp(rule, op)) return false;
    }
    return !call_.IsEnded();
  }

  [[nodiscard]] bool Wants(const Rule& rule, EventNumber event) const {
    return rule.wantsEvent && Wants(rule.ops.first, rule.ops.End(), event);
  }

  /// Whether a rule has used the event, and yet this one sees it. `-> Stay` hides it from the rules
  /// in its own region, and from those around that.
  [[nodiscard]] bool SeesUsed(const Rule& rule, EventNumber event) const {
    bool sees = seen.used[event];
    for (const SeenEvents::Use& use : seen.uses) {
      if (use.event != event) continue;
      if (!use.changedState &&
          graph_.states[use.region].Overlaps(graph_.states[graph_.states[rule.owner].region]))
        return false;
      sees = true;
    }
    return sees;
  }

  const Lanes* began = nullptr;  ///< The states as the pass began, for `in`. Null outside one.
  EventSet held;
  bool isInstant = false;  ///< The pass.
  SeenEvents seen;

 private:
  [[nodiscard]] bool Wants(std::uint32_t first, std::uint32_t end, EventNumber event) const {
    return std::ranges::any_of(Range{first, end - first}.Of(graph_.ops),
                               [event](const Op& op) { return op.Wants(event); });
  }

  /// Before any term is tried, as one may read an event's data before another names it.
  void ShowData(const Rule& rule) {
    EventSet shown;
    const EventQueue queue{call_};
    TickEvents& events = *call_.events;
    for (const Op& op : rule.ops.Of(graph_.ops)) {
      const auto event = static_cast<EventNumber>(op.index);
      if (!op.Wants(event) || graph_.events[event].dataBytes == 0 || !Sees(rule, event)) continue;
      shown[event] = true;
      if (event == events.turn || SeesUsed(rule, event)) continue;
      const std::size_t due = FindPartner(event);
      events.data.Put(due != kNone ? queue.At(due) : queue.Pressed(event));
    }
    ShowData(shown);
  }

  /// `Left & Punch` holds on the turn of one if the other is waiting. This gives its place, or
  /// `kNone`.
  [[nodiscard]] std::size_t FindPartner(EventNumber event) const {
    return seesPartners_ && event != seen.turn ? EventQueue{call_}.FindDue(event) : kNone;
  }

  bool TryOp(const Rule& rule, std::uint32_t op) {
    return call_.recording != nullptr ? HoldsAndRecord(rule, op)
                                      : OpHolds(rule, graph_.ops[op], nullptr);
  }

  /// After any `!`. `noted` may be null.
  bool OpHolds(const Rule& rule, const Op& op, TermRecord* noted) {
    switch (op.kind) {
      case Op::Kind::Trigger:
        return RunInvocation(call_, graph_.invocations[op.index]) != op.negated;
      case Op::Kind::Event: {
        const auto event = static_cast<EventNumber>(op.index);
        if (op.isInverted) return IsWaiting(rule, event) != op.negated;
        if (!Sees(rule, event)) return op.negated;
        return held.set(event), !op.negated;
      }
      case Op::Kind::InRange:
        if (noted != nullptr) Compares(op.sides, op.relation, noted);
        return graph_.wordTests[op.index].HoldsFor(call_.Frame().agent) != op.negated;
      case Op::Kind::Compare:
        return Compares(op.index, op.relation, noted) != op.negated;
      case Op::Kind::In: {
        const ProgramState& state =
            *Resolve(graph_, *call_.instance, graph_.options[op.index].target,
                     graph_.states[rule.owner].scope)
                 .state;
        return (began != nullptr ? graph_.Has(*began, state)
                                 : graph_.IsIn(*call_.instance, state)) != op.negated;
      }
      case Op::Kind::Wait: {
        const Period period = FindPeriod(call_, graph_.waits[op.index]);
        if (period.end == Period::kBroken) NotATime();
        if (noted != nullptr && period.end < kForEver) {
          noted->wait = {ToSeconds((std::max)(call_.Now() - period.start, Duration{0})),
                         ToSeconds(period.end - period.start)};
        }
        return period.HasEnded(call_.Now()) != op.negated;
      }
      case Op::Kind::All:
      case Op::Kind::Any:
        return GroupHolds(rule, op);
      case Op::Kind::EveryTick:
        break;
    }
    return true;
  }

  STANCE_DETAIL_NOINLINE bool GroupHolds(const Rule& rule, const Op& group) {
    const EventSet before = held;
    const bool holds = (group.kind == Op::Kind::All ? AllHold(rule, group.index, group.end)
                                                    : AnyHolds(rule, group)) != group.negated;
    if (!holds) held = before;  // A side that is false uses no event.
    return holds;
  }

  bool AnyHolds(const Rule& rule, const Op& group) {
    const bool hasTurn =
        seesPartners_ && !group.isInverted && Wants(group.index, group.end, seen.turn);
    const bool before = seesPartners_;
    bool holds = false;
    for (std::uint32_t op = group.index; op < group.end && !holds && !call_.IsEnded();
         op = graph_.ops[op].end) {
      // In `Left or Punch`, the one is no partner of the other.
      const bool lacksTurn = hasTurn && !Wants(op, graph_.ops[op].end, seen.turn);
      seesPartners_ = before && !lacksTurn;
      holds = !(lacksTurn && sides_ == Sides::WithTurn) && TryOp(rule, op);
    }
    seesPartners_ = before;
    return holds;
  }

  bool Compares(std::uint32_t sides, Relation relation, TermRecord* noted) {
    const ExactNumber left = ReadExact(call_, graph_.numbers[sides]);
    const ExactNumber right = ReadExact(call_, graph_.numbers[sides + 1]);
    if (noted != nullptr) noted->comparison = {left.nearest, right.nearest};
    return Compare(left, relation, right);
  }

  STANCE_DETAIL_COLD bool HoldsAndRecord(const Rule& rule, std::uint32_t op) {
    TermRecord noted;
    const bool holds = OpHolds(rule, graph_.ops[op], &noted);
    noted.holds = holds;
    call_.recording->OnTerm(rule, op, std::move(noted));
    return holds;
  }

  [[nodiscard]] bool IsWaiting(const Rule& rule, EventNumber event) const {
    if (call_.events == nullptr) return false;  // A screen asks, in a quiet tick.
    const TickEvents& events = *call_.events;
    return event == events.turn || SeesUsed(rule, event) || events.pressed[event] ||
           EventQueue{call_}.FindDue(event) != kNone;
  }

  [[nodiscard]] bool Sees(const Rule& rule, EventNumber event) const {
    if (call_.events == nullptr || sides_ == Sides::WithNoEvent) return false;
    const TickEvents& events = *call_.events;
    if (event == events.turn) return rule.options.count != 0 || !events.turnWasHeard;
    if (SeesUsed(rule, event)) return true;
    if (FindPartner(event) != kNone) return true;
    if (!seen.buffered || !events.pressed[event]) return false;
    const std::optional<BufferedEvent> press = EventQueue{call_}.Buffered(event);
    return press && (rule.options.count != 0 || !press->isHeard);
  }

  Call& call_;
  const LoadedGraph& graph_;
  Sides sides_ = Sides::Any;
  bool seesPartners_ = false;  ///< The op is beside the event whose turn it is.
};

}  // namespace stance::detail
