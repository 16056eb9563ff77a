#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "stance/core/detail/listeners.hpp"
#include "stance/fsm/change_report.hpp"
#include "stance/fsm/detail/machine_link.hpp"
#include "stance/fsm/detail/request.hpp"

namespace stance::detail {

enum class MachineEvent : std::uint8_t {
  Changed,     ///< `request.next` has just become current. Its `OnEnterState` is still to come.
  Refused,     ///< `request.next` is null if a keyed machine lacks the key.
  UnknownKey,  ///< A keyed machine is about to refuse `key`.
  Restoring,   ///< `Restore` is about to set `request.next`.
  StoppedWhileEmpty,
  Removing,  ///< A keyed machine is about to remove the entry `previous`.
};

template <class TState>
struct MachineNews {
  MachineEvent event;
  TState* previous = nullptr;
  ChangeRequest<TState> request{};
  ChangeResult result = ChangeResult::Allowed;
  Duration timeInPrevious = 0;
  const void* key = nullptr;  ///< A `KeyView`, or null if the attempt named a state.
};

/// A machine's listeners, its buffers and its observer, in one pointer. The observer is kept in the
/// list, so that a request finds out with one test that nobody needs to hear of it.
template <class TState>
class MachineListeners : public Listeners<MachineNews<TState>> {
 public:
  using StateType = TState;
  using Observer = std::function<void(const ChangeReport<TState>&)>;

  class Member : public Listener<MachineNews<TState>> {
   public:
    /// The game's observer, if this member is only there to hold that.
    virtual Observer* HeldObserver() { return nullptr; }
  };

  MachineListeners() = default;
  /// Its buffers hear of that as members of the list.
  ~MachineListeners() {
    while (MachineLink* const link = MachineLink::FindWaiting(this)) link->Join(*this);
  }

  void Add(Member& member) { Listeners<MachineNews<TState>>::Add(member); }

  /// Replaces the observer. An empty one removes it.
  void SetObserver(Observer observer) {
    delete FindHolder();
    if (observer) Add(*new Holder{std::move(observer)});
  }

  [[nodiscard]] bool HasObserver() const { return FindHolder() != nullptr; }

  void CallObserver(const ChangeReport<TState>& report) const {
    if (Member* const holder = FindHolder()) (*holder->HeldObserver())(report);
  }

 private:
  /// The list owns it.
  struct Holder final : Member {
    explicit Holder(Observer held) : observer{std::move(held)} {}
    void Hear(const MachineNews<TState>& /*news*/) override {}
    Observer* HeldObserver() override { return &observer; }
    void OnListDestroyed() override { delete this; }
    Observer observer;
  };

  [[nodiscard]] STANCE_DETAIL_NOINLINE Member* FindHolder() const {
    Member* holder = nullptr;
    this->ForEach([&](auto& listener) {
      auto& member = static_cast<Member&>(listener);
      if (member.HeldObserver() != nullptr) holder = &member;
    });
    return holder;
  }
};

}  // namespace stance::detail
