#pragma once

// What keeps a rule from a target in one pass, before any guard is asked: a change that the pass
// has made already, a shield or a keeper. A shield is an `uninterruptible` state. A keeper is a
// rule that holds while its target is active, as `InWater -> Swim` does in `Swim`. The rules below
// it in its section then can't take the agent out of that state.

#include <algorithm>

#include "stance/core/tick_record.hpp"
#include "stance/graph/detail/tick/places.hpp"
#include "stance/graph/detail/tick/short_list.hpp"

namespace stance::detail {

struct Obstacle {
  explicit operator bool() const { return state != nullptr; }

  RuleStatus status = RuleStatus::Skipped;
  const ProgramState* state = nullptr;  ///< Null if there is no obstacle.
  const Rule* keeper = nullptr;
  bool isFromEarlierPass = false;
};

class Obstacles {
 public:
  struct Keeper {
    const Rule* rule;
    const ProgramState* state;
  };

  /// `call` is null while the graph is being planned.
  Obstacles(const Program& program, Call* call) : graph_{program}, call_{call} {}

  /// While planning, `Back`, `Resume` and `Default` give a state that is as hard to reach as any.
  [[nodiscard]] STANCE_DETAIL_INLINE ResolvedTarget Resolve(const Rule& rule, Target target) const {
    if (target.kind == Target::Kind::State) return ResolveState(graph_, target.state);
    if (call_ == nullptr) return ResolveState(graph_, graph_.states[0].firstChild);
    return ResolveBuiltIn(graph_, *call_->instance, target, rule.section->scope);
  }

  /// The first of the rule's targets that is active, and that its section is outside of. Or null.
  /// The rule `mayFindTargetActive`.
  [[nodiscard]] STANCE_DETAIL_NOINLINE const ProgramState* FindActiveTarget(
      const Rule& rule) const {
    for (const Option& option : rule.options.Of(graph_.options)) {
      if (const ProgramState* const target = FindIfActive(rule, option)) return target;
    }
    return nullptr;
  }

  /// The same for one of its targets.
  [[nodiscard]] STANCE_DETAIL_INLINE const ProgramState* FindIfActive(const Rule& rule,
                                                                      const Option& option) const {
    if (option.target.kind == Target::Kind::Stay) return nullptr;
    const ProgramState& target = *Resolve(rule, option.target).state;
    return graph_.Has(*active, target) && !rule.section->IsWithin(target) ? &target : nullptr;
  }

  /// The region that has changed in this pass and holds the section, or null. After a change
  /// outside any region, it is the root.
  [[nodiscard]] const ProgramState* FindChangedAround(const ProgramState& section) const {
    for (const StateIndex region : changed) {
      if (region == 0 || section.IsWithin(graph_.states[region])) return &graph_.states[region];
    }
    return nullptr;
  }

  /// What keeps the rule from all of its targets. One that only `keeps` the character where it is
  /// changes nothing, so no shield stops it.
  [[nodiscard]] STANCE_DETAIL_INLINE Obstacle Find(const Rule& rule, bool keeps) const {
    return IsClear() ? Obstacle{} : FindForAll(rule, keeps);
  }

  [[nodiscard]] STANCE_DETAIL_NOINLINE Obstacle FindForAll(const Rule& rule, bool keeps) const {
    Obstacle obstacle;
    if (!rule.changesState) {
      // Those on an event or a beat still run.
      for (const Keeper& keeper : keepers) {
        if (keeper.rule->owner == rule.owner && !rule.wantsEvent && !rule.hasBeat)
          obstacle = Of(keeper);
      }
      return obstacle;
    }
    for (const Option& option : rule.options.Of(graph_.options)) {
      if (option.target.kind == Target::Kind::Stay) continue;
      obstacle = Find(rule, *Resolve(rule, option.target).state, keeps);
      if (!obstacle) break;
    }
    return obstacle;
  }

  [[nodiscard]] Obstacle Find(const Rule& rule, const ProgramState& target, bool keeps) const {
    if (rule.leadsToFinal || IsClear()) return {};
    const Reach reach{graph_, *active, target};
    const ProgramState& changing = graph_.states[reach.area->region];
    for (const StateIndex region : changed) {
      if (graph_.states[region].Overlaps(changing))
        return {RuleStatus::Skipped, &graph_.states[region]};
    }
    if (!keeps && (closed & changing.lanesUsed) != 0)
      return {RuleStatus::Skipped, &changing, nullptr, true};
    if (hasShield && !keeps && !rule.forces) {
      if (const ProgramState* const shield = FindShield(rule, *reach.area))
        return {RuleStatus::Shielded, shield};
    }
    for (const Keeper& keeper : keepers) {
      if (keeper.rule->owner == rule.owner && reach.Leaves(*keeper.state)) return Of(keeper);
    }
    return {};
  }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsClear() const {
    return !hasShield && closed == 0 && changed.empty() && keepers.empty();
  }

  const Lanes* active = nullptr;  ///< The states, as the rules have left them.
  bool hasShield = false;         ///< Among those, maybe.
  LaneSet closed = 0;  ///< The rule being tried can't change these, as an earlier pass has.
  ShortList<StateIndex> changed;  ///< The regions, each of which may change once in a pass.
  ShortList<Keeper> keepers;

 private:
  static Obstacle Of(const Keeper& keeper) {
    return {RuleStatus::Skipped, keeper.state, keeper.rule};
  }

  /// One in the area's lanes that the rule is outside of, or null.
  [[nodiscard]] const ProgramState* FindShield(const Rule& rule, const ProgramState& area) const {
    for (const StateIndex index : std::span{*active}.subspan(area.lane, area.width)) {
      const ProgramState& leaf = graph_.states[index];
      const ProgramState& shield = graph_.Level(leaf, leaf.uninterruptibleDepth);
      if (shield.depth != 0 && !rule.section->IsWithin(shield)) return &shield;
    }
    return nullptr;
  }

  const Program& graph_;
  Call* call_;
};

}  // namespace stance::detail
