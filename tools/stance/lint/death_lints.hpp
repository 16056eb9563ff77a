#pragma once

// A state that looks like a death, but isn't `final`.

#include <algorithm>
#include <string>

#include "graph_view.hpp"

namespace tool {

class NotFinal {
 public:
  NotFinal(const GraphView& graph, Findings& findings) : graph_{graph}, findings_{findings} {
    for (const WrittenRule& rule : graph.Rules(0)) {
      const State target = graph.OnlyTarget(rule);
      if (!graph.ChangesState(rule) || graph.IsForced(0, rule) != rule.forces) continue;
      startsAgain_ = startsAgain_ || LeadsToStart(rule);
      if (GraphView::Has(rule, Expression::Kind::In)) continue;
      if (first_ == nullptr) first_ = &rule;
      if (second_ == nullptr && target != graph.OnlyTarget(*first_)) second_ = &rule;
      if (passing_ == nullptr && !graph.IsDeadEnd(target)) passing_ = &rule;
    }
    for (State state = 1; state <= graph.StateCount(); ++state) {
      const HeaderWords& words = graph.Section(state).words;
      if (words.uninterruptible && graph.HasWayOut(state)) shield_ = state;
      hasEnd_ = hasEnd_ || words.final ||
                (graph.Parent(state) == 0 && graph.IsDeadEnd(state) && state != graph.First());
    }
  }

  void Lint() {
    // With a rule that leads back to the start, a dead end is meant to be left.
    if (startsAgain_) return;
    for (const WrittenRule& rule : graph_.Rules(0)) {
      const State end = graph_.OnlyTarget(rule);
      if (end == 0 || graph_.Parent(end) != 0 || graph_.Section(end).words.final) continue;
      if (graph_.IsDeadEnd(end)) {
        LintDeadEnd(rule, end);
      } else if (&rule == first_ && !hasEnd_) {
        LintRespawn(rule, end);
      }
    }
  }

 private:
  [[nodiscard]] bool LeadsToStart(const WrittenRule& rule) const {
    const State target = graph_.OnlyTarget(rule);
    return graph_.LeadsTo(rule, Target::Kind::Default) ||
           (target != 0 && graph_.Leaf(target) == graph_.Leaf(graph_.First()));
  }

  /// Such as `Health <= 0`.
  static bool RunsOut(const WrittenRule& rule) {
    if (rule.terms.size() != 1 || rule.terms[0].kind != Expression::Kind::Compare) return false;
    const Expression& term = rule.terms[0];
    const Expression& number = term.operands[1];
    return !term.negated && number.kind == Expression::Kind::Number &&
           (term.relation == Relation::Less
                ? number.number.nearest == 1
                : term.relation == Relation::AtMost && number.number.nearest == 0);
  }

  void LintDeadEnd(const WrittenRule& rule, State end) {
    // Where [AnyState] picks among states that have no rules, none of them is an end.
    const bool runsOut = RunsOut(rule);
    const WrittenRule* other = passing_;
    if (runsOut) other = first_ != nullptr && graph_.OnlyTarget(*first_) == end ? second_ : first_;
    // Nor is it between two conditions that go on holding, unless one says that something has run
    // out.
    if (other != nullptr && !runsOut && !graph_.NeedsEvent(rule) && !graph_.MayNeedEvent(*other))
      return;
    const auto mayPass = [this](const WrittenRule& any) {
      return any.once || graph_.MayNeedEvent(any);
    };

    std::string threat;
    if (other != nullptr && (other < &rule || mayPass(rule)) &&
        (!graph_.IsUninterruptible(end) || other->forces)) {
      threat = Quoted(other->text) + " can still fire there";
    } else if (other != nullptr && other < &rule && !mayPass(*other)) {
      threat = Quoted(other->text) + " comes first, and can keep this from firing";
    } else if (runsOut && shield_ != 0 && !rule.forces) {
      threat = graph_.Name(shield_) + " is shielded from this rule";
    }
    if (!threat.empty())
      Add(rule, end, "nothing leads out of " + graph_.Name(end) + ", but " + threat, "");
  }

  /// The first rule leads to a state that only waits for a second or more, and then starts again.
  void LintRespawn(const WrittenRule& rule, State end) {
    if (second_ == nullptr || graph_.Leaf(end) != end || graph_.IsUninterruptible(end)) return;
    const auto respawns = [this](const WrittenRule& own) {
      return !graph_.ChangesState(own) ||
             (own.IsLoneWait() && GraphView::FixedWait(own.terms[0]).value_or(0) >= 1 &&
              LeadsToStart(own));
    };
    if (!std::ranges::all_of(graph_.Rules(end), respawns) || rule.pushes || rule.resets) return;
    Add(rule, end,
        graph_.Name(end) + " waits to start again, but " + Quoted(second_->text) +
            " can still fire there",
        ", which keeps its own rules");
  }

  void Add(const WrittenRule& rule, State end, const std::string& what, const char* more) {
    findings_.Add(rule.span, "not-final",
                  what + "; write " +
                      Quoted('[' + std::string{graph_.Section(end).name.text} + "] final") + more);
  }

  const GraphView& graph_;
  Findings& findings_;
  // Among the rules of [AnyState] that change the state, and lead to no final one.
  const WrittenRule* first_ = nullptr;
  const WrittenRule* second_ = nullptr;   ///< The first with another target than `first_`.
  const WrittenRule* passing_ = nullptr;  ///< The first that leads to no dead end.
  bool startsAgain_ = false;
  State shield_ = 0;     ///< An uninterruptible state that can be left.
  bool hasEnd_ = false;  ///< A final state, or a dead end.
};

inline void LintNotFinal(const GraphView& graph, Findings& findings) {
  NotFinal{graph, findings}.Lint();
}

}  // namespace tool
