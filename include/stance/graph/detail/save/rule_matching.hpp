#pragma once

// Which rule of a section continues a rule of an earlier version, of which only the text is known.

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "stance/graph/detail/program.hpp"
#include "stance/graph/detail/syntax/tokens.hpp"
#include "stance/graph/detail/text/numbers.hpp"

namespace stance::detail {

struct RuleKeys {
  /// Neither key counts case, spaces, the arrow or a state's parents. Nor `once`, `-> Stay` and
  /// `& every tick`, which an upgrade adds and removes.
  explicit RuleKeys(std::string_view text) {
    const std::vector<Token> tokens = Lexer::Split(text);
    const auto is = [&](std::size_t at, std::string_view word) {
      return at < tokens.size() && SameLetters(tokens[at].written, word);
    };
    for (std::size_t at = is(0, "once") ? 1 : 0; tokens[at].kind != Token::Kind::End; ++at) {
      const Token& token = tokens[at];
      if ((is(at, "->") && is(at + 1, "Stay")) ||
          (token.kind == Token::Kind::Word && is(at + 1, "."))) {
        at += 1;
      } else if (is(at, "&") && is(at + 1, "every") && is(at + 2, "tick")) {
        at += 2;
      } else if (token.kind == Token::Kind::Number) {
        double number = ReadDouble(std::string{token.written}).value_or(0);
        if (is(at + 1, "ms")) number /= 1000;
        if (is(at + 1, "min")) number *= 60;
        says = Scramble(says, std::bit_cast<std::uint64_t>(number));
        if (is(at + 1, "ms") || is(at + 1, "s") || is(at + 1, "min")) ++at;
      } else if (token.kind == Token::Kind::Word) {
        says = Scramble(says, HashName(token.written, Likeness::AnySuffix));
        if (!is(at, "frames") && !is(at, "frame"))
          names += Avalanche(HashName(token.written, Likeness::AnySuffix));
      } else {
        says =
            Scramble(says, HashName(token.meaning == "->" ? ">" : WithSingleSpaces(token.meaning)));
      }
    }
  }

  std::uint64_t says = 0;
  std::uint64_t names = 0;  ///< Its words, in any order.
};

/// For each of the `old` rules, the place among the `fresh` ones of the same rule, or `kNone`. They
/// match by what they say, else by their names. Last, if as many are left on each side, by order.
/// Unless `areAllKnown`, some of the old rules are missing from the list, so nothing is guessed.
inline std::vector<std::uint32_t> MatchRules(std::span<const std::string_view> old,
                                             std::span<const std::string_view> fresh,
                                             bool areAllKnown) {
  std::vector<std::uint32_t> matches(old.size(), kNone);
  if (std::ranges::equal(old, fresh)) return std::iota(matches.begin(), matches.end(), 0U), matches;
  const std::vector<RuleKeys> oldKeys(old.begin(), old.end());
  const std::vector<RuleKeys> freshKeys(fresh.begin(), fresh.end());
  std::vector<bool> isTaken(fresh.size());
  const auto matchBy = [&](auto keyOf, bool needsSole) {
    std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> candidates;  // The last first.
    for (auto i = static_cast<std::uint32_t>(fresh.size()); i-- > 0;) {
      if (!isTaken[i]) candidates[keyOf(freshKeys[i])].push_back(i);
    }
    for (std::size_t i = 0; i < old.size(); ++i) {
      std::vector<std::uint32_t>& left = candidates[keyOf(oldKeys[i])];
      if (matches[i] != kNone || left.empty() || (needsSole && left.size() > 1)) continue;
      isTaken[matches[i] = left.back()] = true;
      left.pop_back();
    }
  };
  matchBy([](const RuleKeys& keys) { return keys.says; }, false);
  matchBy([](const RuleKeys& keys) { return keys.names; }, !areAllKnown);
  if (areAllKnown && old.size() == fresh.size()) matchBy([](const RuleKeys&) { return 0U; }, false);
  return matches;
}

}  // namespace stance::detail
