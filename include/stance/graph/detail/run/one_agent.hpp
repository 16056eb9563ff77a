#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "stance/graph/detail/run/rule_walk.hpp"

namespace stance::detail {

/// One agent, as `WalkRules` needs it.
class OneAgent {
 public:
  /// It holds the agent, or is empty.
  struct Group {
    [[nodiscard]] bool IsEmpty() const { return !hasAgent; }
    [[nodiscard]] std::span<const BatchIndex> Members() const {
      return {&kOnly, hasAgent ? 1U : 0U};
    }
    void Add(BatchIndex /*member*/) { hasAgent = true; }
    void TakeAll(Group& other) { hasAgent = std::exchange(other.hasAgent, false) || hasAgent; }
    void SwapWith(Group& other) { std::swap(hasAgent, other.hasAgent); }

    static constexpr BatchIndex kOnly{};
    bool hasAgent = false;
  };

  OneAgent(const AgentInGraph& agent, const StateRow& current, HookContext& context,
           TickEvents& events)
      : agent_{agent}, current_{current}, context_{context}, events_{events} {}

  /// Takes the result of `QuickTests::Run`, so that the walk doesn't ask those terms again.
  void SkipQuickTests(std::size_t failed) {
    knownFalse_ = failed;
    nextIsKnownTrue_ = failed < current_.quickTests.count;
  }

  void UseClockOf(const StateRow& state) {
    ContextAccess::Of(context_).state = &state;
    clock_ = {state.depth - 1U, current_.depth};
  }

  void Split(const Term& term, Group& open, Group& passed) {
    if (knownFalse_ > 0) {
      --knownFalse_;
    } else if (std::exchange(nextIsKnownTrue_, false) ||
               term.Holds({context_, events_.held, clock_})) {
      passed.TakeAll(open);
    }
  }

  template <class TTest>
  void SplitIf(TTest test, Group& open, Group& passed) const {
    if (test(agent_)) passed.TakeAll(open);
  }

  void DropStopped(Group& group) const {
    if (agent_.scope->IsTickStopped(*agent_.instance)) [[unlikely]]
      group.hasAgent = false;
  }

  static bool MayFire(const Rule& /*rule*/) { return true; }

  RuleOutcome Fire(BatchIndex /*member*/, const Rule& rule) {
    const RuleOutcome outcome = FireRule(agent_, current_, rule, events_);
    changed_ = outcome == RuleOutcome::Changed;
    return outcome;
  }

  /// For after the walk: whether a rule changed the state.
  [[nodiscard]] bool HasChanged() const { return changed_; }

 protected:
  const AgentInGraph& agent_;
  const StateRow& current_;

 private:
  HookContext& context_;
  TickEvents& events_;
  RuleClock clock_;
  bool changed_ = false;
  std::size_t knownFalse_ = 0;    ///< How many of the next terms.
  bool nextIsKnownTrue_ = false;  ///< The one after those.
};

}  // namespace stance::detail
