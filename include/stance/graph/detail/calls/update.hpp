#pragma once

// `Update` for one agent. tick/screen.hpp says what a screen is.

#include "stance/graph/detail/calls/orders.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// A tick's length, if `dt` is from 0 to 1024 seconds. Else it is negative, and no tick is quiet.
/// The last answer is kept, as working it out is a tenth of one agent's tick.
STANCE_DETAIL_ALWAYS_INLINE inline Duration QuietLength(float dt) {
  static STANCE_DETAIL_THREAD_LOCAL struct {
    std::uint32_t dt;
    Duration length;
  } last{};
  const auto bits = Load<std::uint32_t>(&dt, 0);
  if (bits != last.dt) [[unlikely]]
    last = {bits, bits <= 0x44800000 ? ToStep(dt) : -1};
  return last.length;
}

/// Begins quiet ticks. It copies what it needs of the graph, so that a crowd's loop has that in
/// registers.
class QuietTicks {
 public:
  /// `length` is the tick's. No tick is quiet in a state after `lastState`.
  STANCE_DETAIL_ALWAYS_INLINE QuietTicks(const LoadedGraph& graph, std::size_t lastState,
                                         Duration length)
      : graph_{graph},
        mark_{graph.mark},
        lastState_{lastState},
        length_{static_cast<std::uint64_t>(length)} {}

  /// If the agent is running, and its tick is quiet, this advances its clock and returns the number
  /// of its screen. Else 0.
  STANCE_DETAIL_ALWAYS_INLINE std::size_t Begin(Instance& instance, bool hasRegions) const {
    // Unsigned, as nothing has checked the instance yet.
    const std::uint64_t end = static_cast<std::uint64_t>(instance.Clock()) + length_;
    std::size_t number = instance.state;
    if (instance.mark != mark_ || number - 1 >= lastState_ || instance.HasEvents() || end > latest_)
        [[unlikely]]
      return 0;
    if (hasRegions) {
      number = graph_.screens.NumberOf(graph_, instance);
      if (number == 0) return 0;
    }
    instance.SetClock(static_cast<Duration>(end));
    return number;
  }

 private:
  const LoadedGraph& graph_;
  std::uint32_t mark_;
  std::size_t lastState_;
  std::uint64_t length_, latest_ = kLatestClock;
};

/// For a quiet tick, which begins without checking the instance.
STANCE_DETAIL_INLINE inline bool RequireSound(Call& call) {
  return IsSound(*call.graph, *call.instance) ||
         (call.instance->mark != 0 && WrongGraph(*call.graph, *call.instance));
}

/// A step that needs the interpreter, or that a recorder must hear of. For a recorder, a rule's
/// first step tries all of it.
STANCE_DETAIL_NOINLINE inline bool RunAnyStep(Call& call, const ScreenStep& step) {
  if (step.rule == nullptr) return RunInvocation(call, call.graph->invocations[step.index]), false;
  if (step.fired.IsSet(call.instance) || !RequireSound(call)) return false;
  const Rule& rule = *step.rule;
  if (call.recording == nullptr) return Conditions{call}.AllHold(rule, step.index, step.index + 1);
  if (step.isLaterSide) return false;
  const bool holds = Conditions{call}.AllHold(rule, rule.ops.first, rule.ops.End());
  if (!holds) call.recording->OnStatus(rule, RuleStatus::ConditionFalse);
  return holds;
}

/// Returns whether the step is a wait that is due, or a term that holds. `length` is the tick's.
STANCE_DETAIL_ALWAYS_INLINE inline bool RunStep(Call& call, const ScreenStep& step,
                                                Duration length) {
  const bool isRecorded = call.recording != nullptr && step.rule != nullptr;
  if (step.kind == ScreenStep::Kind::Word && !isRecorded)
    return step.word.HoldsFor(call.Frame().agent) && !step.fired.IsSet(call.instance);
  if (step.kind == ScreenStep::Kind::Variable && !isRecorded)
    return step.variable.HoldsFor(call.instance) != step.negated &&
           !step.fired.IsSet(call.instance);
  if (step.kind == ScreenStep::Kind::Wait)
    return step.wait.IsDue(call.instance, length) && !step.fired.IsSet(call.instance);
  call.Frame().state = step.state;
  if (step.kind == ScreenStep::Kind::Hook && !isRecorded)
    return call.Run(*step.hook, step.arguments) != step.negated;
  return RunAnyStep(call, step);
}

/// For a term that holds.
STANCE_DETAIL_INLINE inline bool RestHolds(Call& call, const ScreenStep& step) {
  if (step.rest == step.rule->ops.End() || call.recording != nullptr) return true;
  call.Frame().state = step.state;
  return Conditions{call}.AllHold(*step.rule, step.rest, step.rule->ops.End());
}

/// Goes on through the screen's waits, from that step. Gives the first step after them, and leaves
/// to the pass each rule from the first whose wait is due.
STANCE_DETAIL_INLINE inline const ScreenStep* ScreenWaits(Call& call, const Screen& screen,
                                                          const ScreenStep* step, Duration length,
                                                          Pass& pass) {
  for (; step != screen.end && step->kind == ScreenStep::Kind::Wait; ++step) {
    if (RunStep(call, *step, length))
      pass.firstUntried = (std::min)(pass.firstUntried, step->index);
  }
  return step;
}

/// Goes on through the rules that aren't left to the pass, up to the first that holds.
STANCE_DETAIL_INLINE inline void ScreenRules(Call& call, const Screen& screen,
                                             const ScreenStep* step, Duration length, Pass& pass) {
  for (; step != screen.end && step->rule->order < pass.firstUntried && !call.IsEnded(); ++step) {
    if (RunStep(call, *step, length) && RestHolds(call, *step))
      pass.firstUntried = (pass.holds = step->rule)->order;
  }
}

/// The rest of a quiet tick, from a wait that is due. The screen goes on at the moment of the first
/// pass, up to the first rule that holds or has such a wait.
STANCE_DETAIL_NOINLINE inline void HandOverAtWait(Call& call, const Screen& screen,
                                                  const ScreenStep* step, Duration length) {
  Pass pass{.firstUntried = screen.firstUnscreened};
  step = ScreenWaits(call, screen, step, length, pass);
  Tick tick{call, call.instance->Clock() - length};
  pass.wait = tick.NextWait();
  call.Frame().moment = pass.wait.moment;
  ScreenRules(call, screen, step, length, pass);
  if (call.instance->state == screen.state && RequireSound(call)) tick.RunPasses(pass);
}

/// What the screen's steps leave out.
STANCE_DETAIL_NOINLINE inline void HandOverAtEnd(Call& call, const Screen& screen,
                                                 Duration length) {
  if (call.instance->state != screen.state || call.IsEnded() || !RequireSound(call)) return;
  if (screen.left == Screen::Left::All) EnterMissingStates(call);
  Tick tick{call, call.instance->Clock() - length};
  if (screen.left == Screen::Left::All) return tick.RunWhole();
  if (screen.left == Screen::Left::AllButStays) return tick.RunAfterStays();
  tick.RunPasses({.firstUntried = screen.firstUnscreened});
}

/// The rest of a quiet tick, from a rule that holds. Only the function that needs a `Tick` has one
/// in its frame, as hooks may run inside each other.
STANCE_DETAIL_NOINLINE inline void HandOverAtRule(Call& call, const Rule& rule, Duration length) {
  Tick{call, call.instance->Clock() - length}.RunPasses(
      {.firstUntried = rule.order, .holds = &rule});
}

/// Does what is left of a quiet tick, after a step that held. It returns false,
/// and the screen goes on, if the rest of that step's condition is false.
STANCE_DETAIL_NOINLINE inline bool HandOver(Call& call, const Screen& screen,
                                            const ScreenStep* held, Duration length) {
  if (call.instance->state != screen.state || call.IsEnded() || !RequireSound(call)) return true;
  if (held->rule == nullptr) return HandOverAtWait(call, screen, held, length), true;
  if (!RestHolds(call, *held)) return false;
  HandOverAtRule(call, *held->rule, length);
  return true;
}

/// The rest of a quiet tick, from that step of its screen on.
STANCE_DETAIL_NOINLINE inline void RunScreen(Call& call, const Screen& screen,
                                             const ScreenStep* step, Duration length) {
  for (; step != screen.end && !call.IsEnded(); ++step) {
    if (RunStep(call, *step, length) && HandOver(call, screen, step, length)) return;
  }
  if (screen.left != Screen::Left::Nothing || call.recording != nullptr)
    HandOverAtEnd(call, screen, length);
}

/// The same from the first step, for an instance that stays in place, and no recorder. It leaves
/// out the checks that those need, which are a third of a quiet tick, until a step holds.
STANCE_DETAIL_ALWAYS_INLINE inline void RunScreenInPlace(Call& call, const Screen& screen,
                                                         Duration length) {
  HookFrame& frame = call.Frame();
  const void* const agent = frame.agent;
  const ScreenStep* step = screen.first;
  for (const ScreenStep* const end = screen.end; step != end; ++step) {
    if (step->kind == ScreenStep::Kind::Word) {
      if (step->word.HoldsFor(agent)) [[unlikely]]
        break;
    } else if (step->kind == ScreenStep::Kind::Hook) {
      frame.state = step->state;
      const bool held = (*step->hook)(call.context, step->arguments) != step->negated;
      if (!held && !frame.interrupted) [[likely]]
        continue;
      call.AfterHook();
      if (!held || !HandOver(call, screen, step, length)) RunScreen(call, screen, step + 1, length);
      return;
    } else if (step->kind != ScreenStep::Kind::Wait || step->wait.IsDue(call.instance, length)) {
      break;
    }
  }
  if (step != screen.end || screen.left != Screen::Left::Nothing)
    RunScreen(call, screen, step, length);
}

/// The tick of any agent that is free, whatever its instance holds.
STANCE_DETAIL_NOINLINE inline void RunAnyTick(Call& call) {
  ReportTicksAhead(*call.holder);
  if (!IsRunning(*call.graph, *call.instance)) {
    if (*call.instance == Instance{}) return ReportNotStarted(*call.holder, call.Frame().agent);
    // A hook of this crowd may have reloaded the graph, and so brought the agent up to date.
    const LoadedGraph* const latest = call.holder->loaded.get();
    if (latest != nullptr && IsRunning(*latest, *call.instance)) return;
    const std::shared_ptr<const LoadedGraph> old = FindEarlierVersion(*call.holder, *call.instance);
    if (old == nullptr) return static_cast<void>(WrongGraph(*call.graph, *call.instance));
    const float dt = std::exchange(call.Frame().dt, 0.0f);
    call.holder->earlier->takeOver(call, old);
    call.Frame().dt = dt;
    if (!IsRunning(*call.graph, *call.instance)) return;
  }
  RunWholeTick(call);
}

/// The same, with a screen if the tick is quiet. The frame has `dt`, and `length` is from
/// `QuietLength`.
STANCE_DETAIL_ALWAYS_INLINE inline void RunTick(Call& call, Duration length) {
  const LoadedGraph& graph = *call.graph;
  const bool mayScreen = length >= 0 && !call.holder->followers.HasRecorder();
  const std::size_t number = mayScreen ? QuietTicks{graph, graph.stateCount, length}.Begin(
                                             *call.instance, graph.LaneCount() != 1)
                                       : 0;
  if (number == 0) [[unlikely]]
    return RunAnyTick(call);
  const Screen& screen = graph.screens.all[number];
  call.mayMove ? RunScreen(call, screen, screen.first, length)
               : RunScreenInPlace(call, screen, length);
}

/// What an `Update` is of. A job is a crowd that has its own `Deferred`.
enum class Updated : std::uint8_t { One, Crowd, Job };

/// False after misuse.
STANCE_DETAIL_NOINLINE inline bool MayUpdateFromHook(const LoadedGraph& graph, AgentArray agents,
                                                     Updated updated) {
  const Nesting nesting{graph, updated != Updated::One};
  if (nesting.isDeep || (nesting.job != nullptr && updated != Updated::Job))
    return RefuseCall(nesting.job != nullptr);
  for (std::size_t i = 0; i < agents.count; ++i) {
    const Instance* const instance = graph.bindings.locator(agents.first + i * agents.stride);
    if (instance != nullptr && Call::Running(graph, *instance) != nullptr) return RefuseCall(false);
  }
  return true;
}

STANCE_DETAIL_API void Update(const UntypedGraph& graph, void* agent, float dt) {
  const Duration length = QuietLength(dt);
  if (!RequireLoaded(graph) || (length < 0 && !RequireTime(dt))) return;
  const LoadedGraph& loaded = *graph.loaded;
  Call*& innermost = loaded.InnermostCall();
  if (innermost != nullptr &&
      !MayUpdateFromHook(loaded, {static_cast<std::byte*>(agent), 1, 0}, Updated::One))
    return;
  Instance* const instance = loaded.bindings.locator(agent);
  if (instance == nullptr) return;
  Call call{graph, loaded, agent, instance, innermost};
  call.DeferParked();
  call.Frame().dt = dt;
  RunTick(call, length);
  EndCall(call);
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
