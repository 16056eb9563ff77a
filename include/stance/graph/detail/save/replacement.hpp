#pragma once

// Puts another instance in the place of an agent's, and runs the effects that follow from that.

#include <cstring>
#include <utility>

#include "stance/graph/detail/tick/pauses.hpp"
#include "stance/graph/detail/tick/route.hpp"

namespace stance::detail {

/// The states whose effects have begun. Of a paused one, those are only its `once on enter`.
struct ShownStates {
  ShownStates() = default;
  ShownStates(const Program& program, Instance& instance) : active{program.Active(instance)} {
    if (!program.hasPauses || instance.mark == 0) return;
    ForEachPause(program, &instance, [&](PlaceId, const ProgramState& state) {
      if (!Has(program, state)) paused.Add(state.index);  // Even if it is corrupt.
    });
  }

  [[nodiscard]] bool Has(const Program& program, const ProgramState& state) const {
    return program.Has(active, state) || paused.Has(state.index);
  }

  /// The innermost active state around a paused one, or the root.
  [[nodiscard]] const ProgramState& Around(const Program& program,
                                           const ProgramState& state) const {
    const ProgramState* outer = &state;
    while (outer->depth != 0 && !program.Has(active, *outer))
      outer = &program.states[outer->parent];
    return *outer;
  }

  Lanes active{};
  ShortList<StateIndex> paused;
};

class Replacement {
 public:
  /// The agent is stopped, or running on `old`. `next` is stopped or running on the call's graph,
  /// and no effect can reach it. If the graphs differ, every state is left and entered.
  Replacement(Call& call, const LoadedGraph& old, Instance& next)
      : call_{call},
        old_{old},
        fresh_{*call.graph},
        next_{next},
        before_{old, *call.instance},
        after_{fresh_, next} {}

  void Run() {
    const bool isSameGraph = &old_ == &fresh_;
    if (isSameGraph) FindKept();
    const Lanes &from = before_.active, &to = after_.active;
    const bool movesOn = isSameGraph && from != to;
    const ProgramState& previous = FirstChanged(old_, from, movesOn ? to : kept_);
    const ProgramState& next = FirstChanged(fresh_, to, movesOn ? from : kept_);
    HookFrame& frame = call_.Frame();
    frame.previous = &previous;
    frame.next = &next;
    const Call::Role role = std::exchange(call_.role, Call::Role::Restoring);
    call_.EndTickInCrowds();

    ShownStates none;
    call_.SetGraph(old_);
    Leave(isSameGraph ? after_ : none);
    call_.SetGraph(fresh_);
    if (!call_.IsLost()) {
      std::memcpy(call_.instance->Bytes(), next_.Bytes(), fresh_.bindings.locator.size);
      ReportRestore(call_, previous, next);
      Enter(isSameGraph ? before_ : none);
    }
    call_.role = role;
    frame.previous = frame.next = &kNoState;
  }

 private:
  /// A state is kept if it was entered at the same time, and its parent is kept.
  void FindKept() {
    old_.ForEachState(before_.active, [this](const ProgramState& state) {
      if (old_.Has(after_.active, state) &&
          state.Entered(*call_.instance) == state.Entered(next_) &&
          (state.depth == 1 || old_.Has(kept_, old_.states[state.parent])))
        kept_[state.lane] = state.index;
    });
  }

  /// If the state is paused in the other instance, its `once` lines are left out, as in a `push` or
  /// a `Resume`.
  static EffectLines LinesFor(const ProgramState& state, const ShownStates& other) {
    return other.paused.Has(state.index) ? EffectLines::WithoutOnce : EffectLines::All;
  }

  /// Inside out, and the last region first.
  void Leave(const ShownStates& after) {
    for (std::size_t lane = old_.LaneCount(); lane-- > 0;) {
      for (const ProgramState* state = old_.At(before_.active[lane]); state != nullptr;
           state = old_.At(state->parentInLane)) {
        EndPausesIn(*state, after);
        if (!old_.Has(kept_, *state))
          RunEffects(call_, *state, state->onExit, LinesFor(*state, after));
      }
    }
    EndPausesIn(old_.states[0], after);
  }

  void Enter(const ShownStates& before) {
    BeginPausesIn(fresh_.states[0], before);
    fresh_.ForEachState(after_.active, [&](const ProgramState& state) {
      if (!fresh_.Has(kept_, state))
        RunEffects(call_, state, state.onEnter, LinesFor(state, before));
      BeginPausesIn(state, before);
    });
  }

  void EndPausesIn(const ProgramState& outer, const ShownStates& after) {
    for (std::size_t depth = kMaxDepth; depth > outer.depth && !before_.paused.empty(); --depth)
      RunPauseEffects(before_, after, outer, depth, &ProgramState::onExit);
  }

  void BeginPausesIn(const ProgramState& outer, const ShownStates& before) {
    for (std::size_t depth = outer.depth + 1U; depth <= kMaxDepth && !after_.paused.empty();
         ++depth)
      RunPauseEffects(after_, before, outer, depth, &ProgramState::onEnter);
  }

  /// For each state of that depth that only `own` shows, and that is paused just inside `outer`.
  void RunPauseEffects(const ShownStates& own, const ShownStates& other, const ProgramState& outer,
                       std::size_t depth, Range ProgramState::* actions) {
    const Program& program = *call_.graph;
    for (const StateIndex index : own.paused) {
      const ProgramState& state = program.states[index];
      if (state.depth == depth && &own.Around(program, state) == &outer &&
          !other.Has(program, state))
        RunEffects(call_, state, state.*actions, EffectLines::WithOnce);
    }
  }

  Call& call_;
  const LoadedGraph& old_;
  const LoadedGraph& fresh_;
  const Instance& next_;
  const ShownStates before_, after_;
  Lanes kept_{};
};

}  // namespace stance::detail
