#pragma once

// `Update` for a crowd. It takes a batch of neighbours at a time, and groups those whose ticks are
// quiet by their sets of states. Each step is then one loop over a group, rather than one
// mispredicted jump for each agent. The group follows each step's `ifFalse`, which is called the
// straight way here. An agent for which a test is true goes on alone through the same steps.

#include <memory>

#include "stance/graph/detail/calls/crowd_call.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

class Crowd : CrowdCall {
 public:
  Crowd(const UntypedGraph& holder, AgentArray agents, float dt, AgentVector vector,
        DeferredWork* later)
      : CrowdCall{holder, agents, dt, vector, later}, tick_{call_, nullptr, QuietLength(dt)} {}

  void Run() {
    call_.DeferParked();
    ReportTicksAhead(*call_.holder);
    RunAll(tick_.length, [this] { RunBatch(); }, [this](std::byte* agent) { RunAlone(agent); });
  }

 private:
  /// A smaller group wouldn't pay for its loops.
  static constexpr std::ptrdiff_t kSmallestGroup = 3;

  /// Where a loop ended, and the step that its agent goes on to.
  struct Stop {
    std::byte** agent;
    const Step* next;
  };

  /// For an agent whose tick hasn't begun.
  STANCE_DETAIL_NOINLINE void RunAlone(std::byte* agent) {
    call_.Frame().SetAgent(agent);
    call_.instance = graph_.bindings.locator(agent);
    if (call_.instance != nullptr) RunAnyTick(call_, tick_.length);
    Finish();
  }

  void RunBatch() {
    if (call_.holder->followers.HasRecorder()) BeginRecordings();

    for (std::size_t set = 1; set < batch_.SetCount() && !hasMoved_; ++set) {
      if (batch_.Group(set) != batch_.Group(set + 1))
        RunGroup(graph_.plan.sets[set], batch_.Group(set), batch_.Group(set + 1));
    }
    progress_.count = 0;
    recordings_ = nullptr;
    for (std::byte** agent = batch_.Group(0); agent != batch_.Group(1) && !hasMoved_; ++agent) {
      const Instance& instance = *batch_.InstanceOf(*agent);
      if (instance.mark != 0 || instance.state != 0) {
        RunAlone(*agent);
      } else {
        ReportNotStarted(*call_.holder, *agent);
      }
    }
  }

  /// A recorded agent stays in its group, so that recording doesn't change the order of hooks.
  STANCE_DETAIL_COLD void BeginRecordings() {
    auto recordings = std::make_unique<std::unique_ptr<TickRecording>[]>(progress_.count);
    for (std::byte** agent = batch_.Group(1); agent != batch_.Group(batch_.SetCount()); ++agent) {
      Attend(*agent);
      if (IsSound(graph_, *call_.instance))
        recordings[batch_.IndexOf(*agent)] = TickRecording::Begin(call_);
    }
    AttendNobody();
    recordings_ = std::move(recordings);
  }

  /// Takes the agents that are in one set along the straight way.
  STANCE_DETAIL_NOINLINE void RunGroup(const StateSet& set, std::byte** const first,
                                       std::byte** end) {
    tick_.set = &set;
    tick_.kept = 0;
    const Step* step = set.firstStep;
    while (!step->IsAfterConditions() && end - first >= kSmallestGroup) {
      if (step->kind == Step::Kind::Keep || step->kind == Step::Kind::IsKept) {
        step = TakeOne(*step);  // On the straight way, it is the same for all.
      } else {
        end = RunStep(*step, first, end);
        step = step->ifFalse;
      }
    }
    const bool hasMore = step->kind != Step::Kind::Fails || recordings_ != nullptr;
    for (std::byte** agent = first; hasMore && agent != end && !hasMoved_; ++agent) {
      if (HasEnded(*agent)) continue;
      Attend(*agent);
      tick_.RunAny(step);
      Finish();
    }
    AttendNobody();
  }

  /// The last of the group fills the gap of each that leaves it. Returns its new end.
  STANCE_DETAIL_INLINE std::byte** RunStep(const Step& step, std::byte** first, std::byte** end) {
    for (std::byte** next = first;;) {
      if (progress_.anyEnded) [[unlikely]]
        end = DropEnded(next, end);
      batch_.FetchAhead();
      const Stop stop = Loop(step, next, end);
      if (stop.agent == end) return end;
      next = stop.agent;
      if (!GoOnAlone(stop, step)) {
        ++next;
      } else if (hasMoved_) {
        return first;
      } else {
        *next = *--end;
      }
    }
  }

  /// False if the agent's further tests lead back to the straight way. Else its tick is over.
  STANCE_DETAIL_INLINE bool GoOnAlone(Stop stop, const Step& left) {
    Attend(*stop.agent);
    call_.AfterHook();
    const Step* step = UnlessEnded(call_, stop.next);
    while (step != left.ifFalse && step->IsInCondition()) step = TakeOne(*step);
    if (step == left.ifFalse && !call_.Frame().interrupted) return false;
    if (step->kind > Step::Kind::Fails) {
      QuietTick::RunPasses(call_, *tick_.set, *step, tick_.length, tick_.kept);
    } else {
      tick_.RunAny(step);
    }
    Finish();
    return true;
  }

  /// Takes the step for each agent, up to one that leaves the straight way or interrupts the frame.
  STANCE_DETAIL_INLINE Stop Loop(const Step& step, std::byte** agent, std::byte** end) {
    using Kind = Step::Kind;
    const bool mayBeLogged = step.kind == Kind::Stay && call_.holder->followers.AreAny();
    if (recordings_ == nullptr && !mayBeLogged) {
      if (step.CallsHook() && !call_.Frame().mayMove) return LoopInHook(step, agent, end);
      if (step.kind == Kind::Word) return {FindWord(step.as.word, agent, end), step.ifTrue};
      if (step.kind == Kind::Variable || step.kind == Kind::After || step.kind == Kind::ExactWait)
        return {FindInInstances(step, agent, end), step.ifTrue};
      if (step.kind == Kind::Sample || step.kind == Kind::Action)
        return LoopOfWrites(step, agent, end);
    }
    return LoopOneByOne(step, agent, end);
  }

  STANCE_DETAIL_ALWAYS_INLINE Stop LoopInHook(const Step& step, std::byte** agent,
                                              std::byte** end) {
    const Hook& hook = *step.as.call.hook;
    call_.Frame().state = step.section;
    call_.instance = nullptr;
    const LoopEnd stop = hook.loop(hook.callable, call_.context, step.as.call.arguments, agent, end,
                                   step.isInverted);
    return {stop.agent, stop.passed ? step.ifTrue : step.ifFalse};
  }

  /// The first agent that passes the test.
  template <class TTest>
  STANCE_DETAIL_ALWAYS_INLINE static std::byte** Find(std::byte** agent, std::byte** end,
                                                      TTest test) {
    while (agent != end && !STANCE_DETAIL_CHANCE(test(*agent), 0.03)) ++agent;
    return agent;
  }

  STANCE_DETAIL_NOINLINE static std::byte** FindWord(WordTest word, std::byte** agent,
                                                     std::byte** end) {
    const auto holds = [word](std::byte* at)
                           STANCE_DETAIL_ALWAYS_INLINE { return word.HoldsFor(at); };
    const auto holdsForWhole = [word](std::byte* at)
                                   STANCE_DETAIL_ALWAYS_INLINE { return word.HoldsForWhole(at); };
    return word.flip != 0 ? Find(agent, end, holds) : Find(agent, end, holdsForWhole);
  }

  /// For a step that only reads the instance.
  STANCE_DETAIL_NOINLINE std::byte** FindInInstances(const Step& step, std::byte** agent,
                                                     std::byte** end) const {
    const std::size_t offset = graph_.bindings.locator.offset;
    const Duration length = tick_.length;
    const auto holds = [&](std::byte* at) STANCE_DETAIL_ALWAYS_INLINE {
      return step.as.variable.HoldsFor(at + offset);
    };
    const auto isAfterDue = [&](std::byte* at) STANCE_DETAIL_ALWAYS_INLINE {
      return IsAfterDue(step, at + offset, length);
    };
    const auto isWaitDue = [&](std::byte* at) STANCE_DETAIL_ALWAYS_INLINE {
      return IsExactWaitDue(step, at + offset, length);
    };
    if (step.kind == Step::Kind::Variable) return Find(agent, end, holds);
    if (step.kind == Step::Kind::After) return Find(agent, end, isAfterDue);
    return Find(agent, end, isWaitDue);
  }

  /// For a sample or an action, neither of which leaves the straight way.
  STANCE_DETAIL_NOINLINE Stop LoopOfWrites(const Step& step, std::byte** agent, std::byte** end) {
    QuietTick tick{call_, tick_.set, tick_.length};
    for (; agent != end; ++agent) {
      call_.Frame().SetAgent(*agent);
      call_.instance = batch_.InstanceOf(*agent);
      if (step.kind == Step::Kind::Sample) {
        tick.TakeSample(step);
      } else {
        tick.TakeAction(step);
      }
      if (call_.Frame().interrupted) break;
    }
    return {agent, step.ifFalse};
  }

  STANCE_DETAIL_NOINLINE Stop LoopOneByOne(const Step& step, std::byte** agent, std::byte** end) {
    for (; agent != end; ++agent) {
      Attend(*agent);
      const Step* const next = TakeOne(step);
      if (next != step.ifFalse || call_.Frame().interrupted) return {agent, next};
    }
    return {end, nullptr};
  }

  STANCE_DETAIL_ALWAYS_INLINE const Step* TakeOne(const Step& step) {
    return call_.recording != nullptr ? tick_.TakeRecorded(step) : tick_.Take(step);
  }

  STANCE_DETAIL_ALWAYS_INLINE void Attend(std::byte* agent) {
    if (call_.IsLost()) return;
    call_.Frame().SetAgent(agent);
    call_.instance = batch_.InstanceOf(agent);
    if (recordings_ != nullptr) call_.recording = recordings_[batch_.IndexOf(agent)].get();
  }

  /// Ends one agent's tick.
  STANCE_DETAIL_INLINE void Finish() {
    if (call_.recording != nullptr) call_.recording->Finish();
    FinishAgent();
  }

  QuietTick tick_;  ///< Of the group, as far as all its agents have come.
  /// For each of the batch. It is null with no recorder.
  std::unique_ptr<std::unique_ptr<TickRecording>[]> recordings_;
};

/// It has a frame of its own, so that an update which is refused for its depth needs little stack.
STANCE_DETAIL_NOINLINE inline void RunCrowd(const UntypedGraph& graph, AgentArray agents, float dt,
                                            AgentVector vector, DeferredWork* later) {
  Crowd{graph, agents, dt, vector, later}.Run();
}

STANCE_DETAIL_API void UpdateCrowd(const UntypedGraph& graph, AgentArray agents, float dt,
                                   AgentVector vector, DeferredWork* later) {
  if (!RequireLoaded(graph) || !RequireTime(dt) || !MayRunCrowd(*graph.loaded, agents, later))
    return;
  if (const InUse inUse{later}; inUse) RunCrowd(graph, agents, dt, vector, later);
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
