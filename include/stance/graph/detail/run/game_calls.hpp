#pragma once

// How a rule reaches the game: its values, triggers and actions. The context is set for the rule.

#include <array>

#include "stance/graph/detail/run/call.hpp"

namespace stance::detail {

inline ExactNumber ReadNumber(Call& call, const Number& number) {
  if (number.value == kNone) return number.fixed;
  return call.graph->bindings.values.items[number.value].read(call.context);
}

/// A wait that never ends. Any two moments can still be added to it.
inline constexpr Duration kForEver = kLatestClock + 2 * kLongestTick;

/// A value that is not a time is misuse, unless `isSilent`. That one, and one too long for the
/// clock, is `kForEver`.
inline Duration ReadLength(Call& call, Length length, bool isSilent = false) {
  if (length.value == kNone) return length.fixed;
  const auto seconds = static_cast<float>(ReadNumber(call, {{}, length.value}).nearest);
  if (isSilent ? !IsTime(seconds) : !RequireTime(seconds)) return kForEver;
  const Duration wait = ToWait(seconds);
  return wait < 2 * kLongestTick ? wait : kForEver;
}

/// Reads any values among the arguments first, from left to right.
inline bool CallGame(Call& call, const Hook& hook, const GameCall& site) {
  const Argument* const fixed = call.graph->arguments.data() + site.firstArgument;
  if (!site.readsValues) return hook(call.context, fixed);
  std::array<Argument, kMaxArguments> arguments;
  for (std::size_t i = 0; i < hook.parameters.size(); ++i) {
    const std::uint32_t value = call.graph->argumentValues[site.firstArgument + i];
    arguments[i] = value == kNone
                       ? fixed[i]
                       : hook.parameters[i].Convert(ReadNumber(call, {{}, value}).nearest);
  }
  return hook(call.context, arguments.data());
}

inline void RunAction(Call& call, const GameCall& action) {
  CallGame(call, call.graph->bindings.actions.items[action.bound].run, action);
}

/// With `isPause`, it leaves out those marked `once`.
inline void RunActions(Call& call, Range actions, bool isPause = false) {
  for (const GameCall& action : actions.Of(call.graph->calls)) {
    if (!isPause || !action.once) RunAction(call, action);
  }
}

}  // namespace stance::detail
