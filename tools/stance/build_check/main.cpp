// What stance_check_graphs runs: stance_check STAMP (strict | lenient) (LIST | -) FILE...

#include <fstream>

#include "../check.hpp"
#include "../entry.hpp"

namespace tool {
namespace {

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

}  // namespace

int Main(const std::vector<std::string>& words) {
  if (words.size() < 4) {
    Print("This program is for stance_check_graphs. By hand, use 'stance check'.\n", stderr);
    return kBadUsage;
  }
  const bool hasList = words[2] != "-";
  const std::optional<Vocabulary> names = hasList ? ReadNames(words[2]) : std::nullopt;
  if (hasList && !names) return kFaultInFile;
  const auto filesRead = Check({words.begin() + 3, words.end()}, names, words[1] == "strict");
  return filesRead && WriteStamp(words[0], *filesRead) ? 0 : kFaultInFile;
}

}  // namespace tool
