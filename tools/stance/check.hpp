#pragma once

// `stance check`. A game's build runs it too, so it needs nothing but the library.

#include "console.hpp"
#include "count.hpp"
#include "lint/lint.hpp"
#include "puppet.hpp"

namespace tool {

/// For a file that has no states. False after printing its faults.
inline bool CheckIncluded(const std::string& file, const Document& document) {
  const std::vector<stance::Diagnostic> faults = FaultsOfLines(document);
  for (const stance::Diagnostic& fault : faults) Print(ToString(fault));
  const auto templates =
      std::ranges::count_if(document.templates, [](const WrittenSection& section) {
        return section.name.span.file == 0 && ShortName(section.name.text) == section.name.text;
      });
  if (document.diagnostics.HasErrors()) return false;
  Print(file + ": ok, " + Count(templates, "template") +
        " and no states; it is for other files to include\n");
  return true;
}

/// Empty after printing why it can't be read.
inline std::optional<Vocabulary> ReadNames(const std::string& path) {
  const auto loaded = ReadVocabulary(path, ReadFile(path, {}));
  Print(loaded.Report());
  return loaded ? std::optional{*loaded} : std::nullopt;
}

/// Prints what it finds. If all is well, it gives the files that it read, with their bases and
/// includes.
inline std::optional<std::set<std::string>> Check(const std::vector<std::string>& files,
                                                  const std::optional<Vocabulary>& names,
                                                  bool isStrict) {
  bool isSound = true;
  std::set<std::string> filesRead;
  for (const std::string& file : files) {
    const Script script{ReadDefinition(file), names};
    for (const SourceFile& source : script.Source().files) filesRead.insert(source.name);
    if (script.Source().IsOnlyToInclude()) {
      if (!CheckIncluded(file, script.Source())) isSound = false;
      continue;
    }
    const auto loaded = script.Build();
    Print(loaded.Report());
    std::vector<stance::Diagnostic> findings;
    if (loaded) findings = Lint(script.Source(), script.vocabulary);
    for (const stance::Diagnostic& finding : findings) Print(ToString(finding));
    const bool hasWarnings = !loaded.Diagnostics().empty() || !findings.empty();
    if (!loaded || (isStrict && hasWarnings)) {
      isSound = false;
      continue;
    }
    const std::size_t bytes = BytesNeeded(*loaded);
    const std::string size = bytes > sizeof(stance::GraphInstance)
                                 ? "; it needs a SizedGraphInstance<" + std::to_string(bytes) + '>'
                                 : "; it needs " + std::to_string(bytes) + " bytes for each agent";
    Print(file + ": ok, " + Count(script.definition.StateNames().size(), "state") + " and " +
          Count(script.definition.RuleCount(), "rule") + size + '\n');
  }
  return isSound ? std::optional{filesRead} : std::nullopt;
}

}  // namespace tool
