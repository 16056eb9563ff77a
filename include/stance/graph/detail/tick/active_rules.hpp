#pragma once

#include <array>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// Goes through the rules of some active states, in the order in which they are tried.
class ActiveRules {
 public:
  /// `[AnyState]` is left out in a final state.
  ActiveRules(const Program& program, const Lanes& lanes)
      : rules_{program.rules.data()}, states_{program.states.data()} {
    const auto add = [this](const ProgramState& section) {
      if (section.rules.count != 0) next_[count_++] = section.rules.first;
    };
    if (lanes[0] != 0 && !program.states[lanes[0]].isInFinal) add(program.states[0]);
    program.ForEachState(lanes, add);
  }

  /// Null after the last.
  const Rule* Next() {
    if (count_ == 0) return nullptr;
    std::uint32_t* first = next_.data();
    for (std::size_t i = 1; i < count_; ++i) {
      if (rules_[next_[i]].order < rules_[*first].order) first = &next_[i];
    }
    const Rule* const rule = &rules_[(*first)++];
    if (*first == states_[rule->owner].rules.End()) *first = next_[--count_];
    return rule;
  }

 private:
  const Rule* rules_;
  const ProgramState* states_;
  /// Of each section that has rules left.
  std::array<std::uint32_t, kMaxRegions * kMaxDepth + 1> next_;
  std::size_t count_ = 0;
};

}  // namespace stance::detail
