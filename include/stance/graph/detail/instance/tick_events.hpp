#pragma once

#include <cstdint>

#include "stance/graph/detail/instance/instance_data.hpp"

namespace stance::detail {

/// The events that hold in one agent's tick. They leave the instance for that time, so whatever a
/// hook sends meanwhile waits there for the next tick.
struct TickEvents {
  static bool AnyWaitIn(const InstanceData& instance) {
    return (instance.events | instance.buffered) != 0;
  }

  static TickEvents TakeFrom(InstanceData& instance) {
    const TickEvents events{instance.events | EventBit(instance.buffered), instance.events,
                            instance.timeOut, instance.buffered, false};
    instance.events = instance.timeOut = 0;
    instance.buffered = 0;
    return events;
  }

  /// For a rule that fires, or is skipped because its target is active.
  void Use(EventSet events, bool fired) {
    keepSent = keepSent || fired || (held & events) != 0;
    held &= ~events;
  }

  /// Puts back what survives. A tick that a hook ended by throwing drops nothing unused.
  void ReturnTo(InstanceData& instance, Duration step, bool finished) {
    if (instance.tag == 0) return;
    if (keepSent || !finished) instance.events |= sent & held;
    if ((held & EventBit(buffered)) != 0 && instance.buffered == 0 &&
        (!finished || CountDown(timeOut, step))) {
      instance.buffered = buffered;
      instance.timeOut = timeOut;
    }
  }

  EventSet held;  ///< Sent or buffered, and not used up.
  EventSet sent;
  Duration timeOut;
  std::uint8_t buffered;
  bool keepSent;  ///< A rule has fired or used an event, so the others get another tick.
};

}  // namespace stance::detail
