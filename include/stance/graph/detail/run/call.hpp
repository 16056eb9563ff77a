#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "stance/core/misuse.hpp"
#include "stance/graph/detail/api/graph_calls.hpp"
#include "stance/graph/detail/run/event_data.hpp"
#include "stance/graph/detail/run/loaded_graph.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

struct TickEvents;
class TickRecording;

/// Which variables a pass has changed. Most change none, and so have nothing to clear.
using ChangedVariables = std::optional<std::bitset<kMaxVariables>>;

/// The agents of a crowd whose ticks have begun. One's place is null once its tick is over.
struct BegunTicks {
  Instance** instances;
  std::size_t count;
  bool anyEnded;
};

/// One call that runs an agent's hooks. The agent is busy while it lasts. It is on the stack and
/// not in the instance, so a copy made in a hook isn't busy for ever. A crowd has one for all its
/// agents, which attends to each in turn.
class Call {
 public:
  /// Who has forced or stopped the agent. That is carried out when its hooks have returned.
  enum class Requester : std::uint8_t { Nobody, OwnHook, AnotherAgent };

  /// What few calls need.
  struct Extras {
    std::vector<Event> overflow;      ///< Sent while the instance was full. It is in order,
    std::size_t overflowHandled = 0;  ///< and so many have left it.
    std::shared_ptr<const LoadedGraph> share;  ///< Null unless a hook has let go of the graph.
  };

  STANCE_DETAIL_ALWAYS_INLINE Call(const UntypedGraph& on, void* agent, Instance* located)
      : variable{&on},
        graph{on.loaded.get()},
        instance{located},
        context{ContextAccess::Make({graph, agent})},
        innermost_{graph->InnermostCall()},
        outer_{innermost_} {
    innermost_ = this;
  }

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// Calls end innermost first, unless a hook has yielded to another fiber.
  STANCE_DETAIL_ALWAYS_INLINE ~Call() {
    Call** link = &innermost_;
    while (*link != this) [[unlikely]]
      link = &(*link)->outer_;
    *link = outer_;
  }

  /// The call in which that agent is busy, or null.
  static Call* Running(const LoadedGraph& graph, const Instance& instance) {
    Call* call = graph.InnermostCall();
    while (call != nullptr && call->Attended() != &instance) call = call->outer_;
    return call;
  }

  [[nodiscard]] Call* Outer() const { return outer_; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE HookFrame& Frame() {
    return ContextAccess::Of(context);
  }
  [[nodiscard]] const ProgramState& Current() const { return graph->Current(*instance); }

  [[nodiscard]] Lanes Active() const { return graph->Active(*instance); }

  /// The innermost state, and with regions the youngest of those.
  [[nodiscard]] const ProgramState& Youngest() const {
    const ProgramState* youngest = &Current();
    if (graph->LaneCount() == 1) return *youngest;
    for (const StateIndex leaf : Active()) {
      if (graph->states[leaf].Entered(*instance) > youngest->Entered(*instance))
        youngest = &graph->states[leaf];
    }
    return *youngest;
  }

  /// For a hook or a rule of that section. One of `[AnyState]` sees the youngest state's time.
  HookContext& ContextFor(const ProgramState& section) {
    Frame().state = section.depth != 0 ? &section : &Youngest();
    return context;
  }

  /// The moment of the pass or the change that is running.
  [[nodiscard]] Duration Now() { return (std::min)(Frame().moment, instance->Clock()); }

  /// Whether a force or a stop has ended the tick.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsEnded() const {
    return requester != Requester::Nobody;
  }

  /// The last request wins, except that an agent's own never replaces another agent's. The root is
  /// a stop.
  void Postpone(Target target) {
    const Requester by = innermost_ == this ? Requester::OwnHook : Requester::AnotherAgent;
    if (by < requester) return;
    requester = by;
    request = target;
    Frame().interrupted = true;
  }

  /// For a change from another agent's hook: if this agent is in a crowd that has begun its tick,
  /// that tick ends.
  void EndTickInCrowds() const {
    for (Call* call = outer_; call != nullptr; call = call->outer_) {
      if (call->begun == nullptr) continue;
      std::replace(call->begun->instances, call->begun->instances + call->begun->count, instance,
                   static_cast<Instance*>(nullptr));
      call->begun->anyEnded = call->Frame().interrupted = true;
    }
  }

  Extras& NeedExtras() {
    if (extras == nullptr) extras = std::make_unique<Extras>();
    return *extras;
  }

  [[nodiscard]] bool HasOverflow() const {
    return extras != nullptr && extras->overflowHandled < extras->overflow.size();
  }

  const UntypedGraph* variable;  ///< It has the observer and the logs.
  const LoadedGraph* graph;      ///< Whose numbers the instance holds. `Adopt` changes it midway.
  Instance* instance;            ///< Null in a crowd's loops, where only the frame has the agent.
  HookContext context;
  TickEvents* events = nullptr;         ///< Null unless rules are being tried.
  ChangedVariables* changed = nullptr;  ///< The same.
  TickRecording* recording = nullptr;   ///< Null unless a recorder follows this tick.
  BegunTicks* begun = nullptr;          ///< Null unless it is a crowd's.
  std::unique_ptr<Extras> extras;
  Target request;
  Requester requester = Requester::Nobody;
  bool observing = false;  ///< The observer is running, and must not hear its own attempts.

 private:
  [[nodiscard]] const Instance* Attended() {
    if (instance != nullptr || Frame().agent == nullptr) return instance;
    return &graph->bindings.locator(Frame().agent);
  }

  Call*& innermost_;
  Call* outer_;
};

STANCE_DETAIL_END_STACK_POINTERS

STANCE_DETAIL_API void ShareWithRunningCalls(const std::shared_ptr<const LoadedGraph>& graph) {
  for (Call* call = graph->InnermostCall(); call != nullptr; call = call->Outer()) {
    if (call->graph == graph.get()) call->NeedExtras().share = graph;
  }
}

inline bool RequireLoaded(const UntypedGraph& graph) {
  return graph.loaded != nullptr ||
         Misuse(
             "The Graph is empty, so the call was ignored. Assign it the result of a load that "
             "succeeded.");
}

STANCE_DETAIL_COLD inline bool AlreadyBusy() {
  return Misuse(
      "Start, Update, Dispatch, Adopt or Import was called on an agent that is being ticked or "
      "changed, and was ignored. From a hook, use Send or ForceSetState.");
}

/// Whether the numbers of an instance that has the graph's mark are all safe to compute with.
inline bool IsSound(const Program& program, const Instance& instance) {
  const auto clock = static_cast<std::uint64_t>(instance.Clock());
  return clock <= kLatestClock + kLongestTick && instance.state <= program.stateCount &&
         instance.sentBytes <= program.layout.sent.count && instance.sentBytes % 2 == 0 &&
         Load<std::uint64_t>(&instance, sizeof instance) <= clock;
}

/// The graph to read an instance with, or null after misuse. It is this one, except in a hook that
/// `Adopt` runs, where the game may be holding either graph.
inline const LoadedGraph* GraphOf(const LoadedGraph& graph, const Instance& instance) {
  if (graph.Runs(instance) ? IsSound(graph, instance) : instance == Instance{}) return &graph;
  // A rule's actions run between the exits and the enters, when the agent may be in no state.
  const Call* const call = Call::Running(graph, instance);
  if (call != nullptr && call->graph->mark == instance.mark && IsSound(*call->graph, instance)) {
    return call->graph;
  }
  Misuse(
      "The agent's GraphInstance belongs to another graph, or is corrupt, so the call was "
      "ignored. Call Adopt(agent, oldGraph) with the graph that it last ran on. If that graph is "
      "gone, assign {} to the instance, and then Start the agent.");
  return nullptr;
}

/// An agent that the game has named in a call.
struct FoundAgent {
  /// It is false, after misuse, if the graph is empty or the agent belongs to another.
  FoundAgent(const UntypedGraph& variable, void* agent) {
    if (!RequireLoaded(variable)) return;
    instance = &variable.loaded->bindings.locator(agent);
    busyIn = Call::Running(*variable.loaded, *instance);
    graph = GraphOf(*variable.loaded, *instance);
  }

  explicit operator bool() const { return graph != nullptr; }

  [[nodiscard]] Duration Now() const {
    return (std::min)(busyIn != nullptr ? busyIn->Frame().moment : kEndOfTick, instance->Clock());
  }

  const LoadedGraph* graph = nullptr;
  Instance* instance = nullptr;
  Call* busyIn = nullptr;
};

}  // namespace stance::detail
