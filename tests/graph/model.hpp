#pragma once

// The rules of docs/format-reference.md and docs/graph.md, written plainly and with no thought for
// speed. model_states.hpp has the states and their changes, and this file has the tick.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "graph/model_states.hpp"

namespace test {

class Model : public ModelStates {
 public:
  Model(const RandomGraph& graph, Mind own, int start) : ModelStates{graph, own, start} {
    Change(start);
    RunInstantStates(clock_);
    RunForced();
  }

  void Tick(int length = kFrame) {
    done_ = {clock_, kLast};
    now_ = clock_ += length;
    for (Sent& sent : sent_) sent.isDue = true;
    for (auto& [event, press] : presses_) press.isDue = true;
    stayed_ = 0;
    Stay();
    SampleCounts();

    const std::optional<WaitEnd> first = NextWait();
    const int moment = first ? first->first : clock_;
    if (!IsEnded()) BeginTurn();
    const bool changed = !IsEnded() && RunAtWait(Pass::First, first);
    if (!changed || IsEnded()) EndTurn();
    while (!IsEnded() && BeginTurn()) {
      Run(Pass::Event, moment);
      EndTurn();
    }
    for (int count = 0; count < 128; ++count) {
      const std::optional<WaitEnd> wait = NextWait();
      if (!wait) break;
      DropExpired(done_.first);
      now_ = wait->first;
      Stay();
      acted_.clear();
      RunAtWait(Pass::Wait, wait);
    }
    if (!IsEnded()) DropExpired(clock_);
    Finish();
  }

  stance::DispatchResult Dispatch(int event) {
    for (const Listed& listed : BySection()) {
      bool isBefore = false;
      for (const Term& term : listed.rule->terms) {
        isBefore = isBefore || (term.kind == Kind::Event && term.number == event);
        if (isBefore && term.kind == Kind::For) Memory(listed.owner, term).erase(&term);
      }
    }
    turn_ = event;
    result_ = Result::NoRule;
    Run(Pass::Event, clock_);
    const Result result = result_;
    Finish();
    return result;
  }

 private:
  using Result = stance::DispatchResult;
  enum class Pass { First, Event, Wait, Instant };
  using WaitEnd = std::pair<int, int>;  ///< Its moment, and its rule's place in the whole order.
  static constexpr int kLast = 1 << 30;

  struct Listed {
    int owner;
    const Rule* rule;
    bool isEarly = false;
  };

  // ---- The tick

  void Stay() {
    for (; stayed_ < active_.size(); ++stayed_) {
      if (!IsEnded()) Hook(Call::Stay, active_[stayed_]);
      if (!IsEnded()) StateAction(Call::Stay, active_[stayed_]);
    }
  }

  /// [AnyState] and the active states, outermost first, and the rules of each in the order tried.
  [[nodiscard]] std::vector<Listed> BySection() const {
    std::vector<Listed> rules = order_;
    std::erase_if(rules, [this](const Listed& listed) {
      return listed.owner != kNone && !IsActive(listed.owner);
    });
    std::ranges::sort(rules, {}, [this](const Listed& listed) {
      return std::pair{graph_.Path(listed.owner).size(), PlaceOf(listed.rule)};
    });
    return rules;
  }

  void SampleCounts() {
    for (const auto& [owner, rule, isEarly] : BySection()) {
      bool holds = IsTried(owner);
      for (const Term& term :
           std::span{rule->terms}.first(HasTerm(*rule, Kind::For) ? FirstTried(*rule) + 1 : 0)) {
        if (IsEnded()) return;
        if (term.kind == Kind::For) {
          holds ? void(Memory(owner, term).emplace(&term, clock_ - Start(owner)))
                : void(Memory(owner, term).erase(&term));
          holds = IsTried(owner);
        }
        holds = holds && Holds(owner, *rule, term);
      }
    }
  }

  std::optional<WaitEnd> NextWait() {
    std::optional<WaitEnd> next;
    for (const auto& [owner, rule, isEarly] : IsEnded() ? std::vector<Listed>{} : BySection()) {
      for (const Term& term : rule->terms) {
        if (!IsTried(owner) || !IsWait(term) || term.negated || HasFired(owner, *rule)) continue;
        const auto [start, end] = Period(owner, term);
        const WaitEnd wait{end, PlaceOf(rule)};
        if ((end > start || term.kind == Kind::For) && wait > done_ && end <= clock_)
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
    if (!turnWaits_) acted_.clear();
    while (!sent_.empty() && sent_.front().isDue) {
      turn_ = sent_.front().event;
      turnWaits_ = true;
      if (IsNamed(turn_)) return true;
      EraseSent(0);
      acted_.clear();
    }
    return false;
  }

  void EndTurn() {
    const bool hasActed =
        std::ranges::any_of(acted_, [this](const Rule* rule) { return Needs(*rule, turn_); });
    if (turnWaits_ && (!IsEnded() || hasActed)) EraseSent(0);
  }

  void DropExpired(int moment) {
    std::erase_if(presses_, [moment](const auto& press) { return press.second.end < moment; });
  }

  void Finish() {
    ForgetTick();
    RunForced();
  }

  void ForgetTick() {
    for (Sent& sent : sent_) sent.isDue = false;
    for (auto& [event, press] : presses_) press.isDue = false;
    turn_ = kNone;
    turnWaits_ = false;
    acted_.clear();
    used_.clear();
    now_ = clock_;
  }

  void RunForced() {
    for (ForgetTick(); IsEnded(); ForgetTick()) {
      Change(std::exchange(forced_, kNone));
      RunInstantStates(clock_);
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
    if (rule.options.empty() || IsForced(outer.owner, rule) ||
        std::ranges::any_of(rule.terms, IsWait))
      return false;
    const bool isOneEvent =
        !rule.once && rule.terms.size() == 1 && Needs(rule, rule.terms[0].number);
    return (isOneEvent && Needs(*inner.rule, rule.terms[0].number)) ||
           (rule.once == inner.rule->once &&
            std::ranges::is_permutation(rule.terms, inner.rule->terms));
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

  /// Returns the rule that ended it, or null.
  const Rule* Run(Pass pass, int moment, int firstDue = kLast) {
    used_.clear();
    seesPresses_ = pass != Pass::Event;
    ownEvent_ = pass == Pass::Event ? turn_ : kNone;
    std::vector<Listed> rules = order_;
    std::erase_if(rules, [this](const Listed& listed) { return !IsTried(listed.owner); });
    std::map<int, int> keptIn;
    const Rule* fired = nullptr;
    for (const Listed& listed : rules) {
      if (IsEnded()) break;
      now_ = moment;
      int notKept = kNone;
      if (fired == nullptr) {
        if (Try(listed, pass, firstDue, keptIn.emplace(listed.owner, kNone).first->second))
          fired = listed.rule;
      } else if (LeadsToFinal(listed.owner, *listed.rule) && IsTried(listed.owner)) {
        if (Try(listed, pass, firstDue, notKept)) break;
      }
    }
    MarkHeard();
    if (fired != nullptr) RunInstantStates(changedAt_);
    return fired;
  }

  void RunInstantStates(int moment) {
    seesPresses_ = true;
    ownEvent_ = kNone;
    for (bool changed = true; changed && !IsEnded() && graph_.SectionOf(active_.back()).instant;
         MarkHeard()) {
      changed = std::ranges::any_of(
          RulesOf({&graph_.SectionOf(active_.back()), 1}), [&](const Listed& listed) {
            int notKept = kNone;
            now_ = moment;
            return !IsEnded() && Try(listed, Pass::Instant, kLast, notKept);
          });
    }
  }

  void MarkHeard() {
    for (const int event : std::exchange(heard_, {})) {
      if (presses_.contains(event) && presses_[event].isDue) presses_[event].isHeard = true;
    }
  }

  /// Whether it changed the state.
  bool Try(const Listed& listed, Pass pass, int firstDue, int& keptIn) {
    const auto [owner, pointer, isEarly] = listed;
    const Rule& rule = *pointer;
    const auto note = [&, isOwn = Needs(rule, ownEvent_)](Result result) {
      if (isOwn) result_ = std::min(result_, result);
      return false;
    };
    note(Result::ConditionFalse);
    if (HasFired(owner, rule)) return false;
    const int activeTarget = ActiveTarget(owner, rule);
    const bool keeps = activeTarget != kNone && MayKeep(rule);
    const bool isDue =
        PlaceOf(&rule) >= firstDue && std::ranges::any_of(rule.terms, [&](const Term& term) {
          return IsWait(term) && !term.negated && Period(listed.owner, term).second == now_;
        });
    const bool usesEvents = NeedsEvent(rule) && !rule.options.empty();
    const bool mayFire = pass == Pass::Event
                             ? Needs(rule, ownEvent_)
                             : pass != Pass::Wait || isDue || ChangesState(rule) || usesEvents;
    if ((!mayFire && !keeps) || acted_.contains(&rule)) return false;
    if (!keeps && ChangesState(rule) && !IsForced(owner, rule) && IsShielded(owner))
      return note(Result::Refused);
    const int kept = isEarly && keptIn == kNone ? KeptByRulesAbove(listed) : keptIn;
    if (IsKept(owner, rule, kept)) return note(Result::Refused);

    const bool holds = Holds(owner, rule);
    if (!holds || activeTarget != kNone) {
      SpendBeats(owner, rule);
      if (holds && keeps) keptIn = activeTarget;
      return holds && note(Result::Refused);
    }
    const int passMoment = now_;
    const int moment = now_ = isDue || pass == Pass::Instant ? now_ : clock_;
    const Option* const option = rule.options.empty() ? nullptr : Pick(owner, rule, kept);
    now_ = passMoment;
    if (!rule.options.empty() && option == nullptr) return note(Result::Refused);
    note(Result::Fired);
    const bool changes = option != nullptr && option->target != kStay;
    SpendBeats(owner, rule);
    if (rule.once || IsLoneWait(rule)) OnceMarks(owner, rule)[&rule] = 1;
    TakeEvents(rule, changes);
    for (const Term& term : rule.terms) {
      if (term.kind == Kind::For && !HasTerm(rule, Kind::EveryTick))
        Memory(owner, term)[&term] = std::max(moment - Start(owner), 0);
    }
    if (changes) {
      changedAt_ = now_ = moment;
      Change(option->target, &rule);
    } else if (rule.action != 0) {
      mind.Note(Call::Action, rule.action);
    }
    return changes;
  }

  // ---- Rules from outside

  static bool MayKeep(const Rule& rule) {
    return !NeedsEvent(rule) && !rule.once && !IsLoneWait(rule) && !HasBeat(rule);
  }

  [[nodiscard]] int ActiveTarget(int owner, const Rule& rule) const {
    for (const Option& option : rule.options) {
      if (rule.resets || option.target == kStay) continue;
      if (IsInside(Resolve(option.target), owner) && IsActive(Resolve(option.target)))
        return Resolve(option.target);
    }
    return kNone;
  }

  [[nodiscard]] bool IsKept(int owner, const Rule& rule, int kept) const {
    if (kept == kNone || LeadsToFinal(owner, rule)) return false;
    if (!ChangesState(rule)) return !NeedsEvent(rule) && !HasBeat(rule);
    return std::ranges::none_of(rule.options, [&](const Option& option) {
      return option.target != kStay && IsInside(Resolve(option.target), kept);
    });
  }

  int KeptByRulesAbove(const Listed& early) {
    int kept = kNone;
    for (const auto& [owner, rule, isEarly] : order_) {
      if (owner != early.owner || rule > early.rule || PlaceOf(rule) <= PlaceOf(early.rule) ||
          !MayKeep(*rule))
        continue;
      const int target = ActiveTarget(owner, *rule);
      if (target != kNone && !IsKept(owner, *rule, kept) && Holds(owner, *rule)) kept = target;
    }
    return kept;
  }

  /// Whether the agent is in an uninterruptible state inside that one.
  [[nodiscard]] bool IsShielded(int owner) const {
    return std::ranges::any_of(active_, [&](int state) {
      return IsInside(state, owner) && graph_.SectionOf(state).uninterruptible;
    });
  }

  // ---- Conditions

  static bool IsWait(const Term& term) {
    return term.kind == Kind::After || term.kind == Kind::AfterValue ||
           (term.kind >= Kind::Range && term.kind != Kind::EveryTick);
  }
  static bool HasTerm(const Rule& rule, Kind kind) {
    return std::ranges::count(rule.terms, kind, &Term::kind) != 0;
  }
  static bool HasBeat(const Rule& rule) {
    return HasTerm(rule, Kind::Every) || HasTerm(rule, Kind::EveryRange);
  }
  static bool IsLoneWait(const Rule& rule) {
    return rule.terms.size() == 1 && IsWait(rule.terms[0]) && !rule.terms[0].negated &&
           !HasBeat(rule);
  }
  static bool Needs(const Rule& rule, int event) {
    return std::ranges::count(rule.terms, Term{Kind::Event, false, event}) != 0;
  }
  static bool NeedsEvent(const Rule& rule) {
    return Needs(rule, 0) || Needs(rule, 1) || Needs(rule, 2);
  }

  /// The terms before the last `for` are sampled, and not tried.
  static std::size_t FirstTried(const Rule& rule) {
    std::size_t first = 0;
    for (std::size_t i = 0; i < rule.terms.size(); ++i)
      first = rule.terms[i].kind == Kind::For ? i : first;
    return first;
  }

  std::map<const void*, int>& OnceMarks(int owner, const Rule& rule) {
    return owner == kNone && rule.once ? lasting_ : marks_[owner];
  }
  bool HasFired(int owner, const Rule& rule) { return OnceMarks(owner, rule).contains(&rule); }

  std::map<const void*, int>& Memory(int owner, const Term& term) {
    return owner == kNone && term.kind != Kind::Range ? lasting_ : marks_[owner];
  }

  int Start(int owner) { return owner == kNone ? 0 : entered_[owner]; }

  int NewLength(const Term& term) {
    if (term.kind == Kind::Every) return term.number * kFrame;
    return (term.number + static_cast<int>(Draw() % static_cast<unsigned>(6 - term.number))) *
           kFrame;
  }

  /// When a wait began, and when it ends.
  std::pair<int, int> Period(int owner, const Term& term) {
    const int entered = entered_[owner == kNone ? active_.back() : owner];
    if (term.kind == Kind::After) return {entered, entered + term.number * 3 * kFrame};
    if (term.kind == Kind::AfterValue) return {entered, entered + mind.delay * kFrame};
    auto& memory = Memory(owner, term);
    if (term.kind == Kind::For) {
      if (!memory.contains(&term)) return {now_, kLast};
      return {Start(owner) + memory[&term], Start(owner) + memory[&term] + term.number * kFrame};
    }
    if (!memory.contains(&term)) memory[&term] = NewLength(term);
    const int start = term.kind == Kind::Range ? entered : Start(owner);
    return {start, start + memory[&term]};
  }

  bool HasEnded(int owner, const Term& term) {
    const auto [start, end] = Period(owner, term);
    return std::max(now_, start) >= end;
  }

  void SpendBeats(int owner, const Rule& rule) {
    for (const Term& term : rule.terms) {
      if ((term.kind != Kind::Every && term.kind != Kind::EveryRange) || !HasEnded(owner, term))
        continue;
      const int length = NewLength(term);
      int& next = Memory(owner, term)[&term];
      while (Start(owner) + next <= now_) next += length;
    }
  }

  bool Holds(int owner, const Rule& rule) {
    return std::ranges::all_of(std::span{rule.terms}.subspan(FirstTried(rule)),
                               [&](const Term& term) { return Holds(owner, rule, term); });
  }

  bool Holds(int owner, const Rule& rule, const Term& term) {
    if (term.kind == Kind::Event)
      return term.negated ? !IsWaiting(term.number) : Sees(rule, term.number);
    if (IsWait(term)) return HasEnded(owner, term) != term.negated;
    if (term.kind == Kind::EveryTick) return true;
    if (term.kind == Kind::Compare) return (mind.Mood() > term.number) != term.negated;
    if (term.kind == Kind::In) return IsActive(term.number) != term.negated;
    if (graph_.triggerReadsContext)
      mind.NoteContext(TimeIn(owner == kNone ? active_.back() : owner), "", "");
    return mind.Trigger(term.kind == Kind::Chance ? term.number : mind.sides) != term.negated;
  }

  // ---- Events

  [[nodiscard]] std::size_t FindDue(int event) const {
    const auto found = std::ranges::find_if(
        sent_, [event](Sent sent) { return sent.isDue && sent.event == event; });
    return static_cast<std::size_t>(found - sent_.begin());
  }

  bool IsPressed(int event) { return presses_.contains(event) && presses_[event].isDue; }

  bool IsWaiting(int event) {
    return event == turn_ || used_.contains(event) || IsPressed(event) ||
           FindDue(event) < sent_.size();
  }

  bool Sees(const Rule& rule, int event) {
    if (event == turn_ || used_.contains(event) ||
        (Needs(rule, turn_) && FindDue(event) < sent_.size()))
      return true;
    return seesPresses_ && IsPressed(event) && (!rule.options.empty() || !presses_[event].isHeard);
  }

  void TakeEvents(const Rule& rule, bool changes) {
    if (NeedsEvent(rule)) acted_.insert(&rule);
    const bool isOnTurn = Needs(rule, turn_);
    std::set<int> taken = used_;
    for (const Term& term : rule.terms) {
      const int event = term.number;
      if (term.kind != Kind::Event || term.negated || !taken.insert(event).second) continue;
      const bool isSent = isOnTurn && FindDue(event) < sent_.size();
      const bool isBuffered = !isSent && event != turn_;
      if (isBuffered && rule.options.empty()) heard_.insert(event);
      if (rule.options.empty()) continue;
      if (isSent) EraseSent(FindDue(event));
      if (isBuffered) presses_.erase(event);
      if (event == turn_) turn_ = kNone;
      if (changes) used_.insert(event);
    }
  }

  const std::vector<Listed> order_ = OrderRules();
  WaitEnd done_;
  int changedAt_ = 0;
  int ownEvent_ = kNone;
  bool seesPresses_ = false;
  std::set<int> used_, heard_;
  std::set<const Rule*> acted_;
  std::map<const void*, int> lasting_;  ///< The marks, beats and counts of [AnyState].
  Result result_ = Result::NoRule;
};

}  // namespace test
