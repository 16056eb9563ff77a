#pragma once

// The names that only a template's own lines and an `is` show: the templates, their parameters and
// their states. A template that nothing copies has these too.

#include <set>

#include "symbol.hpp"

namespace tool::lsp {

class TemplateSymbols : public SymbolList {
 public:
  explicit TemplateSymbols(const Analysis& analysis)
      : SymbolList{analysis}, tree_{document_, document_.templates, ignored_} {
    for (const std::size_t state : tree_.SectionOrder()) ListNames(state);
    for (const std::size_t state : tree_.SectionOrder()) AddHeader(state);
    for (const Use& use : uses_) AddUse(use);
    for (const Copy& copy : document_.copies) {
      if (copy.outer != 0) continue;
      AddClause(*copy.clause);
      for (const WrittenArgument& argument : copy.clause->arguments) {
        for (const Pattern::Name& name : NamesIn(argument)) others.push_back(name);
      }
    }
  }

  /// Whether a parameter of that template would take a name in its lines for itself.
  [[nodiscard]] bool HasName(const WrittenSection& top, std::string_view name) const {
    return std::ranges::any_of(uses_, [&](const Use& use) {
      return tree_.Nodes()[TopOf(use.state)].section == &top &&
             CaseKey(FirstParts(use.name.written.text, 1)) == CaseKey(name) &&
             FindOwnState(use) == 0;
    });
  }

  std::vector<Pattern::Name> others;  ///< The names that are none of those, or may not be.
  /// Arguments that have the name of one of the template's states. A copy tells better what each
  /// is.
  std::vector<Symbol> unsure;

 private:
  /// A name in a template.
  struct Use {
    Pattern::Name name;
    std::size_t state;
    bool isArgument;  ///< Or a default. Only its use tells whether it names a state.
  };

  static std::vector<Pattern::Name> NamesIn(const WrittenArgument& argument) {
    Pattern pattern{argument.written};
    for (const Expression& value : argument.value) pattern.Add(value);
    return pattern.names;
  }

  [[nodiscard]] std::size_t TopOf(std::size_t state) const {
    while (tree_.Nodes()[state].parent != 0) state = tree_.Nodes()[state].parent;
    return state;
  }

  void ListNames(std::size_t state) {
    const WrittenSection& section = *tree_.Nodes()[state].section;
    const auto list = [&](const std::vector<Pattern::Name>& names, bool isArgument) {
      for (const Pattern::Name& name : names) {
        uses_.push_back({name, state, isArgument});
        if (name.role == Pattern::Role::Operand)
          operands_.emplace(TopOf(state), CaseKey(name.written.text));
      }
    };
    for (const Expression& cooldown : section.words.cooldown) {
      Pattern pattern{section.words.cooldownText};
      pattern.Add(cooldown);
      list(pattern.names, false);
    }
    for (const WrittenStateAction& line : section.stateActions) {
      Pattern pattern{{line.text, line.span}};
      pattern.AddActions(line.actions);
      list(pattern.names, false);
    }
    for (const WrittenRule& rule : section.rules) {
      Pattern pattern{{rule.text, rule.span}};
      pattern.Add(rule);
      list(pattern.names, false);
    }
    for (const WrittenArgument& parameter : section.parameters) {
      for (const Pattern::Name& name : NamesIn(parameter)) {
        // In `Rest = Rest`, the second is not the parameter.
        if (CaseKey(name.written.text) == CaseKey(parameter.name.text)) {
          others.push_back(name);
        } else {
          list({name}, true);
        }
      }
    }
    if (section.words.is == nullptr) return;
    for (const WrittenArgument& argument : section.words.is->arguments)
      list(NamesIn(argument), true);
  }

  void AddHeader(std::size_t state) {
    const WrittenSection& section = *tree_.Nodes()[state].section;
    if (!section.hasHeader) return;
    AddPath(section.name.span, tree_, state, true, Symbol::Kind::Template);
    for (const WrittenName& header : section.headersInVariants)
      AddPath(header.span, tree_, state, true, Symbol::Kind::Template);
    for (const WrittenArgument& parameter : section.parameters)
      all.push_back(ParameterOf(state, parameter.name, true));
    if (section.words.is != nullptr) AddClause(*section.words.is);
  }

  void AddClause(const IsClause& clause) {
    const NameIndex::Match top = tree_.FindPath(clause.name.text);
    if (!top.Exists()) return;
    AddPath(clause.name.span, tree_, top.value, false, Symbol::Kind::Template);
    for (const WrittenArgument& argument : clause.arguments) {
      if (!argument.name.text.empty()) all.push_back(ParameterOf(top.value, argument.name, false));
    }
  }

  [[nodiscard]] Symbol ParameterOf(std::size_t top, const WrittenName& name,
                                   bool isDefinition) const {
    return {Symbol::Kind::Parameter,
            IdentityOf(tree_, top) + ' ' + Lowered(name.text),
            name.text,
            name.span,
            isDefinition,
            tree_.Nodes()[top].section};
  }

  /// 0 if it names none of its template's.
  [[nodiscard]] std::size_t FindOwnState(const Use& use) const {
    if (use.name.role < Pattern::Role::State && !use.isArgument) return 0;
    const std::size_t top = TopOf(use.state);
    const std::string_view name = use.name.written.text;
    for (const NameIndex::Match match :
         {tree_.Find(name, use.state), tree_.FindPath(name, use.state),
          tree_.FindPath(name, top)}) {
      if (match.IsUnique() && TopOf(match.value) == top) return match.value;
    }
    return 0;
  }

  void AddUse(const Use& use) {
    const std::size_t top = TopOf(use.state);
    const WrittenName& written = use.name.written;
    WrittenName first{FirstParts(written.text, 1), written.span};
    first.span.endColumn = first.span.column + CountCharacters(first.text);
    const bool isParameter =
        std::ranges::any_of(tree_.Nodes()[top].section->parameters,
                            [&first](const WrittenArgument& own) {
                              return CaseKey(own.name.text) == CaseKey(first.text);
                            }) &&
        // In `Damage(Damage)`, only the second is.
        !(use.name.role == Pattern::Role::Called && operands_.contains({top, CaseKey(first.text)}));
    const std::size_t own = FindOwnState(use);
    const bool isSpeltAlike =
        own != 0 && CaseKey(ShortName(tree_.Nodes()[own].section->name.text)) ==
                        CaseKey(ShortName(written.text));
    if (isParameter && own != 0 && use.isArgument) {
      unsure.push_back(ParameterOf(top, first, false));
    } else if (isParameter && !isSpeltAlike) {
      all.push_back(ParameterOf(top, first, false));
    } else if (own != 0) {
      const auto known = std::ssize(all);
      AddPath(written.span, tree_, own, false, Symbol::Kind::Template);
      if (!use.isArgument || own == top) return;
      unsure.insert(unsure.end(), all.begin() + known, all.end());
      all.erase(all.begin() + known, all.end());
    } else if (first.text != written.text && tree_.FindPath(first.text).value == top) {
      all.push_back({Symbol::Kind::Template, IdentityOf(tree_, top), first.text, first.span, false,
                     tree_.Nodes()[top].section});
    } else {
      others.push_back(use.name);
    }
  }

  DiagnosticList ignored_;
  const StateTree tree_;
  std::vector<Use> uses_;
  std::set<std::pair<std::size_t, std::uint64_t>> operands_;  ///< By template and name.
};

}  // namespace tool::lsp
