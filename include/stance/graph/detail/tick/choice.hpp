#pragma once

// `-> Slam: 30 | Swipe: 50 max 2`, and `-> best Snipe: Range | Kick: 5 - Range`.

#include <algorithm>
#include <array>
#include <span>

#include "stance/graph/detail/tick/change.hpp"
#include "stance/graph/detail/tick/obstacles.hpp"

namespace stance::detail {

/// Where a section's choices last led, and how many times in a row. It fits in a slot.
struct Streak {
  static Streak From(std::int64_t slot) {
    return {{static_cast<Target::Kind>((slot >> 28) % std::ssize(kBuiltInTargets)),
             static_cast<StateIndex>(slot >> 12)},
            static_cast<std::size_t>(slot & 0xFFF)};
  }

  [[nodiscard]] std::int64_t ToSlot() const {
    static_assert(kMaxInARow <= 0xFFF);
    return std::int64_t{static_cast<std::uint8_t>(target.kind)} << 28 |
           std::int64_t{target.state} << 12 |
           static_cast<std::int64_t>((std::min)(count, kMaxInARow));
  }

  Target target;
  std::size_t count;
};

/// 0 for an option that is left out.
inline double WeightOf(Call& call, const Option& option) {
  if (option.weight == kNone) return 1;
  const double weight = ReadNumber(call, call.graph->numbers[option.weight]);
  return IsNan(static_cast<float>(weight)) || weight <= 0 ? 0 : (std::min)(weight, 1e38);
}

/// For an option of `best` that is left out. It is below every `ScoreOf`.
inline constexpr double kNoScore = -1e301;

/// NaN is the lowest.
inline double ScoreOf(Call& call, const Option& option) {
  const double score =
      std::clamp(ReadNumber(call, call.graph->numbers[option.weight]), -1e300, 1e300);
  return IsFinite(score) ? score : -1e300;
}

/// At least one weight is above zero.
inline std::size_t DrawByWeight(Call& call, std::span<const double> weights) {
  double total = 0;
  for (const double weight : weights) total += weight;
  const std::uint64_t drawn = Draw(*call.graph, *call.instance, std::uint64_t{1} << 32);
  // No sum follows a product, so no processor fuses the two and rounds differently.
  const double point = static_cast<double>(drawn) * 0x1p-32 * total;
  double reached = 0;
  std::size_t last = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    reached += weights[i];
    if (point < reached) return i;
    last = i;
  }
  return last;
}

/// Whether it is a target of `best` that is active. No guard is asked about such a target.
inline bool IsActiveRival(const Rule& rule, const Option& option, const Obstacles& obstacles) {
  return rule.picksBest && rule.mayFindTargetActive &&
         obstacles.FindIfActive(rule, option) != nullptr;
}

/// The option to take, which its guards have agreed to. If there is none it is null, and the
/// observers hear of the first refusal, which `refusal` then has.
STANCE_DETAIL_NOINLINE inline const Option* Choose(Call& call, const Rule& rule,
                                                   const Obstacles& obstacles, Duration moment,
                                                   GuardAnswer& refusal) {
  const LoadedGraph& graph = *call.graph;
  const AtMoment atMoment{call, moment};
  const ProgramState& section = *rule.section;
  const Items options = rule.options.Of(graph.options);
  std::array<double, kMaxChoiceTargets> room;
  const std::span weights{room.data(), options.size()};
  const double leftOut = rule.picksBest ? kNoScore : 0;
  const auto isAllowed = [leftOut](double weight) { return weight > leftOut; };
  const StateLabel* previous = nullptr;  // Of the first change that is refused.
  const StateLabel* next = nullptr;
  for (std::size_t i = 0; i < options.size(); ++i) {
    call.SetContextFor(section);
    weights[i] = rule.picksBest ? ScoreOf(call, options[i]) : WeightOf(call, options[i]);
    if (!isAllowed(weights[i]) || options[i].target.kind == Target::Kind::Stay) continue;
    if (IsActiveRival(rule, options[i], obstacles)) continue;
    const ResolvedTarget target = obstacles.Resolve(rule, options[i].target);
    if (obstacles.Find(rule, *target.state, false)) weights[i] = leftOut;
    if (!isAllowed(weights[i]) || rule.forces || !graph.hasGuards) continue;
    const Change change = Change::To(call, target);
    const GuardAnswer answer = change.Ask(true);
    if (answer.Allows()) continue;
    weights[i] = leftOut;
    if (!refusal.Allows()) continue;
    refusal = answer;
    previous = change.route.previous;
    next = change.route.next;
  }
  if (std::ranges::none_of(weights, isAllowed)) {
    if (!refusal.Allows()) ReportChange(call, *previous, *next, refusal, &rule, false);
    return nullptr;
  }
  for (std::size_t i = 0; i < options.size() && section.streakSlot != kNone; ++i) {
    const Streak streak = Streak::From(graph.slots[section.streakSlot].Get(call.instance));
    const std::size_t most = options[i].mostInARow;
    if (most == 0 || options[i].target != streak.target || streak.count < most) continue;
    if (std::ranges::count_if(weights, isAllowed) > 1 &&
        !IsActiveRival(rule, options[i], obstacles))
      weights[i] = leftOut;
  }
  if (!rule.picksBest) return &options[DrawByWeight(call, weights)];
  return &options[static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin())];
}

/// For a choice of that section, as it fires.
inline void CountPick(Call& call, const ProgramState& section, Target picked) {
  if (section.streakSlot == kNone) return;
  const Slot& slot = call.graph->slots[section.streakSlot];
  const Streak streak = Streak::From(slot.Get(call.instance));
  slot.Set(call.instance, Streak{picked, picked == streak.target ? streak.count + 1 : 1}.ToSlot());
}

}  // namespace stance::detail
