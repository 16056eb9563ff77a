#pragma once

// A template's line or an argument, as tokens, with the names among them that a copy may replace.

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "stance/graph/detail/syntax/functions.hpp"
#include "stance/graph/detail/syntax/tokens.hpp"

namespace stance::detail {

struct Pattern {
  /// What stands in a name's place.
  enum class Role : std::uint8_t {
    Operand,        ///< Or a term.
    Action,         ///< With no parentheses after it.
    Called,         ///< A trigger's, an action's or a function's name, before its parentheses.
    Name,           ///< A variable's or an event's. A field may follow.
    State,          ///< A target, or after `in`.
    StateOrNumber,  ///< After a `>` that may turn out to compare.
  };

  struct Name {
    WrittenName written;
    Role role;
  };

  explicit Pattern(const WrittenName& written)
      : span{written.span}, tokens{Lexer::Split(written.text, written.span.column)} {}

  void Add(const WrittenRule& rule) {
    for (const Expression& term : rule.terms) Add(term);
    for (const WrittenTarget& target : rule.targets) {
      const bool mayCompare = rule.hasPlainArrow && !rule.IsChoice() && !rule.actions.empty();
      names.push_back({target.name, mayCompare ? Role::StateOrNumber : Role::State});
      for (const Expression& weight : target.weight) Add(weight);
      for (const Expression& most : target.mostInARow) Add(most);
    }
    AddActions(rule.actions);
  }

  void AddActions(std::span<const Expression> actions) {
    for (const Expression& action : actions) Add(action, Role::Action);
  }

  void Add(const Expression& expression, Role role = Role::Operand) {
    using Kind = Expression::Kind;
    const Kind kind = expression.kind;
    if (kind == Kind::Field || kind == Kind::Assign || kind == Kind::Send) role = Role::Name;
    if (kind == Kind::In) role = Role::State;
    if (kind == Kind::Call && IsParenthesisAfter(expression.name.span)) role = Role::Called;
    if (!expression.name.text.empty()) names.push_back({expression.name, role});
    for (const Expression& operand : expression.operands) Add(operand);
  }

  Span span;
  std::vector<Token> tokens;  ///< With the `End`.
  std::vector<Name> names;    ///< In the order of the text.

 private:
  [[nodiscard]] bool IsParenthesisAfter(Span name) const {
    const auto next = std::ranges::lower_bound(tokens, name.endColumn, {}, &Token::column);
    return next != tokens.end() && next->kind == Token::Kind::Sign && next->meaning == "(";
  }
};

/// Those of every line, cooldown, default and argument that a document's copies may need.
class Patterns {
 public:
  explicit Patterns(const Document& document) {
    for (const WrittenSection& section : document.templates) {
      for (const Expression& cooldown : section.words.cooldown)
        Add(section.words.cooldownText).Add(cooldown);
      for (const WrittenRule& rule : section.rules) Add({rule.text, rule.span}).Add(rule);
      for (const WrittenStateAction& line : section.stateActions)
        Add({line.text, line.span}).AddActions(line.actions);
      AddValues(section.parameters);
    }
    for (const Copy& copy : document.copies) AddValues(copy.clause->arguments);
  }

  /// `text` is the very view that the syntax tree has.
  [[nodiscard]] const Pattern& Of(std::string_view text) const {
    return patterns_[static_cast<std::size_t>(*places_.Find(KeyMap::WordOf(text.data())))];
  }

 private:
  Pattern& Add(const WrittenName& written) {
    places_.Add(KeyMap::WordOf(written.text.data()), patterns_.size());
    return patterns_.emplace_back(written);
  }

  void AddValues(const std::vector<WrittenArgument>& arguments) {
    for (const WrittenArgument& argument : arguments) {
      if (!argument.value.empty() && !places_.Has(KeyMap::WordOf(argument.written.text.data())))
        Add(argument.written).Add(argument.value[0]);
    }
  }

  std::vector<Pattern> patterns_;
  KeyMap places_;
};

}  // namespace stance::detail
