#pragma once

// A state that a `push` has left is paused: its `once on exit` has yet to run. Its place has a mark
// that says so. If the state will never be resumed, its pause is ended, which runs those actions.

#include "stance/graph/detail/tick/invocations.hpp"
#include "stance/graph/detail/tick/places.hpp"

namespace stance::detail {

/// One of the places that an agent remembers.
struct PlaceId {
  bool operator==(const PlaceId&) const = default;

  std::size_t scope = 0;
  std::size_t index = 0;
};

/// Calls `visit` with each place, and each state that is paused there. Outer regions come first,
/// then newer places, then the state that was left first. `instance` is read anew after each call.
template <class TVisit>
void ForEachPause(const Program& program, Instance* const& instance, TVisit visit) {
  for (std::size_t scope = 0; scope < program.scopes.size(); ++scope) {
    const auto places = [&] { return Places{program, *instance, program.scopes[scope]}; };
    const ProgramState& region = program.states[program.scopes[scope].region];
    for (std::size_t index = 0; places().Has(index); ++index) {
      const Lanes lanes = places().At(index);
      for (std::size_t lane = region.lane + region.width; lane-- > region.lane;) {
        for (const ProgramState* state = program.At(lanes[lane]);
             state != nullptr && state->depth >= region.depth;
             state = program.At(state->parentInLane)) {
          if (places().IsPaused(index, *state)) visit(PlaceId{scope, index}, *state);
        }
      }
    }
  }
}

/// Ends the pauses inside `outer` for which `ends(place, state)` is true, from the inside out.
template <class TEnds>
void EndPauses(Call& call, const ProgramState& outer, const TEnds& ends) {
  const Program& program = *call.graph;
  if (outer.firstChild == 0) return;
  ForEachPause(program, call.instance, [&](PlaceId place, const ProgramState& state) {
    const bool isInside = outer.depth == 0 || (state.depth > outer.depth && state.IsWithin(outer));
    if (!isInside || !ends(place, state)) return;
    EndPauses(call, state, ends);
    Places{program, *call.instance, program.scopes[place.scope]}.SetPaused(place.index, state,
                                                                           false);
    if (call.role == Call::Role::Restoring)
      return RunEffects(call, state, state.onExit, EffectLines::WithOnce);
    call.SetContextFor(state);
    for (const Invocation& action : state.onExit.Of(program.invocations)) {
      if (action.once) RunAction(call, action);
    }
  });
}

/// Tells which pauses a change will end, while the places are still as they were before it.
struct EndedPauses {
  bool operator()(PlaceId place, const ProgramState& state) const {
    return !IsTaken(place) && (IsEntered(state) || IsForgotten(place));
  }

  [[nodiscard]] bool IsTaken(PlaceId place) const { return resumes && place == PlaceId{scope, 0}; }

  [[nodiscard]] bool IsEntered(const ProgramState& state) const {
    return call.graph->Has(to, state) && !call.graph->Has(kept, state);
  }

  /// Or is out of reach from then on.
  [[nodiscard]] bool IsForgotten(PlaceId place) const {
    const Program& program = *call.graph;
    const ProgramState& region = program.states[program.scopes[place.scope].region];
    if (region.depth == 0 ? forgetsAll : !KeepsPlaces(region)) return true;
    const Places places = PlacesOf(place.scope);
    if (reached != nullptr && place.scope == reached->scope &&
        places.IsWithin(place.index, *reached))
      return true;
    if (pushed == nullptr || place.scope != scope) return false;
    if (!resumes && places.IsWithin(place.index, *pushed)) return true;
    // The oldest falls off, unless another makes room.
    if (place.index + 1 != program.scopes[scope].placeCount) return false;
    for (std::size_t index = 0; index < place.index && !resumes; ++index) {
      if (places.IsWithin(index, *pushed)) return false;
    }
    return true;
  }

  [[nodiscard]] bool KeepsPlaces(const ProgramState& region) const {
    const Program& program = *call.graph;
    if (program.Has(kept, region)) return true;
    if (program.Has(from, region)) return pushed != nullptr;
    if (program.Has(to, region)) return entersWithMemory;
    // It isn't active, so only a place of a region around it can bring it back.
    for (const ProgramState* outer = &region; outer->depth != 0;) {
      outer = &program.states[program.states[outer->parent].region];
      const Places places = PlacesOf(outer->scope);
      for (std::size_t index = 0; places.Has(index); ++index) {
        if (program.Has(places.At(index), region) && !IsForgotten({outer->scope, index}))
          return true;
      }
    }
    return false;
  }

  [[nodiscard]] Places PlacesOf(std::size_t number) const {
    return {*call.graph, *call.instance, call.graph->scopes[number]};
  }

  const Call& call;
  const Lanes &from, &kept, &to;
  StateIndex scope;             ///< Whose places a `Resume` takes from, and a `push` adds to.
  const ProgramState* pushed;   ///< The target, if the change pushes. Else null.
  const ProgramState* reached;  ///< The places that are in it are erased. It may be null.
  bool resumes;
  bool entersWithMemory;  ///< A region that it enters keeps its places.
  bool forgetsAll;
};

}  // namespace stance::detail
