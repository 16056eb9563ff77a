#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "stance/fwd.hpp"
#include "stance/graph/detail/link/outliner.hpp"
#include "stance/graph/detail/parse/parser.hpp"
#include "stance/graph/detail/text/read_file.hpp"
#include "stance/graph/load_result.hpp"

namespace stance {

namespace detail {
struct DefinitionAccess;
}

/// A graph's states and rules, with no game code. Parse one, or build one; `BuildGraph` reports
/// the faults of either, and counts each `Add` as one more line.
class GraphDefinition {
 public:
  /// As in a header: "Idle", "Combat.Attack" or "AnyState".
  GraphDefinition& AddState(std::string_view name) {
    if (!detail::IsName(name, true)) return Reject(name, "this is not a state's name");
    const std::size_t index = document_.sections.size();
    AddLine('[' + std::string{name} + ']', nullptr);
    if (index < document_.sections.size()) sections_.try_emplace(std::string{name}, index);
    return *this;
  }

  /// Adds `condition > target` below the state's other rules, and the state if it is new.
  GraphDefinition& AddRule(std::string_view state, std::string_view condition,
                           std::string_view target) {
    if (FindSection(state) == nullptr) AddState(state);
    const std::string line = std::string{condition} + " > " + std::string{target};
    if (line.find_first_of("\r\n#/") != std::string::npos) {
      return Reject(line, "a rule can't hold a line break or a comment");
    }
    if (detail::WrittenSection* section = FindSection(state)) AddLine(line, section);
    return *this;
  }

  /// Full names, in the order of the file, without `AnyState`.
  [[nodiscard]] std::vector<std::string> StateNames() const {
    std::vector<std::string> names;
    for (const detail::WrittenSection& section : document_.sections) {
      if (!section.IsAnyState()) names.push_back(section.name);
    }
    return names;
  }

  [[nodiscard]] std::size_t RuleCount() const {
    std::size_t count = 0;
    for (const detail::WrittenSection& section : document_.sections) count += section.rules.size();
    return count;
  }

 private:
  friend detail::DefinitionAccess;

  detail::WrittenSection* FindSection(std::string_view name) {
    const auto found = sections_.find(std::string{name});
    return found != sections_.end() ? &document_.sections[found->second] : nullptr;
  }

  void AddLine(const std::string& line, detail::WrittenSection* section) {
    document_.text += line + '\n';
    detail::ParseLine(document_, line, ++lines_, section);
  }

  GraphDefinition& Reject(std::string_view line, const char* message) {
    document_.text += detail::Printable(line) + '\n';
    document_.faults.Error({++lines_, 1}, message);
    return *this;
  }

  detail::Document document_{"<code>", {}, {}, {}};
  std::unordered_map<std::string, std::size_t> sections_;
  int lines_ = 0;
};

namespace detail {

struct DefinitionAccess {
  static const Document& Read(const GraphDefinition& definition) { return definition.document_; }

  /// Keeps the faults inside, so that they are reported together with those of the bindings.
  static GraphDefinition Parse(const TextOrFault& bytes, std::string_view file) {
    GraphDefinition definition;
    Document& document = definition.document_ = ParseDocument(bytes, file);
    if (!document.text.ends_with('\n')) document.text += '\n';
    definition.lines_ = static_cast<int>(std::ranges::count(document.text, '\n'));
    for (std::size_t i = 0; i < document.sections.size(); ++i) {
      definition.sections_.try_emplace(document.sections[i].name, i);
    }
    return definition;
  }

  static LoadResult<GraphDefinition> Checked(GraphDefinition definition) {
    const Document& document = definition.document_;
    DiagnosticList faults = document.faults;
    const Outline outline{document, faults};
    std::vector<Diagnostic> diagnostics = faults.Finish(document.file, document.text);
    return {std::move(definition), std::move(diagnostics)};
  }
};

}  // namespace detail

/// Finds every fault that doesn't depend on bindings. `file` only names the text in messages.
inline LoadResult<GraphDefinition> ParseDefinition(detail::Bytes bytes,
                                                   std::string_view file = "<text>") {
  using Access = detail::DefinitionAccess;
  return Access::Checked(Access::Parse(bytes.Read(), file));
}

inline LoadResult<GraphDefinition> LoadDefinition(const detail::FilePath& path) {
  using Access = detail::DefinitionAccess;
  return Access::Checked(Access::Parse(path.Read(), path.Name()));
}

}  // namespace stance
