#pragma once

// About 96% of ticks fire no rule. A screen finds most of those without a pass, and never gives a
// rule a second meaning. It runs the stays, sees whether a wait has ended, and tries the rules'
// conditions in the order of a pass. It hands over to the pass at the first that holds.
//
// It is for a quiet tick: one in which no event is waiting. A rule that begins with an event is
// false then, and needs no test. Nor does one that begins with a wait, once none has ended.

#include <array>
#include <vector>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// A wait ends at a moment in the instance, plus a length that is fixed or in a slot.
struct ScreenWait {
  /// `moment` is the offset of one.
  STANCE_DETAIL_ALWAYS_INLINE static std::uint64_t TimeSince(const void* instance,
                                                             std::size_t moment) {
    return Load<std::uint64_t>(instance, offsetof(Instance, clock)) -
           Load<std::uint64_t>(instance, moment);
  }
  /// Whether a pass has to see to it, after a tick of that length. The sums are unsigned, as
  /// nothing has checked the instance yet.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsDue(const void* instance, Duration step) const {
    const std::uint64_t held = slot != 0 ? Load<std::uint64_t>(instance, slot) : 0;
    const std::uint64_t length = held != 0 ? held - slotBias : fixed;
    const std::uint64_t time = start != 0
                                   ? TimeSince(instance, start)
                                   : Load<std::uint64_t>(instance, offsetof(Instance, clock));
    return time >= length && (isFirstTerm || time - length < static_cast<std::uint64_t>(step));
  }

  std::uint64_t fixed = 0;    ///< The length while its slot is unused, or if it has none.
  std::uint16_t start = 0;    ///< The offset of that moment. 0 for the agent's start.
  std::uint16_t slot = 0;     ///< The offset of its slot. 0 if it has none.
  std::uint8_t slotBias = 0;  ///< What its slot holds beyond the length.
  bool isFirstTerm = false;  ///< Or is a beat. Any other matters only in the tick in which it ends.
};

struct VariableTest {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool HoldsFor(const void* instance) const {
    return Compare(Load<double>(instance, offset), relation, number);
  }

  double number = 0;
  std::uint32_t offset = 0;
  Relation relation = Relation::Less;
};

/// One call or test that every quiet tick in some states makes.
struct ScreenStep {
  enum class Kind : std::uint8_t {
    Hook,      ///< A stay hook, or a stay action or a trigger whose arguments are fixed.
    Word,      ///< A comparison that needs no call.
    Variable,  ///< The same, of a variable with a number.
    Wait,
    Action,  ///< Any other stay action.
    Term,    ///< Any other term.
  };

  Kind kind = Kind::Hook;
  bool negated = false;  ///< For a hook or a variable.
  std::uint8_t together =
      1;  ///< It and so many steps in all are words that a crowd tests in one loop.
  bool isLaterSide = false;  ///< Of an `or` that is the whole condition.
  FiredMark fired{};
  std::uint32_t index =
      0;  ///< Of the action's call, or of the term's op. For a wait, its rule's order.
  std::uint32_t rest = 0;             ///< The op from which the rule is untried if the term holds.
  const Rule* rule = nullptr;         ///< Null for a stay and for a wait.
  const StateLabel* state = nullptr;  ///< For the context.
  const Hook* hook = nullptr;
  const Argument* arguments = nullptr;
  WordTest word{};
  ScreenWait wait{};
  VariableTest variable{};
};

/// How to tell, without a pass, that no rule can fire for an agent in some states.
struct Screen {
  /// What the steps leave for the tick to do.
  enum class Left : std::uint8_t { Nothing, SomeRules, AllButStays, All };

  const ScreenStep* first = nullptr;
  const ScreenStep* end = nullptr;
  std::uint32_t firstUnscreened = kNone;  ///< The order of the first rule that the steps leave out.
  StateIndex state = 0;                   ///< The first lane's.
  Left left = Left::All;
};

/// A graph's screens, by number. With one lane, a state's number is its screen's. With regions,
/// each set of states that can be active together has one, up to a limit, and is found by a hash.
struct Screens {
  static constexpr std::size_t kMostSets = 255;

  /// The place in `numbers` of the set that those lanes hold, or else a place that holds 0.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::size_t FindPlace(const void* base, LaneBytes lanes,
                                                                  std::size_t laneCount) const {
    const auto first = Load<StateIndex>(base, lanes.first);
    std::size_t place = first;
    for (std::size_t i = 0; i < laneCount - 1; ++i)
      place = place * 37 + Load<StateIndex>(base, lanes.rest + 2 * i);
    for (;; ++place) {
      const StateIndex number = numbers[place %= 2 * (kMostSets + 1)];
      const StateIndex* const set = sets[number].data();
      bool isSame = set[0] == first;
      for (std::size_t i = 0; i < laneCount - 1; ++i)
        isSame &= set[i + 1] == Load<StateIndex>(base, lanes.rest + 2 * i);
      if (isSame || number == 0) return place;
    }
  }

  /// For a graph with regions. 0 if the agent's states have no screen.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE StateIndex NumberOf(const Program& program,
                                                                const Instance& instance) const {
    if (program.laneCount == 2)
      return numbers[FindPlace(&instance, program.layout.lanes, 2)];  // With no loops.
    return numbers[FindPlace(&instance, program.layout.lanes, program.laneCount)];
  }

  std::vector<Screen> all;  ///< That of number 0 is unused.
  std::vector<ScreenStep> steps;
  std::vector<Lanes> sets;
  std::vector<StateIndex> numbers;
};

}  // namespace stance::detail
