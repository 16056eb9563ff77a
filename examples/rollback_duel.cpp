// Two players, whose presses reach each other late. Each side guesses "no press", and when the
// truth arrives it copies the world back and plays those ticks again.

#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <random>
#include <stance/graph.hpp>
#include <vector>

constexpr const char* kRules = R"(
event Attack, Guard, Hit

[AnyState]
Hit -> Stagger

[Idle]
Attack -> Swing
Guard -> Block

[Swing]
[Swing.Windup]
after 200ms -> Strike
[Swing.Strike]
after 150ms -> Idle

[Block]
after 400ms -> Idle

[Stagger]
after 300ms -> Idle
)";

constexpr std::size_t kTicks = 1200;
enum class Press { Nothing, Attack, Guard };
using Presses = std::array<Press, 2>;

struct Fighter {
  stance::GraphInstance brain;
  std::int32_t health = 100;
  std::int32_t striking = 0;
};
using World = std::array<Fighter, 2>;  // No pointers, so a copy is a snapshot.
using Graph = stance::Graph<Fighter>;

void Tick(const Graph& graph, World& world, Presses presses) {
  for (std::size_t i = 0; i < 2; ++i) {
    if (presses[i] == Press::Nothing) continue;
    graph.Buffer(world[i], presses[i] == Press::Attack ? "Attack" : "Guard", 0.15f);
  }
  graph.Update(std::span{world}, 1.0f / 60);
  for (std::size_t i = 0; i < 2; ++i) {
    Fighter& other = world[1 - i];
    if (std::exchange(world[i].striking, 0) == 0 || graph.IsIn(other, "Block")) continue;
    other.health -= 5;
    graph.Send(other, "Hit");
  }
}

/// Plays the match as `self` sees it, with the other's presses `delay` ticks late.
std::uint32_t Play(const Graph& graph, const std::vector<Presses>& truth, std::size_t self,
                   std::size_t delay) {
  std::vector<Presses> known(kTicks);
  std::vector<World> before(kTicks + 1);  // The world before each tick.
  for (Fighter& fighter : before[0]) graph.Start(fighter, "Idle");

  int rollbacks = 0;
  for (std::size_t now = 0; now < kTicks + delay; ++now) {
    std::size_t from = now;
    if (now < kTicks) known[now][self] = truth[now][self];
    if (now >= delay && known[now - delay] != truth[now - delay]) {
      from = now - delay;
      known[from] = truth[from];
      ++rollbacks;
    }
    for (std::size_t tick = from; tick <= now && tick < kTicks; ++tick) {
      before[tick + 1] = before[tick];
      Tick(graph, before[tick + 1], known[tick]);
    }
  }

  const World& end = before[kTicks];
  std::uint32_t checksum = 2166136261;
  for (const auto byte : std::bit_cast<std::array<std::uint8_t, sizeof(World)>>(end)) {
    checksum = (checksum ^ byte) * 16777619;
  }
  std::printf("player %zu: input %zu ticks late, %d rollbacks, health %d to %d, checksum %08x\n",
              self + 1, delay, rollbacks, end[0].health, end[1].health, checksum);
  return checksum;
}

int main() {
  stance::Bindings<Fighter> bindings{&Fighter::brain};
  for (const char* state : {"Idle", "Swing", "Windup", "Block", "Stagger"})
    bindings.AddState(state);
  bindings.AddState("Strike").OnEnter([](Fighter& fighter) { fighter.striking = 1; });
  for (const char* event : {"Attack", "Guard", "Hit"}) bindings.AddEvent(event);
  const auto loaded = stance::ParseGraph(bindings, kRules);
  if (!loaded) {
    std::puts(loaded.Report().c_str());
    return 1;
  }

  std::mt19937 random{7};
  std::vector<Presses> truth(kTicks);
  for (Presses& presses : truth) {
    for (Press& press : presses) {
      const auto roll = random() % 60;
      press = roll < 2 ? Press::Attack : roll < 3 ? Press::Guard : Press::Nothing;
    }
  }

  const std::uint32_t first = Play(*loaded, truth, 0, 3);
  const bool agree = first == Play(*loaded, truth, 1, 7);
  std::puts(agree ? "Both sides agree." : "The sides disagree.");
  return agree ? 0 : 1;
}
