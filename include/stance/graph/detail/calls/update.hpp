#pragma once

// `Update` for one agent.

#include "stance/graph/detail/calls/orders.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// A tick's length, if `dt` is from 0 to 1024 seconds. Else it is negative.
/// The last answer is kept, as a game passes the same `dt` for every agent.
STANCE_DETAIL_ALWAYS_INLINE inline Duration QuietLength(float dt) {
  static STANCE_DETAIL_THREAD_LOCAL struct {
    std::uint32_t dt;
    Duration length;
  } last{};
  const auto bits = Load<std::uint32_t>(&dt, 0);
  if (bits != last.dt) [[unlikely]]
    last = {bits, bits <= 0x44800000 ? ToStep(dt) : -1};  // Those are the bits of 1024.0f.
  return last.length;
}

/// Begins quiet ticks. It copies what it needs of the graph, so that a crowd's loop has that in
/// registers.
class QuietStart {
 public:
  /// `length` is from `QuietLength`. Only ticks in sets below `setCount` are begun, so pass 1 if
  /// `length` is negative.
  STANCE_DETAIL_ALWAYS_INLINE QuietStart(const LoadedGraph& graph, std::size_t setCount,
                                         Duration length)
      : mark_{graph.mark}, lastSet_{setCount - 1}, length_{static_cast<std::uint64_t>(length)} {}

  /// If the agent is running and has no events, this advances its clock and returns the number of
  /// its set. Else 0. `finder` is null for a graph with one lane.
  STANCE_DETAIL_ALWAYS_INLINE std::size_t Begin(Instance& instance, const SetFinder* finder) const {
    // Unsigned, as nothing has checked the instance yet.
    const std::uint64_t end = static_cast<std::uint64_t>(instance.Clock()) + length_;
    if (instance.mark != mark_ || end > latest_) [[unlikely]]
      return 0;
    std::uint64_t number = instance.StateUnlessEvents();
    if (finder != nullptr) number = instance.HasEvents() ? 0 : finder->Find(instance);
    if (number - 1 >= lastSet_) [[unlikely]]
      return 0;
    instance.SetClock(static_cast<Duration>(end));
    return static_cast<std::size_t>(number);
  }

 private:
  std::uint32_t mark_;
  std::size_t lastSet_;
  std::uint64_t length_, latest_ = kLatestClock;
};

/// For an agent that isn't running on this graph. Returns whether it is now, as it has been taken
/// over from an earlier version.
STANCE_DETAIL_NOINLINE inline bool TakeOverForTick(Call& call) {
  if (*call.instance == Instance{}) {
    ReportNotStarted(*call.holder, call.Frame().agent);
    return false;
  }
  // A hook of this crowd may have reloaded the graph, and so brought the agent up to date.
  const LoadedGraph* const latest = call.holder->loaded.get();
  if (latest != nullptr && IsRunning(*latest, *call.instance)) return false;
  const std::shared_ptr<const LoadedGraph> old = FindEarlierVersion(*call.holder, *call.instance);
  if (old == nullptr) return WrongGraph(*call.graph, *call.instance);
  const float dt = std::exchange(call.Frame().dt, 0.0f);
  call.holder->earlier->takeOver(call, old);
  call.Frame().dt = dt;
  return IsRunning(*call.graph, *call.instance);
}

/// The tick of any agent that is free, whatever its instance holds. The frame has `dt`, and
/// `length` is from `QuietLength`.
STANCE_DETAIL_NOINLINE inline void RunAnyTick(Call& call, Duration length) {
  ReportTicksAhead(*call.holder);
  if (!IsRunning(*call.graph, *call.instance) && !TakeOverForTick(call)) return;
  RunTickOfRunning(call, length >= 0 ? length : (std::min)(ToStep(call.Frame().dt), kLongestTick));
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

/// For `Update` or `Run` of one agent. False after misuse.
STANCE_DETAIL_ALWAYS_INLINE inline bool MayRunOne(const LoadedGraph& graph, const Call* innermost,
                                                  void* agent) {
  return innermost == nullptr ||
         MayUpdateFromHook(graph, {static_cast<std::byte*>(agent), 1, 0}, Updated::One);
}

STANCE_DETAIL_API void Update(const UntypedGraph& graph, void* agent, float dt) {
  const Duration length = QuietLength(dt);
  if (!RequireLoaded(graph) || (length < 0 && !RequireTime(dt))) return;
  const LoadedGraph& loaded = *graph.loaded;
  Call*& innermost = loaded.InnermostCall();
  if (!MayRunOne(loaded, innermost, agent)) return;
  Instance* const instance = loaded.bindings.locator(agent);
  if (instance == nullptr) return;
  Call call{graph, loaded, agent, instance, innermost, dt};
  call.DeferParked();
  const QuietStart start{loaded, loaded.plan.setCount, length};
  std::size_t number = 0;
  if (length >= 0 && !graph.followers.AreAny())
    number = loaded.laneCount == 1 ? start.Begin(*instance, nullptr)
                                   : start.Begin(*instance, &loaded.plan.finder);
  if (number != 0) {
    const StateSet& set = loaded.plan.sets[number];
    QuietTick{call, &set, length}.Run(set.firstStep);
  } else {
    RunAnyTick(call, length);
  }
  EndCall(call);
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
