#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "stance/graph/detail/bind/locator.hpp"
#include "stance/graph/detail/crowd/prefetcher.hpp"
#include "stance/graph/detail/crowd/select_state.hpp"
#include "stance/graph/detail/run/tick.hpp"

// A crowd's tick. It takes a batch of neighbours at a time, small enough to stay in the cache, and
// within it one state at a time. Each hook and each condition is then one call, which loops over
// that state's agents, rather than one mispredicted call for each agent.

namespace stance::detail {

class CrowdTick {
 public:
  CrowdTick(const UntypedGraph& runner, std::size_t stride, float dt)
      : untyped_{runner},
        tables_{*runner.tables},
        batch_{&tables_, nullptr, stride, {nullptr, stride, nullptr, 0, states_.data()},
               nullptr,  dt},
        step_{ToStep(dt)} {}

  /// Ticks the first batch of the agents. With `kMembers`, each instance is a member of its agent.
  template <bool kMembers, class TAgent, class TInstanceOf>
  void Run(std::span<TAgent> agents, TInstanceOf instanceOf) {
    const std::size_t count = (std::min)(agents.size(), kBatchSize);
    batch_.agents = reinterpret_cast<std::byte*>(agents.data());
    batch_.instances.count = count;
    std::size_t offset = 0;
    if constexpr (kMembers) {
      batch_.instances.first = reinterpret_cast<std::byte*>(&instanceOf(agents[0]));
      offset = static_cast<std::size_t>(batch_.instances.first - batch_.agents);
    } else {
      batch_.instances.listed = listed_.data();
    }
    prefetcher_.Reset(batch_.agents + count * sizeof(TAgent),
                      (std::min)(agents.size() - count, kBatchSize), sizeof(TAgent), offset);

    const std::uint8_t tag = tables_.tag;
    const Duration step = step_;
    STANCE_DETAIL_UNROLL
    for (std::size_t i = 0; i < count; ++i) {
      InstanceData& instance = instanceOf(agents[i]);
      if constexpr (!kMembers) listed_[i] = &instance;
      if (instance.tag == tag) [[likely]] {
        states_[i] = instance.state;
        instance.time += step;
        if (instance.time < step) [[unlikely]]
          StopTimer(instance);
      } else {
        states_[i] = 0;
        Skip(instance);
      }
    }
    RunGathered();
  }

 private:
  /// Holds every agent's events for the length of the batch, if the graph has any events.
  class OpenEvents {
   public:
    explicit OpenEvents(CrowdTick& crowd) : crowd_{crowd} {
      if (crowd.tables_.events.empty()) return;
      for (std::size_t i = 0; i < crowd.batch_.instances.count; ++i) {
        if (crowd.states_[i] == 0 || !TickEvents::IsNeeded(crowd.batch_.instances[i])) [[likely]]
          continue;
        crowd.events_[i] = TickEvents::Open(crowd.batch_.instances[i]);
        crowd.anyHeld_ |= crowd.events_[i].held;
        opened_[count_++] = static_cast<BatchIndex>(i);
      }
    }
    ~OpenEvents() {
      for (const BatchIndex member : std::span{opened_.data(), count_}) {
        TickEvents& tickEvents = crowd_.events_[static_cast<std::size_t>(member)];
        tickEvents.Close(crowd_.batch_.instances[static_cast<std::size_t>(member)], crowd_.step_,
                         finished);
        tickEvents.held = 0;
      }
      crowd_.anyHeld_ = 0;
    }

    bool finished = false;

   private:
    CrowdTick& crowd_;
    std::size_t count_ = 0;
    BatchIndexList opened_;
  };

  /// Some of the batch's agents.
  struct Group {
    [[nodiscard]] std::span<BatchIndex> Members() { return {indices.data(), count}; }
    void Add(BatchIndex member) { indices[count++] = member; }
    void TakeAll(Group& other) {
      for (const BatchIndex member : other.Members()) Add(member);
      other.count = 0;
    }

    std::size_t count = 0;
    BatchIndexList indices;
  };

  /// `AddTime`'s rare half. As a call it stays a branch, which is cheaper than a conditional move.
  STANCE_DETAIL_COLD static void StopTimer(InstanceData& instance) {
    instance.time = kLongestDuration;
  }

  /// For an agent that is stopped or, which is misuse, of another graph.
  STANCE_DETAIL_NOINLINE void Skip(const InstanceData& instance) const {
    TablesFor(tables_, instance);
  }

  STANCE_DETAIL_NOINLINE void RunGathered() {
    const std::size_t count = batch_.instances.count;
    BusyScope scope{tables_, batch_.instances, requests_.data()};
    for (std::size_t i = count; i % 16 != 0; ++i) states_[i] = 0;
    {
      OpenEvents events{*this};
      Group group;
      // In the order of the file, so that each batch makes the same run of calls.
      for (StateIndex state = 1; state - 1U < tables_.stateCount;) {
        const Selection selection = SelectState(states_, count, state, group.indices);
        group.count = selection.count;
        if (group.count != 0) RunState(tables_.states[state], group);
        state = selection.nextState;
      }
      events.finished = true;
    }
    if (scope.HasRequests()) {
      RunWaitingRequestsOfAll(
          scope, [this](std::size_t i) { return AgentInGraphAt(static_cast<BatchIndex>(i)); });
    }
  }

  void RunState(const StateRow& current, Group& open) {
    if (current.leaf != &current) [[unlikely]]
      return RunEach(open);

    for (const StateRow* state : current.Stays()) Stay(*state, open.Members());
    Group passed;
    Group skipping;
    for (const std::span<const Rule> section : current.Sections()) {
      batch_.state = &tables_.TimedBy(section[0], current);
      for (const Rule& rule : section) {
        if (open.count == 0) break;
        prefetcher_.Advance();
        SplitByCondition(rule, current, open, passed);
        for (const BatchIndex member : passed.Members()) {
          const RuleOutcome next = Fire(AgentInGraphAt(member), current, rule, EventsAt(member));
          if (next != RuleOutcome::EndTick)
            (next == RuleOutcome::TryNextRule ? open : skipping).Add(member);
        }
      }
      open.TakeAll(skipping);
    }
  }

  void Stay(const StateRow& state, std::span<const BatchIndex> indices) {
    const BoundStay& stay = state.hooks->onStay;
    batch_.state = &state;
    const auto call = [&](std::span<const BatchIndex> some) STANCE_DETAIL_INLINE {
      prefetcher_.Advance();
      stay.callAll(stay.callable.get(), batch_, some.data(), some.size());
    };
    // A batch that is mostly in one state would make too few calls to keep the prefetcher going.
    if (indices.size() > kBatchSize / 2) [[unlikely]] {
      constexpr std::size_t kSlice = 16;
      for (; indices.size() > kSlice; indices = indices.subspan(kSlice))
        call(indices.first(kSlice));
    }
    call(indices);
  }

  /// For the rare agents that are in a parent with no child.
  STANCE_DETAIL_NOINLINE void RunEach(Group& group) {
    for (const BatchIndex member : group.Members()) {
      const AgentInGraph agent = AgentInGraphAt(member);
      if (tables_.Runs(*agent.instance))
        StayAndTryRules(agent, tables_, *agent.instance, batch_.dt, &EventsAt(member));
    }
  }

  /// Moves the agents for which every term holds from `open` to `passed`.
  void SplitByCondition(const Rule& rule, const StateRow& current, Group& open, Group& passed) {
    SplitByTerm(rule.terms[0], current, open, passed);
    for (const Term& term : rule.terms.subspan(1)) {
      if (passed.count == 0) return;
      Group failed;
      failed.TakeAll(passed);
      SplitByTerm(term, current, failed, passed);
      open.TakeAll(failed);
    }
  }

  void SplitByTerm(const Term& term, const StateRow& current, Group& open, Group& passed) {
    if (term.kind == Term::Kind::Trigger && term.value == nullptr) [[likely]] {
      const BoundTrigger& trigger = *term.trigger;
      passed.count = trigger.split(trigger.callable.get(), batch_, term.argument,
                                   open.indices.data(), open.count, passed.indices.data());
    } else {
      passed.count = SplitByOtherTerm(term, current, open, passed.indices.data());
    }
    open.count -= passed.count;
    if (term.negated) {
      std::swap_ranges(
          open.indices.begin(),
          open.indices.begin() + static_cast<std::ptrdiff_t>((std::max)(open.count, passed.count)),
          passed.indices.begin());
      std::swap(open.count, passed.count);
    }
  }

  STANCE_DETAIL_NOINLINE std::size_t SplitByOtherTerm(const Term& term, const StateRow& current,
                                                      Group& open, BatchIndex* passed) {
    BatchIndex* const indices = open.indices.data();
    if (term.kind == Term::Kind::Event) {
      if ((anyHeld_ & term.event) == 0) return 0;
      return Split(indices, open.count, passed,
                   [&](BatchIndex member) { return (EventsAt(member).held & term.event) != 0; });
    }
    if (term.value == nullptr) {
      const std::size_t level = batch_.state->depth - 1U;
      return Split(indices, open.count, passed,
                   [&, depth = current.depth, wait = term.wait](BatchIndex member) {
                     return batch_.instances[static_cast<std::size_t>(member)].TimeAt(
                                level, depth) >= wait;
                   });
    }
    return Split(indices, open.count, passed, [&](BatchIndex member) {
      HookContext context = batch_.ContextAt(member);
      return Holds(term, context, 0);
    });
  }

  [[nodiscard]] AgentInGraph AgentInGraphAt(BatchIndex member) const {
    const auto index = static_cast<std::size_t>(member);
    return {&untyped_, batch_.AgentAt(index), &batch_.instances[index]};
  }
  TickEvents& EventsAt(BatchIndex member) { return events_[static_cast<std::size_t>(member)]; }

  BatchStates states_;
  std::array<InstanceData*, kBatchSize> listed_;
  std::array<std::uint64_t, kBatchSize> requests_;
  std::array<TickEvents, kBatchSize> events_{};  ///< Hold nothing unless opened.
  const UntypedGraph& untyped_;
  const Tables& tables_;
  Batch batch_;
  Prefetcher prefetcher_;
  Duration step_;
  std::uint32_t anyHeld_ = 0;
};

template <class TAgent>
void TickCrowd(const UntypedGraph& runner, std::span<TAgent> agents, float dt,
               const Locator<TAgent>& locator) {
  const Tables& tables = *runner.tables;
  if (!RequireTime(dt)) return;
  if (tables.innermostScope() != nullptr) {
    for (TAgent& agent : agents) {
      if (BusyScope::Of(tables, locator(agent)) == nullptr) continue;
      AlreadyBusy();
      return;
    }
  }
  CrowdTick crowd{runner, sizeof(TAgent), dt};
  for (std::size_t done = 0; done < agents.size(); done += kBatchSize) {
    if constexpr (std::is_class_v<TAgent>) {
      if (const auto member = locator.AsMember()) {
        crowd.Run<true>(agents.subspan(done), [member](TAgent& agent) -> auto& {
          return InstanceAccess::Of(agent.*member);
        });
        continue;
      }
    }
    crowd.Run<false>(agents.subspan(done), std::cref(locator));
  }
}

}  // namespace stance::detail
