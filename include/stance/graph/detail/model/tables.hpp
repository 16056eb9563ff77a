#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/detail/containers/key_map.hpp"
#include "stance/graph/detail/model/places.hpp"
#include "stance/graph/detail/model/random_stream.hpp"
#include "stance/graph/detail/model/rule.hpp"

// A graph as it runs. It never changes once the linker has built it.

namespace stance::detail {

/// What a state's section gives it, besides rules.
struct StateExtras {
  List<ActionCall> onEnter, onStay, onExit;
  TimeSource cooldown;
  const MemorySlot* cooldownLeft = nullptr;  ///< Null if it has no cooldown.
};

struct StateRow;

/// A state's stay hook and the first terms of its first rules, as a crowd calls them. Where a batch
/// is spread over dozens of states, this list takes a third less time than a walk through the
/// rules. It is kept small, as the plans of all those states must share the first cache.
struct CrowdPlan {
  static constexpr std::size_t kMostSteps = 6;

  struct Step {
    Splitter splitter;
    const StateRow* timedBy = nullptr;
  };

  /// Null unless the state has no child, and one hook is all that stays in it.
  decltype(BoundStay::callAll) stayAll = nullptr;
  void* stayCallable = nullptr;
  const StateRow* stayOwner = nullptr;
  std::uint8_t depth = 0;
  std::uint8_t stepCount = 0;
  bool coversEveryRule = false;
  Step steps[kMostSteps];
  const Rule* rules[kMostSteps]{};  ///< One for each step.
};

struct StateRow : StateLabel {
  [[nodiscard]] const StateIdentity& Identity() const { return IdAccess::Of(id); }
  [[nodiscard]] StateIndex Index() const { return Identity().index; }
  /// Its parents, outermost first, and then itself.
  [[nodiscard]] std::span<const StateRow* const> Path() const { return {path.data(), depth}; }
  /// The part of the path that has an `OnStay` or stay actions.
  [[nodiscard]] std::span<const StateRow* const> Stays() const { return {stays.data(), stayCount}; }
  /// The states whose rules apply here, in the order in which they are tried. The root may be one.
  [[nodiscard]] std::span<const StateRow* const> Sections() const {
    return {sections, sectionCount};
  }

  /// Whether an agent in this state is in `other` too.
  [[nodiscard]] bool IsWithin(const StateRow& other) const {
    return other.depth != 0 && path[other.depth - 1U] == &other;
  }

  /// For an agent in this state: the state whose time the rules of `section` see.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE const StateRow& ClockFor(
      const StateRow& section) const {
    return section.depth != 0 ? section : *this;
  }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE RuleClock ClockOf(const StateRow& timedBy) const {
    return {static_cast<std::uint16_t>(timedBy.depth - 1), depth};
  }

  /// Whether an agent in this state is in an uninterruptible one inside `section`.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsShieldedFrom(const StateRow& section) const {
    return section.depth < uninterruptibleDepth;
  }

  [[nodiscard]] std::span<const ActionCall> StayActions() const {
    return extras != nullptr ? std::span<const ActionCall>{extras->onStay}
                             : std::span<const ActionCall>{};
  }
  /// Null if it has no cooldown.
  [[nodiscard]] const MemorySlot* CooldownLeft() const {
    return extras != nullptr ? extras->cooldownLeft : nullptr;
  }

  std::uint8_t stayCount = 0;
  std::uint8_t earlyStayCount = 0;  ///< The stays that run before `quick`.
  bool hasEarlyWork = false;        ///< It has some, or the graph has timers.
  std::uint8_t sectionCount = 0;
  std::uint8_t uninterruptibleDepth = 0;  ///< Of the innermost such state on its path, or 0.
  bool isInstant = false;
  /// It is instant, or it or a parent has a `Back` or `Resume` rule.
  bool isPassedOverByBack = false;
  EventSet eventsNamedOnPath = 0;  ///< By its own rules or its parents'.
  const StateRow* leaf = nullptr;  ///< Itself, or down through first children.
  CrowdPlan crowd;
  const BoundState* hooks = nullptr;
  std::unique_ptr<StateExtras> extras;  ///< Null if a change need only call hooks.
  std::array<const StateRow*, kMaxDepth> stays{};
  const StateRow* sections[kMaxDepth + 1]{};
  std::array<const StateRow*, kMaxDepth> path{};
  std::span<const Rule> ownRules;
  QuickTick quick;
  std::string ownName;  ///< What `name` points at.
};

struct Tables {
  Tables() = default;
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  /// Whether the instance is running, and its state is a safe index.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool Runs(const InstanceData& instance) const {
    return instance.tag == tag && instance.state - 1U < stateCount;
  }

  /// Whether that is the instance's innermost state. It isn't the root.
  [[nodiscard]] bool IsIn(const InstanceData& instance, const StateRow& state) const {
    return instance.tag == tag && instance.state == state.Index();
  }

  /// Null for 0, and for what is out of range.
  [[nodiscard]] const StateRow* At(std::size_t index) const {
    return index - 1 < stateCount ? &states[index] : nullptr;
  }
  [[nodiscard]] const StateRow* At(NameIndex::Match match) const {
    return match.IsUnique() ? At(match.value) : nullptr;
  }

  [[nodiscard]] const StateRow& Root() const { return states[0]; }

  /// The innermost state, or the root if the agent is stopped.
  [[nodiscard]] const StateRow& Current(const InstanceData& instance) const {
    return Runs(instance) ? states[instance.state] : Root();
  }

  /// 0 if the agent isn't in that state.
  [[nodiscard]] short_time::Duration TimeInState(const InstanceData& instance,
                                                 const StateRow& state) const {
    const StateRow& current = Current(instance);
    return current.IsWithin(state) ? instance.TimeAt(state.depth - 1U, current.depth) : 0;
  }

  /// The innermost state of the place that `push` remembered last, or null.
  [[nodiscard]] const StateRow* LastPlace(const InstanceData& instance) const {
    return places ? At(places.StateAt(MemoryOf(instance), 0)) : nullptr;
  }

  /// The state that a target means for this agent.
  [[nodiscard]] STANCE_DETAIL_INLINE const StateRow& Resolve(Target target,
                                                             const InstanceData& instance) const {
    switch (target.kind) {
      [[likely]] case Target::Kind::State:
        return states[target.state];
      case Target::Kind::Back:
        if (const StateRow* const back = At(instance.backState)) return *back;
        break;
      case Target::Kind::Resume:
        if (const StateRow* const place = LastPlace(instance)) return *place;
        break;
      case Target::Kind::Default:
        break;
    }
    const StateRow* const defaultState = At(instance.defaultState);
    return defaultState != nullptr ? *defaultState : *first;
  }

  /// Empty for a number that is not an event's.
  [[nodiscard]] std::string_view NameOfEvent(std::size_t number) const {
    if (number - 1 >= events.size()) return {};
    return bindings.conditions.items[events[number - 1]].name;
  }

  std::uint8_t tag = 1;  ///< From the names and their order. Never 0.
  bool hasBackRule = false;
  bool hasGuards = false;  ///< Or cooldowns.
  bool hasInstantStates = false;
  bool hasTimers = false;  ///< In its memory.
  EventSet stateEvents = 0;
  std::size_t stateCount = 0;
  const StateRow* first = nullptr;    ///< The first top-level state.
  std::vector<StateRow> states;       ///< The root, and then the states.
  List<Rule> rules;                   ///< By their `order`.
  List<std::uint8_t> eventNumbers;    ///< For each bound condition: from 1, or 0 if none.
  List<std::size_t> events;           ///< For each event number less 1: its bound condition.
  List<std::uint64_t> conditionKeys;  ///< For each bound condition: its `EventId`'s key.
  NameIndex fullNames;
  NameIndex shortNames;
  /// Each state, under its name with each set of its parents. See successor.hpp.
  KeyMap<List<const StateRow*>> byPartialPath;
  MemoryLayout memory;
  Places places;  ///< Its `End()` is how many words of memory an agent needs.
  RandomStream random;
  BoundState noHooks;  ///< For the states that the game doesn't bind.
  BindingTable bindings;
};

}  // namespace stance::detail
