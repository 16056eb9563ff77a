#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "stance/core/tick_record.hpp"

namespace stance::detail {

/// What a `TickRecorder` holds.
struct RecordStore {
  void BeginTick() {
    isNotStarted = false;
    constexpr int kLongAgo = 1'000'000'000;
    for (DroppedEvent& event : dropped) event.ticksAgo += event.ticksAgo < kLongAgo ? 1 : 0;
  }

  void AddDropped(std::string_view name, const char* reason) {
    constexpr std::size_t kMostDropped = 16;
    if (dropped.size() == kMostDropped) dropped.erase(dropped.begin());
    dropped.push_back({std::string{name}, reason, 0});
  }

  TickRecord last;
  std::vector<DroppedEvent> dropped;
  bool isNotStarted = false;  ///< As the latest update or event found the agent.
  bool mayBeAnother = false;  ///< Its vector has shrunk, and it wasn't found there again.
};

}  // namespace stance::detail
