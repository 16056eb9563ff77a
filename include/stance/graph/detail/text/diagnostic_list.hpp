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

/// Part of one line. Lines and columns count from 1, and columns are in code points.
struct Span {
  /// A number that orders spans by where they start.
  [[nodiscard]] std::uint64_t Start() const {
    return std::uint64_t{file} << 56 | static_cast<std::uint64_t>(line) << 31 |
           static_cast<std::uint64_t>(column);
  }

  std::uint32_t file = 0;  ///< Its place among the document's files.
  int line = 1;
  int column = 1;
  int endColumn = 1;  ///< Just past its last character.
  /// 0 unless this text has been copied. Then it is from `DiagnosticList::AddOrigin`.
  std::uint32_t origin = 0;
};

struct SourceFile {
  std::string name;
  std::string text;         ///< Decoded.
  bool isIncluded = false;  ///< Else it is the first file, or one of its bases.
  Span reachedBy{};         ///< The `extends` or the `include` in the first file that leads to it.
};

/// How a piece of text came to be in a copy of a template.
struct Origin {
  std::string_view copy;         ///< The name of the section that says `is`.
  std::string_view parameter{};  ///< Empty unless the text is an argument for this one,
  Span use{};                    ///< which stands here.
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

  /// Whether a diagnostic there would be dropped, as those of all copies but the first are.
  [[nodiscard]] bool WouldDrop(Severity severity, Span span) const {
    if (severity == Severity::Error ? IsFull() : IsFullOfWarnings() || silenced_.Has(LineKey(span)))
      return true;
    return span.origin != 0 && std::ranges::any_of(entries_, [&](const Entry& entry) {
             return entry.span.Start() == span.Start() && entry.severity == severity &&
                    entry.span.origin != span.origin;
           });
  }

  /// They are numbered from 1. Its names must outlive this list.
  std::uint32_t AddOrigin(const Origin& origin) {
    origins_.push_back(origin);
    return static_cast<std::uint32_t>(origins_.size());
  }

  [[nodiscard]] bool HasErrors() const { return errors_ != 0; }
  [[nodiscard]] std::size_t ErrorCount() const { return errors_; }

  /// It replaces any warning at the same place. A fault inside a constant is reported once, however
  /// often that is used.
  STANCE_DETAIL_COLD void Error(Span span, const std::string& message,
                                const std::string& suggestion = {}) {
    const auto isSame = [&](const Entry& entry) {
      return entry.span.Start() == span.Start() && entry.message.starts_with(message);
    };
    if (WouldDrop(Severity::Error, span)) return;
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
    if (WouldDrop(Severity::Warning, span)) return;
    ++warnings_;
    Insert({Severity::Warning, span, message + "; if that is meant, end the line with '# nowarn'",
            suggestion});
  }

  /// A new list, in which the same lines are silenced.
  [[nodiscard]] DiagnosticList WithNoEntries() const {
    DiagnosticList list;
    list.silenced_ = silenced_;
    list.origins_ = origins_;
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
                            entry->span.column, OriginText(entry->span, files) + entry->message,
                            Shown(line), entry->suggestion});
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

  /// What begins a message about a copy. It has no quotes, as an editor marks the first name in
  /// them.
  [[nodiscard]] std::string OriginText(Span span, const std::vector<SourceFile>& files) const {
    if (span.origin == 0) return "";
    const Origin& origin = origins_[span.origin - 1];
    std::string text = "in the copy [" + Printable(origin.copy) + ']';
    if (!origin.parameter.empty()) {
      text +=
          ", for " + Printable(origin.parameter) + " on line " + std::to_string(origin.use.line);
      if (origin.use.file != span.file) text += " of " + Printable(files[origin.use.file].name);
    }
    return text + ": ";
  }

  static std::uint64_t LineKey(Span span) { return Span{span.file, span.line}.Start(); }

  static std::string Shown(std::string_view line) {
    return line.size() <= kMaxLineBytes ? Printable(line) : Printable(line.substr(0, 60)) + "...";
  }

  std::vector<Entry> entries_;  ///< In the order of the files.
  std::vector<Origin> origins_;
  KeyMap silenced_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace stance::detail
