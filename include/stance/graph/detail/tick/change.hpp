#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>

#include "stance/core/detail/scoped_flag.hpp"
#include "stance/graph/detail/tick/event_queue.hpp"
#include "stance/graph/detail/tick/pauses.hpp"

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
/// Between top-level states that is none, and the instance's `heading` keeps the agent running.
class Change {
 public:
  /// To the root is a stop.
  STANCE_DETAIL_INLINE Change(Call& call, ResolvedTarget target) : call_{call}, target_{target} {
    graph_.ReadActive(*call_.instance, from_);
    kept_[0] = to_[0] = from_[0];
    if (graph_.LaneCount() != 1) kept_ = to_ = from_;
    const Reach reach{graph_, from_, *target.state};
    const ProgramState& area = *reach.area;
    scope_ = area.scope;
    kept_[area.lane] = reach.top->parentInLane;
    if (area.width == 1 && !graph_.hasHistory && target.kind == Target::Kind::State &&
        target.state->depth != 0) {
      to_[area.lane] = target.state->leaf;
    } else {
      FindLanes(reach);
    }
    previous_ = &graph_.states[from_[area.lane]];
    next_ = &graph_.states[to_[area.lane]];
  }

  /// Neither exits nor enters the `kept` states, and remembers no place. With `hasVisits`, the
  /// instance holds the visits of those that it enters already.
  Change(Call& call, const Lanes& kept, const Lanes& to, const StateLabel& previous,
         const StateLabel& next, bool hasVisits = false)
      : call_{call},
        from_{call.Active()},
        kept_{kept},
        to_{to},
        previous_{&previous},
        next_{&next},
        hasVisits_{hasVisits} {}

  /// Exits every state, and begins a new instance with that default.
  static Change Start(Call& call, const ProgramState& first) {
    Lanes to{};
    Descend(*call.graph, nullptr, call.graph->states[0], {&first.index, 1}, to);
    Change change{call, {}, to, call.Current(), call.graph->states[to[0]]};
    change.target_ = {&first};
    change.starts_ = true;
    return change;
  }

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
      const Hook& guard = state.bound->canExit;
      if (answer.Allows() && Refuses(guard, state)) answer = {ChangeResult::ExitRefused, &state};
    });
    ForEachEntered([&](const ProgramState& state) {
      if (!answer.Allows() || Resumes()) return;
      const Hook& guard = state.bound->canEnter;
      const bool isCoolingDown = IsCoolingDown(state);
      if (isCoolingDown || Refuses(guard, state))
        answer = {ChangeResult::EnterRefused, &state, isCoolingDown};
    });
    return answer;
  }

  /// Exits, switches, reports and enters. `rule` is null if code asked for the change.
  void Make(const Rule* rule = nullptr, bool forced = false) {
    rule_ = rule;
    forced_ = forced;
    pushes_ = rule != nullptr && rule->pushes && MayPush();
    Run();
  }

  /// Only the first part, for a reload.
  void Exit() {
    const Shown shown{*this, false};
    ExitStates();
  }

  /// Tells the logs and the observer of its refusal.
  void Report(GuardAnswer answer, const Rule* rule = nullptr) const {
    if (call_.holder->observer || call_.holder->followers) [[unlikely]]
      Report(call_, *previous_, *next_, answer, rule, false);
  }

  STANCE_DETAIL_NOINLINE static void Report(Call& call, const StateLabel& from,
                                            const StateLabel& to, GuardAnswer answer,
                                            const Rule* rule, bool forced) {
    if (call.IsLost()) return;
    GraphChangeReport report{
        from.id, to.id, from.name, to.name, answer.result, answer.refusedBy->name, {}, 0, forced};
    if (rule != nullptr) {
      report.rule = call.graph->Text(rule->text);
      report.line = rule->line;
    }
    void* const agent = call.Frame().agent;
    call.holder->followers.ForEach([&](AgentObserver& follower) {
      follower.OnReport(agent, report);
      if (!answer.Allows() || call.graph->LaneCount() == 1 || to.name.empty()) return;
      for (const StateIndex leaf : call.Active()) {
        if (leaf != 0) follower.OnActive(agent, call.graph->states[leaf].name);
      }
    });
    // A copy, as the observer may replace itself.
    const std::shared_ptr<AgentObserver> observer = call.holder->observer;
    if (observer == nullptr || call.observing) return;
    const ScopedFlag observing{call.observing};
    observer->OnReport(agent, report);
    call.Relocate();
  }

 private:
  /// Shows the change in the context, for as long as it lives.
  class Shown {
   public:
    Shown(const Change& change, bool onlyAsking) : frame_{change.call_.Frame()} {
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

  /// For where regions, a history or a remembered place have a say.
  STANCE_DETAIL_NOINLINE void FindLanes(const Reach& reach) {
    std::fill_n(kept_.begin() + reach.area->lane + 1, reach.area->width - 1, StateIndex{0});
    to_ = kept_;
    if (target_.kind == Target::Kind::Back || Resumes()) {
      const Places places = PlacesOf(target_.scope);
      Lanes wanted = Resumes() ? places.At(0) : places.Back();
      if (places.Innermost(wanted) == nullptr) wanted = {target_.state->index};
      Descend(graph_, call_.instance, *reach.top, wanted, to_);
    } else if (target_.state->depth != 0) {
      Descend(graph_, call_.instance, *reach.top, {&target_.state->index, 1}, to_);
    }
  }

  [[nodiscard]] bool Refuses(const Hook& guard, const ProgramState& state) const {
    return guard && (call_.SetContextFor(state), !call_.Run(guard));
  }

  void Run() {
    struct OnThrow {
      Call* call;
      ~OnThrow() {
        Instance* const instance = call != nullptr ? call->Attended() : nullptr;
        if (instance == nullptr) return;
        if (instance->state != 0) instance->heading = 0;
        if (instance->state == 0 && instance->heading == 0)
          Clear(*call->graph, *instance);  // It was being stopped.
      }
    } onThrow{&call_};
    const Shown shown{*this, false};
    if (pushes_) Push();
    ExitStates();
    if (graph_.hasPauses && !pushes_) EndPausesAfterExits();
    if (rule_ != nullptr && rule_->actions.count != 0) {
      call_.instance->heading = target_.state->index;
      call_.Frame().state = rule_->owner != 0 ? &graph_.states[rule_->owner] : previous_;
      RunActions(call_, rule_->actions);
      Forget(graph_.states[0]);  // A state event that they have sent was about the state before.
    }
    Switch();
    if (call_.holder->observer || call_.holder->followers) [[unlikely]]
      ReportAsMade();
    EnterStates();
    onThrow.call = nullptr;
  }

  STANCE_DETAIL_INLINE void ExitStates() {
    if (call_.Outer() != nullptr) call_.EndTickInCrowds();
    ForEachLeft([&](const ProgramState& state) STANCE_DETAIL_INLINE {
      if (graph_.hasPauses && !pushes_) EndPausesIn(state);
      call_.SetContextFor(state);
      if (state.onExit.count != 0) RunActions(call_, state.onExit, pushes_);
      if (const Hook& hook = state.bound->onExit) call_.Run(hook);
      if (state.cooldownSlot != kNone) {
        const Duration length = RequireLength(call_, state.cooldown);
        graph_.slots[state.cooldownSlot].Set(
            call_.instance, length != kForEver ? call_.Now() + length : kLongestDuration);
      }
      if (pushes_) {
        if (state.hasOnceOnExit) PlacesOf(target_.scope).SetPaused(0, state, true);
      } else if (state.region == state.index) {
        PlacesOf(state.scope).Clear();
      }
      Forget(state);
      Forget(graph_.states[0]);
      SetLane(state.lane, state.parentInLane);
    });
  }

  /// All that lies between the exits and the enters, and runs no hook.
  STANCE_DETAIL_INLINE void Switch() {
    if (call_.IsLost()) return;
    if (to_[0] == 0) return Clear(graph_, *call_.instance);
    if (target_.state != nullptr && (starts_ || call_.instance->mark == 0)) {
      StartAfresh();
    } else if (target_.state != nullptr) {
      if (Resumes()) TakePlace(pushes_ ? 1 : 0);
      PlacesOf(scope_).NoteChange(from_, to_);
    } else if (hasVisits_) {
      PlacesOf(0).EraseWithin(*Reached());
    }
    if (graph_.hasFinal && EntersFinalThatForgets()) ForgetPlaces();
    Instance& instance = *call_.instance;
    ForEachEntered([&](const ProgramState& state) STANCE_DETAIL_INLINE {
      last_ = &state;
      if (hasVisits_) return;
      // A hook that threw may have left another state's visit here.
      if (!Resumes() && state.visit.count > sizeof(Duration)) Wipe(state);
      if (!Resumes() && state.region == state.index) PlacesOf(state.scope).Clear();
      const Duration spent = Resumes() ? Places::TimeSpent(instance.Bytes(), state) : 0;
      // No child is older than its parent.
      const Duration earliest =
          state.depth != 1 ? graph_.states[state.parent].Entered(instance) : 0;
      Store(&instance, state.visit.first, (std::max)(call_.Now() - spent, earliest));
    });
    instance.heading = last_ == nullptr           ? StateIndex{0}
                       : target_.state != nullptr ? target_.state->index
                                                  : last_->index;
  }

  STANCE_DETAIL_NOINLINE void StartAfresh() const {
    Instance& instance = *call_.instance;
    Clear(graph_, instance);
    if (call_.extras != nullptr) call_.extras->overflowHandled = call_.extras->overflow.size();
    GiveFirstValues(graph_, instance);
    instance.mark = graph_.mark;
    instance.defaultState = instance.heading = target_.state->index;
    SeedIfNew(graph_, call_.Frame().agent, instance);
  }

  /// The observer sees the agent in its new states, though their hooks have yet to run.
  STANCE_DETAIL_NOINLINE void ReportAsMade() const {
    struct Restore {
      const Change& change;
      ~Restore() {
        Instance* const instance = change.call_.Attended();
        for (std::size_t lane = 0;
             instance != nullptr && instance->mark != 0 && lane < change.graph_.LaneCount(); ++lane)
          Store(instance, change.graph_.layout.lanes.Of(lane), change.kept_[lane]);
      }
    } restore{*this};
    for (std::size_t lane = 0; lane < graph_.LaneCount(); ++lane) SetLane(lane, to_[lane]);
    Report(call_, *previous_, *next_, {}, rule_, forced_);
  }

  STANCE_DETAIL_INLINE void EnterStates() {
    ForEachEntered([&](const ProgramState& state) STANCE_DETAIL_INLINE {
      SetLane(state.lane, state.index);
      if (&state == last_) call_.instance->heading = 0;
      if (graph_.hasHistory && graph_.states[state.parent].historySlot != kNone)
        graph_.slots[graph_.states[state.parent].historySlot].Set(call_.instance, state.index);
      if (call_.holder->followers && !call_.IsLost()) [[unlikely]]
        ReportEntry(state);
      call_.SetContextFor(state);
      if (const Hook& hook = state.bound->onEnter) call_.Run(hook);
      if (state.onEnter.count != 0) RunActions(call_, state.onEnter, SkipsOnceOnEnter(state));
    });
  }

  void SetLane(std::size_t lane, StateIndex state) const {
    Store(call_.instance, graph_.layout.lanes.Of(lane), state);
  }

  /// A `Resume` skips it, unless the state's `once on exit` has run since it was last entered.
  [[nodiscard]] bool SkipsOnceOnEnter(const ProgramState& state) const {
    return Resumes() && (!state.hasOnceOnExit || wasPaused_[NumberAmongActive(state)]);
  }

  /// Differs for any two states that can be active at once.
  static std::size_t NumberAmongActive(const ProgramState& state) {
    return state.lane * kMaxDepth + state.depth - 1;
  }

  [[nodiscard]] bool Resumes() const { return target_.kind == Target::Kind::Resume; }
  [[nodiscard]] Places PlacesOf(StateIndex scope) const {
    return {graph_, *call_.instance, graph_.scopes[scope]};
  }

  template <class TVisit>
  STANCE_DETAIL_INLINE void ForEachLeft(TVisit visit) const {
    const ProgramState* const states = graph_.states.data();
    for (std::size_t lane = graph_.LaneCount(); lane-- > 0;) {
      const StateIndex kept = kept_[lane];
      for (StateIndex index = from_[lane]; index != kept && index != 0;) {
        const ProgramState& state = states[index];
        index = state.parentInLane;
        visit(state);
      }
    }
  }

  template <class TVisit>
  STANCE_DETAIL_INLINE void ForEachEntered(TVisit visit) const {
    const ProgramState* const states = graph_.states.data();
    for (std::size_t lane = 0, count = graph_.LaneCount(); lane < count; ++lane) {
      if (to_[lane] == kept_[lane]) continue;
      const ProgramState& leaf = states[to_[lane]];
      std::size_t depth = kept_[lane] != 0 ? states[kept_[lane]].depth : leaf.laneDepth - 1U;
      for (const std::size_t last = leaf.depth; depth < last; ++depth)
        visit(states[leaf.path[depth]]);
    }
  }

  [[nodiscard]] bool IsCoolingDown(const ProgramState& state) const {
    return state.cooldownSlot != kNone && target_.kind != Target::Kind::Back &&
           (graph_.Has(from_, state) ||
            CooldownLeft(graph_, *call_.instance, state, call_.Now()) != 0);
  }

  /// False if the target is active, its region isn't, or the place would be forgotten at once.
  [[nodiscard]] STANCE_DETAIL_NOINLINE bool MayPush() const {
    const ProgramState& region = graph_.states[graph_.scopes[target_.scope].region];
    return !graph_.Has(from_, *target_.state) && (region.depth == 0 || graph_.Has(from_, region)) &&
           !EntersFinalThatForgets();
  }

  /// The new place needs the visits that the exits will wipe, so it comes before them.
  STANCE_DETAIL_NOINLINE void Push() {
    if (graph_.hasPauses) EndPausesIn(graph_.states[0]);
    Places places = PlacesOf(target_.scope);
    if (!Resumes()) places.EraseWithin(*target_.state);
    places.Push(from_, call_.Now());
  }

  /// Whether it enters a final state that forgets every place.
  [[nodiscard]] bool EntersFinalThatForgets() const {
    return kept_[0] == 0 && graph_.Level(graph_.states[to_[0]], 1).forgetsPlaces;
  }

  /// Forgets every place, except those of the regions that it enters.
  STANCE_DETAIL_NOINLINE void ForgetPlaces() const {
    for (const Scope& scope : graph_.scopes) {
      if (!graph_.Has(to_, graph_.states[scope.region]))
        Places{graph_, *call_.instance, scope}.EraseAll();
    }
  }

  /// The state whose places it erases, as the agent has come there by another way. Or null.
  [[nodiscard]] const ProgramState* Reached() const {
    return target_.state != nullptr || hasVisits_ ? PlacesOf(scope_).Innermost(to_) : nullptr;
  }

  STANCE_DETAIL_NOINLINE void EndPausesIn(const ProgramState& outer) const {
    EndPauses(call_, outer,
              EndedPauses{.call = call_,
                          .from = from_,
                          .kept = kept_,
                          .to = to_,
                          .scope = target_.scope,
                          .pushed = pushes_ ? target_.state : nullptr,
                          .reached = Reached(),
                          .resumes = Resumes(),
                          .entersWithMemory = Resumes() || hasVisits_,
                          .forgetsAll = starts_ || to_[0] == 0 || EntersFinalThatForgets()});
  }

  STANCE_DETAIL_NOINLINE void EndPausesAfterExits() const {
    if (call_.instance->mark == 0) return;
    // The agent may be in no state, and an action may throw.
    call_.instance->heading = target_.state != nullptr ? target_.state->index : to_[0];
    EndPausesIn(graph_.states[0]);
    // A state event that they have sent was about the state before.
    if (from_ != kept_) Forget(graph_.states[0]);
  }

  STANCE_DETAIL_INLINE void Wipe(const ProgramState& section) const {
    if (section.visit.count == sizeof(Duration))
      return Store(call_.instance, section.visit.first, Duration{0});
    if (section.visit.count != 0)
      std::memset(call_.instance->Bytes() + section.visit.first, 0, section.visit.count);
  }

  /// Ends what a section remembers of one visit.
  STANCE_DETAIL_INLINE void Forget(const ProgramState& section) const {
    Wipe(section);
    if (call_.instance->HasEvents()) DropStateEvents(call_, section);
  }

  STANCE_DETAIL_NOINLINE void ReportEntry(const ProgramState& state) const {
    call_.holder->followers.ForEach(
        [&](AgentObserver& follower) { follower.OnEntered(call_.Frame().agent, state.name); });
  }

  /// Takes a remembered place's visits, and forgets the place.
  STANCE_DETAIL_NOINLINE void TakePlace(std::size_t index) {
    Places places = PlacesOf(target_.scope);
    if (target_.scope == 0) places.Restore(index, graph_.states[0]);
    ForEachEntered([&](const ProgramState& state) {
      wasPaused_[NumberAmongActive(state)] = places.IsPaused(index, state);
      places.Restore(index, state);
    });
    places.Erase(index);
  }

  Call& call_;
  const LoadedGraph& graph_ = *call_.graph;
  ResolvedTarget target_{};  ///< As it was named, which may be a parent.
  StateIndex scope_ = 0;
  Lanes from_{}, kept_{}, to_{};
  // The innermost states that hooks and observers are told of: those of the first lane that
  // changes.
  const StateLabel* previous_;
  const StateLabel* next_;
  const ProgramState* last_ = nullptr;  ///< To be entered.
  const Rule* rule_ = nullptr;
  std::bitset<kMaxRegions * kMaxDepth> wasPaused_;  ///< In the place that it resumes.
  bool forced_ = false, pushes_ = false, starts_ = false, hasVisits_ = false;
};

}  // namespace stance::detail
