#pragma once

#include <string_view>
#include <type_traits>

#include "stance/graph/detail/bind/hook_frame.hpp"

namespace stance {

namespace detail {
struct ContextAccess;
}

/// The optional last parameter of a hook, a trigger, an action or a value. It lives until that
/// returns.
class HookContext {
 public:
  /// The innermost state that the change leaves. Empty outside a change, and at a start.
  [[nodiscard]] StateId PreviousState() const { return frame_.previous->id; }
  /// The innermost state that the change enters. Empty outside a change, and at a stop.
  [[nodiscard]] StateId NextState() const { return frame_.next->id; }
  /// The full name of `PreviousState()`.
  [[nodiscard]] std::string_view PreviousName() const { return frame_.previous->name; }
  /// The full name of `NextState()`.
  [[nodiscard]] std::string_view NextName() const { return frame_.next->name; }

  /// True in a guard that was asked by `CanSetState`, `CheckSetState` or an inspector, so no change
  /// will follow.
  [[nodiscard]] bool IsOnlyAsking() const { return frame_.onlyAsking; }

  /// True throughout a change that returns to a remembered place, by `Resume`.
  [[nodiscard]] bool IsResuming() const { return frame_.resuming; }

  /// The seconds of this tick or `Run`. It is 0 outside those, in `Dispatch`, and when a state that
  /// was entered inside a long tick stays before its wait ends.
  [[nodiscard]] float DeltaTime() const { return frame_.dt; }

  /// The data of the event whose rule is being tried or carried out. Null if it is of any other
  /// type, or there is none. It lives until the hook returns.
  template <class T>
  [[nodiscard]] const T* Payload() const {
    return static_cast<const T*>(
        frame_.host->FindData(frame_, detail::Payload::Of<std::remove_cv_t<T>>(nullptr)));
  }

  /// Seconds in the state that the hook or the rule belongs to. In `[AnyState]`, the innermost.
  [[nodiscard]] float TimeInState() const { return detail::ToSeconds(Time()); }

  /// Whether that time has reached `seconds`. A wait of N ticks holds on exactly the Nth.
  [[nodiscard]] bool HasElapsed(float seconds) const { return detail::HasElapsed(Time(), seconds); }

  /// Sends an event to this agent. It is handled in the next tick.
  bool Send(const EventName& event) const { return frame_.host->Send(frame_, event, {}); }

  /// The same, with data of the type that the event declares.
  template <class T>
  bool Send(const EventName& event, const T& data) const {
    return frame_.host->Send(frame_, event, detail::Payload::Of<T>(std::addressof(data)));
  }

  /// Changes this agent's state without asking, and ends its tick: a change that has begun finishes
  /// first, but no later stay hook or rule runs. The last one wins.
  bool ForceSetState(const StateName& state) const {
    return frame_.host->ForceSetState(frame_, state);
  }

  /// Runs `callable`, which takes nothing, when the outermost call has finished with every agent.
  /// So it may add, move or destroy any. They run in order, and a job's in `Deferred::Run`. It
  /// should capture ids or indices, as an earlier one may have moved the agents.
  template <class TCallable>
  void Defer(TCallable callable) const {
    static_assert(std::is_invocable_v<TCallable&>, "Defer takes a callable with no parameters.");
    detail::BoundCallable<void> bound;
    detail::SetCallable(bound, std::move(callable), [](TCallable& own) { return own(); });
    frame_.host->Defer(frame_, std::move(bound));
  }

 private:
  friend detail::ContextAccess;
  STANCE_DETAIL_ALWAYS_INLINE HookContext(const detail::HookHost* host, void* agent,
                                          const detail::Call* call)
      : frame_{host, static_cast<detail::AnyAgent*>(agent), call} {}

  [[nodiscard]] detail::Duration Time() const { return frame_.host->TimeInState(frame_); }

  detail::HookFrame frame_;
};

namespace detail {

struct ContextAccess {
  STANCE_DETAIL_ALWAYS_INLINE static HookContext Make(const HookHost* host, void* agent,
                                                      const Call* call) {
    return HookContext{host, agent, call};
  }
  STANCE_DETAIL_ALWAYS_INLINE static HookFrame& Of(HookContext& context) { return context.frame_; }
};

}  // namespace detail
}  // namespace stance
