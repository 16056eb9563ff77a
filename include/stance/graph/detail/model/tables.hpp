#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stance/core/ids.hpp"
#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/detail/link/outliner.hpp"
#include "stance/graph/graph_instance.hpp"

// A graph as it runs. It never changes once the linker has built it.

namespace stance::detail {

class BusyScope;

struct Term {
  enum class Kind : std::uint8_t { Trigger, Event, After };

  Kind kind = Kind::Trigger;
  bool negated = false;
  std::uint32_t event = 0;  ///< Its bit.
  Duration wait = 0;
  Argument argument;
  const BoundTrigger* trigger = nullptr;
  const BoundNumber* value = nullptr;  ///< Stands for the argument or the wait.
};

struct Rule {
  std::span<const Term> terms;
  StateIndex owner = 0;
  StateIndex target = 0;
  std::uint32_t events = 0;  ///< Those that it uses up.
  Span span;
  std::string text;
};

/// The first term of a rule, if that is a plain trigger. See quick_tests.hpp.
struct QuickTest {
  decltype(BoundTrigger::call) call;
  void* callable;
  Argument argument;
  const StateRow* timedBy;
};

struct StateRow {
  [[nodiscard]] std::span<const StateRow* const> Stays() const { return {stays.data(), stayCount}; }
  [[nodiscard]] std::span<const std::span<const Rule>> Sections() const {
    return {sections.data(), sectionCount};
  }
  [[nodiscard]] StateIndex Index() const { return static_cast<StateIndex>(IdAccess::Index(id)); }

  /// Whether an agent in this state is in `other` too.
  [[nodiscard]] bool IsWithin(const StateRow& other) const {
    return other.depth != 0 && path[other.depth - 1U] == &other;
  }

  std::uint8_t depth = 0;  ///< 1 at the top level.
  std::uint8_t stayCount = 0;
  std::uint8_t sectionCount = 0;
  std::uint8_t quickCount = 0;
  bool allQuick = false;           ///< Every rule here has a quick test.
  bool hasBackRule = false;        ///< Of its own or a parent's.
  const StateRow* leaf = nullptr;  ///< Itself, or down through first children.
  decltype(BoundStay::callThenTest) lastStay = nullptr;
  void* lastStayCallable = nullptr;
  std::array<QuickTest, 4> quickTests{};  ///< For the first rules.
  const BoundState* hooks = nullptr;
  std::array<const StateRow*, kMaxDepth> stays{};  ///< The part of `path` that has an `OnStay`.
  /// The rules that apply here, in the order of the file. Shared with other states rather than
  /// copied, which would take states times rules of memory.
  std::array<std::span<const Rule>, kMaxDepth + 1> sections{};
  std::array<const StateRow*, kMaxDepth> path{};  ///< Outermost first, down to itself.
  std::span<const Rule> ownRules;
  StateId id;
  std::string name;  ///< Full, and spelled as in the bindings.
};

struct Tables {
  Tables() = default;
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  /// Whether the instance is running, and its state is a safe index.
  [[nodiscard]] bool Runs(const InstanceData& instance) const {
    return instance.tag == tag && instance.state - 1U < stateCount;
  }

  /// Null for 0, and for what is out of range.
  [[nodiscard]] const StateRow* At(std::size_t index) const {
    return index - 1 < stateCount ? &states[index] : nullptr;
  }
  [[nodiscard]] const StateRow* At(NameIndex::Match match) const {
    return match.IsUnique() ? At(match.value) : nullptr;
  }

  [[nodiscard]] const StateRow& Root() const { return states[0]; }

  /// The state whose time a rule's `after` and its triggers see.
  [[nodiscard]] const StateRow& TimedBy(const Rule& rule, const StateRow& current) const {
    return rule.owner != 0 ? states[rule.owner] : current;
  }

  /// The state that a rule's target means for this agent.
  [[nodiscard]] const StateRow& Target(StateIndex target, const InstanceData& instance) const {
    const StateRow* row = At(target == kBackTarget ? instance.backState : target);
    if (row == nullptr) row = At(instance.defaultState);
    return row != nullptr ? *row : *first;
  }

  std::uint8_t tag = 1;  ///< From the names and their order. Never 0.
  bool hasBackRule = false;
  bool hasGuards = false;
  std::size_t stateCount = 0;
  /// This thread's innermost scope. Reached through the module that built the graph, so that every
  /// shared library sees the same one.
  BusyScope*& (*innermostScope)() = nullptr;
  const StateRow* first = nullptr;  ///< The first top-level state.
  std::vector<StateRow> states;
  std::vector<Rule> rules;  ///< In the order of the file.
  std::vector<Term> terms;
  std::vector<std::uint8_t> eventNumbers;  ///< For each bound condition: from 1, or 0 if none.
  std::vector<std::size_t> events;         ///< For each event number less 1: its bound condition.
  std::vector<std::uint64_t> conditionKeys;
  NameIndex fullNames;
  NameIndex shortNames;
  BindingTable bindings;
};

constexpr std::uint32_t EventBit(std::size_t number) {
  return number - 1 < kMaxEvents ? 1U << (number - 1) : 0;
}

}  // namespace stance::detail
