#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/bind/locator.hpp"
#include "stance/graph/detail/bind/state_class.hpp"
#include "stance/graph/detail/bind/wrap_callables.hpp"

namespace stance {

/// Sets one state's hooks, each replacing any earlier one. It is valid while its bindings stay in
/// place. A hook takes the agent, and optionally a `HookContext&` last.
template <class TAgent>
class StateBinder {
 public:
  template <class TGuard>
  StateBinder CanEnter(TGuard guard) const {
    if (states_ != nullptr) detail::SetHook<TAgent>(Bound().canEnter, std::move(guard));
    return *this;
  }
  template <class TGuard>
  StateBinder CanExit(TGuard guard) const {
    if (states_ != nullptr) detail::SetHook<TAgent>(Bound().canExit, std::move(guard));
    return *this;
  }
  template <class THook>
  StateBinder OnEnter(THook hook) const {
    if (states_ != nullptr) detail::SetHook<TAgent>(Bound().onEnter, std::move(hook));
    return *this;
  }
  template <class THook>
  StateBinder OnExit(THook hook) const {
    if (states_ != nullptr) detail::SetHook<TAgent>(Bound().onExit, std::move(hook));
    return *this;
  }
  /// It may take `float dt` after the agent.
  template <class THook>
  StateBinder OnStay(THook hook) const {
    if (states_ != nullptr) detail::SetStay<TAgent>(Bound().onStay, std::move(hook));
    return *this;
  }

 private:
  friend Bindings<TAgent>;
  StateBinder() = default;
  [[nodiscard]] detail::BoundState& Bound() const { return (*states_)[index_]; }

  std::vector<detail::BoundState>* states_ = nullptr;  ///< Null after misuse.
  std::size_t index_ = 0;
};

/// The names that a graph file may use, and the game's code behind them. A graph takes what it
/// needs when it is built, so the bindings may then change or go.
template <class TAgent>
class Bindings {
 public:
  /// `locate` is a member pointer, or a callable that gives an agent's `GraphInstance&`.
  template <class TLocate>
    requires(!std::is_same_v<TLocate, Bindings>)
  explicit Bindings(TLocate locate) : locator_{std::move(locate)} {}

  /// A nested state binds by its full name, else by its short one. Adding a name again gives the
  /// same state.
  StateBinder<TAgent> AddState(std::string_view name) {
    StateBinder<TAgent> binder;
    if (!RequireName(name, true)) return binder;
    const detail::BoundState* state = table_.states.FindExact(name);
    if (state == nullptr) state = &table_.states.Add(name);
    binder.states_ = &table_.states.items;
    binder.index_ = static_cast<std::size_t>(state - binder.states_->data());
    return binder;
  }

  /// A class per state. `locate` is a member pointer, or a callable that gives the agent's object.
  template <class TLocate>
  StateBinder<TAgent> AddState(std::string_view name, TLocate locate) {
    const StateBinder<TAgent> binder = AddState(name);
    if (binder.states_ != nullptr)
      detail::StateClass<TAgent, TLocate>::Bind(binder.Bound(), locate);
    return binder;
  }

  /// If it takes a number after the agent, rules must give one: `Name(25)`.
  template <class TTrigger>
  bool AddTrigger(std::string_view name, TTrigger trigger) {
    if (!RequireNew(table_.conditions, name)) return false;
    detail::SetTrigger<TAgent>(table_.conditions.Add(name), std::move(trigger));
    return true;
  }

  /// A number for each agent. As a time, it is in seconds.
  template <class TValue>
  bool AddValue(std::string_view name, TValue value) {
    if (!RequireNew(table_.values, name)) return false;
    detail::SetHook<TAgent>(table_.values.Add(name).read, std::move(value));
    return true;
  }

  bool AddEvent(std::string_view name) {
    if (!RequireNew(table_.conditions, name)) return false;
    table_.conditions.Add(name);
    return true;
  }

  /// The text of a file for `stance check --names`.
  [[nodiscard]] std::string ListNames() const {
    std::string text;
    for (const auto& state : table_.states.items) text += "state " + state.name + '\n';
    for (const auto& condition : table_.conditions.items) {
      const detail::Parameter& parameter = condition.trigger.parameter;
      const char* argument = !parameter.exists ? "" : parameter.whole ? "(integer)" : "(number)";
      text += (condition.trigger ? "trigger " : "event ") + condition.name + argument + '\n';
    }
    for (const auto& value : table_.values.items) text += "value " + value.name + '\n';
    return text;
  }

 private:
  friend detail::GraphAccess;

  static bool RequireName(std::string_view name, bool dots) {
    return detail::IsName(name, dots) ||
           detail::Misuse(
               (detail::Quoted(name) +
                " was not bound, as no graph file could spell it. Use letters, digits and '_'.")
                   .c_str());
  }

  template <class TBound>
  static bool RequireNew(detail::BoundList<TBound>& list, std::string_view name) {
    return RequireName(name, false) &&
           (list.FindExact(name) == nullptr ||
            detail::Misuse((detail::Quoted(name) +
                            " is bound already, and keeps its first meaning. Use another name.")
                               .c_str()));
  }

  detail::Locator<TAgent> locator_;
  detail::BindingTable table_;
};

}  // namespace stance
