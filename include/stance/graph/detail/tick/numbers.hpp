#pragma once

// How a rule works out its numbers. The context is set for the rule.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "stance/graph/detail/tick/event_queue.hpp"
#include "stance/graph/detail/tick/memory.hpp"

namespace stance::detail {

STANCE_DETAIL_INLINE inline ExactNumber ReadValue(Call& call, const Number& number) {
  if (call.IsLost()) return {};
  const ExactNumber value = call.graph->bindings.values.items[number.index].read(call.context);
  call.AfterHook();
  return value;
}

inline double DrawWhole(Call& call, const Number& random);

/// One of the game's values, a field of an event's data, or a number that is drawn.
STANCE_DETAIL_NOINLINE inline ExactNumber ReadOther(Call& call, const Number& number) {
  if (number.kind == Number::Kind::Value) return ReadValue(call, number);
  if (number.kind == Number::Kind::Random) return {DrawWhole(call, number)};
  if (call.events == nullptr) return {};
  const LoadedGraph& graph = *call.graph;
  const void* const data = call.events->data.Find(
      [wanted = graph.eventNumbers[number.index]](EventNumber event) { return event == wanted; });
  if (data == nullptr) return {};
  return graph.bindings.conditions.items[number.index].fields.items[number.count].read(data);
}

inline double WorkOutFormula(Call& call, const Number& formula);

STANCE_DETAIL_ALWAYS_INLINE inline double ReadNumber(Call& call, const Number& number) {
  if (number.kind == Number::Kind::Fixed) return number.fixed.nearest;
  if (number.kind == Number::Kind::Variable) return Load<double>(call.instance, number.offset);
  if (number.kind == Number::Kind::DeltaTime) return static_cast<double>(call.Frame().dt);
  if (number.kind == Number::Kind::Formula) return WorkOutFormula(call, number);
  return ReadOther(call, number).nearest;
}

inline double WorkOutFormula(Call& call, const Number& formula) {
  const Number* operand = &call.graph->numbers[formula.index];
  const Number* const end = operand + formula.count;
  double result = ReadNumber(call, *operand);
  while (++operand != end) result = Apply(result, operand->operation, ReadNumber(call, *operand));
  return result;
}

/// `random(a, b)`. The ends are rounded, and may come in either order.
inline double DrawWhole(Call& call, const Number& random) {
  const auto readEnd = [&call](std::uint32_t index) {
    const double end = Tidy(ReadNumber(call, call.graph->numbers[index]));
    return std::llround(std::clamp(end, -0x1p53, 0x1p53));
  };
  const long long first = readEnd(random.index);
  const long long second = readEnd(random.index + 1);
  const auto count = static_cast<std::uint64_t>(std::llabs(second - first)) + 1;
  const auto drawn = static_cast<long long>(Draw(*call.graph, *call.instance, count));
  return static_cast<double>((std::min)(first, second) + drawn);
}

/// For a comparison, which tells 64-bit integers apart.
STANCE_DETAIL_INLINE inline ExactNumber ReadExact(Call& call, const Number& number) {
  if (number.kind == Number::Kind::Fixed) return number.fixed;
  if (number.kind == Number::Kind::Value) return ReadValue(call, number);
  if (number.kind == Number::Kind::Field) return ReadOther(call, number);
  return {ReadNumber(call, number)};
}

/// A wait that never ends. Any two moments can still be added to it.
inline constexpr Duration kForEver = kLatestClock + 2 * kLongestTick;
/// The length of a wait whose value is negative or NaN.
inline constexpr Duration kNotATime = -1;

/// One that is too long for the clock is `kForEver`. The file's own negative numbers are 0.
STANCE_DETAIL_NOINLINE inline Duration WorkOutLength(Call& call, const Number& number) {
  double value = ReadNumber(call, number);
  if (number.kind != Number::Kind::Value) value = std::clamp(Tidy(value), 0.0, 1e30);
  const auto seconds = static_cast<float>(value);
  if (!IsTime(seconds)) return kNotATime;
  const Duration length = ToWait(seconds);
  return length < 2 * kLongestTick ? length : kForEver;
}

/// It may be `kNotATime`.
STANCE_DETAIL_ALWAYS_INLINE inline Duration ReadLength(Call& call, const Length& length) {
  if (length.number == kNone) return length.fixed;
  return WorkOutLength(call, call.graph->numbers[length.number]);
}

/// The same, but `kNotATime` is misuse, and gives `kForEver`.
inline Duration RequireLength(Call& call, const Length& length) {
  const Duration read = ReadLength(call, length);
  if (read != kNotATime) return read;
  NotATime();
  return kForEver;
}

}  // namespace stance::detail
