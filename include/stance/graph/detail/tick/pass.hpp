#pragma once

// The one pass down the active rules. Ticks, crowds, `Dispatch`, instant states and the recorder
// all use it, so they can't disagree.

#include <algorithm>
#include <bit>
#include <utility>

#include "stance/graph/detail/tick/trial.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Makes the passes of one tick, or of one other call.
class Passes : public RuleTrials {
 public:
  STANCE_DETAIL_INLINE explicit Passes(Call& call) : RuleTrials{call} {}

  /// Unless `onlyIn` is null, only the rules in those regions are tried. Returns the first rule
  /// that changed the state, or null.
  STANCE_DETAIL_NOINLINE const Rule* Run(const Pass& pass,
                                         const ShortList<StateIndex>* onlyIn = nullptr) {
    if (std::exchange(lastMoment_, pass.wait.moment) != pass.wait.moment) firedAtMoment_.Clear();
    states_.Read(graph_, *call_.instance);
    Begin(pass);
    SeeEvents();
    if (call_.recording != nullptr) {
      wakers_ = ~EventBits{0};
      const bool isOfEvent = pass.kind == Pass::Kind::Event;
      call_.recording->ListRules(nullptr, isOfEvent ? call_.events->turn : kNoEvent);
    }
    const Rule* const first = TryRules(0, onlyIn);
    const Rule* const fatal = End();
    if (dueInstants_ != 0) RunInstantStates();
    return first != nullptr ? first : fatal;
  }

  /// The rest of a quiet tick's first pass, whose steps have come to that `Holds` or `Untried`.
  /// `kept` has a bit for each of the set's keepers that they found to hold.
  STANCE_DETAIL_INLINE void RunRest(const StateSet& set, const Step& end, std::uint32_t kept) {
    states_.Assume(set);
    Begin({});
    SeeEvents();
    for (; kept != 0; kept &= kept - 1) {
      const Rule& keeper = *set.keepers[static_cast<std::size_t>(std::countr_zero(kept))];
      obstacles_.keepers.Add({&keeper, obstacles_.FindActiveTarget(keeper)});
    }
    std::size_t position = end.as.rest.position;
    if (end.kind == Step::Kind::Holds) {
      const Rule& rule = *set.rules[position++];
      if (end.as.rest.isClear) {
        Fire(rule, false);
      } else {
        Try(rule, true);
      }
    }
    if (!isOver_) TryRules(position, nullptr);
    End();
    if (dueInstants_ != 0) RunInstantStates();
  }

  /// Tries the own rules of the instant states that are due, and so on for any that they lead to.
  STANCE_DETAIL_NOINLINE void RunInstantStates() {
    TickEvents* const events = call_.events;
    if (events != nullptr) events->seesPresses = events->isInstant = true;
    if (call_.recording != nullptr) wakers_ = ~EventBits{0};
    for (int changes = 1; dueInstants_ != 0 && !call_.IsEnded(); ++changes) {
      const LaneSet due = std::exchange(dueInstants_, 0);
      if (changes == kMaxChainedChanges) {
        Misuse(
            "Instant states led to each other 128 times, so the agent stays in the last. Give one "
            "of their rules a condition that ends the loop.");
        return;
      }
      states_.Read(graph_, *call_.instance);
      Begin({Pass::Kind::Instant});
      if (events != nullptr && graph_.hasEventData) EventUses{call_}.HideData();
      for (LaneSet left = due; left != 0; left &= left - 1)
        TryInstantState(static_cast<std::size_t>(std::countr_zero(left)));
      SetPass({Pass::Kind::Instant});
      End();
    }
  }

 private:
  STANCE_DETAIL_INLINE void SetPass(const Pass& pass) {
    pass_ = pass;
    call_.Frame().moment = pass.wait.moment;
  }

  /// `states_` has been read.
  STANCE_DETAIL_INLINE void Begin(const Pass& pass) {
    SetPass(pass);
    call_.pass = &progress_;
    progress_.began = obstacles_.active = &states_.All();
    progress_.changedVariables.reset();
    obstacles_.hasShield = states_.Set() != nullptr ? states_.Set()->hasShield : graph_.hasShields;
    obstacles_.closed = 0;
    obstacles_.changed.Keep(0);
    obstacles_.keepers.Keep(0);
    rulesEnd_ = kNone;
    isOver_ = false;
  }

  /// The instant states that a pass leads to go on with its events.
  STANCE_DETAIL_INLINE void SeeEvents() {
    hasEvents_ = call_.instance->bufferedCount != 0;
    TickEvents* const events = call_.events;
    if (events == nullptr) return;
    events->passTurn = events->turn;
    events->seesPresses = pass_.kind != Pass::Kind::Event;
    events->isInstant = false;
    events->uses.Keep(0);
    if (pass_.kind == Pass::Kind::First) events->changedInTurn.Keep(0);
    if (graph_.hasEventData) events->data.KeepOnly(events->turn);
    wakers_ = kAnyPass | events->pressBits;
    if (events->turn == kNoEvent) return;
    wakers_ |= BitOf(events->turn);
    hasEvents_ = true;
  }

  /// From that position on. Returns the first that changed the state, or null.
  STANCE_DETAIL_NOINLINE const Rule* TryRules(std::size_t position,
                                              const ShortList<StateIndex>* onlyIn) {
    const Rule* first = nullptr;
    if (!GoesOn()) return first;
    for (ActiveRules rules{graph_, states_, position}; const Rule* const rule = rules.Next();) {
      if ((rule->wakers & wakers_) == 0) continue;
      if (!obstacles_.changed.empty()) {
        if (rule->order >= rulesEnd_) break;
        if (IsPassedBy(*rule)) continue;
      }
      if (onlyIn != nullptr && !IsInAny(*rule->section, *onlyIn)) continue;
      if (TryConditionFirst(*rule) && first == nullptr) first = rule;
      if (!GoesOn()) break;
    }
    return first;
  }

  /// Whether a change in this pass has ended it for the rule.
  [[nodiscard]] bool IsPassedBy(const Rule& rule) const {
    const ProgramState& section = *rule.section;
    if (!rule.IsAlwaysReached()) return obstacles_.FindChangedAround(section) != nullptr;
    const Lanes& active = *obstacles_.active;
    return section.depth != 0 ? !graph_.Has(active, section) : !IsTried(graph_, active, section);
  }

  [[nodiscard]] STANCE_DETAIL_NOINLINE bool IsInAny(const ProgramState& section,
                                                    const ShortList<StateIndex>& regions) const {
    return std::ranges::any_of(
        regions, [&](StateIndex region) { return section.IsWithin(graph_.states[region]); });
  }

  /// No outer rule is tried, so none of its own goes early.
  void TryInstantState(std::size_t lane) {
    const ProgramState& state = graph_.states[states_.All()[lane]];
    if (!state.isInstant) return;
    SetPass({Pass::Kind::Instant, {enteredAt_[lane]}});
    if (call_.recording != nullptr) call_.recording->ListRules(&state, kNoEvent);
    for (const std::uint32_t index : state.rules.Of(graph_.rulesAsWritten)) {
      const Rule& rule = graph_.rules[index];
      if ((rule.wakers & wakers_) == 0) continue;
      if (!GoesOn() || obstacles_.FindChangedAround(state) != nullptr) return;
      TryConditionFirst(rule);
    }
  }

  /// Returns any rule to a final state that fired after all.
  STANCE_DETAIL_INLINE const Rule* End() {
    if (call_.recording != nullptr) call_.recording->ForgetAnswers();
    const bool triesAgain = graph_.rereadsVariables && progress_.changedVariables;
    const Rule* const fatal = triesAgain ? TryFinalRulesAgain() : nullptr;
    if (call_.events != nullptr) {
      if (call_.instance->bufferedCount != 0) EventUses{call_}.MarkHeard();
      if (graph_.hasEventData) call_.events->data.shown.reset();
    }
    call_.pass = nullptr;
    call_.Frame().moment = kEndOfTick;
    return fatal;
  }

  /// Those that read a variable which the pass has changed.
  STANCE_DETAIL_NOINLINE const Rule* TryFinalRulesAgain() {
    if (!GoesOn()) return nullptr;
    states_.Read(graph_, *call_.instance);
    progress_.began = obstacles_.active = &states_.All();
    SetPass({Pass::Kind::Again, {pass_.wait.moment}});
    for (ActiveRules rules{graph_, states_}; const Rule* const rule = rules.Next();) {
      if (rule->order >= graph_.alwaysReachedEnd) break;
      if (!rule->IsAlwaysReached() || !ReadsChangedVariable(*rule)) continue;
      if (TryConditionFirst(*rule)) return rule;
      if (!GoesOn()) break;
    }
    return nullptr;
  }

  ActiveStates states_;               ///< As the pass began.
  Duration lastMoment_ = kEndOfTick;  ///< Of the pass before.
};

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
