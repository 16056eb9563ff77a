#pragma once

// The one pass through the rules. Ticks, crowds, `Dispatch`, instant states and the recorder all
// use it, so they can't disagree. docs/format-reference.md has its rules in words.

#include <algorithm>
#include <array>

#include "stance/graph/detail/run/active_rules.hpp"
#include "stance/graph/detail/run/choice.hpp"
#include "stance/graph/detail/run/conditions.hpp"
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
    Wait,     ///< One with no target only if its own wait has ended.
    Instant,  ///< Only the innermost state's.
  };

  Kind kind = Kind::First;
  /// Its moment. The rules from this order on whose waits end then are due: a change by one of them
  /// happens at that moment, and a change by any other at the end of the tick.
  WaitEnd wait{};
  // A screen has found the rules before this order false, and maybe this one's first term true.
  std::uint32_t firstUntried = 0;
  bool firstTermHolds = false;
};

/// Makes the passes of one tick, or of one other call.
class Passes {
 public:
  explicit Passes(Call& call)
      : conditions{call}, call_{call}, graph_{*call.graph}, recording_{call.recording} {
    call.events = &events;
    call.changed = &changed_;
  }
  Passes(const Passes&) = delete;
  Passes& operator=(const Passes&) = delete;
  ~Passes() {
    call_.events = nullptr;
    call_.changed = nullptr;
    call_.Frame().moment = kEndOfTick;
  }

  /// Returns the rule that changed the state and so ended the pass, or null.
  const Rule* Run(const Pass& pass) {
    conditions.seen = {pass.kind != Pass::Kind::Event, events.turn, {}};
    const Rule* const fired = TryRules(pass);
    if (fired != nullptr) RunInstantStates(changedAt_);
    return fired;
  }

  /// For after a change at that moment. If it has entered an instant state, this tries that state's
  /// own rules, and so on for any that they lead to.
  void RunInstantStates(Duration moment = kEndOfTick) {
    conditions.seen.buffered = true;
    for (int changes = 1; call_.Current().isInstant && !call_.IsEnded(); ++changes) {
      if (changes == kMaxChainedChanges) {
        Misuse(
            "Instant states led to each other 128 times, so the agent stays in the last. Give one "
            "of their rules a condition that ends the loop.");
        return;
      }
      if (TryRules({Pass::Kind::Instant, {moment}}) == nullptr) return;
    }
  }

  /// Whether a rule with no target has acted on the event whose turn it is.
  [[nodiscard]] bool HasActedOnTurn() const {
    return std::any_of(acted_.begin(), acted_.begin() + actedCount_,
                       [this](const Rule* rule) { return conditions.Wants(*rule, events.turn); });
  }

  /// For before the next event's turn, or the next wait's pass.
  void ForgetActs() { actedCount_ = 0, actedOverflowed_ = false; }

  /// Whether the event whose turn it is may have another. It may not if too many rules have acted
  /// on it to remember them all.
  [[nodiscard]] bool MayRepeatTurn() const { return events.turnIsWaiting && !actedOverflowed_; }

  TickEvents events;
  Conditions conditions;
  std::size_t leastKept = kMaxDepth;  ///< Of the levels that the changes so far have left alone.
  DispatchResult result = DispatchResult::NoRule;  ///< Of an event's own pass.

 private:
  /// The rule of a section that keeps the character in a state, and that state.
  struct Keeper {
    const Rule* rule = nullptr;
    const ProgramState* state = nullptr;
  };

  const Rule* TryRules(const Pass& pass) {
    const ProgramState& leaf = call_.Current();
    const std::size_t firstDepth = pass.kind == Pass::Kind::Instant ? leaf.depth : 0;
    if (recording_ != nullptr && pass.kind != Pass::Kind::Event) recording_->ListRules(firstDepth);
    call_.Frame().moment = pass.wait.moment;
    ownEvent_ = pass.kind == Pass::Kind::Event ? events.turn : kNoEvent;
    conditions.isInstant = pass.kind == Pass::Kind::Instant;
    changed_.reset();
    const Rule* fired =
        pass.kind == Pass::Kind::Instant ? TryOwnRules(leaf, pass) : TryActiveRules(leaf, pass);
    if (changed_ && graph_.hasFinal) {
      const Rule* const fatal = RetryRulesToFinalStates(pass);
      fired = fired != nullptr ? fired : fatal;
    }
    MarkHeard();
    events.data.shown.reset();
    return fired;
  }

  const Rule* TryActiveRules(const ProgramState& leaf, const Pass& pass) {
    std::array<Keeper, kMaxDepth + 1> keepers{};  // By the depth of their sections.
    ActiveRules rules{graph_, leaf};
    while (const Rule* const rule = GoesOn(leaf) ? rules.Next() : nullptr) {
      // Trying a rule that a screen had no need to test makes no call, and tells a recorder why.
      if (rule->order < pass.firstUntried &&
          (recording_ == nullptr || recording_->HasStatus(*rule)))
        continue;
      if (!Try(*rule, pass, keepers[graph_.states[rule->owner].depth])) continue;
      if (graph_.hasFinal) TryRulesToFinalStates(rules, pass);
      return rule;
    }
    return nullptr;
  }

  /// No outer rule is tried, so none goes early.
  const Rule* TryOwnRules(const ProgramState& leaf, const Pass& pass) {
    for (const std::uint32_t index : leaf.rules.Of(graph_.rulesAsWritten)) {
      if (Keeper none; GoesOn(leaf) && Try(graph_.rules[index], pass, none))
        return &graph_.rules[index];
    }
    return nullptr;
  }

  /// Nothing stops one of these, not even a change by a rule above it.
  void TryRulesToFinalStates(ActiveRules& rest, const Pass& pass) {
    while (const Rule* const rule = call_.IsEnded() ? nullptr : rest.Next()) {
      if (!rule->leadsToFinal || !IsActive(graph_.states[rule->owner])) continue;
      call_.Frame().moment = pass.wait.moment;
      if (Keeper none; Try(*rule, pass, none)) return;
    }
  }

  /// For after a pass that has changed a variable. Returns the rule that fired, or null.
  const Rule* RetryRulesToFinalStates(const Pass& pass) {
    const ProgramState& leaf = call_.Current();
    ActiveRules rules{graph_, leaf};
    while (const Rule* const rule = leaf.depth != 0 && GoesOn(leaf) ? rules.Next() : nullptr) {
      if (!rule->leadsToFinal || !ReadsChangedVariable(*rule)) continue;
      call_.Frame().moment = pass.wait.moment;
      if (Keeper none; Try(*rule, {Pass::Kind::Wait, {pass.wait.moment}}, none)) return rule;
    }
    return nullptr;
  }

  [[nodiscard]] bool ReadsChangedVariable(const Rule& rule) const {
    return changed_ &&
           std::ranges::any_of(rule.numbers.Of(graph_.numbers), [this](const Number& number) {
             return number.kind == Number::Kind::Variable && (*changed_)[number.index];
           });
  }

  /// False once a hook has ended the tick, or has overwritten the instance.
  [[nodiscard]] bool GoesOn(const ProgramState& leaf) const {
    return !call_.IsEnded() && &call_.Current() == &leaf;
  }

  [[nodiscard]] bool IsActive(const ProgramState& section) const {
    const ProgramState& leaf = call_.Current();
    return section.depth != 0 ? leaf.IsWithin(section) : leaf.depth != 0 && !leaf.isInFinal;
  }

  /// Returns whether it changed the state.
  bool Try(const Rule& rule, const Pass& pass, Keeper& keeper) {
    const ProgramState& section = graph_.states[rule.owner];
    const bool isOwnEvent = conditions.Wants(rule, ownEvent_);
    if (isOwnEvent) Rank(DispatchResult::ConditionFalse);
    if (HasFired(rule)) return false;
    call_.ContextFor(section);
    const ProgramState* const active = rule.mayFindTargetActive ? FindActiveTarget(rule) : nullptr;
    const bool keeps = active != nullptr && rule.MayKeep();
    const bool isDue = IsDue(rule, pass);
    const bool isWoken =
        pass.kind == Pass::Kind::Event && rule.options.count != 0 && ReadsChangedVariable(rule);
    const bool mayFire = pass.kind == Pass::Kind::Event ? isOwnEvent || isWoken
                         : pass.kind == Pass::Kind::Wait
                             ? isDue || rule.changesState || UsesEvents(rule)
                             : true;
    if ((!mayFire && !keeps) || HasActed(rule)) return false;

    const auto passOver = [&](RuleStatus status, auto reason) {
      if (isOwnEvent) Rank(DispatchResult::Refused);
      if (recording_ != nullptr) recording_->OnStatus(rule, status, reason());
      return false;
    };
    const ProgramState& leaf = call_.Current();
    if (!keeps && rule.changesState && !rule.forces && section.depth < leaf.uninterruptibleDepth) {
      return passOver(RuleStatus::Shielded, [&] {
        return std::string{graph_.Level(leaf, leaf.uninterruptibleDepth).name} +
               " is uninterruptible";
      });
    }
    const Keeper keptBy =
        rule.isTriedEarly && keeper.rule == nullptr ? FindKeeperAbove(rule) : keeper;
    if (IsKept(rule, keptBy.state)) {
      return passOver(RuleStatus::Skipped, [&] {
        return "line " + std::to_string(keptBy.rule->line) + " keeps the character in " +
               std::string{keptBy.state->name};
      });
    }

    const bool isScreened = pass.firstTermHolds && rule.order == pass.firstUntried;
    // A rule keeps the character somewhere only by what goes on holding.
    const bool holds =
        conditions.Holds(rule, isScreened ? graph_.ops[rule.firstTried].end : rule.firstTried,
                         keeps ? Conditions::Sides::WithNoEvent
                         : pass.kind == Pass::Kind::Event && !isWoken ? Conditions::Sides::WithTurn
                                                                      : Conditions::Sides::Any);
    if (!GoesOn(leaf)) return false;
    if (holds && active == nullptr) return Fire(rule, pass, isDue, keptBy.state, isOwnEvent);
    if (rule.hasBeat) Waits{call_}.SpendBeats(rule);
    if (!holds) {
      if (recording_ != nullptr) recording_->OnStatus(rule, RuleStatus::ConditionFalse);
      return false;
    }
    if (keeps) keeper = {&rule, active};
    return passOver(RuleStatus::HeldBack, [] { return std::string{}; });
  }

  /// For a rule whose condition holds. Returns whether it changed the state.
  bool Fire(const Rule& rule, const Pass& pass, bool isDue, const ProgramState* kept,
            bool isOwnEvent) {
    // An instant state's rules carry on from the change that entered it.
    const Duration moment =
        isDue || pass.kind == Pass::Kind::Instant ? pass.wait.moment : kEndOfTick;
    const ProgramState& section = graph_.states[rule.owner];
    HookFrame& frame = call_.Frame();
    if (rule.wantsData) conditions.ShowData(conditions.held);
    const Option* option = rule.options.count != 0 ? &graph_.options[rule.options.first] : nullptr;
    GuardAnswer answer;
    frame.moment = moment;
    if (rule.isChoice) option = Choose(call_, rule, kept, answer);
    std::optional<Change> change;
    if (option != nullptr && option->target.kind != Target::Kind::Stay) {
      change.emplace(call_, Resolve(graph_, *call_.instance, option->target));
      answer = rule.isChoice || rule.forces ? GuardAnswer{} : change->Ask();
      if (!answer.Allows()) change->Report(answer, &rule);
    }
    frame.moment = pass.wait.moment;
    const bool isRefused = rule.isChoice ? option == nullptr : !answer.Allows();
    if (isOwnEvent) Rank(isRefused ? DispatchResult::Refused : DispatchResult::Fired);
    if (recording_ != nullptr) {
      isRefused ? recording_->OnRefusal(rule, answer)
                : recording_->OnStatus(rule, RuleStatus::Fired);
    }
    if (isRefused) return false;

    call_.ContextFor(section);
    if (rule.hasBeat) Waits{call_}.SpendBeats(rule);
    if (rule.firedSlot != kNone) graph_.slots[rule.firedSlot].Set(call_.instance, 1);
    if (rule.wantsEvent && conditions.held.any()) TakeEvents(rule, change.has_value());
    frame.moment = moment;
    if (rule.waits.count != 0) Waits{call_}.RestartCounts(rule);
    if (!change) {
      frame.moment = pass.wait.moment;
      RunActions(call_, rule.actions);
      return false;
    }
    leastKept = (std::min)(leastKept, change->Kept());
    changedAt_ = moment;
    change->Make(&rule, rule.forces);
    return true;
  }

  [[nodiscard]] bool HasFired(const Rule& rule) const {
    return rule.firedSlot != kNone && graph_.slots[rule.firedSlot].Get(call_.instance) != 0;
  }

  bool IsDue(const Rule& rule, const Pass& pass) {
    if (rule.order < pass.wait.order) return false;
    return std::ranges::any_of(rule.waits.Of(graph_.waits), [&](const Wait& wait) {
      return !wait.isTurned && Waits{call_}.Of(wait, true).end == pass.wait.moment;
    });
  }

  // ---- Rules from outside

  /// The first of the rule's targets that lies inside its section and is active, or null.
  [[nodiscard]] const ProgramState* FindActiveTarget(const Rule& rule) const {
    for (const Option& option : rule.options.Of(graph_.options)) {
      if (option.target.kind == Target::Kind::Stay) continue;
      const ProgramState& target = *Resolve(graph_, *call_.instance, option.target).state;
      if (target.depth > graph_.states[rule.owner].depth && call_.Current().IsWithin(target))
        return &target;
    }
    return nullptr;
  }

  /// Whether a rule is passed over because another keeps the character in `kept`, which may be
  /// null.
  [[nodiscard]] bool IsKept(const Rule& rule, const ProgramState* kept) const {
    if (kept == nullptr || rule.leadsToFinal) return false;
    if (!rule.changesState) return !rule.wantsEvent && !rule.hasBeat;
    return std::ranges::all_of(rule.options.Of(graph_.options), [&](const Option& option) {
      return option.target.kind == Target::Kind::Stay ||
             WouldLeave(*Resolve(graph_, *call_.instance, option.target).state, kept);
    });
  }

  /// A rule that is tried early comes before those that stand above it in its section. They can
  /// still keep it from firing.
  Keeper FindKeeperAbove(const Rule& rule) {
    Keeper keeper;
    const ProgramState& section = graph_.states[rule.owner];
    if (section.leaf == section.index) return keeper;
    for (const Rule& above : section.rules.Of(graph_.rules)) {
      if (!above.MayKeep() || above.text.first > rule.text.first || above.order <= rule.order)
        continue;
      const ProgramState* const active = FindActiveTarget(above);
      if (active == nullptr || IsKept(above, keeper.state)) continue;
      if (conditions.Holds(above, above.firstTried, Conditions::Sides::WithNoEvent))
        keeper = {&above, active};
    }
    return keeper;
  }

  // ---- Events

  static bool UsesEvents(const Rule& rule) { return rule.needsEvent && rule.options.count != 0; }

  [[nodiscard]] bool HasActed(const Rule& rule) const {
    return rule.wantsEvent && std::find(acted_.begin(), acted_.begin() + actedCount_, &rule) !=
                                  acted_.begin() + actedCount_;
  }

  /// For a rule that fires. One with a target uses its events up, and one with none leaves them.
  void TakeEvents(const Rule& rule, bool changesState) {
    if (actedCount_ < std::ssize(acted_))
      acted_[static_cast<std::size_t>(actedCount_++)] = &rule;
    else
      actedOverflowed_ = true;
    WaitingEvents waiting{call_};
    const bool isOnTurn = conditions.Wants(rule, conditions.seen.turn);
    EventSet taken = conditions.seen.used;
    for (const Op& op : rule.ops.Of(graph_.ops)) {
      const auto event = static_cast<EventNumber>(op.index);
      if (op.kind != Op::Kind::Event || !conditions.held[event] || taken[event]) continue;
      taken[event] = true;
      const std::size_t due = isOnTurn ? waiting.FindDue(event) : kNone;
      const bool isBuffered = due == kNone && event != events.turn;
      if (rule.options.count == 0) {
        if (isBuffered) heard_[event] = true;
        continue;
      }
      if (due != kNone) waiting.Erase(due);
      if (isBuffered) waiting.SetBuffered(event, std::nullopt);
      if (event == events.turn) events.turn = kNoEvent;
      if (changesState) conditions.seen.used[event] = true;
    }
  }

  /// A buffered event goes on waiting, but the rules with no target have had it.
  void MarkHeard() {
    if (call_.instance->bufferedCount == 0 || heard_.none()) return;
    WaitingEvents waiting{call_};
    waiting.ForEachBuffered([&](EventNumber event, BufferedEvent press) {
      if (heard_[event] && events.pressed[event])
        waiting.SetBuffered(event, BufferedEvent{press.end, true});
    });
    heard_.reset();
  }

  /// The enumerators go from the most telling to the least.
  void Rank(DispatchResult outcome) { result = (std::min)(result, outcome); }

  Call& call_;
  const LoadedGraph& graph_;
  TickRecording* recording_;         ///< It may be null.
  EventNumber ownEvent_ = kNoEvent;  ///< In an event's own pass.
  Duration changedAt_ = kEndOfTick;
  EventSet heard_;
  ChangedVariables changed_;
  /// The rules that have fired on an event in this turn. None acts on it twice.
  std::array<const Rule*, 32> acted_;
  std::ptrdiff_t actedCount_ = 0;
  bool actedOverflowed_ = false;
};

}  // namespace stance::detail
