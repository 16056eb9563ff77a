#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "stance/core/detail/scoped_flag.hpp"
#include "stance/graph/detail/run/events.hpp"
#include "stance/graph/detail/run/game_calls.hpp"
#include "stance/graph/detail/run/places.hpp"

namespace stance::detail {

/// Whether a change may be made, and which state says no.
struct GuardAnswer {
  [[nodiscard]] bool Allows() const { return result == ChangeResult::Allowed; }

  ChangeResult result = ChangeResult::Allowed;
  const StateLabel* refusedBy = &kNoState;
  bool isCoolingDown = false;
};

/// One change of one agent, at the call's moment. Rules, verbs and reloads all change state through
/// this.
///
/// The instance follows each exit and enter as it happens. If a hook throws, the agent is thus in
/// exactly the states that it has entered and not exited, which may be a parent with no child.
class Change {
 public:
  /// To the root is a stop.
  Change(Call& call, ResolvedTarget target) : call_{call}, target_{target} {
    const Reach reach{graph_, instance_, *target.state};
    const ProgramState& area = *reach.area;
    const ProgramState& parent = graph_.states[reach.top->parent];
    scope_ = area.scope;
    std::fill_n(kept_.begin() + area.lane, area.width, StateIndex{0});
    if (parent.lane == area.lane) kept_[area.lane] = parent.index;
    to_ = kept_;
    if (target.kind == Target::Kind::Back || Resumes()) {
      const Places places = PlacesOf(target.scope);
      Lanes wanted = Resumes() ? places.At(0) : places.Back();
      if (places.Innermost(wanted) == nullptr) wanted = {target.state->index};
      Descend(graph_, &instance_, *reach.top, wanted, to_);
    } else if (target.state->depth != 0) {
      Descend(graph_, &instance_, *reach.top, {&target.state->index, 1}, to_);
    }
    previous_ = &graph_.states[from_[area.lane]];
    next_ = &graph_.states[to_[area.lane]];
  }

  /// Neither asks, exits nor enters the `kept` states. It is not for `Make`.
  Change(Call& call, const Lanes& kept, const Lanes& to, const StateLabel& previous,
         const StateLabel& next)
      : call_{call}, kept_{kept}, to_{to}, previous_{&previous}, next_{&next} {}

  [[nodiscard]] const Lanes& Kept() const { return kept_; }
  [[nodiscard]] const Lanes& To() const { return to_; }
  /// The innermost that holds all that it changes, or the root.
  [[nodiscard]] const ProgramState& Region() const {
    return graph_.states[graph_.scopes[scope_].region];
  }

  /// Asks the states being left, inside out, and then those being entered, outside in.
  [[nodiscard]] GuardAnswer Ask(bool onlyAsking = false) const {
    if (!graph_.hasGuards) return {};
    const Shown shown{*this, onlyAsking};
    GuardAnswer answer;
    ForEachLeft([&](const ProgramState& state) {
      const Hook& guard = graph_.HooksOf(state).canExit;
      if (answer.Allows() && guard && !guard(call_.ContextFor(state), nullptr))
        answer = {ChangeResult::ExitRefused, &state};
    });
    ForEachEntered([&](const ProgramState& state) {
      if (!answer.Allows() || Resumes()) return;
      const Hook& guard = graph_.HooksOf(state).canEnter;
      const bool isCoolingDown = IsCoolingDown(state);
      if (isCoolingDown || (guard && !guard(call_.ContextFor(state), nullptr)))
        answer = {ChangeResult::EnterRefused, &state, isCoolingDown};
    });
    return answer;
  }

  /// Exits, switches, enters and reports. `rule` is null if code asked for the change.
  void Make(const Rule* rule = nullptr, bool forced = false) {
    const bool pushes = rule != nullptr && rule->pushes && Push();
    Exit(pushes);
    if (rule != nullptr && rule->actions.count != 0) RunRuleActions(*rule);
    if (to_[0] == 0) {
      Clear(graph_, instance_);
    } else if (from_[0] == 0) {
      StartAfresh(*target_.state);
    } else {
      if (Resumes()) TakePlace(pushes ? 1 : 0);
      Places places = PlacesOf(scope_);
      const ProgramState* const reached = places.Innermost(to_);
      if (places.Innermost(from_) != reached) places.SetBack(from_);
      if (graph_.scopes[scope_].placeCount != 0) places.EraseWithin(*reached);
    }
    Enter();
    Report({}, rule, forced);
  }

  /// `isPause` is for a `push`.
  void Exit(bool isPause = false) const {
    if (call_.Outer() != nullptr) call_.EndTickInCrowds();
    const Shown shown{*this};
    ForEachLeft([&](const ProgramState& state) {
      HookContext& context = call_.ContextFor(state);
      RunActions(call_, state.onExit, isPause);
      if (const Hook& hook = graph_.HooksOf(state).onExit) hook(context, nullptr);
      if (state.cooldownSlot != kNone) {
        const Duration length = ReadLength(call_, state.cooldown);
        graph_.slots[state.cooldownSlot].Set(
            &instance_, length != kForEver ? call_.Now() + length : kLongestDuration);
      }
      if (state.region == state.index && !isPause) PlacesOf(state.scope).Clear();
      Forget(state);
      Forget(graph_.states[0]);
      Store(&instance_, graph_.layout.lanes.Of(state.lane),
            state.depth != state.laneDepth ? state.parent : StateIndex{0});
    });
  }

  /// Makes the instance a new one.
  void StartAfresh(const ProgramState& defaultState) const {
    Clear(graph_, instance_);
    if (call_.extras != nullptr) call_.extras->overflowHandled = call_.extras->overflow.size();
    SeedIfNew(graph_, call_.Frame().agent, instance_);
    GiveFirstValues(graph_, instance_);
    instance_.mark = graph_.mark;
    instance_.defaultState = defaultState.index;
  }

  void Enter() const {
    const Shown shown{*this};
    ForEachEntered([&](const ProgramState& state) {
      const ProgramState& parent = graph_.states[state.parent];
      // A hook that threw in a `Resume` may have left another state's visit here.
      if (!Resumes() && state.visit.count > sizeof(Duration)) Wipe(state);
      if (!Resumes() && state.region == state.index) PlacesOf(state.scope).Clear();
      const Duration spent = Resumes() ? Places::TimeSpent(instance_.Bytes(), state) : 0;
      // No child is older than its parent.
      Store(&instance_, state.visit.first,
            (std::max)(call_.Now() - spent, parent.Entered(instance_)));
      Store(&instance_, graph_.layout.lanes.Of(state.lane), state.index);
      if (parent.historySlot != kNone)
        graph_.slots[parent.historySlot].Set(&instance_, state.index);
      if (call_.variable->followers) [[unlikely]]
        ReportEntry(state);
      HookContext& context = call_.ContextFor(state);
      if (const Hook& hook = graph_.HooksOf(state).onEnter) hook(context, nullptr);
      RunActions(call_, state.onEnter, Resumes());
    });
  }

  /// Tells the logs and the observer of the change, or of its refusal.
  void Report(GuardAnswer answer, const Rule* rule = nullptr, bool forced = false) const {
    if (call_.variable->observer || call_.variable->followers) [[unlikely]]
      Report(call_, *previous_, *next_, answer, rule, forced);
  }

  STANCE_DETAIL_NOINLINE static void Report(Call& call, const StateLabel& from,
                                            const StateLabel& to, GuardAnswer answer,
                                            const Rule* rule, bool forced) {
    GraphChangeReport report{
        from.id, to.id, from.name, to.name, answer.result, answer.refusedBy->name, {}, 0, forced};
    if (rule != nullptr) {
      report.rule = call.graph->Text(rule->text);
      report.line = rule->line;
    }
    void* const agent = call.Frame().agent;
    call.variable->followers.ForEach(
        [&](AgentObserver& follower) { follower.OnReport(agent, report); });
    // A copy, as the observer may replace itself.
    const std::shared_ptr<AgentObserver> observer = call.variable->observer;
    if (observer == nullptr || call.observing) return;
    const ScopedFlag observing{call.observing};
    observer->OnReport(agent, report);
  }

 private:
  /// Shows the change in the context, for as long as it lives.
  class Shown {
   public:
    explicit Shown(const Change& change, bool onlyAsking = false) : frame_{change.call_.Frame()} {
      frame_.previous = change.previous_;
      frame_.next = change.next_;
      frame_.resuming = change.Resumes();
      frame_.onlyAsking = onlyAsking;
    }
    Shown(const Shown&) = delete;
    Shown& operator=(const Shown&) = delete;
    ~Shown() {
      frame_.previous = frame_.next = &kNoState;
      frame_.resuming = frame_.onlyAsking = false;
    }

   private:
    HookFrame& frame_;
  };

  [[nodiscard]] bool Resumes() const { return target_.kind == Target::Kind::Resume; }
  [[nodiscard]] Places PlacesOf(StateIndex scope) const {
    return {graph_, instance_, graph_.scopes[scope]};
  }

  /// The first depth in that lane that the change concerns.
  [[nodiscard]] std::size_t FirstChanged(const ProgramState& leaf) const {
    return (std::max<std::size_t>)(graph_.states[kept_[leaf.lane]].depth + 1, leaf.laneDepth);
  }

  template <class TVisit>
  void ForEachLeft(TVisit visit) const {
    for (std::size_t lane = graph_.LaneCount(); lane-- > 0;) {
      const ProgramState& leaf = graph_.states[from_[lane]];
      for (std::size_t depth = leaf.depth, first = FirstChanged(leaf); depth >= first; --depth)
        visit(graph_.states[leaf.path[depth - 1]]);
    }
  }

  template <class TVisit>
  void ForEachEntered(TVisit visit) const {
    for (std::size_t lane = 0; lane < graph_.LaneCount(); ++lane) {
      const ProgramState& leaf = graph_.states[to_[lane]];
      for (std::size_t depth = FirstChanged(leaf); depth <= leaf.depth; ++depth)
        visit(graph_.states[leaf.path[depth - 1]]);
    }
  }

  [[nodiscard]] bool IsCoolingDown(const ProgramState& state) const {
    return state.cooldownSlot != kNone && target_.kind != Target::Kind::Back &&
           (graph_.Has(from_, state) || CooldownLeft(graph_, instance_, state, call_.Now()) != 0);
  }

  /// False if there is nothing to remember: the target is active, or its region isn't.
  bool Push() {
    const ProgramState& region = graph_.states[graph_.scopes[target_.scope].region];
    if (graph_.Has(from_, *target_.state) || (region.depth != 0 && !graph_.Has(from_, region)))
      return false;
    Places places = PlacesOf(target_.scope);
    if (!Resumes()) places.EraseWithin(*target_.state);
    places.Push(from_, call_.Now());
    return true;
  }

  void Wipe(const ProgramState& section) const {
    if (section.visit.count == sizeof(Duration))
      return Store(&instance_, section.visit.first, Duration{0});
    if (section.visit.count != 0)
      std::memset(instance_.Bytes() + section.visit.first, 0, section.visit.count);
  }

  /// Ends what a section remembers of one visit.
  void Forget(const ProgramState& section) const {
    Wipe(section);
    if (instance_.sentBytes != 0 || instance_.bufferedCount != 0) DropStateEvents(call_, section);
  }

  STANCE_DETAIL_NOINLINE void ReportEntry(const ProgramState& state) const {
    call_.variable->followers.ForEach(
        [&](AgentObserver& follower) { follower.OnEntered(call_.Frame().agent, state.name); });
  }

  /// Between top-level states the agent is in none, so an action that throws leaves it stopped.
  void RunRuleActions(const Rule& rule) const {
    struct StopOnThrow {
      const Change* change;
      ~StopOnThrow() {
        if (change != nullptr && change->instance_.state == 0)
          Clear(change->graph_, change->instance_);
      }
    } stopOnThrow{this};
    const Shown shown{*this};
    call_.Frame().state = rule.owner != 0 ? &graph_.states[rule.owner] : previous_;
    RunActions(call_, rule.actions);
    stopOnThrow.change = nullptr;
    Forget(graph_.states[0]);  // A state event that they have sent was about the state before.
  }

  /// Takes a remembered place's visits, and forgets the place.
  void TakePlace(std::size_t index) {
    Places places = PlacesOf(target_.scope);
    if (target_.scope == 0) places.Restore(index, graph_.states[0]);
    ForEachEntered([&](const ProgramState& state) { places.Restore(index, state); });
    places.Erase(index);
  }

  Call& call_;
  const LoadedGraph& graph_ = *call_.graph;
  Instance& instance_ = *call_.instance;
  ResolvedTarget target_{};  ///< As it was named, which may be a parent.
  StateIndex scope_ = 0;
  Lanes from_ = call_.Active();
  Lanes kept_ = from_;
  Lanes to_;
  // The innermost states that hooks and observers are told of: those of the first lane that
  // changes.
  const StateLabel* previous_;
  const StateLabel* next_;
};

}  // namespace stance::detail
