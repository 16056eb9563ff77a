#pragma once

// Every name in a document, with what it means.

#include <unordered_set>

#include "workspace.hpp"

namespace tool::lsp {

struct Symbol {
  /// A variable is a `Constant` here.
  enum class Kind { State, Constant, Condition, Action, Value, Field };

  [[nodiscard]] bool IsOfGame() const { return kind != Kind::State && kind != Kind::Constant; }

  Kind kind;
  /// Equal for the same thing, in every file of a family. For a state or a constant, it is the
  /// place in the deepest base that defines it.
  std::string identity;
  std::string_view name;  ///< As written here.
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
    for (const std::size_t state : outline.SectionOrder()) AddSection(state);
    for (const WrittenName& use : document_.constantUses)
      AddConstant(use, constants_.Find(use.text).value, false);
    for (std::size_t i = 0; i < document_.constants.size(); ++i) {
      const WrittenConstant& constant = document_.constants[i];
      AddConstant(constant.name, i, true);
      for (const WrittenName& replaced : constant.replaced) AddConstant(replaced, i, true);
      AddExpression(constant.value);
    }
    // A constant's names are in the tree once more for each use, which says best what they are.
    std::unordered_set<std::uint64_t> seen;
    std::erase_if(
        all, [&seen](const Symbol& symbol) { return !seen.insert(symbol.span.Start()).second; });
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
    for (const WrittenName& header : section.headersInVariants) AddPath(header, state, true);
    for (const Expression& cooldown : section.words.cooldown) AddExpression(cooldown);
    for (const WrittenStateAction& line : section.stateActions) {
      for (const Expression& action : line.actions) AddExpression(action, Symbol::Kind::Action);
    }
    for (const WrittenRule& rule : section.rules) {
      for (const Expression& term : rule.terms) AddExpression(term);
      for (const WrittenTarget& target : rule.targets) {
        AddTarget(target.name);
        for (const Expression& weight : target.weight) AddExpression(weight);
        for (const Expression& most : target.mostInARow) AddExpression(most);
      }
      for (const Expression& action : rule.actions) AddExpression(action, Symbol::Kind::Action);
    }
  }

  void AddTarget(const WrittenName& name) {
    if (const std::optional<Target> target = outline.TargetOf(name))
      AddPath(name, target->state, false);
  }

  /// Each part of a dotted name is a symbol: the last is `state`, and the others are its parents.
  void AddPath(const WrittenName& path, std::size_t state, bool isHeader) {
    if (path.text.empty()) return;
    std::vector<WrittenName> parts;
    Span span = path.span;
    std::string_view written = analysis_.LinesOf(span.file).From(span.line, span.column);
    for (std::string_view rest = path.text; !rest.empty();) {
      const std::string_view part = TakePart(rest);
      const std::size_t at = (std::min)(written.find(part), written.size());
      span.column += CountCharacters(written.substr(0, at));
      span.endColumn = span.column + CountCharacters(part);
      parts.push_back({part, span});
      span.column = span.endColumn;
      written.remove_prefix((std::min)(at + part.size(), written.size()));
    }
    for (; !parts.empty() && state != 0; parts.pop_back(), state = outline.Nodes()[state].parent) {
      // A region that has no header shares the line of its first state.
      const Outline::Node& node = outline.Nodes()[state];
      all.push_back({Symbol::Kind::State,
                     PlaceOf(node.section->name.span) + ':' + std::to_string(node.depth),
                     parts.back().text, parts.back().span, std::exchange(isHeader, false), state});
    }
  }

  void AddConstant(const WrittenName& name, std::size_t index, bool isDefinition) {
    const WrittenConstant& constant = document_.constants[index];
    const Span origin = (constant.replaced.empty() ? constant.name : constant.replaced[0]).span;
    all.push_back(
        {Symbol::Kind::Constant, PlaceOf(origin), name.text, name.span, isDefinition, index});
  }

  void AddOfGame(const WrittenName& name, Symbol::Kind kind) {
    if (name.text.empty()) return;
    all.push_back(
        {kind, std::to_string(static_cast<int>(kind)) + ' ' + std::to_string(MatchKey(name.text)),
         name.text, name.span});
  }

  /// `callKind` is what it is if it is a call.
  void AddExpression(const Expression& expression,
                     Symbol::Kind callKind = Symbol::Kind::Condition) {
    if (expression.kind == Expression::Kind::EveryTick) return;
    if (expression.kind == Expression::Kind::Call) {
      AddOfGame(expression.name, callKind);
    } else if (expression.kind == Expression::Kind::Field) {
      AddOfGame(expression.name, Symbol::Kind::Field);
    } else if (expression.kind == Expression::Kind::In) {
      AddTarget(expression.name);
    } else if (expression.kind == Expression::Kind::Name &&
               CaseKey(expression.name.text) != CaseKey("dt")) {
      AddOfGame(expression.name, Symbol::Kind::Value);
    }
    for (const Expression& operand : expression.operands) AddExpression(operand);
  }
};

}  // namespace tool::lsp
