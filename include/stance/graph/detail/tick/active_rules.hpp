#pragma once

// The states that an agent is in, their rules and their waits. A set that has a plan lists them.
// For any other, they are gathered from the sections.

#include <array>

#include "stance/graph/detail/tick/loaded_graph.hpp"

namespace stance::detail {

/// Whether the rules of a section that is active are tried. In a final state, those of `[AnyState]`
/// aren't.
inline bool IsTried(const Program& program, const Lanes& lanes, const ProgramState& section) {
  return section.depth != 0 || (lanes[0] != 0 && !program.states[lanes[0]].isInFinal);
}

/// Calls `visit` with `[AnyState]`, and then with each of those states in the order of entering.
template <class TVisit>
void ForEachSection(const Program& program, const Lanes& lanes, TVisit visit) {
  visit(program.states[0]);
  program.ForEachState(lanes, visit);
}

/// Those that the rules of those states name.
STANCE_DETAIL_NOINLINE inline EventSet FindNamedEvents(const Program& program, const Lanes& lanes) {
  EventSet named;
  if (!program.states[lanes[0]].isInFinal) named = program.states[0].namedEvents;
  program.ForEachState(lanes, [&named](const ProgramState& state) { named |= state.namedEvents; });
  return named;
}

/// As they were when it last read them.
class ActiveStates {
 public:
  ActiveStates() = default;
  ActiveStates(const ActiveStates&) = delete;
  ActiveStates& operator=(const ActiveStates&) = delete;

  STANCE_DETAIL_INLINE void Read(const LoadedGraph& graph, const Instance& instance) {
    set_ = &graph.plan.sets[instance.mark == graph.mark ? graph.plan.NumberOf(graph, instance) : 0];
    lanes_ = &set_->lanes;
    if (!set_->IsPlanned()) [[unlikely]]
      ReadUnplanned(graph, instance);
  }

  /// For a set that has a plan.
  void Assume(const StateSet& set) {
    set_ = &set;
    lanes_ = &set.lanes;
  }

  /// Null if they have no plan.
  [[nodiscard]] const StateSet* Set() const { return set_; }
  [[nodiscard]] const Lanes& All() const { return *lanes_; }

  /// Those of `[AnyState]` too, whether or not its rules are tried.
  template <class TVisit>
  STANCE_DETAIL_INLINE void ForEachWait(const Program& program, TVisit visit) const {
    if (set_ != nullptr) {
      for (const Wait* const wait : set_->waits) visit(*wait);
    } else if (All()[0] != 0) {
      ForEachSection(program, All(), [&](const ProgramState& section) STANCE_DETAIL_NOINLINE {
        for (const Wait& wait : section.waits.Of(program.waits)) visit(wait);
      });
    }
  }

 private:
  STANCE_DETAIL_NOINLINE void ReadUnplanned(const Program& program, const Instance& instance) {
    unplanned_ = program.Active(instance);
    set_ = nullptr;
    lanes_ = &unplanned_;
  }

  const StateSet* set_;
  const Lanes* lanes_;
  Lanes unplanned_;
};

/// Goes through the rules of some active states, in the order in which they are tried.
class ActiveRules {
 public:
  ActiveRules(const Program& program, const Lanes& lanes) { Gather(program, lanes); }

  /// `position` is 0 unless the states have a plan.
  STANCE_DETAIL_INLINE ActiveRules(const Program& program, const ActiveStates& states,
                                   std::size_t position = 0) {
    if (const StateSet* const set = states.Set()) {
      listed_ = set->rules.data() + position;
      listEnd_ = set->rules.data() + set->rules.size();
    } else {
      Gather(program, states.All());
    }
  }

  /// Null after the last.
  STANCE_DETAIL_ALWAYS_INLINE const Rule* Next() {
    if (listed_ != listEnd_) return *listed_++;
    return sectionCount_ != 0 ? NextOfSections() : nullptr;
  }

 private:
  STANCE_DETAIL_NOINLINE void Gather(const Program& program, const Lanes& lanes) {
    program_ = &program;
    ForEachSection(program, lanes, [&](const ProgramState& section) {
      if (section.rules.count != 0 && IsTried(program, lanes, section))
        next_[sectionCount_++] = section.rules.first;
    });
  }

  STANCE_DETAIL_NOINLINE const Rule* NextOfSections() {
    const Rule* const rules = program_->rules.data();
    std::uint32_t* first = next_.data();
    for (std::size_t i = 1; i < sectionCount_; ++i) {
      if (rules[next_[i]].order < rules[*first].order) first = &next_[i];
    }
    const Rule* const rule = &rules[(*first)++];
    if (*first == rule->section->rules.End()) *first = next_[--sectionCount_];
    return rule;
  }

  const Rule* const* listed_ = nullptr;
  const Rule* const* listEnd_ = nullptr;
  const Program* program_;
  std::size_t sectionCount_ = 0;                                 ///< That have rules left.
  std::array<std::uint32_t, kMaxRegions * kMaxDepth + 1> next_;  ///< The next rule of each.
};

}  // namespace stance::detail
