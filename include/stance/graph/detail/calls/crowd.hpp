#pragma once

// `Update` for a crowd. It takes a batch of neighbours at a time, small enough to stay in the
// cache, and screens those whose ticks are quiet a state at a time. Each step of a screen is then
// one call, which loops over that state's agents, rather than one mispredicted call for each agent.
// Whoever needs more gets the same tick as an agent on its own.

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

#include "stance/graph/detail/calls/jobs.hpp"
#include "stance/graph/detail/calls/update.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Agents in a batch. It is not sized in bytes, because an agent's size differs between platforms
/// and the order of a crowd must not. With many screens it is larger, or each loop would have too
/// few agents to pay for its call and its mispredicted end.
inline constexpr std::size_t kSmallBatch = 256, kLargeBatch = 2048, kFewScreens = 12;

// The arrays are plain ones, as a debug build would make a call for each element of a std::array.
class Crowd {
 public:
  Crowd(const UntypedGraph& holder, AgentArray agents, float dt, AgentVector vector,
        DeferredWork* later)
      : call_{holder, *holder.loaded, nullptr, nullptr},
        graph_{*call_.graph},
        stride_{agents.stride},
        length_{QuietLength(dt)},
        progress_{agents, vector, nullptr, screens_} {
    call_.Frame().dt = dt;
    call_.Frame().vector = vector.isPlain ? vector.vector : nullptr;
    call_.crowd = &progress_;
    call_.isOfCrowd = true;
    call_.mayMove = call_.mayMove || (vector.read != nullptr && !vector.isPlain);
    call_.later = later;
    if (later != nullptr) call_.role = Call::Role::Job;
  }

  void Run() {
    call_.DeferParked();
    ReportTicksAhead(*call_.holder);
    const AgentArray agents = progress_.agents;
    // Where a callable locates the instances, any hook may move or destroy any of them.
    const std::size_t size = graph_.bindings.locator.call               ? 1
                             : graph_.screens.all.size() <= kFewScreens ? kSmallBatch
                                                                        : kLargeBatch;
    for (std::size_t done = 0; done < agents.count && !hasMoved_; done += size) {
      std::byte* const first = agents.first + done * stride_;
      size == 1 ? RunAlone(first)
                : RunBatch(first, (std::min)(size, agents.count - done), agents.count - done);
    }
    if (hasMoved_) {
      for (DeferredWork::QueuedOrder& queued : Nesting{graph_}.outermost->Work().orders) {
        if (progress_.Holds(queued.agent)) queued.order.kind = Order::Kind::Cancelled;
      }
      Misuse(
          "A hook changed the size or the storage of the vector that was being updated, so the "
          "update ended there. Spawn and erase agents in context.Defer.");
    }
    EndCall(call_);
  }

 private:
  /// Agents with a later screen are ticked one by one, as few would share it.
  static constexpr std::size_t kBuckets = 512;

  void RunAlone(void* agent) {
    call_.Frame().SetAgent(agent);
    call_.instance = graph_.bindings.locator(agent);
    if (call_.instance != nullptr) TickAlone();
  }

  /// Ticks `count` of the `available` agents.
  void RunBatch(std::byte* agents, std::size_t count, std::size_t available) {
    agents_ = agents;
    progress_.firstInstance = InstanceAt(Member{})->Bytes();
    progress_.count = count;
    progress_.anyEnded = false;
    fetched_ = count;
    fetchEnd_ = (std::min)(available, 2 * count);
    BeginBatch(count);
    if (call_.holder->followers.HasRecorder()) BeginRecordings();

    for (std::size_t number = 1; number < bucketCount_ && !hasMoved_; ++number) {
      if (starts_[number] == starts_[number + 1]) continue;
      ScreenGroup(graph_.screens.all[number], order_ + starts_[number],
                  order_ + starts_[number + 1]);
    }
    progress_.count = 0;
    recordings_.clear();
    for (std::size_t i = 0; i < starts_[1] && !hasMoved_; ++i) RunWhole(order_[i]);
  }

  STANCE_DETAIL_ALWAYS_INLINE static std::size_t Index(Member member) {
    return static_cast<std::size_t>(member);
  }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::byte* AgentAt(Member member) const {
    return agents_ + Index(member) * stride_;
  }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE Instance* InstanceAt(Member member) const {
    return reinterpret_cast<Instance*>(AgentAt(member) + offset_);
  }

  /// It has a frame of its own, so that the ranks are off the stack before any hook runs.
  STANCE_DETAIL_NOINLINE void BeginBatch(std::size_t count) {
    std::uint16_t ranks[kLargeBatch];  // Each agent's place in its bucket.
    graph_.LaneCount() != 1 ? BeginQuietTicks<true>(count, ranks)
                            : BeginQuietTicks<false>(count, ranks);
    SortByScreen(count, ranks);
  }

  /// Notes the screen of each agent whose tick is quiet, and 0 for any other, and counts each
  /// bucket.
  template <bool kHasRegions>
  STANCE_DETAIL_NOINLINE void BeginQuietTicks(std::size_t count, std::uint16_t* ranks) {
    std::fill_n(starts_, bucketCount_ + 1, std::uint16_t{0});
    const QuietTicks quiet{graph_,
                           length_ < 0   ? 0
                           : kHasRegions ? graph_.stateCount
                                         : bucketCount_ - 1,
                           length_};
    const std::size_t stride = stride_, offset = offset_;

    std::byte* agent = agents_;
    for (std::size_t i = 0; i < count; ++i, agent += stride) {
      const std::size_t number =
          quiet.Begin(*reinterpret_cast<Instance*>(agent + offset), kHasRegions);
      screens_[i] = static_cast<StateIndex>(number);
      ranks[i] = starts_[number]++;
    }
  }

  /// A recorded agent is screened like the others, so that recording doesn't change their order.
  STANCE_DETAIL_COLD void BeginRecordings() {
    std::vector<std::unique_ptr<TickRecording>> recordings(progress_.count);
    for (std::size_t i = 0; i < progress_.count; ++i) {
      const auto member = static_cast<Member>(i);
      if (screens_[i] == 0 || !IsSound(graph_, *InstanceAt(member))) continue;
      Attend(member);
      recordings[i] = TickRecording::Begin(call_);
    }
    call_.Frame().agent = nullptr;
    call_.instance = nullptr;
    call_.recording = nullptr;
    recordings_ = std::move(recordings);
  }

  /// The rest of a counting sort. With the ranks noted, no agent's step waits for another's.
  STANCE_DETAIL_NOINLINE void SortByScreen(std::size_t count, const std::uint16_t* ranks) {
    std::exclusive_scan(starts_, starts_ + bucketCount_ + 1, starts_, std::uint16_t{0},
                        std::plus<std::uint16_t>{});
    for (std::size_t i = 0; i < count; ++i)
      order_[starts_[screens_[i]] + ranks[i]] = static_cast<Member>(i);
  }

  /// The last of a group fills the gap of each that leaves it.
  void ScreenGroup(const Screen& screen, Member* const first, Member* end) {
    const auto isEnded = [this](Member member) { return screens_[Index(member)] == 0; };
    Member* next = first;
    for (const ScreenStep* step = screen.first; step != screen.end;
         step += recordings_.empty() ? step->together : 1, next = first) {
      for (;;) {
        if (progress_.anyEnded) [[unlikely]]
          end = std::remove_if(next, end, isEnded);
        FetchAhead();
        const LoopEnd stop = Loop(*step, next, end);
        if (stop.member == end) break;
        Attend(*stop.member);
        call_.AfterHook();
        next = stop.member;
        const ScreenStep* held = step;
        while (held->together != 1 && recordings_.empty() &&
               !held->word.HoldsFor(call_.Frame().agent))
          ++held;
        if (!stop.passed || !HandOver(call_, screen, held, length_)) {
          if (stop.passed && !call_.Frame().interrupted) {
            ++next;
            continue;
          }
          RunScreen(call_, screen, held + 1, length_);
        }
        if (!Finish()) return;
        *next = *--end;
      }
    }
    for (; (screen.left != Screen::Left::Nothing || !recordings_.empty()) && next != end; ++next) {
      if (isEnded(*next)) continue;
      Attend(*next);
      HandOverAtEnd(call_, screen, length_);
      if (!Finish()) return;
    }
    call_.Frame().agent = nullptr;
    call_.instance = nullptr;
    call_.recording = nullptr;
  }

  /// Fetches some of the next batch. Spread over this one, it takes a quarter off a crowd that is
  /// too large for the cache.
  STANCE_DETAIL_ALWAYS_INLINE void FetchAhead() {
    constexpr std::size_t kCount = 12;
    if (fetched_ + kCount > fetchEnd_) return;
    const std::size_t stride = stride_, visit = offset_ + sizeof(Instance) + sizeof(Duration) - 1;
    const std::byte* agent = agents_ + std::exchange(fetched_, fetched_ + kCount) * stride;
    for (const std::byte* const end = agent + kCount * stride; agent != end; agent += 3 * stride) {
      STANCE_DETAIL_PREFETCH(agent), STANCE_DETAIL_PREFETCH(agent + stride),
          STANCE_DETAIL_PREFETCH(agent + 2 * stride);
      if (stride <= 64) continue;
      STANCE_DETAIL_PREFETCH(agent + visit), STANCE_DETAIL_PREFETCH(agent + stride + visit),
          STANCE_DETAIL_PREFETCH(agent + 2 * stride + visit);
    }
  }

  /// As `Hook::loop`, for any step.
  STANCE_DETAIL_ALWAYS_INLINE LoopEnd Loop(const ScreenStep& step, Member* member, Member* end) {
    if (step.kind == ScreenStep::Kind::Hook && step.hook->loop != nullptr && recordings_.empty() &&
        !call_.mayMove) {
      call_.Frame().state = step.state;
      call_.instance = nullptr;
      return step.hook->loop(step.hook->callable, call_.context, step.arguments, agents_, member,
                             end, step.negated);
    }
    if (step.kind == ScreenStep::Kind::Word && recordings_.empty())
      return {FindWord(step, member, end), true};
    if (step.kind == ScreenStep::Kind::Wait) return {FindDueWait(step, member, end), true};
    if (step.kind == ScreenStep::Kind::Variable && recordings_.empty())
      return {FindVariable(step, member, end), true};
    return LoopOneByOne(step, member, end);
  }

  /// The first member that passes the test, which takes its agent.
  template <class TTest>
  STANCE_DETAIL_ALWAYS_INLINE Member* Find(Member* member, const Member* end, TTest test) const {
    const std::byte* const agents = agents_;
    const std::size_t stride = stride_;
    while (member != end && !STANCE_DETAIL_CHANCE(test(agents + Index(*member) * stride), 0.03))
      ++member;
    return member;
  }

  /// The same, for a rule that hasn't fired once. Half of them may have, so that gets no branch of
  /// its own.
  template <class TTest>
  STANCE_DETAIL_ALWAYS_INLINE Member* FindUnfired(FiredMark fired, Member* member,
                                                  const Member* end, TTest test) const {
    if (fired.mask == 0) return Find(member, end, test);
    return Find(member, end,
                [&, offset = offset_](const std::byte* agent) STANCE_DETAIL_ALWAYS_INLINE {
                  return (int{test(agent)} & int{!fired.IsSet(agent + offset)}) != 0;
                });
  }

  /// Whole numbers are tested up to three at a time, which halves the cost of each.
  STANCE_DETAIL_NOINLINE Member* FindWord(const ScreenStep& step, Member* member,
                                          Member* end) const {
    const WordTest a = step.word;
    if (a.flip != 0 || step.fired.mask != 0)
      return FindUnfired(step.fired, member, end,
                         [a](const void* agent)
                             STANCE_DETAIL_ALWAYS_INLINE { return a.HoldsFor(agent); });
    if (step.together == 1)
      return Find(member, end, [a](const void* agent) STANCE_DETAIL_ALWAYS_INLINE {
        return a.HoldsForWhole(agent);
      });
    const WordTest b = (&step)[1].word;
    if (step.together == 2)
      return Find(member, end, [a, b](const void* agent) STANCE_DETAIL_ALWAYS_INLINE {
        return a.HoldsForWhole(agent) || b.HoldsForWhole(agent);
      });
    return Find(member, end,
                [a, b, c = (&step)[2].word](const void* agent) STANCE_DETAIL_ALWAYS_INLINE {
                  return a.HoldsForWhole(agent) || b.HoldsForWhole(agent) || c.HoldsForWhole(agent);
                });
  }

  STANCE_DETAIL_NOINLINE Member* FindVariable(const ScreenStep& step, Member* member,
                                              Member* end) const {
    return FindUnfired(step.fired, member, end,
                       [&](const std::byte* agent) STANCE_DETAIL_ALWAYS_INLINE {
                         return step.variable.HoldsFor(agent + offset_) != step.negated;
                       });
  }

  STANCE_DETAIL_NOINLINE Member* FindDueWait(const ScreenStep& step, Member* member,
                                             Member* end) const {
    const ScreenWait wait = step.wait;
    const std::size_t offset = offset_;
    if (wait.slot == 0 && wait.start != 0 && wait.isFirstTerm) {
      return FindUnfired(step.fired, member, end,
                         [=](const std::byte* agent) STANCE_DETAIL_ALWAYS_INLINE {
                           return ScreenWait::TimeSince(agent + offset, wait.start) >= wait.fixed;
                         });
    }
    return FindUnfired(step.fired, member, end,
                       [=, length = length_](const std::byte* agent) STANCE_DETAIL_ALWAYS_INLINE {
                         return wait.IsDue(agent + offset, length);
                       });
  }

  STANCE_DETAIL_NOINLINE LoopEnd LoopOneByOne(const ScreenStep& step, Member* member, Member* end) {
    bool passed = false;
    for (; member != end; ++member) {
      Attend(*member);
      passed = RunStep(call_, step, length_);
      if (passed || call_.Frame().interrupted) break;
    }
    return {member, passed};
  }

  void RunWhole(Member member) {
    if ((InstanceAt(member)->mark | InstanceAt(member)->state) == 0)
      return ReportNotStarted(*call_.holder, AgentAt(member));
    Attend(member);
    TickAlone();
  }

  STANCE_DETAIL_NOINLINE void TickAlone() {
    RunTick(call_, length_);
    Finish();
  }

  STANCE_DETAIL_ALWAYS_INLINE void Attend(Member member) {
    if (call_.IsLost()) return;
    call_.Frame().SetAgent(AgentAt(member));
    call_.instance = InstanceAt(member);
    if (!recordings_.empty()) call_.recording = recordings_[Index(member)].get();
  }

  /// False if the update must end.
  bool Finish() {
    if (call_.recording != nullptr) call_.recording->Finish();
    RunPending(call_);
    call_.Frame().interrupted = false;
    call_.Frame().agent = nullptr;
    call_.instance = nullptr;
    if (!call_.IsLost()) [[likely]]
      return true;
    call_.ender = Call::Ender::Nobody;
    return !(hasMoved_ = progress_.HasMoved());
  }

  Call call_;
  const LoadedGraph& graph_;
  std::size_t stride_;  ///< Bytes from one agent to the next.
  std::size_t offset_ = graph_.bindings.locator.offset;
  std::size_t bucketCount_ = (std::min)(graph_.screens.all.size(), kBuckets);
  Duration length_;  ///< Of the tick.
  std::byte* agents_ = nullptr;
  CrowdInProgress progress_;
  bool hasMoved_ = false;                   ///< A hook has changed the vector.
  std::size_t fetched_ = 0, fetchEnd_ = 0;  ///< In agents, from the first of the batch.
  StateIndex screens_[kLargeBatch];
  std::uint16_t starts_[kBuckets + 1];  ///< Of each bucket in `order_`. Before the sort, its size.
  Member order_[kLargeBatch];  ///< Those that need a whole tick, and then the quiet ones by screen.
  std::vector<std::unique_ptr<TickRecording>> recordings_;  ///< By member. Empty with no recorder.
};

/// It has a frame of its own, so that an update which is refused for its depth needs little stack.
STANCE_DETAIL_NOINLINE inline void RunCrowd(const UntypedGraph& graph, AgentArray agents, float dt,
                                            AgentVector vector, DeferredWork* later) {
  Crowd{graph, agents, dt, vector, later}.Run();
}

STANCE_DETAIL_API void UpdateCrowd(const UntypedGraph& graph, AgentArray agents, float dt,
                                   AgentVector vector, DeferredWork* later) {
  if (!RequireLoaded(graph) || !RequireTime(dt)) return;
  if (graph.loaded->InnermostCall() != nullptr &&
      !MayUpdateFromHook(*graph.loaded, agents, later != nullptr ? Updated::Job : Updated::Crowd))
    return;
  if (const InUse inUse{later}; inUse) RunCrowd(graph, agents, dt, vector, later);
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
