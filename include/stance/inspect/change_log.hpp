#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "stance/inspect/any_state_machine.hpp"
#include "stance/inspect/logged_change.hpp"

namespace stance {

/// Keeps the latest changes and refusals. It allocates nothing once it is made and watching. It and
/// the machine may be destroyed in either order.
class ChangeLog {
 public:
  explicit ChangeLog(std::size_t capacity = 128) : store_{std::make_shared<Store>()} {
    store_->capacity = (std::max)(capacity, std::size_t{1});
    store_->ring.reserve(store_->capacity);
    store_->transitions.reserve(kMaxTransitions);
  }
  ChangeLog(const ChangeLog&) = delete;
  ChangeLog& operator=(const ChangeLog&) = delete;

  /// Becomes the observer of the machine, or of the graph for that one agent, in place of any
  /// other.
  void Watch(const AnyStateMachine& machine) {
    machine.inspected_->Observe(
        machine.inspected_,
        [store = store_](const GraphChangeReport& report) { Add(*store, report); });
  }

  /// For an observer of your own, such as one that keeps a log for each agent.
  void Add(const GraphChangeReport& report) { Add(*store_, report); }

  /// Advances the clock that stamps the entries.
  void Update(float dt) {
    if (detail::RequireTime(dt)) store_->clock += detail::ToStep(dt);
  }

  /// Forgets the entries and the transitions. The clock runs on.
  void Clear() {
    store_->ring.clear();
    store_->transitions.clear();
    store_->oldest = 0;
  }

  /// The oldest is 0. The index must be below `size()`.
  const LoggedChange& operator[](std::size_t index) const { return store_->At(index); }
  [[nodiscard]] std::size_t size() const { return store_->ring.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Each distinct change, with its count, even if its entries are gone: the first 256.
  [[nodiscard]] const std::vector<LoggedChange>& Transitions() const { return store_->transitions; }

 private:
  static constexpr std::size_t kMaxTransitions = 256;

  struct Store {
    LoggedChange& At(std::size_t index) { return ring[(oldest + index) % ring.size()]; }

    std::vector<LoggedChange> ring;
    std::vector<LoggedChange> transitions;
    std::size_t capacity = 0;
    std::size_t oldest = 0;
    std::uint64_t clock = 0;
  };

  static void Add(Store& store, const GraphChangeReport& report) {
    const LoggedChange change{report, static_cast<double>(store.clock) / detail::kUnitsPerSecond};
    if (report.result == ChangeResult::Allowed) {
      const auto seen = std::ranges::find_if(
          store.transitions, [&](const LoggedChange& other) { return other.IsLike(change); });
      if (seen != store.transitions.end()) {
        ++seen->count_;
      } else if (store.transitions.size() < kMaxTransitions) {
        store.transitions.push_back(change);
      }
    }
    for (std::size_t i = store.ring.size(); i-- > 0;) {
      if (store.At(i).Result() == ChangeResult::Allowed) break;
      if (!store.At(i).IsLike(change)) continue;
      ++store.At(i).count_;
      return;
    }
    if (store.ring.size() < store.capacity) return store.ring.push_back(change);
    store.At(0) = change;
    store.oldest = (store.oldest + 1) % store.capacity;
  }

  std::shared_ptr<Store> store_;
};

}  // namespace stance
