#include "crowd/workload.hpp"
#include "msm.hpp"

namespace {

using namespace crowd;
using boost::msm::front::none;
using boost::msm::front::Row;

/// The event carries the agent, so that a machine holds no pointer.
struct Step {
  Body& body;
};

template <State kState>
struct In : boost::msm::front::state<> {
  template <class TEvent, class TMachine>
  void on_entry(const TEvent& /*start*/, TMachine& /*machine*/) {}
  template <class TMachine>
  void on_entry(const Step& step, TMachine& machine) {
    machine.time = 0;
    step.body.Enter(kState);
  }
  template <class TEvent, class TMachine>
  void on_exit(const TEvent& /*stop*/, TMachine& /*machine*/) {}
  template <class TMachine>
  void on_exit(const Step& step, TMachine& /*machine*/) {
    step.body.Exit(kState);
  }
};

template <auto kTest>
struct When {
  template <class... TRest>
  bool operator()(const Step& step, TRest&... /*rest*/) const {
    return kTest(step.body);
  }
};

// clang-format off
template <int kN> constexpr bool HpBelow(Body& body) { return body.hp < kN; }
template <int kN> constexpr bool DistBelow(Body& body) { return body.dist < kN; }
template <int kN> constexpr bool DistAbove(Body& body) { return body.dist > kN; }
template <int kN> constexpr bool TimerAbove(Body& body) { return body.timer > kN; }
template <int kN> bool Chance(Body& body) { return body.Chance(kN); }
template <State kState> bool StayAndPass(Body& body) { return body.Stay<kState>(), false; }
// clang-format on

template <State kFrom, auto kTest, State kTo>
using Rule = Row<In<kFrom>, Step, In<kTo>, none, When<kTest>>;
/// The stay is a first guard that never holds, so a tick is one dispatch and not two.
template <State kState>
using Stay = Row<In<kState>, Step, none, none, When<StayAndPass<kState>>>;

struct Front : FastFront<Front> {
  using initial_state = In<Idle>;
  // MSM tries rows from the bottom up.
  // clang-format off
  using transition_table = boost::mp11::mp_reverse<boost::mp11::mp_list<
      Stay<Idle>, Rule<Idle, DistBelow<200>, Pursue>, Rule<Idle, TimerAbove<30>, Patrol>,
      Stay<Patrol>, Rule<Patrol, HpBelow<25>, Flee>, Rule<Patrol, DistBelow<200>, Pursue>, Rule<Patrol, Chance<3>, Idle>,
      Stay<Pursue>, Rule<Pursue, HpBelow<25>, Flee>, Rule<Pursue, DistBelow<20>, Attack>, Rule<Pursue, Chance<2>, Patrol>,
      Stay<Attack>, Rule<Attack, HpBelow<1>, Dead>, Rule<Attack, HpBelow<25>, Flee>, Rule<Attack, Chance<4>, Dead>,
      Stay<Flee>, Rule<Flee, HpBelow<10>, Dead>, Rule<Flee, DistAbove<400>, Idle>,
      Stay<Dead>, Rule<Dead, TimerAbove<40>, Idle>, Rule<Dead, Chance<2>, Idle>>>;
  // clang-format on
  float time = 0;
};

struct Msm {
  struct Agent : Body {
    FastBackEnd<Front> machine;
    std::array<char, (sizeof machine < 32 ? 32 - sizeof machine : 0)> unused{};
  };
  void Start(Agent& agent) { agent.machine.start(); }
  void Tick(std::vector<Agent>& agents) {
    for (Agent& agent : agents) {
      agent.machine.time += kDt;
      agent.machine.process_event(Step{agent});
    }
  }
};

const bool kRegistered = Register<Msm>(kSmall, kMsmName) && Register<Msm>(kCrowd, kMsmName) &&
                         Register<Msm>(kHuge, kMsmName) && Register<Msm>(kSquads, kMsmName);

}  // namespace
