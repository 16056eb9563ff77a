#pragma once

// Traps of `[AnyState]` and of events. Only a list of names says what is an event, so without one
// these go by what a name usually means.

#include <set>

#include "graph_view.hpp"

namespace tool {

/// Whether the rule holds for only a moment.
inline bool NamesDeathEvent(const GraphView& graph, const WrittenRule& rule) {
  return std::ranges::any_of(rule.terms, [&](const WrittenTerm& term) {
    if (!GraphView::IsBareName(term)) return false;
    if (const Word* const known = graph.Known(term)) return known->kind == Kind::Event;
    return std::set<std::string>{"kill", "killed", "die", "died", "death"}.contains(
        Lowered(term.name.text));
  });
}

inline void LintDeadGetUp(const GraphView& graph, Findings& findings) {
  const auto isFlinch = [&](const WrittenRule& rule) {
    const State target = graph.OnlyTarget(rule);
    return target != 0 && !rule.forces && !rule.once && rule.terms.size() == 1 &&
           graph.EndsByItself(target) && !HasAnyOf(rule.text, {"spawn", "revive", "resurrect"});
  };
  const auto rules = graph.Rules(0);
  const auto flinch = std::ranges::find_if(rules, isFlinch);
  if (flinch == rules.end()) return;
  for (const WrittenRule& rule : rules) {
    const State end = graph.OnlyTarget(rule);
    if (end == 0 || graph.HasWayOut(end) || graph.IsUninterruptible(end) ||
        graph.IsTargetOfStates(end) || end == graph.First() || graph.MayRefuse(end)) {
      continue;
    }
    if (&rule < &*flinch && !NamesDeathEvent(graph, rule))
      continue;  // It keeps holding, and skips the rest.
    findings.Add(
        rule.span, "dead-get-up",
        graph.Name(end) + " looks final, but " + Quoted(flinch->text) +
            " can still fire there; write 'uninterruptible' after its header, and 'force' here");
  }
}

inline void LintSwallowedRule(const GraphView& graph, Findings& findings) {
  for (const WrittenRule& outer : graph.Rules(0)) {
    const State state = graph.OnlyTarget(outer);
    if (state == 0 || outer.resets || outer.once || outer.terms.size() != 1 ||
        !graph.IsAbove(0, state))
      continue;
    const WrittenTerm& event = outer.terms[0];
    const Word* const known = graph.Known(event);
    if (!GraphView::IsBareName(event) || (known != nullptr && known->kind != Kind::Event)) continue;
    for (const WrittenRule& rule : graph.Rules(state)) {
      if (MatchKey(rule.condition) != MatchKey(outer.condition) ||
          (known == nullptr && graph.OnlyTarget(rule) != state))
        continue;
      findings.Add(rule.span, "swallowed-event",
                   Quoted(outer.text) +
                       " in [AnyState] uses the event up first; to enter the state again, write " +
                       Quoted(outer.condition + " > reset " + outer.targets[0].name.text) +
                       " there");
    }
  }
}

inline void LintStaleEvent(const GraphView& graph, Findings& findings) {
  const auto isPlainEnd = [&](const WrittenRule& rule) {
    if (rule.terms.size() != 1 || !GraphView::NamesAnEnd(rule.terms[0])) return false;
    const Word* const known = graph.Known(rule.terms[0]);
    return known != nullptr ? known->kind == Kind::Event && !known->isStateEvent
                            : Lowered(rule.condition) == "done";
  };
  // For each state, the rule that ends it.
  std::vector<const WrittenRule*> ends(graph.StateCount() + 1);
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    if (owner != 0 && ends[owner] == nullptr && isPlainEnd(rule)) ends[owner] = &rule;
  });
  std::set<const WrittenRule*> reported;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const WrittenRule* const own = ends[owner];
    const WrittenRule* const next = ends[graph.Leaf(graph.OnlyTarget(rule))];
    if (own == nullptr || next == nullptr || &rule >= own ||
        MatchKey(own->condition) != MatchKey(next->condition))
      return;
    if (!reported.insert(next).second) return;
    findings.Add(next->span, "stale-event",
                 "a " + Quoted(own->condition) + " that was meant for " + graph.Name(owner) +
                     " can end this state, if it comes with " + Quoted(rule.condition) +
                     "; have the game bind it with AddStateEvent");
  });
}

inline void LintLatchedRule(const GraphView& graph, Findings& findings) {
  const auto rules = graph.Rules(0);
  std::set<std::uint64_t> measures;
  for (const WrittenRule& rule : rules) {
    const State target = graph.OnlyTarget(rule);
    if (target == 0 || rule.once || rule.resets || rule.terms.size() != 1) continue;
    const WrittenTerm& term = rule.terms[0];
    if (term.operands.empty() || GraphView::IsWait(term)) continue;
    const std::string& measure = term.name.text.empty() ? term.operands[0].name : term.name.text;
    // The first threshold may well be death, which is meant to hold for good.
    const bool isLater = !measures.insert(MatchKey(measure)).second;
    const bool isPhase = HasAnyOf(graph.Name(target), {"phase", "enrage"});
    const WrittenRule& last = rules.back();
    const bool skipsOther =
        &rule != &last && (last.terms.size() != 1 || GraphView::IsBareName(last.terms[0]));
    if (!skipsOther || !(isPhase || (isLater && HasAnyOf(measure, {"health", "hp", "life"}))))
      continue;
    findings.Add(rule.span, "latched-rule",
                 "once in " + graph.Name(target) + ", this goes on holding, and so skips " +
                     Quoted(last.text) + "; begin it with 'once'");
  }
}

inline void LintChanceChain(const GraphView& graph, Findings& findings) {
  const auto isRoll = [](const WrittenRule& rule) {
    return rule.terms.size() == 1 && rule.targets.size() == 1 && !rule.terms[0].operands.empty() &&
           std::set<std::string>{"chance", "random", "roll", "onein"}.contains(
               Lowered(rule.terms[0].name.text));
  };
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const WrittenRule* const before = &rule != graph.Rules(owner).data() ? &rule - 1 : nullptr;
    if (before == nullptr || !isRoll(rule) || !isRoll(*before)) return;
    findings.Add(rule.span, "chance-chain",
                 "this is rolled only if the rule above fails, so its odds are lower than they "
                 "look; write one choice, as in " +
                     Quoted("> " + before->targets[0].name.text + ": 50 | " +
                            rule.targets[0].name.text + ": 50"));
  });
}

}  // namespace tool
