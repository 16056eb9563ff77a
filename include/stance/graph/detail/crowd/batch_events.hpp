#pragma once

#include <array>
#include <cstddef>

#include "stance/graph/detail/crowd/agent_group.hpp"
#include "stance/graph/detail/model/term.hpp"

namespace stance::detail {

/// The `TickEvents` of a batch's agents. Few have any, so only those are visited twice.
class BatchEvents {
 public:
  /// Returns the events that hold for at least one agent.
  STANCE_DETAIL_ALWAYS_INLINE EventSet Begin(const InstanceList instances) {
    EventSet any = 0;
    for (std::size_t i = 0; i < instances.count; ++i) {
      if (!TickEvents::AnyWaitIn(instances[i])) [[likely]]
        continue;
      if (instances.states[i] == 0) continue;
      events_[i] = TickEvents::Begin(instances[i]);
      any |= events_[i].held;
      begun_.Add(static_cast<BatchIndex>(i));
    }
    return any;
  }

  /// `step` is the tick's length.
  void End(const InstanceList& instances, short_time::Duration step) {
    for (const BatchIndex member : begun_) {
      const auto index = static_cast<std::size_t>(member);
      events_[index].End(instances[index], step);
      events_[index].held = 0;
    }
    begun_.count = 0;
  }

  [[nodiscard]] bool WasBegun(std::size_t index) const {
    return std::find(begun_.begin(), begun_.end(), static_cast<BatchIndex>(index)) != begun_.end();
  }

  /// One for each agent.
  TickEvents* Data() { return events_.data(); }

 private:
  std::array<TickEvents, kBatchSize> events_{};
  NewAgentGroup begun_;
};

}  // namespace stance::detail
