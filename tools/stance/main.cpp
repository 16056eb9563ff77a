// The stance command: what each subcommand prints.

#include <cstdio>
#include <fstream>
#include <stance/inspect/diagrams.hpp>

#include "arguments.hpp"
#include "console.hpp"
#include "lint/lint.hpp"
#include "lsp/serve.hpp"
#include "stepper.hpp"
#include "upgrade.hpp"

namespace {

using namespace tool;

std::string Count(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// As a rule of Make has it.
std::string MakePath(const std::string& path) {
  std::string escaped;
  for (const char letter : NormalPath(stance::FilePath{path}.Get())) {
    if (letter == ' ' || letter == '#' || letter == '$') escaped += letter == '$' ? '$' : '\\';
    escaped += letter;
  }
  return escaped;
}

/// Tells a build that the files are sound, and to check again when any of them changes.
bool WriteStamp(const std::string& stamp, const std::set<std::string>& files) {
  std::ofstream rule{stance::FilePath{stamp + ".d"}.Get(), std::ios::binary};
  rule << MakePath(stamp) << ':';
  for (const std::string& file : files) rule << ' ' << MakePath(file);
  if ((rule << '\n').flush() && std::ofstream{stance::FilePath{stamp}.Get()}.put('\n').flush())
    return true;
  Print("stance: " + Quoted(stamp) + " could not be written\n", stderr);
  return false;
}

/// For a file that has no states. False after printing its faults.
bool CheckIncluded(const std::string& file, const Document& document) {
  const std::vector<stance::Diagnostic> faults = FaultsOfLines(document);
  for (const stance::Diagnostic& fault : faults) Print(ToString(fault));
  const auto templates =
      std::ranges::count_if(document.templates, [](const WrittenSection& section) {
        return section.name.span.file == 0 && ShortName(section.name.text) == section.name.text;
      });
  if (document.diagnostics.HasErrors()) return false;
  Print(file + ": ok, " + Count(static_cast<std::size_t>(templates), "template") +
        " and no states; it is for other files to include\n");
  return true;
}

int Check(const Arguments& arguments, const std::optional<Vocabulary>& names) {
  int code = 0;
  std::set<std::string> filesRead;
  for (const std::string& file : arguments.files) {
    const Script script{ReadDefinition(file), names};
    for (const SourceFile& source : script.Source().files) filesRead.insert(source.name);
    if (script.Source().IsOnlyToInclude()) {
      if (!CheckIncluded(file, script.Source())) code = kFaultInFile;
      continue;
    }
    const auto loaded = script.Build();
    Print(loaded.Report());
    std::vector<stance::Diagnostic> findings;
    if (loaded) findings = Lint(script.Source(), script.vocabulary);
    for (const stance::Diagnostic& finding : findings) Print(ToString(finding));
    const bool hasWarnings = !loaded.Diagnostics().empty() || !findings.empty();
    if (!loaded || (arguments.strict && hasWarnings)) {
      code = kFaultInFile;
      continue;
    }
    const std::size_t bytes = BytesNeeded(*loaded);
    const std::string size = bytes > sizeof(stance::GraphInstance)
                                 ? "; it needs a SizedGraphInstance<" + std::to_string(bytes) + '>'
                                 : "; it needs " + std::to_string(bytes) + " bytes for each agent";
    Print(file + ": ok, " + Count(script.definition.StateNames().size(), "state") + " and " +
          Count(script.definition.RuleCount(), "rule") + size + '\n');
  }
  if (code != 0 || arguments.stamp.empty()) return code;
  return WriteStamp(arguments.stamp, filesRead) ? 0 : kFaultInFile;
}

int Run(const Arguments& arguments, const std::optional<Vocabulary>& names) {
  Stepper stepper{{.read = [&] { return Script{ReadDefinition(arguments.files[0]), names}; },
                   .print = [](std::string_view text) { Print(text); },
                   .rate = arguments.rate,
                   .seed = arguments.seed}};
  if (!stepper.Begin(arguments.start)) return kFaultInFile;
  int number = 0;
  if (IsInputTyped()) {
    Print("Type the triggers that are true in each tick, or 'help'.\n");
    for (std::string line; !stepper.IsFinished(); stepper.Step(line, ++number)) {
      Print("> ");
      std::fflush(stdout);
      if (!ReadTypedLine(line)) break;
      if (line.ends_with('\r')) line.pop_back();
    }
    return 0;
  }
  const DecodedText script = DecodeText(ReadWholeInput(stance::kMaxGraphBytes));
  bool isSound = script.error.empty();
  if (!isSound) Print("<input>: " + script.error + '\n');
  for (std::string_view rest = script.text; !rest.empty() && !stepper.IsFinished();) {
    isSound = stepper.Step(TakeLine(rest), ++number) && isSound;
  }
  return isSound ? 0 : kFaultInFile;
}

int Draw(const Arguments& arguments) {
  const auto loaded = stance::LoadDefinition(arguments.files[0]);
  Print(loaded.Report(), stderr);  // Not into the diagram's file.
  if (!loaded) return kFaultInFile;
  const bool isDot = arguments.format == "dot";
  const std::string diagram = isDot ? stance::ToDot(*loaded) : stance::ToMermaid(*loaded);
  // Labels are escaped, so each '-->' is an arrow.
  std::size_t arrows = 0;
  for (std::size_t at = 0; (at = diagram.find(" -->", at + 1)) != std::string::npos;) ++arrows;
  if (!isDot && (arrows > 500 || diagram.size() > 50'000)) {
    Print(arguments.files[0] +
              ": warning: Mermaid refuses more than 500 arrows or 50000 characters, and this has " +
              std::to_string(arrows) + " and " + std::to_string(diagram.size()) +
              "; use --format dot\n",
          stderr);
  }
  Print(diagram);
  return 0;
}

int Main(const std::vector<std::string>& words) {
  const Arguments arguments = ParseArguments(words, kStepperHelp);
  if (arguments.command.empty()) {
    Print(arguments.message, arguments.exitCode == 0 ? stdout : stderr);
    return arguments.exitCode;
  }
  if (arguments.command == "lsp") return lsp::Serve();
  if (arguments.command == "graph") return Draw(arguments);
  std::optional<Vocabulary> names;
  if (!arguments.names.empty()) {
    const auto loaded = ReadVocabulary(arguments.names, ReadFile(arguments.names, {}));
    Print(loaded.Report());
    if (!loaded) return kFaultInFile;
    names = *loaded;
  }
  if (arguments.command == "upgrade")
    return Upgrade(arguments.files, names, arguments.writes) ? 0 : kFaultInFile;
  return arguments.command == "check" ? Check(arguments, names) : Run(arguments, names);
}

int MainThenFinish(const std::vector<std::string>& words) {
  const int code = Main(words);
  if (FinishOutput()) return code;
  Print("stance: the output could not be written\n", stderr);
  return kFaultInFile;
}

}  // namespace

#ifdef _WIN32
// Narrow arguments would be in the system's code page, which can't spell every path.
int wmain(int argc, wchar_t** argv) {
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) words.push_back(ToUtf8(argv[i]));
  return MainThenFinish(words);
}
#else
int main(int argc, char** argv) { return MainThenFinish({argv + 1, argv + argc}); }
#endif
