#pragma once

#include <memory>
#include <string>
#include <utility>

#include "stance/graph/detail/containers/key_map.hpp"
#include "stance/graph/detail/link/rule_linker.hpp"
#include "stance/graph/detail/link/state_identities.hpp"
#include "stance/graph/detail/link/tick_plan.hpp"

namespace stance::detail {

/// From an outline and the bindings to tables. They are fit to run only if there was no error, and
/// they point at the document's texts.
class Linker {
 public:
  /// `tables` has the bindings, and nothing else yet.
  Linker(const Outline& outline, Tables& tables, DiagnosticList& diagnostics)
      : outline_{outline}, nodes_{outline.Nodes()}, tables_{tables}, diagnostics_{diagnostics} {}

  /// `host` is what will run the tables.
  void Link(const HookHost& host) {
    names_.SuggestAlso(outline_.Source().constants);
    CheckConstants();
    tables_.states.resize(nodes_.size());
    tables_.stateCount = nodes_.size() - 1;
    // Parents first, wherever they stand in the file.
    for (std::size_t depth = 1; depth <= kMaxDepth; ++depth) {
      for (std::size_t i = 1; i < nodes_.size(); ++i) {
        if (nodes_[i].depth == depth) LinkState(i);
      }
    }
    WarnOfMisspeltStates();
    LinkRules();
    if (diagnostics_.HasErrors()) return;
    FindLeaves();
    DescribeIdentities(tables_);
    LayOutMemory();
    for (StateRow& state : tables_.states) PlanTick(tables_, host, state);
    MakeTag();
  }

  /// One for each of the tables' rules.
  [[nodiscard]] const List<const WrittenRule*>& WrittenRules() const { return written_; }

 private:
  void CheckConstants() {
    for (const WrittenConstant& constant : outline_.Source().constants) {
      if (!tables_.bindings.values.index.Find(constant.name.text).Exists()) continue;
      diagnostics_.Error(constant.name.span, "the game binds " + Quoted(constant.name.text) +
                                                 " as a value; give the constant another name");
    }
  }

  void LinkState(std::size_t index) {
    const Outline::Node& node = nodes_[index];
    const Token& written = node.section->name;
    const StateRow& parent = tables_.states[node.parent];
    StateRow& state = tables_.states[index];
    state.depth = static_cast<std::uint8_t>(parent.depth + 1);
    state.path = parent.path;
    state.path[parent.depth] = &state;

    const bool byFullName = tables_.bindings.states.index.Find(written.text).Exists();
    const std::string_view name = byFullName ? written.text : ShortName(written.text);
    const BoundState* const bound = names_.State(name, written.span);
    state.hooks = bound != nullptr ? bound : &tables_.noHooks;
    const std::string_view spelled = bound != nullptr ? bound->name : name;
    state.ownName =
        (parent.depth != 0 ? parent.ownName + '.' : "") + std::string{ShortName(spelled)};
    state.name = state.ownName;
    IdAccess::Of(state.id) = {.key = HashName(state.name), .index = static_cast<StateIndex>(index)};

    const NameIndex::Match twin = tables_.fullNames.FindHash(HashName(state.name));
    if (twin.Exists() && parent.depth + 1U == node.depth) {
      diagnostics_.Error(written.span,
                         outline_.DuplicateMessage(*node.section, *nodes_[twin.value].section) +
                             ", and both mean " + Quoted(state.name));
    }
    tables_.fullNames.Add(state.name, index);
    tables_.shortNames.Add(ShortName(state.name), index);

    const HeaderWords& words = node.section->words;
    state.uninterruptibleDepth = words.uninterruptible ? state.depth : parent.uninterruptibleDepth;
    state.isInstant = state.isPassedOverByBack = words.instant.has_value();
    tables_.hasInstantStates = tables_.hasInstantStates || state.isInstant;
    LinkExtras(*node.section, state);
  }

  void LinkExtras(const WrittenSection& section, StateRow& state) {
    if (!section.words.cooldown && section.stateActions.empty()) return;
    state.extras = std::make_unique<StateExtras>();
    StateExtras& extras = *state.extras;
    if (const std::optional<Operand>& cooldown = section.words.cooldown) {
      extras.cooldown = names_.Time(*cooldown);
      extras.cooldownLeft =
          &memory_.AddSlot(cooldown->span, state.Index(), "cooldown", SlotKind::Countdown);
      tables_.hasGuards = true;
    }
    for (const WrittenStateAction& line : section.stateActions) {
      using Moment = WrittenStateAction::Moment;
      LinkActions(line.actions,
                  line.moment == Moment::Enter  ? extras.onEnter
                  : line.moment == Moment::Stay ? extras.onStay
                                                : extras.onExit,
                  names_);
    }
  }

  /// Where states may be unbound, a typo would silently lose a state its hooks.
  void WarnOfMisspeltStates() {
    if (!tables_.bindings.allowsUnboundStates) return;
    KeySet used;
    for (const StateRow& state : tables_.states) used[AddressOf(state.hooks)] = true;
    List<std::string_view> unused;
    for (const BoundState& bound : tables_.bindings.states.items) {
      if (!used.Contains(AddressOf(&bound))) unused.emplace_back(bound.name);
    }
    for (std::size_t i = 1; i < nodes_.size(); ++i) {
      if (tables_.states[i].hooks != &tables_.noHooks) continue;
      const Token& written = nodes_[i].section->name;
      const std::string_view name = ShortName(written.text);
      const std::string meant = diagnostics_.Suggest(name, [&](NearestName& nearest) {
        nearest.AllowEdits(name.size() < 3 ? 0 : name.size() < 8 ? 1 : 2);
        for (const std::string_view bound : unused) nearest.Offer(bound);
      });
      if (meant.empty()) continue;
      diagnostics_.Warning(written.span,
                           "the game binds no state named " + Quoted(name) +
                               ", so it has no hooks, but it does bind " + Quoted(meant),
                           meant);
    }
  }

  void LinkRules() {
    std::size_t count = 0;
    for (const StateIndex owner : outline_.SectionOrder())
      count += nodes_[owner].section->rules.size();
    tables_.rules.reserve(count);  // The states' spans point into it.

    for (const StateIndex owner : outline_.SectionOrder()) {
      const List<WrittenRule>& rules = nodes_[owner].section->rules;
      for (const WrittenRule& written : rules) {
        Rule& rule = tables_.rules.emplace_back();
        rule.owner = owner;
        rule.order = written_.size();
        written_.push_back(&written);
        LinkRule({tables_, names_, memory_, written, rule}, outline_);
        NoteReturns(rule);
        rule.mayBeHeldBack = MayBeHeldBack(rule);
        for (const auto& term : rule.terms) {
          if (owner != 0) tables_.states[owner].eventsNamedOnPath |= term->Facts().event;
        }
      }
      tables_.states[owner].ownRules = std::span{tables_.rules}.last(rules.size());
    }
  }

  [[nodiscard]] bool MayBeHeldBack(const Rule& rule) const {
    return !rule.resets && std::ranges::any_of(rule.targets, [&](const RuleTarget& option) {
      return option.target.kind != Target::Kind::State ||
             nodes_[option.target.state].depth > nodes_[rule.owner].depth;
    });
  }

  /// A state that returns by `Back` or `Resume` is an interruption, and no place to return to.
  void NoteReturns(const Rule& rule) {
    for (const RuleTarget& option : rule.targets) {
      const Target::Kind kind = option.target.kind;
      if (kind != Target::Kind::Back && kind != Target::Kind::Resume) continue;
      tables_.hasBackRule = tables_.hasBackRule || kind == Target::Kind::Back;
      tables_.states[rule.owner].isPassedOverByBack = rule.owner != 0;
    }
  }

  void FindLeaves() {
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      tables_.states[i].leaf = &tables_.states[nodes_[i].leaf];
      if (nodes_[i].depth == 1) tables_.first = &tables_.states[i];
    }
  }

  void LayOutMemory() {
    List<StateIndex> parents;
    parents.reserve(nodes_.size());
    for (const Outline::Node& node : nodes_) parents.push_back(node.parent);
    memory_.Finish(parents);
  }

  /// The tag covers all that gives an instance's numbers their meaning.
  void MakeTag() {
    std::uint64_t hash = 0;
    for (const StateRow& state : tables_.states) hash = MixHash(hash, state.Identity().key);
    for (const std::size_t event : tables_.events)
      hash = MixHash(hash, tables_.conditionKeys[event]);
    for (const MemorySlot& slot : tables_.memory.Slots()) {
      hash = MixHash(hash, HashName(slot.name, Likeness::Exact, slot.owner));
    }
    if (tables_.places) hash = MixHash(hash, tables_.places.depth);
    tables_.tag = static_cast<std::uint8_t>(hash % 255 + 1);
  }

  const Outline& outline_;
  const List<Outline::Node>& nodes_;
  Tables& tables_;
  DiagnosticList& diagnostics_;
  NameBinder names_{tables_, diagnostics_};
  MemoryNeeds memory_{tables_, diagnostics_};
  List<const WrittenRule*> written_;
};

}  // namespace stance::detail
