#pragma once

#include <vector>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

class Call;

/// The bit by which a rule says that it has fired once. With no mask, it never has.
struct FiredMark {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsSet(const Instance* instance) const {
    return (Load<std::uint8_t>(instance, offset) & mask) != 0;
  }

  std::uint16_t offset = 0;
  std::uint8_t mask = 0;
};

/// One call or test that every quiet tick in some state makes. run/screen_plan.hpp says what quiet
/// means.
struct ScreenStep {
  enum class Kind : std::uint8_t {
    Hook,   ///< A stay hook, or a stay action or a trigger whose arguments are fixed.
    Word,   ///< A comparison that needs no call.
    Other,  ///< Any other stay action, or first term of a rule.
  };

  Kind kind = Kind::Hook;
  bool negated = false;
  std::uint32_t index = 0;            ///< Of the action's call, or of the rule.
  std::uint32_t order = kNone;        ///< Of the rule that it begins. `kNone` for a stay.
  const StateLabel* state = nullptr;  ///< For the context.
  const Hook* hook = nullptr;
  const Argument* arguments = nullptr;
  WordTest word{};
  FiredMark fired{};
};

/// A wait that a quiet tick doesn't reach. It ends at a moment in the instance, plus a length that
/// is fixed or in a slot.
struct ScreenWait {
  Duration fixed = 0;         ///< The length while its slot is unused, or if it has none.
  std::uint32_t start = 0;    ///< The offset of that moment. 0 for the agent's start.
  std::uint32_t slot = 0;     ///< The offset of its slot. 0 if it has none.
  std::uint8_t slotBias = 0;  ///< What its slot holds beyond the length.
  bool isFirstTerm = false;  ///< Or is a beat. Any other matters only in the tick in which it ends.
  FiredMark fired{};
};

/// How to tell, without a pass, that no rule can fire for an agent in some state.
struct Screen {
  bool isUsable = false;
  std::uint32_t firstUnscreened = kNone;  ///< The order of the first rule that the steps leave out.
  Range steps, waits;
};

/// A program, and the game's code that it calls.
class LoadedGraph : public Program, public HookHost {
 public:
  /// The game's hooks for a state. They may all be empty.
  [[nodiscard]] const BoundState& HooksOf(const ProgramState& state) const {
    return state.hooks != kNone ? bindings.states.items[state.hooks] : noHooks;
  }

  [[nodiscard]] const BoundCondition& BoundOf(EventNumber event) const {
    return bindings.conditions.items[events[event].bound];
  }

  [[nodiscard]] std::string_view NameOf(EventNumber event) const {
    return event < events.size() ? std::string_view{BoundOf(event).name} : "";
  }

  /// The innermost call on this thread that is running an agent of any graph, or null.
  STANCE_DETAIL_ALWAYS_INLINE static Call*& InnermostCallHere() {
    static STANCE_DETAIL_THREAD_LOCAL Call* innermost = nullptr;
    return innermost;
  }

  /// The same in the module that built the graph, so that every shared library sees one list.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE Call*& InnermostCall() const {
    return innermostCall_ == &InnermostCallHere ? InnermostCallHere() : innermostCall_();
  }

  BindingTable bindings;
  BoundState noHooks;
  std::vector<Screen> screens;  ///< For each state.
  std::vector<ScreenStep> screenSteps;
  std::vector<ScreenWait> screenWaits;

 protected:
  LoadedGraph() = default;
  ~LoadedGraph() = default;

 private:
  Call*& (*innermostCall_)() = &InnermostCallHere;
};

}  // namespace stance::detail
