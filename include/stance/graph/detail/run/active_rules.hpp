#pragma once

#include <array>

#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// Goes through the rules that are active in a state, in the order in which they are tried.
class ActiveRules {
 public:
  /// `[AnyState]` is left out in a final state.
  ActiveRules(const Program& program, const ProgramState& leaf) {
    for (std::size_t depth = leaf.isInFinal ? 1 : 0; depth <= leaf.depth; ++depth) {
      const std::span rules = program.Level(leaf, depth).rules.Of(program.rules);
      if (!rules.empty()) sections_[count_++] = {rules.data(), rules.data() + rules.size()};
    }
  }

  /// Null after the last.
  const Rule* Next() {
    if (count_ == 0) return nullptr;
    Section* first = sections_.data();
    for (std::size_t i = 1; i < count_; ++i) {
      if (sections_[i].next->order < first->next->order) first = &sections_[i];
    }
    const Rule* const rule = first->next++;
    if (first->next == first->end) *first = sections_[--count_];
    return rule;
  }

 private:
  struct Section {
    const Rule* next;
    const Rule* end;
  };

  std::array<Section, kMaxDepth + 1> sections_;  ///< Those that have rules left.
  std::size_t count_ = 0;
};

}  // namespace stance::detail
