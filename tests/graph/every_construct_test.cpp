// Properties of random graphs that mix every construct.

#include <bit>
#include <cstdio>
#include <set>
#include <stance/inspect/tick_recorder.hpp>

#include "graph/random_actors.hpp"
#include "support/test.hpp"

using namespace test;

namespace {

using SizedActor = ActorWith<stance::SizedGraphInstance<4096>>;

RandomGraph WithEveryConstruct(Dice& dice, bool variesBindings) {
  RandomGraph random{dice};
  if (dice.OneIn(2)) random.UseRegions(dice, dice.OneIn(4));
  random.UseEveryConstruct(dice);
  if (dice.OneIn(2)) random.UseExpressions(dice);
  if (variesBindings) random.VaryBindings(dice);
  return random;
}

RandomGraph WithDiceAndSend(Dice& dice, bool variesBindings) {
  RandomGraph random = WithEveryConstruct(dice, variesBindings);
  if (!random.hasExpressions) random.UseExpressions(dice);
  random.UseDiceAndSend(dice);
  return random;
}

}  // namespace

TEST_CASE("Random graphs do what the model does, through long frames, bursts, saves and reloads",
          "[model]") {
  const Misuses misuse;
  std::map<stance::DispatchResult, int> results;
  // Besides the first, some that reach a rare corner.
  std::vector<std::uint64_t> seeds{967, 983, 1321, 4992, 6385, 7222};
  for (std::uint64_t seed = 0; seed < 600; ++seed) seeds.push_back(seed);
  for (const std::uint64_t seed : seeds) {
    Dice dice{seed};
    RandomGraph random{dice};
    if (seed % 5 != 0) random = WithEveryConstruct(dice, false);
    if (seed % 5 == 0 && seed % 15 != 0) random = WithDiceAndSend(dice, false);
    if (seed % 4 != 0) random.VaryBindings(dice);
    CAPTURE(seed, random.Text());
    auto graph = BuildPlain<SizedActor>(random);
    const int start = dice.Roll(random.count);
    SizedActor actor{Mind{{seed}}};
    Model model{random, actor.mind, start};
    graph.Start(actor, StateName(start));
    const auto rollData = [&](int event) {
      return event == 0 && random.hasExpressions && !dice.OneIn(5) ? Model::Data{dice.Roll(9)}
                                                                   : std::nullopt;
    };
    std::string broken;
    int tick = 0;
    for (; tick < 120 && broken.empty(); ++tick) {
      const int event = dice.Roll(kEvents);
      for (int burst = dice.OneIn(4) ? 1 + dice.Roll(4) : 0; burst > 0; --burst) {
        const int sent = dice.Roll(kEvents);
        const Model::Data data = rollData(sent);
        data ? graph.Send(actor, "E0", *data) : graph.Send(actor, EventName(sent));
        model.Send(sent, data);
      }
      if (const Model::Data data = rollData(event); dice.OneIn(10)) {
        data ? graph.Buffer(actor, "E0", *data, 3 * kStep)
             : graph.Buffer(actor, EventName(event), 3 * kStep);
        model.Buffer(event, data, 3 * kFrame);
      }
      if (const int other = dice.Roll(kEvents); dice.OneIn(5)) {
        const Model::Data data = rollData(other);
        const stance::DispatchResult result =
            data ? graph.Dispatch(actor, "E0", *data) : graph.Dispatch(actor, EventName(other));
        if (result != model.Dispatch(other, data)) broken = "Dispatch's result";
        ++results[result];
      }
      const auto before = actor.brain;
      if (dice.OneIn(10)) {
        const std::string saved = graph.ExportText(actor);
        actor.brain = {};
        if (!graph.ImportText(actor, saved) || actor.brain != before) broken = "the save " + saved;
      }
      if (tick == 60) {
        graph.Adopt(actor, std::exchange(graph, BuildPlain<SizedActor>(random)));
        if (actor.brain != before) broken = "a reload of the same file";
      }
      const int length = RollTickLength(dice);
      graph.Update(actor, InSeconds(length));
      model.Tick(length);
      if (actor.mind.trace != model.mind.trace) broken = "the calls";
      if (!std::ranges::equal(graph.ActiveNames(actor), model.Names())) broken = "the states";
      if (random.hasExpressions && (graph.Variable(actor, "V0") != model.variables[0] ||
                                    graph.Variable(actor, "V1") != model.variables[1]))
        broken = "the variables";
    }
    CAPTURE(tick);
    REQUIRE(broken == "");  // NOLINT(readability-container-size-empty): a failure shows it
  }
  CHECK(results.size() == 4);
}

TEST_CASE("With every construct, a crowd equals single updates, and a copy rolls back") {
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Dice dice{seed};
    const RandomGraph random = seed % 3 == 0 ? WithDiceAndSend(dice, seed % 4 != 0)
                                             : WithEveryConstruct(dice, seed % 4 != 0);
    const auto graph = BuildPlain<SizedActor>(random);
    std::vector<SizedActor> crowd = Populate(graph, random.count, seed % 10 == 0 ? 300 : 20);
    for (int tick = 0; tick < 5; ++tick) graph.Update(std::span{crowd}, kStep);
    std::vector<SizedActor> rolledBack = crowd;
    for (int tick = 0; tick < 25; ++tick) graph.Update(std::span{crowd}, kStep);
    for (SizedActor& actor : rolledBack) {
      for (int tick = 0; tick < 25; ++tick) graph.Update(actor, kStep);
    }
    CAPTURE(seed, random.Text());
    REQUIRE(std::ranges::equal(crowd, rolledBack, Same<SizedActor>));
  }
}

TEST_CASE("An agent with memory survives a reload or a save into any other graph") {
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Dice dice{seed};
    const RandomGraph first = WithEveryConstruct(dice, false);
    RandomGraph second = first;
    Dice edits{seed + 1000};
    // The same states, with fewer rules and in another order.
    for (RandomGraph::Section& section : second.sections) {
      std::erase_if(section.rules, [&edits](const auto&) { return edits.OneIn(3); });
      if (edits.OneIn(2)) std::ranges::reverse(section.rules);
    }
    const auto old = BuildPlain<SizedActor>(first);
    const auto fresh = BuildPlain<SizedActor>(second);
    SizedActor adopted{Mind{{seed}}};
    old.Start(adopted);
    for (int tick = 0; tick < 30; ++tick) old.Update(adopted, kStep);
    SizedActor imported{adopted.mind};
    CAPTURE(seed, first.Text(), second.Text());
    REQUIRE(fresh.ImportText(imported, old.ExportText(adopted)));
    REQUIRE(fresh.Adopt(adopted, old));
    REQUIRE(fresh.ExportText(imported) == fresh.ExportText(adopted));
  }
}

// Games replay recorded input across platforms. Only a release may pin this number anew.
TEST_CASE("Every construct plays out the same on every platform") {
  Hash hash;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    Dice dice{seed};
    const RandomGraph random =
        seed < 12 ? WithEveryConstruct(dice, false) : WithDiceAndSend(dice, false);
    const auto graph =
        Build<SizedActor>(random, [&](SizedActor& actor, Call call, int state, Context& context) {
          hash.Mix(actor.mind.dice.seed);
          hash.Mix(actor.mind.trace);
          return Think(actor, call, state, random, context);
        });
    std::vector<SizedActor> crowd = Populate(graph, random.count, 300);
    for (int tick = 0; tick < 20; ++tick) graph.Update(std::span{crowd}, kStep);
    for (const SizedActor& actor : crowd) {
      for (const char letter : graph.ExportText(actor))
        hash.Mix(static_cast<unsigned char>(letter));
    }
  }
  std::printf("every construct hash %llu\n", static_cast<unsigned long long>(hash.value));
  CHECK(hash.value == 9414622521504350027U);
}

TEST_CASE("Recording changes nothing, and tells the same of an agent in a crowd as alone") {
  const Misuses misuse;
  std::set<stance::RuleStatus> statuses;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Dice dice{seed};
    const RandomGraph random =
        seed < 40 ? WithEveryConstruct(dice, false) : WithDiceAndSend(dice, false);
    Hash orders[2];
    const auto build = [&](Hash& order) {
      return Build<SizedActor>(random,
                               [&](SizedActor& actor, Call call, int state, Context& context) {
                                 order.Mix(actor.mind.dice.seed);
                                 return Think(actor, call, state, random, context);
                               });
    };
    const stance::Graph<SizedActor> graphs[] = {build(orders[0]), build(orders[1]),
                                                BuildPlain<SizedActor>(random)};
    std::vector<SizedActor> plain = Populate(graphs[0], random.count, 12);
    std::vector<SizedActor> recorded = Populate(graphs[1], random.count, 12);
    SizedActor alone = recorded[3];
    stance::TickRecorder inCrowd, byItself;
    inCrowd.Follow({graphs[1], recorded[3]});
    byItself.Follow({graphs[2], alone});
    CAPTURE(seed, random.Text());
    for (int tick = 0; tick < 30; ++tick) {
      graphs[0].Update(std::span{plain}, kStep);
      graphs[1].Update(std::span{recorded}, kStep);
      graphs[2].Update(alone, kStep);
      REQUIRE(ToString(inCrowd) == ToString(byItself));
      for (const stance::RuleRecord& rule : inCrowd.LastTick().rules) statuses.insert(rule.status);
    }
    REQUIRE(std::ranges::equal(plain, recorded, Same<SizedActor>));
    REQUIRE(Same(alone, plain[3]));
    REQUIRE(orders[0].value == orders[1].value);
  }
  CHECK(statuses.size() == 8);
}
