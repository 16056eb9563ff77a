#pragma once

#include <array>
#include <cstddef>

#include "stance/fsm/detail/machine_listeners.hpp"

namespace stance::detail {

/// The last `kDepth` states that a machine left. For a keyed machine, `TState` is its entry.
template <class TState, std::size_t kDepth>
class History final : public MachineListeners<TState>::Member {
 public:
  struct Visit {
    TState* state = nullptr;
    Duration time = 0;  ///< In that state, when it was left.
  };

  explicit History(MachineListeners<TState>& listeners) { listeners.Add(*this); }

  /// The newest first. The unused ones come last, and their state is null.
  [[nodiscard]] const std::array<Visit, kDepth>& Visits() const { return visits_; }
  void SetVisits(const std::array<Visit, kDepth>& visits) { visits_ = visits; }
  void Clear() { visits_ = {}; }

 private:
  void Hear(const MachineNews<TState>& news) override {
    if (news.event == MachineEvent::Changed)
      OnChange(news.previous, news.timeInPrevious, news.request);
    if (news.event == MachineEvent::StoppedWhileEmpty) Clear();
    if (news.event == MachineEvent::Removing) Forget(news.previous);
  }

  void OnChange(TState* previous, Duration timeInPrevious, const ChangeRequest<TState>& request) {
    if (request.verb == Verb::Stop) {
      Clear();
    } else if (Resumes(request.verb)) {
      UnwindTo({request.next, request.time});
    } else if (previous != nullptr && previous != request.next) {
      for (std::size_t i = kDepth - 1; i > 0; --i) visits_[i] = visits_[i - 1];
      visits_[0] = {previous, timeInPrevious};
    }
  }

  void Forget(TState* entry) {
    for (std::size_t i = kDepth; i-- > 0;) {
      if (visits_[i].state == entry) Erase(i);
    }
  }

  /// Forgets the resumed visit. It is the newest, unless the resume had to wait for other changes,
  /// and then the visits that those added are forgotten too.
  void UnwindTo(Visit resumed) {
    while (visits_[0].state != nullptr) {
      const bool found = visits_[0].state == resumed.state && visits_[0].time == resumed.time;
      Erase(0);
      if (found) return;
    }
  }

  void Erase(std::size_t index) {
    for (; index + 1 < kDepth; ++index) visits_[index] = visits_[index + 1];
    visits_[kDepth - 1] = {};
  }

  std::array<Visit, kDepth> visits_{};
};

}  // namespace stance::detail
