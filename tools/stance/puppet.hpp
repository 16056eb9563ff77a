#pragma once

// An agent whose triggers and values are typed in, and not computed by a game.

#include <functional>
#include <map>
#include <set>

#include "vocabulary.hpp"

namespace tool {

/// Such as `("slam", 2.5)`. Empty if there are no parameters.
inline std::string ArgumentsText(const std::vector<Parameter>& parameters,
                                 const Argument* arguments) {
  std::string text;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    text += i == 0 ? "(" : ", ";
    switch (parameters[i].kind) {
      case Parameter::Kind::Number:
        text += NumberText(static_cast<float>(arguments[i].real));
        break;
      case Parameter::Kind::Whole:
        text += std::to_string(arguments[i].whole);
        break;
      case Parameter::Kind::Text:
        text.append("\"").append(arguments[i].text).append("\"");
        break;
    }
  }
  return text.empty() ? text : text + ')';
}

/// The `ArgumentsText` of each of the trigger's uses. It is empty for one whose arguments are not
/// fixed.
inline std::set<std::string> ArgumentsInRules(const Document& document, const Word& trigger) {
  std::set<std::string> texts;
  const auto add = [&](const Expression& term) {
    std::vector<Argument> arguments;
    for (const Expression& operand : term.operands) {
      if (!operand.IsFixed() && operand.kind != Expression::Kind::Text) return texts.insert("");
      arguments.push_back(
          operand.kind == Expression::Kind::Text
              ? Argument{.text = operand.text}
              : trigger.parameters[arguments.size()].Convert(operand.number.nearest));
    }
    return texts.insert(ArgumentsText(trigger.parameters, arguments.data()));
  };
  for (const WrittenSection& section : document.sections) {
    for (const WrittenRule& rule : section.rules) {
      ForEachTerm(rule.terms, [&](const Expression& term, bool /*isInverted*/) {
        if (term.kind == Expression::Kind::Call &&
            MatchKey(term.name.text) == MatchKey(trigger.name) &&
            term.operands.size() == trigger.parameters.size())
          add(term);
      });
    }
  }
  return texts;
}

struct Puppet {
  struct Truth {
    std::string name;
    std::optional<std::string> arguments;  ///< From `ArgumentsText`. None is true for any.
  };

  [[nodiscard]] bool Holds(const Word& trigger, const Argument* arguments) const {
    return std::ranges::any_of(truths, [&](const Truth& truth) {
      return truth.name == trigger.name &&
             (!truth.arguments || truth.arguments == ArgumentsText(trigger.parameters, arguments));
    });
  }

  [[nodiscard]] float ValueOf(const Word& value) const {
    return values.contains(value.name) ? values.at(value.name) : value.first;
  }

  stance::SizedGraphInstance<stance::kMaxInstanceBytes> brain;
  std::vector<Truth> truths;                        ///< For this tick.
  std::map<std::string, float> values;              ///< Those that have been set.
  std::set<std::pair<Kind, std::string>> refusals;  ///< The guards that say no.
  std::uint64_t seed = 1;
  std::function<void(const std::string& name, const std::string& arguments, std::string_view state)>
      onAction;
};

/// The fields that a script has given an event, by `MatchKey`.
using Fields = std::map<std::uint64_t, float>;

/// Each that has been given. An event's data is its place here, as it may have any number of
/// fields.
inline std::vector<Fields>& GivenFields() {
  static std::vector<Fields> given;
  return given;
}

/// `fields` are the names of the event's.
inline void BindEvent(stance::Bindings<Puppet>& bindings, const Word& word,
                      const std::set<std::string>& fields) {
  const auto binder = AddStandInEvent(bindings, word.name, word.isStateEvent, word.dataBytes);
  for (const std::string& field : fields) {
    binder.Field(field, [key = MatchKey(field)](const StandInData& data) {
      const Fields& given = GivenFields().at(data.number);
      return given.contains(key) ? given.at(key) : 0.0f;
    });
  }
}

inline void BindWord(stance::Bindings<Puppet>& bindings, const Word& word) {
  const std::string& name = word.name;
  const auto allow = [guard = std::pair{word.kind, name}](const Puppet& puppet) {
    return !puppet.refusals.contains(guard);
  };
  switch (word.kind) {
    case Kind::State:
    case Kind::Unspecified:
      bindings.AddState(name);
      break;
    case Kind::EnterGuard:
      bindings.AddState(name).CanEnter(allow);
      break;
    case Kind::ExitGuard:
      bindings.AddState(name).CanExit(allow);
      break;
    case Kind::Value:
      bindings.AddValue(name, [word](const Puppet& puppet) { return puppet.ValueOf(word); });
      break;
    case Kind::Event:
    case Kind::Field:
      break;
    case Kind::Trigger:
      AddStandInTrigger<Puppet>(
          bindings, name, word.parameters,
          [word](Puppet& puppet, const Argument* arguments, std::string_view /*state*/) {
            return puppet.Holds(word, arguments);
          });
      break;
    case Kind::Action:
      AddStandInAction<Puppet>(
          bindings, name, word.parameters,
          [word](Puppet& puppet, const Argument* arguments, std::string_view state) {
            puppet.onAction(word.name, ArgumentsText(word.parameters, arguments), state);
            return false;
          });
      break;
  }
}

inline stance::Bindings<Puppet> BindPuppet(const Vocabulary& vocabulary) {
  stance::Bindings<Puppet> bindings{&Puppet::brain};
  // An older list of names leaves guards out, so the game may have guards that it doesn't show.
  StandInLimits limits{.mayLackGuards = true, .isGuessed = vocabulary.isGuessed};
  std::set<std::pair<Kind, std::string>> bound;
  std::map<std::uint64_t, std::set<std::string>> fields;
  for (const Word& word : vocabulary.words) {
    if (word.kind == Kind::Field)
      fields[MatchKey(EventOf(word.name))].emplace(ShortName(word.name));
  }
  for (const Word& word : vocabulary.words) {
    const Kind kind = word.kind == Kind::Event ? Kind::Trigger : word.kind;  // They share names.
    if (!bound.emplace(kind, word.name).second) continue;
    word.kind == Kind::Event ? BindEvent(bindings, word, fields[MatchKey(word.name)])
                             : BindWord(bindings, word);
    if (kind == Kind::EnterGuard || kind == Kind::ExitGuard) limits.mayLackGuards = false;
  }
  if (vocabulary.allowsUnboundStates) bindings.AllowUnboundStates();
  if (vocabulary.hasSeed || vocabulary.isGuessed) bindings.SetSeed(&Puppet::seed);
  if (!vocabulary.isGuessed) limits.instanceBytes = vocabulary.instanceBytes;
  SetLimits(bindings, limits);
  return bindings;
}

/// A graph file, and the names to run it with.
struct Script {
  Script(stance::GraphDefinition read, const std::optional<Vocabulary>& list)
      : definition{std::move(read)}, vocabulary{VocabularyFor(definition, list)} {
    for (const WrittenSection& section : Source().sections) {
      for (const WrittenRule& rule : section.rules) {
        const SourceFile& file = Source().files[rule.span.file];
        if (file.isIncluded) includedRules[{rule.span.line, std::string{rule.text}}] = file.name;
      }
    }
  }

  /// Such as " of moves.fsm". Empty unless the rule that made the change is in an included file.
  [[nodiscard]] std::string IncludedFileOf(const stance::GraphChangeReport& report) const {
    const auto found = includedRules.find({report.line, std::string{report.rule}});
    return found != includedRules.end() ? " of " + found->second : "";
  }

  /// It lives as long as `definition`.
  [[nodiscard]] const Document& Source() const { return *DocumentOf(definition); }

  /// Ticks a second, as the file counts frames.
  [[nodiscard]] double Rate() const { return Source().rate ? Source().rate->number.nearest : 60; }

  /// The word of one of those kinds, or null. The exact spelling wins.
  [[nodiscard]] const Word* Find(std::string_view name, std::initializer_list<Kind> kinds) const {
    const Word* found = nullptr;
    const std::uint64_t key = MatchKey(name);
    for (const Word& word : vocabulary.words) {
      if (std::ranges::count(kinds, word.kind) == 0 || MatchKey(word.name) != key) continue;
      if (found == nullptr || word.name == name) found = &word;
    }
    return found;
  }

  /// Or a variable. Null if there is none.
  [[nodiscard]] const WrittenConstant* FindConstant(std::string_view name) const {
    for (const WrittenConstant& constant : Source().constants) {
      if (MatchKey(constant.name.text) == MatchKey(name)) return &constant;
    }
    return nullptr;
  }

  [[nodiscard]] stance::LoadResult<stance::Graph<Puppet>> Build() const {
    return stance::BuildGraph(BindPuppet(vocabulary), definition);
  }

  stance::GraphDefinition definition;
  Vocabulary vocabulary;
  std::map<std::pair<int, std::string>, std::string>
      includedRules;  ///< From a line and its text to its file.
};

}  // namespace tool
