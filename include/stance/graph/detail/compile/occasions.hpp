#pragma once

// A `chance` that was drawn on every tick would depend on the frame rate. So it needs an
// *occasion*: an event or a beat in its `&` chain, or the entry of an instant state.

#include <algorithm>
#include <span>
#include <vector>

#include "stance/graph/detail/compile/rule_order.hpp"

namespace stance::detail {

inline bool HasChance(const Expression& term) {
  return term.kind == Expression::Kind::Chance ||
         (term.IsGroup() && std::ranges::any_of(term.operands, HasChance));
}

/// Whether the term can't hold without an event or a beat. A name that is unknown, or whose kind is
/// only guessed, may be an event.
inline bool IsOccasion(const Expression& term, const TermKeys& keys) {
  const auto isOccasion = [&keys](const Expression& part) { return IsOccasion(part, keys); };
  if (term.negated) return false;
  if (term.kind == Expression::Kind::All) return std::ranges::any_of(term.operands, isOccasion);
  if (term.kind == Expression::Kind::Any) return std::ranges::all_of(term.operands, isOccasion);
  if (term.kind != Expression::Kind::Call)
    return term.kind == Expression::Kind::Every || term.kind == Expression::Kind::Broken;
  return keys.IsEvent(term) || !keys.bindings.conditions.index.Find(term.name.text).Exists() ||
         (keys.bindings.isGuessed && term.operands.empty());
}

/// As written, but a `chance` that stands before the chain's first occasion comes last.
inline std::vector<const Expression*> OrderChain(std::span<const Expression> terms,
                                                 const TermKeys& keys) {
  std::vector<const Expression*> ordered, late;
  const auto isOccasion = [&keys](const Expression& term) { return IsOccasion(term, keys); };
  bool isTooEarly = std::ranges::any_of(terms, HasChance) && std::ranges::any_of(terms, isOccasion);
  for (const Expression& term : terms) {
    isTooEarly = isTooEarly && !isOccasion(term);
    (isTooEarly && HasChance(term) ? late : ordered).push_back(&term);
  }
  ordered.insert(ordered.end(), late.begin(), late.end());
  return ordered;
}

/// For the terms of a chain, or of a group of that kind. `hasOccasion` tells of those around them.
inline void CheckChances(std::span<const Expression> terms, Expression::Kind kind, bool hasOccasion,
                         const TermKeys& keys, DiagnosticList& diagnostics) {
  if (std::ranges::none_of(terms, HasChance)) return;
  const Expression* lastFor = terms.data();
  for (const Expression& term : terms) {
    hasOccasion = hasOccasion || (kind == Expression::Kind::All && IsOccasion(term, keys));
    if (term.kind == Expression::Kind::For) lastFor = &term;
  }
  for (const Expression& term : terms) {
    if (!HasChance(term)) continue;
    if (&term < lastFor) {
      diagnostics.Error(term.span,
                        "'for' asks the terms before it on every tick; put the chance after it, as "
                        "in 'Calm for 2s & every 1s & chance 25%'");
    } else if (term.IsGroup()) {
      CheckChances(term.operands, term.negated ? Expression::Kind::Any : term.kind, hasOccasion,
                   keys, diagnostics);
    } else if (!hasOccasion) {
      diagnostics.Error(
          term.span,
          "this chance would be drawn on every tick, and so depend on the frame rate; "
          "join it to an event or a beat, as in 'Hit & chance 25%' or 'every 1s & "
          "chance 25%', or put it in an instant state");
    }
  }
}

}  // namespace stance::detail
