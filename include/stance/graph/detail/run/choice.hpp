#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "stance/graph/detail/run/change.hpp"

// `> Slam: 30 | Swipe: 50 max 2`

namespace stance::detail {

/// Which option a choice picked last, and how many times in a row. It fits in one word.
struct Streak {
  static Streak From(MemoryWord word) {
    return {word % kMaxChoiceTargets, word / kMaxChoiceTargets};
  }
  [[nodiscard]] MemoryWord ToWord() const {
    return static_cast<MemoryWord>((std::min)(count, kMaxInARow) * kMaxChoiceTargets + option);
  }

  std::size_t option;
  std::size_t count;
};

/// 0 for an option that is left out.
inline double WeightOf(const RuleTarget& option, HookContext& context) {
  const double weight =
      option.weightValue != nullptr ? (*option.weightValue)(context) : option.weight;
  if (IsNan(static_cast<float>(weight)) || weight <= 0) return 0;
  return (std::min)(weight, 1e38);
}

using ChoiceWeights = std::array<double, kMaxChoiceTargets>;

/// The weights of the options that may be entered. If there is none, the observers hear of the
/// first refusal, and the result is empty.
inline std::optional<ChoiceWeights> PollOptions(const AgentInGraph& agent, const Rule& rule,
                                                TickRecording* recording) {
  const Tables& tables = *agent.graph;
  HookContext context = agent.ContextFor(agent.Current().ClockFor(tables.states[rule.owner]));
  ChoiceWeights weights{};
  bool anyAllowed = false;
  std::optional<Change> firstRefused;
  GuardAnswer firstRefusal;
  for (std::size_t i = 0; i < rule.targets.size(); ++i) {
    const double weight = WeightOf(rule.targets[i], context);
    if (weight == 0) continue;
    const Target target = rule.targets[i].target;
    const Change change{agent, tables.Resolve(target, *agent.instance), target.kind};
    const GuardAnswer answer = rule.forces ? GuardAnswer{} : change.Ask(true);
    if (answer.Allows()) {
      weights[i] = weight;
      anyAllowed = true;
    } else if (!firstRefused) {
      firstRefused.emplace(change);
      firstRefusal = answer;
    }
  }
  if (anyAllowed) return weights;
  if (firstRefused) firstRefused->ReportRefusal(firstRefusal, rule, recording);
  return std::nullopt;
}

/// At least one weight is above zero.
inline std::size_t DrawByWeight(const AgentInGraph& agent, std::span<const double> weights) {
  double total = 0;
  for (const double weight : weights) total += weight;
  const std::uint64_t drawn = agent.graph->random.UpTo(agent.Memory(), std::uint64_t{1} << 32);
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

/// The option to take, which its guards have agreed to. Null if there is none.
STANCE_DETAIL_NOINLINE inline const RuleTarget* Choose(const AgentInGraph& agent, const Rule& rule,
                                                       TickRecording* recording) {
  std::optional<ChoiceWeights> polled = PollOptions(agent, rule, recording);
  if (!polled) return nullptr;
  const std::span weights{polled->data(), rule.targets.size()};
  if (rule.streak == nullptr) return &rule.targets[DrawByWeight(agent, weights)];

  const Streak streak = Streak::From(rule.streak->Get(agent.Memory()));
  const auto allowed = std::ranges::count_if(weights, [](double weight) { return weight > 0; });
  if (allowed > 1 && streak.option < weights.size()) {
    const MemoryWord most = rule.targets[streak.option].mostInARow;
    if (most != 0 && streak.count >= most) weights[streak.option] = 0;
  }
  const std::size_t picked = DrawByWeight(agent, weights);
  const Streak next{picked, picked == streak.option ? streak.count + 1 : 1};
  rule.streak->Set(agent.Memory(), next.ToWord());
  return &rule.targets[picked];
}

}  // namespace stance::detail
