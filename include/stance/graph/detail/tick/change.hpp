#pragma once

#include <algorithm>
#include <bitset>
#include <cstring>

#include "stance/graph/detail/tick/pauses.hpp"
#include "stance/graph/detail/tick/route.hpp"
#include "stance/graph/detail/tick/waits.hpp"

namespace stance::detail {

/// One change of one agent, at the call's moment. Rules, verbs and reloads all change state through
/// this. Begin at `Make`.
///
/// The instance follows each exit and enter as it happens. If a hook throws, the agent is thus in
/// exactly the states that it has entered and not exited, which may be a parent with no child.
/// Between top-level states that is none, and the instance's `heading` keeps the agent running.
class Change {
 public:
  /// To the root is a stop.
  STANCE_DETAIL_INLINE Change(Call& call, ResolvedTarget target)
      : route{*call.graph, *call.instance, target}, call_{call}, target_{target} {}

  /// Neither exits nor enters the `kept` states, and remembers no place. With `hasVisits`, the
  /// instance holds the visits of those that it enters already.
  Change(Call& call, const Lanes& kept, const Lanes& to, const StateLabel& previous,
         const StateLabel& next, bool hasVisits = false)
      : route{*call.graph, call.Active(), kept, to, previous, next},
        call_{call},
        hasVisits_{hasVisits} {}

  /// The first of these, for where speed matters less than the size of the code.
  STANCE_DETAIL_NOINLINE static Change To(Call& call, ResolvedTarget target) {
    return {call, target};
  }

  /// Exits every state, and begins a new instance with that default.
  static Change Start(Call& call, const ProgramState& first) {
    Lanes to{};
    Descend(*call.graph, nullptr, call.graph->states[0], {&first.index, 1}, to);
    Change change{call, {}, to, call.Current(), call.graph->states[to[0]]};
    change.target_ = {&first};
    change.starts_ = true;
    return change;
  }

  /// Asks the states being left, inside out, and then those being entered, outside in.
  [[nodiscard]] STANCE_DETAIL_NOINLINE GuardAnswer Ask(bool onlyAsking = false) const {
    const Shown shown{*this, onlyAsking};
    GuardAnswer answer;
    route.ForEachLeft([&](const ProgramState& state) {
      if (answer.Allows() && Refuses(state.bound->canExit, state))
        answer = {ChangeResult::ExitRefused, &state};
    });
    if (Resumes()) return answer;
    route.ForEachEntered([&](const ProgramState& state) {
      if (!answer.Allows()) return;
      const bool isCoolingDown = IsCoolingDown(state);
      if (isCoolingDown || Refuses(state.bound->canEnter, state))
        answer = {ChangeResult::EnterRefused, &state, isCoolingDown};
    });
    return answer;
  }

  /// Exits, runs the rule's actions, switches, reports and enters. `rule` is null if code asked for
  /// the change.
  STANCE_DETAIL_NOINLINE void Make(const Rule* rule = nullptr, bool forced = false) {
    MendAfterThrow mend{&call_};
    const Shown shown{*this, false};
    if (rule != nullptr && rule->pushes) Push();
    ExitStates();
    if (graph_.hasPauses && !pushes_) EndPausesAfterExits();
    if (rule != nullptr && rule->actions.count != 0) RunActionsOf(*rule);
    if (!call_.IsLost()) Switch();
    if (IsObserved(call_)) [[unlikely]]
      ReportAsMade(rule, forced);
    EnterStates();
    mend.call = nullptr;
  }

  /// For a `Restore`, which runs only effects. `whenSwitched` is called once the agent is in all
  /// its new states, and before their effects.
  template <class TWhenSwitched>
  void MakeWithEffects(TWhenSwitched whenSwitched) {
    MendAfterThrow mend{&call_};
    const Shown shown{*this, false};
    route.ForEachLeft([this](const ProgramState& state) {
      if (graph_.hasPauses) EndPausesIn(state);
      RunEffects(call_, state, state.onExit, EffectLines::All);
      NoteExit(call_, state);
    });
    if (graph_.hasPauses) EndPausesAfterExits();
    if (call_.IsLost()) return;
    Switch();
    route.ForEachEntered([this](const ProgramState& state) { NoteEntry(call_, state); });
    call_.instance->heading = 0;
    whenSwitched();
    route.ForEachEntered([this](const ProgramState& state) {
      RunEffects(call_, state, state.onEnter,
                 SkipsOnceOnEnter(state) ? EffectLines::WithoutOnce : EffectLines::All);
    });
    mend.call = nullptr;
  }

  /// Only the first part, for a reload.
  void Exit() {
    const Shown shown{*this, false};
    ExitStates();
  }

  /// Tells the logs and the observer of its refusal.
  void Report(GuardAnswer answer, const Rule* rule = nullptr) const {
    if (IsObserved(call_)) ReportChange(call_, *route.previous, *route.next, answer, rule, false);
  }

  Route route;

 private:
  /// Shows the change in the context, for as long as it lives.
  class Shown {
   public:
    STANCE_DETAIL_INLINE Shown(const Change& change, bool onlyAsking)
        : frame_{change.call_.Frame()} {
      frame_.previous = change.route.previous;
      frame_.next = change.route.next;
      frame_.resuming = change.Resumes();
      frame_.onlyAsking = onlyAsking;
    }
    Shown(const Shown&) = delete;
    Shown& operator=(const Shown&) = delete;
    STANCE_DETAIL_INLINE ~Shown() {
      frame_.previous = frame_.next = &kNoState;
      frame_.resuming = frame_.onlyAsking = false;
    }

   private:
    HookFrame& frame_;
  };

  /// Acts unless `call` has been set to null.
  struct MendAfterThrow {
    STANCE_DETAIL_INLINE ~MendAfterThrow() {
      if (call != nullptr) Mend(*call);
    }

    STANCE_DETAIL_COLD static void Mend(Call& call) {
      Instance* const instance = call.Attended();
      if (instance == nullptr) return;
      if (instance->state != 0) instance->heading = 0;
      const bool wasStopping = instance->state == 0 && instance->heading == 0;
      if (wasStopping) Clear(*call.graph, *instance);
    }

    Call* call;
  };

  [[nodiscard]] bool Resumes() const { return target_.kind == Target::Kind::Resume; }
  [[nodiscard]] Places PlacesOf(StateIndex scope) const {
    return {graph_, *call_.instance, graph_.scopes[scope]};
  }

  // ---- The guards

  [[nodiscard]] bool Refuses(const Hook& guard, const ProgramState& state) const {
    if (!guard) return false;
    call_.SetContextFor(state);
    return !call_.Run(guard);
  }

  [[nodiscard]] bool IsCoolingDown(const ProgramState& state) const {
    if (state.cooldownSlot == kNone || target_.kind == Target::Kind::Back) return false;
    return graph_.Has(route.from, state) ||
           CooldownLeft(graph_, *call_.instance, state, call_.Now()) != 0;
  }

  // ---- Out

  STANCE_DETAIL_INLINE void ExitStates() {
    if (call_.Outer() != nullptr) [[unlikely]]
      call_.EndTickInCrowds();
    route.ForEachLeft([this, &call = call_](const ProgramState& state) STANCE_DETAIL_INLINE {
      if (!state.isPlain && graph_.hasPauses && !pushes_) EndPausesIn(state);
      call.SetContextFor(state);
      if (state.onExit.count != 0) RunActions(call, state.onExit, pushes_);
      if (state.bound->onExit) call.Run(state.bound->onExit);
      NoteExit(call, state);
    });
  }

  /// For a state whose exit hook has run.
  STANCE_DETAIL_INLINE void NoteExit(Call& call, const ProgramState& state) {
    if (!state.isPlain) EndVisit(state);
    Instance* const instance = call.instance;
    Store(instance, state.visit.first, Duration{0});
    Store(instance, state.laneOffset, state.parentInLane);
  }

  STANCE_DETAIL_NOINLINE void EndVisit(const ProgramState& state) {
    if (state.cooldownSlot != kNone) {
      const Duration length = RequireLength(call_, state.cooldown);
      const Duration end = length != kForEver ? call_.Now() + length : kLongestDuration;
      graph_.slots[state.cooldownSlot].Set(call_.instance, end);
    }
    if (pushes_ && state.hasOnceOnExit) PlacesOf(target_.scope).SetPaused(0, state, true);
    if (!pushes_ && state.region == state.index) PlacesOf(state.scope).Clear();
    Forget(state);
    Forget(graph_.states[0]);
  }

  /// Ends what a section remembers of one visit.
  STANCE_DETAIL_INLINE void Forget(const ProgramState& section) const {
    Wipe(section);
    if (section.namesStateEvent && call_.instance->HasEvents()) DropStateEvents(call_, section);
  }

  STANCE_DETAIL_INLINE void Wipe(const ProgramState& section) const {
    if (section.visit.count != 0)
      std::memset(call_.instance->Bytes() + section.visit.first, 0, section.visit.count);
  }

  STANCE_DETAIL_NOINLINE void RunActionsOf(const Rule& rule) const {
    call_.instance->heading = target_.state->index;
    call_.Frame().state = rule.owner != 0 ? rule.section : route.previous;
    RunActions(call_, rule.actions);
    Forget(graph_.states[0]);  // A state event that they have sent was about the state before.
  }

  // ---- Between the exits and the enters. None of this runs a hook.

  STANCE_DETAIL_INLINE void Switch() {
    if (route.to[0] == 0) return Clear(graph_, *call_.instance);
    Instance& instance = *call_.instance;
    if (target_.state == nullptr) {
      if (hasVisits_) PlacesOf(0).EraseWithin(*Reached());
    } else if (starts_ || instance.mark == 0) {
      StartAfresh();
    } else {
      if (Resumes()) TakePlace(pushes_ ? 1 : 0);
      NoteChangeInPlaces(graph_, instance, *route.region, route.from, route.to);
    }
    if (graph_.hasPushes && EntersFinalThatForgets()) ForgetPlaces();
    instance.heading = route.LastEntered();
    if (instance.heading != 0 && target_.state != nullptr) instance.heading = target_.state->index;
    if (hasVisits_) return;
    const Duration now = call_.Now();
    route.ForEachEntered([&](const ProgramState& state) STANCE_DETAIL_INLINE {
      const Duration entered = state.isPlain && !Resumes() ? now : BeginVisit(state, now);
      // No child is older than its parent.
      const Duration earliest =
          state.depth != 1 ? graph_.states[state.parent].Entered(instance) : 0;
      Store(&instance, state.visit.first, (std::max)(entered, earliest));
      if (entered < earliest && Resumes()) KeepBeatsAndCounts(call_, state, earliest - entered);
    });
  }

  /// Returns the moment from which the state's time counts.
  [[nodiscard]] STANCE_DETAIL_NOINLINE Duration BeginVisit(const ProgramState& state,
                                                           Duration now) const {
    if (Resumes()) return now - Places::TimeSpent(call_.instance->Bytes(), state);
    Wipe(state);  // A hook that threw may have left another state's visit here.
    if (state.region == state.index) PlacesOf(state.scope).Clear();
    return now;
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

  // ---- In

  /// The observer sees the agent in its new states, though their hooks have yet to run.
  STANCE_DETAIL_NOINLINE void ReportAsMade(const Rule* rule, bool forced) const {
    struct ShowKeptAgain {
      const Change& change;
      ~ShowKeptAgain() {
        Instance* const instance = change.call_.Attended();
        if (instance != nullptr && instance->mark != 0)
          change.SetLanes(*instance, change.route.kept);
      }
    } showKeptAgain{*this};
    SetLanes(*call_.instance, route.to);
    ReportChange(call_, *route.previous, *route.next, {}, rule, forced);
  }

  void SetLanes(Instance& instance, const Lanes& lanes) const {
    for (std::size_t lane = 0; lane < graph_.LaneCount(); ++lane)
      Store(&instance, graph_.layout.lanes.Of(lane), lanes[lane]);
  }

  STANCE_DETAIL_INLINE void EnterStates() {
    const StateIndex last = route.LastEntered();
    route.ForEachEntered([this, last, &call = call_](const ProgramState& state)
                             STANCE_DETAIL_INLINE {
                               if (state.index == last) call.instance->heading = 0;
                               NoteEntry(call, state);
                               if (call.holder->followers) [[unlikely]]
                                 ReportEntry(call, state);
                               call.SetContextFor(state);
                               if (state.bound->onEnter) call.Run(state.bound->onEnter);
                               if (state.onEnter.count != 0)
                                 RunActions(call, state.onEnter, SkipsOnceOnEnter(state));
                             });
  }

  STANCE_DETAIL_INLINE void NoteEntry(Call& call, const ProgramState& state) const {
    Store(call.instance, state.laneOffset, state.index);
    if (!state.isPlain && graph_.hasHistory) NoteInHistory(state);
  }

  void NoteInHistory(const ProgramState& state) const {
    const std::uint32_t slot = graph_.states[state.parent].historySlot;
    if (slot != kNone) graph_.slots[slot].Set(call_.instance, state.index);
  }

  // ---- `push`, `Resume` and pauses

  /// The new place needs the visits that the exits will wipe, so it comes before them. There is
  /// none if the target is active, its region isn't, or the place would be forgotten at once.
  STANCE_DETAIL_NOINLINE void Push() {
    const ProgramState& region = graph_.states[graph_.scopes[target_.scope].region];
    pushes_ = !graph_.Has(route.from, *target_.state) &&
              (region.depth == 0 || graph_.Has(route.from, region)) && !EntersFinalThatForgets();
    if (!pushes_) return;
    if (graph_.hasPauses) EndPausesIn(graph_.states[0]);
    Places places = PlacesOf(target_.scope);
    if (!Resumes()) places.EraseWithin(*target_.state);
    places.Push(route.from, call_.Now());
  }

  /// Takes a remembered place's visits, and forgets the place.
  STANCE_DETAIL_NOINLINE void TakePlace(std::size_t index) {
    Places places = PlacesOf(target_.scope);
    if (target_.scope == 0) places.Restore(index, graph_.states[0]);
    route.ForEachEntered([&](const ProgramState& state) {
      wasPaused_[NumberAmongActive(state)] = places.IsPaused(index, state);
      places.Restore(index, state);
    });
    places.Erase(index);
  }

  /// A `Resume` skips it, unless the state's `once on exit` has run since it was last entered.
  [[nodiscard]] bool SkipsOnceOnEnter(const ProgramState& state) const {
    return Resumes() && (!state.hasOnceOnExit || wasPaused_[NumberAmongActive(state)]);
  }

  /// Differs for any two states that can be active at once.
  static std::size_t NumberAmongActive(const ProgramState& state) {
    return state.lane * kMaxDepth + state.depth - 1;
  }

  /// Whether it enters a final state that forgets every place.
  [[nodiscard]] bool EntersFinalThatForgets() const {
    return route.kept[0] == 0 && graph_.Level(graph_.states[route.to[0]], 1).forgetsPlaces;
  }

  /// Forgets every place, except those of the regions that it enters.
  STANCE_DETAIL_NOINLINE void ForgetPlaces() const {
    for (const Scope& scope : graph_.scopes) {
      if (!graph_.Has(route.to, graph_.states[scope.region]))
        Places{graph_, *call_.instance, scope}.EraseAll();
    }
  }

  /// The state whose places it erases, as the agent has come there by another way. Or null.
  [[nodiscard]] const ProgramState* Reached() const {
    if (target_.state == nullptr && !hasVisits_) return nullptr;
    return PlacesOf(route.region->scope).Innermost(route.to);
  }

  STANCE_DETAIL_NOINLINE void EndPausesIn(const ProgramState& outer) const {
    EndPauses(call_, outer,
              EndedPauses{.call = call_,
                          .from = route.from,
                          .kept = route.kept,
                          .to = route.to,
                          .scope = target_.scope,
                          .pushed = pushes_ ? target_.state : nullptr,
                          .reached = Reached(),
                          .resumes = Resumes(),
                          .entersWithMemory = Resumes() || hasVisits_,
                          .forgetsAll = starts_ || route.to[0] == 0 || EntersFinalThatForgets()});
  }

  STANCE_DETAIL_NOINLINE void EndPausesAfterExits() const {
    if (call_.instance->mark == 0) return;
    // The agent may be in no state, and an action may throw.
    call_.instance->heading = target_.state != nullptr ? target_.state->index : route.to[0];
    EndPausesIn(graph_.states[0]);
    // A state event that they have sent was about the state before.
    if (route.from != route.kept) Forget(graph_.states[0]);
  }

  Call& call_;
  const LoadedGraph& graph_ = *call_.graph;
  ResolvedTarget target_{};                         ///< As it was named, which may be a parent.
  std::bitset<kMaxRegions * kMaxDepth> wasPaused_;  ///< In the place that it resumes.
  bool pushes_ = false, starts_ = false, hasVisits_ = false;
};

}  // namespace stance::detail
