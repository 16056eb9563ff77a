// The stance command: its arguments, and what each subcommand prints.

#include <charconv>
#include <cstdio>
#include <map>
#include <stance/inspect/diagrams.hpp>

#include "lint/lint.hpp"
#include "lsp/serve.hpp"
#include "stepper.hpp"

namespace {

using namespace tool;

constexpr int kFaultInFile = 1;
constexpr int kBadUsage = 2;

constexpr const char* kHelp = R"(Checks, runs and draws Stance graph files, with no game code.

Usage:
  stance check FILE... [--names LIST] [--lint] [--strict]
  stance run FILE [--names LIST] [--start STATE] [--rate HZ] [--seed N]
  stance graph FILE [--format mermaid|dot]
  stance lsp
  stance --help | --version

Options:
  --names LIST   A file of the names that the game binds, as bindings.ListNames() writes it,
                 or just one name on each line. Without it, any name is accepted.
  --lint         Also warn of what is legal, but probably not meant.
  --strict       Fail on warnings too.
  --start STATE  Where to start, which is also Default. The first state if left out.
  --rate HZ      Ticks a second. The file's rate if left out, or else 60.
  --seed N       A whole number, from which the random draws follow. 1 if left out.
  --format NAME  The diagram's language: mermaid, or dot for Graphviz. mermaid if left out.

'lsp' is a language server, for an editor to start.

The exit code is 0 if all is well, 1 if a file or a line of input is at fault or the output can't be
written, and 2 for bad usage.

Input for 'run':
)";

struct Arguments {
  std::vector<std::string> files;
  std::map<std::string, std::string> options;
  std::optional<Vocabulary> names;
};

int Usage(const std::string& message) {
  Print("stance: " + message + "\nTry 'stance --help'.\n", stderr);
  return kBadUsage;
}

std::string Count(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

int Check(Arguments& arguments) {
  int code = 0;
  for (const std::string& file : arguments.files) {
    const Script script{ReadDefinition(file), arguments.names};
    const auto loaded = script.Build();
    Print(loaded.Report());
    std::vector<stance::Diagnostic> findings;
    if (loaded && arguments.options.contains("--lint"))
      findings = Lint(script.Source(), script.vocabulary);
    for (const stance::Diagnostic& finding : findings) Print(ToString(finding));
    const bool hasWarnings = !loaded.Diagnostics().empty() || !findings.empty();
    if (!loaded || (arguments.options.contains("--strict") && hasWarnings)) {
      code = kFaultInFile;
      continue;
    }
    const std::size_t bytes = BytesNeeded(*loaded);
    const std::string size = bytes > sizeof(stance::GraphInstance)
                                 ? "; it needs a SizedGraphInstance<" + std::to_string(bytes) + '>'
                                 : "";
    Print(file + ": ok, " + Count(script.definition.StateNames().size(), "state") + " and " +
          Count(script.definition.RuleCount(), "rule") + size + '\n');
  }
  return code;
}

int Run(Arguments& arguments) {
  std::optional<double> rate;
  if (arguments.options.contains("--rate")) {
    LineReader text{arguments.options["--rate"]};
    rate = text.TakeNumber().value_or(0);
    if (*rate < 1 || *rate > 1000 || !text.AtEnd())
      return Usage("--rate takes a number from 1 to 1000");
  }

  const std::string& seedText = arguments.options.try_emplace("--seed", "1").first->second;
  const char* const seedEnd = seedText.data() + seedText.size();
  std::uint64_t seed = 0;
  if (const auto read = std::from_chars(seedText.data(), seedEnd, seed);
      read.ec != std::errc{} || read.ptr != seedEnd) {
    return Usage("--seed takes a whole number, zero or more");
  }

  Stepper stepper{arguments.files[0], {arguments.names, rate, seed}};
  if (!stepper.Begin(arguments.options["--start"])) return kFaultInFile;
  const bool typed = IsInputTyped();
  if (typed) Print("Type the triggers that are true in each tick, or 'help'.\n");
  int code = 0;
  std::string line;
  for (int number = 1; !stepper.IsFinished(); ++number) {
    if (typed) Print("> ");
    if (!ReadInputLine(line)) break;
    if (!stepper.Step(line, number) && !typed) code = kFaultInFile;
  }
  return code;
}

int Draw(Arguments& arguments) {
  const std::string format = arguments.options.try_emplace("--format", "mermaid").first->second;
  if (format != "mermaid" && format != "dot") return Usage("--format takes 'mermaid' or 'dot'");
  const auto loaded = stance::LoadDefinition(arguments.files[0]);
  Print(loaded.Report(), stderr);  // Not into the diagram's file.
  if (!loaded) return kFaultInFile;
  Print(format == "dot" ? stance::ToDot(*loaded) : stance::ToMermaid(*loaded));
  return 0;
}

/// Editors may pass --stdio, which is all that it speaks.
int ServeEditor(const std::vector<std::string>& words) {
  if (words.size() > 1 && words != std::vector<std::string>{"lsp", "--stdio"})
    return Usage("'lsp' takes no arguments");
#ifdef STANCE_TOOL_HAS_LSP
  return lsp::Serve();
#else
  Print(
      "stance: 'lsp' is missing, as nlohmann/json was not found when this program was built. "
      "Install it, and build again.\n",
      stderr);
  return kBadUsage;
#endif
}

struct Command {
  int (*run)(Arguments&);
  std::map<std::string, bool> options;  ///< Whether each takes a value.
};

int Main(const std::vector<std::string>& words) {
  const std::map<std::string, Command> commands{
      {"check", {Check, {{"--names", true}, {"--lint", false}, {"--strict", false}}}},
      {"run", {Run, {{"--names", true}, {"--start", true}, {"--rate", true}, {"--seed", true}}}},
      {"graph", {Draw, {{"--format", true}}}},
  };
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") != 0) {
    Print(std::string{kHelp} + kStepperHelp);
    return 0;
  }
  if (words.empty()) return Usage("name a command");
  if (words[0] == "--version") {
    std::printf("stance %d.%d.%d\n", STANCE_VERSION_MAJOR, STANCE_VERSION_MINOR,
                STANCE_VERSION_PATCH);
    return 0;
  }
  if (words[0] == "lsp") return ServeEditor(words);
  if (!commands.contains(words[0])) return Usage("unknown command " + Quoted(words[0]));
  const Command& command = commands.at(words[0]);

  Arguments arguments;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string name = word.substr(0, word.find('='));
    if (!word.starts_with('-')) {
      arguments.files.push_back(word);
    } else if (!command.options.contains(name)) {
      return Usage(Quoted(words[0]) + " has no option " + Quoted(name));
    } else if (!command.options.at(name)) {
      if (name != word) return Usage(name + " takes no value");
      arguments.options[name];
    } else if (name == word && i + 1 == words.size()) {
      return Usage(name + " needs a value");
    } else {
      arguments.options[name] = name != word ? word.substr(name.size() + 1) : words[++i];
    }
  }
  if (arguments.files.empty()) return Usage("name a graph file");
  if (arguments.files.size() > 1 && words[0] != "check")
    return Usage(Quoted(words[0]) + " takes one file");
  if (arguments.options.contains("--names")) {
    const auto names = LoadVocabulary(arguments.options["--names"]);
    Print(names.Report());
    if (!names) return kFaultInFile;
    arguments.names = *names;
  }
  return command.run(arguments);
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
