#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "stance/graph/bindings.hpp"
#include "stance/graph/detail/link/dead_rules.hpp"
#include "stance/graph/detail/link/linker.hpp"
#include "stance/graph/graph.hpp"
#include "stance/graph/graph_definition.hpp"

namespace stance {

namespace detail {

/// Null if there is an error.
inline std::shared_ptr<const Tables> BuildTables(const BindingTable& bindings,
                                                 const Document& document, DiagnosticList& faults) {
  const Outline outline{document, faults};
  auto tables = std::make_shared<Tables>();
  tables->bindings = bindings;
  Linker{outline, *tables, faults}.Link();
  if (faults.HasErrors()) return nullptr;
  DeadRuleFinder{*tables}.Warn(faults);
  return tables;
}

struct GraphAccess {
  template <class TAgent>
  static LoadResult<Graph<TAgent>> Build(const Bindings<TAgent>& bindings,
                                         const Document& document) {
    DiagnosticList faults = document.faults;
    Graph<TAgent> graph;
    graph.untyped_.tables = BuildTables(bindings.table_, document, faults);
    graph.locator_ = bindings.locator_;
    return {std::move(graph), faults.Finish(document.file, document.text)};
  }

  template <class TGraph>
  static auto& UntypedOf(TGraph& graph) {
    return graph.untyped_;
  }
};

}  // namespace detail

/// Reads a graph file. The path is a `std::filesystem::path`, or a UTF-8 string.
template <class TAgent>
LoadResult<Graph<TAgent>> LoadGraph(const Bindings<TAgent>& bindings,
                                    const detail::FilePath& path) {
  return detail::GraphAccess::Build(bindings, detail::ParseDocument(path.Read(), path.Name()));
}

/// Reads a graph file's bytes from memory. `file` only names them in messages.
template <class TAgent>
LoadResult<Graph<TAgent>> ParseGraph(const Bindings<TAgent>& bindings, detail::Bytes bytes,
                                     std::string_view file = "<text>") {
  return detail::GraphAccess::Build(bindings, detail::ParseDocument(bytes.Read(), file));
}

template <class TAgent>
LoadResult<Graph<TAgent>> BuildGraph(const Bindings<TAgent>& bindings,
                                     const GraphDefinition& definition) {
  return detail::GraphAccess::Build(bindings, detail::DefinitionAccess::Read(definition));
}

}  // namespace stance
