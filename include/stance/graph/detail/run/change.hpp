#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "stance/core/detail/scoped_flag.hpp"
#include "stance/graph/detail/instance/invariant.hpp"
#include "stance/graph/detail/run/agent_in_graph.hpp"

namespace stance::detail {

/// Whether a change may be made, and which state says no.
struct GuardAnswer {
  ChangeResult result = ChangeResult::Allowed;
  const StateLabel* refusedBy = &kNoState;
};

/// One change of one agent, which a `BusyScope` must be holding. Rules, verbs, crowds and reloads
/// all change state through this.
///
/// The instance follows each exit and enter as it happens. If a hook throws, the agent is thus in
/// exactly the states that it has entered and not exited, which may be a parent with no child.
class Change {
 public:
  /// To the root is a stop.
  Change(const AgentInGraph& agent, const StateRow& target)
      : Change{agent, agent.Current(), target, 0} {
    // Targeting an active state re-enters it, so the target itself is never kept.
    while (kept_ + 1 < target.depth && from_.path[kept_] == target.path[kept_]) ++kept_;
  }

  /// Neither asks, exits nor enters the outer `kept` levels.
  Change(const AgentInGraph& agent, const StateRow& from, const StateRow& target, std::size_t kept)
      : agent_{agent}, from_{from}, target_{target}, to_{*target.leaf}, kept_{kept} {
    STANCE_DETAIL_INVARIANT(agent.Scope() != nullptr);
    STANCE_DETAIL_INVARIANT(kept <= from.depth && kept <= to_.depth);
  }

  /// Asks the states being left, inside out, and then those being entered, outside in.
  [[nodiscard]] STANCE_DETAIL_INLINE GuardAnswer Ask(bool onlyAsking = false) const {
    if (!agent_.graph->hasGuards) return {};
    for (std::size_t level = from_.depth; level-- > kept_;) {
      const StateRow& state = *from_.path[level];
      if (state.hooks->canExit && !Call(state.hooks->canExit, state, onlyAsking)) {
        return {ChangeResult::ExitRefused, &state};
      }
    }
    for (std::size_t level = kept_; level < to_.depth; ++level) {
      const StateRow& state = *to_.path[level];
      if (state.hooks->canEnter && !Call(state.hooks->canEnter, state, onlyAsking)) {
        return {ChangeResult::EnterRefused, &state};
      }
    }
    return {};
  }

  /// Exits, switches, enters and reports. `rule` is null if code asked for the change.
  STANCE_DETAIL_INLINE void Make(const Rule* rule = nullptr, Forced forced = Forced::No) const {
    InstanceData& instance = *agent_.instance;
    Exit();
    if (to_.depth == 0) {
      instance = {};
    } else if (from_.depth == 0) {
      StartAfresh();
    } else if (&from_ != &to_ && !from_.hasBackRule) {
      instance.backState = from_.Index();
    }
    Enter();
    NotifyObservers({}, rule, forced);
  }

  STANCE_DETAIL_INLINE void Exit() const {
    InstanceData& instance = *agent_.instance;
    for (std::size_t level = from_.depth; level-- > kept_;) {
      const StateRow& state = *from_.path[level];
      if (state.hooks->onExit) Call(state.hooks->onExit, state);
      if (level == 0) {
        instance.state = 0;
        instance.time = 0;
      } else {
        instance.state = from_.path[level - 1]->Index();
        instance.time = AddTime(instance.time, std::exchange(instance.headStarts[level - 1], 0));
      }
    }
  }

  /// Makes the instance a new one, with the target as its default.
  void StartAfresh() const {
    *agent_.instance = {};
    agent_.instance->tag = agent_.graph->tag;
    agent_.instance->defaultState = target_.Index();
  }

  STANCE_DETAIL_INLINE void Enter() const {
    InstanceData& instance = *agent_.instance;
    for (std::size_t level = kept_; level < to_.depth; ++level) {
      const StateRow& state = *to_.path[level];
      STANCE_DETAIL_INVARIANT(agent_.graph->At(state.Index()) == &state);
      if (level > 0) instance.headStarts[level - 1] = instance.time;
      instance.state = state.Index();
      instance.time = 0;
      if (state.hooks->onEnter) Call(state.hooks->onEnter, state);
    }
  }

  /// Tells the logs and the observer of the change, or of its refusal.
  void NotifyObservers(GuardAnswer answer, const Rule* rule = nullptr,
                       Forced forced = Forced::No) const {
    if (agent_.variable->observer || agent_.variable->followers) [[unlikely]]
      CallObservers(answer, rule, forced);
  }

 private:
  template <class TResult>
  TResult Call(const BoundCallable<TResult, HookContext&>& hook, const StateRow& state,
               bool onlyAsking = false) const {
    HookContext context = ContextAccess::Make(
        {agent_.graph, agent_.object, agent_.instance, &state, &from_, &to_, onlyAsking});
    return hook(context);
  }

  STANCE_DETAIL_NOINLINE void CallObservers(GuardAnswer answer, const Rule* rule,
                                            Forced forced) const {
    GraphChangeReport report{
        from_.id, to_.id, from_.name, to_.name, answer.result, answer.refusedBy->name, {}, 0};
    if (rule != nullptr) {
      report.rule = rule->text;
      report.line = rule->line;
    }
    agent_.variable->followers.Notify(agent_.object, report, forced);

    // A copy, as the observer may replace itself.
    const std::shared_ptr<AgentObserver> observer = agent_.variable->observer;
    BusyScope& scope = *agent_.Scope();
    if (observer == nullptr || scope.observing) return;
    const ScopedFlag observing{scope.observing};
    observer->OnReport(agent_.object, report, forced);
  }

  const AgentInGraph& agent_;
  const StateRow& from_;    ///< The innermost state before.
  const StateRow& target_;  ///< As it was named, which may be a parent.
  const StateRow& to_;      ///< The innermost state after.
  std::size_t kept_;
};

}  // namespace stance::detail
