// Hooks that add, move and destroy agents, and jobs.

#include <map>
#include <memory>
#include <stance/graph.hpp>
#include <stance/inspect.hpp>
#include <stdexcept>
#include <thread>

#include "graph/random_graph.hpp"
#include "support/test.hpp"

using namespace test;

namespace {

struct Minion {
  stance::GraphInstance brain{};
  int id = 0;
  int stays = 0;
};

/// `Act` runs `act`, which is also the stay hook of `Acts`, the exit hook of `Leaves`, and a
/// trigger.
template <class TAgent>
struct Pit {
  template <class TLocate>
  Pit(TLocate locate, const std::string& text) {
    stance::Bindings<TAgent> bindings{locate};
    bindings.AllowUnboundStates();
    const auto run = [this](TAgent& agent, stance::HookContext& context) {
      return act(agent, context), false;
    };
    bindings.AddState("Acts").OnStay(run);
    bindings.AddState("Leaves").OnExit(run);
    bindings.AddAction("Act", run);
    bindings.AddTrigger("Asks", run);
    bindings.AddValue("Reads", run);
    bindings.template AddEvent<int>("Hit").Field("Damage", [](int damage) { return damage; });
    const auto loaded = stance::ParseGraph(bindings, text);
    REQUIRE(static_cast<bool>(loaded));
    graph = *loaded;
  }

  Misuses misuse;
  stance::Graph<TAgent> graph;
  std::function<void(TAgent&, stance::HookContext&)> act = [](TAgent&, stance::HookContext&) {};
};

/// Keeps its instances packed, as an ECS does, so that each spawn and death moves others.
struct Store {
  stance::GraphInstance* Find(int id) {
    const auto found = std::ranges::find(minions, id, &Minion::id);
    return found != minions.end() ? &found->brain : nullptr;
  }
  int Spawn() {
    minions.push_back({.id = ++lastId});
    minions.shrink_to_fit();
    return lastId;
  }
  void Destroy(int id) {
    std::erase_if(minions, [id](const Minion& minion) { return minion.id == id; });
    minions.shrink_to_fit();
  }

  std::vector<Minion> minions;
  int lastId = 0;
};

const char* const kEveryPlaceForAHook[] = {"[Acts]\n-> B\n[B]",
                                           "[Leaves]\n-> B\n[B]",
                                           "[A]\n-> B do Act, Act\n[B]",
                                           "[A]\n-> B\n[B]\non enter Act",
                                           "[A]\n!Asks -> B\n[B]",
                                           "[A]\nReads < 1 & after Reads -> B\n[B]",
                                           "[A]\nafter 100ms do Act\nafter 200ms -> B\n[B]",
                                           "[A]\n-> B\n[B] parallel\non enter Act\n[B.L]\n[B.R]"};

}  // namespace

TEST_CASE(
    "Deferred callables run in order, when the outermost call has finished with every agent") {
  Pit<Minion> pit{&Minion::brain, "[A]\n-> B do Act\n[B]\nHit do Act"};
  std::vector<Minion> minions(3);
  for (Minion& minion : minions) pit.graph.Start(minion);
  std::string order;
  pit.act = [&](Minion& minion, stance::HookContext& context) {
    const auto index = &minion - minions.data();
    if (index == 2) pit.graph.Dispatch(minions[0], "Hit");
    context.Defer([&, index, moveOnly = std::make_unique<int>()] {
      order += std::to_string(index);
      CHECK(pit.graph.IsIn(minions[1], "B"));
      pit.graph.Start(minions.emplace_back());
    });
  };
  minions[0].brain = {};
  pit.graph.Start(minions[0], "B");
  pit.graph.Update(minions, 0.1f);
  CHECK(order.size() == 3);
  CHECK(Has(order, "02"));
  CHECK(minions.size() == 6);
}

TEST_CASE("A chain of deferred spawns needs no more stack than one") {
  Pit<Minion> pit{&Minion::brain, "[A]\non enter Act"};
  Minion minion;
  int count = 0;
  pit.act = [&](Minion&, stance::HookContext& context) {
    if (++count < 100'000) context.Defer([&] { pit.graph.Start(minion); });
  };
  pit.graph.Start(minion);
  CHECK(count == 100'000);
}

TEST_CASE("A hook that changes the vector ends the update, with one message and no stale access") {
  const std::string text =
      GENERATE(from_range(std::begin(kEveryPlaceForAHook), std::end(kEveryPlaceForAHook)));
  const bool erases = GENERATE(false, true);
  CAPTURE(text, erases);
  Pit<Minion> pit{&Minion::brain, text};
  std::vector<Minion> minions(4);
  for (Minion& minion : minions) pit.graph.Start(minion);
  int calls = 0;
  pit.act = [&](Minion&, stance::HookContext& context) {
    if (++calls != 2) return;
    erases ? minions.pop_back() : minions.push_back(minions[0]);
    minions.shrink_to_fit();
    context.Send("Hit");
  };
  pit.graph.Update(minions, 0.5f);
  CHECK(calls == 2);
  CHECK(pit.misuse.Said("Spawn and erase agents in context.Defer"));
  // No agent is left half changed.
  pit.graph.Update(minions, 0.5f);
  for (const Minion& minion : minions) CHECK(pit.graph.IsIn(minion, "B"));
}

TEST_CASE("The vector is watched in the hooks of another agent too") {
  Pit<Minion> pit{&Minion::brain, "[Acts]\n[B]\non enter Act, Act"};
  std::vector<Minion> minions(2);
  for (Minion& minion : minions) pit.graph.Start(minion);
  pit.act = [&](Minion& minion, stance::HookContext&) {
    pit.graph.IsIn(minion, "B") ? minions.resize(100)
                                : void(pit.graph.ForceSetState(minions[1], "B"));
  };
  pit.graph.Update(minions, 0.1f);
  CHECK(pit.misuse.Said("the vector"));
}

TEST_CASE("A located instance may be moved or destroyed by any hook") {
  const std::string text =
      GENERATE(from_range(std::begin(kEveryPlaceForAHook), std::end(kEveryPlaceForAHook)));
  CAPTURE(text);
  Store store;
  Pit<int> pit{[&store](int id) { return store.Find(id); }, text};
  std::vector<int> ids{store.Spawn(), store.Spawn(), store.Spawn()};
  for (const int id : ids) pit.graph.Start(id);
  pit.act = [&](int id, stance::HookContext& context) {
    CHECK(store.Find(id) != nullptr);
    id == 1 ? store.Destroy(id) : void(store.Spawn());
    CHECK(context.Send("Hit") == (id != 1));
    CHECK(pit.graph.Dispatch(id, "Hit") ==
          (id != 1 ? stance::DispatchResult::Queued : stance::DispatchResult::Invalid));
  };
  pit.graph.Update(ids, 0.5f);
  CHECK((pit.graph.IsIn(2, "B") && pit.graph.IsIn(3, "B") && pit.graph.CurrentName(1).empty()));
  CHECK_FALSE(pit.graph.Start(1));
  CHECK(pit.misuse.Said("has no instance"));
}

TEST_CASE("An inspector follows an agent whose vector grows") {
  Pit<Minion> pit{&Minion::brain, "[A]\n-> B\n[B]"};
  std::vector<Minion> minions(1);
  pit.graph.Start(minions[0]);
  const stance::AnyStateMachine machine{pit.graph, minions, 0};
  stance::ChangeLog log;
  log.Follow(machine);
  minions.resize(100);
  pit.graph.Update(minions, 0.1f);
  CHECK(log.size() == 1);
  CHECK(machine.CurrentName() == "B");
  minions.clear();
  CHECK((machine.CurrentName().empty() && !machine.TrySetState("A")));
}

TEST_CASE("In a job, calls on other agents wait, and those that can't are misuse") {
  Pit<Minion> pit{&Minion::brain,
                  "var Taken = 0\n[Acts]\n[B]\nHit -> Stay do Taken = Taken * 10 + Hit.Damage"};
  std::vector<Minion> minions(2);
  for (Minion& minion : minions) pit.graph.Start(minion);
  bool hasRun = false;
  pit.act = [&](Minion& self, stance::HookContext& context) {
    context.Defer([&] { hasRun = pit.graph.Variable(minions[1], "Taken") == 1; });
    CHECK(pit.graph.ForceSetState(minions[1], "B"));
    CHECK(pit.graph.Send(minions[1], "Hit", 2));
    CHECK(pit.graph.Dispatch(minions[1], "Hit", 1) == stance::DispatchResult::Queued);
    CHECK(pit.graph.Buffer(minions[1], "Hit", 3, 1));
    CHECK(pit.graph.SetVariable(self, "Taken", 9));
    CHECK_FALSE((pit.graph.TrySetState(minions[1], "B") || pit.graph.Start(minions[1]) ||
                 pit.graph.SetVariable(minions[1], "Taken", 1)));
    CHECK(pit.misuse.TakeAll().size() == 3);
  };
  const auto before = minions[1].brain;
  stance::Deferred later;
  pit.graph.Update(std::span{minions}.first(1), 0.1f, later);
  CHECK((minions[1].brain == before && !later.empty()));
  later.Run();
  CHECK((hasRun && later.empty()));
  for (int tick = 0; tick < 2; ++tick) pit.graph.Update(minions[1], 0.1f);
  CHECK(pit.graph.Variable(minions[1], "Taken") == 123);
}

TEST_CASE("A Deferred keeps what follows a throw, and says if it is never run") {
  Pit<Minion> pit{&Minion::brain, "[Acts]"};
  std::vector<Minion> minions(3);
  for (Minion& minion : minions) pit.graph.Start(minion);
  int runs = 0;
  pit.act = [&](Minion&, stance::HookContext& context) {
    context.Defer([&runs] {
      if (++runs == 1) throw std::runtime_error{"callable"};
    });
  };
  {
    stance::Deferred later;
    pit.graph.Update(minions, 0.1f, later);
    CHECK_THROWS(later.Run());
    later.Run();
    CHECK(runs == 3);
    pit.graph.Update(minions, 0.1f, later);
  }
  CHECK(pit.misuse.Said("destroyed before it had run"));
}

namespace {

/// Agents hit, force, stop, spawn and erase each other at random. Each keeps count of the hits that
/// it has handled in a variable, and every hit that was accepted must be in one of those.
template <class TAgent>
struct Brawl : Pit<TAgent> {
  template <class TLocate>
  explicit Brawl(TLocate locate)
      : Pit<TAgent>{locate, R"(
var Taken = 0
[AnyState]
Hit do Taken += Hit.Damage
Hit & Asks -> Acts
[Acts]
after 50ms -> Leaves do Act
[Leaves]
on enter Act
every 30ms -> Acts
)"} {}

  /// Its waiting hits count too.
  double CountTaken(TAgent& agent) {
    const auto hook = std::exchange(this->act, [](TAgent&, stance::HookContext&) {});
    this->graph.Update(agent, 0);
    this->act = hook;
    return this->graph.Variable(agent, "Taken");
  }

  /// Returns the damage that was accepted.
  int Harass(Dice& dice, TAgent& other) {
    const int damage = 1 + dice.Roll(9);
    if (dice.OneIn(9)) this->graph.ForceSetState(other, dice.OneIn(2) ? "Acts" : "Leaves");
    if (dice.OneIn(3)) return this->graph.Send(other, "Hit", damage) ? damage : 0;
    return dice.OneIn(3) &&
                   this->graph.Dispatch(other, "Hit", damage) != stance::DispatchResult::Invalid
               ? damage
               : 0;
  }
};

}  // namespace

TEST_CASE("No hit is lost among agents in a vector, a span or jobs") {
  const std::string how = GENERATE("vector", "span", "one by one", "jobs");
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    CAPTURE(how, seed);
    Brawl<Minion> brawl{&Minion::brain};
    std::vector<Minion> minions(seed == 0 ? 300 : 12);
    std::vector<Dice> dice{{seed}, {seed + 100}};
    int given[2] = {0, 0};
    double taken = 0;
    for (Minion& minion : minions) brawl.graph.Start(minion);
    brawl.act = [&](Minion& self, stance::HookContext& context) {
      const std::size_t job = &self - minions.data() < std::ssize(minions) / 2 ? 0 : 1;
      given[job] += brawl.Harass(
          dice[job],
          minions[static_cast<std::size_t>(dice[job].Roll(static_cast<int>(minions.size())))]);
      if (dice[job].OneIn(60)) context.Defer([&] { brawl.graph.Start(minions.emplace_back()); });
      if (!dice[job].OneIn(60)) return;
      context.Defer([&] {
        if (minions.size() < 5) return;
        taken += brawl.CountTaken(minions[2]);
        const auto hook = std::exchange(brawl.act, [](Minion&, stance::HookContext&) {});
        brawl.graph.Stop(minions[2]);
        brawl.act = hook;
        minions.erase(minions.begin() + 2);
      });
    };
    for (int tick = 0; tick < 30; ++tick) {
      const std::span all{minions};
      if (how == "vector") brawl.graph.Update(minions, 0.02f);
      if (how == "span") brawl.graph.Update(all, 0.02f);
      for (std::size_t i = 0; how == "one by one" && i < minions.size(); ++i)
        brawl.graph.Update(minions[i], 0.02f);
      if (how != "jobs") continue;
      stance::Deferred later[2];
      const auto first = [&] { brawl.graph.Update(all.first(all.size() / 2), 0.02f, later[0]); };
#ifdef __EMSCRIPTEN__
      first();
      brawl.graph.Update(all.subspan(all.size() / 2), 0.02f, later[1]);
#else
      std::thread job{first};
      brawl.graph.Update(all.subspan(all.size() / 2), 0.02f, later[1]);
      job.join();
#endif
      stance::Deferred::RunAll(later);
    }
    for (Minion& minion : minions) taken += brawl.CountTaken(minion);
    CHECK(taken > 100);
    CHECK(taken == given[0] + given[1]);
  }
}

TEST_CASE("No hit is lost among handles whose hooks create and destroy entities") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    Store store;
    Brawl<int> brawl{[&store](int id) { return store.Find(id); }};
    Dice dice{seed};
    // The odd ones may be stopped or destroyed at any moment, so only hits on the even ones count.
    int given = 0;
    std::vector<int> ids(12);
    for (int& id : ids) brawl.graph.Start(id = store.Spawn());
    brawl.act = [&](int self, stance::HookContext&) {
      REQUIRE(store.Find(self) != nullptr);
      int other = 1 + dice.Roll(store.lastId);
      const int damage = brawl.Harass(dice, other);
      if (other % 2 == 0) given += damage;
      if (other % 2 != 0 && dice.OneIn(20)) brawl.graph.Stop(other);
      if (dice.OneIn(25)) store.Destroy((dice.OneIn(2) ? self : other) | 1);
      if (dice.OneIn(25) && store.lastId < 40) brawl.graph.Start(store.Spawn());
    };
    for (int tick = 0; tick < 30; ++tick) {
      ids.clear();
      for (const Minion& minion : store.minions) ids.push_back(minion.id);
      brawl.graph.Update(ids, 0.02f);
    }
    double taken = 0;
    for (int id = 2; id <= store.lastId; id += 2) taken += brawl.CountTaken(id);
    CHECK(taken == given);
  }
}

TEST_CASE("A fire through 100,000 tiles enters each once, in bounded stack") {
  constexpr int kSide = 317;
  struct Tile {
    stance::SizedGraphInstance<32> brain;
    int fires = 0;
  };
  std::vector<Tile> field(std::size_t{kSide} * kSide);
  stance::Graph<Tile> graph;
  stance::StateId grass, burning;
  stance::Bindings<Tile> bindings{&Tile::brain};
  bindings.AddState("Grass");
  bindings.AddState("Burning").OnEnter([&](Tile& tile) {
    ++tile.fires;
    const auto at = &tile - field.data();
    for (const auto next : {at + 1, at - 1, at + kSide, at - kSide}) {
      if (next < 0 || next >= std::ssize(field)) continue;
      Tile& neighbour = field[static_cast<std::size_t>(next)];
      if (graph.IsIn(neighbour, grass)) graph.ForceSetState(neighbour, burning);
    }
  });
  graph = *stance::ParseGraph(bindings, "[Grass]\n[Burning]");
  grass = graph.FindState("Grass"), burning = graph.FindState("Burning");
  for (Tile& tile : field) graph.Start(tile);
  graph.ForceSetState(field[0], burning);
  CHECK(std::ranges::count(field, 1, &Tile::fires) == std::ssize(field));
}

TEST_CASE("A ring of agents that force each other for ever is cut") {
  Pit<Minion> pit{&Minion::brain, "[A]\n[B]\non enter Act"};
  std::vector<Minion> ring(50);
  for (Minion& minion : ring) pit.graph.Start(minion);
  pit.act = [&](Minion& self, stance::HookContext&) {
    pit.graph.ForceSetState(&self == &ring.back() ? ring[0] : (&self)[1], "B");
  };
  pit.graph.ForceSetState(ring[0], "B");
  CHECK(pit.misuse.TakeAll().size() == 1);
}

TEST_CASE("A hit and its counter-hit both land, however the agents are ticked") {
  Pit<Minion> pit{&Minion::brain,
                  "var Health = 100\n[AnyState]\nHit do Health -= Hit.Damage\n[Swing]\n-> Idle do "
                  "Act\n[Idle]\n[Thorns]\nHit do Act"};
  std::vector<Minion> pair(2);
  std::vector<stance::DispatchResult> results;
  pit.act = [&](Minion& self, stance::HookContext&) {
    const bool isFirst = &self == pair.data();
    const auto result = pit.graph.Dispatch(pair[isFirst ? 1 : 0], "Hit", isFirst ? 10 : 5);
    results.push_back(result);
  };
  pit.graph.Start(pair[0], "Swing"), pit.graph.Start(pair[1], "Thorns");
  GENERATE(false, true) ? pit.graph.Update(pair, 0.1f) : pit.graph.Update(pair[0], 0.1f);
  pit.graph.Update(pair, 0.1f);
  CHECK(results == std::vector{stance::DispatchResult::Queued, stance::DispatchResult::Fired});
  CHECK(
      (pit.graph.Variable(pair[0], "Health") == 95 && pit.graph.Variable(pair[1], "Health") == 90));
}
