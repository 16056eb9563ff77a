#pragma once

// The events that wait in an instance. They stay there until they are used or dropped, so a copy
// that a hook makes has them too.

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "stance/graph/detail/tick/active_rules.hpp"
#include "stance/graph/detail/tick/reports.hpp"
#include "stance/graph/detail/tick/tick_events.hpp"

namespace stance::detail {

/// A buffered event's time-out, in six bytes.
struct BufferedEvent {
  /// One that ends this late never does.
  static constexpr Duration kLatestEnd = ((Duration{1} << 47) - 2) * kGrid;

  Duration end;  ///< It holds in each pass that follows one made up to this moment.
  bool isHeard;  ///< A rule with no target has acted on it, and so none does again.
};

/// Whether an active rule names the event.
inline bool IsNamed(const LoadedGraph& graph, const Instance& instance, EventNumber event) {
  if (event >= graph.namedEventCount) return false;
  ActiveStates states;
  states.Read(graph, instance);
  return states.Set() != nullptr ? states.Set()->namedEvents[event]
                                 : FindNamedEvents(graph, states.All())[event];
}

class EventQueue {
 public:
  /// `tick` is null outside one, and in one that has no events.
  EventQueue(const Program& program, Instance& instance, TickEvents* tick = nullptr)
      : program_{program}, instance_{instance}, tick_{tick} {}
  explicit EventQueue(Call& call) : EventQueue{*call.graph, *call.instance, call.events} {}

  // ---- Sent. Each is at a byte of the queue, and the oldest at 0.

  [[nodiscard]] bool HasRoomFor(const Event& event) const {
    return instance_.sentBytes + BytesOf(event) <= program_.layout.sent.count;
  }

  /// There is room.
  STANCE_DETAIL_INLINE void Append(const Event& event) {
    const std::size_t at = instance_.sentBytes;
    Store(Queue(), at,
          static_cast<EventNumber>(event.number + (event.size != 0 ? kHasData : 0) +
                                   (event.isHeard ? kIsHeard : 0)));
    if (event.size != 0) std::memcpy(Queue() + at + 2, event.data.data(), event.size);
    instance_.sentBytes = static_cast<std::uint16_t>(at + BytesOf(event));
  }

  [[nodiscard]] EventNumber NumberAt(std::size_t at) const {
    return Load<EventNumber>(Queue(), at) % kIsHeard;
  }

  [[nodiscard]] bool IsHeardAt(std::size_t at) const {
    return (Load<EventNumber>(Queue(), at) & kIsHeard) != 0;
  }

  [[nodiscard]] Event At(std::size_t at) const {
    const bool hasData = BytesAt(at) > 2 && at + BytesAt(at) <= instance_.sentBytes;
    Event event = Event::Of(NumberAt(at), Queue() + at + 2,
                            hasData ? program_.events[NumberAt(at)].dataBytes : 0);
    event.isHeard = IsHeardAt(at);
    return event;
  }

  [[nodiscard]] std::size_t After(std::size_t at) const {
    return (std::min<std::size_t>)(at + BytesAt(at), instance_.sentBytes);
  }

  void Erase(std::size_t at) {
    // A hook may have overwritten the instance.
    const std::size_t count = at < instance_.sentBytes ? After(at) - at : 0;
    if (tick_ != nullptr && at < tick_->dueBytes)
      tick_->dueBytes -= count != 0 ? (std::min)(count, tick_->dueBytes) : tick_->dueBytes;
    if (tick_ != nullptr && at == 0 && std::exchange(tick_->turnIsQueued, false))
      tick_->turn = kNoEvent;
    if (count == 0) return;
    std::byte* const end = Queue() + instance_.sentBytes;
    std::fill(std::copy(Queue() + at + count, end, Queue() + at), end, std::byte{});
    instance_.sentBytes = static_cast<std::uint16_t>(instance_.sentBytes - count);
  }

  /// The first place of that event among those that are due in this tick, or `kNone`.
  [[nodiscard]] std::size_t FindDue(EventNumber event) const {
    for (std::size_t at = 0; at < tick_->dueBytes && at < instance_.sentBytes; at = After(at)) {
      if (NumberAt(at) == event) return at;
    }
    return kNone;
  }

  /// The oldest first.
  [[nodiscard]] std::vector<Event> ListSent() const {
    std::vector<Event> events;
    for (std::size_t at = 0; at < instance_.sentBytes; at = After(at)) events.push_back(At(at));
    return events;
  }

  // ---- Buffered

  [[nodiscard]] std::optional<BufferedEvent> Buffered(std::size_t event) const {
    if (event >= program_.layout.pressCount) return std::nullopt;
    const std::size_t offset = program_.events[event].press;
    const Duration bits = Duration{Load<std::uint16_t>(&instance_, offset + 4)} << 32 |
                          Load<std::uint32_t>(&instance_, offset);
    if (bits == 0) return std::nullopt;
    return BufferedEvent{((bits >> 1) - 1) * kGrid, (bits & 1) != 0};
  }

  /// Its end is rounded up to the clock's grid. An event that has no room is one that no rule
  /// names.
  void SetBuffered(std::size_t event, std::optional<BufferedEvent> press) {
    if (event >= program_.layout.pressCount) return;
    const int change = (press ? 1 : 0) - (Buffered(event) ? 1 : 0);
    instance_.bufferedCount = static_cast<std::uint16_t>(instance_.bufferedCount + change);
    Duration bits = 0;
    if (press) {
      const Duration end = std::clamp(press->end, Duration{0}, BufferedEvent::kLatestEnd);
      bits = ((end + kGrid - 1) / kGrid + 1) << 1 | (press->isHeard ? 1 : 0);
    }
    const std::size_t offset = program_.events[event].press;
    Store(&instance_, offset, static_cast<std::uint32_t>(bits));
    Store(&instance_, offset + 4, static_cast<std::uint16_t>(bits >> 32));
    if (!press) SetPressData(Event::Of(static_cast<EventNumber>(event)));
    if (!press && tick_ != nullptr) tick_->pressed[event] = false;
  }

  /// Unlike `SetBuffered`, it replaces the data too.
  void Buffer(const Event& event, BufferedEvent press) {
    SetBuffered(event.number, press);
    if (event.number < program_.layout.pressCount) SetPressData(event);
  }

  /// One that is buffered, with its data.
  [[nodiscard]] Event Pressed(EventNumber event) const {
    const ProgramEvent& room = program_.events[event];
    const bool hasData = room.dataBytes != 0 && Load<std::uint8_t>(&instance_, room.press + 6) != 0;
    return hasData ? Event::Of(event, instance_.Bytes() + room.press + 7, room.dataBytes)
                   : Event::Of(event);
  }

  /// Calls `visit` with each buffered event's number, and the event. It may drop that one.
  template <class TVisit>
  void ForEachBuffered(TVisit visit) const {
    std::size_t left = instance_.bufferedCount;
    for (EventNumber event = 0; left != 0 && event < program_.layout.pressCount; ++event) {
      const std::optional<BufferedEvent> press = Buffered(event);
      if (!press) continue;
      --left;
      visit(event, *press);
    }
  }

  /// Whether every event exists and is whole, and the presses are as many as the instance says.
  [[nodiscard]] bool IsWellFormed() const {
    std::size_t at = 0;
    for (; at < instance_.sentBytes; at += BytesAt(at)) {
      if (NumberAt(at) >= program_.events.size()) return false;
    }
    std::size_t presses = 0;
    for (std::size_t event = 0; event < program_.layout.pressCount; ++event)
      presses += Buffered(event) ? 1U : 0U;
    return at == instance_.sentBytes && presses == instance_.bufferedCount;
  }

 private:
  [[nodiscard]] std::byte* Queue() const { return instance_.Bytes() + program_.layout.sent.first; }

  [[nodiscard]] std::size_t BytesOf(const Event& event) const {
    return event.size != 0 ? program_.events[event.number].SentBytes() : 2;
  }

  /// Even if it is corrupt.
  [[nodiscard]] std::size_t BytesAt(std::size_t at) const {
    const bool hasData =
        Load<EventNumber>(Queue(), at) >= kHasData && NumberAt(at) < program_.events.size();
    return hasData ? program_.events[NumberAt(at)].SentBytes() : 2;
  }

  void SetPressData(const Event& event) {
    const ProgramEvent& room = program_.events[event.number];
    if (room.dataBytes == 0) return;
    Store(&instance_, room.press + 6, event.size);
    std::copy_n(event.data.begin(), room.dataBytes, instance_.Bytes() + room.press + 7);
  }

  const Program& program_;
  Instance& instance_;
  TickEvents* tick_;
};

/// Drops the presses whose time had run out by a pass at that moment. The call has `events`.
STANCE_DETAIL_INLINE inline void DropExpired(Call& call, Duration moment) {
  const Duration onGrid = moment & -kGrid;
  if (onGrid <= call.events->firstPressEnd) return;
  EventQueue queue{call};
  queue.ForEachBuffered([&](EventNumber event, BufferedEvent press) STANCE_DETAIL_NOINLINE {
    if (onGrid <= press.end) return;
    if (!press.isHeard) ReportDropped(call, event, "its time in the buffer ran out");
    queue.SetBuffered(event, std::nullopt);
  });
}

/// For a section whose state has been left.
inline void DropStateEvents(Call& call, const ProgramState& section) {
  const EventSet dropped = section.namedEvents & call.graph->stateEvents;
  if (dropped.none()) return;
  const auto drops = [&](EventNumber event) {
    if (event >= kMaxEvents || !dropped[event]) return false;
    ReportDropped(call, event, "it is a state event, and its state was left");
    return true;
  };
  EventQueue queue{call};
  for (std::size_t at = 0; at < call.instance->sentBytes;) {
    if (drops(queue.NumberAt(at))) {
      queue.Erase(at);
    } else {
      at = queue.After(at);
    }
  }
  queue.ForEachBuffered([&](EventNumber event, BufferedEvent) {
    if (drops(event)) queue.SetBuffered(event, std::nullopt);
  });
  if (!call.HasOverflow()) return;
  std::vector<Event>& overflow = call.extras->overflow;
  const auto unhandled =
      overflow.begin() + static_cast<std::ptrdiff_t>(call.extras->overflowHandled);
  overflow.erase(std::remove_if(unhandled, overflow.end(),
                                [&](const Event& event) { return drops(event.number); }),
                 overflow.end());
}

}  // namespace stance::detail
