#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stance/graph/file_path.hpp"

namespace stance {

/// The type of `stance::ReadEmbedded`, which the CMake function `stance_embed_graphs` defines in
/// `<stance_graphs.hpp>`. Give that to `Bindings::SetFileReader`, or call it from a reader of your
/// own.
class EmbeddedReader {
 public:
  /// From a path with no `.` or `..` that can be taken out, to bytes that live for ever.
  using Find = std::optional<std::string_view> (*)(std::string_view path);

  /// For `<stance_graphs.hpp>`.
  constexpr explicit EmbeddedReader(Find find) : find_{find} {}

  /// The bytes of the file that was embedded by that path, if any was.
  std::optional<std::string> operator()(const FilePath& path) const {
    const std::optional<std::string_view> bytes = find_(detail::NormalPath(path.Get()));
    return bytes ? std::optional{std::string{*bytes}} : std::nullopt;
  }

 private:
  Find find_;
};

}  // namespace stance
