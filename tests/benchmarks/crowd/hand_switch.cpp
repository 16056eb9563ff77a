#include "crowd/workload.hpp"

namespace {

using namespace crowd;

/// As large as Stance's agent, and it too keeps a time in state.
struct Small : Body {
  State state = Idle;
  float time = 0;
  std::array<char, 24> unused{};
};
static_assert(sizeof(Small) == 64);

template <State kState>
[[gnu::always_inline]] inline void TickIn(Small& agent) {
  agent.Stay<kState>();
  const auto go = [&]<State kNext>() {
    agent.Exit(kState);
    agent.state = kNext;
    agent.time = 0;
    agent.Enter(kNext);
  };
  agent.Decide<kState>(go, [] {});
}

template <class TAgent>
struct Switch {
  using Agent = TAgent;
  void Start(Agent& /*agent*/) {}
  void Tick(std::vector<Agent>& agents) {
    for (Agent& agent : agents) {
      agent.time += kDt;
      // clang-format off
      switch (agent.state) {
        case Idle: TickIn<Idle>(agent); break;
        case Patrol: TickIn<Patrol>(agent); break;
        case Pursue: TickIn<Pursue>(agent); break;
        case Attack: TickIn<Attack>(agent); break;
        case Flee: TickIn<Flee>(agent); break;
        case Dead: TickIn<Dead>(agent); break;
      }
      // clang-format on
    }
  }
};

const bool kRegistered =
    Register<Switch<Small>>(kSmall, "switch") && Register<Switch<Small>>(kCrowd, "switch") &&
    Register<Switch<Small>>(kHuge, "switch") && Register<Switch<Small>>(kSquads, "switch") &&
    Register<Switch<Large<Small>>>(kLarge, "switch") &&
    Register<Switch<Large<Small, sizeof(Body) + 256>>>(kDefault, "switch");

}  // namespace
