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

/// Copies of the events that a pass's rules see. In the instance their data isn't aligned, and is
/// gone once a rule has used them.
class SeenData {
 public:
  /// It replaces an earlier one of that number. `turn` is never pushed out.
  void Put(const Event& event, EventNumber turn) {
    Event* const end = events_.data() + count_;
    Event* gone = std::ranges::find(events_.data(), end, event.number, &Event::number);
    if (gone == end && count_ == events_.size()) gone = &events_[events_[0].number == turn ? 1 : 0];
    if (gone != end) std::move(gone + 1, end, gone), --count_;
    events_[count_++] = event;
  }

  /// The data of the newest that is shown, has any, and whose number passes the test. Or null.
  template <class TTest>
  [[nodiscard]] const void* Find(TTest test) const {
    for (std::size_t i = count_; i-- > 0;) {
      const Event& event = events_[i];
      if (event.size != 0 && shown[event.number] && test(event.number)) return event.data.data();
    }
    return nullptr;
  }

  EventSet shown;  ///< Those of the rule that is being tried or carried out.

 private:
  std::array<Event, kMaxDataInRule + 2> events_;
  std::size_t count_ = 0;
};

}  // namespace stance::detail
