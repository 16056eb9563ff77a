#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "stance/graph/detail/bind/quick_tests.hpp"
#include "stance/graph/detail/link/outliner.hpp"
#include "stance/graph/detail/model/tables.hpp"
#include "stance/graph/detail/run/busy_scope.hpp"

// From an outline and the bindings to tables. They are fit to run only if there was no error.

namespace stance::detail {

class Linker {
 public:
  Linker(const Outline& outline, Tables& tables, DiagnosticList& faults)
      : nodes_{outline.Nodes()}, tables_{tables}, bound_{tables.bindings}, diagnostics_{faults} {}

  void Link() {
    tables_.states.resize(nodes_.size());
    tables_.stateCount = nodes_.size() - 1;
    tables_.innermostScope = &BusyScope::Innermost;
    NumberEvents();
    for (std::size_t depth = 1; depth <= kMaxDepth; ++depth) {
      for (std::size_t i = 1; i < nodes_.size(); ++i) {
        if (nodes_[i].depth == depth) BindState(i);
      }
    }
    BindRules();
    if (diagnostics_.HasErrors()) return;
    FindLeaves();
    for (StateRow& state : tables_.states) {
      PlanTick(state);
      PlanQuickTests(state);
    }
    MakeTag();
  }

 private:
  /// In the order of the bindings. If they have more events than fit, only those that rules name
  /// get a number, as `BindTerm` meets them.
  void NumberEvents() {
    const std::vector<BoundCondition>& conditions = bound_.conditions.items;
    tables_.eventNumbers.resize(conditions.size());
    for (const BoundCondition& condition : conditions)
      tables_.conditionKeys.push_back(HashName(condition.name));
    const auto isEvent = [](const BoundCondition& condition) { return !condition.trigger; };
    if (static_cast<std::size_t>(std::ranges::count_if(conditions, isEvent)) > kMaxEvents) return;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      if (isEvent(conditions[i])) NumberEvent(i, {});
    }
  }

  std::uint32_t NumberEvent(std::size_t condition, Span span) {
    std::uint8_t& number = tables_.eventNumbers[condition];
    if (number == 0 && tables_.events.size() == kMaxEvents) {
      diagnostics_.Error(
          span, "the rules use more events than the limit of " + std::to_string(kMaxEvents));
    } else if (number == 0) {
      tables_.events.push_back(condition);
      number = static_cast<std::uint8_t>(tables_.events.size());
    }
    return EventBit(number);
  }

  void BindState(std::size_t index) {
    const Outline::Node& node = nodes_[index];
    const WrittenSection& section = *node.section;
    const StateRow& parent = tables_.states[node.parent];
    StateRow& state = tables_.states[index];
    state.depth = static_cast<std::uint8_t>(parent.depth + 1);
    state.path = parent.path;
    state.path[parent.depth] = &state;

    const bool byFullName = bound_.states.index.Find(section.name).Exists();
    const std::string_view name = byFullName ? section.name : ShortName(section.name);
    state.hooks = Bind(bound_.states, name, section.span, "state");
    const std::string_view spelled = state.hooks != nullptr ? state.hooks->name : name;
    state.name = (parent.depth != 0 ? parent.name + '.' : "") + std::string{ShortName(spelled)};
    state.id = IdAccess::Make<StateId>(HashName(state.name), index);

    const NameIndex::Match twin = tables_.fullNames.FindHash(HashName(state.name));
    if (twin.Exists() && parent.depth + 1U == node.depth) {
      diagnostics_.Error(section.span, "duplicate section " + Quoted(section.name) +
                                           "; the first is on line " +
                                           std::to_string(nodes_[twin.value].section->span.line) +
                                           ", and both mean " + Quoted(state.name));
    }
    tables_.fullNames.Add(state.name, index);
    tables_.shortNames.Add(ShortName(state.name), index);
  }

  void BindRules() {
    std::vector<std::size_t> order;
    std::size_t ruleCount = 0;
    std::size_t termCount = 0;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].section == nullptr) continue;
      order.push_back(i);
      ruleCount += nodes_[i].section->rules.size();
      for (const WrittenRule& rule : nodes_[i].section->rules) termCount += rule.terms.size();
    }
    std::ranges::sort(order, {}, [this](std::size_t i) { return nodes_[i].section; });
    // Reserved, because spans point into both.
    tables_.rules.reserve(ruleCount);
    tables_.terms.reserve(termCount);

    for (const std::size_t owner : order) {
      const std::vector<WrittenRule>& rules = nodes_[owner].section->rules;
      for (std::size_t i = 0; i < rules.size(); ++i)
        BindRule(rules[i], owner, nodes_[owner].targets[i]);
      tables_.states[owner].ownRules = std::span{tables_.rules}.last(rules.size());
    }
  }

  void BindRule(const WrittenRule& written, std::size_t owner, StateIndex target) {
    std::uint32_t events = 0;
    for (const WrittenTerm& term : written.terms) {
      tables_.terms.push_back(BindTerm(term));
      if (!term.negated) events |= tables_.terms.back().event;
    }
    tables_.rules.push_back({std::span{tables_.terms}.last(written.terms.size()),
                             static_cast<StateIndex>(owner), target, events, written.span,
                             written.text});
    if (target != kBackTarget) return;
    tables_.hasBackRule = true;
    tables_.states[owner].hasBackRule = owner != 0;
  }

  Term BindTerm(const WrittenTerm& written) {
    Term term;
    term.negated = written.negated;
    const Operand operand = written.operand.value_or(Operand{});
    if (!operand.valueName.empty()) {
      const BoundValue* value = Bind(bound_.values, operand.valueName, operand.span, "value");
      if (value != nullptr) term.value = &value->read;
    }
    if (written.name.empty()) {
      term.kind = Term::Kind::After;
      term.wait = ToDuration(operand.number);
      return term;
    }

    const BoundCondition* bound =
        Bind(bound_.conditions, written.name, written.span, "trigger or event");
    if (bound == nullptr) return term;
    CheckArgument(written, bound->trigger.parameter);
    if (bound->trigger) {
      term.trigger = &bound->trigger;
      term.argument = bound->trigger.parameter.Convert(operand.number);
    } else {
      term.kind = Term::Kind::Event;
      term.event = NumberEvent(static_cast<std::size_t>(bound - bound_.conditions.items.data()),
                               written.span);
    }
    return term;
  }

  void CheckArgument(const WrittenTerm& written, const Parameter& parameter) {
    if (!written.operand) {
      if (!parameter.exists) return;
      return diagnostics_.Error(written.span, Quoted(written.name) + " needs an argument, as in " +
                                                  Quoted(written.name + "(10)"));
    }
    const double number = written.operand->number;
    if (!parameter.exists) {
      diagnostics_.Error(written.operand->span, Quoted(written.name) + " takes no argument");
    } else if (parameter.whole && (std::floor(number) < number || number < parameter.least ||
                                   number > parameter.most)) {
      diagnostics_.Error(written.operand->span,
                         Quoted(written.name) + " takes a whole number from " +
                             std::to_string(std::llround(parameter.least)) + " to " +
                             std::to_string(std::llround(parameter.most)));
    }
  }

  template <class TBound>
  const TBound* Bind(const BoundList<TBound>& list, std::string_view name, Span span,
                     const std::string& kind) {
    const NameIndex::Match match = list.index.Find(name);
    if (match.IsUnique()) return &list.items[match.value];
    if (diagnostics_.IsFull()) return nullptr;
    if (match.Exists()) {
      diagnostics_.Error(span, Quoted(name) + " is ambiguous: the game binds both " +
                                   Quoted(list.items[match.value].name) + " and " +
                                   Quoted(list.items[match.rival].name) + "; spell one exactly");
    } else {
      const bool meansAny = kind == "state" && NamesMatch(name, "AnyState");
      diagnostics_.Error(span, "the game binds no " + kind + " named " + Quoted(name),
                         meansAny ? "AnyState" : list.Nearest(name));
    }
    return nullptr;
  }

  void FindLeaves() {
    std::vector<std::size_t> firstChild(nodes_.size());
    for (std::size_t i = nodes_.size(); i-- > 1;) firstChild[nodes_[i].parent] = i;
    tables_.first = &tables_.states[firstChild[0]];
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      std::size_t leaf = i;
      while (leaf != 0 && firstChild[leaf] != 0) leaf = firstChild[leaf];
      tables_.states[i].leaf = &tables_.states[leaf];
    }
  }

  void PlanTick(StateRow& state) const {
    const auto addSection = [&state](std::span<const Rule> rules) {
      if (rules.empty()) return;
      std::size_t at = state.sectionCount++;
      for (; at > 0 && state.sections[at - 1].data() > rules.data(); --at)
        state.sections[at] = state.sections[at - 1];
      state.sections[at] = rules;
    };
    addSection(tables_.Root().ownRules);
    for (const StateRow* level : std::span{state.path.data(), state.depth}) {
      addSection(level->ownRules);
      tables_.hasGuards = tables_.hasGuards || level->hooks->canEnter || level->hooks->canExit;
      if (level->hooks->onStay) state.stays[state.stayCount++] = level;
      state.hasBackRule = state.hasBackRule || level->hasBackRule;
    }
    state.lastStay = &RunQuickTestsAlone;
    if (state.stayCount == 0) return;
    const BoundStay& stay = state.stays[state.stayCount - 1U]->hooks->onStay;
    state.lastStay = stay.callThenTest;
    state.lastStayCallable = stay.callable.get();
  }

  void PlanQuickTests(StateRow& state) const {
    for (const std::span<const Rule> section : state.Sections()) {
      for (const Rule& rule : section) {
        const Term& term = rule.terms[0];
        if (term.trigger == nullptr || term.negated || term.value != nullptr ||
            state.quickCount == state.quickTests.size()) {
          return;
        }
        state.quickTests[state.quickCount++] = {term.trigger->call, term.trigger->callable.get(),
                                                term.argument, &tables_.TimedBy(rule, state)};
      }
    }
    state.allQuick = true;
  }

  void MakeTag() {
    std::uint64_t hash = 0;
    for (const StateRow& state : tables_.states) hash = MixHash(hash, IdAccess::Key(state.id));
    for (const std::size_t event : tables_.events)
      hash = MixHash(hash, tables_.conditionKeys[event]);
    tables_.tag = static_cast<std::uint8_t>(hash % 255 + 1);
  }

  const std::vector<Outline::Node>& nodes_;
  Tables& tables_;
  const BindingTable& bound_;
  DiagnosticList& diagnostics_;
};

}  // namespace stance::detail
