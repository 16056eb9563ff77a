#pragma once

// The rules of docs/format-reference.md and docs/graph.md, written plainly and with no thought for
// speed. model_states.hpp has the states and their changes, model_conditions.hpp has the
// conditions, and this file has the tick.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "graph/model_conditions.hpp"

namespace test {

class Model : public ModelConditions {
 public:
  Model(const RandomGraph& graph, Mind own, int start) : ModelConditions{graph, own, start} {
    Change(start);
    RunInstantStates();
    RunForced();
  }

  void Tick(int length = kFrame) {
    done_ = {clock_, kLast};
    now_ = clock_ += length;
    for (Sent& sent : sent_) sent.isDue = true;
    for (auto& [event, press] : presses_) press.isDue = true;
    dt_ = static_cast<double>(static_cast<float>(length) / kStepsInSecond);
    stayed_.clear();
    Stay();
    SampleCounts();

    const std::optional<WaitEnd> first = NextWait();
    const int moment = first ? first->first : clock_;
    if (!IsEnded()) BeginTurn();
    const bool changed = !IsEnded() && RunAtWait(Pass::First, first);
    if (!changed || IsEnded()) EndTurn();
    if (changed && !IsEnded() && !turnWaits_) RepeatTurnInRegions(moment);
    while (!IsEnded() && BeginTurn()) {
      Run(Pass::Event, moment);
      EndTurn();
    }
    for (int count = 0; count < 128; ++count) {
      const std::optional<WaitEnd> wait = NextWait();
      if (!wait) break;
      DropExpired(done_.first);
      now_ = wait->first;
      const double dt = std::exchange(dt_, 0);
      Stay();
      dt_ = dt;
      ForgetActs();
      RunAtWait(Pass::Wait, wait);
    }
    if (!IsEnded()) DropExpired(clock_);
    Finish();
  }

  stance::DispatchResult Dispatch(int event, Data data) {
    turn_ = event;
    data_ = dispatchedData_ = data;
    SampleCounts(event);
    result_ = Result::NoRule;
    Run(Pass::Event, clock_);
    const Result result = result_;
    Finish();
    return result;
  }

 private:
  using Result = stance::DispatchResult;
  enum class Pass { First, Event, Wait, Instant, Again };
  using WaitEnd = std::pair<int, int>;  ///< Its moment, and its rule's place in the whole order.
  using Keepers =
      std::multimap<int, int>;  ///< From a section to a state in which it keeps the agent.

  struct Listed {
    int owner;
    const Rule* rule;
    bool isEarly = false;
  };

  // ---- The tick

  void Stay() {
    for (const int state : active_) {
      if (!stayed_.insert(state).second) continue;
      if (!IsEnded()) Hook(Call::Stay, state);
      if (!IsEnded()) StateAction(Call::Stay, state);
    }
  }

  /// [AnyState] and the active states, in the order of entering, and the rules of each in the order
  /// tried.
  [[nodiscard]] std::vector<Listed> BySection() const {
    std::vector<int> owners{kNone};
    owners.insert(owners.end(), active_.begin(), active_.end());
    std::vector<Listed> rules;
    for (const int owner : owners) {
      for (const Listed& listed : order_) {
        if (listed.owner == owner) rules.push_back(listed);
      }
    }
    return rules;
  }

  /// With an event, it only breaks the counts that it stands before.
  void SampleCounts(int event = kNone) {
    const auto isEvent = [event](const Term& term, bool) {
      return term.kind == Kind::Event && term.number == event;
    };
    for (const Listed& listed : BySection()) {
      const std::span<const Term> terms = listed.rule->terms;
      for (std::size_t first = 0, end = 0; end < terms.size() && !IsEnded(); ++end) {
        if (terms[end].kind != Kind::For) continue;
        const auto sampled = terms.subspan(first, end - first);
        first = end;
        if (event != kNone && !RandomGraph::HasTerm(terms.first(end), isEvent)) continue;
        Attempt attempt{listed.owner, *listed.rule};
        const bool holds =
            (event != kNone || IsTried(listed.owner)) &&
            std::ranges::all_of(sampled, [&](const Term& term) { return Holds(attempt, term); });
        auto& memory = Memory(listed.owner, terms[end]);
        if (!holds) memory.erase(&terms[end]);
        if (holds && event == kNone) memory.emplace(&terms[end], clock_ - Start(listed.owner));
      }
    }
  }

  std::optional<WaitEnd> NextWait() {
    std::optional<WaitEnd> next;
    for (const auto& [owner, rule, isEarly] : IsEnded() ? std::vector<Listed>{} : BySection()) {
      for (const Term* const term : WaitsOf(*rule)) {
        if (!IsTried(owner) || HasFired(owner, *rule)) continue;
        const auto [start, end] = Period(owner, *term);
        const WaitEnd wait{end, PlaceOf(rule)};
        if ((end > start || term->kind == Kind::For) && wait > done_ && end <= clock_)
          next = std::min(wait, next.value_or(wait));
      }
    }
    return next;
  }

  bool RunAtWait(Pass pass, std::optional<WaitEnd> wait) {
    const Rule* const fired = Run(pass, wait ? wait->first : clock_, wait ? wait->second : kLast);
    if (wait)
      done_ = {wait->first, fired != nullptr ? std::max(PlaceOf(fired), wait->second) : kLast};
    return fired != nullptr;
  }

  bool BeginTurn() {
    if (!turnWaits_) ForgetActs();
    while (!sent_.empty() && sent_.front().isDue) {
      turn_ = sent_.front().event;
      turnWaits_ = true;
      if (turn_ == 0) data_ = sent_.front().data;
      if (IsNamed(turn_)) return true;
      EraseSent(0);
      ForgetActs();
    }
    return false;
  }

  void EndTurn() {
    const bool hasActed =
        std::ranges::any_of(acted_, [this](const Rule* rule) { return Wants(*rule, turn_); });
    if (turnWaits_ && (!IsEnded() || hasActed)) EraseSent(0);
  }

  void DropExpired(int moment) {
    std::erase_if(presses_, [moment](const auto& press) { return press.second.end < moment; });
  }

  void Finish() {
    ForgetTick();
    RunForced();
    dt_ = 0;
    dispatchedData_ = std::nullopt;
  }

  void ForgetTick() {
    for (Sent& sent : sent_) sent.isDue = false;
    for (auto& [event, press] : presses_) press.isDue = false;
    turn_ = kNone;
    turnWaits_ = false;
    ForgetActs();
    uses_.clear();
    passTurn_ = kNone;
    dueInstants_.clear();
    changedAtEnd_.clear();
    ranInTick_.clear();
    isByWait_ = false;
    now_ = clock_;
  }

  void RunForced() {
    for (ForgetTick(); IsEnded(); ForgetTick()) {
      Change(std::exchange(forced_, kNone));
      RunInstantStates();
    }
  }

  // ---- The order of the rules

  static std::vector<Listed> RulesOf(std::span<const Section> sections) {
    std::vector<Listed> rules;
    for (const Section& section : sections) {
      for (const Rule& rule : section.rules) rules.push_back({section.owner, &rule});
    }
    return rules;
  }

  /// Whether the inner rule is tried just before the outer one.
  [[nodiscard]] bool Wins(const Listed& inner, const Listed& outer) const {
    const Rule& rule = *outer.rule;
    if (!IsInside(inner.owner, outer.owner) || (outer.owner == kNone && IsInFinal(inner.owner)))
      return false;
    if (rule.options.empty() || (IsForced(outer.owner, rule) && !inner.rule->options.empty()) ||
        RandomGraph::HasTerm(rule.terms, [](const Term& term, bool) { return IsWait(term); }))
      return false;
    const bool isOneEvent = !rule.once && rule.terms.size() == 1 &&
                            rule.terms[0].kind == Kind::Event && !rule.terms[0].negated;
    return (isOneEvent && Wants(*inner.rule, rule.terms[0].number)) ||
           (rule.once == inner.rule->once &&
            std::ranges::is_permutation(rule.terms, inner.rule->terms));
  }

  /// Whether it leads to a final state, or goes before a rule that does.
  [[nodiscard]] bool IsAlwaysReached(const Listed& listed) const {
    if (!listed.rule->options.empty()) return LeadsToFinal(listed.owner, *listed.rule);
    return std::ranges::any_of(order_, [&](const Listed& outer) {
      return LeadsToFinal(outer.owner, *outer.rule) && Wins(listed, outer);
    });
  }

  [[nodiscard]] std::vector<Listed> OrderRules() const {
    const std::vector<Listed> inFile = RulesOf(graph_.sections);
    std::vector<Listed> order;
    std::set<const Rule*> added;
    const auto add = [&](const auto& self, Listed listed) -> void {
      if (!added.insert(listed.rule).second) return;
      for (const Listed& inner : inFile) {
        if (Wins(inner, listed)) self(self, {inner.owner, inner.rule, true});
      }
      order.push_back(listed);
    };
    for (const Listed& listed : inFile) add(add, listed);
    return order;
  }

  [[nodiscard]] int PlaceOf(const Rule* rule) const {
    return static_cast<int>(std::ranges::find(order_, rule, &Listed::rule) - order_.begin());
  }

  // ---- A pass

  /// Returns the first rule that changed the state, or null.
  const Rule* Run(Pass pass, int moment, int firstDue = kLast,
                  const std::vector<int>& onlyIn = {kNone}) {
    uses_.clear();
    seesPresses_ = pass != Pass::Event;
    passTurn_ = turn_;
    hasEvents_ = turn_ != kNone || !presses_.empty();
    ownEvent_ = pass == Pass::Event ? turn_ : kNone;
    if (pass == Pass::First) changedInTurn_.clear();
    if (std::exchange(lastMoment_, moment) != moment || pass == Pass::First) firedAtMoment_.clear();
    BeginPass(pass);
    const Rule* first = nullptr;
    for (const Listed& listed : TriedRules()) {
      const bool isLeftOut =
          IsAlwaysReached(listed) ? !IsTried(listed.owner) : IsInAny(listed.owner, changed_);
      if (IsEnded() || isLeftOut || !IsInAny(listed.owner, onlyIn)) continue;
      now_ = moment;
      if (Try(listed, pass, firstDue) && first == nullptr) first = listed.rule;
    }
    const Rule* const fatal = EndPass(moment);
    RunInstantStates();
    return first != nullptr ? first : fatal;
  }

  [[nodiscard]] bool IsInAny(int owner, const std::vector<int>& regions) const {
    return std::ranges::any_of(regions, [&](int region) { return IsWithin(owner, region); });
  }

  [[nodiscard]] bool OverlapsAny(int region, const std::vector<int>& others) const {
    return std::ranges::any_of(others, [&](int other) { return Overlap(region, other); });
  }

  [[nodiscard]] std::vector<Listed> TriedRules() const {
    std::vector<Listed> rules = order_;
    std::erase_if(rules, [this](const Listed& listed) { return !IsTried(listed.owner); });
    return rules;
  }

  void BeginPass(Pass pass) {
    began_ = active_;
    isInstant_ = pass == Pass::Instant;
    changed_.clear();
    keepers_.clear();
    changedVariable_ = false;
  }

  [[nodiscard]] bool ReadsChangedVariable(const Rule& rule) const {
    return changedVariable_ && HasTerm(rule, Kind::Variable);
  }

  const Rule* EndPass(int moment) {
    const Rule* fatal = nullptr;
    began_ = active_;
    for (const Listed& listed : TriedRules()) {
      if (IsEnded() || fatal != nullptr || !ReadsChangedVariable(*listed.rule) ||
          !IsAlwaysReached(listed))
        continue;
      now_ = moment;
      if (Try(listed, Pass::Again, kLast)) fatal = listed.rule;
    }
    for (const int event : std::exchange(heard_, {})) {
      if (IsPressed(event)) presses_[event].isHeard = true;
    }
    began_ = std::nullopt;
    shownData_ = std::nullopt;
    return fatal;
  }

  void RunInstantStates() {
    seesPresses_ = true;
    ownEvent_ = kNone;
    while (!dueInstants_.empty() && !IsEnded()) {
      const auto due = std::exchange(dueInstants_, {});
      BeginPass(Pass::Instant);
      for (const int state : std::vector{active_}) {
        for (const Listed& listed : RulesOf({&graph_.SectionOf(state), 1})) {
          if (!due.contains(state) || IsEnded() || IsInAny(state, changed_)) continue;
          std::tie(now_, isByWait_) = due.at(state);
          Try(listed, Pass::Instant, kLast);
        }
      }
      EndPass(clock_);
    }
  }

  /// The regions that changed in the first pass without the event that another used get a turn.
  void RepeatTurnInRegions(int moment) {
    if (passTurn_ == kStateEvent || IsInAny(kNone, changedInTurn_)) return;
    std::vector<int> missed = changedInTurn_;
    std::erase_if(missed, [this](int region) {
      return std::ranges::any_of(uses_, [&](const Use& use) {
        return use.event == passTurn_ && Overlap(use.region, region);
      });
    });
    if (missed.empty() || std::ranges::count(uses_, passTurn_, &Use::event) == 0) return;
    turn_ = passTurn_;
    Run(Pass::Event, moment, kLast, missed);
    turn_ = kNone;
  }

  /// Whether it changed the state.
  bool Try(const Listed& listed, Pass pass, int firstDue) {
    const int owner = listed.owner;
    const Rule& rule = *listed.rule;
    const auto note = [&, isOwn = Wants(rule, ownEvent_)](Result result) {
      if (isOwn) result_ = std::min(result_, result);
      return false;
    };
    note(Result::ConditionFalse);
    if (HasFired(owner, rule)) return false;
    int activeTarget = ActiveTarget(owner, rule);
    const bool keeps = activeTarget != kNone && MayKeep(rule);
    const bool isDue =
        PlaceOf(&rule) >= firstDue && std::ranges::any_of(WaitsOf(rule), [&](const Term* wait) {
          return Period(owner, *wait).second == now_;
        });
    const bool isPlainAction =
        !WantsEvent(rule) && !ranInTick_.contains(&rule) &&
        !RandomGraph::HasTerm(rule.terms, [](const Term& term, bool) { return IsWait(term); });
    const bool isWoken = (!rule.options.empty() || isPlainAction) && ReadsChangedVariable(rule);
    const bool usesEvents = NeedsEvent(rule) && !rule.options.empty();
    const bool mayChange = ChangesState(rule) && !ranInTick_.contains(&rule);
    const bool mayFire = pass == Pass::Again ? !ranInTick_.contains(&rule)
                         : pass == Pass::Event
                             ? Wants(rule, ownEvent_) || isWoken
                             : pass != Pass::Wait || isDue || mayChange || usesEvents;
    if ((!mayFire && !keeps) || acted_.contains(&rule) || (isDue && firedAtMoment_.contains(&rule)))
      return false;
    closed_ = pass == Pass::Wait && !isDue ? changedAtEnd_ : std::vector<int>{};
    Keepers keepers = keepers_;
    if (IsBlocked(listed, keeps, keepers)) return note(Result::Refused);
    if (listed.isEarly && (hasEvents_ || !BeginsWithEvent(rule))) AddKeepersAbove(listed, keepers);
    if (IsEnded()) return false;
    if (IsBlocked(listed, keeps, keepers)) return note(Result::Refused);

    const bool mayLeave = activeTarget == kNone || (rule.picksBest && mayFire);
    const bool onlyKeeps = keeps && !mayLeave;
    Attempt attempt{owner, rule, onlyKeeps, !onlyKeeps && pass == Pass::Event && !isWoken};
    attempt.place = PlaceOf(&rule);
    const bool holds = Holds(attempt);
    const int moment = isDue || pass == Pass::Instant ? now_ : clock_;
    const Option* option = nullptr;
    if (holds && activeTarget != kNone && rule.picksBest) {
      option = PickAt(moment, listed, keepers);
      activeTarget = StateIfActive(owner, rule, *option);
      if (IsEnded()) return false;
    }
    if (!holds || activeTarget != kNone || !mayLeave) {
      SpendBeats(owner, rule);
      if (holds && keeps && activeTarget != kNone && attempt.held.empty())
        keepers_.emplace(owner, activeTarget);
      return holds && note(Result::Refused);
    }
    ShowData(IsHeld(attempt, 0));
    if (option == nullptr && !rule.options.empty()) option = PickAt(moment, listed, keepers);
    if (option != nullptr && rule.options.size() > 1) CountPick(owner, option->target);
    if (!rule.options.empty() && option == nullptr) return note(Result::Refused);
    note(Result::Fired);
    const bool changes = option != nullptr && option->target != kStay;
    const int region =
        changes ? RouteTo(Resolve(owner, option->target)).region : graph_.RegionOf(owner);
    if (isDue) firedAtMoment_.insert(&rule);
    SpendBeats(owner, rule);
    if (rule.once || IsLoneWait(rule)) OnceMarks(owner, rule)[&rule] = 1;
    TakeEvents(attempt, region, changes);
    for (const Term& term : rule.terms) {
      if (term.kind == Kind::For && !HasTerm(rule, Kind::EveryTick))
        Memory(owner, term)[&term] = std::max(moment - Start(owner), 0);
    }
    if (!changes) ranInTick_.insert(&rule);
    if (!changes) return RunActions(rule), false;
    now_ = moment;
    isByWait_ = isDue || (pass == Pass::Instant && isByWait_);
    if (!isByWait_ || OverlapsAny(region, changedAtEnd_)) changedAtEnd_.push_back(region);
    changed_.push_back(region);
    changedInTurn_.push_back(region);
    Change(option->target, owner, &rule);
    return true;
  }

  const Option* PickAt(int moment, const Listed& listed, const Keepers& keepers) {
    const int passMoment = std::exchange(now_, moment);
    const Option* const option = Pick(listed.owner, *listed.rule, [&](int state) {
      return IsOpen(listed, state, false, keepers);
    });
    now_ = passMoment;
    return option;
  }

  // ---- Rules from outside

  static bool MayKeep(const Rule& rule) {
    return !NeedsEvent(rule) && !rule.once && !IsLoneWait(rule) && !HasBeat(rule);
  }

  static bool BeginsWithEvent(const Rule& rule) {
    return !rule.terms.empty() && rule.terms[0].kind == Kind::Event && !rule.terms[0].negated &&
           !RandomGraph::HasTerm(rule.terms, [](const Term& term, bool) { return IsWait(term); });
  }

  int ActiveTarget(int owner, const Rule& rule) {
    for (const Option& option : rule.options) {
      if (const int state = StateIfActive(owner, rule, option); state != kNone) return state;
    }
    return kNone;
  }

  /// Whether no change, shield or keeper stands between the rule and that state.
  bool IsOpen(const Listed& listed, int target, bool keeps, const Keepers& keepers) {
    if (LeadsToFinal(listed.owner, *listed.rule)) return true;
    const Route route = RouteTo(target);
    const auto isLeft = [&](int state) { return std::ranges::count(route.leave, state) != 0; };
    const auto shields = [&](int state) {
      return graph_.SectionOf(state).uninterruptible && !IsWithin(listed.owner, state) &&
             (isLeft(state) || IsInside(route.leave[0], state));
    };
    return !OverlapsAny(route.region, changed_) && (keeps || !OverlapsAny(route.region, closed_)) &&
           (keeps || listed.rule->forces || std::ranges::none_of(active_, shields)) &&
           std::ranges::none_of(keepers, [&](const auto& kept) {
             return kept.first == listed.owner && isLeft(kept.second);
           });
  }

  bool IsBlocked(const Listed& listed, bool keeps, const Keepers& keepers) {
    const Rule& rule = *listed.rule;
    if (!ChangesState(rule))
      return keepers.contains(listed.owner) && !WantsEvent(rule) && !HasBeat(rule);
    return std::ranges::none_of(rule.options, [&](const Option& option) {
      return option.target != kStay &&
             IsOpen(listed, Resolve(listed.owner, option.target), keeps, keepers);
    });
  }

  void AddKeepersAbove(const Listed& early, Keepers& keepers) {
    for (const Listed& above : order_) {
      if (above.owner != early.owner || above.rule > early.rule ||
          PlaceOf(above.rule) <= PlaceOf(early.rule) || !MayKeep(*above.rule))
        continue;
      int target = ActiveTarget(above.owner, *above.rule);
      Attempt attempt{above.owner, *above.rule, true, false, {}, PlaceOf(above.rule)};
      if (IsEnded() || target == kNone || IsBlocked(above, true, keepers) || !Holds(attempt))
        continue;
      if (above.rule->picksBest)
        target = StateIfActive(above.owner, *above.rule, *PickAt(clock_, above, keepers));
      if (target != kNone) keepers.emplace(above.owner, target);
    }
  }

  const std::vector<Listed> order_ = OrderRules();
  WaitEnd done_;
  int ownEvent_ = kNone;
  bool hasEvents_ = false;                    ///< As the pass began.
  std::vector<int> changed_, changedInTurn_;  ///< Regions.
  std::vector<int> changedAtEnd_;    ///< The regions whose change in this tick counts from its end.
  std::vector<int> closed_;          ///< Those of them that the rule being tried can't change.
  std::set<const Rule*> ranInTick_;  ///< And changed no state.
  Keepers keepers_;
  int lastMoment_ = 0;
  std::set<const Rule*> firedAtMoment_;
  Result result_ = Result::NoRule;
};

}  // namespace test
