#pragma once

// The half of the model that knows states: guards, choices, changes, places and waiting events.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <stance/graph.hpp>
#include <string>
#include <utility>
#include <vector>

#include "graph/mind.hpp"

namespace test {

class ModelStates {
 public:
  void Send(int event) {
    if (IsWanted(event)) sent_.push_back({event});
  }

  void Buffer(int event, int timeOut) {
    if (IsWanted(event)) presses_[event] = {clock_ + timeOut};
  }

  [[nodiscard]] std::string Name() const { return graph_.FullName(active_.back()); }

  Mind mind;

 protected:
  using Kind = RandomGraph::Kind;
  using Option = RandomGraph::Option;
  using Rule = RandomGraph::Rule;
  using Section = RandomGraph::Section;
  using Term = RandomGraph::Term;
  /// By state: its rules' marks, drawn waits, beats and counts.
  using Marks = std::map<int, std::map<const void*, int>>;

  struct Sent {
    int event;
    bool isDue = false;  ///< It was sent before this tick.
  };

  struct Press {
    int end = 0;
    bool isDue = false, isHeard = false;
  };

  struct Place {
    int state;
    std::map<int, int> times;
    Marks marks;
  };

  ModelStates(const RandomGraph& graph, Mind own, int start)
      : mind{own},
        graph_{graph},
        default_{start},
        random_{stance::detail::Scramble(own.dice.seed, 0)} {}

  [[nodiscard]] bool IsActive(int state) const { return std::ranges::count(active_, state) != 0; }
  [[nodiscard]] bool IsEnded() const { return forced_ != kNone; }
  int TimeIn(int state) { return IsActive(state) ? std::max(now_ - entered_[state], 0) : 0; }

  /// Every state is inside [AnyState], and none inside itself.
  [[nodiscard]] bool IsInside(int state, int outer) const {
    return state != outer && state != kNone &&
           (outer == kNone || std::ranges::count(graph_.Path(state), outer) != 0);
  }

  [[nodiscard]] bool IsInFinal(int state) const {
    return state >= 0 && graph_.SectionOf(graph_.Path(state)[0]).isFinal;
  }

  /// Whether the section's rules are tried.
  [[nodiscard]] bool IsTried(int owner) const {
    return owner == kNone ? active_.empty() || !IsInFinal(active_[0]) : IsActive(owner);
  }

  static bool ChangesState(const Rule& rule) {
    return std::ranges::any_of(rule.options,
                               [](const Option& option) { return option.target != kStay; });
  }

  [[nodiscard]] bool LeadsToFinal(int owner, const Rule& rule) const {
    return !rule.options.empty() && std::ranges::all_of(rule.options, [&](const Option& option) {
      return IsInFinal(option.target) &&
             (owner == kNone || graph_.Path(owner)[0] != graph_.Path(option.target)[0]);
    });
  }

  [[nodiscard]] bool IsForced(int owner, const Rule& rule) const {
    return rule.forces || LeadsToFinal(owner, rule);
  }

  // ---- Events

  static bool Names(const Section& section, int event) {
    return std::ranges::any_of(section.rules, [event](const Rule& rule) {
      return std::ranges::any_of(rule.terms, [event](Term term) {
        return term.kind == Kind::Event && term.number == event;
      });
    });
  }

  [[nodiscard]] bool IsNamed(int event) const {
    return std::ranges::any_of(graph_.sections, [&](const Section& section) {
      return IsTried(section.owner) && Names(section, event);
    });
  }

  [[nodiscard]] bool IsWanted(int event) const {
    return !graph_.hasEveryConstruct || event != kStateEvent || IsNamed(event);
  }

  void EraseSent(std::size_t index) {
    if (index == 0 && std::exchange(turnWaits_, false)) turn_ = kNone;
    sent_.erase(sent_.begin() + static_cast<std::ptrdiff_t>(index));
  }

  void DropStateEvent(int owner) {
    if (!graph_.hasEveryConstruct || !Names(graph_.SectionOf(owner), kStateEvent)) return;
    for (std::size_t index = sent_.size(); index-- > 0;) {
      if (sent_[index].event == kStateEvent) EraseSent(index);
    }
    presses_.erase(kStateEvent);
  }

  // ---- Targets

  /// Null if none may be entered. Another rule may be keeping the agent in `kept`.
  const Option* Pick(int owner, const Rule& rule, int kept) {
    const auto allows = [&](const Option& option) {
      if (option.target == kStay) return true;
      return IsInside(Resolve(option.target), LeadsToFinal(owner, rule) ? kNone : kept) &&
             (IsForced(owner, rule) || GuardsAllow(option.target));
    };
    if (rule.options.size() == 1) return allows(rule.options[0]) ? rule.options.data() : nullptr;

    std::map<const Option*, std::uint64_t> weights;
    for (const Option& option : rule.options) {
      const int weight = option.weight < 0 ? mind.Mood() : option.weight;
      if (weight > 0 && allows(option)) weights[&option] = static_cast<std::uint64_t>(weight);
    }
    if (weights.empty()) return nullptr;
    auto& [last, inARow] = streaks_[owner];
    for (const Option& option : rule.options) {
      if (weights.size() > 1 && option.target == last && option.most != 0 && inARow >= option.most)
        weights.erase(&option);
    }
    std::uint64_t total = 0;
    for (const auto& [option, weight] : weights) total += weight;
    std::uint64_t point = (Draw() & 0xFFFFFFFF) * total >> 32;
    auto picked = weights.begin();
    for (; point >= picked->second; ++picked) point -= picked->second;
    inARow = picked->first->target == last ? inARow + 1 : 1;
    last = picked->first->target;
    return picked->first;
  }

  std::uint64_t Draw() { return stance::detail::Avalanche(random_ += 0x9E3779B97F4A7C15); }

  [[nodiscard]] bool Resumes(int target) const { return target == kResume && !places_.empty(); }

  [[nodiscard]] int Resolve(int target) const {
    if (Resumes(target)) return places_.back().state;
    if (target == kBack || target == kResume) return back_.value_or(default_);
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
      const bool hasCooldown =
          graph_.SectionOf(state).cooldown != kNone && target != kBack && target != kResume;
      return !(hasCooldown && (IsActive(state) || cooldownEnds_[state] > now_)) &&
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
    const bool resumes = Resumes(target);
    const bool pushes = rule != nullptr && rule->pushes && !IsActive(resolved);
    if (pushes) Push(resumes ? kNone : resolved);
    Place resumed{};
    if (resumes) {
      const auto place = places_.end() - (pushes ? 2 : 1);
      resumed = *place;
      places_.erase(place);
    }
    if (!leave.empty() && leave.front() != enter.back() && !GoesBack(leave.front()))
      back_ = leave.front();

    for (const int state : leave) Exit(state, pushes);
    stayed_ = std::min(stayed_, active_.size());
    if (rule != nullptr && rule->action != 0) mind.Note(Call::Action, rule->action);
    marks_[kNone] = resumed.marks[kNone];
    std::erase_if(places_,
                  [&](const Place& place) { return place.state == graph_.Leaf(resolved); });
    for (const int state : enter) {
      entered_[state] =
          std::max(now_ - resumed.times[state], active_.empty() ? 0 : entered_[active_.back()]);
      active_.push_back(state);
      marks_[state] = resumed.marks[state];
      Hook(Call::Enter, state);
      StateAction(Call::Enter, state, resumes);
    }
  }

  void Push(int target) {
    std::erase_if(places_, [&](const Place& place) {
      return target != kNone && IsInside(place.state, target);
    });
    std::erase_if(places_, [&](const Place& place) { return place.state == target; });
    places_.push_back({active_.back(), {}, marks_});
    for (const int state : active_) places_.back().times[state] = TimeIn(state);
    std::set<int> pushed;
    for (const Section& section : graph_.sections) {
      for (const Rule& rule : section.rules) {
        for (const Option& option : rule.options) {
          if (rule.pushes && option.target != kStay) pushed.insert(option.target);
        }
      }
    }
    if (places_.size() > pushed.size() + 1) places_.erase(places_.begin());
  }

  void Exit(int state, bool isPause) {
    StateAction(Call::Exit, state, isPause);
    Hook(Call::Exit, state);
    active_.pop_back();
    cooldownEnds_[state] = now_ + graph_.SectionOf(state).cooldown * kFrame;
    marks_[state].clear();
    DropStateEvent(state);
    DropStateEvent(kNone);
  }

  void StateAction(Call call, int state, bool isPause = false) {
    const Section& section = graph_.SectionOf(state);
    if (section.actions.contains(call) && !(isPause && section.pausesActions))
      mind.Note(Call::Action, section.actions.at(call));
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
      mind.NoteContext(TimeIn(state), inChange ? previousName_ : "", inChange ? nextName_ : "");
    }
    return mind.Hook(
        call, state, graph_.count, [this](int event) { Send(event); },
        [this](int target) { forced_ = target; });
  }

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
  int clock_ = 0;  ///< In a tick, its end.
  int now_ = 0;    ///< The moment of the pass or the change.
  std::vector<int> active_;
  std::size_t stayed_ = 0;  ///< How many of those have, in this tick.
  std::map<int, int> entered_, cooldownEnds_;
  std::string previousName_, nextName_;  ///< Of the latest change.
  int default_;
  std::optional<int> back_;
  int forced_ = kNone;
  std::vector<Sent> sent_;
  std::map<int, Press> presses_;
  int turn_ = kNone;
  bool turnWaits_ = false;  ///< It is the first of `sent_`.
  Marks marks_;
  std::map<int, std::pair<int, int>> streaks_;  ///< By section: a target, and a count.
  std::vector<Place> places_;                   ///< The newest last.
  std::uint64_t random_;
};

}  // namespace test
