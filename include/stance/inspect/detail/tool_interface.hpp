#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stance/core/detail/short_number.hpp"
#include "stance/graph.hpp"
#include "stance/graph/detail/bind/bound_names.hpp"
#include "stance/graph/detail/compile/outline.hpp"
#include "stance/graph/detail/syntax/definition.hpp"
#include "stance/graph/detail/syntax/read_files.hpp"
#include "stance/graph/detail/tick/active_rules.hpp"
#include "stance/graph/detail/tick/waits.hpp"
#include "stance/inspect/diagrams.hpp"

namespace stance::detail::tool_interface {

// Names and text
using detail::AppendCharacter;
using detail::DecodedText;
using detail::DecodeText;
using detail::FileContent;
using detail::FirstParts;
using detail::IsName;
using detail::IsUtf16;
using detail::IsUtf8;
using detail::kBadByte;
using detail::kReaderLacksFile;
using detail::LineReader;
using detail::Lower;
using detail::NameIndex;
using detail::NearestName;
using detail::NormalPath;
using detail::NumberText;
using detail::Printable;
using detail::Quoted;
using detail::ReadFile;
using detail::ShortName;
using detail::ShortNumber;
using detail::TakeCharacter;
using detail::TakeLine;
using detail::TakePart;
using detail::Token;

// The syntax tree, and what its targets mean
using detail::Copy;
using detail::Declaration;
using detail::DiagnosticList;
using detail::Document;
using detail::Expression;
using detail::FindBuiltInTarget;
using detail::ForEachExpression;
using detail::ForEachExpressionIn;
using detail::ForEachTerm;
using detail::HasTerm;
using detail::HeaderWords;
using detail::IsClause;
using detail::Outline;
using detail::Pattern;
using detail::Relation;
using detail::SourceFile;
using detail::Span;
using detail::StateTree;
using detail::Target;
using detail::WrittenArgument;
using detail::WrittenConstant;
using detail::WrittenName;
using detail::WrittenRule;
using detail::WrittenSection;
using detail::WrittenStateAction;
using detail::WrittenTarget;

// Running
using detail::AgentObserver;
using detail::AgentSummary;
using detail::Argument;
using detail::kUnitsPerSecond;
using detail::Parameter;
using detail::ParametersText;

/// Equal for two names exactly if a file takes one for the other.
inline std::uint64_t MatchKey(std::string_view name) { return HashName(name, Likeness::AnySuffix); }

/// The same, but a suffix counts.
inline std::uint64_t CaseKey(std::string_view name) { return HashName(name, Likeness::AnyCase); }

/// Unlike `LoadDefinition`, it gives all that it could read. `BuildGraph` reports the errors.
inline GraphDefinition ReadDefinition(const FilePath& path) {
  return DefinitionAccess::Wrap(Parse(ReadFile(path, {}), path.Name(), {.mayUseDisk = true}));
}

/// From a path to that file's bytes, if it has any.
using Reader = std::function<std::optional<std::string>(const std::string&)>;

/// The same, with every file from the reader.
inline GraphDefinition ReadDefinition(const std::string& path, Reader read) {
  FileReader reader;
  SetCallable(reader, std::move(read),
              [](Reader& own, const std::string& wanted) { return own(wanted); });
  return DefinitionAccess::Wrap(Parse(ReadFile(path, reader), path, {reader}));
}

/// It stops a little past the limit on a file's size.
inline std::optional<std::string> ReadBytes(const std::string& path) {
  FileContent content = ReadFile(path, {});
  return content.error.empty() ? std::optional{std::move(content.bytes)} : std::nullopt;
}

inline std::shared_ptr<const Document> DocumentOf(const GraphDefinition& definition) {
  const auto held = DefinitionAccess::Read(definition);
  return {held, &held->Get()};
}

/// One file's lines as they are written: with no base merged, and no constant filled in.
inline Document ParseAlone(const SourceFile& file) {
  Document document;
  document.files.push_back(file);
  ParseLines(document);
  return document;
}

/// For a file that is only to be included, and so can't be built.
inline std::vector<Diagnostic> FaultsOfLines(const Document& document) {
  return document.diagnostics.Finish(document.files);
}

/// The size of the smallest instance that can run the graph.
template <class TAgent>
std::size_t BytesNeeded(const Graph<TAgent>& graph) {
  return GraphAccess::UntypedOf(graph).loaded->layout.leastBytes;
}

template <class TAgent>
AgentSummary SummaryOf(const Graph<TAgent>& graph, TAgent& agent) {
  return Summarise(GraphAccess::UntypedOf(graph), &agent);
}

/// An `after`, an `every` or a `for` of an active rule.
struct ActiveWait {
  std::string section, text;
  float elapsed = 0;            ///< Seconds.
  std::optional<float> length;  ///< Empty until it is drawn, or a `for` has begun to count.
};

/// In the order of the file. It reads values, and may write to the instance, so pass a copy.
template <class TAgent>
std::vector<ActiveWait> ActiveWaits(const Graph<TAgent>& graph, TAgent& agent) {
  const UntypedGraph& holder = GraphAccess::UntypedOf(graph);
  const LoadedGraph& loaded = *holder.loaded;
  Call call{holder, loaded, &agent, loaded.bindings.locator(&agent)};
  std::map<std::uint32_t, ActiveWait> byPlace;
  for (ActiveRules rules{loaded, call.Active()}; const Rule* const rule = rules.Next();) {
    for (const Op& op : rule->ops.Of(loaded.ops)) {
      if (op.kind != Op::Kind::Wait) continue;
      const Wait& wait = loaded.waits[op.index];
      ActiveWait& shown = byPlace[op.text.first];
      shown.section = wait.section->depth != 0 ? wait.section->name : "AnyState";
      shown.text = loaded.Text(op.text);
      const bool keepsLength = wait.isRange || (wait.kind == Wait::Kind::Every && !wait.IsFixed());
      if (keepsLength && Load<Duration>(call.instance, wait.ending.slotOffset) == 0) continue;
      const Period period = FindPeriod(call, wait);
      if (period.end >= kForEver) continue;
      shown.length = ToSeconds(period.end - period.start);
      shown.elapsed = ToSeconds(std::clamp(call.Now(), period.start, period.end) - period.start);
    }
  }
  std::vector<ActiveWait> waits;
  waits.reserve(byPlace.size());
  for (auto& [place, wait] : byPlace) waits.push_back(std::move(wait));
  return waits;
}

/// It is told for as long as it lives, and the variable is assigned or not.
template <class TAgent>
void Follow(const Graph<TAgent>& graph, const std::shared_ptr<AgentObserver>& follower) {
  GraphAccess::UntypedOf(graph).followers.Add(follower);
}

/// The name in each box of `ToDot(log)`, in order.
inline std::vector<std::string> DrawnNames(const ChangeLog& log) {
  std::vector<std::string> names;
  for (const Diagram::Node& node : Draw(log).nodes) {
    if (!node.lines.empty()) names.push_back(node.lines[0]);
  }
  return names;
}

// ---- Bindings that stand in for a game's

struct StandInLimits {
  bool mayLackGuards = false;  ///< The warnings then allow for those that the game may have.
  bool isGuessed = false;  ///< Some triggers may be events in the game, and some values not exist.
  std::size_t instanceBytes = kMaxInstanceBytes;  ///< No more than the agent's instance has.
};

template <class TAgent>
void SetLimits(Bindings<TAgent>& bindings, const StandInLimits& limits) {
  BindingTable& table = GraphAccess::TableOf(bindings);
  table.mayLackGuards = limits.mayLackGuards;
  table.isGuessed = limits.isGuessed;
  table.locator.size = limits.instanceBytes;
}

/// A trigger or an action whose parameters aren't known until run time. It gets one argument for
/// each, and the full name of the state that it is written in.
template <class TAgent>
using StandIn = std::function<bool(TAgent&, const Argument*, std::string_view)>;

template <class TAgent>
void SetStandIn(Hook& hook, const std::vector<Parameter>& parameters, StandIn<TAgent> standIn) {
  hook.parameters = parameters;
  SetCallable(hook, std::move(standIn),
              [](StandIn<TAgent>& own, HookContext& context, const Argument* arguments) {
                return own(AgentOf<TAgent>(context), arguments,
                           ContextAccess::Of(context).state->name);
              });
}

template <class TAgent>
void AddStandInTrigger(Bindings<TAgent>& bindings, std::string_view name,
                       const std::vector<Parameter>& parameters, StandIn<TAgent> standIn) {
  SetStandIn(AddBoundCondition(GraphAccess::TableOf(bindings), name)->trigger, parameters,
             std::move(standIn));
}

/// It must return false.
template <class TAgent>
void AddStandInAction(Bindings<TAgent>& bindings, std::string_view name,
                      const std::vector<Parameter>& parameters, StandIn<TAgent> standIn) {
  SetStandIn(AddBoundAction(GraphAccess::TableOf(bindings), name)->run, parameters,
             std::move(standIn));
}

/// Stands in for any event's data. Only as many of its bytes are kept as the event has.
struct StandInData {
  std::uint32_t number = 0;
  std::array<std::byte, kMaxEventBytes - 4> unused{};
};

template <class TAgent>
EventBinder<StandInData> AddStandInEvent(Bindings<TAgent>& bindings, std::string_view name,
                                         bool isStateEvent, std::size_t dataBytes) {
  const auto binder = isStateEvent ? bindings.template AddStateEvent<StandInData>(name)
                                   : bindings.template AddEvent<StandInData>(name);
  GraphAccess::TableOf(bindings).conditions.items.back().dataType.size = dataBytes;
  return binder;
}

// ---- Reading

/// Takes a time such as `2s`, `500ms` or `18 frames`, in seconds. Empty if none comes next.
inline std::optional<double> TakeTime(LineReader& line, double rate) {
  Document ignored;
  OperandParser in{line, ignored};
  Expression time;
  if (in.SkipNumber() == 0 || !in.ReadNumber(time)) return std::nullopt;
  if (time.kind != Expression::Kind::Time && !time.countsFrames) return std::nullopt;
  const double seconds = time.countsFrames ? time.number.nearest / rate : time.number.nearest;
  if (seconds < 0 || seconds > kMaxWaitSeconds) return std::nullopt;
  line = in;
  return seconds;
}

/// Calls `read` with each line of a file that has more than a comment. It returns an error's
/// message, or nothing.
inline std::vector<Diagnostic> ReadLines(const std::string& name, const FileContent& content,
                                         const std::function<std::string(LineReader&)>& read) {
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
  std::vector<SourceFile> files;
  files.push_back({name, decoded.text});
  return diagnostics.Finish(files);
}

}  // namespace stance::detail::tool_interface
