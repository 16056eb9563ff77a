#pragma once

// Saves and reloads know a slot only by its owner, its kind and the text of its rule.

#include <string_view>
#include <vector>

#include "stance/graph/detail/program.hpp"
#include "stance/graph/detail/syntax/tokens.hpp"

namespace stance::detail {

/// Equal for a rule's texts whatever their case, their spaces and their arrow. It also leaves out
/// `once`, `-> Stay` and `& every tick`, which an upgrade adds and removes.
inline std::uint64_t HashRule(std::string_view text) {
  const std::vector<Token> tokens = Lexer::Split(text);
  const auto is = [&](std::size_t at, std::string_view word) {
    return at < tokens.size() && SameLetters(tokens[at].written, word);
  };
  std::uint64_t hash = 0;
  for (std::size_t at = is(0, "once") ? 1 : 0; tokens[at].kind != Token::Kind::End; ++at) {
    const Token& token = tokens[at];
    if (is(at, "->") && is(at + 1, "Stay")) {
      at += 1;
    } else if (is(at, "&") && is(at + 1, "every") && is(at + 2, "tick")) {
      at += 2;
    } else if (token.kind == Token::Kind::Sign) {
      hash = Scramble(hash, HashName(token.meaning == "->" ? ">" : token.meaning));
    } else {
      const bool isText = token.kind == Token::Kind::Text;
      hash = Scramble(hash, isText ? HashName(WithSingleSpaces(token.meaning))
                                   : HashName(token.written, Likeness::AnyCase));
    }
  }
  return hash;
}

/// The key of `Program::slotsByName`.
inline std::uint64_t SlotName(StateIndex owner, Slot::Kind kind, std::uint64_t ruleHash,
                              std::uint32_t repeat) {
  return Scramble(ruleHash, std::uint64_t{repeat} << 32 | std::uint64_t{owner} << 8 |
                                static_cast<std::uint64_t>(kind));
}

}  // namespace stance::detail
