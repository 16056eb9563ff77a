#include "graph/random_actors.hpp"

using namespace test;

namespace {

/// Each state has a pair of effects, and some have a pair with `once` too.
std::string WithEffects(const RandomGraph& random, Dice& dice, std::vector<bool>& hasOnce) {
  std::string text = random.Text();
  for (int state = 0; state < random.count; ++state) {
    const std::string number = std::to_string(state);
    std::string lines = "\non enter Fx(" + number + ", 1)\non exit Fx(" + number + ", -1)";
    hasOnce.push_back(dice.OneIn(2));
    if (hasOnce.back())
      lines += "\nonce on enter Held(" + number + ", 1)\nonce on exit Held(" + number + ", -1)";
    text.insert(text.find('\n', text.find('[' + random.FullName(state) + ']')), lines);
  }
  return text;
}

}  // namespace

TEST_CASE("After any ticks and restores, the effects that have begun are the active states'") {
  const Misuses misuse;
  int changes = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Dice dice{seed};
    RandomGraph random{dice};
    if (seed % 3 != 0) random.UseRegions(dice, seed % 3 == 1);
    random.UseEveryConstruct(dice);
    random.UseExpressions(dice);
    random.UseDiceAndSend(dice);
    std::vector<bool> hasOnce;
    random.editedText = WithEffects(random, dice, hasOnce);
    INFO(seed << '\n' << random.editedText);
    using Large = ActorWith<stance::SizedGraphInstance<2048>>;
    const auto graph = BuildPlain<Large>(random);

    Large client{Mind{{seed}}}, server{Mind{{seed + 1}}};
    graph.Start(server);
    for (int step = 0; step < 60; ++step) {
      const std::string before{graph.CurrentName(client)};
      const int kind = dice.Roll(8);
      Large& ticked = kind % 2 == 0 ? client : server;
      if (kind == 0) {
        REQUIRE(graph.Restore(client, server.brain));
        REQUIRE(client.brain == server.brain);
        REQUIRE(client.shown == server.shown);
      } else if (kind == 1) {
        REQUIRE(graph.ImportText(client, graph.ExportText(server)));
        REQUIRE(client.shown == server.shown);
      } else if (kind == 2) {
        const std::string state = StateName(dice.Roll(random.count));
        const float seconds = static_cast<float>(dice.Roll(30)) * kStep;
        REQUIRE(graph.Restore(client, state, seconds));
        REQUIRE(std::abs(graph.TimeInState(client, state) - seconds) < 1e-6f);
      } else {
        graph.Send(ticked, EventName(dice.Roll(kEvents)));
        graph.Update(ticked, InSeconds(RollTickLength(dice)));
      }
      changes += kind <= 2 && graph.CurrentName(client) != before ? 1 : 0;

      REQUIRE(graph.Restore(client, client.brain));  // What a graph has made is never refused.
      for (int state = 0; state < random.count; ++state) {
        const auto index = static_cast<std::size_t>(state);
        const int isIn = graph.IsIn(client, StateName(state)) ? 1 : 0;
        REQUIRE(client.shown.effects[index] == isIn);
        REQUIRE(client.shown.held[index] >= (hasOnce[index] ? isIn : 0));
        REQUIRE(client.shown.held[index] <= 1);
      }
    }
    REQUIRE(graph.Restore(client, decltype(client.brain){}));
    REQUIRE(client.shown == Shown{});
  }
  CHECK(changes > 1000);
}
