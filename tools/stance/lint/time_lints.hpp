#pragma once

// Traps of `after` and `for`.

#include <cmath>
#include <map>

#include "graph_view.hpp"

namespace tool {

inline void LintAfterForFor(const GraphView& graph, Findings& findings) {
  graph.ForEachRule([&](State /*owner*/, const WrittenRule& rule) {
    if (rule.terms.size() != 2) return;
    const bool waitIsFirst = GraphView::IsWait(rule.terms[0]);
    const Expression& wait = rule.terms[waitIsFirst ? 0 : 1];
    const Expression& other = rule.terms[waitIsFirst ? 1 : 0];
    const bool isAbsence = other.negated && other.kind == Expression::Kind::Call;
    // A short wait, or one that stands first, is usually meant as the least time in the state.
    if (waitIsFirst || !isAbsence || GraphView::FixedWait(wait).value_or(0) < 1) return;
    findings.Add(wait.span, "after-is-not-for",
                 "'after' counts from when the state was entered, not from when " +
                     Quoted(other.text) + " began to hold; write " +
                     Quoted(std::string{other.text} + " for" + std::string{wait.text.substr(5)}));
  });
}

/// Only a lone wait holds once.
inline void LintRepeatingWait(const GraphView& graph, Findings& findings) {
  using Term = Expression::Kind;
  graph.ForEachRule([&](State /*owner*/, const WrittenRule& rule) {
    if (graph.ChangesState(rule) || rule.once || rule.terms.size() < 2 || graph.NeedsEvent(rule))
      return;
    // An assignment may well be what ends it.
    if (std::ranges::count(rule.actions, Term::Assign, &Expression::kind) != 0 &&
        GraphView::Has(rule, Term::Compare))
      return;
    if (GraphView::Has(rule, Term::Every) || GraphView::Has(rule, Term::EveryTick) ||
        GraphView::Has(rule, Term::For))
      return;
    const auto endsWindow = [](const Expression& term) {
      return term.kind == Term::After && term.negated;
    };
    if (std::ranges::none_of(rule.terms, GraphView::IsWait) ||
        std::ranges::any_of(rule.terms, endsWindow))
      return;
    findings.Add(
        rule.span, "repeating-wait",
        std::string{
            "beside other terms, 'after' goes on holding, so this runs on every tick; begin it "
            "with 'once', or add '& every tick' to say that it is meant"} +
            (graph.MayNeedEvent(rule) ? ", or declare its event" : ""));
  });
}

inline bool ReadsDeltaTime(const Expression& expression) {
  return (expression.kind == Expression::Kind::Name && Lowered(expression.name.text) == "dt") ||
         std::ranges::any_of(expression.operands, ReadsDeltaTime);
}

/// A `for` starts again when its rule fires.
inline void LintRestartedCount(const GraphView& graph, Findings& findings) {
  graph.ForEachRule([&](State /*owner*/, const WrittenRule& rule) {
    if (graph.ChangesState(rule) || rule.once || rule.terms.empty() ||
        rule.terms.back().kind != Expression::Kind::For)
      return;
    if (GraphView::Has(rule, Expression::Kind::EveryTick) ||
        std::ranges::none_of(rule.actions, ReadsDeltaTime))
      return;
    findings.Add(rule.span, "restarted-count",
                 "the count starts again each time this fires, so it runs for one tick and then "
                 "waits again; to run it steadily, add '& every tick'");
  });
}

/// Ready, Shoot, Ready: each round spends a tick in Ready, which matters if the round is short.
inline void LintSlowCycle(const GraphView& graph, Findings& findings) {
  std::map<std::pair<State, State>, const WrittenRule*> quickReturns;
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    if (rule.IsLoneWait() && GraphView::FixedWait(rule.terms[0]).value_or(1) < 0.2) {
      quickReturns.emplace(std::pair{owner, graph.OnlyTarget(rule)}, &rule);
    }
  });
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    const auto found = quickReturns.find({graph.OnlyTarget(rule), owner});
    if (owner == 0 || found == quickReturns.end() || found->first.first == owner ||
        graph.Leaf(owner) != owner)
      return;
    const auto isPlain = [](const Expression& term) {
      return term.kind == Expression::Kind::Call || term.kind == Expression::Kind::Compare;
    };
    if (graph.Section(owner).words.instant || rule.once || graph.MayNeedEvent(rule) ||
        !std::ranges::all_of(rule.terms, isPlain))
      return;
    if (graph.MayRefuse(found->first.first)) return;
    findings.Add(rule.span, "slow-cycle",
                 "while this holds, each round waits for a tick in " + graph.Name(owner) +
                     " on top of " + Quoted(found->second->condition) +
                     ", so its rate depends on the frame rate; write " +
                     Quoted('[' + std::string{graph.Section(owner).name.text} + "] instant"));
    quickReturns.erase(found);
  });
}

inline void LintInexactFrames(const GraphView& graph, Findings& findings) {
  const double rate = graph.document.rate ? graph.document.rate->number.nearest : 60;
  graph.ForEachRule([&](State /*owner*/, const WrittenRule& rule) {
    for (const Expression& term : rule.terms) {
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
    if (graph.MayBeActive(rule.targets[0], owner) || graph.MayRefuse(target) ||
        graph.MayRefuse(owner))
      return;
    if (shortest[owner] == nullptr || lengthOf(rule) < lengthOf(*shortest[owner]))
      shortest[owner] = &rule;
  });
  graph.ForEachRule([&](State owner, const WrittenRule& rule) {
    for (const Expression& term : rule.terms) {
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
