#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "stance/fwd.hpp"
#include "stance/graph/detail/names.hpp"

// The game's code, with the agent's type erased, so that all that uses it is compiled once.

namespace stance::detail {

struct Batch;

/// An agent's place in its batch. Not a plain byte, which the optimiser takes to alias everything.
enum class Slot : std::uint8_t {};

/// A user's callable, and the function that knows its type.
template <class TResult, class... TArguments>
struct Thunk {
  explicit operator bool() const { return call != nullptr; }
  TResult operator()(TArguments... arguments) const { return call(callable.get(), arguments...); }

  TResult (*call)(void* callable, TArguments...) = nullptr;
  std::shared_ptr<void> callable;
};

using GuardThunk = Thunk<bool, HookContext&>;
using HookThunk = Thunk<void, HookContext&>;
using ValueThunk = Thunk<double, HookContext&>;

/// Each of these two also has a loop over agents of one state, with the callable inlined.
struct StayThunk : Thunk<void, HookContext&, float> {
  void (*callAll)(void* callable, const Batch& batch, const Slot* slots,
                  std::size_t count) = nullptr;
};
struct TriggerThunk : Thunk<bool, HookContext&, double> {
  /// As `Split` in batch.hpp.
  std::size_t (*split)(void* callable, const Batch& batch, double argument, Slot* slots,
                       std::size_t count, Slot* passed) = nullptr;
};

struct BoundState {
  std::string name;
  GuardThunk canEnter, canExit;
  HookThunk onEnter, onExit;
  StayThunk onStay;
};

/// What a trigger takes in brackets.
struct Parameter {
  bool exists = false;
  bool whole = false;
  double least = 0, most = 0;  ///< If it is whole.
};

/// A trigger, or with no `trigger`, an event.
struct BoundCondition {
  std::string name;
  TriggerThunk trigger;
  Parameter parameter;
};

struct BoundValue {
  std::string name;
  ValueThunk read;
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
