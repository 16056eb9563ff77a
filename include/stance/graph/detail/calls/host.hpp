#pragma once

// What an agent's hooks may ask of its graph, through their context or the `Graph`.

#include "stance/graph/detail/calls/found_agent.hpp"
#include "stance/graph/detail/calls/lookup.hpp"
#include "stance/graph/detail/tick/event_queue.hpp"
#include "stance/graph/detail/tick/memory.hpp"

namespace stance::detail {

/// False for a state event that no active rule names, which is dropped at once.
STANCE_DETAIL_INLINE inline bool IsWanted(const UntypedGraph& holder, const LoadedGraph& graph,
                                          void* agent, const Instance& instance,
                                          EventNumber event) {
  if (!graph.BoundOf(event).isStateEvent || IsNamed(graph, instance, event)) return true;
  ReportDropped(holder, graph, agent, event, "it is a state event, and no active rule names it");
  return false;
}

/// Returns false if the instance is full, and the event has to wait in a call's overflow.
STANCE_DETAIL_INLINE inline bool Enqueue(const LoadedGraph& graph, Instance& instance, Call* busyIn,
                                         const Event& event) {
  EventQueue queue{graph, instance};
  if (queue.HasRoomFor(event) && (busyIn == nullptr || !busyIn->HasOverflow())) {
    queue.Append(event);
    return true;
  }
  if (event.number >= graph.namedEventCount) return true;  // No rule could use it.
  if (busyIn == nullptr) return false;
  busyIn->NeedExtras().overflow.push_back(event);
  busyIn->Frame().interrupted = true;
  return true;
}

/// A graph, with the answers to a `HookContext`.
class HostingGraph final : public LoadedGraph {
 public:
  explicit HostingGraph(const BindingTable& table) : LoadedGraph{table} {}

 private:
  [[nodiscard]] Duration TimeInState(const HookFrame& frame) const override {
    const Instance* const instance = FindInstance(FindCall(frame));
    if (instance == nullptr || frame.state == &kNoState) return 0;
    const Duration now = (std::min)(frame.moment, instance->Clock());
    // The rules of `[AnyState]` see the youngest state's time.
    const auto& state = static_cast<const ProgramState&>(*frame.state);
    return TimeIn(*this, *instance, state.depth != 0 ? state : Youngest(*instance), now);
  }

  [[nodiscard]] const void* FindData(const HookFrame& frame, const Payload& type) const override {
    const Call* const call = FindCall(frame);
    if (call == nullptr) return nullptr;
    const auto fits = [&](EventNumber event) { return BoundOf(event).dataType.HasTypeOf(type); };
    const void* const data = call->events != nullptr ? call->events->data.Find(fits) : nullptr;
    return data == nullptr && frame.payload != nullptr && frame.payload->HasTypeOf(type)
               ? frame.payload->data
               : data;
  }

  bool Send(const HookFrame& frame, const EventName& name, const Payload& data) const override {
    Event event{};
    Call* const call = MakeEvent(*this, name, data, event) ? FindCall(frame) : nullptr;
    Instance* const instance = FindInstance(call);
    if (instance == nullptr || !RequireNoRestore(call)) return false;
    if (call->holder->followers) [[unlikely]]
      ReportEvent(*call->holder, frame.agent, NameOf(event.number), "is sent");
    return !IsWanted(*call->holder, *this, frame.agent, *instance, event.number) ||
           Enqueue(*this, *instance, call, event);
  }

  bool ForceSetState(const HookFrame& frame, const StateName& state) const override {
    const std::optional<Target> target = FindTarget(*this, state, Absent::IsMisuse);
    Call* const call = target ? FindCall(frame) : nullptr;
    if (call == nullptr || !RequireNoRestore(call)) return false;
    call->Postpone(*target);
    return true;
  }

  void Defer(const HookFrame& frame, BoundCallable<void> callable) const override {
    if (Call* const call = FindCall(frame)) call->Defer(std::move(callable));
  }

  /// Null after misuse.
  [[nodiscard]] Call* FindCall(const HookFrame& frame) const {
    Call* call = InnermostCall();
    while (call != nullptr && call != frame.call) call = call->Outer();
    if (call != nullptr && call->graph == this && call->Frame().agent == frame.agent) return call;
    Misuse("A HookContext was used after its hook had returned. Call the graph instead.");
    return nullptr;
  }

  /// Null if the hook has moved, destroyed or stopped its agent.
  [[nodiscard]] Instance* FindInstance(Call* call) const {
    Instance* const instance = call != nullptr ? call->Attended() : nullptr;
    return instance != nullptr && IsSound(*this, *instance) ? instance : nullptr;
  }
};

}  // namespace stance::detail
