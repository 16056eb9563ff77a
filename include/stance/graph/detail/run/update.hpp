#pragma once

// `Update` for one agent. run/screen_plan.hpp says what a screen is.

#include "stance/graph/detail/run/orders.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Whether `dt` is from 0 to 1024 seconds.
STANCE_DETAIL_ALWAYS_INLINE inline bool IsOrdinaryStep(float dt) {
  return Load<std::uint32_t>(&dt, 0) <= 0x44800000;
}

/// If a running agent's tick is quiet, this advances its clock and returns its screen. Else null.
STANCE_DETAIL_ALWAYS_INLINE inline const Screen* BeginQuietTick(const LoadedGraph& graph,
                                                                Instance& instance, Duration step) {
  const Screen& screen = graph.screens[instance.state];
  // Unsigned, as nothing has checked the instance yet.
  const std::uint64_t end =
      static_cast<std::uint64_t>(instance.Clock()) + static_cast<std::uint64_t>(step);
  if (!screen.isUsable || (instance.sentBytes | instance.bufferedCount) != 0 || end > kLatestClock)
    return nullptr;
  const ScreenWait* wait = graph.screenWaits.data() + screen.waits.first;
  for (const ScreenWait* const last = wait + screen.waits.count; wait != last; ++wait) {
    const std::uint64_t held = wait->slot != 0 ? Load<std::uint64_t>(&instance, wait->slot) : 0;
    const std::uint64_t length =
        held != 0 ? held - wait->slotBias : static_cast<std::uint64_t>(wait->fixed);
    const std::uint64_t time =
        end - (wait->start != 0 ? Load<std::uint64_t>(&instance, wait->start) : 0);
    const bool matters = wait->isFirstTerm || time - length < static_cast<std::uint64_t>(step);
    if ((time >= length) & matters & !wait->fired.IsSet(&instance)) return nullptr;
  }
  instance.SetClock(static_cast<Duration>(end));
  return &screen;
}

/// For a quiet tick, which begins without checking the instance.
inline bool RequireSound(Call& call) {
  return IsSound(*call.graph, *call.instance) || (call.instance->mark != 0 && WrongGraph());
}

/// A step that is neither a call nor a word test, or that a recorder must hear of.
STANCE_DETAIL_NOINLINE inline bool RunAnyStep(Call& call, const ScreenStep& step) {
  if (step.order == kNone) return RunAction(call, call.graph->calls[step.index]), false;
  if (step.fired.IsSet(call.instance) || !RequireSound(call)) return false;
  const Rule& rule = call.graph->rules[step.index];
  const bool holds =
      Conditions{call}.AllHold(rule, rule.ops.first, call.graph->ops[rule.ops.first].end);
  if (!holds && call.recording != nullptr)
    call.recording->OnStatus(rule, RuleStatus::ConditionFalse);
  return holds;
}

/// Returns whether the step is a rule's first term, and holds.
STANCE_DETAIL_ALWAYS_INLINE inline bool RunStep(Call& call, const ScreenStep& step) {
  const bool isRecorded = call.recording != nullptr && step.order != kNone;
  if (step.kind == ScreenStep::Kind::Word && !isRecorded)
    return step.word.HoldsFor(call.Frame().agent) != step.negated &&
           !step.fired.IsSet(call.instance);
  call.Frame().state = step.state;
  if (step.kind == ScreenStep::Kind::Hook && !isRecorded)
    return call.Run(*step.hook, step.arguments) != step.negated;
  return RunAnyStep(call, step);
}

/// The rest of a quiet tick that began in `state`, from the rule of that order on.
STANCE_DETAIL_NOINLINE inline void HandOverToPass(Call& call, StateIndex state, std::uint32_t order,
                                                  bool firstTermHolds) {
  const Instance& instance = *call.instance;
  if (instance.state != state || !RequireSound(call)) return;
  Tick{call, instance.Clock() - ToStep(call.Frame().dt)}.RunPasses(
      {.firstUntried = order, .firstTermHolds = firstTermHolds});
}

/// The rest of a quiet tick that began in `state`, from that step of its screen on.
STANCE_DETAIL_ALWAYS_INLINE inline void RunScreen(Call& call, StateIndex state,
                                                  const Screen& screen, std::size_t firstStep) {
  const ScreenStep* const steps = call.graph->screenSteps.data() + screen.steps.first;
  for (const ScreenStep *step = steps + firstStep, *const end = steps + screen.steps.count;
       step != end; ++step) {
    if (call.IsEnded()) [[unlikely]]
      return;
    if (RunStep(call, *step)) [[unlikely]]
      return HandOverToPass(call, state, step->order, true);
  }
  if (screen.firstUnscreened != kNone || call.recording != nullptr)
    HandOverToPass(call, state, screen.firstUnscreened, false);
}

/// The tick of any agent that is free, whatever its instance holds.
STANCE_DETAIL_NOINLINE inline void RunAnyTick(Call& call) {
  if (!IsRunning(*call.graph, *call.instance)) {
    // A hook of this crowd may have reloaded the graph, and so brought the agent up to date.
    const LoadedGraph* const latest = call.variable->loaded.get();
    if (*call.instance == Instance{} || (latest != nullptr && IsRunning(*latest, *call.instance)))
      return;
    const std::shared_ptr<const LoadedGraph> old =
        FindEarlierVersion(*call.variable, *call.instance);
    if (old == nullptr) return static_cast<void>(WrongGraph());
    const float dt = std::exchange(call.Frame().dt, 0.0f);
    call.variable->earlier->takeOver(call, old);
    call.Frame().dt = dt;
    if (!call.graph->Runs(*call.instance)) return;
  }
  RunWholeTick(call);
}

/// The same, with a screen where that can tell that the tick is quiet. The frame has `dt`.
STANCE_DETAIL_ALWAYS_INLINE inline void RunTick(Call& call) {
  const float dt = call.Frame().dt;
  const bool mayScreen = call.graph->Runs(*call.instance) && IsOrdinaryStep(dt) &&
                         !call.variable->followers.HasRecorder();
  const Screen* const screen =
      mayScreen ? BeginQuietTick(*call.graph, *call.instance, ToStep(dt)) : nullptr;
  screen != nullptr ? RunScreen(call, call.instance->state, *screen, 0) : RunAnyTick(call);
}

/// False after misuse. `isJob` is for an update that has its own `Deferred`.
STANCE_DETAIL_NOINLINE inline bool MayUpdateFromHook(const LoadedGraph& graph, AgentArray agents,
                                                     bool isJob) {
  const Nesting nesting{graph};
  if (nesting.isDeep || (nesting.job != nullptr && !isJob)) return CantWait(nesting.job != nullptr);
  for (std::size_t i = 0; i < agents.count; ++i) {
    const Instance* const instance = graph.bindings.locator(agents.first + i * agents.stride);
    if (instance != nullptr && Call::Running(graph, *instance) != nullptr) return CantWait(false);
  }
  return true;
}

STANCE_DETAIL_API void Update(const UntypedGraph& graph, void* agent, float dt) {
  if (!RequireLoaded(graph) || !RequireTime(dt)) return;
  const LoadedGraph& loaded = *graph.loaded;
  if (loaded.InnermostCall() != nullptr &&
      !MayUpdateFromHook(loaded, {static_cast<std::byte*>(agent), 1, 0}, false))
    return;
  Instance* const instance = loaded.bindings.locator(agent);
  if (instance == nullptr) return;
  Call call{graph, loaded, agent, instance};
  call.Frame().dt = dt;
  RunTick(call);
  EndCall(call);
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
