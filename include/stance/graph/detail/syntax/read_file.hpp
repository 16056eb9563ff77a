#pragma once

#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "stance/graph/detail/api/load_calls.hpp"
#include "stance/graph/detail/text/names.hpp"
#include "stance/graph/limits.hpp"

// Both stop a little past the size limit. That is enough to refuse a file, even an endless one.

namespace stance::detail {

inline constexpr const char* kReaderLacksFile = "the game's file reader has no such file";

STANCE_DETAIL_API FileContent ReadFile(const FilePath& path, const FileReader& reader) {
  if (reader) {
    const std::optional<std::string> bytes = reader(path.Name());
    if (bytes) return ReadMemory(*bytes);
    return {"", reader.readsEmbedded
                    ? "no file is embedded by that path; add it to the FILES of stance_embed_graphs"
                    : kReaderLacksFile};
  }
  std::error_code ignored;
  const auto type = std::filesystem::status(path.Get(), ignored).type();
  if (type == std::filesystem::file_type::directory) return {"", "this is a folder, not a file"};
  if (type == std::filesystem::file_type::not_found) {
    const std::filesystem::path tried = std::filesystem::absolute(path.Get(), ignored);
    return {"", "no such file; looked for " + Quoted(FilePath{tried}.Name())};
  }
  std::ifstream file{path.Get(), std::ios::binary};
  std::string bytes;
  std::array<char, 4096> block{};
  while (file && bytes.size() <= kMaxGraphBytes) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof()) return {"", "the file can't be read; check its permissions"};
  return {std::move(bytes), ""};
}

STANCE_DETAIL_API FileContent ReadMemory(std::string_view bytes) {
  return {std::string{bytes.substr(0, kMaxGraphBytes + 1)}, ""};
}

}  // namespace stance::detail
