#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/includes.hpp"
#include "stance/graph/detail/syntax/parser.hpp"
#include "stance/graph/detail/syntax/read_file.hpp"

// Parses a file, the chain of bases that it extends and all that they include, into one document.

namespace stance::detail {

/// The text of a file, or else why there is none.
inline DecodedText DecodeContent(const FileContent& content) {
  return content.error.empty() ? DecodeText(content.bytes) : DecodedText{"", content.error};
}

/// Each `Read` returns false after an error that leaves the document partial.
class FileParser {
 public:
  explicit FileParser(const BaseSource& source) : source_{source} {}

  Document Parse(const FileContent& content, std::string_view name) {
    firstName_ = NormalPath(FilePath{name}.Get());
    DecodedText decoded = DecodeContent(content);
    if (!decoded.error.empty()) document_.diagnostics.FileError(decoded.error);
    bool isWhole = Add({std::string{name}, std::move(decoded.text)});
    while (isWhole && parsed_.back().contents.base) isWhole = ReadBase();
    for (std::size_t file = 0; file < parsed_.size() && isWhole; ++file) {
      for (std::size_t i = 0; i < parsed_[file].contents.includes.size() && isWhole; ++i)
        isWhole = ReadInclude(file, Expression{parsed_[file].contents.includes[i]});
    }
    if (isWhole) {
      FileMerger{document_, parsed_}.Merge();
    } else {
      static_cast<Contents&>(document_) = std::move(parsed_[0].contents);
      document_.isPartial = true;
    }
    return std::move(document_);
  }

 private:
  /// False if some of it wasn't read.
  bool Add(SourceFile file) {
    document_.files.push_back(std::move(file));
    ParseLines(document_);
    parsed_.push_back({std::exchange<Contents>(document_, {})});
    return !document_.isPartial;
  }

  /// That of the last file.
  bool ReadBase() {
    const Expression path = *parsed_.back().contents.base;
    const std::string name = Resolve(path, false);
    if (name.empty()) return false;
    if (const std::size_t known = Find(name); known != parsed_.size()) {
      return Fail(path, known + 1 == parsed_.size()
                            ? "a file can't extend itself"
                            : Quoted(name) + " extends this file, so this file can't extend it");
    }
    if (parsed_.size() > kMaxBases)
      return Fail(path,
                  "the chain of bases is longer than the limit of " + std::to_string(kMaxBases));
    return Read(name, path, false);
  }

  bool ReadInclude(std::size_t file, const Expression& path) {
    const std::string name = Resolve(path, true);
    if (name.empty()) return false;
    const std::size_t index = Find(name);
    if (index == parsed_.size()) {
      if (++includeCount_ > kMaxIncludes)
        return Fail(path,
                    "more files are included than the limit of " + std::to_string(kMaxIncludes));
      if (!Read(name, path, true)) return false;
    }
    if (!parsed_[index].includedAt) parsed_[index].includedAt = path.span;
    parsed_[file].includes.push_back(index);
    return !parsed_[index].contents.base ||
           Fail(path, Quoted(name) +
                          " extends another file, so it can't be included; to build on it, write "
                          "'extends'");
  }

  /// The name of the file that the path leads to. Empty after an error.
  std::string Resolve(const Expression& path, bool isInclude) {
    std::string written{path.text};
    std::ranges::replace(written, '\\', '/');
    const std::filesystem::path from = FilePath{document_.files[path.span.file].name}.Get();
    const std::filesystem::path relative = FilePath{written}.Get();
    const std::string whose = isInclude ? "the included file's" : "the base's";
    if (written.empty() || written.starts_with('/') || written.find(':') != std::string::npos) {
      Fail(path, "write " + whose + " path relative to this file, as in " +
                     (isInclude ? "include \"../moves.fsm\"" : "extends \"../boss.fsm\""));
      return "";
    }
    if (from.has_extension() &&
        !SameLetters(NormalPath(from.extension()), NormalPath(relative.extension()))) {
      Fail(path, whose + " name must end in " + Quoted(NormalPath(from.extension())) +
                     ", as this file's does");
      return "";
    }
    return NormalPath(from.parent_path() / relative);
  }

  /// Its place among the files, or else their number.
  [[nodiscard]] std::size_t Find(const std::string& name) const {
    // Only the first is named as the game gave it.
    if (name == firstName_) return 0;
    const auto found = std::ranges::find(document_.files, name, &SourceFile::name);
    return static_cast<std::size_t>(found - document_.files.begin());
  }

  bool Read(const std::string& name, const Expression& path, bool isInclude) {
    const std::string verb = isInclude ? "include" : "extend";
    if (!source_.reader && !source_.mayUseDisk) {
      return Fail(path,
                  "this text is not from a file, so it can't " + verb +
                      " one; use LoadGraph, or give the bindings a reader with SetFileReader");
    }
    const FileContent content = ReadFile(name, source_.reader);
    if (source_.filesRead != nullptr) source_.filesRead->push_back({name, content});
    DecodedText decoded = DecodeContent(content);
    if (!decoded.error.empty())
      return Fail(path, "can't " + verb + ' ' + Quoted(name) + ": " + decoded.error);
    includedBytes_ += isInclude ? content.bytes.size() : 0;
    if (includedBytes_ > kMaxGraphBytes) {
      return Fail(path, "the included files have more bytes than the limit of " +
                            std::to_string(kMaxGraphBytes));
    }
    const Span reachedBy =
        path.span.file == 0 ? path.span : document_.files[path.span.file].reachedBy;
    return Add({name, std::move(decoded.text), isInclude, reachedBy});
  }

  /// Always false.
  bool Fail(const Expression& path, const std::string& message) {
    document_.diagnostics.Error(path.span, message);
    return false;
  }

  const BaseSource& source_;
  Document document_;
  std::string firstName_;
  std::vector<ParsedFile> parsed_;  ///< One for each of the document's files.
  std::size_t includeCount_ = 0, includedBytes_ = 0;
};

inline Document ParseFiles(const FileContent& content, std::string_view file,
                           const BaseSource& source) {
  return FileParser{source}.Parse(content, file);
}

}  // namespace stance::detail
