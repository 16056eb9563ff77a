#pragma once

// The one pass through the rules. Ticks, crowds, `Dispatch`, instant states and the recorder all
// use it, so they can't disagree. docs/format-reference.md has its rules in words.

#include <algorithm>
#include <array>

#include "stance/graph/detail/tick/active_rules.hpp"
#include "stance/graph/detail/tick/choice.hpp"
#include "stance/graph/detail/tick/event_uses.hpp"
#include "stance/graph/dispatch_result.hpp"

namespace stance::detail {

/// A wait's place in the order of a tick.
struct WaitEnd {
  auto operator<=>(const WaitEnd&) const = default;

  Duration moment = kEndOfTick;
  std::uint32_t order = kNone;  ///< Of its rule.
};

struct Pass {
  enum class Kind : std::uint8_t {
    First,    ///< Every rule may fire.
    Event,    ///< Only those that name the event whose turn it is, or read a variable just changed.
    Wait,     ///< One with no target, or whose region has changed, only if its own wait has ended.
    Instant,  ///< Only those of the instant states that have just been entered.
    Again,    ///< Those that are always reached, if the pass has changed a variable that they read.
  };

  Kind kind = Kind::First;
  /// Its moment. The rules from this order on whose waits end then are due: a change by one of them
  /// happens at that moment, and a change by any other at the end of the tick.
  WaitEnd wait{};
  // A screen has found the rules before this order false, and maybe the rule of this order true.
  std::uint32_t firstUntried = 0;
  const Rule* holds = nullptr;
  const ShortList<StateIndex>* onlyIn =
      nullptr;  ///< Unless it is null, the regions whose rules are tried.
};

/// Makes the passes of one tick, or of one other call.
class Passes {
 public:
  STANCE_DETAIL_INLINE explicit Passes(Call& call) : call_{call} {
    call.events = &events;
    call.changed = &changedVariables_;
    stayed.fill(kMaxDepth);
  }
  Passes(const Passes&) = delete;
  Passes& operator=(const Passes&) = delete;
  ~Passes() {
    call_.events = nullptr;
    call_.changed = nullptr;
    call_.Frame().moment = kEndOfTick;
  }

  /// Returns the first rule that changed the state, or null.
  const Rule* Run(const Pass& pass) {
    SeenEvents& seen = conditions.seen;
    seen.buffered = pass.kind != Pass::Kind::Event;
    seen.turn = events.turn;
    seen.used.reset();
    seen.uses.Keep(0);
    if (graph_.hasEventData) events.data.KeepOnly(events.turn);
    if (pass.kind == Pass::Kind::First) changedInTurn_.Keep(0);
    if (std::exchange(lastMoment_, pass.wait.moment) != pass.wait.moment) firedAtMoment_.Clear();
    ownEvent_ = pass.kind == Pass::Kind::Event ? events.turn : kNoEvent;
    if (recording_ != nullptr && pass.kind != Pass::Kind::Event) recording_->ListRules(nullptr);

    Begin(pass);
    return Finish(pass, TryRules(pass, nullptr));
  }

  /// The same for a tick's first pass, if a screen has found a rule that holds. It has found too
  /// that no rule above it does, and that no shield is in its way.
  STANCE_DETAIL_INLINE const Rule* RunFromScreen(const Pass& pass) {
    const Rule& rule = *pass.holds;
    if (recording_ != nullptr || rule.isTriedEarly || pass.wait != WaitEnd{} ||
        obstacles_.FindActiveTarget(rule) != nullptr)
      return Run(pass);
    Begin(pass);
    call_.SetContextFor(graph_.states[rule.owner]);
    const Rule* first = Fire(rule, pass, false, false) ? &rule : nullptr;
    if (!IsOver()) first = TryRules({.firstUntried = rule.order + 1}, first);
    return Finish(pass, first);
  }

  /// For after the first pass, if one region has used the event whose turn it was. Any that changed
  /// without it haven't seen it yet, and get a turn of their own.
  void RepeatTurnInRegions(Duration moment) {
    const SeenEvents& seen = conditions.seen;
    if (changedInTurn_.Has(0) ||
        std::ranges::count(seen.uses, seen.turn, &SeenEvents::Use::event) == 0)
      return;
    if (graph_.stateEvents[seen.turn]) return;  // It was about the states before.
    ShortList<StateIndex> missed;
    for (const StateIndex region : changedInTurn_) {
      const auto isOwn = [&](const SeenEvents::Use& use) {
        return use.event == seen.turn && graph_.states[use.region].Overlaps(graph_.states[region]);
      };
      if (std::ranges::none_of(seen.uses, isOwn)) missed.Add(region);
    }
    if (missed.size() == 0) return;
    events.turn = seen.turn;
    Run({.kind = Pass::Kind::Event, .wait = {moment}, .onlyIn = &missed});
    events.turn = kNoEvent;
  }

  /// Any instant state that it has entered is then due, from that moment.
  STANCE_DETAIL_INLINE void NoteChange(const Change& change, Duration moment) {
    for (std::size_t lane = 0; lane < graph_.LaneCount(); ++lane) {
      if (change.To()[lane] == change.Kept()[lane]) continue;
      stayed[lane] = (std::min)(stayed[lane], graph_.states[change.Kept()[lane]].depth);
      if (!graph_.hasInstant) continue;
      dueInstants_[lane] = graph_.states[change.To()[lane]].isInstant;
      enteredAt_[lane] = moment;
    }
  }

  /// Tries the own rules of the instant states that are due, and so on for any that they lead to.
  STANCE_DETAIL_NOINLINE void RunInstantStates() {
    conditions.seen.buffered = true;
    ownEvent_ = kNoEvent;
    for (int changes = 1; dueInstants_.any() && !call_.IsEnded(); ++changes) {
      if (changes == kMaxChainedChanges) {
        dueInstants_.reset();
        Misuse(
            "Instant states led to each other 128 times, so the agent stays in the last. Give one "
            "of their rules a condition that ends the loop.");
        return;
      }
      const std::bitset<kMaxRegions> due = std::exchange(dueInstants_, {});
      Pass pass{Pass::Kind::Instant};
      Begin(pass);
      for (std::size_t lane = 0; lane < graph_.LaneCount(); ++lane) {
        const ProgramState& leaf = graph_.states[began_[lane]];
        if (!due[lane] || !leaf.isInstant) continue;
        if (recording_ != nullptr) recording_->ListRules(&leaf);
        pass.wait.moment = enteredAt_[lane];
        // No outer rule is tried, so none goes early.
        for (const std::uint32_t index : leaf.rules.Of(graph_.rulesAsWritten)) {
          if (GoesOn() && obstacles_.FindChangedAround(leaf) == nullptr)
            Try(graph_.rules[index], pass);
        }
      }
      End({Pass::Kind::Instant});
    }
  }

 private:
  Call& call_;
  const LoadedGraph& graph_ = *call_.graph;

 public:
  TickEvents events;
  Conditions conditions{call_};
  EventUses uses{call_, events, conditions};
  /// For each lane, the depth down to which its states have stayed in this tick.
  std::array<std::uint8_t, kMaxRegions> stayed;
  DispatchResult result = DispatchResult::NoRule;  ///< Of an event's own pass.

 private:
  /// `first` is any rule that has changed the state in this pass. Returns the same.
  STANCE_DETAIL_NOINLINE const Rule* TryRules(const Pass& pass, const Rule* first) {
    // A rule that begins with an event is then false, and to try it would change nothing.
    const bool skipsEvents =
        events.turn == kNoEvent && call_.instance->bufferedCount == 0 && recording_ == nullptr;
    if (!GoesOn()) return first;
    for (ActiveRules rules{graph_, began_}; const Rule* const rule = rules.Next();) {
      if ((skipsEvents && rule->beginsWithEvent) || IsLeftOut(*rule, pass)) continue;
      if (Try(*rule, pass) && first == nullptr) first = rule;
      if (IsOver() || !GoesOn()) break;
    }
    return first;
  }

  /// After a change outside any region, only a rule that is always reached could fire.
  [[nodiscard]] bool IsOver() const { return hasChangedAll_ && !graph_.hasFinal; }

  STANCE_DETAIL_INLINE const Rule* Finish(const Pass& pass, const Rule* first) {
    const Rule* const fatal = End(pass);
    if (dueInstants_.any()) RunInstantStates();
    return first != nullptr ? first : fatal;
  }

  STANCE_DETAIL_INLINE void Begin(const Pass& pass) {
    hasChangedAll_ = false;
    graph_.ReadActive(*call_.instance, began_);
    expected_ = began_[0];
    conditions.began = &began_;
    conditions.isInstant = pass.kind == Pass::Kind::Instant;
    obstacles_.changed.Keep(0);
    obstacles_.keepers.Keep(0);
    changedVariables_.reset();
  }

  /// Returns any rule to a final state that fired after all.
  STANCE_DETAIL_INLINE const Rule* End(const Pass& pass) {
    const Rule* const fatal =
        changedVariables_ && graph_.hasFinal ? TryFinalRulesAgain(pass) : nullptr;
    if (call_.instance->bufferedCount != 0) uses.MarkHeard();
    if (graph_.hasEventData) events.data.shown.reset();
    conditions.began = nullptr;
    return fatal;
  }

  /// Those that read a variable which the pass has changed.
  STANCE_DETAIL_NOINLINE const Rule* TryFinalRulesAgain(const Pass& pass) {
    graph_.ReadActive(*call_.instance, began_);
    for (ActiveRules rules{graph_, began_};
         const Rule* const rule = GoesOn() ? rules.Next() : nullptr;) {
      if (rule->IsAlwaysReached() && ReadsChangedVariable(*rule) &&
          Try(*rule, {Pass::Kind::Again, {pass.wait.moment}}))
        return rule;
    }
    return nullptr;
  }

  [[nodiscard]] bool ReadsChangedVariable(const Rule& rule) const {
    return changedVariables_ &&
           std::ranges::any_of(rule.numbers.Of(graph_.numbers), [this](const Number& number) {
             return number.kind == Number::Kind::Variable && (*changedVariables_)[number.index];
           });
  }

  /// False once a hook has ended the tick, or has overwritten the instance.
  [[nodiscard]] bool GoesOn() const {
    return !call_.IsEnded() && call_.instance->state == expected_ &&
           call_.instance->mark == graph_.mark;
  }

  [[nodiscard]] bool IsLeftOut(const Rule& rule, const Pass& pass) const {
    // Trying a rule that a screen had no need to test makes no call, and tells a recorder why.
    if (rule.order < pass.firstUntried && (recording_ == nullptr || recording_->HasStatus(rule)))
      return true;
    const ProgramState& section = graph_.states[rule.owner];
    const auto holdsIt = [&](StateIndex region) { return section.IsWithin(graph_.states[region]); };
    if (pass.onlyIn != nullptr && std::ranges::none_of(*pass.onlyIn, holdsIt)) return true;
    if (obstacles_.changed.size() == 0) return false;
    if (!rule.IsAlwaysReached()) return obstacles_.FindChangedAround(section) != nullptr;
    // Nothing stops one of these, not even a change by a rule above it.
    return section.depth != 0 ? !graph_.IsIn(*call_.instance, section) : call_.Current().isInFinal;
  }

  /// Returns whether it changed the state.
  bool Try(const Rule& rule, const Pass& pass) {
    const bool isOwnEvent = conditions.Wants(rule, ownEvent_);
    if (isOwnEvent) Rank(DispatchResult::ConditionFalse);
    if (rule.firedSlot != kNone && graph_.slots[rule.firedSlot].Get(call_.instance) != 0)
      return false;
    call_.Frame().moment = pass.wait.moment;
    call_.SetContextFor(graph_.states[rule.owner]);
    const ProgramState* const active = obstacles_.FindActiveTarget(rule);
    const bool keeps = active != nullptr && rule.MayKeep();
    const bool isDue = IsDue(rule, pass);
    const bool isWoken = pass.kind == Pass::Kind::Event && IsWokenByVariable(rule);
    const bool mayFire = MayFire(rule, pass, isOwnEvent || isWoken, isDue);
    if ((!mayFire && !keeps) || uses.HasActed(rule) || (isDue && firedAtMoment_.Has(rule)))
      return false;

    obstacles_.closed = pass.kind == Pass::Kind::Wait && !isDue ? changedAtEnd_ : 0;
    const std::size_t keeperCount = obstacles_.keepers.size();
    Obstacle obstacle = obstacles_.Find(rule, keeps);
    if (!obstacle && rule.isTriedEarly && pass.kind != Pass::Kind::Instant && AddKeepersAbove(rule))
      obstacle = obstacles_.Find(rule, keeps);
    // A rule keeps the character somewhere only by what goes on holding.
    const auto sides = keeps                                        ? Conditions::Sides::WithNoEvent
                       : pass.kind == Pass::Kind::Event && !isWoken ? Conditions::Sides::WithTurn
                                                                    : Conditions::Sides::Any;

    const bool holds =
        !obstacle &&
        conditions.Holds(rule, &rule == pass.holds ? rule.ops.End() : rule.firstTried, sides);
    if (!GoesOn()) return false;
    const bool changed = holds && active == nullptr && Fire(rule, pass, isDue, isOwnEvent);
    obstacles_.keepers.Keep(keeperCount);
    if (holds && active == nullptr) return changed;

    if (rule.hasBeat && !obstacle) SpendBeats(call_, rule, call_.Now());
    if (holds && keeps) obstacles_.AddKeeper(rule, *active);
    if (isOwnEvent && (holds || obstacle)) Rank(DispatchResult::Refused);
    if (recording_ != nullptr) RecordNotFired(rule, obstacle, holds);
    return false;
  }

  /// Whether that kind of pass lets the rule fire. `isCalled` says that it names the event whose
  /// turn it is, or reads a variable that this pass has changed.
  [[nodiscard]] bool MayFire(const Rule& rule, const Pass& pass, bool isCalled, bool isDue) const {
    switch (pass.kind) {
      case Pass::Kind::Event:
        return isCalled;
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

  /// Whether an event's pass tries the rule for a variable that a rule above has just changed.
  [[nodiscard]] bool IsWokenByVariable(const Rule& rule) const {
    if (!ReadsChangedVariable(rule)) return false;
    return rule.options.count != 0 || (rule.IsPlainAction() && !ranInTick_.Has(rule));
  }

  STANCE_DETAIL_COLD void RecordNotFired(const Rule& rule, const Obstacle& obstacle, bool holds) {
    if (!obstacle) {
      recording_->OnStatus(rule, holds ? RuleStatus::HeldBack : RuleStatus::ConditionFalse);
    } else if (!obstacle.isFromEarlierPass || !recording_->HasStatus(rule)) {
      recording_->OnStatus(rule, obstacle.status, obstacle.Reason(graph_));
    }
  }

  /// For a rule whose condition holds. Returns whether it changed the state.
  STANCE_DETAIL_NOINLINE bool Fire(const Rule& rule, const Pass& pass, bool isDue,
                                   bool isOwnEvent) {
    // An instant state's rules carry on from the change that entered it.
    const Duration moment =
        isDue || pass.kind == Pass::Kind::Instant ? pass.wait.moment : kEndOfTick;
    HookFrame& frame = call_.Frame();
    if (rule.wantsData) conditions.ShowData(conditions.held);
    const Option* option = rule.options.count != 0 ? &graph_.options[rule.options.first] : nullptr;
    frame.moment = moment;
    if (rule.isChoice) {
      GuardAnswer answer;
      option = Choose(call_, rule, obstacles_, answer);
      if (option == nullptr) return Refuse(rule, pass, answer, isOwnEvent);
    }
    if (option == nullptr || option->target.kind == Target::Kind::Stay) {
      Spend(rule, pass, nullptr, isDue, isOwnEvent, moment);
      if (rule.isChoice || (rule.IsPlainAction() && rule.numbers.count != 0)) ranInTick_.Add(rule);
      frame.moment = pass.wait.moment;
      RunActions(call_, rule.actions);
      return false;
    }
    Change change{call_, obstacles_.Resolve(rule, option->target)};
    if (graph_.hasGuards && !rule.isChoice && !rule.forces) {
      const GuardAnswer answer = change.Ask();
      if (!answer.Allows())
        return change.Report(answer, &rule), Refuse(rule, pass, answer, isOwnEvent);
    }
    const ProgramState& region = change.Region();
    Spend(rule, pass, &region, isDue, isOwnEvent, moment);
    NoteChange(change, moment);
    // A wait's change counts from the tick's end too, if it leaves a region whose change does.
    if (moment == kEndOfTick || (changedAtEnd_ & region.LanesUsed()) != 0)
      changedAtEnd_ |= region.LanesUsed();
    hasChangedAll_ = hasChangedAll_ || region.depth == 0;
    obstacles_.changed.Add(region.index);
    if (conditions.seen.turn != kNoEvent && !changedInTurn_.Has(region.index))
      changedInTurn_.Add(region.index);
    change.Make(&rule, rule.forces);
    expected_ = change.To()[0];
    return true;
  }

  /// Always false.
  STANCE_DETAIL_NOINLINE bool Refuse(const Rule& rule, const Pass& pass, GuardAnswer answer,
                                     bool isOwnEvent) {
    call_.Frame().moment = pass.wait.moment;
    if (isOwnEvent) Rank(DispatchResult::Refused);
    if (recording_ != nullptr) recording_->OnRefusal(rule, answer);
    return false;
  }

  /// Notes that the rule fires at that moment. `changed` is the region that it changes, or null.
  STANCE_DETAIL_INLINE void Spend(const Rule& rule, const Pass& pass, const ProgramState* changed,
                                  bool isDue, bool isOwnEvent, Duration moment) {
    if (isOwnEvent) Rank(DispatchResult::Fired);
    if (recording_ != nullptr) recording_->OnStatus(rule, RuleStatus::Fired);
    call_.SetContextFor(graph_.states[rule.owner]);
    if (isDue) firedAtMoment_.Add(rule);
    if (rule.hasBeat) {
      call_.Frame().moment = pass.wait.moment;
      SpendBeats(call_, rule, call_.Now());
      call_.Frame().moment = moment;
    }
    if (rule.firedSlot != kNone) graph_.slots[rule.firedSlot].Set(call_.instance, 1);
    if (rule.wantsEvent && conditions.held.any()) uses.Take(rule, changed);
    if (graph_.hasCounts) RestartCounts(call_, rule, call_.Now());
  }

  bool IsDue(const Rule& rule, const Pass& pass) {
    if (rule.order < pass.wait.order || rule.waits.count == 0) return false;
    return std::ranges::any_of(rule.waits.Of(graph_.waits), [&](const Wait& wait) {
      return !wait.isInverted && FindPeriod(call_, wait).end == pass.wait.moment;
    });
  }

  /// A rule that is tried early comes before those that stand above it in its section. They can
  /// still keep it from firing. Returns whether any of them keeps the character somewhere.
  bool AddKeepersAbove(const Rule& rule) {
    const ProgramState& section = graph_.states[rule.owner];
    const std::size_t count = obstacles_.keepers.size();
    const Range rules = section.mayKeep ? section.rules : Range{};
    for (const Rule& above : rules.Of(graph_.rules)) {
      if (!above.MayKeep() || above.text.first > rule.text.first || above.order <= rule.order)
        continue;
      const ProgramState* const active = obstacles_.FindActiveTarget(above);
      if (active == nullptr || obstacles_.Find(above, true)) continue;
      if (conditions.Holds(above, above.firstTried, Conditions::Sides::WithNoEvent))
        obstacles_.AddKeeper(above, *active);
    }
    return obstacles_.keepers.size() != count;
  }

  /// The enumerators go from the most telling to the least.
  void Rank(DispatchResult outcome) { result = (std::min)(result, outcome); }

  TickRecording* recording_ = call_.recording;  ///< It may be null.
  Obstacles obstacles_{call_};
  Lanes began_{};
  StateIndex expected_ = 0;  ///< The first lane's state, as the rules have left it.
  bool hasChangedAll_ = false;
  LaneSet changedAtEnd_ = 0;  ///< By a change that no wait made, which counts from the tick's end.
  RuleSet ranInTick_;  ///< Rules that fired with no change of state, and must not fire again.
  EventNumber ownEvent_ = kNoEvent;  ///< In an event's own pass.
  ChangedVariables changedVariables_;
  ShortList<StateIndex> changedInTurn_;          ///< The regions, since the first pass began.
  std::bitset<kMaxRegions> dueInstants_;         ///< By lane,
  std::array<Duration, kMaxRegions> enteredAt_;  ///< each with the moment of its change.
  // Where one region's change skips a rule whose wait has ended, that moment gets another pass.
  Duration lastMoment_ = kEndOfTick;
  RuleSet firedAtMoment_;  ///< These have had theirs.
};

}  // namespace stance::detail
