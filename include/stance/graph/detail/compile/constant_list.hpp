#pragma once

// What `Graph::Constant` gives.

#include "stance/graph/detail/program.hpp"
#include "stance/graph/detail/syntax/constants.hpp"

namespace stance::detail {

/// For a document with no error. An included constant that no rule uses has been passed over, but
/// the game may still ask for it. It is worked out apart, so that it can't fail the load.
inline void ListConstants(const Document& document, Program& program) {
  Document apart;
  apart.rate = document.rate;
  const auto add = [&program](const WrittenName& name) -> ProgramConstant& {
    program.constantNames.Add(name.text, program.constants.size());
    program.constants.push_back({program.texts.emplace_front(name.text)});
    return program.constants.back();
  };
  for (const WrittenConstant& constant : document.constants) {
    if (constant.isVariable || !constant.value.IsFixed()) {
      add(constant.name);
    } else {
      apart.constants.push_back(constant);
    }
  }
  for (const WrittenConstant& constant : document.passedOver) {
    const Declaration* const declared = document.FindDeclaration(constant.name.text);
    const bool isGames = declared != nullptr && declared->kind == Declaration::Kind::Value;
    if (!constant.isVariable && !isGames) apart.constants.push_back(constant);
  }
  ConstantTable table;
  Constants{apart, table}.Settle();
  for (WrittenConstant& constant : apart.constants) {
    Folding{apart}.TurnIntoSeconds(constant.value);
    ProgramConstant& listed = add(constant.name);
    listed.isNumber = constant.value.IsFixed();
    listed.value = constant.value.number.nearest;
  }
}

}  // namespace stance::detail
