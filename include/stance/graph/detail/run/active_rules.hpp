#pragma once

#include <array>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// Goes through the rules of some active states, in the order in which they are tried.
class ActiveRules {
 public:
  /// `[AnyState]` is left out in a final state.
  ActiveRules(const Program& program, const Lanes& lanes) : rules_{program.rules.data()} {
    const auto add = [this](const ProgramState& section) {
      if (section.rules.count != 0)
        sections_[count_++] = {section.rules.first, section.rules.End()};
    };
    if (lanes[0] != 0 && !program.states[lanes[0]].isInFinal) add(program.states[0]);
    program.ForEachState(lanes, add);
  }

  /// Null after the last.
  const Rule* Next() {
    if (count_ == 0) return nullptr;
    Section* first = sections_.data();
    for (std::size_t i = 1; i < count_; ++i) {
      if (rules_[sections_[i].next].order < rules_[first->next].order) first = &sections_[i];
    }
    const Rule* const rule = &rules_[first->next++];
    if (first->next == first->end) *first = sections_[--count_];
    return rule;
  }

 private:
  struct Section {
    std::uint32_t next, end;
  };

  const Rule* rules_;
  std::array<Section, kMaxRegions * kMaxDepth + 1> sections_;  ///< Those that have rules left.
  std::size_t count_ = 0;
};

}  // namespace stance::detail
