#pragma once

// Traps of `after`.

#include <cmath>

#include "graph_view.hpp"

namespace tool {

inline void LintAfterForFor(const GraphView& graph, Findings& findings) {
  graph.ForEachRule([&](State /*owner*/, const WrittenRule& rule) {
    if (rule.terms.size() != 2) return;
    const bool waitIsFirst = GraphView::IsWait(rule.terms[0]);
    const WrittenTerm& wait = rule.terms[waitIsFirst ? 0 : 1];
    const WrittenTerm& other = rule.terms[waitIsFirst ? 1 : 0];
    const std::string name = Lowered(other.name.text);
    const bool isAbsence =
        other.negated ? !name.empty() : name.starts_with("lose") || name.starts_with("lost");
    // A short wait, or one that stands first, is usually meant as the least time in the state.
    if (waitIsFirst || !isAbsence || GraphView::FixedWait(wait).value_or(0) < 1) return;
    findings.Add(wait.span, "after-is-not-for",
                 "'after' counts from when the state was entered, not from when " +
                     Quoted(other.text) + " began to hold; write " +
                     Quoted(other.text + " for" + wait.text.substr(5)));
  });
}

inline void LintParentTimer(const GraphView& graph, Findings& findings) {
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const State child = graph.OnlyTarget(rule);
    if (owner == 0 || child == owner || rule.once || !GraphView::OnlyWaits(rule)) return;
    if (child == 0 || !graph.IsWithin(child, owner) || graph.MayRefuse(child)) return;
    const bool returns = std::ranges::any_of(graph.Rules(child), [&](const WrittenRule& exit) {
      const State next = graph.OnlyTarget(exit);
      return next != owner && next != 0 && graph.IsWithin(next, owner);
    });
    if (!returns) return;
    findings.Add(
        rule.span, "parent-timer",
        "the clock of " + graph.Name(owner) + " keeps running, so this fires again as soon as " +
            graph.Name(child) +
            " ends; move it into a child, give that state a 'cooldown', or begin it with 'once'");
  });
}

inline void LintInexactFrames(const GraphView& graph, Findings& findings) {
  const double rate = graph.document.rate ? graph.document.rate->number : 60;
  graph.ForEachRule([&](State /*owner*/, const WrittenRule& rule) {
    for (const WrittenTerm& term : rule.terms) {
      const double seconds = GraphView::FixedWait(term).value_or(0);
      const double frames = std::floor(seconds * rate + 1e-9);
      const double over = seconds - frames / rate;
      // Only a time that was rounded up from a number of frames, and not a round one of its own.
      const bool isRound = std::lround(seconds * 1e5) % 500 == 0;
      if (frames < 1 || over < 4e-6 || over > 0.00075 || isRound ||
          term.operands[0].frameLength != 0)
        continue;
      const std::string count = std::to_string(std::lround(frames));
      const std::string hertz = std::to_string(std::lround(rate));
      findings.Add(term.span, "inexact-frames",
                   "this is just over " + count + " frames at " + hertz +
                       " Hz, so it ends a frame late; write 'after " + count + " frames'" +
                       (graph.document.rate ? "" : ", and 'rate 60' above the first section"));
    }
  });
}

inline void LintBeatenWait(const GraphView& graph, Findings& findings) {
  // For each section, its shortest wait that is sure to leave the state.
  std::vector<const WrittenRule*> shortest(graph.StateCount() + 1);
  const auto lengthOf = [](const WrittenRule& rule) {
    return *GraphView::FixedWait(rule.terms[0]);
  };
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const State target = graph.OnlyTarget(rule);
    if (owner == 0 || target == 0 || rule.once || rule.pushes || rule.terms.size() != 1 ||
        !GraphView::FixedWait(rule.terms[0]))
      return;
    if ((target != owner && graph.IsWithin(target, owner)) || graph.MayRefuse(target) ||
        graph.MayRefuse(owner))
      return;
    if (shortest[owner] == nullptr || lengthOf(rule) < lengthOf(*shortest[owner]))
      shortest[owner] = &rule;
  });
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    for (const WrittenTerm& term : rule.terms) {
      const std::optional<double> length = GraphView::FixedWait(term);
      for (State level = owner; length && level != 0; level = graph.Parent(level)) {
        const WrittenRule* const winner = shortest[level];
        // The loader warns if the winner is above it in the same section.
        if (winner == nullptr || lengthOf(*winner) >= *length || (level == owner && winner < &rule))
          continue;
        if (graph.IsUninterruptible(owner) && level != owner) continue;
        return findings.Add(term.span, "beaten-wait",
                            Quoted(winner->text) + " on " +
                                graph.document.LineOf(winner->span, term.span) +
                                " always ends the state first; shorten this wait, or write one "
                                "with a range, as in 'after 2s..5s'");
      }
    }
  });
}

}  // namespace tool
