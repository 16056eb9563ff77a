#pragma once

// The files that the server sees: those open in the editor, saved or not, and else the disk's.

#include <filesystem>
#include <map>
#include <set>

#include "../puppet.hpp"
#include "disk.hpp"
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
    /// With no range, all of it.
    void Replace(const Json& range, std::string added) {
      if (!range.is_null()) {
        const Lines lines{*text};
        const auto start = lines.SpanAt(At(range, "start")), end = lines.SpanAt(At(range, "end"));
        if (!start || !end || end->Start() < start->Start()) return;
        const auto offset = [&](Span at) {
          return static_cast<std::size_t>(lines.From(at.line, at.column).data() - text->data());
        };
        added = text->substr(0, offset(*start)) + added + text->substr(offset(*end));
      }
      text = std::make_shared<const std::string>(std::move(added));
    }

    std::string uri;  ///< As the editor spells it.
    std::shared_ptr<const std::string> text;
  };

  [[nodiscard]] std::string UriFor(const std::string& path) const {
    if (open.contains(path)) return open.at(path).uri;
    return hasDisk ? UriOf(path) : path;
  }

  /// The library's words for a missing file are meant for a game's programmer.
  [[nodiscard]] std::string Reworded(std::string message) const {
    const std::string_view reason = kReaderLacksFile;
    if (!message.ends_with(reason)) return message;
    message.resize(message.size() - reason.size());
    const std::size_t end = message.rfind('\'');
    if (hasDisk || end == std::string::npos) return message + "there is no such file";
    const std::size_t start = message.find_last_of("'/", end - 1) + 1;
    return message + "it isn't open. Open " + message.substr(start, end - start) + " too";
  }

  /// Empty if there is no such file.
  [[nodiscard]] std::optional<std::string> Read(const std::string& path) const {
    return open.contains(path) ? std::optional{*open.at(path).text} : ReadDisk(path);
  }

  [[nodiscard]] Analysis Analyse(const std::string& path) const {
    const stance::GraphDefinition definition =
        ReadDefinition(path, [this](const std::string& wanted) { return Read(wanted); });
    const std::shared_ptr<const Document> document = DocumentOf(definition);
    const std::string namesPath = FindNames(*document);
    std::optional<Vocabulary> list;
    std::string namesReport;
    if (!namesPath.empty()) {
      const std::optional<std::string> bytes = Read(namesPath);
      const auto loaded =
          ReadVocabulary(namesPath, {bytes.value_or(""), bytes ? "" : "the file can't be read"});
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

  /// That file, and every one that might extend or include the same files: those that are open, and
  /// those of the same extension under the editor's folders, or else beside it. An old version of a
  /// file, as from git, has no family and is in none.
  [[nodiscard]] std::set<std::string> Family(const std::string& path) const {
    std::set<std::string> paths{path};
    if (!IsOnDisk(path)) return paths;
    for (const auto& [other, file] : open) {
      if (IsOnDisk(other)) paths.insert(other);
    }
    const std::string extension = NormalPath(stance::FilePath{path}.Get().extension());
    if (extension.empty()) return paths;
    std::vector<std::string> folders{roots.begin(), roots.end()};
    if (!IsInRoot(path)) folders.push_back(FolderOf(path));

    // A file that two links lead to counts once, under the name that the editor has for it.
    std::set<std::string> seen;
    const auto isNew = [&seen](const std::string& found) {
      return seen.insert(RealPath(found)).second;
    };
    for (const std::string& known : paths) isNew(known);
    int entriesLeft = 200'000;
    for (std::size_t i = 0; i < folders.size() && entriesLeft > 0; ++i) {
      const std::string folder = folders[i];
      if (!isNew(folder)) continue;
      for (const std::string& name : ListFolder(folder)) {
        --entriesLeft;
        if (name.ends_with('/')) {
          if (!name.starts_with('.')) folders.push_back(folder + name);
        } else if (name.ends_with(extension) && isNew(folder + name)) {
          paths.insert(folder + name);
        }
      }
    }
    return paths;
  }

  std::map<std::string, OpenFile> open;  ///< By path.
  std::set<std::string> roots;           ///< The editor's folders, each ending in `/`.
  /// False in the playground, where a file's URI and its path are both only its name.
  bool hasDisk = true;

 private:
  /// It ends in `/`, or is empty.
  static std::string FolderOf(const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
  }

  static std::string WithExtension(const std::string& path, const char* extension) {
    return NormalPath(
        std::filesystem::path{stance::FilePath{path}.Get()}.replace_extension(extension));
  }

  [[nodiscard]] bool IsInRoot(const std::string& path) const {
    return std::ranges::any_of(roots,
                               [&](const std::string& root) { return path.starts_with(root); });
  }

  /// The list named as the file or one of its bases. Else the nearest folder's `stance.names`, or
  /// its only list, up to the editor's folder.
  [[nodiscard]] std::string FindNames(const Document& document) const {
    if (!IsOnDisk(document.files[0].name)) return "";
    for (const SourceFile& file : document.files) {
      const std::string own = WithExtension(file.name, ".names");
      if (!file.isIncluded && ReadDisk(own)) return own;
    }
    for (std::string folder = FolderOf(document.files[0].name); !folder.empty() || !hasDisk;) {
      const std::vector<std::string> listed = ListFolder(folder);
      const std::set<std::string> names{listed.begin(), listed.end()};
      if (names.contains("stance.names")) return folder + "stance.names";
      std::vector<std::string> shared;
      for (const std::string& name : names) {
        // One that is named as another graph is that graph's alone.
        if (name.ends_with(".names") && !names.contains(WithExtension(name, ".fsm")))
          shared.push_back(name);
      }
      if (shared.size() == 1) return folder + shared[0];
      folder = FolderOf(folder.substr(0, folder.size() - 1));
      if (!shared.empty() || !IsInRoot(folder)) break;
    }
    return "";
  }
};

}  // namespace tool::lsp
