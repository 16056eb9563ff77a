#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stance/graph/detail/api/linkage.hpp"
#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/diagnostic.hpp"
#include "stance/graph/file_path.hpp"

// What binding and loading do without knowing the agent's type.

namespace stance::detail {

// The public classes hold these by pointer. With STANCE_COMPILED, a game never sees more of them.
class Definition;
class LoadedGraph;

// bind/bound_names.hpp. A pointer lasts until the next call, and is null after misuse.
/// Adding a name again gives the same state.
STANCE_DETAIL_API BoundState* AddBoundState(BindingTable& table, std::string_view name);
STANCE_DETAIL_API BoundCondition* AddBoundCondition(BindingTable& table, std::string_view name);
STANCE_DETAIL_API BoundField* AddBoundField(BoundCondition& event, std::string_view name);
STANCE_DETAIL_API BoundValue* AddBoundValue(BindingTable& table, std::string_view name);
STANCE_DETAIL_API BoundAction* AddBoundAction(BindingTable& table, std::string_view name);
STANCE_DETAIL_API bool AddBoundPhase(BindingTable& table, std::string_view name);
/// The state's hook in that phase, which may be empty.
STANCE_DETAIL_API Hook* AddPhaseHook(BindingTable& table, BoundState& state,
                                     std::string_view phase);
STANCE_DETAIL_API std::string ListBoundNames(const BindingTable& table);

/// A file's bytes, or else why there are none.
struct FileContent {
  bool operator==(const FileContent&) const = default;

  std::string bytes;
  std::string error;
};

struct NamedContent {
  bool operator==(const NamedContent&) const = default;

  std::string name;
  FileContent content;
};

/// Where the files that one extends or includes come from.
struct BaseSource {
  FileReader reader{};                             ///< The game's, if it has one.
  bool mayUseDisk = false;                         ///< If it has none.
  std::vector<NamedContent>* filesRead = nullptr;  ///< Unless it is null, each is added.
};

struct BuiltGraph {
  std::shared_ptr<const LoadedGraph> loaded;  ///< Null if there is an error.
  std::vector<Diagnostic> diagnostics;
};

// syntax/read_file.hpp
/// Through the reader if there is one, else from the disk.
STANCE_DETAIL_API FileContent ReadFile(const FilePath& path, const FileReader& reader);
STANCE_DETAIL_API FileContent ReadMemory(std::string_view bytes);

// compile/load.hpp. A definition keeps its errors, to be reported together with those of the
// bindings.
STANCE_DETAIL_API std::shared_ptr<Definition> Parse(const FileContent& content,
                                                    std::string_view file, const BaseSource& bases);
/// A copy, or for null an empty definition.
STANCE_DETAIL_API std::shared_ptr<Definition> Clone(const Definition* definition);
STANCE_DETAIL_API void AddSection(Definition& definition, std::string_view name);
STANCE_DETAIL_API void AddRule(Definition& definition, std::string_view state,
                               std::string_view condition, std::string_view target);
STANCE_DETAIL_API std::vector<std::string> SectionNames(const Definition& definition);
STANCE_DETAIL_API std::size_t CountRules(const Definition& definition);
/// Its sections and rules, for a diagram.
STANCE_DETAIL_API std::shared_ptr<const Definition> DefinitionOf(const LoadedGraph& graph);
/// Every fault that doesn't depend on bindings.
STANCE_DETAIL_API std::vector<Diagnostic> Check(const Definition& definition);
STANCE_DETAIL_API BuiltGraph Build(const BindingTable& bindings, const Definition& definition);

}  // namespace stance::detail
