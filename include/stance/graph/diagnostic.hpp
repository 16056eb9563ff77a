#pragma once

#include <string>

#include "stance/graph/detail/text/characters.hpp"

namespace stance {

/// An error stops a file from loading, and a warning doesn't.
enum class Severity { Error, Warning };

/// A fault in a graph. All its text is UTF-8.
struct Diagnostic {
  Severity severity = Severity::Error;  ///< Whether it stops the load.
  std::string file;        ///< The one that has the fault, which may be a base or an include.
  int line = 1;            ///< From 1. A fault of the whole file is at 1:1.
  int column = 1;          ///< From 1, in code points.
  std::string message;     ///< Without the place.
  std::string sourceLine;  ///< Empty for a fault of the whole file.
  std::string suggestion;  ///< The nearest known name, if one is near. The message has it too.
};

/// `file:line:column: error: message`, then the line with a mark under the column.
inline std::string ToString(const Diagnostic& diagnostic) {
  std::string text = diagnostic.file + ':' + std::to_string(diagnostic.line) + ':' +
                     std::to_string(diagnostic.column) +
                     (diagnostic.severity == Severity::Warning ? ": warning: " : ": error: ") +
                     diagnostic.message + '\n';
  if (diagnostic.sourceLine.empty()) return text;
  text += "    " + diagnostic.sourceLine + "\n    ";
  std::string_view rest = diagnostic.sourceLine;
  for (int column = 1; column < diagnostic.column && !rest.empty(); ++column) {
    const char32_t character = detail::TakeCharacter(rest);
    text += character == '\t' ? "\t" : detail::IsWide(character) ? "  " : " ";
  }
  return text + "^\n";
}

}  // namespace stance
