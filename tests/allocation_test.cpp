#include <cstdlib>
#include <new>
#include <stance/fsm.hpp>
#include <stance/graph.hpp>
#include <stance/inspect.hpp>

#include "support/test.hpp"

namespace {

std::size_t allocations = 0;

template <class TWork>
std::size_t AllocationsIn(TWork work) {
  const std::size_t before = allocations;
  work();
  return allocations - before;
}

}  // namespace

// Not inlined, or g++ takes the pair for a mismatched new and free.
STANCE_DETAIL_NOINLINE void* operator new(std::size_t size,
                                          const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size + 1);
}
STANCE_DETAIL_NOINLINE void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc{};
}
STANCE_DETAIL_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
STANCE_DETAIL_NOINLINE void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

TEST_CASE("The counter sees an allocation") {
  CHECK(AllocationsIn([] { operator delete(operator new(1)); }) == 1);
}

TEST_CASE("Changes and buffer updates allocate nothing") {
  using Machine = stance::WithDefault<stance::StateMachine<stance::State>>;
  using Named = stance::KeyedStateMachine<std::string, stance::State>;
  constexpr const char* kLongKey = "a key too long for a string's own storage";
  stance::StateBehaviour idle;
  stance::DelegateState attack;
  Machine machine{idle};
  Named named{kLongKey, idle};
  stance::InputBuffer<Machine> buffer{machine};
  stance::InputBuffer<Named> namedBuffer{named};
  stance::StateSelector<stance::State> selector;
  int heard = 0;
  machine.SetObserver([&](const auto&) { ++heard; });
  named.SetObserver([&](const auto&) { ++heard; });
  attack.onExit = [&] { machine.ForceSetState(idle); };
  selector.Add(1, attack);
  namedBuffer.Buffer(kLongKey, 1);

  CHECK(AllocationsIn([&] {
          machine.TrySetState(selector);
          machine.Update(0.1f);
          machine.TryResetState({&idle, &attack});
          buffer.Buffer(attack, 1);
          buffer.Update(0.1f);
          buffer.TryEnterStateOrForceDefault();
          machine.Restore(machine.Save());
          named.TryResetState({"unknown, and just as long as the other", kLongKey});
          namedBuffer.Update(0.1f);
          namedBuffer.Buffer(kLongKey, 1);
        }) == 0);
  CHECK(heard == 9);
}

TEST_CASE("A graph's ticks, events and changes allocate nothing") {
  struct Guard {
    stance::GraphInstance brain;
  };
  stance::Bindings<Guard> bindings{&Guard::brain};
  bindings.AddState("Combat").OnExit(
      [](Guard&, stance::HookContext& context) { context.Send("Hit"); });
  bindings.AddState("AChildWithAVeryLongName");
  bindings.AddState("Stagger").OnStay(
      [](Guard&, stance::HookContext& context) { context.ForceSetState("Back"); });
  bindings.AddValue("Wait", [](Guard&) { return 0.1f; });
  bindings.AddEvent("Hit");
  auto graph = *stance::ParseGraph(
      bindings,
      "[Combat]\nHit & after Wait > Stagger\n[Combat.AChildWithAVeryLongName]\n[Stagger]");
  int heard = 0;
  graph.SetObserver([&](Guard&, const stance::GraphChangeReport&) { ++heard; });
  std::vector<Guard> guards(300);
  stance::ChangeLog log;
  log.Follow({graph, guards[0]});

  CHECK(AllocationsIn([&] {
          for (Guard& guard : guards) {
            graph.Start(guard, "combat.achildwithaverylongnameState");
            graph.Buffer(guard, "Hit", 1);
            graph.Update(guard, 0.1f);
          }
          graph.Update(std::span{guards}, 0.1f);
          graph.TryResetState(guards[0], "Stagger");
        }) == 0);
  CHECK(heard == 901);
}

TEST_CASE("Memory, choices, actions and Dispatch allocate nothing") {
  struct Boss {
    stance::SizedGraphInstance<256> brain;
    int played = 0;
  };
  stance::Bindings<Boss> bindings{&Boss::brain};
  bindings.AllowUnboundStates();
  bindings.SetSeed([](const Boss&) { return 1U; });
  bindings.AddValue("Played", &Boss::played);
  bindings.AddAction("Play", [](Boss& boss, std::string_view) { ++boss.played; });
  bindings.AddStateEvent<int>("Hit");
  const auto graph = *stance::ParseGraph(bindings, R"(
[AnyState]
Hit > push Stagger
[Idle]
once Played >= 0 for 100ms & after 100ms..200ms > Choose
[Choose] instant
> Slam: 1 max 1 | Idle: Played
[Slam] cooldown 1s
on enter Play("a text that is too long for a small string")
[Stagger]
> Resume
)");
  std::vector<Boss> bosses(300);
  CHECK(AllocationsIn([&] {
          for (Boss& boss : bosses) graph.Start(boss);
          for (int tick = 0; tick < 3; ++tick) graph.Update(std::span{bosses}, 0.1f);
          graph.Dispatch(bosses[0], "Hit", 12);
          graph.Update(bosses[0], 0.1f);
        }) == 0);
  CHECK(bosses[0].played == 2);
}

TEST_CASE("A history, a timer and several presses allocate nothing") {
  stance::State states[6];
  stance::WithHistory<stance::StateMachine<stance::State>> machine{states[0]};
  stance::PriorityInputBuffer presses{machine};
  stance::StateTimer timer;
  const auto play = [&] {
    for (stance::State& state : states) presses.Buffer(state, 1);
    presses.Restore(presses.Save());
    while (presses.Update(0.1f)) timer.Update(0.1f);
    machine.Restore(machine.Save());
    machine.TryResumeLastState();
  };
  CHECK(AllocationsIn(play) == 0);
  CHECK(machine.CurrentState() == &states[3]);
}

TEST_CASE("A log allocates nothing once it is watching or following") {
  stance::State state;
  stance::KeyedStateMachine<long long, stance::State> machine;
  for (long long key = 0; key < 300; ++key) machine.Add(key << 54, state);
  stance::ChangeLog log{8};
  log.Follow(stance::AnyStateMachine{machine});
  stance::InputBuffer press{machine};
  stance::ChangeLog follower{8};
  follower.Follow(stance::AnyStateMachine{machine, press});
  const auto play = [&] {
    for (long long key = 0; key < 310; ++key) {
      machine.TrySetState(key << 54);
      press.Buffer(key, 1);
    }
  };
  CHECK(AllocationsIn(play) == 0);
  CHECK(log.size() == 8);
  CHECK(follower[7].IsAboutPress());
}

TEST_CASE("Regions, variables and events with data allocate nothing") {
  struct Player {
    stance::GraphInstance brain;
  };
  stance::Bindings<Player> bindings{&Player::brain};
  bindings.AllowUnboundStates();
  bindings.AddEvent<float>("Hit").Field("Damage", [](float damage) { return damage; });
  const auto graph = *stance::ParseGraph(bindings, R"(
var Health = 9
[AnyState]
Hit do Health -= Hit.Damage
Health <= 0 -> Dead
[Alive] parallel
[Alive.Legs.Run]
Hit or Health < 5 -> push Limp
[Alive.Legs.Limp]
after Health / 100 -> Resume
[Alive.Gun] history
[Alive.Gun.Ready] instant
in Limp -> Ready
[Dead] final
)");
  std::vector<Player> players(300);
  stance::ChangeLog log{1};
  log.Follow({graph, players[0]});
  CHECK(AllocationsIn([&] {
          for (Player& player : players) graph.Start(player), graph.Buffer(player, "Hit", 1.0f, 1);
          for (int tick = 0; tick < 3; ++tick) {
            for (Player& player : players) graph.Send(player, "Hit", 3.0f);
            graph.Update(std::span{players}, 0.1f);
          }
        }) == 0);
  CHECK(graph.CurrentName(players[299]) == "Dead");
}

TEST_CASE("A thousand rules that act on one event allocate nothing") {
  struct Player {
    stance::GraphInstance brain;
  };
  stance::Bindings<Player> bindings{&Player::brain};
  bindings.AllowUnboundStates();
  bindings.AddEvent("Hit");
  std::string text = "var Runs = 0\n[Idle]\n";
  for (int rule = 0; rule < 1000; ++rule) text += "Hit do Runs += 1\n";
  const auto graph = *stance::ParseGraph(bindings, text);
  Player player;
  graph.Start(player);
  graph.Send(player, "Hit");
  CHECK(AllocationsIn([&] { graph.Update(player, 0.1f); }) == 0);
  CHECK(graph.Variable(player, "Runs") == 1000);
}

TEST_CASE("Phases and restores allocate nothing") {
  struct Player {
    stance::GraphInstance brain;
    int calls = 0;
  };
  stance::Bindings<Player> bindings{&Player::brain};
  bindings.AllowUnboundStates();
  bindings.AddPhase("Draw");
  bindings.AddState("Cast").On("Draw", [](Player& player) { ++player.calls; });
  bindings.AddEffect("Show", [](Player& player) { ++player.calls; });
  const auto graph = *stance::ParseGraph(bindings, R"(
[Cast]
once on enter Show
once on exit Show
after 1s -> push Rest
[Rest]
on enter Show
)");
  std::vector<Player> players(300);
  for (Player& player : players) graph.Start(player);
  stance::ChangeLog log;
  log.Follow({graph, players[0]});
  graph.Update(players[1], 1);
  CHECK(AllocationsIn([&] {
          graph.Run(players, "Draw", 0.1f);
          graph.Run(players[0], "Draw", 0.1f);
          graph.Restore(players[0], players[1].brain);
          graph.Restore(players[0], "Cast", 5);
        }) == 0);
  CHECK(players[0].calls == 6);
  CHECK(log.size() == 2);
}
