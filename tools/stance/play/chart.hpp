#pragma once

// A diagram, with what its boxes and its numbered rules stand for.

#include <map>
#include <stance/inspect/diagrams.hpp>

#include "../lsp/json.hpp"

namespace tool::play {

using lsp::Json;

class Chart {
 public:
  /// States and rules together. Layout time grows much faster than their number.
  static constexpr std::size_t kMostDrawn = 1500;

  /// `uriOf` names each of its files for the editor.
  Chart(const stance::GraphDefinition& definition,
        const std::function<std::string(const std::string&)>& uriOf) {
    const std::shared_ptr<const Document> document = DocumentOf(definition);
    for (const SourceFile& file : document->files) files_.push_back(uriOf(file.name));
    DiagnosticList ignored;
    const Outline outline{*document, ignored};
    for (const Outline::Node& node : std::span{outline.Nodes()}.subspan(1))
      Add({std::string{node.section->name.text}, node.parent, node.region,
           node.section->name.span});
    for (const std::size_t owner : outline.SectionOrder()) {
      for (const WrittenRule& rule : outline.Nodes()[owner].section->rules) {
        rulesByText_.emplace(rule.text, rules_.size());
        rules_.push_back({owner, rule.span});
      }
    }
    if (states_.size() + rules_.size() <= kMostDrawn) dot_ = stance::ToDot(definition);
  }

  /// For a machine that has no file.
  explicit Chart(const stance::ChangeLog& log) : dot_{stance::ToDot(log)} {
    for (const std::string& name : DrawnNames(log)) Add({name, 0, 0, {}});
  }

  /// The number of its box. 0 if there is no such state.
  [[nodiscard]] std::size_t FindState(std::string_view name) const {
    if (const auto exact = byName_.find(name); exact != byName_.end()) return exact->second;
    const auto found = byKey_.find(MatchKey(name));
    return found != byKey_.end() ? found->second : 0;
  }

  /// The index of the rule with that text, or null. Lines move when a file is edited, so among
  /// rules that read the same, it prefers one that applies in `state`, and then one on that line.
  [[nodiscard]] Json FindRule(std::string_view text, int line, std::string_view state) const {
    Json found;
    int best = -1;
    const std::size_t inner = FindState(state);
    for (auto [rule, end] = rulesByText_.equal_range(text); rule != end; ++rule) {
      const int score = (IsWithin(inner, rules_[rule->second].owner) ? 2 : 0) +
                        (rules_[rule->second].span.line == line ? 1 : 0);
      if (score > best) best = score, found = rule->second;
    }
    return found;
  }

  /// The full name of the innermost region that holds the state. Empty outside any.
  [[nodiscard]] const std::string& RegionOf(std::string_view state) const {
    return states_[states_[FindState(state)].region].name;
  }

  /// What each row of the timeline shows. For `Alive.Legs.Run`, the row of the region `Alive.Legs`
  /// shows that state, and the row "" shows `Alive`.
  [[nodiscard]] std::map<std::string, std::string> ByRegion(
      const std::vector<std::string>& innermost) const {
    std::map<std::string, std::string> shown;
    for (const std::string& name : innermost) {
      if (FindState(name) == 0) shown.emplace("", name);
      for (std::size_t at = FindState(name); at != 0; at = states_[states_[at].region].parent)
        shown.emplace(states_[states_[at].region].name, states_[at].name);
    }
    return shown;
  }

  [[nodiscard]] Json Change(const stance::GraphChangeReport& report) const {
    return {{"from", FindState(report.previousName)},
            {"to", FindState(report.nextName)},
            {"rule", FindRule(report.rule, report.line, report.previousName)}};
  }

  [[nodiscard]] Json ToJson() const {
    Json states = Json::array(), rules = Json::array();
    for (const State& state : states_)
      states.push_back(
          {{"name", state.name}, {"parent", state.parent}, {"at", PlaceOf(state.span)}});
    for (const Rule& rule : rules_) rules.push_back(PlaceOf(rule.span));
    if (!dot_.empty()) return {{"states", states}, {"rules", rules}, {"dot", dot_}};
    return {{"states", states},
            {"rules", rules},
            {"whyNoDot", "The diagram shows up to " + std::to_string(kMostDrawn) +
                             " states and rules, and this file has " +
                             std::to_string(states_.size() - 1 + rules_.size()) + '.'}};
  }

 private:
  struct State {
    std::string name;
    std::size_t parent = 0, region = 0;
    Span span;
  };
  struct Rule {
    std::size_t owner;
    Span span;
  };

  void Add(State state) {
    byName_.emplace(state.name, states_.size());
    byKey_.emplace(MatchKey(state.name), states_.size());
    states_.push_back(std::move(state));
  }

  [[nodiscard]] bool IsWithin(std::size_t state, std::size_t outer) const {
    while (state != outer && state != 0) state = states_[state].parent;
    return state == outer;
  }

  [[nodiscard]] Json PlaceOf(Span span) const {
    return files_.empty() ? Json{} : Json{{"uri", files_[span.file]}, {"line", span.line}};
  }

  std::vector<std::string> files_;
  std::vector<State> states_{1};  ///< 0 is `[AnyState]`.
  std::vector<Rule> rules_;
  std::map<std::string, std::size_t, std::less<>> byName_;
  std::map<std::uint64_t, std::size_t> byKey_;  ///< A game may spell a name in its own way.
  std::multimap<std::string, std::size_t, std::less<>> rulesByText_;
  std::string dot_;
};

}  // namespace tool::play
