#pragma once

// The names that stand in for a game's bindings: from a list, or else from the graph file itself.

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "used_names.hpp"

namespace tool {

enum class Kind { State, Trigger, Event, Action, Value, EnterGuard, ExitGuard, Unspecified };

struct Word {
  Kind kind;
  std::string name;
  std::vector<Parameter> parameters{};
  bool isStateEvent = false;
  int line = 0;  ///< In the list, if it is from one.
};

/// What is known of a game.
struct Vocabulary {
  std::vector<Word> words;
  bool allowsUnboundStates = false;
  bool hasSeed = false;
  std::size_t instanceBytes = sizeof(stance::GraphInstance);
  bool isGuessed = false;  ///< It says nothing of what is an event, nor of the three above.
};

/// Every name in the file, in its first spelling. Its first use says what arguments it takes.
inline Vocabulary InferVocabulary(const stance::GraphDefinition& definition) {
  const std::map<UsedName::Role, Kind> kinds{{UsedName::Role::State, Kind::State},
                                             {UsedName::Role::Condition, Kind::Trigger},
                                             {UsedName::Role::Value, Kind::Value},
                                             {UsedName::Role::Action, Kind::Action}};
  Vocabulary vocabulary{.words = {}, .isGuessed = true};
  const UsedNames used{*DocumentOf(definition)};
  for (const UsedName& name : used.names) {
    vocabulary.words.push_back({kinds.at(name.role), name.name, name.parameters});
  }
  return vocabulary;
}

/// Takes those words, or else nothing. With `needsName`, only if a name follows them.
inline bool TakeWords(LineReader& in, std::initializer_list<const char*> words,
                      bool needsName = false) {
  std::size_t ahead = 0;
  for (const char* const word : words) {
    if (!in.AtWord(word, ahead++)) return false;
  }
  return (!needsName || in.AtName(ahead)) && (in.Skip(ahead), true);
}

/// What stands before a name. With no name after it, it is the name.
inline Word TakeKind(LineReader& in) {
  const auto take = [&in](std::initializer_list<const char*> words) {
    return TakeWords(in, words, true);
  };
  if (take({"state", "event"})) return {Kind::Event, "", {}, true};
  if (take({"state"})) return {Kind::State, ""};
  if (take({"trigger"})) return {Kind::Trigger, ""};
  if (take({"event"})) return {Kind::Event, ""};
  if (take({"action"})) return {Kind::Action, ""};
  if (take({"value"})) return {Kind::Value, ""};
  if (take({"guard", "enter"})) return {Kind::EnterGuard, ""};
  if (take({"guard", "exit"})) return {Kind::ExitGuard, ""};
  return {Kind::Unspecified, ""};
}

/// What follows a `(`.
inline bool ReadParameters(LineReader& in, std::vector<Parameter>& parameters) {
  do {
    const std::string_view word = in.TakeName();
    constexpr double kMostWhole = 0x1p53;
    parameters.push_back(word == "integer"
                             ? Parameter{Parameter::Kind::Whole, -kMostWhole, kMostWhole}
                         : word == "text" ? Parameter{Parameter::Kind::Text}
                                          : Parameter{Parameter::Kind::Number});
  } while (parameters.size() < stance::kMaxArguments && in.Take(","));
  return in.Take(")");
}

/// A name, alone or after its kind.
inline std::optional<Word> ReadWord(LineReader& in) {
  Word word = TakeKind(in);
  word.name = in.TakePath();
  if (word.kind == Kind::Unspecified && in.At("(")) word.kind = Kind::Trigger;
  if ((word.kind == Kind::Trigger || word.kind == Kind::Action) && in.Take("(") &&
      !ReadParameters(in, word.parameters)) {
    return std::nullopt;
  }
  const bool dots = word.kind == Kind::State || word.kind == Kind::EnterGuard ||
                    word.kind == Kind::ExitGuard || word.kind == Kind::Unspecified;
  return in.AtEnd() && IsName(word.name, dots) ? std::optional{word} : std::nullopt;
}

/// One line of a list, as `Bindings::ListNames` writes it, or a bare name. Returns any error.
inline std::string ReadListLine(LineReader& in, Vocabulary& list) {
  if (TakeWords(in, {"allow", "unbound", "states"})) {
    list.allowsUnboundStates = true;
  } else if (TakeWords(in, {"has", "seed"})) {
    list.hasSeed = true;
  } else if (TakeWords(in, {"instance"}, true)) {
    const double bytes = in.SkipNumber() != 0 ? in.TakeNumber()->nearest : 0;
    if (bytes < sizeof(stance::SizedGraphInstance<32>) || !in.TakeWord("bytes")) {
      return "expected a size of at least 32, as in 'instance 192 bytes'";
    }
    list.instanceBytes = static_cast<std::size_t>(std::fmin(bytes, stance::kMaxInstanceBytes));
  } else if (const std::optional<Word> word = ReadWord(in)) {
    list.words.push_back(*word);
    list.words.back().line = in.Here().line;
  } else {
    return "expected one name, alone or after 'state', 'trigger', 'event', 'state event', "
           "'action', 'value', 'guard enter' or 'guard exit'";
  }
  return in.AtEnd() ? "" : "expected the end of the line, but found " + in.Describe();
}

inline stance::LoadResult<Vocabulary> LoadVocabulary(const stance::FilePath& path) {
  Vocabulary list;
  auto diagnostics = ReadLines(path, [&list](LineReader& in) { return ReadListLine(in, list); });
  return {list, std::move(diagnostics)};
}

/// The list if there is one, else the file's names. A bare name is whatever the file uses it as.
inline Vocabulary VocabularyFor(const stance::GraphDefinition& definition,
                                const std::optional<Vocabulary>& list) {
  Vocabulary inferred = InferVocabulary(definition);
  if (!list) return inferred;
  std::map<std::pair<Kind, std::uint64_t>, std::vector<Parameter>> uses;
  for (const Word& word : inferred.words) uses[{word.kind, MatchKey(word.name)}] = word.parameters;

  const auto document = DocumentOf(definition);
  std::set<std::uint64_t> constants;
  for (const WrittenConstant& constant : document->constants)
    constants.insert(MatchKey(constant.name.text));

  Vocabulary vocabulary = *list;
  vocabulary.words.clear();
  for (const Word& word : list->words) {
    if (word.kind != Kind::Unspecified) {
      vocabulary.words.push_back(word);
      continue;
    }
    vocabulary.isGuessed = true;
    vocabulary.words.push_back({Kind::State, word.name});
    if (!IsName(word.name, false)) continue;
    for (const Kind kind : {Kind::Trigger, Kind::Action}) {
      vocabulary.words.push_back(
          {kind, word.name, uses[{kind, MatchKey(word.name)}], false, word.line});
    }
    // The file may give a constant the name of one of the game's states or triggers.
    if (!constants.contains(MatchKey(word.name)))
      vocabulary.words.push_back({Kind::Value, word.name, {}, false, word.line});
  }
  return vocabulary;
}

}  // namespace tool
