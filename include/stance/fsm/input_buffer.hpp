#pragma once

#include <utility>

#include "stance/fsm/priority_input_buffer.hpp"

namespace stance {

/// Holds one press, and tries it on every update until the machine takes it or it times out:
///
///     if (jumpPressed) press.Buffer(jump, 0.2f);
///     press.Update(dt);
///
/// For several buttons, use one `PriorityInputBuffer`, and not several of these. Once its
/// machine is destroyed, it is empty and takes no press.
template <class TMachine>
class InputBuffer {
  using OnePress = PriorityInputBuffer<TMachine, 1>;

 public:
  /// A state pointer, or an optional key.
  using OptionalTarget = typename OnePress::OptionalTarget;
  /// The press, with its time left. It can be compared with `==`.
  using Snapshot = typename OnePress::Snapshot;

  /// Starts with no machine. Call `SetStateMachine` before the first press.
  InputBuffer() = default;
  /// Starts empty, for that machine, which may be constructed later, before the first press.
  explicit InputBuffer(TMachine& machine) : buffer_{machine} {}
  /// Starts empty, for that machine, which may be null.
  explicit InputBuffer(TMachine* machine) : buffer_{machine} {}

  /// Changes the machine, which may be null, and clears the press.
  void SetStateMachine(TMachine* machine) { buffer_.SetStateMachine(machine); }
  /// Changes the machine, and clears the press.
  void SetStateMachine(TMachine& machine) { buffer_.SetStateMachine(machine); }

  /// `condition` takes the press's target, and the press waits while it returns false. The buffer
  /// keeps a copy. Null removes it.
  template <class TCondition>
  void SetCondition(TCondition condition) {
    buffer_.SetCondition(std::move(condition));
  }

  /// Replaces any earlier press. The next `Update` is the first to try it, and it lasts `timeOut`
  /// seconds. False after misuse.
  template <TargetArgument<TMachine> T>
  bool Buffer(T&& target, float timeOut) {
    return buffer_.Buffer(std::forward<T>(target), timeOut);
  }

  /// @private
  bool Buffer(detail::UnfitTarget, float);  // Never defined: calling it is an error.

  /// Tries the press with `TryResetState`, and returns whether it entered. A refusal costs it `dt`
  /// seconds.
  bool Update(float dt) { return buffer_.Update(dt); }

  /// For a state that has finished: tries the press, and if that is refused, forces the machine's
  /// default and keeps the press. Returns whether the press entered.
  bool TryEnterStateOrForceDefault() { return buffer_.TryEnterStateOrForceDefault(); }

  /// Whether a press is waiting.
  [[nodiscard]] bool IsActive() const { return buffer_.IsActive(); }

  /// The press's target. Empty if there is no press.
  [[nodiscard]] OptionalTarget State() const { return buffer_.State(); }

  /// Seconds left. The press is dropped once this would be below zero.
  [[nodiscard]] float TimeOut() const { return buffer_.TimeOut(); }

  /// Drops the press.
  void Clear() { buffer_.Clear(); }

  /// For rollback. With enum or integer keys, a snapshot holds no address and no padding.
  [[nodiscard]] Snapshot Save() const { return buffer_.Save(); }

  /// Replaces the press with the snapshot's. False after misuse.
  bool Restore(const Snapshot& snapshot) { return buffer_.Restore(snapshot); }

 private:
  friend detail::BufferAccess;

  OnePress buffer_;
};

}  // namespace stance
