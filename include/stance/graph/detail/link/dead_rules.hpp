#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "stance/core/hash.hpp"
#include "stance/graph/detail/model/tables.hpp"

// Warns of rules that can never fire, in time linear in their number.

namespace stance::detail {

class DeadRuleFinder {
 public:
  explicit DeadRuleFinder(const Tables& tables) : tables_{tables} {}

  void Warn(DiagnosticList& faults) {
    for (const Rule& rule : tables_.rules) {
      if (Contradicts(rule)) {
        faults.Warning(rule.span,
                       "this rule can never fire: it needs a condition to be both true and false");
      } else if (const Rule* winner = FindWinner(rule)) {
        faults.Warning(rule.span, "this rule can never fire: " + Quoted(winner->text) +
                                      " on line " + std::to_string(winner->span.line) +
                                      " holds whenever it does, and comes first");
      }
      Remember(rule);
    }
  }

 private:
  static std::uint64_t Scramble(std::uint64_t a, std::uint64_t b) {
    const std::uint64_t hash = MixHash(MixHash(kHashSeed, a), b ^ b >> 32);
    return hash ^ hash >> 31;
  }

  /// Equal for terms that mean the same.
  static std::uint64_t Key(const Term& term, bool negated) {
    std::uint64_t key = Scramble(reinterpret_cast<std::uintptr_t>(term.trigger), negated);
    key = Scramble(key, reinterpret_cast<std::uintptr_t>(term.value));
    key = Scramble(key, std::uint64_t{term.event} << 32 | term.wait);
    return Scramble(key, std::bit_cast<std::uint64_t>(term.argument.real) +
                             static_cast<std::uint64_t>(term.argument.whole));
  }

  /// Whatever the order of the terms.
  static std::uint64_t Key(const Rule& rule) {
    std::uint64_t key = 0;
    for (const Term& term : rule.terms) key += Key(term, term.negated);
    return key;
  }

  static bool IsFixedWait(const Term& term) {
    return term.kind == Term::Kind::After && !term.negated && term.value == nullptr;
  }

  static bool Contradicts(const Rule& rule) {
    if (rule.terms.size() == 1) return false;
    std::unordered_set<std::uint64_t> keys;
    for (const Term& term : rule.terms) {
      if (keys.contains(Key(term, !term.negated))) return true;
      keys.insert(Key(term, term.negated));
    }
    return false;
  }

  [[nodiscard]] const Rule* FindWinner(const Rule& rule) const {
    const StateRow& owner = tables_.states[rule.owner];
    for (const StateRow* level : std::span{owner.path.data(), owner.depth}) {
      if (level->hooks->canExit) return nullptr;  // It may refuse one target and not the other.
    }
    for (const Term& term : rule.terms) {
      const Rule* wait = IsFixedWait(term) ? Earlier(rule.owner, kShortestWait) : nullptr;
      if (wait != nullptr && wait->terms[0].wait <= term.wait) return wait;
    }
    if (const Rule* winner = FindWinnerIn(rule.owner, rule)) return winner;
    // `after` counts another state's time in an outer section.
    for (const Term& term : rule.terms) {
      if (term.kind == Term::Kind::After) return nullptr;
    }
    for (std::size_t level = 0; level < owner.depth; ++level) {
      const StateIndex outer = level > 0 ? owner.path[level - 1]->Index() : StateIndex{0};
      const Rule* winner = FindWinnerIn(outer, rule);
      if (winner != nullptr && !MayBeSkipped(outer, owner)) return winner;
    }
    return nullptr;
  }

  [[nodiscard]] const Rule* FindWinnerIn(StateIndex section, const Rule& rule) const {
    for (const Term& term : rule.terms) {
      if (const Rule* winner = Earlier(section, Key(term, term.negated))) return winner;
    }
    return Earlier(section, Key(rule));
  }

  /// Whether a rule of the section may find its target active while the agent is in `state`.
  [[nodiscard]] bool MayBeSkipped(StateIndex section, const StateRow& state) const {
    bool may = targets_.contains(Pair(section, kDefaultTarget)) ||
               below_.contains(Pair(section, state.Index()));
    for (const StateRow* level : std::span{state.path.data(), state.depth}) {
      may = may || targets_.contains(Pair(section, level->Index()));
    }
    return may;
  }

  void Remember(const Rule& rule) {
    const StateRow* target = tables_.At(rule.target);
    targets_.insert(Pair(rule.owner, target != nullptr ? rule.target : kDefaultTarget));
    if (target != nullptr) {
      bool guarded = false;
      for (const StateRow* level : std::span{target->leaf->path.data(), target->leaf->depth}) {
        below_.insert(Pair(rule.owner, level->Index()));
        guarded = guarded || level->hooks->canEnter;
      }
      if (guarded) return;  // A rule below it is then a fallback.
    }
    earlier_.try_emplace(Scramble(rule.owner, Key(rule)), &rule);
    if (rule.terms.size() == 1 && IsFixedWait(rule.terms[0])) {
      const Rule*& shortest = earlier_[Scramble(rule.owner, kShortestWait)];
      if (shortest == nullptr || rule.terms[0].wait < shortest->terms[0].wait) shortest = &rule;
    }
  }

  [[nodiscard]] const Rule* Earlier(StateIndex section, std::uint64_t key) const {
    const auto found = earlier_.find(Scramble(section, key));
    return found != earlier_.end() ? found->second : nullptr;
  }

  static std::uint32_t Pair(StateIndex section, StateIndex state) {
    return std::uint32_t{section} << 16 | state;
  }

  static constexpr std::uint64_t kShortestWait = 1;

  const Tables& tables_;
  std::unordered_map<std::uint64_t, const Rule*> earlier_;  ///< By section and condition.
  std::unordered_set<std::uint32_t> targets_;               ///< What each section's rules name,
  std::unordered_set<std::uint32_t> below_;                 ///< and all that they enter.
};

}  // namespace stance::detail
