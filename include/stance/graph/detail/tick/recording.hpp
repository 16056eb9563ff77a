#pragma once

// Takes notes during the tick of an agent that a `TickRecorder` follows. It only listens, and calls
// nothing of the game's.

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "stance/core/tick_record.hpp"
#include "stance/graph/detail/tick/active_rules.hpp"
#include "stance/graph/detail/tick/change.hpp"
#include "stance/graph/detail/tick/waits.hpp"

namespace stance::detail {

class TickRecording {
 public:
  /// Null unless a recorder follows the agent. In a `Dispatch`, only the rules that name `event`
  /// are listed.
  static std::unique_ptr<TickRecording> Begin(Call& call, EventNumber event = kNoEvent) {
    if (!call.holder->followers.HasRecorder() || call.IsLost()) return nullptr;
    bool isWanted = false;
    call.holder->followers.ForEach([&](AgentObserver& follower) {
      isWanted = follower.OnTickBegun(call.Frame().agent) || isWanted;
    });
    return isWanted ? std::make_unique<TickRecording>(call, event) : nullptr;
  }

  /// The call then has it, until `Finish`.
  TickRecording(Call& call, EventNumber event) : call_{call}, graph_{*call.graph} {
    call.recording = this;
    record_.state = call.Current().name;
    record_.dispatched = graph_.NameOf(event);
    ListRules(nullptr, event);
  }

  /// For before a pass. Unless `only` is null, it is through that section alone.
  STANCE_DETAIL_COLD void ListRules(const ProgramState* only, EventNumber event = kNoEvent) {
    std::vector<const Rule*> rules;
    const auto isEvent = [event](const Op& op) {
      return op.kind == Op::Kind::Event && op.index == event;
    };
    for (ActiveRules active{graph_, call_.Active()}; const Rule* const rule = active.Next();) {
      if (only != nullptr && rule->owner != only->index) continue;
      if (event == kNoEvent || std::ranges::any_of(rule->ops.Of(graph_.ops), isEvent))
        rules.push_back(rule);
    }
    std::ranges::sort(rules, {}, [](const Rule* rule) { return rule->text.first; });
    for (const Rule* const rule : rules) {
      if (places_.emplace(rule, record_.rules.size()).second)
        record_.rules.push_back(Describe(*rule));
    }
  }

  /// `holds` is after every `!` around the term, and `noted` has the numbers that it found. A rule
  /// that has fired in this tick keeps that record.
  STANCE_DETAIL_COLD void OnTerm(const Op& op, bool holds, const TermRecord& noted) {
    const Rule& rule = graph_.rules[op.rule];
    RuleRecord* const record = Find(rule);
    if (record == nullptr) return;
    TermRecord& term = record->terms[static_cast<std::size_t>(&op - &graph_.ops[rule.ops.first])];
    term.holds = holds != (op.isInverted != op.negated);
    term.comparison = noted.comparison;
    term.wait = noted.wait;
  }

  /// For after each test. It settles the groups around it, from `firstOp` on, that `next` isn't in.
  /// That is null at the end. A side that is passed over for lacking an event is left as it was.
  STANCE_DETAIL_COLD void OnGroupsDone(const Op& op, bool holds, const Op* next,
                                       std::uint32_t firstOp, EventNumber lacked) {
    for (std::uint32_t index = op.group; index != kNone && index >= firstOp;) {
      const Op& group = graph_.ops[index];
      if (next != nullptr && next < graph_.ops.data() + group.end) return;
      if (lacked == kNoEvent || !graph_.plan.otherSides[group.otherSides][lacked])
        OnTerm(group, holds, {});
      index = group.group;
    }
  }

  /// The steps of a quiet tick don't say why a rule can't fire. So a recorded tick's first pass
  /// goes through every rule again, with the answers that the steps got.
  STANCE_DETAIL_COLD void Remember(const Op& op, bool holds) {
    // In case a hook ends the tick before that pass.
    if (lastAsked_ != nullptr && lastAsked_->rule != op.rule)
      OnStatus(graph_.rules[lastAsked_->rule], RuleStatus::ConditionFalse);
    lastAsked_ = &op;
    answers_[&op] = holds;
  }

  [[nodiscard]] STANCE_DETAIL_COLD std::optional<bool> Recall(const Op& op) const {
    const auto found = answers_.find(&op);
    return found != answers_.end() ? std::optional{found->second} : std::nullopt;
  }

  STANCE_DETAIL_COLD void ForgetAnswers() { answers_.clear(); }

  /// The last pass that reaches a rule has the say, unless an earlier one fired it.
  STANCE_DETAIL_COLD void OnStatus(const Rule& rule, RuleStatus status, std::string reason = {}) {
    RuleRecord* const record = Find(rule);
    if (record == nullptr) return;
    record->status = status;
    record->reason = std::move(reason);
  }

  [[nodiscard]] bool HasStatus(const Rule& rule) {
    const RuleRecord* const record = Find(rule);
    return record == nullptr || record->status != RuleStatus::NotReached;
  }

  STANCE_DETAIL_COLD void OnRefusal(const Rule& rule, GuardAnswer answer) {
    const char* const why = answer.isCoolingDown                         ? " is cooling down"
                            : answer.result == ChangeResult::ExitRefused ? " can't exit"
                                                                         : " can't enter";
    OnStatus(rule, RuleStatus::Refused,
             answer.Allows() ? "no target has a weight above zero"
                             : std::string{answer.refusedBy->name} + why);
  }

  STANCE_DETAIL_COLD void Finish() {
    call_.recording = nullptr;
    if (call_.IsLost()) return;
    for (const std::uint32_t slot : graph_.lastingSlots) {
      const ProgramState& state = graph_.states[graph_.slots[slot].owner];
      const Duration left = CooldownLeft(graph_, *call_.instance, state, call_.Now());
      if (slot != state.cooldownSlot || left == 0) continue;
      record_.cooldowns.push_back({std::string{state.name}, ToSeconds(left),
                                   ToSeconds((std::max)(left, state.cooldown.fixed))});
    }
    call_.holder->followers.ForEach(
        [this](AgentObserver& follower) { follower.OnTickEnded(call_.Frame().agent, record_); });
  }

 private:
  [[nodiscard]] RuleRecord Describe(const Rule& rule) const {
    const ProgramState& section = graph_.states[rule.owner];
    RuleRecord record;
    record.section = section.depth != 0 ? section.name : "AnyState";
    record.line = rule.line;
    record.file = graph_.FileOf(rule);
    record.text = graph_.Text(rule.text);
    if (rule.fired.IsSet(call_.instance)) record.status = RuleStatus::FiredBefore;
    for (const Op& op : rule.ops.Of(graph_.ops)) {
      TermRecord& term = record.terms.emplace_back();
      term.text = graph_.Text(op.text);
      term.innerCount = op.end - rule.ops.first - record.terms.size();
      const Wait* const wait = op.kind == Op::Kind::Wait ? &graph_.waits[op.index] : nullptr;
      if (wait == nullptr || wait->kind != Wait::Kind::After || !wait->IsFixed()) continue;
      const ProgramState& timed = section.depth != 0 ? section : call_.Youngest();
      term.wait = {ToSeconds(TimeIn(graph_, *call_.instance, timed, call_.Now())),
                   ToSeconds(wait->least.fixed)};
    }
    return record;
  }

  RuleRecord* Find(const Rule& rule) {
    const auto found = places_.find(&rule);
    RuleRecord* const record = found != places_.end() ? &record_.rules[found->second] : nullptr;
    return record != nullptr && record->status != RuleStatus::Fired ? record : nullptr;
  }

  Call& call_;
  const LoadedGraph& graph_;
  TickRecord record_;
  std::unordered_map<const Rule*, std::size_t> places_;  ///< Where each is listed.
  std::unordered_map<const Op*, bool> answers_;
  const Op* lastAsked_ = nullptr;
};

}  // namespace stance::detail
