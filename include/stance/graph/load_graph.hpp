#pragma once

#include <string_view>
#include <utility>

#include "stance/graph/bindings.hpp"
#include "stance/graph/graph.hpp"
#include "stance/graph/graph_definition.hpp"

namespace stance {

namespace detail {

struct GraphAccess {
  template <class TAgent>
  static LoadResult<Graph<TAgent>> Build(const Bindings<TAgent>& bindings,
                                         const std::shared_ptr<const Definition>& definition) {
    BuiltGraph built = detail::Build(bindings.table_, *definition);
    Graph<TAgent> graph;
    graph.untyped_.loaded = GraphOwner{std::move(built.loaded)};
    return {std::move(graph), std::move(built.diagnostics)};
  }

  template <class TBindings>
  static auto& TableOf(TBindings& bindings) {
    return bindings.table_;
  }

  template <class TGraph>
  static auto& UntypedOf(TGraph& graph) {
    return graph.untyped_;
  }
};

}  // namespace detail

/// Reads a graph file, and any that it extends or includes. The path is a `std::filesystem::path`,
/// or a UTF-8 string.
template <class TAgent>
LoadResult<Graph<TAgent>> LoadGraph(const Bindings<TAgent>& bindings, const FilePath& path) {
  const detail::FileReader& reader = detail::GraphAccess::TableOf(bindings).fileReader;
  return detail::GraphAccess::Build(
      bindings, detail::Parse(detail::ReadFile(path, reader), path.Name(), {reader, true}));
}

/// Reads a graph file's bytes from memory. `file` names them in messages. It never touches the
/// disk: a base or an included file comes from the bindings' file reader, by its path relative to
/// `file`.
template <class TAgent>
LoadResult<Graph<TAgent>> ParseGraph(const Bindings<TAgent>& bindings, FileBytes bytes,
                                     std::string_view file = "<text>") {
  const detail::FileReader& reader = detail::GraphAccess::TableOf(bindings).fileReader;
  return detail::GraphAccess::Build(bindings,
                                    detail::Parse(detail::ReadMemory(bytes.Get()), file, {reader}));
}

/// Joins a definition, parsed or built by code, with the game's bindings.
template <class TAgent>
LoadResult<Graph<TAgent>> BuildGraph(const Bindings<TAgent>& bindings,
                                     const GraphDefinition& definition) {
  return detail::GraphAccess::Build(bindings, detail::DefinitionAccess::Read(definition));
}

}  // namespace stance
