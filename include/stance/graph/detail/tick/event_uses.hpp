#pragma once

// Which events a rule sees, and what it does with them when it fires.

#include "stance/graph/detail/tick/event_queue.hpp"

namespace stance::detail {

/// For a call that has `events`.
class EventUses {
 public:
  explicit EventUses(Call& call) : call_{call}, graph_{*call.graph}, events_{*call.events} {}

  /// For an event with no `!`. `seesPartners` says that it stands beside the one whose turn it is.
  [[nodiscard]] bool Sees(const Rule& rule, EventNumber event, bool seesPartners) const {
    const bool hasTarget = rule.options.count != 0;
    if (event == events_.turn) return hasTarget || !events_.turnWasHeard;
    if (SeesUsed(*rule.section, event)) return true;
    if (seesPartners && FindPartner(event) != kNone) return true;
    if (!events_.seesPresses || !events_.pressed[event]) return false;
    const std::optional<BufferedEvent> press = EventQueue{call_}.Buffered(event);
    return press && (hasTarget || !press->isHeard);
  }

  /// For an event under a `!`.
  [[nodiscard]] bool IsWaiting(const ProgramState& section, EventNumber event) const {
    return event == events_.turn || SeesUsed(section, event) || events_.pressed[event] ||
           EventQueue{call_}.FindDue(event) != kNone;
  }

  /// Whether the rule names, with no `!`, the event whose turn it was as the pass began.
  [[nodiscard]] bool IsOnTurn(const Rule& rule) const {
    return events_.passTurn < kMaxEvents && rule.wanted[events_.passTurn];
  }

  // ---- The data that rules and hooks see

  /// Before any term is tried, as one may read an event's data before another names it.
  void ShowDataFor(const Rule& rule) {
    HideData();
    const bool isOnTurn = IsOnTurn(rule);
    for (const Op& op : rule.ops.Of(graph_.ops)) {
      const auto event = static_cast<EventNumber>(op.index);
      if (!op.IsWantedEvent() || graph_.events[event].dataBytes == 0) continue;
      if (!Sees(rule, event, isOnTurn)) continue;
      events_.data.shown[event] = true;
      if (event == events_.turn || SeesUsed(*rule.section, event)) continue;
      const std::size_t partner = isOnTurn ? FindPartner(event) : kNone;
      const EventQueue queue{call_};
      events_.data.Put(partner != kNone ? queue.At(partner) : queue.Pressed(event));
    }
  }

  /// For a rule that fires.
  void ShowHeldData() {
    HideData();
    for (const TickEvents::Held held : events_.held) events_.data.shown[held.event] = true;
  }

  /// Between rules. Those of an instant state still see the data of the events that led to it.
  void HideData() {
    events_.data.shown.reset();
    if (!events_.isInstant) return;
    for (const TickEvents::Use use : events_.uses) {
      if (use.changedState) events_.data.shown[use.event] = true;
    }
  }

  // ---- Firing

  /// A rule with a target uses up the events by which it holds, and one with none leaves them.
  /// `changed` is the region that it changes, or null.
  STANCE_DETAIL_NOINLINE void Take(const Rule& rule, const ProgramState* changed) {
    events_.acted.Add(rule);
    if (events_.turn < kMaxEvents && rule.wanted[events_.turn]) events_.hasActedOnTurn = true;
    const StateIndex region = changed != nullptr ? changed->index : rule.section->region;
    for (const TickEvents::Held held : events_.held) {
      if (rule.options.count != 0) {
        UseUp(rule, held.event);
        events_.uses.Add({held.event, changed != nullptr, region});
      } else if (IsPress(rule, held.event)) {
        events_.heard[held.event] = true;
      }
    }
  }

  /// For after a pass. A press goes on waiting, but the rules with no target have had it.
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
  /// Whether a rule has used the event, and yet those of this section see it. `-> Stay` hides it
  /// from the rules in its own region, and from those around that.
  [[nodiscard]] bool SeesUsed(const ProgramState& section, EventNumber event) const {
    bool sees = false;
    for (const TickEvents::Use use : events_.uses) {
      if (use.event != event) continue;
      if (!use.changedState && graph_.states[use.region].Overlaps(graph_.states[section.region]))
        return false;
      sees = true;
    }
    return sees;
  }

  /// `Left & Punch` holds on the turn of one if the other has been sent too. This gives that one's
  /// place in the queue, or `kNone`.
  [[nodiscard]] std::size_t FindPartner(EventNumber event) const {
    return event != events_.passTurn ? EventQueue{call_}.FindDue(event) : kNone;
  }

  /// For an event that the rule sees: whether that is only because it is buffered.
  [[nodiscard]] bool IsPress(const Rule& rule, EventNumber event) const {
    return event != events_.turn && !SeesUsed(*rule.section, event) &&
           (!IsOnTurn(rule) || FindPartner(event) == kNone);
  }

  void UseUp(const Rule& rule, EventNumber event) {
    EventQueue queue{call_};
    if (event == events_.turn) {
      if (events_.turnIsQueued) queue.Erase(0);
      events_.turn = kNoEvent;
    } else if (IsPress(rule, event)) {
      queue.SetBuffered(event, std::nullopt);
    } else if (!SeesUsed(*rule.section, event)) {
      queue.Erase(FindPartner(event));
    }
  }

  Call& call_;
  const LoadedGraph& graph_;
  TickEvents& events_;
};

}  // namespace stance::detail
