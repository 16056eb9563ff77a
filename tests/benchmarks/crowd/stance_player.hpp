#pragma once

#include <stance/graph.hpp>

#include "crowd/workload.hpp"

namespace crowd {

struct Brained : Body {
  stance::SizedGraphInstance<32> brain;
};

template <class TAgent, State kState>
void BindState(stance::Bindings<TAgent>& bindings, const char* name) {
  bindings.AddState(name)
      .OnEnter([](TAgent& agent) { agent.Enter(kState); })
      .OnStay([](TAgent& agent) { agent.template Stay<kState>(); })
      .OnExit([](TAgent& agent) { agent.Exit(kState); });
}

/// The rules and their numbers come from text, at run time.
template <class TAgent>
stance::Graph<TAgent> MakeGraph(const char* text) {
  stance::Bindings<TAgent> bindings{&TAgent::brain};
  BindState<TAgent, Idle>(bindings, "Idle");
  BindState<TAgent, Patrol>(bindings, "Patrol");
  BindState<TAgent, Pursue>(bindings, "Pursue");
  BindState<TAgent, Attack>(bindings, "Attack");
  BindState<TAgent, Flee>(bindings, "Flee");
  BindState<TAgent, Dead>(bindings, "Dead");
  bindings.AddTrigger("HpBelow", [](const TAgent& agent, int n) { return agent.hp < n; });
  bindings.AddTrigger("DistBelow", [](const TAgent& agent, int n) { return agent.dist < n; });
  bindings.AddTrigger("DistAbove", [](const TAgent& agent, int n) { return agent.dist > n; });
  bindings.AddTrigger("TimerAbove", [](const TAgent& agent, int n) { return agent.timer > n; });
  bindings.AddTrigger("Chance", [](const TAgent& agent, int p) { return agent.Chance(p); });
  bindings.AddValue("Hp", &TAgent::hp);
  bindings.AddValue("Dist", &TAgent::dist);
  bindings.AddValue("Timer", &TAgent::timer);
  bindings.AddValue("Rng", &TAgent::rng);
  if (std::string_view{text}.find("Hit") != std::string_view::npos) {
    bindings.AddState("Calm");
    bindings.AddState("Combat");
    bindings.AddEvent("Hit");
  }
  return *stance::ParseGraph(bindings, text);
}

}  // namespace crowd
