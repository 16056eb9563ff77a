#pragma once

#include "stance/core/detail/intrusive_list.hpp"
#include "stance/fsm/change_report.hpp"
#include "stance/fsm/detail/callback.hpp"
#include "stance/fsm/detail/request.hpp"

namespace stance::detail {

/// Follows a machine, as a history or a log does. Unlike the game's observer, it makes no request
/// and destroys nothing, so the machine takes no care around these calls.
template <class TState>
class MachineListener : public IntrusiveListItem<MachineListener<TState>> {
 public:
  virtual ~MachineListener() = default;

  /// `request.next` has just become current. The observer and `OnEnterState` are still to come.
  virtual void OnChange(TState* /*previous*/, Duration /*timeInPrevious*/,
                        const ChangeRequest<TState>& /*request*/) {}
  /// An attempt was refused. `next` is null if a keyed machine lacks the key.
  virtual void OnRefusal(TState* /*current*/, TState* /*next*/, ChangeResult /*result*/) {}
  /// A keyed machine is about to refuse a key that it lacks. `key` points at its `KeyView`, or is
  /// null if the attempt named a state.
  virtual void OnUnknownKey(TState* /*current*/, const void* /*key*/) {}
  /// `Restore` is about to set the state.
  virtual void OnRestore(TState* /*previous*/, TState* /*next*/) {}
  /// `Stop` found the machine empty, so there is no change to hear of.
  virtual void OnStopWhileEmpty() {}
  /// A keyed machine is about to remove this entry.
  virtual void OnRemove(TState* /*entry*/) {}

  /// The game's observer, if this listener is only there to hold that.
  virtual Callback<void, const ChangeReport<TState>&>* Observer() { return nullptr; }
};

/// A machine's listeners and its observer, in one pointer. The observer is kept in the list, so a
/// request finds out with one test that nobody at all needs to hear of it.
template <class TState>
class MachineListeners : public IntrusiveList<MachineListener<TState>> {
 public:
  using StateType = TState;
  using ObserverCallback = Callback<void, const ChangeReport<TState>&>;

  ~MachineListeners() {
    if (this->First() != nullptr) RemoveObserver();
  }

  /// Replaces the observer. An empty one removes it.
  void SetObserver(const ObserverCallback& observer) {
    RemoveObserver();
    if (observer) this->Add(*new ObserverHolder{observer});
  }

  [[nodiscard]] bool HasObserver() const { return FindObserver() != nullptr; }

  void CallObserver(const ChangeReport<TState>& report) const {
    if (MachineListener<TState>* const holder = FindObserver()) (*holder->Observer())(report);
  }

 private:
  struct ObserverHolder final : MachineListener<TState> {
    explicit ObserverHolder(const ObserverCallback& observer) : callback{observer} {}
    ObserverCallback* Observer() override { return &callback; }
    ObserverCallback callback;
  };

  STANCE_DETAIL_NOINLINE void RemoveObserver() { delete FindObserver(); }

  [[nodiscard]] STANCE_DETAIL_NOINLINE MachineListener<TState>* FindObserver() const {
    MachineListener<TState>* listener = this->First();
    while (listener != nullptr && listener->Observer() == nullptr) listener = listener->Next();
    return listener;
  }
};

}  // namespace stance::detail
