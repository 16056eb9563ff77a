#pragma once

#include <array>
#include <concepts>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "stance/graph/detail/text/decode.hpp"

namespace stance::detail {

/// A file in memory: a string, or any contiguous range of bytes.
class Bytes {
 public:
  Bytes(const char* text) : bytes_{text != nullptr ? text : ""} {}
  template <class T>
    requires(sizeof(*std::declval<const T&>().data()) == 1)
  Bytes(const T& range) : bytes_{reinterpret_cast<const char*>(range.data()), range.size()} {}

  /// Enough of it to tell that it is past the size limit.
  [[nodiscard]] TextOrFault Read() const {
    return {std::string{bytes_.substr(0, kMaxGraphBytes + 1)}, ""};
  }

 private:
  std::string_view bytes_;
};

/// A `std::filesystem::path`, or a string. A string is UTF-8, on Windows too.
class FilePath {
 public:
  template <class T>
    requires std::convertible_to<const T&, std::string_view> ||
             std::convertible_to<const T&, std::filesystem::path>
  FilePath(const T& path) {
    if constexpr (std::convertible_to<const T&, std::string_view>) {
      name_ = std::string_view{path};
#ifdef _WIN32
      // Invalid UTF-8 would throw. Repaired, it names a file that is reported as missing.
      const std::string valid = Printable(name_);
      path_ = std::u8string{valid.begin(), valid.end()};
#else
      path_ = name_;
#endif
    } else {
      path_ = path;
      const std::u8string name = path_.u8string();
      name_.assign(name.begin(), name.end());
    }
  }

  [[nodiscard]] const std::string& Name() const { return name_; }

  /// Stops a little past the size limit, so an endless file is refused too.
  [[nodiscard]] TextOrFault Read() const {
    std::error_code ignored;
    const auto type = std::filesystem::status(path_, ignored).type();
    if (type == std::filesystem::file_type::directory) return {"", "this is a folder, not a file"};
    if (type == std::filesystem::file_type::not_found) return {"", "no such file"};
    std::ifstream file{path_, std::ios::binary};
    std::string bytes;
    std::array<char, 4096> block{};
    while (file && bytes.size() <= kMaxGraphBytes) {
      file.read(block.data(), block.size());
      bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    if (!file && !file.eof()) return {"", "the file can't be read; check its permissions"};
    return {std::move(bytes), ""};
  }

 private:
  std::filesystem::path path_;
  std::string name_;
};

}  // namespace stance::detail
