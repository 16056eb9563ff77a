#pragma once

// What keeps a rule from a target in one pass, before any guard is asked.

#include <algorithm>
#include <string>

#include "stance/core/tick_record.hpp"
#include "stance/graph/detail/tick/places.hpp"
#include "stance/graph/detail/tick/short_list.hpp"

namespace stance::detail {

struct Obstacle {
  explicit operator bool() const { return state != nullptr; }

  [[nodiscard]] std::string Reason(const Program& program) const {
    const std::string name{state->name};
    if (status == RuleStatus::Shielded) return name + " is uninterruptible";
    if (isFromEarlierPass) return "the state has changed in this tick";
    if (keeper == nullptr) return name + " has changed in this pass";
    return LineText(keeper->line, program.FileOf(*keeper)) + " keeps the character in " + name;
  }

  RuleStatus status = RuleStatus::Skipped;
  const ProgramState* state = nullptr;  ///< Null if there is no obstacle.
  const Rule* keeper = nullptr;
  bool isFromEarlierPass = false;
};

class Obstacles {
 public:
  /// A rule that holds while its target is active, and that state.
  struct Keeper {
    std::uint32_t rule;  ///< In `rules`.
    StateIndex owner, state;
  };

  explicit Obstacles(Call& call) : call_{call}, graph_{*call.graph} {}

  [[nodiscard]] STANCE_DETAIL_INLINE ResolvedTarget Resolve(const Rule& rule, Target target) const {
    return detail::Resolve(graph_, *call_.instance, target, graph_.states[rule.owner].scope);
  }

  /// The first of the rule's targets that is active, and that its section is outside of. Or null.
  [[nodiscard]] STANCE_DETAIL_INLINE const ProgramState* FindActiveTarget(const Rule& rule) const {
    if (!rule.mayFindTargetActive) return nullptr;
    for (const Option& option : rule.options.Of(graph_.options)) {
      if (option.target.kind == Target::Kind::Stay) continue;
      const ProgramState& target = *Resolve(rule, option.target).state;
      if (!graph_.states[rule.owner].IsWithin(target) && graph_.IsIn(*call_.instance, target))
        return &target;
    }
    return nullptr;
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

  [[nodiscard]] Obstacle FindForAll(const Rule& rule, bool keeps) const {
    Obstacle obstacle;
    if (!rule.changesState) {
      // Those on an event or a beat still run.
      for (const Keeper& keeper : keepers) {
        if (keeper.owner == rule.owner && !rule.wantsEvent && !rule.hasBeat) obstacle = Of(keeper);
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
    const Reach reach{graph_, *call_.instance, target};
    const ProgramState& changing = graph_.states[reach.area->region];
    for (const StateIndex region : changed) {
      if (graph_.states[region].Overlaps(changing))
        return {RuleStatus::Skipped, &graph_.states[region]};
    }
    if (!keeps && (closed & changing.LanesUsed()) != 0)
      return {RuleStatus::Skipped, &changing, nullptr, true};
    const Lanes lanes =
        graph_.hasShields && !keeps && !rule.forces ? graph_.Active(*call_.instance) : Lanes{};
    for (const StateIndex leaf : std::span{lanes}.subspan(reach.area->lane, reach.area->width)) {
      const ProgramState& shield =
          graph_.Level(graph_.states[leaf], graph_.states[leaf].uninterruptibleDepth);
      if (shield.depth != 0 && !graph_.states[rule.owner].IsWithin(shield))
        return {RuleStatus::Shielded, &shield};
    }
    for (const Keeper& keeper : keepers) {
      if (keeper.owner == rule.owner && reach.Leaves(graph_.states[keeper.state]))
        return Of(keeper);
    }
    return {};
  }

  void AddKeeper(const Rule& rule, const ProgramState& state) {
    keepers.Add({static_cast<std::uint32_t>(&rule - graph_.rules.data()), rule.owner, state.index});
  }

  ShortList<StateIndex> changed;  ///< The regions, each of which may change once in a pass.
  ShortList<Keeper> keepers;
  LaneSet closed = 0;  ///< The rule being tried can't change these, as an earlier pass has.

 private:
  [[nodiscard]] Obstacle Of(const Keeper& keeper) const {
    return {RuleStatus::Skipped, &graph_.states[keeper.state], &graph_.rules[keeper.rule]};
  }

  [[nodiscard]] bool IsClear() const {
    return !graph_.hasShields && closed == 0 && changed.size() + keepers.size() == 0;
  }

  Call& call_;
  const LoadedGraph& graph_;
};

}  // namespace stance::detail
