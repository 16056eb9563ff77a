#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "stance/graph/detail/load/read_bases.hpp"
#include "stance/graph/detail/migrate/save_text.hpp"
#include "stance/graph/detail/parse/definition.hpp"
#include "stance/graph/load_graph.hpp"

// All that the `stance` command uses beyond the public headers. Through it, the command reads names
// and times exactly as a graph file does.

namespace stance::detail::tool_interface {

using detail::Argument;
using detail::IsName;
using detail::LineReader;
using detail::NearestName;
using detail::Parameter;
using detail::Quoted;
using detail::TextSave;

/// Equal for two names exactly if a file takes one for the other.
inline std::uint64_t MatchKey(std::string_view name) { return HashName(name, Likeness::AnySuffix); }

/// Unlike `LoadDefinition`, it gives all that it could read. `BuildGraph` reports the errors.
inline GraphDefinition ReadDefinition(const FilePath& path) {
  return DefinitionAccess::Wrap(Parse(ReadFile(path, {}), path.Name(), {.mayUseDisk = true}));
}

/// What the file's `rate` says, if it has one.
inline std::optional<double> RateOf(const GraphDefinition& definition) {
  const auto held = DefinitionAccess::Read(definition);
  const std::optional<Operand>& rate = held->Get().rate;
  return rate && rate->number != 0 ? std::optional{rate->number} : std::nullopt;
}

/// The size of the smallest instance that can run the graph.
template <class TAgent>
std::size_t BytesNeeded(const Graph<TAgent>& graph) {
  return InstanceBytes(GraphAccess::UntypedOf(graph).loaded->places.End());
}

/// The parts of what `ExportText` gave.
inline TextSave ReadSave(std::string_view text) { return SaveTextReader{text}.save; }

// ---- Bindings that stand in for a game's

struct StandInLimits {
  bool mayLackGuards = false;  ///< The warnings then allow for those that the game may have.
  bool mayLackEvents = false;  ///< Some triggers may be events in the game.
  std::size_t instanceBytes = kMaxInstanceBytes;  ///< No more than the agent's instance has.
};

template <class TAgent>
void SetLimits(Bindings<TAgent>& bindings, const StandInLimits& limits) {
  BindingTable& table = GraphAccess::TableOf(bindings);
  table.mayLackGuards = limits.mayLackGuards;
  table.mayLackEvents = limits.mayLackEvents;
  table.locator.memoryWords = (limits.instanceBytes - InstanceBytes(0)) / sizeof(MemoryWord);
}

/// A trigger or an action whose parameters aren't known until run time. It gets one argument for
/// each.
template <class TAgent>
using StandIn = std::function<bool(TAgent&, const Argument*)>;

/// The graph can then tick one agent at a time, but not a crowd.
template <class TAgent>
void AddStandInTrigger(Bindings<TAgent>& bindings, std::string_view name,
                       const std::vector<Parameter>& parameters, StandIn<TAgent> standIn) {
  BoundTrigger& trigger = AddBoundCondition(GraphAccess::TableOf(bindings), name)->trigger;
  trigger.parameters = parameters;
  SetCallable(trigger, std::move(standIn),
              [](StandIn<TAgent>& own, void* agent, HookContext&, const Argument* arguments) {
                return own(*static_cast<TAgent*>(agent), arguments);
              });
  trigger.quickCall = [](const QuickTest& test, void* agent, const GraphCall& /*call*/) {
    return (*static_cast<StandIn<TAgent>*>(test.callable))(*static_cast<TAgent*>(agent),
                                                           test.arguments);
  };
}

template <class TAgent>
void AddStandInAction(Bindings<TAgent>& bindings, std::string_view name,
                      const std::vector<Parameter>& parameters, StandIn<TAgent> standIn) {
  BoundAction& action = *AddBoundAction(GraphAccess::TableOf(bindings), name);
  action.parameters = parameters;
  SetCallable(action.run, std::move(standIn),
              [](StandIn<TAgent>& own, HookContext& context, const Argument* arguments) {
                own(AgentOf<TAgent>(context), arguments);
              });
}

// ---- Reading

/// A name that the game would have to bind.
struct UsedName {
  enum class Role : std::uint8_t { State, Condition, Value, Action };

  Role role;
  std::string name;
  std::vector<Parameter> parameters;
};

/// Collects each name once, as it is first used.
class UsedNames {
 public:
  explicit UsedNames(const GraphDefinition& definition) {
    const auto held = DefinitionAccess::Read(definition);
    for (const WrittenSection& section : held->Get().sections) {
      if (!section.IsAnyState()) Add({Role::State, std::string{ShortName(section.name.text)}, {}});
      if (section.words.cooldown) AddValue(*section.words.cooldown);
      for (const WrittenStateAction& line : section.stateActions) {
        for (const WrittenCall& action : line.actions) AddCall(Role::Action, action);
      }
      for (const WrittenRule& rule : section.rules) AddRule(rule);
    }
  }

  std::vector<UsedName> names;

 private:
  using Role = UsedName::Role;

  void AddRule(const WrittenRule& rule) {
    for (const WrittenTerm& term : rule.terms) AddCall(Role::Condition, term);
    for (const WrittenTarget& target : rule.targets) {
      if (target.weight) AddValue(*target.weight);
    }
    for (const WrittenCall& action : rule.actions) AddCall(Role::Action, action);
  }

  void AddCall(Role role, const WrittenCall& call) {
    UsedName used{role, call.name.text, {}};
    for (const Operand& operand : call.operands) {
      const bool isText = operand.kind == Operand::Kind::Text;
      used.parameters.push_back({isText ? Parameter::Kind::Text : Parameter::Kind::Number});
    }
    Add(std::move(used));
    for (const Operand& operand : call.operands) AddValue(operand);
  }

  void AddValue(const Operand& operand) {
    if (operand.kind == Operand::Kind::Name) Add({Role::Value, operand.name, {}});
  }

  void Add(UsedName used) {
    // A game may well bind both Attack and AttackState, but hardly both Idle and idle.
    const Likeness likeness = used.role == Role::State ? Likeness::AnyCase : Likeness::AnySuffix;
    const std::uint64_t key = HashName(used.name, likeness, static_cast<std::uint64_t>(used.role));
    if (!used.name.empty() && seen_.insert(key).second) names.push_back(std::move(used));
  }

  std::unordered_set<std::uint64_t> seen_;
};

/// Takes a time such as `2s`, `500ms` or `18 frames`, in seconds. Empty if none comes next.
inline std::optional<double> TakeTime(LineReader& line, double rate) {
  DiagnosticList ignored;
  TokenParser in{line, ignored};
  Operand time;
  if (!in.ReadTime(time, "a time") || time.kind == Operand::Kind::Name) return std::nullopt;
  const double seconds = time.countsFrames ? time.number / rate : time.number;
  if (seconds * kUnitsPerSecond > kLongestDuration) return std::nullopt;
  line = in;
  return seconds;
}

/// Calls `read` with each line of a file that has more than a comment. It returns an error's
/// message, or nothing.
inline std::vector<Diagnostic> ReadLines(const FilePath& path,
                                         const std::function<std::string(LineReader&)>& read) {
  const FileContent content = ReadFile(path, {});
  const DecodedText decoded = DecodeContent(content);
  DiagnosticList diagnostics;
  if (!decoded.error.empty()) diagnostics.FileError(decoded.error);
  std::string_view rest = decoded.text;
  for (Span start; !rest.empty(); ++start.line) {
    LineReader line{TakeLine(rest), start};
    const Span span = line.Here();
    const std::string error = line.AtEnd() ? "" : read(line);
    if (!error.empty()) diagnostics.Error(span, error);
  }
  return diagnostics.Finish({{path.Name(), decoded.text}});
}

}  // namespace stance::detail::tool_interface
