#pragma once

// Where `Back`, `Resume`, `Default` and `history` lead.

#include <algorithm>
#include <cstring>
#include <span>

#include "stance/graph/detail/tick/memory.hpp"

namespace stance::detail {

/// Puts the state into `lanes`, with all that entering it enters. A parent enters the child that
/// holds one of `wanted`, else any that its history has, else its first. `instance` may be null.
inline void Descend(const Program& program, const Instance* instance, const ProgramState& state,
                    std::span<const StateIndex> wanted, Lanes& lanes) {
  lanes[state.lane] = state.index;
  StateIndex child = state.firstChild;
  if (child == 0) return;
  if (state.isParallel) {
    for (; child != 0; child = program.states[child].nextSibling)
      Descend(program, instance, program.states[child], wanted, lanes);
    return;
  }
  if (state.historySlot != kNone && instance != nullptr) {
    const ProgramState* const last =
        program.At(static_cast<std::size_t>(program.slots[state.historySlot].Get(instance)));
    if (last != nullptr && last->parent == state.index) child = last->index;
  }
  for (const StateIndex index : wanted) {
    const ProgramState& inner = program.states[index];
    if (inner.depth <= state.depth || (state.depth != 0 && !inner.IsWithin(state))) continue;
    child = inner.path[state.depth];
    break;
  }
  Descend(program, instance, program.states[child], wanted, lanes);
}

/// One scope's memory of where the agent has been.
class Places {
 public:
  Places(const Program& program, Instance& instance, const Scope& scope)
      : program_{program},
        instance_{instance},
        scope_{scope},
        region_{program.states[scope.region]} {}

  /// The innermost of those states that is in no inner region, which stands for them all. Null if
  /// there are none.
  [[nodiscard]] const ProgramState* Innermost(const Lanes& lanes) const {
    const ProgramState* state = program_.At(lanes[region_.lane]);
    while (state != nullptr && state->region != region_.index) state = program_.At(state->parent);
    return state;
  }

  [[nodiscard]] const ProgramState& Default() const {
    if (region_.depth != 0)
      return region_.firstChild == 0 || region_.isParallel ? region_
                                                           : program_.states[region_.firstChild];
    const ProgramState* const state = program_.At(instance_.defaultState);
    return state != nullptr ? *state : program_.states[region_.firstChild];
  }

  [[nodiscard]] Lanes Back() const {
    return scope_.back.first != 0 ? program_.LoadLanes(&instance_, scope_.back, region_) : Lanes{};
  }

  /// Unless they are an interruption.
  STANCE_DETAIL_NOINLINE void SetBack(const Lanes& lanes) {
    const ProgramState* const state = Innermost(lanes);
    if (scope_.back.first != 0 && state != nullptr && !state->isPassedOverByBack)
      StoreLanes(scope_.back, lanes);
  }

  // ---- The places that `push` remembers, the newest first

  /// Empty if there are fewer places.
  [[nodiscard]] Lanes At(std::size_t index) const {
    return index < scope_.placeCount
               ? program_.LoadLanes(&instance_, LaneBytes::From(Offset(index)), region_)
               : Lanes{};
  }

  void Set(std::size_t index, const Lanes& lanes) {
    StoreLanes(LaneBytes::From(Offset(index)), lanes);
  }

  /// Stands in for the instance, to get or set the place's copy of a visit. That has the time spent
  /// in the state, where the instance has when it was entered.
  [[nodiscard]] std::byte* Visits(std::size_t index) const {
    return instance_.Bytes() + (Offset(index) + 2 * region_.width - scope_.visits.first);
  }

  static Duration TimeSpent(const std::byte* visits, const ProgramState& state) {
    return Load<Duration>(visits, state.visit.first) & (kLongestDuration >> 1);
  }

  /// Whether the `push` that made the place left that state, whose `once on exit` has yet to run.
  /// The place holds the state. No other place says the same of it.
  [[nodiscard]] bool IsPaused(std::size_t index, const ProgramState& state) const {
    return state.hasOnceOnExit &&
           (Load<std::uint64_t>(Visits(index), state.visit.first) & kPausedBit) != 0;
  }

  void SetPaused(std::size_t index, const ProgramState& state, bool isPaused) {
    const auto time = static_cast<std::uint64_t>(TimeSpent(Visits(index), state));
    Store(Visits(index), state.visit.first, isPaused ? time | kPausedBit : time);
  }

  /// Whether there is such a place, and it is in that state.
  [[nodiscard]] bool IsWithin(std::size_t index, const ProgramState& state) const {
    return program_.states[At(index)[region_.lane]].IsWithin(state);
  }

  [[nodiscard]] bool Has(std::size_t index) const {
    if (index >= scope_.placeCount || Load<StateIndex>(&instance_, Offset(index)) == 0)
      return false;
    return At(index)[region_.lane] != 0;  // Even if it is corrupt.
  }

  /// Whether `Back` and each place hold only states that can be there.
  [[nodiscard]] bool IsWellFormed() const {
    bool isValid = scope_.back.first == 0 || program_.AreLanes(&instance_, scope_.back, region_);
    for (std::size_t index = 0; index < scope_.placeCount; ++index)
      isValid = isValid && program_.AreLanes(&instance_, LaneBytes::From(Offset(index)), region_);
    return isValid;
  }

  /// Remembers where the agent is. The oldest place may fall off.
  void Push(const Lanes& active, Duration now) {
    std::memmove(Bytes(1), Bytes(0), Offset(scope_.placeCount - 1) - Offset(0));
    Set(0, active);
    std::memcpy(Visits(0) + scope_.visits.first, instance_.Bytes() + scope_.visits.first,
                scope_.visits.count);
    program_.ForEachState(active, [&](const ProgramState& state) {
      if (region_.depth == 0 || state.IsWithin(region_))
        Store(Visits(0), state.visit.first, TimeIn(program_, instance_, state, now));
    });
  }

  /// Copies a section's visit from that place to the instance.
  void Restore(std::size_t index, const ProgramState& section) {
    std::memcpy(instance_.Bytes() + section.visit.first, Visits(index) + section.visit.first,
                section.visit.count);
  }

  void Erase(std::size_t index) {
    std::byte* const end = Bytes(scope_.placeCount);
    std::fill(std::copy(Bytes(index + 1), end, Bytes(index)), end, std::byte{});
  }

  /// Forgets each place that is in that state.
  STANCE_DETAIL_NOINLINE void EraseWithin(const ProgramState& state) {
    for (std::size_t index = 0; Has(index);) {
      if (IsWithin(index, state)) {
        Erase(index);
      } else {
        ++index;
      }
    }
  }

  void EraseAll() { std::memset(instance_.Bytes() + scope_.places.first, 0, scope_.places.count); }

  /// For a region that begins or ends for good.
  void Clear() {
    if (scope_.back.first != 0) StoreLanes(scope_.back, {});
    EraseAll();
  }

 private:
  static constexpr std::uint64_t kPausedBit = std::uint64_t{1} << 63;  ///< Of a time spent.

  [[nodiscard]] std::uint32_t Offset(std::size_t index) const {
    return static_cast<std::uint32_t>(scope_.places.first +
                                      index * (2U * region_.width + scope_.visits.count));
  }
  [[nodiscard]] std::byte* Bytes(std::size_t index) const {
    return instance_.Bytes() + Offset(index);
  }

  void StoreLanes(LaneBytes bytes, const Lanes& lanes) {
    for (std::size_t i = 0; i < region_.width; ++i)
      Store(&instance_, bytes.Of(i), lanes[region_.lane + i]);
  }

  const Program& program_;
  Instance& instance_;
  const Scope& scope_;
  const ProgramState& region_;
};

/// For a change inside that region: `Back` then leads to where it came from, and no place leads to
/// where it has come.
STANCE_DETAIL_INLINE inline void NoteChangeInPlaces(const Program& program, Instance& instance,
                                                    const ProgramState& region, const Lanes& from,
                                                    const Lanes& to) {
  if (!program.hasRegions && from[0] != to[0] && !program.states[from[0]].isPassedOverByBack)
    instance.backState = from[0];
  if (!program.hasRegions && !program.hasPushes) return;
  const Scope& scope = program.scopes[region.scope];
  Places places{program, instance, scope};
  if (program.hasRegions && scope.back.first != 0 && places.Innermost(from) != places.Innermost(to))
    places.SetBack(from);
  if (scope.placeCount != 0) places.EraseWithin(*places.Innermost(to));
}

/// A target, as it stands for one agent.
struct ResolvedTarget {
  const ProgramState* state;
  Target::Kind kind = Target::Kind::State;  ///< A `Resume` with no place to go to is `Back`.
  StateIndex scope = 0;                     ///< Whose places it reads, and a `push` adds to.
};

/// For `Back`, `Resume` and `Default`.
inline ResolvedTarget ResolveBuiltIn(const Program& program, Instance& instance, Target target,
                                     StateIndex scope) {
  using Kind = Target::Kind;
  const Places places{program, instance, program.scopes[scope]};
  if (target.kind == Kind::Resume) {
    if (const ProgramState* const place = places.Innermost(places.At(0)))
      return {place, Kind::Resume, scope};
    target.kind = Kind::Back;
  }
  const ProgramState* const back =
      target.kind == Kind::Back ? places.Innermost(places.Back()) : nullptr;
  return {back != nullptr ? back : &places.Default(), target.kind, scope};
}

STANCE_DETAIL_INLINE inline ResolvedTarget ResolveState(const Program& program, StateIndex index) {
  return {&program.states[index], Target::Kind::State, program.states[index].scope};
}

/// It is not `Stay`. `scope` is that of its rule's section.
STANCE_DETAIL_INLINE inline ResolvedTarget Resolve(const Program& program, Instance& instance,
                                                   Target target, StateIndex scope = 0) {
  if (target.kind != Target::Kind::State) return ResolveBuiltIn(program, instance, target, scope);
  return ResolveState(program, target.state);
}

/// The part of the machine that a change to some target concerns.
struct Reach {
  STANCE_DETAIL_INLINE Reach(const Program& program, const Lanes& active,
                             const ProgramState& target) {
    // Targeting an active state re-enters it, so the target itself is never kept.
    top = &target;
    while (top->parent != 0 && !program.Has(active, program.states[top->parent]))
      top = &program.states[top->parent];
    area = top->region == top->index ? top : &program.states[top->parent];
  }

  /// For a state that is active.
  [[nodiscard]] bool Leaves(const ProgramState& state) const {
    return state.depth >= top->depth && state.lane >= area->lane &&
           state.lane < area->lane + area->width;
  }

  const ProgramState* top;  ///< The outermost state that it enters.
  const ProgramState*
      area;  ///< Its parent, or itself if it is a region. No lane but this one's changes.
};

}  // namespace stance::detail
