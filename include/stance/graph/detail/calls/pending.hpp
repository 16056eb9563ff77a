#pragma once

// What hooks ask of their own agent, which is busy: a force, a stop, or an event that has no room.
// It is carried out when they have returned.

#include <utility>

#include "stance/graph/detail/tick/any_tick.hpp"

namespace stance::detail {

/// A force, or to the root a stop.
inline void RunRequest(Call& call, Target target) {
  const bool isStop = target == Target{};
  if (isStop && !IsRunning(*call.graph, *call.instance)) return;
  Change change = Change::To(call, Resolve(*call.graph, *call.instance, target));
  change.Make(nullptr, !isStop);
  if (!isStop) return RunInstantStates(call, change);
  if (!call.IsLost()) call.ender = Call::Ender::Nobody;  // Whatever the exits asked for.
}

/// The limit is for each agent, as a chain through many agents is no loop.
STANCE_DETAIL_NOINLINE inline void RunRequests(Call& call) {
  for (int count = 1; call.IsEnded() && !call.IsLost(); ++count) {
    call.ender = Call::Ender::Nobody;
    if (count == kMaxChainedChanges) {
      ChainTooLong();
      return;
    }
    RunRequest(call, call.request);
  }
}

/// Makes room for each event that was sent to a full instance, by handling the oldest.
STANCE_DETAIL_COLD inline void RunOverflow(Call& call) {
  Call::Extras& extras = *call.extras;
  const std::size_t most = 2 * extras.overflow.size() + 100'000;
  const float dt = std::exchange(call.Frame().dt, 0.0f);
  call.Frame().payload = nullptr;
  while (call.HasOverflow() && IsRunning(*call.graph, *call.instance)) {
    if (extras.overflow.size() > most) {
      Misuse(
          "An agent's rules keep sending it events faster than it can handle them, so the rest "
          "were dropped. Make the action that sends them conditional.");
      break;
    }
    if (EventQueue queue{call}; queue.HasRoomFor(extras.overflow[extras.overflowHandled])) {
      queue.Append(extras.overflow[extras.overflowHandled++]);
    } else {
      RunDispatch(call, queue.At(0), true);
      RunRequests(call);
    }
  }
  extras.overflow.clear();
  extras.overflowHandled = 0;
  call.Frame().dt = dt;
}

/// Ends every call that has run hooks: it carries out what they asked of their busy agent.
STANCE_DETAIL_INLINE inline void RunPending(Call& call) {
  if (!call.Frame().interrupted) [[likely]]
    return;
  RunRequests(call);
  if (call.HasOverflow()) RunOverflow(call);
}

}  // namespace stance::detail
