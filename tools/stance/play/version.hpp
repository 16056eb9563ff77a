#pragma once

// One version of a file that is being played, and the controls that its names call for.

#include "../count.hpp"
#include "../stepper.hpp"
#include "chart.hpp"
#include "name_kinds.hpp"

namespace tool::play {

/// Each trigger that is on, with its arguments as `stance run` takes them.
using Switches = std::set<std::string>;

/// Why the file has too many controls to be played, or nothing.
inline std::string CheckControls(const Document& document) {
  constexpr std::ptrdiff_t kMostControls = 500;
  const UsedNames used{document};
  const std::ptrdiff_t count = std::ranges::count_if(used.names, [](const UsedName& name) {
    return name.role != UsedName::Role::State && name.role != UsedName::Role::Action &&
           name.role != UsedName::Role::SentEvent;
  });
  if (count <= kMostControls) return "";
  return "The pane has room for " + std::to_string(kMostControls) +
         " triggers, events and values, and this file has " + std::to_string(count) +
         ". Use 'stance run'.";
}

class Version {
 public:
  /// The script must load. `said` is for the names that it doesn't declare.
  Version(Script read, const NameKinds& said,
          const std::function<std::string(const std::string&)>& uriOf)
      : script{std::move(read)}, chart{script.definition, uriOf} {
    const UsedNames used{script.Source()};
    SettleKinds(script, said, used);
    for (const UsedName& name : used.names) {
      if (name.role == UsedName::Role::Condition) AddCondition(name.name, used);
      const Word* const value =
          name.role == UsedName::Role::Value ? script.Find(name.name, {Kind::Value}) : nullptr;
      if (value != nullptr) values.push_back(*value);
    }
  }

  /// A line of `stance run`, which a trigger of the command's name can't be mistaken for.
  [[nodiscard]] std::string Command(const std::string& line) const {
    const std::string word = line.substr(0, line.find(' '));
    return script.Find(word, {Kind::Trigger, Kind::Event}) != nullptr ? ':' + line : line;
  }

  /// The line for so many ticks, without the switches that this version lacks.
  [[nodiscard]] std::string Ticks(long long count, const Switches& on) const {
    std::string line = "wait " + Count(count, "frame");
    for (const std::string& name : on) {
      if (switches_.contains(name)) line += ' ' + name;
    }
    return Command(line);
  }

  Script script;
  Chart chart;
  Json conditions = Json::array();        ///< A control for each trigger and event.
  std::vector<Word> values;               ///< That the file reads.
  std::vector<std::string> declarations;  ///< Lines of a script, which say what each name is.

 private:
  void AddCondition(const std::string& typed, const UsedNames& used) {
    const Word* const word = script.Find(typed, {Kind::Trigger, Kind::Event});
    if (word == nullptr) return;
    if (!word->parameters.empty()) {
      declarations.push_back("trigger " + word->name);
      for (const std::string& arguments : ArgumentsInRules(script.Source(), *word))
        AddSwitch(word->name + arguments, {});
      return;
    }
    const std::vector<std::string> kinds = KindsOf(*word, script, used);
    const std::string kind = KindIn(*word);
    declarations.push_back((kind == "press" ? "event" : kind) + ' ' + word->name);
    if (kind == "trigger") return AddSwitch(word->name, kinds);

    Json fields = Json::array();
    for (const UsedName& name : used.names) {
      if (name.role == UsedName::Role::Field &&
          MatchKey(EventOf(name.name)) == MatchKey(word->name))
        fields.push_back(ShortName(name.name));
    }
    conditions.push_back(
        {{"name", word->name}, {"kind", kind}, {"kinds", kinds}, {"fields", fields}});
  }

  void AddSwitch(const std::string& name, const std::vector<std::string>& kinds) {
    switches_.insert(name);
    conditions.push_back(
        {{"name", name}, {"kind", "trigger"}, {"kinds", kinds}, {"fields", Json::array()}});
  }

  Switches switches_;
};

}  // namespace tool::play
