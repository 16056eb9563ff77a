#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>
#include <stance/core/config.hpp>

namespace tool {

Arguments ParseArguments(std::vector<std::string> words, const std::string& inputHelp) {
  Arguments arguments;
  CLI::App app{"Checks, runs and draws Stance graph files, with no game code.", "stance"};
  app.require_subcommand(1);
  app.set_version_flag("--version", "stance " + std::to_string(STANCE_VERSION_MAJOR) + '.' +
                                        std::to_string(STANCE_VERSION_MINOR) + '.' +
                                        std::to_string(STANCE_VERSION_PATCH));
  app.footer(
      "The exit code is 0 if all is well, 1 if a file or a line of input is at fault or the "
      "output\n"
      "can't be written, and 2 for bad usage.");
  const auto addFile = [&](CLI::App* command) {
    command
        ->add_option_function<std::string>(
            "FILE", [&](const std::string& file) { arguments.files = {file}; }, "A graph file")
        ->required();
  };
  const auto addNames = [&](CLI::App* command) {
    command
        ->add_option("--names", arguments.names,
                     "A file of the game's names, as bindings.ListNames() writes it. Without it, "
                     "any name is accepted")
        ->type_name("LIST");
  };

  CLI::App* const check =
      app.add_subcommand("check", "Report the faults and the traps in graph files");
  check->add_option("FILE", arguments.files, "Graph files")->required();
  addNames(check);
  check->add_flag("--strict", arguments.strict, "Fail on warnings too");

  CLI::App* const run = app.add_subcommand("run", "Step a graph, by hand or from a script");
  addFile(run);
  addNames(run);
  run->add_option("--start", arguments.start,
                  "Where to start, which is also Default. The first state if left out")
      ->type_name("STATE");
  run->add_option("--rate", arguments.rate,
                  "Ticks a second. The file's rate if left out, or else 60")
      ->check(CLI::Range(kLeastRate, kMostRate))
      ->check([](const std::string& text) {
        return text.find_first_of("nN") == std::string::npos ? "" : "give a number";
      });
  run->add_option("--seed", arguments.seed,
                  "A whole number, from which the random draws follow. 1 if left out")
      ->check(
          [](const std::string& text) { return text.starts_with('-') ? "give zero or more" : ""; });
  run->footer("Input:\n" + inputHelp);

  CLI::App* const graph = app.add_subcommand("graph", "Print a graph's diagram");
  addFile(graph);
  graph->add_option("--format", arguments.format, "mermaid if left out, or dot for Graphviz")
      ->check(CLI::IsMember({"mermaid", "dot"}));

  CLI::App* const upgrade = app.add_subcommand(
      "upgrade", "List the lines that files of release 1 need, to do what they did");
  upgrade->add_option("FILE", arguments.files, "Graph files, with their bases and variants")
      ->required();
  addNames(upgrade);
  upgrade->add_flag("--write", arguments.writes, "Change the files in place: all, or none");

  app.add_subcommand("lsp", "A language server, for an editor to start")
      ->add_flag("--stdio")
      ->description("It always speaks on stdin and stdout");

  try {
    std::ranges::reverse(words);
    app.parse(words);
    arguments.command = app.get_subcommands().front()->get_name();
  } catch (const CLI::ParseError& error) {
    std::ostringstream message;
    arguments.exitCode = app.exit(error, message, message) == 0 ? 0 : kBadUsage;
    arguments.message = message.str();
  }
  return arguments;
}

}  // namespace tool
