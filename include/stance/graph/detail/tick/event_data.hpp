#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "stance/graph/detail/program.hpp"
#include "stance/graph/detail/tick/short_list.hpp"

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
  /// It replaces an earlier one of that number.
  void Put(const Event& event) {
    events_.EraseIf([&event](const Event& other) { return other.number == event.number; });
    events_.Add(event);
  }

  /// For a new pass, whose rules copy any others again.
  void KeepOnly(EventNumber turn) {
    events_.EraseIf([turn](const Event& event) { return event.number != turn; });
  }

  /// The data of the newest that is shown, has any, and whose number passes the test. Or null.
  template <class TTest>
  [[nodiscard]] const void* Find(TTest test) const {
    for (std::size_t i = events_.size(); i-- > 0;) {
      const Event& event = events_.begin()[i];
      if (event.size != 0 && shown[event.number] && test(event.number)) return event.data.data();
    }
    return nullptr;
  }

  EventSet shown;  ///< Those of the rule that is being tried or carried out.

 private:
  ShortList<Event, kMaxDataInRule + 2> events_;
};

}  // namespace stance::detail
