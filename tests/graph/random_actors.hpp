#pragma once

// Agents that play a random graph in Stance, as the model plays it by itself.

#include <array>
#include <cmath>
#include <functional>
#include <stance/graph.hpp>

#include "graph/model.hpp"
#include "support/test.hpp"

namespace test {

using Context = stance::HookContext;
inline constexpr float kStep = 1.0f / 60;

/// On the model's clock: mostly a frame or so, and now and then many, or none.
inline int RollTickLength(Dice& dice) {
  return dice.OneIn(3)   ? kFrame
         : dice.OneIn(6) ? dice.Roll(40 * kFrame)
                         : kFrame / 2 + dice.Roll(kFrame);
}

inline float InSeconds(int length) { return static_cast<float>(length) / kStepsInSecond; }

/// For each state, what the effects `Fx(state, change)` and `Held(state, change)` have added up to.
struct Shown {
  bool operator==(const Shown&) const = default;

  std::array<int, kStates> effects{}, held{};
};

template <class TInstance>
struct ActorWith {
  Mind mind;
  TInstance brain{};
  Shown shown{};
};
using Actor = ActorWith<stance::GraphInstance>;

inline void ReadContext(Mind& mind, const Context& context) {
  mind.NoteContext(static_cast<int>(std::lround(context.TimeInState() * kStepsInSecond)),
                   std::string{context.PreviousName()}, std::string{context.NextName()});
}

/// `hook(agent, call, state, context)` is every hook that is bound. `onAction` hears each action's
/// number, and may be empty.
template <class TAgent, class THook>
stance::Graph<TAgent> Build(const RandomGraph& random, THook hook,
                            const std::function<void(int)>& onAction = {}) {
  stance::Bindings<TAgent> bindings{&TAgent::brain};
  bindings.AddPhase("Late");  // Its hooks are the stay hooks again.
  for (int state = 0; state < random.count; ++state) {
    const auto binds = [&](Call call) { return random.BindingOf(state, call) != Binding::Unbound; };
    const auto on = [&](Call call) {
      const bool reads = random.BindingOf(state, call) == Binding::ReadsContext;
      return [=](TAgent& agent, Context& context) {
        if (reads) ReadContext(agent.mind, context);
        return hook(agent, call, state, context);
      };
    };
    const auto binder = bindings.AddState(StateName(state));
    if (binds(Call::CanEnter)) binder.CanEnter(on(Call::CanEnter));
    if (binds(Call::CanExit)) binder.CanExit(on(Call::CanExit));
    if (binds(Call::Enter)) binder.OnEnter(on(Call::Enter));
    if (binds(Call::Exit)) binder.OnExit(on(Call::Exit));
    if (binds(Call::Stay)) binder.OnStay(on(Call::Stay)).On("Late", on(Call::Stay));
  }
  for (int event = 0; event < kEvents; ++event) {
    const bool aboutState = random.hasEveryConstruct && event == kStateEvent;
    if (event == 0 && random.hasExpressions) {
      bindings.template AddEvent<int>("E0").Field("Number", [](int number) { return number; });
    } else {
      aboutState ? bindings.AddStateEvent(EventName(event)) : bindings.AddEvent(EventName(event));
    }
  }
  bindings.SetSeed([](const TAgent& agent) { return agent.mind.dice.seed; });
  bindings.AddValue("Mood", [](const TAgent& agent) { return agent.mind.Mood(); });
  bindings.AddAction(
      "Act", [onAction](TAgent& agent, int number, std::string_view text, Context& context) {
        if (onAction) onAction(number);
        agent.mind.Note(Call::Action, text == "#" ? number : 0);
        if (const int* const data = context.Payload<int>()) agent.mind.Note(Call::Action, *data);
      });
  if constexpr (requires(TAgent agent) { agent.shown; }) {
    bindings.AddEffect("Fx", [](TAgent& agent, int state, int change) {
      agent.shown.effects.at(static_cast<std::size_t>(state)) += change;
    });
    bindings.AddEffect("Held", [](TAgent& agent, int state, int change) {
      agent.shown.held.at(static_cast<std::size_t>(state)) += change;
    });
  }
  bindings.AddTrigger(
      "OneIn", [reads = random.triggerReadsContext](TAgent& agent, int sides, Context& context) {
        if (reads) ReadContext(agent.mind, context);
        return agent.mind.Trigger(sides);
      });
  bindings.AddValue("Sides", [](const TAgent& agent) { return agent.mind.sides; });
  bindings.AddValue(
      "Delay", [](const TAgent& agent) { return static_cast<float>(agent.mind.delay) * kStep; });
  const auto loaded =
      stance::ParseGraph(bindings, random.editedText.empty() ? random.Text() : random.editedText);
  if (!loaded) FAIL(loaded.Report());
  return *loaded;
}

template <class TAgent>
bool Think(TAgent& actor, Call call, int state, const RandomGraph& random, Context& context) {
  const auto force = [&](int target) { context.ForceSetState(StateName(target)); };
  return actor.mind.Hook(
      call, state, random.count, [&](int event) { context.Send(EventName(event)); }, force);
}

/// The graph must outlive the result.
template <class TAgent>
stance::Graph<TAgent> BuildPlain(const RandomGraph& random) {
  return Build<TAgent>(random, [&random](TAgent& actor, Call call, int state, Context& context) {
    return Think(actor, call, state, random, context);
  });
}

/// Every seventh is left stopped.
template <class TAgent>
std::vector<TAgent> Populate(const stance::Graph<TAgent>& graph, int states, int count) {
  std::vector<TAgent> actors;
  for (int i = 0; i < count; ++i) {
    actors.push_back({Mind{{static_cast<std::uint64_t>(i)}}});
    if (i % 7 != 6) graph.Start(actors.back(), StateName(i % states));
  }
  return actors;
}

template <class TAgent>
bool Same(const TAgent& a, const TAgent& b) {
  return a.brain == b.brain && a.mind.trace == b.mind.trace;
}

struct Hash {
  void Mix(std::uint64_t word) { value = (value ^ word) * 0x100000001B3 + (value >> 40); }
  std::uint64_t value = 0;
};

}  // namespace test
