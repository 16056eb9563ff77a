#pragma once

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>

#include "stance/core/config.hpp"
#include "stance/graph/detail/text/characters.hpp"

namespace stance {

/// A parameter that takes a `std::filesystem::path`, or a string. A string is UTF-8, on Windows
/// too.
class FilePath {
 public:
  /// Keeps a copy of the path.
  template <class T>
    requires std::convertible_to<const T&, std::string_view> ||
             std::convertible_to<const T&, std::filesystem::path>
  FilePath(const T& path) {
    if constexpr (std::convertible_to<const T&, std::string_view>) {
      name_ = std::string_view{path};
#ifdef _WIN32
      // Invalid UTF-8 would throw. Repaired, it names a file that is reported as missing.
      const std::string valid = detail::Printable(name_);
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

  /// The path as UTF-8, for messages.
  [[nodiscard]] const std::string& Name() const { return name_; }

  /// The path, to open.
  [[nodiscard]] const std::filesystem::path& Get() const { return path_; }

 private:
  std::filesystem::path path_;
  std::string name_;
};

namespace detail {

/// With `/` between its parts, and no `.` or `..` that can be taken out.
inline std::string NormalPath(const std::filesystem::path& path) {
  const std::u8string name = path.lexically_normal().generic_u8string();
  return {name.begin(), name.end()};
}

}  // namespace detail
}  // namespace stance
