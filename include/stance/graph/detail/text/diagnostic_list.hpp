#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

#include "stance/graph/detail/names/nearest_name.hpp"
#include "stance/graph/detail/text/decode.hpp"
#include "stance/graph/diagnostic.hpp"
#include "stance/graph/limits.hpp"

namespace stance::detail {

struct SourceFile {
  std::string name;
  std::string text;  ///< Decoded.
};

/// Part of one line. Lines and columns count from 1, and columns are in code points.
struct Span {
  [[nodiscard]] auto Start() const { return std::tuple{file, line, column}; }

  std::size_t file = 0;  ///< Its place among the document's files.
  int line = 1;
  int column = 1;
  int endColumn = 1;  ///< Just past its last character.
};

/// Collects a load's diagnostics, up to the cap.
class DiagnosticList {
 public:
  /// Past the cap, errors are dropped.
  [[nodiscard]] bool IsFull() const { return errors_ > kMaxDiagnostics; }
  [[nodiscard]] bool HasErrors() const { return errors_ != 0; }
  [[nodiscard]] std::size_t ErrorCount() const { return errors_; }

  /// It replaces any warning at the same place.
  void Error(Span span, std::string message, const std::string& suggestion = {}) {
    if (errors_++ >= kMaxDiagnostics) return;
    std::erase_if(entries_, [span](const Entry& entry) {
      return entry.severity == Severity::Warning && entry.span.Start() == span.Start();
    });
    if (!suggestion.empty()) message += "; did you mean " + Quoted(suggestion) + '?';
    Insert({Severity::Error, span, std::move(message), suggestion});
  }

  /// The name that `wanted` was most likely meant to be, or none. `offer` takes a `NearestName&`,
  /// and offers it the known names. A load spends only so long on these searches, and its later
  /// errors then go without a suggestion.
  template <class TOffer>
  std::string Suggest(std::string_view wanted, TOffer offer) {
    constexpr std::size_t kMostWork = 60'000'000;
    if (IsFull() || suggestionWork_ > kMostWork) return {};
    NearestName nearest{wanted};
    offer(nearest);
    suggestionWork_ += nearest.Work();
    return nearest.Name();
  }

  /// A fault of a whole file, with no line to show.
  void FileError(std::string message, std::size_t file = 0) {
    Error({.file = file, .line = 0}, std::move(message));
  }

  void Warning(Span span, std::string message, const std::string& suggestion = {}) {
    if (silenced_.contains(LineKey(span)) || warnings_++ >= kMaxDiagnostics) return;
    message += "; if that is meant, end the line with '# nowarn'";
    Insert({Severity::Warning, span, std::move(message), suggestion});
  }

  /// A new list, in which the same lines are silenced.
  [[nodiscard]] DiagnosticList WithNoEntries() const {
    DiagnosticList list;
    list.silenced_ = silenced_;
    return list;
  }

  /// Drops any later warning of that line.
  void Silence(Span line) { silenced_.insert(LineKey(line)); }

  /// In the order of the files, each with its line of text.
  [[nodiscard]] std::vector<Diagnostic> Finish(const std::vector<SourceFile>& files) const {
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
    auto after = entries_.end();
    while (after != entries_.begin() && (after - 1)->span.Start() > entry.span.Start()) --after;
    entries_.insert(after, std::move(entry));
  }

  static std::uint64_t LineKey(Span span) {
    return std::uint64_t{span.file} << 32 | static_cast<std::uint32_t>(span.line);
  }

  static std::string Shown(std::string_view line) {
    return line.size() <= kMaxLineBytes ? Printable(line) : Printable(line.substr(0, 60)) + "...";
  }

  std::vector<Entry> entries_;  ///< In the order of the files.
  std::unordered_set<std::uint64_t> silenced_;
  std::size_t suggestionWork_ = 0;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace stance::detail
