// The crowd again, with parents, timers and an event. Each tick, one agent in 64 is hit.

#include "crowd/stance_player.hpp"

namespace {

using namespace crowd;

constexpr const char* kRules = R"(
[AnyState]
Hit & HpBelow(40) -> Dead
[Calm]
DistBelow(200) -> Combat
[Calm.Idle]
after 500ms -> Patrol
[Calm.Patrol]
Chance(3) -> Idle
[Combat]
HpBelow(25) -> Flee
after 1s -> Calm
[Combat.Pursue]
DistBelow(20) -> Attack
[Combat.Attack]
Chance(4) -> Dead
[Flee]
DistAbove(400) -> Calm
[Dead]
after 700ms -> Calm
)";

struct Stance {
  struct Agent : Body {
    stance::SizedGraphInstance<48> brain;
  };
  void Start(Agent& agent) { graph.Start(agent, "Calm"); }
  void Tick(std::span<Agent> agents) {
    for (std::size_t i = tick++ % 64; i < agents.size(); i += 64) graph.Send(agents[i], hit);
    graph.Update(agents, kDt);
  }
  stance::Graph<Agent> graph = MakeGraph<Agent>(kRules);
  stance::EventId hit = graph.FindEvent("Hit");
  std::size_t tick = 0;
};

struct Switch {
  struct Agent : Body {
    void Go(State next) {
      Exit(state);
      if (state != Pursue || next != Attack) parentTicks = 0;
      state = next;
      ticks = 0;
      Enter(next);
    }

    /// The rules of [AnyState] and of the parent. True if one fired.
    template <State kState>
    [[gnu::always_inline]] bool StayOrLeave(bool wasHit) {
      Stay<kState>();
      constexpr bool kCombat = kState == Pursue || kState == Attack;
      if (wasHit && hp < 40 && kState != Dead) return Go(Dead), true;
      if (kState <= Patrol && dist < 200) return Go(Pursue), true;
      if (kCombat && hp < 25) return Go(Flee), true;
      if (kCombat && parentTicks >= 60) return Go(Idle), true;
      return false;
    }

    void Tick() {
      ++ticks;
      ++parentTicks;
      // clang-format off
      switch (state) {
        case Idle: if (!StayOrLeave<Idle>(hit) && ticks >= 30) Go(Patrol); break;
        case Patrol: if (!StayOrLeave<Patrol>(hit) && Chance(3)) Go(Idle); break;
        case Pursue: if (!StayOrLeave<Pursue>(hit) && dist < 20) Go(Attack); break;
        case Attack: if (!StayOrLeave<Attack>(hit) && Chance(4)) Go(Dead); break;
        case Flee: if (!StayOrLeave<Flee>(hit) && dist > 400) Go(Idle); break;
        case Dead: if (!StayOrLeave<Dead>(hit) && ticks >= 42) Go(Idle); break;
      }
      // clang-format on
      // If another rule changed the state, the event gets a turn of its own.
      if (std::exchange(hit, false) && ticks == 0 && hp < 40 && state != Dead) Go(Dead);
    }

    State state = Idle;
    int ticks = 0;
    int parentTicks = 0;
    bool hit = false;
    std::array<char, 35> unused{};
  };
  static_assert(sizeof(Agent) == sizeof(Stance::Agent));

  void Start(Agent& /*agent*/) {}
  void Tick(std::span<Agent> agents) {
    for (std::size_t i = tick++ % 64; i < agents.size(); i += 64) agents[i].hit = true;
    for (Agent& agent : agents) agent.Tick();
  }
  std::size_t tick = 0;
};

const bool kRegistered = Register<Switch>(kNested, "switch") && Register<Stance>(kNested, "Stance");

}  // namespace
