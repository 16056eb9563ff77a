#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/api/binding_calls.hpp"
#include "stance/graph/detail/bind/state_class.hpp"
#include "stance/graph/detail/bind/wrap_callables.hpp"

#if STANCE_DETAIL_DEFINITIONS
#include "stance/graph/detail/load/bound_names.hpp"
#endif

namespace stance {

namespace detail {
struct GraphAccess;
}

/// Sets one state's hooks, each replacing any earlier one. It is valid while its bindings stay in
/// place. A hook takes the agent, and optionally a `HookContext&` last.
template <class TAgent>
class StateBinder {
 public:
  /// A guard, which returns whether the state may be entered. It should only answer.
  template <class TGuard>
  StateBinder CanEnter(TGuard guard) const {
    if (states_ != nullptr) detail::SetHook<TAgent>(Bound().canEnter, std::move(guard));
    return *this;
  }
  /// A guard, which returns whether the state may be left. It should only answer.
  template <class TGuard>
  StateBinder CanExit(TGuard guard) const {
    if (states_ != nullptr) detail::SetHook<TAgent>(Bound().canExit, std::move(guard));
    return *this;
  }
  /// Runs once the agent is in the state, after its parent's.
  template <class THook>
  StateBinder OnEnter(THook hook) const {
    if (states_ != nullptr) detail::SetHook<TAgent>(Bound().onEnter, std::move(hook));
    return *this;
  }
  /// Runs while the agent is still in the state, before its parent's.
  template <class THook>
  StateBinder OnExit(THook hook) const {
    if (states_ != nullptr) detail::SetHook<TAgent>(Bound().onExit, std::move(hook));
    return *this;
  }
  /// Runs on each tick, before the rules. It may take `float dt` after the agent, in seconds.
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
  explicit Bindings(TLocate locate) {
    table_.locator = detail::MakeLocator<TAgent>(std::move(locate));
  }

  /// A nested state binds by its full name, else by its short one. Adding a name again gives the
  /// same state.
  StateBinder<TAgent> AddState(std::string_view name) {
    StateBinder<TAgent> binder;
    const detail::BoundState* const state = detail::AddBoundState(table_, name);
    if (state == nullptr) return binder;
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

  /// A condition, which returns `bool`. If it takes a number after the agent, rules must give one:
  /// `Name(25)`. False, after misuse, if the name is invalid or taken.
  template <class TTrigger>
  bool AddTrigger(std::string_view name, TTrigger trigger) {
    detail::BoundCondition* const bound = detail::AddBoundCondition(table_, name);
    if (bound != nullptr) detail::SetTrigger<TAgent>(*bound, std::move(trigger));
    return bound != nullptr;
  }

  /// A number for each agent, from a callable or a member pointer. As a time, it is in seconds.
  template <class TValue>
  bool AddValue(std::string_view name, TValue value) {
    detail::BoundValue* const bound = detail::AddBoundValue(table_, name);
    if (bound != nullptr) detail::SetHook<TAgent>(bound->read, std::move(value));
    return bound != nullptr;
  }

  /// A condition that holds when the game has sent it. Events and triggers share their names.
  bool AddEvent(std::string_view name) {
    return detail::AddBoundCondition(table_, name) != nullptr;
  }

  /// The text of a file for `stance check --names`.
  [[nodiscard]] std::string ListNames() const { return detail::ListBoundNames(table_); }

 private:
  friend detail::GraphAccess;

  detail::BindingTable table_;
};

}  // namespace stance
