#pragma once

#include <algorithm>
#include <string>

#include "stance/graph/detail/terms/term_kinds.hpp"

// One rule. No word is reserved: each is a keyword only where a name could not stand.
//
//   rule      = ['once'] [condition] ['>' targets] ['do' actions]
//   condition = term {'&' term | a kind of term that follows others, such as 'for'}
//   term      = ['!'] one of the kinds in terms/
//   targets   = {'force' | 'reset' | 'push'} target {'|' target}
//   target    = path [':' weight] ['max' count]
//   actions   = call {',' call}

namespace stance::detail {

/// `start` is before any `!`.
inline bool ReadTermOfKind(TokenParser& in, WrittenTerm& term, const TermKind& kind,
                           const LineReader& start) {
  term.kind = static_cast<std::size_t>(&kind - kTermKinds);
  term.span = in.Here();
  const bool read = kind.read(in, term);
  term.span = in.SpanFrom(term.span);
  if (read) term.text = in.Since(start);
  return read;
}

/// Null if no such term comes next.
inline const TermKind* NextTermKind(const LineReader& in, TermKind::Position position) {
  for (const TermKind& kind : kTermKinds) {
    if (kind.position == position && kind.startsAt(in)) return &kind;
  }
  return nullptr;
}

inline bool ReadCondition(TokenParser& in, List<WrittenTerm>& terms) {
  do {
    WrittenTerm& term = terms.emplace_back();
    const LineReader start = in;
    term.negated = in.Take('!');
    if (in.Peek() == '&') {
      return in.Fail(in.Here(), "'&' needs a condition on each side; write one '&' for \"and\"");
    }
    if (!ReadTermOfKind(in, term, *NextTermKind(in, TermKind::Position::Alone), start))
      return false;
    while (const TermKind* const kind = NextTermKind(in, TermKind::Position::AfterOthers)) {
      if (!ReadTermOfKind(in, terms.emplace_back(), *kind, LineReader{in})) return false;
    }
  } while (in.Take('&'));
  return true;
}

inline bool ActionsStartAt(LineReader ahead) { return ahead.TakeKeyword("do") && ahead.AtName(); }

inline bool ReadActions(TokenParser& in, List<WrittenCall>& actions) {
  do {
    if (!in.ReadCall(actions.emplace_back(), "an action's name")) return false;
  } while (in.Take(','));
  if (in.AtArrow()) return in.Fail(in.Here(), "actions come last, as in 'Jump > Air do Impulse'");
  return in.AtEnd() || in.Expected("the end of the line, or ',' and another action");
}

/// Takes `force`, `reset` or `push`, unless that is the target's own name.
inline bool TakeTargetWord(LineReader& in, const char* word, bool& isSet) {
  LineReader ahead = in;
  if (isSet || !ahead.TakeKeyword(word) || !ahead.AtName() || ActionsStartAt(ahead)) return false;
  in = ahead;
  return isSet = true;
}

inline bool ReadTarget(TokenParser& in, WrittenTarget& target) {
  if (!in.ReadPath(target.name, "a target state after '>'")) return false;
  const bool hasWeight = in.Take(':');
  const LineReader odds = in;
  if (hasWeight) {
    if (!in.ReadNumber(target.weight.emplace(), "a weight after ':'")) return false;
    if (in.Peek() == '%') {
      return in.Fail(in.Here(), "a weight takes no '%': it counts against the sum of the others");
    }
    if (in.Peek() == ',') {
      return in.Fail(in.Here(), "targets are separated by '|', and a fraction takes a point");
    }
  }
  const bool hasMax = in.TakeKeyword("max");
  if (hasMax && !in.ReadNumber(target.mostInARow.emplace(), "a number after 'max'")) return false;
  if (hasWeight || hasMax) target.odds = in.Since(odds);
  return true;
}

inline bool ReadTargets(TokenParser& in, WrittenRule& rule) {
  while (TakeTargetWord(in, "force", rule.forces) || TakeTargetWord(in, "reset", rule.resets) ||
         TakeTargetWord(in, "push", rule.pushes)) {
  }
  do {
    if (rule.targets.size() == kMaxChoiceTargets) {
      return in.Fail(in.Here(), "the choice has more targets than the limit of " +
                                    std::to_string(kMaxChoiceTargets));
    }
    if (!ReadTarget(in, rule.targets.emplace_back())) return false;
    const WrittenTarget& target = rule.targets.back();
    if (target.weight.has_value() != rule.targets[0].weight.has_value()) {
      return in.Fail(target.name.span,
                     "give every target a weight, as in 'Slam: 30 | Swipe: 70', or give none");
    }
  } while (in.Take('|'));
  if (in.AtEnd() || LineReader{in}.TakeKeyword("do")) return true;
  const std::string& last = rule.targets.back().name.text;
  if (rule.targets.size() > 1 &&
      (SameLetters(last, "force") || SameLetters(last, "reset") || SameLetters(last, "push"))) {
    return in.Fail(rule.targets.back().name.span,
                   Quoted(last) + " goes before the first target, and applies to all of them");
  }
  return in.Expected("the end of the line after the target");
}

/// `once > Roar` is a rule on a trigger of that name.
inline bool TakeOnce(LineReader& in) {
  LineReader ahead = in;
  if (!ahead.TakeKeyword("once")) return false;
  if (!ahead.AtName() && ahead.Peek() != '!' && !LineReader{ahead}.TakeNumber()) return false;
  in = ahead;
  return true;
}

inline bool ReadRule(TokenParser& in, WrittenRule& rule) {
  const LineReader start = in;
  rule.span = in.Here();
  rule.once = TakeOnce(in);
  if (!in.AtArrow() && !ActionsStartAt(in) && !ReadCondition(in, rule.terms)) return false;
  if (rule.once || !rule.terms.empty()) rule.condition = in.Since(start);

  const bool hasTarget = in.TakeArrow();
  if (hasTarget && !ReadTargets(in, rule)) return false;
  if (in.TakeKeyword("do")) {
    if (!ReadActions(in, rule.actions)) return false;
  } else if (!hasTarget) {
    return in.Expected("'>' and a target, or '&', after the condition");
  }
  rule.text = in.Since(start);
  rule.span = in.SpanFrom(rule.span);
  return true;
}

}  // namespace stance::detail
