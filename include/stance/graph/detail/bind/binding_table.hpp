#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "stance/graph/detail/bind/batch.hpp"
#include "stance/graph/detail/bind/bound_callable.hpp"
#include "stance/graph/detail/bind/instance_locator.hpp"
#include "stance/graph/detail/bind/quick_tests.hpp"
#include "stance/graph/detail/names/name_index.hpp"

// The game's code, with the agent's type erased, so that all that uses it is compiled once.

namespace stance::detail {

using BoundGuard = BoundCallable<bool, HookContext&>;
using BoundHook = BoundCallable<void, HookContext&>;
using BoundNumber = BoundCallable<double, HookContext&>;

// Stay hooks and triggers run on every tick, so each has further forms with the callable inlined.

struct BoundStay : BoundCallable<void, HookContext&, float> {
  StayThenTest callThenTest = nullptr;
  void (*callAll)(void* callable, const Batch& batch, const BatchIndex* members,
                  std::size_t count) = nullptr;
};

struct BoundTrigger : BoundCallable<bool, void*, HookContext&, Argument> {
  /// `SplitBy` this trigger.
  std::size_t (*split)(void* callable, const Batch& batch, Argument argument, BatchIndex* open,
                       std::size_t count, BatchIndex* passed) = nullptr;
  Parameter parameter;
};

struct BoundState {
  std::string name;
  BoundGuard canEnter, canExit;
  BoundHook onEnter, onExit;
  BoundStay onStay;
};

/// A trigger, or with no `trigger`, an event.
struct BoundCondition {
  std::string name;
  BoundTrigger trigger;
};

struct BoundValue {
  std::string name;
  BoundNumber read;
};

template <class TBound>
struct BoundList {
  std::vector<TBound> items;  ///< In the order added.
  NameIndex index;
};

struct BindingTable {
  InstanceLocator locator;
  BoundList<BoundState> states;
  BoundList<BoundCondition> conditions;
  BoundList<BoundValue> values;
  bool mayLackGuards =
      false;  ///< These only stand in for a game's bindings, whose guards are unknown.
};

}  // namespace stance::detail
