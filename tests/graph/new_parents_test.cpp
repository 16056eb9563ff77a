// Ids, saves and running agents, when a designer gives states new parents.

#include <algorithm>

#include "graph/random_graph.hpp"
#include "support/agent.hpp"

using namespace test;

namespace {

using Paths = std::vector<std::string>;

Graph GraphOf(const Paths& paths) {
  std::string text;
  for (const std::string& path : paths) text += '[' + path + "]\n";
  return Parse(text, {"New"});
}

/// Where an agent in a state of one graph ends up in another, in each of the three ways.
struct Moved {
  Moved(const Graph& before, const Graph& after, const std::string& state) {
    Agent agent;
    Agent loaded;
    before.Start(agent, state);
    if (after.ImportText(loaded, before.ExportText(agent))) imported = after.CurrentName(loaded);
    after.Adopt(agent, before);
    adopted = after.CurrentName(agent);
    idHolds = after.IsIn(agent, before.FindState(state));
    idIsEqual = after.CurrentState(agent) == before.FindState(state);
  }

  std::string adopted, imported;
  bool idHolds, idIsEqual;
};

/// Up to three deep, from only three short names.
Paths RandomPaths(Dice& dice) {
  Paths paths;
  while (paths.size() < 7) {
    const auto pick = static_cast<std::size_t>(dice.Roll(8));
    const std::string path = (pick < paths.size() ? paths[pick] + '.' : "") + "ABC"[dice.Roll(3)];
    if (path.size() <= 5 && std::ranges::count(paths, path) == 0) paths.push_back(path);
  }
  return paths;
}

}  // namespace

TEST_CASE("Ids, saves and agents survive a new parent, though short names repeat") {
  const Misuses misuse;
  const Graph before = GraphOf({"A", "A.B", "A.C", "D", "D.B", "D.C", "C"});
  const Graph after = GraphOf({"E", "E.A", "E.A.B", "E.A.C", "E.D", "E.D.B", "E.D.C", "E.C"});
  for (const std::string state : {"D.C", "A.B", "C"}) {
    const Moved moved{before, after, state};
    CHECK(moved.adopted == "E." + state);
    CHECK(moved.imported == moved.adopted);
    CHECK((moved.idHolds && moved.idIsEqual));
  }
  CHECK(before.FindState("C") != after.FindState("E.A.C"));
  CHECK(before.FindState("C") != before.FindState("A.C"));

  Agent agent;
  CHECK(after.Start(agent, before.FindState("D.B")));
  CHECK(after.TrySetState(agent, before.FindState("D.C")));
  CHECK(after.CurrentName(agent) == "E.D.C");
}

TEST_CASE("A removed state is not taken for its namesake") {
  const Misuses misuse;
  const Graph before = GraphOf({"B", "A", "A.C", "C"});
  const Graph after = GraphOf({"B", "A", "A.C"});
  CHECK(Moved{before, after, "C"}.adopted == "B");
  Agent agent;
  after.Start(agent, "A.C");
  CHECK_FALSE(after.IsIn(agent, before.FindState("C")));
}

TEST_CASE("After a random new parent, an agent keeps its state, and no id or save goes astray") {
  const Misuses misuse;
  int count = 0;
  int idsFound = 0;
  int savesFound = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Dice dice{seed};
    const Paths paths = RandomPaths(dice);
    // Some children of one state, or some top-level states, move under a new one.
    const std::string& sample = paths[static_cast<std::size_t>(dice.Roll(7))];
    const std::string prefix = sample.substr(0, sample.size() - 1);
    const std::string movers = dice.OneIn(2) ? "ABC" : sample.substr(prefix.size());
    const auto edit = [&](std::string path) {
      const bool moves = path.size() > prefix.size() && path.starts_with(prefix) &&
                         Has(movers, path.substr(prefix.size(), 1));
      return moves ? path.insert(prefix.size(), "New.") : path;
    };
    Paths edited{prefix + "New"};
    for (const std::string& path : paths) edited.push_back(edit(path));
    const Graph before = GraphOf(paths);
    const Graph after = GraphOf(edited);

    for (const std::string& path : paths) {
      const auto isChild = [&](const std::string& other) { return other.starts_with(path + '.'); };
      if (std::ranges::any_of(paths, isChild)) continue;
      CAPTURE(paths, edited, path);
      const Moved moved{before, after, path};
      REQUIRE(moved.adopted == edit(path));
      // Names alone may fit two states equally. Nothing is chosen then.
      REQUIRE((moved.imported == moved.adopted || moved.imported.empty()));
      REQUIRE((!moved.idIsEqual || moved.idHolds));
      if (prefix.empty() && movers == "ABC") REQUIRE((moved.idIsEqual && !moved.imported.empty()));
      ++count;
      idsFound += moved.idHolds;
      savesFound += !moved.imported.empty();
    }
  }
  CHECK(idsFound > count * 95 / 100);
  CHECK(savesFound > count * 85 / 100);
}
