#pragma once

// What the fuzz targets do with whatever loads. A broken promise aborts.

#include <array>
#include <bit>
#include <cstdlib>
#include <stance/graph.hpp>
#include <stance/graph/detail/text/decode.hpp>
#include <stance/inspect.hpp>

namespace fuzz {

inline void Expect(bool promise) {
  if (!promise) std::abort();
}

struct Agent {
  bool Flip() { return (seed = seed * 1664525 + 1013904223) >> 30 == 0; }
  stance::SizedGraphInstance<1024> brain;
  std::uint32_t seed = 0;
  std::ptrdiff_t depth = 0;  ///< Enters less exits.
  std::ptrdiff_t shown = 0;  ///< What the effect `Show` has added up to.
};
using Graph = stance::Graph<Agent>;

inline constexpr const char* kEveryConstruct = R"(rate 60
Rest = 800ms
var Ammo = 3
Can = X & Ammo > 0 or in E
[AnyState]
Hit & Hit.Damage > Ammo do Ammo = min(Ammo + dt, 8) * 2
Die > force Dead
Hit > push D
once Windup > 1 -> reset A
[A]
once after 1s do Flash
!X for 500ms > Default
[A.B] instant
> C: 3 max 2 | E: Windup | D: 1
[A.C] cooldown 2s
on enter Play("slam")
[A.C.D]
after 6 frames..Rest > A.B
[D]
Y & !in A > Resume
once on exit Flash
every 100ms..Rest & !Press -> Stay do Flash
after 300ms do Flash
[E]
Done > Back
Can -> P do Ammo -= 1
[P] parallel
[P.L] history
[P.L.A]
Press or Y -> push B
[P.L.B]
after Ammo / 4 -> Resume
[P.R.C] uninterruptible
(Z or in L.B) for 100ms -> F
[P.R.F]
Hit -> Back | L.A | E
Press & chance 25% -> best L.A: Ammo | E: 2 do Ammo = random(1, 3), send Own
Own -> C
[Dead] final
)";

/// What a file gets from `include "moves.fsm"`.
inline constexpr const char* kMoves = R"(event Own
var Swings = 0
[M(P, Then = A)] template
on enter Swings += random(1, P)
[M.B]
Hit & before 1s & chance P% -> Stay do send Own
Own -> best C: mod(Swings, 2) | Then: floor(P / 2)
[M.C]
every 500ms & chance 50% -> B
)";

/// Binds every state of the definition, and the tests' usual other names.
inline stance::Bindings<Agent> Bind(const std::vector<std::string>& states) {
  stance::Bindings<Agent> bindings{&Agent::brain};
  for (const std::string& name : states) {
    bindings.AddState(name)
        .OnEnter([](Agent& agent) { ++agent.depth; })
        .OnExit([](Agent& agent) { --agent.depth; })
        .OnStay([](Agent& agent, stance::HookContext& context) {
          agent.Flip() && context.Send("Hit", 5.0f);
        })
        .CanEnter([](Agent& agent) { return !agent.Flip(); });
  }
  for (const char* name : {"X", "Y", "Z"}) bindings.AddTrigger(name, &Agent::Flip);
  bindings.AddEvent<float>("Hit").Field("Damage", [](float damage) { return damage; });
  for (const char* name : {"Die", "Press"}) bindings.AddEvent(name);
  bindings.AddTrigger("Below", [](Agent& agent, float limit) { return agent.Flip() && limit > 0; });
  bindings.AddTrigger("Count", [](Agent& agent, int count) { return agent.Flip() && count > 0; });
  bindings.AddTrigger(
      "Is", [](Agent& agent, std::string_view text) { return agent.Flip() || text == "a"; });
  bindings.AddAction(
      "Play", [](Agent& agent, std::string_view text) { agent.seed += text.empty() ? 1U : 2U; });
  bindings.AddAction("Flash", [](Agent& agent) { agent.Flip(); });
  bindings.AddAction("Give", [](Agent& agent, int count) { agent.seed += count > 0 ? 1U : 2U; });
  bindings.AddEffect("Show", [](Agent& agent, int change) { agent.shown += change; });
  bindings.AddStateEvent("Done");
  bindings.SetSeed(&Agent::seed);
  bindings.SetFileReader([](const std::string& path) -> std::optional<std::string> {
    if (path == "moves.fsm") return kMoves;
    if (path == "base") return kEveryConstruct;
    return std::nullopt;
  });
  bindings.AllowUnboundStates();
  bindings.AddValue("Windup", [](Agent& agent) { return agent.seed % 3; });
  return bindings;
}

/// How many states it is in.
inline std::ptrdiff_t DepthOf(const Graph& graph, const Agent& agent) {
  const stance::AnyStateMachine machine{graph, const_cast<Agent&>(agent)};
  return std::ranges::count_if(machine.StateNames(),
                               [&](const std::string& name) { return machine.IsIn(name); });
}

/// Ticks, saves, draws and reloads an agent.
inline void Exercise(Graph graph, const Graph& next, Agent agent) {
  Agent twin = agent;
  stance::ChangeLog log{4};
  log.Follow({graph, agent});
  for (int tick = 0; tick < 12; ++tick) {
    graph.Update(agent, 0.25f);
    graph.Update(std::span{&twin, 1}, 0.25f);
    if (tick % 5 == 0) Expect(graph.Dispatch(agent, "Hit") == graph.Dispatch(twin, "Hit"));
  }
  Expect(agent.brain == twin.brain && agent.depth == DepthOf(graph, agent));
  Expect(stance::detail::IsUtf8(ToMermaid(log) + ToDot(log)));

  twin.brain = {};
  Expect(graph.ImportText(twin, graph.ExportText(agent)) && twin.brain == agent.brain);

  twin.brain = {};
  Expect(graph.Restore(twin, agent.brain) && twin.brain == agent.brain);
  const std::vector<std::string> states = stance::AnyStateMachine{graph, twin}.StateNames();
  Expect(graph.Restore(twin, graph.FindState(states[agent.seed % states.size()]), 9));
  Expect(graph.Restore(twin, twin.brain));

  Expect(next.Adopt(agent, graph));
  next.Update(agent, 0.25f);
  Expect(agent.depth == DepthOf(next, agent));
  Expect(graph.Adopt(agent, next) && graph.Stop(agent) && agent.depth == 0);
}

inline const Graph& Fixed() {
  static const Graph graph = *stance::ParseGraph(
      Bind({"A", "B", "C", "D", "E", "Dead"}),
      "[AnyState]\nDie>Dead\n[A]\nHit>D\nafter "
      "2s>Default\n[A.B]\nPress>C\n[A.C]\n[A.C.D]\n[A.C.D.E]\nX>B\n[D]\nY>Back\n[Dead]");
  return graph;
}

inline void ReadGraph(std::string_view bytes) {
  const auto definition = stance::ParseDefinition(bytes);
  // A first load tells which states there are, a base's too, so that the second can bind them.
  const auto unbound = stance::ParseGraph(Bind({}), bytes);
  Agent stopped;
  const auto loaded =
      stance::ParseGraph(Bind(unbound ? stance::AnyStateMachine{*unbound, stopped}.StateNames()
                                      : std::vector<std::string>{"A", "B"}),
                         bytes);
  Expect(stance::detail::IsUtf8(definition.Report() + loaded.Report()));
  if (definition) Expect(stance::detail::IsUtf8(ToMermaid(*definition) + ToDot(*definition)));
  if (!loaded) return;
  Expect(stance::detail::IsUtf8(ToDot(*loaded)));
  Agent agent{{}, static_cast<std::uint32_t>(bytes.size())};
  Expect(loaded->Start(agent) && loaded->Buffer(agent, "Press", 1));
  Exercise(*loaded, Fixed(), agent);
}

/// The fields are lines: state, default, back, buffered event, time-out, and then times and events.
inline void ImportSave(std::string_view bytes) {
  using stance::detail::TakeLine;
  const auto number = [](std::string_view line) {
    return std::strtod(std::string{line}.c_str(), nullptr);
  };
  stance::SavedAgent saved;
  for (std::string* field :
       {&saved.state, &saved.defaultState, &saved.backState, &saved.bufferedEvent})
    *field = TakeLine(bytes);
  saved.bufferedTimeOut = number(TakeLine(bytes));
  while (!bytes.empty()) {
    const std::string_view line = TakeLine(bytes);
    if (line.starts_with('!')) {
      saved.events.emplace_back(line.substr(1));
    } else if (line.starts_with('v')) {
      saved.version += static_cast<int>(line.size());
    } else {
      saved.times.push_back(number(line));
    }
  }
  Agent agent;
  Fixed().Start(agent);
  const auto before = agent.brain;
  const stance::ImportResult result = Fixed().Import(agent, saved);
  if (!result) return Expect(agent.brain == before && stance::detail::IsUtf8(result.Report()));
  agent.depth = DepthOf(Fixed(), agent);
  static const Graph other =
      *stance::ParseGraph(Bind({"A", "B", "E"}), "[B]\n[B.E]\nHit>A\n[A]\nX>Back");
  Exercise(Fixed(), other, agent);
}

/// A save is refused and changes nothing, or else gives an agent that runs.
inline void ImportText(std::string_view text) {
  static const Graph graph = *stance::ParseGraph(
      Bind({"A", "B", "C", "D", "E", "F", "P", "L", "R", "Dead"}), kEveryConstruct);
  Agent agent;
  graph.Start(agent);
  const auto before = agent.brain;
  const stance::ImportResult result = graph.ImportText(agent, text);
  if (!result) return Expect(agent.brain == before && stance::detail::IsUtf8(result.Report()));
  agent.depth = DepthOf(graph, agent);
  Exercise(graph, Fixed(), agent);
}

/// Every state has a pair of effects.
inline const Graph& WithEffects() {
  static const Graph graph = [] {
    std::string text = kEveryConstruct;
    for (std::size_t at = text.find("\n[A]"); at != std::string::npos;
         at = text.find("\n[", at + 1))
      text.insert(text.find('\n', at + 1), "\non enter Show(1)\non exit Show(-1)");
    return *stance::ParseGraph(Bind({}), text + "[P.R]\non enter Show(1)\non exit Show(-1)");
  }();
  return graph;
}

/// An instance is refused and changes nothing, or else gives an agent that runs. Few strings of
/// bytes would pass the mark, so the first byte picks a sound instance, and the others are XORed
/// into it.
inline void RestoreBytes(std::string_view bytes) {
  const Graph& graph = WithEffects();
  Agent sender{{}, bytes.empty() ? 0U : static_cast<unsigned char>(bytes[0])};
  const std::vector<std::string> states = stance::AnyStateMachine{graph, sender}.StateNames();
  graph.Start(sender, states[sender.seed % states.size()]);
  for (std::uint32_t ticks = sender.seed / 32; ticks != 0; --ticks) {
    graph.Update(sender, 0.25f);
    graph.Buffer(sender, "Press", 1);
    graph.Send(sender, "Hit", 5.0f);
  }
  auto packet = std::bit_cast<std::array<char, sizeof sender.brain>>(sender.brain);
  for (std::size_t i = 1; i < bytes.size() && i <= packet.size(); ++i)
    packet[i - 1] = static_cast<char>(packet[i - 1] ^ bytes[i]);
  const auto given = std::bit_cast<decltype(sender.brain)>(packet);

  Agent agent;
  graph.Start(agent);
  const Agent before = agent;
  const stance::MisuseHandler handler = stance::SetMisuseHandler([](const char*) {});
  const bool isTaken = graph.Restore(agent, given);
  stance::SetMisuseHandler(handler);
  if (!isTaken)
    return Expect(given != sender.brain && agent.brain == before.brain &&
                  agent.shown == before.shown);
  Expect(agent.brain == given && agent.shown == DepthOf(graph, agent));
  for (int tick = 0; tick < 8; ++tick) graph.Update(std::span{&agent, 1}, 0.25f);
  Expect(agent.shown == DepthOf(graph, agent) && stance::detail::IsUtf8(graph.ExportText(agent)));
  Expect(graph.Restore(agent, "F", 30) && agent.shown == DepthOf(graph, agent));
  Expect(graph.Restore(agent, before.brain) && agent.shown == before.shown);
}

}  // namespace fuzz
