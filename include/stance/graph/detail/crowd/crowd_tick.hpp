#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "stance/graph/detail/containers/list.hpp"
#include "stance/graph/detail/crowd/batch_events.hpp"
#include "stance/graph/detail/crowd/prefetcher.hpp"
#include "stance/graph/detail/crowd/sort_by_state.hpp"
#include "stance/graph/detail/run/tick.hpp"

// A crowd's tick. It takes a batch of neighbours at a time, small enough to stay in the cache, and
// within it one state at a time. Each hook and each condition is then one call, which loops over
// that state's agents, rather than one mispredicted call for each agent.

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

class CrowdTick {
 public:
  CrowdTick(const UntypedGraph& variable, std::size_t stride, float dt)
      : sorter_{variable.loaded->stateCount},
        variable_{variable},
        graph_{*variable.loaded},
        dt_{dt},
        step_{short_time::ToStep(dt)} {
    batch_.host = &graph_;
    batch_.stride = batch_.instances.stride = stride;
    batch_.instances.states = states_;
    batch_.events = events_.Data();
  }

  /// Ticks the first batch of those agents.
  void RunBatch(std::byte* agents, std::size_t available) {
    const std::size_t count = (std::min)(available, kBatchSize);
    const InstanceLocator& locator = graph_.bindings.locator;
    batch_.agents = agents;
    batch_.instances.count = count;
    prefetcher_.Reset(agents + count * batch_.stride, (std::min)(available - count, kBatchSize),
                      batch_.stride, locator.offset, graph_.places.End() != 0);
    if (locator.IsMember()) {
      batch_.instances.first = agents + locator.offset;
      BeginTicks({batch_.instances.first, batch_.stride, nullptr, count, states_});
    } else {
      for (std::size_t i = 0; i < count; ++i) listed_[i] = &locator(batch_.AgentAt(i));
      batch_.instances.listed = listed_.data();
      BeginTicks({nullptr, 0, listed_.data(), count, states_});
    }
    RunStates();
  }

  // ---- For `RuleWalk`

  using Group = AgentGroup;
  using NewGroup = NewAgentGroup;

  STANCE_DETAIL_ALWAYS_INLINE void UseClockOf(const StateRow& state) { batch_.state = &state; }

  STANCE_DETAIL_ALWAYS_INLINE void Split(const Term& term, Group& open, Group& passed) {
    passed.count = recordings_.empty() ? CallSplitter(term.splitter, open, passed)
                                       : SplitAndRecord(term, open, passed);
    open.count -= passed.count;
  }

  /// Unlike a term, such a test often holds for half of them, so the loop has no branch.
  template <class TTest>
  void SplitIf(TTest test, Group& open, Group& passed) const {
    const InstanceList instances = batch_.instances;
    BatchIndex* staying = open.members;
    BatchIndex* leaving = passed.members;
    for (const BatchIndex member : Group{open}) {
      const bool holds = test(instances[static_cast<std::size_t>(member)]);
      *staying = *leaving = member;
      staying += holds ? 0 : 1;
      leaving += holds ? 1 : 0;
    }
    passed.count = static_cast<std::size_t>(leaving - passed.members);
    open.count -= passed.count;
  }

  STANCE_DETAIL_ALWAYS_INLINE void DropStopped(Group& group) const {
    if (scope_->stopNow) [[unlikely]]
      DropThoseStopped(group);
  }

  STANCE_DETAIL_ALWAYS_INLINE static bool MayFire(const Rule& /*rule*/) { return true; }

  STANCE_DETAIL_ALWAYS_INLINE RuleOutcome Fire(BatchIndex member, const Rule& rule) {
    const auto index = static_cast<std::size_t>(member);
    const AgentInGraph agent = AgentAt(index);
    TickEvents& events = events_.Data()[index];
    const RuleOutcome outcome = FireAndRecord(agent, *current_, rule, events);
    if (outcome == RuleOutcome::Changed) RunInstantStates(agent, &events);
    return outcome;
  }

 private:
  STANCE_DETAIL_ALWAYS_INLINE std::size_t CallSplitter(const Splitter& splitter, Group open,
                                                       Group passed) {
    prefetcher_.Advance();
    return splitter.call(splitter.subject, batch_, splitter.arguments, open.members, open.count,
                         passed.members);
  }

  /// It is inlined, so that each kind of list has its own loops.
  STANCE_DETAIL_ALWAYS_INLINE void BeginTicks(const InstanceList instances) {
    AdvanceTimes(instances);
    if (graph_.hasTimers) AdvanceMemoryTimers(instances);
    if (!graph_.events.empty()) batch_.anyEvents = events_.Begin(instances);
  }

  /// Also notes each agent's state.
  STANCE_DETAIL_ALWAYS_INLINE void AdvanceTimes(const InstanceList instances) {
    const std::uint8_t tag = graph_.tag;
    const short_time::Duration step = step_;
    STANCE_DETAIL_UNROLL
    for (std::size_t i = 0; i < instances.count; ++i) {
      InstanceData& instance = instances[i];
      if (instance.tag == tag) [[likely]] {
        states_[i] = instance.state;
        instance.time += step;
        if (instance.time < step) [[unlikely]]
          StopTimer(instance);
      } else {
        states_[i] = 0;
        graph_.RequireOwn(instance);
      }
    }
  }

  /// `short_time::AddTime`'s rare half. As a call it stays a branch, which is cheaper than a
  /// conditional move.
  STANCE_DETAIL_COLD static void StopTimer(InstanceData& instance) {
    instance.time = short_time::kLongestDuration;
  }

  STANCE_DETAIL_NOINLINE void RunStates() {
    const std::size_t count = batch_.instances.count;
    BusyScope scope{graph_.InnermostScope(), graph_, batch_, requests_.data()};
    scope.dt = dt_;
    scope.events = events_.Data();
    batch_.call = scope_ = &scope;
    if (variable_.followers.HasRecorder()) BeginRecordings();
    // In the order of the file, so that each batch makes the same run of calls.
    sorter_.ForEachState(states_, count,
                         [this](StateIndex index, Group group)
                             STANCE_DETAIL_INLINE { RunState(graph_.states[index], group); });
    if (!recordings_.empty()) EndRecordings();
    events_.End(batch_.instances, step_);
    if (scope.HasRequests()) {
      RunWaitingRequestsOfAll(scope, [this](std::size_t index) { return AgentAt(index); });
    }
  }

  STANCE_DETAIL_COLD void BeginRecordings() {
    for (std::size_t i = 0; i < batch_.instances.count; ++i) {
      auto recording = states_[i] != 0 ? BeginRecording(AgentAt(i)) : nullptr;
      if (recording == nullptr) continue;
      events_.Data()[i].recording = recording.get();
      recordings_.emplace_back(i, std::move(recording));
    }
  }

  STANCE_DETAIL_COLD void EndRecordings() {
    for (const auto& [index, recording] : std::exchange(recordings_, {})) {
      TickEvents events = events_.Data()[index];
      events_.Data()[index].recording = nullptr;
      // Only the events that the tick began with can run out in it.
      events.bufferedAgain = events.bufferedAgain || !events_.WasBegun(index);
      EndRecording(AgentAt(index), events, step_);
    }
  }

  /// It asks the same agents in the same order as the term's own loop, but one at a time.
  STANCE_DETAIL_COLD std::size_t SplitAndRecord(const Term& term, Group open, Group passed) {
    const auto holds = [&](BatchIndex member) {
      batch_.MarkRunning(member);
      HookContext context = batch_.ContextAt(member);
      const TickEvents& events = batch_.events[static_cast<std::size_t>(member)];
      return TermInput{context, events.held, batch_.Clock(), events.recording}.Ask(term);
    };
    return SplitBy(holds, open.members, open.count, passed.members);
  }

  STANCE_DETAIL_ALWAYS_INLINE void AdvanceMemoryTimers(const InstanceList instances) const {
    graph_.memory.AdvanceTimersOf(step_, [&](auto advance) STANCE_DETAIL_ALWAYS_INLINE {
      for (std::size_t i = 0; i < instances.count; ++i) {
        if (instances.states[i] != 0) advance(instances[i]);
      }
    });
  }

  STANCE_DETAIL_NOINLINE void DropThoseStopped(Group& group) const {
    NewGroup stopped;
    SplitIf([this](const InstanceData& instance) { return scope_->IsTickStopped(instance); }, group,
            stopped);
  }

  STANCE_DETAIL_ALWAYS_INLINE void RunState(const StateRow& current, Group group) {
    const CrowdPlan& plan = current.crowd;
    if (plan.stayAll == nullptr || scope_->stopNow || !recordings_.empty()) {
      return current.leaf == &current ? RunInnermost(current, group)
                                      : RunWithMissingChild(current, group);
    }
    batch_.state = plan.stayOwner;
    Stay(plan.stayAll, plan.stayCallable, group);
    TryRules(current, group);
  }

  /// Follows the state's plan for as long as nothing is amiss, and then walks through the rest.
  STANCE_DETAIL_ALWAYS_INLINE void TryRules(const StateRow& current, Group open) {
    const CrowdPlan& plan = current.crowd;
    const CrowdPlan::Step* step = plan.steps;
    const CrowdPlan::Step* const end = step + plan.stepCount;
    batch_.depth = plan.depth;
    for (const bool& stopNow = scope_->stopNow; step != end && !stopNow; ++step) {
      batch_.state = step->timedBy;
      const std::size_t passed = CallSplitter(step->splitter, open, {passed_, 0});
      if (passed == 0) [[likely]]
        continue;
      open.count = FinishStep(current, step, {open.members, open.count - passed}, passed);
      if (open.IsEmpty()) return;
    }
    if (step != end || !plan.coversEveryRule) WalkFrom(current, step, open);
  }

  /// Returns how many of `open` are still to be tried.
  STANCE_DETAIL_NOINLINE std::size_t FinishStep(const StateRow& current,
                                                const CrowdPlan::Step* step, Group open,
                                                std::size_t passedCount) {
    const auto index = static_cast<std::size_t>(step - current.crowd.steps);
    current_ = &current;
    RuleWalk walk{*this, graph_, current, open};
    if (walk.FinishStep(index, {passed_, passedCount})) return open.count;
    walk.TryAllAfter(index + 1);
    return 0;
  }

  STANCE_DETAIL_NOINLINE void WalkFrom(const StateRow& current, const CrowdPlan::Step* step,
                                       Group open) {
    current_ = &current;
    RuleWalk{*this, graph_, current, open}.TryAllAfter(
        static_cast<std::size_t>(step - current.crowd.steps));
  }

  STANCE_DETAIL_NOINLINE void RunInnermost(const StateRow& current, Group group) {
    for (const StateRow* state : current.Stays()) {
      DropStopped(group);
      batch_.state = state;
      if (state->hooks->onStay)
        Stay(state->hooks->onStay.callAll, state->hooks->onStay.callable.get(), group);
      if (state->extras != nullptr) RunStayActions(*state, group);
    }
    if (recordings_.empty()) return TryRules(current, group);
    batch_.depth = current.depth;
    WalkFrom(current, current.crowd.steps, group);
  }

  STANCE_DETAIL_NOINLINE void RunStayActions(const StateRow& state, Group& group) {
    for (const ActionCall& call : state.StayActions()) {
      DropStopped(group);
      if (call.arguments.values.empty()) {
        call.action->runAll(call.action->run.callable.get(), batch_, call.arguments.fixed.data(),
                            group.members, group.count);
        continue;
      }
      for (const BatchIndex member : group) {
        HookContext context = AgentAt(static_cast<std::size_t>(member)).ContextFor(state);
        call(context);
      }
    }
  }

  STANCE_DETAIL_ALWAYS_INLINE void Stay(decltype(BoundStay::callAll) callAll, void* callable,
                                        Group left) {
    // A batch that is mostly in one state would make too few calls to keep the prefetcher going.
    if (left.count > kBatchSize / 2) [[unlikely]] {
      constexpr std::size_t kSlice = 16;
      for (; left.count > kSlice; left = {left.members + kSlice, left.count - kSlice}) {
        prefetcher_.Advance();
        callAll(callable, batch_, left.members, kSlice);
      }
    }
    prefetcher_.Advance();
    callAll(callable, batch_, left.members, left.count);
  }

  /// For the rare agents that are in a parent with no child.
  STANCE_DETAIL_NOINLINE void RunWithMissingChild(const StateRow& parent, const Group& group) {
    for (const BatchIndex member : group) {
      const AgentInGraph agent = AgentAt(static_cast<std::size_t>(member));
      if (&agent.Current() != &parent) continue;
      EnterMissingChild(agent, parent);
      NewGroup alone;
      alone.Add(member);
      RunInnermost(*parent.leaf, alone);
    }
  }

  /// For the agent whose hooks are about to run.
  [[nodiscard]] AgentInGraph AgentAt(std::size_t index) const {
    batch_.MarkRunning(static_cast<BatchIndex>(index));
    return {&variable_, &graph_, batch_.AgentAt(index), &batch_.instances[index], scope_};
  }

  StateIndex states_[kBatchSize];  ///< 0 where an agent is stopped.
  StateSorter sorter_;
  std::array<InstanceData*, kBatchSize> listed_;
  std::array<WaitingRequest, kBatchSize> requests_;
  BatchEvents events_;
  BatchIndex passed_[kBatchSize];  ///< Room for those that pass a step of a plan.
  const UntypedGraph& variable_;
  const LoadedGraph& graph_;
  BatchInput batch_{};
  const StateRow* current_ = nullptr;  ///< The state whose agents are being ticked.
  Prefetcher prefetcher_;
  List<std::pair<std::size_t, std::unique_ptr<TickRecording>>> recordings_;  ///< By agent.
  BusyScope* scope_ = nullptr;                                               ///< The batch's.
  float dt_;
  short_time::Duration step_;
};

STANCE_DETAIL_API void UpdateCrowd(const UntypedGraph& graph, AgentArray agents, float dt) {
  if (!RequireLoaded(graph) || !RequireTime(dt)) return;
  if (graph.loaded->InnermostScope() != nullptr) {
    for (std::size_t i = 0; i < agents.count; ++i) {
      if (AgentInGraph::Of(graph, agents.first + i * agents.stride).FindScope() == nullptr)
        continue;
      AlreadyBusy();
      return;
    }
  }
  const std::shared_ptr<const LoadedGraph> share = graph.loaded;  // It outlasts each batch.
  CrowdTick crowd{graph, agents.stride, dt};
  for (std::size_t done = 0; done < agents.count; done += kBatchSize) {
    crowd.RunBatch(agents.first + done * agents.stride, agents.count - done);
  }
}

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
