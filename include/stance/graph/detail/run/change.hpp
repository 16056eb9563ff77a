#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "stance/core/detail/scoped_flag.hpp"
#include "stance/graph/detail/run/events.hpp"
#include "stance/graph/detail/run/game_calls.hpp"
#include "stance/graph/detail/run/memory.hpp"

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
  Change(Call& call, ResolvedTarget target) : Change{call, call.Current(), *target.state, 0} {
    // Targeting an active state re-enters it, so the target itself is never kept.
    while (kept_ + 1 < target_.depth && from_.path[kept_] == target_.path[kept_]) ++kept_;
    kind_ = target.kind;
  }

  /// Neither asks, exits nor enters the outer `kept` levels.
  Change(Call& call, const ProgramState& from, const ProgramState& target, std::size_t kept)
      : call_{call},
        graph_{*call.graph},
        instance_{*call.instance},
        from_{from},
        target_{target},
        to_{target.leaf == target.index ? target : graph_.states[target.leaf]},
        kept_{kept} {}

  [[nodiscard]] std::size_t Kept() const { return kept_; }

  /// Asks the states being left, inside out, and then those being entered, outside in.
  [[nodiscard]] GuardAnswer Ask(bool onlyAsking = false) const {
    if (!graph_.hasGuards) return {};
    const Shown shown{*this, onlyAsking};
    for (std::size_t depth = from_.depth; depth > kept_; --depth) {
      const ProgramState& state = graph_.Level(from_, depth);
      const Hook& guard = graph_.HooksOf(state).canExit;
      if (guard && !guard(call_.ContextFor(state), nullptr))
        return {ChangeResult::ExitRefused, &state};
    }
    for (std::size_t depth = kept_ + 1; depth <= to_.depth && !Resumes(); ++depth) {
      const ProgramState& state = graph_.Level(to_, depth);
      const Hook& guard = graph_.HooksOf(state).canEnter;
      if (IsCoolingDown(state)) return {ChangeResult::EnterRefused, &state, true};
      if (guard && !guard(call_.ContextFor(state), nullptr))
        return {ChangeResult::EnterRefused, &state};
    }
    return {};
  }

  /// Exits, switches, enters and reports. `rule` is null if code asked for the change.
  void Make(const Rule* rule = nullptr, bool forced = false) {
    Places places{graph_, instance_};
    const bool pushes = rule != nullptr && rule->pushes && !from_.IsWithin(target_);
    if (pushes) {
      if (!Resumes()) places.EraseWithin(target_);
      places.Push(from_, call_.Now());
    }
    Exit(pushes);
    if (rule != nullptr && rule->actions.count != 0) RunRuleActions(*rule);
    if (to_.depth == 0) {
      Clear(graph_, instance_);
    } else if (from_.depth == 0) {
      StartAfresh();
    } else if (&from_ != &to_ && !from_.isPassedOverByBack) {
      instance_.backState = from_.index;
    }
    if (Resumes()) TakePlace(places, pushes ? 1 : 0);
    Enter();
    Report({}, rule, forced);
  }

  /// `isPause` is for a `push`.
  void Exit(bool isPause = false) const {
    if (call_.Outer() != nullptr) call_.EndTickInCrowds();
    const Shown shown{*this};
    for (std::size_t depth = from_.depth; depth > kept_; --depth) {
      const ProgramState& state = graph_.Level(from_, depth);
      HookContext& context = call_.ContextFor(state);
      RunActions(call_, state.onExit, isPause);
      if (const Hook& hook = graph_.HooksOf(state).onExit) hook(context, nullptr);
      if (state.cooldownSlot != kNone) {
        const Duration length = ReadLength(call_, state.cooldown);
        graph_.slots[state.cooldownSlot].Set(
            &instance_, length != kForEver ? call_.Now() + length : kLongestDuration);
      }
      Forget(state);
      Forget(graph_.states[0]);
      instance_.SetEntered(depth - 1, 0);
      instance_.state = graph_.Level(from_, depth - 1).index;
    }
  }

  /// Makes the instance a new one, with the target as its default.
  void StartAfresh() const {
    Clear(graph_, instance_);
    if (call_.extras != nullptr) call_.extras->overflowHandled = call_.extras->overflow.size();
    SeedIfNew(graph_, call_.Frame().agent, instance_);
    GiveFirstValues(graph_, instance_);
    instance_.mark = graph_.mark;
    instance_.defaultState = target_.index;
  }

  void Enter() const {
    const Shown shown{*this};
    Places{graph_, instance_}.EraseWithin(to_);
    for (std::size_t level = kept_; level < to_.depth; ++level) {
      const ProgramState& state = graph_.Level(to_, level + 1);
      // No child is older than its parent.
      const Duration earliest = level > 0 ? instance_.Entered(level - 1) : 0;
      instance_.SetEntered(level, (std::max)(call_.Now() - resumedTimes_[level], earliest));
      instance_.state = state.index;
      HookContext& context = call_.ContextFor(state);
      if (const Hook& hook = graph_.HooksOf(state).onEnter) hook(context, nullptr);
      RunActions(call_, state.onEnter, Resumes());
    }
  }

  /// Tells the logs and the observer of the change, or of its refusal.
  void Report(GuardAnswer answer, const Rule* rule = nullptr, bool forced = false) const {
    if (call_.variable->observer || call_.variable->followers) [[unlikely]]
      Report(call_, from_, to_, answer, rule, forced);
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
      frame_.previous = &change.from_;
      frame_.next = &change.to_;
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

  [[nodiscard]] bool Resumes() const { return kind_ == Target::Kind::Resume; }

  [[nodiscard]] bool IsCoolingDown(const ProgramState& state) const {
    return state.cooldownSlot != kNone && kind_ != Target::Kind::Back &&
           (from_.IsWithin(state) || CooldownLeft(graph_, instance_, state, call_.Now()) != 0);
  }

  /// Ends what a section remembers of one visit.
  void Forget(const ProgramState& section) const {
    if (section.visitBytes.count != 0) {
      std::memset(instance_.Bytes() + section.visitBytes.first, 0, section.visitBytes.count);
    }
    if (instance_.sentBytes != 0 || instance_.bufferedCount != 0) DropStateEvents(call_, section);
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
    call_.Frame().state = rule.owner != 0 ? &graph_.states[rule.owner] : &from_;
    RunActions(call_, rule.actions);
    stopOnThrow.change = nullptr;
    Forget(graph_.states[0]);  // A state event that they have sent was about the state before.
  }

  /// Takes a remembered place's times and slots, and forgets the place.
  void TakePlace(Places& places, std::size_t index) {
    places.RestoreSlots(index, graph_.states[0]);
    for (std::size_t level = kept_; level < to_.depth; ++level) {
      resumedTimes_[level] = places.TimeAt(index, level);
      places.RestoreSlots(index, graph_.Level(to_, level + 1));
    }
    places.Erase(index);
  }

  Call& call_;
  const LoadedGraph& graph_;
  Instance& instance_;
  const ProgramState& from_;    ///< The innermost state before.
  const ProgramState& target_;  ///< As it was named, which may be a parent.
  const ProgramState& to_;      ///< The innermost state after.
  std::size_t kept_;
  Target::Kind kind_ = Target::Kind::State;
  std::array<Duration, kMaxDepth> resumedTimes_{};  ///< 0 unless it resumes.
};

}  // namespace stance::detail
