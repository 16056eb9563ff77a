#pragma once

#include <algorithm>

#include "stance/graph/detail/tick/active_rules.hpp"
#include "stance/graph/detail/tick/places.hpp"

namespace stance::detail {

/// The innermost state of the first lane that differs from `other`, or else of the first lane.
inline const ProgramState& FirstChanged(const Program& program, const Lanes& lanes,
                                        const Lanes& other) {
  return program.states[lanes == other ? lanes[0] : *std::ranges::mismatch(lanes, other).in1];
}

/// Which states a change leaves, and which it enters.
class Route {
 public:
  /// To the root is a stop.
  STANCE_DETAIL_INLINE Route(const LoadedGraph& graph, Instance& instance, ResolvedTarget target)
      : states_{graph.states.data()} {
    ActiveStates active;
    active.Read(graph, instance);
    from = active.All();
    kept = active.All();
    to = active.All();
    const Reach reach{graph, from, *target.state};
    const ProgramState& area = *reach.area;
    region = &states_[area.region];
    kept[area.lane] = reach.top->parentInLane;
    if (target.kind == Target::Kind::State && area.width == 1 && target.state->hasFixedLeaf) {
      to[area.lane] = target.state->leaf;
      ListLane(area.lane);
    } else {
      FindLanes(graph, instance, target, reach);
    }
    previous = &states_[from[area.lane]];
    next = &states_[to[area.lane]];
  }

  /// It neither leaves nor enters the states of `same`.
  STANCE_DETAIL_NOINLINE Route(const Program& program, const Lanes& before, const Lanes& same,
                               const Lanes& after, const StateLabel& shownBefore,
                               const StateLabel& shownAfter)
      : from{before},
        kept{same},
        to{after},
        region{program.states.data()},
        previous{&shownBefore},
        next{&shownAfter},
        states_{program.states.data()} {
    for (std::size_t lane = program.LaneCount(); lane-- > 0;) ListLane(lane);
  }

  /// Inside out, and the last region first.
  template <class TVisit>
  STANCE_DETAIL_INLINE void ForEachLeft(TVisit visit) const {
    for (std::size_t i = 0, count = leftCount_; i < count; ++i) visit(states_[left_[i]]);
  }

  /// Outside in, and the first region first.
  template <class TVisit>
  STANCE_DETAIL_INLINE void ForEachEntered(TVisit visit) const {
    for (std::size_t i = enteredCount_; i-- > 0;) visit(states_[entered_[i]]);
  }

  /// 0 if it enters none.
  [[nodiscard]] StateIndex LastEntered() const {
    return enteredCount_ != 0 ? entered_[0] : StateIndex{0};
  }

  Lanes from;
  Lanes kept;  ///< Between the exits and the enters.
  Lanes to;
  const ProgramState* region;  ///< The innermost that holds all that it changes, or the root.
  // The innermost states that hooks and observers are told of: those of the first lane that
  // changes.
  const StateLabel* previous;
  const StateLabel* next;

 private:
  /// For where regions, a history or a remembered place have a say.
  STANCE_DETAIL_NOINLINE void FindLanes(const Program& program, Instance& instance,
                                        ResolvedTarget target, Reach reach) {
    const ProgramState& area = *reach.area;
    std::fill_n(kept.begin() + area.lane + 1, area.width - 1, StateIndex{0});
    to = kept;
    if (target.kind == Target::Kind::Back || target.kind == Target::Kind::Resume) {
      const Places places{program, instance, program.scopes[target.scope]};
      Lanes wanted = target.kind == Target::Kind::Resume ? places.At(0) : places.Back();
      if (places.Innermost(wanted) == nullptr) wanted = {target.state->index};
      Descend(program, &instance, *reach.top, std::span{wanted}.first(program.LaneCount()), to);
    } else if (target.state->depth != 0) {
      Descend(program, &instance, *reach.top, {&target.state->index, 1}, to);
    }
    for (std::size_t lane = area.lane + area.width; lane-- > area.lane;) ListLane(lane);
  }

  /// The last lane comes first.
  STANCE_DETAIL_INLINE void ListLane(std::size_t lane) {
    leftCount_ = List(from[lane], kept[lane], left_, leftCount_);
    enteredCount_ = List(to[lane], kept[lane], entered_, enteredCount_);
  }

  /// Adds a state and its parents in its lane, short of `outer`. Returns the new count.
  STANCE_DETAIL_INLINE std::size_t List(StateIndex state, StateIndex outer, StateIndex* list,
                                        std::size_t count) const {
    for (; state != outer && state != 0; state = states_[state].parentInLane) list[count++] = state;
    return count;
  }

  const ProgramState* states_;
  std::size_t leftCount_ = 0;
  std::size_t enteredCount_ = 0;
  // Both are inside out. A debug build would make a call for each element of a std::array.
  StateIndex left_[kMaxRegions * kMaxDepth];
  StateIndex entered_[kMaxRegions * kMaxDepth];
};

}  // namespace stance::detail
