#pragma once

// Reads an input script: one `FRAME COMMAND` a line. demo.txt lists the commands.

#include <charconv>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

struct Input {
  int frame = 0;
  std::string command;
  std::string argument;
  int damage = 0;
};

/// As UTF-8. On Windows, `path.string()` fails for a name outside the system's code page.
inline std::string ToText(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline bool ReadNumber(const std::string& word, int& number) {
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, number);
  return error == std::errc{} && stop == end && number >= 0 && number <= 1'000'000;
}

/// Returns what is wrong with the line, or nothing.
inline std::string ReadInput(const std::string& line, Input& input) {
  std::istringstream words{line};
  std::string frame;
  std::string surplus;
  words >> frame >> input.command;
  if (!ReadNumber(frame, input.frame)) return "'" + frame + "' is not a frame from 0 to 1000000";

  const std::string& command = input.command;
  if (command == "hit") {
    words >> input.argument;
    if (!ReadNumber(input.argument, input.damage)) return "'hit' needs the damage, as in 'hit 30'";
  } else if (command == "equip") {
    words >> input.argument;
    if (input.argument != "sword" && input.argument != "hammer") return "equip 'sword' or 'hammer'";
  } else if (command != "run" && command != "stop" && command != "jump" && command != "attack" &&
             command != "dodge") {
    return "unknown command '" + command + "'; use run, stop, jump, attack, dodge, hit or equip";
  }
  return words >> surplus ? "unexpected '" + surplus + "' after the command" : "";
}

/// Prints every fault with its line number, and then returns nothing.
inline std::optional<std::vector<Input>> ReadScript(const std::filesystem::path& path) {
  std::ifstream file{path};
  std::vector<Input> inputs;
  bool good = true;
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    line = line.substr(0, line.find('#'));
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;

    Input input;
    std::string fault = ReadInput(line, input);
    if (fault.empty() && !inputs.empty() && input.frame < inputs.back().frame) {
      fault = "frames must not go back; the last was " + std::to_string(inputs.back().frame);
    }
    if (fault.empty()) {
      inputs.push_back(input);
    } else {
      std::fprintf(stderr, "%s:%d: %s\n", ToText(path).c_str(), number, fault.c_str());
      good = false;
    }
  }
  if (!file.eof() || (good && inputs.empty())) {
    std::fprintf(stderr, "%s: %s\n", ToText(path).c_str(),
                 file.eof() ? "has no commands" : "can't be read");
    good = false;
  }
  return good ? std::optional{inputs} : std::nullopt;
}
