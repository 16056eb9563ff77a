#pragma once

#include <string_view>

#include "stance/graph/detail/run/events.hpp"

namespace stance {

namespace detail {

/// Where a hook is running.
struct HookFrame {
  const Tables* tables;
  void* agent;
  InstanceData* instance;
  const StateRow* state;  ///< The hook's own.
  const StateRow* previous;
  const StateRow* next;
  bool onlyAsking = false;
};

struct ContextAccess;

}  // namespace detail

/// The optional last parameter of a hook, a trigger or a value. It lives until that returns.
class HookContext {
 public:
  /// The innermost states that the change leaves and enters. Empty outside a change, and where the
  /// agent was or will be stopped.
  [[nodiscard]] StateId PreviousState() const { return frame_.previous->id; }
  [[nodiscard]] StateId NextState() const { return frame_.next->id; }
  [[nodiscard]] std::string_view PreviousName() const { return frame_.previous->name; }
  [[nodiscard]] std::string_view NextName() const { return frame_.next->name; }

  /// True in a guard that was asked by `CanSetState`, `CheckSetState` or an inspector, so no change
  /// will follow.
  [[nodiscard]] bool IsOnlyAsking() const { return frame_.onlyAsking; }

  /// Seconds in the state that the hook or the rule belongs to. In `[AnyState]`, the innermost.
  [[nodiscard]] float TimeInState() const {
    return detail::ToSeconds(detail::TimeIn(*frame_.tables, *frame_.instance, *frame_.state));
  }

  /// Whether that time has reached `seconds`. A wait of N ticks holds on exactly the Nth.
  [[nodiscard]] bool HasElapsed(float seconds) const {
    return detail::HasElapsed(detail::TimeIn(*frame_.tables, *frame_.instance, *frame_.state),
                              seconds);
  }

  /// The event holds from the next tick.
  bool Send(const detail::EventName& event) const {
    return detail::Send(*frame_.tables, *frame_.instance, event);
  }

  /// Waits until this tick or change is over. The last one wins.
  bool ForceSetState(const detail::StateName& state) const {
    const detail::StateRow* row =
        detail::FindState(*frame_.tables, *frame_.instance, state, detail::Absent::IsMisuse);
    if (row == nullptr) return false;
    detail::BusyScope* scope = detail::BusyScope::Of(*frame_.tables, *frame_.instance);
    if (scope == nullptr) {
      return detail::Misuse(
          "A HookContext was used after its hook had returned. Call the graph instead.");
    }
    scope->Postpone(*frame_.instance, detail::IdAccess::Key(row->id));
    return true;
  }

 private:
  friend detail::ContextAccess;
  explicit HookContext(const detail::HookFrame& frame) : frame_{frame} {}

  detail::HookFrame frame_;
};

namespace detail {

struct ContextAccess {
  /// For a hook outside any change.
  static HookContext Make(const Tables& tables, void* agent, InstanceData& instance,
                          const StateRow& state) {
    return HookContext{{&tables, agent, &instance, &state, &tables.Root(), &tables.Root()}};
  }
  static HookFrame& Of(HookContext& context) { return context.frame_; }
};

}  // namespace detail
}  // namespace stance
