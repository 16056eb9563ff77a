#pragma once

// Reads the parts of a line of `stance run`, and says what is wrong with them.

#include <functional>
#include <initializer_list>
#include <memory>

#include "puppet.hpp"

namespace tool {

class ScriptReader {
 public:
  /// The agent and its graph, between two lines. What `stats` and `expect` count is no part of it.
  struct Snapshot {
    std::shared_ptr<const Script> script;
    stance::Graph<Puppet> graph;
    Puppet puppet;
    std::optional<double> rate;
    long long tick = 0;
  };

  /// Ticks a second.
  [[nodiscard]] double Rate() const { return now_.rate.value_or(now_.script->Rate()); }

  /// Each innermost state.
  [[nodiscard]] std::vector<std::string> ActiveNames() const {
    const std::vector<std::string_view> names = now_.graph.ActiveNames(now_.puppet);
    return {names.begin(), names.end()};
  }

 protected:
  using Kinds = std::initializer_list<Kind>;
  static constexpr Kinds kConditions = {Kind::Trigger, Kind::Event};

  explicit ScriptReader(std::function<void(std::string_view)> print) : print_{std::move(print)} {}

  void Print(std::string_view text) const { print_(text); }

  [[nodiscard]] std::string Where() const {
    std::string text;
    for (const std::string& name : ActiveNames())
      text.append(text.empty() ? "" : " and ").append(name);
    return text;
  }

  /// What follows a trigger's `(`, spelled as `ArgumentsText` does. Empty after an error.
  std::optional<std::string> ReadArguments(LineReader& in, const Word& word) const {
    if (word.parameters.empty()) {
      Fail(Quoted(word.name) + " takes no argument");
      return std::nullopt;
    }
    std::vector<Argument> arguments;
    for (const Parameter& parameter : word.parameters) {
      const bool isText = parameter.kind == Parameter::Kind::Text;
      const char* const after = &parameter == &word.parameters.back() ? ")" : ",";
      const auto text = isText && in.AtText() ? std::optional{in.Skip().meaning} : std::nullopt;
      const auto number = isText ? std::nullopt : in.TakeNumber();
      if ((!text && !number) || !in.Take(after)) {
        Fail(std::string{"expected "} + (isText ? "a text in double quotes" : "a number") +
             " and '" + after + "' among the arguments of " + Quoted(word.name));
        return std::nullopt;
      }
      arguments.push_back(text ? Argument{.text = *text} : parameter.Convert(number->nearest));
    }
    return ArgumentsText(word.parameters, arguments.data());
  }

  /// The triggers that are true, and the events to send. Empty after an error.
  std::optional<std::vector<Puppet::Truth>> ReadTruths(LineReader& in) {
    std::vector<Puppet::Truth> truths;
    while (!in.AtEnd()) {
      if (!in.AtName()) {
        Fail("expected a trigger's name, but found " + in.Describe());
        return std::nullopt;
      }
      const Word* word = Require(in.TakeName(), kConditions, "trigger, event or command");
      if (word == nullptr) return std::nullopt;
      Puppet::Truth& truth = truths.emplace_back(Puppet::Truth{word->name, std::nullopt});
      if (in.Take("(")) {
        truth.arguments = ReadArguments(in, *word);
        if (!truth.arguments) return std::nullopt;
        WarnUnlessAsked(*word, *truth.arguments);
      }
      if (!in.Take(",")) in.Take("&");
    }
    return truths;
  }

  /// The command doesn't know that `HealthBelow(10)` implies `HealthBelow(25)`.
  void WarnUnlessAsked(const Word& trigger, const std::string& typed) {
    const std::set<std::string> asked = ArgumentsInRules(now_.script->Source(), trigger);
    if (asked.contains(typed) || asked.contains("")) return;
    Warn("no rule asks for " + Quoted(trigger.name + typed) + ", so it makes none hold" +
         (asked.empty()
              ? ""
              : "; type what a rule has, such as " + Quoted(trigger.name + *asked.begin())));
  }

  /// `Damage=30 Frames=12`. With no list of names, an event has any.
  bool ReadFields(LineReader& in, const Word& event, Fields& fields) const {
    while (in.SkipName() != 0 && in.At("=", in.SkipName())) {
      const std::string name{in.TakeName()};
      if (!now_.script->vocabulary.isGuessed &&
          Require(event.name + '.' + name, {Kind::Field}, "field") == nullptr)
        return false;
      in.Skip();
      const auto number = in.TakeNumber();
      if (!number) return Fail("expected a number, but found " + in.Describe());
      fields[MatchKey(name)] = static_cast<float>(number->nearest);
      in.Take(",");
    }
    return true;
  }

  std::optional<double> ReadTime(LineReader& in) const {
    const std::optional<double> seconds = TakeTime(in, Rate());
    if (!seconds) Fail("expected a time, such as 2s or 500ms");
    return seconds;
  }

  [[nodiscard]] bool HasState(const std::string& name) const {
    if (now_.graph.FindState(name)) return true;
    NearestName nearest{name};
    for (const std::string& state : now_.script->definition.StateNames()) nearest.Offer(state);
    return Fail("no single state is named " + Quoted(name), nearest.Name());
  }

  const Word* Require(std::string_view name, Kinds kinds, const std::string& what) const {
    if (const Word* word = now_.script->Find(name, kinds)) return word;
    NearestName nearest{name};
    for (const Word& word : now_.script->vocabulary.words) {
      if (std::ranges::count(kinds, word.kind) != 0) nearest.Offer(word.name);
    }
    for (const WrittenConstant& constant : now_.script->Source().constants) {
      if (constant.isVariable && *kinds.begin() == Kind::Value) nearest.Offer(constant.name.text);
    }
    Fail("no " + what + " is named " + Quoted(name), nearest.Name());
    return nullptr;
  }

  [[nodiscard]] bool AtEnd(const LineReader& in) const {
    return in.AtEnd() || Fail("expected the end of the line, but found " + in.Describe());
  }

  /// Each warning is given once, and is no failure.
  void Warn(const std::string& message) {
    if (warnings_.insert(message).second) Fail("warning: " + message);
  }

  bool Fail(const std::string& message, const std::string& suggestion = {}) const {
    const std::string where =
        lineNumber_ > 0 ? "<input>:" + std::to_string(lineNumber_) : "--start";
    const std::string hint = suggestion.empty() ? "" : "; did you mean " + Quoted(suggestion) + '?';
    Print(where + ": " + message + hint + '\n');
    return false;
  }

  Snapshot now_;
  int lineNumber_ = 0;

 private:
  std::function<void(std::string_view)> print_;
  std::set<std::string> warnings_;
};

}  // namespace tool
