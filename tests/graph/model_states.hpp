#pragma once

// The half of the model that knows states: guards, choices, changes, places and waiting events.

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stance/graph.hpp>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "graph/mind.hpp"

namespace test {

class ModelStates {
 public:
  using Data = std::optional<int>;

  void Send(int event, Data data = {}) {
    if (IsWanted(event)) sent_.push_back({event, data});
  }

  void Buffer(int event, Data data, int timeOut) {
    if (!IsWanted(event)) return;
    presses_[event] = {clock_ + timeOut, data};
    pressRolls_.erase(event);
  }

  [[nodiscard]] std::vector<std::string> Names() const {
    std::vector<std::string> names;
    for (const int leaf : Leaves(active_)) names.push_back(graph_.FullName(leaf));
    return names;
  }

  double variables[2] = {1, 0.5};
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
    Data data;
    bool isDue = false;  ///< It was sent before this tick.
  };

  struct Press {
    int end = 0;
    Data data{};
    bool isDue = false, isHeard = false;
  };

  struct Place {
    std::vector<int> states;  ///< In the order of entering.
    std::map<int, int> times;
    Marks marks;
    int number = 0;  ///< Of the push that made it.
  };

  /// A state with a `once on exit` that has yet to run.
  struct Pause {
    int state, region, place;
    std::size_t left;  ///< How many states that push had left before it.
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
    return state != kNone &&
           (graph_.Parent(state) == outer || IsInside(graph_.Parent(state), outer));
  }

  [[nodiscard]] bool IsWithin(int state, int outer) const {
    return state == outer || IsInside(state, outer);
  }
  [[nodiscard]] bool Overlap(int a, int b) const { return IsWithin(a, b) || IsWithin(b, a); }

  [[nodiscard]] std::vector<int> Leaves(std::vector<int> states) const {
    std::erase_if(states, [this](int state) { return graph_.Leaf(state) != state; });
    return states;
  }

  int Youngest() {
    return std::ranges::max(Leaves(active_), {}, [this](int state) { return entered_[state]; });
  }

  [[nodiscard]] bool IsInFinal(int state) const {
    return state >= 0 && graph_.SectionOf(graph_.Outermost(state)).isFinal;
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
             (owner == kNone || graph_.Outermost(owner) != graph_.Outermost(option.target));
    });
  }

  [[nodiscard]] bool IsForced(int owner, const Rule& rule) const {
    return rule.forces || LeadsToFinal(owner, rule);
  }

  // ---- Events

  static bool Names(const Section& section, int event) {
    return std::ranges::any_of(section.rules, [event](const Rule& rule) {
      return RandomGraph::HasTerm(rule.terms, [event](const Term& term, bool) {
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

  /// Null if none may be entered. `isOpen` takes a state.
  const Option* Pick(int owner, const Rule& rule, const std::function<bool(int)>& isOpen) {
    const auto allows = [&](const Option& option) {
      if (option.target == kStay) return true;
      return isOpen(Resolve(owner, option.target)) &&
             (IsForced(owner, rule) || GuardsAllow(owner, option.target));
    };
    if (rule.options.size() == 1) return allows(rule.options[0]) ? rule.options.data() : nullptr;

    std::map<const Option*, std::uint64_t> weights;
    for (const Option& option : rule.options) {
      const int weight = option.weight < 0 ? mind.Mood() : option.weight;
      if (IsActiveRival(owner, rule, option) || ((weight > 0 || rule.picksBest) && allows(option)))
        weights[&option] = static_cast<std::uint64_t>(weight);
    }
    if (weights.empty()) return nullptr;
    const auto [last, inARow] = streaks_[owner];
    for (const Option& option : rule.options) {
      if (weights.size() > 1 && option.target == last && option.most != 0 &&
          inARow >= option.most && !IsActiveRival(owner, rule, option))
        weights.erase(&option);
    }
    if (rule.picksBest)
      return std::ranges::max_element(weights, {}, [](const auto& pair) { return pair.second; })
          ->first;
    std::uint64_t total = 0;
    for (const auto& [option, weight] : weights) total += weight;
    std::uint64_t point = (Draw() & 0xFFFFFFFF) * total >> 32;
    auto picked = weights.begin();
    for (; point >= picked->second; ++picked) point -= picked->second;
    return picked->first;
  }

  void CountPick(int owner, int target) {
    auto& [last, inARow] = streaks_[owner];
    inARow = target == last ? inARow + 1 : 1;
    last = target;
  }

  /// The state that the option leads to, if that holds a rule from outside back. Else `kNone`.
  int StateIfActive(int owner, const Rule& rule, const Option& option) {
    if (rule.resets || option.target == kStay) return kNone;
    const int state = Resolve(owner, option.target);
    // In an innermost state, a built-in target is entered as its own name would be.
    const bool mayBeActive = option.target >= 0 || owner == kNone || graph_.Leaf(owner) != owner;
    return mayBeActive && !IsWithin(owner, state) && IsActive(state) ? state : kNone;
  }

  bool IsActiveRival(int owner, const Rule& rule, const Option& option) {
    return rule.picksBest && StateIfActive(owner, rule, option) != kNone;
  }

  std::map<int, int> pressRolls_;  ///< For `chance`, by event.

  std::uint64_t Draw() { return stance::detail::Avalanche(random_ += 0x9E3779B97F4A7C15); }

  bool Resumes(int owner, int target) {
    return target == kResume && !places_[graph_.RegionOf(owner)].empty();
  }

  /// The states that a built-in target remembers, if any.
  std::vector<int> Remembered(int owner, int target) {
    if (Resumes(owner, target)) return places_[graph_.RegionOf(owner)].back().states;
    return target == kBack || target == kResume ? back_[graph_.RegionOf(owner)]
                                                : std::vector<int>{};
  }

  /// The innermost of the states that is in the region, and in no inner one.
  [[nodiscard]] int Innermost(const std::vector<int>& states, int region) const {
    int innermost = kNone;
    for (const int state : states) innermost = graph_.RegionOf(state) == region ? state : innermost;
    return innermost;
  }

  int Resolve(int owner, int target) {
    const int region = graph_.RegionOf(owner);
    if (target >= 0) return target;
    if (!Remembered(owner, target).empty()) return Innermost(Remembered(owner, target), region);
    if (region == kNone) return default_;
    return graph_.Leaf(region) == region || graph_.SectionOf(region).isParallel
               ? region
               : graph_.Children(region)[0];
  }

  /// Adds the state and all that entering it enters.
  void Descend(int state, const std::vector<int>& wanted, std::vector<int>& entered) {
    entered.push_back(state);
    std::vector<int> children = graph_.Children(state);
    if (!children.empty() && !graph_.SectionOf(state).isParallel) {
      const auto child = std::ranges::find_first_of(children, wanted);
      const bool recalls = graph_.SectionOf(state).hasHistory && lastChild_.contains(state);
      children = {child != children.end() ? *child : recalls ? lastChild_[state] : children[0]};
    }
    for (const int child : children) Descend(child, wanted, entered);
  }

  struct Route {
    std::vector<int> leave, enter;  ///< Both in the order of entering.
    int region;                     ///< The innermost that holds them all.
  };

  /// `wanted` are states inside it.
  Route RouteTo(int state, std::vector<int> wanted = {}) {
    const std::vector<int> path = graph_.Path(state);
    const int top =
        *std::ranges::find_if(path, [&](int level) { return level == state || !IsActive(level); });
    const bool isRegion = graph_.RegionOf(top) == top;
    Route route{{}, {}, graph_.RegionOf(top)};
    for (const int active : active_) {
      if (isRegion ? IsWithin(active, top) : IsInside(active, graph_.Parent(top)))
        route.leave.push_back(active);
    }
    wanted.insert(wanted.end(), path.begin(), path.end());
    Descend(top, wanted, route.enter);
    return route;
  }

  Route Begin(int owner, int target) {
    Route route = RouteTo(Resolve(owner, target), Remembered(owner, target));
    previousName_ = route.leave.empty() ? "" : graph_.FullName(Leaves(route.leave)[0]);
    nextName_ = graph_.FullName(Leaves(route.enter)[0]);
    return route;
  }

  bool GuardsAllow(int owner, int target) {
    const Route route = Begin(owner, target);
    const auto mayEnter = [&](int state) {
      const bool hasCooldown =
          graph_.SectionOf(state).cooldown != kNone && target != kBack && target != kResume;
      return !(hasCooldown && (IsActive(state) || cooldownEnds_[state] > now_)) &&
             Hook(Call::CanEnter, state);
    };
    return std::all_of(route.leave.rbegin(), route.leave.rend(),
                       [this](int state) { return Hook(Call::CanExit, state); }) &&
           (Resumes(owner, target) || std::ranges::all_of(route.enter, mayEnter));
  }

  // ---- Changes

  /// Those of the active states that are in the region.
  [[nodiscard]] std::vector<int> ActiveIn(int region) const {
    std::vector<int> states = active_;
    std::erase_if(states, [&](int state) { return !IsWithin(state, region); });
    return states;
  }

  void Change(int target, int owner = kNone, const Rule* rule = nullptr) {
    const int resolved = Resolve(owner, target);
    const auto [leave, enter, region] = Begin(owner, target);
    const bool resumes = Resumes(owner, target);
    const int scope = graph_.RegionOf(target >= 0 ? target : owner);
    const bool isEnd = IsEnd(enter[0]);
    const bool pushes = rule != nullptr && rule->pushes && !IsActive(resolved) && !isEnd &&
                        (scope == kNone || IsActive(scope));
    if (pushes) Push(scope, resumes ? kNone : resolved);
    Place resumed{};
    if (resumes) {
      const auto place = places_[scope].end() - (pushes ? 2 : 1);
      resumed = *place;
      places_[scope].erase(place);
    }
    const std::vector<int> before = ActiveIn(region);
    auto at = leave.empty() ? 0 : std::ranges::find(active_, leave[0]) - active_.begin();

    std::vector<int> after = active_;
    std::erase_if(after, [&left = leave](int state) { return Has(left, state); });
    after.insert(after.begin() + at, enter.begin(), enter.end());
    if (!pushes) ForgetRegions(leave);
    if (!resumes) ForgetRegions(enter);
    if (isEnd) {
      std::erase_if(places_,
                    [&entered = enter](const auto& own) { return !Has(entered, own.first); });
    }
    ForgetPlacesIn(region, Innermost(after, region));
    const std::vector<int> resumedPauses =
        TakePauses([&](const Pause& pause) { return resumes && pause.place == resumed.number; });
    std::vector<int> ending = TakePauses([&, &entered = enter](const Pause& pause) {
      return Has(entered, pause.state) || !MayBeResumed(pause.region, pause.place, after);
    });

    if (pushes) EndPauses(ending, kNone);
    for (std::size_t i = leave.size(); i-- > 0;) {
      EndPauses(ending, leave[i]);
      Exit(leave[i], pushes);
      if (pushes && HasPair(leave[i]))
        pauses_.push_back({leave[i], scope, pushCount_, leave.size() - 1 - i});
    }
    EndPauses(ending, kNone);
    if (rule != nullptr) RunActions(*rule);
    DropStateEvent(kNone);
    if (resumes && scope == kNone) marks_[kNone] = resumed.marks[kNone];
    for (const int state : enter) {
      const int parent = graph_.Parent(state);
      entered_[state] =
          std::max(now_ - resumed.times[state], parent == kNone ? 0 : entered_[parent]);
      active_.insert(active_.begin() + at++, state);
      lastChild_[parent] = state;
      marks_[state] = resumed.marks[state];
      if (resumes) KeepBeatsAndCounts(state, entered_[state] - (now_ - resumed.times[state]));
      if (graph_.SectionOf(state).instant) dueInstants_[state] = {now_, isByWait_};
      Hook(Call::Enter, state);
      StateAction(Call::Enter, state, HasPair(state) ? Has(resumedPauses, state) : resumes);
    }
    const int left = Innermost(before, region);
    const int reached = Innermost(active_, region);
    if (left != kNone && left != reached && enter[0] != region && !GoesBack(left))
      back_[region] = before;
  }

  /// For a state whose time has been cut by so much.
  void KeepBeatsAndCounts(int state, int cut) {
    auto& marks = marks_[state];
    for (const Rule& rule : graph_.SectionOf(state).rules) {
      for (const Term& term : rule.terms) {
        if (term.kind == Kind::Every) marks.emplace(&term, term.number * kFrame);
        const bool isBeat = term.kind == Kind::Every || term.kind == Kind::EveryRange;
        if (!marks.contains(&term) || (!isBeat && term.kind != Kind::For)) continue;
        marks[&term] = std::max(marks[&term] - cut, 0);
        if (isBeat && marks[&term] == 0) marks.erase(&term);
      }
    }
  }

  static bool Has(const std::vector<int>& states, int state) {
    return std::ranges::count(states, state) != 0;
  }

  /// Whether it is a final state with no `Resume` rule.
  [[nodiscard]] bool IsEnd(int state) const {
    const auto resumes = [&](const Section& section) {
      return IsWithin(section.owner, state) && graph_.RegionOf(section.owner) == kNone &&
             std::ranges::any_of(section.rules, [](const Rule& rule) {
               return std::ranges::count(rule.options, kResume, &Option::target) != 0;
             });
    };
    return graph_.SectionOf(state).isFinal && std::ranges::none_of(graph_.sections, resumes);
  }

  void ForgetRegions(const std::vector<int>& states) {
    for (const int state : states) places_[state].clear(), back_[state].clear();
  }

  // ---- Pauses

  [[nodiscard]] bool HasPair(int state) const {
    const Section& section = graph_.SectionOf(state);
    return section.pausesActions && section.actions.contains(Call::Exit);
  }

  /// Whether the place is remembered, and its region is active or may be resumed itself.
  [[nodiscard]] bool MayBeResumed(int region, int place, const std::vector<int>& active) const {
    if (!places_.contains(region) ||
        std::ranges::count(places_.at(region), place, &Place::number) == 0)
      return false;
    if (region == kNone || Has(active, region)) return true;
    for (const auto& [outer, places] : places_) {
      for (const Place& holder : places) {
        if (outer != region && Has(holder.states, region) &&
            MayBeResumed(outer, holder.number, active))
          return true;
      }
    }
    return false;
  }

  /// Gives their states: those of outer regions first, then those of newer places, then the first
  /// left.
  std::vector<int> TakePauses(const std::function<bool(const Pause&)>& test) {
    std::ranges::sort(pauses_, {}, [this](const Pause& pause) {
      return std::tuple{graph_.Path(pause.region).size(), &graph_.SectionOf(pause.region),
                        -pause.place, pause.left};
    });
    std::vector<int> states;
    for (const Pause& pause : pauses_) {
      if (test(pause)) states.push_back(pause.state);
    }
    std::erase_if(pauses_, test);
    return states;
  }

  /// Those that are inside `outer`, each after those inside it.
  void EndPauses(std::vector<int>& ending, int outer) {
    for (const int state : std::vector{ending}) {
      if (!IsInside(state, outer) || std::erase(ending, state) == 0) continue;
      EndPauses(ending, state);
      Act(graph_.SectionOf(state).actions.at(Call::Exit));
    }
  }

  // ---- Places

  void ForgetPlacesIn(int region, int state) {
    std::erase_if(places_[region],
                  [&](const Place& place) { return std::ranges::count(place.states, state) != 0; });
  }

  void Push(int region, int target) {
    ForgetPlacesIn(region, target);
    std::vector<Place>& places = places_[region];
    places.push_back({ActiveIn(region), {}, marks_, ++pushCount_});
    for (const int state : active_) places.back().times[state] = TimeIn(state);
    std::set<int> pushed;
    for (const Section& section : graph_.sections) {
      for (const Rule& rule : section.rules) {
        for (const Option& option : rule.options) {
          const bool isOwn =
              graph_.RegionOf(option.target >= 0 ? option.target : section.owner) == region;
          if (rule.pushes && option.target != kStay && isOwn) pushed.insert(option.target);
        }
      }
    }
    if (places.size() > pushed.size() + 1) places.erase(places.begin());
  }

  void Exit(int state, bool isPause) {
    StateAction(Call::Exit, state, isPause);
    Hook(Call::Exit, state);
    std::erase(active_, state);
    stayed_.erase(state);
    dueInstants_.erase(state);
    cooldownEnds_[state] = now_ + graph_.SectionOf(state).cooldown * kFrame;
    marks_[state].clear();
    marks_[kNone].clear();
    DropStateEvent(state);
    DropStateEvent(kNone);
  }

  // ---- Actions

  void Act(int action) {
    mind.Note(Call::Action, action);
    if (shownData_ || dispatchedData_)
      mind.Note(Call::Action, shownData_ ? *shownData_ : *dispatchedData_);
  }

  void Assign(int assignment) {
    const auto [v0, v1] = variables;
    const int end = mind.Mood() - 4;
    const auto count = static_cast<std::uint64_t>(std::abs(end - 2)) + 1;
    const int drawn = assignment == kRandomAssignment ? static_cast<int>(Draw() % count) : 0;
    // Each step is rounded by itself.
    const volatile double scaled = v1 * 0.1;
    const double values[] = {v0 + 1,
                             0,
                             scaled + (v0 != 2 ? dt_ / (v0 - 2) : 0),
                             std::min(std::abs(v1 - mind.Mood()), 3.0),
                             static_cast<double>(shownData_.value_or(0)),
                             static_cast<double>(std::min(2, end) + drawn)};
    const double before = std::exchange(variables[assignment < 2 ? 0 : 1], values[assignment]);
    changedVariable_ = changedVariable_ || before != values[assignment];
  }

  void RunActions(const Rule& rule) {
    if (rule.action != 0) Act(rule.action);
    if (rule.assignment != kNone) Assign(rule.assignment);
    if (rule.sent != kNone) Send(rule.sent);
  }

  void StateAction(Call call, int state, bool isPause = false) {
    const Section& section = graph_.SectionOf(state);
    if (section.actions.contains(call) && !(isPause && section.pausesActions))
      Act(section.actions.at(call));
    if (!section.assignments.contains(call)) return;
    const int assignment = section.assignments.at(call);
    const bool isUndone = section.assignments.contains(Call::Exit) &&
                          (section.assignments.at(Call::Exit) < 2) == (assignment < 2);
    if (call != Call::Enter || !isPause || isUndone) Assign(assignment);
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
      if (!IsInside(level, graph_.RegionOf(state))) continue;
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
  double dt_ = 0;
  std::vector<int> active_;  ///< In the order of entering.
  std::set<int> stayed_;     ///< In this tick.
  std::map<int, int> entered_, cooldownEnds_, lastChild_;
  /// Each with the moment of its change, and whether a wait made that.
  std::map<int, std::pair<int, bool>> dueInstants_;
  bool isByWait_ = false;         ///< The latest change.
  bool changedVariable_ = false;  ///< In this pass.
  Data shownData_, dispatchedData_;
  std::string previousName_, nextName_;  ///< Of the latest change.
  int default_;
  std::map<int, std::vector<int>> back_;  ///< By region.
  int forced_ = kNone;
  std::vector<Sent> sent_;
  std::map<int, Press> presses_;
  int turn_ = kNone;
  bool turnWaits_ = false;  ///< It is the first of `sent_`.
  Marks marks_;
  std::map<int, std::pair<int, int>> streaks_;  ///< By section: a target, and a count.
  std::map<int, std::vector<Place>> places_;    ///< By region, the newest last.
  std::vector<Pause> pauses_;
  int pushCount_ = 0;
  std::uint64_t random_;
};

}  // namespace test
