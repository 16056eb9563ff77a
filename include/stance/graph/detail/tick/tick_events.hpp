#pragma once

// What one tick knows of its events. Only a tick that begins with some has this, and a dispatch.
//
// Each sent event has a turn, the oldest first: the passes in which rules see it. A buffered event,
// or press, has none, and is seen until a rule uses it or its time runs out. What a hook sends or
// buffers is for the next tick.

#include "stance/graph/detail/tick/event.hpp"
#include "stance/graph/detail/tick/rule_set.hpp"
#include "stance/graph/dispatch_result.hpp"

namespace stance::detail {

/// Copies of the events that a pass's rules see. In the instance their data isn't aligned, and is
/// gone once a rule has used them.
class SeenData {
 public:
  /// It replaces an earlier one of that number.
  void Put(const Event& event) {
    events_.EraseIf([&event](const Event& other) { return other.number == event.number; });
    events_.Add(event);
  }

  /// For a new pass, whose rules copy any others again.
  void KeepOnly(EventNumber turn) {
    events_.EraseIf([turn](const Event& event) { return event.number != turn; });
  }

  /// The data of the newest that is shown, has any, and whose number passes the test. Or null.
  template <class TTest>
  [[nodiscard]] const void* Find(TTest test) const {
    for (std::size_t i = events_.size(); i-- > 0;) {
      const Event& event = events_.begin()[i];
      if (event.size != 0 && shown[event.number] && test(event.number)) return event.data.data();
    }
    return nullptr;
  }

  EventSet shown;  ///< Those of the rule that is being tried or carried out.

 private:
  ShortList<Event, kMaxDataInRule + 2> events_;
};

struct TickEvents {
  /// A rule with a target has used an event up. With regions, the others still see it.
  struct Use {
    EventNumber event;
    bool changedState;
    StateIndex region;
  };

  /// An event by which the rule that is being tried holds.
  struct Held {
    std::uint32_t op;
    EventNumber event;
  };

  // ---- For the tick
  std::size_t dueBytes = 0;  ///< Of the sent ones that it handles, from the oldest.
  EventSet pressed;          ///< The buffered ones that it sees.
  EventBits pressBits = 0;   ///< Those that it began with.
  Duration firstPressEnd = kEndOfTick;

  // ---- For the turn
  EventNumber turn = kNoEvent;  ///< The one whose turn it is, until it is used or dropped.
  bool turnIsQueued = false;    ///< It is the oldest in the instance. A dispatched one isn't.
  bool turnWasHeard = false;    ///< By rules with no target, before the agent was saved.
  bool hasActedOnTurn = false;  ///< A rule with no target has.
  std::uint32_t turnRoll = 0;   ///< For `chance`, once one has asked.
  DispatchResult result = DispatchResult::NoRule;  ///< Of its own pass.
  RuleSet acted;                                   ///< No rule acts twice in one turn.
  ShortList<StateIndex> changedInTurn;             ///< The regions, since the first pass began.

  // ---- For the pass
  EventNumber passTurn = kNoEvent;  ///< As it began, though a rule may have used that since.
  bool seesPresses = false;
  bool isInstant = false;  ///< It tries the instant states that the pass has led to.
  EventSet heard;          ///< The presses that a rule with no target has acted on.
  ShortList<Use> uses;
  ShortList<Held> held;
  SeenData data;
};

}  // namespace stance::detail
