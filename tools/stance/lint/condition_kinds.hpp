#pragma once

// Whether a bare name is an event or a trigger. A declaration or a list of names says. Else the way
// in which the rules use it may show. Its spelling never counts.

#include <algorithm>
#include <unordered_map>

#include "../vocabulary.hpp"

namespace tool {

class ConditionKinds {
 public:
  enum class Is : std::uint8_t { Unknown, Trigger, Event, StateEvent };

  ConditionKinds(const Document& document, const Vocabulary& vocabulary) {
    // A file that declares some of its events is taken to declare them all.
    const bool declaresEvents =
        std::ranges::any_of(document.declarations, [&](const Declaration& declared) {
          return declared.kind != Declaration::Kind::Value &&
                 !document.IsIncluded(declared.name.span);
        });
    for (const Word& word : vocabulary.words) {
      if (word.kind == Kind::Event)
        kinds_[MatchKey(word.name)] = word.isStateEvent ? Is::StateEvent : Is::Event;
      if (word.kind == Kind::Trigger && (!vocabulary.isGuessed || declaresEvents))
        kinds_.emplace(MatchKey(word.name), Is::Trigger);
    }
    for (const WrittenSection& section : document.sections) {
      for (const WrittenRule& rule : section.rules) NoteEvents(rule);
    }
    for (const WrittenSection& section : document.sections) {
      for (const WrittenRule& rule : section.rules) NoteTriggers(rule);
    }
  }

  /// For a call.
  [[nodiscard]] Is Of(const Expression& term) const {
    if (!term.operands.empty()) return Is::Trigger;
    const auto found = kinds_.find(MatchKey(term.name.text));
    return found != kinds_.end() ? found->second : Is::Unknown;
  }

 private:
  /// With a trigger, each of these would happen on every tick in which it holds.
  void NoteEvents(const WrittenRule& rule) {
    if (rule.once || rule.terms.size() != 1 || rule.terms[0].kind != Expression::Kind::Call) return;
    const auto counts = [](const Expression& action) {
      return action.kind == Expression::Kind::Assign && action.operation &&
             action.operands[0].operands.back().kind == Expression::Kind::Number;
    };
    if (!rule.terms[0].negated && (rule.resets || std::ranges::any_of(rule.actions, counts)))
      kinds_.emplace(MatchKey(rule.terms[0].name.text), Is::Event);
  }

  /// An event can't stand before a `for`, and a lone `!Hit` would nearly always hold.
  void NoteTriggers(const WrittenRule& rule) {
    for (std::size_t i = 0; i < rule.terms.size(); ++i) {
      const Expression& term = rule.terms[i];
      const bool isCounted =
          i + 1 < rule.terms.size() && rule.terms[i + 1].kind == Expression::Kind::For;
      if (term.kind == Expression::Kind::Call &&
          (term.negated ? rule.terms.size() == 1 : isCounted))
        kinds_.emplace(MatchKey(term.name.text), Is::Trigger);
    }
  }

  std::unordered_map<std::uint64_t, Is> kinds_;
};

}  // namespace tool
