#pragma once

// What is legal, but probably not meant. docs/tool.md lists the lints.

#include "death_lints.hpp"
#include "event_lints.hpp"
#include "path_lints.hpp"
#include "time_lints.hpp"

namespace tool {

inline void LintInclude(const GraphView& graph, Findings& findings) {
  for (std::uint32_t file = 0; file < graph.document.files.size(); ++file) {
    std::string_view rest = graph.document.files[file].text;
    for (int number = 1; !rest.empty(); ++number) {
      const std::string_view line = TakeLine(rest);
      if (!line.starts_with('#')) continue;
      LineReader in{line.substr(1)};
      const bool includes = in.TakeWord("include") || in.TakeWord("import");
      if (!includes || !(in.AtText() || in.At("<")) || HasAnyOf(line, {"nowarn"})) continue;
      findings.Add({file, number, 1, 2}, "include-is-a-comment",
                   "this is only a comment; to bring in another file, leave out the '#'");
    }
  }
}

/// For a document that has no errors.
inline std::vector<stance::Diagnostic> Lint(const Document& document,
                                            const Vocabulary& vocabulary) {
  const GraphView graph{document, vocabulary};
  Findings findings{document};
  for (const auto lint :
       {LintNotFinal, LintOuterRuleFirst, LintFallsThrough, LintInstantBounce,
        LintCrossedThresholds, LintStaleEvent, LintLatchedRule, LintChanceChain, LintAfterForFor,
        LintRepeatingWait, LintRestartedCount, LintSlowCycle, LintInexactFrames, LintBeatenWait,
        LintUnreachable, LintEndlessLoop, LintBackLoop, LintBackForResume, LintInclude}) {
    lint(graph, findings);
  }
  return findings.Finish();
}

}  // namespace tool
