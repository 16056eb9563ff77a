#pragma once

// Traps of events, and of rules from outside.

#include <map>
#include <set>
#include <tuple>

#include "graph_view.hpp"

namespace tool {

/// An inner rule wins only over an outer one whose whole condition is the event.
inline void LintOuterRuleFirst(const GraphView& graph, Findings& findings) {
  std::map<std::pair<State, std::uint64_t>, const WrittenRule*> firstOnEvent;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const auto isException = [](const Expression& term) {
      return term.negated && term.kind != Expression::Kind::In;
    };
    const auto event = std::ranges::find_if(
        rule.terms, [&](const Expression& term) { return graph.MayBeEvent(term); });
    if (event == rule.terms.end() || rule.targets.empty()) return;
    const std::uint64_t key = MatchKey(event->name.text);
    for (State level = owner;
         level != 0 && !graph.Section(level).words.uninterruptible && rule.terms.size() == 1;) {
      level = graph.Parent(level);
      const auto found = firstOnEvent.find({level, key});
      if (found == firstOnEvent.end()) continue;
      const WrittenRule& outer = *found->second;
      // The inner state wins over a lone event, and over the same condition.
      if (outer.terms.size() == 1 && (!outer.once || rule.once)) continue;
      if (graph.OnlyTarget(outer) == graph.OnlyTarget(rule) ||
          graph.IsWithin(owner, graph.OnlyTarget(outer)))
        continue;
      findings.Add(rule.span, "outer-rule-first",
                   Quoted(outer.text) + " on " + graph.document.LineOf(outer.span, rule.span) +
                       " takes the event first; move this section above that one, or add " +
                       Quoted("& !in " + std::string{graph.Section(owner).name.text}) + " there");
      break;
    }
    // One with a narrower condition, such as a lethal hit, is meant to come first.
    if (!graph.IsForced(owner, rule) &&
        std::ranges::count_if(rule.terms, isException) + 1 == std::ssize(rule.terms)) {
      firstOnEvent.emplace(std::pair{owner, key}, &rule);
    }
  });
}

/// A rule from outside is held back while its target is active, and leaves its event to those
/// below.
inline void LintFallsThrough(const GraphView& graph, Findings& findings) {
  std::set<std::pair<State, std::uint64_t>> answered;  // A state has its own rule for the event.
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    if (rule.terms.size() == 1 && !rule.targets.empty())
      answered.emplace(owner, MatchKey(rule.terms[0].name.text));
  });
  std::map<std::pair<State, std::uint64_t>, const WrittenRule*> narrower;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const auto event = std::ranges::find_if(
        rule.terms, [&](const Expression& term) { return graph.MayBeEvent(term); });
    if (event == rule.terms.end() || !graph.ChangesState(rule) || rule.once) return;
    const std::uint64_t key = MatchKey(event->name.text);
    if (rule.terms.size() > 1) {
      // With `in`, the writer has thought of the state. A chance may fail the next time anyway.
      const bool isLasting = !GraphView::Has(rule, Expression::Kind::Chance) &&
                             !GraphView::Has(rule, Expression::Kind::In);
      if (isLasting && graph.OnlyTarget(rule) != 0 && !rule.resets &&
          graph.MayBeActive(rule.targets[0], owner))
        narrower.emplace(std::pair{owner, key}, &rule);
      return;
    }
    const auto found = narrower.find({owner, key});
    if (found == narrower.end()) return;
    const WrittenRule& above = *found->second;
    const State held = graph.OnlyTarget(above);
    const auto isSafe = [&](State level) {
      const HeaderWords& words = graph.Section(level).words;
      return level != owner &&
             (words.final || words.instant || (words.uninterruptible && !rule.forces) ||
              answered.contains({level, key}));
    };
    if (graph.IsWithin(graph.OnlyTarget(rule), held) || graph.OnPath(graph.Leaf(held), isSafe))
      return;
    findings.Add(rule.span, "falls-through",
                 "in " + graph.Name(held) + ", " + Quoted(above.text) +
                     " is held back, so this takes the next " + Quoted(event->text) +
                     "; write 'reset' there, or add " +
                     Quoted("& !in " + std::string{graph.Section(held).name.text}) + " here");
  });
}

/// An instant state sees the event that led to it.
inline void LintInstantBounce(const GraphView& graph, Findings& findings) {
  std::map<std::pair<State, std::uint64_t>, const WrittenRule*> answers;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    if (owner == 0 || !graph.Section(owner).words.instant || rule.terms.size() != 1) return;
    if (graph.MayBeEvent(rule.terms[0]) && !rule.targets.empty())
      answers.emplace(std::pair{owner, MatchKey(rule.terms[0].name.text)}, &rule);
  });
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    for (const Expression& term : rule.terms) {
      const auto found =
          answers.find({graph.Leaf(graph.OnlyTarget(rule)), MatchKey(term.name.text)});
      if (found == answers.end() || !graph.MayBeEvent(term) || found->second == &rule) continue;
      const WrittenRule& answer = *found->second;
      const bool returns =
          graph.LeadsTo(answer, Target::Kind::Back) || graph.LeadsTo(answer, Target::Kind::Resume);
      if (answer.IsChoice() ||
          (!returns && (owner == 0 || graph.Leaf(graph.OnlyTarget(answer)) != graph.Leaf(owner))))
        continue;
      findings.Add(answer.span, "instant-bounce",
                   "an instant state sees the " + Quoted(term.text) +
                       " that led to it, so this undoes " + Quoted(rule.text) +
                       " at once; give it another target, or take 'instant' off the header");
      answers.erase(found);
    }
  });
}

/// The value that a rule's first term measures. Empty unless it is a threshold.
inline std::string_view MeasureOf(const WrittenRule& rule) {
  if (rule.terms.empty() || rule.terms[0].operands.empty()) return {};
  const Expression& term = rule.terms[0];
  if (term.kind == Expression::Kind::Call)
    return term.operands[0].kind == Expression::Kind::Number ? term.name.text : "";
  const bool isThreshold = term.kind == Expression::Kind::Compare &&
                           term.relation != Relation::Equal && term.relation != Relation::Unequal;
  return isThreshold ? term.operands[0].name.text : "";
}

inline void LintCrossedThresholds(const GraphView& graph, Findings& findings) {
  std::map<std::tuple<State, std::uint64_t, bool>, const WrittenRule*> earlier;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const State target = graph.OnlyTarget(rule);
    if (!rule.once || MeasureOf(rule).empty() || !graph.EndsByItself(target)) return;
    const bool isFalling =
        rule.terms[0].relation == Relation::Less || rule.terms[0].relation == Relation::AtMost;
    const WrittenRule* const other =
        std::exchange(earlier[{owner, MatchKey(MeasureOf(rule)), isFalling}], &rule);
    const State cut = other != nullptr ? graph.OnlyTarget(*other) : 0;
    if (cut == 0 || cut == target || graph.IsUninterruptible(cut) || !graph.IsWithin(cut, owner))
      return;
    if (GraphView::Has(rule, Expression::Kind::In)) return;
    findings.Add(rule.span, "crossed-thresholds",
                 "if one blow crosses this threshold and that of " +
                     graph.document.LineOf(other->span, rule.span) + ", this cuts " +
                     graph.Name(cut) +
                     " short after one tick; write 'uninterruptible' after its header");
  });
}

/// An event that is all that ends a state is most likely about that state.
inline void LintStaleEvent(const GraphView& graph, Findings& findings) {
  // For each state, its last rule, if that is on one event which is no state event.
  std::vector<const WrittenRule*> ends(graph.StateCount() + 1);
  for (State state = 1; state <= graph.StateCount(); ++state) {
    const WrittenRule* const last =
        graph.Rules(state).empty() ? nullptr : &graph.Rules(state).back();
    if (last != nullptr && last->terms.size() == 1 && graph.IsEvent(last->terms[0]) &&
        !graph.IsStateEvent(last->terms[0]) && graph.OnlyTarget(*last) != 0)
      ends[state] = last;
  }
  std::set<const WrittenRule*> reported;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const State target = graph.Leaf(graph.OnlyTarget(rule));
    const WrittenRule* const own = ends[owner];
    const WrittenRule* const next = ends[target];
    if (own == nullptr || next == nullptr || &rule >= own || graph.Rules(target).size() != 1 ||
        MatchKey(own->condition) != MatchKey(next->condition) ||
        graph.OnlyTarget(*own) != graph.OnlyTarget(*next))
      return;
    if (!reported.insert(next).second) return;
    findings.Add(
        next->span, "stale-event",
        "a " + Quoted(own->condition) + " that was meant for " + graph.Name(owner) +
            " can end this state, if it comes with " + Quoted(rule.condition) +
            "; declare it as a 'state event', and have the game bind it with AddStateEvent");
  });
}

inline void LintLatchedRule(const GraphView& graph, Findings& findings) {
  const auto rules = graph.Rules(0);
  std::set<std::uint64_t> fatal;  // What has run out when a rule leads to an end.
  std::map<std::uint64_t, int> counts;
  for (const WrittenRule& rule : rules) ++counts[MatchKey(MeasureOf(rule))];
  for (const WrittenRule& rule : rules) {
    const State target = graph.OnlyTarget(rule);
    const std::string_view measure = MeasureOf(rule);
    if (target == 0 || rule.once || rule.resets || rule.terms.size() != 1 || measure.empty())
      continue;
    if (graph.IsDeadEnd(target) || graph.IsForced(0, rule) != rule.forces) {
      fatal.insert(MatchKey(measure));
      continue;
    }
    // A phase is never left, by its own rules or by another on the same measure.
    const bool isPhase = !graph.IsLeft(target) && counts[MatchKey(measure)] == 1;
    const WrittenRule& last = rules.back();
    const bool skipsOther = &rule != &last && graph.ChangesState(last) &&
                            !graph.IsWithin(graph.OnlyTarget(last), target) &&
                            !graph.IsForced(0, last) &&
                            (last.terms.size() != 1 || GraphView::IsBareName(last.terms[0]));
    if (!skipsOther || !(isPhase || fatal.contains(MatchKey(measure)))) continue;
    findings.Add(rule.span, "latched-rule",
                 "once in " + graph.Name(target) + ", this goes on holding, and so keeps " +
                     Quoted(last.text) + " from firing; begin it with 'once'");
  }
}

/// With no event or beat, as in an instant state, they are meant as one choice.
inline void LintChanceChain(const GraphView& graph, Findings& findings) {
  const auto isRoll = [](const WrittenRule& rule) {
    return rule.terms.size() == 1 && rule.targets.size() == 1 &&
           rule.terms[0].kind == Expression::Kind::Chance;
  };
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const WrittenRule* const before = &rule != graph.Rules(owner).data() ? &rule - 1 : nullptr;
    if (before == nullptr || !isRoll(rule) || !isRoll(*before)) return;
    findings.Add(rule.span, "chance-chain",
                 "this is rolled only if the rule above fails, so its odds are lower than they "
                 "look; write one choice, as in " +
                     Quoted("-> " + std::string{before->targets[0].name.text} + ": 50 | " +
                            std::string{rule.targets[0].name.text} + ": 50"));
  });
}

}  // namespace tool
