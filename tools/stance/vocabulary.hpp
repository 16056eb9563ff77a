#pragma once

// The names that stand in for a game's bindings: from a list, or else from the graph file itself.

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "used_names.hpp"

namespace tool {

enum class Kind { State, Trigger, Event, Action, Value, Field, EnterGuard, ExitGuard, Unspecified };

struct Word {
  Kind kind;
  std::string name;
  std::vector<Parameter> parameters{};
  bool isStateEvent = false;
  int line = 0;               ///< In the list, if it is from one.
  std::size_t dataBytes = 0;  ///< Of an event.
  bool isPress = false;       ///< The file declares it as one.
  float first = 1;            ///< Of a value, until a script sets it.
  bool isEffect = false;      ///< The list marks the action as one.
};

/// For how long the tools buffer a press.
inline constexpr float kPressSeconds = 0.2f;

/// What is known of a game.
struct Vocabulary {
  std::vector<Word> words;
  bool allowsUnboundStates = false;
  bool hasSeed = false;
  std::size_t instanceBytes = sizeof(stance::GraphInstance);
  bool isGuessed = false;  ///< It says nothing of what is an event, nor of the three above.
};

/// `Hit` of `Hit.Damage`.
inline std::string_view EventOf(std::string_view field) { return TakePart(field); }

/// Whatever has a field is an event with data, if only one number.
inline void GiveDataToEvents(Vocabulary& vocabulary) {
  std::set<std::uint64_t> events;
  for (const Word& word : vocabulary.words) {
    if (word.kind == Kind::Field) events.insert(MatchKey(EventOf(word.name)));
  }
  for (Word& word : vocabulary.words) {
    const bool mayBeEvent =
        word.kind == Kind::Event ||
        (word.kind == Kind::Trigger && vocabulary.isGuessed && word.parameters.empty());
    if (!mayBeEvent || !events.contains(MatchKey(word.name))) continue;
    word.kind = Kind::Event;
    if (word.dataBytes == 0) word.dataBytes = 4;
  }
}

/// Every name in the file, in its first spelling. Its first use says what arguments it takes.
inline Vocabulary InferVocabulary(const stance::GraphDefinition& definition) {
  const std::map<UsedName::Role, Kind> kinds{{UsedName::Role::State, Kind::State},
                                             {UsedName::Role::Condition, Kind::Trigger},
                                             {UsedName::Role::Value, Kind::Value},
                                             {UsedName::Role::Action, Kind::Action},
                                             {UsedName::Role::Field, Kind::Field}};
  Vocabulary vocabulary{.words = {}, .isGuessed = true};
  std::vector<Word> lacking;
  const UsedNames used{*DocumentOf(definition)};
  for (const UsedName& name : used.names) {
    if (name.role == UsedName::Role::SentEvent) continue;
    vocabulary.words.push_back({kinds.at(name.role), name.name, name.parameters});
    // So that a rule which lacks the event is told so.
    if (name.role == UsedName::Role::Field)
      lacking.push_back({Kind::Event, std::string{EventOf(name.name)}});
  }
  std::set<std::uint64_t> conditions;
  for (const Word& word : vocabulary.words) {
    if (word.kind == Kind::Trigger) conditions.insert(MatchKey(word.name));
  }
  for (const Word& word : lacking) {
    if (conditions.insert(MatchKey(word.name)).second) vocabulary.words.push_back(word);
  }
  GiveDataToEvents(vocabulary);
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
  if (take({"effect"})) return {.kind = Kind::Action, .name = "", .isEffect = true};
  if (take({"value"})) return {Kind::Value, ""};
  if (take({"field"})) return {Kind::Field, ""};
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
  if (word.kind == Kind::Event && in.TakeWord("with")) {
    const double bytes = in.SkipNumber() != 0 ? in.TakeNumber()->nearest : 0;
    if (bytes < 1 || bytes > stance::kMaxEventBytes || !in.TakeWord("bytes")) return std::nullopt;
    word.dataBytes = static_cast<std::size_t>(bytes);
  }
  if (word.kind == Kind::Field && std::ranges::count(word.name, '.') != 1) return std::nullopt;
  const bool dots = word.kind == Kind::Field || word.kind == Kind::State ||
                    word.kind == Kind::EnterGuard || word.kind == Kind::ExitGuard ||
                    word.kind == Kind::Unspecified;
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
           "'action', 'effect', 'value', 'field', 'guard enter' or 'guard exit'";
  }
  return in.AtEnd() ? "" : "expected the end of the line, but found " + in.Describe();
}

inline stance::LoadResult<Vocabulary> ReadVocabulary(const std::string& name,
                                                     const FileContent& content) {
  Vocabulary list;
  auto diagnostics =
      ReadLines(name, content, [&list](LineReader& in) { return ReadListLine(in, list); });
  return {list, std::move(diagnostics)};
}

/// Makes a guessed trigger with no arguments what `declared` says: an event or a state event.
inline void Declare(Vocabulary& vocabulary, const Word& declared) {
  for (Word& word : vocabulary.words) {
    const bool isCondition = word.kind == Kind::Trigger || word.kind == Kind::Event;
    if (!vocabulary.isGuessed || !isCondition || !word.parameters.empty() ||
        MatchKey(word.name) != MatchKey(declared.name))
      continue;
    word.kind = Kind::Event;
    word.isStateEvent = declared.isStateEvent;
  }
}

/// Adds what the file says of a name, by a `send` or a declaration. It replaces a guess, but not
/// what a list says, so that the loader can tell where the two disagree.
inline void AddWhatFileSays(Vocabulary& vocabulary, const Document& document) {
  std::map<std::uint64_t, std::string> unbound;  // Events that the file sends.
  std::set<std::uint64_t> sent;
  for (const UsedName& name : UsedNames{document}.names) {
    if (name.role != UsedName::Role::SentEvent) continue;
    sent.insert(MatchKey(name.name));
    unbound.emplace(MatchKey(name.name), name.name);
  }
  for (const Word& word : vocabulary.words) {
    if (word.kind == Kind::Trigger || word.kind == Kind::Event) unbound.erase(MatchKey(word.name));
  }
  for (const auto& [key, name] : unbound) vocabulary.words.push_back({Kind::Event, name});

  for (Word& word : vocabulary.words) {
    if (word.kind != Kind::Trigger && word.kind != Kind::Event && word.kind != Kind::Value)
      continue;
    const bool isGuess = vocabulary.isGuessed || unbound.contains(MatchKey(word.name));
    const Declaration* const declared = document.FindDeclaration(word.name);
    if (isGuess && word.kind == Kind::Trigger && sent.contains(MatchKey(word.name)))
      word.kind = Kind::Event;
    if (declared == nullptr) continue;
    if (isGuess) {
      word.kind = declared->kind == Declaration::Kind::Value ? Kind::Value : Kind::Event;
      word.isStateEvent = declared->kind == Declaration::Kind::StateEvent;
      word.parameters.clear();
    }
    word.isPress = declared->kind == Declaration::Kind::Press;
    for (const Expression& first : declared->first)
      word.first = static_cast<float>(first.number.nearest);
  }
}

/// The list if there is one, else the file's names. A bare name is whatever the file uses it as.
inline Vocabulary ListOrInfer(const stance::GraphDefinition& definition,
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
    if (std::ranges::count(word.name, '.') == 1 &&
        uses.contains({Kind::Field, MatchKey(word.name)}))
      vocabulary.words.push_back({Kind::Field, word.name, {}, false, word.line});
    if (!IsName(word.name, false)) continue;
    for (const Kind kind : {Kind::Trigger, Kind::Action}) {
      vocabulary.words.push_back(
          {kind, word.name, uses[{kind, MatchKey(word.name)}], false, word.line});
    }
    // The file may give a constant the name of one of the game's states or triggers.
    if (!constants.contains(MatchKey(word.name)))
      vocabulary.words.push_back({Kind::Value, word.name, {}, false, word.line});
  }
  GiveDataToEvents(vocabulary);
  return vocabulary;
}

inline Vocabulary VocabularyFor(const stance::GraphDefinition& definition,
                                const std::optional<Vocabulary>& list) {
  Vocabulary vocabulary = ListOrInfer(definition, list);
  AddWhatFileSays(vocabulary, *DocumentOf(definition));
  return vocabulary;
}

}  // namespace tool
