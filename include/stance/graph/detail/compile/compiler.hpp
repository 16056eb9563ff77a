#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "stance/graph/detail/compile/layout.hpp"
#include "stance/graph/detail/compile/rule_compiler.hpp"
#include "stance/graph/detail/successor.hpp"
#include "stance/graph/detail/text/numbers.hpp"

namespace stance::detail {

/// From an outline and the bindings to a program, which is fit to run only if there was no error.
/// It points into the bindings.
class Compiler {
 public:
  Compiler(const Outline& outline, const BindingTable& bindings, Program& program,
           DiagnosticList& diagnostics)
      : outline_{outline},
        nodes_{outline.Nodes()},
        bindings_{bindings},
        program_{program},
        diagnostics_{diagnostics},
        rules_{outline, bindings, program, diagnostics} {}

  /// Returns the written form of each of the program's rules.
  std::vector<const WrittenRule*> Compile() {
    AddConstants();
    program_.states.resize(nodes_.size());
    program_.stateCount = SizeOf(nodes_) - 1;
    program_.scopes.emplace_back();
    // Parents first, wherever they stand in the file.
    for (std::size_t depth = 1; depth <= kMaxDepth; ++depth) {
      for (std::size_t i = 1; i < nodes_.size(); ++i) {
        if (nodes_[i].depth == depth) AddState(static_cast<StateIndex>(i));
      }
    }
    WarnOfMisspeltStates();

    const std::vector<RuleOrder> orders = OrderRules({outline_, bindings_});
    program_.rules.reserve(orders.size());
    for (const StateIndex owner : outline_.SectionOrder()) {
      AddSection(program_.states[owner], *nodes_[owner].section, orders);
    }
    if (diagnostics_.HasErrors()) return {};
    program_.hasRegions = program_.scopes.size() != 1;
    FinishState(program_.states[0]);
    FindWhatEndsPauses();
    NumberEvents();
    AddPressRolls();
    IdentifyStates(program_);
    CheckRoom();
    MakeMark();
    return std::move(written_);
  }

 private:
  void AddConstants() {
    if (const std::optional<Expression>& rate = outline_.Source().rate)
      program_.text.append("rate ").append(NumberText(rate->number.nearest)) += '\n';
    for (const WrittenConstant& constant : outline_.Source().constants) {
      const WrittenName& name = constant.name;
      const bool mayBeCondition = constant.isVariable || constant.value.IsCondition();
      const char* const taken = bindings_.values.index.Find(name.text).Exists() ? "a value"
                                : mayBeCondition && !bindings_.isGuessed &&
                                        bindings_.conditions.index.Find(name.text).Exists()
                                    ? "a trigger or an event"
                                    : nullptr;
      if (taken != nullptr) {
        diagnostics_.Error(name.span,
                           "the game binds " + Quoted(name.text) + " as " + taken + "; give the " +
                               (constant.isVariable ? "variable" : "constant") + " another name");
      }
      if (!constant.text.empty()) rules_.AddConstantText(constant.text);
      if (!constant.isVariable) continue;
      rules_.NeedRoom(name.span);
      program_.variableNames.Add(name.text, program_.variables.size());
      program_.variables.push_back({program_.texts.emplace_front(name.text),
                                    constant.value.number.nearest,
                                    AddAgentSlot(Slot::Kind::Variable)});
    }
  }

  /// One that no section owns.
  std::uint32_t AddAgentSlot(Slot::Kind kind) {
    program_.slots.push_back({kind, true});
    return SizeOf(program_.slots) - 1;
  }

  [[nodiscard]] bool MayBeUnbound(std::size_t state) const {
    return bindings_.allowsUnboundStates || nodes_[state].region == state ||
           !nodes_[state].section->hasHeader;
  }

  void AddState(StateIndex index) {
    const Outline::Node& node = nodes_[index];
    const WrittenName& written = node.section->name;
    const HeaderWords& words = node.section->words;
    const ProgramState& parent = program_.states[node.parent];
    ProgramState& state = program_.states[index];
    state.index = index;
    state.leaf = static_cast<StateIndex>(node.leaf);
    state.depth = static_cast<std::uint8_t>(parent.depth + 1);
    state.path = parent.path;
    state.path[parent.depth] = index;
    state.uninterruptibleDepth = words.uninterruptible ? state.depth : parent.uninterruptibleDepth;
    state.isInstant = state.isPassedOverByBack = words.instant.has_value();
    state.parent = node.parent;
    state.region = node.region;
    state.scope =
        node.region == index ? static_cast<StateIndex>(program_.scopes.size()) : parent.scope;
    if (node.region == index)
      program_.scopes.push_back({.region = index, .visits = {}, .back = {}, .places = {}});
    state.isParallel = words.parallel.has_value();
    state.isInFinal = parent.isInFinal || words.final;

    const bool byFullName = bindings_.states.index.Find(written.text).Exists();
    const std::string_view name = byFullName ? written.text : ShortName(written.text);
    state.hooks = rules_.names.State(name, written.span, MayBeUnbound(index));
    const std::string_view spelled =
        state.hooks != kNone ? bindings_.states.items[state.hooks].name : name;
    state.name = program_.texts.emplace_front(
        std::string{parent.name}.append(parent.depth != 0 ? "." : "").append(ShortName(spelled)));
    const NameIndex::Match twin = program_.fullNames.FindHash(HashName(state.name));
    if (twin.Exists() && parent.depth + 1U == node.depth) {
      diagnostics_.Error(written.span,
                         outline_.DuplicateMessage(*node.section, *nodes_[twin.value].section) +
                             ", and both mean " + Quoted(state.name));
    }
    program_.fullNames.Add(state.name, index);
    program_.shortNames.AddEnds(state.name, index);
  }

  /// Where a state may be unbound, a typo would silently lose a state its hooks.
  void WarnOfMisspeltStates() {
    std::vector<bool> isUsed(bindings_.states.items.size());
    for (const ProgramState& state : program_.states) {
      if (state.hooks != kNone) isUsed[state.hooks] = true;
    }
    std::vector<std::string_view> unused;  // Only so many, to keep the load linear.
    for (std::size_t i = 0; i < isUsed.size() && unused.size() < 256; ++i) {
      if (!isUsed[i]) unused.emplace_back(bindings_.states.items[i].name);
    }
    for (std::size_t i = 1; i < nodes_.size() && !diagnostics_.IsFullOfWarnings(); ++i) {
      if (program_.states[i].hooks != kNone || !MayBeUnbound(i)) continue;
      const WrittenName& written = nodes_[i].section->name;
      const std::string_view name = ShortName(written.text);
      NearestName nearest{name, name.size() < 3 ? 0U : name.size() < 8 ? 1U : 2U};
      for (const std::string_view bound : unused) nearest.Offer(bound);
      if (nearest.Name().empty()) continue;
      diagnostics_.Warning(written.span,
                           "the game binds no state named " + Quoted(name) +
                               ", so it has no hooks, but it does bind " + Quoted(nearest.Name()),
                           nearest.Name());
    }
  }

  void AddSection(ProgramState& state, const WrittenSection& section,
                  const std::vector<RuleOrder>& orders) {
    std::string& text = program_.text;
    text.append("[").append(section.name.text).append("]");
    for (const std::string& word : section.words.Texts()) text += ' ' + word;
    text += '\n';
    for (const WrittenStateAction& line : section.stateActions) text.append(line.text) += '\n';
    std::vector<Range> texts;
    for (const WrittenRule& rule : section.rules) {
      texts.push_back({SizeOf(text), SizeOf(rule.text)});
      text.append(rule.text) += '\n';
    }

    state.slots.first = SizeOf(program_.slots);
    for (const Expression& cooldown : section.words.cooldown) {
      state.cooldown = rules_.MakeLength(cooldown);
      state.cooldownSlot = rules_.AddSlot(state, Slot::Kind::Cooldown, true, cooldown.span);
    }
    if (section.words.history)
      state.historySlot = rules_.AddSlot(state, Slot::Kind::History, true, *section.words.history);
    state.onEnter = AddStateActions(section, WrittenStateAction::Moment::Enter);
    state.onStay = AddStateActions(section, WrittenStateAction::Moment::Stay);
    state.onExit = AddStateActions(section, WrittenStateAction::Moment::Exit);
    state.hasOnceOnExit =
        std::ranges::any_of(state.onExit.Of(program_.invocations), &Invocation::once);
    SpareAssignmentsAtResume(state);

    state.rules = {SizeOf(program_.rules), SizeOf(section.rules)};
    state.waits.first = SizeOf(program_.waits);
    const auto own = state.rules.Of(orders);
    std::vector<std::size_t> sorted(own.size());
    std::iota(sorted.begin(), sorted.end(), std::size_t{0});
    std::ranges::sort(sorted, {}, [&](std::size_t i) { return own[i].order; });
    program_.rulesAsWritten.resize(state.rules.End());
    for (const std::size_t i : sorted) {
      program_.rulesAsWritten[state.rules.first + i] = SizeOf(program_.rules);
      rules_.AddRule(state, section.rules[i], own[i], texts[i]);
      written_.push_back(&section.rules[i]);
    }
    state.waits.count = SizeOf(program_.waits) - state.waits.first;
  }

  Range AddStateActions(const WrittenSection& section, WrittenStateAction::Moment moment) {
    Range range{SizeOf(program_.invocations)};
    for (const WrittenStateAction& line : section.stateActions) {
      if (line.moment != moment) continue;
      const Range added = rules_.AddActions(line.actions);
      for (Invocation& action : added.Of(program_.invocations)) action.once = line.once;
      range.count += added.count;
    }
    return range;
  }

  /// A `Resume` doesn't assign again, unless the pause has assigned the same variable.
  void SpareAssignmentsAtResume(const ProgramState& state) {
    std::bitset<kMaxVariables + 1> undone;
    for (const Invocation& action : state.onExit.Of(program_.invocations)) {
      if (action.hook == nullptr && !action.once) undone[action.variable] = true;
    }
    for (Invocation& action : state.onEnter.Of(program_.invocations))
      action.once = action.once || (action.hook == nullptr && !undone[action.variable]);
  }

  /// And all inside it. It has its lane.
  void FinishState(ProgramState& state) {
    const Outline::Node& node = nodes_[state.index];
    const BoundState* const hooks =
        state.hooks != kNone ? &bindings_.states.items[state.hooks] : nullptr;
    program_.hasGuards = program_.hasGuards || state.cooldownSlot != kNone ||
                         (hooks != nullptr && (hooks->canEnter || hooks->canExit));
    program_.hasFinal = program_.hasFinal || state.isInFinal;
    program_.hasShields = program_.hasShields || state.uninterruptibleDepth != 0;
    program_.hasInstant = program_.hasInstant || state.isInstant;
    state.firstChild = node.firstChild;
    state.nextSibling = node.nextSibling;
    state.width = static_cast<std::uint8_t>(node.width);
    program_.laneCount = program_.states[0].width;
    program_.hasHistory = program_.hasHistory || state.historySlot != kNone;
    std::size_t lane = state.lane;
    for (StateIndex index = node.firstChild; index != 0; index = nodes_[index].nextSibling) {
      ProgramState& child = program_.states[index];
      child.lane = static_cast<std::uint8_t>(lane);
      child.parentInLane = lane == state.lane ? state.index : StateIndex{0};
      child.laneDepth = lane == state.lane ? state.laneDepth : child.depth;
      child.isPassedOverByBack =
          child.isPassedOverByBack || (state.isPassedOverByBack && !state.isParallel);
      FinishState(child);
      if (state.isParallel) lane += child.width;
    }
  }

  void FindWhatEndsPauses() {
    program_.hasPushes = std::ranges::any_of(program_.rules, &Rule::pushes);
    if (!program_.hasPushes) return;
    program_.hasPauses = std::ranges::any_of(program_.states, &ProgramState::hasOnceOnExit);
    for (ProgramState& state : program_.states)
      state.forgetsPlaces = state.isInFinal && state.depth == 1;
    const auto isResume = [](const Option& option) {
      return option.target.kind == Target::Kind::Resume;
    };
    for (const Rule& rule : program_.rules) {
      const ProgramState& owner = program_.states[rule.owner];
      if (owner.scope == 0 && std::ranges::any_of(rule.options.Of(program_.options), isResume))
        program_.states[owner.path[0]].forgetsPlaces = false;
    }
  }

  /// The events that no rule names come after the others.
  void NumberEvents() {
    program_.namedEventCount = program_.events.size();
    for (std::uint32_t bound = 0; bound < bindings_.conditions.items.size(); ++bound) {
      const BoundCondition& condition = bindings_.conditions.items[bound];
      EventNumber& number = program_.eventNumbers[bound];
      program_.conditionKeys.push_back(HashName(condition.name));
      if (number != kNoEvent) {
        program_.stateEvents[number] = condition.isStateEvent;
      } else if (!condition.trigger && program_.events.size() < kIsHeard) {
        number = static_cast<EventNumber>(program_.events.size());
        program_.events.push_back({bound});
      }
      if (number != kNoEvent)
        program_.events[number].dataBytes = static_cast<std::uint32_t>(condition.dataType.size);
    }
  }

  /// Any event may be buffered.
  void AddPressRolls() {
    for (const Rule& rule : program_.rules) {
      const Items ops = rule.ops.Of(program_.ops);
      if (std::ranges::count(ops, Op::Kind::Chance, &Op::kind) == 0) continue;
      for (const Op& op : ops) {
        if (op.IsWantedEvent() && program_.events[op.index].rollSlot == kNone)
          program_.events[op.index].rollSlot = AddAgentSlot(Slot::Kind::PressRoll);
      }
    }
  }

  void CheckRoom() {
    if (rules_.draws) {
      program_.randomSlot = AddAgentSlot(Slot::Kind::Random);
      program_.lastingSlots.push_back(program_.randomSlot);
    }
    const std::size_t given = bindings_.locator.size;
    const std::uint64_t needed = LayOut(program_, given);
    if (needed <= (std::min)(given, kMaxInstanceBytes)) return;

    for (const Outline::Node& node : nodes_) {
      if (node.depth > 1) rules_.NeedRoom(node.section->name.span);
    }
    const std::string needs = "the file needs " + std::to_string(needed) + " bytes for each agent";
    diagnostics_.Error(
        rules_.firstNeed.value_or(Span{}),
        needed > kMaxInstanceBytes
            ? needs + ", which is more than the limit of " + std::to_string(kMaxInstanceBytes)
            : "this needs memory: " + needs + ", and the game gives " + std::to_string(given) +
                  "; it must use a stance::SizedGraphInstance<" + std::to_string(needed) +
                  "> or a larger one");
  }

  void MakeMark() {
    std::uint64_t hash = kHashSeed;
    const auto mixText = [&hash](std::string_view text) {
      for (const char letter : text) hash = MixHash(hash, static_cast<unsigned char>(letter));
      hash = Scramble(hash, text.size());
    };
    mixText(program_.text);
    for (const ProgramEvent& event : program_.events) {
      mixText(bindings_.conditions.items[event.bound].name);
      hash += event.dataBytes;
    }
    hash = Scramble(hash, bindings_.locator.size);
    program_.mark = static_cast<std::uint32_t>(hash % 0xFFFFFFFF + 1);
  }

  const Outline& outline_;
  const std::vector<Outline::Node>& nodes_;
  const BindingTable& bindings_;
  Program& program_;
  DiagnosticList& diagnostics_;
  RuleCompiler rules_;
  std::vector<const WrittenRule*> written_;
};

}  // namespace stance::detail
