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
                                         const Definition& definition) {
    BuiltGraph built = detail::Build(bindings.table_, definition);
    Graph<TAgent> graph;
    graph.untyped_.loaded = GraphOwner{std::move(built.loaded)};
    return {std::move(graph), std::move(built.diagnostics)};
  }

  template <class TAgent>
  static BindingTable& TableOf(Bindings<TAgent>& bindings) {
    return bindings.table_;
  }

  template <class TGraph>
  static auto& UntypedOf(TGraph& graph) {
    return graph.untyped_;
  }
};

}  // namespace detail

/// Reads a graph file. The path is a `std::filesystem::path`, or a UTF-8 string.
template <class TAgent>
LoadResult<Graph<TAgent>> LoadGraph(const Bindings<TAgent>& bindings, const FilePath& path) {
  return detail::GraphAccess::Build(bindings, *detail::Parse(detail::ReadFile(path), path.Name()));
}

/// Reads a graph file's bytes from memory. `file` only names them in messages.
template <class TAgent>
LoadResult<Graph<TAgent>> ParseGraph(const Bindings<TAgent>& bindings, FileBytes bytes,
                                     std::string_view file = "<text>") {
  return detail::GraphAccess::Build(bindings,
                                    *detail::Parse(detail::ReadMemory(bytes.Get()), file));
}

/// Joins a definition, parsed or built by code, with the game's bindings.
template <class TAgent>
LoadResult<Graph<TAgent>> BuildGraph(const Bindings<TAgent>& bindings,
                                     const GraphDefinition& definition) {
  return detail::GraphAccess::Build(bindings, *detail::DefinitionAccess::Read(definition));
}

}  // namespace stance
