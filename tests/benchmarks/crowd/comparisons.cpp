// The six-state crowd, with each trigger written as a comparison on a member.

#include "crowd/stance_player.hpp"

namespace {

using namespace crowd;

// A chance of N in 256 is `Rng < N * 2^24`.
constexpr const char* kRules = R"(
TwoIn256 = 33554432
ThreeIn256 = 50331648
FourIn256 = 67108864
[Idle]
Dist < 200 -> Pursue
Timer > 30 -> Patrol
[Patrol]
Hp < 25 -> Flee
Dist < 200 -> Pursue
Rng < ThreeIn256 -> Idle
[Pursue]
Hp < 25 -> Flee
Dist < 20 -> Attack
Rng < TwoIn256 -> Patrol
[Attack]
Hp < 1 -> Dead
Hp < 25 -> Flee
Rng < FourIn256 -> Dead
[Flee]
Hp < 10 -> Dead
Dist > 400 -> Idle
[Dead]
Timer > 40 -> Idle
Rng < TwoIn256 -> Idle
)";

struct Batched {
  using Agent = Brained;
  void Start(Agent& agent) { graph.Start(agent, "Idle"); }
  void Tick(std::span<Agent> agents) { graph.Update(agents, kDt); }
  stance::Graph<Agent> graph = MakeGraph<Agent>(kRules);
};

struct OneByOne : Batched {
  void Tick(std::span<Agent> agents) {
    for (Agent& agent : agents) graph.Update(agent, kDt);
  }
};

const bool kRegistered = Register<Batched>(kCrowd, "Stance, comparisons", 0.80) &&
                         Register<OneByOne>(kCrowd, "Stance, comparisons, one call each", 1.7);

}  // namespace
