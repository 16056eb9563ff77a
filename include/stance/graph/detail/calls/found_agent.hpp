#pragma once

// From an agent that the game names in a call to its instance, its graph, and who else is using it.

#include <algorithm>
#include <memory>

#include "stance/graph/detail/tick/call.hpp"
#include "stance/graph/detail/tick/instance_checks.hpp"

namespace stance::detail {

inline bool RequireLoaded(const UntypedGraph& graph) {
  return graph.loaded != nullptr ||
         Misuse(
             "The Graph is empty, so the call was ignored. Assign it the result of a load that "
             "succeeded.");
}

/// For an agent that may be about to start. False after misuse, if a hook would get a copy of it.
STANCE_DETAIL_NOINLINE inline bool RequireHandle(const LoadedGraph& graph, const void* agent,
                                                 const Instance& instance) {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(&instance) - reinterpret_cast<std::uintptr_t>(agent);
  if (!graph.copyingHook || offset >= graph.copyingHook->agentBytes) return true;
  return Misuse(("The call was ignored, as " + graph.copyingHook->Fault() + '.').c_str());
}

/// The version that the instance is of, if a `GraphFile` had it before this one. Else null.
inline std::shared_ptr<const LoadedGraph> FindEarlierVersion(const UntypedGraph& holder,
                                                             const Instance& instance) {
  if (holder.earlier == nullptr) return nullptr;
  const auto& graphs = holder.earlier->graphs;
  const auto found = std::ranges::lower_bound(graphs, instance.mark, {},
                                              [](const auto& graph) { return graph->mark; });
  return found != graphs.end() && IsRunning(**found, instance) ? *found : nullptr;
}

/// The calls that are running on this thread, as they bear on a new one.
struct Nesting {
  explicit Nesting(const LoadedGraph& graph, bool isForCrowd = false) {
    Call* call = graph.InnermostCall();
    if (call != nullptr && call->role == Call::Role::Job) job = call;
    std::size_t depth = 0;
    std::size_t crowds = isForCrowd ? 1 : 0;
    for (; call != nullptr; call = call->Outer()) {
      if (call->isOfCrowd) ++crowds;
      if (call->role == Call::Role::Callables) break;
      outermost = call;
      ++depth;
    }
    if (crowds > 1) depth += crowds - 1;
    isLong = depth >= kMaxChainedCalls;
    isDeep = depth >= kMaxNestedCalls;
  }

  Call* job = nullptr;
  Call* outermost = nullptr;
  bool isLong = false;  ///< A call waits if it can, which leaves room for those that can't.
  bool isDeep = false;  ///< Every agent counts as busy.
};

/// Always false. For a call that can't wait for an agent that is busy, or is not a job's own.
STANCE_DETAIL_COLD inline bool RefuseCall(bool isInJob) {
  return Misuse(isInJob ? "A job's hook made a call that could change another agent, and it was "
                          "ignored. Use Send, "
                          "Buffer, Dispatch, ForceSetState or Stop, which wait, or make the call "
                          "in context.Defer."
                        : "Start, Update, Run, Restore, Adopt or Import was called on an agent "
                          "that is being ticked or changed, or too deep in other calls, and was "
                          "ignored. From a hook, make the call in "
                          "context.Defer.");
}

/// False, after misuse, if that call is a `Restore`. It may be null.
inline bool RequireNoRestore(const Call* call) {
  return call == nullptr || call->role != Call::Role::Restoring ||
         Misuse(
             "An effect sent an event, forced a state or set a variable during a Restore or an "
             "import, and that was ignored. An effect only shows something: bind what changes the "
             "game with AddAction.");
}

/// For a call that replaces all that the instance holds. False after misuse.
inline bool MayReplace(const LoadedGraph& graph, const Instance& instance) {
  const Nesting nesting{graph};
  return (nesting.job == nullptr && !nesting.isDeep && Call::Running(graph, instance) == nullptr) ||
         RefuseCall(nesting.job != nullptr);
}

struct FoundAgent : Nesting {
  enum class Purpose : bool { Read, Change };

  /// Empty if the agent is gone. Also after misuse: if the graph is empty, or it belongs to
  /// another.
  static std::optional<FoundAgent> Of(const UntypedGraph& holder, void* agent, Purpose purpose) {
    if (!RequireLoaded(holder)) return std::nullopt;
    const LoadedGraph& loaded = *holder.loaded;
    FoundAgent found{Nesting{loaded}, &holder, agent, loaded.bindings.locator(agent), &loaded};
    if (found.instance == nullptr) return std::nullopt;
    const Instance& instance = *found.instance;
    if (found.job != nullptr && found.job->Attended() == &instance) found.job = nullptr;
    if (found.job != nullptr && purpose == Purpose::Change)
      return found;  // Another thread may have it.

    found.busyIn = Call::Running(loaded, instance);
    // In the hooks of a reload, the game may be holding either graph. In a rule's actions, which
    // run between the exits and the enters, the agent may be in no state.
    if (found.busyIn != nullptr) found.graph = found.busyIn->graph;
    const bool isValid =
        found.busyIn != nullptr ? IsSound(*found.graph, instance) : IsRunning(loaded, instance);
    if (isValid) return found;
    if (instance == Instance{}) {
      if (purpose == Purpose::Change && !RequireHandle(loaded, agent, instance))
        return std::nullopt;
      return found;
    }
    found.graph = found.busyIn == nullptr ? FindEarlierVersion(holder, instance).get() : nullptr;
    return found.graph != nullptr || WrongGraph(loaded, instance) ? std::optional{found}
                                                                  : std::nullopt;
  }

  /// Whether it is of an earlier version, which a call that changes it must take over from.
  [[nodiscard]] bool IsStale() const { return busyIn == nullptr && graph != holder->loaded.get(); }
  /// The graph whose numbers a call that changes it takes.
  [[nodiscard]] const LoadedGraph& Latest() const {
    return busyIn != nullptr ? *graph : *holder->loaded;
  }
  [[nodiscard]] bool IsFree() const { return busyIn == nullptr && job == nullptr && !isDeep; }

  [[nodiscard]] Duration Now() const {
    return (std::min)(busyIn != nullptr ? busyIn->Frame().moment : kEndOfTick, instance->Clock());
  }

  const UntypedGraph* holder;
  void* agent;
  Instance* instance;
  const LoadedGraph* graph;  ///< The version that the instance is of.
  Call* busyIn = nullptr;
};

/// The usual case, which needs none of the above: the agent runs on this very graph, no call is
/// running on this thread, and there is no log or recorder to tell. Else null.
STANCE_DETAIL_INLINE inline Instance* FindIdle(const UntypedGraph& holder, void* agent) {
  const LoadedGraph* const loaded = holder.loaded.get();
  if (loaded == nullptr || loaded->InnermostCall() != nullptr || holder.followers.AreAny())
    return nullptr;
  Instance* const instance = loaded->bindings.locator(agent);
  return instance != nullptr && IsRunning(*loaded, *instance) ? instance : nullptr;
}

inline std::optional<FoundAgent> FindToRead(const UntypedGraph& holder, void* agent) {
  return FoundAgent::Of(holder, agent, FoundAgent::Purpose::Read);
}

/// Its `job` is null unless it is another agent than the job's.
inline std::optional<FoundAgent> FindToChange(const UntypedGraph& holder, void* agent) {
  return FoundAgent::Of(holder, agent, FoundAgent::Purpose::Change);
}

}  // namespace stance::detail
