#pragma once

#include <cstddef>
#include <utility>

#include "stance/graph/detail/run/rule_walk.hpp"

namespace stance::detail {

/// One agent, as `RuleWalk` needs it.
class OneAgent {
 public:
  /// It holds the agent, or is empty.
  struct Group {
    [[nodiscard]] bool IsEmpty() const { return count == 0; }
    [[nodiscard]] const BatchIndex* begin() const { return &kOnly; }
    [[nodiscard]] const BatchIndex* end() const { return &kOnly + count; }
    void Add(BatchIndex /*member*/) { count = 1; }
    void TakeAll(Group& other) { count += std::exchange(other.count, 0); }
    void SwapWith(Group& other) { std::swap(count, other.count); }

    static constexpr BatchIndex kOnly{};
    std::size_t count = 0;
  };
  using NewGroup = Group;

  OneAgent(const AgentInGraph& agent, const StateRow& current, TickEvents& events)
      : agent_{agent}, current_{current}, context_{agent.ContextFor(current)}, events_{events} {}

  void UseClockOf(const StateRow& state) {
    ContextAccess::Of(context_).state = &state;
    clock_ = current_.ClockOf(state);
  }

  void Split(const Term& term, Group& open, Group& passed) {
    if (TermInput{context_, events_.held, clock_, events_.recording}.Ask(term))
      passed.TakeAll(open);
  }

  template <class TTest>
  void SplitIf(TTest test, Group& open, Group& passed) const {
    if (test(*agent_.instance)) passed.TakeAll(open);
  }

  void DropStopped(Group& group) const {
    if (agent_.scope->IsTickStopped(*agent_.instance)) [[unlikely]]
      group.count = 0;
  }

  static bool MayFire(const Rule& /*rule*/) { return true; }

  RuleOutcome Fire(BatchIndex /*member*/, const Rule& rule) {
    const RuleOutcome outcome = FireAndRecord(agent_, current_, rule, events_);
    changed_ = outcome == RuleOutcome::Changed;
    return outcome;
  }

  /// For after the walk: whether a rule changed the state.
  [[nodiscard]] bool HasChanged() const { return changed_; }

 protected:
  const AgentInGraph& agent_;
  const StateRow& current_;

 private:
  HookContext context_;
  TickEvents& events_;
  RuleClock clock_;
  bool changed_ = false;
};

}  // namespace stance::detail
