#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "stance/graph/detail/parse/definition.hpp"
#include "stance/graph/load_graph.hpp"

// All that the `stance` command uses beyond the public headers. Through it, the command reads names
// and times exactly as a graph file does.

namespace stance::detail::tool_interface {

using detail::IsName;
using detail::LineReader;
using detail::NearestName;
using detail::Quoted;

/// Equal for two names exactly if a file takes one for the other.
inline std::uint64_t MatchKey(std::string_view name) { return HashName(name, Likeness::AnySuffix); }

/// Unlike `LoadDefinition`, it gives all that it could read. `BuildGraph` reports the errors.
inline GraphDefinition ReadDefinition(const FilePath& path) {
  return DefinitionAccess::Wrap(Parse(ReadFile(path), path.Name()));
}

/// Makes the warnings allow for guards that the game has, and these bindings don't.
template <class TAgent>
void NoteThatGuardsAreUnknown(Bindings<TAgent>& bindings) {
  GraphAccess::TableOf(bindings).mayLackGuards = true;
}

/// A name that the game would have to bind.
struct UsedName {
  enum class Role : std::uint8_t { State, Condition, Value };

  Role role;
  std::string name;
  std::size_t argumentCount = 0;
};

/// Each name once, as it is first used.
inline std::vector<UsedName> NamesUsedBy(const GraphDefinition& definition) {
  using Role = UsedName::Role;
  std::vector<UsedName> names;
  std::unordered_set<std::uint64_t> seen;
  const auto add = [&](Role role, std::string_view name, std::size_t argumentCount) {
    // A game may well bind both Attack and AttackState, but hardly both Idle and idle.
    const Likeness likeness = role == Role::State ? Likeness::AnyCase : Likeness::AnySuffix;
    const std::uint64_t key = HashName(name, likeness, static_cast<std::uint64_t>(role));
    if (!name.empty() && seen.insert(key).second) {
      names.push_back({role, std::string{name}, argumentCount});
    }
  };
  const auto held = DefinitionAccess::Read(definition);
  for (const WrittenSection& section : held->Get().sections) {
    if (!section.IsAnyState()) add(Role::State, ShortName(section.name.text), 0);
    for (const WrittenRule& rule : section.rules) {
      for (const WrittenTerm& term : rule.terms) {
        add(Role::Condition, term.name.text, term.operands.size());
        for (const Operand& operand : term.operands) add(Role::Value, operand.name, 0);
      }
    }
  }
  return names;
}

/// Takes a time such as `2s` or `500ms`, in seconds. Empty if none comes next.
inline std::optional<double> TakeTime(LineReader& line) {
  DiagnosticList ignored;
  TokenParser in{line, ignored};
  Operand time;
  if (!in.ReadTime(time, "a time") || !time.name.empty()) return std::nullopt;
  line = in;
  return time.number;
}

/// Calls `read` with each line of a file that has more than a comment. It returns an error's
/// message, or nothing.
inline std::vector<Diagnostic> ReadLines(const FilePath& path,
                                         const std::function<std::string(LineReader&)>& read) {
  const FileContent content = ReadFile(path);
  const DecodedText decoded = DecodeText(content.bytes);
  DiagnosticList diagnostics;
  if (const std::string error = content.error + decoded.error; !error.empty()) {
    diagnostics.FileError(error);
  }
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
