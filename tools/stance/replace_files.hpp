#pragma once

// Writes several files, or none.

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace tool {

struct Replacement {
  std::string name;  ///< As the user gave it.
  std::filesystem::path path;
  std::string before, after;  ///< Its bytes.
};

/// Writes a new file beside that one, with its permissions, and gives its path. Empty if that
/// fails, or if the user may not write the first.
inline std::optional<std::filesystem::path> WriteBeside(const std::filesystem::path& path,
                                                        const std::string& bytes) {
  namespace fs = std::filesystem;
  std::error_code failure;
  const fs::perms permissions = fs::status(path, failure).permissions();
  if (failure || (permissions & fs::perms::owner_write) == fs::perms::none) return std::nullopt;
  if (!std::ofstream{path, std::ios::app}) return std::nullopt;
  fs::path beside = fs::path{path} += ".upgrading";
  while (fs::exists(fs::symlink_status(beside, failure))) beside += '~';
  std::ofstream out{beside, std::ios::binary};
  out << bytes;
  out.close();
  if (out) fs::permissions(beside, permissions, failure);
  if (out && !failure) return beside;
  fs::remove(beside, failure);
  return std::nullopt;
}

/// A rename is all or nothing, so a full disk can't leave a file half written.
inline bool MoveOver(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code failure;
  std::filesystem::rename(from, to, failure);
  if (!failure) return true;
  std::filesystem::remove(from, failure);
  return false;
}

struct Replaced {
  const Replacement* failed = nullptr;  ///< Null if all were written.
  std::vector<std::string> notUndone;   ///< The names of any that couldn't be put back after that.
};

/// All are written beside their files before the first takes its place.
inline Replaced ReplaceAll(const std::vector<Replacement>& files) {
  Replaced result;
  std::vector<std::filesystem::path> written;
  while (result.failed == nullptr && written.size() < files.size()) {
    const Replacement& file = files[written.size()];
    if (const auto beside = WriteBeside(file.path, file.after)) {
      written.push_back(*beside);
    } else {
      result.failed = &file;
    }
  }
  std::size_t moved = 0;
  while (result.failed == nullptr && moved < files.size()) {
    if (MoveOver(written[moved], files[moved].path)) {
      ++moved;
    } else {
      result.failed = &files[moved];
    }
  }
  if (result.failed == nullptr) return result;

  std::error_code ignored;
  for (std::size_t i = moved; i < written.size(); ++i) std::filesystem::remove(written[i], ignored);
  for (std::size_t i = 0; i < moved; ++i) {
    const auto beside = WriteBeside(files[i].path, files[i].before);
    if (!beside || !MoveOver(*beside, files[i].path)) result.notUndone.push_back(files[i].name);
  }
  return result;
}

}  // namespace tool
