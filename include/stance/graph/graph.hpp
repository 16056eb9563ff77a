#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "stance/graph/agent_ref.hpp"
#include "stance/graph/deferred.hpp"
#include "stance/graph/detail/api/graph_calls.hpp"
#include "stance/graph/hook_context.hpp"

#if STANCE_DETAIL_DEFINITIONS
#include "stance/graph/detail/calls/crowd.hpp"
#include "stance/graph/detail/calls/phases.hpp"
#include "stance/graph/detail/calls/queries.hpp"
#include "stance/graph/detail/calls/recorded_tick.hpp"
#include "stance/graph/detail/calls/update.hpp"
#include "stance/graph/detail/calls/verbs.hpp"
#include "stance/graph/detail/save/adoption.hpp"
#include "stance/graph/detail/save/calls.hpp"
#include "stance/graph/detail/save/restore.hpp"
#endif

namespace stance {

namespace detail {
struct GraphAccess;
template <class TGraph, class THeld>
class InspectedAgent;
}  // namespace detail

/// A loaded graph, which runs any number of agents. It is cheap to copy, and many threads may use
/// it on different agents. The graph and the agent must both outlive a call, but a hook may
/// assign the graph: the call then finishes on the old one.
///
/// A state, an event or a phase is given by name or by its id.
template <class TAgent>
class Graph {
 public:
  /// An empty graph, to be assigned a loaded one. Running it is misuse.
  Graph() = default;

  /// False while it is empty.
  explicit operator bool() const { return untyped_.loaded != nullptr; }

  // ---- Running

  /// Enters the state without asking, and makes it this agent's `Default`. An agent that is
  /// running exits its states first.
  bool Start(AgentRef<TAgent> agent, const StateName& state) const {
    return detail::Start(untyped_, Address(agent.Get()), &state);
  }

  /// Starts in the first state of the file.
  bool Start(AgentRef<TAgent> agent) const {
    return detail::Start(untyped_, Address(agent.Get()), nullptr);
  }

  /// Exits every active state, whatever those exits ask for.
  bool Stop(AgentRef<TAgent> agent) const { return detail::Stop(untyped_, Address(agent.Get())); }

  /// One tick of `dt` seconds: time advances, the stay hooks run, and then the rules are tried.
  /// Each event and each wait that ends inside the tick gets its turn. A stopped agent is left
  /// alone.
  void Update(AgentRef<TAgent> agent, float dt) const {
    detail::Update(untyped_, Address(agent.Get()), dt);
  }

  /// One tick for each agent. It is much faster than a call for each, as it batches them by state.
  /// If a hook changes the vector's size or storage, the update ends there, as misuse: spawn and
  /// erase in `HookContext::Defer`.
  template <class TAllocator>
  void Update(std::vector<TAgent, TAllocator>& agents, float dt) const {
    detail::UpdateCrowd(untyped_, ArrayOf(agents), dt, VectorOf(agents), nullptr);
  }

  /// The same for agents that stay in place.
  void Update(std::span<TAgent> agents, float dt) const {
    detail::UpdateCrowd(untyped_, ArrayOf(agents), dt, {}, nullptr);
  }

  /// The same as one job of several that run at once. What its hooks defer goes into `later`, and
  /// so does each `Send`, `Buffer`, `Dispatch`, `ForceSetState` and `Stop` on another agent. Any
  /// other call that could change another agent is misuse.
  void Update(std::span<TAgent> agents, float dt, Deferred& later) const {
    detail::UpdateCrowd(untyped_, ArrayOf(agents), dt, {}, &later.Work());
  }

  /// Runs that phase's hook of each active state, in the order of the stay hooks. `dt` is only
  /// passed on to them: no time passes, and no rule is tried. A stopped agent is left alone.
  void Run(AgentRef<TAgent> agent, const PhaseName& phase, float dt) const {
    detail::RunPhase(untyped_, Address(agent.Get()), phase, dt);
  }

  /// The same for each agent, in batches by state. It watches the vector as `Update` does.
  template <class TAllocator>
  void Run(std::vector<TAgent, TAllocator>& agents, const PhaseName& phase, float dt) const {
    detail::RunPhaseForCrowd(untyped_, ArrayOf(agents), phase, dt, VectorOf(agents), nullptr);
  }

  /// The same for agents that stay in place.
  void Run(std::span<TAgent> agents, const PhaseName& phase, float dt) const {
    detail::RunPhaseForCrowd(untyped_, ArrayOf(agents), phase, dt, {}, nullptr);
  }

  /// The same as one job of several, as for `Update`.
  void Run(std::span<TAgent> agents, const PhaseName& phase, float dt, Deferred& later) const {
    detail::RunPhaseForCrowd(untyped_, ArrayOf(agents), phase, dt, {}, &later.Work());
  }

  // ---- Events

  /// Leaves the event for the next tick, which handles events in the order sent. If the instance is
  /// full, the oldest is handled now, as by `Dispatch`, but what its hooks defer waits for the next
  /// `Update` or `Dispatch`. False if the agent is stopped.
  bool Send(AgentRef<TAgent> agent, const EventName& event) const {
    return detail::Send(untyped_, Address(agent.Get()), event, {});
  }

  /// The same, with a copy of data of the type that the event declares.
  template <class T>
  bool Send(AgentRef<TAgent> agent, const EventName& event, const T& data) const {
    return detail::Send(untyped_, Address(agent.Get()), event,
                        detail::Payload::Of<T>(std::addressof(data)));
  }

  /// The event holds until a rule uses it or `timeOut` seconds pass. Any number of
  /// different ones can wait, and buffering one again renews it.
  bool Buffer(AgentRef<TAgent> agent, const EventName& event, float timeOut) const {
    return detail::Buffer(untyped_, Address(agent.Get()), event, {}, timeOut);
  }

  /// The same, with data, which replaces that of an earlier press.
  template <class T>
  bool Buffer(AgentRef<TAgent> agent, const EventName& event, const T& data, float timeOut) const {
    return detail::Buffer(untyped_, Address(agent.Get()), event,
                          detail::Payload::Of<T>(std::addressof(data)), timeOut);
  }

  /// Cancels every buffered event. Sent ones are left alone. False if the agent is stopped.
  bool ClearBuffered(AgentRef<TAgent> agent) const {
    return detail::ClearBuffered(untyped_, Address(agent.Get()), nullptr);
  }

  /// Cancels that one, if it is buffered.
  bool ClearBuffered(AgentRef<TAgent> agent, const EventName& event) const {
    return detail::ClearBuffered(untyped_, Address(agent.Get()), &event);
  }

  /// Handles the event now, and says what came of it. No time passes, and only a rule that names
  /// the event can fire, or one that reads a variable which such a rule has changed. On a busy
  /// agent it is a `Send`, and gives `Queued`.
  DispatchResult Dispatch(AgentRef<TAgent> agent, const EventName& event) const {
    return detail::Dispatch(untyped_, Address(agent.Get()), event, {});
  }

  /// The same, with data. Whatever the call runs for this agent gets it from
  /// `context.Payload<T>()`.
  template <class T>
  DispatchResult Dispatch(AgentRef<TAgent> agent, const EventName& event, const T& data) const {
    return detail::Dispatch(untyped_, Address(agent.Get()), event,
                            detail::Payload::Of<T>(std::addressof(data)));
  }

  // ---- The verbs

  /// Asks the guards of the states that would be left and entered, and says how it would turn out.
  ChangeResult CheckSetState(AgentRef<TAgent> agent, const StateName& state) const {
    return detail::Request(untyped_, Address(agent.Get()), detail::GraphVerb::Check, state);
  }

  /// Whether `CheckSetState` allows it.
  bool CanSetState(AgentRef<TAgent> agent, const StateName& state) const {
    return Allows(agent, detail::GraphVerb::Check, state);
  }

  /// Changes to the state if the guards agree. If the agent is in it, this is true with no hook.
  bool TrySetState(AgentRef<TAgent> agent, const StateName& state) const {
    return Allows(agent, detail::GraphVerb::Try, state);
  }

  /// As `TrySetState`, but a state that is active already is asked, exited and entered again.
  bool TryResetState(AgentRef<TAgent> agent, const StateName& state) const {
    return Allows(agent, detail::GraphVerb::Reset, state);
  }

  /// Changes to the state without asking. From one of the agent's hooks it ends the tick, and
  /// waits for any change that has begun.
  bool ForceSetState(AgentRef<TAgent> agent, const StateName& state) const {
    return Allows(agent, detail::GraphVerb::Force, state);
  }

  // ---- Corrections

  /// Gives the agent a copy of that instance. The effects in the `on exit` of each state that is
  /// left run, and then those in the `on enter` of each that is entered. No hook or other action
  /// does. A state that was entered at another time counts as left and entered.
  ///
  /// It is misuse if the instance is corrupt or of another graph, or the agent is busy. It then
  /// changes nothing, and gives false. An instance of a `GraphFile`'s earlier version is taken
  /// over.
  template <std::size_t kBytes>
  bool Restore(AgentRef<TAgent> agent, SizedGraphInstance<kBytes> instance) const {
    return detail::RestoreInstance(untyped_, Address(agent.Get()), &instance, kBytes);
  }

  /// The same from only a state, and the seconds in it. If the agent is in it, only its time is
  /// set. Other regions and the variables are kept. A wait with no target that would have ended by
  /// then counts as fired.
  bool Restore(AgentRef<TAgent> agent, const StateName& state, float seconds = 0) const {
    return detail::RestoreState(untyped_, Address(agent.Get()), state, seconds);
  }

  // ---- Where an agent is

  /// The innermost state, and with regions the first one's. Empty while the agent is stopped.
  [[nodiscard]] StateId CurrentState(const TAgent& agent) const {
    return detail::CurrentState(untyped_, Address(agent)).id;
  }

  /// Its full name, spelled as in the bindings. The text lives as long as the graph, and ends in a
  /// null character.
  [[nodiscard]] std::string_view CurrentName(const TAgent& agent) const {
    return detail::CurrentState(untyped_, Address(agent)).name;
  }

  /// The full name of each innermost state, in the order of the regions. It allocates.
  [[nodiscard]] std::vector<std::string_view> ActiveNames(const TAgent& agent) const {
    return detail::ActiveNames(untyped_, Address(agent));
  }

  /// True of each innermost state and of its parents.
  [[nodiscard]] bool IsIn(const TAgent& agent, const StateName& state) const {
    return detail::IsIn(untyped_, Address(agent), state);
  }

  /// The same, and several times as fast.
  [[nodiscard]] bool IsIn(const TAgent& agent, const StateId& state) const {
    return detail::IsInId(untyped_, Address(agent), state);
  }

  /// Seconds in the innermost state.
  [[nodiscard]] float TimeInState(const TAgent& agent) const {
    return detail::TimeInState(untyped_, Address(agent), nullptr);
  }

  /// Seconds in that state, or 0 if the agent isn't in it.
  [[nodiscard]] float TimeInState(const TAgent& agent, const StateName& state) const {
    return detail::TimeInState(untyped_, Address(agent), &state);
  }

  /// Seconds until the state's cooldown is over, counted from when it was last left. 0 if it has
  /// none.
  [[nodiscard]] float CooldownLeft(const TAgent& agent, const StateName& state) const {
    return detail::CooldownLeft(untyped_, Address(agent), state);
  }

  // ---- Constants and variables

  /// A constant of the file that is a number, or a time in seconds. For any other name it is
  /// misuse, and gives 0. A reload may change it.
  [[nodiscard]] double Constant(std::string_view name) const {
    return detail::Constant(untyped_, name);
  }

  /// What the file declares with `var`. It is 0 while the agent is stopped.
  [[nodiscard]] double Variable(const TAgent& agent, std::string_view name) const {
    return detail::Variable(untyped_, Address(agent), name);
  }

  /// It tries no rule, so the next tick sees it. False if the agent is stopped, as `Start` gives
  /// every variable its first value.
  bool SetVariable(AgentRef<TAgent> agent, std::string_view name, double value) const {
    return detail::SetVariable(untyped_, Address(agent.Get()), name, value);
  }

  // ---- Ids and the observer

  /// Looks a state up once, for hot code. Empty, with no misuse, if it is unknown or ambiguous.
  [[nodiscard]] StateId FindState(std::string_view name) const {
    return detail::FindStateId(untyped_, name);
  }

  /// The same for an event.
  [[nodiscard]] EventId FindEvent(std::string_view name) const {
    return detail::FindEventId(untyped_, name);
  }

  /// The same for a phase.
  [[nodiscard]] PhaseId FindPhase(std::string_view name) const {
    return detail::FindPhaseId(untyped_, name);
  }

  /// The observer takes the agent and a `GraphChangeReport`. It hears each change, just before its
  /// enter hooks, and each refusal. It belongs to this copy of the graph and those made from it.
  /// Null removes it.
  template <class TObserver>
  void SetObserver(TObserver observer) {
    if constexpr (std::is_null_pointer_v<TObserver>) {
      untyped_.observer = nullptr;
    } else {
      untyped_.observer = std::make_shared<GameObserver<TObserver>>(std::move(observer));
    }
  }

  // ---- Reloads and saves

  /// Takes over an agent from the graph that this one replaces. States that haven't moved keep
  /// their timers and run no hook. It does nothing to an agent that is up to date. A `GraphFile`'s
  /// graph needs no such call.
  bool Adopt(AgentRef<TAgent> agent, const Graph& oldGraph) const {
    return detail::Adopt(untyped_, Address(agent.Get()), oldGraph.untyped_);
  }

  /// Opens a save of release 1, as `ImportText` would. If that fails, nothing has changed.
  ImportResult Import(AgentRef<TAgent> agent, const SavedAgent& saved) const {
    return detail::Import(untyped_, Address(agent.Get()), saved);
  }

  /// One readable string with all that the agent remembers, by name. From one of the agent's own
  /// hooks it is misuse, and gives an empty string: save in `HookContext::Defer`.
  [[nodiscard]] std::string ExportText(const TAgent& agent) const {
    return detail::ExportText(untyped_, Address(agent));
  }

  /// Reads what `ExportText` gave. It runs effects as `Restore` does, and no hook. If that fails,
  /// nothing has changed. The result names whatever this graph has no place for.
  ImportResult ImportText(AgentRef<TAgent> agent, std::string_view text) const {
    return detail::ImportText(untyped_, Address(agent.Get()), text);
  }

 private:
  friend detail::GraphAccess;
  template <class, class>
  friend class detail::InspectedAgent;

  template <class TObserver>
  struct GameObserver final : detail::AgentObserver {
    explicit GameObserver(TObserver&& held) : observer{std::move(held)} {}
    void OnReport(void* agent, const GraphChangeReport& report) override {
      observer(*static_cast<TAgent*>(agent), report);
    }
    TObserver observer;
  };

  /// The calls that take a const agent don't write through this.
  static void* Address(const TAgent& agent) { return const_cast<TAgent*>(std::addressof(agent)); }

  static detail::AgentArray ArrayOf(std::span<TAgent> agents) {
    return {reinterpret_cast<std::byte*>(agents.data()), agents.size(), sizeof(TAgent)};
  }

  template <class TAllocator>
  static detail::AgentVector VectorOf(std::vector<TAgent, TAllocator>& agents) {
    const auto read = [](const void* vector) {
      return ArrayOf(*static_cast<std::vector<TAgent, TAllocator>*>(const_cast<void*>(vector)));
    };
    return {&agents, read, std::is_same_v<TAllocator, std::allocator<TAgent>>};
  }

  [[nodiscard]] bool Allows(AgentRef<TAgent> agent, detail::GraphVerb verb,
                            const StateName& state) const {
    return detail::Request(untyped_, Address(agent.Get()), verb, state) == ChangeResult::Allowed;
  }

  // For the inspector, which can't name the functions of graph/.
  [[nodiscard]] auto StateNames() const { return detail::StateNames(untyped_); }
  [[nodiscard]] detail::AgentSummary Summarise(const TAgent* agent) const {
    return *this && agent != nullptr ? detail::Summarise(untyped_, Address(*agent))
                                     : detail::AgentSummary{};
  }
  void AddRecorder(const std::shared_ptr<detail::AgentObserver>& recorder) const {
    detail::AddRecorder(untyped_, recorder);
  }
  [[nodiscard]] detail::Explanation Explain(TAgent& agent, StateId state) const {
    return detail::Explain(untyped_, Address(agent), state);
  }

  detail::UntypedGraph untyped_;
};

}  // namespace stance
