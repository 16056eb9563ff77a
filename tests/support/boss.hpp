#pragma once

// An agent with memory, whose game binds values and actions but no state.

#include <functional>
#include <map>
#include <set>
#include <stance/graph.hpp>

#include "support/test.hpp"

namespace test {

struct Blow {
  int damage;
};

struct Boss {
  stance::SizedGraphInstance<512> brain;
  std::uint64_t seed = 1;
  float health = 100;
  float windup = 1;
  int ammo = 3;
  double depth = 0.1;
  std::set<std::string> facts;  ///< The triggers that hold.
  Recorder log;                 ///< What the actions said.
  std::function<void(stance::HookContext&)> onRun;
};

/// Triggers X, Y, Sees, Between(a, b) and Is("fact"); events Hit, Killed, Open and Close; the state
/// event Done; values Health, Windup, Ammo and Depth; actions Say("text"), Count(n) and Run.
stance::Bindings<Boss> MakeBossBindings();

/// One boss in one graph, at 60 ticks a second.
struct Fight {
  /// Reads bases from `files`.
  [[nodiscard]] stance::LoadResult<stance::Graph<Boss>> Load(std::string_view text) const;

  /// Fails the test unless the text loads with no warning.
  void Begin(std::string_view text);
  void Reload(std::string_view text);

  /// Fails the test unless each text gets one diagnostic, whose report has the words beside it.
  void CheckFaults(std::initializer_list<std::pair<std::string, std::string>> cases) const;

  /// Ticks with these facts, and returns the state after.
  std::string Tick(std::set<std::string> facts = {}, int ticks = 1);
  /// How many ticks it takes to be in that state, or -1 if a minute isn't enough.
  int TicksUntil(std::string_view state, const std::set<std::string>& facts = {});
  /// Sends the event, and ticks once.
  std::string After(const char* event);

  [[nodiscard]] std::string Name() const { return std::string{graph.CurrentName(boss)}; }

  Misuses misuse;
  stance::Bindings<Boss> bindings = MakeBossBindings();
  std::map<std::string, std::string> files;
  stance::Graph<Boss> graph;
  Boss boss;
};

}  // namespace test
