#pragma once

// The protocol counts lines from 0 and columns in UTF-16, and names files by URI. The library
// counts both from 1, in code points, and names files by path.

#include <cctype>
#include <climits>
#include <string>
#include <vector>

#include "json.hpp"

namespace tool::lsp {

inline int CountCharacters(std::string_view text) {
  int count = 0;
  for (; !text.empty(); ++count) TakeCharacter(text);
  return count;
}

/// With `/` between its parts. A URI that names no file on disk, such as `untitled:` or `git:`,
/// stays as it is.
inline std::string PathOf(const std::string& uri) {
  if (!Lowered(uri).starts_with("file:/")) return uri;
  std::string path;
  const auto isHex = [&](std::size_t at) {
    return at < uri.size() && std::isxdigit(static_cast<unsigned char>(uri[at])) != 0;
  };
  for (std::size_t i = uri.compare(5, 2, "//") == 0 ? 7 : 5; i < uri.size(); ++i) {
    const bool isEscape = uri[i] == '%' && isHex(i + 1) && isHex(i + 2);
    path += isEscape ? static_cast<char>(std::strtol(uri.substr(i + 1, 2).c_str(), nullptr, 16))
                     : uri[i];
    if (isEscape) i += 2;
  }
  if (path.starts_with("localhost/")) path.erase(0, 9);
  if (!path.starts_with('/')) path.insert(0, "//");  // A server's share.
#ifdef _WIN32
  if (path.size() > 2 && path[2] == ':') path.erase(0, 1);
#endif
  return NormalPath(stance::FilePath{path}.Get());
}

/// False for what `PathOf` left as a URI. A scheme is longer than a drive's letter.
inline bool IsOnDisk(const std::string& path) {
  const std::size_t colon = path.find(':');
  return colon == std::string::npos || colon == 1 || colon > path.find('/');
}

inline std::string UriOf(const std::string& path) {
  std::string uri = path.starts_with("//")  ? "file:"
                    : path.starts_with('/') ? "file://"
                                            : "file:///";
  const bool hasDrive = path.size() > 1 && path[1] == ':';  // Its colon is not escaped.
  if (hasDrive) uri += path.substr(0, 2);
  for (const char letter : std::string_view{path}.substr(hasDrive ? 2 : 0)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x80 && (std::isalnum(byte) != 0 ||
                        std::string_view{"/-._~"}.find(letter) != std::string_view::npos)) {
      uri += letter;
    } else {
      uri.append({'%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]});
    }
  }
  return uri;
}

/// One file's lines. It points into the text.
class Lines {
 public:
  /// `text` is as the editor has it. The library also ends a line at three Unicode characters,
  /// where the protocol doesn't.
  explicit Lines(std::string_view text) {
    Line line{text.substr(0, 0), 0, 0};
    if (text.starts_with("\xEF\xBB\xBF")) line = {text.substr(3, 0), 0, 1}, text.remove_prefix(3);
    for (int unit = line.firstUnit; !text.empty();) {
      const char32_t character = TakeCharacter(text);
      unit += character > 0xFFFF && character < 0x110000 ? 2 : 1;
      const bool endsRow = character == '\n' || character == '\r';
      if (!endsRow && character != 0x85 && character != 0x2028 && character != 0x2029) {
        line.text = {line.text.data(), text.data()};
        continue;
      }
      if (character == '\r' && text.starts_with('\n')) text.remove_prefix(1);
      lines_.push_back(line);
      if (endsRow) unit = 0;
      line = {text.substr(0, 0), line.row + (endsRow ? 1 : 0), unit};
    }
    lines_.push_back(line);
  }

  [[nodiscard]] int Count() const { return static_cast<int>(lines_.size()); }
  [[nodiscard]] std::string_view Text(int line) const { return Of(line).text; }

  /// The line from that column on.
  [[nodiscard]] std::string_view From(int line, int column) const {
    std::string_view rest = Text(line);
    for (; column > 1 && !rest.empty(); --column) TakeCharacter(rest);
    return rest;
  }

  [[nodiscard]] Json Position(int line, int column) const {
    int unit = Of(line).firstUnit;
    for (std::string_view rest = Text(line); column > 1 && !rest.empty(); --column)
      unit += TakeUnits(rest);
    return {{"line", Of(line).row}, {"character", unit}};
  }

  [[nodiscard]] Json Range(Span span) const {
    return {{"start", Position(span.line, span.column)},
            {"end", Position(span.line, span.endColumn)}};
  }

  /// A position past the end of its line is at that end. Empty if it is no position.
  [[nodiscard]] std::optional<Span> SpanAt(const Json& position) const {
    const auto isCount = [](const Json& number) {
      return number.is_number_integer() && number >= 0;
    };
    if (!isCount(At(position, "line")) || !isCount(At(position, "character"))) return std::nullopt;
    const auto row = At(position, "line").get<double>();
    const auto wanted = At(position, "character").get<double>();
    if (row > lines_.back().row) return Span{0, Count(), INT_MAX, INT_MAX};
    Span span;
    while (span.line < Count() &&
           (Of(span.line).row < row ||
            (Of(span.line + 1).row == row && Of(span.line + 1).firstUnit <= wanted)))
      ++span.line;
    std::string_view rest = Text(span.line);
    for (int unit = Of(span.line).firstUnit; unit < wanted && !rest.empty(); ++span.column)
      unit += TakeUnits(rest);
    span.endColumn = span.column;
    return span;
  }

 private:
  struct Line {
    std::string_view text;
    int row;        ///< The protocol's line,
    int firstUnit;  ///< and where in that it starts.
  };

  static int TakeUnits(std::string_view& text) {
    const char32_t character = TakeCharacter(text);
    return character > 0xFFFF && character < 0x110000 ? 2 : 1;
  }

  [[nodiscard]] const Line& Of(int line) const {
    return lines_[static_cast<std::size_t>(std::clamp(line, 1, Count()) - 1)];
  }

  std::vector<Line> lines_;
};

}  // namespace tool::lsp
