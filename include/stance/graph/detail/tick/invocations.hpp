#pragma once

// How a rule asks its triggers, and runs its actions. The context is set for the rule.

#include <array>

#include "stance/graph/detail/tick/activity.hpp"
#include "stance/graph/detail/tick/numbers.hpp"

namespace stance::detail {

/// Works out the arguments first, from left to right.
STANCE_DETAIL_NOINLINE inline bool RunWithNumbers(Call& call, const Invocation& invocation) {
  const LoadedGraph& graph = *call.graph;
  const std::vector<Parameter>& parameters = invocation.hook->parameters;
  std::array<Argument, kMaxArguments> arguments;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::uint32_t number = graph.argumentNumbers[invocation.firstArgument + i];
    arguments[i] = number == kNone ? invocation.arguments[i]
                                   : parameters[i].Convert(ReadNumber(call, graph.numbers[number]));
  }
  if (call.holder->followers) [[unlikely]]
    ReportAction(call, *invocation.hook, arguments.data());
  return call.Run(*invocation.hook, arguments.data());
}

STANCE_DETAIL_NOINLINE inline void Assign(Call& call, const Invocation& assignment) {
  const double value = Tidy(ReadNumber(call, call.graph->numbers[assignment.firstArgument]));
  StoreVariable(*call.instance, assignment.variable, assignment.offset, value, &call);
  if (call.holder->followers) [[unlikely]]
    ReportVariables(call);
}

/// For one that reads numbers.
STANCE_DETAIL_ALWAYS_INLINE inline bool WorkOutAndRun(Call& call, const Invocation& invocation) {
  if (invocation.hook != nullptr) return RunWithNumbers(call, invocation);
  Assign(call, invocation);
  return false;
}

/// Returns a trigger's answer.
STANCE_DETAIL_INLINE inline bool RunInvocation(Call& call, const Invocation& invocation) {
  return invocation.readsNumbers ? WorkOutAndRun(call, invocation)
                                 : call.Run(*invocation.hook, invocation.arguments);
}

/// The same for an action, of which any log hears.
STANCE_DETAIL_INLINE inline void RunAction(Call& call, const Invocation& action) {
  if (!action.readsNumbers && call.holder->followers) [[unlikely]]
    ReportAction(call, *action.hook, action.arguments);
  RunInvocation(call, action);
}

/// With `isPause`, it leaves out those marked `once`.
STANCE_DETAIL_NOINLINE inline void RunActions(Call& call, Range actions, bool isPause = false) {
  for (const Invocation& action : actions.Of(call.graph->invocations)) {
    if (!isPause || !action.once) RunAction(call, action);
  }
}

/// For a `Restore`, which runs no other action. A `random` in its arguments leaves the agent's
/// stream where it was, or the agent would differ from what was restored.
inline void RunIfEffect(Call& call, const Invocation& action) {
  if (action.hook == nullptr || !action.hook->isEffect) return;
  const Program& program = *call.graph;
  const Slot* const random =
      program.randomSlot != kNone ? &program.slots[program.randomSlot] : nullptr;
  const std::int64_t stream = random != nullptr ? random->Get(call.instance) : 0;
  RunAction(call, action);
  if (random != nullptr && call.instance->mark == program.mark) random->Set(call.instance, stream);
}

/// Which of a state's effects run: by whether their lines begin with `once`.
enum class EffectLines : std::uint8_t { All, WithOnce, WithoutOnce };

/// `actions` are that state's `on enter` or `on exit`.
inline void RunEffects(Call& call, const ProgramState& state, Range actions, EffectLines lines) {
  call.SetContextFor(state);
  for (const Invocation& action : actions.Of(call.graph->invocations)) {
    if (lines == EffectLines::All || action.once == (lines == EffectLines::WithOnce))
      RunIfEffect(call, action);
  }
}

}  // namespace stance::detail
