#pragma once

// The names that stand in for a game's bindings: from a list, or else from the graph file itself.

#include <optional>
#include <stance/graph.hpp>
#include <stance/graph/detail/tool_interface.hpp>
#include <string>
#include <unordered_set>
#include <vector>

namespace tool {

using namespace stance::detail::tool_interface;

enum class Kind {
  State,
  Trigger,
  NumberTrigger,
  IntegerTrigger,
  Event,
  Value,
  EnterGuard,
  ExitGuard,
  Unspecified
};

struct Word {
  Kind kind;
  std::string name;
};
using Vocabulary = std::vector<Word>;

/// Every name in the file, in its first spelling. A trigger's first use says if it takes a number.
inline Vocabulary InferVocabulary(const stance::GraphDefinition& definition) {
  Vocabulary words;
  for (const UsedName& used : NamesUsedBy(definition)) {
    switch (used.role) {
      case UsedName::Role::State:
        words.push_back({Kind::State, used.name});
        break;
      case UsedName::Role::Condition:
        words.push_back({used.argumentCount > 0 ? Kind::NumberTrigger : Kind::Trigger, used.name});
        break;
      case UsedName::Role::Value:
        words.push_back({Kind::Value, used.name});
        break;
    }
  }
  return words;
}

inline std::optional<Kind> TakeKind(LineReader& in) {
  if (in.TakeKeyword("state")) return Kind::State;
  if (in.TakeKeyword("trigger")) return Kind::Trigger;
  if (in.TakeKeyword("event")) return Kind::Event;
  if (in.TakeKeyword("value")) return Kind::Value;
  if (!in.TakeKeyword("guard")) return std::nullopt;
  if (in.TakeKeyword("enter")) return Kind::EnterGuard;
  if (in.TakeKeyword("exit")) return Kind::ExitGuard;
  return std::nullopt;
}

/// One line of a list, as `Bindings::ListNames` writes it, or a bare name.
inline std::optional<Word> ReadWord(LineReader& in) {
  LineReader afterKind = in;
  const std::optional<Kind> kind = TakeKind(afterKind);
  const bool hasKind = kind && afterKind.AtName();
  if (hasKind) in = afterKind;
  Word word{hasKind ? *kind : Kind::Unspecified, std::string{in.TakeWord()}};
  while (in.Take('.')) (word.name += '.') += in.TakeWord();
  if ((word.kind == Kind::Trigger || word.kind == Kind::Unspecified) && in.Take('(')) {
    word.kind = in.TakeWord() == "integer" ? Kind::IntegerTrigger : Kind::NumberTrigger;
    if (!in.Take(')')) return std::nullopt;
  }
  const bool dots = word.kind == Kind::State || word.kind == Kind::EnterGuard ||
                    word.kind == Kind::ExitGuard || word.kind == Kind::Unspecified;
  return in.AtEnd() && IsName(word.name, dots) ? std::optional{word} : std::nullopt;
}

inline stance::LoadResult<Vocabulary> LoadVocabulary(const stance::FilePath& path) {
  Vocabulary words;
  auto diagnostics = ReadLines(path, [&words](LineReader& in) {
    const std::optional<Word> word = ReadWord(in);
    if (word) words.push_back(*word);
    return word ? ""
                : "expected one name, alone or after 'state', 'trigger', 'event', 'value', 'guard "
                  "enter' or 'guard exit'";
  });
  return {words, std::move(diagnostics)};
}

/// The list if there is one, else the file's names. A bare name is whatever the file uses it as.
inline Vocabulary VocabularyFor(const stance::GraphDefinition& definition,
                                const std::optional<Vocabulary>& list) {
  Vocabulary inferred = InferVocabulary(definition);
  if (!list) return inferred;
  std::unordered_set<std::uint64_t> takesNumber;
  for (const Word& word : inferred) {
    if (word.kind == Kind::NumberTrigger) takesNumber.insert(MatchKey(word.name));
  }
  Vocabulary words;
  for (const Word& word : *list) {
    if (word.kind != Kind::Unspecified) {
      words.push_back(word);
      continue;
    }
    words.push_back({Kind::State, word.name});
    if (!IsName(word.name, false)) continue;
    words.push_back(
        {takesNumber.contains(MatchKey(word.name)) ? Kind::NumberTrigger : Kind::Trigger,
         word.name});
    words.push_back({Kind::Value, word.name});
  }
  return words;
}

}  // namespace tool
