#pragma once

#include "stance/graph/detail/instance/instance_data.hpp"

namespace stance::detail {

class TickRecording;

/// The events that hold in one agent's tick. They stay in the instance until they are used or
/// dropped, so a save or a copy that a hook makes has them too.
struct TickEvents {
  STANCE_DETAIL_ALWAYS_INLINE static bool AnyWaitIn(const InstanceData& instance) {
    return (instance.events | instance.buffered) != 0;
  }

  static TickEvents Begin(const InstanceData& instance) {
    return {.held = instance.events | EventBit(instance.buffered)};
  }

  /// For a rule that fires, or is skipped because its target is active.
  void Use(InstanceData& instance, EventSet events, bool fired) {
    if (held == 0) return;
    events &= held;
    keepUnused = keepUnused || fired || events != 0;
    held &= ~events;
    instance.events &= ~events | sentAgain;
    if (!bufferedAgain && (events & EventBit(instance.buffered)) != 0) instance.DropBuffered();
  }

  /// Drops what doesn't survive a tick of length `step`. A tick that a hook ends by throwing
  /// doesn't get here, and so drops nothing unused.
  void End(InstanceData& instance, short_time::Duration step) const {
    if (!keepUnused) instance.events &= ~held | sentAgain;
    if (!bufferedAgain && !short_time::CountDown(instance.timeOut, step)) instance.DropBuffered();
  }

  EventSet held = 0;           ///< Sent or buffered before the tick, and not used up.
  EventSet sentAgain = 0;      ///< Sent during the tick. These are for the next one.
  bool bufferedAgain = false;  ///< The same for the buffered event.
  bool keepUnused = false;  ///< A rule has fired or used an event, so the others get another tick.
  TickRecording* recording = nullptr;  ///< Null unless a recorder follows the agent.
};

}  // namespace stance::detail
