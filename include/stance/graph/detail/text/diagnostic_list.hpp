#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/graph/detail/containers/key_map.hpp"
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
  /// A number that orders spans by where they start.
  [[nodiscard]] std::uint64_t Start() const {
    return std::uint64_t{file} << 60 | static_cast<std::uint64_t>(line) << 31 |
           static_cast<std::uint64_t>(column);
  }

  std::size_t file = 0;  ///< Its place among the document's files.
  int line = 1;
  int column = 1;
  int endColumn = 1;  ///< Just past its last character.
};

/// Collects a load's diagnostics, up to the cap. Its calls are cold, so that the compiler spends
/// little time on the code that builds their messages.
class DiagnosticList {
 public:
  /// Past the cap, errors are dropped.
  [[nodiscard]] bool IsFull() const { return errors_ > kMaxDiagnostics; }
  [[nodiscard]] bool HasErrors() const { return errors_ != 0; }
  [[nodiscard]] std::size_t ErrorCount() const { return errors_; }

  /// It replaces any warning at the same place.
  STANCE_DETAIL_COLD void Error(Span span, std::string message,
                                const std::string& suggestion = {}) {
    if (errors_++ >= kMaxDiagnostics) return;
    List<Entry> kept;
    for (Entry& entry : entries_) {
      const bool isReplaced =
          entry.severity == Severity::Warning && entry.span.Start() == span.Start();
      if (!isReplaced) kept.push_back(std::move(entry));
    }
    entries_ = std::move(kept);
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

  STANCE_DETAIL_COLD void Warning(Span span, std::string message,
                                  const std::string& suggestion = {}) {
    if (silenced_.Contains(LineKey(span)) || warnings_++ >= kMaxDiagnostics) return;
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
  void Silence(Span line) { silenced_[LineKey(line)] = true; }

  /// In the order of the files, each with its line of text.
  [[nodiscard]] STANCE_DETAIL_COLD std::vector<Diagnostic> Finish(
      const List<SourceFile>& files) const {
    std::vector<Diagnostic> finished;
    const Entry* entry = entries_.begin();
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
    entries_.push_back(std::move(entry));
    for (std::size_t i = entries_.size() - 1;
         i > 0 && entries_[i - 1].span.Start() > entries_[i].span.Start(); --i) {
      std::swap(entries_[i - 1], entries_[i]);
    }
  }

  static std::uint64_t LineKey(Span span) {
    return std::uint64_t{span.file} << 32 | static_cast<std::uint32_t>(span.line);
  }

  static std::string Shown(std::string_view line) {
    return line.size() <= kMaxLineBytes ? Printable(line) : Printable(line.substr(0, 60)) + "...";
  }

  List<Entry> entries_;  ///< In the order of the files.
  KeySet silenced_;
  std::size_t suggestionWork_ = 0;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace stance::detail
