#pragma once

// The part of the model that knows conditions: waits, groups, and the events that a rule sees.

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "graph/model_states.hpp"

namespace test {

class ModelConditions : public ModelStates {
 protected:
  using ModelStates::ModelStates;

  static constexpr int kLast = 1 << 30;

  struct Use {
    int event, region;
    bool changedState;
  };

  /// A rule that is being tried.
  struct Attempt {
    int owner;
    const Rule& rule;
    bool isBlind = false;     ///< No event makes it hold.
    bool needsTurn = false;   ///< Of an `or`, only a side with the event whose turn it is.
    std::vector<int> held{};  ///< The events by which it holds so far, in the order tried.
    int place = 0;            ///< Of the rule, in the whole order.
  };

  static bool IsWait(const Term& term) {
    return term.kind == Kind::After || term.kind == Kind::AfterValue ||
           (term.kind >= Kind::Range && term.kind <= Kind::For && term.kind != Kind::EveryTick);
  }
  /// In groups too, and in the order written. Those that `!` turns around are left out.
  static std::vector<const Term*> WaitsOf(const Rule& rule) {
    std::vector<const Term*> waits;
    RandomGraph::HasTerm(rule.terms, [&waits](const Term& term, bool isTurned) {
      if (IsWait(term) && !isTurned) waits.push_back(&term);
      return false;
    });
    return waits;
  }
  static bool HasTerm(const Rule& rule, Kind kind) {
    return RandomGraph::HasTerm(rule.terms,
                                [kind](const Term& term, bool) { return term.kind == kind; });
  }
  static bool HasBeat(const Rule& rule) {
    return HasTerm(rule, Kind::Every) || HasTerm(rule, Kind::EveryRange);
  }
  static bool IsLoneWait(const Rule& rule) {
    return rule.terms.size() == 1 && IsWait(rule.terms[0]) && !rule.terms[0].negated &&
           !HasBeat(rule);
  }
  static bool Wants(const Rule& rule, int event) { return RandomGraph::Wants(rule.terms, event); }
  static bool WantsEvent(const Rule& rule) {
    return Wants(rule, 0) || Wants(rule, 1) || Wants(rule, 2);
  }

  /// Whether it can't be so without an event.
  static bool NeedsEvent(const Term& term, bool toHold = true) {
    toHold = toHold != term.negated;
    const auto needs = [toHold](const Term& part) { return NeedsEvent(part, toHold); };
    if (term.kind < Kind::All) return term.kind == Kind::Event && toHold;
    return (term.kind == Kind::All) == toHold ? std::ranges::any_of(term.parts, needs)
                                              : std::ranges::all_of(term.parts, needs);
  }
  static bool NeedsEvent(const Rule& rule) {
    return std::ranges::any_of(rule.terms, [](const Term& term) { return NeedsEvent(term); });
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
    const int entered = entered_[owner == kNone ? Youngest() : owner];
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
      if (HasTerm(rule, Kind::Percent)) Memory(owner, term).erase(&rule.terms.back());
      const int length = NewLength(term);
      int& next = Memory(owner, term)[&term];
      while (Start(owner) + next <= now_) next += length;
    }
  }

  bool Holds(Attempt& attempt) {
    const Rule& rule = attempt.rule;
    const bool hasPartners = Wants(rule, passTurn_);
    const bool seesData = Wants(rule, 0) && Sees(attempt, 0, hasPartners);
    if (seesData && turn_ != 0 && !SeesUsed(attempt.owner, 0))
      data_ = IsPartner(0, hasPartners) ? sent_[FindDue(0)].data : presses_[0].data;
    ShowData(seesData);
    return std::ranges::all_of(std::span{rule.terms}.subspan(FirstTried(rule)),
                               [&](const Term& term) { return Holds(attempt, term, hasPartners); });
  }

  /// An instant state also sees that of the event which led to it.
  void ShowData(bool isOwn) {
    const auto ledHere = [](const Use& use) { return use.event == 0 && use.changedState; };
    shownData_ =
        isOwn || (isInstant_ && std::ranges::any_of(uses_, ledHere)) ? data_ : std::nullopt;
  }

  bool Holds(Attempt& attempt, const Term& term, bool hasPartners = false,
             bool isInTurned = false) {
    const int owner = attempt.owner;
    const bool isTurned = isInTurned != term.negated;
    if (term.kind >= Kind::All) return GroupHolds(attempt, term, hasPartners, isTurned);
    if (term.kind == Kind::Event && isTurned) return IsWaiting(owner, term.number) != term.negated;
    if (term.kind == Kind::Event) {
      const bool sees = Sees(attempt, term.number, hasPartners);
      if (sees && !IsHeld(attempt, term.number)) attempt.held.push_back(term.number);
      return sees != term.negated;
    }
    if (IsWait(term)) return HasEnded(owner, term) != term.negated;
    if (term.kind == Kind::EveryTick) return true;
    if (term.kind == Kind::Percent) return IsLucky(attempt, term) != term.negated;
    if (term.kind == Kind::Compare) return (mind.Mood() > term.number) != term.negated;
    if (term.kind == Kind::Variable)
      return (variables[0] + variables[1] * 2 > term.number) != term.negated;
    if (term.kind == Kind::Field) return shownData_.value_or(0) > term.number;
    if (term.kind == Kind::In)
      return (std::ranges::count(began_.value_or(active_), term.number) != 0) != term.negated;
    if (graph_.triggerReadsContext)
      mind.NoteContext(TimeIn(owner == kNone ? Youngest() : owner), "", "");
    return mind.Trigger(term.kind == Kind::Chance ? term.number : mind.sides) != term.negated;
  }

  static bool IsHeld(const Attempt& attempt, int event) {
    return std::ranges::count(attempt.held, event) != 0;
  }

  /// The dice are rolled once for an event's turn, a press, a beat or a visit.
  bool IsLucky(const Attempt& attempt, const Term& chance) {
    using stance::detail::Avalanche, stance::detail::Scramble;
    int& roll = IsHeld(attempt, passTurn_) ? turnRoll_
                : !attempt.held.empty()    ? pressRolls_[attempt.held.back()]
                                           : Memory(attempt.owner, chance)[&chance];
    if (roll == 0) roll = static_cast<int>(Draw() % 0xFFFFFFFF + 1);
    const std::uint64_t point = Scramble(Avalanche(static_cast<std::uint32_t>(roll)),
                                         static_cast<std::uint64_t>(attempt.place));
    return (point >> 32) * 100 >> 32 < static_cast<std::uint64_t>(chance.number);
  }

  /// For before the next event's turn, or the next wait's pass.
  void ForgetActs() {
    acted_.clear();
    turnRoll_ = 0;
  }

  bool GroupHolds(Attempt& attempt, const Term& group, bool hasPartners, bool isTurned) {
    const std::vector<int> before = attempt.held;
    const bool hasTurn = group.kind == Kind::Any && hasPartners && !isTurned &&
                         RandomGraph::Wants(group.parts, passTurn_);
    const auto partHolds = [&](const Term& part) {
      const bool lacksTurn = hasTurn && !RandomGraph::Wants({&part, 1}, passTurn_);
      return !(lacksTurn && attempt.needsTurn) &&
             Holds(attempt, part, hasPartners && !lacksTurn, isTurned);
    };
    const bool holds =
        (group.kind == Kind::All ? std::ranges::all_of(group.parts, partHolds)
                                 : std::ranges::any_of(group.parts, partHolds)) != group.negated;
    // Under an outer `!`, a group that is false is what makes the rule hold.
    if (holds == (isTurned != group.negated)) attempt.held = before;
    return holds;
  }

  // ---- Events

  [[nodiscard]] std::size_t FindDue(int event) const {
    const auto found = std::ranges::find_if(
        sent_, [event](const Sent& sent) { return sent.isDue && sent.event == event; });
    return static_cast<std::size_t>(found - sent_.begin());
  }

  bool IsPressed(int event) { return presses_.contains(event) && presses_[event].isDue; }

  [[nodiscard]] bool IsPartner(int event, bool hasPartners) const {
    return hasPartners && event != passTurn_ && FindDue(event) < sent_.size();
  }

  /// `Stay` hides it, but not from other regions.
  [[nodiscard]] bool SeesUsed(int owner, int event) const {
    const auto hides = [&](const Use& use) {
      return use.event == event && !use.changedState && Overlap(use.region, graph_.RegionOf(owner));
    };
    return std::ranges::count(uses_, event, &Use::event) != 0 && std::ranges::none_of(uses_, hides);
  }

  bool IsWaiting(int owner, int event) {
    return event == turn_ || SeesUsed(owner, event) || IsPressed(event) ||
           FindDue(event) < sent_.size();
  }

  bool Sees(const Attempt& attempt, int event, bool hasPartners) {
    if (attempt.isBlind) return false;
    if (event == turn_ || SeesUsed(attempt.owner, event) || IsPartner(event, hasPartners))
      return true;
    return seesPresses_ && IsPressed(event) &&
           (!attempt.rule.options.empty() || !presses_[event].isHeard);
  }

  /// `region` is the one that it changes, or else its own.
  void TakeEvents(const Attempt& attempt, int region, bool changes) {
    const Rule& rule = attempt.rule;
    if (!attempt.held.empty()) acted_.insert(&rule);
    for (const int event : attempt.held) {
      const bool isFresh = event != turn_ && !SeesUsed(attempt.owner, event);
      const bool isSent = isFresh && IsPartner(event, Wants(rule, passTurn_));
      if (isFresh && !isSent && rule.options.empty()) heard_.insert(event);
      if (rule.options.empty()) continue;
      if (isSent) EraseSent(FindDue(event));
      if (isFresh && !isSent) presses_.erase(event);
      if (event == turn_ && turnWaits_) EraseSent(0);
      if (event == turn_) turn_ = kNone;
      uses_.push_back({event, region, changes});
    }
  }

  std::optional<std::vector<int>> began_;  ///< The active states, as the pass began.
  int passTurn_ = kNone;
  int turnRoll_ = 0;
  Data data_;  ///< Of the E0 that a rule last saw.
  bool seesPresses_ = false, isInstant_ = false;
  std::vector<Use> uses_;
  std::set<int> heard_;
  std::set<const Rule*> acted_;
  std::map<const void*, int> lasting_;  ///< The marks, beats and counts of [AnyState].
};

}  // namespace test
