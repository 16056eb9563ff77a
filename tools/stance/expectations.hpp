#pragma once

// The `expect` lines of `stance run`.

#include <stance/inspect/tick_recorder.hpp>

#include "script_reader.hpp"

namespace tool {

class Expectations : public ScriptReader {
 protected:
  using ScriptReader::ScriptReader;

  void CountChange() { ++changes_; }

  /// `arguments` is from `ArgumentsText`.
  void CountAction(const std::string& name, const std::string& arguments) {
    ++actions_;
    ++runs_[{name, ""}];
    if (!arguments.empty()) ++runs_[{name, arguments}];
  }

  void ForgetCounts() {
    changes_ = actions_ = 0;
    runs_.clear();
  }

  /// What follows `expect`.
  bool Expect(LineReader& in) {
    if (in.Peek().kind == Token::Kind::Number && in.AtEnd(2)) {
      if (in.AtWord("change", 1) || in.AtWord("changes", 1)) return ExpectTotal(in, changes_);
      if (in.AtWord("action", 1) || in.AtWord("actions", 1)) return ExpectTotal(in, actions_);
    }
    const bool isNot = in.AtEnd(in.SkipPath(1)) && TakeWords(in, {"not"}, true);
    if (in.AtEnd(in.SkipPath())) {
      if (!isNot && !now_.graph.FindState(LineReader{in}.TakePath()) &&
          now_.script->FindConstant(in.Peek().written) != nullptr)
        return ExpectComparisons(in);
      const std::string state = in.TakePath();
      if (!HasState(state)) return false;
      return now_.graph.IsIn(now_.puppet, state) != isNot ||
             Unexpected((isNot ? "not " : "") + Quoted(state), Quoted(Where()));
    }
    const std::size_t next = in.SkipName();
    std::size_t last = next;
    while (!in.AtEnd(last + 1)) ++last;
    const bool counts =
        in.Peek(next).kind == Token::Kind::Number || in.AtWord("times", last) ||
        in.AtWord("time", last) ||
        (in.At("(", next) && now_.script->Find(in.Peek().written, {Kind::Action}) != nullptr);
    return next != 0 && counts ? ExpectRuns(in) : ExpectComparisons(in);
  }

 private:
  bool ExpectTotal(LineReader& in, long long total) {
    const std::size_t start = in.Position();
    const auto count = in.TakeNumber();
    in.Skip();
    return (count && static_cast<double>(total) == count->nearest) ||
           Unexpected(std::string{in.Since(start)}, std::to_string(total));
  }

  bool ExpectRuns(LineReader& in) {
    const Word* const action = Require(in.TakeName(), {Kind::Action}, "action");
    if (action == nullptr) return false;
    const auto arguments = in.Take("(") ? ReadArguments(in, *action) : "";
    if (!arguments) return false;
    const auto count = in.TakeNumber();
    if (!count || !(in.TakeWord("times") || in.TakeWord("time"))) {
      return Fail("expected a count, as in " + Quoted("expect " + action->name + " 3 times"));
    }
    const long long runs = runs_[{action->name, *arguments}];
    return AtEnd(in) && (static_cast<double>(runs) == count->nearest ||
                         Unexpected(Quoted(action->name + *arguments) + ' ' +
                                        NumberText(static_cast<float>(count->nearest)) +
                                        (count->nearest == 1 ? " time" : " times"),
                                    std::to_string(runs)));
  }

  /// Has a copy of the agent try them as a rule, in a state where no other rule applies.
  bool ExpectComparisons(LineReader& in) {
    const std::size_t start = in.Position();
    while (!in.AtEnd()) in.Skip();
    const std::string condition{in.Since(start)};
    stance::GraphDefinition definition = now_.script->definition;
    definition.AddState("_expect final").AddRule("_expect", condition, "_expect");
    const auto isOther = [](const Expression& term, bool /*isInverted*/) {
      return term.kind != Expression::Kind::Compare && term.kind != Expression::Kind::Broken;
    };
    const std::vector<WrittenRule>& rules = DocumentOf(definition)->sections.back().rules;
    if (!rules.empty() && HasTerm(rules[0].terms, isOther)) {
      return Fail("'expect' takes a state, comparisons, or an action and a count");
    }
    Vocabulary vocabulary = now_.script->vocabulary;
    vocabulary.allowsUnboundStates = true;
    const auto graph = stance::BuildGraph(BindPuppet(vocabulary), definition);
    for (const stance::Diagnostic& diagnostic : graph.Diagnostics()) {
      if (diagnostic.severity == stance::Severity::Error) return Fail(diagnostic.message);
    }
    const auto copy = std::make_unique<Puppet>();
    copy->values = now_.puppet.values;
    stance::TickRecorder recorder;
    recorder.Follow({*graph, *copy});
    graph->Start(*copy, "_expect");
    for (const auto& [name, value] : SummaryOf(now_.graph, now_.puppet).variables)
      graph->SetVariable(*copy, name, value);
    graph->Update(*copy, 0);
    const stance::RuleRecord& rule = recorder.LastTick().rules.at(0);
    return rule.status != stance::RuleStatus::ConditionFalse ||
           Unexpected(Quoted(condition), "that " + ToString(rule));
  }

  bool Unexpected(const std::string& wanted, const std::string& found) {
    return Fail("expected " + wanted + " at tick " + std::to_string(now_.tick) + ", but got " +
                found);
  }

  long long changes_ = 0, actions_ = 0;
  std::map<std::pair<std::string, std::string>, long long> runs_;  ///< By action and arguments.
};

}  // namespace tool
