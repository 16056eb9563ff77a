#include <boost/statechart/custom_reaction.hpp>
#include <boost/statechart/event.hpp>
#include <boost/statechart/simple_state.hpp>
#include <boost/statechart/state_machine.hpp>

#include "crowd/workload.hpp"
#include "statechart.hpp"

namespace {

using namespace crowd;
namespace sc = boost::statechart;

struct Step : sc::event<Step> {
  explicit Step(Body& agent) : body{agent} {}
  Body& body;
};

template <State kState>
struct In;

struct Machine : sc::state_machine<Machine, In<Idle>, StatePool> {
  float time = 0;
};

template <State kState>
struct In : sc::simple_state<In<kState>, Machine> {
  using reactions = sc::custom_reaction<Step>;

  sc::result react(const Step& step) {
    step.body.Stay<kState>();
    const auto go = [&]<State kNext>() {
      step.body.Exit(kState);
      step.body.Enter(kNext);
      this->outermost_context().time = 0;
      return this->template transit<In<kNext>>();
    };
    return step.body.Decide<kState>(go, [this] { return this->discard_event(); });
  }
};

struct Statechart {
  struct Agent : Body {
    Machine machine;
  };
  void Start(Agent& agent) { agent.machine.initiate(); }
  void Tick(std::vector<Agent>& agents) {
    for (Agent& agent : agents) {
      agent.machine.time += kDt;
      agent.machine.process_event(Step{agent});
    }
  }
};

const bool kRegistered = Register<Statechart>(kCrowd, "Boost.Statechart");

}  // namespace
