#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include "stance/fsm/detail/machine_access.hpp"

namespace stance {

/// Holds one press, and tries it on every update until the machine takes it or it times out.
/// The machine must be alive whenever a press is tried.
template <class TMachine>
class InputBuffer {
  using Target = typename TMachine::Target;
  static constexpr bool kKeyed = !std::is_pointer_v<Target> || requires { typename TMachine::Key; };
  using OptionalTarget = std::conditional_t<kKeyed, std::optional<Target>, Target>;

 public:
  class Snapshot {
   public:
    bool operator==(const Snapshot&) const = default;

   private:
    friend InputBuffer;
    detail::TimedTarget<Target> press_;
  };

  InputBuffer() = default;
  explicit InputBuffer(TMachine& machine) : machine_{&machine} {}
  explicit InputBuffer(TMachine* machine) : machine_{machine} {}

  /// Also clears the press.
  void SetStateMachine(TMachine* machine) {
    machine_ = machine;
    Clear();
  }
  void SetStateMachine(TMachine& machine) { SetStateMachine(&machine); }

  /// A press waits while the condition, which takes the target, is false. Null removes it.
  template <class TCondition>
  void SetCondition(TCondition condition) {
    condition_.Set(std::move(condition));
  }

  /// Replaces any earlier press. It is first tried by the next `Update`. `timeOut` is in seconds.
  template <class T>
    requires requires(TMachine& machine, T&& target) {
      machine.CheckSetState(std::forward<T>(target));
    }
  bool Buffer(T&& target, float timeOut) {
    if (!RequireMachine() || !detail::RequireTime(timeOut)) return false;
    if constexpr (kKeyed) {
      press_.Set(target, detail::ToTimeOut(timeOut));
    } else {
      auto* const state = detail::PointerTo<std::remove_pointer_t<Target>>(target);
      if (!detail::MachineAccess::RequireEnterable(*machine_,
                                                   StateRef<std::remove_pointer_t<Target>>{state}))
        return false;
      press_.Set(state, detail::ToTimeOut(timeOut));
    }
    trying_ = false;
    return true;
  }

  [[nodiscard]] bool IsActive() const { return press_.present != 0; }
  /// A state pointer, or an optional key. Empty unless a press is waiting.
  [[nodiscard]] OptionalTarget State() const {
    return IsActive() ? OptionalTarget{press_.Get()} : OptionalTarget{};
  }
  /// Seconds left. The press is dropped once this would be below zero.
  [[nodiscard]] float TimeOut() const { return detail::ToSeconds(press_.time); }

  void Clear() {
    press_.Clear();
    trying_ = false;
  }

  /// Tries the press with `TryResetState`, and returns whether it entered. A refusal costs `dt`.
  bool Update(float dt) {
    if (!detail::RequireTime(dt)) return false;
    return TryPress(detail::ToStep(dt)) == detail::Outcome::Allowed;
  }

  /// For a state that has finished: tries the press, else forces the default and keeps the press.
  /// Returns whether the press entered.
  bool TryEnterStateOrForceDefault() {
    constexpr bool kHasDefault = requires { machine_->ForceSetDefaultState(); };
    static_assert(
        kHasDefault,
        "TryEnterStateOrForceDefault needs a default: use InputBuffer<WithDefault<...>>.");
    if (!RequireMachine()) return false;
    const detail::Outcome outcome = TryPress(0);
    if constexpr (kHasDefault) {
      if (detail::IsRefusal(outcome)) machine_->ForceSetDefaultState();
    }
    return outcome == detail::Outcome::Allowed;
  }

  [[nodiscard]] Snapshot Save() const {
    Snapshot snapshot;
    snapshot.press_ = press_;
    return snapshot;
  }
  bool Restore(const Snapshot& snapshot) {
    if (snapshot.press_.present != 0 && !RequireMachine()) return false;
    press_ = snapshot.press_;
    trying_ = false;
    return true;
  }

 private:
  [[nodiscard]] bool RequireMachine() const {
    return machine_ != nullptr ||
           detail::Misuse(
               "The InputBuffer has no machine, so nothing changed. Construct it from one, or call "
               "SetStateMachine.");
  }

  detail::Outcome TryPress(detail::Duration cost) {
    using detail::Outcome;
    if (!IsActive() || trying_) return Outcome::Busy;

    // Drops the press unless it was refused or replaced. That includes a hook that throws, because
    // the press may have entered by then.
    struct Attempt {
      InputBuffer& buffer;
      detail::Tether alive;
      ~Attempt() {
        if (alive.IsTied() && buffer.trying_) buffer.Clear();
      }
    } const attempt{*this, detail::Tether{attempts_}};
    trying_ = true;

    Outcome outcome = Outcome::EnterRefused;
    const Target& target = press_.Get();
    if ((!condition_ || condition_(target)) && attempt.alive.IsTied() && trying_) {
      outcome = detail::MachineAccess::Request<detail::Verb::Reset>(*machine_, target);
    }
    if (outcome == Outcome::Allowed) return outcome;
    if (!attempt.alive.IsTied() || machine_ == nullptr) return Outcome::MachineDestroyed;
    if (trying_ && (outcome == Outcome::Misused || detail::CountDown(press_.time, cost))) {
      trying_ = false;
    }
    return outcome;
  }

  TMachine* machine_ = nullptr;
  detail::TimedTarget<Target> press_;
  detail::Callback<bool, const Target&> condition_;
  detail::Anchor attempts_;
  bool trying_ = false;  ///< The press is being tried now, so a hook must not try it again.
};

}  // namespace stance
