#pragma once

// Takes a file through the stages: text, tokens, syntax tree, outline, program.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "stance/graph/detail/api/load_calls.hpp"
#include "stance/graph/detail/calls/host.hpp"
#include "stance/graph/detail/compile/compiler.hpp"
#include "stance/graph/detail/compile/constant_list.hpp"
#include "stance/graph/detail/compile/dead_rules.hpp"
#include "stance/graph/detail/plan/plan.hpp"
#include "stance/graph/detail/syntax/definition.hpp"
#include "stance/graph/detail/syntax/read_files.hpp"

namespace stance::detail {

STANCE_DETAIL_API std::shared_ptr<Definition> Parse(const FileContent& content,
                                                    std::string_view file,
                                                    const BaseSource& bases) {
  return std::make_shared<Definition>(ParseFiles(content, file, bases));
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
  if (!target.empty()) line.append(condition.empty() ? "-> " : " -> ").append(target);
  definition.AddRule(std::string{state}, line);
}

STANCE_DETAIL_API std::vector<std::string> SectionNames(const Definition& definition) {
  std::vector<std::string> names;
  for (const WrittenSection& section : definition.Get().sections) {
    if (!section.IsAnyState()) names.emplace_back(section.name.text);
  }
  return names;
}

STANCE_DETAIL_API std::size_t CountRules(const Definition& definition) {
  std::size_t count = 0;
  for (const WrittenSection& section : definition.Get().sections) count += section.rules.size();
  return count;
}

STANCE_DETAIL_API std::shared_ptr<const Definition> DefinitionOf(const LoadedGraph& graph) {
  Document document;
  document.files.push_back({"", graph.text});
  ParseLines(document);
  return std::make_shared<Definition>(std::move(document));
}

STANCE_DETAIL_API std::vector<Diagnostic> Check(const Definition& definition) {
  const Document& document = definition.Get();
  DiagnosticList diagnostics = document.diagnostics;
  const Outline outline{document, diagnostics};
  CheckOutline(outline, diagnostics);
  CheckGuessedComparisons(outline, diagnostics);
  return diagnostics.Finish(document.files);
}

/// A rule of `[AnyState]` rests while its target is active, which an instant one never is.
inline void WarnOfRulesThatFireOnEveryTick(const Outline& outline, const LoadedGraph& graph,
                                           const std::vector<const WrittenRule*>& written,
                                           DiagnosticList& diagnostics) {
  const auto mayPass = [&](const Expression& term) {
    return (TermKeys::IsWait(term) && !term.negated) || term.IsGroup() ||
           (graph.bindings.isGuessed && term.kind == Expression::Kind::Call && !term.negated &&
            term.operands.empty());
  };
  const auto isInstant = [&](const WrittenTarget& target) {
    return InstantStateAt(outline, target) != 0;
  };
  const Range rules = graph.states[0].rules;
  for (std::uint32_t i = rules.first; i < rules.End(); ++i) {
    if (graph.rules[i].once || graph.rules[i].needsEvent) continue;
    if (std::ranges::any_of(written[i]->terms, mayPass)) continue;
    if (std::ranges::none_of(written[i]->targets, isInstant)) continue;
    diagnostics.Warning(written[i]->span,
                        "this rule fires on every tick in which it holds, as it leads to an "
                        "instant state; begin it with 'once', or use an event");
  }
}

STANCE_DETAIL_API BuiltGraph Build(const BindingTable& bindings, const Definition& definition) {
  const Document& document = definition.Get();
  DiagnosticList diagnostics = document.diagnostics;
  const Outline outline{document, diagnostics};
  CheckOutline(outline, diagnostics);
  if (bindings.isGuessed) CheckGuessedComparisons(outline, diagnostics);

  auto graph = std::make_shared<HostingGraph>(bindings);
  for (const SourceFile& file : document.files) graph->files.push_back(file.name);
  graph->copyingHook = FindCopyingHook(bindings);
  if (graph->copyingHook && !bindings.locator.call)
    diagnostics.FileError(graph->copyingHook->Fault());
  BindOwnEvents(document, graph->bindings);
  const auto written = Compiler{outline, graph->bindings, *graph, diagnostics}.Compile();
  if (diagnostics.HasErrors()) return {nullptr, diagnostics.Finish(document.files)};
  ListConstants(document, *graph);
  MakePlan(*graph);
  graph->Register();
  WarnOfRulesThatFireOnEveryTick(outline, *graph, written, diagnostics);
  WarnOfUnheardEvents(document, graph->bindings, *graph, diagnostics);
  const TermKeys keys{outline, graph->bindings};
  DeadRuleFinder{*graph, keys, written}.Warn(diagnostics);
  return {std::move(graph), diagnostics.Finish(document.files)};
}

}  // namespace stance::detail
