#pragma once

// The two `Restore`s, which set an agent from outside and run only effects.

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "stance/graph/detail/save/adoption.hpp"
#include "stance/graph/detail/save/replacement.hpp"
#include "stance/graph/detail/save/state_times.hpp"
#include "stance/graph/detail/save/well_formed.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

/// Always false.
STANCE_DETAIL_COLD inline bool RefuseInstance(const LoadedGraph& graph, const Instance& given,
                                              std::size_t size) {
  const std::size_t bound = graph.bindings.locator.size;
  std::string fault = "that is corrupt";
  if (size != bound) {
    fault = "of " + std::to_string(size) + " bytes, where its agents have " + std::to_string(bound);
  } else if (given.mark != graph.mark && given.mark != 0) {
    const std::optional<std::string> file = LoadedGraph::FindFileByMark(given.mark);
    fault =
        file ? "of another graph, from " + Quoted(*file) : "that is corrupt, or of another graph";
  }
  return Misuse(("Restore on the graph from " + Quoted(graph.files[0]) + " was given an instance " +
                 fault +
                 ", and was ignored. Both ends need the same files, the same events, the "
                 "same size of instance and the same release of Stance.")
                    .c_str());
}

STANCE_DETAIL_API bool RestoreInstance(const UntypedGraph& graph, void* object, void* copy,
                                       std::size_t size) {
  const auto found = FindToChange(graph, object);
  if (!found || !MayReplace(found->Latest(), *found->instance)) return false;
  const LoadedGraph& latest = *graph.loaded;
  Instance& given = *static_cast<Instance*>(copy);
  if (size != latest.bindings.locator.size) return RefuseInstance(latest, given, size);
  std::shared_ptr<const LoadedGraph> version =
      given.mark != latest.mark ? FindEarlierVersion(graph, given) : nullptr;
  const LoadedGraph& graphOfGiven = version != nullptr ? *version : latest;
  if (!IsWellFormed(graphOfGiven, given)) return RefuseInstance(graphOfGiven, given, size);

  // A share, since an effect may destroy the `GraphFile` that keeps the agent's version.
  const auto old = found->IsStale() ? FindEarlierVersion(graph, *found->instance) : nullptr;
  Call call{graph, latest, object, found->instance};
  if (version != nullptr) Adoption{call, std::move(version)}.Convert(given);
  Replacement{call, old != nullptr ? *old : latest, given}.Run();
  EndCall(call);
  return true;
}

inline void RestoreStateInCall(Call& call, Target named, Duration time) {
  const LoadedGraph& graph = *call.graph;
  const bool wasStopped = call.instance->mark == 0;
  const ResolvedTarget target = Resolve(graph, *call.instance, named);
  call.role = Call::Role::Restoring;
  call.EndTickInCrowds();
  if (graph.IsIn(*call.instance, *target.state)) {
    SetTimeInState(call, *target.state, call.Active(), time);
  } else {
    Change change = Change::To(call, target);
    change.MakeWithEffects([&] {
      // The game hasn't said where the agent began.
      if (wasStopped) call.instance->defaultState = graph.states[0].firstChild;
      SetTimeInState(call, *target.state, change.route.kept, time);
      ReportRestore(call, *change.route.previous, *change.route.next);
    });
  }
  call.role = Call::Role::Plain;
}

STANCE_DETAIL_API bool RestoreState(const UntypedGraph& graph, void* object, const StateName& state,
                                    float seconds) {
  const auto found = FindToChange(graph, object);
  if (!found || !MayReplace(found->Latest(), *found->instance) || !RequireTime(seconds))
    return false;
  const std::optional<Target> named = FindTarget(found->Latest(), state, Absent::IsMisuse);
  if (!named) return false;
  const Duration time = (std::min)(ToStep(seconds), kLongestTick);
  RunCall(*found, Call::Role::Plain, [&](Call& call) { RestoreStateInCall(call, *named, time); });
  return true;
}

STANCE_DETAIL_END_STACK_POINTERS

}  // namespace stance::detail
