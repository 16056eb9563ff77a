#pragma once

#include <functional>
#include <map>
#include <set>
#include <stance/graph.hpp>

#include "support/test.hpp"

namespace test {

inline constexpr float kDt = 1.0f / 60;

/// Records `+A` for an enter and `-A` for an exit. A test adds to a hook by its word: `+A`, `-A`,
/// `~A` for a stay, `?+A` and `?-A` for the guards, and a trigger's name.
struct Agent {
  bool Hear(const std::string& word, stance::HookContext& context) {
    if (verbose || word[0] == '+' || word[0] == '-') log.Add(word);
    if (const auto hook = hooks.find(word); hook != hooks.end()) hook->second(context);
    return facts.contains(word);
  }

  stance::GraphInstance brain;
  Recorder log;
  bool verbose = false;
  std::set<std::string> facts;  ///< The triggers that hold, and the guards that refuse.
  std::map<std::string, std::function<void(stance::HookContext&)>> hooks;
  float health = 100;
  float windup = 1;
};

using Graph = stance::Graph<Agent>;
using Context = stance::HookContext;

/// States A to F, Idle and Dead; triggers X, Y, Z and Below(n); events Hit, Die and Press; the
/// value Windup.
stance::Bindings<Agent> MakeBindings(const std::vector<std::string>& moreStates = {});

/// Fails the test unless it loads.
Graph Parse(std::string_view text, const std::vector<std::string>& moreStates = {});

/// One agent in one graph.
struct Scene {
  void Begin(std::string_view text, std::string_view state = "A") {
    graph = Parse(text);
    agent.brain = {};
    graph.Start(agent, state);
    agent.log.Take();
  }

  /// Ticks with these facts, and returns the state after.
  std::string Tick(std::set<std::string> facts = {}, int ticks = 1) {
    agent.facts = std::move(facts);
    for (int i = 0; i < ticks; ++i) graph.Update(agent, kDt);
    return Name();
  }
  std::string Name() const { return std::string{graph.CurrentName(agent)}; }

  Misuses misuse;
  Graph graph;
  Agent agent;
};

}  // namespace test
