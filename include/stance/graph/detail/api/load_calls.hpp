#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stance/graph/detail/api/linkage.hpp"
#include "stance/graph/detail/api/opaque_types.hpp"
#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/diagnostic.hpp"
#include "stance/graph/file_path.hpp"

// What loading does without knowing the agent's type.

namespace stance::detail {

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

/// Where the bases that a file extends come from.
struct BaseSource {
  FileReader reader{};                             ///< The game's, if it has one.
  bool mayUseDisk = false;                         ///< If it has none.
  std::vector<NamedContent>* filesRead = nullptr;  ///< Unless it is null, each base is added.
};

struct BuiltGraph {
  std::shared_ptr<const LoadedGraph> loaded;  ///< Null if there is an error.
  std::vector<Diagnostic> diagnostics;
};

// load/read_file.hpp
/// Through the reader if there is one, else from the disk.
STANCE_DETAIL_API FileContent ReadFile(const FilePath& path, const FileReader& reader);
STANCE_DETAIL_API FileContent ReadMemory(std::string_view bytes);

// load/load.hpp. A definition keeps its errors, to be reported together with those of the bindings.
STANCE_DETAIL_API std::shared_ptr<Definition> Parse(const FileContent& content,
                                                    std::string_view file, const BaseSource& bases);
/// A copy, or for null an empty definition.
STANCE_DETAIL_API std::shared_ptr<Definition> Clone(const Definition* definition);
STANCE_DETAIL_API void AddSection(Definition& definition, std::string_view name);
STANCE_DETAIL_API void AddRule(Definition& definition, std::string_view state,
                               std::string_view condition, std::string_view target);
STANCE_DETAIL_API std::vector<std::string> SectionNames(const Definition& definition);
STANCE_DETAIL_API std::size_t CountRules(const Definition& definition);
STANCE_DETAIL_API std::shared_ptr<const Definition> DefinitionOf(const LoadedGraph& graph);
/// Every fault that doesn't depend on bindings.
STANCE_DETAIL_API std::vector<Diagnostic> Check(const Definition& definition);
/// The graph keeps the definition, which must not change afterwards.
STANCE_DETAIL_API BuiltGraph Build(const BindingTable& bindings,
                                   const std::shared_ptr<const Definition>& definition);

}  // namespace stance::detail
