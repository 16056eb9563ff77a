#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stance/core/detail/exact_number.hpp"
#include "stance/graph/detail/bind/batch.hpp"
#include "stance/graph/detail/bind/bound_callable.hpp"
#include "stance/graph/detail/bind/instance_locator.hpp"
#include "stance/graph/detail/bind/quick_tests.hpp"
#include "stance/graph/detail/containers/list.hpp"
#include "stance/graph/detail/names/name_index.hpp"

// The game's code, with the agent's type erased, so that all that uses it is compiled once.

namespace stance::detail {

using BoundGuard = BoundCallable<bool, HookContext&>;
using BoundHook = BoundCallable<void, HookContext&>;
using BoundNumber = BoundCallable<double, HookContext&>;

// Stay hooks, triggers and actions may run on every tick, so each has further forms with the
// callable inlined.

struct BoundStay : BoundCallable<void, HookContext&, float> {
  QuickTick::Run callThenTest = nullptr;
  void (*callAll)(void* callable, const Batch& batch, const BatchIndex* members,
                  std::size_t count) = nullptr;
};

struct BoundTrigger : BoundCallable<bool, void*, HookContext&, const Argument*> {
  decltype(QuickTest::call) quickCall = nullptr;
  SplitCall split = nullptr;
  std::vector<Parameter> parameters;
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
  bool isStateEvent = false;
};

struct BoundValue {
  std::string name;
  BoundNumber read;
  /// Null unless it is a 64-bit integer. It takes the callable of `read`.
  ExactNumber (*readExactly)(void* callable, HookContext& context) = nullptr;
  bool isFloat = false;
  std::optional<MemberWord> word;  ///< If it is a member of 32 bits.
};

struct BoundAction {
  std::string name;
  BoundCallable<void, HookContext&, const Argument*> run;
  /// For each of some agents of a batch.
  void (*runAll)(void* callable, const Batch& batch, const Argument* arguments,
                 const BatchIndex* members, std::size_t count) = nullptr;
  std::vector<Parameter> parameters;
};

/// From a path to that file's bytes, if it has any.
using FileReader = BoundCallable<std::optional<std::string>, const std::string&>;

template <class TBound>
struct BoundList {
  List<TBound> items;  ///< In the order added.
  NameIndex index;
};

struct BindingTable {
  InstanceLocator locator;
  BoundList<BoundState> states;
  BoundList<BoundCondition> conditions;
  BoundList<BoundValue> values;
  BoundList<BoundAction> actions;
  BoundCallable<std::uint64_t, void*> seed;  ///< It takes the agent.
  FileReader fileReader;
  bool allowsUnboundStates = false;
  // The `stance` command's bindings only stand in for a game's, of which it may not know
  // everything.
  bool mayLackGuards = false;
  bool mayLackEvents = false;
};

}  // namespace stance::detail
