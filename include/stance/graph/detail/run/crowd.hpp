#pragma once

// `Update` for a crowd. It takes a batch of neighbours at a time, small enough to stay in the
// cache, and screens those whose ticks are quiet a state at a time. Each step of a screen is then
// one call, which loops over that state's agents, rather than one mispredicted call for each agent.
// Whoever needs more gets the same tick as an agent on its own.

#include <algorithm>
#include <memory>
#include <vector>

#include "stance/graph/detail/run/update.hpp"
#include "stance/graph/detail/run/verbs.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Agents in a batch. It is not sized in bytes, because an agent's size differs between platforms
/// and the order of a crowd must not.
inline constexpr std::size_t kBatchSize = 256;

// The arrays are plain ones, as a debug build would make a call for each element of a std::array.
class Crowd {
 public:
  Crowd(const UntypedGraph& variable, AgentArray agents, float dt, AgentVector vector,
        WaitingWork* later)
      : call_{variable, *variable.loaded, nullptr, nullptr},
        graph_{*call_.graph},
        stride_{agents.stride},
        progress_{agents, vector, instances_} {
    call_.Frame().dt = dt;
    call_.Frame().vector = vector.isPlain ? vector.vector : nullptr;
    call_.crowd = &progress_;
    call_.mayMove = call_.mayMove || vector.read != nullptr;
    call_.later = later;
    if (later != nullptr) call_.role = Call::Role::Job;
  }

  void Run() {
    const AgentArray agents = progress_.agents;
    // Where a callable locates the instances, any hook may move or destroy any of them.
    const std::size_t size = graph_.bindings.locator.call ? 1 : kBatchSize;
    for (std::size_t done = 0; done < agents.count && !hasMoved_; done += size) {
      std::byte* const first = agents.first + done * stride_;
      size == 1 ? RunAlone(first) : RunBatch(first, agents.count - done);
    }
    if (hasMoved_) {
      for (WaitingWork::WaitingCall& waiting : Nesting{graph_}.outermost->Work().calls) {
        if (progress_.Holds(waiting.agent)) waiting.order.kind = Order::Kind::Cancelled;
      }
      Misuse(
          "A hook changed the size or the storage of the vector that was being updated, so the "
          "update "
          "ended there. Spawn and erase agents in context.Defer.");
    }
    EndCall(call_);
  }

 private:
  static constexpr std::size_t kBuckets = 256;

  void RunAlone(void* agent) {
    call_.Frame().agent = agent;
    call_.instance = graph_.bindings.locator(agent);
    if (call_.instance != nullptr) RunTick(call_);
    Finish();
  }

  /// Ticks the first batch of those agents.
  void RunBatch(std::byte* agents, std::size_t available) {
    const std::size_t count = (std::min)(available, kBatchSize);
    agents_ = agents;
    BeginQuietTicks(count, available - count);
    if (call_.variable->followers.HasRecorder()) BeginRecordings();
    Member* const end = order_ + SortByState(count);
    for (Member* first = order_; first != end && !hasMoved_;) {
      const StateIndex state = states_[Index(*first)];
      Member* last = order_ + bucketEnds_[state % kBuckets];
      if (graph_.stateCount >= kBuckets) {
        last = std::find_if(first, last,
                            [&](Member member) { return states_[Index(member)] != state; });
      }
      ScreenGroup(state, first, last);
      first = last;
    }
    progress_.begunCount = 0;
    recordings_.clear();
    for (std::size_t i = 0; i < otherCount_ && !hasMoved_; ++i) RunWhole(others_[i]);
  }

  STANCE_DETAIL_ALWAYS_INLINE static std::size_t Index(Member member) {
    return static_cast<std::size_t>(member);
  }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE void* AgentAt(Member member) const {
    return agents_ + Index(member) * stride_;
  }

  /// Fetching the next batch during this one takes a fifth off a crowd that is too large for the
  /// cache.
  STANCE_DETAIL_ALWAYS_INLINE void Prefetch([[maybe_unused]] const std::byte* agent) const {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(agent, 0, 2);
    if (stride_ <= 64) return;
    __builtin_prefetch(agent + graph_.bindings.locator.offset, 0, 2);
    if (graph_.layout.leastBytes > 48)
      __builtin_prefetch(agent + graph_.bindings.locator.offset + 64, 0, 2);
#endif
  }

  /// Notes the state of each agent whose tick is quiet, and 0 for any other. `later` agents follow.
  STANCE_DETAIL_NOINLINE void BeginQuietTicks(std::size_t count, std::size_t later) {
    const LoadedGraph& graph = graph_;
    const float dt = call_.Frame().dt;
    const bool mayScreen = IsOrdinaryStep(dt);
    const Duration step = ToStep(dt);
    std::size_t otherCount = 0;
    for (std::size_t i = 0; i < count; ++i) {
      Instance& instance = *graph.bindings.locator(agents_ + i * stride_);
      instances_[i] = &instance;
      if (i < later) Prefetch(agents_ + (i + count) * stride_);
      const bool isQuiet =
          mayScreen && graph.Runs(instance) && BeginQuietTick(graph, instance, step) != nullptr;
      states_[i] = isQuiet ? instance.state : StateIndex{0};
      if (!isQuiet && (instance.mark | instance.state) != 0)
        others_[otherCount++] = static_cast<Member>(i);
    }
    otherCount_ = otherCount;
    progress_.begunCount = count;
    progress_.anyEnded = false;
  }

  /// A recorded agent is screened like the others, so that recording doesn't change their order.
  STANCE_DETAIL_COLD void BeginRecordings() {
    std::vector<std::unique_ptr<TickRecording>> recordings(progress_.begunCount);
    for (std::size_t i = 0; i < progress_.begunCount; ++i) {
      if (states_[i] == 0 || !IsSound(graph_, *instances_[i])) continue;
      Attend(static_cast<Member>(i), instances_[i]);
      recordings[i] = TickRecording::Begin(call_);
    }
    call_.Frame().agent = call_.instance = nullptr;
    call_.recording = nullptr;
    recordings_ = std::move(recordings);
  }

  /// A counting sort of the quiet agents, which returns how many there are. In a graph of very many
  /// states, some share a bucket, and their groups are only smaller for it.
  STANCE_DETAIL_NOINLINE std::size_t SortByState(std::size_t count) {
    const std::size_t buckets = (std::min)(std::size_t{graph_.stateCount} + 1, kBuckets);
    std::fill_n(bucketEnds_, buckets, std::uint16_t{0});
    for (std::size_t i = 0; i < count; ++i) {
      if (states_[i] != 0) ++bucketEnds_[states_[i] % kBuckets];
    }
    std::uint16_t total = 0;
    for (std::size_t i = 0; i < buckets; ++i)
      total = static_cast<std::uint16_t>(total + std::exchange(bucketEnds_[i], total));
    for (std::size_t i = 0; i < count; ++i) {
      if (states_[i] != 0) order_[bucketEnds_[states_[i] % kBuckets]++] = static_cast<Member>(i);
    }
    return total;
  }

  /// The last of a group fills the gap of each that leaves it.
  void ScreenGroup(StateIndex state, Member* const first, Member* end) {
    const Screen& screen = graph_.screens[state];
    const ScreenStep* const steps = graph_.screenSteps.data() + screen.steps.first;
    Member* next = first;
    for (std::size_t step = 0; step < screen.steps.count; ++step, next = first) {
      for (;;) {
        if (progress_.anyEnded) [[unlikely]]
          end = std::remove_if(
              next, end, [this](Member member) { return instances_[Index(member)] == nullptr; });
        const LoopEnd stop = Loop(steps[step], next, end);
        if (stop.member == end) break;
        Attend(*stop.member, instances_[Index(*stop.member)]);
        call_.AfterHook();
        stop.passed ? HandOverToPass(call_, state, steps[step].order, true)
                    : RunScreen(call_, state, screen, step + 1);
        if (!Finish()) return;
        *(next = stop.member) = *--end;
      }
    }
    for (; (screen.firstUnscreened != kNone || !recordings_.empty()) && next != end; ++next) {
      if (instances_[Index(*next)] == nullptr) continue;
      Attend(*next, instances_[Index(*next)]);
      HandOverToPass(call_, state, screen.firstUnscreened, false);
      if (!Finish()) return;
    }
    call_.Frame().agent = nullptr;
    call_.recording = nullptr;
  }

  /// As `Hook::loop`, for any step.
  STANCE_DETAIL_ALWAYS_INLINE LoopEnd Loop(const ScreenStep& step, Member* member, Member* end) {
    if (step.kind == ScreenStep::Kind::Word && recordings_.empty()) {
      const WordTest word = step.word;
      const FiredMark fired = step.fired;
      const bool usual = step.negated;
      if (fired.mask == 0) {
        while (member != end && word.HoldsFor(AgentAt(*member)) == usual) ++member;
      } else {  // Half of them may have fired, so that gets no branch of its own.
        while (member != end && (int{word.HoldsFor(AgentAt(*member)) == usual} |
                                 int{fired.IsSet(instances_[Index(*member)])}) != 0)
          ++member;
      }
      return {member, true};
    }
    if (step.kind == ScreenStep::Kind::Hook && step.hook->loop != nullptr && recordings_.empty() &&
        progress_.vector.isPlain == call_.mayMove) {
      call_.Frame().state = step.state;
      return step.hook->loop(step.hook->callable.get(), call_.context, step.arguments, agents_,
                             member, end, step.negated);
    }
    bool passed = false;
    for (; member != end; ++member) {
      Attend(*member, instances_[Index(*member)]);
      passed = RunStep(call_, step);
      if (passed || call_.Frame().interrupted) break;
    }
    if (!call_.IsLost()) call_.instance = nullptr;
    return {member, passed};
  }

  void RunWhole(Member member) {
    Attend(member, graph_.bindings.locator(AgentAt(member)));
    RunAnyTick(call_);
    Finish();
  }

  void Attend(Member member, Instance* instance) {
    if (call_.IsLost()) return;
    call_.Frame().agent = AgentAt(member);
    call_.instance = instance;
    if (!recordings_.empty()) call_.recording = recordings_[Index(member)].get();
  }

  /// False if the update must end.
  bool Finish() {
    if (call_.recording != nullptr) call_.recording->Finish();
    RunWhatWaits(call_);
    call_.Frame().interrupted = false;
    call_.Frame().agent = call_.instance = nullptr;
    if (!call_.IsLost()) [[likely]]
      return true;
    call_.ender = Call::Ender::Nobody;
    call_.runsHooks = true;
    return !(hasMoved_ = progress_.HasMoved());
  }

  Call call_;
  const LoadedGraph& graph_;
  std::size_t stride_;  ///< Bytes from one agent to the next.
  std::byte* agents_ = nullptr;
  CrowdInProgress progress_;
  bool hasMoved_ = false;  ///< A hook has changed the vector.
  Instance* instances_[kBatchSize];
  StateIndex states_[kBatchSize];
  std::uint16_t bucketEnds_[kBuckets];
  Member order_[kBatchSize];   ///< The quiet agents, by state.
  Member others_[kBatchSize];  ///< Those that need a whole tick.
  std::size_t otherCount_ = 0;
  std::vector<std::unique_ptr<TickRecording>> recordings_;  ///< By member. Empty with no recorder.
};

STANCE_DETAIL_API void UpdateCrowd(const UntypedGraph& graph, AgentArray agents, float dt,
                                   AgentVector vector, WaitingWork* later) {
  if (!RequireLoaded(graph) || !RequireTime(dt)) return;
  if (graph.loaded->InnermostCall() != nullptr &&
      !MayUpdateFromHook(*graph.loaded, agents, later != nullptr))
    return;
  if (const InUse inUse{later}; inUse) Crowd{graph, agents, dt, vector, later}.Run();
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
