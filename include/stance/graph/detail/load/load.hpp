#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/api/load_calls.hpp"
#include "stance/graph/detail/link/dead_rules.hpp"
#include "stance/graph/detail/link/linker.hpp"
#include "stance/graph/detail/parse/definition.hpp"
#include "stance/graph/detail/run/loaded_graph.hpp"

// Takes a file through the stages: bytes, text, document, outline, tables.

namespace stance::detail {

STANCE_DETAIL_API std::shared_ptr<Definition> Parse(const FileContent& content,
                                                    std::string_view file) {
  Document document;
  DecodedText decoded =
      content.error.empty() ? DecodeText(content.bytes) : DecodedText{"", content.error};
  if (!decoded.error.empty()) document.diagnostics.FileError(decoded.error);
  document.files.push_back({std::string{file}, std::move(decoded.text)});
  ParseLines(document);
  return std::make_shared<Definition>(std::move(document));
}

STANCE_DETAIL_API std::shared_ptr<Definition> Clone(const Definition* definition) {
  return std::make_shared<Definition>(definition != nullptr ? *definition : Definition{});
}

STANCE_DETAIL_API void AddSection(Definition& definition, std::string_view name) {
  definition.AddSection(name);
}

STANCE_DETAIL_API void AddRule(Definition& definition, std::string_view state,
                               std::string_view condition, std::string_view target) {
  definition.AddRule(std::string{state}, std::string{condition} + " > " + std::string{target});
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

STANCE_DETAIL_API std::vector<Diagnostic> Check(const Definition& definition) {
  const Document& document = definition.Get();
  DiagnosticList diagnostics = document.diagnostics;
  const Outline outline{document, diagnostics};
  return diagnostics.Finish(document.files);
}

STANCE_DETAIL_API BuiltGraph Build(const BindingTable& bindings, const Definition& definition) {
  const Document& document = definition.Get();
  DiagnosticList diagnostics = document.diagnostics;
  const Outline outline{document, diagnostics};
  auto graph = std::make_shared<LoadedGraph>();
  graph->bindings = bindings;
  Linker linker{outline, *graph, diagnostics};
  linker.Link();
  if (diagnostics.HasErrors()) return {nullptr, diagnostics.Finish(document.files)};
  DeadRuleFinder{*graph}.Warn(linker.WrittenRules(), diagnostics);
  return {std::move(graph), diagnostics.Finish(document.files)};
}

}  // namespace stance::detail
