#pragma once

#include "stance/graph/detail/api/opaque_types.hpp"
#include "stance/graph/detail/run/busy_scope.hpp"
#include "stance/graph/detail/run/lookup.hpp"

namespace stance::detail {

/// `target` may be of another graph than the scope's, if a hook holds both.
inline bool PostponeForce(BusyScope& scope, const InstanceData& instance, const StateRow& target,
                          Target::Kind kind) {
  const StateRow* const own = FindState(*scope.tables, instance, target.id, Absent::IsMisuse);
  if (own != nullptr) scope.Postpone(instance, own->Index(), kind);
  return own != nullptr;
}

/// The tables, and what it takes to run them: the busy scopes, and the answers to hooks.
class LoadedGraph final : public Tables, public HookHost {
 public:
  /// This thread's innermost scope, or null.
  [[nodiscard]] BusyEntry*& InnermostScope() const { return innermostScope_(); }

  /// Whether `BusyScope::Innermost()` here is that same one, and not another shared library's.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsOfThisModule() const {
    return innermostScope_ == &BusyScope::Innermost;
  }

  /// The scope that holds the instance, or null if it isn't being ticked or changed.
  [[nodiscard]] BusyScope* ScopeOf(const InstanceData& instance) const {
    return static_cast<BusyScope*>(BusyEntry::Search(InnermostScope(), instance));
  }

  /// The tables to read an instance with, or null after misuse. They are these, except in a hook
  /// that `Adopt` runs, where the game may be holding either graph.
  [[nodiscard]] const Tables* TablesFor(const InstanceData& instance) const {
    if (Runs(instance) || instance == InstanceData{}) return this;
    const BusyScope* scope = ScopeOf(instance);
    if (scope != nullptr && scope->tables->tag == instance.tag) {
      // A rule's actions run between the exits and the enters, when the agent may be in no state.
      if (instance.state == 0 || scope->tables->Runs(instance)) return scope->tables;
    }
    Misuse(
        "The agent's GraphInstance belongs to another graph, or is corrupt, so the call was "
        "ignored. Call Adopt(agent, oldGraph) with the graph that it last ran on. If that graph is "
        "gone, assign {} to the instance, and then Start the agent.");
    return nullptr;
  }

  /// For a tick that passes over an agent. That is fine if it is stopped, and else misuse.
  STANCE_DETAIL_NOINLINE void RequireOwn(const InstanceData& instance) const {
    static_cast<void>(TablesFor(instance));
  }

  /// The events of the tick that the agent is in, or null.
  [[nodiscard]] TickEvents* TickEventsOf(const InstanceData& instance) const {
    const BusyScope* const scope = ScopeOf(instance);
    return scope != nullptr ? scope->EventsOf(instance) : nullptr;
  }

  /// `tables` are from `TablesFor`. A stopped agent ignores events.
  bool SendEvent(const Tables& tables, InstanceData& instance, const EventName& event) const {
    const std::size_t index = MatchEvent(tables, event);
    if (index == NameIndex::kNone) return NoSuchEvent(tables, event);
    if (instance.tag == 0) return false;
    const EventSet bit = EventBit(tables.eventNumbers[index]);
    instance.events |= bit;
    if (TickEvents* const tick = TickEventsOf(instance)) tick->sentAgain |= bit;
    return true;
  }

  std::shared_ptr<const Definition> definition;  ///< What it was built from. It owns the texts.

 private:
  [[nodiscard]] short_time::Duration TimeIn(const InstanceData& instance,
                                            const StateLabel& state) const override {
    return TimeInState(instance, static_cast<const StateRow&>(state));
  }

  bool Send(InstanceData& instance, const EventName& event) const override {
    return SendEvent(*this, instance, event);
  }

  bool ForceSetState(InstanceData& instance, const StateName& state, bool now) const override {
    const StateRow* const target = FindState(*this, instance, state, Absent::IsMisuse);
    if (target == nullptr) return false;
    BusyScope* const scope = ScopeOf(instance);
    if (scope == nullptr) {
      return Misuse("A HookContext was used after its hook had returned. Call the graph instead.");
    }
    if (!PostponeForce(*scope, instance, *target, KindOfTarget(*this, state))) return false;
    if (now) scope->StopTick(instance);
    return true;
  }

  /// A pointer into the module that built the graph, so that every shared library sees one list.
  BusyEntry*& (*innermostScope_)() = &BusyScope::Innermost;
};

}  // namespace stance::detail
