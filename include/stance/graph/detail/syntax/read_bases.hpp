#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "stance/graph/detail/syntax/parser.hpp"
#include "stance/graph/detail/syntax/read_file.hpp"
#include "stance/graph/detail/syntax/variants.hpp"

// Parses a file and the chain of bases that it extends, into one document.

namespace stance::detail {

/// With `/` between its parts, and no `.` or `..` that can be taken out.
inline std::string NormalPath(const std::filesystem::path& path) {
  const std::u8string name = path.lexically_normal().generic_u8string();
  return {name.begin(), name.end()};
}

/// The text of a file, or else why there is none.
inline DecodedText DecodeContent(const FileContent& content) {
  return content.error.empty() ? DecodeText(content.bytes) : DecodedText{"", content.error};
}

/// Adds the base of the document's last file to its files. Returns why not, or nothing.
inline std::string AddBase(Document& document, std::string written, const BaseSource& source) {
  std::ranges::replace(written, '\\', '/');
  const std::filesystem::path variant = FilePath{document.files.back().name}.Get();
  const std::filesystem::path relative = FilePath{written}.Get();
  if (written.empty() || written.starts_with('/') || written.find(':') != std::string::npos) {
    return "write the base's path relative to this file, as in extends \"../boss.fsm\"";
  }
  if (variant.has_extension() &&
      !SameLetters(NormalPath(variant.extension()), NormalPath(relative.extension()))) {
    return "the base's name must end in " + Quoted(NormalPath(variant.extension())) +
           ", as this file's does";
  }
  const std::string name = NormalPath(variant.parent_path() / relative);
  for (const SourceFile& file : document.files) {
    if (NormalPath(FilePath{file.name}.Get()) != name) continue;
    return &file == &document.files.back()
               ? "a file can't extend itself"
               : Quoted(name) + " extends this file, so this file can't extend it";
  }
  if (document.files.size() > kMaxBases) {
    return "the chain of bases is longer than the limit of " + std::to_string(kMaxBases);
  }
  if (!source.reader && !source.mayUseDisk) {
    return "this text is not from a file, so it can't extend one; use LoadGraph, or give the "
           "bindings a reader with SetFileReader";
  }
  const FileContent content = ReadFile(name, source.reader);
  if (source.filesRead != nullptr) source.filesRead->push_back({name, content});
  DecodedText decoded = DecodeContent(content);
  if (!decoded.error.empty()) return "can't extend " + Quoted(name) + ": " + decoded.error;
  document.files.push_back({name, std::move(decoded.text)});
  return {};
}

inline Document ParseWithBases(const FileContent& content, std::string_view file,
                               const BaseSource& source) {
  Document document;
  DecodedText decoded = DecodeContent(content);
  if (!decoded.error.empty()) document.diagnostics.FileError(decoded.error);
  document.files.push_back({std::string{file}, std::move(decoded.text)});

  std::vector<Contents> chain;  // The variant first.
  while (chain.size() < document.files.size()) {
    ParseLines(document);
    const Contents& parsed = chain.emplace_back(std::exchange<Contents>(document, {}));
    if (!parsed.base || document.isPartial) break;
    if (const std::string error = AddBase(document, std::string{parsed.base->text}, source);
        !error.empty()) {
      document.diagnostics.Error(parsed.base->span, error);
      document.isPartial = true;
    }
  }
  if (document.isPartial) {
    static_cast<Contents&>(document) = std::move(chain[0]);
    return document;
  }
  for (; !chain.empty(); chain.pop_back()) MergeVariant(document, std::move(chain.back()));
  return document;
}

}  // namespace stance::detail
