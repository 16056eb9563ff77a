#pragma once

// The rules of docs/format.md and docs/graph.md, written plainly and with no thought for speed.
// Time is in ticks of 1/60 s.

#include <algorithm>
#include <map>
#include <optional>
#include <set>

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

  Dice dice;
  int sides = 2 + dice.Roll(8);
  int delay = dice.Roll(12);
  std::uint64_t trace = 0;
};

class Model {
 public:
  Model(const RandomGraph& graph, Mind own, int start) : mind{own}, graph_{graph}, default_{start} {
    Change(start);
    RunForced();
  }

  void Send(int event) { sent_.insert(event); }
  void Buffer(int event, int ticks) {
    buffered_ = event;
    bufferTicks_ = ticks;
  }

  void Tick() {
    std::set<int> held = std::exchange(sent_, {});
    const std::set<int> arrived = held;
    if (buffered_ != kNone) held.insert(buffered_);
    const std::size_t heldAtFirst = held.size();

    for (const int state : active_) ++ticksIn_[state];
    for (const int state : active_) Hook(Call::Stay, state);
    const bool fired = TryRules(held);

    for (const int event : arrived) {
      if (held.contains(event) && (fired || held.size() < heldAtFirst)) sent_.insert(event);
    }
    if (!held.contains(buffered_) || --bufferTicks_ < 0) buffered_ = kNone;
    RunForced();
  }

  [[nodiscard]] std::string Name() const { return graph_.FullName(active_.back()); }

  Mind mind;

 private:
  bool TryRules(std::set<int>& held) {
    for (const RandomGraph::Section& section : graph_.sections) {
      if (section.owner != kNone && !IsActive(section.owner)) continue;
      for (const RandomGraph::Rule& rule : section.rules) {
        const int timed = section.owner == kNone ? active_.back() : section.owner;
        if (!std::ranges::all_of(
                rule.terms, [&](auto& term) { return Holds(term, timed, held) != term.negated; }))
          continue;

        const int target = rule.target == kDefault ? default_
                           : rule.target == kBack  ? back_.value_or(default_)
                                                   : rule.target;
        const bool descendant =
            std::ranges::count(graph_.Path(graph_.Parent(target)), section.owner) != 0;
        const bool skip = (section.owner == kNone || descendant) && IsActive(target);
        if (!skip && !GuardsAllow(target)) continue;
        for (const RandomGraph::Term& term : rule.terms) {
          if (term.kind == RandomGraph::Kind::Event && !term.negated) held.erase(term.number);
        }
        if (skip) break;
        Change(target);
        return true;
      }
    }
    return false;
  }

  bool Holds(const RandomGraph::Term& term, int timed, const std::set<int>& held) {
    using Kind = RandomGraph::Kind;
    if (term.kind == Kind::Event) return held.contains(term.number);
    if (term.kind == Kind::After) return ticksIn_[timed] >= term.number * 3;
    if (term.kind == Kind::AfterValue) return ticksIn_[timed] >= mind.delay;
    if (graph_.triggerReadsContext) mind.NoteContext(ticksIn_[timed], "", "");
    return mind.Trigger(term.kind == Kind::Chance ? term.number : mind.sides);
  }

  /// The states to leave, inside out, and to enter, outside in.
  [[nodiscard]] std::pair<std::vector<int>, std::vector<int>> Route(int target) const {
    std::vector<int> leave{active_.rbegin(), active_.rend()};
    std::vector<int> enter = graph_.Path(target);
    while (!leave.empty() && leave.back() == enter.front() && enter.front() != target) {
      leave.pop_back();
      enter.erase(enter.begin());
    }
    while (const auto child = FirstChild(enter.back())) enter.push_back(*child);
    return {leave, enter};
  }

  bool GuardsAllow(int target) {
    const auto [leave, enter] = Route(target);
    NoteEnds(enter.back());
    return std::ranges::all_of(leave, [this](int state) { return Hook(Call::CanExit, state); }) &&
           std::ranges::all_of(enter, [this](int state) { return Hook(Call::CanEnter, state); });
  }

  void Change(int target) {
    const auto [leave, enter] = Route(target);
    NoteEnds(enter.back());
    if (!leave.empty() && leave.front() != enter.back() && !GoesBack(leave.front()))
      back_ = leave.front();
    for (const int state : leave) {
      Hook(Call::Exit, state);
      active_.pop_back();
    }
    for (const int state : enter) {
      active_.push_back(state);
      ticksIn_[state] = 0;
      Hook(Call::Enter, state);
    }
  }

  void RunForced() {
    while (forced_ != kNone) Change(std::exchange(forced_, kNone));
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
        [this](int target) { forced_ = target; });
  }

  [[nodiscard]] bool IsActive(int state) const { return std::ranges::count(active_, state) != 0; }

  [[nodiscard]] std::optional<int> FirstChild(int state) const {
    for (const RandomGraph::Section& section : graph_.sections) {
      if (section.owner != kNone && graph_.Parent(section.owner) == state) return section.owner;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool GoesBack(int state) const {
    return std::ranges::any_of(graph_.sections, [&](const RandomGraph::Section& section) {
      return std::ranges::count(graph_.Path(state), section.owner) != 0 &&
             std::ranges::count(section.rules, kBack, &RandomGraph::Rule::target) != 0;
    });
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
};

}  // namespace test
