#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stance/graph/detail/api/followers.hpp"
#include "stance/graph/detail/api/linkage.hpp"
#include "stance/graph/detail/bind/hook_frame.hpp"
#include "stance/graph/dispatch_result.hpp"
#include "stance/graph/saved_agent.hpp"

// What `Graph` does without knowing the agent's type. graph.hpp describes each call.

namespace stance::detail {

class LoadedGraph;

/// Gives a share of the graph to each call that is running it on this thread. tick/call.hpp.
STANCE_DETAIL_API void ShareWithRunningCalls(const std::shared_ptr<const LoadedGraph>& graph);

/// A share of a loaded graph. A hook may let go of it, by assigning its `Graph` variable, and the
/// call that runs the hook then takes over. That spares each tick from counting itself as an owner.
class GraphOwner : public std::shared_ptr<const LoadedGraph> {
 public:
  GraphOwner() = default;
  explicit GraphOwner(std::shared_ptr<const LoadedGraph> graph) : shared_ptr{std::move(graph)} {}
  GraphOwner(const GraphOwner&) = default;
  GraphOwner(GraphOwner&&) noexcept = default;
  GraphOwner& operator=(GraphOwner other) noexcept {
    swap(other);
    return *this;
  }
  ~GraphOwner() {
    if (*this) ShareWithRunningCalls(*this);
  }
};

/// What a `GraphFile` loaded before.
struct EarlierVersions {
  std::vector<std::shared_ptr<const LoadedGraph>> graphs;  ///< In the order of their marks.
  void (*takeOver)(Call& call, std::shared_ptr<const LoadedGraph> old);
};

/// A `Graph` variable.
struct UntypedGraph {
  GraphOwner loaded;                               ///< Null while it is empty.
  std::shared_ptr<const EarlierVersions> earlier;  ///< It may be null.
  std::shared_ptr<AgentObserver> observer;
  mutable Followers followers;  ///< A log may follow a const graph.
};

/// The agents of a crowd.
struct AgentArray {
  std::byte* first;
  std::size_t count;
  std::size_t stride;  ///< Bytes from one agent to the next.
};

/// The vector that a crowd is in, if it is in one.
struct AgentVector {
  const void* vector = nullptr;
  AgentArray (*read)(const void* vector) = nullptr;  ///< Where its agents are now.
  bool isPlain = false;  ///< It has the default allocator, so a hook's loop knows its type.
};

struct DeferredWork;

enum class GraphVerb : std::uint8_t { Check, Try, Reset, Force };

/// Whether a change may be made, and which state says no.
struct Explanation {
  ChangeResult result;
  std::string refusedBy;
};

/// An agent, for tools.
struct AgentSummary {
  struct TimedState {
    std::string name;
    float seconds;
  };

  TimedState current;  ///< The innermost.
  std::string defaultState, backState;
  std::vector<std::string> events;    ///< Sent, the oldest first.
  std::vector<TimedState> presses;    ///< Buffered events, with the time left.
  std::vector<TimedState> places;     ///< The newest first, with the time that each had.
  std::vector<TimedState> cooldowns;  ///< With the time left.
  std::vector<std::pair<std::string, double>> variables;
};

// calls/verbs.hpp. A null `state` is the first of the file, and a null `event` is all.
STANCE_DETAIL_API bool Start(const UntypedGraph& graph, void* object, const StateName* state);
STANCE_DETAIL_API bool Stop(const UntypedGraph& graph, void* object);
STANCE_DETAIL_API ChangeResult Request(const UntypedGraph& graph, void* object, GraphVerb verb,
                                       const StateName& state);
STANCE_DETAIL_API Explanation Explain(const UntypedGraph& graph, void* object, StateId state);
STANCE_DETAIL_API bool Send(const UntypedGraph& graph, void* object, const EventName& event,
                            const Payload& data);
STANCE_DETAIL_API bool Buffer(const UntypedGraph& graph, void* object, const EventName& event,
                              const Payload& data, float timeOut);
STANCE_DETAIL_API DispatchResult Dispatch(const UntypedGraph& graph, void* object,
                                          const EventName& event, const Payload& data);
STANCE_DETAIL_API bool ClearBuffered(const UntypedGraph& graph, void* object,
                                     const EventName* event);
STANCE_DETAIL_API bool SetVariable(const UntypedGraph& graph, void* object, std::string_view name,
                                   double value);

// calls/queries.hpp. A null `state` is the innermost.
STANCE_DETAIL_API const StateLabel& CurrentState(const UntypedGraph& graph, void* object);
STANCE_DETAIL_API std::vector<std::string_view> ActiveNames(const UntypedGraph& graph,
                                                            void* object);
STANCE_DETAIL_API bool IsIn(const UntypedGraph& graph, void* object, const StateName& state);
STANCE_DETAIL_API bool IsInId(const UntypedGraph& graph, void* object, const StateId& state);
STANCE_DETAIL_API float TimeInState(const UntypedGraph& graph, void* object,
                                    const StateName* state);
STANCE_DETAIL_API float CooldownLeft(const UntypedGraph& graph, void* object,
                                     const StateName& state);
STANCE_DETAIL_API double Variable(const UntypedGraph& graph, void* object, std::string_view name);
STANCE_DETAIL_API double Constant(const UntypedGraph& graph, std::string_view name);
STANCE_DETAIL_API StateId FindStateId(const UntypedGraph& graph, std::string_view name);
STANCE_DETAIL_API EventId FindEventId(const UntypedGraph& graph, std::string_view name);
STANCE_DETAIL_API PhaseId FindPhaseId(const UntypedGraph& graph, std::string_view name);
STANCE_DETAIL_API std::vector<std::string> StateNames(const UntypedGraph& graph);

// calls/update.hpp and calls/crowd.hpp. `later` is null unless it is a job.
STANCE_DETAIL_API void Update(const UntypedGraph& graph, void* object, float dt);
STANCE_DETAIL_API void UpdateCrowd(const UntypedGraph& graph, AgentArray agents, float dt,
                                   AgentVector vector, DeferredWork* later);

// calls/phases.hpp
STANCE_DETAIL_API void RunPhase(const UntypedGraph& graph, void* object, const PhaseName& name,
                                float dt);
STANCE_DETAIL_API void RunPhaseForCrowd(const UntypedGraph& graph, AgentArray agents,
                                        const PhaseName& name, float dt, AgentVector vector,
                                        DeferredWork* later);

// calls/recorded_tick.hpp
STANCE_DETAIL_API void AddRecorder(const UntypedGraph& graph,
                                   const std::shared_ptr<AgentObserver>& recorder);

// calls/jobs.hpp, for `Deferred`
STANCE_DETAIL_API std::shared_ptr<DeferredWork> MakeDeferredWork();
STANCE_DETAIL_API bool IsEmpty(const DeferredWork& work);
STANCE_DETAIL_API void MoveDeferredWork(DeferredWork& from, DeferredWork& to);
STANCE_DETAIL_API void RunLater(DeferredWork& work);

// save/restore.hpp. `copy` is an instance of `size` bytes, which the call may change.
STANCE_DETAIL_API bool RestoreInstance(const UntypedGraph& graph, void* object, void* copy,
                                       std::size_t size);
STANCE_DETAIL_API bool RestoreState(const UntypedGraph& graph, void* object, const StateName& state,
                                    float seconds);

// save/calls.hpp and save/adoption.hpp
STANCE_DETAIL_API AgentSummary Summarise(const UntypedGraph& graph, void* object);
STANCE_DETAIL_API std::string ExportText(const UntypedGraph& graph, void* object);
STANCE_DETAIL_API ImportResult ImportText(const UntypedGraph& graph, void* object,
                                          std::string_view text);
STANCE_DETAIL_API bool Adopt(const UntypedGraph& graph, void* object, const UntypedGraph& oldGraph);
/// For a graph that a `GraphFile` has just loaded.
STANCE_DETAIL_API void InheritVersions(UntypedGraph& graph, const UntypedGraph& previous);
STANCE_DETAIL_API ImportResult Import(const UntypedGraph& graph, void* object,
                                      const SavedAgent& saved);

}  // namespace stance::detail
