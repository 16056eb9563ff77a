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
  /// the same extension under the editor's folders, or else beside it. An old version of a file,
  /// as from git, has no family and is in none.
  [[nodiscard]] std::set<std::string> Family(const std::string& path) const {
    std::set<std::string> paths{path};
    if (!IsOnDisk(path)) return paths;
    for (const auto& [other, file] : open) {
      if (IsOnDisk(other)) paths.insert(other);
    }
    const std::filesystem::path own = stance::FilePath{path}.Get();
    if (!own.has_extension()) return paths;
    std::vector<std::filesystem::path> folders;
    folders.reserve(roots.size() + 1);
    for (const std::string& root : roots) folders.push_back(stance::FilePath{root}.Get());
    if (!IsInRoot(path)) folders.push_back(own.parent_path());

    // A file that two links lead to counts once, under the name that the editor has for it.
    std::set<std::filesystem::path> seen;
    const auto isNew = [&seen](const std::filesystem::path& found) {
      std::error_code ignored;
      return seen.insert(std::filesystem::canonical(found, ignored)).second;
    };
    for (const std::string& known : paths) isNew(stance::FilePath{known}.Get());
    int entriesLeft = 200'000;
    for (std::size_t i = 0; i < folders.size(); ++i) {
      if (!isNew(folders[i])) continue;
      std::error_code failure;
      for (std::filesystem::directory_iterator entry{folders[i], failure};
           !failure && entry != std::filesystem::directory_iterator{} && entriesLeft-- > 0;
           entry.increment(failure)) {
        std::error_code ignored;
        if (entry->is_directory(ignored)) {
          if (!NormalPath(entry->path().filename()).starts_with('.'))
            folders.push_back(entry->path());
        } else if (entry->path().extension() == own.extension() && isNew(entry->path())) {
          paths.insert(NormalPath(entry->path()));
        }
      }
    }
    return paths;
  }

  std::map<std::string, OpenFile> open;  ///< By path.
  std::set<std::string> roots;           ///< The editor's folders, each ending in `/`.

 private:
  [[nodiscard]] bool IsInRoot(const std::string& path) const {
    return std::ranges::any_of(roots,
                               [&](const std::string& root) { return path.starts_with(root); });
  }

  /// The list named as the file or one of its bases. Else the nearest folder's `stance.names`, or
  /// its only list, up to the editor's folder.
  [[nodiscard]] std::string FindNames(const Document& document) const {
    namespace fs = std::filesystem;
    if (!IsOnDisk(document.files[0].name)) return "";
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
      if (!shared.empty() || !IsInRoot(NormalPath(folder.parent_path() / ""))) break;
    }
    return "";
  }
};

}  // namespace tool::lsp
