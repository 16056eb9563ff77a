#pragma once

#include <string>
#include <vector>

namespace tool {

inline constexpr int kFaultInFile = 1;
inline constexpr int kBadUsage = 2;

/// Each program defines it, and entry.cpp calls it. `words` come after the program's name, as
/// UTF-8. Returns the exit code.
int Main(const std::vector<std::string>& words);

}  // namespace tool
