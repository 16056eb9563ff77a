#pragma once

#include <cstdint>

#include "stance/graph/detail/run/lookup.hpp"

namespace stance::detail {

/// A stopped agent ignores events.
inline bool Send(const Tables& tables, InstanceData& instance, const EventName& event) {
  const std::size_t index = MatchEvent(tables, event);
  if (index == NameIndex::kNone) return NoSuchEvent(tables, event);
  if (instance.tag != 0) instance.events |= EventBit(tables.eventNumbers[index]);
  return instance.tag != 0;
}

inline bool Buffer(const Tables& tables, InstanceData& instance, const EventName& event,
                   float timeOut) {
  const std::size_t index = MatchEvent(tables, event);
  if (index == NameIndex::kNone) return NoSuchEvent(tables, event);
  if (!RequireTime(timeOut) || instance.tag == 0) return false;
  instance.buffered = tables.eventNumbers[index];
  instance.timeOut = instance.buffered != 0 ? ToTimeOut(timeOut) : 0;
  return true;
}

/// The events that hold in one agent's tick. They leave the instance for that time, so whatever a
/// hook sends meanwhile waits there for the next tick.
struct TickEvents {
  static bool IsNeeded(const InstanceData& instance) {
    return (instance.events | instance.buffered) != 0;
  }

  static TickEvents Open(InstanceData& instance) {
    const TickEvents tickEvents{instance.events | EventBit(instance.buffered), instance.events,
                                instance.timeOut, instance.buffered, false};
    instance.events = instance.timeOut = 0;
    instance.buffered = 0;
    return tickEvents;
  }

  /// For a rule that fires, or is skipped because its target is active.
  void Use(std::uint32_t events, bool fired) {
    keepSent = keepSent || fired || (held & events) != 0;
    held &= ~events;
  }

  /// Puts back what survives. A tick that a hook ended by throwing drops nothing unused.
  void Close(InstanceData& instance, Duration step, bool finished) {
    if (instance.tag == 0) return;
    if (keepSent || !finished) instance.events |= sent & held;
    if ((held & EventBit(buffered)) != 0 && instance.buffered == 0 &&
        (!finished || CountDown(timeOut, step))) {
      instance.buffered = buffered;
      instance.timeOut = timeOut;
    }
  }

  std::uint32_t held;
  std::uint32_t sent;
  Duration timeOut;
  std::uint8_t buffered;
  bool keepSent;
};

}  // namespace stance::detail
