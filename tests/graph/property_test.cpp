#include <bit>
#include <cstdio>
#include <stance/graph.hpp>
#include <stdexcept>
#include <thread>

#include "graph/random_actors.hpp"
#include "support/test.hpp"

using namespace test;

TEST_CASE("A crowd gives each agent what updating it alone would") {
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Dice dice{seed};
    RandomGraph random{dice};
    if (seed % 4 != 0) random.VaryBindings(dice);
    auto graph = BuildPlain<Actor>(random);
    if (seed % 2 == 0) {
      graph.SetObserver([](Actor& actor, const stance::GraphChangeReport& report) {
        actor.mind.Note(Call::Stay, 50 + report.line);
      });
    }
    // Some fill several batches, and half of those start all in one state.
    std::vector<Actor> crowd =
        Populate<Actor>(graph, seed % 10 == 5 ? 1 : random.count,
                        seed % 5 == 0 ? 250 + dice.Roll(300) : dice.Roll(40));
    std::vector<Actor> alone = crowd;
    for (int tick = 0; tick < 25; ++tick) {
      for (std::size_t i = 0; i < crowd.size(); ++i) {
        if (!dice.OneIn(9)) continue;
        const std::string event = EventName(dice.Roll(kEvents));
        graph.Buffer(crowd[i], event, 0.05f);
        graph.Buffer(alone[i], event, 0.05f);
      }
      graph.Update(std::span{crowd}, kStep);
      for (Actor& actor : alone) graph.Update(actor, kStep);
    }
    CAPTURE(seed, random.Text());
    REQUIRE(std::ranges::equal(crowd, alone, Same<Actor>));
  }
}

TEST_CASE("Enters and exits balance through forces on others, throws and reloads") {
  struct Tracked {
    Mind mind;
    stance::GraphInstance brain{};
    std::string inside{};  // ".S0.S3", by the hooks that ran.
  };
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Dice dice{seed};
    std::vector<Tracked> crowd(9, Tracked{Mind{{seed}}});
    stance::Graph<Tracked> graph;
    int faults = 0;
    bool reloading = false;
    const auto hook = [&](Tracked& agent, Call call, int state, Context& context) {
      const std::string part = '.' + StateName(state);
      if (call == Call::Enter) agent.inside += part;
      faults += call != Call::CanEnter && !Has(agent.inside, part);
      if (dice.OneIn(8)) context.Send(EventName(dice.Roll(kEvents)));
      // S0 and S1 are in every graph.
      Tracked& other = crowd[static_cast<std::size_t>(dice.Roll(9))];
      if (!reloading && dice.OneIn(30)) graph.ForceSetState(other, StateName(dice.Roll(2)));
      if (!reloading && dice.OneIn(200)) graph.Stop(other);
      if (dice.OneIn(40)) throw std::runtime_error{"hook"};
      if (call == Call::Exit) {
        faults += !agent.inside.ends_with(part);
        agent.inside.resize(agent.inside.size() - part.size());
      }
      return !dice.OneIn(8);
    };
    const auto completes = [](auto call) {
      try {
        call();
        return true;
      } catch (const std::runtime_error&) {
        return false;
      }
    };
    for (int step = 0; step < 120; ++step) {
      if (step % 20 == 0) {
        const auto old = std::exchange(graph, Build<Tracked>(RandomGraph{dice}, hook));
        reloading = true;
        for (Tracked& agent : crowd) {
          while (old && !completes([&] { graph.Adopt(agent, old); })) continue;
        }
        reloading = false;
      }
      Tracked& one = crowd[static_cast<std::size_t>(step % 9)];
      completes([&] { step % 4 == 0 ? graph.Start(one) : graph.TryResetState(one, "S1"); });
      completes([&] { graph.Update(one, kStep); });
      completes([&] { graph.Update(std::span{crowd}, kStep); });
      for (const Tracked& agent : crowd) {
        faults += graph.CurrentName(agent) != agent.inside.substr(agent.inside.empty() ? 0 : 1);
      }
    }
    CAPTURE(seed);
    REQUIRE(faults == 0);
  }
}

TEST_CASE("A hook in a crowd may start a stopped neighbour") {
  const Misuses misuse;
  Dice dice{1};
  std::vector<Actor> pool(2, Actor{Mind{dice}});
  stance::Graph<Actor> graph;
  graph = Build<Actor>(RandomGraph{dice}, [&](Actor&, Call call, int, Context&) {
    return call == Call::Stay && !graph.CurrentState(pool[1]) && graph.Start(pool[1]);
  });
  graph.Start(pool[0]);
  graph.Update(std::span{pool}, kStep);
  CHECK(static_cast<bool>(graph.CurrentState(pool[1])));
}

namespace {

struct CrowdHashes {
  Hash hookOrder;      ///< Which agent's hook ran, for every hook in turn.
  Hash instanceBytes;  ///< Every byte of every instance, after the last tick.
};

/// Plays eight random graphs, each with a crowd that fills more than two batches.
CrowdHashes HashCrowds() {
  CrowdHashes hashes;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Dice dice{seed};
    const RandomGraph random{dice};
    const auto graph =
        Build<Actor>(random, [&](Actor& actor, Call call, int state, Context& context) {
          hashes.hookOrder.Mix(actor.mind.dice.seed);
          hashes.hookOrder.Mix(actor.mind.trace);
          return Think(actor, call, state, random, context);
        });
    std::vector<Actor> crowd = Populate<Actor>(graph, random.count, 600);
    for (int tick = 0; tick < 20; ++tick) graph.Update(std::span{crowd}, kStep);
    for (const Actor& actor : crowd) {
      for (const auto word : std::bit_cast<std::array<std::uint64_t, 32>>(actor.brain)) {
        hashes.instanceBytes.Mix(word);
      }
    }
  }
  return hashes;
}

}  // namespace

// Games replay recorded input across platforms. Only a release may pin this number anew.
TEST_CASE("Hooks run in the same order on every platform") {
  const std::uint64_t hash = HashCrowds().hookOrder.value;
  std::printf("hook order hash %llu\n", static_cast<unsigned long long>(hash));
  CHECK(hash == 16554669551381068114U);
}

// A release may change an instance's bytes, and so this number. Platforms may not differ.
TEST_CASE("An instance has the same bytes on every platform") {
  const std::uint64_t hash = HashCrowds().instanceBytes.value;
  std::printf("instance bytes hash %llu\n", static_cast<unsigned long long>(hash));
  CHECK(hash == 2627508967094805656U);
}

#ifndef __EMSCRIPTEN__
TEST_CASE("Threads share one graph, each with its part of a crowd") {
  Dice dice{3};
  const RandomGraph random{dice};
  const auto graph = BuildPlain<Actor>(random);
  std::vector<Actor> shared = Populate<Actor>(graph, random.count, 600);
  std::vector<Actor> serial = shared;
  const auto play = [&graph](std::span<Actor> part) {
    const auto copy = graph;  // NOLINT(performance-unnecessary-copy-initialization): under test
    for (int tick = 0; tick < 10; ++tick) {
      graph.Update(part, kStep);
      for (Actor& actor : part) copy.Update(actor, kStep);
    }
  };
  std::thread other{play, std::span{shared}.first(300)};
  play(std::span{shared}.last(300));
  other.join();
  play(serial);
  CHECK(std::ranges::equal(shared, serial, Same<Actor>));
}
#endif
