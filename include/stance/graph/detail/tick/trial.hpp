#pragma once

// Trying one rule in a pass, and firing it. docs/format-reference.md has the same in words.

#include <algorithm>
#include <array>

#include "stance/graph/detail/tick/choice.hpp"
#include "stance/graph/detail/tick/conditions.hpp"

namespace stance::detail {

/// A wait's place in the order of a tick.
struct WaitEnd {
  auto operator<=>(const WaitEnd&) const = default;

  Duration moment = kEndOfTick;
  std::uint64_t order = kNone;  ///< Of its rule. With no padding, a copy stays in registers.
};

/// One walk down the active rules.
struct Pass {
  /// Which rules may fire.
  enum class Kind : std::uint8_t {
    First,    ///< Every rule.
    Instant,  ///< Those of the instant states that have just been entered.
    Event,    ///< Those that name the event whose turn it is, or read a variable just changed.
    Wait,     ///< One with no target, or whose region has changed, only if its own wait has ended.
    Again,    ///< Those that are always reached, if the pass has changed a variable that they read.
  };

  Kind kind = Kind::First;
  /// Its moment. The rules from this order on whose waits end then are due: a change by one of them
  /// happens at that moment, and a change by any other at the end of the tick.
  WaitEnd wait{};
};

/// Tries rules, and keeps what one that fires means for those after it in the tick.
class RuleTrials {
 public:
  /// Any instant state that the change enters is then due, from that moment.
  STANCE_DETAIL_INLINE void NoteEntries(const Change& change, Duration moment) {
    change.route.ForEachEntered([&](const ProgramState& state) STANCE_DETAIL_INLINE {
      const std::size_t lane = state.lane;
      if (stayed[lane] >= state.depth) stayed[lane] = static_cast<std::uint8_t>(state.depth - 1);
      if (!graph_.hasInstant) return;
      const LaneSet bit = LaneSet{1} << lane;
      dueInstants_ = state.isInstant ? dueInstants_ | bit : dueInstants_ & ~bit;
      enteredAt_[lane] = moment;
    });
  }

  /// For each lane, the depth down to which its states have stayed in this tick.
  std::array<std::uint8_t, kMaxRegions> stayed;

 protected:
  STANCE_DETAIL_INLINE explicit RuleTrials(Call& call) : call_{call} { stayed.fill(kMaxDepth); }

  /// False once the pass is over, a hook has ended the tick, or one has overwritten the instance.
  [[nodiscard]] STANCE_DETAIL_INLINE bool GoesOn() const {
    return !isOver_ && !call_.IsEnded() && call_.instance->state == (*obstacles_.active)[0] &&
           call_.instance->mark == graph_.mark;
  }

  /// As `Try`. A condition is nearly always false, so it goes first wherever that can't be noticed.
  STANCE_DETAIL_INLINE bool TryConditionFirst(const Rule& rule) {
    const bool mayGoFirst =
        rule.isSimple && call_.recording == nullptr &&
        (rule.isPure || (pass_.kind <= Pass::Kind::Instant && obstacles_.IsClear()));
    if (!mayGoFirst) return Try(rule, false);
    return !rule.fired.IsSet(call_.instance) && Holds(call_, rule.condition) && Try(rule, true);
  }

  /// Returns whether it changed the state.
  STANCE_DETAIL_NOINLINE bool Try(const Rule& rule, bool isKnownToHold) {
    Rank(rule, DispatchResult::ConditionFalse);
    if (rule.fired.IsSet(call_.instance)) return false;
    call_.SetContextFor(*rule.section);
    const ProgramState* active =
        rule.mayFindTargetActive ? obstacles_.FindActiveTarget(rule) : nullptr;
    bool keeps = active != nullptr && rule.MayKeep();
    const bool isDue = rule.order >= pass_.wait.order && IsDue(rule);
    const bool isWoken = pass_.kind == Pass::Kind::Event && IsWokenByVariable(rule);
    if (!keeps && !MayFire(rule, isWoken, isDue)) return false;
    if (HasActed(rule) || (isDue && firedAtMoment_.Has(rule))) return false;

    obstacles_.closed = pass_.kind == Pass::Kind::Wait && !isDue ? changedAtEnd_ : 0;
    const std::size_t keeperCount = obstacles_.keepers.size();
    Obstacle obstacle = obstacles_.Find(rule, keeps);
    if (!obstacle && rule.isTriedEarly && AddKeepersAbove(rule))
      obstacle = obstacles_.Find(rule, keeps);
    // Another of the targets of a `best` may beat the active one.
    const bool mayLeave = active == nullptr || (rule.picksBest && MayFire(rule, isWoken, isDue));
    const bool holds =
        !obstacle && (isKnownToHold || ConditionHolds(rule, SidesOf(keeps && !mayLeave, isWoken)));
    const Option* winner = nullptr;
    if (holds && active != nullptr && rule.picksBest) {
      keeps = keeps && !(mayLeave && HoldsByEvent(rule));
      active = FindActiveWinner(rule, MomentOf(isDue), winner);
    }
    if (!GoesOn()) return false;

    const bool fires = holds && active == nullptr && mayLeave;
    const bool changed = fires && Fire(rule, isDue, winner);
    obstacles_.keepers.Keep(keeperCount);
    if (!fires) {
      if (rule.hasBeat && !obstacle) SpendBeats(call_, rule, call_.Now());
      if (holds && keeps && active != nullptr) obstacles_.keepers.Add({&rule, active});
      if (holds || obstacle) Rank(rule, DispatchResult::Refused);
      if (call_.recording != nullptr) call_.recording->OnNotFired(rule, obstacle, holds);
    }
    if (rule.wantsData && call_.events != nullptr) EventUses{call_}.HideData();
    return changed;
  }

  /// For a rule whose condition holds, and that meets no obstacle. `chosen` is null unless its
  /// choice has been made. Returns whether it changed the state.
  STANCE_DETAIL_INLINE bool Fire(const Rule& rule, bool isDue, const Option* chosen = nullptr) {
    const Duration moment = MomentOf(isDue);
    if (rule.wantsData && rule.wantsEvent && call_.events != nullptr)
      EventUses{call_}.ShowHeldData();
    if (rule.onlyTarget == nullptr) return PickTargetAndFire(rule, isDue, moment, chosen);
    return FireTo({rule.onlyTarget, Target::Kind::State, rule.onlyTarget->scope}, rule, isDue,
                  moment);
  }

  [[nodiscard]] STANCE_DETAIL_INLINE bool ReadsChangedVariable(const Rule& rule) const {
    if (!progress_.changedVariables) return false;
    return std::ranges::any_of(rule.numbers.Of(graph_.numbers), [this](const Number& number) {
      return number.kind == Number::Kind::Variable && (*progress_.changedVariables)[number.index];
    });
  }

  Call& call_;
  const LoadedGraph& graph_ = *call_.graph;

  // ---- For the pass
  Pass pass_;
  PassInProgress progress_;
  Obstacles obstacles_{graph_, &call_};
  EventBits wakers_ = kAnyPass;  ///< Of the events that a rule may see.
  bool hasEvents_ = false;       ///< One had its turn, or was buffered, as it began.
  /// After a change outside any region, only the rules that are always reached are left. None is
  /// tried from this order on.
  std::uint32_t rulesEnd_;
  bool isOver_;  ///< A change has left no rule to try. Nothing else then notes that change.

  // ---- For the tick
  LaneSet dueInstants_ = 0;
  std::array<Duration, kMaxRegions> enteredAt_;  ///< The moment of the change, for each of those.
  /// Where one region's change skips a rule whose wait has ended, that moment gets another pass.
  /// These rules have had theirs.
  RuleSet firedAtMoment_;

 private:
  /// When a rule would fire. An instant state's rules carry on from the change that entered it.
  [[nodiscard]] STANCE_DETAIL_INLINE Duration MomentOf(bool isDue) const {
    return isDue || pass_.kind == Pass::Kind::Instant ? pass_.wait.moment : kEndOfTick;
  }

  /// For a rule whose condition has just held, with its events in sight.
  [[nodiscard]] bool HoldsByEvent(const Rule& rule) const {
    return rule.wantsEvent && call_.events != nullptr && !call_.events->held.empty();
  }

  /// For a `best` that holds, and has an active target. Null unless the `winner` is active.
  STANCE_DETAIL_NOINLINE const ProgramState* FindActiveWinner(const Rule& rule, Duration moment,
                                                              const Option*& winner) {
    GuardAnswer refusal;
    winner = Choose(call_, rule, obstacles_, moment, refusal);
    return winner != nullptr ? obstacles_.FindIfActive(rule, *winner) : nullptr;
  }

  /// Whether this kind of pass lets the rule fire.
  [[nodiscard]] STANCE_DETAIL_INLINE bool MayFire(const Rule& rule, bool isWoken,
                                                  bool isDue) const {
    switch (pass_.kind) {
      case Pass::Kind::Event:
        return isWoken || IsOnOwnPass(rule);
      case Pass::Kind::Wait:
        if (isDue || (rule.options.count != 0 && rule.needsEvent)) return true;
        return rule.changesState && !ranInTick_.Has(rule);  // A choice may have picked `Stay`.
      case Pass::Kind::Again:
        return !ranInTick_.Has(rule);
      case Pass::Kind::First:
      case Pass::Kind::Instant:
        break;
    }
    return true;
  }

  /// Whether this is the pass of an event that the rule wants.
  [[nodiscard]] bool IsOnOwnPass(const Rule& rule) const {
    return pass_.kind == Pass::Kind::Event && EventUses{call_}.IsOnTurn(rule);
  }

  /// Whether an event's pass tries the rule for a variable that a rule above has just changed.
  [[nodiscard]] bool IsWokenByVariable(const Rule& rule) const {
    if (!ReadsChangedVariable(rule)) return false;
    return rule.options.count != 0 || (rule.IsPlainAction() && !ranInTick_.Has(rule));
  }

  [[nodiscard]] bool HasActed(const Rule& rule) const {
    return rule.wantsEvent && call_.events != nullptr && call_.events->acted.Has(rule);
  }

  /// Whether one of its waits ends at the pass's moment.
  bool IsDue(const Rule& rule) {
    return std::ranges::any_of(rule.waits.Of(graph_.waits), [this](const Wait& wait) {
      return !wait.isInverted && FindPeriod(call_, wait).end == pass_.wait.moment;
    });
  }

  /// A rule keeps the character somewhere only by what goes on holding.
  [[nodiscard]] Sides SidesOf(bool keeps, bool isWoken) const {
    if (keeps) return Sides::WithNoEvent;
    return pass_.kind == Pass::Kind::Event && !isWoken ? Sides::WithTurn : Sides::Any;
  }

  STANCE_DETAIL_INLINE bool ConditionHolds(const Rule& rule, Sides sides) {
    if (!rule.wantsEvent || call_.events == nullptr) {
      sides = Sides::WithNoEvent;
    } else if (sides == Sides::WithNoEvent) {
      call_.events->held.Keep(0);  // A `chance` would go by those of an earlier try.
    }
    if (sides == Sides::WithNoEvent && call_.recording == nullptr)
      return !call_.IsEnded() && Holds(call_, rule.condition);
    if (sides != Sides::WithNoEvent && rule.wantsData) EventUses{call_}.ShowDataFor(rule);
    return HoldsInFull(call_, rule, rule.condition, rule.ops.first, sides);
  }

  /// A rule that is tried early comes before those that stand above it in its section. They can
  /// still keep it from firing. Returns whether any of them keeps the character somewhere.
  STANCE_DETAIL_NOINLINE bool AddKeepersAbove(const Rule& rule) {
    if (!rule.AsksRulesAbove() || pass_.kind == Pass::Kind::Instant) return false;
    if (rule.beginsWithEvent && !hasEvents_) return false;
    const std::size_t count = obstacles_.keepers.size();
    for (const Rule& above : rule.section->rules.Of(graph_.rules)) {
      if (!above.MayKeep() || above.text.first > rule.text.first || above.order <= rule.order)
        continue;
      const ProgramState* active = obstacles_.FindActiveTarget(above);
      if (active == nullptr || obstacles_.Find(above, true)) continue;
      if (!ConditionHolds(above, Sides::WithNoEvent)) continue;
      const Option* winner = nullptr;
      if (above.picksBest) active = FindActiveWinner(above, kEndOfTick, winner);
      if (active != nullptr) obstacles_.keepers.Add({&above, active});
    }
    return obstacles_.keepers.size() != count;
  }

  /// For a rule that has no target, a built-in one or a choice.
  STANCE_DETAIL_NOINLINE bool PickTargetAndFire(const Rule& rule, bool isDue, Duration moment,
                                                const Option* chosen) {
    const Option* option = rule.options.count != 0 ? &graph_.options[rule.options.first] : nullptr;
    if (rule.isChoice) {
      GuardAnswer answer;
      option = chosen != nullptr ? chosen : Choose(call_, rule, obstacles_, moment, answer);
      if (option == nullptr) return Refuse(rule, answer);
      CountPick(call_, *rule.section, option->target);
    }
    if (option != nullptr && option->target.kind != Target::Kind::Stay)
      return FireTo(obstacles_.Resolve(rule, option->target), rule, isDue, moment);
    Spend(rule, nullptr, isDue, moment);
    if (rule.isChoice || (rule.IsPlainAction() && rule.numbers.count != 0)) ranInTick_.Add(rule);
    RunActions(call_, rule.actions);
    return false;
  }

  /// Asks the guards, unless a choice has, and makes the change.
  STANCE_DETAIL_NOINLINE bool FireTo(ResolvedTarget target, const Rule& rule, bool isDue,
                                     Duration moment) {
    const AtMoment atMoment{call_, moment};
    Change change{call_, target};
    if (graph_.hasGuards && !rule.isChoice && !rule.forces) {
      const GuardAnswer answer = change.Ask();
      if (!answer.Allows()) {
        change.Report(answer, &rule);
        return Refuse(rule, answer);
      }
    }
    Spend(rule, change.route.region, isDue, moment);
    if (graph_.notesEntries) NoteEntries(change, moment);
    change.Make(&rule, rule.forces);
    NoteChange(rule, change.route, moment);
    return true;
  }

  /// Notes that the rule fires at that moment. `changed` is the region that it changes, or null.
  STANCE_DETAIL_INLINE void Spend(const Rule& rule, const ProgramState* changed, bool isDue,
                                  Duration moment) {
    if (call_.recording != nullptr) call_.recording->OnFired(rule);
    call_.SetContextFor(*rule.section);
    if (isDue) firedAtMoment_.Add(rule);
    if (rule.hasSlots) SpendSlots(rule, moment);
    if (call_.events == nullptr || !rule.wantsEvent) return;
    Rank(rule, DispatchResult::Fired);
    if (call_.events->held.empty()) return;
    EventUses{call_}.Take(rule, changed);
    wakers_ = ~EventBits{0};  // Other regions see what it has used.
  }

  STANCE_DETAIL_NOINLINE void SpendSlots(const Rule& rule, Duration moment) {
    const Duration clock = call_.instance->Clock();
    if (rule.hasBeat) SpendBeats(call_, rule, (std::min)(pass_.wait.moment, clock));
    if (rule.fired.mask != 0) rule.fired.Set(call_.instance);
    if (graph_.hasCounts) RestartCounts(call_, rule, (std::min)(moment, clock));
  }

  /// For the rules after the one that has made that change.
  STANCE_DETAIL_INLINE void NoteChange(const Rule& rule, const Route& route, Duration moment) {
    const ProgramState& region = *route.region;
    // A wait's change counts from the tick's end too, if it leaves a region whose change does.
    if (moment == kEndOfTick || (changedAtEnd_ & region.lanesUsed) != 0)
      changedAtEnd_ |= region.lanesUsed;
    TickEvents* const events = call_.events;
    if (events != nullptr && events->passTurn != kNoEvent &&
        !events->changedInTurn.Has(region.index))
      events->changedInTurn.Add(region.index);
    if (region.depth == 0) {
      rulesEnd_ = graph_.alwaysReachedEnd;
      isOver_ = rule.order + 1 >= rulesEnd_ && !graph_.rereadsVariables;
      if (isOver_) return;
    }
    obstacles_.changed.Add(region.index);
    afterChange_ = route.to;
    obstacles_.active = &afterChange_;
    obstacles_.hasShield = graph_.hasShields;
  }

  /// For a rule whose guards say no. Always false.
  STANCE_DETAIL_NOINLINE bool Refuse(const Rule& rule, GuardAnswer answer) {
    Rank(rule, DispatchResult::Refused);
    if (call_.recording != nullptr) call_.recording->OnRefusal(rule, answer);
    return false;
  }

  /// For what `Dispatch` answers. The enumerators go from the most telling to the least.
  STANCE_DETAIL_INLINE void Rank(const Rule& rule, DispatchResult outcome) {
    if (IsOnOwnPass(rule)) call_.events->result = (std::min)(call_.events->result, outcome);
  }

  Lanes afterChange_;
  LaneSet changedAtEnd_ = 0;  ///< By a change that no wait made, which counts from the tick's end.
  RuleSet ranInTick_;  ///< Rules that fired with no change of state, and must not fire again.
};

}  // namespace stance::detail
