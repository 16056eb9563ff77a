#pragma once

// The events that wait in an instance. They stay there until they are used or dropped, so a save or
// a copy that a hook makes has them too.

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "stance/graph/detail/run/call.hpp"

namespace stance::detail {

/// A buffered event, in six bytes.
struct BufferedEvent {
  /// One that ends this late never does.
  static constexpr Duration kLatestEnd = ((Duration{1} << 47) - 2) * kGrid;

  Duration end;  ///< It holds in each pass that follows one made up to this moment.
  bool isHeard;  ///< A rule with no target has acted on it, and so none does again.
};

/// Which of the waiting events the passes of one tick see. What a hook sends or buffers is for the
/// next tick.
struct TickEvents {
  std::size_t dueCount = 0;     ///< Of the sent ones, from the oldest.
  EventNumber turn = kNoEvent;  ///< The one whose turn it is, until it is used or dropped.
  bool turnIsWaiting =
      false;         ///< It is the oldest in the instance, as one that was dispatched isn't.
  EventSet pressed;  ///< The buffered ones.
};

/// Whether a rule that is active for an agent in `leaf` names the event.
inline bool IsNamed(const Program& program, const ProgramState& leaf, EventNumber event) {
  for (std::size_t depth = leaf.isInFinal ? 1 : 0; event < kMaxEvents && depth <= leaf.depth;
       ++depth) {
    if (program.Level(leaf, depth).namedEvents[event]) return true;
  }
  return false;
}

class WaitingEvents {
 public:
  /// `tick` is null outside one.
  WaitingEvents(const Program& program, Instance& instance, TickEvents* tick = nullptr)
      : layout_{program.layout}, instance_{instance}, tick_{tick} {}
  explicit WaitingEvents(Call& call) : WaitingEvents{*call.graph, *call.instance, call.events} {}

  // ---- Sent

  [[nodiscard]] bool IsFull() const { return instance_.sentCount >= layout_.sentCapacity; }
  [[nodiscard]] EventNumber At(std::size_t index) const {
    return Load<EventNumber>(&instance_, Offset(index));
  }
  /// There is room.
  void Append(EventNumber event) { Store(&instance_, Offset(instance_.sentCount++), event); }

  void Erase(std::size_t index) {
    if (tick_ != nullptr && index < tick_->dueCount) --tick_->dueCount;
    if (tick_ != nullptr && index == 0 && std::exchange(tick_->turnIsWaiting, false))
      tick_->turn = kNoEvent;
    if (index >= instance_.sentCount) return;  // A hook has overwritten the instance.
    const std::size_t last = --instance_.sentCount;
    std::memmove(instance_.Bytes() + Offset(index), instance_.Bytes() + Offset(index + 1),
                 (last - index) * sizeof(EventNumber));
    Store(&instance_, Offset(last), EventNumber{0});
  }

  /// The first place of that event among those that are due in this tick, or `kNone`.
  [[nodiscard]] std::size_t FindDue(EventNumber event) const {
    for (std::size_t index = 0; index < tick_->dueCount; ++index) {
      if (At(index) == event) return index;
    }
    return kNone;
  }

  // ---- Buffered

  [[nodiscard]] std::optional<BufferedEvent> Buffered(std::size_t event) const {
    if (event >= layout_.pressCount) return std::nullopt;
    const std::size_t offset = layout_.presses + event * Layout::kPressBytes;
    const Duration bits = Duration{Load<std::uint16_t>(&instance_, offset + 4)} << 32 |
                          Load<std::uint32_t>(&instance_, offset);
    if (bits == 0) return std::nullopt;
    return BufferedEvent{((bits >> 1) - 1) * kGrid, (bits & 1) != 0};
  }

  /// Its end is rounded up to the clock's grid. An event that has no room is one that no rule
  /// names.
  void SetBuffered(std::size_t event, std::optional<BufferedEvent> press) {
    if (event >= layout_.pressCount) return;
    const int change = (press ? 1 : 0) - (Buffered(event) ? 1 : 0);
    instance_.bufferedCount = static_cast<std::uint16_t>(instance_.bufferedCount + change);
    Duration bits = 0;
    if (press) {
      const Duration end = std::clamp(press->end, Duration{0}, BufferedEvent::kLatestEnd);
      bits = ((end + kGrid - 1) / kGrid + 1) << 1 | (press->isHeard ? 1 : 0);
    }
    const std::size_t offset = layout_.presses + event * Layout::kPressBytes;
    Store(&instance_, offset, static_cast<std::uint32_t>(bits));
    Store(&instance_, offset + 4, static_cast<std::uint16_t>(bits >> 32));
    if (!press && tick_ != nullptr) tick_->pressed[event] = false;
  }

  /// Calls `visit` with each buffered event's number, and the event. It may drop that one.
  template <class TVisit>
  void ForEachBuffered(TVisit visit) const {
    for (EventNumber event = 0; instance_.bufferedCount != 0 && event < layout_.pressCount;
         ++event) {
      if (const std::optional<BufferedEvent> press = Buffered(event)) visit(event, *press);
    }
  }

 private:
  [[nodiscard]] std::size_t Offset(std::size_t index) const {
    return layout_.sent + index * sizeof(EventNumber);
  }

  const Layout& layout_;
  Instance& instance_;
  TickEvents* tick_;
};

/// Tells the recorders that follow an agent. `variable` may be null.
inline void ReportDropped(const UntypedGraph* variable, const LoadedGraph& graph, void* agent,
                          EventNumber event, const char* reason) {
  if (variable == nullptr || !variable->followers.HasRecorder()) return;
  variable->followers.ForEach([&](AgentObserver& follower) {
    follower.OnEventDropped(agent, graph.NameOf(event), reason);
  });
}

inline void ReportDropped(Call& call, EventNumber event, const char* reason) {
  ReportDropped(call.variable, *call.graph, call.Frame().agent, event, reason);
}

/// For a section whose state has been left.
inline void DropStateEvents(Call& call, const ProgramState& section) {
  const EventSet dropped = section.namedEvents & call.graph->stateEvents;
  if (dropped.none()) return;
  const auto drops = [&](EventNumber event) {
    if (event >= kMaxEvents || !dropped[event]) return false;
    return ReportDropped(call, event, "it is a state event, and its state was left"), true;
  };
  WaitingEvents waiting{call};
  for (std::size_t index = call.instance->sentCount; index-- > 0;) {
    if (drops(waiting.At(index))) waiting.Erase(index);
  }
  waiting.ForEachBuffered([&](EventNumber event, BufferedEvent) {
    if (drops(event)) waiting.SetBuffered(event, std::nullopt);
  });
  if (!call.HasOverflow()) return;
  std::vector<EventNumber>& overflow = call.extras->overflow;
  const auto unhandled =
      overflow.begin() + static_cast<std::ptrdiff_t>(call.extras->overflowHandled);
  overflow.erase(std::remove_if(unhandled, overflow.end(), drops), overflow.end());
}

}  // namespace stance::detail
