#pragma once

#include <cstdint>
#include <memory>

#include "stance/core/detail/scoped_flag.hpp"
#include "stance/graph/detail/api/followers.hpp"
#include "stance/graph/hook_context.hpp"

// The change protocol of graph/. Rules, verbs, one agent and crowds all change state through it.

namespace stance::detail {

/// A `Graph` without its agent's type.
struct UntypedGraph {
  std::shared_ptr<const Tables> tables;
  std::shared_ptr<AgentObserver> observer;
  mutable Followers followers;  ///< A log may follow a const graph.
};

/// An agent, and the graph that a call was made on.
struct AgentInGraph {
  /// False if the graph is empty.
  explicit operator bool() const { return instance != nullptr; }
  [[nodiscard]] const Tables& Graph() const { return *graph->tables; }

  const UntypedGraph* graph = nullptr;
  void* object = nullptr;
  InstanceData* instance = nullptr;
};

struct GuardAnswer {
  ChangeResult result = ChangeResult::Allowed;
  const StateRow* refusedBy = nullptr;
};

/// One change of one agent, which a `BusyScope` must be holding.
///
/// The instance follows each exit and enter as it happens. If a hook throws, the agent is thus in
/// exactly the states that it has entered and not exited, which may be a parent with no child.
class Change {
 public:
  /// To the root is a stop.
  Change(const AgentInGraph& agent, const StateRow& target)
      : Change{agent, CurrentRow(agent.Graph(), *agent.instance), target, 0} {
    // Targeting an active state re-enters it, so the target itself is never kept.
    while (kept_ + 1 < target.depth && from_.path[kept_] == target.path[kept_]) ++kept_;
  }

  /// Neither asks, exits nor enters the outer `kept` levels.
  Change(const AgentInGraph& agent, const StateRow& from, const StateRow& target, std::size_t kept)
      : agent_{agent}, from_{from}, target_{target}, to_{*target.leaf}, kept_{kept} {}

  /// Asks the states being left, inside out, and then those being entered, outside in.
  [[nodiscard]] STANCE_DETAIL_INLINE GuardAnswer Ask(bool onlyAsking = false) const {
    if (!agent_.Graph().hasGuards) return {};
    for (std::size_t level = from_.depth; level-- > kept_;) {
      const StateRow& state = *from_.path[level];
      if (state.hooks->canExit && !Call(state.hooks->canExit, state, onlyAsking))
        return {ChangeResult::ExitRefused, &state};
    }
    for (std::size_t level = kept_; level < to_.depth; ++level) {
      const StateRow& state = *to_.path[level];
      if (state.hooks->canEnter && !Call(state.hooks->canEnter, state, onlyAsking))
        return {ChangeResult::EnterRefused, &state};
    }
    return {};
  }

  /// Exit, switch, enter.
  STANCE_DETAIL_INLINE void Make(const Rule* rule = nullptr, Forced forced = Forced::No) const {
    InstanceData& instance = *agent_.instance;
    Exit();
    if (to_.depth == 0) {
      instance = {};
    } else if (from_.depth == 0) {
      Begin();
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
      instance.state = level > 0 ? from_.path[level - 1]->Index() : StateIndex{0};
      instance.time =
          level > 0 ? AddTime(instance.time, std::exchange(instance.headStarts[level - 1], 0)) : 0;
    }
  }

  /// Makes the instance a fresh one, with the target as its default.
  void Begin() const {
    *agent_.instance = {};
    agent_.instance->tag = agent_.Graph().tag;
    agent_.instance->defaultState = target_.Index();
  }

  STANCE_DETAIL_INLINE void Enter() const {
    InstanceData& instance = *agent_.instance;
    for (std::size_t level = kept_; level < to_.depth; ++level) {
      const StateRow& state = *to_.path[level];
      if (level > 0) instance.headStarts[level - 1] = instance.time;
      instance.state = state.Index();
      instance.time = 0;
      if (state.hooks->onEnter) Call(state.hooks->onEnter, state);
    }
  }

  void NotifyObservers(GuardAnswer answer, const Rule* rule = nullptr,
                       Forced forced = Forced::No) const {
    if (agent_.graph->observer || agent_.graph->followers) [[unlikely]]
      CallObservers(answer, rule, forced);
  }

 private:
  template <class TResult>
  TResult Call(const BoundCallable<TResult, HookContext&>& hook, const StateRow& state,
               bool onlyAsking = false) const {
    HookContext context =
        ContextAccess::Make(agent_.Graph(), agent_.object, *agent_.instance, state);
    ContextAccess::Of(context).previous = &from_;
    ContextAccess::Of(context).next = &to_;
    ContextAccess::Of(context).onlyAsking = onlyAsking;
    return hook(context);
  }

  STANCE_DETAIL_NOINLINE void CallObservers(GuardAnswer answer, const Rule* rule,
                                            Forced forced) const {
    GraphChangeReport report{from_.id, to_.id, from_.name, to_.name, answer.result, {}, {}, 0};
    if (answer.refusedBy != nullptr) report.refusedBy = answer.refusedBy->name;
    if (rule != nullptr) {
      report.rule = rule->text;
      report.line = rule->span.line;
    }
    agent_.graph->followers.Notify(agent_.object, report, forced);

    BusyScope& scope = *BusyScope::Of(agent_.Graph(), *agent_.instance);
    const std::shared_ptr<AgentObserver> observer =
        agent_.graph->observer;  // It may replace itself.
    if (observer == nullptr || scope.observing) return;
    const ScopedFlag observing{scope.observing};
    observer->OnReport(agent_.object, report, forced);
  }

  const AgentInGraph& agent_;
  const StateRow& from_;
  const StateRow& target_;
  const StateRow& to_;
  std::size_t kept_;
};

/// Carries out a waiting request of the agent at `index` in the scope. False if it had none.
inline bool RunWaitingRequest(const AgentInGraph& agent, BusyScope& scope, std::size_t index) {
  const std::uint64_t request = scope.TakeRequest(index);
  const Tables& tables = agent.Graph();
  if (request == kNoRequest) return false;
  if (request == kStopRequest) {
    if (tables.Runs(*agent.instance)) Change{agent, tables.Root()}.Make();
    scope.TakeRequest(index);  // Whatever the exits asked for.
  } else if (const StateRow* target = tables.At(tables.fullNames.FindHash(request))) {
    Change{agent, *target}.Make(nullptr, Forced::Yes);
  } else {
    Misuse("A hook forced a state that the reloaded graph lacks, so the request was dropped.");
  }
  return true;
}

/// Runs the requests that waited for a scope's tick or change, and those that they cause.
/// `agentAt` gives each of its agents.
template <class TAgentAt>
STANCE_DETAIL_NOINLINE void RunWaitingRequestsOfAll(BusyScope& scope, TAgentAt agentAt) {
  const std::size_t count = scope.Count();
  for (int round = 1; round < kMaxChainedChanges; ++round) {
    bool any = false;
    for (std::size_t i = 0; i < count; ++i) any = RunWaitingRequest(agentAt(i), scope, i) || any;
    if (!any) return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (scope.TakeRequest(i) != kNoRequest) ChainTooLong();
  }
}

inline void RunWaitingRequests(const AgentInGraph& agent, BusyScope& scope) {
  if (scope.HasRequests()) [[unlikely]] {
    RunWaitingRequestsOfAll(scope, [&agent](std::size_t /*index*/) { return agent; });
  }
}

}  // namespace stance::detail
