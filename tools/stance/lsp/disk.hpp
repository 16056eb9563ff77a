#pragma once

// All that the server asks of the disk. stdio.cpp answers for the command, and tools/wasm for a
// browser or Node.js. Paths have `/` between their parts.

#include <optional>
#include <string>
#include <vector>

namespace tool::lsp {

/// Empty if it can't be read. It stops a little past the limit on a file's size.
std::optional<std::string> ReadDisk(const std::string& path);

/// The names in a folder. Those of folders end in `/`. None if it can't be read.
std::vector<std::string> ListFolder(const std::string& path);

/// The same text for any two paths that lead to one file.
std::string RealPath(const std::string& path);

}  // namespace tool::lsp
