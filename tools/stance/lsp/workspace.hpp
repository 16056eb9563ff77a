#pragma once

// The files that the server sees: those open in the editor, saved or not, and else the disk's.

#include <filesystem>
#include <map>
#include <set>

#include "../puppet.hpp"
#include "positions.hpp"

namespace tool::lsp {

/// A graph file as it stands, with its bases and the game's names.
struct Analysis {
  [[nodiscard]] const Document& Source() const { return script.Source(); }

  /// Counts columns in that file of the document.
  [[nodiscard]] const Lines& LinesOf(std::size_t file) const { return lines[file]; }

  Script script;
  std::string namesPath;  ///< Empty if there is no list.
  std::string namesReport;
  std::vector<std::shared_ptr<const std::string>> texts;  ///< One for each of the document's files.
  std::vector<Lines> lines;
};

class Workspace {
 public:
  struct OpenFile {
    std::string uri;  ///< As the editor spells it.
    std::shared_ptr<const std::string> text;
  };

  [[nodiscard]] std::string UriFor(const std::string& path) const {
    return open.contains(path) ? open.at(path).uri : UriOf(path);
  }

  [[nodiscard]] Analysis Analyse(const std::string& path) const {
    const stance::GraphDefinition definition =
        ReadDefinition(path, [this](const std::string& wanted) {
          return open.contains(wanted) ? std::optional{*open.at(wanted).text} : ReadBytes(wanted);
        });
    const std::shared_ptr<const Document> document = DocumentOf(definition);
    const std::string namesPath = FindNames(*document);
    std::optional<Vocabulary> list;
    std::string namesReport;
    if (!namesPath.empty()) {
      const auto loaded = LoadVocabulary(namesPath);
      if (loaded) list = *loaded;
      namesReport = loaded.Report();
    }
    Analysis analysis{Script{definition, list}, namesPath, namesReport, {}, {}};
    for (const SourceFile& file : document->files) {
      analysis.texts.push_back(open.contains(file.name)
                                   ? open.at(file.name).text
                                   : std::make_shared<const std::string>(file.text));
      analysis.lines.emplace_back(*analysis.texts.back());
    }
    return analysis;
  }

  /// That file, and every one that might extend the same bases: those that are open, and those of
  /// the same extension under the editor's folder, or else beside it.
  [[nodiscard]] std::set<std::string> Family(const std::string& path) const {
    namespace fs = std::filesystem;
    constexpr int kMostEntries = 200'000;
    std::set<std::string> paths{path};
    for (const auto& [other, file] : open) paths.insert(other);
    const fs::path own = stance::FilePath{path}.Get();
    const bool isInRoot = !root.empty() && path.starts_with(root);
    std::error_code failure;
    fs::recursive_directory_iterator entry{
        isInRoot ? stance::FilePath{root}.Get() : own.parent_path(),
        fs::directory_options::skip_permission_denied, failure};
    for (int count = 0;
         !failure && entry != fs::recursive_directory_iterator{} && count < kMostEntries;
         entry.increment(failure), ++count) {
      if (NormalPath(entry->path().filename()).starts_with('.')) entry.disable_recursion_pending();
      if (own.has_extension() && entry->path().extension() == own.extension())
        paths.insert(NormalPath(entry->path()));
    }
    return paths;
  }

  std::map<std::string, OpenFile> open;  ///< By path.
  std::string root;                      ///< The editor's folder, if it has one.

 private:
  /// The list named as the file or one of its bases. Else the nearest folder's `stance.names`, or
  /// its only list, up to the editor's folder.
  [[nodiscard]] std::string FindNames(const Document& document) const {
    namespace fs = std::filesystem;
    std::error_code failure;
    for (const SourceFile& file : document.files) {
      const fs::path own = fs::path{stance::FilePath{file.name}.Get()}.replace_extension(".names");
      if (fs::is_regular_file(own, failure)) return NormalPath(own);
    }
    fs::path folder = stance::FilePath{document.files[0].name}.Get().parent_path();
    for (; folder.has_relative_path(); folder = folder.parent_path()) {
      if (fs::is_regular_file(folder / "stance.names", failure))
        return NormalPath(folder / "stance.names");
      std::vector<fs::path> shared;
      for (fs::directory_iterator entry{folder, failure};
           !failure && entry != fs::directory_iterator{}; entry.increment(failure)) {
        if (entry->path().extension() != ".names") continue;
        // One that is named as another graph is that graph's alone.
        std::error_code ignored;
        if (!fs::exists(fs::path{entry->path()}.replace_extension(".fsm"), ignored))
          shared.push_back(entry->path());
      }
      if (shared.size() == 1) return NormalPath(shared[0]);
      if (!shared.empty() || root.empty() ||
          !NormalPath(folder.parent_path() / "").starts_with(root))
        break;
    }
    return "";
  }
};

}  // namespace tool::lsp
