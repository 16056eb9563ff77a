#pragma once

// A file that has no errors, with the questions that the lints ask of it.

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "condition_kinds.hpp"

namespace tool {

/// A state's number. 0 is `[AnyState]`.
using State = std::size_t;

class GraphView {
 public:
  GraphView(const Document& read, const Vocabulary& vocabulary)
      : document{read},
        outline_{read, ignored_},
        facts_(outline_.Nodes().size()),
        kinds_{read, vocabulary} {
    for (const Word& word : vocabulary.words) {
      if (word.kind == Kind::EnterGuard || word.kind == Kind::ExitGuard)
        guarded_.insert(MatchKey(ShortName(word.name)));
    }
    std::size_t rank = 0;
    for (const State state : outline_.SectionOrder()) facts_[state].rank = rank++;
    ForEachRule([this](State owner, const WrittenRule& rule) { Note(owner, rule); });
  }

  [[nodiscard]] std::size_t StateCount() const { return facts_.size() - 1; }
  [[nodiscard]] State Parent(State state) const { return outline_.Nodes()[state].parent; }
  [[nodiscard]] State Leaf(State state) const { return outline_.Nodes()[state].leaf; }
  [[nodiscard]] const Outline::Node& Node(State state) const { return outline_.Nodes()[state]; }
  [[nodiscard]] const WrittenSection& Section(State state) const {
    return *outline_.Nodes()[state].section;
  }
  [[nodiscard]] std::string Name(State state) const { return Quoted(Section(state).name.text); }

  [[nodiscard]] State First() const {
    State state = 1;
    while (Parent(state) != 0) ++state;
    return state;
  }

  [[nodiscard]] std::span<const WrittenRule> Rules(State state) const {
    const WrittenSection* const section = outline_.Nodes()[state].section;
    return section != nullptr ? std::span<const WrittenRule>{section->rules}
                              : std::span<const WrittenRule>{};
  }

  /// In the order in which they are tried.
  template <class TVisit>
  void ForEachRule(TVisit visit) const {
    for (const State owner : outline_.SectionOrder()) {
      for (const WrittenRule& rule : Rules(owner)) visit(owner, rule);
    }
  }

  /// Whether the first section's rules are tried before the second's.
  [[nodiscard]] bool IsAbove(State first, State second) const {
    return facts_[first].rank < facts_[second].rank;
  }

  /// Every state is within `[AnyState]`.
  [[nodiscard]] bool IsWithin(State state, State outer) const {
    return outline_.IsWithin(state, outer);
  }

  [[nodiscard]] bool MayBeActive(const WrittenTarget& target, State section) const {
    return outline_.MayBeActive(*outline_.TargetOf(target.name), section);
  }

  [[nodiscard]] bool ChangesState(const WrittenRule& rule) const {
    return outline_.ChangesState(rule);
  }

  /// By the word `force`, or because it leads to a final state.
  [[nodiscard]] bool IsForced(State owner, const WrittenRule& rule) const {
    return rule.forces || outline_.LeadsToFinal(rule, owner);
  }

  /// Whether it holds for the state, or for a parent.
  template <class TTest>
  [[nodiscard]] bool OnPath(State state, TTest test) const {
    while (state != 0 && !test(state)) state = Parent(state);
    return state != 0;
  }

  /// 0 for a built-in target.
  [[nodiscard]] State StateOf(const WrittenTarget& target) const { return StateOf(target.name); }
  /// The same for the name in a target, or after `in`.
  [[nodiscard]] State StateOf(const WrittenName& name) const {
    return outline_.TargetOf(name)->state;
  }
  /// 0 unless the rule has one target, which is a state.
  [[nodiscard]] State OnlyTarget(const WrittenRule& rule) const {
    return rule.targets.size() == 1 ? StateOf(rule.targets[0]) : 0;
  }

  [[nodiscard]] bool LeadsTo(const WrittenRule& rule, Target::Kind kind) const {
    return std::ranges::any_of(rule.targets, [&](const WrittenTarget& target) {
      return outline_.TargetOf(target.name)->kind == kind;
    });
  }

  // Of the rules that apply once the state has been entered, `[AnyState]`'s aside.
  [[nodiscard]] bool GoesBack(State state) const { return AnyOnEntry(state, &Facts::goesBack); }
  [[nodiscard]] bool HasWayOut(State state) const { return AnyOnEntry(state, &Facts::hasWayOut); }
  /// It is left by a wait or a state event, and so is a passing state.
  [[nodiscard]] bool EndsByItself(State state) const {
    return AnyOnEntry(state, &Facts::endsByItself);
  }

  /// Whether any rule inside it leads outside it.
  [[nodiscard]] bool IsLeft(State state) const { return facts_[state].isLeft; }

  /// It has no children, and no rule that changes the state.
  [[nodiscard]] bool IsDeadEnd(State state) const {
    return state != 0 && Leaf(state) == state && !HasWayOut(state);
  }

  /// Its own first rule that leads `Back`, or null.
  [[nodiscard]] const WrittenRule* BackRule(State state) const { return facts_[state].backRule; }

  /// Whether a rule outside `[AnyState]` names it.
  [[nodiscard]] bool IsTargetOfStates(State state) const { return facts_[state].isTargetOfStates; }
  [[nodiscard]] bool IsUninterruptible(State state) const {
    return OnPath(Leaf(state),
                  [this](State level) { return Section(level).words.uninterruptible.has_value(); });
  }

  /// By a cooldown, or by a guard that the list of names tells of.
  [[nodiscard]] bool MayRefuse(State state) const {
    return OnPath(Leaf(state), [this](State level) {
      return !Section(level).words.cooldown.empty() ||
             guarded_.contains(MatchKey(ShortName(Section(level).name.text)));
    });
  }

  [[nodiscard]] bool MayBeEvent(const Expression& term) const {
    return IsBareName(term) && kinds_.Of(term) != Is::Trigger;
  }

  [[nodiscard]] bool IsEvent(const Expression& term) const {
    return IsBareName(term) && kinds_.Of(term) >= Is::Event;
  }

  [[nodiscard]] bool IsStateEvent(const Expression& term) const {
    return IsBareName(term) && kinds_.Of(term) == Is::StateEvent;
  }

  [[nodiscard]] bool MayNeedEvent(const WrittenRule& rule) const {
    return HasTerm(rule.terms, [this](const Expression& term, bool isInverted) {
      return !isInverted && MayBeEvent(term);
    });
  }

  [[nodiscard]] bool NeedsEvent(const WrittenRule& rule) const {
    return HasTerm(rule.terms, [this](const Expression& term, bool isInverted) {
      return !isInverted && IsEvent(term);
    });
  }

  static bool Has(const WrittenRule& rule, Expression::Kind kind) {
    return HasTerm(rule.terms, [kind](const Expression& term, bool /*isInverted*/) {
      return term.kind == kind;
    });
  }

  static bool IsWait(const Expression& term) {
    return !term.negated && term.kind == Expression::Kind::After;
  }

  static bool IsBareName(const Expression& term) {
    return !term.negated && term.kind == Expression::Kind::Call && term.operands.empty();
  }

  /// In seconds, if the term is an `after` with one fixed time.
  static std::optional<double> FixedWait(const Expression& term) {
    const bool isFixed = IsWait(term) && term.operands.size() == 1 &&
                         term.operands[0].kind == Expression::Kind::Time;
    return isFixed ? std::optional{static_cast<double>(term.operands[0].Length()) / kUnitsPerSecond}
                   : std::nullopt;
  }
  static bool OnlyWaits(const WrittenRule& rule) {
    return !rule.terms.empty() && std::ranges::all_of(rule.terms, IsWait);
  }

  const Document& document;

 private:
  using Is = ConditionKinds::Is;

  struct Facts {
    bool goesBack = false, hasWayOut = false, endsByItself = false;
    bool isTargetOfStates = false, isLeft = false;
    const WrittenRule* backRule = nullptr;
    std::size_t rank = 0;  ///< Of its section, in the file.
  };

  void Note(State owner, const WrittenRule& rule) {
    if (!ChangesState(rule)) return;
    Facts& facts = facts_[owner];
    facts.goesBack = facts.goesBack || LeadsTo(rule, Target::Kind::Back);
    if (facts.goesBack && facts.backRule == nullptr) facts.backRule = &rule;
    facts.hasWayOut = true;
    facts.endsByItself = facts.endsByItself || OnlyWaits(rule) ||
                         (rule.terms.size() == 1 && IsStateEvent(rule.terms[0]));
    for (const WrittenTarget& target : rule.targets) {
      if (owner != 0) facts_[StateOf(target)].isTargetOfStates = true;
      for (State level = owner; level != 0; level = Parent(level)) {
        facts_[level].isLeft = facts_[level].isLeft || !IsWithin(StateOf(target), level);
      }
    }
  }

  [[nodiscard]] bool AnyOnEntry(State state, bool Facts::* fact) const {
    return OnPath(Leaf(state), [&](State level) { return facts_[level].*fact; });
  }

  DiagnosticList ignored_;
  Outline outline_;
  std::vector<Facts> facts_;
  ConditionKinds kinds_;
  std::unordered_set<std::uint64_t> guarded_;
};

/// Collects what the lints find. `# nowarn` silences a line, as it does for the loader.
class Findings {
 public:
  explicit Findings(const Document& document)
      : document_{document}, list_{document.diagnostics.WithNoEntries()} {}

  void Add(Span span, const char* lint, const std::string& message) {
    list_.Warning(span, message + " [" + lint + ']');
  }
  [[nodiscard]] std::vector<stance::Diagnostic> Finish() const {
    return list_.Finish(document_.files);
  }

 private:
  const Document& document_;
  DiagnosticList list_;
};

}  // namespace tool
