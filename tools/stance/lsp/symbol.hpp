#pragma once

// One name in a document, with what it means.

#include <string>
#include <vector>

#include "workspace.hpp"

namespace tool::lsp {

struct Symbol {
  /// A variable is a `Constant` here. The game's names come last.
  enum class Kind { State, Constant, Template, Parameter, Condition, Action, Value, Field };

  [[nodiscard]] bool IsOfGame() const { return kind >= Kind::Condition; }

  Kind kind;
  /// Equal for the same thing, in every file of a family. For the file's own names, it has the
  /// place in the deepest base that defines it.
  std::string identity;
  std::string_view name;  ///< As written here.
  Span span;
  bool isDefinition = false;
  const WrittenSection* section = nullptr;  ///< A state's, or that of a template or its parameter.
  Span constant{};                          ///< Where the value in force is defined.
};

/// Makes the symbols of one analysis.
class SymbolList {
 public:
  explicit SymbolList(const Analysis& analysis)
      : analysis_{analysis}, document_{analysis.Source()} {}

  std::vector<Symbol> all;

 protected:
  [[nodiscard]] std::string PlaceOf(Span span) const {
    return document_.files[span.file].name + ':' + std::to_string(span.line);
  }

  /// Each part of a dotted name is a symbol: the last is `state`, and the others are its parents.
  /// The parts are read from the file, as a copy may spell the name in another way. In a tree of
  /// templates, a top-level section is a `Template`.
  void AddPath(Span span, const StateTree& tree, std::size_t state, bool isHeader,
               Symbol::Kind topKind = Symbol::Kind::State) {
    std::vector<WrittenName> parts;
    std::string_view written = analysis_.LinesOf(span.file).From(span.line, span.column);
    const std::string path = LineReader{written}.TakePath();
    for (std::string_view rest = path; !rest.empty();) {
      const std::string_view part = TakePart(rest);
      const std::size_t at = (std::min)(written.find(part), written.size());
      span.column += CountCharacters(written.substr(0, at));
      span.endColumn = span.column + CountCharacters(part);
      parts.push_back({written.substr(at, part.size()), span});
      span.column = span.endColumn;
      written.remove_prefix((std::min)(at + part.size(), written.size()));
    }
    for (const std::size_t last = state; !parts.empty() && state != 0;
         parts.pop_back(), state = tree.Nodes()[state].parent) {
      const StateTree::Node& node = tree.Nodes()[state];
      const bool isDefinition = isHeader && (state == last || !node.section->hasHeader);
      all.push_back({node.depth == 1 ? topKind : Symbol::Kind::State, IdentityOf(tree, state),
                     parts.back().text, parts.back().span, isDefinition, node.section});
    }
  }

  /// All the copies of a template's child have the same. A parent that has no header shares the
  /// line of its first state, so it counts the levels down to that.
  [[nodiscard]] std::string IdentityOf(const StateTree& tree, std::size_t state) const {
    int levels = 0;
    for (std::size_t at = state; at != 0 && !tree.Nodes()[at].section->hasHeader;
         at = tree.Nodes()[at].firstChild)
      ++levels;
    return PlaceOf(tree.Nodes()[state].section->name.span) + ':' + std::to_string(levels);
  }

  void AddConstant(const WrittenName& name, const WrittenConstant& constant, bool isDefinition) {
    const Span origin = (constant.replaced.empty() ? constant.name : constant.replaced[0]).span;
    all.push_back({Symbol::Kind::Constant, PlaceOf(origin), name.text, name.span, isDefinition,
                   nullptr, constant.name.span});
  }

  void AddOfGame(const WrittenName& name, Symbol::Kind kind, bool isDefinition = false) {
    if (name.text.empty()) return;
    all.push_back(
        {kind, std::to_string(static_cast<int>(kind)) + ' ' + std::to_string(MatchKey(name.text)),
         name.text, name.span, isDefinition});
  }

  const Analysis& analysis_;
  const Document& document_;
};

}  // namespace tool::lsp
