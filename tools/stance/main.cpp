// The stance command: what each subcommand prints.

#include <cstdio>
#include <stance/inspect/diagrams.hpp>

#include "arguments.hpp"
#include "check.hpp"
#include "entry.hpp"
#include "lsp/serve.hpp"
#include "stepper.hpp"
#include "upgrade.hpp"

namespace {

using namespace tool;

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

}  // namespace

int tool::Main(const std::vector<std::string>& words) {
  const Arguments arguments = ParseArguments(words, kStepperHelp);
  if (arguments.command.empty()) {
    Print(arguments.message, arguments.exitCode == 0 ? stdout : stderr);
    return arguments.exitCode;
  }
  if (arguments.command == "lsp") return lsp::Serve();
  if (arguments.command == "graph") return Draw(arguments);
  std::optional<Vocabulary> names;
  if (!arguments.names.empty()) {
    names = ReadNames(arguments.names);
    if (!names) return kFaultInFile;
  }
  if (arguments.command == "upgrade")
    return Upgrade(arguments.files, names, arguments.writes) ? 0 : kFaultInFile;
  if (arguments.command == "run") return Run(arguments, names);
  return Check(arguments.files, names, arguments.strict) ? 0 : kFaultInFile;
}
