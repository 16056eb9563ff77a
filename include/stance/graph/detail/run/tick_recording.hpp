#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "stance/core/change_result.hpp"
#include "stance/core/tick_record.hpp"
#include "stance/graph/detail/containers/key_map.hpp"
#include "stance/graph/detail/model/tables.hpp"

// Takes notes during the tick of an agent that a `TickRecorder` follows. It only listens, and calls
// nothing of the game's.

namespace stance::detail {

class TickRecording final : public TermListener {
 public:
  TickRecording(const Tables& tables, const InstanceData& instance)
      : tables_{tables}, instance_{instance} {
    record_.state = tables.Current(instance).name;
  }

  /// For before any walk through those sections. In a `Dispatch`, `event` is its event.
  void ListRules(std::span<const StateRow* const> sections, EventSet event = 0) {
    const StateRow& current = *tables_.Current(instance_).leaf;
    for (const StateRow* const section : sections) {
      for (const Rule& rule : section->ownRules) {
        if (event == 0 || (rule.events & event) != 0) AddRule(rule, *section, current);
      }
    }
  }

  void OnCompared(double left, double right) override { comparison_ = {left, right}; }
  void OnWait(short_time::Duration elapsed, short_time::Duration length) override {
    wait_ = {short_time::ToSeconds(elapsed), short_time::ToSeconds(length)};
  }

  void OnTerm(const Term& term, bool holds) override {
    const auto comparison = std::exchange(comparison_, {});
    const auto wait = std::exchange(wait_, {});
    const auto* const found = terms_.Find(AddressOf(&term));
    if (found == nullptr) return;
    RuleRecord& rule = record_.rules[found->first];
    TermRecord& noted = rule.terms[found->second];
    noted.holds = holds != term.negated;
    noted.comparison = comparison;
    if (wait) noted.wait = wait;
    if (!*noted.holds && rule.status == RuleStatus::NotReached)
      rule.status = RuleStatus::ConditionFalse;
  }

  /// `by` is the state that said no.
  void OnRefusal(ChangeResult result, const StateRow& by, bool isCoolingDown) {
    refusal_ = std::string{by.name} + (isCoolingDown                         ? " is cooling down"
                                       : result == ChangeResult::ExitRefused ? " can't exit"
                                                                             : " can't enter");
  }

  /// For a rule whose condition held.
  void OnOutcome(const Rule& rule, RuleStatus status) {
    std::string refusal = std::exchange(refusal_, {});
    if (RuleRecord* const noted = Find(rule)) {
      noted->status = status;
      noted->reason = status != RuleStatus::Refused ? ""
                      : refusal.empty()             ? "no target has a weight above zero"
                                                    : refusal;
    }
    if (status != RuleStatus::HeldBack) return;
    for (const Rule& later : tables_.states[rule.owner].ownRules) {
      RuleRecord* const skipped = later.order > rule.order ? Find(later) : nullptr;
      if (skipped == nullptr || skipped->status == RuleStatus::FiredBefore) continue;
      skipped->status = RuleStatus::Skipped;
      skipped->reason = "the target of line " + std::to_string(rule.line) + " is active";
    }
  }

  /// Why an event that held in this tick went unused.
  [[nodiscard]] const char* WhyUnused(EventSet event) const {
    return (named_ & event) != 0 ? "no rule that names it fired" : "no active rule names it";
  }

  /// For after the walks.
  TickRecord& Finish() {
    for (const StateRow& state : tables_.states) {
      const MemorySlot* const slot = state.CooldownLeft();
      const short_time::Duration left = slot != nullptr ? slot->Get(MemoryOf(instance_)) : 0;
      if (left == 0) continue;
      record_.cooldowns.push_back(
          {state.ownName, short_time::ToSeconds(left),
           short_time::ToSeconds((std::max)(left, state.extras->cooldown.fixed))});
    }
    return record_;
  }

 private:
  void AddRule(const Rule& rule, const StateRow& section, const StateRow& current) {
    const std::size_t index = rules_[AddressOf(&rule)] = record_.rules.size();
    RuleRecord& noted = record_.rules.emplace_back();
    noted.section = section.depth != 0 ? section.ownName : "AnyState";
    noted.line = rule.line;
    noted.text = rule.text;
    if (rule.HasFiredOnce(instance_)) {
      noted.status = RuleStatus::FiredBefore;
    } else if (current.IsShieldedFrom(section) && rule.Interrupts()) {
      noted.status = RuleStatus::Shielded;
      noted.reason =
          current.path[current.uninterruptibleDepth - 1U]->ownName + " is uninterruptible";
    }
    named_ |= rule.events;
    for (const Rule::WrittenPart& part : rule.parts) {
      terms_[AddressOf(part.term)] = {index, noted.terms.size()};
      TermRecord& term = noted.terms.emplace_back();
      term.text = part.text;
      if (const std::optional<short_time::Duration> length = part.term->Facts().fixedWait) {
        term.wait = {
            short_time::ToSeconds(tables_.TimeInState(instance_, current.ClockFor(section))),
            short_time::ToSeconds(*length)};
      }
    }
  }

  RuleRecord* Find(const Rule& rule) {
    const std::size_t* const found = rules_.Find(AddressOf(&rule));
    return found != nullptr ? &record_.rules[*found] : nullptr;
  }

  const Tables& tables_;
  const InstanceData& instance_;
  TickRecord record_;
  KeyMap<std::size_t> rules_;  ///< Where each was last listed.
  KeyMap<std::pair<std::size_t, std::size_t>> terms_;
  EventSet named_ = 0;
  // What has been heard since the last term or outcome.
  std::optional<TermRecord::Comparison> comparison_;
  std::optional<TermRecord::Wait> wait_;
  std::string refusal_;
};

}  // namespace stance::detail
