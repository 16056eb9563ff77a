#include <barrier>
#include <thread>

#include "crowd/stance_player.hpp"

namespace {

using namespace crowd;

constexpr const char* kRules = R"(
[Idle]
DistBelow(200) > Pursue
TimerAbove(30) > Patrol
[Patrol]
HpBelow(25) > Flee
DistBelow(200) > Pursue
Chance(3) > Idle
[Pursue]
HpBelow(25) > Flee
DistBelow(20) > Attack
Chance(2) > Patrol
[Attack]
HpBelow(1) > Dead
HpBelow(25) > Flee
Chance(4) > Dead
[Flee]
HpBelow(10) > Dead
DistAbove(400) > Idle
[Dead]
TimerAbove(40) > Idle
Chance(2) > Idle
)";

template <class TAgent>
struct Batched {
  using Agent = TAgent;
  void Start(Agent& agent) { graph.Start(agent, "Idle"); }
  void Tick(std::span<Agent> agents) { graph.Update(agents, kDt); }
  stance::Graph<Agent> graph = MakeGraph<Agent>(kRules);
};

struct OneByOne : Batched<Brained> {
  void Tick(std::span<Agent> agents) {
    for (Agent& agent : agents) graph.Update(agent, kDt);
  }
};

/// As the manual teaches: the default instance, and the vector itself.
struct Roomy : Body {
  stance::GraphInstance brain;
};
struct InVector : Batched<Roomy> {
  void Tick(std::vector<Agent>& agents) { graph.Update(agents, kDt); }
};

/// A standing worker takes the second half, as a job system would.
struct TwoThreads : Batched<Brained> {
  ~TwoThreads() {
    share = {};
    meeting.arrive_and_wait();
    worker.join();
  }
  void Tick(std::span<Agent> agents) {
    share = agents.subspan(agents.size() / 2);
    meeting.arrive_and_wait();
    graph.Update(agents.first(agents.size() / 2), kDt);
    meeting.arrive_and_wait();
  }

  std::span<Agent> share;
  std::barrier<> meeting{2};
  std::thread worker{[this] {
    for (meeting.arrive_and_wait(); !share.empty(); meeting.arrive_and_wait()) {
      graph.Update(share, kDt);
      meeting.arrive_and_wait();
    }
  }};
};

const bool kRegistered = Register<Batched<Brained>>(kSmall, "Stance") &&
                         Register<Batched<Brained>>(kCrowd, "Stance", 0.80) &&
                         Register<OneByOne>(kCrowd, "Stance, one call each") &&
                         Register<TwoThreads>(kCrowd, "Stance, two threads") &&
                         Register<Batched<Brained>>(kHuge, "Stance", 1.0) &&
                         Register<InVector>(kDefault, "Stance", 1.0) &&
                         Register<Batched<Brained>>(kSquads, "Stance", 2.0) &&
                         Register<Batched<Large<Brained>>>(kLarge, "Stance", 1.2);

}  // namespace
