#pragma once

// Merges a graph's files. Each is laid over what it extends and includes, as a variant is over its
// base. Where two define one name, a file or a base wins over an included one, and an included one
// over those that it includes itself. Between any other two, the name clashes.

#include <algorithm>
#include <bitset>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/variants.hpp"

namespace stance::detail {

struct ParsedFile {
  Contents contents;
  std::vector<std::size_t> includes{};  ///< Their places among the files.
  std::optional<Span> includedAt{};     ///< The first `include` that names it.
};

class FileMerger {
 public:
  /// There is one for each of the document's files.
  FileMerger(Document& document, std::vector<ParsedFile>& files)
      : document_{document}, files_{files}, reached_(files.size()) {
    for (const ParsedFile& file : files) {
      for (const WrittenSection& section : file.contents.sections) {
        if (section.words.is != nullptr) copied_.Add(section.words.is->name.text, 0);
      }
    }
  }

  void Merge() {
    Merge(0);
    for (const Clash& clash : clashes_) {
      if (!clash.isOpen) continue;
      document_.diagnostics.Error(clash.second.span,
                                  Quoted(clash.second.text) + " is on " +
                                      document_.LineOf(clash.first, clash.second.span) +
                                      " too, and both files are included; rename one");
    }
  }

 private:
  using FileSet = std::bitset<1 + kMaxBases + kMaxIncludes>;

  /// A constant, a declaration and a template may share a name.
  enum class Sort : std::uint8_t { Constant, Declaration, Template };

  struct Clash {
    std::uint64_t key;
    Span first;
    WrittenName second;
    bool isOpen = true;  ///< Until a file that wins over the first has that name too.
  };

  /// After its base and its includes, and only once.
  void Merge(std::size_t file) {
    if (reached_[file].any()) return;
    reached_[file][file] = true;
    if (files_[file].contents.base) Merge(file + 1);
    for (const std::size_t included : files_[file].includes) {
      Merge(included);
      reached_[file] |= reached_[included];
    }
    Contents& contents = files_[file].contents;
    SortOutTemplates(contents);
    if (files_[file].includedAt && !contents.sections.empty()) return RefuseStates(file);
    DropWhatLoses(contents);
    MergeVariant(document_, std::move(contents));
  }

  void RefuseStates(std::size_t file) {
    const WrittenName& state = files_[file].contents.sections[0].name;
    document_.diagnostics.Error(
        *files_[file].includedAt,
        "an included file has no states, and " + Quoted(state.text) + " is one, on " +
            document_.LineOf(state.span, *files_[file].includedAt) +
            "; write 'template' after its header, or build on that file with 'extends'");
    document_.isPartial = true;
  }

  // ---- Templates

  /// Moves the sections of the file's own templates to its `templates`, and those that change an
  /// earlier one. An included template that the file writes anew is dropped.
  void SortOutTemplates(Contents& file) {
    NameIndex earlier, states, own, changed;
    for (std::size_t i = 0; i < document_.templates.size(); ++i) {
      if (CountParts(document_.templates[i].name.text) == 1)
        earlier.Add(document_.templates[i].name.text, i);
    }
    for (const WrittenSection& section : file.sections) {
      if (section.words.isTemplate) own.Add(section.name.text, 0);
      if (TalksOfBase(section)) changed.Add(TopOf(section), 0);
    }
    if (document_.templates.empty() && std::ranges::none_of(file.sections, IsTemplate)) return;
    for (const WrittenSection& section : document_.sections) states.Add(TopOf(section), 0);
    for (const WrittenSection& section : file.sections) {
      if (IsStateOfSameName(section, earlier, changed)) states.Add(section.name.text, 0);
    }

    NameIndex written;  // Its own templates that have lines or children, and no `...`.
    for (WrittenSection& section : std::exchange(file.sections, {})) {
      const std::string_view top = TopOf(section);
      const bool isOwn = own.Find(top).Exists();
      const bool changes = earlier.Find(top).Exists() && !states.Find(top).Exists();
      if (isOwn && !changed.Find(top).Exists() && (HasLines(section) || top != section.name.text))
        written.Add(top, 0);
      (!section.IsAnyState() && (isOwn || changes) ? file.templates : file.sections)
          .push_back(std::move(section));
    }
    DropIncludedTemplates(file, earlier, written);
  }

  /// Whether the section is a state, though an included template has its name. It is if it is a
  /// copy of that template, or if nothing is and no `...` or `replace` says that it changes it.
  [[nodiscard]] bool IsStateOfSameName(const WrittenSection& section, const NameIndex& earlier,
                                       const NameIndex& changed) const {
    const NameIndex::Match match = earlier.Find(section.name.text);
    if (!match.Exists() || !document_.IsIncluded(document_.templates[match.value].name.span))
      return false;
    const IsClause* const is = section.words.is.get();
    if (is != nullptr && NamesMatch(is->name.text, section.name.text)) return true;
    return !copied_.Find(section.name.text).Exists() && !changed.Find(section.name.text).Exists();
  }

  /// Of two templates of one name, the one that loses is dropped whole.
  void DropIncludedTemplates(Contents& file, const NameIndex& earlier, const NameIndex& written) {
    NameIndex oldLosers, newLosers;
    for (const WrittenSection& section : file.templates) {
      const NameIndex::Match match =
          IsTemplate(section) ? earlier.Find(section.name.text) : NameIndex::Match{};
      if (!match.Exists()) continue;
      const Span old = document_.templates[match.value].name.span;
      if (!Wins(Sort::Template, section.name, old)) {
        newLosers.Add(section.name.text, 0);
      } else if (document_.IsIncluded(old) && written.Find(section.name.text).Exists()) {
        oldLosers.Add(section.name.text, 0);
      }
    }
    const auto drop = [](std::vector<WrittenSection>& sections, const NameIndex& names) {
      std::erase_if(sections, [&names](const WrittenSection& section) {
        return names.Find(TopOf(section)).Exists();
      });
    };
    drop(document_.templates, oldLosers);
    drop(file.templates, newLosers);
  }

  static bool IsTemplate(const WrittenSection& section) {
    return section.words.isTemplate.has_value();
  }
  static std::string_view TopOf(const WrittenSection& section) {
    return FirstParts(section.name.text, 1);
  }

  // ---- Which of two definitions counts

  /// Whether the later one does. If neither wins, the clash is noted.
  bool Wins(Sort sort, const WrittenName& later, Span earlier) {
    const std::uint64_t key =
        HashName(later.text, Likeness::AnyCase, static_cast<std::uint64_t>(sort));
    const bool wins = !document_.IsIncluded(later.span) ||
                      (document_.IsIncluded(earlier) && reached_[later.span.file][earlier.file]);
    for (Clash& clash : clashes_) clash.isOpen = clash.isOpen && !(wins && clash.key == key);
    if (!wins && document_.IsIncluded(earlier) && clashes_.size() < kMaxDiagnostics)
      clashes_.push_back({key, earlier, later});
    return wins;
  }

  /// Takes out the file's constants and declarations that lose to earlier ones.
  void DropWhatLoses(Contents& file) {
    if (files_.size() == 1) return;
    NameIndex constants;
    for (std::size_t i = 0; i < document_.constants.size(); ++i)
      constants.Add(document_.constants[i].name.text, i);
    std::erase_if(file.constants, [&](const WrittenConstant& constant) {
      const NameIndex::Match match =
          constants.FindHash(HashName(constant.name.text, Likeness::AnyCase));
      if (!match.Exists()) return false;
      WrittenConstant& earlier = document_.constants[match.value];
      if (Wins(Sort::Constant, constant.name, earlier.name.span)) return false;
      earlier.replaced.push_back(constant.name);
      return true;
    });
    std::erase_if(file.declarations, [this](const Declaration& declaration) {
      const Declaration* const earlier = document_.FindDeclaration(declaration.name.text);
      if (earlier == nullptr) return false;
      // Two files may well both say `event Hit`.
      if (earlier->kind == declaration.kind && declaration.first.empty()) return true;
      const bool isSame =
          earlier->kind == declaration.kind &&
          (earlier->first.empty() || earlier->first[0].text == declaration.first[0].text);
      return !isSame && !Wins(Sort::Declaration, declaration.name, earlier->name.span);
    });
  }

  Document& document_;
  std::vector<ParsedFile>& files_;
  std::vector<FileSet> reached_;  ///< For each file: itself, and all that it includes.
  NameIndex copied_;              ///< The names after every `is`.
  std::vector<Clash> clashes_;
};

}  // namespace stance::detail
