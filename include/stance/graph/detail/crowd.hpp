#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "stance/graph/detail/select_state.hpp"
#include "stance/graph/detail/tick.hpp"

// A crowd's tick. It takes a batch of neighbours at a time, small enough to stay in the cache, and
// within it one state at a time. Each hook and each condition is then one call, which loops over
// that state's agents, rather than one mispredicted call for each agent.

namespace stance::detail {

class CrowdTick {
 public:
  CrowdTick(const Runner& runner, std::size_t stride, float dt)
      : runner_{runner},
        tables_{*runner.tables},
        batch_{&tables_, nullptr, stride, instances_.data(), nullptr, dt},
        step_{ToStep(dt)} {}

  /// Ticks `count` agents, at most `kBatchSize`. `instanceAt` takes an index among them.
  template <class TInstanceAt>
  void Run(void* agents, std::size_t count, TInstanceAt instanceAt) {
    batch_.agents = static_cast<std::byte*>(agents);
    count_ = count;
    const std::uint8_t tag = tables_.tag;
    const Duration step = step_;
    const std::size_t stateCount = tables_.stateCount;
    for (std::size_t i = 0; i < count; ++i) {
      InstanceData& instance = instanceAt(i);
      if (instance.tag == tag && instance.state - 1U < stateCount) [[likely]] {
        instances_[i] = &instance;
        states_[i] = instance.state;
        instance.time = AddTime(instance.time, step);
      } else {
        // It is not busy, so a hook may start it, as when a game spawns from a pool.
        instances_[i] = nullptr;
        states_[i] = 0;
        TablesFor(tables_, instance);
      }
    }
    RunGathered();
  }

 private:
  /// Holds every agent's events for the length of the batch, if the graph has any events.
  class OpenInboxes {
   public:
    explicit OpenInboxes(CrowdTick& crowd) : crowd_{crowd} {
      if (crowd.tables_.events.empty()) return;
      for (std::size_t i = 0; i < crowd.count_; ++i) {
        if (crowd.states_[i] == 0 || !Inbox::IsNeeded(*crowd.instances_[i])) [[likely]]
          continue;
        crowd.inboxes_[i] = Inbox::Open(*crowd.instances_[i]);
        crowd.anyHeld_ |= crowd.inboxes_[i].held;
        opened_[count_++] = static_cast<Slot>(i);
      }
    }
    ~OpenInboxes() {
      for (const Slot slot : std::span{opened_.data(), count_}) {
        Inbox& inbox = crowd_.inboxes_[static_cast<std::size_t>(slot)];
        inbox.Close(*crowd_.instances_[static_cast<std::size_t>(slot)], crowd_.step_, finished);
        inbox.held = 0;
      }
      crowd_.anyHeld_ = 0;
    }

    bool finished = false;

   private:
    CrowdTick& crowd_;
    std::size_t count_ = 0;
    SlotList opened_;
  };

  /// Some of the batch's agents.
  struct Group {
    [[nodiscard]] std::span<Slot> Slots() { return {slots.data(), count}; }
    void Add(Slot slot) { slots[count++] = slot; }
    void TakeAll(Group& other) {
      for (const Slot slot : other.Slots()) Add(slot);
      other.count = 0;
    }

    std::size_t count = 0;
    SlotList slots;
  };

  STANCE_DETAIL_NOINLINE void RunGathered() {
    BusyScope scope{tables_, {instances_.data(), count_}, requests_.data()};
    for (std::size_t i = count_; i % 16 != 0; ++i) states_[i] = kListed;
    {
      OpenInboxes inboxes{*this};
      Group group;
      for (std::size_t first = 0, left = count_; left != 0;) {
        while (states_[first] == kListed) ++first;
        const StateIndex state = states_[first];
        group.count = SelectState(states_, first, count_, state, group.slots);
        left -= group.count;
        RunState(tables_.states[state], group);
      }
      inboxes.finished = true;
    }
    if (scope.HasRequests()) {
      RunRequests(scope, count_, [this](std::size_t i) { return SubjectAt(static_cast<Slot>(i)); });
    }
  }

  void RunState(const StateRow& current, Group& open) {
    if (current.depth == 0) return;
    if (current.leaf != &current) [[unlikely]]
      return RunEach(open);

    for (const StateRow* state : std::span{current.stays.data(), current.stayCount}) {
      const StayThunk& stay = state->hooks->onStay;
      batch_.state = state;
      stay.callAll(stay.callable.get(), batch_, open.slots.data(), open.count);
    }
    Group passed;
    Group skipping;
    for (const std::span<const Rule> section :
         std::span{current.sections.data(), current.sectionCount}) {
      batch_.state = &TimedBy(tables_, section[0], current);
      for (const Rule& rule : section) {
        if (open.count == 0) break;
        SplitByCondition(rule, current, open, passed);
        for (const Slot slot : passed.Slots()) {
          const Next next = Fire(SubjectAt(slot), current, rule, InboxAt(slot));
          if (next != Next::Tick) (next == Next::Rule ? open : skipping).Add(slot);
        }
      }
      open.TakeAll(skipping);
    }
  }

  /// For the rare agents that are in a parent with no child.
  STANCE_DETAIL_NOINLINE void RunEach(Group& group) {
    for (const Slot slot : group.Slots()) {
      const Subject subject = SubjectAt(slot);
      if (tables_.Runs(*subject.instance)) StayAndTryRules(subject, batch_.dt, InboxAt(slot));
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
      const TriggerThunk& trigger = *term.trigger;
      passed.count = trigger.split(trigger.callable.get(), batch_, term.argument, open.slots.data(),
                                   open.count, passed.slots.data());
    } else {
      passed.count = SplitByOtherTerm(term, current, open, passed.slots.data());
    }
    open.count -= passed.count;
    if (term.negated) {
      std::swap_ranges(
          open.slots.begin(),
          open.slots.begin() + static_cast<std::ptrdiff_t>((std::max)(open.count, passed.count)),
          passed.slots.begin());
      std::swap(open.count, passed.count);
    }
  }

  STANCE_DETAIL_NOINLINE std::size_t SplitByOtherTerm(const Term& term, const StateRow& current,
                                                      Group& open, Slot* passed) {
    Slot* const slots = open.slots.data();
    if (term.kind == Term::Kind::Event) {
      if ((anyHeld_ & term.event) == 0) return 0;
      return Split(slots, open.count, passed,
                   [&](Slot slot) { return (InboxAt(slot).held & term.event) != 0; });
    }
    if (term.value == nullptr) {
      const std::size_t level = batch_.state->depth - 1U;
      return Split(
          slots, open.count, passed, [&, depth = current.depth, wait = term.wait](Slot slot) {
            return instances_[static_cast<std::size_t>(slot)]->TimeAt(level, depth) >= wait;
          });
    }
    return Split(slots, open.count, passed, [&](Slot slot) {
      HookContext context = batch_.ContextAt(slot);
      return Holds(term, context, 0);
    });
  }

  [[nodiscard]] Subject SubjectAt(Slot slot) const {
    const auto index = static_cast<std::size_t>(slot);
    return {&runner_, batch_.AgentAt(index), instances_[index]};
  }
  Inbox& InboxAt(Slot slot) { return inboxes_[static_cast<std::size_t>(slot)]; }

  BatchStates states_;
  std::array<InstanceData*, kBatchSize> instances_;
  std::array<std::uint64_t, kBatchSize> requests_;
  std::array<Inbox, kBatchSize> inboxes_{};  ///< Hold nothing unless opened.
  const Runner& runner_;
  const Tables& tables_;
  Batch batch_;
  Duration step_;
  std::uint32_t anyHeld_ = 0;
  std::size_t count_ = 0;
};

template <class TAgent, class TInstanceOf>
void TickCrowd(const Runner& runner, std::span<TAgent> agents, float dt, TInstanceOf instanceOf) {
  const Tables& tables = *runner.tables;
  if (!RequireTime(dt)) return;
  if (tables.innermostScope() != nullptr) {
    for (TAgent& agent : agents) {
      if (BusyScope::Of(tables, instanceOf(agent)) == nullptr) continue;
      AlreadyBusy();
      return;
    }
  }
  CrowdTick crowd{runner, sizeof(TAgent), dt};
  for (std::size_t done = 0; done < agents.size(); done += kBatchSize) {
    TAgent* const first = agents.data() + done;
    crowd.Run(first, (std::min)(kBatchSize, agents.size() - done),
              [first, instanceOf](std::size_t i) -> InstanceData& { return instanceOf(first[i]); });
  }
}

}  // namespace stance::detail
