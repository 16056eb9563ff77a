#pragma once

// What a tick runs, as plan/ has made it. A step does one small thing, and names the next.
//
// A condition is a run of tests, from which `!`, `&` and `or` are gone. `A & !B or C` is:
//
//   A     true: B      false: C
//   !B    true: Holds  false: C
//   C     true: Holds  false: Fails
//
// Each set of states that can be active together has a longer run, for a quiet tick: one in which
// no rule can see an event. It has the stays, then a sample for each `for`, then a look at each
// wait, and then the tests of the rules. Most ticks end there, at `Fails`.

#include <vector>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// A comparison of a variable with a number: is it within this range?
struct VariableTest {
  /// Puts the bits of doubles in the order of their values.
  STANCE_DETAIL_ALWAYS_INLINE static std::uint64_t KeyOf(std::uint64_t bits) {
    return bits ^ static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> 63) >> 1;
  }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool HoldsFor(const void* instance) const {
    return KeyOf(Load<std::uint64_t>(instance, offset)) - first < count;
  }

  std::uint64_t first;  ///< The range may wrap round.
  std::uint64_t count;
  std::uint32_t offset;
};

struct Step {
  /// Each says which member of `as` it uses. One that asks nothing goes on to `ifFalse`.
  enum class Kind : std::uint8_t {
    Stay,  ///< `call`. A stay hook, or a stay action whose arguments are fixed.
    // The tests. Each has its `op`.
    Trigger,   ///< `call`. Its arguments are fixed.
    Word,      ///< `word`
    Variable,  ///< `variable`
    Compare,   ///< Any other comparison.
    Term,      ///< Any other.
    // The other steps of a quiet tick.
    Action,     ///< `action`. Any other stay action.
    Sample,     ///< `sample`
    After,      ///< `timer`. Is that exact `after` due?
    ExactWait,  ///< The same for any exact wait.
    Wait,       ///< The same for any other.
    HasFired,   ///< `fired`
    Keep,       ///< `keepers`. Notes that this one holds.
    IsKept,     ///< `keepers`. Does any of these hold?
    // Short cuts for a rule that holds. If they are false, the pass sees to it.
    IsCoolingDown,  ///< `target`. Would that refuse it, with nobody to tell?
    Do,             ///< `rule`. Runs its actions.
    // The ends. After all but `Fails`, the passes do the rest of the tick.
    Fails,
    Holds,      ///< `rest`. The rule at that position holds.
    Untried,    ///< `rest`. Only a pass can tell whether the rule at that position is tried.
    WaitIsDue,  ///< No rule has been tried.
    Unplanned,  ///< Nothing has been done.
  };

  struct HookCall {
    const Hook* hook;
    const Argument* arguments;
  };

  struct Timer {
    const detail::Wait* wait;
    std::uint64_t length;  ///< For an `After`, a copy of the wait's. So is `originOffset`.
    std::uint32_t originOffset;
    /// It is due for as long as it has ended, and not only in the tick in which it ends.
    bool staysDue;
  };

  struct Sampled {
    const detail::Wait* wait;
    const Step* condition;  ///< For this set.
  };

  struct Rest {
    std::uint32_t position;  ///< In the set's rules.
    bool isClear;            ///< Nothing but a guard can keep that rule from firing.
  };

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool CallsHook() const { return kind <= Kind::Trigger; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsStay() const {
    return kind == Kind::Stay || kind == Kind::Action;
  }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsTest() const {
    return kind != Kind::Stay && kind <= Kind::Term;
  }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsInCondition() const {
    return IsTest() || kind == Kind::After || kind == Kind::ExactWait || kind == Kind::HasFired;
  }
  /// Whether it is a short cut, or an end.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsAfterConditions() const {
    return kind >= Kind::IsCoolingDown;
  }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsEnd() const { return kind >= Kind::Fails; }

  Kind kind = Kind::Fails;
  bool isInverted = false;  ///< For a trigger or a term, which is then true if it answers false.
  FiredMark fired{};        ///< A wait isn't due if it is set.
  const Step* ifTrue = nullptr;
  const Step* ifFalse = nullptr;
  const ProgramState* section = nullptr;  ///< For the context.
  const Op* op = nullptr;
  union {
    HookCall call{};
    WordTest word;
    VariableTest variable;
    const Invocation* action;
    Timer timer;
    Sampled sample;
    std::uint32_t keepers;  ///< A bit for each of the set's.
    const ProgramState* target;
    const Rule* rule;
    Rest rest;
  } as{};
};

inline constexpr Step kFails{Step::Kind::Fails};
inline constexpr Step kHolds{Step::Kind::Holds};
inline constexpr Step kWaitIsDue{Step::Kind::WaitIsDue};
inline constexpr Step kUnplanned{Step::Kind::Unplanned};

/// Some states that can be active together, and what follows from that.
struct StateSet {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsPlanned() const {
    return firstStep->kind != Step::Kind::Unplanned;
  }

  const Step* firstStep = &kUnplanned;
  Lanes lanes{};
  bool hasShield = false;
  bool hasStays = false;
  EventSet namedEvents;
  std::vector<const Rule*> rules;  ///< In the order in which they are tried.
  std::vector<const Wait*> waits;  ///< Section after section, in the order of entering.
  /// The rules whose targets are among these states. While one holds, it keeps the agent there.
  std::vector<const Rule*> keepers;
};

/// Finds the number of an agent's set in a graph with regions. It is small, so that a crowd's loop
/// can have a copy in registers.
struct SetFinder {
  /// Whatever the instance's mark. 0 if there is none.
  [[nodiscard]] STANCE_DETAIL_INLINE std::size_t Find(const Instance& instance) const {
    if (instance.state > stateCount) return 0;
    std::uint64_t code = stateCodes[instance.state];
    std::size_t offset = secondLane;
    do {
      const auto state = Load<StateIndex>(&instance, offset);
      if (state > stateCount) return 0;
      code += stateCodes[state];
    } while ((offset += sizeof(StateIndex)) != lanesEnd);
    const auto number = static_cast<std::uint32_t>(code);
    return number < setCount && setCodes[number] == code ? number : 0;
  }

  /// The low halves of the codes of a set's lanes add up to its number. The high halves are hashes,
  /// by which lanes that are no set add up to no set's code.
  const std::uint64_t* stateCodes = nullptr;
  const std::uint64_t* setCodes = nullptr;
  std::size_t stateCount = 0, setCount = 0;
  std::size_t secondLane = 0, lanesEnd = 0;  ///< Offsets in an instance.
};

struct Plan {
  /// Of the set that the instance is in, whatever its mark. 0 if there is none.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::size_t NumberOf(const Program& program,
                                                                 const Instance& instance) const {
    if (program.laneCount != 1) return finder.Find(instance);
    return instance.state < setCount ? instance.state : 0;
  }

  /// By number. With one lane, that is the innermost state's. Set 0 has no plan.
  std::vector<StateSet> sets;
  std::size_t setCount = 0;
  SetFinder finder;
  std::vector<std::uint64_t> stateCodes, setCodes;  ///< For the finder.
  std::vector<Step> tests;                          ///< One for each op.
  std::vector<std::vector<Step>> steps;  ///< Those of the sets, in blocks that never move.
  /// The events that stand only in other sides of the `or`s around an op. The first is empty.
  std::vector<EventSet> otherSides;
};

}  // namespace stance::detail
