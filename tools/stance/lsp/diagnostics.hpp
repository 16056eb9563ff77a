#pragma once

// Errors, warnings and lints, and the quick fixes that their suggestions make.

#include "../lint/lint.hpp"
#include "workspace.hpp"

namespace tool::lsp {

/// The name that the message quotes first, if that stands there. Else the word, or for a warning of
/// a whole rule, the rest of the line.
inline Span SpanOf(const stance::Diagnostic& diagnostic, const Lines& lines) {
  const std::string_view rest = lines.From(diagnostic.line, diagnostic.column);
  const std::size_t open = diagnostic.message.find('\'') + 1;
  const std::string name =
      diagnostic.message.substr(open, diagnostic.message.find('\'', open) - open);
  if (const std::size_t at = rest.find(name);
      !diagnostic.suggestion.empty() && at != std::string_view::npos) {
    const int column = diagnostic.column + CountCharacters(rest.substr(0, at));
    return {0, diagnostic.line, column, column + CountCharacters(name)};
  }
  LineReader in{rest};
  do {
    in.Skip(std::max<std::size_t>(in.SkipPath(), 1));
  } while (diagnostic.severity == stance::Severity::Warning && !in.AtEnd());
  return {0, diagnostic.line, diagnostic.column,
          diagnostic.column + std::max(1, CountCharacters(in.Since(0)))};
}

struct Problem {
  Json diagnostic;
  Span span;
  std::string suggestion;
};

/// The `is` in the first file that made the copy which a message names. Empty if there is none.
inline std::optional<Span> FindIs(const stance::Diagnostic& diagnostic, const Document& document) {
  for (const Copy& named : document.copies) {
    if (!diagnostic.message.starts_with("in the copy [" + std::string{named.section} + ']'))
      continue;
    const Copy* copy = &named;
    while (copy->outer != 0 && copy->clause->name.span.file != 0)
      copy = &document.copies[copy->outer - 1];
    if (copy->clause->name.span.file == 0) return copy->clause->name.span;
  }
  return std::nullopt;
}

/// Another file's errors are shown at the `is`, the `extends` or the `include` that leads to them.
/// Its warnings are left to that file, unless they are of this file's copy.
inline std::vector<Problem> FindProblems(const Analysis& analysis, const Workspace& workspace) {
  constexpr int kError = 1;
  constexpr int kWarning = 2;
  const Document& document = analysis.Source();
  std::vector<stance::Diagnostic> found;
  if (document.IsOnlyToInclude()) {
    found = FaultsOfLines(document);
  } else {
    const auto loaded = analysis.script.Build();
    found = loaded.Diagnostics();
    if (loaded)
      std::ranges::move(Lint(document, analysis.script.vocabulary), std::back_inserter(found));
  }
  if (!analysis.namesReport.empty()) {
    found.push_back({stance::Severity::Warning, document.files[0].name, 1, 1,
                     "the list of names is ignored: " + analysis.namesReport, "", ""});
  }

  std::vector<Problem> problems;
  for (stance::Diagnostic& diagnostic : found) {
    diagnostic.message = workspace.Reworded(diagnostic.message);
    const auto file = static_cast<std::size_t>(
        std::ranges::find(document.files, diagnostic.file, &SourceFile::name) -
        document.files.begin());
    const bool isError = diagnostic.severity == stance::Severity::Error;
    const std::optional<Span> is = file != 0 ? FindIs(diagnostic, document) : std::nullopt;
    if (file != 0 && !isError && !is) continue;
    const Span own = SpanOf(diagnostic, analysis.LinesOf(file));
    Problem problem{{{"severity", isError ? kError : kWarning},
                     {"source", "stance"},
                     {"message", diagnostic.message}},
                    own,
                    diagnostic.suggestion};
    if (const std::size_t end = diagnostic.message.rfind("]; if that is meant");
        end != std::string::npos) {
      const std::size_t start = diagnostic.message.rfind('[', end) + 1;
      problem.diagnostic["code"] = diagnostic.message.substr(start, end - start);
    }
    if (file != 0) {
      const Json location{{"uri", workspace.UriFor(diagnostic.file)},
                          {"range", analysis.LinesOf(file).Range(own)}};
      problem.diagnostic["message"] =
          diagnostic.file + ':' + std::to_string(diagnostic.line) + ": " + diagnostic.message;
      problem.diagnostic["relatedInformation"] =
          Json::array({{{"location", location}, {"message", diagnostic.message}}});
      problem.span = is.value_or(document.files[file].reachedBy);
      problem.suggestion.clear();
    }
    problem.diagnostic["range"] = analysis.LinesOf(0).Range(problem.span);
    problems.push_back(std::move(problem));
  }
  return problems;
}

/// For the problems on those lines.
inline Json QuickFixes(const Analysis& analysis, const Workspace& workspace, int firstLine,
                       int lastLine) {
  const Lines& lines = analysis.LinesOf(0);
  Json fixes = Json::array();
  for (const Problem& problem : FindProblems(analysis, workspace)) {
    const int line = problem.span.line;
    if (line < firstLine || line > lastLine) continue;
    const auto add = [&](const std::string& title, Span span, const std::string& text,
                         bool isPreferred) {
      Json changes;
      changes[workspace.UriFor(analysis.Source().files[0].name)] =
          Json::array({{{"range", lines.Range(span)}, {"newText", text}}});
      fixes.push_back({{"title", title},
                       {"kind", "quickfix"},
                       {"isPreferred", isPreferred},
                       {"diagnostics", Json::array({problem.diagnostic})},
                       {"edit", {{"changes", changes}}}});
    };
    if (!problem.suggestion.empty())
      add("Change to " + Quoted(problem.suggestion), problem.span, problem.suggestion, true);
    if (TextOf(problem.diagnostic["message"]).ends_with("'# nowarn'") &&
        !problem.diagnostic.contains("relatedInformation")) {
      add("Silence this line's warnings", {0, line, INT_MAX, INT_MAX}, "  # nowarn", false);
    }
  }
  return fixes;
}

}  // namespace tool::lsp
