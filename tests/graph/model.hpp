#pragma once

// The rules of docs/format-reference.md and docs/graph.md, written plainly and with no thought for
// speed. Time is in ticks of 1/60 s.

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include <stance/core/detail/hash.hpp>
#include <stance/graph/dispatch_result.hpp>

#include "graph/random_graph.hpp"

namespace test {

/// The game code on both sides. Every call rolls the agent's dice and joins its trace, so one call
/// too many, too few or out of order shows.
struct Mind {
  void Note(Call call, int number) {
    trace =
        (trace ^ static_cast<std::uint64_t>(static_cast<int>(call) * 100 + number)) * 0x100000001B3;
  }
  bool Trigger(int odds) {
    Note(Call::Trigger, odds);
    return dice.OneIn(odds);
  }
  /// For what a hook or a trigger read from its context: the ticks in its state, and the two states
  /// of the change.
  void NoteContext(int ticks, const std::string& previous, const std::string& next) {
    Note(Call::Trigger, ticks);
    for (const char letter : previous + '>' + next) Note(Call::Trigger, letter);
  }
  /// Returns a guard's answer.
  template <class TSend, class TForce>
  bool Hook(Call call, int state, int states, TSend send, TForce force) {
    Note(call, state);
    if (dice.OneIn(12)) send(dice.Roll(kEvents));
    if (dice.OneIn(60)) force(dice.Roll(states));
    return !dice.OneIn(8);
  }

  /// A value that changes with every roll.
  [[nodiscard]] int Mood() const { return static_cast<int>(dice.seed >> 61); }

  Dice dice;
  int sides = 2 + dice.Roll(8);
  int delay = dice.Roll(12);
  std::uint64_t trace = 0;
};

class Model {
 public:
  Model(const RandomGraph& graph, Mind own, int start)
      : mind{own},
        graph_{graph},
        default_{start},
        random_{stance::detail::Scramble(own.dice.seed, 0)} {
    Change(start);
    RunInstantStates();
    RunForced();
  }

  void Send(int event) { sent_.insert(event); }
  void Buffer(int event, int ticks) {
    buffered_ = event;
    bufferTicks_ = ticks;
  }

  void Tick() {
    held_ = std::exchange(sent_, {});
    const std::set<int> arrived = held_;
    if (buffered_ != kNone) held_.insert(buffered_);
    keepsEvents_ = false;

    for (const int state : active_) ++ticksIn_[state];
    for (auto& [state, left] : cooldowns_) --left;
    for (auto& [term, count] : counts_) ++count;
    for (const int state : active_) {
      if (!stopsNow_) Hook(Call::Stay, state);
      if (!stopsNow_) StateAction(Call::Stay, state);
    }
    if (TryRules()) RunInstantStates();

    for (const int event : arrived) {
      if (held_.contains(event) && (keepsEvents_ || stopsNow_)) sent_.insert(event);
    }
    if (!held_.contains(buffered_) || --bufferTicks_ < 0) buffered_ = kNone;
    held_.clear();
    RunForced();
  }

  stance::DispatchResult Dispatch(int event) {
    held_ = {event};
    dispatched_ = event;
    result_ = stance::DispatchResult::NoRule;
    const bool changed = TryRules();
    const stance::DispatchResult result = result_;
    held_.clear();
    dispatched_ = kNone;
    if (changed) RunInstantStates();
    RunForced();
    return result;
  }

  [[nodiscard]] std::string Name() const { return graph_.FullName(active_.back()); }

  Mind mind;

 private:
  using Kind = RandomGraph::Kind;
  using Option = RandomGraph::Option;
  using Result = stance::DispatchResult;
  using Rule = RandomGraph::Rule;
  using Section = RandomGraph::Section;
  using Term = RandomGraph::Term;
  /// By state: the waits that its terms have drawn, and the `once` rules that have fired.
  using Marks = std::map<int, std::map<const void*, int>>;
  struct Place {
    int state;
    std::map<int, int> ticksIn;
    Marks marks;
  };

  // ---- Rules

  /// Whether one changed the state.
  bool TryRules() {
    return std::ranges::any_of(graph_.sections, [this](const Section& section) {
      return (section.owner == kNone || IsActive(section.owner)) && TrySection(section, false);
    });
  }

  void RunInstantStates() {
    while (forced_ == kNone && graph_.SectionOf(active_.back()).instant &&
           TrySection(graph_.SectionOf(active_.back()), true)) {
    }
  }

  bool TrySection(const Section& section, bool isInstant) {
    bool skipping = false;
    for (const Rule& rule : section.rules) {
      const bool named =
          dispatched_ == kNone || std::ranges::any_of(rule.terms, [this](Term term) {
            return term.kind == Kind::Event && !term.negated && term.number == dispatched_;
          });
      if (named) NoteResult(Result::ConditionFalse);
      if (rule.once && OnceMarks(section.owner).contains(&rule)) continue;
      if (named && skipping) NoteResult(Result::Refused);
      const bool heldBack = IsHeldBack(section.owner, rule);
      const bool shielded =
          !isInstant && !rule.options.empty() && !rule.forces && IsShielded(section.owner);
      if (named && shielded && !heldBack) NoteResult(Result::Refused);
      if (skipping || stopsNow_ || ((shielded || !named) && !heldBack)) continue;
      if (!Holds(rule.terms, section.owner)) continue;

      const Option* option = heldBack || rule.options.empty() ? nullptr : Pick(rule);
      const bool fires = option != nullptr || rule.options.empty();
      if (named) NoteResult(fires ? Result::Fired : Result::Refused);
      if (fires || heldBack) UseEvents(rule);
      skipping = heldBack;
      if (!fires) continue;
      if (rule.once) OnceMarks(section.owner)[&rule] = 1;
      for (const Term& term : rule.terms) counts_.erase(&term);
      if (option == nullptr) {
        mind.Note(Call::Action, rule.action);
        continue;
      }
      keepsEvents_ = true;
      Change(option->target, &rule);
      return true;
    }
    return false;
  }

  void NoteResult(Result result) {
    const auto rank = [](Result of) {
      return of == Result::Fired ? 3 : of == Result::Refused ? 2 : of == Result::NoRule ? 0 : 1;
    };
    if (rank(result) > rank(result_)) result_ = result;
  }

  void UseEvents(const Rule& rule) {
    for (const Term& term : rule.terms) {
      if (term.kind != Kind::Event || term.negated) continue;
      held_.erase(term.number);
      keepsEvents_ = true;
    }
  }

  std::map<const void*, int>& OnceMarks(int owner) {
    return owner == kNone ? firedInAny_ : marks_[owner];
  }

  [[nodiscard]] bool IsHeldBack(int owner, const Rule& rule) const {
    return !rule.resets && std::ranges::any_of(rule.options, [&](const Option& option) {
      const int target = Resolve(option.target);
      const bool inside = std::ranges::count(graph_.Path(graph_.Parent(target)), owner) != 0;
      return (owner == kNone || inside) && IsActive(target);
    });
  }

  /// Whether the agent is in an uninterruptible state inside that one.
  [[nodiscard]] bool IsShielded(int owner) const {
    const auto inside = active_.begin() + std::ssize(graph_.Path(owner));
    return std::any_of(inside, active_.end(),
                       [this](int state) { return graph_.SectionOf(state).uninterruptible; });
  }

  bool Holds(const std::vector<Term>& terms, int owner) {
    bool holds = true;
    for (const Term& term : terms) {
      if (term.kind != Kind::For) {
        holds = holds && Holds(term, owner) != term.negated;
      } else if (!holds) {
        counts_.erase(&term);
      } else {
        holds = counts_[&term] >= term.number;
      }
    }
    return holds;
  }

  bool Holds(const Term& term, int owner) {
    const int ticks = ticksIn_[owner == kNone ? active_.back() : owner];
    if (term.kind == Kind::Event) return held_.contains(term.number);
    if (term.kind == Kind::After) return ticks >= term.number * 3;
    if (term.kind == Kind::AfterValue) return ticks >= mind.delay;
    if (term.kind == Kind::Compare) return mind.Mood() > term.number;
    if (term.kind == Kind::In) return IsActive(term.number);
    if (term.kind == Kind::Range) {
      if (!marks_[owner].contains(&term)) {
        marks_[owner][&term] =
            term.number + static_cast<int>(Draw() % static_cast<unsigned>(6 - term.number));
      }
      return ticks >= marks_[owner][&term];
    }
    if (graph_.triggerReadsContext) mind.NoteContext(ticks, "", "");
    return mind.Trigger(term.kind == Kind::Chance ? term.number : mind.sides);
  }

  // ---- Targets

  /// Null if none may be entered.
  const Option* Pick(const Rule& rule) {
    const auto allows = [&](const Option& option) {
      return rule.forces || GuardsAllow(option.target);
    };
    if (rule.options.size() == 1) return allows(rule.options[0]) ? rule.options.data() : nullptr;

    std::map<const Option*, std::uint64_t> weights;
    for (const Option& option : rule.options) {
      const int weight = option.weight < 0 ? mind.Mood() : option.weight;
      if (weight > 0 && allows(option)) weights[&option] = static_cast<std::uint64_t>(weight);
    }
    if (weights.empty()) return nullptr;
    auto& [last, inARow] = streaks_[&rule];
    if (weights.size() > 1 && last != nullptr && last->most != 0 && inARow >= last->most)
      weights.erase(last);

    std::uint64_t total = 0;
    for (const auto& [option, weight] : weights) total += weight;
    std::uint64_t point = (Draw() & 0xFFFFFFFF) * total >> 32;
    auto picked = weights.begin();
    for (; point >= picked->second; ++picked) point -= picked->second;
    inARow = picked->first == last ? inARow + 1 : 1;
    return last = picked->first;
  }

  std::uint64_t Draw() { return stance::detail::Avalanche(random_ += 0x9E3779B97F4A7C15); }

  [[nodiscard]] bool Resumes(int target) const { return target == kResume && !places_.empty(); }

  [[nodiscard]] int Resolve(int target) const {
    if (Resumes(target)) return places_.back().state;
    if (target == kBack) return back_.value_or(default_);
    return target >= 0 ? target : default_;
  }

  /// The states to leave, inside out, and to enter, outside in.
  [[nodiscard]] std::pair<std::vector<int>, std::vector<int>> Route(int target) const {
    std::vector<int> leave{active_.rbegin(), active_.rend()};
    std::vector<int> enter = graph_.Path(graph_.Leaf(target));
    while (!leave.empty() && leave.back() == enter.front() && enter.front() != target) {
      leave.pop_back();
      enter.erase(enter.begin());
    }
    return {leave, enter};
  }

  bool GuardsAllow(int target) {
    const auto [leave, enter] = Route(Resolve(target));
    NoteEnds(enter.back());
    const auto mayEnter = [&](int state) {
      const bool hasCooldown = graph_.SectionOf(state).cooldown != kNone && target != kBack;
      return !(hasCooldown && (IsActive(state) || cooldowns_[state] > 0)) &&
             Hook(Call::CanEnter, state);
    };
    return std::ranges::all_of(leave, [this](int state) { return Hook(Call::CanExit, state); }) &&
           (Resumes(target) || std::ranges::all_of(enter, mayEnter));
  }

  // ---- Changes

  void Change(int target, const Rule* rule = nullptr) {
    const int resolved = Resolve(target);
    const auto [leave, enter] = Route(resolved);
    NoteEnds(enter.back());
    Place resumed{};
    if (Resumes(target)) {
      resumed = places_.back();
      places_.pop_back();
    }
    if (rule != nullptr && rule->pushes && !IsActive(resolved))
      Push(resumed.ticksIn.empty() ? 4 : 3);
    if (!leave.empty() && leave.front() != enter.back() && !GoesBack(leave.front()))
      back_ = leave.front();
    for (const int state : leave) Exit(state);
    if (rule != nullptr && rule->action != 0) mind.Note(Call::Action, rule->action);
    DropStateEvent();
    marks_[kNone] = resumed.marks[kNone];
    for (const int state : enter) {
      const int cap = active_.empty() ? resumed.ticksIn[state] : ticksIn_[active_.back()];
      active_.push_back(state);
      ticksIn_[state] = std::min(resumed.ticksIn[state], cap);
      marks_[state] = resumed.marks[state];
      Hook(Call::Enter, state);
      StateAction(Call::Enter, state);
    }
  }

  void Push(std::size_t room) {
    places_.push_back({active_.back(), ticksIn_, marks_});
    if (places_.size() > room) places_.erase(places_.begin());
  }

  void Exit(int state) {
    StateAction(Call::Exit, state);
    Hook(Call::Exit, state);
    active_.pop_back();
    cooldowns_[state] = graph_.SectionOf(state).cooldown;
    for (const Rule& rule : graph_.SectionOf(state).rules) {
      for (const Term& term : rule.terms) counts_.erase(&term);
    }
  }

  /// For between the exits and the enters, when only the parents that stay are active.
  void DropStateEvent() {
    if (!graph_.hasEveryConstruct) return;
    for (const int state : active_) {
      for (const Rule& rule : graph_.SectionOf(state).rules) {
        for (const Term& term : rule.terms) {
          if (term.kind == Kind::Event && term.number == kStateEvent) return;
        }
      }
    }
    sent_.erase(kStateEvent);
    held_.erase(kStateEvent);
    if (buffered_ == kStateEvent) buffered_ = kNone;
  }

  void RunForced() {
    while (forced_ != kNone) {
      stopsNow_ = false;
      Change(std::exchange(forced_, kNone));
      RunInstantStates();
    }
  }

  void StateAction(Call call, int state) {
    const std::map<Call, int>& actions = graph_.SectionOf(state).actions;
    if (actions.contains(call)) mind.Note(Call::Action, actions.at(call));
  }

  void NoteEnds(int next) {
    previousName_ = active_.empty() ? "" : Name();
    nextName_ = graph_.FullName(next);
  }

  bool Hook(Call call, int state) {
    const Binding binding = graph_.BindingOf(state, call);
    if (binding == Binding::Unbound) return true;
    if (binding == Binding::ReadsContext) {
      const bool inChange = call != Call::Stay;
      mind.NoteContext(IsActive(state) ? ticksIn_[state] : 0, inChange ? previousName_ : "",
                       inChange ? nextName_ : "");
    }
    return mind.Hook(
        call, state, graph_.count, [this](int event) { Send(event); },
        [this](int target) {
          forced_ = target;
          stopsNow_ = stopsNow_ || (graph_.hasEveryConstruct && target % 2 == 0);
        });
  }

  [[nodiscard]] bool IsActive(int state) const { return std::ranges::count(active_, state) != 0; }

  [[nodiscard]] bool GoesBack(int state) const {
    for (const int level : graph_.Path(state)) {
      for (const Rule& rule : graph_.SectionOf(level).rules) {
        for (const Option& option : rule.options) {
          if (option.target == kBack || option.target == kResume) return true;
        }
      }
    }
    return graph_.SectionOf(state).instant;
  }

  const RandomGraph& graph_;
  std::vector<int> active_;
  std::map<int, int> ticksIn_;
  std::set<int> sent_;
  std::string previousName_, nextName_;  ///< Of the latest change.
  int default_;
  std::optional<int> back_;
  int buffered_ = kNone;
  int bufferTicks_ = 0;
  int forced_ = kNone;
  bool stopsNow_ = false;
  std::set<int> held_;  ///< The events of this tick.
  bool keepsEvents_ = false;
  int dispatched_ = kNone;
  Result result_ = Result::NoRule;
  std::map<int, int> cooldowns_;
  std::map<const Term*, int> counts_;  ///< Of each `for` whose terms hold.
  Marks marks_;
  std::map<const void*, int> firedInAny_;
  std::map<const Rule*, std::pair<const Option*, int>> streaks_;
  std::vector<Place> places_;  ///< The newest last.
  std::uint64_t random_;
};

}  // namespace test
