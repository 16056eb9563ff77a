#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "entry.hpp"

namespace tool {

inline constexpr double kLeastRate = 1, kMostRate = 1000;  ///< Ticks a second.

/// The command line.
struct Arguments {
  std::string command;  ///< Empty if there is nothing more to do than to print `message`.
  std::string message;  ///< Help, the version, or what is wrong.
  int exitCode = 0;     ///< To go with the message.

  std::vector<std::string> files;
  std::string names;
  bool strict = false;
  bool writes = false;
  std::string start;
  std::optional<double> rate;
  std::uint64_t seed = 1;
  std::string format = "mermaid";
};

/// `words` come after the program's name. `inputHelp` ends the help of `run`.
Arguments ParseArguments(std::vector<std::string> words, const std::string& inputHelp);

}  // namespace tool
