#pragma once

// The names that stand in for a game's bindings: from a list, or else from the graph file itself.

#include <optional>
#include <stance/graph.hpp>
#include <string>
#include <unordered_set>
#include <vector>

namespace tool {

namespace detail = stance::detail;

enum class Kind { State, Trigger, NumberTrigger, IntegerTrigger, Event, Value, Unspecified };

struct Word {
  Kind kind;
  std::string name;
};
using Vocabulary = std::vector<Word>;

/// Every name in the file, in its first spelling. A trigger's first use says if it takes a number.
inline Vocabulary InferVocabulary(const detail::Document& document) {
  Vocabulary words;
  std::unordered_set<std::uint64_t> seen;
  const auto add = [&](Kind kind, std::string_view name, Kind family) {
    // A game may well bind both Attack and AttackState, but hardly both Idle and idle.
    const auto likeness =
        kind == Kind::State ? detail::Likeness::AnyCase : detail::Likeness::AnySuffix;
    if (!name.empty() &&
        seen.insert(detail::HashName(name, likeness, static_cast<std::uint64_t>(family))).second) {
      words.push_back({kind, std::string{name}});
    }
  };
  for (const detail::WrittenSection& section : document.sections) {
    if (!section.IsAnyState()) add(Kind::State, detail::ShortName(section.name), Kind::State);
    for (const detail::WrittenRule& rule : section.rules) {
      for (const detail::WrittenTerm& term : rule.terms) {
        add(term.operand ? Kind::NumberTrigger : Kind::Trigger, term.name, Kind::Trigger);
        if (term.operand) add(Kind::Value, term.operand->valueName, Kind::Value);
      }
    }
  }
  return words;
}

/// One line of a list, as `Bindings::ListNames` writes it, or a bare name.
inline std::optional<Word> ReadWord(detail::LineReader& in) {
  Word word{Kind::Unspecified, std::string{in.TakeWord()}};
  if (in.AtName()) {
    const std::string kind = std::exchange(word.name, in.TakeWord());
    if (detail::SameLetters(kind, "state")) word.kind = Kind::State;
    if (detail::SameLetters(kind, "trigger")) word.kind = Kind::Trigger;
    if (detail::SameLetters(kind, "event")) word.kind = Kind::Event;
    if (detail::SameLetters(kind, "value")) word.kind = Kind::Value;
    if (word.kind == Kind::Unspecified) return std::nullopt;
  }
  while (in.Take('.')) (word.name += '.') += in.TakeWord();
  if ((word.kind == Kind::Trigger || word.kind == Kind::Unspecified) && in.Take('(')) {
    word.kind = in.TakeWord() == "integer" ? Kind::IntegerTrigger : Kind::NumberTrigger;
    if (!in.Take(')')) return std::nullopt;
  }
  const bool dots = word.kind == Kind::State || word.kind == Kind::Unspecified;
  return in.AtEnd() && detail::IsName(word.name, dots) ? std::optional{word} : std::nullopt;
}

inline stance::LoadResult<Vocabulary> LoadVocabulary(const detail::FilePath& path) {
  detail::TextOrFault text = path.Read();
  if (text.fault.empty()) text = detail::DecodeText(text.text);
  detail::DiagnosticList faults;
  if (!text.fault.empty()) faults.FileError(text.fault);
  Vocabulary words;
  std::string_view rest = text.text;
  for (int number = 1; !rest.empty(); ++number) {
    detail::LineReader in{detail::TakeLine(rest), number};
    const detail::Span span = in.Here();
    if (in.AtEnd()) continue;
    if (const auto word = ReadWord(in)) {
      words.push_back(*word);
    } else {
      faults.Error(span,
                   "expected one name, alone or after 'state', 'trigger', 'event' or 'value'");
    }
  }
  return {words, faults.Finish(path.Name(), text.text)};
}

/// The list if there is one, else the file's names. A bare name is whatever the file uses it as.
inline Vocabulary VocabularyFor(const detail::Document& document,
                                const std::optional<Vocabulary>& list) {
  Vocabulary inferred = InferVocabulary(document);
  if (!list) return inferred;
  detail::NameIndex takesNumber;
  for (const Word& word : inferred) {
    if (word.kind == Kind::NumberTrigger) takesNumber.Add(word.name, 0);
  }
  Vocabulary words;
  for (const Word& word : *list) {
    if (word.kind != Kind::Unspecified) {
      words.push_back(word);
      continue;
    }
    words.push_back({Kind::State, word.name});
    if (!detail::IsName(word.name, false)) continue;
    words.push_back(
        {takesNumber.Find(word.name).Exists() ? Kind::NumberTrigger : Kind::Trigger, word.name});
    words.push_back({Kind::Value, word.name});
  }
  return words;
}

}  // namespace tool
