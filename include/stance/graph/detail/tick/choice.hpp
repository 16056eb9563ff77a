#pragma once

// `-> Slam: 30 | Swipe: 50 max 2`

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
  const StateLabel* previous = nullptr;  // Of the first change that is refused.
  const StateLabel* next = nullptr;
  for (std::size_t i = 0; i < options.size(); ++i) {
    call.SetContextFor(section);
    weights[i] = WeightOf(call, options[i]);
    if (weights[i] == 0 || options[i].target.kind == Target::Kind::Stay) continue;
    const ResolvedTarget target = obstacles.Resolve(rule, options[i].target);
    if (obstacles.Find(rule, *target.state, false)) weights[i] = 0;
    if (weights[i] == 0 || rule.forces || !graph.hasGuards) continue;
    const Change change = Change::To(call, target);
    const GuardAnswer answer = change.Ask(true);
    if (answer.Allows()) continue;
    weights[i] = 0;
    if (!refusal.Allows()) continue;
    refusal = answer;
    previous = change.route.previous;
    next = change.route.next;
  }
  const auto isAllowed = [](double weight) { return weight > 0; };
  if (std::ranges::none_of(weights, isAllowed)) {
    if (!refusal.Allows()) ReportChange(call, *previous, *next, refusal, &rule, false);
    return nullptr;
  }
  if (section.streakSlot == kNone) return &options[DrawByWeight(call, weights)];

  const Slot& slot = graph.slots[section.streakSlot];
  const Streak streak = Streak::From(slot.Get(call.instance));
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::size_t most = options[i].mostInARow;
    if (most == 0 || options[i].target != streak.target || streak.count < most) continue;
    if (std::ranges::count_if(weights, isAllowed) > 1) weights[i] = 0;
  }
  const Option& picked = options[DrawByWeight(call, weights)];
  slot.Set(call.instance,
           Streak{picked.target, picked.target == streak.target ? streak.count + 1 : 1}.ToSlot());
  return &picked;
}

}  // namespace stance::detail
