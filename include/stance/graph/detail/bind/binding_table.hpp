#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "stance/fwd.hpp"
#include "stance/graph/detail/names/names.hpp"

// The game's code, with the agent's type erased, so that all that uses it is compiled once.

namespace stance::detail {

struct Batch;
struct StateRow;

/// An agent's place in its batch. A type of its own, so that the optimiser knows it aliases
/// nothing.
enum class BatchIndex : std::uint16_t {};

/// A user's callable, and the function that knows its type.
template <class TResult, class... TArguments>
struct BoundCallable {
  explicit operator bool() const { return call != nullptr; }
  TResult operator()(TArguments... arguments) const { return call(callable.get(), arguments...); }

  TResult (*call)(void* callable, TArguments...) = nullptr;
  std::shared_ptr<void> callable;
};

using BoundGuard = BoundCallable<bool, HookContext&>;
using BoundHook = BoundCallable<void, HookContext&>;
using BoundNumber = BoundCallable<double, HookContext&>;

/// A trigger's number in both forms, so that a call has nothing to convert.
struct Argument {
  double real = 0;
  std::int64_t whole = 0;
};

/// What a trigger takes in brackets.
struct Parameter {
  /// A number in the file has been checked, but a value can be anything.
  [[nodiscard]] Argument Convert(double number) const {
    if (!whole) return {number, 0};
    return {0, static_cast<std::int64_t>(number > least ? (std::min)(number, most) : least)};
  }

  bool exists = false;
  bool whole = false;
  double least = 0, most = 0;  ///< If it is whole.
};

/// These two run on every tick, so each has further forms with the callable inlined.
struct BoundStay : BoundCallable<void, HookContext&, float> {
  /// The stay, and then `RunQuickTests`.
  std::size_t (*callThenTest)(void* callable, void* agent, HookContext& context,
                              const StateRow& state, float dt) = nullptr;
  void (*callAll)(void* callable, const Batch& batch, const BatchIndex* indices,
                  std::size_t count) = nullptr;
};
struct BoundTrigger : BoundCallable<bool, void*, HookContext&, Argument> {
  /// As `Split` in batch.hpp.
  std::size_t (*split)(void* callable, const Batch& batch, Argument argument, BatchIndex* indices,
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
  /// Null unless the name is spelled exactly so.
  TBound* FindExact(std::string_view name) {
    const NameIndex::Match match = index.FindHash(HashName(name));
    return match.Exists() ? &items[match.value] : nullptr;
  }

  TBound& Add(std::string_view name) {
    items.emplace_back().name = name;
    index.Add(name, items.size() - 1);
    return items.back();
  }

  [[nodiscard]] std::string Nearest(std::string_view name) const {
    NearestName nearest{name};
    for (const TBound& item : items) nearest.Offer(item.name);
    return nearest.Name();
  }

  std::vector<TBound> items;
  NameIndex index;
};

struct BindingTable {
  BoundList<BoundState> states;
  BoundList<BoundCondition> conditions;
  BoundList<BoundValue> values;
};

}  // namespace stance::detail
