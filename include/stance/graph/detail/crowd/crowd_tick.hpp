#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "stance/graph/detail/crowd/batch_events.hpp"
#include "stance/graph/detail/crowd/prefetcher.hpp"
#include "stance/graph/detail/crowd/select_state.hpp"
#include "stance/graph/detail/run/tick.hpp"

// A crowd's tick. It takes a batch of neighbours at a time, small enough to stay in the cache, and
// within it one state at a time. Each hook and each condition is then one call, which loops over
// that state's agents, rather than one mispredicted call for each agent.

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

class CrowdTick {
 public:
  CrowdTick(const UntypedGraph& variable, std::size_t stride, float dt)
      : variable_{variable}, graph_{*variable.loaded}, dt_{dt}, step_{ToStep(dt)} {
    batch_.host = &graph_;
    batch_.stride = batch_.instances.stride = stride;
    batch_.instances.states = states_.data();
    batch_.events = events_.Data();
  }

  /// Ticks the first batch of those agents.
  void RunBatch(std::byte* agents, std::size_t available) {
    const std::size_t count = (std::min)(available, kBatchSize);
    const InstanceLocator& locator = graph_.bindings.locator;
    batch_.agents = agents;
    batch_.instances.count = count;
    prefetcher_.Reset(agents + count * batch_.stride, (std::min)(available - count, kBatchSize),
                      batch_.stride, locator.offset);
    if (locator.IsMember()) {
      batch_.instances.first = agents + locator.offset;
      AdvanceTimes({batch_.instances.first, batch_.stride, nullptr, count, nullptr});
    } else {
      for (std::size_t i = 0; i < count; ++i) listed_[i] = &locator(batch_.AgentAt(i));
      batch_.instances.listed = listed_.data();
      AdvanceTimes({nullptr, 0, listed_.data(), count, nullptr});
    }
    RunStates();
  }

  // ---- For `WalkRules`

  using Group = AgentGroup;

  void UseClockOf(const StateRow& state) {
    batch_.state = &state;
    batch_.clock = {state.depth - 1U, current_->depth};
  }

  STANCE_DETAIL_INLINE void Split(const Term& term, Group& open, Group& passed) {
    prefetcher_.Advance();
    passed.count = term.Split(batch_, open.members.data(), open.count, passed.members.data());
    STANCE_DETAIL_INVARIANT(passed.count <= open.count);
    open.count -= passed.count;
  }

  template <class TTest>
  void SplitIf(TTest test, Group& open, Group& passed) const {
    const auto holds = [&](BatchIndex member) {
      return test(AgentAt(static_cast<std::size_t>(member)));
    };
    passed.count = SplitBy(holds, open.members.data(), open.count, passed.members.data());
    open.count -= passed.count;
  }

  STANCE_DETAIL_INLINE void DropStopped(Group& group) const {
    if (scope_->stopNow) [[unlikely]]
      DropThoseStopped(group);
  }

  static bool MayFire(const Rule& /*rule*/) { return true; }

  STANCE_DETAIL_INLINE RuleOutcome Fire(BatchIndex member, const Rule& rule) {
    const auto index = static_cast<std::size_t>(member);
    const AgentInGraph agent = AgentAt(index);
    TickEvents& events = events_.Data()[index];
    const RuleOutcome outcome = FireRule(agent, *current_, rule, events);
    if (outcome == RuleOutcome::Changed) RunInstantStates(agent, &events);
    return outcome;
  }

 private:
  /// Also notes each agent's state. It is inlined, so that each kind of list has its own loop.
  STANCE_DETAIL_INLINE void AdvanceTimes(const InstanceList instances) {
    const std::uint8_t tag = graph_.tag;
    const Duration step = step_;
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

  /// `AddTime`'s rare half. As a call it stays a branch, which is cheaper than a conditional move.
  STANCE_DETAIL_COLD static void StopTimer(InstanceData& instance) {
    instance.time = kLongestDuration;
  }

  STANCE_DETAIL_NOINLINE void RunStates() {
    const std::size_t count = batch_.instances.count;
    BusyScope scope{graph_.InnermostScope(), graph_, batch_, requests_.data()};
    for (std::size_t i = count; i % 16 != 0; ++i) states_[i] = 0;
    scope.dt = dt_;
    scope.events = events_.Data();
    batch_.call = scope_ = &scope;
    if (graph_.hasTimers) AdvanceMemoryTimers();
    if (!graph_.events.empty()) batch_.anyEvents = events_.Begin(batch_.instances);
    Group group;
    // In the order of the file, so that each batch makes the same run of calls.
    for (StateIndex state = 1; state - 1U < graph_.stateCount;) {
      const Selection selection = SelectState(states_, count, state, group.members);
      group.count = selection.count;
      if (!group.IsEmpty()) RunState(graph_.states[state], group);
      state = selection.nextState;
    }
    events_.End(batch_.instances, step_);
    if (scope.HasRequests()) {
      RunWaitingRequestsOfAll(scope, [this](std::size_t index) { return AgentAt(index); });
    }
  }

  STANCE_DETAIL_NOINLINE void AdvanceMemoryTimers() const {
    for (std::size_t i = 0; i < batch_.instances.count; ++i) {
      if (states_[i] != 0) graph_.memory.AdvanceTimers(MemoryOf(batch_.instances[i]), step_);
    }
  }

  STANCE_DETAIL_NOINLINE void DropThoseStopped(Group& group) const {
    Group stopped;
    SplitIf([this](const AgentInGraph& agent) { return scope_->IsTickStopped(*agent.instance); },
            group, stopped);
  }

  void RunState(const StateRow& current, Group& group) {
    if (current.leaf != &current) [[unlikely]]
      return RunWithMissingChild(current, group);
    current_ = &current;
    for (const StateRow* state : current.Stays()) {
      DropStopped(group);
      if (state->hooks->onStay) Stay(*state, group.Members());
      if (state->extras != nullptr) RunStayActions(*state, group);
    }
    WalkRules(*this, current, current.Sections(), group);
  }

  STANCE_DETAIL_NOINLINE void RunStayActions(const StateRow& state, Group& group) {
    for (const ActionCall& action : state.StayActions()) {
      DropStopped(group);
      for (const BatchIndex member : group.Members()) {
        HookContext context = AgentAt(static_cast<std::size_t>(member)).ContextFor(state);
        action(context);
      }
    }
  }

  void Stay(const StateRow& state, std::span<const BatchIndex> members) {
    const BoundStay& stay = state.hooks->onStay;
    batch_.state = &state;
    const auto call = [&](std::span<const BatchIndex> some) STANCE_DETAIL_INLINE {
      prefetcher_.Advance();
      stay.callAll(stay.callable.get(), batch_, some.data(), some.size());
    };
    // A batch that is mostly in one state would make too few calls to keep the prefetcher going.
    if (members.size() > kBatchSize / 2) [[unlikely]] {
      constexpr std::size_t kSlice = 16;
      for (; members.size() > kSlice; members = members.subspan(kSlice))
        call(members.first(kSlice));
    }
    call(members);
  }

  /// For the rare agents that are in a parent with no child.
  STANCE_DETAIL_NOINLINE void RunWithMissingChild(const StateRow& parent, const Group& group) {
    for (const BatchIndex member : group.Members()) {
      const AgentInGraph agent = AgentAt(static_cast<std::size_t>(member));
      if (&agent.Current() != &parent) continue;
      EnterMissingChild(agent, parent);
      Group alone;
      alone.Add(member);
      RunState(*parent.leaf, alone);
    }
  }

  /// For the agent whose hooks are about to run.
  [[nodiscard]] AgentInGraph AgentAt(std::size_t index) const {
    batch_.MarkRunning(static_cast<BatchIndex>(index));
    return {&variable_, &graph_, batch_.AgentAt(index), &batch_.instances[index], scope_};
  }

  BatchStates states_;
  std::array<InstanceData*, kBatchSize> listed_;
  std::array<WaitingRequest, kBatchSize> requests_;
  BatchEvents events_;
  const UntypedGraph& variable_;
  const LoadedGraph& graph_;
  BatchInput batch_{};
  const StateRow* current_ = nullptr;  ///< The state whose agents are being ticked.
  Prefetcher prefetcher_;
  BusyScope* scope_ = nullptr;  ///< The batch's.
  float dt_;
  Duration step_;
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
