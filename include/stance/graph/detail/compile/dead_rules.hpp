#pragma once

// Warns of rules that can never fire, in time linear in their number.

#include <algorithm>
#include <span>
#include <vector>

#include "stance/graph/detail/compile/occasions.hpp"

namespace stance::detail {

class DeadRuleFinder {
 public:
  /// `written` has one for each of the program's rules.
  DeadRuleFinder(const Program& program, const TermKeys& keys,
                 const std::vector<const WrittenRule*>& written)
      : program_{program}, keys_{keys}, written_{written}, facts_(program.states.size()) {
    for (const ProgramState& state : std::span{program.states}.subspan(1)) {
      hasEnterGuard_ = hasEnterGuard_ || MayRefuseEntry(state);
      if (!HasExitGuard(state)) continue;
      for (std::size_t depth = 0; depth <= state.depth; ++depth) {
        facts_[program.Level(state, depth).index].holdsExitGuard = true;
      }
    }
  }

  void Warn(DiagnosticList& diagnostics) {
    std::vector<const Rule*> inOrder(program_.rules.size());
    for (const Rule& rule : program_.rules) inOrder[rule.order] = &rule;
    for (const Rule* const rule : inOrder) {
      const Span span = Written(*rule).span;
      if (diagnostics.IsFullOfWarnings()) return;
      if (Contradicts(*rule)) {
        diagnostics.Warning(
            span, "this rule can never fire: it needs a condition to be both true and false");
      } else if (const Rule* winner = FindWinner(*rule);
                 winner != nullptr && Outranks(*winner, *rule)) {
        const char* const unless = keys_.bindings.mayLackGuards ? ", unless a guard refuses" : "";
        diagnostics.Warning(span, std::string{"this rule can never fire"} + unless + ": " +
                                      Quoted(Written(*winner).text) + " on " +
                                      keys_.outline.Source().LineOf(Written(*winner).span, span) +
                                      " holds whenever it does, and comes first");
      }
      Remember(*rule);
    }
  }

 private:
  struct Facts {
    bool holdsExitGuard = false;  ///< It has one, or a state inside it has.
    bool mayKeep = false;         ///< One of its rules so far may.
    const Rule* shortestWait = nullptr;
  };

  [[nodiscard]] std::size_t IndexOf(const Rule& rule) const {
    return static_cast<std::size_t>(&rule - program_.rules.data());
  }
  [[nodiscard]] const WrittenRule& Written(const Rule& rule) const {
    return *written_[IndexOf(rule)];
  }

  /// Those that a pass tries. The ones before a `for` are only sampled.
  [[nodiscard]] std::span<const Expression> Terms(const Rule& rule) const {
    std::span terms{Written(rule).terms};
    for (std::uint32_t op = rule.ops.first; op != rule.firstTried; op = program_.ops[op].end)
      terms = terms.subspan(1);
    return terms;
  }

  /// -1 unless the term is an `after` with one fixed time.
  static Duration FixedWait(const Expression& term) {
    const bool isFixed = term.kind == Expression::Kind::After && !term.negated &&
                         term.operands.size() == 1 &&
                         term.operands[0].kind == Expression::Kind::Time;
    return isFixed ? term.operands[0].Length() : -1;
  }

  [[nodiscard]] bool Contradicts(const Rule& rule) const {
    if (Terms(rule).size() <= 1) return false;
    KeyMap seen;
    return std::ranges::any_of(Terms(rule), [&](const Expression& term) {
      if (!HasChance(term)) seen.Add(keys_.Of(term));
      return seen.Has(keys_.Of(term, true));
    });
  }

  [[nodiscard]] bool HasExitGuard(const ProgramState& state) const {
    return state.hooks != kNone && keys_.bindings.states.items[state.hooks].canExit;
  }

  [[nodiscard]] bool MayRefuseEntry(const ProgramState& state) const {
    return state.cooldownSlot != kNone ||
           (state.hooks != kNone && keys_.bindings.states.items[state.hooks].canEnter);
  }

  [[nodiscard]] std::uint64_t EventsOf(const Rule& rule) const {
    std::uint64_t sum = 0;
    keys_.ForEachWantedEvent(Terms(rule), [&sum](std::uint64_t event) { sum += event; });
    return sum;
  }

  /// Whether the rule could fire while another of its section keeps the character in a state.
  [[nodiscard]] bool RunsWhileKept(const Rule& rule) const {
    if (!rule.changesState) return rule.wantsEvent || rule.hasBeat;
    return std::ranges::any_of(rule.options.Of(program_.options), [&](const Option& option) {
      return option.target.kind != Target::Kind::State || LeadsToOtherRegion(rule, option.target) ||
             program_.states[option.target.state].depth > program_.states[rule.owner].depth + 1;
    });
  }

  /// Such a rule leaves its own region's others to be tried.
  [[nodiscard]] bool LeadsToOtherRegion(const Rule& rule, Target target) const {
    const StateIndex region = program_.states[target.state].region;
    return region != 0 && region != program_.states[rule.owner].region;
  }

  /// Whether the winner fires, or keeps the rule from firing, whenever the rule would.
  [[nodiscard]] bool Outranks(const Rule& winner, const Rule& rule) const {
    // On an event's own turn, only the rules that name it can fire.
    if (rule.leadsToFinal || EventsOf(rule) != EventsOf(winner)) return false;
    const bool mayBeShielded = program_.hasShields && !winner.forces;
    const ProgramState& owner = program_.states[rule.owner];
    if (winner.owner != rule.owner) {
      // If that is an event after all, the inner state wins.
      const bool mayBeEvent = keys_.bindings.isGuessed && Terms(winner).size() == 1 &&
                              Terms(winner)[0].operands.empty();
      return !mayBeShielded && !mayBeEvent && !owner.isInstant && !owner.isInFinal;
    }
    if (owner.isInstant && winner.text.first > rule.text.first)
      return false;  // On entry, it comes later.
    if (winner.mayFindTargetActive && (!winner.MayKeep() || winner.wantsEvent)) return false;
    if (facts_[rule.owner].mayKeep && RunsWhileKept(rule)) return false;
    return !mayBeShielded || (rule.changesState && !rule.forces);
  }

  [[nodiscard]] const Rule* FindWinner(const Rule& rule) const {
    const ProgramState& owner = program_.states[rule.owner];
    // An exit guard may refuse one target and not the other.
    if (facts_[rule.owner].holdsExitGuard) return nullptr;
    // So may another region's guard or shield.
    if (program_.scopes.size() > 1 && (facts_[0].holdsExitGuard || program_.hasShields))
      return nullptr;
    for (const StateIndex level : owner.Path()) {
      if (HasExitGuard(program_.states[level])) return nullptr;
    }
    // Between the two, an event may be used up, and a variable may change.
    const auto isAbsence = [this](const Expression& term, bool isInverted) {
      return isInverted && keys_.IsEvent(term);
    };
    if (hasStay_ && HasTerm(Terms(rule), isAbsence)) return nullptr;
    if (hasAction_ && std::ranges::count(rule.numbers.Of(program_.numbers), Number::Kind::Variable,
                                         &Number::kind) != 0)
      return nullptr;
    bool readsClock = false;
    for (const Expression& term : Terms(rule)) {
      const Rule* const wait = facts_[rule.owner].shortestWait;
      if (wait != nullptr && FixedWait(term) >= FixedWait(Terms(*wait)[0])) return wait;
      readsClock = readsClock || TermKeys::IsWait(term);
    }
    if (const Rule* const winner = FindWinnerIn(rule.owner, rule)) return winner;
    // In an outer section, `after` counts another state's time.
    for (std::size_t depth = 0; depth < owner.depth && !readsClock; ++depth) {
      const StateIndex outer = program_.Level(owner, depth).index;
      const Rule* const winner = FindWinnerIn(outer, rule);
      if (winner != nullptr && !MayFindTargetActive(outer, owner)) return winner;
    }
    return nullptr;
  }

  [[nodiscard]] const Rule* FindWinnerIn(StateIndex section, const Rule& rule) const {
    const auto earlier = [&](std::uint64_t condition) {
      const std::uint64_t* const index = earlier_.Find(Scramble(section, condition));
      return index != nullptr ? &program_.rules[static_cast<std::size_t>(*index)] : nullptr;
    };
    for (const Expression& term : Terms(rule)) {
      if (const Rule* const winner = earlier(keys_.Of(term))) return winner;
    }
    const Rule* const same = earlier(keys_.Of(Written(rule)));
    return same != nullptr ? same : earlier(kNoCondition);
  }

  /// Whether a rule of the section may, while the agent is in `state`.
  [[nodiscard]] bool MayFindTargetActive(StateIndex section, const ProgramState& state) const {
    return targets_.Has(Pair(section, kAnyTarget)) || below_.Has(Pair(section, state.index)) ||
           std::ranges::any_of(
               state.Path(), [&](StateIndex level) { return targets_.Has(Pair(section, level)); });
  }

  /// Notes where a rule may lead, and returns whether it can be refused there.
  bool RememberTarget(const Rule& rule, Target target) {
    hasStay_ = hasStay_ || target.kind == Target::Kind::Stay;
    targets_.Add(Pair(rule.owner, target.state));
    if (target.kind != Target::Kind::State) return hasEnterGuard_;
    bool guarded = false;
    for (const StateIndex level : program_.states[program_.states[target.state].leaf].Path()) {
      below_.Add(Pair(rule.owner, level));
      guarded = guarded || MayRefuseEntry(program_.states[level]);
    }
    return guarded;
  }

  void Remember(const Rule& rule) {
    Facts& facts = facts_[rule.owner];
    facts.mayKeep = facts.mayKeep || rule.MayKeep();
    bool goesOn = !rule.changesState || rule.isChoice;  // The pass may.
    bool guarded = false;
    for (const Option& option : rule.options.Of(program_.options)) {
      guarded = RememberTarget(rule, option.target) || guarded;
      goesOn = goesOn || LeadsToOtherRegion(rule, option.target);
    }
    hasAction_ = hasAction_ || (goesOn && rule.actions.count != 0) || program_.scopes.size() > 1;
    // A rule below one of these is a fallback.
    if (goesOn || rule.firedSlot != kNone || Written(rule).once) return;
    if ((guarded && !rule.forces) || std::ranges::any_of(Terms(rule), HasChance)) return;
    earlier_.Add(Scramble(rule.owner, keys_.Of(Written(rule))), IndexOf(rule));
    const Duration wait = rule.isLoneWait ? FixedWait(Terms(rule)[0]) : -1;
    if (wait >= 0 &&
        (facts.shortestWait == nullptr || wait < FixedWait(Terms(*facts.shortestWait)[0]))) {
      facts.shortestWait = &rule;
    }
  }

  static std::uint32_t Pair(StateIndex section, StateIndex state) {
    return std::uint32_t{section} << 16 | state;
  }

  static constexpr std::uint64_t kNoCondition = 0;
  static constexpr StateIndex kAnyTarget = 0;  ///< A built-in one.

  const Program& program_;
  const TermKeys& keys_;
  const std::vector<const WrittenRule*>& written_;
  std::vector<Facts> facts_;    ///< For each state.
  bool hasEnterGuard_ = false;  ///< Any state has one, or a cooldown.
  bool hasStay_ = false;        ///< Among the rules so far,
  bool hasAction_ = false;      ///< and among those of them after which a pass goes on.
  KeyMap earlier_;              ///< The index of a rule, by section and condition.
  KeyMap targets_;              ///< What each section's rules name.
  KeyMap below_;                ///< All that they enter.
};

}  // namespace stance::detail
