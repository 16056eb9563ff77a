#pragma once

// The game's code, with the agent's type erased, so that all that uses it is compiled once.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/core/detail/exact_number.hpp"
#include "stance/graph/detail/bind/callable.hpp"
#include "stance/graph/detail/bind/word_test.hpp"
#include "stance/graph/detail/text/names.hpp"
#include "stance/graph/hook_context.hpp"

namespace stance::detail {

/// One argument, in the form that its parameter takes, so that a call has nothing to convert.
struct Argument {
  double real = 0;
  std::int64_t whole = 0;
  std::string_view text{};
};

struct Parameter {
  enum class Kind : std::uint8_t { Number, Whole, Text };

  /// A number in the file has been checked, but a value can be anything.
  [[nodiscard]] Argument Convert(double number) const {
    if (kind != Kind::Whole) return {number};
    if (!(number > least)) return {0, static_cast<std::int64_t>(least)};
    return {0, static_cast<std::int64_t>(number < most ? number : most)};
  }

  Kind kind = Kind::Number;
  double least = 0, most = 0;  ///< For `Kind::Whole`.
};

/// Where a loop over some agents ended, and whether that agent passed its test.
struct LoopEnd {
  std::byte** agent;
  bool passed;
};

/// A guard, a hook, a trigger or an action. One that has no answer returns false.
struct Hook : BoundCallable<bool, HookContext&, const Argument*> {
  /// The same call for each agent in turn, with the callable inlined. It ends at one whose answer
  /// is not `usual`, or whose call has interrupted the frame. It is null for what no tick runs.
  LoopEnd (*loop)(void* callable, HookContext& context, const Argument* arguments,
                  std::byte** first, std::byte** end, bool usual) = nullptr;
  std::vector<Parameter> parameters;
  std::size_t copiedBytes = 0;  ///< The agent's size, if it takes that by value. Else 0.
  bool isEffect = false;        ///< It is an action that a `Restore` runs too.
};

struct BoundState {
  /// Null if it has none in that phase.
  [[nodiscard]] const Hook* HookOf(std::size_t phase) const {
    return phase < onPhases.size() && onPhases[phase] ? &onPhases[phase] : nullptr;
  }

  std::string name;
  Hook canEnter, canExit, onEnter, onExit, onStay;
  std::vector<Hook> onPhases;  ///< By phase, as far as the last in which it has one.
};

struct BoundPhase {
  std::string name;
  std::uint64_t key = 0;  ///< Of its `PhaseId`.
  bool isUsed = false;    ///< In a graph's copy: one of the file's states has a hook in it.
};

template <class TBound>
struct BoundList {
  std::vector<TBound> items;  ///< In the order added.
  NameIndex index;
};

/// A number in an event's data.
struct BoundField {
  std::string name;
  BoundCallable<ExactNumber, const void*> read;
  bool isFloat = false;
};

/// A trigger, or with no `trigger`, an event.
struct BoundCondition {
  std::string name;
  Hook trigger;
  bool isStateEvent = false;
  Payload dataType;  ///< Its size is 0 if it has no data.
  void (*clearPadding)(void* data) = nullptr;
  BoundList<BoundField> fields;
};

struct BoundValue {
  std::string name;
  BoundCallable<ExactNumber, HookContext&> read;
  bool isFloat = false;
  std::optional<MemberWord> word;  ///< If it is a member of 32 bits.
};

struct BoundAction {
  std::string name;
  Hook run;
};

/// Finds an agent's instance: at an offset, which needs no call, or by the game's callable.
struct InstanceLocator {
  /// Null if the callable says that the agent is gone.
  STANCE_DETAIL_ALWAYS_INLINE Instance* operator()(void* agent) const {
    if (call) [[unlikely]]
      return call(agent);
    return reinterpret_cast<Instance*>(static_cast<std::byte*>(agent) + offset);
  }

  std::size_t offset = 0;
  std::size_t size = 0;  ///< Of the instance, in bytes.
  BoundCallable<Instance*, void*> call;
  /// Null unless the agent is a handle, which may be a temporary, so a call that waits needs a
  /// copy.
  std::shared_ptr<void> (*copyHandle)(const void* agent) = nullptr;
};

/// From a path to that file's bytes, if it has any.
struct FileReader : BoundCallable<std::optional<std::string>, const std::string&> {
  bool readsEmbedded = false;
};

struct BindingTable {
  InstanceLocator locator;
  BoundList<BoundState> states;
  BoundList<BoundCondition> conditions;
  BoundList<BoundValue> values;
  BoundList<BoundAction> actions;
  BoundList<BoundPhase> phases;
  BoundCallable<std::uint64_t, void*> seed;  ///< It takes the agent.
  FileReader fileReader;
  bool allowsUnboundStates = false;
  // The `stance` command's bindings only stand in for a game's, of which it may not know
  // everything.
  bool mayLackGuards = false;
  bool isGuessed = false;  ///< Some triggers may be events in the game, and some values not exist.
};

}  // namespace stance::detail
