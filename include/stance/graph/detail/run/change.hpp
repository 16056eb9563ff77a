#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "stance/core/detail/scoped_flag.hpp"
#include "stance/graph/detail/containers/list.hpp"
#include "stance/graph/detail/instance/invariant.hpp"
#include "stance/graph/detail/run/report_tick.hpp"

namespace stance::detail {

/// Whether a change may be made, and which state says no.
struct GuardAnswer {
  [[nodiscard]] bool Allows() const { return result == ChangeResult::Allowed; }

  ChangeResult result = ChangeResult::Allowed;
  const StateLabel* refusedBy = &kNoState;
};

/// One change of one agent, which is busy. Rules, verbs, crowds and reloads all change state
/// through this.
///
/// The instance follows each exit and enter as it happens. If a hook throws, the agent is thus in
/// exactly the states that it has entered and not exited, which may be a parent with no child.
class Change {
 public:
  /// To the root is a stop. `kind` is how the target was named.
  Change(const AgentInGraph& agent, const StateRow& target, Target::Kind kind = Target::Kind::State)
      : Change{agent, agent.Current(), target, kind} {}

  /// The same, where the current state is known.
  STANCE_DETAIL_INLINE Change(const AgentInGraph& agent, const StateRow& from,
                              const StateRow& target, Target::Kind kind)
      : Change{agent, from, target, 0} {
    // Targeting an active state re-enters it, so the target itself is never kept.
    while (kept_ + 1 < target.depth && from_.path[kept_] == target.path[kept_]) ++kept_;
    goesBack_ = kind == Target::Kind::Back;
    resumes_ = kind == Target::Kind::Resume && agent.graph->LastPlace(*agent.instance) == &target;
    ContextAccess::Of(context_).resuming = resumes_;
  }

  /// Neither asks, exits nor enters the outer `kept` levels.
  Change(const AgentInGraph& agent, const StateRow& from, const StateRow& target, std::size_t kept)
      : agent_{agent},
        from_{from},
        target_{target},
        to_{*target.leaf},
        kept_{kept},
        context_{agent.ContextFor(to_)} {
    ContextAccess::Of(context_).previous = &from_;
    ContextAccess::Of(context_).next = &to_;
    STANCE_DETAIL_INVARIANT(agent.scope != nullptr && agent.scope == agent.FindScope());
    STANCE_DETAIL_INVARIANT(kept <= from.depth && kept <= to_.depth);
  }

  /// Asks the states being left, inside out, and then those being entered, outside in.
  [[nodiscard]] STANCE_DETAIL_INLINE GuardAnswer Ask(bool onlyAsking = false) const {
    if (!agent_.graph->hasGuards) return {};
    ContextAccess::Of(context_).onlyAsking = onlyAsking;
    const GuardAnswer answer = AskGuards();
    ContextAccess::Of(context_).onlyAsking = false;
    return answer;
  }

  /// Exits, switches, enters and reports. `rule` is null if code asked for the change.
  STANCE_DETAIL_INLINE void Make(const Rule* rule = nullptr, bool forced = false) {
    const bool pushes = rule != nullptr && rule->pushes && !from_.IsWithin(target_);
    if (pushes) agent_.graph->places.Push(*agent_.instance, from_.depth);
    Exit();
    if (rule != nullptr && !rule->actions.empty()) RunRuleActions(*rule);

    if (to_.depth == 0) {
      agent_.Clear();
    } else if (from_.depth == 0) {
      StartAfresh();
    } else if (&from_ != &to_ && !from_.isPassedOverByBack) {
      agent_.instance->backState = from_.Index();
    }
    if (resumes_) TakePlace(pushes ? 1 : 0);
    DropStateEvents();

    Enter();
    NotifyObservers({}, rule, forced);
  }

  STANCE_DETAIL_INLINE void Exit() const {
    InstanceData& instance = *agent_.instance;
    for (std::size_t level = from_.depth; level-- > kept_;) {
      const StateRow& state = *from_.path[level];
      if (state.extras != nullptr) {
        ExitWithExtras(state);
      } else if (state.hooks->onExit) {
        state.hooks->onExit(ContextFor(state));
      }
      if (level == 0) {
        instance.state = 0;
        instance.time = 0;
      } else {
        instance.state = from_.path[level - 1]->Index();
        instance.time =
            short_time::AddTime(instance.time, std::exchange(instance.headStarts[level - 1], 0));
      }
    }
  }

  /// Makes the instance a new one, with the target as its default.
  STANCE_DETAIL_NOINLINE void StartAfresh() const {
    agent_.Clear();
    agent_.SeedIfNew();
    agent_.instance->tag = agent_.graph->tag;
    agent_.instance->defaultState = target_.Index();
  }

  /// An event that is about the current state ends with it, unless a parent that stays names it.
  STANCE_DETAIL_INLINE void DropStateEvents() const {
    if (agent_.graph->stateEvents == 0) return;
    const EventSet spared = kept_ > 0 ? to_.path[kept_ - 1]->eventsNamedOnPath : 0;
    const EventSet dropped = agent_.graph->stateEvents & ~spared;
    InstanceData& instance = *agent_.instance;
    if (agent_.variable->followers.HasRecorder()) [[unlikely]] {
      ReportDropped(*agent_.variable, *agent_.graph, agent_.object,
                    dropped & (instance.events | EventBit(instance.buffered)),
                    "it is a state event, and the state changed");
    }
    instance.events &= ~dropped;
    if ((EventBit(instance.buffered) & dropped) != 0) instance.DropBuffered();
    if (TickEvents* const tick = agent_.scope->EventsOf(instance)) tick->held &= ~dropped;
  }

  STANCE_DETAIL_INLINE void Enter() const {
    InstanceData& instance = *agent_.instance;
    for (std::size_t level = kept_; level < to_.depth; ++level) {
      const StateRow& state = *to_.path[level];
      STANCE_DETAIL_INVARIANT(agent_.graph->At(state.Index()) == &state);
      short_time::Duration time = resumedTimes_[level];
      if (level > 0) {
        time = (std::min)(time, instance.time);  // No child is older than its parent.
        instance.headStarts[level - 1] = instance.time - time;
      }
      instance.state = state.Index();
      instance.time = time;
      if (state.hooks->onEnter) state.hooks->onEnter(ContextFor(state));
      if (state.extras != nullptr) RunActions(state.extras->onEnter, state);
    }
  }

  /// Tells the logs and the observer of the change, or of its refusal.
  void NotifyObservers(GuardAnswer answer, const Rule* rule = nullptr, bool forced = false) const {
    if (agent_.variable->observer || agent_.variable->followers) [[unlikely]]
      CallObservers(answer, rule, forced);
  }

  /// For a rule that the guards have refused.
  void ReportRefusal(GuardAnswer answer, const Rule& rule, TickRecording* recording) const {
    if (recording != nullptr) {
      const auto& by = static_cast<const StateRow&>(*answer.refusedBy);
      recording->OnRefusal(answer.result, by,
                           answer.result == ChangeResult::EnterRefused && IsCoolingDown(by));
    }
    NotifyObservers(answer, &rule);
  }

 private:
  [[nodiscard]] GuardAnswer AskGuards() const {
    for (std::size_t level = from_.depth; level-- > kept_;) {
      const StateRow& state = *from_.path[level];
      if (state.hooks->canExit && !state.hooks->canExit(ContextFor(state))) {
        return {ChangeResult::ExitRefused, &state};
      }
    }
    for (std::size_t level = kept_; level < to_.depth && !resumes_; ++level) {
      const StateRow& state = *to_.path[level];
      if (IsCoolingDown(state) ||
          (state.hooks->canEnter && !state.hooks->canEnter(ContextFor(state)))) {
        return {ChangeResult::EnterRefused, &state};
      }
    }
    return {};
  }

  [[nodiscard]] bool IsCoolingDown(const StateRow& state) const {
    const MemorySlot* const left = state.CooldownLeft();
    return left != nullptr && !goesBack_ &&
           (from_.IsWithin(state) || left->Get(agent_.Memory()) != 0);
  }

  STANCE_DETAIL_NOINLINE void ExitWithExtras(const StateRow& state) const {
    RunActions(state.extras->onExit, state);
    if (state.hooks->onExit) state.hooks->onExit(ContextFor(state));
    if (const MemorySlot* const left = state.CooldownLeft()) {
      left->Set(agent_.Memory(), state.extras->cooldown.Read(ContextFor(state)));
    }
    agent_.graph->memory.Forget(agent_.Memory(), state.Index());
  }

  /// Between top-level states the agent is in none, so an action that throws leaves it stopped.
  STANCE_DETAIL_NOINLINE void RunRuleActions(const Rule& rule) const {
    struct StopOnThrow {
      const AgentInGraph* agent;
      ~StopOnThrow() {
        if (agent != nullptr && agent->instance->state == 0) agent->Clear();
      }
    } stopOnThrow{&agent_};
    RunActions(rule.actions, from_.ClockFor(agent_.graph->states[rule.owner]));
    stopOnThrow.agent = nullptr;
  }

  /// Takes a remembered place's times and marks, and forgets the place.
  STANCE_DETAIL_NOINLINE void TakePlace(std::size_t index) {
    const Tables& tables = *agent_.graph;
    MemoryWord* const words = agent_.Memory();
    const MemoryWord* const remembered = tables.places.SlotsAt(words, index);
    std::ranges::copy(tables.places.TimesAt(words, index), resumedTimes_.begin());
    tables.memory.CopyVisit(remembered, words, 0);
    for (std::size_t level = kept_; level < to_.depth; ++level) {
      tables.memory.CopyVisit(remembered, words, to_.path[level]->Index());
    }
    tables.places.Erase(words, index);
  }

  [[nodiscard]] STANCE_DETAIL_INLINE HookContext& ContextFor(const StateRow& state) const {
    ContextAccess::Of(context_).state = &state;
    return context_;
  }

  STANCE_DETAIL_NOINLINE void RunActions(const List<ActionCall>& actions,
                                         const StateRow& state) const {
    for (const ActionCall& action : actions) action(ContextFor(state));
  }

  STANCE_DETAIL_NOINLINE void CallObservers(GuardAnswer answer, const Rule* rule,
                                            bool forced) const {
    GraphChangeReport report{
        from_.id, to_.id, from_.name, to_.name, answer.result, answer.refusedBy->name,
        {},       0,      forced};
    if (rule != nullptr) {
      report.rule = rule->text;
      report.line = rule->line;
    }
    agent_.variable->followers.ForEach(
        [&](AgentObserver& follower) { follower.OnReport(agent_.object, report); });

    // A copy, as the observer may replace itself.
    const std::shared_ptr<AgentObserver> observer = agent_.variable->observer;
    if (observer == nullptr || agent_.scope->observing) return;
    const ScopedFlag observing{agent_.scope->observing};
    observer->OnReport(agent_.object, report);
  }

  const AgentInGraph& agent_;
  const StateRow& from_;    ///< The innermost state before.
  const StateRow& target_;  ///< As it was named, which may be a parent.
  const StateRow& to_;      ///< The innermost state after.
  std::size_t kept_;
  /// All its hooks share one, as a chain of forces through many agents has to fit on the stack.
  mutable HookContext context_;
  bool goesBack_ = false;  ///< It ignores cooldowns.
  bool resumes_ = false;   ///< It returns to a remembered place.
  std::array<short_time::Duration, kMaxDepth> resumedTimes_{};  ///< 0 unless it resumes.
};

}  // namespace stance::detail
