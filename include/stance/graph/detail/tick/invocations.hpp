#pragma once

// How a rule works out its numbers, and runs its triggers and actions. The context is set for the
// rule.

#include <array>

#include "stance/graph/detail/tick/event_queue.hpp"
#include "stance/graph/detail/tick/memory.hpp"

namespace stance::detail {

inline ExactNumber ReadNumber(Call& call, std::uint32_t index) {
  const LoadedGraph& graph = *call.graph;
  const Number& number = graph.numbers[index];
  switch (number.kind) {
    case Number::Kind::Fixed:
      return number.fixed;
    case Number::Kind::Value: {
      const ExactNumber value = call.IsLost()
                                    ? ExactNumber{}
                                    : graph.bindings.values.items[number.index].read(call.context);
      return call.AfterHook(), value;
    }
    case Number::Kind::Variable:
      return {GetVariable(graph, *call.instance, number.index)};
    case Number::Kind::Field: {
      const auto isIt = [&](EventNumber event) {
        return event == graph.eventNumbers[number.index];
      };
      const void* const data = call.events != nullptr ? call.events->data.Find(isIt) : nullptr;
      return data != nullptr
                 ? graph.bindings.conditions.items[number.index].fields.items[number.count].read(
                       data)
                 : ExactNumber{};
    }
    case Number::Kind::DeltaTime:
      return {static_cast<double>(call.Frame().dt)};
    case Number::Kind::Formula:
      break;
  }
  double result = ReadNumber(call, number.index).nearest;
  for (std::uint32_t operand = number.index + 1; operand < number.index + number.count; ++operand)
    result = Apply(result, graph.numbers[operand].operation, ReadNumber(call, operand).nearest);
  return {result};
}

/// A wait that never ends. Any two moments can still be added to it.
inline constexpr Duration kForEver = kLatestClock + 2 * kLongestTick;

/// A value of the game's that is not a time is misuse, unless `isSilent`. That one, and one too
/// long for the clock, is `kForEver`. The file's own negative numbers are 0.
inline Duration ReadLength(Call& call, Length length, bool isSilent = false) {
  if (length.number == kNone) return length.fixed;
  double number = ReadNumber(call, length.number).nearest;
  if (call.graph->numbers[length.number].kind != Number::Kind::Value)
    number = std::clamp(Apply(number, Operation::Max, 0), 0.0, 1e30);
  const auto seconds = static_cast<float>(number);
  if (isSilent ? !IsTime(seconds) : !RequireTime(seconds)) return kForEver;
  const Duration wait = ToWait(seconds);
  return wait < 2 * kLongestTick ? wait : kForEver;
}

/// Works out the arguments first, from left to right.
inline bool RunInvocation(Call& call, const Hook& hook, const Invocation& site) {
  const Argument* const fixed = call.graph->arguments.data() + site.firstArgument;
  if (!site.readsNumbers) return call.Run(hook, fixed);
  std::array<Argument, kMaxArguments> arguments;
  for (std::size_t i = 0; i < hook.parameters.size(); ++i) {
    const std::uint32_t number = call.graph->argumentNumbers[site.firstArgument + i];
    arguments[i] =
        number == kNone ? fixed[i] : hook.parameters[i].Convert(ReadNumber(call, number).nearest);
  }
  return call.Run(hook, arguments.data());
}

inline void RunAction(Call& call, const Invocation& action) {
  if (action.assigns) {
    const double value = ReadNumber(call, action.firstArgument).nearest;
    SetVariable(*call.graph, *call.instance, action.bound, value, &call);
  } else if (!call.IsLost()) {
    RunInvocation(call, call.graph->bindings.actions.items[action.bound].run, action);
  }
}

/// With `isPause`, it leaves out those marked `once`.
STANCE_DETAIL_NOINLINE inline void RunActions(Call& call, Range actions, bool isPause = false) {
  for (const Invocation& action : actions.Of(call.graph->invocations)) {
    if (!isPause || !action.once) RunAction(call, action);
  }
}

}  // namespace stance::detail
