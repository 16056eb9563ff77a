#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/graph/detail/names/names.hpp"
#include "stance/graph/detail/text/decode.hpp"
#include "stance/graph/diagnostic.hpp"
#include "stance/graph/limits.hpp"

namespace stance::detail {

struct Span {
  int line = 1;
  int column = 1;
};

/// Collects a load's diagnostics, up to the cap.
class DiagnosticList {
 public:
  /// Past the cap, errors are dropped, so callers may skip the search for a suggestion.
  [[nodiscard]] bool IsFull() const { return errors_ > kMaxDiagnostics; }
  [[nodiscard]] bool HasErrors() const { return errors_ != 0; }

  void Error(Span span, std::string message, const std::string& suggestion = {}) {
    if (errors_++ >= kMaxDiagnostics) return;
    std::erase_if(found_, [span](const Diagnostic& d) {
      return d.severity == Severity::Warning && d.line == span.line && d.column == span.column;
    });
    if (!suggestion.empty()) message += "; did you mean " + Quoted(suggestion) + '?';
    found_.push_back(
        {Severity::Error, "", span.line, span.column, std::move(message), "", suggestion});
  }

  /// A fault of the whole file, with no line to show.
  void FileError(std::string message) { Error({0, 1}, std::move(message)); }

  void Warning(Span span, std::string message) {
    if (warnings_++ >= kMaxDiagnostics) return;
    found_.push_back({Severity::Warning, "", span.line, span.column, std::move(message), "", ""});
  }

  /// In the order of the file, each with its line of `text`.
  [[nodiscard]] std::vector<Diagnostic> Finish(const std::string& file,
                                               std::string_view text) const {
    std::vector<Diagnostic> sorted;
    for (const Diagnostic& diagnostic : found_) {
      const auto span = [](const Diagnostic& d) { return std::pair{d.line, d.column}; };
      sorted.insert(std::ranges::upper_bound(sorted, span(diagnostic), {}, span), diagnostic);
    }
    std::string_view line;
    int number = 0;
    for (Diagnostic& diagnostic : sorted) {
      for (; number < diagnostic.line; ++number) line = TakeLine(text);
      diagnostic.file = file;
      diagnostic.line = (std::max)(diagnostic.line, 1);
      diagnostic.sourceLine =
          line.size() <= kMaxLineBytes ? Printable(line) : Printable(line.substr(0, 60)) + "...";
    }
    if (IsFull()) {
      const std::string count = std::to_string(kMaxDiagnostics);
      sorted.push_back(
          {Severity::Error, file, number, 1, "stopped after " + count + " errors", "", ""});
    }
    return sorted;
  }

 private:
  std::vector<Diagnostic> found_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace stance::detail
