#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "stance/graph/agent_ref.hpp"
#include "stance/graph/detail/bind/locator.hpp"
#include "stance/graph/detail/crowd/crowd_tick.hpp"
#include "stance/graph/detail/migrate/adopt.hpp"
#include "stance/graph/detail/migrate/saves.hpp"
#include "stance/graph/detail/run/verbs.hpp"

namespace stance {

namespace detail {
template <class TGraph, class THeld>
class InspectedAgent;
}

/// A loaded graph, which runs any number of agents. It is cheap to copy, and many threads may use
/// it on different agents. The graph and the agent must both outlive a call.
///
/// A state is given by name or by `StateId`, and an event by name or by `EventId`.
template <class TAgent>
class Graph {
  using Agent = AgentRef<TAgent>;
  using Verb = detail::GraphVerb;

 public:
  /// An empty graph, to be assigned a loaded one. Running it is misuse.
  Graph() = default;

  explicit operator bool() const { return untyped_.tables != nullptr; }

  /// Enters the state without asking, and makes it this agent's `Default`. An agent that is
  /// running exits its states first.
  bool Start(Agent agent, const detail::StateName& state) const {
    const detail::AgentInGraph placed = AgentInGraphOf(agent);
    return placed && detail::Start(placed, state);
  }
  /// Starts in the first state of the file.
  bool Start(Agent agent) const {
    return RequireLoaded() && Start(agent, untyped_.tables->first->id);
  }

  /// Exits every active state, whatever those exits ask for.
  bool Stop(Agent agent) const {
    const detail::AgentInGraph placed = AgentInGraphOf(agent);
    return placed && detail::Stop(placed);
  }

  /// One tick of `dt` seconds. A stopped agent is left alone.
  void Update(Agent agent, float dt) const {
    if (const detail::AgentInGraph placed = AgentInGraphOf(agent)) detail::Tick(placed, dt);
  }
  /// One tick for each agent, batched by state.
  void Update(std::span<TAgent> agents, float dt) const {
    if (!RequireLoaded()) return;
    detail::TickCrowd(untyped_, agents, dt, locator_);
  }

  /// Marks the event, which holds from the next tick to begin. False if the agent is stopped.
  bool Send(Agent agent, const detail::EventName& event) const {
    const View view = ViewOf(agent.Get());
    return view && detail::Send(*view.tables, *view.instance, event);
  }
  /// The event holds until a rule uses it or `timeOut` seconds pass. It replaces any earlier one.
  bool Buffer(Agent agent, const detail::EventName& event, float timeOut) const {
    const View view = ViewOf(agent.Get());
    return view && detail::Buffer(*view.tables, *view.instance, event, timeOut);
  }

  ChangeResult CheckSetState(Agent agent, const detail::StateName& state) const {
    return Request(agent, Verb::Can, state);
  }
  bool CanSetState(Agent agent, const detail::StateName& state) const {
    return Request(agent, Verb::Can, state) == ChangeResult::Allowed;
  }
  /// True with no hook if the agent is in the state, else `TryResetState`.
  bool TrySetState(Agent agent, const detail::StateName& state) const {
    return Request(agent, Verb::Try, state) == ChangeResult::Allowed;
  }
  bool TryResetState(Agent agent, const detail::StateName& state) const {
    return Request(agent, Verb::Reset, state) == ChangeResult::Allowed;
  }
  /// While the agent is being ticked or changed, it waits until that is over.
  bool ForceSetState(Agent agent, const detail::StateName& state) const {
    return Request(agent, Verb::Force, state) == ChangeResult::Allowed;
  }

  /// The innermost state. Empty while the agent is stopped.
  [[nodiscard]] StateId CurrentState(const TAgent& agent) const {
    const View view = ViewOf(agent);
    return view ? view.Current().id : StateId{};
  }
  /// Its full name, spelled as in the bindings. The text lives as long as the graph, and ends in a
  /// null character.
  [[nodiscard]] std::string_view CurrentName(const TAgent& agent) const {
    const View view = ViewOf(agent);
    return view ? std::string_view{view.Current().name} : "";
  }
  /// True of the innermost state and of its parents.
  [[nodiscard]] bool IsIn(const TAgent& agent, const detail::StateName& state) const {
    const View view = ViewOf(agent);
    const detail::StateRow* row = view.Find(state);
    return row != nullptr && view.Current().IsWithin(*row);
  }
  /// Seconds in the innermost state.
  [[nodiscard]] float TimeInState(const TAgent& agent) const {
    const View view = ViewOf(agent);
    return view ? detail::ToSeconds(view.instance->time) : 0;
  }
  /// Seconds in that state, or 0 if the agent isn't in it.
  [[nodiscard]] float TimeInState(const TAgent& agent, const detail::StateName& state) const {
    const View view = ViewOf(agent);
    const detail::StateRow* row = view.Find(state);
    return row != nullptr ? detail::ToSeconds(detail::TimeIn(*view.tables, *view.instance, *row))
                          : 0;
  }

  /// Empty, with no misuse, if the name is unknown or ambiguous.
  [[nodiscard]] StateId FindState(std::string_view name) const {
    if (!RequireLoaded()) return {};
    const detail::StateRow* row = untyped_.tables->At(detail::MatchState(*untyped_.tables, name));
    return row != nullptr ? row->id : StateId{};
  }
  [[nodiscard]] EventId FindEvent(std::string_view name) const {
    if (!RequireLoaded()) return {};
    const std::size_t index = detail::MatchEvent(*untyped_.tables, name);
    if (index == detail::NameIndex::kNone) return {};
    return detail::IdAccess::Make<EventId>(untyped_.tables->conditionKeys[index], index);
  }

  /// The observer takes the agent and a `GraphChangeReport`. It hears each change, after its hooks,
  /// and each refusal. It belongs to this copy of the graph and those made from it. Null removes
  /// it.
  template <class TObserver>
  void SetObserver(TObserver observer) {
    if constexpr (std::is_null_pointer_v<TObserver>) {
      untyped_.observer = {};
    } else {
      untyped_.observer = std::make_shared<GameObserver<TObserver>>(std::move(observer));
    }
  }

  /// Takes over an agent from the graph that this one replaces. States that haven't moved keep
  /// their timers and run no hook.
  bool Adopt(Agent agent, const Graph& oldGraph) const {
    const detail::AgentInGraph placed = AgentInGraphOf(agent);
    return placed && oldGraph.RequireLoaded() && detail::Adopt(placed, oldGraph.untyped_);
  }

  [[nodiscard]] SavedAgent Export(const TAgent& agent) const {
    const View view = ViewOf(agent);
    return view ? detail::Export(*view.tables, *view.instance) : SavedAgent{};
  }
  /// Runs no hook. If it fails, nothing has changed.
  ImportResult Import(Agent agent, const SavedAgent& saved) const {
    const detail::AgentInGraph placed = AgentInGraphOf(agent);
    if (!placed) return ImportResult{"The graph is empty."};
    return detail::Import(placed.Graph(), *placed.instance, saved);
  }

 private:
  friend detail::GraphAccess;
  template <class, class>
  friend class detail::InspectedAgent;

  template <class TObserver>
  struct GameObserver final : detail::AgentObserver {
    explicit GameObserver(TObserver&& held) : observer{std::move(held)} {}
    void OnReport(void* agent, const GraphChangeReport& report,
                  detail::Forced /*forced*/) override {
      observer(*static_cast<TAgent*>(agent), report);
    }
    TObserver observer;
  };

  /// An instance with the tables that explain it. False after misuse.
  struct View {
    explicit operator bool() const { return tables != nullptr; }
    [[nodiscard]] const detail::StateRow& Current() const {
      return detail::CurrentRow(*tables, *instance);
    }
    [[nodiscard]] const detail::StateRow* Find(const detail::StateName& state) const {
      return tables != nullptr
                 ? detail::FindState(*tables, *instance, state, detail::Absent::IsFine)
                 : nullptr;
    }

    const detail::Tables* tables = nullptr;
    detail::InstanceData* instance = nullptr;
  };

  [[nodiscard]] bool RequireLoaded() const {
    return untyped_.tables != nullptr || detail::Misuse(
                                             "The Graph is empty, so the call was ignored. Assign "
                                             "it the result of a load that succeeded.");
  }

  [[nodiscard]] detail::AgentInGraph AgentInGraphOf(Agent agent) const {
    if (!RequireLoaded()) return {};
    return {&untyped_, std::addressof(agent.Get()), &locator_(agent.Get())};
  }

  [[nodiscard]] View ViewOf(const TAgent& agent) const {
    if (!RequireLoaded()) return {};
    detail::InstanceData& instance = locator_(const_cast<TAgent&>(agent));
    return {detail::TablesFor(*untyped_.tables, instance), &instance};
  }

  ChangeResult Request(Agent agent, Verb verb, const detail::StateName& state) const {
    const detail::AgentInGraph placed = AgentInGraphOf(agent);
    return placed ? detail::Request(placed, verb, state).result : ChangeResult::Invalid;
  }

  // ---- For the inspector

  [[nodiscard]] std::vector<std::string> StateNames() const {
    std::vector<std::string> names;
    for (std::size_t i = 1; *this && i <= untyped_.tables->stateCount; ++i) {
      names.push_back(untyped_.tables->states[i].name);
    }
    return names;
  }

  [[nodiscard]] detail::GuardAnswer Explain(TAgent& agent, StateId state) const {
    return detail::Explain(AgentInGraphOf(agent), state);
  }

  detail::UntypedGraph untyped_;
  detail::Locator<TAgent> locator_;
};

}  // namespace stance
