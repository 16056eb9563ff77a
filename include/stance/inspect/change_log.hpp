#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "stance/inspect/any_state_machine.hpp"
#include "stance/inspect/detail/log_store.hpp"
#include "stance/inspect/logged_change.hpp"

namespace stance {

namespace detail {
class TraceWriter;
}

/// Keeps a machine's latest changes and refusals, and what became of its buffered presses:
///
///     ChangeLog log;
///     log.Follow(AnyStateMachine{machine, idle, jump, presses});
///
/// It allocates nothing once it is following. It and the machine may be destroyed in either order.
class ChangeLog {
 public:
  /// Keeps that many entries, and at least one.
  explicit ChangeLog(std::size_t capacity = 128)
      : store_{std::make_shared<detail::LogStore>(capacity)} {}
  ChangeLog(const ChangeLog&) = delete;
  ChangeLog& operator=(const ChangeLog&) = delete;

  /// Logs the machine, or that one agent of a graph, beside the game's observer and any other logs.
  /// It lasts until this log is destroyed or follows something else, and it survives a reload. A
  /// game's own machine type can only be heard through its `SetObserver`, so the log takes that
  /// place.
  void Follow(const AnyStateMachine& machine) { Follow(std::span{&machine, 1}); }

  /// The same for several, in one log. They are `AnyStateMachine`s, or machines that one can be
  /// made from. Each entry has the index of its own.
  template <class TMachine, std::size_t kExtent>
  void Follow(std::span<TMachine, kExtent> machines) {
    std::vector<std::shared_ptr<void>> followers;
    for (TMachine& machine : machines) {
      const auto index = machines.size() > 1 ? std::optional{followers.size()} : std::nullopt;
      const auto inspected = AnyStateMachine{machine}.inspected_;
      followers.push_back(inspected->Follow({store_, index}));
      if (followers.back() == nullptr) return;
      if (!index) store_->BeginIn(inspected->ActiveNames());
    }
    followers_ = std::move(followers);
  }

  /// The same for an array or a vector of `AnyStateMachine`s.
  void Follow(std::span<const AnyStateMachine> machines) { Follow<>(machines); }

  /// Logs a report from an observer of your own.
  void Add(const GraphChangeReport& report) { store_->Add(report); }

  /// Adds `dt` seconds to the clock that stamps the entries.
  void Update(float dt) {
    if (detail::RequireTime(dt)) store_->AdvanceClock(detail::ToStep(dt));
  }

  /// Seconds on that clock.
  [[nodiscard]] double Time() const { return store_->Now(); }

  /// Forgets the entries and the transitions. The clock runs on.
  void Clear() { store_->Clear(); }

  /// An entry. The oldest is 0, and the index must be below `size()`.
  const LoggedChange& operator[](std::size_t index) const { return store_->At(index); }
  /// How many entries there are.
  [[nodiscard]] std::size_t size() const { return store_->size(); }
  /// Whether there are none.
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// The first 256 distinct changes, each with its count, even if its entries are gone. A `Restore`
  /// is not one.
  [[nodiscard]] const std::vector<LoggedChange>& Transitions() const {
    return store_->Transitions();
  }

 private:
  friend detail::TraceWriter;

  std::shared_ptr<detail::LogStore> store_;
  std::vector<std::shared_ptr<void>> followers_;  ///< Each logs for as long as it is held.
};

}  // namespace stance
