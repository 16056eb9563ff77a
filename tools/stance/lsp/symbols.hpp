#pragma once

// Every name in a document, with what it means.

#include <map>
#include <set>

#include "template_symbols.hpp"

namespace tool::lsp {

class Symbols : public SymbolList {
 public:
  /// What is added first says best what a name is.
  explicit Symbols(const Analysis& analysis)
      : SymbolList{analysis}, templates{analysis}, outline_{document_, ignored_} {
    for (const std::vector<WrittenConstant>* const list :
         {&document_.constants, &document_.passedOver}) {
      for (const WrittenConstant& constant : *list) {
        names_.Add(constant.name.text, constants_.size());
        constants_.push_back(&constant);
      }
    }
    all = templates.all;
    for (const std::size_t state : outline_.SectionOrder()) AddSection(state);
    for (const WrittenName& use : document_.constantUses)
      AddConstant(use, *constants_[names_.Find(use.text).value], false);
    for (const WrittenConstant* const constant : constants_) {
      AddConstant(constant->name, *constant, true);
      for (const WrittenName& replaced : constant->replaced) AddConstant(replaced, *constant, true);
    }
    for (const WrittenConstant& constant : document_.constants) AddExpression(constant.value);
    for (const Declaration& declared : document_.declarations) {
      AddOfGame(
          declared.name,
          declared.kind == Declaration::Kind::Value ? Symbol::Kind::Value : Symbol::Kind::Condition,
          true);
    }
    all.insert(all.end(), templates.unsure.begin(), templates.unsure.end());
    KeepFirstMeanings();
    AddUnused();
  }

  /// The one at that place in the first file, or null.
  [[nodiscard]] const Symbol* At(Span place) const {
    const auto found = std::ranges::find_if(all, [place](const Symbol& symbol) {
      return symbol.span.file == 0 && symbol.span.line == place.line &&
             symbol.span.column <= place.column && place.column <= symbol.span.endColumn;
    });
    return found != all.end() ? &*found : nullptr;
  }

  const TemplateSymbols templates;

 private:
  /// A name in a constant or a template is in the tree once for each use. It may mean another state
  /// in each copy, and then keeps them all.
  void KeepFirstMeanings() {
    std::set<std::pair<std::uint64_t, std::string>> seen;
    std::erase_if(all, [&](const Symbol& symbol) {
      const Symbol::Kind first = kinds_.emplace(symbol.span.Start(), symbol.kind).first->second;
      return first != symbol.kind || !seen.emplace(symbol.span.Start(), symbol.identity).second;
    });
  }

  /// The names in a template or an argument that no copy has used.
  void AddUnused() {
    for (const auto& [written, role] : templates.others) {
      if (kinds_.contains(written.span.Start())) continue;
      const NameIndex::Match constant = names_.Find(written.text);
      const NameIndex::Match state = outline_.Find(written.text, 0);
      if (role < Pattern::Role::State && role != Pattern::Role::Called && constant.IsUnique()) {
        AddConstant(written, *constants_[constant.value], false);
      } else if (role != Pattern::Role::Called && role != Pattern::Role::Action &&
                 state.IsUnique()) {
        AddPath(written.span, outline_, state.value, false);
      }
    }
  }

  void AddSection(std::size_t state) {
    const WrittenSection& section = *outline_.Nodes()[state].section;
    if (!section.hasHeader) return;
    if (!section.name.text.empty()) AddPath(section.name.span, outline_, state, true);
    for (const WrittenName& header : section.headersInVariants)
      AddPath(header.span, outline_, state, true);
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
    if (const std::optional<Target> target = outline_.TargetOf(name))
      AddPath(name.span, outline_, target->state, false);
  }

  /// `callKind` is what it is if it is a call.
  void AddExpression(const Expression& expression,
                     Symbol::Kind callKind = Symbol::Kind::Condition) {
    if (expression.kind == Expression::Kind::EveryTick) return;
    if (expression.kind == Expression::Kind::Call) {
      AddOfGame(expression.name, callKind);
    } else if (expression.kind == Expression::Kind::Send) {
      AddOfGame(expression.name, Symbol::Kind::Condition);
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

  DiagnosticList ignored_;
  const Outline outline_;
  std::vector<const WrittenConstant*> constants_;
  NameIndex names_;                              ///< Of those.
  std::map<std::uint64_t, Symbol::Kind> kinds_;  ///< What the name at each place is.
};

}  // namespace tool::lsp
