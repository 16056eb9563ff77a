#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include "stance/fsm/detail/machine_access.hpp"
#include "stance/fsm/detail/press.hpp"
#include "stance/fsm/key_ref.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance {

namespace detail {
struct BufferAccess;
}

/// What a machine's `TrySetState` takes as one target: a state, or for a keyed machine a key.
template <class T, class TMachine>
concept TargetArgument =
    requires(TMachine& machine, T&& target) { machine.CheckSetState(std::forward<T>(target)); };

/// Holds the presses of several buttons, and tries them on every update, until each is taken by the
/// machine or times out:
///
///     if (jumpPressed) presses.Buffer(jump, 0.2f);
///     if (dashPressed) presses.Buffer(dash, 0.2f, 1);  // It goes first.
///     presses.Update(dt);
///
/// Once its machine is destroyed, it is empty and takes no press. A hook may make any call on the
/// buffer, and may destroy it. It holds `kCapacity` presses: 4 unless you say otherwise.
template <class TMachine, std::size_t kCapacity>
class PriorityInputBuffer {
  static_assert(kCapacity >= 1, "A PriorityInputBuffer holds at least one press.");

  using Target = typename TMachine::Target;
  static constexpr bool kKeyed = !std::is_pointer_v<Target> || detail::KeyedMachine<TMachine>;

 public:
  /// A state pointer, or an optional key.
  using OptionalTarget = std::conditional_t<kKeyed, std::optional<Target>, Target>;

  /// Starts with no machine. Call `SetStateMachine` before the first press.
  PriorityInputBuffer() = default;
  /// Starts empty, for that machine, which may be constructed later, before the first press.
  explicit PriorityInputBuffer(TMachine& machine) { SetStateMachine(&machine); }
  /// Starts empty, for that machine, which may be null.
  explicit PriorityInputBuffer(TMachine* machine) { SetStateMachine(machine); }

  PriorityInputBuffer(const PriorityInputBuffer&) = delete;
  PriorityInputBuffer& operator=(const PriorityInputBuffer&) = delete;

  ~PriorityInputBuffer() {
    for (Pass* pass = pass_; pass != nullptr; pass = pass->outer) pass->buffer = nullptr;
  }

  /// Changes the machine, which may be null, and clears the presses.
  void SetStateMachine(TMachine* machine) {
    machine_ = machine;
    isMachineDestroyed_ = false;
    if constexpr (detail::BuiltInMachine<TMachine>) {
      link_.WaitFor(machine != nullptr ? &detail::MachineAccess::ListenersOf(*machine) : nullptr);
    }
    Clear();
  }
  /// Changes the machine, and clears the presses.
  void SetStateMachine(TMachine& machine) { SetStateMachine(&machine); }

  /// `condition` takes a press's target, and the press waits while it returns false. The buffer
  /// keeps a copy. Null removes it.
  template <class TCondition>
  void SetCondition(TCondition condition) {
    condition_ = detail::KeepCallable<bool, const Target&>(std::move(condition));
  }

  /// Adds a press, or replaces the one for that target. The next `Update` is the first to try it,
  /// and it lasts `timeOut` seconds. If the buffer is full, the press that would be tried last is
  /// dropped. False if that is the new one, and after misuse.
  template <TargetArgument<TMachine> T>
  bool Buffer(T&& target, float timeOut, float priority = 0) {
    if (!RequireMachine() || !detail::RequireTime(timeOut)) return false;
    if (detail::IsNan(priority)) {
      return detail::Misuse("The priority is NaN, so the press was not buffered. Pass a number.");
    }
    const auto& stored = Unwrap(target);
    return detail::MachineAccess::RequireFit(*machine_, stored) &&
           Insert(stored, detail::TimeOut{timeOut}, detail::ToRank(priority));
  }

  /// @private
  bool Buffer(detail::UnfitTarget, float, float = 0);  // Never defined: calling it is an error.

  /// Tries the presses with `TryResetState`: the highest priority first, and the newest first among
  /// equals. Returns whether one entered. At most one does, and every other loses `dt` seconds.
  bool Update(float dt) {
    return detail::RequireTime(dt) && TryPresses(detail::ToStep(dt)) == Outcome::Allowed;
  }

  /// For a state that has finished: tries the presses, and if none enters, forces the machine's
  /// default. The presses lose no time. Returns whether one entered.
  bool TryEnterStateOrForceDefault() {
    constexpr bool kHasDefault = requires { machine_->ForceSetDefaultState(); };
    static_assert(kHasDefault,
                  "TryEnterStateOrForceDefault needs a default: make the buffer's machine a "
                  "WithDefault<...>.");
    if (!RequireMachine()) return false;
    const Outcome outcome = TryPresses(0);
    if constexpr (kHasDefault) {
      if (detail::IsRefusal(outcome)) machine_->ForceSetDefaultState();
    }
    return outcome == Outcome::Allowed;
  }

  /// Whether any press is waiting.
  [[nodiscard]] bool IsActive() const { return presses_[0].IsWaiting(); }

  /// How many presses are waiting.
  [[nodiscard]] std::size_t size() const {
    std::size_t count = 0;
    while (count < kCapacity && presses_[count].IsWaiting()) ++count;
    return count;
  }

  /// The target of the press that would be tried first. Empty if there is none.
  [[nodiscard]] OptionalTarget State() const {
    return IsActive() ? OptionalTarget{presses_[0].target.Get()} : OptionalTarget{};
  }

  /// The seconds that it has left. A press is dropped once they would be below zero.
  [[nodiscard]] float TimeOut() const { return presses_[0].timeOut.Seconds(); }

  /// Drops every press.
  void Clear() {
    while (IsActive()) Drop(0, PressEvent::Cleared);
  }

  /// Drops the press for that target. False if there is none.
  template <TargetArgument<TMachine> T>
  bool Clear(T&& target) {
    const std::size_t index = IndexOf(Unwrap(target));
    if (index == kNone) return false;
    Drop(index, PressEvent::Cleared);
    return true;
  }

  /// The presses, with their order and their time left.
  class Snapshot {
   public:
    /// Whether both have the same presses.
    bool operator==(const Snapshot&) const = default;

   private:
    friend PriorityInputBuffer;
    std::array<detail::Press<Target>, kCapacity> presses_;
  };

  /// For rollback. With enum or integer keys, a snapshot holds no address and no padding.
  [[nodiscard]] Snapshot Save() const {
    Snapshot snapshot;
    snapshot.presses_ = presses_;
    return snapshot;
  }

  /// Replaces the presses with the snapshot's. False after misuse.
  bool Restore(const Snapshot& snapshot) {
    if (snapshot.presses_[0].IsWaiting() && !RequireMachine()) return false;
    presses_ = snapshot.presses_;
    for (std::size_t index = 0; index < kCapacity; ++index) LeaveOutOfPasses(index);
    return true;
  }

 private:
  friend detail::BufferAccess;

  using Outcome = detail::Outcome;
  using PressEvent = detail::PressEvent;
  static constexpr std::size_t kNone = kCapacity;

  /// What a pass has done with a slot. An empty slot is `LeftOut`, and so is a press that a hook
  /// added during the pass.
  enum class Mark : std::uint8_t { LeftOut, Untried, BeingTried, Refused };

  /// One walk through the presses. A hook may add, drop and reorder them meanwhile, so the walk
  /// keeps no index. It keeps a mark for each slot, which the buffer moves along with the press.
  struct Pass {
    explicit Pass(PriorityInputBuffer& owner) : buffer{&owner}, outer{owner.pass_} {
      for (std::size_t index = 0; index < owner.size(); ++index) {
        if (!owner.IsBeingTried(index)) marks[index] = Mark::Untried;
      }
      owner.pass_ = this;
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    ~Pass() {
      if (buffer == nullptr) return;
      // A hook has thrown. The press may have entered by then, and must not enter twice.
      if (const std::size_t index = Find(Mark::BeingTried); index != kNone) {
        buffer->Report(buffer->presses_[index].target.Get(), PressEvent::HookThrew);
        buffer->Erase(index);
      }
      buffer->pass_ = outer;
    }

    /// The first slot with that mark, or `kNone`.
    [[nodiscard]] std::size_t Find(Mark mark) const {
      std::size_t index = 0;
      while (index < kCapacity && marks[index] != mark) ++index;
      return index;
    }

    PriorityInputBuffer* buffer;  ///< Null once a hook has destroyed it.
    Pass* outer;                  ///< The pass whose hook started this one, or null.
    std::array<Mark, kCapacity> marks{};
  };

  /// With nothing to try, the outcome is a refusal.
  Outcome TryPresses(detail::Duration cost) {
    Outcome outcome = Outcome::EnterRefused;
    if (!IsActive()) return outcome;

    Pass pass{*this};
    while (detail::IsRefusal(outcome) && pass.Find(Mark::Untried) != kNone) {
      pass.marks[pass.Find(Mark::Untried)] = Mark::BeingTried;
      outcome = TryMarkedPress(pass);
      if (pass.buffer == nullptr || machine_ == nullptr) {
        return outcome == Outcome::Allowed ? outcome : Outcome::MachineDestroyed;
      }
      if (const std::size_t index = pass.Find(Mark::BeingTried); index != kNone) {
        pass.marks[index] = Mark::Refused;
        if (outcome == Outcome::Allowed) Erase(index);
      }
    }
    if (outcome != Outcome::Misused) CountDown(pass, cost);
    return outcome;
  }

  Outcome TryMarkedPress(const Pass& pass) {
    const bool ready =
        !condition_ || condition_(presses_[pass.Find(Mark::BeingTried)].target.Get());
    const std::size_t index = pass.Find(Mark::BeingTried);
    if (pass.buffer == nullptr || index == kNone) return Outcome::EnterRefused;
    const Target& target = presses_[index].target.Get();
    if (!ready) {
      Report(target, PressEvent::HeldBack);
      return Outcome::EnterRefused;
    }
    return detail::MachineAccess::Request<detail::Verb::Reset>(*machine_, target);
  }

  void CountDown(const Pass& pass, detail::Duration cost) {
    for (std::size_t index = kCapacity; index-- > 0;) {
      if (pass.marks[index] == Mark::LeftOut) continue;
      if (pass.marks[index] == Mark::Untried) {
        Report(presses_[index].target.Get(), PressEvent::Outranked);
      }
      if (!presses_[index].timeOut.CountDown(cost)) Drop(index, PressEvent::Expired);
    }
  }

  template <class T>
  bool Insert(const T& target, detail::TimeOut timeOut, std::uint64_t rank) {
    std::size_t index = IndexOf(target);
    if (index == kNone) {
      index = kCapacity - 1;  // It is empty, or has the press that would be tried last.
      if (presses_[index].rank > rank) {
        Report(target, PressEvent::NoRoom);
        return false;
      }
      ReportLoss(index, PressEvent::Replaced);
    }
    presses_[index].target.Set(target);
    presses_[index].timeOut = timeOut;
    presses_[index].rank = rank;
    LeaveOutOfPasses(index);

    if constexpr (kCapacity > 1) {
      for (; index > 0 && presses_[index - 1].rank <= rank; --index) SwapWithNext(index - 1);
      for (; index + 1 < kCapacity && presses_[index + 1].rank > rank; ++index) SwapWithNext(index);
    }
    return true;
  }

  void Drop(std::size_t index, PressEvent reason) {
    ReportLoss(index, reason);
    Erase(index);
  }

  /// A press that a hook drops while it is being tried is not lost: the machine has it already.
  void ReportLoss(std::size_t index, PressEvent reason) const {
    if (!presses_[index].IsWaiting() || IsBeingTried(index)) return;
    Report(presses_[index].target.Get(), reason);
  }

  template <class T>
  void Report(const T& target, PressEvent event) const {
    if (listeners_.IsHeard()) listeners_.Tell({detail::ViewOf<Target>(target), event});
  }

  void Erase(std::size_t index) {
    presses_[index].Clear();
    LeaveOutOfPasses(index);
    if constexpr (kCapacity > 1) {  // Or g++ warns of an index past a single slot.
      for (; index + 1 < kCapacity; ++index) SwapWithNext(index);
    }
  }

  void SwapWithNext(std::size_t index) {
    std::swap(presses_[index], presses_[index + 1]);
    for (Pass* pass = pass_; pass != nullptr; pass = pass->outer) {
      std::swap(pass->marks[index], pass->marks[index + 1]);
    }
  }

  void LeaveOutOfPasses(std::size_t index) {
    for (Pass* pass = pass_; pass != nullptr; pass = pass->outer)
      pass->marks[index] = Mark::LeftOut;
  }

  [[nodiscard]] bool IsBeingTried(std::size_t index) const {
    for (const Pass* pass = pass_; pass != nullptr; pass = pass->outer) {
      if (pass->marks[index] == Mark::BeingTried) return true;
    }
    return false;
  }

  /// The slot of the press for that target, or `kNone`.
  template <class T>
  [[nodiscard]] std::size_t IndexOf([[maybe_unused]] const T& target) const {
    // The `Target` of a game's own machine may have no `==`. Each press is then a new one.
    if constexpr (std::equality_comparable<KeyView<Target>>) {
      for (std::size_t index = 0; index < size(); ++index) {
        if (detail::ViewOf<Target>(presses_[index].target.Get()) ==
            detail::ViewOf<Target>(target)) {
          return index;
        }
      }
    }
    return kNone;
  }

  /// A key as it is, or a pointer to a state.
  template <class T>
  static decltype(auto) Unwrap(T& target) {
    if constexpr (kKeyed) {
      return target;
    } else {
      return detail::PointerTo<std::remove_pointer_t<Target>>(target);
    }
  }

  /// That a character has died is no mistake of whoever feeds its buffer.
  [[nodiscard]] bool RequireMachine() {
    if (isMachineDestroyed_) return false;
    if constexpr (detail::BuiltInMachine<TMachine>) {
      if (link_.IsWaiting()) link_.Join(detail::MachineAccess::ListenersOf(*machine_));
    }
    return machine_ != nullptr || detail::Misuse(
                                      "The input buffer has no machine, so nothing changed. "
                                      "Construct it from one, or call SetStateMachine.");
  }

  struct Link final : detail::MachineLink {
    explicit Link(PriorityInputBuffer& owner) : buffer{owner} {}
    void OnListDestroyed() override {
      buffer.SetStateMachine(nullptr);
      buffer.isMachineDestroyed_ = true;
    }
    PriorityInputBuffer& buffer;
  };

  TMachine* machine_ = nullptr;
  Link link_{*this};
  bool isMachineDestroyed_ = false;
  /// In the order in which they are tried, with the empty slots last.
  std::array<detail::Press<Target>, kCapacity> presses_;
  std::function<bool(const Target&)> condition_;
  Pass* pass_ = nullptr;  ///< The innermost one that is running, or null.
  /// Logs, which may follow a const buffer.
  mutable detail::Listeners<detail::PressNews<Target>> listeners_;
};

}  // namespace stance

STANCE_DETAIL_END_STACK_POINTERS
