#pragma once

// Every name in a document, with what it means.

#include <unordered_map>

#include "workspace.hpp"

namespace tool::lsp {

struct Symbol {
  enum class Kind { State, Constant, Condition, Action, Value };

  [[nodiscard]] bool IsOfGame() const { return kind != Kind::State && kind != Kind::Constant; }

  Kind kind;
  /// Equal for the same thing, in every file of a family. For a state or a constant, it is the
  /// place in the deepest base that defines it.
  std::string identity;
  std::string name;  ///< As written here.
  Span span;
  bool isDefinition = false;
  std::size_t index = 0;  ///< Among the outline's nodes, or the document's constants.
};

class Symbols {
 public:
  explicit Symbols(const Analysis& analysis)
      : analysis_{analysis}, document_{analysis.Source()}, outline{document_, ignored_} {
    for (std::size_t i = 0; i < document_.constants.size(); ++i)
      constants_.Add(document_.constants[i].name.text, i);
    for (std::size_t i = 0; i < document_.constants.size(); ++i) {
      const WrittenConstant& constant = document_.constants[i];
      AddConstant(constant.name, i, true);
      for (const Token& replaced : constant.replaced) AddConstant(replaced, i, true);
      if (constant.value) AddOperand(*constant.value);
    }
    for (const std::size_t state : outline.SectionOrder()) AddSection(state);
  }

  /// The one at that place in the first file, or null.
  [[nodiscard]] const Symbol* At(Span place) const {
    const auto found = std::ranges::find_if(all, [place](const Symbol& symbol) {
      return symbol.span.file == 0 && symbol.span.line == place.line &&
             symbol.span.column <= place.column && place.column <= symbol.span.endColumn;
    });
    return found != all.end() ? &*found : nullptr;
  }

 private:
  const Analysis& analysis_;
  const Document& document_;
  DiagnosticList ignored_;
  NameIndex constants_;

 public:
  const Outline outline;
  std::vector<Symbol> all;

 private:
  [[nodiscard]] std::string PlaceOf(Span span) const {
    return document_.files[span.file].name + ':' + std::to_string(span.line);
  }

  void AddSection(std::size_t state) {
    const WrittenSection& section = *outline.Nodes()[state].section;
    AddPath(section.name, state, true);
    for (const Token& header : section.headersInVariants) AddPath(header, state, true);
    if (section.words.cooldown) AddOperand(*section.words.cooldown);
    for (const WrittenStateAction& line : section.stateActions) {
      for (const WrittenCall& action : line.actions) AddCall(action, Symbol::Kind::Action);
    }
    for (const WrittenRule& rule : section.rules) {
      for (const WrittenTerm& term : rule.terms) {
        AddCall(term, Symbol::Kind::Condition);
        AddTarget(term.state);
      }
      for (const WrittenTarget& target : rule.targets) {
        AddTarget(target.name);
        if (target.weight) AddOperand(*target.weight);
        if (target.mostInARow) AddOperand(*target.mostInARow);
      }
      for (const WrittenCall& action : rule.actions) AddCall(action, Symbol::Kind::Action);
    }
  }

  void AddTarget(const Token& name) {
    if (const std::optional<Target> target = outline.TargetOf(name))
      AddPath(name, target->state, false);
  }

  /// Each part of a dotted name is a symbol: the last is `state`, and the others are its parents.
  void AddPath(const Token& path, std::size_t state, bool isHeader) {
    if (path.text.empty()) return;
    std::vector<Token> parts;
    LineReader in{analysis_.LinesOf(path.span.file).From(path.span.line, path.span.column),
                  path.span};
    do {
      const Span start = in.Here();
      const std::string word{in.TakeWord()};
      parts.push_back({word, in.SpanFrom(start)});
    } while (in.Take('.') && in.AtName());
    for (; !parts.empty() && state != 0; parts.pop_back(), state = outline.Nodes()[state].parent) {
      all.push_back({Symbol::Kind::State, PlaceOf(outline.Nodes()[state].section->name.span),
                     parts.back().text, parts.back().span, std::exchange(isHeader, false), state});
    }
  }

  void AddConstant(const Token& name, std::size_t index, bool isDefinition) {
    const WrittenConstant& constant = document_.constants[index];
    const Span origin = (constant.replaced.empty() ? constant.name : constant.replaced[0]).span;
    all.push_back(
        {Symbol::Kind::Constant, PlaceOf(origin), name.text, name.span, isDefinition, index});
  }

  void AddOfGame(const Token& name, Symbol::Kind kind) {
    if (name.text.empty()) return;
    all.push_back(
        {kind, std::to_string(static_cast<int>(kind)) + ' ' + std::to_string(MatchKey(name.text)),
         name.text, name.span});
  }

  void AddCall(const WrittenCall& call, Symbol::Kind kind) {
    AddOfGame(call.name, kind);
    for (const Operand& operand : call.operands) AddOperand(operand);
  }

  void AddOperand(const Operand& operand) {
    if (operand.name.empty()) return;
    const NameIndex::Match constant = constants_.Find(operand.name);
    constant.IsUnique() ? AddConstant({operand.name, operand.span}, constant.value, false)
                        : AddOfGame({operand.name, operand.span}, Symbol::Kind::Value);
  }
};

}  // namespace tool::lsp
