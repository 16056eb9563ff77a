#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/text/decode.hpp"
#include "stance/graph/detail/text/key_map.hpp"
#include "stance/graph/detail/text/nearest_name.hpp"
#include "stance/graph/diagnostic.hpp"
#include "stance/graph/limits.hpp"

namespace stance::detail {

struct SourceFile {
  std::string name;
  std::string text;  ///< Decoded.
};

/// Part of one line. Lines and columns count from 1, and columns are in code points.
struct Span {
  /// A number that orders spans by where they start.
  [[nodiscard]] std::uint64_t Start() const {
    return std::uint64_t{file} << 60 | static_cast<std::uint64_t>(line) << 31 |
           static_cast<std::uint64_t>(column);
  }

  std::uint32_t file = 0;  ///< Its place among the document's files.
  int line = 1;
  int column = 1;
  int endColumn = 1;  ///< Just past its last character.
};

/// The end of a message about a name that wasn't found. It is empty if `suggestion` is.
inline std::string DidYouMean(std::string_view message, std::string_view suggestion) {
  if (suggestion.empty()) return "";
  return "; did you mean " + Quoted(suggestion) + '?' +
         (IsDecomposed(message) == IsDecomposed(suggestion)
              ? ""
              : " One has its accent as a separate character, and the other doesn't; copy the "
                "name");
}

/// Collects a load's diagnostics, up to the cap. Its calls are cold, so that the compiler spends
/// little time on the code that builds their messages.
class DiagnosticList {
 public:
  /// Past the cap, errors are dropped, so there is no point in looking for a suggestion.
  [[nodiscard]] bool IsFull() const { return errors_ > kMaxDiagnostics; }
  [[nodiscard]] bool IsFullOfWarnings() const { return warnings_ >= kMaxDiagnostics; }
  [[nodiscard]] bool HasErrors() const { return errors_ != 0; }
  [[nodiscard]] std::size_t ErrorCount() const { return errors_; }

  /// It replaces any warning at the same place. A fault inside a constant is reported once, however
  /// often that is used.
  STANCE_DETAIL_COLD void Error(Span span, const std::string& message,
                                const std::string& suggestion = {}) {
    const auto isSame = [&](const Entry& entry) {
      return entry.span.Start() == span.Start() && entry.message.starts_with(message);
    };
    if (std::ranges::any_of(entries_, isSame) || errors_++ >= kMaxDiagnostics) return;
    std::erase_if(entries_, [span](const Entry& entry) {
      return entry.severity == Severity::Warning && entry.span.Start() == span.Start();
    });
    Insert({Severity::Error, span, message + DidYouMean(message, suggestion), suggestion});
  }

  /// A fault of a whole file, with no line to show.
  void FileError(const std::string& message, std::uint32_t file = 0) {
    Error({.file = file, .line = 0}, message);
  }

  STANCE_DETAIL_COLD void Warning(Span span, const std::string& message,
                                  const std::string& suggestion = {}) {
    if (silenced_.Has(LineKey(span)) || warnings_++ >= kMaxDiagnostics) return;
    Insert({Severity::Warning, span, message + "; if that is meant, end the line with '# nowarn'",
            suggestion});
  }

  /// A new list, in which the same lines are silenced.
  [[nodiscard]] DiagnosticList WithNoEntries() const {
    DiagnosticList list;
    list.silenced_ = silenced_;
    return list;
  }

  /// Drops any later warning of that line.
  void Silence(Span line) { silenced_.Add(LineKey(line)); }

  /// In the order of the files, each with its line of text.
  [[nodiscard]] STANCE_DETAIL_COLD std::vector<Diagnostic> Finish(
      const std::vector<SourceFile>& files) const {
    std::vector<Diagnostic> finished;
    auto entry = entries_.begin();
    for (std::size_t file = 0; file < files.size(); ++file) {
      std::string_view rest = files[file].text;
      std::string_view line;
      for (int number = 0; entry != entries_.end() && entry->span.file == file; ++entry) {
        for (; number < entry->span.line; ++number) line = TakeLine(rest);
        finished.push_back({entry->severity, files[file].name, (std::max)(entry->span.line, 1),
                            entry->span.column, entry->message, Shown(line), entry->suggestion});
      }
    }
    if (IsFull()) {
      const std::string message = "stopped after " + std::to_string(kMaxDiagnostics) + " errors";
      finished.push_back(
          {Severity::Error, finished.back().file, finished.back().line, 1, message, "", ""});
    }
    return finished;
  }

 private:
  struct Entry {
    Severity severity;
    Span span;
    std::string message;
    std::string suggestion;
  };

  void Insert(Entry entry) {
    auto place = entries_.end();
    while (place != entries_.begin() && place[-1].span.Start() > entry.span.Start()) --place;
    entries_.insert(place, std::move(entry));
  }

  static std::uint64_t LineKey(Span span) { return Span{span.file, span.line}.Start(); }

  static std::string Shown(std::string_view line) {
    return line.size() <= kMaxLineBytes ? Printable(line) : Printable(line.substr(0, 60)) + "...";
  }

  std::vector<Entry> entries_;  ///< In the order of the files.
  KeyMap silenced_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace stance::detail
