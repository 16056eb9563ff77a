#pragma once

// Takes notes during the tick of an agent that a `TickRecorder` follows. It only listens, and calls
// nothing of the game's.

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/tick/active_rules.hpp"
#include "stance/graph/detail/tick/recording.hpp"
#include "stance/graph/detail/tick/tick_events.hpp"

namespace stance::detail {

class RecordedTick final : public TickRecording {
 public:
  RecordedTick(Call& call, EventNumber event) : call_{call}, graph_{*call.graph} {
    call.recording = this;
    record_.state = call.Current().name;
    record_.dispatched = graph_.NameOf(event);
    ListRules(nullptr, event);
  }

  void ListRules(const ProgramState* only, EventNumber event) override {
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
      if (!IsListed(*rule)) List(*rule, Describe(*rule));
    }
  }

  void OnTerm(const Op& op, bool holds, const TermNumbers& noted) override {
    const Rule& rule = graph_.rules[op.rule];
    if (op.IsWantedEvent() && holds) sawEvent_.Add(KeyMap::WordOf(&op));
    if (op.IsWantedEvent() && !holds && sawEvent_.Has(KeyMap::WordOf(&op))) pastItsEvent_ = &rule;
    if (pastItsEvent_ == &rule) return;
    if (!IsListed(rule) && std::exchange(unlisted_, &rule) != &rule)
      unlistedRecord_ = Describe(rule);
    RuleRecord* const record = IsListed(rule) ? Find(rule) : &unlistedRecord_;
    if (record == nullptr) return;
    TermRecord& term = record->terms[static_cast<std::size_t>(&op - &graph_.ops[rule.ops.first])];
    term.holds = holds != (op.isInverted != op.negated);
    term.comparison = noted.comparison;
    term.wait = noted.wait;
  }

  void OnGroupsDone(const Op& op, bool holds, const Op* next, std::uint32_t firstOp,
                    EventNumber lacked) override {
    for (std::uint32_t index = op.group; index != kNone && index >= firstOp;) {
      const Op& group = graph_.ops[index];
      if (next != nullptr && next < graph_.ops.data() + group.end) return;
      if (lacked == kNoEvent || !graph_.plan.otherSides[group.otherSides][lacked])
        OnTerm(group, holds, {});
      index = group.group;
    }
  }

  void OnFired(const Rule& rule) override {
    pastItsEvent_ = nullptr;
    if (!IsListed(rule)) List(rule, unlisted_ == &rule ? unlistedRecord_ : Describe(rule));
    SetStatus(rule, RuleStatus::Fired);
    if (call_.events == nullptr || !rule.wantsEvent || rule.options.count == 0) return;
    for (const TickEvents::Held held : call_.events->held) uses_.emplace_back(held.event, &rule);
  }

  void OnNotFired(const Rule& rule, const Obstacle& obstacle, bool holds) override {
    if (std::exchange(pastItsEvent_, nullptr) == &rule && !holds) return;
    if (!obstacle)
      return SetStatus(rule, holds ? RuleStatus::HeldBack : RuleStatus::ConditionFalse);
    const RuleRecord* const record = Find(rule);
    if (record != nullptr &&
        (!obstacle.isFromEarlierPass || record->status == RuleStatus::NotReached))
      SetStatus(rule, obstacle.status, ReasonOf(obstacle));
  }

  void OnRefusal(const Rule& rule, GuardAnswer answer) override {
    pastItsEvent_ = nullptr;
    if (answer.Allows())
      return SetStatus(rule, RuleStatus::Refused, "no target has a weight above zero");
    const char* why = answer.result == ChangeResult::ExitRefused ? " can't exit" : " can't enter";
    if (answer.isCoolingDown) why = " is cooling down";
    SetStatus(rule, RuleStatus::Refused, std::string{answer.refusedBy->name} + why);
  }

  void Remember(const Op& op, bool holds) override {
    // In case a hook ends the tick before the pass.
    if (lastAsked_ != nullptr && lastAsked_->rule != op.rule)
      SetStatus(graph_.rules[lastAsked_->rule], RuleStatus::ConditionFalse);
    lastAsked_ = &op;
    answers_.Add(KeyMap::WordOf(&op)) = holds ? 1 : 0;
  }

  [[nodiscard]] std::optional<bool> Recall(const Op& op) const override {
    const std::uint64_t* const answer = answers_.Find(KeyMap::WordOf(&op));
    return answer != nullptr ? std::optional{*answer != 0} : std::nullopt;
  }

  void ForgetAnswers() override { answers_ = {}; }

  void Finish() override {
    call_.recording = nullptr;
    if (call_.IsLost()) return;
    for (std::size_t i = 0; i < listed_.size() && !uses_.empty(); ++i) {
      if (record_.rules[i].status == RuleStatus::ConditionFalse)
        ExplainUsedEvent(*listed_[i], record_.rules[i]);
    }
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
  void List(const Rule& rule, RuleRecord record) {
    places_.Add(KeyMap::WordOf(&rule), record_.rules.size());
    listed_.push_back(&rule);
    record_.rules.push_back(std::move(record));
  }

  [[nodiscard]] bool IsListed(const Rule& rule) const { return places_.Has(KeyMap::WordOf(&rule)); }

  /// A rule that lacked an event, as one above had used that up, says so.
  void ExplainUsedEvent(const Rule& rule, RuleRecord& record) const {
    const std::vector<TermRecord>& terms = record.terms;
    std::size_t blamed = 0;
    while (blamed < terms.size() && terms[blamed].holds.value_or(true))
      blamed += 1 + terms[blamed].innerCount;
    if (blamed == terms.size()) return;
    for (std::size_t i = blamed; i <= blamed + terms[blamed].innerCount; ++i) {
      const Op& op = graph_.ops[rule.ops.first + i];
      if (!op.IsWantedEvent() || !terms[i].holds || sawEvent_.Has(KeyMap::WordOf(&op))) continue;
      for (const auto& [event, user] : uses_) {
        if (event != op.index) continue;
        record.status = RuleStatus::Skipped;
        record.reason = LineText(user->line, graph_.FileOf(*user)) + " has used " +
                        std::string{graph_.NameOf(event)};
        return;
      }
    }
  }

  /// The last pass that reaches a rule has the say, unless an earlier one fired it.
  void SetStatus(const Rule& rule, RuleStatus status, std::string reason = {}) {
    RuleRecord* const record = Find(rule);
    if (record == nullptr) return;
    record->status = status;
    record->reason = std::move(reason);
  }

  [[nodiscard]] std::string ReasonOf(const Obstacle& obstacle) const {
    const std::string name{obstacle.state->name};
    if (obstacle.status == RuleStatus::Shielded) return name + " is uninterruptible";
    if (obstacle.isFromEarlierPass) return "the state has changed in this tick";
    if (obstacle.keeper == nullptr) return name + " has changed in this pass";
    return LineText(obstacle.keeper->line, graph_.FileOf(*obstacle.keeper)) +
           " keeps the character in " + name;
  }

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

  /// Null if it isn't listed, or has fired in this tick and so keeps that record.
  RuleRecord* Find(const Rule& rule) {
    const std::uint64_t* const place = places_.Find(KeyMap::WordOf(&rule));
    if (place == nullptr) return nullptr;
    RuleRecord& record = record_.rules[static_cast<std::size_t>(*place)];
    return record.status != RuleStatus::Fired ? &record : nullptr;
  }

  Call& call_;
  const LoadedGraph& graph_;
  TickRecord record_;
  KeyMap places_;   ///< Where each rule is listed.
  KeyMap answers_;  ///< Of the ops that the steps have tried.
  const Op* lastAsked_ = nullptr;
  std::vector<const Rule*> listed_;  ///< The rule of each record.

  /// The last rule to be tried that isn't listed. It will be, if it fires.
  const Rule* unlisted_ = nullptr;
  RuleRecord unlistedRecord_;

  KeyMap sawEvent_;  ///< The ops that have seen their event in this tick.
  /// It is being tried again, and its event has gone. The try that saw the event keeps the say.
  const Rule* pastItsEvent_ = nullptr;
  std::vector<std::pair<EventNumber, const Rule*>> uses_;  ///< Each event, and what used it up.
};

STANCE_DETAIL_API void AddRecorder(const UntypedGraph& graph,
                                   const std::shared_ptr<AgentObserver>& recorder) {
  graph.followers.Add(recorder);
  graph.followers.beginRecording = [](Call& call, EventNumber event) -> TickRecording* {
    bool isWanted = false;
    call.holder->followers.ForEach([&](AgentObserver& follower) {
      isWanted = follower.OnTickBegun(call.Frame().agent) || isWanted;
    });
    return isWanted ? new RecordedTick{call, event} : nullptr;
  };
}

}  // namespace stance::detail
