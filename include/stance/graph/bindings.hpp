#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/graph/detail/api/load_calls.hpp"
#include "stance/graph/detail/bind/state_class.hpp"
#include "stance/graph/embedded_reader.hpp"

#if STANCE_DETAIL_DEFINITIONS
#include "stance/graph/detail/bind/bound_names.hpp"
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
    if (table_ != nullptr) detail::SetHook<TAgent, bool>(Bound().canEnter, std::move(guard));
    return *this;
  }
  /// A guard, which returns whether the state may be left. It should only answer.
  template <class TGuard>
  StateBinder CanExit(TGuard guard) const {
    if (table_ != nullptr) detail::SetHook<TAgent, bool>(Bound().canExit, std::move(guard));
    return *this;
  }
  /// Runs once the agent is in the state, after its parent's.
  template <class THook>
  StateBinder OnEnter(THook hook) const {
    if (table_ != nullptr) detail::SetHook<TAgent, void>(Bound().onEnter, std::move(hook));
    return *this;
  }
  /// Runs while the agent is still in the state, before its parent's.
  template <class THook>
  StateBinder OnExit(THook hook) const {
    if (table_ != nullptr) detail::SetHook<TAgent, void>(Bound().onExit, std::move(hook));
    return *this;
  }
  /// Runs on each tick, before the rules. It may take `float dt` after the agent, in seconds.
  template <class THook>
  StateBinder OnStay(THook hook) const {
    if (table_ != nullptr) detail::SetStay<TAgent>(Bound().onStay, std::move(hook));
    return *this;
  }
  /// Runs in `Graph::Run` of that phase, which `Bindings::AddPhase` has declared. It takes what a
  /// stay hook does.
  template <class THook>
  StateBinder On(std::string_view phase, THook hook) const {
    detail::Hook* const bound =
        table_ != nullptr ? detail::AddPhaseHook(*table_, Bound(), phase) : nullptr;
    if (bound != nullptr) detail::SetStay<TAgent>(*bound, std::move(hook));
    return *this;
  }

 private:
  friend Bindings<TAgent>;
  StateBinder() = default;
  [[nodiscard]] detail::BoundState& Bound() const { return table_->states.items[index_]; }

  detail::BindingTable* table_ = nullptr;  ///< Null after misuse.
  std::size_t index_ = 0;
};

/// Names the numbers in one event's data. It is valid while its bindings stay in place.
template <class TData>
class EventBinder {
 public:
  /// False if the event's name was invalid or taken.
  explicit operator bool() const { return events_ != nullptr; }

  /// Lets a rule that names the event read a number, as in `Hit.Damage`. `field` is a member
  /// pointer, or a callable that takes the data.
  template <class TField>
  EventBinder Field(std::string_view name, TField field) const {
    detail::BoundField* const bound =
        *this ? detail::AddBoundField((*events_)[index_], name) : nullptr;
    if (bound != nullptr) detail::SetField<TData>(*bound, std::move(field));
    return *this;
  }

 private:
  template <class>
  friend class Bindings;
  EventBinder(std::vector<detail::BoundCondition>& events, bool isAdded)
      : events_{isAdded ? &events : nullptr}, index_{events.size() - 1} {
    if (isAdded) detail::SetDataType<TData>(events.back());
  }

  std::vector<detail::BoundCondition>* events_;  ///< Null after misuse.
  std::size_t index_;
};

/// The names that a graph file may use, and the game's code behind them. A graph takes what it
/// needs when it is built, so the bindings may then change or go.
template <class TAgent>
class Bindings {
 public:
  /// `locate` is a member pointer, or a callable that gives an agent's `GraphInstance&`. Either may
  /// be of a `SizedGraphInstance` instead. A callable is asked again after each hook. It may give a
  /// pointer, which is null once the agent is gone.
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
    binder.table_ = &table_;
    binder.index_ = static_cast<std::size_t>(state - table_.states.items.data());
    return binder;
  }

  /// A class per state. `locate` is a member pointer, or a callable that gives the agent's object.
  template <class TLocate>
  StateBinder<TAgent> AddState(std::string_view name, TLocate locate) {
    const StateBinder<TAgent> binder = AddState(name);
    if (binder.table_ != nullptr) detail::StateClass<TAgent, TLocate>::Bind(binder.Bound(), locate);
    return binder;
  }

  /// Declares one more hook that states may have, such as "Draw". `StateBinder::On` sets it, and
  /// `Graph::Run` runs it. False, after misuse, if the name is invalid or taken.
  bool AddPhase(std::string_view name) { return detail::AddBoundPhase(table_, name); }

  /// A condition, which returns `bool`. After the agent it may take up to four `float`, `int` or
  /// `std::string_view`, which rules must then give: `Between(2, 5)`. False, after misuse, if the
  /// name is invalid or taken.
  template <class TTrigger>
  bool AddTrigger(std::string_view name, TTrigger trigger) {
    detail::BoundCondition* const bound = detail::AddBoundCondition(table_, name);
    if (bound != nullptr) detail::SetTrigger<TAgent>(bound->trigger, std::move(trigger));
    return bound != nullptr;
  }

  /// A number for each agent, from a callable or a member pointer. As a time, it is in seconds.
  template <class TValue>
  bool AddValue(std::string_view name, TValue value) {
    detail::BoundValue* const bound = detail::AddBoundValue(table_, name);
    if (bound != nullptr) detail::SetValue<TAgent>(*bound, std::move(value));
    return bound != nullptr;
  }

  /// A condition that holds when the game has sent it. Events and triggers share their names.
  bool AddEvent(std::string_view name) {
    return detail::AddBoundCondition(table_, name) != nullptr;
  }

  /// An event that carries data, which is trivially copyable and at most 32 bytes. It is kept as
  /// bytes, in saves too, so it should hold ids and no pointers.
  template <class TData>
  EventBinder<TData> AddEvent(std::string_view name) {
    return {table_.conditions.items, AddEvent(name)};
  }

  /// An event that is about the current state, such as "the animation has finished". It is dropped
  /// if no active rule names it when it is sent, and when a state that has a rule for it is left.
  bool AddStateEvent(std::string_view name) {
    detail::BoundCondition* const bound = detail::AddBoundCondition(table_, name);
    if (bound != nullptr) bound->isStateEvent = true;
    return bound != nullptr;
  }

  /// A state event that carries data.
  template <class TData>
  EventBinder<TData> AddStateEvent(std::string_view name) {
    return {table_.conditions.items, AddStateEvent(name)};
  }

  /// Something that a file can run, by `on enter`, `on stay`, `on exit` or `do`. It takes what a
  /// trigger does. A text argument lives as long as the graph, and ends in a null character.
  template <class TAction>
  bool AddAction(std::string_view name, TAction action) {
    return AddAnyAction(name, std::move(action), false);
  }

  /// An action that only shows something, such as a clip or a sound. In `on enter` and `on exit`,
  /// it also follows a state that `Graph::Restore` or an import sets.
  template <class TAction>
  bool AddEffect(std::string_view name, TAction effect) {
    return AddAnyAction(name, std::move(effect), true);
  }

  /// Lets a file have states that the game doesn't bind. They have no hooks.
  void AllowUnboundStates() { table_.allowsUnboundStates = true; }

  /// `seed` takes an agent that is being started, and returns a whole number from which its random
  /// draws follow. Give each agent its own. A file that draws can't load without this.
  template <class TSeed>
  void SetSeed(TSeed seed) {
    constexpr bool kFits = std::is_invocable_r_v<std::uint64_t, TSeed&, TAgent&>;
    static_assert(kFits, "SetSeed takes a callable from (const Agent&) to a whole number.");
    if constexpr (kFits) {
      detail::SetCallable(table_.seed, std::move(seed), [](TSeed& own, void* agent) {
        return std::invoke(own, *static_cast<TAgent*>(agent));
      });
    }
  }

  /// For a game with a file system of its own. `reader` takes a path, as a UTF-8 `std::string`, and
  /// returns a `std::optional<std::string>`. Every file is then read through it, bases included.
  /// `stance::ReadEmbedded` is such a reader.
  template <class TReader>
  void SetFileReader(TReader reader) {
    constexpr bool kFits =
        std::is_invocable_r_v<std::optional<std::string>, TReader&, const std::string&>;
    static_assert(kFits,
                  "SetFileReader takes a callable from (const std::string& path) to "
                  "std::optional<std::string>.");
    if constexpr (kFits) {
      detail::SetCallable(table_.fileReader, std::move(reader),
                          [](TReader& own, const std::string& path) { return own(path); });
      table_.fileReader.readsEmbedded = std::is_same_v<TReader, EmbeddedReader>;
    }
  }

  /// The text of a file for `stance check --names`.
  [[nodiscard]] std::string ListNames() const { return detail::ListBoundNames(table_); }

 private:
  friend detail::GraphAccess;

  template <class TAction>
  bool AddAnyAction(std::string_view name, TAction action, bool isEffect) {
    detail::BoundAction* const bound = detail::AddBoundAction(table_, name);
    if (bound == nullptr) return false;
    detail::SetAction<TAgent>(bound->run, std::move(action));
    bound->run.isEffect = isEffect;
    return true;
  }

  detail::BindingTable table_;
};

}  // namespace stance
