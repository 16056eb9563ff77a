#pragma once

// Finds what release 1 couldn't read. A file that has any of it means today what its author meant,
// and an upgrade would damage it.

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "lint/graph_view.hpp"
#include "puppet.hpp"

namespace tool {

/// For a script that loads, with its bases.
class NewInRelease2 {
 public:
  struct Use {
    int line;
    std::string what;  ///< Such as "a formula".
    const char* release;
  };

  NewInRelease2(const Script& script, const GraphView& graph) : graph_{graph} {
    const Document& merged = script.Source();
    for (const WrittenConstant& constant : merged.constants)
      constants_[MatchKey(constant.name.text)] = &constant.value;
    for (const Word& word : script.vocabulary.words) {
      if (script.vocabulary.isGuessed) break;
      if (word.kind == Kind::Event) listedEvents_.insert(MatchKey(word.name));
      isDtListed_ = isDtListed_ || (word.kind == Kind::Value && IsDt(word.name));
    }
    for (file_ = 0; file_ < merged.files.size(); ++file_)
      CheckForms(ParseAlone(merged.files[file_]));
    for (State state = 1; state <= graph.StateCount(); ++state) {
      const WrittenName& name = graph.Section(state).name;
      ++namesakes_[MatchKey(ShortName(name.text))];
      file_ = name.span.file;
      if (!graph.Section(state).hasHeader) Note(name.span.line, "a parent with no header", "2.1");
    }
    graph.ForEachRule([this](State owner, const WrittenRule& rule) { CheckMeaning(owner, rule); });
  }

  std::map<std::uint32_t, Use> firstUses;  ///< By the number of the file.

 private:
  using Form = Expression::Kind;

  // Release 1's limits.
  static constexpr std::ptrdiff_t kDepth = 4;
  static constexpr std::size_t kEvents = 32;
  static constexpr double kSeconds = 0xFFFFFFFF / 144000.0;

  void Note(int line, const std::string& what, const char* release = "2.0") {
    const auto [use, isFirst] = firstUses.emplace(file_, Use{line, what, release});
    if (!isFirst && line < use->second.line) use->second = {line, what, release};
  }

  static bool IsDt(std::string_view name) { return CaseKey(name) == CaseKey("dt"); }
  [[nodiscard]] bool IsConstant(const Expression& name) const {
    return constants_.contains(MatchKey(name.name.text));
  }

  // ---- What shows in one file's lines, as they are written

  void CheckForms(const Document& document) {
    for (const WrittenConstant& constant : document.constants) {
      const int line = constant.name.span.line;
      if (constant.isVariable) Note(line, "'var'");
      CheckOperand(line, constant.value);
      if (constant.value.kind == Form::Name && !IsConstant(constant.value))
        Note(line, "a constant that is worked out");
    }
    for (const Expression& path : document.includes) Note(path.span.line, "'include'", "2.1");
    for (const Declaration& declared : document.declarations)
      Note(declared.name.span.line, "a declaration", "2.1");
    for (const WrittenSection& section : document.sections) CheckSection(section);
  }

  void CheckSection(const WrittenSection& section) {
    const int header = section.name.span.line;
    if (section.words.isTemplate || section.words.is) Note(header, "a template", "2.1");
    if (section.words.final) Note(header, "'final'");
    if (section.words.parallel) Note(header, "'parallel'");
    if (section.words.history) Note(header, "'history'");
    if (std::ranges::count(section.name.text, '.') >= kDepth) Note(header, "a fifth level");
    for (const Expression& cooldown : section.words.cooldown) CheckOperand(header, cooldown);
    for (const WrittenStateAction& line : section.stateActions) {
      if (line.once) Note(line.span.line, "'once on'");
      for (const Expression& action : line.actions) CheckTerm(line.span.line, action);
    }
    for (const WrittenRule& rule : section.rules) {
      const int line = rule.span.line;
      if (LineReader{rule.condition}.At("(", rule.once ? 1 : 0)) Note(line, "parentheses");
      if (rule.picksBest) Note(line, "'best'", "2.1");
      if (!rule.targets.empty()) linesWithArrow_.emplace(file_, line);
      for (const Expression& term : rule.terms) CheckTerm(line, term);
      for (const Expression& action : rule.actions) CheckTerm(line, action);
      for (const WrittenTarget& target : rule.targets) {
        for (const Expression& weight : target.weight) CheckNumber(line, weight);
        for (const Expression& most : target.mostInARow) CheckNumber(line, most);
      }
    }
  }

  /// Or an action.
  void CheckTerm(int line, const Expression& term) {
    if (term.kind == Form::Chance) return Note(line, "'chance'", "2.1");
    if (term.kind == Form::Send) return Note(line, "'send'", "2.1");
    if (term.kind == Form::After && LineReader{term.text}.AtWord("before"))
      return Note(line, "'before'", "2.1");
    if (term.kind == Form::Any) return Note(line, "'or'");
    if (term.kind == Form::Every) return Note(line, "'every'");
    if (term.kind == Form::Assign) return Note(line, "an assignment");
    if (term.kind == Form::Field) return Note(line, "an event's data");
    if (term.kind == Form::All || LineReader{term.text}.At("(", term.negated ? 1 : 0))
      return Note(line, "parentheses");
    const bool takesTime = term.kind == Form::After || term.kind == Form::For;
    for (const Expression& operand : term.operands)
      takesTime ? CheckOperand(line, operand) : CheckNumber(line, operand);
  }

  void CheckNumber(int line, const Expression& operand) {
    CheckOperand(line, operand);
    const bool isNamed = operand.kind == Form::Name && IsConstant(operand);
    const Expression& value = isNamed ? *constants_[MatchKey(operand.name.text)] : operand;
    if (operand.countsFrames || value.kind == Form::Time) Note(line, "a time in place of a number");
  }

  /// Release 1 had a number, a time, a text or a name there.
  void CheckOperand(int line, const Expression& operand) {
    if (operand.kind == Form::Text) return;
    if (operand.kind == Form::Field) return Note(line, "an event's data");
    if (operand.kind == Form::Formula || operand.IsCondition() || LineReader{operand.text}.At("("))
      return Note(line, "a formula or a condition, in place of a number");
    if (operand.kind == Form::Time && Lowered(operand.text).ends_with("min"))
      Note(line, "'min'", "2.1");
    CheckLength(line, operand);
    if (operand.kind != Form::Name || IsConstant(operand)) return;
    if (operand.countsFrames) Note(line, "a value that counts frames");
    if (IsDt(operand.name.text) && !isDtListed_) Note(line, "'dt'");
  }

  void CheckLength(int line, const Expression& time) {
    if (time.kind == Form::Time && static_cast<double>(time.Length()) > kSeconds * kUnitsPerSecond)
      Note(line, "a time of over 8 hours 17 minutes");
  }

  // ---- What shows only once the files are merged, and their names are looked up

  void CheckMeaning(State owner, const WrittenRule& rule) {
    file_ = rule.span.file;
    const int line = rule.span.line;
    if (rule.targets.empty() && linesWithArrow_.contains({file_, line}))
      Note(line, "a comparison by '>' with no arrow");
    if (graph_.LeadsTo(rule, Target::Kind::Stay)) Note(line, "'Stay'");
    for (const WrittenTarget& target : rule.targets) CheckPath(line, owner, target.name);
    bool isAfterEvent = false;
    for (const Expression& term : rule.terms) {
      if (term.kind == Form::In) CheckPath(line, owner, term.name);
      if (term.kind == Form::For && isAfterEvent) Note(line, "an event before 'for'");
      if (term.kind == Form::Call && listedEvents_.contains(MatchKey(term.name.text))) {
        isAfterEvent = true;
        usedEvents_.insert(MatchKey(term.name.text));
        if (usedEvents_.size() > kEvents) Note(line, "a 33rd event");
      }
      for (const Expression& operand : term.operands) CheckLength(line, operand);
    }
  }

  /// Release 1 took a full name, a sibling's, a top-level state's, or one that no other state has.
  void CheckPath(int line, State owner, const WrittenName& name) {
    const State state = graph_.StateOf(name);
    if (state == 0) return;
    const auto dots = std::ranges::count(name.text, '.');
    const State parent = graph_.Parent(state);
    const bool isKnown =
        dots != 0
            ? dots == std::ranges::count(graph_.Section(state).name.text, '.')
            : parent == 0 || parent == graph_.Parent(owner) || namesakes_[MatchKey(name.text)] == 1;
    if (!isKnown) Note(line, "the end of a state's name, " + Quoted(name.text));
  }

  const GraphView& graph_;
  std::uint32_t file_ = 0;                                  ///< The one being checked.
  std::map<std::uint64_t, const Expression*> constants_;    ///< Each with its value worked out.
  std::set<std::pair<std::uint32_t, int>> linesWithArrow_;  ///< As release 1 read them.
  std::set<std::uint64_t> listedEvents_, usedEvents_;
  std::map<std::uint64_t, int> namesakes_;  ///< How many states have each short name.
  bool isDtListed_ = false;                 ///< As a value of the game's.
};

}  // namespace tool
