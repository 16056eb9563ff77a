#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/api/load_calls.hpp"
#include "stance/graph/detail/link/dead_rules.hpp"
#include "stance/graph/detail/link/instant_checks.hpp"
#include "stance/graph/detail/link/linker.hpp"
#include "stance/graph/detail/load/read_bases.hpp"
#include "stance/graph/detail/parse/definition.hpp"
#include "stance/graph/detail/run/loaded_graph.hpp"

// Takes a file through the stages: bytes, text, document, outline, tables.

namespace stance::detail {

STANCE_DETAIL_API std::shared_ptr<Definition> Parse(const FileContent& content,
                                                    std::string_view file,
                                                    const BaseSource& bases) {
  return std::make_shared<Definition>(ParseWithBases(content, file, bases));
}

STANCE_DETAIL_API std::shared_ptr<Definition> Clone(const Definition* definition) {
  return std::make_shared<Definition>(definition != nullptr ? *definition : Definition{});
}

STANCE_DETAIL_API void AddSection(Definition& definition, std::string_view name) {
  definition.AddSection(name);
}

STANCE_DETAIL_API void AddRule(Definition& definition, std::string_view state,
                               std::string_view condition, std::string_view target) {
  std::string line{condition};
  if (!target.empty()) line.append(condition.empty() ? "> " : " > ").append(target);
  definition.AddRule(std::string{state}, line);
}

STANCE_DETAIL_API std::vector<std::string> SectionNames(const Definition& definition) {
  std::vector<std::string> names;
  for (const WrittenSection& section : definition.Get().sections) {
    if (!section.IsAnyState()) names.push_back(section.name.text);
  }
  return names;
}

STANCE_DETAIL_API std::size_t CountRules(const Definition& definition) {
  std::size_t count = 0;
  for (const WrittenSection& section : definition.Get().sections) count += section.rules.size();
  return count;
}

STANCE_DETAIL_API std::shared_ptr<const Definition> DefinitionOf(const LoadedGraph& graph) {
  return graph.definition;
}

STANCE_DETAIL_API std::vector<Diagnostic> Check(const Definition& definition) {
  const Document& document = definition.Get();
  DiagnosticList diagnostics = document.diagnostics;
  CheckInstantStates(Outline{document, diagnostics}, diagnostics);
  return diagnostics.Finish(document.files);
}

STANCE_DETAIL_API BuiltGraph Build(const BindingTable& bindings,
                                   const std::shared_ptr<const Definition>& definition) {
  const Document& document = definition->Get();
  DiagnosticList diagnostics = document.diagnostics;
  const Outline outline{document, diagnostics};
  CheckInstantStates(outline, diagnostics);
  auto graph = std::make_shared<LoadedGraph>();
  graph->bindings = bindings;
  graph->definition = definition;
  Linker linker{outline, *graph, diagnostics};
  linker.Link(*graph);
  if (diagnostics.HasErrors()) return {nullptr, diagnostics.Finish(document.files)};
  WarnOfRulesThatFireOnEveryTick(outline, *graph, diagnostics);
  DeadRuleFinder{*graph}.Warn(document, linker.WrittenRules(), diagnostics);
  return {std::move(graph), diagnostics.Finish(document.files)};
}

}  // namespace stance::detail
