#pragma once

// Numbers the sets of states that can be active together, and plans as many as the file's size pays
// for. An agent in any other set is ticked by the passes alone.

#include <algorithm>
#include <vector>

#include "stance/core/detail/hash.hpp"
#include "stance/graph/detail/plan/link.hpp"
#include "stance/graph/detail/plan/set_planner.hpp"

namespace stance::detail {

/// Numbers the sets of a graph with regions from 0, as digits number a count. The children of a
/// state take turns, and the regions of a parallel one multiply.
class SetNumbers {
 public:
  explicit SetNumbers(const Program& program) : program_{program}, counts_(program.states.size()) {
    CountSets(program.states[0]);
  }

  /// How many sets there are. It stops at 2^24, which is more than are ever planned.
  [[nodiscard]] std::uint64_t Count() const { return counts_[0]; }

  /// Puts the states of that set, inside `state`, into `lanes`.
  STANCE_DETAIL_COLD void FindLanes(const ProgramState& state, std::uint64_t number,
                                    Lanes& lanes) const {
    lanes[state.lane] = state.index;
    for (StateIndex child = state.firstChild; child != 0; child = NextOf(child)) {
      if (state.isParallel) {
        FindLanes(program_.states[child], number % counts_[child], lanes);
        number /= counts_[child];
      } else if (number < counts_[child]) {
        return FindLanes(program_.states[child], number, lanes);
      } else {
        number -= counts_[child];
      }
    }
  }

  /// Adds to the code of each innermost state inside `state` its share of a set's number. Those
  /// around it in its lane have `share`, and one of its own sets counts `weight`.
  STANCE_DETAIL_COLD void AddShares(const ProgramState& state, std::uint64_t share,
                                    std::uint64_t weight, std::vector<std::uint64_t>& codes) const {
    if (state.firstChild == 0) codes[state.index] += share;
    for (StateIndex child = state.firstChild; child != 0; child = NextOf(child)) {
      AddShares(program_.states[child], share, weight, codes);
      if (state.isParallel) {
        share = 0;
        weight = Cap(weight * counts_[child]);
      } else {
        share = Cap(share + weight * counts_[child]);
      }
    }
  }

 private:
  static std::uint64_t Cap(std::uint64_t number) {
    return (std::min)(number, std::uint64_t{1} << 24);
  }

  [[nodiscard]] StateIndex NextOf(StateIndex state) const {
    return program_.states[state].nextSibling;
  }

  STANCE_DETAIL_COLD std::uint64_t CountSets(const ProgramState& state) {
    std::uint64_t count = state.isParallel || state.firstChild == 0 ? 1 : 0;
    for (StateIndex child = state.firstChild; child != 0; child = NextOf(child)) {
      const std::uint64_t own = CountSets(program_.states[child]);
      count = Cap(state.isParallel ? count * own : count + own);
    }
    return counts_[state.index] = count;
  }

  const Program& program_;
  std::vector<std::uint64_t> counts_;  ///< Of the sets inside each state.
};

/// About how many steps a section needs in a set, which takes no time to tell.
inline std::size_t CostOf(const Program& program, const ProgramState& section) {
  const std::size_t cost = 2 + section.onStay.count + section.rules.count;
  if (section.rules.count == 0) return cost;
  const Items rules = section.rules.Of(program.rules);
  const Rule& last = rules[rules.size() - 1];
  return cost + (last.ops.End() - rules[0].ops.first) +
         (last.options.End() - rules[0].options.first);
}

/// For a graph that has compiled with no error.
inline void MakePlan(LoadedGraph& graph) {
  Link(graph);
  // With one lane, a set is planned if it costs little more than its innermost state. The others
  // share a budget. So memory is linear in the file, however many states a long section covers.
  constexpr std::size_t kFreeCost = 64, kBudgetOfLane = 8192, kMostSetsOfRegions = 4096;
  std::size_t budget =
      kBudgetOfLane * (std::min)(graph.LaneCount(), std::size_t{4}) + graph.ops.size();
  Plan& plan = graph.plan;
  SetPlanner planner{graph};
  const auto planIfPaid = [&](StateSet& set, std::size_t free) {
    std::size_t cost = 0;
    ForEachSection(graph, set.lanes,
                   [&](const ProgramState& section) { cost += CostOf(graph, section); });
    if (cost > free && cost > budget) return false;
    if (cost > free) budget -= cost;
    planner.Plan(set);
    return true;
  };

  if (graph.LaneCount() == 1) {
    plan.sets = std::vector<StateSet>(graph.states.size());
    for (const ProgramState& state : graph.states) {
      plan.sets[state.index].lanes[0] = state.index;
      if (state.firstChild == 0)
        planIfPaid(plan.sets[state.index], kFreeCost + 2 * CostOf(graph, state));
    }
    plan.setCount = plan.sets.size();
    return;
  }
  const SetNumbers numbers{graph};
  plan.stateCodes = std::vector<std::uint64_t>(graph.states.size());
  for (std::size_t state = 1; state < plan.stateCodes.size(); ++state)
    plan.stateCodes[state] = Avalanche(state) << 32;
  numbers.AddShares(graph.states[0], 1, 1, plan.stateCodes);
  const auto count = static_cast<std::size_t>(numbers.Count());
  plan.sets = std::vector<StateSet>(1 + (std::min)(count, kMostSetsOfRegions));
  plan.setCodes = std::vector<std::uint64_t>(plan.sets.size());
  for (plan.setCount = 1; plan.setCount < plan.sets.size(); ++plan.setCount) {
    StateSet& set = plan.sets[plan.setCount];
    numbers.FindLanes(graph.states[0], plan.setCount - 1, set.lanes);
    for (const StateIndex state : set.lanes) plan.setCodes[plan.setCount] += plan.stateCodes[state];
    if (!planIfPaid(set, 0)) break;
  }
  plan.finder = {plan.stateCodes.data(),   plan.setCodes.data(),
                 graph.stateCount,         plan.setCount,
                 graph.layout.lanes.Of(1), graph.layout.lanes.Of(graph.LaneCount())};
}

}  // namespace stance::detail
