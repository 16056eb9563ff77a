#pragma once

// Whether a name is a trigger, an event, a press or a state event.

#include "../puppet.hpp"

namespace tool::play {

/// From a name to "trigger", "event", "press" or "state event".
using NameKinds = std::map<std::string, std::string>;

/// In lower case. `onAnimDone`, `on_anim_done` and `ONAnimDone2` all have `on`, `anim` and `done`.
inline std::vector<std::string> WordsOf(std::string_view name) {
  const auto isUpper = [&](std::size_t at) { return name[at] >= 'A' && name[at] <= 'Z'; };
  const auto isLower = [&](std::size_t at) {
    return at < name.size() && !isUpper(at) && name[at] != '_' &&
           (name[at] < '0' || name[at] > '9');
  };
  std::vector<std::string> words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (!isUpper(i) && !isLower(i)) continue;
    const bool goesOn = i != 0 && (isUpper(i) ? isUpper(i - 1) && !isLower(i + 1)
                                              : isUpper(i - 1) || isLower(i - 1));
    if (!goesOn) words.emplace_back();
    words.back() += Lower(name[i]);
  }
  return words;
}

/// A guess, for a name that nothing declares.
inline bool SoundsLikeEvent(std::string_view name) {
  const std::set<std::string> asking{"is", "can", "has", "in", "should"};
  const std::set<std::string> telling{
      "done",   "finish", "finished", "complete", "completed", "ended",   "hit",   "kill",
      "killed", "die",    "died",     "death",    "press",     "pressed", "click", "clicked"};
  const std::vector<std::string> words = WordsOf(name);
  return !words.empty() && !asking.contains(words[0]) &&
         std::ranges::any_of(words,
                             [&](const std::string& word) { return telling.contains(word); });
}

/// What the file, with any list of names, says that the word is. Else a trigger.
inline std::string KindIn(const Word& word) {
  if (word.kind == Kind::Trigger) return "trigger";
  return word.isStateEvent ? "state event" : word.isPress ? "press" : "event";
}

/// What a trigger or an event with no arguments may be declared to be.
inline std::vector<std::string> KindsOf(const Word& word, const Script& script,
                                        const UsedNames& used) {
  if (!script.vocabulary.isGuessed) {
    if (word.kind == Kind::Trigger || word.isStateEvent) return {KindIn(word)};
    return {"event", "press"};
  }
  const bool isSent = std::ranges::any_of(used.names, [&](const UsedName& name) {
    return name.role == UsedName::Role::SentEvent && MatchKey(name.name) == MatchKey(word.name);
  });
  if (isSent || word.dataBytes != 0) return {"event", "press", "state event"};
  return {"trigger", "event", "press", "state event"};
}

/// Gives the script as many of those kinds as it still loads with.
inline void TakeKinds(Script& script, std::span<const Word> wanted) {
  if (wanted.empty()) return;
  const Vocabulary before = script.vocabulary;
  for (const Word& event : wanted) {
    Declare(script.vocabulary, event);
    for (Word& word : script.vocabulary.words) {
      if (word.kind == Kind::Event && word.name == event.name) word.isPress = event.isPress;
    }
  }
  if (script.Build()) return;
  script.vocabulary = before;
  if (wanted.size() == 1) return;
  TakeKinds(script, wanted.first(wanted.size() / 2));
  TakeKinds(script, wanted.subspan(wanted.size() / 2));
}

/// Each name that the file doesn't declare becomes what `said` has, or else what it sounds like.
inline void SettleKinds(Script& script, const NameKinds& said, const UsedNames& used) {
  std::map<std::uint64_t, std::string> byKey;
  for (const auto& [name, kind] : said) byKey[MatchKey(name)] = kind;
  std::vector<Word> wanted;
  for (const UsedName& name : used.names) {
    if (name.role != UsedName::Role::Condition) continue;
    const Word* const word = script.Find(name.name, {Kind::Trigger, Kind::Event});
    if (word == nullptr || !word->parameters.empty() ||
        script.Source().FindDeclaration(name.name) != nullptr)
      continue;
    std::string kind = byKey[MatchKey(name.name)];
    if (std::ranges::count(KindsOf(*word, script, used), kind) == 0) {
      const bool isOpen = script.vocabulary.isGuessed && word->kind == Kind::Trigger;
      kind = isOpen && SoundsLikeEvent(word->name) ? "event" : KindIn(*word);
    }
    if (kind == KindIn(*word)) continue;
    wanted.push_back({.kind = Kind::Event,
                      .name = word->name,
                      .isStateEvent = kind == "state event",
                      .isPress = kind == "press"});
  }
  TakeKinds(script, wanted);
}

}  // namespace tool::play
