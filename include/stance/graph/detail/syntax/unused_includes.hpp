#pragma once

// An included constant or variable that nothing uses is passed over. So it takes no room in an
// instance, and can't clash with one of the game's names.

#include <algorithm>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/document.hpp"

namespace stance::detail {

class UnusedIncludes {
 public:
  /// The document's copies have been made, and its constants are not yet filled in.
  explicit UnusedIncludes(Document& document)
      : document_{document}, isUsed_(document.constants.size()) {}

  void Drop() {
    std::vector<WrittenConstant>& constants = document_.constants;
    for (std::size_t i = 0; i < constants.size(); ++i) {
      const WrittenName& name = constants[i].name;
      // The file's own `value Rest` wins over an included `Rest = 1s`.
      const Declaration* const declared = document_.FindDeclaration(name.text);
      const bool loses = declared != nullptr && !document_.IsIncluded(declared->name.span) &&
                         (constants[i].isVariable || declared->kind == Declaration::Kind::Value);
      if (!document_.IsIncluded(name.span) || !loses) names_.Add(name.text, i);
      if (!document_.IsIncluded(name.span)) Use(i);
    }
    const auto visit = [this](const Expression& expression) { Visit(expression); };
    for (const WrittenSection& section : document_.sections) ForEachExpressionIn(section, visit);
    for (const Declaration& declaration : document_.declarations)
      std::ranges::for_each(declaration.first, visit);
    while (!unvisited_.empty()) {
      const std::size_t next = unvisited_.back();
      unvisited_.pop_back();
      Visit(constants[next].value);
    }
    std::vector<WrittenConstant> all = std::exchange(constants, {});
    for (std::size_t i = 0; i < all.size(); ++i) {
      (isUsed_[i] ? constants : document_.passedOver).push_back(std::move(all[i]));
    }
  }

 private:
  void Use(std::size_t constant) {
    if (!isUsed_[constant]) unvisited_.push_back(constant);
    isUsed_[constant] = true;
  }

  void Visit(const Expression& expression) {
    if (expression.kind == Expression::Kind::Name || expression.kind == Expression::Kind::Assign) {
      const NameIndex::Match match = names_.Find(expression.name.text);
      if (match.Exists()) Use(match.value);
      if (match.Exists() && !match.IsUnique()) Use(match.rival);
    }
    for (const Expression& operand : expression.operands) Visit(operand);
  }

  Document& document_;
  NameIndex names_;
  std::vector<bool> isUsed_;
  std::vector<std::size_t> unvisited_;
};

}  // namespace stance::detail
