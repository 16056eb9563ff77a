#pragma once

// Makes the steps of a quiet tick for one set of states. They do what the tick's first pass would,
// up to the first rule that could fire. All that the states alone decide is settled here: the order
// of the rules, shields, targets that are active, and `in`.
//
// The steps are made from the last to the first, so each knows where it leads. A test that has no
// effect, and leads to the same step either way, is left out.

#include <algorithm>
#include <vector>

#include "stance/core/detail/scoped_flag.hpp"
#include "stance/graph/detail/tick/active_rules.hpp"
#include "stance/graph/detail/tick/obstacles.hpp"

namespace stance::detail {

class SetPlanner {
 public:
  explicit SetPlanner(LoadedGraph& graph)
      : graph_{graph}, entries_(graph.ops.size()), staysDue_(graph.waits.size()) {}

  /// The set has its lanes.
  void Plan(StateSet& set) {
    set_ = &set;
    ListParts();
    obstacles_.active = &set.lanes;
    obstacles_.hasShield = set.hasShield;
    FindKeepers();

    const Step* next = &kFails;
    for (std::size_t position = set.rules.size(); position-- > 0;) next = AddRule(position, next);
    for (std::size_t i = set.waits.size(); i-- > 0;) next = AddWait(*set.waits[i], next);
    for (std::size_t i = set.waits.size(); i-- > 0;) next = AddSample(*set.waits[i], next);
    for (std::size_t i = stays_.size(); i-- > 0;) {
      stays_[i].ifFalse = next;
      next = Add(stays_[i]);
    }
    set.firstStep = next;
  }

 private:
  /// What stands in a rule's way in this set.
  struct Outlook {
    bool isBlocked = false;    ///< Always.
    bool isUnsure = false;     ///< Only a pass can tell.
    std::uint32_t keptBy = 0;  ///< Any of these keepers blocks it.
  };

  static constexpr std::size_t kMostKeepers = 32;

  void ListParts() {
    StateSet& set = *set_;
    stays_.clear();
    hasExitGuard_ = hasWaitOnValue_ = false;
    ForEachSection(graph_, set.lanes,
                   [this](const ProgramState& section) { ListSection(section); });
    for (ActiveRules rules{graph_, set.lanes}; const Rule* const rule = rules.Next();)
      set.rules.push_back(rule);
    set.namedEvents = FindNamedEvents(graph_, set.lanes);
    set.hasStays = !stays_.empty();
  }

  void ListSection(const ProgramState& section) {
    set_->hasShield = set_->hasShield || section.uninterruptibleDepth != 0;
    hasExitGuard_ = hasExitGuard_ || section.bound->canExit;
    for (const Wait& wait : section.waits.Of(graph_.waits)) {
      set_->waits.push_back(&wait);
      StaysDue(wait) = 0;
      hasWaitOnValue_ = hasWaitOnValue_ || wait.least.number != kNone;
    }
    Step step{.kind = Step::Kind::Stay, .section = &section};
    if (section.bound->onStay) {
      step.as.call = {&section.bound->onStay, nullptr};
      stays_.push_back(step);
    }
    for (const Invocation& action : section.onStay.Of(graph_.invocations)) {
      step.kind = action.readsNumbers ? Step::Kind::Action : Step::Kind::Stay;
      if (action.readsNumbers) {
        step.as.action = &action;
      } else {
        step.as.call = {action.hook, action.arguments};
      }
      stays_.push_back(step);
    }
  }

  // ---- What stands in a rule's way

  /// Null if it has none, or only a pass can tell.
  [[nodiscard]] const ProgramState* FindActiveTarget(const Rule& rule) const {
    if (!rule.mayFindTargetActive || rule.hasUnknownTarget) return nullptr;
    return obstacles_.FindActiveTarget(rule);
  }

  /// Any other rule that keeps the agent somewhere hands over to the pass when it holds.
  void FindKeepers() {
    hasKeeper_ = hasImpureKeeper_ = false;
    for (const Rule* const rule : set_->rules) {
      if (!rule->MayKeep()) continue;
      const bool isKnown = FindActiveTarget(*rule) != nullptr;
      if (!isKnown && !rule->hasUnknownTarget) continue;
      if (isKnown && set_->keepers.size() < kMostKeepers) set_->keepers.push_back(rule);
      if (rule->owner == 0) continue;  // No rule there is tried early.
      hasKeeper_ = true;
      hasImpureKeeper_ = hasImpureKeeper_ || !rule->isPure;
    }
  }

  /// It asks the obstacles of a pass, with each keeper that comes before the rule in turn.
  Outlook FindOutlook(const Rule& rule, bool keeps) {
    Outlook outlook;
    ShortList<Obstacles::Keeper>& keepers = obstacles_.keepers;
    if (!set_->hasShield && set_->keepers.empty()) return outlook;
    keepers.Keep(0);
    outlook.isBlocked = static_cast<bool>(obstacles_.Find(rule, keeps));
    for (std::size_t i = 0; i < set_->keepers.size() && !outlook.isBlocked; ++i) {
      const Rule& keeper = *set_->keepers[i];
      if (keeper.owner != rule.owner || keeper.order >= rule.order) continue;
      keepers.Keep(0);
      keepers.Add({&keeper, FindActiveTarget(keeper)});
      if (obstacles_.Find(rule, keeps)) outlook.keptBy |= 1U << i;
      // Each of a choice's targets may have a keeper of its own.
      if (rule.isChoice && (outlook.keptBy >> i & 1) == 0) outlook.isUnsure = true;
    }
    if (rule.hasUnknownTarget && (outlook.isBlocked || outlook.keptBy != 0))
      return {.isUnsure = true};
    return outlook;
  }

  // ---- The steps

  /// `next` is where the rules after it begin. Returns where it does.
  const Step* AddRule(std::size_t position, const Step* next) {
    const Rule& rule = *set_->rules[position];
    const ProgramState* const active = FindActiveTarget(rule);
    const bool keeps = active != nullptr && rule.MayKeep();
    Outlook outlook = FindOutlook(rule, keeps);
    if (outlook.isBlocked) return next;
    const bool asksAbove = rule.AsksRulesAbove() && hasKeeper_;
    outlook.isUnsure = outlook.isUnsure || asksAbove;

    const auto keeper =
        static_cast<std::size_t>(std::ranges::find(set_->keepers, &rule) - set_->keepers.begin());
    Step end{.kind = Step::Kind::Holds};
    end.as.rest = {static_cast<std::uint32_t>(position),
                   !outlook.isUnsure && active == nullptr &&
                       !(rule.mayFindTargetActive && rule.hasUnknownTarget)};
    const Step* ifHolds = next;
    if (keeper < set_->keepers.size() && !outlook.isUnsure) {
      Step keep{.kind = Step::Kind::Keep, .ifFalse = next};
      keep.as.keepers = 1U << keeper;
      ifHolds = Add(keep);
    } else if (active == nullptr || keeps) {
      ifHolds = Add(end);
      if (end.as.rest.isClear) ifHolds = AddShortCut(rule, ifHolds, next);
    }

    MarkWaitsThatStayDue(rule, end.as.rest.isClear && outlook.keptBy == 0 && ifHolds->IsEnd());
    // A rule that has fired asks nothing of the game.
    if (rule.isPure) ifHolds = UnlessFired(rule, ifHolds, next);
    const Step* first = AddTests(rule.condition, rule.ops.End(), ifHolds, next);
    const bool asksGame = (first != next && !rule.isPure) || (asksAbove && hasImpureKeeper_);
    if (outlook.isUnsure && asksGame) {
      end.kind = Step::Kind::Untried;
      first = Add(end);
    }
    if (!rule.isPure) first = UnlessFired(rule, first, next);
    if (outlook.keptBy == 0 || first == next) return first;
    Step isKept{.kind = Step::Kind::IsKept, .ifTrue = next, .ifFalse = first};
    isKept.as.keepers = outlook.keptBy;
    return Add(isKept);
  }

  /// Two kinds of rule may hold on tick after tick, and change nothing that a pass would have to
  /// know: one whose target is cooling down, and one that only runs actions.
  const Step* AddShortCut(const Rule& rule, const Step* end, const Step* next) {
    Step step{.kind = Step::Kind::Do, .ifTrue = next, .ifFalse = end, .section = rule.section};
    if (rule.onlyTarget != nullptr && rule.onlyTarget->cooldownSlot != kNone) {
      if (rule.forces || MayAskGuardBefore(*rule.onlyTarget)) return end;
      step.kind = Step::Kind::IsCoolingDown;
      step.as.target = rule.onlyTarget;
      return Add(step);
    }
    const bool usesSlots =
        rule.hasBeat || rule.once || (rule.waits.count != 0 && !rule.hasEveryTick);
    // An action may change a variable, which a wait or a rule to a final state reads.
    const bool isReadAgain = graph_.rereadsVariables || hasWaitOnValue_;
    if (rule.options.count != 0 || usesSlots || isReadAgain) return end;
    step.as.rule = &rule;
    return Add(step);
  }

  /// Guards are asked of the states left, of the parents entered, and of the regions beside those.
  [[nodiscard]] bool MayAskGuardBefore(const ProgramState& target) const {
    for (const StateIndex index : target.Path().first(target.depth - 1U)) {
      const ProgramState& parent = graph_.states[index];
      if (!graph_.Has(set_->lanes, parent) && (parent.bound->canEnter || parent.isParallel))
        return true;
    }
    return hasExitGuard_;
  }

  const Step* UnlessFired(const Rule& rule, const Step* step, const Step* next) {
    if (rule.fired.mask == 0 || step == next) return step;
    return Add(
        {.kind = Step::Kind::HasFired, .fired = rule.fired, .ifTrue = next, .ifFalse = step});
  }

  /// A beat that has ended needs a pass to spend it. So does a wait that is all of the condition of
  /// a rule that would fire. Their tests are then needless.
  void MarkWaitsThatStayDue(const Rule& rule, bool wouldFire) {
    for (const Wait& wait : rule.waits.Of(graph_.waits)) {
      if (wait.kind == Wait::Kind::Every) StaysDue(wait) = 1;
    }
    const Step& test = *rule.condition;
    if (!wouldFire || test.IsEnd() || test.op->kind != Op::Kind::Wait || test.isInverted) return;
    if (test.ifTrue == &kHolds && test.ifFalse == &kFails)
      StaysDue(graph_.waits[test.op->index]) = 1;
  }

  /// Copies the tests of a condition whose ops end at `end`, with new ends. Returns the first.
  const Step* AddTests(const Step* condition, std::uint32_t end, const Step* ifHolds,
                       const Step* ifFails) {
    const Step* const tests = graph_.plan.tests.data();
    const auto copyOf = [&](const Step* test) {
      if (!test->IsEnd()) return entries_[static_cast<std::size_t>(test - tests)];
      return test->kind == Step::Kind::Holds ? ifHolds : ifFails;
    };
    for (std::uint32_t op = end; !condition->IsEnd() && tests + op-- != condition;) {
      if (graph_.ops[op].IsGroup()) continue;
      Step test = tests[op];
      test.ifTrue = copyOf(test.ifTrue);
      test.ifFalse = copyOf(test.ifFalse);
      entries_[op] = AddTest(test);
    }
    return copyOf(condition);
  }

  const Step* AddTest(Step test) {
    const Op& op = *test.op;
    if (const std::optional<bool> answer = FindAnswer(op))
      return *answer != op.isInverted ? test.ifTrue : test.ifFalse;
    if (op.isPure && test.ifTrue == test.ifFalse) return test.ifTrue;
    if (op.kind == Op::Kind::Wait && graph_.waits[op.index].isExact && !isSampling_) {
      SetTimer(test, graph_.waits[op.index], true);
      if (op.isInverted) std::swap(test.ifTrue, test.ifFalse);
    }
    return Add(test);
  }

  /// Before any `!`, if it is the same for every agent that gets so far.
  std::optional<bool> FindAnswer(const Op& op) {
    if (op.kind == Op::Kind::Event) return false;
    if (op.kind == Op::Kind::EveryTick) return true;
    if (op.kind == Op::Kind::Wait && !isSampling_ && StaysDue(graph_.waits[op.index]) != 0)
      return false;
    if (op.kind != Op::Kind::In) return std::nullopt;
    const Target target = graph_.options[op.index].target;
    if (target.kind != Target::Kind::State) return std::nullopt;
    return graph_.Has(set_->lanes, graph_.states[target.state]);
  }

  const Step* AddWait(const Wait& wait, const Step* next) {
    if (wait.isInverted || !IsTried(graph_, set_->lanes, *wait.section)) return next;
    Step step{.fired = wait.fired, .ifTrue = &kWaitIsDue, .ifFalse = next};
    SetTimer(step, wait, StaysDue(wait) != 0);
    return Add(step);
  }

  static void SetTimer(Step& step, const Wait& wait, bool staysDue) {
    step.kind = Step::Kind::Wait;
    if (wait.isExact)
      step.kind = wait.kind == Wait::Kind::After ? Step::Kind::After : Step::Kind::ExactWait;
    step.as.timer = {&wait, wait.ending.ifSlotUnused, wait.ending.originOffset, staysDue};
  }

  const Step* AddSample(const Wait& wait, const Step* next) {
    if (wait.kind != Wait::Kind::For) return next;
    const ScopedFlag isSampling{isSampling_};
    Step step{.kind = Step::Kind::Sample, .ifFalse = next};
    step.as.sample = {&wait, &kFails};
    if (IsTried(graph_, set_->lanes, *wait.section))
      step.as.sample.condition = AddTests(wait.condition, wait.sampled.End(), &kHolds, &kFails);
    return Add(step);
  }

  const Step* Add(const Step& step) {
    constexpr std::size_t kBlockSize = 64;
    std::vector<std::vector<Step>>& blocks = graph_.plan.steps;
    if (blocks.empty() || blocks.back().size() == kBlockSize)
      blocks.emplace_back().reserve(kBlockSize);
    blocks.back().push_back(step);
    return &blocks.back().back();
  }

  std::uint32_t& StaysDue(const Wait& wait) {
    return staysDue_[static_cast<std::size_t>(&wait - graph_.waits.data())];
  }

  LoadedGraph& graph_;
  Obstacles obstacles_{graph_, nullptr};
  // For the set that is being planned.
  StateSet* set_ = nullptr;
  std::vector<Step> stays_;
  std::vector<const Step*> entries_;     ///< For each op, the step that stands for its test.
  std::vector<std::uint32_t> staysDue_;  ///< For each wait, 1 or 0.
  bool isSampling_ = false;  ///< No step has looked at the waits yet, and only tests may be used.
  bool hasExitGuard_ = false;
  bool hasWaitOnValue_ = false;
  bool hasKeeper_ = false;  ///< A state's section may have one.
  bool hasImpureKeeper_ = false;
};

}  // namespace stance::detail
