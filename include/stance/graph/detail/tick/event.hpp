#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// An event, with any data.
struct Event {
  static Event Of(EventNumber number, const void* data = nullptr, std::size_t size = 0) {
    Event event{{}, number, static_cast<std::uint8_t>(size), false};
    std::copy_n(static_cast<const std::byte*>(data), size, event.data.begin());
    return event;
  }

  alignas(16) std::array<std::byte, kMaxEventBytes> data;
  EventNumber number;
  std::uint8_t size;  ///< 0 if it came with none.
  /// Rules with no target have acted on it, so none does again. Only a save that release 2.0 made
  /// in a hook has such an event.
  bool isHeard;
};

}  // namespace stance::detail
