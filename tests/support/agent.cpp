#include "support/agent.hpp"

namespace test {

stance::Bindings<Agent> MakeBindings(const std::vector<std::string>& moreStates) {
  stance::Bindings<Agent> bindings{&Agent::brain};
  const auto hear = [](const std::string& word) {
    return [word](Agent& agent, Context& context) { return agent.Hear(word, context); };
  };
  const auto allow = [](const std::string& word) {
    return [word](Agent& agent, Context& context) { return !agent.Hear(word, context); };
  };
  std::vector<std::string> states{"A", "B", "C", "D", "E", "F", "Idle", "Dead"};
  states.insert(states.end(), moreStates.begin(), moreStates.end());
  for (const std::string& name : states) {
    bindings.AddState(name)
        .OnEnter(hear("+" + name))
        .OnExit(hear("-" + name))
        .OnStay(hear("~" + name))
        .CanEnter(allow("?+" + name))
        .CanExit(allow("?-" + name));
  }
  for (const char* name : {"X", "Y", "Z"}) bindings.AddTrigger(name, hear(name));
  bindings.AddTrigger("Below",
                      [](const Agent& agent, float limit) { return agent.health < limit; });
  for (const char* name : {"Hit", "Die", "Press"}) bindings.AddEvent(name);
  bindings.AddValue("Windup", &Agent::windup);
  return bindings;
}

Graph Parse(std::string_view text, const std::vector<std::string>& moreStates) {
  const auto loaded = stance::ParseGraph(MakeBindings(moreStates), text);
  INFO(loaded.Report());
  REQUIRE(static_cast<bool>(loaded));
  return *loaded;
}

}  // namespace test
