#pragma once

// `Run`: one more hook of each active state. No time passes, and no rule is tried.

#include <optional>

#include "stance/graph/detail/calls/crowd_call.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Runs the hooks of those states, in the order of the stays. If `done` is not null, that state and
/// those before it have run theirs already.
inline void RunPhaseHooks(Call& call, std::size_t phase, const Lanes& lanes,
                          const ProgramState* done = nullptr) {
  call.graph->ForEachState(lanes, [&](const ProgramState& state) {
    const Hook* const hook = done == nullptr ? state.bound->HookOf(phase) : nullptr;
    if (&state == done) done = nullptr;
    if (hook == nullptr || call.IsEnded()) return;
    call.SetContextFor(state);
    call.Run(*hook);
  });
}

/// For any agent that is free, whatever its instance holds.
inline void RunPhaseOfAgent(Call& call, std::size_t phase) {
  const Instance& instance = *call.instance;
  if (instance.mark == 0 && instance.state == 0) return;
  if (!IsRunning(*call.graph, instance) && !TakeOverForTick(call)) return;
  ActiveStates states;
  states.Read(*call.graph, *call.instance);
  RunPhaseHooks(call, phase, states.All());
}

/// Each hook is one loop over the agents of a batch that are in the same states.
class PhaseCrowd : CrowdCall {
 public:
  PhaseCrowd(const UntypedGraph& holder, AgentArray agents, std::size_t phase, float dt,
             AgentVector vector, DeferredWork* later)
      : CrowdCall{holder, agents, dt, vector, later}, phase_{phase} {}

  void Run() {
    RunAll(0, [this] { RunBatch(); }, [this](std::byte* agent) { RunAlone(agent); });
  }

 private:
  STANCE_DETAIL_NOINLINE void RunAlone(std::byte* agent) {
    call_.Frame().SetAgent(agent);
    call_.instance = graph_.bindings.locator(agent);
    if (call_.instance != nullptr) RunPhaseOfAgent(call_, phase_);
    FinishAgent();
  }

  void RunBatch() {
    for (std::size_t set = 1; set < batch_.SetCount(); ++set) {
      std::byte** const first = batch_.Group(set);
      std::byte** end = batch_.Group(set + 1);
      if (first == end) continue;
      const Lanes& lanes = graph_.plan.sets[set].lanes;
      graph_.ForEachState(lanes, [&](const ProgramState& state) {
        if (state.bound->HookOf(phase_) != nullptr) end = RunHook(lanes, state, first, end);
      });
    }
    progress_.count = 0;
    for (std::byte** agent = batch_.Group(0); agent != batch_.Group(1) && !hasMoved_; ++agent)
      RunAlone(*agent);
  }

  /// An agent whose hook interrupts the frame goes on alone, and the last of the group fills its
  /// gap. Returns the group's new end.
  STANCE_DETAIL_NOINLINE std::byte** RunHook(const Lanes& lanes, const ProgramState& state,
                                             std::byte** next, std::byte** end) {
    while (!hasMoved_) {
      if (progress_.anyEnded) end = DropEnded(next, end);
      batch_.FetchAhead();
      next = Loop(state, next, end);
      if (next == end) break;
      call_.AfterHook();
      RunPhaseHooks(call_, phase_, lanes, &state);
      FinishAgent();
      *next = *--end;
    }
    AttendNobody();
    return end;
  }

  /// Runs the state's hook for each agent, up to one that interrupts the frame.
  std::byte** Loop(const ProgramState& state, std::byte** agent, std::byte** end) {
    const Hook& hook = *state.bound->HookOf(phase_);
    call_.SetContextFor(state);
    call_.instance = nullptr;
    if (!call_.Frame().mayMove)
      return hook.loop(hook.callable, call_.context, nullptr, agent, end, false).agent;
    for (; agent != end; ++agent) {
      call_.Frame().SetAgent(*agent);
      call_.Run(hook);
      if (call_.Frame().interrupted) break;
    }
    return agent;
  }

  std::size_t phase_;
};

/// Empty after misuse, and if no state of the file has a hook in it.
inline std::optional<std::size_t> FindPhaseToRun(const UntypedGraph& graph, const PhaseName& name,
                                                 float dt) {
  if (!RequireLoaded(graph) || !RequireTime(dt)) return std::nullopt;
  const std::optional<std::size_t> phase = FindPhase(*graph.loaded, name);
  return phase && graph.loaded->bindings.phases.items[*phase].isUsed ? phase : std::nullopt;
}

STANCE_DETAIL_API void RunPhase(const UntypedGraph& graph, void* object, const PhaseName& name,
                                float dt) {
  const std::optional<std::size_t> phase = FindPhaseToRun(graph, name, dt);
  if (!phase) return;
  const LoadedGraph& loaded = *graph.loaded;
  Call*& innermost = loaded.InnermostCall();
  if (!MayRunOne(loaded, innermost, object)) return;
  Instance* const instance = loaded.bindings.locator(object);
  if (instance == nullptr) return;
  Call call{graph, loaded, object, instance, innermost, dt};
  RunPhaseOfAgent(call, *phase);
  EndCall(call);
}

/// It has a frame of its own, so that a call which is refused for its depth needs little stack.
STANCE_DETAIL_NOINLINE inline void RunPhaseCrowd(const UntypedGraph& graph, AgentArray agents,
                                                 std::size_t phase, float dt, AgentVector vector,
                                                 DeferredWork* later) {
  PhaseCrowd{graph, agents, phase, dt, vector, later}.Run();
}

STANCE_DETAIL_API void RunPhaseForCrowd(const UntypedGraph& graph, AgentArray agents,
                                        const PhaseName& name, float dt, AgentVector vector,
                                        DeferredWork* later) {
  const std::optional<std::size_t> phase = FindPhaseToRun(graph, name, dt);
  if (!phase || !MayRunCrowd(*graph.loaded, agents, later)) return;
  if (const InUse inUse{later}; inUse) RunPhaseCrowd(graph, agents, *phase, dt, vector, later);
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
