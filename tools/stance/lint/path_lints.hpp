#pragma once

// Traps in how states lead to each other: `Back` and loops.

#include <set>

#include "graph_view.hpp"

namespace tool {

/// Which states the rules can lead to.
class Reach {
 public:
  explicit Reach(const GraphView& graph) : graph_{graph}, isReached_(graph.StateCount() + 1) {}

  [[nodiscard]] bool Has(State state) const { return isReached_[state]; }

  /// Adds that state, and all that it leads to.
  void Enter(State state) {
    AddEntry(state);
    while (!unread_.empty()) {
      const State next = unread_.back();
      unread_.pop_back();
      for (const WrittenRule& rule : graph_.Rules(next)) {
        for (const WrittenTarget& target : rule.targets) {
          if (graph_.StateOf(target) != 0) AddEntry(graph_.StateOf(target));
        }
      }
    }
  }

 private:
  /// With its parents and its first children, and the regions of each.
  void AddEntry(State state) {
    for (State level = graph_.Leaf(state); !isReached_[level]; level = graph_.Parent(level)) {
      isReached_[level] = true;
      unread_.push_back(level);
      if (level == 0 || !graph_.Section(level).words.parallel) continue;
      for (State region = graph_.Node(level).firstChild; region != 0;
           region = graph_.Node(region).nextSibling)
        AddEntry(region);
    }
  }

  const GraphView& graph_;
  std::vector<bool> isReached_;
  std::vector<State> unread_;
};

inline void LintUnreachable(const GraphView& graph, Findings& findings) {
  // With `Default`, the game starts its agents in several states.
  bool usesDefault = false;
  std::vector<bool> isNamed(graph.StateCount() + 1);
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    usesDefault = usesDefault || graph.LeadsTo(rule, Target::Kind::Default);
    for (const WrittenTarget& target : rule.targets) {
      if (graph.StateOf(target) != owner) isNamed[graph.StateOf(target)] = true;
    }
  });
  Reach reach{graph};
  reach.Enter(graph.First());
  for (State state = 1; state <= graph.StateCount() && usesDefault; ++state) {
    if (graph.Parent(state) == 0) reach.Enter(state);
  }
  // Of several that lead to each other, only the first is reported.
  for (const bool mayBeNamed : {false, true}) {
    for (State state = 1; state <= graph.StateCount(); ++state) {
      // One that no rule leaves is most likely there for the game's code to enter.
      if (reach.Has(state) || !reach.Has(graph.Parent(state)) || !graph.IsLeft(state)) continue;
      if (isNamed[state] && !mayBeNamed) continue;
      reach.Enter(state);
      findings.Add(graph.Section(state).name.span, "unreachable",
                   "no rule leads from the first state to " + graph.Name(state) +
                       "; add one, unless the game's code enters it");
    }
  }
}

inline void LintEndlessLoop(const GraphView& graph, Findings& findings) {
  const auto nextOf = [&](State state) -> State {
    if (graph.Rules(state).empty()) return 0;
    const WrittenRule& rule = graph.Rules(state)[0];
    const bool always = std::ranges::all_of(
        rule.terms, [](const Expression& term) { return GraphView::FixedWait(term) == 0.0; });
    const State target = graph.OnlyTarget(rule);
    return always && target != 0 && !graph.MayBeActive(rule.targets[0], state) &&
                   !graph.MayRefuse(target)
               ? graph.Leaf(target)
               : 0;
  };
  std::vector<State> reachedFrom(graph.StateCount() + 1);
  for (State start = 1; start <= graph.StateCount(); ++start) {
    State state = start;
    for (; state != 0 && reachedFrom[state] == 0; state = nextOf(state)) reachedFrom[state] = start;
    if (state == 0 || reachedFrom[state] != start) continue;
    findings.Add(graph.Rules(state)[0].span, "endless-loop",
                 "this starts a loop that changes state on every tick, for ever; give a rule a "
                 "condition, or use 'on stay' for work on every tick");
  }
}

inline void LintBackLoop(const GraphView& graph, Findings& findings) {
  // Whether a rule inside each parent names a state outside it.
  std::vector<bool> isLeft(graph.StateCount() + 1);
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    for (const WrittenTarget& target : rule.targets) {
      const bool isBack = graph.StateOf(target) == 0 && graph.LeadsTo(rule, Target::Kind::Back);
      for (State level = owner; level != 0 && !isBack; level = graph.Parent(level)) {
        isLeft[level] = isLeft[level] || !graph.IsWithin(graph.StateOf(target), level);
      }
    }
  });
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const State next = graph.OnlyTarget(rule);
    const State parent = graph.Parent(owner);
    if (parent == 0 || next == 0 || graph.Parent(next) != parent || isLeft[parent] ||
        !graph.IsTargetOfStates(parent))
      return;
    if (!graph.GoesBack(next) || graph.GoesBack(owner) || !graph.EndsByItself(owner)) return;
    const WrittenRule* const back = graph.BackRule(next);
    if (back == nullptr) return;
    findings.Add(back->span, "back-loop",
                 "'Back' leads to " + graph.Name(owner) + ", so " + graph.Name(parent) +
                     " is never left; enter that with 'push', and write 'Resume' here");
  });
}

/// Whether the state's wait of several seconds leads to a state from which no rule leads back.
inline const WrittenRule* DeadlineOf(const GraphView& graph, State state) {
  for (const WrittenRule& rule : graph.Rules(state)) {
    const State end = graph.OnlyTarget(rule);
    if (end == 0 || rule.terms.size() != 1 || GraphView::FixedWait(rule.terms[0]).value_or(0) < 5)
      continue;
    if (!graph.HasWayOut(end) || !graph.IsLeft(end)) return &rule;
  }
  return nullptr;
}

inline void LintBackForResume(const GraphView& graph, Findings& findings) {
  for (State owner = 1; owner <= graph.StateCount(); ++owner) {
    const WrittenRule* const deadline = DeadlineOf(graph, owner);
    const bool isPassedOver = graph.GoesBack(owner) && !graph.EndsByItself(owner);
    for (const WrittenRule& rule : graph.Rules(owner)) {
      const State pause = graph.OnlyTarget(rule);
      if (pause == 0 || rule.pushes || graph.IsWithin(pause, owner) || !graph.GoesBack(pause) ||
          !graph.EndsByItself(pause))
        continue;
      const std::string advice = "; write 'push' here, and 'Resume' for its 'Back'";
      if (isPassedOver) {
        findings.Add(rule.span, "back-passes-over",
                     graph.Name(pause) + " won't return to " + graph.Name(owner) +
                         ", as 'Back' passes over a state that itself uses 'Back'" + advice);
      } else if (deadline != nullptr) {
        findings.Add(rule.span, "restarted-timer",
                     "each return from " + graph.Name(pause) + " restarts " +
                         Quoted(deadline->text) + advice);
      }
    }
  }
}

}  // namespace tool
