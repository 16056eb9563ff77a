#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/detail/containers/list.hpp"

// The calls that a file makes into the game.

namespace stance::detail {

using ArgumentArray = std::array<Argument, kMaxArguments>;

/// The arguments of a trigger or an action, as one line gives them.
struct CallArguments {
  struct FromValue {
    std::size_t index;
    const BoundNumber* value;
    Parameter parameter;
  };

  /// Reads the values, from left to right.
  [[nodiscard]] ArgumentArray Read(HookContext& context) const {
    ArgumentArray arguments = fixed;
    for (const FromValue& from : values) {
      arguments[from.index] = from.parameter.Convert((*from.value)(context));
    }
    return arguments;
  }

  ArgumentArray fixed{};
  List<FromValue> values;
};

struct ActionCall {
  void operator()(HookContext& context) const {
    if (arguments.values.empty()) return action->run(context, arguments.fixed.data());
    action->run(context, arguments.Read(context).data());
  }

  const BoundAction* action;
  CallArguments arguments;
};

/// A time that the file gives, or that is a value of the agent's.
struct TimeSource {
  /// A value that is not a time is misuse. That one, and one too long for the clock, is `kNever`.
  [[nodiscard]] short_time::Duration Read(HookContext& context) const {
    if (value == nullptr) return fixed;
    const auto seconds = static_cast<float>((*value)(context));
    return RequireTime(seconds) ? short_time::ToWait(seconds) : kNever;
  }

  static constexpr short_time::Duration kNever = short_time::kLongestDuration;

  short_time::Duration fixed = 0;
  const BoundNumber* value = nullptr;
};

}  // namespace stance::detail
