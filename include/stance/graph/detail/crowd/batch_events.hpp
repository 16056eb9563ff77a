#pragma once

#include <array>
#include <cstddef>

#include "stance/graph/detail/crowd/agent_group.hpp"
#include "stance/graph/detail/model/term.hpp"

namespace stance::detail {

/// Takes the events of a batch's agents into `events`, and returns what survives when it ends.
class TakenBatchEvents {
 public:
  /// `events` hold nothing before and after. `step` is the tick's length.
  TakenBatchEvents(BatchInput& batch, std::array<TickEvents, kBatchSize>& events, Duration step)
      : batch_{batch}, events_{events}, step_{step} {}
  TakenBatchEvents(const TakenBatchEvents&) = delete;
  TakenBatchEvents& operator=(const TakenBatchEvents&) = delete;

  void Take() {
    const InstanceList instances = batch_.instances;
    for (std::size_t i = 0; i < instances.count; ++i) {
      if (instances.states[i] == 0 || !TickEvents::AnyWaitIn(instances[i])) [[likely]]
        continue;
      events_[i] = TickEvents::TakeFrom(instances[i]);
      batch_.anyEvents |= events_[i].held;
      taken_.Add(static_cast<BatchIndex>(i));
    }
  }

  /// Says that no hook threw.
  void Finish() { finished_ = true; }

  ~TakenBatchEvents() {
    for (const BatchIndex member : taken_.Members()) {
      const auto index = static_cast<std::size_t>(member);
      events_[index].ReturnTo(batch_.instances[index], step_, finished_);
      events_[index].held = 0;
    }
    batch_.anyEvents = 0;
  }

 private:
  BatchInput& batch_;
  std::array<TickEvents, kBatchSize>& events_;
  Duration step_;
  bool finished_ = false;
  AgentGroup taken_;
};

}  // namespace stance::detail
