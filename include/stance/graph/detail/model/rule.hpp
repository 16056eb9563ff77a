#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "stance/graph/detail/containers/list.hpp"
#include "stance/graph/detail/model/calls.hpp"
#include "stance/graph/detail/model/memory_layout.hpp"
#include "stance/graph/detail/model/target.hpp"
#include "stance/graph/detail/model/term.hpp"

namespace stance::detail {

/// A rule's target, or one option of its choice.
struct RuleTarget {
  Target target;
  double weight = 1;
  const BoundNumber* weightValue = nullptr;  ///< Stands for the weight, unless it is null.
  MemoryWord mostInARow = 0;                 ///< 0 for no limit.
};

struct Rule {
  struct WrittenPart {
    const Term* term;
    std::string_view text;  ///< The document owns it.
  };

  /// Whether an uninterruptible state inside its section's keeps it from firing.
  [[nodiscard]] bool Interrupts() const { return !targets.empty() && !forces; }

  [[nodiscard]] bool HasFiredOnce(const InstanceData& instance) const {
    return onceMark != nullptr && onceMark->Get(MemoryOf(instance)) != 0;
  }

  /// What an agent must pass first: `onceTerm`, or else the first term, unless that is negated.
  const Term* firstTest = nullptr;
  List<std::unique_ptr<Term>> terms;
  const MemorySlot* onceMark = nullptr;  ///< Null unless it begins with `once`.
  std::unique_ptr<Term> onceTerm;        ///< It tests that mark, and then the first term.
  List<RuleTarget> targets;              ///< None if it only runs actions.
  StateIndex owner = 0;                  ///< The state whose section it is in.
  bool isChoice = false;
  bool forces = false;
  bool resets = false;
  bool pushes = false;
  bool mayBeHeldBack = true;  ///< False if it resets, or no target can be inside its section.
  EventSet events = 0;        ///< Those that it uses up.
  List<ActionCall> actions;
  List<const MemorySlot*> clearedOnFiring;
  const MemorySlot* streak = nullptr;  ///< Null unless an option has a `max`.
  std::size_t order = 0;               ///< Of all the rules that apply, the lowest is tried first.
  int line = 0;
  List<WrittenPart> parts;  ///< Every term, even those inside a `for`.
  std::string text;         ///< As written, without its comment.
};

}  // namespace stance::detail
