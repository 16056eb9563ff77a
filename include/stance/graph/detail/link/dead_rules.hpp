#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "stance/core/detail/hash.hpp"
#include "stance/graph/detail/containers/key_map.hpp"
#include "stance/graph/detail/model/tables.hpp"
#include "stance/graph/detail/syntax/document.hpp"

// Warns of rules that can never fire, in time linear in their number.

namespace stance::detail {

class DeadRuleFinder {
 public:
  explicit DeadRuleFinder(const Tables& tables)
      : tables_{tables}, holdsExitGuard_(tables.states.size()) {
    for (const StateRow& state : std::span{tables.states}.subspan(1)) {
      hasEnterGuard_ = hasEnterGuard_ || MayRefuseEntry(state);
      hasUninterruptible_ = hasUninterruptible_ || state.uninterruptibleDepth != 0;
      if (!state.hooks->canExit) continue;
      holdsExitGuard_[0] = true;
      for (const StateRow* level : state.Path()) holdsExitGuard_[level->Index()] = true;
    }
  }

  /// `written` has one for each of the tables' rules.
  void Warn(const Document& document, const List<const WrittenRule*>& written,
            DiagnosticList& diagnostics) {
    for (const Rule& rule : tables_.rules) {
      const Span span = written[rule.order]->span;
      if (Contradicts(rule)) {
        diagnostics.Warning(
            span, "this rule can never fire: it needs a condition to be both true and false");
      } else if (const Rule* winner = FindWinner(rule);
                 winner != nullptr && Outranks(*winner, rule)) {
        const char* const unless = tables_.bindings.mayLackGuards ? ", unless a guard refuses" : "";
        diagnostics.Warning(span, std::string{"this rule can never fire"} + unless + ": " +
                                      Quoted(winner->text) + " on " +
                                      document.LineOf(written[winner->order]->span, span) +
                                      " holds whenever it does, and comes first");
      }
      Remember(rule);
    }
  }

 private:
  /// Equal for terms that mean the same.
  static std::uint64_t Key(const Term& term, bool negated) {
    return Scramble(term.Facts().identity, negated ? 1 : 0);
  }

  /// Whatever the order of the terms.
  static std::uint64_t Key(const Rule& rule) {
    std::uint64_t key = 0;
    for (const auto& term : rule.terms) key += Key(*term, term->negated);
    return key;
  }

  static std::optional<short_time::Duration> FixedWait(const Term& term) {
    return term.negated ? std::nullopt : term.Facts().fixedWait;
  }

  static bool Contradicts(const Rule& rule) {
    if (rule.terms.size() <= 1) return false;
    KeySet keys;
    for (const auto& term : rule.terms) {
      if (keys.Contains(Key(*term, !term->negated))) return true;
      keys[Key(*term, term->negated)] = true;
    }
    return false;
  }

  static bool MayRefuseEntry(const StateRow& state) {
    return state.hooks->canEnter || state.CooldownLeft() != nullptr;
  }

  /// Whether the winner is tried whenever the rule is.
  [[nodiscard]] bool Outranks(const Rule& winner, const Rule& rule) const {
    const bool sameSection = winner.owner == rule.owner;
    // `Dispatch` lets only the rules that name its event fire.
    if (rule.events != 0 && winner.events == 0 && std::has_single_bit(rule.events)) return false;
    if (!sameSection && tables_.states[rule.owner].isInstant) return false;
    return !hasUninterruptible_ || !winner.Interrupts() || (sameSection && rule.Interrupts());
  }

  [[nodiscard]] const Rule* FindWinner(const Rule& rule) const {
    const StateRow& owner = tables_.states[rule.owner];
    // An exit guard may refuse one target and not the other.
    if (holdsExitGuard_[rule.owner]) return nullptr;
    for (const StateRow* level : owner.Path()) {
      if (level->hooks->canExit) return nullptr;
    }
    for (const auto& term : rule.terms) {
      // A rule with no target may have used that event up in between.
      if (term->negated && (term->Facts().event & usedByActions_) != 0) return nullptr;
    }
    for (const auto& term : rule.terms) {
      const Rule* wait = FixedWait(*term) ? Earlier(rule.owner, kShortestWait) : nullptr;
      if (wait != nullptr && FixedWait(*wait->terms[0]) <= FixedWait(*term)) return wait;
    }
    if (const Rule* winner = FindWinnerIn(rule.owner, rule)) return winner;
    // In an outer section, `after` counts another state's time, and an event may not be used up
    // yet.
    for (const auto& term : rule.terms) {
      const TermFacts facts = term->Facts();
      if (facts.readsClock || (term->negated && facts.event != 0)) return nullptr;
    }
    for (std::size_t level = 0; level < owner.depth; ++level) {
      const StateIndex outer = level > 0 ? owner.path[level - 1]->Index() : StateIndex{0};
      const Rule* winner = FindWinnerIn(outer, rule);
      if (winner != nullptr && !MayBeSkipped(outer, owner)) return winner;
    }
    return nullptr;
  }

  [[nodiscard]] const Rule* FindWinnerIn(StateIndex section, const Rule& rule) const {
    for (const auto& term : rule.terms) {
      if (const Rule* winner = Earlier(section, Key(*term, term->negated))) return winner;
    }
    const Rule* const same = Earlier(section, Key(rule));
    return same != nullptr ? same : Earlier(section, kNoCondition);
  }

  /// Whether a rule of the section may find its target active while the agent is in `state`.
  [[nodiscard]] bool MayBeSkipped(StateIndex section, const StateRow& state) const {
    bool may = targets_.Contains(Pair(section, kAnyTarget)) ||
               below_.Contains(Pair(section, state.Index()));
    for (const StateRow* level : state.Path()) {
      may = may || targets_.Contains(Pair(section, level->Index()));
    }
    return may;
  }

  /// Notes where a rule may lead, and returns whether it can be refused there.
  bool RememberTarget(const Rule& rule, const RuleTarget& option) {
    const StateRow* target = tables_.At(option.target.state);
    targets_[Pair(rule.owner, target != nullptr ? option.target.state : kAnyTarget)] = true;
    if (target == nullptr) return hasEnterGuard_;
    bool guarded = false;
    for (const StateRow* level : target->leaf->Path()) {
      below_[Pair(rule.owner, level->Index())] = true;
      guarded = guarded || MayRefuseEntry(*level);
    }
    return guarded;
  }

  void Remember(const Rule& rule) {
    bool guarded = false;
    for (const RuleTarget& option : rule.targets) guarded = RememberTarget(rule, option) || guarded;
    if (rule.targets.empty()) usedByActions_ |= rule.events;
    // A rule below one of these is a fallback.
    if (rule.targets.empty() || rule.isChoice || rule.onceMark != nullptr) return;
    if (guarded && !rule.forces) return;
    if (const Rule*& first = earlier_[Scramble(rule.owner, Key(rule))]; first == nullptr)
      first = &rule;
    if (rule.terms.size() == 1 && FixedWait(*rule.terms[0])) {
      const Rule*& shortest = earlier_[Scramble(rule.owner, kShortestWait)];
      if (shortest == nullptr || FixedWait(*rule.terms[0]) < FixedWait(*shortest->terms[0]))
        shortest = &rule;
    }
  }

  [[nodiscard]] const Rule* Earlier(StateIndex section, std::uint64_t key) const {
    const Rule* const* const found = earlier_.Find(Scramble(section, key));
    return found != nullptr ? *found : nullptr;
  }

  static std::uint32_t Pair(StateIndex section, StateIndex state) {
    return std::uint32_t{section} << 16 | state;
  }

  static constexpr std::uint64_t kNoCondition = 0;
  static constexpr std::uint64_t kShortestWait = 1;
  static constexpr StateIndex kAnyTarget = 0;  ///< `Default`, `Back` or `Resume`.

  const Tables& tables_;
  List<bool> holdsExitGuard_;   ///< For each state: it has one, or a state inside it has.
  bool hasEnterGuard_ = false;  ///< Any state has one, or a cooldown.
  bool hasUninterruptible_ = false;
  EventSet usedByActions_ = 0;   ///< By the rules so far that have no target.
  KeyMap<const Rule*> earlier_;  ///< By section and condition.
  KeySet targets_;               ///< What each section's rules name,
  KeySet below_;                 ///< and all that they enter.
};

}  // namespace stance::detail
