#pragma once

// An agent whose triggers and values are typed in, and not computed by a game.

#include <map>
#include <set>

#include "vocabulary.hpp"

namespace tool {

struct Puppet {
  struct Truth {
    std::string name;
    std::optional<float> argument;  ///< None is true for any.
  };

  [[nodiscard]] bool Holds(const std::string& name, std::optional<float> argument) const {
    return std::ranges::any_of(truths, [&](const Truth& truth) {
      return truth.name == name && (!truth.argument || truth.argument == argument);
    });
  }

  stance::GraphInstance brain;
  std::vector<Truth> truths;            ///< For this tick.
  std::map<std::string, float> values;  ///< 1 until set.
};

inline stance::Bindings<Puppet> BindPuppet(const Vocabulary& words) {
  stance::Bindings<Puppet> bindings{&Puppet::brain};
  std::set<std::string> conditions;
  std::set<std::string> values;
  const auto allow = [](const Puppet&) { return true; };
  bool knowsGuards = false;  // A list from release 1.0 has none, whatever the game has.
  for (const Word& word : words) {
    const std::string& name = word.name;
    if (word.kind == Kind::State) {
      bindings.AddState(name);
    } else if (word.kind == Kind::EnterGuard) {
      bindings.AddState(name).CanEnter(allow);
      knowsGuards = true;
    } else if (word.kind == Kind::ExitGuard) {
      bindings.AddState(name).CanExit(allow);
      knowsGuards = true;
    } else if (!(word.kind == Kind::Value ? values : conditions).insert(name).second) {
      continue;
    } else if (word.kind == Kind::Value) {
      bindings.AddValue(name, [name](const Puppet& p) {
        return p.values.contains(name) ? p.values.at(name) : 1.0f;
      });
    } else if (word.kind == Kind::Event) {
      bindings.AddEvent(name);
    } else if (word.kind == Kind::NumberTrigger) {
      bindings.AddTrigger(name,
                          [name](const Puppet& p, float number) { return p.Holds(name, number); });
    } else if (word.kind == Kind::IntegerTrigger) {
      bindings.AddTrigger(name, [name](const Puppet& p, long long number) {
        return p.Holds(name, static_cast<float>(number));
      });
    } else {
      bindings.AddTrigger(name, [name](const Puppet& p) { return p.Holds(name, std::nullopt); });
    }
  }
  if (!knowsGuards) NoteThatGuardsAreUnknown(bindings);
  return bindings;
}

/// A graph file, and the names to run it with.
struct Script {
  Script(const stance::FilePath& path, const std::optional<Vocabulary>& list)
      : definition{ReadDefinition(path)}, words{VocabularyFor(definition, list)} {}

  [[nodiscard]] stance::LoadResult<stance::Graph<Puppet>> Build() const {
    return stance::BuildGraph(BindPuppet(words), definition);
  }

  stance::GraphDefinition definition;
  Vocabulary words;
};

}  // namespace tool
